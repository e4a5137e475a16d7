// From addresses in a built program to its functions and source lines.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>
#include <vector>

namespace llvm::symbolize {
class LLVMSymbolizer;
}

namespace dz::driver {

struct Frame {
  std::string function;
  std::string file;
  uint32_t line = 0;  // if it is not known
};

// Reads each program's debug information once. For one thread at a time.
class Symboliser {
 public:
  Symboliser();
  Symboliser(const Symboliser&) = delete;
  Symboliser& operator=(const Symboliser&) = delete;
  ~Symboliser();

  // The innermost first, since there are several where calls were inlined. None if the function is not known.
  std::vector<Frame> frames_at(llvm::StringRef program, uint64_t offset);

  // Answers a sanitizer's requests as `llvm-symbolizer` does, until `read_line` gives false.
  void serve(llvm::function_ref<bool(std::string&)> read_line, llvm::raw_ostream& answers);

 private:
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> llvm_;
};

}  // namespace dz::driver
