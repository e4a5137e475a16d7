// From the syntax of a type to the type, with every check that a written type needs.
#pragma once

#include "frontend/declare/scopes.h"

namespace dz::declare {

// Where a type stands. Every use but `pointee` wants a type with a size, of at most `max_type_bytes`.
enum class TypeUse : uint8_t {
  value,      // a local, parameter, field, element or cast target: not `void`, not abstract (DZ0545)
  result,     // the same, or `void`
  argument,   // a type argument or the operand of `sizeof`: may be abstract, not `void`
  held,       // the argument of a handle: the same, or a trait
  reflected,  // the argument of `typeid_of`: a type argument, or `void`
  pointee,    // anything, traits, slices, `str` and `cstr` included
};

inline constexpr uint64_t max_type_bytes = uint64_t{1} << 31U;

// `TypeId::error` if a fault was reported. `own` is accepted and dropped, and `..T` gives `&[]T`.
TypeId resolve_type(const Site& site, syntax::NodeId node, TypeUse use = TypeUse::value);

// Neither their number nor their bounds are checked.
TypeList resolve_type_arguments(const Site& site, syntax::NodeList nodes, TypeUse use = TypeUse::argument);

// Checks `args`, one for each of `generics`, against the parameters from index `first` on: views only for `view`
// parameters (DZ0517), references for `ref` ones and bounds (DZ0531). False if it reported.
bool check_type_arguments(const Site& site, Span span, llvm::ArrayRef<GenericId> generics, llvm::ArrayRef<TypeId> args,
                          uint32_t first = 0);

// Reports DZ0531, with the reason, unless `type` implements the trait type. False if it reported.
bool require_trait(const Site& site, Span span, TypeId type, TypeId trait);

// Whether a type is certainly larger than `max_type_bytes`, or holds itself. `report_oversized` gives its DZ0599.
bool is_oversized(const Program& program, TypeId type);
void report_oversized(const Program& program, Span span, TypeId type, Diagnostics& diagnostics);

// Reports DZ0290 for a type that nests too deep. False if it reported.
bool check_depth(const Site& site, Span span, TypeId type);

// For a type that is inferred rather than written: reports DZ0545 if it is or holds an abstract struct by value, and
// DZ0599 or DZ0290 if it is too large or too deep. False if it reported.
bool check_value_type(const Site& site, Span span, TypeId type);

}  // namespace dz::declare
