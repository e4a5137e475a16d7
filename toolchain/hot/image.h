// The symbols of a program, or of a library that reloads it.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include "frontend/reload/running.h"

namespace dz::tool {

// Places are offsets from where it is loaded.
struct Image {
  struct Symbol {
    uint64_t offset = 0;
    uint64_t size = 0;
    bool is_function = false;
    bool is_shared = false;  // other units could name it
    bool has_entry = false;  // that can be redirected
  };

  static llvm::Expected<Image> read(llvm::StringRef bytes);

  // The frame whose call returns to this place.
  reload::Stack::Frame frame_at(uint64_t offset, reload::ImageId id) const;

  llvm::StringMap<Symbol> symbols;  // defined ones that are not thread-local
  uint64_t size = 0;

 private:
  struct Function {
    uint64_t begin;
    uint64_t end;
    llvm::StringRef symbol;  // a key of `symbols`
  };

  std::vector<Function> functions_;  // in order
};

}  // namespace dz::tool
