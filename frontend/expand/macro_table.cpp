#include "frontend/expand/macro_table.h"

#include <llvm/ADT/StringSwitch.h>

#include "frontend/base/nearest.h"

namespace dz::expand {
namespace {

using namespace syntax;

uint32_t find_dependency(const ModuleInput& module, llvm::StringRef key) {
  const auto found = std::ranges::find(module.dependencies, key, &DependencyInput::key);
  return found == module.dependencies.end() ? no_index : static_cast<uint32_t>(found - module.dependencies.begin());
}

// Follows the keys of public dependencies.
ModuleId follow(ModuleId module, llvm::ArrayRef<NameId> keys, const Surroundings& around) {
  for (const NameId key : keys) {
    if (module == ModuleId::none) break;
    const ModuleInput& input = around.input.modules[module];
    const uint32_t index = find_dependency(input, around.names[key]);
    module =
        index != no_index && input.dependencies[index].is_public ? input.dependencies[index].module : ModuleId::none;
  }
  return module;
}

const ImportedName* find_import(llvm::ArrayRef<ImportedName> imports, NameId name, bool is_module) {
  const auto* found = llvm::find_if(
      imports, [&](const ImportedName& each) { return each.name == name && each.is_module == is_module; });
  return found == imports.end() ? nullptr : found;
}

// What to write for a directive of the C preprocessor.
llvm::StringRef advice_for_directive(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("include",
            "there is no `#include`: the files of a module see each other, and dependencies are listed in dazzle.toml")
      .Cases({"define", "undef"}, "there is no preprocessor: declare a `const`, a function or a `macro`")
      .Cases({"ifdef", "ifndef", "elif", "endif"}, "a build flag is tested with `#if FLAG { … } #else { … }`")
      .Case("pragma", "there is no `#pragma`, and a file needs no guard")
      .Default("");
}

// What to write for a macro of Rust.
llvm::StringRef advice_for_macro(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Cases({"assert", "debug_assert"}, "`assert` is a function: write `assert(condition)`")
      .Cases({"assert_eq", "assert_ne"}, "write `assert(a == b)` or `assert(a != b)`")
      .Case("vec", "write an array, `[1, 2, 3]`, or make a `List<T>()` and `push` to it")
      .Cases({"todo", "unimplemented"}, "write `panic!(\"not written yet\")`")
      .Case("dbg", "write `eprintln!(\"{}\", value)`")
      .Case("matches", "compare `value.kind()` with a variant, or use `switch`")
      .Case("stringify", "write `#expr_text(expression)`")
      .Case("cfg", "a build flag is tested with `#if FLAG { … }`")
      .Default("");
}

void explain_unknown(Diagnostic& error, Ident name, bool is_declaration, ModuleId module, const MacroTable& table,
                     const Surroundings& around) {
  const llvm::StringRef text = around.names[name.id];
  if (const llvm::StringRef advice = is_declaration ? advice_for_directive(text) : advice_for_macro(text);
      !advice.empty()) {
    error.help(advice.str());
    return;
  }
  static constexpr std::array<llvm::StringLiteral, 8> intrinsics{"file",   "line",     "column",    "function",
                                                                 "module", "location", "expr_text", "placement"};
  static constexpr std::array<llvm::StringLiteral, 10> built_in{"print", "println", "eprint",  "eprintln", "format",
                                                                "panic", "write",   "writeln", "join",     "spawn"};
  Nearest nearest(text);
  for (const llvm::StringRef each : is_declaration ? llvm::ArrayRef(intrinsics) : llvm::ArrayRef(built_in))
    nearest.offer(each);
  for (const NameId each : table.names_in(module)) nearest.offer(around.names[each]);
  if (!nearest.suggest(error, name.span) && is_declaration)
    error.note("`#` invokes a macro; a comment starts with `//`");
}

}  // namespace

std::vector<ImportedName> imports_of(const Tree& tree, const Surroundings& around) {
  const ModuleInput& input = around.input.modules[around.module_of[tree.file]];
  std::vector<ImportedName> imports;
  for (const NodeId item : tree[tree.items]) {
    const auto import = tree.try_as<Import>(item);
    if (!import || !tree.is<Path>(import->path)) continue;
    llvm::SmallVector<NameId, 4> keys;
    for (const PathSegment& segment : tree[tree.as<Path>(import->path).segments]) keys.push_back(segment.name.id);
    const uint32_t first = find_dependency(input, around.names[keys.front()]);
    if (first == no_index) continue;
    const ModuleId module = follow(input.dependencies[first].module, llvm::ArrayRef(keys).drop_front(), around);
    if (module == ModuleId::none) continue;
    if (import->alias != NodeId::none) imports.push_back({sole_name(tree, import->alias).id, module, true});
    for (const Ident name : tree[import->names]) imports.push_back({name.id, module, false});
  }
  return imports;
}

void MacroTable::add_file(FileId file, std::vector<Definition> macros, std::vector<ImportedName> imports,
                          Diagnostics& diagnostics) {
  if (macros.empty()) return;
  imports_[file] = std::move(imports);
  for (Definition& each : macros) {
    const Definition& macro = definitions_.emplace_back(std::move(each));
    const auto [first, is_new] = by_module_[around_.module_of[file]].try_emplace(macro.name.id, &macro);
    if (!is_new) report_duplicate(macro, *first->second, around_.names, diagnostics);
  }
}

void MacroTable::find_export(ModuleId module, NameId name, FoundMacro& found) const {
  found.module = module;
  const Definition* macro = module == ModuleId::none ? nullptr : declared(module, name);
  if (macro == nullptr) return;
  (macro->is_public ? found.macro : found.other) = macro;
  found.fault = FoundMacro::Fault::hidden;
}

// The module's own, then the file's imports, then the exports of the opened dependencies together.
FoundMacro MacroTable::find_bare(ModuleId module, llvm::ArrayRef<ImportedName> imports, NameId name) const {
  FoundMacro found{declared(module, name)};
  if (found.macro != nullptr) return found;
  if (const ImportedName* import = find_import(imports, name, false);
      import != nullptr && declared(import->module, name) != nullptr) {
    found.import = name;
    find_export(import->module, name, found);
    return found;
  }
  for (const auto& [index, dependency] : llvm::enumerate(around_.input.modules[module].dependencies)) {
    const Definition* macro =
        dependency.open && dependency.module != ModuleId::none ? declared(dependency.module, name) : nullptr;
    if (macro == nullptr || !macro->is_public) continue;
    if (found.macro != nullptr && found.macro != macro) return {.fault = FoundMacro::Fault::ambiguous, .other = macro};
    found = {.macro = macro, .dependency = static_cast<uint32_t>(index)};
  }
  return found;
}

FoundMacro MacroTable::find(ModuleId module, llvm::ArrayRef<ImportedName> imports, llvm::ArrayRef<NameId> path) const {
  if (path.size() == 1) return find_bare(module, imports, path.front());
  const ModuleInput& input = around_.input.modules[module];
  FoundMacro found;
  ModuleId start = ModuleId::none;
  if (const ImportedName* import = find_import(imports, path.front(), true)) {
    found.import = import->name;
    start = import->module;
  } else if (found.dependency = find_dependency(input, around_.names[path.front()]); found.dependency != no_index) {
    start = input.dependencies[found.dependency].module;
  }
  find_export(follow(start, path.drop_front().drop_back(), around_), path.back(), found);
  return found;
}

void report_duplicate(const Definition& second, const Definition& first, const Names& names, Diagnostics& diagnostics) {
  diagnostics.error(Code::DuplicateMacro, second.name.span, "the macro `{0}` is declared twice", names[second.name.id])
      .also(first.name.span, "first declared here");
}

void report_not_found(const FoundMacro& found, const Tree& tree, MacroCall call, ModuleId module,
                      const MacroTable& table, const Surroundings& around, Diagnostics& diagnostics) {
  const llvm::ArrayRef<PathSegment> segments = tree[tree.as<Path>(call.path).segments];
  const Ident name = segments.back().name;
  const llvm::StringRef text = around.names[name.id];
  const Span span = tree.span(call.path);
  if (found.fault == FoundMacro::Fault::ambiguous) {
    diagnostics.error(Code::AmbiguousName, span, "two opened dependencies export a macro `{0}`", text)
        .also(found.other->name.span, "one of them")
        .help(llvm::formatv("write `dependency::{0}`, or import one of them", text));
  } else if (found.fault == FoundMacro::Fault::hidden) {
    diagnostics
        .error(Code::HiddenItem, span, "the macro `{0}` is not visible outside `{1}`", text,
               around.input.modules[found.module].name)
        .also(found.other->name.span, "declared here, without `pub`");
  } else if (!table.is_incomplete()) {
    Diagnostic& error = diagnostics.error(Code::UnknownMacro, span, "there is no macro named `{0}`", text);
    if (segments.size() > 1 && found.module == ModuleId::none) {
      error.note("the path before its name does not lead to a dependency");
      return;
    }
    for (const DependencyInput& dependency : around.input.modules[module].dependencies) {
      const Definition* macro = dependency.module == ModuleId::none
                                    ? nullptr
                                    : table.declared(dependency.module, tree.expansions.plain(name.id));
      if (macro != nullptr && macro->is_public)
        error.help(llvm::formatv("write `{0}::{1}`, or import it", dependency.key, text));
    }
    constexpr size_t most_explained = 100;  // a search for near names takes time, and nobody reads more errors
    if (!error.helps.empty() || diagnostics.error_count() > most_explained) return;
    explain_unknown(error, name, call.is_declaration, segments.size() > 1 ? found.module : module, table, around);
  }
}

}  // namespace dz::expand
