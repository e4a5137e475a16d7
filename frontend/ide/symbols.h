// What a name can refer to. A symbol is valid until the program is declared again.
#pragma once

#include "frontend/declare/lookup.h"
#include "frontend/declare/members.h"
#include "frontend/ide/live_program.h"

namespace dz::ide {

struct Symbol {
  enum class Kind : uint8_t {
    none,
    // These two mean something only in one file.
    local,  // the node that holds the body, and a LocalId
    label,  // the loop's node
    // These have a `part` too.
    parameter,  // of a function
    field,      // of a struct
    variant,    // of a union or an enum
    tie,        // of a struct
    macro,      // of a file's Reading

    function,
    nominal,
    trait,
    impl,
    associated_type,
    alias,
    constant,
    static_,
    generic,
    module,
    primitive,  // a TypeId
  };

  Kind kind = Kind::none;
  uint32_t index = no_index;
  uint32_t part = 0;

  template <class Id>
  static Symbol of(Kind kind, Id id, uint32_t part = 0) {
    return {kind, index_of(id), part};
  }
  template <class Id>
  Id id() const {
    return static_cast<Id>(index);
  }
  explicit operator bool() const { return kind != Kind::none; }
  bool is_of_one_body() const { return kind == Kind::local || kind == Kind::label; }
  bool is_of_one_file() const { return is_of_one_body() || kind == Kind::generic; }
  friend auto operator<=>(const Symbol&, const Symbol&) = default;
};

// How an editor shows a name.
enum class Category : uint8_t {
  module,
  struct_,
  union_,
  enum_,
  trait,
  impl,
  alias,
  primitive,
  type_parameter,
  function,
  method,
  constructor,
  macro,
  field,
  variant,
  constant,
  static_,
  parameter,
  local,
  label,
  keyword,
  attribute,
  text,
  number,
  comment,
};

Category category_of(const declare::Program& program, Symbol symbol);

// `name` tells a type parameter or an associated type from the type that it stands for.
Symbol symbol_of(const declare::Program& program, declare::ScopeId scope, const declare::Entity& entity, NameId name);
Symbol symbol_of(const declare::Program& program, const declare::Member& member);
// The one of this name that a trait type or its supertraits declare.
Symbol associated_type_of(const declare::Program& program, declare::TypeId trait, NameId name);

// Null unless it is an item or a function.
const declare::Declaration* declaration_of(const declare::Program& program, Symbol symbol);

// Of its name. Not valid for a primitive type, a module, or what belongs to one body.
Span declared_span(const LiveProgram& live, Symbol symbol);

// The same for all that must have one name: a method with those that implement or override it, a variant with its
// `Kind`, and a bare variant with its struct.
Symbol family_of(const declare::Program& program, Symbol symbol);

bool is_deprecated(const declare::Program& program, Symbol symbol);

}  // namespace dz::ide
