// Clang and lld, run inside this process. Nothing here writes to a standard stream or starts a program.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clang-driver/rewrite.h"

namespace clang {
class CompilerInvocation;
}

namespace dz::driver {

// A `clang++` command line. Clang reads variables such as CPATH, so the process's environment must be empty.
struct CommandLine {
  std::string visible_folder;  // Clang may look only here and in the sysroot, as it works out what the arguments mean
  std::vector<std::string> arguments;
};

struct Outcome {
  enum class Status : uint8_t { succeeded, failed, crashed };

  Status status = Status::failed;
  std::string messages;
};

struct Compilation {
  Outcome outcome;
  std::string object;  // machine code, or bitcode under `-flto`
  std::vector<std::string> files_read;
  std::vector<std::string> files_missing;  // looked for, and not there
};

// Compiles any number of sources with one set of flags, from any number of threads.
class Compiler {
 public:
  // `flags` names no input and no output. The sources are C++ unless it has `-x`.
  static llvm::Expected<Compiler> create(CommandLine flags, Rewrite rewrite = nullptr);

  // With `text`, which a zero byte must follow, `path` is only a name and is not read.
  // `precompiled` is a file that holds a result of `precompile`. The caller vouches that what it was made from is
  // unchanged.
  Compilation compile(llvm::StringRef path, std::optional<llvm::StringRef> text,
                      llvm::StringRef precompiled = "") const;
  // Its `object` is a precompiled header.
  Compilation precompile(llvm::StringRef path) const;

 private:
  explicit Compiler(std::shared_ptr<const clang::CompilerInvocation> settings) : settings_(std::move(settings)) {}

  std::shared_ptr<const clang::CompilerInvocation> settings_;
};

// lld resets LLVM's global options, so a link must overlap neither a compilation nor another link.
Outcome link(const CommandLine& command);

// The bytes of a static library, with no time or owner in it.
llvm::Expected<std::string> archive(llvm::ArrayRef<std::string> object_paths);

// "22.1.8"
llvm::StringRef llvm_version();

}  // namespace dz::driver
