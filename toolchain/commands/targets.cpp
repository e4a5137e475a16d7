// `dz targets`
#include "toolchain/project/targets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "toolchain/commands/session.h"
#include "toolchain/support/runner.h"
#include "toolchain/support/target_folder.h"

namespace dz::tool {
namespace {

using Row = std::array<std::string, 4>;

std::string capabilities_of(const Target& target) {
  if (target.capabilities.all()) return "all";
  std::vector<llvm::StringRef> names;
  for (const auto [i, name] : llvm::enumerate(capability_names)) {
    if (target.capabilities[i]) names.push_back(name);
  }
  return names.empty() ? "none" : llvm::join(names, " ");
}

std::string compiler_of(const Target& target, const Workshop& workshop) {
  if (target.base.empty()) {
    const bool is_found = !workshop.environment.find_program(target.cxx).empty();
    return llvm::sys::path::filename(target.cxx).str() + (is_found ? "" : " (not found)");
  }
  return has_target(workshop.install, target.base) ? "bundled" : "bundled (not installed)";
}

std::string runner_of(const Target& target, const Workshop& workshop) {
  if (target.runner.empty()) return target.can_run ? "this machine" : "none";
  const std::optional<Runner> found =
      llvm::expectedToOptional(find_runner(target, workshop.install, workshop.environment));
  if (found) return llvm::sys::path::filename(found->words.front()).str();
  const llvm::StringRef names = target.runner.front();
  return names.substr(names.rfind('|') + 1).str() + " (not found)";
}

void print_table(llvm::ArrayRef<Row> rows) {
  std::array<size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (const auto [width, cell] : llvm::zip_equal(widths, row)) width = std::max(width, cell.size() + 2);
  }
  for (const Row& row : rows) {
    std::string line;
    for (const auto [width, cell] : llvm::zip_equal(widths, row)) line += cell + std::string(width - cell.size(), ' ');
    llvm::outs() << llvm::StringRef(line).rtrim() << "\n";
  }
}

}  // namespace

llvm::Expected<int> command_targets(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open_empty(options, environment);
  if (!session) return session.takeError();
  std::vector<Row> rows = {{"target", "compiler", "runner", "capabilities"}};
  for (const Target& target : list_targets(options.path, session->load_context())) {
    const Workshop& workshop = session->workshop();
    rows.push_back({target.name, compiler_of(target, workshop), runner_of(target, workshop), capabilities_of(target)});
  }
  print_table(rows);
  llvm::outs().flush();
  session->report();
  return session->diagnostics().has_errors() ? 1 : 0;
}

}  // namespace dz::tool
