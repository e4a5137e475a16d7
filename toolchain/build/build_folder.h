// The layout of a project's `build/`.
#pragma once

#include "frontend/emit/output.h"
#include "toolchain/build/workshop.h"
#include "toolchain/project/project.h"

namespace dz::tool {

// The harnesses of tests and of benchmarks each have objects of their own, so that no command undoes another's work.
class BuildFolder {
 public:
  // Both inside `objects()`; the second only for a harness.
  static constexpr llvm::StringLiteral made_list_name = "made";
  static constexpr llvm::StringLiteral cpp_name = "cpp";
  // CMake's own folder, inside that of one configuration of a recipe.
  static constexpr llvm::StringLiteral cmake_tree_name = "dz-tree";

  BuildFolder(std::string root, Entry entry) : root_(std::move(root)), entry_(entry) {}
  explicit BuildFolder(const Project& project) : BuildFolder(project.build_folder, project.entry) {}

  const std::string& root() const { return root_; }
  std::string cpp() const { return (entry_ == Entry::main ? root_ : objects()) + "/" + cpp_name.str(); }
  std::string objects() const;
  // The objects of libraries' sources.
  std::string library_objects() const { return entry_ == Entry::main ? root_ + "/obj" : objects(); }
  std::string cmake() const { return root_ + "/cmake"; }
  std::string compile_database() const { return root_ + "/compile_commands.json"; }
  std::string include() const { return root_ + "/include"; }
  std::string bin() const { return root_ + "/bin"; }
  // Holds a folder like this one for each `--target`.
  std::string targets() const { return root_ + "/target"; }
  std::string reference() const { return root_ + "/doc"; }
  // The folder whose lock a build holds.
  std::string lock() const { return entry_ == Entry::main ? root_ : objects(); }

  // Both make their folders in place of any file that has their names.
  llvm::Error prepare_for_locking() const;
  llvm::Error prepare_for_compiling() const;

  // The files that `dz` has made in folders that it shares with the user. All paths are absolute.
  std::vector<std::string> made() const;
  llvm::Error note_made(llvm::ArrayRef<std::string> paths) const;

 private:
  llvm::Error claim_objects() const;

  std::string root_;
  Entry entry_;
};

// The root module's name as files and C have it.
std::string file_stem(const Project& project);

// The program or library that a build leaves.
std::string product_path(const Project& project, const Target& target);

// The runtime's headers and sources, which every program has, as the target needs them.
llvm::Expected<std::vector<emit::File>> read_runtime(const Workshop& workshop);

Digest digest_of_files(llvm::ArrayRef<emit::File> files);

}  // namespace dz::tool
