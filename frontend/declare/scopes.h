// Where a name is written, and what is visible from there. All of it works from any thread.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "frontend/declare/program.h"

namespace dz::declare {

// A function's body starts in its `Declaration::scope`, and an initializer in its own `scope`.
// An item declared in a block sees the items around it, but neither the type parameters nor the `Self` of its function.
struct Scope {
  ScopeId parent = ScopeId::none;
  ModuleId module = ModuleId::none;
  FileId file = FileId::none;
  Generics generics;                // all that are in scope
  uint32_t own_generics = 0;        // how many of the last ones this scope adds
  TypeId self_type = TypeId::none;  // what `Self` means: in a trait a parameter, in an impl its target
  // The type, trait or impl whose body this is in. At most one is set.
  NominalId nominal = NominalId::none;
  TraitId trait = TraitId::none;
  ImplId impl = ImplId::none;
  FunctionId function = FunctionId::none;  // whose signature or body this is in
  bool has_items = false;                  // it is a block that declares some
  bool hides_outer = false;                // it surrounds a block's items
};

const Scope& scope_of(const Program& program, ScopeId scope);

// The scope inside a Block whose `has_items` is set. Any other block keeps the scope around it.
ScopeId block_scope(const Program& program, FileId file, syntax::NodeId block);

// For a node from the template of another module: the scope of that template's file, which lends it its visibility.
ScopeId template_scope_of(const Program& program, const syntax::Tree& tree, syntax::NodeId node);

// Where some syntax stands, and who hears of its faults. Nodes given with a Site are of its scope's file.
struct Site {
  const Program& program;
  ScopeId scope;
  Diagnostics& diagnostics;
  // In a body: whether a bare name is a local or a member of `self`, and so no constant.
  llvm::function_ref<bool(NameId)> is_variable = nullptr;
  ScopeId template_scope = ScopeId::none;  // see `template_scope_of`

  const syntax::Tree& tree() const { return program.trees[scope_of(program, scope).file]; }
};

// Whether code in `from` may name a field, function or constant that `owner` declares with this visibility.
bool can_access(const Program& program, ScopeId from, NominalId owner, Visibility visibility);

// Adds to a "not visible" diagnostic where the member is declared and which keyword would expose it.
void explain_hidden(Diagnostic& diagnostic, const Program& program, ScopeId from, NominalId owner, Span declared);

}  // namespace dz::declare
