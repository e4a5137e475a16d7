// Blocks, assignments, returns and closures.
#include <llvm/Support/ErrorHandling.h>

#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using hir::Kind;

// A block that declares nothing, such as most `unsafe` ones, needs no braces of its own.
void add_statement(const Builder& b, NodeId statement, Nodes& statements) {
  const auto needs_scope = [&](NodeId part) {
    return part != NodeId::none && (b[part].op == Op::let || b[part].op == Op::defer || b[part].keeps_temporaries);
  };
  const llvm::ArrayRef<NodeId> parts = b.definition.operands(b[statement]);
  if (b[statement].op == Op::block && parts.back() == NodeId::none && llvm::none_of(parts, needs_scope)) {
    llvm::append_range(statements, parts.drop_back());
  } else {
    statements.push_back(statement);
  }
}

NodeId lower_in_block(Frame& f, hir::ExprId statement) {
  const size_t earlier = f.counted_guards.size();
  const NodeId start = f.b.next_node();
  const NodeId lowered = lower_value(f, statement);
  for (CountedGuard& guard : llvm::drop_begin(f.counted_guards, earlier)) guard.scope_start = start;
  return lowered;
}

NodeId lower_block(Frame& f, hir::ExprId expr) {
  Builder& b = f.b;
  const auto block = f.body[expr].node.as<hir::Block>();
  const uint32_t outer_managed = b.managed_temporaries;
  const uint32_t outer_kept = b.block_temporaries;
  const size_t outer_guards = f.counted_guards.size();
  Nodes operands;
  for (const hir::ExprId statement : f.body.expr_lists[block.statements]) {
    const uint32_t kept = b.block_temporaries;
    const NodeId lowered = lower_in_block(f, statement);
    b.definition.nodes[lowered].keeps_temporaries = b.block_temporaries != kept;
    add_statement(b, lowered, operands);
  }
  const NodeId value = block.value == hir::ExprId::none ? NodeId::none : lower_in_block(f, block.value);
  end_guards(f, outer_guards);
  // With nothing to drop, `{ x }` is `x`.
  if (operands.empty() && value != NodeId::none && b.managed_temporaries == outer_managed) return value;
  b.managed_temporaries = outer_managed;
  b.block_temporaries = outer_kept;
  operands.push_back(value);
  return b.add(Op::block, f.type_of(expr), operands, f.body[expr].span.end - 1);
}

// The temporaries of a head last until its whole construct ends, and no longer.
NodeId with_head_scope(Builder& b, llvm::function_ref<NodeId()> lower) {
  const uint32_t outer_managed = b.managed_temporaries;
  const uint32_t outer_kept = b.block_temporaries;
  const NodeId construct = lower();
  if (b.managed_temporaries == outer_managed) return construct;
  b.managed_temporaries = outer_managed;
  b.block_temporaries = outer_kept;
  return b.block({}, construct);
}

bool is_same_place(const ir::Definition& definition, NodeId a, NodeId b) {
  const ir::Node& x = definition[a];
  const ir::Node& y = definition[b];
  if (x.op != y.op || x.data != y.data) return false;
  return x.op == Op::local ||
         (x.op == Op::field && is_same_place(definition, definition.operand(a), definition.operand(b)));
}

// The program's own `drop` or `clone` could reach any place but a local's, through a static or an `Rc`.
bool is_exposed(Builder& b, NodeId place) {
  NodeId root = place;
  while (b[root].op == Op::field || b[root].op == Op::base_part) root = b.definition.operand(root);
  return b[root].op != Op::local && b.shapes.runs_own_code(b.type_of(place));
}

NodeId store(Builder& b, NodeId place, NodeId value) {
  const TypeId type = b.type_of(place);
  if (b.type_of(value) == TypeId::never) return value;
  if (b.shapes.is_trivial(type)) return b.assign(place, value);
  if (b[value].op == Op::move && is_same_place(b.definition, place, b.definition.operand(value))) return b.sequence({});
  Operands operands;
  const bool exposed = is_exposed(b, place);
  Helper helper = exposed ? Helper::assign_exposed : Helper::assign;
  if (b[value].op == Op::copy) {
    if (may_own_itself(b.program, type)) {
      helper = exposed ? Helper::assign_exposed_clone_first : Helper::assign_clone_first;
    } else {
      helper = exposed ? Helper::assign_exposed_clone : Helper::assign_clone;
    }
    value = b.address(b.definition.operand(value), false);
  }
  operands.add(1, value);
  operands.add(0, b.address(place, true));
  return b.add_slotted(Op::helper, TypeId::void_, operands, 0, static_cast<uint8_t>(helper));
}

// Whether evaluating it may run code of the program's. It errs towards yes.
bool may_kill(const Frame& f, hir::ExprId expr) {
  const hir::Node& node = f.body[expr].node;
  switch (node.kind()) {
    case Kind::scalar:
    case Kind::local_use:
    case Kind::static_use:
    case Kind::const_use: return false;
    case Kind::field: return may_kill(f, node.as<hir::Field>().base);
    case Kind::base_part: return may_kill(f, node.as<hir::BasePart>().derived);
    case Kind::deref: return may_kill(f, node.as<hir::Deref>().address);
    case Kind::borrow: return may_kill(f, node.as<hir::Borrow>().place);
    case Kind::convert: return may_kill(f, node.as<hir::Convert>().value);
    case Kind::cast: return may_kill(f, node.as<hir::Cast>().value);
    case Kind::element: return may_kill(f, node.as<hir::Element>().base) || may_kill(f, node.as<hir::Element>().index);
    case Kind::binary: return may_kill(f, node.as<hir::Binary>().left) || may_kill(f, node.as<hir::Binary>().right);
    case Kind::call: {
      const auto call = node.as<hir::Call>();
      const bool is_list_index = f.b.program.functions[call.callee.function].trait == f.b.program.lang.index_mut &&
                                 nominal_of(f.b.program, f.concrete(call.callee.type_args).front()) ==
                                     &f.b.program.nominals[f.b.program.lang.list];
      return !is_list_index || llvm::any_of(f.body.operands[call.operands],
                                            [&](const hir::Operand& it) { return may_kill(f, it.value); });
    }
    default: return true;
  }
}

NodeId lower_compound_assign(Frame& f, hir::CompoundAssign assign) {
  Builder& b = f.b;
  NodeId value = lower_value(f, assign.value);
  if (b.type_of(value) == TypeId::never) return value;
  NodeId place = lower_written_place(f, assign.place);
  const bool is_built_in = assign.call == hir::ExprId::none;
  const hir::Callee callee = is_built_in ? hir::Callee{} : f.body[assign.call].node.as<hir::Call>().callee;
  if (is_built_in) {
    // The right operand of the plain operator has had a shift's count reduced.
    const NodeId plain = b.binary(assign.op, place, value);
    if (b[plain].op == Op::binary)
      return b.add(Op::update, TypeId::void_, {b.definition.operand(plain, 1), place}, 0, assign.op);
  }
  Nodes statements;
  value = b.keep(value, statements);
  place = b.keep_place(place, statements);
  const NodeId result = is_built_in ? b.binary(assign.op, place, value)
                                    : call(b, f.site(), callee.function, f.concrete(callee.type_args),
                                           {b.address(place, false), b.move(value)});
  statements.push_back(store(b, place, result));
  return b.sequence(statements);
}

bool ends_by_taking(const Builder& b, NodeId value) {
  const NodeId last = b[value].op == Op::sequence ? b.definition.operands(b[value]).back() : NodeId::none;
  return last != NodeId::none && b[last].op == Op::take;
}

NodeId return_success(Frame& f, NodeId value) {
  Builder& b = f.b;
  if (f.exit.error_slot == NodeId::none) return b.return_value(value);
  return b.return_value(value == NodeId::none ? b.boolean(true) : b.add(Op::build, f.exit.result, value));
}

NodeId lower_return(Frame& f, hir::Return statement) {
  if (statement.value == hir::ExprId::none) return return_success(f, NodeId::none);
  // `return f() or return` gives just what `f` does.
  if (const auto tried = f.body[statement.value].node.try_as<hir::Or>();
      tried && tried->absence == hir::Absence::failure && f.body[tried->clause].node.is<hir::Propagate>() &&
      f.exit.error_slot != NodeId::none && !tried->copies_target &&
      returned_type(f.b.program, f.type_of(tried->subject), true) == f.exit.result) {
    return f.b.return_value(lower_call(f, tried->subject, f.exit.error_slot));
  }
  const NodeId value = lower_value(f, statement.value);
  if (f.b.type_of(value) != TypeId::void_) return return_success(f, value);
  return f.b.sequence(value, return_success(f, NodeId::none));
}

}  // namespace

NodeId lower_statement(Frame& f, hir::ExprId expr) {
  Builder& b = f.b;
  const hir::Node& node = f.body[expr].node;
  const TypeId type = f.type_of(expr);
  switch (node.kind()) {
    case Kind::let: {
      const auto let = node.as<hir::Let>();
      const NodeId value = lower_value(f, let.value);
      const bool is_in_place = !b.lowering.is_debug && f.body[let.value].node.is<hir::Or>() && ends_by_taking(b, value);
      return b.add(Op::let, TypeId::void_, value, index_of(f.local(let.local)), is_in_place);
    }
    case Kind::assign: {
      const auto assign = node.as<hir::Assign>();
      NodeId value = lower_value(f, assign.value);
      if (b[value].op != Op::copy || !may_kill(f, assign.place))
        return store(b, lower_written_place(f, assign.place), value);
      // A clone is made in place, by which time finding that place may have freed the original.
      Nodes statements;
      value = b.move(b.keep(value, statements));
      statements.push_back(store(b, lower_written_place(f, assign.place), value));
      return b.sequence(statements);
    }
    case Kind::compound_assign: return lower_compound_assign(f, node.as<hir::CompoundAssign>());
    case Kind::block: return lower_block(f, expr);
    case Kind::defer:
      return b.add(Op::defer, TypeId::void_, b.prepend({}, lower_value(f, node.as<hir::Defer>().statement)));
    case Kind::if_: return lower_if(f, node.as<hir::If>(), type);
    case Kind::if_let: return with_head_scope(b, [&] { return lower_if_let(f, node.as<hir::IfLet>(), type); });
    case Kind::or_: return lower_or(f, node.as<hir::Or>(), type);
    case Kind::switch_: return with_head_scope(b, [&] { return lower_switch(f, node.as<hir::Switch>(), type); });
    case Kind::while_: return lower_while(f, node.as<hir::While>());
    case Kind::for_: return with_head_scope(b, [&] { return lower_for(f, node.as<hir::For>()); });
    case Kind::jump: {
      const auto jump = node.as<hir::Jump>();
      return b.add(Op::jump, TypeId::never, {}, f.first_loop + index_of(jump.loop), jump.is_continue);
    }
    case Kind::return_: return lower_return(f, node.as<hir::Return>());
    case Kind::fail: return lower_fail(f, node.as<hir::Fail>());
    case Kind::propagate: return return_failure(f);
    case Kind::unreachable:
      return node.as<hir::Unreachable>().in_unsafe
                 ? b.helper(Helper::assume_unreachable, TypeId::never)
                 : b.helper(Helper::panic, TypeId::never, b.c_string("reached `unreachable`"));
    default: llvm_unreachable("not a statement");
  }
}

NodeId lower_function_block(Frame& f, hir::ExprId expr) {
  Builder& b = f.b;
  const NodeId block = b.prepend({}, lower_value(f, expr));
  if (f.exit.error_slot == NodeId::none || f.exit.result != TypeId::bool_) return block;
  const ir::Node node = b[block];
  const At at(b, static_cast<uint32_t>(node.data));
  Nodes statements(b.definition.operands(node));
  if (statements.back() == NodeId::none) statements.pop_back();
  statements.push_back(return_success(f, NodeId::none));
  return b.block(statements);
}

NodeId lower_closure(Frame& f, hir::Closure closure, TypeId type) {
  Builder& b = f.b;
  const declare::Type& shape = b.types[type];
  Nodes operands;
  for (const hir::LocalId parameter : f.body.local_lists[closure.parameters]) {
    operands.push_back(b.local(f.local(parameter)));
  }
  Exit exit{returned_type(b.program, shape.result(), shape.is_fallible)};
  b.uses.handle(exit.result);
  if (shape.is_fallible) {
    exit.error_slot = b.local(b.new_local(error_slot_type(b.program), ir::Local::Access::fixed));
    operands.push_back(exit.error_slot);
  }
  const size_t parameter_count = operands.size();
  for (const hir::LocalId capture : f.body.local_lists[closure.captures]) operands.push_back(b.local(f.local(capture)));
  std::swap(f.exit, exit);
  operands.push_back(lower_function_block(f, closure.body));
  std::swap(f.exit, exit);
  return b.add(Op::closure, type, operands, parameter_count);
}

}  // namespace dz::lower
