// Compiles and links the code of a hot build, and of its reloads. A reload's never leaves memory.
#pragma once

#include "toolchain/build/build.h"
#include "toolchain/hot/addresses.h"

namespace dz::tool {

// What makes a debug build one that can be reloaded.
llvm::Expected<HotParts> hot_parts(const Project& project, reload::Symbols symbols, const Workshop& workshop);

class Forge {
 public:
  // For the program that was built from these, which must outlast it.
  static llvm::Expected<std::unique_ptr<Forge>> create(const Project& project, const BuildRequest& request,
                                                       const Workshop& workshop);

  // Gives the bytes of a shared library.
  llvm::Expected<std::string> make(const reload::Patch& patch, Reservation& reservation);
  // The first use of Clang and of lld takes several times as long as the next, and that of a library far longer.
  void warm_up(const emit::Graph& graph);

 private:
  Forge(const BuildRequest& request, const Workshop& workshop) : request_(request), workshop_(workshop) {}

  llvm::Expected<std::string> make(llvm::ArrayRef<const emit::Unit*> units);

  const BuildRequest& request_;
  const Workshop& workshop_;
  std::unique_ptr<Compiler> compiler_;
  Reservation* reservation_ = nullptr;  // of the reload that is being compiled
};

}  // namespace dz::tool
