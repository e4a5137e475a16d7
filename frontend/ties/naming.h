// Finds the paths that name a set of kills, exactly.
#pragma once

#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/analysis.h"

namespace dz::ties {

// Who must be able to read the paths. By default every field may be named.
struct Audience {
  declare::ScopeId scope = declare::ScopeId::none;
  declare::Visibility least = declare::Visibility::private_;
  ModuleId confidant = ModuleId::none;  // all fields of its types may be named too
};

bool may_name(const Program& program, Audience audience, declare::FieldPlace place);

// The type that a further step of the path would apply to, or none.
TypeId type_at_end(Memory& memory, const Interface& interface, const declare::TiePath& path);

struct Naming {
  std::vector<declare::TiePath> paths;
  bool is_complete = false;  // they cover every kill that must be named
};

// What one path of the interface's own clause would kill, as nameable kills.
Kills kills_of_path(Memory& memory, const Interface& interface, const declare::TiePath& path);

// `made` are nameable, and only those whose role is `named` or `implied` must be covered.
// The result starts with those of `kept` that it does not make needless.
Naming name_kills(Memory& memory, const Interface& interface, llvm::ArrayRef<Kill> made,
                  llvm::ArrayRef<declare::TiePath> kept, Audience audience);

}  // namespace dz::ties
