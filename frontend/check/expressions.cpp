// From the kind of a node to its rule.
#include "frontend/check/expressions.h"

#include <llvm/Support/SaveAndRestore.h>

#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/check/threads.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

ExprId check_size_query(Context& c, NodeId node) {
  const auto query = c.tree.as<syntax::TypeQuery>(node);
  const TypeId type = resolve_type(c.site(), query.type, declare::TypeUse::argument);
  return *type_query(c, type, query.query == NameId::sizeof_ ? NameId::size : NameId::align, c.tree.span(node));
}

// `name = value` or `..value`, where only a plain expression can stand.
ExprId check_misplaced_argument(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  if (const auto named = c.tree.try_as<syntax::Named>(node)) {
    c.error(Code::BadNamedArgument, span, "an argument cannot be passed by name here");
    check_unusable(c, named->value);
  } else {
    c.error(Code::BadVariadic, span, "`..` passes a slice to a variadic parameter, and there is none here");
    check_unusable(c, c.tree.as<syntax::Spread>(node).value);
  }
  return c.invalid(span);
}

ExprId check_overload_pick(Context& c, NodeId node) {
  report_misplaced_pick(c, c.tree.span(node));
  return c.invalid(c.tree.span(node));
}

void note_surroundings(const Context& c, Span span, TypeId wanted) {
  Notes::Surroundings& around = c.notes->surroundings;
  if (c.notes->cursor < span.begin || c.notes->cursor > span.end) return;
  if (around.span.valid() && span.end - span.begin > around.span.end - around.span.begin) return;
  around = {span, wanted, {}};
  for (const NameId name : c.locals.names()) {
    if (c.tree.expansions.alias(name) == nullptr) around.locals.push_back(c.locals.find(name)->local);
  }
}

}  // namespace

ExprId check_expr(Context& c, NodeId node, TypeId wanted) {
  if (!c.checked_early.empty()) {
    if (const auto early = c.checked_early.find(node); early != c.checked_early.end()) {
      const ExprId expr = early->second;
      c.checked_early.erase(early);
      return expr;
    }
  }
  using enum syntax::NodeKind;
  const syntax::Tree& tree = c.tree;
  const Span span = tree.span(node);
  const llvm::SaveAndRestore lent(c.template_scope, template_scope_of(c.program, tree, node));
  if (c.notes != nullptr) note_surroundings(c, span, wanted);
  switch (tree.kind(node)) {
    case Path: return check_path(c, node, wanted);
    case SelfValue: return check_self(c, span);
    case IntLiteral:
    case FloatLiteral: return check_number(c, node, wanted);
    case CharLiteral: return c.add(hir::Scalar{tree.as<syntax::CharLiteral>(node).code_point}, TypeId::char_, span);
    case BoolLiteral: return c.add(hir::Scalar{tree.as<syntax::BoolLiteral>(node).value}, TypeId::bool_, span);
    case StringLiteral: return check_string(c, node, wanted);
    case NullLiteral: return check_null(c, node, wanted);
    case NoneLiteral: return check_none(c, node, wanted);
    case DotName: return check_dot_name(c, node, wanted);
    case StructLiteral: return check_struct_literal(c, node, wanted);
    case Paren: return check_expr(c, tree.as<syntax::Paren>(node).inner, wanted);
    case Tuple: return check_tuple(c, node, wanted);
    case Array: return check_array(c, node, wanted);
    case Range: return check_range(c, node, wanted);
    case Unary: return check_unary(c, node, wanted);
    case Binary: return check_binary(c, node, wanted);
    case Cast: return check_cast(c, node);
    case Borrow: return check_borrow(c, node, wanted);
    case Deref: return check_deref(c, node);
    case Member: return check_member(c, node);
    case TupleIndex: return check_tuple_index(c, node);
    case Index: return check_index(c, node);
    case Call: return require_infallible(c, check_call(c, node, wanted));
    case OverloadPick: return check_overload_pick(c, node);
    case Named:
    case Spread: return check_misplaced_argument(c, node);
    case Closure: return check_closure(c, node, wanted);
    case FormatCall: return check_format(c, node);
    case WriteCall: return check_write(c, node);
    case ThreadCall: return check_thread_call(c, node);
    case ErrorCall: return check_error_call(c, node);
    case TypeQuery: return check_size_query(c, node);
    case Intrinsic: return check_intrinsic(c, node);
    case Or: return check_or(c, node, wanted);
    case Block: return check_block(c, node, wanted);
    case If: return check_if(c, node, wanted);
    case Switch: return check_switch(c, node, wanted);
    case While:
    case Loop: return check_while(c, node);
    case For: return check_for(c, node);
    case Break:
    case Continue: return check_jump(c, node);
    case Return: return check_return(c, node);
    case Unreachable: return c.add(hir::Unreachable{c.in_unsafe}, TypeId::never, span);
    case Ignore: return make_block(c, {}, span);
    default: return c.invalid(span);  // the parser has reported it
  }
}

ExprId check_as(Context& c, NodeId node, TypeId type) { return convert(c, check_expr(c, node, type), type); }

ExprId check_operand(Context& c, NodeId node, TypeId wanted) { return look_through(c, check_expr(c, node, wanted)); }

void check_unusable(Context& c, NodeId node) {
  if (const auto named = c.tree.try_as<syntax::Named>(node)) node = named->value;
  if (const auto spread = c.tree.try_as<syntax::Spread>(node)) node = spread->value;
  check_expr(c, node, TypeId::error);
}

}  // namespace dz::check
