// `dz clean`. Other tools use a folder named `build` too, so only what `dz` made is removed, and through no link.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/build/build_folder.h"
#include "toolchain/build/cpp_folder.h"
#include "toolchain/build/object_store.h"
#include "toolchain/build/tuning.h"
#include "toolchain/commands/session.h"
#include "toolchain/project/module_graph.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// The paths to remove for one kind of build.
std::vector<std::string> made_in(const BuildFolder& folder) {
  if (!is_plain_folder(llvm::sys::path::parent_path(folder.objects()))) return {};
  std::vector<std::string> paths = folder.made();
  std::erase_if(paths, [&](const std::string& path) {
    const llvm::StringRef parent = llvm::sys::path::parent_path(path);
    if (path == folder.compile_database()) return false;
    return !llvm::is_contained({folder.bin(), folder.reference(), folder.include()}, parent) ||
           !is_plain_folder(parent);
  });
  for (const std::string& name : names_in(folder.library_objects())) {
    if (ObjectStore::is_stored_name(name)) paths.push_back(join_path(folder.library_objects(), name));
  }
  paths.push_back(folder.objects());
  return paths;
}

std::vector<std::string> generated_in(const std::string& cpp) {
  std::vector<std::string> paths;
  if (!is_plain_folder(cpp) || !llvm::sys::fs::exists(join_path(cpp, "dz_runtime.h"))) return paths;
  for (const std::string& name : names_in(cpp)) {
    if (is_generated(name)) paths.push_back(join_path(cpp, name));
  }
  return paths;
}

// Removes each `<recipe>/<configuration>` that has the mark of `dz` in it.
void clean_cmake_recipes(const std::string& cmake) {
  if (!is_plain_folder(cmake)) return;
  for (const std::string& name : names_in(cmake)) {
    const std::string recipe = join_path(cmake, name);
    if (!is_plain_folder(recipe)) continue;
    remove_all_except(recipe, [&](llvm::StringRef configuration) {
      return !llvm::sys::fs::exists(join_path(join_path(recipe, configuration), BuildFolder::cmake_tree_name));
    });
    remove_if_empty(recipe);
  }
}

llvm::Error remove_all(llvm::ArrayRef<std::string> paths) {
  for (const std::string& path : paths) {
    remove_path(path);
    if (llvm::sys::fs::exists(path)) return llvm::createStringError("cannot remove `" + path + "`");
  }
  return llvm::Error::success();
}

llvm::Error clean(const std::string& root) {
  const std::string targets = BuildFolder(root, Entry::main).targets();
  for (const std::string& name : is_plain_folder(targets) ? names_in(targets) : std::vector<std::string>()) {
    if (!is_plain_folder(join_path(targets, name))) continue;
    if (llvm::Error error = clean(join_path(targets, name))) return error;
  }
  remove_if_empty(targets);
  for (const Entry entry : {Entry::tests, Entry::benchmarks, Entry::main}) {
    const BuildFolder folder(root, entry);
    const host::FolderLock lock(folder.lock());
    if (llvm::Error error = remove_all(made_in(folder))) return error;
    if (entry != Entry::main) continue;
    if (llvm::Error error = remove_all(generated_in(folder.cpp()))) return error;
    clean_cmake_recipes(folder.cmake());
    remove_profile(folder.root());
    for (const std::string& path : {folder.cpp(), folder.cmake(), folder.include(), folder.bin(), folder.reference(),
                                    folder.root() + "/obj", folder.root()})
      remove_if_empty(path);
  }
  return llvm::Error::success();
}

}  // namespace

// The manifest is not read, so a project that does not load can still be cleaned.
llvm::Expected<int> command_clean(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open_empty(options, environment);
  if (!session) return session.takeError();
  const std::optional<std::string> manifest = find_root_manifest(options.path, session->load_context());
  session->report();
  if (!manifest) return 1;

  const std::string root = join_path(llvm::sys::path::parent_path(*manifest), "build");
  if (llvm::Error error = clean(root)) return error;
  llvm::outs() << "cleaned " << shortened(root, session->working_folder())
               << (names_in(root).empty() ? "" : ", but for what `dz` did not make") << "\n";
  return 0;
}

}  // namespace dz::tool
