#include "frontend/check/waiting.h"

#include <numeric>

#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/foreign_flags.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/declare/members.h"
#include "frontend/declare/scalars.h"

namespace dz::check {
namespace {

using Kind = syntax::NodeKind;

// The expression that gives a block its value.
NodeId tail_of(const Context& c, NodeId node) {
  node = without_parens(c.tree, node);
  const auto block = c.tree.try_as<syntax::Block>(node);
  return block && !block->statements.empty() ? tail_of(c, c.tree[block->statements].back()) : node;
}

llvm::ArrayRef<NodeId> parts_of(const Context& c, NodeId node) {
  if (const auto tuple = c.tree.try_as<syntax::Tuple>(node)) return c.tree[tuple->elements];
  return c.tree[c.tree.as<syntax::Array>(node).elements];
}

Waiting waiting_of_path(const Context& c, NodeId node) {
  using EntityKind = declare::Entity::Kind;
  const declare::Entity entity = peek_path(c, node);
  switch (entity.kind) {
    case EntityKind::constant: {
      const declare::Const& constant = c.program.constants[entity.constant()];
      if (!constant.is_untyped) return Waiting::no;
      return constant.untyped.is_float ? Waiting::floating : Waiting::integer;
    }
    case EntityKind::function: {
      const bool is_open = c.program.functions[entity.function()].own_generics != 0 &&
                           c.tree[c.tree.as<syntax::Path>(node).segments].back().type_args.empty();
      return is_open ? Waiting::function : Waiting::no;
    }
    case EntityKind::variant: return entity.type == TypeId::none ? Waiting::contextual : Waiting::no;
    default: return Waiting::no;
  }
}

Waiting waiting_of_number(Context& c, NodeId node) {
  const Waiting waiting = waiting_of(c, node);
  return is_untyped_number(waiting) ? waiting : Waiting::no;
}

Waiting waiting_of_binary(Context& c, syntax::Binary binary) {
  if (binary.op >= BinaryOp::equal) return Waiting::no;
  if (is_shift(binary.op)) return waiting_of_number(c, binary.left);
  // The right side first: it is the short one in a long chain.
  const Waiting right = waiting_of_number(c, binary.right);
  return right == Waiting::no ? right : std::min(right, waiting_of_number(c, binary.left));
}

// Branches wait only if all wait for the same sort of type.
Waiting waiting_of_arms(Context& c, llvm::ArrayRef<NodeId> arms) {
  Waiting all = Waiting::diverging;
  for (const NodeId arm : arms) {
    const NodeId tail = tail_of(c, arm);
    if (c.tree.is<syntax::Block>(tail) || is_group(c, tail)) return Waiting::no;
    const Waiting one = waiting_of(c, tail);
    if (one == Waiting::no || one == Waiting::function) return Waiting::no;
    const bool agrees = one == all || (is_untyped_number(one) && is_untyped_number(all));
    if (!agrees && std::max(one, all) != Waiting::diverging) return Waiting::no;
    all = std::min(all, one);
  }
  return all;
}

Waiting waiting_of_parts(Context& c, llvm::ArrayRef<NodeId> parts) {
  if (parts.empty()) return Waiting::contextual;
  Waiting least = Waiting::diverging;
  Waiting most = Waiting::no;
  for (const NodeId part : parts) {
    const Waiting one = waiting_of(c, part);
    least = std::min(least, one);
    most = std::max(most, one);
  }
  return least == Waiting::no && most != Waiting::no ? Waiting::partly : least;
}

Waiting waiting_of_composite(Context& c, NodeId node) {
  if (const auto binary = c.tree.try_as<syntax::Binary>(node)) return waiting_of_binary(c, *binary);
  if (const auto branch = c.tree.try_as<syntax::If>(node)) {
    if (branch->otherwise == NodeId::none) return Waiting::no;
    return waiting_of_arms(c, {branch->then_block, branch->otherwise});
  }
  const auto choice = c.tree.try_as<syntax::Switch>(node);
  if (!choice) return waiting_of_parts(c, parts_of(c, node));
  llvm::SmallVector<NodeId, 8> arms;
  for (const NodeId arm : c.tree[choice->cases]) {
    if (const auto labelled = c.tree.try_as<syntax::Case>(arm)) arms.push_back(labelled->body);
  }
  if (choice->default_block != NodeId::none) arms.push_back(choice->default_block);
  return waiting_of_arms(c, arms);
}

Waiting remembered_waiting_of(Context& c, NodeId node) {
  if (const auto known = c.waiting_kinds.find(node); known != c.waiting_kinds.end()) return known->second;
  const Waiting waiting = waiting_of_composite(c, node);
  c.waiting_kinds[node] = waiting;
  return waiting;
}

// Most operators have a right operand that is plainly typed, and are not worth remembering.
Waiting waiting_of_operator(Context& c, NodeId node) {
  switch (c.tree.kind(c.tree.as<syntax::Binary>(node).right)) {
    case Kind::Member:
    case Kind::Call:
    case Kind::Index:
    case Kind::Cast: return waiting_of_composite(c, node);
    default: return remembered_waiting_of(c, node);
  }
}

bool group_could_be(Context& c, NodeId node, TypeId type) {
  const Type& shape = c.types[type];
  if (const auto borrowed = c.tree.try_as<syntax::Borrow>(node)) {
    if (!shape.is_address()) return false;
    const TypeKind target = target_kind(c, type);
    return target == TypeKind::trait ||
           could_be(c, borrowed->operand, target == TypeKind::slice ? type : shape.inner());
  }
  const llvm::ArrayRef<NodeId> parts = parts_of(c, node);
  if (c.tree.is<syntax::Tuple>(node)) {
    return shape.kind == TypeKind::tuple && shape.args.size() == parts.size() &&
           std::ranges::equal(parts, shape.args, [&](NodeId part, TypeId wanted) { return could_be(c, part, wanted); });
  }
  const bool is_view = target_kind(c, type) == TypeKind::slice;
  if (!is_view && (shape.kind != TypeKind::array || shape.length != parts.size())) return false;
  const TypeId element = is_view ? slice_element(c, type) : shape.inner();
  return llvm::all_of(parts, [&](NodeId part) { return could_be(c, part, element); });
}

bool contextual_could_be(const Context& c, NodeId node, TypeId type) {
  if (c.tree.is<syntax::NullLiteral>(node))
    return is_pointer(c, type) || is_handle(c, type) || is_function_pointer(c, type);
  if (const auto literal = c.tree.try_as<syntax::StructLiteral>(node)) node = literal->type;
  if (const auto dot = c.tree.try_as<syntax::DotName>(node)) {
    return find_member(c.program, type, dot->name.id).kind == declare::Member::Kind::variant;
  }
  return !c.tree.is<syntax::Path>(node) || is_instance(c, type, peek_path(c, node).qualifier);
}

// The type of one of `exprs` that all the others convert to, or none.
TypeId common_type(const Context& c, llvm::ArrayRef<ExprId> exprs, llvm::ArrayRef<uint32_t> order) {
  TypeId common = TypeId::never;
  for (const uint32_t index : order) {
    const ExprId expr = exprs[index];
    if (common == TypeId::never || !converts_cleanly(c, expr, common)) common = seen_type(c, expr);
  }
  const auto fits = [&](ExprId expr) { return converts_cleanly(c, expr, common); };
  return llvm::all_of(exprs, fits) ? common : TypeId::none;
}

void report_disagreement(const Context& c, llvm::ArrayRef<ExprId> exprs, llvm::ArrayRef<uint32_t> order) {
  const ExprId first = exprs[*llvm::find_if(order, [&](uint32_t i) { return c.type_of(exprs[i]) != TypeId::never; })];
  const TypeId type = seen_type(c, first);
  const ExprId odd = *llvm::find_if(exprs, [&](ExprId expr) { return !converts_cleanly(c, expr, type); });
  report_mismatch(c, odd, type).also(blamed_span(c, first), c.words("this is `{0}`, and the two must agree", type));
}

// Settles the type of siblings that have been checked.
TypeId agreed_type(const Context& c, llvm::ArrayRef<ExprId> exprs, llvm::ArrayRef<uint32_t> order, TypeId wanted) {
  if (llvm::any_of(exprs, [&](ExprId expr) { return c.is_poisoned(expr); })) return TypeId::error;
  if (llvm::all_of(exprs, [&](ExprId expr) { return c.type_of(expr) == TypeId::never; })) return TypeId::never;
  const auto suits = [&](ExprId expr) { return wanted != TypeId::none && converts_cleanly(c, expr, wanted); };
  if (llvm::all_of(exprs, suits)) return wanted;
  if (const TypeId common = common_type(c, exprs, order); common != TypeId::none) return common;
  if (llvm::any_of(exprs, [&](ExprId expr) { return c.type_of(expr) != TypeId::never && suits(expr); })) return wanted;
  report_disagreement(c, exprs, order);
  return TypeId::error;
}

// Converts the value of a block inside it, while the block's locals are alive.
ExprId convert_arm(Context& c, ExprId arm, TypeId type) {
  auto block = c.try_as<hir::Block>(arm);
  if (!block || block->value == ExprId::none || c.type_of(arm) == type) return convert(c, arm, type);
  block->value = convert_arm(c, block->value, type);
  return c.add(*block, c.type_of(block->value), c.span_of(arm));
}

}  // namespace

Waiting waiting_of(Context& c, NodeId node) {
  const syntax::Tree& tree = c.tree;
  switch (tree.kind(node)) {
    case Kind::IntLiteral:
      return tree.as<syntax::IntLiteral>(node).suffix == NameId::none ? Waiting::integer : Waiting::no;
    case Kind::FloatLiteral:
      return tree.as<syntax::FloatLiteral>(node).suffix == NameId::none ? Waiting::floating : Waiting::no;
    case Kind::StringLiteral: return Waiting::text;
    case Kind::Closure: return Waiting::function;
    case Kind::NoneLiteral:
    case Kind::NullLiteral:
    case Kind::DotName: return Waiting::contextual;
    case Kind::StructLiteral:
      return tree.is<syntax::DotName>(tree.as<syntax::StructLiteral>(node).type) ? Waiting::contextual : Waiting::no;
    case Kind::Return:
    case Kind::Break:
    case Kind::Continue:
    case Kind::Unreachable: return Waiting::diverging;
    case Kind::FormatCall:
      return tree.as<syntax::FormatCall>(node).macro.id == NameId::panic ? Waiting::diverging : Waiting::no;
    case Kind::Path: return waiting_of_path(c, node);
    case Kind::Paren: return waiting_of(c, tree.as<syntax::Paren>(node).inner);
    case Kind::Borrow: return waiting_of(c, tree.as<syntax::Borrow>(node).operand);
    case Kind::Unary: return waiting_of_number(c, tree.as<syntax::Unary>(node).operand);
    case Kind::Block: return waiting_of_arms(c, node);
    case Kind::Binary: return waiting_of_operator(c, node);
    case Kind::If:
    case Kind::Switch:
    case Kind::Tuple:
    case Kind::Array: return remembered_waiting_of(c, node);
    default: return Waiting::no;
  }
}

bool is_group(Context& c, NodeId node) {
  node = without_parens(c.tree, node);
  if (const auto borrowed = c.tree.try_as<syntax::Borrow>(node)) {
    return is_group(c, borrowed->operand) || waiting_of(c, borrowed->operand) != Waiting::no;
  }
  return c.tree.is<syntax::Tuple>(node) || c.tree.is<syntax::Array>(node);
}

ExprId check_early(Context& c, NodeId node, TypeId wanted) {
  node = without_parens(c.tree, node);
  const ExprId expr = check_expr(c, node, wanted);
  c.checked_early[node] = expr;
  return expr;
}

TypeId fallback_type(Context& c, NodeId node, TypeId text) {
  node = without_parens(c.tree, node);
  if (!is_group(c, node)) {
    switch (waiting_of(c, node)) {
      case Waiting::no: return seen_type(c, check_early(c, node));
      case Waiting::floating: return TypeId::f64;
      case Waiting::integer: return TypeId::i32;
      case Waiting::text: return text;
      default: return TypeId::none;
    }
  }
  if (const auto borrowed = c.tree.try_as<syntax::Borrow>(node)) {
    const TypeId target = fallback_type(c, borrowed->operand, text);
    return target == TypeId::none ? target : c.types.reference(target, borrowed->is_mutable);
  }
  const llvm::ArrayRef<NodeId> parts = parts_of(c, node);
  if (parts.empty()) return TypeId::none;
  if (c.tree.is<syntax::Array>(node)) {
    const NodeId leader = *std::ranges::min_element(parts, {}, [&](NodeId part) { return waiting_of(c, part); });
    TypeId element = fallback_type(c, leader, text);
    if (element == TypeId::none) return element;
    const bool has_none = llvm::any_of(parts, [&](NodeId part) { return c.tree.is<syntax::NoneLiteral>(part); });
    if (has_none && !is_optional(c, element)) element = c.types.optional(element);
    return c.types.array(element, parts.size());
  }
  TypeList types;
  for (const NodeId part : parts) types.push_back(fallback_type(c, part, text));
  return llvm::is_contained(types, TypeId::none) ? TypeId::none : c.types.tuple(types);
}

bool could_be(Context& c, NodeId node, TypeId type) {
  node = without_parens(c.tree, node);
  if (c.is_poisoned(type)) return true;
  const TypeId payload = without_optionals(c, type);
  if (joins_flags(c, node, payload)) return true;
  if (is_group(c, node)) return group_could_be(c, node, payload);
  switch (waiting_of(c, node)) {
    case Waiting::no:
    case Waiting::partly: return converts(c, check_early(c, node), type);
    case Waiting::floating: return is_float(payload);
    case Waiting::integer: {
      if (c.tree.is<syntax::Path>(node) &&
          enumerator_value(c.program.constants[peek_path(c, node).constant()], payload))
        return true;
      const auto number = untyped_value(c, node);
      return is_number(payload) && (!number || typed_as(c.program, *number, payload));
    }
    case Waiting::text: return takes_string_literal(c, payload);
    case Waiting::function: {
      const Type& function = c.types[payload];
      const auto closure = c.tree.try_as<syntax::Closure>(node);
      if (!closure) return function.kind == TypeKind::function;
      return function.is_closure && function.parameters().size() == c.tree[closure->signature].params.size;
    }
    case Waiting::contextual:
      return c.tree.is<syntax::NoneLiteral>(node) ? payload != type : contextual_could_be(c, node, payload);
    case Waiting::diverging: return true;
  }
  return false;
}

TypeId check_siblings(Context& c, llvm::ArrayRef<NodeId> nodes, TypeId wanted, llvm::MutableArrayRef<ExprId> results,
                      llvm::function_ref<ExprId(size_t, TypeId)> check) {
  if (wanted == TypeId::void_) {
    for (size_t i = 0; i < nodes.size(); ++i) results[i] = check(i, wanted);
    const bool diverges = llvm::all_of(results, [&](ExprId arm) { return c.type_of(arm) == TypeId::never; });
    return diverges ? TypeId::never : TypeId::void_;
  }
  llvm::SmallVector<uint32_t, 8> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  if (wanted == TypeId::none) {
    llvm::SmallVector<Waiting, 8> kinds;
    for (const NodeId node : nodes) kinds.push_back(waiting_of(c, tail_of(c, node)));
    const auto sooner = [&](uint32_t a, uint32_t b) { return std::tie(kinds[a], a) < std::tie(kinds[b], b); };
    llvm::sort(order, sooner);
  }
  TypeId leading = wanted;
  for (const uint32_t index : order) {
    TypeId hint = leading;
    const bool is_none = c.tree.is<syntax::NoneLiteral>(tail_of(c, nodes[index]));
    if (is_none && hint != TypeId::none && !is_optional(c, hint) && !is_pointer(c, hint)) {
      hint = c.types.optional(without_references(c, hint));
    }
    results[index] = check(index, hint);
    const TypeId type = seen_type(c, results[index]);
    if (leading == TypeId::none && type != TypeId::never && type != TypeId::void_) leading = type;
  }
  const TypeId type = agreed_type(c, results, order, wanted);
  for (ExprId& result : results) result = convert_arm(c, result, type);
  return type;
}

}  // namespace dz::check
