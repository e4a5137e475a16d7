// The C++ compiler, as a build sees it. There are two: the one inside `dz`, and any that the user names.
#pragma once

#include <memory>
#include <optional>

#include "toolchain/build/sanitizers.h"
#include "toolchain/host/environment.h"
#include "toolchain/project/manifest.h"
#include "toolchain/support/file_log.h"
#include "toolchain/support/install.h"

namespace dz::tool {

struct CompilerSettings {
  Mode mode = Mode::debug;
  OutputKind output = OutputKind::executable;
  bool cpp20 = false;
  bool allows_lto = true;
  Sanitizers sanitizers{};
  std::vector<std::string> user_flags;  // DZ_CXXFLAGS

  // A static library holds machine code, so that any linker can read it. A sanitized program is not worth the time.
  bool uses_lto() const {
    return allows_lto && mode != Mode::debug && output != OutputKind::static_library && !sanitizers.any();
  }
};

// What every compiler is given, before its own flags and then the user's.
std::vector<std::string> pinned_flags(const CompilerSettings& settings);

struct CompileStep {
  std::string path;
  std::optional<std::string> text;  // of a source that is not on disk; only the bundled compiler takes one
};

struct CompiledObject {
  std::string bytes;
  std::vector<std::string> inputs;  // the files it was made from, less those that the compiler's identity covers
  std::string warnings;
};

struct LinkStep {
  std::vector<std::string> inputs;  // all paths are absolute
  std::string output;
  std::string lto_cache;  // a folder beside the output
  unsigned jobs = 1;
};

// A Failure with DZ0803 means that the compiler is missing or refused, and one with DZ0804 that it crashed.
class Compiler {
 public:
  Compiler() = default;
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  virtual ~Compiler() = default;

  // Stands for all that decides an object, but for its source and its `inputs`.
  virtual Digest identity() const = 0;
  // May be called from several threads at once.
  virtual llvm::Expected<CompiledObject> compile(const CompileStep& step) = 0;
  // Gives the linker's warnings.
  virtual llvm::Expected<std::string> link(const LinkStep& step) = 0;
};

// `runtime` is the digest of the runtime's files, which every source includes.
llvm::Expected<std::unique_ptr<Compiler>> bundled_compiler(const CompilerSettings& settings, const Install& install,
                                                           const Target& target, const Digest& runtime, FileLog& log);

// `program` is the path of a compiler that takes GCC's arguments. It leaves its objects in `scratch_folder` on the way.
std::unique_ptr<Compiler> external_compiler(const CompilerSettings& settings, std::string program,
                                            std::string scratch_folder, const host::Environment& environment,
                                            FileLog& log);

// The two ways in which a working compiler fails. `output` is what it printed.
llvm::Error rejected_code(llvm::StringRef compiler, const CompileStep& step, std::string output,
                          const CompilerSettings& settings);
llvm::Error failed_link(llvm::StringRef compiler, std::string output);

}  // namespace dz::tool
