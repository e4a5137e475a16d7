// `while`, `loop` and each form of `for`.
#include <llvm/Support/ErrorHandling.h>

#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using Access = ir::Local::Access;

// A C++ `for` statement and what stands around its body.
struct Passes {
  Nodes before;
  NodeId start = NodeId::none;
  NodeId condition = NodeId::none;
  Nodes steps;
  Nodes bindings;
  bool counts = false;  // it has taken care of `.indexed()`
};

// The loop's own variable, which is the program's if that has a name for it.
ir::LocalId loop_variable(Frame& f, hir::LocalId named, TypeId type) {
  if (named == hir::LocalId::none) return f.b.new_local(type, Access::assigned);
  const ir::LocalId local = f.local(named);
  f.b.definition.locals[local].access = Access::assigned;
  return local;
}

void bind_item(Frame& f, hir::LocalId item, NodeId value, Passes& passes) {
  if (item != hir::LocalId::none) {
    passes.bindings.push_back(f.b.let(f.local(item), value));
  } else if (f.b[value].op != Op::address) {
    passes.bindings.push_back(value);
  }
}

NodeId count_up(Frame& f, ir::LocalId variable, NodeId from, NodeId to, Passes& passes) {
  const NodeId current = f.b.local(variable);
  passes.start = f.b.let(variable, from);
  passes.condition = f.b.binary(BinaryOp::less, current, to);
  passes.steps.push_back(f.b.increment(current));
  return current;
}

NodeId count_elements(Frame& f, hir::For loop, NodeId length, Passes& passes) {
  passes.counts = true;
  return count_up(f, loop_variable(f, loop.counter, TypeId::usize), f.b.scalar(TypeId::usize, 0), length, passes);
}

void over_range(Frame& f, hir::For loop, Passes& passes) {
  Builder& b = f.b;
  const TypeId integer = b.types[f.type_of(loop.head)].inner();
  NodeId range = lower_value(f, loop.head);
  const bool is_literal = b[range].op == Op::build;
  if (!is_literal) range = b.keep(range, passes.before);
  const auto part = [&](size_t index, Part name, TypeId type) {
    return is_literal ? b.keep(b.definition.operand(range, index), passes.before) : b.part(range, name, type);
  };
  const NodeId from = part(0, Part::from, integer);
  const NodeId to = part(1, Part::to, integer);
  const NodeId inclusive = part(2, Part::inclusive, TypeId::bool_);
  const NodeId current = count_up(f, loop_variable(f, loop.item, integer), from, to, passes);
  if (b.scalar_of(inclusive) == 0) return;

  // The last value may be the type's greatest, so each step notes whether it was the last.
  NodeId any = b.binary(BinaryOp::less_equal, from, to);
  NodeId last = to;
  if (!is_literal) {
    any = b.branch(TypeId::bool_, inclusive, any, b.binary(BinaryOp::less, from, to));
    last =
        b.keep(b.branch(integer, inclusive, to, b.binary(BinaryOp::subtract, to, b.scalar(integer, 1))), passes.before);
  }
  passes.condition = b.variable(TypeId::bool_, any, passes.before);
  passes.steps.insert(passes.steps.begin(), b.assign(passes.condition, b.binary(BinaryOp::not_equal, current, last)));
}

void over_slice(Frame& f, hir::For loop, Passes& passes) {
  Builder& b = f.b;
  const NodeId slice = b.keep(lower_value(f, loop.head), passes.before);
  const declare::Type& type = b.types[b.type_of(slice)];
  const TypeId element = b.types[type.inner()].inner();
  const NodeId index = count_elements(f, loop, b.part(slice, Part::len, TypeId::usize), passes);
  const NodeId data = b.part(slice, Part::ptr, b.types.pointer(element, type.is_mut));
  bind_item(f, loop.item, b.address(b.add(Op::element, element, {data, index}), type.is_mut), passes);
}

bool is_immutable(const Frame& f, hir::ExprId place) {
  const hir::Node& node = f.body[place].node;
  if (const auto field = node.try_as<hir::Field>()) return is_immutable(f, field->base);
  return node.is<hir::LocalUse>() && !f.body.locals[node.as<hir::LocalUse>().local].is_mut;
}

// Elements move out of the array where it stands, so that each leaves one husk. An array that the body could assign to
// is first moved aside.
void over_owned_array(Frame& f, hir::For loop, Passes& passes) {
  Builder& b = f.b;
  const auto moved = f.body[loop.head].node.try_as<hir::Move>();
  const TypeId type = f.type_of(loop.head);
  const bool in_place = moved && is_immutable(f, moved->place) && !b.shapes.is_trivial(type);
  const NodeId array = in_place ? lower_place(f, moved->place)
                                : b.variable(type, lower_value(f, loop.head), passes.before, ir::Extent::statement);
  const TypeId element = b.types[type].inner();
  const NodeId data = b.add(Op::array_data, b.types.pointer(element, true), b.address(array, true));
  const auto take = [&](NodeId index) { return b.move(b.add(Op::element, element, {data, index})); };
  const NodeId length = b.scalar(TypeId::usize, b.types[type].length);
  const NodeId index = count_elements(f, loop, length, passes);
  bind_item(f, loop.item, take(index), passes);
  if (!in_place) return;

  // What an early exit leaves is dropped with the loop, last first.
  ++b.managed_temporaries;
  const NodeId taken = b.variable(TypeId::usize, b.scalar(TypeId::usize, 0), passes.before);
  passes.bindings.push_back(b.increment(taken));
  const ir::LocalId left = b.new_local(TypeId::usize, Access::assigned);
  const NodeId one = b.scalar(TypeId::usize, 1);
  const NodeId drop =
      b.block({b.add(Op::update, TypeId::void_, {one, b.local(left)}, 0, BinaryOp::subtract), take(b.local(left))});
  const NodeId rest = b.add(
      Op::loop, TypeId::void_,
      {b.let(left, length), b.binary(BinaryOp::greater, b.local(left), taken), NodeId::none, drop}, b.loop_count++);
  passes.before.push_back(b.add(Op::defer, TypeId::void_, b.block(rest)));
}

// Each character is decoded once, where `Chars` would do so in both `get` and `advance`.
void over_characters(Frame& f, hir::For loop, NodeId text, NodeId offset, Passes& passes) {
  Builder& b = f.b;
  passes.condition = b.binary(BinaryOp::less, offset, b.part(text, Part::len, TypeId::usize));
  bind_item(f, loop.item, b.helper(Helper::next_char, TypeId::char_, {text, b.address(offset, true)}), passes);
}

void over_text(Frame& f, hir::For loop, Passes& passes) {
  Builder& b = f.b;
  const NodeId text = b.keep(lower_value(f, loop.head), passes.before);
  over_characters(f, loop, text, b.variable(TypeId::usize, b.scalar(TypeId::usize, 0), passes.before), passes);
}

void over_iterator(Frame& f, hir::For loop, NodeId head, Passes& passes) {
  Builder& b = f.b;
  const NodeId iterator = keep_iterator(b, head, passes.before);
  if (b.type_of(head) == b.program.nominals[b.program.lang.chars].self_type) {
    over_characters(f, loop, b.field(iterator, 0), b.field(iterator, 1), passes);
    return;
  }
  const auto step = [&](FunctionId method, bool is_mut) {
    return call(b, f.site(), method, b.type_of(iterator), {b.address(iterator, is_mut)});
  };
  passes.condition = step(b.program.lang.iterate_valid, false);
  bind_item(f, loop.item, step(b.program.lang.iterate_get, true), passes);
  passes.steps.push_back(step(b.program.lang.iterate_advance, true));
}

// `first` is what `.indexed()` counts from.
NodeId finish_loop(Frame& f, hir::For loop, NodeId first, Passes& passes) {
  Builder& b = f.b;
  if (loop.counter != hir::LocalId::none && !passes.counts) {
    const NodeId count = b.variable(TypeId::usize, first, passes.before);
    passes.bindings.insert(passes.bindings.begin(), b.let(f.local(loop.counter), count));
    passes.steps.push_back(b.increment(count));
  }
  const NodeId body = b.prepend(passes.bindings, lower_value(f, loop.body));
  passes.before.push_back(b.add(Op::loop, TypeId::void_,
                                {passes.start, passes.condition, b.sequence(passes.steps), body},
                                f.first_loop + index_of(loop.loop)));
  return b.sequence(passes.before);
}

}  // namespace

NodeId lower_while(Frame& f, hir::While loop) {
  const NodeId condition = loop.condition == hir::ExprId::none ? NodeId::none : lower_value(f, loop.condition);
  const NodeId body = f.b.prepend({}, lower_value(f, loop.body));
  return f.b.add(Op::loop, TypeId::void_, {NodeId::none, condition, NodeId::none, body},
                 f.first_loop + index_of(loop.loop));
}

NodeId lower_for(Frame& f, hir::For loop) {
  Builder& b = f.b;
  if (f.type_of(loop.head) == TypeId::never) return lower_value(f, loop.head);
  if (loop.is_parallel) return lower_parallel_for(f, loop);
  Passes passes;
  switch (loop.over) {
    case hir::For::Over::range: over_range(f, loop, passes); break;
    case hir::For::Over::slice: over_slice(f, loop, passes); break;
    case hir::For::Over::owned_array: over_owned_array(f, loop, passes); break;
    case hir::For::Over::text: over_text(f, loop, passes); break;
    case hir::For::Over::iterator: over_iterator(f, loop, lower_value(f, loop.head), passes); break;
  }
  return finish_loop(f, loop, b.scalar(TypeId::usize, 0), passes);
}

NodeId lower_part(Frame& f, hir::For loop, NodeId part, NodeId first) {
  Passes passes;
  over_iterator(f, loop, part, passes);
  return finish_loop(f, loop, first, passes);
}

NodeId keep_iterator(Builder& b, NodeId head, Nodes& statements) {
  const TypeId type = b.type_of(head);
  return b.types[type].is_address() ? b.deref(b.keep(head, statements))
                                    : b.variable(type, head, statements, ir::Extent::statement);
}

}  // namespace dz::lower
