// Opening a handle. A `Box` needs no guard, and an `Rc` needs none while no code runs that could release or count
// owners.
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

bool is_instance(const Builder& b, TypeId type, declare::NominalId generic) {
  return nominal_of(b.program, type) == &b.program.nominals[generic];
}

// The first field of both `Box` and `Rc`.
NodeId target_of(Builder& b, NodeId handle) { return b.field(handle, 0); }

// The `#[inline]` functions of `std` only compute, unless they have a type argument whose code they may call. `List`'s
// call none.
bool only_computes(const Builder& b, const ir::Node& call) {
  const Item item = b.uses[call.data];
  if (item.kind != ItemKind::function) return false;
  const declare::Function& function = b.program.functions[item.function()];
  if (function.module != ModuleId::std || !function.is_inline) return false;
  return item.args(b.program).empty() ||
         (function.has_receiver && is_instance(b, b.types[function.parameters[0].type].inner(), b.program.lang.list));
}

bool may_run_code(Builder& b, const ir::Node& node) {
  const bool makes_value = node.op == Op::temporary || !is_place(node.op);
  if (makes_value && !b.shapes.is_trivial(node.type)) return true;
  switch (node.op) {
    case Op::call: return !only_computes(b, node);
    case Op::call_native: return b.program.functions[static_cast<FunctionId>(node.data)].is_extern;
    case Op::call_import:
    case Op::call_object:
    case Op::call_pointer: return true;
    case Op::helper: return node.detail_as<Helper>() >= Helper::assign && node.detail_as<Helper>() < Helper::panic;
    default: return false;
  }
}

bool may_run_code(Builder& b, size_t from, size_t to) {
  return llvm::any_of(llvm::seq(from, to), [&](size_t i) { return may_run_code(b, b[static_cast<NodeId>(i)]); });
}

}  // namespace

NodeId open_handle(Frame& f, NodeId handle, ir::Extent extent) {
  Builder& b = f.b;
  const declare::LangItems& lang = b.program.lang;
  const TypeId type = b.type_of(handle);
  if (is_instance(b, type, lang.box)) return target_of(b, handle);
  const NodeId first = b.next_node();
  const NodeId guard = call(b, f.site(), lang.nullable_guard, type, {b.address(handle, false)});
  const NodeId held = b.address(b.temporary(guard, extent), false);
  const NodeId pointer = call(b, f.site(), lang.nullable_ptr, b.type_of(guard), {held});
  if (is_instance(b, type, lang.rc)) f.counted_guards.push_back({handle, first, pointer});
  return pointer;
}

// From the last, since the scope of each guard holds those of the later ones.
void end_guards(Frame& f, size_t outer_count) {
  Builder& b = f.b;
  size_t quiet_from = b.definition.nodes.size();
  for (const CountedGuard& guard : llvm::reverse(llvm::ArrayRef(f.counted_guards).drop_front(outer_count))) {
    if (may_run_code(b, index_of(guard.scope_start), index_of(guard.first)) ||
        may_run_code(b, index_of(guard.pointer) + 1, quiet_from)) {
      break;
    }
    const ir::Node direct = b[target_of(b, guard.handle)];
    quiet_from = index_of(guard.first);
    for (size_t i = quiet_from; i < index_of(guard.pointer); ++i) b.definition.nodes[static_cast<NodeId>(i)] = {};
    b.definition.nodes[guard.pointer] = direct;
  }
  f.counted_guards.resize(outer_count);
}

}  // namespace dz::lower
