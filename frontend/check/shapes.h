// The classes of type that the checker's rules are stated in.
#pragma once

#include "frontend/check/context.h"

namespace dz::check {

// The kind of what a reference or pointer addresses. `TypeKind::error` for any other type.
inline TypeKind target_kind(const Context& c, TypeId type) {
  const Type& shape = c.types[type];
  return shape.is_address() ? c.types[shape.inner()].kind : TypeKind::error;
}

inline bool is_reference(const Context& c, TypeId type) { return c.types[type].kind == TypeKind::reference; }
inline bool is_pointer(const Context& c, TypeId type) { return c.types[type].kind == TypeKind::pointer; }
inline bool is_optional(const Context& c, TypeId type) { return c.types[type].kind == TypeKind::optional; }

inline bool is_function_pointer(const Context& c, TypeId type) {
  return c.types[type].kind == TypeKind::function && !c.types[type].is_closure;
}

// A reference that stands for its target. Text, slices and trait objects count as values instead.
inline bool is_thin_reference(const Context& c, TypeId type) {
  const TypeKind target = target_kind(c, type);
  return is_reference(c, type) && (target < TypeKind::str || target > TypeKind::trait);
}

inline bool is_slice(const Context& c, TypeId type) {
  return is_reference(c, type) && target_kind(c, type) == TypeKind::slice;
}

inline bool is_object(const Context& c, TypeId type) {
  return is_reference(c, type) && target_kind(c, type) == TypeKind::trait;
}

constexpr bool is_text(TypeId type) { return type == TypeId::text || type == TypeId::const_text; }

// One of the six types that a string literal can have.
inline bool takes_string_literal(const Context& c, TypeId type) {
  const TypeKind target = target_kind(c, type);
  return target == TypeKind::str || target == TypeKind::cstr;
}

inline bool is_instance(const Context& c, TypeId type, NominalId nominal) {
  return c.types[type].kind == TypeKind::nominal && c.types[type].nominal() == nominal;
}

// `T` of a reference or pointer to `[]T`.
inline TypeId slice_element(const Context& c, TypeId type) { return c.types[c.types[type].inner()].inner(); }

inline TypeId slice_of(const Context& c, TypeId element, bool is_mut) {
  return c.types.reference(c.types.slice(element), is_mut);
}

// The same reference or pointer, for reading only.
inline TypeId without_mut(const Context& c, TypeId type) {
  const Type& shape = c.types[type];
  if (!shape.is_mut) return type;
  return is_pointer(c, type) ? c.types.pointer(shape.inner(), false) : c.types.reference(shape.inner(), false);
}

inline TypeId without_references(const Context& c, TypeId type) {
  while (is_thin_reference(c, type)) type = c.types[type].inner();
  return type;
}

inline TypeId without_optionals(const Context& c, TypeId type) {
  while (is_optional(c, type)) type = c.types[type].inner();
  return type;
}

// What a literal should try to be where `wanted` is wanted. `never`, which no literal can be, if nothing is.
inline TypeId literal_target(const Context& c, TypeId wanted) {
  return wanted == TypeId::none ? TypeId::never : without_optionals(c, without_references(c, wanted));
}

}  // namespace dz::check
