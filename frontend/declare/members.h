// What a name means on a type: its own members, its bases', and the methods of its traits. Nothing here reports.
#pragma once

#include "frontend/declare/scopes.h"

namespace dz::declare {

struct Member {
  enum class Kind : uint8_t { none, field, function, constant, variant };

  Kind kind = Kind::none;
  Visibility visibility = Visibility::public_;
  uint32_t index = no_index;    // of a field or variant, in its declaration's own list
  TypeId owner = TypeId::none;  // the type asked about, or the base that declares the member, at its arguments

  explicit operator bool() const { return kind != Kind::none; }
  FunctionId function() const { return static_cast<FunctionId>(index); }
  ConstId constant() const { return static_cast<ConstId>(index); }
};

// A type's fields, functions, constants and variants share one namespace. The nearest declaration wins, so an
// `override` hides what it overrides. Finds nothing on a type that is no struct, union or enum.
Member find_member(const Program& program, TypeId type, NameId name);

bool can_access(const Program& program, ScopeId from, const Member& member);

// The names of a type's members of one kind, its bases' included, for "did you mean".
llvm::SmallVector<NameId> member_names(const Program& program, TypeId type, Member::Kind kind);

// Whether a struct, or one of its bases, names a base that was reported. It may then have any member.
bool lacks_base(const Program& program, TypeId type);

// The method that a trait itself declares under this name, or none.
FunctionId find_trait_method(const Program& program, TraitId trait, NameId name);

// `type` itself, or its base (direct or not), that is an instance of `wanted`. None if there is none.
TypeId as_base(const Program& program, TypeId type, NominalId wanted);

// A trait's method as one type has it. Its generics are `self`, the arguments of `trait`, then its own.
struct TraitMethod {
  FunctionId method = FunctionId::none;  // the trait's declaration
  TypeId trait = TypeId::none;           // the trait type that declares it
  TypeId self = TypeId::none;            // the type asked about, or the base whose impl serves
  // The impl's own version, whose defaults and clauses count for a call on a concrete type; else none.
  FunctionId implementation = FunctionId::none;
};

// Every method or receiver-less function called `name` that `type` has from a trait visible in `from`: by an impl, a
// base's impl, a bound, a supertrait or the language. For a trait type (an object's target) they are that trait's and
// its supertraits', and `self` is the trait type that declares each. For text and slices ask with the `&str` or `&[]T`;
// `self` is then the form that the impl is for. `Drop::drop` and `Clone::clone` are never among them.
llvm::SmallVector<TraitMethod, 2> trait_methods(const Program& program, ScopeId from, TypeId type, NameId name);

// The traits visible in `from` that declare a method of this name, for the help of DZ0520 and DZ0531.
llvm::SmallVector<TraitId, 2> traits_declaring(const Program& program, ScopeId from, NameId name);

// Why a type cannot start as `let x: T` does.
struct NoDefault {
  enum class Reason : uint8_t {
    reference,    // it is or holds a reference, or a view that may be one (DZ0574)
    closure,      // it is or holds a `view fn`
    constructor,  // it is or holds a struct whose constructors all need arguments (DZ0504; for a field, DZ0512)
    abstract,     // DZ0545
  };

  Reason reason;
  TypeId culprit;  // the type itself, or the part of it at fault
};

std::optional<NoDefault> why_no_default(const Program& program, TypeId type);

// The abstract struct that `type` is or holds by value in a tuple, array or optional; else none.
TypeId abstract_part(const Program& program, TypeId type);

// Whether a struct or one of its bases declares a constructor, so that it has no literal.
bool has_constructor(const Program& program, TypeId type);

}  // namespace dz::declare
