#include "toolchain/project/targets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/project/module_graph.h"
#include "toolchain/project/table_reader.h"
#include "toolchain/project/target_table.h"
#include "toolchain/support/files.h"
#include "toolchain/support/target_folder.h"

namespace dz::tool {
namespace {

using llvm::sys::path::parent_path;

void read_file(const std::string& path, bool is_manifest, TargetTables& tables, const LoadContext& context) {
  const std::optional<FileId> file = read_toml_source(path, {}, context);
  if (!file) return;
  Diagnostics found;
  if (const std::optional<TomlValue> document = parse_toml(context.sources[*file], found)) {
    TableReader top(*document, found);
    if (const TomlValue* targets = top.table("targets"))
      read_target_tables(*targets, parent_path(path).str(), tables, found);
    if (!is_manifest) top.report_unknown_keys();
  }
  // A manifest's warnings come when the project is loaded.
  if (!is_manifest || found.has_errors()) context.diagnostics.append(std::move(found));
}

// `manifest` is empty if there is no project.
TargetTables read_tables(const std::string& manifest, const LoadContext& context) {
  TargetTables tables;
  if (!manifest.empty()) {
    read_file(manifest, /*is_manifest=*/true, tables, context);
    const std::string beside = join_path(parent_path(manifest), targets_file_name);
    if (!context.log.is_absent(beside)) read_file(beside, /*is_manifest=*/false, tables, context);
  }
  if (const llvm::StringRef named = context.environment.get("DZ_TARGETS_FILE"); !named.empty()) {
    read_file(join_path(context.working_folder, named), /*is_manifest=*/false, tables, context);
  }
  return tables;
}

void report_unknown(const std::string& name, const TargetTables& tables, Diagnostics& diagnostics) {
  std::vector<std::string> names;
  for (const Target& target : built_in_targets()) names.push_back(target.name);
  for (const std::string& defined : llvm::make_first_range(tables)) {
    if (!llvm::is_contained(names, defined)) names.push_back(defined);
  }
  diagnostics.error(Code::ManifestBadValue, {}, "there is no target `{0}`", name)
      .note("the targets are " + llvm::join(names, ", "))
      .help(llvm::formatv("`[targets.<name>]`, in the manifest or in `{0}`, defines another", targets_file_name));
}

bool find_files(Target& target, const std::string& manifest, const Install& install, const LoadContext& context) {
  const llvm::StringRef apple_sdk = context.environment.get("SDKROOT");
  if (target.format == Format::mach_o && !apple_sdk.empty()) {
    if (!llvm::sys::fs::is_directory(apple_sdk)) {
      context.diagnostics.error(Code::ManifestBadValue, {}, "SDKROOT names `{0}`, which is not a folder", apple_sdk);
      return false;
    }
    target.use_apple_sdk(join_path(context.working_folder, apple_sdk));
  }
  if (target.base.empty()) return true;
  const std::string spare_cache = join_path(parent_path(manifest), "build/cache");
  llvm::Error error =
      open_target_folder(install, target.base, context.environment, spare_cache).moveInto(target.folder);
  if (!error) return true;
  context.diagnostics.error(Code::CompilerFailed, {}, "{0}", llvm::toString(std::move(error)));
  return false;
}

}  // namespace

std::optional<Target> choose_target(const std::string& name, llvm::StringRef path, const Install& install,
                                    const LoadContext& context) {
  const std::optional<std::string> manifest = find_root_manifest(path, context);
  if (!manifest) return std::nullopt;
  TargetTables tables = read_tables(*manifest, context);
  if (context.diagnostics.has_errors()) return std::nullopt;
  if (!tables.contains(name) && !built_in_target(name)) {
    report_unknown(name, tables, context.diagnostics);
    return std::nullopt;
  }
  std::optional<Target> target = define_target(name, tables[name], context.diagnostics);
  if (!target || !find_files(*target, *manifest, install, context)) return std::nullopt;
  target->is_named = true;
  return target;
}

std::vector<Target> list_targets(llvm::StringRef path, const LoadContext& context) {
  const std::string manifest =
      path.empty() ? manifest_above(context.working_folder) : find_root_manifest(path, context).value_or("");
  TargetTables tables = read_tables(manifest, context);
  std::vector<Target> all;
  const auto add = [&](const std::string& name) {
    if (std::optional<Target> target = define_target(name, tables[name], context.diagnostics)) all.push_back(*target);
  };
  for (const Target& target : built_in_targets()) add(target.name);
  for (const std::string& name : llvm::make_first_range(tables)) {
    if (!built_in_target(name)) add(name);
  }
  return all;
}

}  // namespace dz::tool
