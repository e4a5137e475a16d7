// Constants and statics, and the program's entry, which builds and drops the statics.
#include <algorithm>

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
    } else if (std::exchange(seen[id], 1) == 0 && !constant.is_untyped && !constant.value &&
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

Lowering::Lowering(const Program& program, const check::Bodies& bodies)
    : program(program),
      bodies(bodies),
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

NodeId constant_place(Builder& b, ConstId id, llvm::ArrayRef<TypeId> owner_args) {
  const declare::Const& constant = b.program.constants[id];
  if (b.lowering.constant_is_data[id] != 0) {
    const NodeId place =
        b.add(Op::global, constant.type, {}, b.uses.add(Item::of(b.program, ItemKind::constant, id)), true);
    b.definition.nodes[place].is_constant = true;
    return place;
  }
  if (!constant.value) return b.temporary(initial_value(b, constant.initializer, owner_args), ir::Extent::forever);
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

void define_static_access(Builder& b) {
  const StaticId id = b.definition.item.static_id();
  const declare::Static& declared = b.program.statics[id];
  const TypeId maker = b.types.function({}, declared.type, false, false);
  const NodeId build = b.item_address(Item::of(b.program, ItemKind::initializer, declared.initializer), maker);
  const NodeId reset = has_drop(b.program, declared.type)
                           ? b.item_address(Item::of_type(ItemKind::default_value, declared.type), maker)
                           : build;
  b.definition.root = b.block(b.return_value(
      b.helper(Helper::static_get, b.types.pointer(declared.type, true),
               {b.address(storage_of(b, id), true), build, reset, b.c_string(b.program.names[declared.name])})));
}

void define_drop_statics(Builder& b) {
  Nodes statements;
  const std::vector<StaticId> statics = built_statics(b.lowering);
  for (const StaticId id : llvm::reverse(statics)) {
    if (!has_drop(b.program, b.program.statics[id].type)) continue;
    statements.push_back(b.helper(Helper::static_drop, TypeId::void_, b.address(storage_of(b, id), true)));
  }
  b.definition.root = b.block(statements);
}

void define_entry(Builder& b) {
  const declare::Function& main = b.program.functions[b.program.main];
  Nodes statements;
  for (const StaticId id : built_statics(b.lowering)) statements.push_back(call_accessor(b, id));
  const NodeId success = b.scalar(TypeId::i32, 0);
  NodeId status = NodeId::none;
  if (main.is_fallible) {
    const NodeId error = b.variable(b.program.nominals[b.program.lang.error].self_type, NodeId::none, statements);
    const NodeId slot = b.address(error, true);
    const NodeId result = b.keep(call(b, {}, b.program.main, {}, {}, ir::Dispatch::direct, slot), statements);
    const NodeId failure = b.helper(Helper::report_failure, TypeId::i32, slot);
    status = main.result == TypeId::void_ ? b.branch(TypeId::i32, result, success, failure)
                                          : b.branch(TypeId::i32, b.part(result, Part::has, TypeId::bool_),
                                                     b.part(result, Part::value, TypeId::i32), failure);
  } else {
    status = call(b, {}, b.program.main, {}, {});
    if (main.result == TypeId::void_) statements.push_back(std::exchange(status, success));
  }
  status = b.keep(status, statements);
  statements.push_back(b.call_item({.kind = ItemKind::drop_statics}, TypeId::void_));
  b.definition.root = b.block({}, b.sequence(statements, b.return_value(status)));
}

}  // namespace dz::lower
