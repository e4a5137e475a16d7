#include "frontend/ide/symbols.h"

#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"

namespace dz::ide {
namespace {

using namespace declare;
using Kind = Symbol::Kind;

const Nominal& owner_of(const Program& program, Symbol member) { return program.nominals[member.id<NominalId>()]; }

Symbol symbol_of_type(const Program& program, ScopeId scope, TypeId id, NameId name) {
  const Type& type = program.types[id];
  if (type.kind == TypeKind::parameter && program.generics[type.generic()].name == name) {
    return Symbol::of(Kind::generic, type.generic());
  }
  const ImplId impl = scope_of(program, scope).impl;
  if (const Symbol chosen =
          impl == ImplId::none ? Symbol() : associated_type_of(program, program.impls[impl].trait, name);
      chosen && type.kind != TypeKind::projection) {
    return chosen;
  }
  if (type.kind == TypeKind::projection) return Symbol::of(Kind::associated_type, type.associated());
  if (type.kind == TypeKind::nominal) return Symbol::of(Kind::nominal, type.nominal());
  return id == TypeId::error ? Symbol() : Symbol::of(Kind::primitive, id);
}

Symbol family_of_variant(const Program& program, Symbol variant) {
  if (const NominalId parent = owner_of(program, variant).parent_union; parent != NominalId::none) {
    variant.index = index_of(parent);
  }
  const TypeId payload = owner_of(program, variant).variants[variant.part].payload;
  const Nominal* carried = payload == TypeId::none ? nullptr : nominal_of(program, payload);
  if (carried == nullptr || carried->parent_union != NominalId::none) return variant;
  return Symbol::of(Kind::nominal, program.types[payload].nominal());
}

}  // namespace

Category category_of(const Program& program, Symbol symbol) {
  switch (symbol.kind) {
    case Kind::none:
    case Kind::local: return Category::local;
    case Kind::label: return Category::label;
    case Kind::parameter: return Category::parameter;
    case Kind::field:
    case Kind::tie: return Category::field;
    case Kind::variant: return Category::variant;
    case Kind::macro: return Category::macro;
    case Kind::function: {
      const Function& function = program.functions[symbol.id<FunctionId>()];
      if (function.is_constructor) return Category::constructor;
      return function.has_receiver ? Category::method : Category::function;
    }
    case Kind::nominal: {
      const Nominal::Kind kind = owner_of(program, symbol).kind;
      if (kind == Nominal::Kind::struct_) return Category::struct_;
      return kind == Nominal::Kind::union_ ? Category::union_ : Category::enum_;
    }
    case Kind::trait: return Category::trait;
    case Kind::impl: return Category::impl;
    case Kind::associated_type:
    case Kind::alias: return Category::alias;
    case Kind::constant: return Category::constant;
    case Kind::static_: return Category::static_;
    case Kind::generic: return Category::type_parameter;
    case Kind::module: return Category::module;
    case Kind::primitive: return Category::primitive;
  }
  llvm_unreachable("every kind has a category");
}

Symbol symbol_of(const Program& program, ScopeId scope, const Entity& entity, NameId name) {
  switch (entity.kind) {
    case Entity::Kind::module: return entity.module() == ModuleId::none ? Symbol() : Symbol{Kind::module, entity.index};
    case Entity::Kind::type:
      if (entity.index == no_index) return symbol_of_type(program, scope, entity.type, name);
      return {Kind::nominal, entity.index};
    case Entity::Kind::generic_type: return {Kind::nominal, entity.index};
    case Entity::Kind::trait: return {Kind::trait, entity.index};
    case Entity::Kind::function: return {Kind::function, entity.index};
    case Entity::Kind::constant: return {Kind::constant, entity.index};
    case Entity::Kind::static_: return {Kind::static_, entity.index};
    case Entity::Kind::alias: return {Kind::alias, entity.index};
    case Entity::Kind::variant: return Symbol::of(Kind::variant, entity.qualifier, entity.index);
    default: return {};
  }
}

Symbol symbol_of(const Program& program, const Member& member) {
  switch (member.kind) {
    case Member::Kind::field: return Symbol::of(Kind::field, program.types[member.owner].nominal(), member.index);
    case Member::Kind::variant: return Symbol::of(Kind::variant, program.types[member.owner].nominal(), member.index);
    case Member::Kind::function: return {Kind::function, member.index};
    case Member::Kind::constant: return {Kind::constant, member.index};
    default: return {};
  }
}

Symbol associated_type_of(const Program& program, TypeId trait, NameId name) {
  if (program.types[trait].kind != TypeKind::trait) return {};
  for (const TypeId each : bounds_of(program, trait)) {
    for (const AssociatedTypeId id : program.traits[program.types[each].trait()].associated_types) {
      if (program.associated_types[id].name == name) return Symbol::of(Kind::associated_type, id);
    }
  }
  return {};
}

const Declaration* declaration_of(const Program& program, Symbol symbol) {
  switch (symbol.kind) {
    case Kind::function: return &program.functions[symbol.id<FunctionId>()];
    case Kind::nominal: return &program.nominals[symbol.id<NominalId>()];
    case Kind::trait: return &program.traits[symbol.id<TraitId>()];
    case Kind::impl: return &program.impls[symbol.id<ImplId>()];
    case Kind::alias: return &program.aliases[symbol.id<AliasId>()];
    case Kind::constant: return &program.constants[symbol.id<ConstId>()];
    case Kind::static_: return &program.statics[symbol.id<StaticId>()];
    default: return nullptr;
  }
}

Span declared_span(const LiveProgram& live, Symbol symbol) {
  const Program& program = live.program();
  if (const Declaration* declaration = declaration_of(program, symbol)) return declaration->span;
  switch (symbol.kind) {
    case Kind::parameter: return program.functions[symbol.id<FunctionId>()].parameters[symbol.part].span;
    case Kind::field: return owner_of(program, symbol).fields[symbol.part].span;
    case Kind::variant: return owner_of(program, symbol).variants[symbol.part].span;
    case Kind::tie: return owner_of(program, symbol).ties[symbol.part].span;
    case Kind::macro: return live.reading(symbol.id<FileId>()).macros[symbol.part].name.span;
    case Kind::associated_type: return program.associated_types[symbol.id<AssociatedTypeId>()].span;
    case Kind::generic: return program.generics[symbol.id<GenericId>()].span;
    default: return {};
  }
}

Symbol family_of(const Program& program, Symbol symbol) {
  if (symbol.kind == Kind::variant) return family_of_variant(program, symbol);
  while (symbol.kind == Kind::function) {
    const Function& function = program.functions[symbol.id<FunctionId>()];
    const FunctionId above = function.implements != FunctionId::none ? function.implements : function.overrides;
    if (above == FunctionId::none) break;
    symbol.index = index_of(above);
  }
  return symbol;
}

bool is_deprecated(const Program& program, Symbol symbol) {
  if (symbol.kind == Kind::field) return owner_of(program, symbol).fields[symbol.part].deprecation != NameId::none;
  const Declaration* declaration = declaration_of(program, symbol);
  return declaration != nullptr && declaration->deprecation != NameId::none;
}

}  // namespace dz::ide
