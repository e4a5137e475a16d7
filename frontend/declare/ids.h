// The ids of types and declarations.
#pragma once

#include "frontend/base/store.h"

namespace dz::declare {

// The types that have no parts have fixed ids.
enum class TypeId : uint32_t {
  error,  // of something already reported: it fits everywhere and causes no further diagnostic
  never,  // of an expression that does not complete
  void_,
  bool_,
  char_,
  i8,
  i16,
  i32,
  i64,
  isize,
  u8,
  u16,
  u32,
  u64,
  usize,
  f32,
  f64,
  str,         // only behind a reference or pointer
  cstr,        // likewise
  text,        // `&str`
  const_text,  // `const &str`
  none = no_index,
};

enum class NominalId : uint32_t { none = no_index };  // a struct, union or enum
enum class FunctionId : uint32_t { none = no_index };
enum class TraitId : uint32_t { none = no_index };
enum class ImplId : uint32_t { none = no_index };
enum class ConstId : uint32_t { none = no_index };
enum class StaticId : uint32_t { none = no_index };
enum class AliasId : uint32_t { none = no_index };
enum class GenericId : uint32_t { none = no_index };  // a type parameter
enum class AssociatedTypeId : uint32_t { none = no_index };
enum class InitializerId : uint32_t { none = no_index };
enum class ClausesId : uint32_t { none = no_index };
enum class ScopeId : uint32_t { none = no_index };

}  // namespace dz::declare
