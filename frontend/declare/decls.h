// What a program declares, with every signature resolved. Bodies are still syntax.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

#include "frontend/base/input.h"
#include "frontend/base/names.h"
#include "frontend/declare/clauses.h"
#include "frontend/declare/types.h"
#include "frontend/syntax/tree.h"

namespace dz::foreign {
struct Field;
struct Function;
struct Type;
}  // namespace dz::foreign

namespace dz::declare {

// In rising order. A module-level item with no keyword is `module`.
enum class Visibility : uint8_t { private_, protected_, module, public_ };

struct Declaration {
  NameId name = NameId::none;
  Span span;  // of the name
  ModuleId module = ModuleId::none;
  FileId file = FileId::none;
  syntax::NodeId node = syntax::NodeId::none;
  ScopeId scope = ScopeId::none;  // where the names inside it resolve
  Visibility visibility = Visibility::module;
  // For an item declared in a block: the function around it, and a number that sets it apart from that function's
  // other block-level items of this name. In a block outside any function it has only the number, which starts at 1.
  FunctionId enclosing = FunctionId::none;
  uint32_t ordinal = 0;
  NameId deprecation = NameId::none;  // the text of its `#[deprecated]`, which may be empty
  bool yields = false;  // a name of `std` that gives way to any other module's, as do the methods of such a trait
};

// Type parameters in scope, outermost first. Type arguments for a declaration are always given for the whole list.
using Generics = llvm::SmallVector<GenericId, 2>;

struct Generic {
  NameId name = NameId::none;
  Span span;
  uint32_t index = 0;  // in each Generics list that holds it
  bool is_view = false;
  bool is_ref = false;        // implies `is_view`
  bool of_trait = false;      // `Self` or a trait's own: it takes views though it is not treated as one
  bool lacks_bound = false;   // one that is written was reported
  bool takes_traits = false;  // of a handle of `std`, which holds its argument only behind a pointer
  TypeList bounds;            // trait types; an impl's include those that its target implies
  TypeId default_type = TypeId::none;
};

// An expression outside any function body. It is checked once, like a body.
struct Initializer {
  enum class Of : uint8_t { field, parameter, constant, associated_constant, static_ };

  Of of = Of::field;
  FileId file = FileId::none;
  syntax::NodeId node = syntax::NodeId::none;
  ScopeId scope = ScopeId::none;
  TypeId type = TypeId::error;
};

struct Tie {
  syntax::TieForm form;
  NameId name = NameId::none;  // of a named one
  Span span;
  syntax::NodeId node = syntax::NodeId::none;
  std::vector<TiePath> places;
};

struct Field {
  NameId name = NameId::none;
  Span span;
  TypeId type = TypeId::error;
  Visibility visibility = Visibility::private_;
  bool is_own = false;
  InitializerId default_value = InitializerId::none;
  NameId tag = NameId::empty;
  NameId deprecation = NameId::none;
  uint32_t alignment = 0;  // the least, if `#[align]` asks for one
  const foreign::Field* imported = nullptr;
};

struct Variant {
  NameId name = NameId::none;
  Span span;
  uint64_t value = 0;             // of an enum: sign-extended if the backing type is signed
  TypeId payload = TypeId::none;  // of a union: always a struct, made up here unless the variant is bare
};

struct Nominal : Declaration {
  enum class Kind : uint8_t { struct_, union_, enum_ };

  Kind kind = Kind::struct_;
  Generics generics;
  TypeId self_type = TypeId::error;   // at its own parameters
  std::vector<FunctionId> functions;  // methods and associated functions
  std::vector<ConstId> constants;
  // A made-up payload struct (which shares the union's `generics`) or `Kind` enum (which has none) names its union.
  NominalId parent_union = NominalId::none;

  uint32_t alignment = 0;  // the least, if `#[align]` asks for one

  // Structs
  TypeId base = TypeId::none;
  std::vector<Field> fields;  // its own
  std::vector<FunctionId> constructors;
  std::vector<Tie> ties;  // its own
  ImplId drop = ImplId::none;
  ImplId clone = ImplId::none;
  ImplId allocator = ImplId::none;
  bool is_view = false;
  bool is_polymorphic = false;  // it or a base has a `virtual` method
  bool is_abstract = false;
  bool is_packed = false;
  bool lacks_base = false;  // the one that is written was reported

  // Unions and enums
  std::vector<Variant> variants;
  NominalId kind_enum = NominalId::none;
  TypeId backing = TypeId::i32;

  // Types of C and C++
  const foreign::Type* imported = nullptr;
  std::vector<TypeId> other_bases;   // after `base`
  ModuleId inside = ModuleId::none;  // the table of the types and constants that it declares
};

struct Parameter {
  NameId name = NameId::none;
  Span span;
  TypeId type = TypeId::error;  // `&[]T` for a variadic one
  InitializerId default_value = InitializerId::none;
  bool is_variadic = false;
};

struct Function : Declaration {
  // At most one of the three.
  NominalId owner = NominalId::none;
  TraitId trait = TraitId::none;
  ImplId impl = ImplId::none;

  Generics generics;  // those of its type, trait or impl, then its own
  uint32_t own_generics = 0;
  // A receiver is the first, a reference named `self`. A constructor has none, and its result is its struct.
  llvm::SmallVector<Parameter, 2> parameters;
  TypeId result = TypeId::void_;
  FunctionId implements = FunctionId::none;  // the trait's method, for one in an impl
  FunctionId overrides = FunctionId::none;
  ClausesId clauses = ClausesId::none;  // none if it writes no `in`, `kills` or `sends`
  FunctionId next_overload = FunctionId::none;
  const foreign::Function* imported = nullptr;  // it is then `extern` too

  bool has_receiver : 1 = false;
  bool has_body : 1 = false;
  bool is_constructor : 1 = false;
  bool is_fallible : 1 = false;
  bool is_unsafe : 1 = false;
  bool is_extern : 1 = false;
  bool is_virtual : 1 = false;  // `override` too
  bool is_inline : 1 = false;
  bool is_cold : 1 = false;  // this and the next are for `std` alone
  bool is_noinline : 1 = false;
  bool is_test : 1 = false;
  bool is_bench : 1 = false;
  bool is_main_thread : 1 = false;
  bool is_exported : 1 = false;
  bool has_c_linkage : 1 = false;  // `#[export(c)]`
};

struct AssociatedType {
  NameId name = NameId::none;
  Span span;
  TraitId trait = TraitId::none;  // none for the `Target` of a `ref` parameter
  uint32_t index = 0;             // in the trait's list
  bool is_view = false;
  TypeList bounds;
};

struct Trait : Declaration {
  Generics generics;  // `Self`, then its own
  TypeList supertraits;
  std::vector<AssociatedTypeId> associated_types;
  std::vector<FunctionId> methods;

  bool is_inheritable = true;  // its methods use `Self` only behind reference and pointer parameters
};

struct Impl : Declaration {
  Generics generics;
  TypeId trait = TypeId::error;
  TypeId target = TypeId::error;
  TypeList associated_types;        // in the trait's order
  std::vector<FunctionId> methods;  // in the trait's order; none where the trait's default serves
};

// The value of a constant expression of number, `bool`, `char`, enum or text type.
struct Constant {
  TypeId type = TypeId::error;
  uint64_t bits = 0;  // an integer or enum, extended by its sign; a float as the bits of a double; text as a NameId
};

// A number that has no type yet: a literal without a suffix, or a constant made only of those.
struct UntypedNumber {
  bool is_float = false;
  bool is_negative = false;  // of an integer
  bool overflows = false;    // an integer that needs more than 64 bits
  bool is_infinite = false;  // a float that folding made so, as `1.0 / 0.0`
  uint64_t magnitude = 0;    // of an integer
  double as_f64 = 0;         // of a float
  float as_f32 = 0;
};

struct Const : Declaration {
  NominalId owner = NominalId::none;
  TypeId type = TypeId::error;
  bool is_untyped = false;  // made only of untyped numbers: it acts as a literal, and has no initializer
  UntypedNumber untyped;    // its value then; `type` is `i32` or `f64`
  InitializerId initializer = InitializerId::none;
  std::optional<Constant> value;  // when its type is one that a Constant can have
  // Constants of C and C++
  bool is_imported = false;
  TypeId enumeration = TypeId::none;     // for an untyped one, the enum that it is a value of too
  FunctionId getter = FunctionId::none;  // gives its value, or a reference to it, at each use
};

struct Static : Declaration {
  TypeId type = TypeId::error;
  InitializerId initializer = InitializerId::none;
  bool is_thread_local = false;
  bool is_synchronised = false;  // any thread may use it, and none may replace it
};

struct Alias : Declaration {
  Generics generics;
  TypeId type = TypeId::error;
};

}  // namespace dz::declare
