#include "toolchain/project/manifest.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/frontend.h"
#include "toolchain/project/dependency_entry.h"
#include "toolchain/project/table_reader.h"
#include "toolchain/project/target_table.h"
#include "toolchain/support/install.h"

namespace dz::tool {
namespace {

using Kind = TomlValue::Kind;

// No source writes a module's name, so its segments may be keywords.
bool is_module_name(llvm::StringRef name) {
  return llvm::all_of(llvm::split(name, "::"),
                      [](llvm::StringRef segment) { return !segment.empty() && is_name(segment.str() + "_0"); });
}

void read_module(const TomlValue& table, Manifest& manifest, Diagnostics& diagnostics) {
  TableReader module(table, diagnostics);
  module.require("name", "`name = \"game\"`");
  module.require("sources", "`sources = [\"src/**/*.dz\"]`");
  if (const std::optional<Written> name = module.string("name")) {
    if (!is_module_name(name->text)) {
      diagnostics.error(Code::ManifestBadValue, name->span, "`{0}` cannot be the name of a module", name->text)
          .help("use an identifier, or several joined by `::`; write `_` in place of `-`");
    } else if (name->text.size() > max_module_name_bytes) {
      diagnostics.error(Code::ManifestBadValue, name->span, "a module's name has at most {0} bytes",
                        max_module_name_bytes);
    } else {
      manifest.name = *name;
    }
  }
  if (std::optional<std::vector<Written>> sources = module.strings("sources")) {
    manifest.sources = std::move(*sources);
    manifest.sources_span = table.find("sources")->span;
  }
  manifest.exclude = module.strings("exclude").value_or(std::vector<Written>());
  module.string("version");
  module.report_unknown_keys();
}

// "0.1" stands for every 0.1.x.
void check_toolchain(const Written& wanted, Diagnostics& diagnostics) {
  const auto is_number = [](llvm::StringRef part) { return !part.empty() && llvm::all_of(part, llvm::isDigit); };
  if (!llvm::all_of(llvm::split(wanted.text, '.'), is_number)) {
    diagnostics.error(Code::ManifestBadValue, wanted.span, "`dz` must be a version, such as \"{0}\"",
                      dz_version.rsplit('.').first);
  } else if (!(dz_version.str() + ".").starts_with(wanted.text + ".")) {
    diagnostics
        .error(Code::ManifestBadValue, wanted.span, "this project needs dz {0}, and this is dz {1}", wanted.text,
               dz_version)
        .help("install that version, or change `dz` once the project is known to work with this one");
  }
}

BuildTable read_build(const TomlValue& table, const Target& target, Diagnostics& diagnostics) {
  TableReader reader(table, diagnostics);
  BuildTable build;
  build.output =
      static_cast<OutputKind>(reader.choice("output", {"executable", "static-lib", "shared-lib"}).value_or(0));
  build.mode = static_cast<Mode>(reader.choice("optimize", mode_names).value_or(0));
  build.cpp20 = reader.choice("cpp_standard", {"c++17", "c++20"}) == 1U;
  if (const std::optional<size_t> chosen = reader.choice("type_info", {"none", "used", "all"})) {
    build.type_info = static_cast<TypeInfo>(*chosen);
  }
  build.check_trusted = reader.boolean("check_trusted");
  build.track_memory = reader.boolean("track_memory") || build.check_trusted;
  build.cxx = reader.string("cxx").value_or(Written()).text;
  build.launcher = reader.string("launcher").value_or(Written()).text;
  if (const std::optional<Written> version = reader.string("dz")) check_toolchain(*version, diagnostics);
  const auto read_subsystem = [&](TableReader& from) {
    if (const auto chosen = from.choice("subsystem", {"console", "windows"})) build.has_console = *chosen == 0;
  };
  read_subsystem(reader);
  reader.for_each_platform([&](const TomlValue& section, TableReader& platform) {
    if (section.key == "windows") read_subsystem(platform);
    if (const std::optional<Written> cxx = platform.string("cxx"); cxx && section.key == target.os)
      build.cxx = cxx->text;
  });
  reader.report_unknown_keys();
  return build;
}

void read_flag(const TomlValue& entry, Manifest& manifest, Diagnostics& diagnostics) {
  if (llvm::is_contained(mode_flags, entry.key) || llvm::is_contained(os_flags, entry.key)) {
    diagnostics.error(Code::ManifestBadValue, entry.key_span, "`{0}` is a built-in flag", entry.key);
    return;
  }
  if (!is_name(entry.key)) {
    diagnostics.error(Code::ManifestBadValue, entry.key_span, "`{0}` cannot be the name of a flag", entry.key)
        .note("source code writes it, so it must be an identifier and not a keyword");
    return;
  }
  FlagInput& flag = manifest.flags.emplace_back(entry.key, entry.boolean);
  if (entry.kind == Kind::table) {
    TableReader fields(entry, diagnostics);
    flag.on = fields.boolean("default");
    fields.string("doc");
    fields.report_unknown_keys();
  } else if (entry.kind != Kind::boolean) {
    diagnostics.error(Code::ManifestBadValue, entry.span, "a flag must be `true`, `false` or a table")
        .help(llvm::formatv("write `{0} = {{ default = false, doc = \"…\" }`", entry.key));
  }
}

}  // namespace

bool is_commit_hash(llvm::StringRef text) {
  return (text.size() == 40 || text.size() == 64) && llvm::all_of(text, llvm::isHexDigit);
}

std::optional<Manifest> read_manifest(const SourceFile& file, const Target& target, Diagnostics& diagnostics) {
  const std::optional<TomlValue> document = parse_toml(file, diagnostics);
  if (!document) return std::nullopt;

  Manifest manifest;
  TableReader top(*document, diagnostics);
  top.require("module", "`[module]`, with a `name` and `sources`");
  if (const TomlValue* module = top.table("module")) read_module(*module, manifest, diagnostics);
  if (const TomlValue* build = top.table("build")) manifest.build = read_build(*build, target, diagnostics);
  for (const TomlValue& entry : top.members_of("dependencies")) {
    manifest.dependencies.push_back(read_dependency(entry, diagnostics));
  }
  for (const TomlValue& entry : top.members_of("names")) {
    if (!expect_kind(entry, Kind::string, diagnostics)) continue;
    manifest.names.push_back({entry.key, entry.string, entry.key_span, entry.span});
  }
  for (const TomlValue& entry : top.members_of("flags")) read_flag(entry, manifest, diagnostics);
  if (const TomlValue* cpp = top.table("cpp")) manifest.cpp = read_cpp_table(*cpp, target, diagnostics);
  TargetTables only_checked;  // a target is chosen before any module is loaded
  if (const TomlValue* targets = top.table("targets")) read_target_tables(*targets, "", only_checked, diagnostics);
  top.report_unknown_keys();
  return manifest;
}

}  // namespace dz::tool
