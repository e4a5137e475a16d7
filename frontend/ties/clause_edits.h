// Writes clauses into source text.
#pragma once

#include "frontend/ties/type_facts.h"

namespace dz::ties {

// A signature as it is written.
struct WrittenSignature {
  declare::ScopeId scope;
  const syntax::Signature* syntax;
  llvm::SmallVector<NameId, 4> parameter_names;
  bool is_of_type = false;  // a function type puts several entries in parentheses
};

WrittenSignature written_signature(const Program& program, const declare::Function& function);
WrittenSignature written_signature(const Program& program, declare::ScopeId scope, syntax::NodeId function_type);

// As the signature would spell it. Nothing if its root has no name there.
std::optional<std::string> path_text(const Program& program, const WrittenSignature& signature,
                                     const declare::TiePath& path);

// Replaces the signature's clauses. Nothing if they cannot all be spelled.
std::optional<Fix> rewrite_clauses(const Program& program, const WrittenSignature& signature,
                                   const declare::Clauses& clauses);

}  // namespace dz::ties
