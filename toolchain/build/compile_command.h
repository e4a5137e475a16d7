// Compiling by running a program: an external compiler, or any compiler behind a launcher.
#pragma once

#include "toolchain/build/compiler.h"
#include "toolchain/host/process.h"

namespace dz::tool {

// `command` is a compiler that takes GCC's arguments, and its flags. `shown_name` stands for it in messages.
llvm::Expected<CompiledObject> run_compiler(std::vector<std::string> command, llvm::StringRef shown_name,
                                            const CompileStep& step, const CompilerSettings& settings,
                                            const host::Environment& environment);

// Fails only if the program cannot be started.
llvm::Expected<host::Captured> run_tool(llvm::ArrayRef<std::string> command, const host::Environment& environment);

// What a program that failed has to say.
std::string transcript(const host::Captured& run);

}  // namespace dz::tool
