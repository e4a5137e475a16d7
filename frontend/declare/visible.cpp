#include "frontend/declare/visible.h"

#include "frontend/declare/tables.h"

namespace dz::declare {

ScopeId file_scope(const Program& program, FileId file) { return program.tables->files[file].scope; }

void for_each_name(const Program& program, ScopeId scope, llvm::function_ref<void(NameId)> visit) {
  const Tables& tables = *program.tables;
  const Scope& inner = scope_of(program, scope);
  llvm::for_each(names_in_scope(program, inner, NameUse::prefix), visit);
  llvm::for_each(tables.modules[inner.module].chosen.keys(), visit);
  llvm::for_each(tables.modules[inner.module].namespaces.keys(), visit);
  llvm::for_each(tables.associated_names, visit);
  for (const auto& [block, name] : tables.block_items.keys()) {
    if (scope_of(program, block).file == inner.file) visit(name);
  }
  for (const NominalId id : {program.lang.error, program.lang.source_location}) visit(program.nominals[id].name);
  visit(NameId::Self);
}

void for_each_export(const Program& program, ModuleId module, EntityVisitor visit) {
  const ModuleTable& table = program.tables->modules[module];
  for (const auto& [name, item] : table.items) {
    if (item.is_public) visit(name, item.entity);
  }
  for (const auto& [key, index] : table.keys) {
    const DependencyInput& dependency = program.input.modules[module].dependencies[index];
    if (dependency.is_public) visit(key, {Entity::Kind::module, index_of(dependency.module)});
  }
}

}  // namespace dz::declare
