// Interned types: two types are the same exactly when their ids are.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <memory>

#include "frontend/declare/ids.h"

namespace dz::declare {

using TypeList = llvm::SmallVector<TypeId, 4>;

enum class TypeKind : uint8_t {
  error,
  never,
  void_,
  bool_,
  char_,
  integer,
  floating,
  // These four have no size, and stand only behind a reference or pointer.
  str,
  cstr,
  slice,  // args: the element
  trait,  // args: the trait's own, without `Self`. Also serves as a bound

  reference,   // args: the target
  pointer,     // args: the target. `own` belongs to a field, not to its type
  array,       // args: the element
  tuple,       // args: the parts
  optional,    // args: the payload
  range,       // args: the integer type
  function,    // args: the parameters, then the result. Those that differ only in their clauses convert
  nominal,     // args: the type arguments
  parameter,   // a type parameter, `Self` in a trait included
  projection,  // args: `Self`, then the arguments of the trait that declares the associated type
};

struct Type {
  TypeKind kind = TypeKind::error;
  bool is_mut : 1 = false;       // reference, pointer
  bool is_const : 1 = false;     // `const &`
  bool is_closure : 1 = false;   // `view fn`
  bool is_fallible : 1 = false;  // function
  // The rest of the first word is worked out when the type is interned.
  bool has_parameter : 1 = false;  // a parameter or projection occurs in it
  bool has_error : 1 = false;
  uint16_t depth = 0;  // of nesting, saturating
  uint32_t declaration = no_index;
  uint64_t length = 0;  // array
  llvm::ArrayRef<TypeId> args;

  // The element, target or payload.
  TypeId inner() const { return args.front(); }
  llvm::ArrayRef<TypeId> parameters() const { return args.drop_back(); }
  TypeId result() const { return args.back(); }
  bool is_address() const { return kind == TypeKind::reference || kind == TypeKind::pointer; }

  NominalId nominal() const { return static_cast<NominalId>(declaration); }
  TraitId trait() const { return static_cast<TraitId>(declaration); }
  ClausesId clauses() const { return static_cast<ClausesId>(declaration); }  // of a function type
  GenericId generic() const { return static_cast<GenericId>(declaration); }
  AssociatedTypeId associated() const { return static_cast<AssociatedTypeId>(declaration); }
};

// Interning is logically const and safe from several threads, so ids depend on timing: never order by them.
// A `Type&` stays valid for as long as this store.
class Types {
 public:
  Types();
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;
  ~Types();

  const Type& operator[](TypeId type) const { return types_[type]; }
  // `shape.args` is copied.
  TypeId intern(const Type& shape) const;

  TypeId reference(TypeId target, bool is_mut) const;
  TypeId const_reference(TypeId target) const;
  TypeId pointer(TypeId target, bool is_mut) const;
  TypeId slice(TypeId element) const;  // `[]T`, to put behind one of the above
  TypeId array(TypeId element, uint64_t length) const;
  TypeId tuple(llvm::ArrayRef<TypeId> parts) const;
  TypeId optional(TypeId payload) const;
  TypeId range(TypeId integer) const;
  TypeId function(llvm::ArrayRef<TypeId> parameters, TypeId result, bool is_fallible, bool is_closure,
                  ClausesId clauses = ClausesId::none) const;
  TypeId nominal(NominalId nominal, llvm::ArrayRef<TypeId> args = {}) const;
  TypeId trait(TraitId trait, llvm::ArrayRef<TypeId> args = {}) const;
  TypeId parameter(GenericId generic) const;
  TypeId projection(AssociatedTypeId associated, llvm::ArrayRef<TypeId> self_and_trait_args) const;

 private:
  struct Index;

  mutable SharedStore<TypeId, Type> types_;
  std::unique_ptr<Index> index_;
};

constexpr bool is_integer(TypeId type) { return type >= TypeId::i8 && type <= TypeId::usize; }
constexpr bool is_signed(TypeId type) { return type >= TypeId::i8 && type <= TypeId::isize; }
constexpr bool is_float(TypeId type) { return type == TypeId::f32 || type == TypeId::f64; }
constexpr bool is_number(TypeId type) { return is_integer(type) || is_float(type); }

// Of a number type.
uint32_t bit_width(TypeId type, uint32_t pointer_bits);

}  // namespace dz::declare
