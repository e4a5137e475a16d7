// `or` and `if let`, which take the value out of what may not have one.
#include "frontend/check/alignment.h"
#include "frontend/check/bindings.h"
#include "frontend/check/branches.h"
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/places.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using hir::Absence;

bool is_fallible(const Context& c, ExprId expr) {
  if (const auto call = c.try_as<hir::Call>(expr)) return c.program.functions[call->callee.function].is_fallible;
  const auto call = c.try_as<hir::CallValue>(expr);
  return call && c.types[c.type_of(call->function)].is_fallible;
}

struct Subject {
  Absence absence = Absence::optional;
  ExprId expr;                   // an optional is not read yet
  TypeId gives = TypeId::error;  // on success
};

Subject handle_subject(Context& c, ExprId expr, declare::Implemented handle) {
  const declare::Trait& nullable = c.program.traits[c.program.lang.nullable];
  const NameId name = c.program.associated_types[nullable.associated_types.front()].name;
  const TypeId target = associated_type(c.program, handle.self, handle.trait, name);
  return {Absence::handle, base_part(c, expr, handle.self), c.types.reference(target, is_writable(c, expr))};
}

Subject check_subject(Context& c, NodeId node, TypeId wanted, llvm::StringRef construct) {
  node = without_parens(c.tree, node);
  const ExprId written = c.tree.is<syntax::Call>(node) ? check_call(c, node, wanted) : check_expr(c, node);
  if (is_fallible(c, written)) return {Absence::failure, written, c.type_of(written)};
  const ExprId expr = look_through(c, written);
  const TypeId type = strongest_type(c, expr);
  const Type& shape = c.types[type];
  if (shape.has_error) return {.expr = expr};
  if (shape.kind == TypeKind::optional) return {Absence::optional, expr, shape.inner()};
  if (shape.kind == TypeKind::pointer && shape.inner() != TypeId::void_) {
    return {Absence::pointer, strongest_value_of(c, expr), c.types.reference(shape.inner(), shape.is_mut)};
  }
  const auto handle = implementations_of(c.program, type, c.program.lang.nullable);
  if (!handle.empty()) return handle_subject(c, expr, handle.front());
  Diagnostic& diagnostic =
      c.error(Code::CannotFail, c.span_of(expr), "`{0}` cannot take a value out of `{1}`", construct, type);
  if (shape.kind == TypeKind::pointer) {
    diagnostic.help("it has no target to give: compare it with `null`");
  } else if (type == TypeId::bool_ && construct == "or") {
    diagnostic.help("the logical operator is `||`");
  } else {
    diagnostic.label("this is always present")
        .note("only a fallible call, an optional, a pointer or a handle can be absent");
  }
  return {.expr = c.invalid(c.span_of(expr))};
}

LocalId bind_error(Context& c, NodeId binding, const Subject& subject) {
  if (binding == NodeId::none) return LocalId::none;
  if (subject.absence != Absence::failure && !c.is_poisoned(subject.expr)) {
    c.error(Code::BadOrClause, c.tree.span(binding), "there is no error to bind here")
        .also(c.span_of(subject.expr), c.words("this is `{0}`, not a call that can fail", c.type_of(subject.expr)));
  }
  return declare_binding(c, binding_of(c, binding), c.program.nominals[c.program.lang.error].self_type);
}

ExprId check_clause(Context& c, NodeId clause, const Subject& subject, TypeId wanted) {
  const Span span = c.tree.span(clause);
  const auto leaving = c.tree.try_as<syntax::Return>(clause);
  if (!leaving || leaving->value != NodeId::none) return check_expr(c, clause, wanted);
  if (c.is_poisoned(subject.expr)) return c.add(hir::Invalid{}, TypeId::never, span);
  return check_propagation(c, span, subject.absence == Absence::failure);
}

// The type of an `or` with this substitute, or none if it does not suit.
TypeId result_with(const Context& c, const Subject& subject, ExprId substitute) {
  if (converts(c, substitute, subject.gives)) return subject.gives;
  const Type& gives = c.types[subject.gives];
  if (gives.kind == TypeKind::reference) {
    const TypeId weakened = c.types.reference(gives.inner(), false);
    if (converts(c, substitute, weakened)) return weakened;
  }
  const bool reaches_target = subject.absence == Absence::pointer || subject.absence == Absence::handle;
  const bool can_copy = reaches_target && is_thin_reference(c, subject.gives) && is_plain(c.program, gives.inner());
  return can_copy && converts(c, substitute, gives.inner()) ? gives.inner() : TypeId::none;
}

// What a generic call on the left should give if the whole is to be a `wanted`.
TypeId wanted_of_subject(const Context& c, TypeId wanted) {
  if (wanted == TypeId::none || wanted == TypeId::void_ || c.types[wanted].is_address()) return TypeId::none;
  return c.is_poisoned(wanted) || is_optional(c, wanted) ? wanted : c.types.optional(wanted);
}

// Settles how the subject of an `if let` is held, and returns the type of what it hands to the binding.
TypeId hold_subject(Context& c, Subject& subject, syntax::Binding binding, bool& by_reference) {
  const bool writes = is_for_writing(binding);
  if (subject.absence == Absence::optional) {
    by_reference = is_discard(binding) || is_by_reference(binding);
    if (!by_reference && !is_owned(c, subject.expr) && !require_copyable(c, binding, subject.gives))
      return subject.gives;
    if (writes) require_writable(c, subject.expr, "bind `&mut` to the value of");
    if (is_by_reference(binding)) require_aligned(c, subject.expr);
    subject.expr = by_reference ? as_place(c, subject.expr) : value_of(c, subject.expr);
    return by_reference ? c.types.reference(subject.gives, writes) : subject.gives;
  }
  if (writes && !c.types[subject.gives].is_mut) {
    if (subject.absence == Absence::handle) {
      require_writable(c, subject.expr, "bind `&mut` to the target of");
    } else {
      c.error(Code::NotWritable, binding.name.span, "`{0}` cannot be bound as `&mut`", binding.name.id)
          .also(c.span_of(subject.expr), c.words("this has the type `{0}`", c.type_of(subject.expr)));
    }
    return TypeId::error;
  }
  const bool keeps_view = !is_by_reference(binding) && !is_thin_reference(c, subject.gives);
  if (writes || keeps_view) return subject.gives;
  if (subject.absence == Absence::pointer)
    subject.expr = convert(c, subject.expr, without_mut(c, c.type_of(subject.expr)));
  return without_mut(c, subject.gives);
}

}  // namespace

ExprId require_infallible(Context& c, ExprId call) {
  if (!is_fallible(c, call)) return call;
  c.error(Code::UnhandledFailure, c.span_of(call), "this call can fail, and nothing handles the failure")
      .help(c.frame.is_fallible ? "pass it on with `or return`, or handle it with `or { e -> ... }`"
                                : "handle it with `or { e -> ... }`, or give a substitute with `or value`");
  return c.invalid(c.span_of(call));
}

ExprId check_or(Context& c, NodeId node, TypeId wanted) {
  const auto written = c.tree.as<syntax::Or>(node);
  const Span span = c.tree.span(node);
  Subject subject = check_subject(c, written.operand, wanted_of_subject(c, wanted), "or");
  if (subject.absence == Absence::optional) subject.expr = value_of(c, subject.expr);
  const Locals::Scope scope(c.locals);
  const LocalId error = bind_error(c, written.error_binding, subject);
  if (wanted != TypeId::void_ && c.tree.is<syntax::Ignore>(written.clause)) {
    if (!c.is_poisoned(wanted)) {
      c.error(Code::IgnoreAsValue, c.tree.span(written.clause),
              "`or ignore` gives no value, so it must be a whole statement");
    }
    return c.invalid(span);
  }
  const TypeId gives = wanted == TypeId::void_ ? TypeId::void_ : subject.gives;
  const ExprId clause = check_clause(c, written.clause, subject, gives);
  hir::Or result{subject.absence, false, subject.expr, error, clause};
  if (gives == TypeId::void_) {
    result.clause =
        c.type_of(clause) <= TypeId::void_ ? clause : make_block(c, as_statement(c, clause), c.span_of(clause));
    return c.add(result, TypeId::void_, span);
  }
  const TypeId type = result_with(c, subject, clause);
  if (type == TypeId::none) {
    Diagnostic& diagnostic = report_mismatch(c, clause, gives, Code::BadOrClause);
    diagnostic.message = c.words("the clause of this `or` must give a substitute of type `{0}`, or leave", gives);
    return c.add(hir::Invalid{}, gives, span);
  }
  result.copies_target = is_reference(c, gives) && type == c.types[gives].inner();
  if (result.copies_target && !check_value_type(c.site(), span, type)) return c.invalid(span);
  result.clause = convert(c, clause, type);
  return c.add(result, c.is_poisoned(clause) ? TypeId::error : type, span);
}

ExprId check_binding_test(Context& c, NodeId binding_node, NodeId subject_node, llvm::StringRef construct, Span span,
                          llvm::function_ref<Branches(BoundBlock)> check_arms) {
  const syntax::Binding binding = binding_of(c, binding_node);
  Subject subject = check_subject(c, subject_node, TypeId::none, construct);
  if (subject.absence == Absence::failure) {
    c.error(Code::IfLetOnFallible, c.span_of(subject.expr), "`{0}` cannot take a call that can fail", construct)
        .help("handle the error with `or`");
    subject = {.expr = c.invalid(c.span_of(subject.expr))};
  }

  bool by_reference = false;
  const TypeId given = c.is_poisoned(subject.gives) ? TypeId::error : hold_subject(c, subject, binding, by_reference);
  LocalId bound = LocalId::none;
  const Branches arms = check_arms([&](NodeId block, TypeId hint) {
    const Locals::Scope scope(c.locals);
    Statements opening;
    // A view, or the payload of an optional, is bound as it is given.
    const bool reaches_target = subject.absence != Absence::optional && is_thin_reference(c, given);
    bound = reaches_target ? bind_given(c, binding, given, opening) : declare_binding(c, binding, given);
    return check_block(c, block, hint, std::move(opening));
  });
  const hir::IfLet result{subject.absence, by_reference, subject.expr, bound, arms.then, arms.otherwise};
  return c.add(result, arms.type, span);
}

ExprId check_if_let(Context& c, NodeId node, TypeId wanted) {
  const auto written = c.tree.as<syntax::If>(node);
  return check_binding_test(
      c, written.binding, written.condition, "if let", c.tree.span(node), [&](BoundBlock check_bound) {
        return check_branches(c, written, wanted, [&](TypeId hint) { return check_bound(written.then_block, hint); });
      });
}

}  // namespace dz::check
