// One text as a manifest, a file of targets and a lock file. They are only parsed: nothing that they name is touched.
#include "tests/fuzz/targets.h"
#include "toolchain/project/lock_file.h"
#include "toolchain/project/target_table.h"

namespace dz::fuzz {
namespace {

void define_targets(const SourceFile& file, Diagnostics& diagnostics) {
  const std::optional<tool::TomlValue> document = tool::parse_toml(file, diagnostics);
  const tool::TomlValue* written = document ? document->find("targets") : nullptr;
  if (written == nullptr) return;
  tool::TargetTables tables;
  tool::read_target_tables(*written, "/project", tables, diagnostics);
  for (const auto& [name, table] : tables) tool::define_target(name, table, diagnostics);
}

}  // namespace

void fuzz_manifest(llvm::StringRef bytes) {
  static const std::vector<tool::Target> targets = tool::built_in_targets();
  Sources sources;
  const SourceFile& file = sources[sources.add({"dazzle.toml", "/project/dazzle.toml", ""}, bytes.str())];
  Diagnostics diagnostics;
  const bool is_read = tool::read_manifest(file, targets[bytes.size() % targets.size()], diagnostics).has_value();
  require(is_read || diagnostics.has_errors(), "a manifest is read, or an error says why not");
  if (is_read) define_targets(file, diagnostics);

  const tool::LockedCommits commits = tool::parse_lock(file, diagnostics);
  require(tool::parse_lock(sources[sources.add({}, tool::print_lock(commits))], diagnostics) == commits,
          "a lock file reads back as it was written");
  require_presentable(diagnostics, sources);
}

}  // namespace dz::fuzz
