// From a bare name or a `::` path to what it names. A look-up marks the import or dependency that it went through.
#pragma once

#include "frontend/declare/scopes.h"

namespace dz::declare {

struct Entity {
  enum class Kind : uint8_t {
    error,         // already reported; from a silent look-up, nothing was found
    module,        // only ever a path's prefix
    type,          // `type`, which may be a parameter, a projection, `void`, `str` or `cstr`
    generic_type,  // `nominal()`, a generic type whose arguments are not written
    trait,         // `trait()`; `type` is the trait type, or none if it is generic and no argument is written
    function,      // `function()`: free, a type's, or a trait's (`Trait::name`)
    constant,      // `constant()`
    static_,       // `static_id()`
    alias,         // `alias()`; a whole path gives the type that it stands for instead
    variant,       // number `index` of the enum or union `qualifier`
              // `Type::name`, where neither the type nor a base declares that name. Nothing has been reported: it may
              // be a type query, `str::from_utf8`, a function of a trait that the type implements, or DZ0305
              // (`report_unknown_member`).
    other_member,
  };

  Kind kind = Kind::error;
  uint32_t index = no_index;
  // For a member: the type (for an inherited one, the base) or trait type that declares it, at its arguments. None for
  // a free item, and when the qualifier is generic and its arguments are left to inference.
  TypeId type = TypeId::none;
  // For a member: the struct, union or enum written before the last `::`, if it is one.
  NominalId qualifier = NominalId::none;

  explicit operator bool() const { return kind != Kind::error; }
  ModuleId module() const { return static_cast<ModuleId>(index); }
  NominalId nominal() const { return static_cast<NominalId>(index); }
  TraitId trait() const { return static_cast<TraitId>(index); }
  FunctionId function() const { return static_cast<FunctionId>(index); }
  ConstId constant() const { return static_cast<ConstId>(index); }
  AliasId alias() const { return static_cast<AliasId>(index); }
  StaticId static_id() const { return static_cast<StaticId>(index); }
};

// Silent. Only what comes before the members of `Self`: block-level items, type parameters, `Self`, associated types.
Entity find_lexical(const Program& program, ScopeId scope, NameId name);

// Silent. Every level of a bare name but locals and members of `Self`. An ambiguous name gives one of its meanings.
// Built-in functions such as `construct` are not found: a name that is found hides them.
Entity find_name(const Program& program, ScopeId scope, NameId name);

// Resolves a whole Path, and reports DZ0301, DZ0304, DZ0305, DZ0310 and a member's DZ0506. Locals and the fields and
// methods of `Self` are the caller's to try first; a bare name does find the constants and associated functions of the
// enclosing type. Type arguments on a type or trait are resolved and checked. Those on a last segment that is a
// `function` or `other_member` are left to the caller, and on anything else they are DZ0534.
// `locals` are more candidates for the "did you mean" of DZ0301.
Entity resolve_path(const Site& site, syntax::NodeId path, llvm::ArrayRef<NameId> locals = {});

// Marks the imports and dependencies that a file's templates name, whether or not anything invokes them.
void use_template_words(const Program& program, FileId file);

// DZ0305 for `Type::name` or `.name`, with the nearest variant, function or constant. `type` may be generic.
void report_unknown_member(const Site& site, TypeId type, syntax::Ident name);

// Adds "did you mean" and an uncertain fix if one of `candidates` is close to what is written.
void suggest_nearest(Diagnostic& diagnostic, const Names& names, syntax::Ident written,
                     llvm::ArrayRef<NameId> candidates);

// "`a`, `b` and `c`"
std::string listed(const Names& names, llvm::ArrayRef<NameId> all);

// "a struct", "a function": for messages.
llvm::StringRef describe(const Program& program, const Entity& entity);

}  // namespace dz::declare
