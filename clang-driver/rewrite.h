// Code for a program that can be reloaded, and for the libraries that reload it.
//
// A function's address is that of its *entry*: eight bytes that can become a jump through the eight before them. A
// static is reached through a *cell* that holds its address. The code of a reload finds both, and all constant data, at
// fixed addresses in the running program, so that nothing points into it and it can be unloaded.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace llvm {
class Module;
class PassBuilder;
}  // namespace llvm

namespace dz::driver {

// Changes a unit after its helpers are inlined, and before any sanitizer sees it. It is called from several threads.
using Rewrite = std::function<void(llvm::Module&)>;

std::function<void(llvm::PassBuilder&)> adding_pass(Rewrite rewrite);

inline constexpr llvm::StringLiteral cell_suffix = ".cell";
// Data of a reload whose symbol is this and an address, in hexadecimal, is to be copied there.
inline constexpr llvm::StringLiteral copy_prefix = "dz.copy.";
// Functions whose symbols are this and a rank, in hexadecimal, are to be called in that order once the data is copied.
inline constexpr llvm::StringLiteral call_prefix = "dz.call.";

Rewrite rewrite_for_program(std::function<bool(llvm::StringRef symbol)> is_static);

// Where things are in the running program, and where the reload puts what it adds.
class Places {
 public:
  Places() = default;
  Places(const Places&) = delete;
  Places& operator=(const Places&) = delete;
  virtual ~Places() = default;

  // Whether the symbol is of generated code or of the runtime, rather than of a C or C++ library.
  virtual bool is_generated(llvm::StringRef symbol) const = 0;
  virtual bool is_static(llvm::StringRef symbol) const = 0;
  // Of a function's entry, a cell or a datum. Nothing if the reload or the system's loader is to supply it.
  virtual std::optional<uint64_t> find(llvm::StringRef symbol) = 0;
  virtual std::string thread_local_symbol(llvm::StringRef symbol) = 0;

  // These make room if there is none yet.
  virtual uint64_t entry(llvm::StringRef symbol) = 0;
  virtual uint64_t cell(llvm::StringRef symbol) = 0;
  virtual uint64_t constant(llvm::StringRef contents, bool points_into_reload, uint64_t size, uint64_t align) = 0;
  virtual uint64_t zeros(uint64_t size, uint64_t align) = 0;

  // The reload has this function's body, or this datum's value.
  virtual void defines(llvm::StringRef symbol, bool is_inline_function) = 0;
  // Something may come to point into it.
  virtual void keep_loaded() = 0;
  // Later reloads must find a thread-local of a library in it.
  virtual void share_symbols() = 0;
};

// With `replaces`, the unit's functions become the bodies behind their entries. Without, it keeps them to itself.
void rewrite_for_reload(llvm::Module& unit, Places& places, bool replaces);

// The file name that the unit was compiled under.
llvm::StringRef name_of(const llvm::Module& unit);

}  // namespace dz::driver
