// What is compiled whether or not anything uses it, so that no unit depends on the call graph. This takes in all code
// that is made from an ordinary body, so that such a body is needed only when its own file is emitted.
#include "frontend/declare/type_queries.h"
#include "frontend/lower/lower.h"

namespace dz::lower {
namespace {

// Tests are not part of an ordinary build, and `drop` and `clone` become special members.
std::optional<Item> root_for(const Lowering& lowering, FunctionId id) {
  const Program& program = lowering.program;
  const declare::Function& function = program.functions[id];
  if ((!function.has_body && !function.is_virtual) || !function.generics.empty()) return std::nullopt;
  if ((function.is_test || function.is_bench) && !lowering.cases.include(function)) return std::nullopt;
  if (function.implements != FunctionId::none) {
    const declare::TraitId trait = program.functions[function.implements].trait;
    if (trait == program.lang.drop) return Item::of_type(ItemKind::destructor, program.impls[function.impl].target);
    if (trait == program.lang.clone) return Item::of_type(ItemKind::copier, program.impls[function.impl].target);
  }
  return Item::of(program, ItemKind::function, id);
}

}  // namespace

Roots find_roots(const Lowering& lowering, llvm::function_ref<bool(FileId)> is_wanted) {
  const Program& program = lowering.program;
  Roots roots;
  const auto add = [&](const declare::Declaration& declaration, Item item) {
    (declaration.module == ModuleId::std ? roots.of_std : roots.of_program).push_back(item);
  };
  for (const declare::Nominal& nominal : program.nominals) {
    if (nominal.imported != nullptr) continue;
    if (!is_wanted(nominal.file) || !nominal.generics.empty() || is_runtime_type(program, nominal.self_type)) continue;
    add(nominal, Item::of_type(ItemKind::type, nominal.self_type));
  }
  for (const declare::StaticId id : program.statics.ids()) {
    const declare::Static& declared = program.statics[id];
    if (!is_wanted(declared.file)) continue;
    add(declared, Item::of(program, ItemKind::static_storage, id));
    if (lowering.static_is_data[id] != 0) continue;
    add(declared, Item::of(program, ItemKind::static_builder, id));
    add(declared, Item::of(program, ItemKind::static_access, id));
  }
  for (const FunctionId id : program.functions.ids()) {
    if (!is_wanted(program.functions[id].file)) continue;
    if (const std::optional<Item> root = root_for(lowering, id)) add(program.functions[id], *root);
  }
  if (program.input.root() == ModuleId::std) return roots;
  roots.of_program.push_back({.kind = ItemKind::drop_statics});
  roots.of_program.push_back({.kind = ItemKind::drop_thread_statics});
  if (program.main != FunctionId::none || lowering.cases.any() ||
      program.input.modules[program.input.root()].is_library) {
    roots.of_program.push_back({.kind = ItemKind::entry});
  }
  return roots;
}

FileId file_of_root(const Program& program, Item root, const declare::Declaration* declaration) {
  if (root.kind == ItemKind::destructor) return program.impls[nominal_of(program, root.type)->drop].file;
  if (root.kind == ItemKind::copier) return program.impls[nominal_of(program, root.type)->clone].file;
  return declaration != nullptr ? declaration->file : FileId::none;
}

}  // namespace dz::lower
