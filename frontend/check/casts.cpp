// `value as T`.
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign_flags.h"
#include "frontend/check/places.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

enum class Safety : uint8_t { impossible, safe, unsafe };

bool is_scalar(const Context& c, TypeId type) {
  return is_number(type) || type == TypeId::bool_ || type == TypeId::char_ || is_enum(c.program, type);
}

// It is an address and nothing more.
bool is_one_word(const Context& c, TypeId address) {
  const TypeKind target = target_kind(c, address);
  return target != TypeKind::str && target != TypeKind::slice && target != TypeKind::trait;
}

Safety pointer_cast(const Context& c, TypeId from, TypeId to) {
  if (from == TypeId::usize) return is_one_word(c, to) ? Safety::unsafe : Safety::impossible;
  if (!c.types[from].is_address()) return Safety::impossible;
  // A length or a table cannot be made up.
  const bool keeps_target = c.types[from].inner() == c.types[to].inner();
  return keeps_target || is_one_word(c, to) ? Safety::unsafe : Safety::impossible;
}

Safety text_cast(const Context& c, TypeId from, TypeId to) {
  const TypeId bytes = slice_of(c, TypeId::u8, false);
  const bool to_cstr = to == c.types.reference(TypeId::cstr, false);
  if (is_text(from) && to == bytes) return Safety::safe;
  if (to == TypeId::text && target_kind(c, from) == TypeKind::cstr)
    return is_pointer(c, from) ? Safety::unsafe : Safety::safe;
  if (to == TypeId::text && (from == bytes || weakens(c, from, bytes))) return Safety::unsafe;
  if (to_cstr && is_pointer(c, from) && c.types[from].inner() == TypeId::u8) return Safety::unsafe;
  return Safety::impossible;
}

Safety safety_of(const Context& c, TypeId from, TypeId to) {
  if (is_pointer(c, to)) return pointer_cast(c, from, to);
  if (is_reference(c, to)) return text_cast(c, from, to);
  if (is_optional(c, to) && is_integer(from) && is_enum(c.program, c.types[to].inner())) return Safety::safe;
  const bool is_listed = (is_integer(to) && is_scalar(c, from)) || (is_float(to) && is_number(from)) ||
                         (to == TypeId::char_ && is_integer(from)) || (to == TypeId::usize && is_pointer(c, from));
  return is_listed ? Safety::safe : Safety::impossible;
}

void report_bad_cast(const Context& c, TypeId from, TypeId to, Span span) {
  Diagnostic& diagnostic = c.error(Code::BadCast, span, "`{0}` cannot be cast to `{1}`", from, to);
  if (to == TypeId::bool_ && is_number(from)) {
    diagnostic.help("compare it with zero: `!= 0`");
  } else if (is_enum(c.program, to) && is_integer(from)) {
    diagnostic.help(c.words("not every number is a variant: `as {0}?` gives `none` for the others", to));
  } else if (is_text(from) && target_kind(c, to) == TypeKind::cstr) {
    diagnostic.help("only a literal is followed by a zero byte: copy it with `String(s)`, then call `as_cstr()`");
  } else if (is_pointer(c, from) && is_reference(c, to)) {
    diagnostic.help("test the pointer with `or` or `if let`");
  }
}

// The target does not type a number, but it does give `null` a type.
ExprId check_cast_operand(Context& c, NodeId node, TypeId to) {
  node = without_parens(c.tree, node);
  if (joins_flags(c, node, to)) return check_flags(c, node, to);
  if (const auto number = untyped_value(c, node))
    return check_untyped(c, *number, type_under_cast(*number), c.tree.span(node));
  const bool needs_target = c.tree.is<syntax::NullLiteral>(node) || c.tree.is<syntax::StringLiteral>(node);
  const ExprId operand = check_expr(c, node, needs_target || c.is_poisoned(to) ? to : TypeId::none);
  const TypeId type = c.type_of(operand);
  const TypeId target = without_references(c, type);
  const bool is_read = is_scalar(c, target) || is_reference(c, target) || is_pointer(c, target);
  return is_read && !is_pointer(c, to) && type != to ? look_through(c, operand) : operand;
}

}  // namespace

ExprId check_cast(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  const auto cast = c.tree.as<syntax::Cast>(node);
  const TypeId to = resolve_type(c.site(), cast.type);
  const ExprId operand = check_cast_operand(c, cast.operand, to);
  if (c.is_poisoned(to) || c.is_poisoned(operand)) return c.invalid(span);
  const TypeId from = strongest_type(c, operand);
  if (from == to && is_scalar(c, to)) return is_place(c, operand) ? c.add(hir::Cast{operand}, to, span) : operand;
  if (from == to || (is_reference(c, from) && weakens(c, from, to))) return convert(c, operand, to);
  const Safety safety = safety_of(c, from, to);
  if (safety == Safety::impossible) {
    report_bad_cast(c, from, to, span);
    return c.invalid(span);
  }
  if (safety == Safety::unsafe && !c.in_unsafe)
    require_unsafe(c, span, c.words("a cast from `{0}` to `{1}`", from, to));
  return c.add(hir::Cast{strongest_value_of(c, operand)}, to, span);
}

}  // namespace dz::check
