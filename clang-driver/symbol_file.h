// The symbols of an ELF program, apart from the program.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace dz::driver {

struct SplitProgram {
  std::string stripped;
  std::string symbols;  // all that `stripped` lacks, and its build id
};

llvm::Expected<SplitProgram> split_symbols(llvm::StringRef program_bytes);

struct SymbolFile {
  std::string build_id;  // in lower-case hexadecimal; empty if it has none
  bool has_lines = false;
};

llvm::Expected<SymbolFile> inspect_symbols(llvm::StringRef path);

}  // namespace dz::driver
