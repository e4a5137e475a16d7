// How each concrete type is represented in C++.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <optional>

#include "frontend/declare/impls.h"
#include "frontend/lower/item.h"

namespace dz::lower {

// The C++ form of a reference or pointer type.
enum class AddressForm : uint8_t {
  thin,       // a C++ pointer; `&cstr` too
  text,       // dz::Str
  slice,      // dz::Slice
  object,     // dz::Object
  allocator,  // `void*`, whose target starts with its table
};
AddressForm address_form(const Program& program, TypeId address);

// `Error` and `SourceLocation`, which the runtime defines.
bool is_runtime_type(const Program& program, TypeId type);

// The struct that holds a hidden `Allocator` table, which is `type` or its first base; else none.
TypeId allocator_root(const Program& program, TypeId type);

// The struct's own `impl Drop` or `impl Clone`, if that applies to this instance.
std::optional<declare::ImplMatch> own_impl(const Program& program, TypeId type, declare::ImplId impl);

// What a type holds by value, but nothing for one that the runtime or a library defines.
TypeList generated_parts_of(const Program& program, TypeId type);

// Whether a value could own another of its type.
bool may_own_itself(const Program& program, TypeId type);

// Remembers its answers, so each thread needs its own.
class Shapes {
 public:
  explicit Shapes(const Program& program) : program_(program) {}

  // Trivially copyable in C++: plain, with no `virtual` method inside. Any other type is *managed*.
  bool is_trivial(TypeId type);
  // The default value is all zero bytes, and `T{}` gives it.
  bool is_zero_by_default(TypeId type);
  // A struct or union that is built by a constructor. Any other struct is a C++ aggregate.
  bool is_class(TypeId type);
  // Dropping what a move leaves of it may run a `drop` that is not `std`'s.
  bool has_visible_husk(TypeId type);

  // Dropping or cloning it may run code that is not `std`'s, however deep in what it owns.
  bool runs_own_code(TypeId type);

  // Which special members a struct or union has as items, rather than left to C++.
  bool has_destructor(TypeId type);
  bool has_mover(TypeId type);
  bool has_copier(TypeId type);

 private:
  bool is_managed_union(TypeId type);
  bool find_zero_by_default(TypeId type);

  const Program& program_;
  llvm::DenseMap<TypeId, bool> trivial_;
  llvm::DenseMap<TypeId, bool> zero_;
  llvm::DenseMap<TypeId, bool> visible_husk_;
  llvm::DenseMap<TypeId, bool> own_code_;
};

}  // namespace dz::lower
