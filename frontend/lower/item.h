// An item is one thing that the generated program defines: a concrete type, function or datum.
#pragma once

#include <llvm/ADT/DenseMapInfo.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "frontend/declare/program.h"

namespace dz::lower {

using declare::FunctionId;
using declare::Program;
using declare::TypeId;
using declare::TypeList;

enum class ItemKind : uint8_t {
  // Of `type`
  type_name,      // its forward declaration
  type,           // a struct, union, enum or tuple; for a trait, the layout of its tables
  destructor,     // only of a type that declares its own in C++, like the next two
  mover,          // the move constructor
  copier,         // the copy constructor; for a type with an implicit one, just the copiers that it calls
  default_value,  // a function that gives it
  husk_value,     // likewise, but it runs none of the program's code
  type_entry,     // its entry in the type table
  table,          // `type` is the pair of an implementing type and a trait

  // Of a declaration, with `type` as the tuple of its type arguments
  function,
  method_name,     // its declaration alone
  function_thunk,  // stands for a function value that C++ cannot point at, such as a method
  table_thunk,     // the same in a trait's table, with the receiver's type erased
  initializer,     // a function that gives the value of a default
  constant,
  static_storage,
  static_builder,  // a function that builds its value, or its default, in place
  static_access,   // a function that builds the static if need be, and gives its address

  // Of imported headers
  library,  // their includes; the declaration is a ModuleId
  macro,    // a function that evaluates one where no Dazzle name can hide what it names

  // Of the whole program
  entry,
  drop_statics,
  drop_thread_statics,
  type_table_name,  // its declaration alone
  // These two follow from what all other items are, so `emit` makes them without `lower`.
  type_table,
  concurrency,
};

struct Item {
  ItemKind kind = ItemKind::entry;
  uint32_t declaration = no_index;
  TypeId type = TypeId::none;

  static Item of_type(ItemKind kind, TypeId type) { return {kind, no_index, type}; }
  template <class Id>
  static Item of(const Program& program, ItemKind kind, Id declaration, llvm::ArrayRef<TypeId> args = {}) {
    return {kind, index_of(declaration), args.empty() ? TypeId::none : program.types.tuple(args)};
  }

  FunctionId function() const { return static_cast<FunctionId>(declaration); }
  declare::InitializerId initializer() const { return static_cast<declare::InitializerId>(declaration); }
  declare::ConstId constant() const { return static_cast<declare::ConstId>(declaration); }
  declare::StaticId static_id() const { return static_cast<declare::StaticId>(declaration); }
  llvm::ArrayRef<TypeId> args(const Program& program) const {
    return type == TypeId::none ? llvm::ArrayRef<TypeId>() : program.types[type].args;
  }

  friend bool operator==(Item, Item) = default;
};

// The declaration that an item is made from; null for a type that has none, and for the whole program's items.
const declare::Declaration* declaration_of(const Program& program, Item item);

// The parameters and result of an item that is a function, as C++ sees them. A fallible function returns an optional
// (a `bool` for `void`) and takes a last parameter through which it stores its error.
struct Signature {
  struct Parameter {
    NameId name;
    TypeId type;
  };

  TypeId member_of = TypeId::none;  // the class that declares it
  bool has_this = false;            // the first parameter is `this`
  bool is_fallible = false;
  llvm::SmallVector<Parameter, 4> parameters;
  TypeId result = TypeId::void_;
};
Signature signature_of(const Program& program, Item item);

// The C++ result of a function whose success type is `result`, and the type of its error parameter.
TypeId returned_type(const Program& program, TypeId result, bool is_fallible);
TypeId error_slot_type(const Program& program);

// A type's own function is a C++ member unless it has type parameters of its own.
inline bool is_member(const declare::Function& function) {
  return function.owner != declare::NominalId::none && function.own_generics == 0;
}

// Which of its struct's constructors this is.
size_t constructor_index(const Program& program, Item constructor);

// The entries of a trait's table, and the thunk that fills one for an implementing type.
llvm::SmallVector<FunctionId, 8> table_methods(const Program& program, TypeId trait);
Item table_thunk(const Program& program, FunctionId method, TypeId self, TypeId trait);

}  // namespace dz::lower

template <>
struct llvm::DenseMapInfo<dz::lower::Item> {
  using Item = dz::lower::Item;
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names
  static Item getEmptyKey() { return {.declaration = UINT32_MAX}; }
  static Item getTombstoneKey() { return {.declaration = UINT32_MAX - 1}; }
  static unsigned getHashValue(Item item) {
    return DenseMapInfo<uint64_t>::getHashValue((uint64_t{item.declaration} << 37U) +
                                                (uint64_t{dz::index_of(item.type)} << 5U) +
                                                static_cast<uint64_t>(item.kind));
  }
  static bool isEqual(Item a, Item b) { return a == b; }
  // NOLINTEND(readability-identifier-naming)
};
