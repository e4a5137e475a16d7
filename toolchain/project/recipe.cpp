#include "toolchain/project/recipe.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/frontend.h"
#include "toolchain/project/dependency_entry.h"
#include "toolchain/project/table_reader.h"

namespace dz::tool {
namespace {

using Kind = TomlValue::Kind;

void add_list(TableReader& reader, llvm::StringRef key, std::vector<Written>& list, Diagnostics& diagnostics) {
  for (Written& item : reader.strings(key).value_or(std::vector<Written>())) {
    if (item.text.empty() || item.text.find_first_of(llvm::StringRef("\0\n\r", 3)) != std::string::npos) {
      diagnostics.error(Code::ManifestBadValue, item.span, "each item of `{0}` must be one line, and not empty", key);
    } else {
      list.push_back(std::move(item));
    }
  }
}

void add_settings(TableReader& reader, CppSettings& settings, Diagnostics& diagnostics) {
  add_list(reader, "include_dirs", settings.include_dirs, diagnostics);
  add_list(reader, "defines", settings.defines, diagnostics);
  add_list(reader, "lib_dirs", settings.lib_dirs, diagnostics);
  add_list(reader, "link_libs", settings.link_libs, diagnostics);
  add_list(reader, "frameworks", settings.frameworks, diagnostics);
}

void add_option(const TomlValue& option, Recipe& recipe, Diagnostics& diagnostics) {
  const auto add = [&](const std::string& value) { recipe.options.push_back(option.key + "=" + value); };
  switch (option.kind) {
    case Kind::string: add(option.string); break;
    case Kind::boolean: add(option.boolean ? "ON" : "OFF"); break;
    case Kind::integer: add(std::to_string(option.integer)); break;
    default:
      diagnostics.error(Code::ManifestBadValue, option.span,
                        "a CMake option must be a boolean, a string or an integer");
  }
}

void add_imports(TableReader& reader, Recipe& recipe, Diagnostics& diagnostics) {
  const size_t known = recipe.imports.size();
  add_list(reader, "import", recipe.imports, diagnostics);
  for (const Written& header : llvm::drop_begin(recipe.imports, known)) {
    if (header.text.find_first_of("<>\"") == std::string::npos) continue;
    diagnostics.error(Code::ManifestBadValue, header.span, "write the header's name with no brackets or quotes in it");
  }
  if (reader.any("keeps"))
    add_list(reader, "keeps", recipe.keeps ? *recipe.keeps : recipe.keeps.emplace(), diagnostics);

  const TomlValue* thread_safe = reader.any("thread_safe");
  if (!thread_safe) return;
  if (thread_safe->kind == Kind::boolean) {
    recipe.is_all_thread_safe |= thread_safe->boolean;
  } else if (thread_safe->kind == Kind::array) {
    add_list(reader, "thread_safe", recipe.thread_safe, diagnostics);
  } else {
    diagnostics.error(Code::ManifestBadValue, thread_safe->span,
                      "`thread_safe` must be `true`, `false` or an array of names");
  }
}

// The keys that a target's section may have too.
void add_section(TableReader& reader, Recipe& recipe, Diagnostics& diagnostics) {
  add_settings(reader, recipe.settings, diagnostics);
  add_list(reader, "sources", recipe.sources, diagnostics);
  add_list(reader, "flags", recipe.flags, diagnostics);
  add_list(reader, "uses", recipe.uses, diagnostics);
  add_imports(reader, recipe, diagnostics);
  if (const TomlValue* options = reader.table("options")) {
    for (const TomlValue& option : options->items) add_option(option, recipe, diagnostics);
  }
}

// `section` is the recipe's own table, or that of one of its targets.
void check_exclusions(const TomlValue& recipe, const TomlValue& section, Diagnostics& diagnostics) {
  const auto exclude = [&](llvm::StringRef replaced, llvm::StringRef by) {
    const TomlValue* first = recipe.find(by);
    const TomlValue* second = section.find(replaced);
    if (!first || !second) return;
    diagnostics.error(Code::ManifestBadValue, second->key_span, "`{0}` takes the place of `{1}`", by, replaced)
        .also(first->key_span, "");
  };
  for (const llvm::StringRef key : {"sources", "header", "include_dirs", "defines"}) exclude(key, "cmake");
  exclude("sources", "header");
  if (const TomlValue* options = section.find("options"); options && !recipe.find("cmake")) {
    diagnostics.error(Code::ManifestBadValue, options->key_span, "`options` goes only with `cmake`");
  }
}

// It names a folder and appears in messages.
bool is_recipe_name(llvm::StringRef name) {
  const auto is_plain = [](char byte) { return llvm::isAlnum(byte) || llvm::StringRef("_-+.").contains(byte); };
  return !name.empty() && name.size() <= max_module_name_bytes && name.front() != '.' && llvm::all_of(name, is_plain);
}

Recipe read_recipe(const TomlValue& table, const Target& target, Diagnostics& diagnostics) {
  Recipe recipe;
  recipe.name = {table.key, table.key_span};
  if (!is_recipe_name(table.key)) {
    diagnostics.error(Code::ManifestBadValue, table.key_span, "`{0}` cannot be the name of a recipe", table.key)
        .help("use letters, digits, `_`, `-`, `+` and `.`");
  }
  TableReader reader(table, diagnostics);
  recipe.root = reader.string("root").value_or(Written());
  recipe.header = reader.string("header").value_or(Written());
  recipe.cmake = reader.string("cmake").value_or(Written());

  const size_t errors_before = diagnostics.error_count();
  for (const llvm::StringRef key : {"version", "rev"}) {
    reader.string(key);
    require_companion(table, key, "git", diagnostics);
  }
  if (const std::optional<Written> git = reader.string("git"); git && diagnostics.error_count() == errors_before) {
    recipe.pin = read_pin(table, git->span, diagnostics).value_or(Pin());
  }
  if (const TomlValue* git = table.find("git")) recipe.git = {git->string, git->span};

  add_section(reader, recipe, diagnostics);
  check_exclusions(table, table, diagnostics);
  recipe.imports_on_some_target = !recipe.imports.empty();
  reader.for_each_platform([&](const TomlValue& section, TableReader& platform) {
    Recipe elsewhere;
    Recipe& added_to = section.key == target.os ? recipe : elsewhere;
    add_section(platform, added_to, diagnostics);
    check_exclusions(table, section, diagnostics);
    recipe.imports_on_some_target |= !added_to.imports.empty();
  });
  reader.report_unknown_keys();
  return recipe;
}

void add_instance(const TomlValue& entry, CppTable& cpp, Diagnostics& diagnostics) {
  if (!expect_kind(entry, Kind::string, diagnostics)) return;
  if (is_name(entry.string)) {
    cpp.instances.push_back({{entry.key, entry.key_span}, {entry.string, entry.span}});
    return;
  }
  diagnostics.error(Code::ManifestBadValue, entry.span, "`{0}` cannot be the name of a type", entry.string)
      .note("source code writes it, so it must be an identifier and not a keyword");
}

}  // namespace

CppTable read_cpp_table(const TomlValue& table, const Target& target, Diagnostics& diagnostics) {
  CppTable cpp;
  TableReader reader(table, diagnostics);
  add_settings(reader, cpp.settings, diagnostics);
  reader.for_each_platform([&](const TomlValue& section, TableReader& platform) {
    CppSettings elsewhere;
    add_settings(platform, section.key == target.os ? cpp.settings : elsewhere, diagnostics);
  });
  for (const TomlValue& entry : reader.members_of("libs")) {
    if (expect_kind(entry, Kind::table, diagnostics)) cpp.recipes.push_back(read_recipe(entry, target, diagnostics));
  }
  for (const TomlValue& entry : reader.members_of("instantiate")) add_instance(entry, cpp, diagnostics);
  reader.report_unknown_keys();
  return cpp;
}

}  // namespace dz::tool
