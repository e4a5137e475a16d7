#include "frontend/lower/lower.h"

#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

void declare_parameters(Builder& b, const Signature& signature) {
  if (signature.member_of != TypeId::none) b.uses.handle(signature.member_of);
  b.uses.handle(signature.result);
  for (const Signature::Parameter& parameter : signature.parameters) {
    b.new_local(parameter.type, ir::Local::Access::fixed, parameter.name);
  }
}

NodeId error_slot_of(Builder& b, const Signature& signature) {
  return signature.is_fallible ? b.local(static_cast<ir::LocalId>(signature.parameters.size() - 1)) : NodeId::none;
}

void define_as(Builder& b, NodeId value) {
  b.definition.root = b.type_of(value) == TypeId::void_ ? b.block(value) : b.block(b.return_value(value));
}

void define_function(Builder& b, const Signature& signature) {
  const Item item = b.definition.item;
  const declare::Function& function = b.program.functions[item.function()];
  if (!function.has_body) {
    // Reachable from the constructor or `drop` of an abstract base.
    b.definition.root =
        b.block(b.helper(Helper::panic, TypeId::never, b.c_string("call of a `virtual` method that has no body")));
    return;
  }
  const hir::Body& body = b.lowering.bodies[item.function()];
  b.definition.nodes.reserve(body.exprs.size() + 16);
  Frame frame(b, body, item.args(b.program));
  for (uint32_t i = 0; i < body.parameter_count; ++i) frame.alias(hir::LocalId{i}, ir::LocalId{i});
  frame.exit = {signature.result, error_slot_of(b, signature)};
  if (function.is_constructor) {
    initialize_members(b, signature.member_of,
                       body.base_call == hir::ExprId::none ? NodeId::none : lower_value(frame, body.base_call));
  }
  b.definition.root = with_guards(frame, function, lower_function_block(frame, body.root));
}

void define_thunk(Builder& b, const Signature& signature) {
  const Item item = b.definition.item;
  const declare::Function& function = b.program.functions[item.function()];
  const llvm::ArrayRef<TypeId> args = item.args(b.program);
  Operands arguments;
  for (uint32_t i = 0; i < function.parameters.size(); ++i) arguments.push(b.move(b.local(ir::LocalId{i})));
  if (item.kind == ItemKind::table_thunk) {
    arguments.values[0] =
        b.add(Op::cast, substitute(b.program, function.parameters[0].type, args), arguments.values[0]);
  }
  const bool of_object = function.trait != declare::TraitId::none && b.types[args[0]].kind == declare::TypeKind::trait;
  const ir::Dispatch dispatch = of_object             ? ir::Dispatch::object
                                : function.is_virtual ? ir::Dispatch::virtual_
                                                      : ir::Dispatch::direct;
  define_as(b,
            call(b, {b.position}, item.function(), args, std::move(arguments), dispatch, error_slot_of(b, signature)));
}

void define_table(Builder& b) {
  const TypeId self = b.definition.item.args(b.program)[0];
  const TypeId trait = b.definition.item.args(b.program)[1];
  b.uses.hold(trait);
  Nodes entries;
  for (const TypeId super : supertraits_of(b.program, self, trait)) {
    // A supertrait at `Self` differs from type to type, and no object converts to it.
    const bool is_fixed = llvm::is_contained(supertraits_of(b.program, trait, trait), super);
    entries.push_back(is_fixed ? table_address(b, self, super)
                               : b.add(Op::zero, b.types.pointer(TypeId::void_, false)));
  }
  for (const FunctionId method : table_methods(b.program, trait)) {
    entries.push_back(b.item_address(table_thunk(b.program, method, self, trait), TypeId::void_));
  }
  if (b.shapes.is_trivial(self)) {
    entries.push_back(b.add(Op::zero, b.types.pointer(TypeId::void_, false)));
  } else {
    b.uses.handle(self);
    entries.push_back(b.add(Op::dropper, TypeId::void_, {}, index_of(self)));
  }
  b.definition.root = b.add(Op::build, TypeId::void_, entries);
}

// Only items whose code a debugger should show have a position, so that moving a declaration changes little text.
uint32_t position_of(const Program& program, Item item) {
  if (item.kind == ItemKind::initializer) {
    const declare::Initializer& initializer = program.initializers[item.initializer()];
    return program.trees[initializer.file].span(initializer.node).begin;
  }
  const bool has_source =
      item.kind == ItemKind::function || item.kind == ItemKind::static_access || item.kind == ItemKind::static_builder;
  return has_source ? declaration_of(program, item)->span.begin : 0;
}

}  // namespace

ir::Definition lower_item(const Lowering& lowering, Shapes& shapes, Item item) {
  Builder b(lowering, shapes, item);
  b.definition.position = b.position = position_of(b.program, item);
  const Signature signature = signature_of(b.program, item);
  declare_parameters(b, signature);
  switch (item.kind) {
    case ItemKind::type_name:
    case ItemKind::type_table:
    case ItemKind::concurrency:
    case ItemKind::library:
    case ItemKind::macro:
    case ItemKind::method_name: break;
    case ItemKind::type_entry: define_type_entry(b); break;
    case ItemKind::type_table_name: b.uses.add(Item::of_type(ItemKind::type_entry, TypeId::void_)); break;
    case ItemKind::type: define_type(b); break;
    case ItemKind::destructor: define_destructor(b); break;
    case ItemKind::mover: define_mover(b); break;
    case ItemKind::copier: define_copier(b); break;
    case ItemKind::default_value: define_as(b, spelled_default(b, item.type, Defaults::all)); break;
    case ItemKind::husk_value: define_as(b, spelled_default(b, item.type, Defaults::constant)); break;
    case ItemKind::table: define_table(b); break;
    case ItemKind::function: define_function(b, signature); break;
    case ItemKind::function_thunk:
    case ItemKind::table_thunk: define_thunk(b, signature); break;
    case ItemKind::initializer: define_as(b, initial_value(b, item.initializer(), item.args(b.program))); break;
    case ItemKind::constant: define_constant(b); break;
    case ItemKind::static_storage: define_static_storage(b); break;
    case ItemKind::static_builder: define_static_builder(b); break;
    case ItemKind::static_access: define_static_access(b); break;
    case ItemKind::entry: define_entry(b); break;
    case ItemKind::drop_thread_statics:
    case ItemKind::drop_statics: define_drop_statics(b); break;
  }
  return b.finish();
}

}  // namespace dz::lower
