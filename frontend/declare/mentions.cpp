#include "frontend/declare/mentions.h"

#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// What is itself deprecated may use what is.
bool is_inside_deprecated(const Program& program, const Scope& scope) {
  const auto is_deprecated = [](const Declaration& declaration) { return declaration.deprecation != NameId::none; };
  if (scope.function != FunctionId::none && is_deprecated(program.functions[scope.function])) return true;
  if (scope.nominal != NominalId::none) return is_deprecated(program.nominals[scope.nominal]);
  if (scope.trait != TraitId::none) return is_deprecated(program.traits[scope.trait]);
  if (scope.impl == ImplId::none) return false;
  const TypeId target = program.impls[scope.impl].target;  // not known while it is itself being resolved
  const Nominal* nominal = nominal_of(program, target);
  return target == TypeId::error || (nominal != nullptr && is_deprecated(*nominal));
}

// A type may use its own members too.
void warn(const Site& site, Span span, NameId name, NameId advice, Span declared, NominalId owner = NominalId::none) {
  const Program& program = site.program;
  if (advice == NameId::none || is_inside_deprecated(program, scope_of(program, site.scope))) return;
  if (owner != NominalId::none && can_access(program, site.scope, owner, Visibility::private_)) return;
  site.diagnostics
      .warning(Code::Deprecated, span, "`{0}` is deprecated{1}{2}", program.names[name],
               advice == NameId::empty ? "" : ": ", program.names[advice])
      .also(declared, "declared here");
}

void warn(const Site& site, Span span, const Declaration& declaration, NominalId owner = NominalId::none) {
  warn(site, span, declaration.name, declaration.deprecation, declaration.span, owner);
}

bool require_type_table(const Site& site, Span span, const Declaration& declaration) {
  const Program& program = site.program;
  if (program.input.type_info != TypeInfo::none || scope_of(program, site.scope).module == ModuleId::std) return true;
  site.diagnostics
      .error(Code::NoTypeInfo, span, "`{0}` needs the type table, and this program has none",
             program.names[declaration.name])
      .help("remove `type_info = \"none\"` from `[build]` in the program's dazzle.toml");
  return false;
}

}  // namespace

bool check_named(const Site& site, const Entity& entity, Span span) {
  const Program& program = site.program;
  switch (entity.kind) {
    case Entity::Kind::type:
    case Entity::Kind::generic_type:
      if (entity.index == no_index) break;  // it is not named by its declaration's name
      warn(site, span, program.nominals[entity.nominal()]);
      return entity.nominal() != program.lang.type_map ||
             require_type_table(site, span, program.nominals[entity.nominal()]);
    case Entity::Kind::function: {
      const Function& function = program.functions[entity.function()];
      warn_if_deprecated(site, function, span);
      return !program.lang.is_reflection(entity.function()) || require_type_table(site, span, function);
    }
    case Entity::Kind::constant:
      warn(site, span, program.constants[entity.constant()], program.constants[entity.constant()].owner);
      break;
    case Entity::Kind::static_: warn(site, span, program.statics[entity.static_id()]); break;
    case Entity::Kind::trait: warn(site, span, program.traits[entity.trait()]); break;
    case Entity::Kind::alias: warn(site, span, program.aliases[entity.alias()]); break;
    default: break;
  }
  return true;
}

void warn_if_deprecated(const Site& site, const Function& function, Span span) {
  warn(site, span, function, function.owner);
}

void warn_if_deprecated(const Site& site, NominalId owner, const Field& field, Span span) {
  warn(site, span, field.name, field.deprecation, field.span, owner);
}

}  // namespace dz::declare
