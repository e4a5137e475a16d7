// `or`, `if let` and failure. Each kind of subject becomes a test and a way to get at what is there.
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using hir::Absence;

struct Subject {
  Nodes statements;
  NodeId is_there = NodeId::none;
  NodeId optional = NodeId::none;  // a place that holds the payload
  NodeId pointer = NodeId::none;   // or, the address of the target
};

void test_optional(Builder& b, NodeId place, Subject& subject) {
  subject.optional = place;
  subject.is_there = b.part(place, Part::has, TypeId::bool_);
}

void test_optional_value(Builder& b, NodeId value, Subject& subject) {
  test_optional(b, b[value].op == Op::local ? value : b.keep(value, subject.statements), subject);
}

void test_pointer(Builder& b, NodeId pointer, Subject& subject) {
  subject.pointer = b.keep(pointer, subject.statements);
  subject.is_there = is_present(b, subject.pointer);
}

void test_handle(Frame& f, hir::ExprId place, ir::Extent guard_extent, Subject& subject) {
  test_pointer(f.b, open_handle(f, lower_place(f, place), guard_extent), subject);
}

// Takes the payload, or gives the address of the target, as a value of `type`.
NodeId success_value(Builder& b, const Subject& subject, TypeId type) {
  if (subject.pointer != NodeId::none) return weaken(b, subject.pointer, type);
  const TypeId payload = b.types[b.type_of(subject.optional)].inner();
  if (!b.shapes.is_trivial(payload)) return b.add(Op::take, payload, subject.optional);
  const NodeId value = b.part(subject.optional, Part::value, payload);
  return b.types[payload].is_address() && b.types[type].is_address() ? weaken(b, value, type) : value;
}

// A payload that nothing wants is dropped at once.
NodeId unwanted_payload(Builder& b, const Subject& subject) {
  if (subject.optional == NodeId::none || b.shapes.is_trivial(b.type_of(subject.optional))) return NodeId::none;
  return success_value(b, subject, TypeId::void_);
}

// `error` is none unless a call has failed.
NodeId lower_clause(Frame& f, hir::ExprId clause, NodeId error) {
  const auto unreachable = f.body[clause].node.try_as<hir::Unreachable>();
  if (error == NodeId::none || !unreachable || unreachable->in_unsafe) return lower_value(f, clause);
  const At at(f.b, f.body[clause].span.begin);
  return f.b.helper(Helper::panic_failure, TypeId::never, f.b.address(error, false));
}

NodeId or_result(Builder& b, const Subject& subject, hir::Or expr, TypeId type) {
  if (!expr.copies_target) return success_value(b, subject, type);
  const NodeId address = subject.pointer != NodeId::none ? subject.pointer : success_value(b, subject, TypeId::void_);
  return b.read(b.deref(address));
}

}  // namespace

NodeId is_present(Builder& b, NodeId pointer) {
  return b.binary(BinaryOp::not_equal, pointer, b.add(Op::zero, b.type_of(pointer)));
}

NodeId lower_if_let(Frame& f, hir::IfLet statement, TypeId type) {
  Builder& b = f.b;
  Subject subject;
  const size_t outer_guards = f.counted_guards.size();
  const NodeId start = b.next_node();
  const bool in_place = statement.absence == Absence::optional && statement.by_reference;
  if (in_place) {
    test_optional(b, b.keep_place(lower_place(f, statement.subject), subject.statements), subject);
  } else if (statement.absence == Absence::optional) {
    test_optional_value(b, lower_value(f, statement.subject), subject);
  } else if (statement.absence == Absence::pointer) {
    test_pointer(b, lower_value(f, statement.subject), subject);
  } else {
    test_handle(f, statement.subject, ir::Extent::statement, subject);
  }

  Nodes binding;
  const bool is_hidden = statement.bound != hir::LocalId::none && f.body.locals[statement.bound].name == NameId::none;
  if (is_hidden && subject.pointer != NodeId::none && b[subject.pointer].op == Op::local &&
      address_form(b.program, b.type_of(subject.pointer)) == AddressForm::thin) {
    f.alias(statement.bound, b[subject.pointer].local());
  } else if (statement.bound != hir::LocalId::none) {
    const ir::LocalId bound = f.local(statement.bound);
    const TypeId bound_type = b.definition.locals[bound].type;
    const auto borrow_payload = [&] {
      const TypeId payload = b.types[b.type_of(subject.optional)].inner();
      return b.address(b.part(subject.optional, Part::value, payload), b.types[bound_type].is_mut);
    };
    binding.push_back(b.let(bound, in_place ? borrow_payload() : success_value(b, subject, bound_type)));
  } else if (const NodeId payload = in_place ? NodeId::none : unwanted_payload(b, subject); payload != NodeId::none) {
    binding.push_back(b.let(b.new_local(b.type_of(payload), ir::Local::Access::shared), payload));
  }
  const NodeId then = b.prepend(binding, lower_value(f, statement.then));
  const NodeId otherwise =
      statement.otherwise == hir::ExprId::none ? NodeId::none : lower_value(f, statement.otherwise);
  if (statement.absence == Absence::handle && f.counted_guards.size() == outer_guards + 1) {
    f.counted_guards.back().scope_start = start;
    end_guards(f, outer_guards);
  }
  return b.sequence(subject.statements, b.branch(type, subject.is_there, then, otherwise));
}

NodeId lower_or(Frame& f, hir::Or expr, TypeId type) {
  Builder& b = f.b;
  Subject subject;
  NodeId error = NodeId::none;
  if (expr.absence == Absence::failure) {
    // To propagate, the callee stores its error straight into our caller's slot.
    NodeId slot = f.exit.error_slot;
    if (!f.body[expr.clause].node.is<hir::Propagate>()) {
      error = b.variable(b.program.nominals[b.program.lang.error].self_type, NodeId::none, subject.statements);
      slot = b.address(error, true);
    }
    const NodeId result = lower_call(f, expr.subject, slot);
    if (b.type_of(result) == TypeId::bool_) {
      subject.is_there = result;
      // A condition's temporaries die with it, but these must last to the end of the statement.
      if (b.managed_temporaries != 0 || b.block_temporaries != 0) subject.is_there = b.keep(result, subject.statements);
    } else {
      test_optional_value(b, result, subject);
    }
  } else if (expr.absence == Absence::optional) {
    test_optional_value(b, lower_value(f, expr.subject), subject);
  } else if (expr.absence == Absence::pointer) {
    test_pointer(b, lower_value(f, expr.subject), subject);
  } else {
    test_handle(f, expr.subject, ir::Extent::block, subject);
  }

  const NodeId binding = expr.error == hir::LocalId::none ? NodeId::none : b.let(f.local(expr.error), error);
  NodeId clause = lower_clause(f, expr.clause, error);
  if (binding != NodeId::none) clause = b.prepend(binding, clause);
  const NodeId is_absent = b.unary(UnaryOp::logical_not, subject.is_there);
  if (type == TypeId::void_ || type == TypeId::never) {
    return b.sequence(subject.statements, b.branch(TypeId::void_, is_absent, clause, unwanted_payload(b, subject)));
  }
  const NodeId success = or_result(b, subject, expr, type);
  if (f.type_of(expr.clause) != TypeId::never) {
    return b.sequence(subject.statements, b.branch(type, subject.is_there, success, clause));
  }
  subject.statements.push_back(b.branch(TypeId::void_, is_absent, clause));
  return b.sequence(subject.statements, success);
}

NodeId return_failure(Frame& f) { return f.b.return_value(f.b.add(Op::zero, f.exit.result)); }

NodeId lower_fail(Frame& f, hir::Fail statement) {
  Builder& b = f.b;
  const auto fresh = f.body[statement.error].node.try_as<hir::Format>();
  if (fresh && fresh->macro == hir::Format::Macro::error) {
    const At at(b, f.body[statement.error].span.begin);
    return b.sequence(lower_error(f, *fresh, f.exit.error_slot), return_failure(f));
  }
  return b.sequence(b.assign(b.deref(f.exit.error_slot), lower_value(f, statement.error)), return_failure(f));
}

}  // namespace dz::lower
