// Parallel loops, `join!` and `spawn!`. Each becomes closures, and a call of the function of `std` that runs them.
#include "frontend/declare/crossing.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

NodeId new_parameter(Builder& b, TypeId type) { return b.local(b.new_local(type, ir::Local::Access::fixed)); }

// A `view fn` without a result.
NodeId make_closure(Builder& b, llvm::ArrayRef<NodeId> parameters, llvm::ArrayRef<NodeId> captures, NodeId statement) {
  const TypeList types(llvm::map_range(parameters, [&](NodeId parameter) { return b.type_of(parameter); }));
  Nodes operands(parameters);
  llvm::append_range(operands, captures);
  operands.push_back(b.block(statement));
  return b.add(Op::closure, b.types.function(types, TypeId::void_, false, true), operands, parameters.size());
}

// A variable that holds the address of a place, for a closure to capture.
NodeId keep_address(Builder& b, NodeId place, bool is_mut, Nodes& statements) {
  const NodeId address = b.address(place, is_mut);
  return b.variable(b.type_of(address), address, statements);
}

// A call whose operands are evaluated on one thread, into a tuple, and which is made on another.
class Deferred {
 public:
  Deferred(Frame& f, hir::ExprId call) : f_(f), b_(f.b), call_(f.body[call]) {
    const At at(b_, call_.span.begin);
    if (const auto direct = call_.node.try_as<hir::Call>()) {
      for (const hir::Operand& operand : f.body.operands[direct->operands])
        operands_.add(operand.slot, lower_value(f, operand.value));
      add_default_arguments(b_, f.site(), b_.program.functions[direct->callee.function],
                            f.concrete(direct->callee.type_args), operands_);
    } else {
      const auto through_value = call_.node.as<hir::CallValue>();
      operands_.push(lower_value(f, through_value.function));
      for (const hir::ExprId argument : f.body.expr_lists[through_value.arguments])
        operands_.push(lower_value(f, argument));
    }
  }

  // Of type `never` if an operand is.
  NodeId pack() const {
    Nodes parts = operands_.values;
    if (parts.empty()) return b_.scalar(TypeId::u8, 0);
    const TypeList types(llvm::map_range(parts, [&](NodeId part) { return b_.type_of(part); }));
    const size_t complete = llvm::find(types, TypeId::never) - types.begin();
    if (complete == parts.size()) return b_.add(Op::build, b_.types.tuple(types), parts);
    return b_.sequence(llvm::ArrayRef(parts).take_front(complete), parts[complete]);
  }

  // `packed` is the address of what `pack` gave.
  NodeId make(NodeId packed) const {
    const At at(b_, call_.span.begin);
    Operands arguments = operands_;
    for (const auto [index, value] : llvm::enumerate(arguments.values))
      value = b_.move(b_.field(b_.deref(packed), index));
    const auto direct = call_.node.try_as<hir::Call>();
    if (!direct) return call_value(b_, arguments.values);
    return call(b_, f_.site(), direct->callee.function, f_.concrete(direct->callee.type_args), std::move(arguments),
                direct->dispatch);
  }

 private:
  Frame& f_;
  Builder& b_;
  const hir::Expr& call_;
  Operands operands_;
};

}  // namespace

NodeId lower_parallel_for(Frame& f, hir::For loop) {
  Builder& b = f.b;
  const declare::LangItems& lang = b.program.lang;
  b.definition.starts_threads = true;
  Nodes statements;
  const NodeId iterator = keep_iterator(b, lower_value(f, loop.head), statements);
  const TypeId type = b.type_of(iterator);
  const NodeId whole = keep_address(b, iterator, false, statements);

  Nodes captures{whole};
  for (const hir::LocalId local : f.body.local_lists[f.body.pass_captures.at(loop.loop)])
    captures.push_back(b.local(f.local(local)));
  const NodeId start = new_parameter(b, TypeId::usize);
  const NodeId end = new_parameter(b, TypeId::usize);
  const NodeId passes = lower_part(f, loop, call(b, f.site(), lang.parallel_part, type, {whole, start, end}), start);
  const NodeId count = call(b, f.site(), lang.parallel_passes, type, {whole});
  statements.push_back(
      call(b, f.site(), lang.run_passes, {}, {count, make_closure(b, {start, end}, captures, passes)}));
  return b.sequence(statements);
}

NodeId lower_join(Frame& f, hir::Join join) {
  Builder& b = f.b;
  b.definition.starts_threads = true;
  Nodes statements;
  Nodes closures;
  for (const hir::ExprId expr : f.body.expr_lists[join.calls]) {
    const Deferred deferred(f, expr);
    const NodeId pack = deferred.pack();
    if (b.type_of(pack) == TypeId::never) return b.sequence(statements, pack);
    const NodeId packed =
        keep_address(b, b.variable(b.type_of(pack), pack, statements, ir::Extent::statement), true, statements);
    closures.push_back(make_closure(b, {}, packed, deferred.make(packed)));
  }
  const TypeId closure = b.type_of(closures.front());
  const NodeId array =
      b.temporary(b.add(Op::build, b.types.array(closure, closures.size()), closures), ir::Extent::statement);
  const NodeId slice = to_slice(b, b.address(array, false), b.types.reference(b.types.slice(closure), false));
  statements.push_back(call(b, f.site(), b.program.lang.run_joined, {}, {slice}));
  return b.sequence(statements);
}

NodeId lower_spawn(Frame& f, hir::Spawn spawn) {
  Builder& b = f.b;
  b.definition.starts_threads = true;
  const Deferred deferred(f, spawn.call);
  const NodeId pack = deferred.pack();
  const TypeId type = b.type_of(pack);
  if (type == TypeId::never) return pack;
  // The checker has refused this wherever no type parameter stood in its way.
  if (holds_counted(b.program, type)) {
    return b.helper(Helper::panic, TypeId::never,
                    b.c_string("`spawn!` was given a value that holds an `Rc` or a `Weak`"));
  }
  const NodeId packed = new_parameter(b, b.types.reference(type, true));
  return call(b, f.site(), b.program.lang.spawn_thread, type,
              {pack, make_closure(b, packed, {}, deferred.make(packed))});
}

}  // namespace dz::lower
