// Questions about types. All work on generic and on concrete types, and from any thread.
#pragma once

#include <string>

#include "frontend/declare/program.h"

namespace dz::declare {

// Replaces each parameter by `args[generic.index]`, and each projection whose `Self` is then known by its choice.
TypeId substitute(const Program& program, TypeId type, llvm::ArrayRef<TypeId> args);

// A `ref` parameter's `A::Target`. For a reference type, its target.
TypeId ref_target(const Program& program, TypeId type);

// The parameter types of `generics`, in order: the arguments at which a declaration sees itself.
TypeList own_arguments(const Program& program, llvm::ArrayRef<GenericId> generics);

// The declaration of a struct, union or enum type, else null.
const Nominal* nominal_of(const Program& program, TypeId type);
bool is_enum(const Program& program, TypeId type);
bool is_union(const Program& program, TypeId type);
bool is_struct(const Program& program, TypeId type);

// At the type's own arguments. `base_of` is none when there is no base.
TypeId base_of(const Program& program, TypeId type);
TypeId field_type(const Program& program, TypeId owner, uint32_t index);
TypeId payload_type(const Program& program, TypeId union_type, uint32_t variant);

struct FieldPlace {
  TypeId owner;  // the struct that declares the field
  uint32_t index;
};
// The fields of a struct in layout order, its bases' first.
llvm::SmallVector<FieldPlace, 8> all_fields(const Program& program, TypeId type);

// The constructor that default initialisation runs: the one that can be called without arguments, if any.
FunctionId default_constructor(const Program& program, const Nominal& nominal);

// A parameter or projection is never plain, and is cloneable only by a bound. It counts as having no `Drop`.
bool is_plain(const Program& program, TypeId type);
bool is_cloneable(const Program& program, TypeId type);
bool has_drop(const Program& program, TypeId type);
bool has_own_drop(const Program& program, TypeId type);  // one that is not `std`'s
bool is_view(const Program& program, TypeId type);
uint64_t least_size(const Program& program, TypeId type);  // padding aside

// Not `str`, `cstr`, a slice or a trait, which stand only behind a reference or pointer.
bool is_sized(const Program& program, TypeId type);

// Whether a type may be the argument of a parameter, as far as its size goes.
bool can_stand_for(const Program& program, const Generic& generic, TypeId type);

// A `&T` or `&mut T` that cannot be re-aimed and has no default: not text and not a slice.
bool is_true_reference(const Program& program, TypeId type);

// A type parameter marked `ref`.
bool is_ref_parameter(const Program& program, TypeId type);

// A parameter or a projection.
bool is_opaque(const Program& program, TypeId type);

// Whether `test` holds for `type` or for any type written inside it. Each is tried once.
bool any_part(const Program& program, TypeId type, llvm::function_ref<bool(TypeId)> test);
bool mentions(const Program& program, TypeId type, GenericId generic);

// As source spells it, without modules: `List<&[]u8>`. Cut short with `…` past a few thousand bytes.
std::string type_name(const Program& program, TypeId type);

}  // namespace dz::declare
