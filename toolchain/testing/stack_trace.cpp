#include "toolchain/testing/stack_trace.h"

#include <llvm/Support/FormatVariadic.h>

namespace dz::tool {

// The C library prints a frame as `<file>(+0x<offset>)[0x<address>]`, with a symbol before the `+` if it knows one.
std::string with_source_lines(llvm::StringRef errors, llvm::StringRef program, driver::Symboliser& symboliser) {
  constexpr llvm::StringLiteral heading = "\nstack trace:\n";
  auto [before, rest] = errors.rsplit(heading);
  std::string frames;
  for (; rest.split('\n').first.ends_with("]"); rest = rest.split('\n').second) {
    llvm::StringRef line = rest;
    uint64_t offset = 0;
    if (!line.consume_front(program) || !line.consume_front("(+0x") || line.consumeInteger(16, offset)) continue;
    // The address is the one to return to, which may belong to the line after the call.
    for (const driver::Frame& frame : symboliser.frames_at(program, offset - 1)) {
      if (!frame.file.ends_with(".dz")) continue;
      llvm::StringRef function = llvm::StringRef(frame.function).split('(').first;
      function.consume_front("dz::");
      frames += llvm::formatv("  {0} at {1}:{2}\n", function, frame.file, frame.line);
    }
  }
  return frames.empty() ? errors.str() : (before + heading + frames + rest).str();
}

}  // namespace dz::tool
