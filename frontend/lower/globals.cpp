// Constants and statics.
#include <algorithm>

#include "frontend/declare/crossing.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::ConstId;
using declare::StaticId;

NodeId storage_of(Builder& b, StaticId id) {
  const declare::Static& declared = b.program.statics[id];
  return b.add(Op::global, declared.type, {}, b.uses.add(Item::of(b.program, ItemKind::static_storage, id)),
               !declared.is_thread_local);
}

NodeId call_accessor(Builder& b, StaticId id) {
  return b.call_item(Item::of(b.program, ItemKind::static_access, id),
                     b.types.pointer(b.program.statics[id].type, true));
}

// Dependencies first, then in the order written.
std::vector<StaticId> built_statics(const Lowering& lowering) {
  std::vector<StaticId> statics;
  for (const StaticId id : lowering.program.statics.ids()) {
    if (lowering.static_is_data[id] == 0) statics.push_back(id);
  }
  return statics;
}

// Decides which constants are data, each after those that it names. A chain of them may be of any length.
void find_data_constants(Lowering& lowering, llvm::function_ref<bool(declare::InitializerId)> is_data) {
  const Program& program = lowering.program;
  Store<ConstId, uint8_t> seen(program.constants.size(), 0);
  std::vector<std::pair<ConstId, bool>> pending;  // with whether those that it names are done
  for (const ConstId id : program.constants.ids()) pending.emplace_back(id, false);
  while (!pending.empty()) {
    const auto [id, is_ready] = pending.back();
    pending.pop_back();
    const declare::Const& constant = program.constants[id];
    if (is_ready) {
      lowering.constant_is_data[id] = is_data(constant.initializer) ? 1 : 0;
    } else if (std::exchange(seen[id], 1) == 0 && !constant.is_untyped && !constant.value && !constant.is_imported &&
               (constant.owner == declare::NominalId::none || program.nominals[constant.owner].generics.empty())) {
      pending.emplace_back(id, true);
      for (const hir::Expr& expr : lowering.bodies[constant.initializer].exprs) {
        if (const auto use = expr.node.try_as<hir::ConstUse>()) pending.emplace_back(use->id, false);
      }
    }
  }
}

// An associated constant may be a static's address, which is worked out at each mention.
bool names_a_static(const hir::Body& body) {
  return llvm::any_of(body.exprs, [](const hir::Expr& expr) { return expr.node.is<hir::StaticUse>(); });
}

}  // namespace

Lowering::Lowering(const Program& program, const check::Bodies& bodies, Cases cases)
    : program(program),
      bodies(bodies),
      cases(cases),
      is_debug(llvm::any_of(program.input.built_in_flags,
                            [](const FlagInput& flag) { return flag.on && flag.name == "DEBUG"; })),
      module_of(program.sources.size(), ModuleId::none),
      constant_is_data(program.constants.size(), 0),
      static_is_data(program.statics.size(), 0) {
  for (const ModuleId module : program.input.modules.ids()) {
    for (const FileId file : program.input.modules[module].files) module_of[file] = module;
  }
  Shapes shapes(program);
  const Builder builder(*this, shapes, {});
  const auto is_data = [&](declare::InitializerId initializer) {
    return shapes.is_trivial(program.initializers[initializer].type) && !names_a_static(bodies[initializer]) &&
           is_constant(builder, initializer, {}, true);
  };
  find_data_constants(*this, is_data);
  for (const StaticId id : program.statics.ids()) static_is_data[id] = is_data(program.statics[id].initializer) ? 1 : 0;
}

ir::Extent constant_extent(const Builder& b, declare::InitializerId initializer, llvm::ArrayRef<TypeId> args) {
  const TypeId type = substitute(b.program, b.program.initializers[initializer].type, args);
  const bool serves_all = !names_a_static(b.lowering.bodies[initializer]) &&
                          crosses(b.program, type, b.program.lang.share) && !holds_counted(b.program, type);
  return serves_all ? ir::Extent::forever : ir::Extent::thread;
}

NodeId constant_place(Builder& b, ConstId id, llvm::ArrayRef<TypeId> owner_args) {
  const declare::Const& constant = b.program.constants[id];
  if (b.lowering.constant_is_data[id] != 0) {
    const NodeId place =
        b.add(Op::global, constant.type, {}, b.uses.add(Item::of(b.program, ItemKind::constant, id)), true);
    b.definition.nodes[place].is_constant = true;
    return place;
  }
  if (!constant.value)
    return b.temporary(initial_value(b, constant.initializer, owner_args),
                       constant_extent(b, constant.initializer, owner_args));
  const NodeId value = b.types[constant.type].is_address()
                           ? b.text(constant.type, static_cast<NameId>(constant.value->bits))
                           : b.scalar(constant.type, constant.value->bits);
  return b.temporary(value, ir::Extent::forever);
}

NodeId static_place(Builder& b, StaticId id) {
  return b.lowering.static_is_data[id] != 0 ? storage_of(b, id) : b.deref(call_accessor(b, id));
}

void define_constant(Builder& b) {
  b.is_data = true;
  b.definition.root = initial_value(b, b.program.constants[b.definition.item.constant()].initializer, {});
}

void define_static_storage(Builder& b) {
  const StaticId id = b.definition.item.static_id();
  b.uses.handle(b.program.statics[id].type);
  if (b.lowering.static_is_data[id] == 0) return;
  b.is_data = true;
  b.definition.root = initial_value(b, b.program.statics[id].initializer, {});
}

void define_static_builder(Builder& b) {
  const declare::Static& declared = b.program.statics[b.definition.item.static_id()];
  const auto build = [&](NodeId value) {
    Nodes statements;
    emplace_parts(b, b.deref(b.local(ir::LocalId{0})), value, statements);
    return b.block(statements);
  };
  const NodeId first = build(initial_value(b, declared.initializer, {}));
  b.definition.root =
      !has_drop(b.program, declared.type)
          ? first
          : b.block(b.branch(TypeId::void_, b.local(ir::LocalId{1}), build(default_value(b, declared.type)), first));
}

void define_static_access(Builder& b) {
  const StaticId id = b.definition.item.static_id();
  const declare::Static& declared = b.program.statics[id];
  const TypeId address = b.types.pointer(declared.type, true);
  const NodeId build = b.item_address(Item::of(b.program, ItemKind::static_builder, id),
                                      b.types.function({address, TypeId::bool_}, TypeId::void_, false, false));
  b.definition.root = b.block(b.return_value(
      b.helper(Helper::static_get, address,
               {b.address(storage_of(b, id), true), build, b.c_string(b.program.names[declared.name])})));
}

void define_drop_statics(Builder& b) {
  const bool is_of_thread = b.definition.item.kind == ItemKind::drop_thread_statics;
  Nodes statements;
  const std::vector<StaticId> statics = built_statics(b.lowering);
  for (const StaticId id : llvm::reverse(statics)) {
    const declare::Static& declared = b.program.statics[id];
    if (!has_drop(b.program, declared.type) || (is_of_thread && !declared.is_thread_local)) continue;
    const NodeId drop = b.helper(Helper::static_drop, TypeId::void_, b.address(storage_of(b, id), true));
    // Another thread may still use it. The runtime comes here again once none can.
    statements.push_back(
        declared.is_synchronised ? b.branch(TypeId::void_, b.helper(Helper::runs_alone, TypeId::bool_), drop) : drop);
  }
  b.definition.root = b.block(statements);
}

void build_statics(Builder& b, Nodes& statements) {
  for (const StaticId id : built_statics(b.lowering)) statements.push_back(call_accessor(b, id));
}

}  // namespace dz::lower
