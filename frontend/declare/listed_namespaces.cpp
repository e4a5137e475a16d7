// The `namespaces` of a dependency, which a path may start at.
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/declarer.h"

namespace dz::declare {
namespace {

ModuleId find_namespace(const Declarer& declarer, ModuleId headers, llvm::StringRef path) {
  ModuleId table = headers;
  for (const llvm::StringRef segment : llvm::split(path, "::")) {
    const Entity entity = declarer.tables.modules[table].items.lookup(declarer.program.names.intern(segment)).entity;
    if (entity.kind != Entity::Kind::module) return ModuleId::none;
    table = entity.module();
  }
  return table;
}

// What else has this name in the module, or null.
const char* rival_of(const Declarer& declarer, ModuleId module, llvm::StringRef name) {
  const ModuleInput& input = declarer.program.input.modules[module];
  const ModuleTable& table = declarer.tables.modules[module];
  const NameId id = declarer.program.names.intern(name);
  if (llvm::any_of(input.dependencies, [&](const DependencyInput& it) { return it.key == name; }))
    return "the key of a dependency";
  if (llvm::any_of(input.names, [&](const NameChoiceInput& it) { return it.name == name; }))
    return "an entry of `[names]`";
  if (table.items.contains(id)) return "a declaration of this module";
  return table.namespaces.contains(id) ? "another listed namespace" : nullptr;
}

void list_namespace(Declarer& declarer, ModuleId module, uint32_t index, const ListedName& listed) {
  const DependencyInput& dependency = declarer.program.input.modules[module].dependencies[index];
  const llvm::StringRef name = llvm::StringRef(listed.name).substr(listed.name.rfind(':') + 1);
  const ModuleId table = find_namespace(declarer, dependency.module, listed.name);
  if (table == ModuleId::none) {
    declarer.diagnostics.error(Code::UnknownName, listed.span, "the headers of `{0}` declare no namespace `{1}`",
                               dependency.key, listed.name);
  } else if (const char* rival = rival_of(declarer, module, name)) {
    declarer.diagnostics
        .error(Code::NamespaceClash, listed.span, "the namespace `{0}` has the name of {1}", name, rival)
        .help(llvm::formatv("remove it from `namespaces`, and write `{0}::{1}`", dependency.key, listed.name));
  } else {
    declarer.tables.modules[module].namespaces.try_emplace(declarer.program.names.intern(name),
                                                           ListedNamespace{table, index});
  }
}

}  // namespace

void list_namespaces(Declarer& declarer) {
  for (const ModuleId module : declarer.program.input.modules.ids()) {
    for (const auto& [index, dependency] : llvm::enumerate(declarer.program.input.modules[module].dependencies)) {
      if (dependency.module == ModuleId::none) continue;
      for (const ListedName& listed : dependency.namespaces) list_namespace(declarer, module, index, listed);
    }
  }
}

}  // namespace dz::declare
