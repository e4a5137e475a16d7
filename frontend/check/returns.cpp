// `return`, with a value, with an error, or bare after `or`.
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/inference.h"
#include "frontend/check/threads.h"
#include "frontend/check/waiting.h"

namespace dz::check {
namespace {

bool can_return(const Context& c, Span span) {
  if (c.frame.in_defer) {
    c.error(Code::BadJump, span, "`return` cannot leave a `defer`");
    return false;
  }
  if (c.frame.in_pass) {
    report_jump_out_of_pass(c, span, "return");
    return false;
  }
  switch (c.frame.of) {
    case Frame::Of::function: return true;
    case Frame::Of::initializer: c.error(Code::BadJump, span, "`return` is not inside a function"); break;
    case Frame::Of::base_arguments:
      c.error(Code::ReturnInBaseArguments, span, "the arguments of a base initialiser cannot `return`")
          .note("a constructor always builds its base");
      break;
    case Frame::Of::field_bindings:
      if (c.unbound_fields.empty()) return true;
      report_unbound_fields(c, span);
      break;
  }
  return false;
}

ExprId failed_return(Context& c, Span span) { return c.add(hir::Invalid{}, TypeId::never, span); }

bool is_error(const Context& c, TypeId type) {
  return is_instance(c, without_references(c, type), c.program.lang.error);
}

// Whether returning `value` makes the function fail.
bool is_failure(const Context& c, ExprId value) {
  if (!c.frame.is_fallible || !is_error(c, c.type_of(value))) return false;
  return c.kind_of(value) == hir::Kind::format || c.frame.result == TypeId::none || !converts(c, value, c.frame.result);
}

// The first `return` of a closure settles a result type that inference left open.
void settle_result(Context& c, Argument& returned) {
  const bool is_typed = waiting_of(c, returned.node) == Waiting::no && !is_group(c, returned.node);
  if (is_typed && is_failure(c, checked(c, returned, TypeId::none))) return;
  const TypeId result = c.frame.solve_result(returned);
  if (result != TypeId::never) c.frame.result = result;
}

ExprId return_nothing(Context& c, Span span) {
  if (c.frame.result == TypeId::none) c.frame.result = TypeId::void_;
  if (c.frame.result != TypeId::void_ && !c.is_poisoned(c.frame.result)) {
    c.error(Code::TypeMismatch, span, "`return` needs a value of type `{0}` here", c.frame.result);
  }
  return c.add(hir::Return{ExprId::none}, TypeId::never, span);
}

}  // namespace

ExprId check_return(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  Argument returned{.node = c.tree.as<syntax::Return>(node).value};
  if (!can_return(c, span)) {
    if (returned.node != NodeId::none) check_unusable(c, returned.node);
    return failed_return(c, span);
  }
  if (returned.node == NodeId::none) return return_nothing(c, span);
  if (c.frame.result == TypeId::none) settle_result(c, returned);
  const TypeId result = c.frame.result;
  const ExprId value = checked(c, returned, result == TypeId::void_ ? TypeId::none : result);
  if (is_failure(c, value)) {
    return c.add(hir::Fail{convert(c, value, without_references(c, c.type_of(value)))}, TypeId::never, span);
  }
  if (c.type_of(value) == TypeId::never) return value;
  if (result != TypeId::void_) return c.add(hir::Return{convert(c, value, result)}, TypeId::never, span);
  if (!c.is_poisoned(value)) {
    c.error(Code::TypeMismatch, c.span_of(value), "this function has no result, so `return` takes no value")
        .help(c.type_of(value) == TypeId::void_ ? "make this a statement of its own, before the `return`"
                                                : c.words("to return it, declare the result `{0}`", c.type_of(value)));
  }
  return failed_return(c, span);
}

ExprId check_propagation(Context& c, Span span, bool after_fallible_call) {
  if (!can_return(c, span)) return failed_return(c, span);
  if (c.frame.is_fallible && after_fallible_call) return c.add(hir::Propagate{}, TypeId::never, span);
  if (c.frame.result == TypeId::none) c.frame.result = TypeId::void_;
  const TypeId result = c.frame.result;
  if (c.is_poisoned(result)) return failed_return(c, span);
  if (after_fallible_call) {
    c.error(Code::CannotPropagate, span, "`or return` passes the error on, but this function cannot fail")
        .help("declare its result with `!->`, or drop the error: `or { ignore; return ... }`");
  } else if (c.frame.is_fallible) {
    c.error(Code::CannotPropagate, span, "`or return` has no error to pass on here")
        .help("make one: `or return error(\"...\")`");
  } else if (result == TypeId::void_) {
    return return_nothing(c, span);
  } else if (is_optional(c, result) || is_pointer(c, result)) {
    return c.add(hir::Return{c.add(hir::Empty{}, result, span)}, TypeId::never, span);
  } else {
    c.error(Code::CannotPropagate, span, "`or return` has no `{0}` to return", result)
        .help("give one: `or return value`");
  }
  return failed_return(c, span);
}

}  // namespace dz::check
