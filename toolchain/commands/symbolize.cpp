// `dz symbolize`.
#include <llvm/Support/MemoryBuffer.h>

#include "toolchain/commands/commands.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"
#include "toolchain/symbols/stack_trace.h"

namespace dz::tool {

llvm::Expected<int> command_symbolize(const Options& options, const host::Environment& /*environment*/) {
  if (options.paths.empty())
    return llvm::createStringError("`dz symbolize` needs a program, and then a report or addresses");
  llvm::Expected<TraceReader> reader = TraceReader::open(options.paths.front());
  if (!reader) return reader.takeError();

  std::vector<llvm::StringRef> rest(options.paths.begin() + 1, options.paths.end());
  if (!rest.empty() && llvm::all_of(rest, is_frame)) {
    llvm::outs() << reader->describe(rest);
    return 0;
  }
  if (rest.empty()) rest.emplace_back("-");
  for (const llvm::StringRef path : rest) {
    const llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> report = llvm::MemoryBuffer::getFileOrSTDIN(path);
    if (!report) return file_error("read", path, report.getError());
    llvm::Expected<std::string> rewritten = reader->rewrite((*report)->getBuffer());
    if (!rewritten) return rewritten.takeError();
    llvm::outs() << *rewritten;
  }
  return 0;
}

}  // namespace dz::tool
