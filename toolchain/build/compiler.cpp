#include "toolchain/build/compiler.h"

#include <llvm/Support/Path.h>

#include "toolchain/support/failure.h"

namespace dz::tool {

std::vector<std::string> pinned_flags(const CompilerSettings& settings) {
  std::vector<std::string> flags = {settings.cpp20 ? "-std=c++20" : "-std=c++17"};
  llvm::append_values(flags, "-fno-exceptions", "-fno-rtti", "-fwrapv", "-fno-finite-loops", "-fno-strict-aliasing",
                      "-ffp-contract=off", "-Wall", "-Wextra");
  switch (settings.mode) {
    case Mode::debug: llvm::append_values(flags, "-O0", "-g"); break;
    case Mode::release: llvm::append_values(flags, "-O2", "-g"); break;
    case Mode::shipping: llvm::append_values(flags, "-O3", "-DNDEBUG"); break;
  }
  flags.emplace_back("-fstack-clash-protection");  // a large frame must not step over the guard page
  if (settings.output != OutputKind::executable) flags.emplace_back("-fPIC");
  llvm::append_range(flags, settings.sanitizers.flags());
  return flags;
}

llvm::Error rejected_code(llvm::StringRef compiler, const CompileStep& step, std::string output,
                          const CompilerSettings& settings) {
  const std::string blame =
      llvm::formatv("the program passed Dazzle's checks, so this is a bug in `dz`, unless the C++ compiler {0}at fault",
                    settings.user_flags.empty() ? "is " : "or DZ_CXXFLAGS is ");
  return failure(
      Code::CompilerFailed,
      llvm::formatv("{0} rejected the generated code of `{1}`", compiler, llvm::sys::path::filename(step.path)),
      {std::move(output), blame});
}

llvm::Error failed_link(llvm::StringRef compiler, std::string output) {
  return failure(Code::CompilerFailed, llvm::formatv("linking with {0} failed", compiler), {std::move(output)});
}

}  // namespace dz::tool
