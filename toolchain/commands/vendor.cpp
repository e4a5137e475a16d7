// `dz vendor`: copies every git source into the project, where it is then found before the cache.
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

#include "toolchain/commands/session.h"
#include "toolchain/project/git_sources.h"
#include "toolchain/report/report.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// A copy that is cut short never has the name of a whole one.
llvm::Error copy_checkout(const std::string& from, const std::string& to) {
  using std::filesystem::copy_options;
  const std::string temporary = temporary_beside(to);
  std::error_code error;
  std::filesystem::copy(from, temporary, copy_options::recursive | copy_options::copy_symlinks, error);
  if (error) {
    remove_path(temporary);
    return file_error("write", to, error);
  }
  remove_path(to);
  return publish(temporary, to);
}

bool is_made_by_vendoring(llvm::StringRef name) {
  return is_commit_hash(name.rsplit('-').second) || name.ends_with(".tmp");
}

}  // namespace

llvm::Expected<int> command_vendor(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  session->report();
  const Project* project = session->project();
  if (project == nullptr) return 1;

  const std::string folder = vendor_folder(project->folder);
  if (!project->checkouts.empty()) {
    if (llvm::Error error = make_folders(folder)) return error;
  }
  const host::FolderLock lock(folder);
  llvm::StringSet<> names;
  for (const Checkout& checkout : project->checkouts) {
    const std::string copy = join_path(folder, checkout.name);
    if (!names.insert(checkout.name).second || llvm::sys::fs::equivalent(checkout.folder, copy)) continue;
    if (llvm::Error error = copy_checkout(checkout.folder, copy)) return error;
  }
  remove_all_except(folder, [&](llvm::StringRef name) { return names.contains(name) || !is_made_by_vendoring(name); });
  remove_if_empty(folder);
  llvm::outs() << "vendored " << counted(names.size(), "git source") << " in "
               << shortened(folder, session->working_folder()) << "\n";
  return 0;
}

}  // namespace dz::tool
