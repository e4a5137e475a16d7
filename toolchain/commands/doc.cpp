// `dz doc`: the reference of a project and its dependencies, or of `std` alone.
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "frontend/ide/interface.h"
#include "toolchain/build/build_folder.h"
#include "toolchain/commands/session.h"
#include "toolchain/reference/reference.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

llvm::Error write_pages(llvm::ArrayRef<ReferenceFile> files, const std::string& folder) {
  if (llvm::Error error = make_folders(folder)) return error;
  for (const ReferenceFile& file : files) {
    if (llvm::Error error = write_if_changed(join_path(folder, file.name), file.text).takeError()) return error;
  }
  return llvm::Error::success();
}

// Also removes the pages of earlier runs that are no longer wanted.
llvm::Error write_project_pages(llvm::ArrayRef<ReferenceFile> files, const BuildFolder& build) {
  if (llvm::Error error = build.prepare_for_locking()) return error;
  const host::FolderLock lock(build.lock());
  if (llvm::Error error = claim_folder(build.reference())) return error;
  std::vector<std::string> paths;
  for (const ReferenceFile& file : files) paths.push_back(join_path(build.reference(), file.name));
  const llvm::StringSet<> wanted(llvm::from_range, paths);
  for (const std::string& path : build.made()) {
    if (llvm::sys::path::parent_path(path) == build.reference() && !wanted.contains(path)) remove_path(path);
  }
  if (llvm::Error error = build.note_made(paths)) return error;
  return write_pages(files, build.reference());
}

}  // namespace

llvm::Expected<int> command_doc(const Options& options, const host::Environment& environment) {
  const bool is_of_std = options.documents_std;
  if (is_of_std && !options.path.empty()) return llvm::createStringError("`--std` takes no path");
  Options for_people = options;  // standard output is kept for the interface
  for_people.prints_json = false;
  llvm::Expected<Session&> session =
      is_of_std ? Session::open_std({}, environment) : Session::open(for_people, environment);
  if (!session) return session.takeError();
  const bool passed = session->analyse();
  session->report();
  if (!passed) return 1;

  const ide::Interface interface = session->analysis()->describe_interface(
      {.includes_std = is_of_std || !options.prints_json, .includes_private = options.documents_private});
  if (options.prints_json) {
    llvm::outs() << render_reference_json(interface);
    return 0;
  }
  const std::vector<ReferenceFile> pages = render_reference_pages(interface);
  const BuildFolder build(*session->project());
  const std::string folder = is_of_std ? "std-doc" : build.reference();
  if (llvm::Error error = is_of_std ? write_pages(pages, folder) : write_project_pages(pages, build)) return error;
  llvm::outs() << "documented " << shortened(folder, session->working_folder()) << "/index.html\n";
  return 0;
}

}  // namespace dz::tool
