#include "packaging/installer/links.h"

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::installer {
namespace {

namespace fs = std::filesystem;

// Whatever the tree has in these is linked to.
constexpr const char* linked_folders[] = {"bin", "lib/cmake", "share/bash-completion/completions",
                                          "share/zsh/site-functions", "share/fish/vendor_completions.d"};
constexpr const char* linked_paths[] = {"lib/dazzle", "share/dazzle"};

std::vector<Path> candidates_in(const Path& root) {
  std::vector<Path> paths(std::begin(linked_paths), std::end(linked_paths));
  for (const Path folder : linked_folders) {
    for (const std::string& name : tool::names_in((root / folder).native())) paths.push_back(folder / name);
  }
  std::ranges::sort(paths);
  return paths;
}

// Relative, so that the prefix can be moved; and from where the link really is, since its folder may be a link too.
Path text_of_link(const Path& prefix, const Path& tree, const Path& link) {
  std::error_code ignored;
  return (tree / link).lexically_relative(fs::canonical((prefix / link).parent_path(), ignored));
}

bool is_ours(const Path& prefix, const Path& tree, const Path& link) {
  std::error_code error;
  return fs::read_symlink(prefix / link, error) == text_of_link(prefix, tree, link) && !error;
}

}  // namespace

std::vector<Path> links_for(const Path& tree) {
  std::vector<Path> links = candidates_in(tree);
  std::error_code ignored;
  std::erase_if(links, [&](const Path& link) { return !fs::exists(tree / link, ignored); });
  return links;
}

llvm::Error make_link(const Path& prefix, const Path& tree, const Path& link) {
  if (is_ours(prefix, tree, link)) return llvm::Error::success();
  const Path path = prefix / link;
  std::error_code error;
  fs::create_symlink(text_of_link(prefix, tree, link), path, error);
  if (error == std::errc::file_exists) {
    return llvm::createStringError("`" + path.native() +
                                   "` is in the way, and this installer did not make it; move it, or use `--prefix`");
  }
  return error ? tool::file_error("write", path.native(), error) : llvm::Error::success();
}

void remove_dead_links(const Path& prefix, const Path& tree) {
  std::error_code ignored;
  for (const Path& link : candidates_in(prefix)) {
    if (is_ours(prefix, tree, link) && !fs::exists(tree / link, ignored)) fs::remove(prefix / link, ignored);
  }
}

}  // namespace dz::installer
