// Resolves what each `type Name = ...` stands for. An alias is no type of its own, so no later stage meets one.
#include "frontend/declare/declarer.h"
#include "frontend/declare/written_types.h"

namespace dz::declare {

TypeId declared_alias(const Program& program, AliasId id) {
  if (Declarer* declarer = program.tables->declarer) {
    Alias& alias = declarer->program.aliases[id];
    Pending& pending = declarer->aliases[id];
    if (pending.progress == Progress::running) {
      declarer->diagnostics
          .error(Code::TypeMismatch, alias.span, "the alias `{0}` is defined by itself", declarer->text(alias.name))
          .help("a type that refers to itself must be a struct or a union");
    }
    declarer->once(pending, [&](const Site& site) {
      const TypeId type = resolve_type(site, pending.node, TypeUse::argument);
      if (check_depth(site, alias.span, type)) alias.type = type;
    });
  }
  return program.aliases[id].type;
}

void resolve_aliases(Declarer& declarer) {
  for (const AliasId id : declarer.program.aliases.ids()) declared_alias(declarer.program, id);
}

}  // namespace dz::declare
