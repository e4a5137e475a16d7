#include "toolchain/symbols/program_files.h"

#include <llvm/Support/MemoryBuffer.h>

#include "clang-driver/symbol_file.h"
#include "frontend/emit/identifiers.h"
#include "toolchain/host/files.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {

std::string symboliser_source(const Install& install) {
  return "namespace dz::native {\nextern const char symboliser[];\nconst char symboliser[] = " +
         emit::string_literal(install.executable) + ";\n}\n";
}

llvm::Error move_symbols(const std::string& linked, const std::string& symbols_path) {
  const llvm::ErrorOr<host::FileContent> program = host::read_file(linked);
  if (!program) return file_error("read", linked, program.getError());
  llvm::Expected<driver::SplitProgram> split = driver::split_symbols(program->bytes);
  if (!split) return split.takeError();
  if (llvm::Error error = write_file(symbols_path, split->symbols)) return error;
  return write_named_file(linked, split->stripped);  // which keeps its mode
}

}  // namespace dz::tool
