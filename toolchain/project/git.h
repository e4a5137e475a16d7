// The `git` program. What a manifest says reaches it only after `--`, or not at all, and never through a shell.
#pragma once

#include <llvm/Support/Error.h>

#include "toolchain/host/environment.h"

namespace dz::tool {

// Whether git takes this for a path, and not for a URL or `host:path`.
bool is_local_repository(llvm::StringRef url);

// An error's first line is its cause, and any others are what git printed.
class Git {
 public:
  // `scratch` is an empty folder, which the caller removes.
  static llvm::Expected<Git> find(const host::Environment& environment, std::string scratch);

  // The commit of the tag `v2.1.0` or `2.1.0`, for either as `version`.
  llvm::Expected<std::string> commit_of(const std::string& url, llvm::StringRef version) const;
  // Gives a folder inside `scratch` that holds the commit's files and nothing else.
  llvm::Expected<std::string> check_out(const std::string& url, const std::string& commit) const;

 private:
  Git(std::string program, host::Environment environment, std::string scratch)
      : program_(std::move(program)), environment_(std::move(environment)), scratch_(std::move(scratch)) {}

  // Gives its standard output.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> arguments, llvm::StringRef meaning_of_failure) const;

  std::string program_;
  host::Environment environment_;
  std::string scratch_;
};

}  // namespace dz::tool
