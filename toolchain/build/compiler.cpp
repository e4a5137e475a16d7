#include "toolchain/build/compiler.h"

#include <llvm/Support/Path.h>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

void add_mode_flags(std::vector<std::string>& flags, Mode mode) {
  switch (mode) {
    case Mode::debug: llvm::append_values(flags, "-O0", "-g"); break;
    case Mode::release: llvm::append_values(flags, "-O2", "-g"); break;
    case Mode::shipping: llvm::append_values(flags, "-O3", "-DNDEBUG"); break;
  }
}

llvm::Error rejected_library(const CompileStep& step, std::string output) {
  const bool lacks_header =
      llvm::StringRef(output).contains("file not found") || llvm::StringRef(output).contains("No such file");
  Diagnostics report;
  return failure(report
                     .error(Code::LibraryFailed, step.flags->recipe.span, "cannot compile `{0}` of the library `{1}`",
                            llvm::sys::path::filename(step.path), step.flags->recipe.text)
                     .note(std::move(output))
                     .help(lacks_header ? "add the header's folder to `include_dirs`, its recipe to `uses`, or its "
                                          "system library to `link_libs`"
                                        : "correct the source, give it the `defines` and `flags` that it needs, or "
                                          "leave it out of `sources`"));
}

}  // namespace

std::vector<std::string> pinned_flags(const CompilerSettings& settings) {
  std::vector<std::string> flags = {settings.cpp20 ? "-std=c++20" : "-std=c++17"};
  llvm::append_values(flags, "-fno-exceptions", "-fno-rtti", "-fwrapv", "-fno-finite-loops", "-fno-strict-aliasing",
                      "-ffp-contract=off", "-Wall", "-Wextra");
  add_mode_flags(flags, settings.mode);
  flags.emplace_back("-fstack-clash-protection");  // a large frame must not step over the guard page
  if (settings.output != OutputKind::executable) flags.emplace_back("-fPIC");
  llvm::append_range(flags, settings.sanitizers.flags());
  return flags;
}

std::vector<std::string> clang_only_flags(const CompilerSettings& settings) {
  // A function goes to and from a library through a cast, where the two spell one type differently.
  if (settings.has_libraries && settings.sanitizers.undefined) return {"-fno-sanitize=function"};
  return {};
}

std::vector<std::string> library_flags(const CompilerSettings& settings, Language language) {
  std::vector<std::string> flags = {"-x", "c"};
  if (language == Language::cpp) flags = {"-x", "c++", settings.cpp20 ? "-std=gnu++20" : "-std=gnu++17"};
  add_mode_flags(flags, settings.mode);
  llvm::append_values(flags, "-w", "-fPIC", "-ffp-contract=off", "-ffunction-sections", "-fdata-sections");
  // What is undefined in other people's code, and harmless, should not stop the program.
  Sanitizers sanitizers = settings.sanitizers;
  sanitizers.undefined = false;
  llvm::append_range(flags, sanitizers.flags());
  return flags;
}

const LibraryFlags* LibraryFlags::narrowed_to(llvm::ArrayRef<ModuleId> imports) const {
  for (const auto& [reached, flags] : narrower) {
    if (llvm::all_of(imports, [&](ModuleId import) { return llvm::is_contained(reached, import); })) return flags;
  }
  return this;
}

void CompiledObject::forget_inputs_in(llvm::StringRef folder) {
  const auto is_there = [&](const std::string& path) { return is_inside(path, folder); };
  std::erase_if(inputs, is_there);
  std::erase_if(missing, is_there);
}

llvm::Error rejected_code(llvm::StringRef compiler, const CompileStep& step, std::string output,
                          const CompilerSettings& settings) {
  if (step.is_of_library()) return rejected_library(step, std::move(output));
  const std::string blame = llvm::formatv(
      "the program passed Dazzle's checks, so this is a bug in `dz`, unless the C++ compiler {0}{1}is at fault",
      settings.launcher.empty() ? "" : "or its launcher ", settings.user_flags.empty() ? "" : "or DZ_CXXFLAGS ");
  return failure(
      Code::CompilerFailed,
      llvm::formatv("{0} rejected the generated code of `{1}`", compiler, llvm::sys::path::filename(step.path)),
      {std::move(output), blame});
}

llvm::Error failed_link(llvm::StringRef compiler, std::string output) {
  return failure(Code::CompilerFailed, llvm::formatv("linking with {0} failed", compiler), {std::move(output)});
}

}  // namespace dz::tool
