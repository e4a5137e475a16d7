#include "packaging/installer/prefix.h"

#include <fcntl.h>
#include <llvm/Support/FileSystem.h>
#include <unistd.h>

#include <set>

#include "toolchain/host/files.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::installer {
namespace {

namespace fs = std::filesystem;

// Lists the folders that installers have made, relative to the prefix. Uninstalling removes no others.
constexpr const char* receipt_in_tree = "lib/dazzle/made-folders";

// Deepest first.
using Folders = std::set<Path, std::greater<>>;

struct Places {
  Path prefix;
  Path tree;
  Path spare;  // a tree on its way in or out
  Path aside;  // the old tree, for a moment, where the two cannot be exchanged

  explicit Places(Path in) : prefix(std::move(in)) {
    std::error_code ignored;
    const Path given = prefix / tree_in_prefix;
    tree = fs::weakly_canonical(given.parent_path(), ignored) / given.filename();
    spare = tree.parent_path() / ".dazzle-spare";
    aside = tree.parent_path() / ".dazzle-aside";
  }
};

bool is_there(const Path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

llvm::Error make_folders(const Path& folder, Folders& made) {
  for (Path path = folder; !is_there(path) && path.has_relative_path(); path = path.parent_path()) made.insert(path);
  return tool::make_folders(folder.native());
}

// Its owner may have made it read-only.
void remove_tree(const Path& tree) {
  if (tool::is_plain_folder(tree.native())) {
    std::error_code ignored;
    fs::permissions(tree, fs::perms::owner_all, fs::perm_options::add, ignored);
    for (const std::string& name : tool::names_in(tree.native())) remove_tree(tree / name);
  }
  tool::remove_path(tree.native());
}

llvm::Error move(const Path& from, const Path& to) {
  const std::error_code error = llvm::sys::fs::rename(from.native(), to.native());
  return error ? tool::file_error("move", from.native(), error) : llvm::Error::success();
}

// Clears up after an installer that was killed.
void recover(const Places& places) {
  if (!is_there(places.tree) && is_there(places.aside)) llvm::consumeError(move(places.aside, places.tree));
  remove_tree(places.aside);
  remove_tree(places.spare);
}

void read_receipt(const Places& places, Folders& made) {
  const llvm::ErrorOr<host::FileContent> receipt = host::read_file(places.tree / receipt_in_tree);
  if (!receipt) return;
  for (const llvm::StringRef line : llvm::split(receipt->bytes, '\n')) {
    if (line.empty()) continue;
    const Path folder = (places.prefix / line.str()).lexically_normal();
    made.insert(folder.has_filename() ? folder : folder.parent_path());
  }
}

llvm::Error write_receipt(const Places& places, Folders made) {
  read_receipt(places, made);
  std::string text;
  for (const Path& folder : made) text += folder.lexically_relative(places.prefix).native() + "\n";
  return tool::write_file((places.spare / receipt_in_tree).native(), text);
}

llvm::Error write_uninstaller(const Path& tree, llvm::StringRef program) {
  const Path path = tree / uninstaller_in_tree;
  if (llvm::Error error = tool::write_file(path.native(), program)) return error;
  const std::error_code error = host::copy_access(tree / "bin/dz", path);
  return error ? tool::file_error("write", path.native(), error) : llvm::Error::success();
}

// A working install is given up only for one that would outlast a power cut.
llvm::Error flush(const Path& tree) {
  const int folder = open(tree.c_str(), O_RDONLY | O_CLOEXEC);
  const std::error_code error = folder >= 0 && syncfs(folder) == 0 ? std::error_code() : llvm::errnoAsErrorCode();
  if (folder >= 0) close(folder);
  return error ? tool::file_error("write", tree.native(), error) : llvm::Error::success();
}

llvm::Error put_in_place(const Places& places) {
  if (!is_there(places.tree)) return move(places.spare, places.tree);
  if (llvm::Error error = flush(places.spare)) return error;
  if (host::exchange(places.spare, places.tree)) return llvm::Error::success();
  if (llvm::Error error = move(places.tree, places.aside)) return error;
  return move(places.spare, places.tree);
}

llvm::Error replace_tree(const Places& places, const Payload& payload, tool::UnpackProgress progress, Folders& made) {
  if (is_there(places.tree) && !has_install(places.prefix)) {
    return llvm::createStringError("`" + places.tree.native() + "` is in the way, and is not an install of `dz`");
  }
  if (llvm::Error error = tool::unpack(payload.archive, places.spare, progress)) return error;
  if (llvm::Error error = write_uninstaller(places.spare, payload.program)) return error;
  // A link that is new leads nowhere until the tree is in place.
  for (const Path& link : links_for(places.spare)) {
    if (llvm::Error error = make_folders((places.prefix / link).parent_path(), made)) return error;
    if (llvm::Error error = make_link(places.prefix, places.tree, link)) return error;
  }
  if (llvm::Error error = write_receipt(places, made)) return error;
  return put_in_place(places);
}

void remove_if_empty(const Folders& folders) {
  for (const Path& folder : folders) tool::remove_if_empty(folder.native());
}

}  // namespace

bool has_install(const Path& prefix) {
  const Path tree = prefix / tree_in_prefix;
  return tool::is_plain_folder(tree.native()) &&
         (is_there(tree / receipt_in_tree) || is_there(tree / uninstaller_in_tree) || is_there(tree / "bin/dz"));
}

llvm::Error install(const Path& prefix, const Payload& payload, tool::UnpackProgress progress) {
  Folders made;
  llvm::Error error = make_folders((prefix / tree_in_prefix).parent_path(), made);
  if (!error) {
    const Places places(prefix);
    const host::FolderLock lock(places.tree.parent_path());
    recover(places);
    error = replace_tree(places, payload, progress, made);
    recover(places);
    remove_dead_links(prefix, places.tree);
  }
  if (error) remove_if_empty(made);
  return error;
}

llvm::Error uninstall(const Path& prefix) {
  const Places places(prefix);
  const host::FolderLock lock(places.tree.parent_path());
  recover(places);
  if (!has_install(prefix)) return llvm::createStringError("`dz` is not installed in `" + prefix.native() + "`");
  Folders made;
  read_receipt(places, made);
  if (llvm::Error error = move(places.tree, places.spare)) return error;
  remove_dead_links(prefix, places.tree);
  remove_tree(places.spare);
  if (is_there(places.spare)) return llvm::createStringError("cannot remove all of `" + places.spare.native() + "`");
  remove_if_empty(made);
  return llvm::Error::success();
}

}  // namespace dz::installer
