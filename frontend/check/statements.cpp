// Blocks, `let`, assignment and `defer`.
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/check/bindings.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using Kind = syntax::NodeKind;

// `value` has been read.
void bind_pattern(Context& c, NodeId pattern, ExprId value, Span span, Statements& out);

void bind_tuple_pattern(Context& c, NodeId pattern, ExprId value, Span span, Statements& out) {
  const llvm::ArrayRef<NodeId> parts = c.tree[c.tree.as<syntax::TuplePattern>(pattern).elements];
  if (is_thin_reference(c, c.type_of(value))) value = value_of(c, look_through(c, value));
  const Type& shape = c.types[c.type_of(value)];
  if (shape.kind != TypeKind::tuple || shape.args.size() != parts.size()) {
    if (!shape.has_error) {
      c.error(Code::TypeMismatch, c.tree.span(pattern),
              "this pattern takes apart a tuple of {0}, but the value is `{1}`", counted(parts.size(), "part"),
              c.type_of(value));
    }
    for (const NodeId part : parts) bind_pattern(c, part, c.invalid(span), span, out);
    return;
  }
  const LocalId whole = declare_hidden(c, c.type_of(value), span);
  out.push_back(c.add(hir::Let{whole, value}, TypeId::void_, span));
  for (uint32_t index = 0; index < parts.size(); ++index) {
    const Span part_span = c.tree.span(parts[index]);
    const ExprId part = c.add(hir::Field{use_local(c, whole, part_span), index}, shape.args[index], part_span);
    bind_pattern(c, parts[index], value_of(c, part), span, out);
  }
}

void bind_pattern(Context& c, NodeId pattern, ExprId value, Span span, Statements& out) {
  if (c.tree.is<syntax::TuplePattern>(pattern)) {
    bind_tuple_pattern(c, pattern, value, span, out);
    return;
  }
  const syntax::Binding binding = binding_of(c, pattern);
  if (is_discard(binding)) {
    out.push_back(value);
    return;
  }
  const LocalId local = declare_local(c, binding.name, c.type_of(value), Locals::Origin::let,
                                      binding.mode == syntax::BindingMode::mutable_value);
  if (c.kind_of(value) == hir::Kind::closure && !c.body.locals[local].is_mut) c.closure_locals[local] = value;
  out.push_back(c.add(hir::Let{local, value}, TypeId::void_, span));
}

// Has the written type even if the expression has not, because it was reported or never completes.
ExprId initial_value(Context& c, syntax::Let let, Span span) {
  if (let.type == NodeId::none) {
    if (let.value != NodeId::none) return storable_value_of(c, check_expr(c, let.value));
    if (c.tree.is<syntax::Error>(let.pattern)) return c.invalid(span);
    c.error(Code::NeedsContext, span, "a `let` needs a type or a value");
    return c.invalid(span);
  }
  const TypeId type = resolve_type(c.site(), let.type);
  const ExprId value = let.value == NodeId::none ? default_value(c, type, span) : check_as(c, let.value, type);
  if (c.type_of(value) == type) return value;
  return c.add(hir::Block{{}, value}, type, c.span_of(value));
}

void check_let(Context& c, NodeId node, Statements& out) {
  const auto let = c.tree.as<syntax::Let>(node);
  const Span span = c.tree.span(node);
  bind_pattern(c, let.pattern, initial_value(c, let, span), span, out);
}

// `int* p = q` and `auto& x = y` parse as assignments to an operator's result. The name is declared, as was meant.
bool report_cpp_declaration(Context& c, syntax::Assign assign) {
  const auto binary = c.tree.try_as<syntax::Binary>(assign.place);
  if (!binary || assign.is_compound || (binary->op != BinaryOp::multiply && binary->op != BinaryOp::bit_and))
    return false;
  const Ident name = sole_name(c.tree, binary->right);
  if (!c.tree.is<syntax::Path>(binary->left) || !name.present() ||
      find_variable(c, name.id).kind != Variable::Kind::none)
    return false;
  c.error(Code::UnknownName, name.span, "cannot find `{0}` here", name.id)
      .help(c.words("a declaration starts with `let`, and its type follows the name: `let {0}: {1}Type = ...`", name.id,
                    binary->op == BinaryOp::multiply ? "^" : "&"));
  check_unusable(c, assign.value);
  declare_local(c, name, TypeId::error, Locals::Origin::let, true);
  return true;
}

ExprId check_assign(Context& c, NodeId node) {
  const auto assign = c.tree.as<syntax::Assign>(node);
  const Span span = c.tree.span(node);
  if (report_cpp_declaration(c, assign)) return c.invalid(span);
  const ExprId written = check_expr(c, assign.place);
  ExprId place = referent_of(c, written);
  const bool seems_to_aim = place != written && c.tree.is<syntax::Borrow>(assign.value) && !is_writable(c, place);
  if (seems_to_aim || is_object(c, c.type_of(place))) {
    c.error(Code::NotWritable, c.span_of(place), "cannot assign to {0}", quoted(c, place))
        .label(c.words("its type is `{0}`", seen_type(c, written)))
        .note("a reference cannot be re-aimed, as a pointer can: assigning to one writes its target");
    place = c.invalid(span);
  } else if (!require_writable(c, place, "assign to")) {
    place = c.invalid(span);
  }
  if (assign.is_compound) return check_compound_assign(c, node, place);
  return c.add(hir::Assign{place, check_as(c, assign.value, c.type_of(place))}, TypeId::void_, span);
}

ExprId check_defer(Context& c, NodeId node) {
  const NodeId statement = c.tree.as<syntax::Defer>(node).statement;
  const llvm::SaveAndRestore in_defer(c.frame.in_defer, true);
  const llvm::SaveAndRestore first_loop(c.frame.first_loop, static_cast<uint32_t>(c.loops.size()));
  const Locals::Scope scope(c.locals);
  Statements inside;
  check_statement(c, statement, inside);
  const bool is_block = inside.size() == 1 && c.kind_of(inside.front()) == hir::Kind::block;
  const ExprId deferred = is_block ? inside.front() : make_block(c, inside, c.tree.span(statement));
  return c.add(hir::Defer{deferred}, TypeId::void_, c.tree.span(node));
}

bool is_expression(Kind kind) {
  return kind != Kind::Let && kind != Kind::Assign && kind != Kind::Defer && kind != Kind::Ignore &&
         !syntax::is_item(kind);
}

bool diverges(const Context& c, llvm::ArrayRef<ExprId> statements) {
  return llvm::any_of(statements, [&](ExprId statement) { return c.type_of(statement) == TypeId::never; });
}

// Ends a block whose value is used with its last expression.
ExprId finish_with_value(Context& c, Statements& statements, NodeId last, TypeId wanted, Span span) {
  ExprId value = check_expr(c, last, wanted);
  const TypeId type = c.type_of(value);
  if (type == TypeId::void_ || type == TypeId::never || diverges(c, statements)) {
    statements.push_back(as_statement(c, value));
    return make_block(c, statements, span);
  }
  value = wanted != TypeId::none && converts_cleanly(c, value, wanted) ? convert(c, value, wanted) : value_of(c, value);
  return c.add(hir::Block{c.body.expr_lists.add(statements), value}, c.type_of(value), span);
}

}  // namespace

ExprId as_statement(Context& c, ExprId expr) {
  // Merely naming a place moves nothing.
  if (!is_place(c, expr) || c.is_poisoned(expr) || is_plain(c.program, c.type_of(expr))) return expr;
  return borrow(c, expr, false, c.span_of(expr));
}

ExprId make_block(Context& c, llvm::ArrayRef<ExprId> statements, Span span) {
  const TypeId type = diverges(c, statements) ? TypeId::never : TypeId::void_;
  return c.add(hir::Block{c.body.expr_lists.add(statements), ExprId::none}, type, span);
}

void check_statement(Context& c, NodeId node, Statements& out) {
  switch (const Kind kind = c.tree.kind(node)) {
    case Kind::Let: check_let(c, node, out); break;
    case Kind::Assign: out.push_back(check_assign(c, node)); break;
    case Kind::Defer: out.push_back(check_defer(c, node)); break;
    default:
      if (is_expression(kind)) out.push_back(as_statement(c, check_expr(c, node, TypeId::void_)));
  }
}

ExprId check_block(Context& c, NodeId node, TypeId wanted, Statements opening) {
  const Span span = c.tree.span(node);
  const auto block = c.tree.try_as<syntax::Block>(node);
  if (!block) return c.invalid(span);
  const llvm::SaveAndRestore items(c.scope, block->has_items ? block_scope(c.program, c.tree.file, node) : c.scope);
  const llvm::SaveAndRestore in_unsafe(c.in_unsafe, c.in_unsafe || block->is_unsafe);
  const Locals::Scope scope(c.locals);
  llvm::ArrayRef<NodeId> nodes = c.tree[block->statements];
  Statements& statements = opening;
  if (node == c.constructor_body) nodes = check_opening_statements(c, nodes, statements);
  const bool has_value = wanted != TypeId::void_ && !nodes.empty() && is_expression(c.tree.kind(nodes.back()));
  for (const NodeId statement : nodes.drop_back(has_value ? 1 : 0)) check_statement(c, statement, statements);
  const ExprId checked =
      has_value ? finish_with_value(c, statements, nodes.back(), wanted, span) : make_block(c, statements, span);
  auto contents = c.body[checked].node.as<hir::Block>();
  contents.is_unsafe = block->is_unsafe;
  c.body.has_unsafe |= block->is_unsafe;
  c.body.exprs[checked].node = contents;
  return checked;
}

}  // namespace dz::check
