#include "frontend/declare/scopes.h"

#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// The type whose private members code in this very scope may use, or none.
TypeId privileged_type(const Program& program, const Scope& scope) {
  if (scope.nominal != NominalId::none) return scope.self_type;
  if (scope.impl == ImplId::none) return TypeId::none;
  const TypeId target = program.impls[scope.impl].target;
  const Nominal* nominal = nominal_of(program, target);
  return nominal != nullptr && nominal->module == scope.module ? target : TypeId::none;
}

}  // namespace

const Scope& scope_of(const Program& program, ScopeId scope) { return program.tables->scopes[scope]; }

ScopeId block_scope(const Program& program, FileId file, syntax::NodeId block) {
  return program.tables->block_scopes.at({file, block});
}

ScopeId template_scope_of(const Program& program, const syntax::Tree& tree, syntax::NodeId node) {
  const FileId home = tree.expansions.foreign_nodes.lookup_or(node, FileId::none);
  return home == FileId::none ? ScopeId::none : program.tables->files[home].scope;
}

bool can_access(const Program& program, ScopeId from, NominalId owner, Visibility visibility) {
  if (visibility == Visibility::public_) return true;
  if (visibility == Visibility::module) return scope_of(program, from).module == program.nominals[owner].module;
  for (ScopeId at = from; at != ScopeId::none; at = scope_of(program, at).parent) {
    const TypeId inside = privileged_type(program, scope_of(program, at));
    if (inside == TypeId::none) continue;
    if (program.types[inside].nominal() == owner) return true;
    if (visibility == Visibility::protected_ && as_base(program, inside, owner) != TypeId::none) return true;
  }
  return false;
}

void explain_hidden(Diagnostic& diagnostic, const Program& program, ScopeId from, NominalId owner, Span declared) {
  const ModuleId home = program.nominals[owner].module;
  diagnostic.also(declared, "declared here");
  if (home == scope_of(program, from).module) {
    diagnostic.help("declare it `pub(module)` or `pub`");
  } else if (home != ModuleId::std) {
    diagnostic.help("only `pub` members can be used from another module");
  }
}

}  // namespace dz::declare
