// Numbers, text, `none`, `null`, tuples, arrays, ranges and default values.
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/fields.h"
#include "frontend/check/operands.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/evaluate.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/members.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using declare::UntypedNumber;

struct WrittenNumber {
  UntypedNumber value;
  NameId suffix;
};

std::optional<WrittenNumber> written_number(const Context& c, NodeId node) {
  if (const auto integer = c.tree.try_as<syntax::IntLiteral>(node)) {
    return WrittenNumber{declare::untyped_number(*integer), integer->suffix};
  }
  if (const auto real = c.tree.try_as<syntax::FloatLiteral>(node)) {
    return WrittenNumber{declare::untyped_number(*real), real->suffix};
  }
  return std::nullopt;
}

ExprId make_number(Context& c, const UntypedNumber& number, TypeId type, Span span) {
  const declare::Constant constant = number_as(c.site(), span, number, type);
  return constant.type == TypeId::error ? c.invalid(span) : c.add(hir::Scalar{constant.bits}, type, span);
}

// A tuple literal converts part by part.
ExprId check_part(Context& c, NodeId node, TypeId wanted) {
  const ExprId part = check_expr(c, node, wanted);
  return wanted != TypeId::none && converts(c, part, wanted) ? convert(c, part, wanted) : storable_value_of(c, part);
}

TypeId wanted_element(const Context& c, TypeId wanted) {
  const TypeId target = literal_target(c, wanted);
  if (c.is_poisoned(target)) return TypeId::error;
  if (c.types[target].kind == TypeKind::array) return c.types[target].inner();
  return target_kind(c, target) == TypeKind::slice ? slice_element(c, target) : TypeId::none;
}

ExprId checked_aggregate(Context& c, llvm::ArrayRef<ExprId> parts, TypeId type, Span span) {
  if (c.is_poisoned(type) || !check_value_type(c.site(), span, type)) return c.invalid(span);
  return make_aggregate(c, parts, type, span);
}

// `null` runs no constructor, and no default that is code.
bool has_no_empty_value(const Context& c, TypeId type) {
  if (!is_view(c.program, type) || is_optional(c, type)) return false;
  if (is_true_reference(c.program, type) || is_opaque(c.program, type) || c.types[type].is_closure) return true;
  return llvm::any_of(parts_of(c.program, type), [&](TypeId part) { return has_no_empty_value(c, part); });
}

void report_no_default(const Context& c, const declare::NoDefault& why, TypeId type, Span span) {
  using enum declare::NoDefault::Reason;
  if (why.reason == constructor) {
    c.error(Code::ArgumentCount, span, "`{0}` needs a value here", type)
        .label(c.words("every constructor of `{0}` needs arguments", why.culprit))
        .also(nominal_of(c.program, why.culprit)->span, "declared here");
  } else if (why.reason == abstract) {
    c.error(Code::AbstractValue, span, "`{0}` is abstract, so there can be no value of it", why.culprit);
  } else {
    c.error(Code::BadReferenceField, span, "`{0}` has no default value", type)
        .label(why.reason == reference ? "a reference must be given its target" : "a `view fn` must be given its code")
        .help("give it a value");
  }
}

}  // namespace

std::optional<UntypedNumber> untyped_value(const Context& c, NodeId node) {
  if (const auto unary = c.tree.try_as<syntax::Unary>(node)) {
    if (unary->op != UnaryOp::negate || c.tree.is<syntax::Unary>(unary->operand)) return std::nullopt;
    const std::optional<UntypedNumber> number = untyped_value(c, unary->operand);
    return number ? std::optional(negated(*number)) : std::nullopt;
  }
  if (const auto number = written_number(c, node)) {
    return number->suffix == NameId::none ? std::optional(number->value) : std::nullopt;
  }
  if (!c.tree.is<syntax::Path>(node)) return std::nullopt;
  const declare::Entity entity = peek_path(c, node);
  if (entity.kind != declare::Entity::Kind::constant) return std::nullopt;
  const declare::Const& constant = c.program.constants[entity.constant()];
  return constant.is_untyped ? std::optional(constant.untyped) : std::nullopt;
}

ExprId check_untyped(Context& c, const UntypedNumber& number, TypeId wanted, Span span) {
  TypeId type = literal_target(c, wanted);
  if (c.is_poisoned(type)) return c.invalid(span);
  if (!(number.is_float ? is_float(type) : is_number(type))) type = number.is_float ? TypeId::f64 : TypeId::i32;
  return make_number(c, number, type, span);
}

ExprId check_number(Context& c, NodeId node, TypeId wanted, NodeId minus) {
  WrittenNumber number = *written_number(c, node);
  if (minus != NodeId::none) number.value = negated(number.value);
  const Span span = c.tree.span(minus == NodeId::none ? node : minus);
  if (number.suffix == NameId::none) return check_untyped(c, number.value, wanted, span);
  return make_number(c, number.value, declare::primitive_named(number.suffix), span);
}

ExprId check_string(Context& c, NodeId node, TypeId wanted) {
  const TypeId target = literal_target(c, wanted);
  const hir::Text text{c.tree.as<syntax::StringLiteral>(node).text};
  return c.add(text, takes_string_literal(c, target) ? target : TypeId::text, c.tree.span(node));
}

ExprId check_none(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  if (c.is_poisoned(wanted)) return c.invalid(span);
  const TypeId type = wanted == TypeId::none ? TypeId::void_ : without_references(c, wanted);
  if (is_optional(c, type)) return c.add(hir::Empty{}, type, span);
  if (type == TypeId::void_) {
    c.error(Code::NeedsContext, span, "`none` has no type here")
        .help("say which optional it is, as in `let x: i32? = none`");
    return c.invalid(span);
  }
  const bool is_absent_text = is_pointer(c, type) && target_kind(c, type) == TypeKind::str;
  Diagnostic& diagnostic = c.error(is_absent_text ? Code::BadStrType : Code::NeedsContext, span,
                                   "expected `{0}`, found `none`, which is for optionals", wanted);
  if (is_pointer(c, type) || is_handle(c, type)) diagnostic.help("an absent pointer or handle is `null`");
  return c.invalid(span);
}

bool is_handle(const Context& c, TypeId type) {
  return (c.types[type].kind == TypeKind::nominal || is_opaque(c.program, type)) &&
         implements(c.program, type, c.types.trait(c.program.lang.nullable));
}

ExprId check_null(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  const TypeId type = literal_target(c, wanted);
  if (c.is_poisoned(type)) return c.invalid(span);
  // An optional function is absent as `none`. A `null` there would be present, and panic when called.
  const bool is_function = is_function_pointer(c, type) && !is_optional(c, wanted);
  if (is_handle(c, type) && has_no_empty_value(c, type)) {
    c.error(Code::BadReferenceField, span, "`{0}` cannot be `null`", type)
        .label("it may hold a reference or a `view fn`, which has no empty value");
    return c.invalid(span);
  }
  if (is_pointer(c, type) || is_handle(c, type) || is_function) return c.add(hir::Empty{}, type, span);
  if (type == TypeId::never || type == TypeId::void_) {
    c.error(Code::NeedsContext, span, "`null` has no type here")
        .help("say which pointer or handle it is, as in `let p: ^u8 = null`");
  } else {
    c.error(Code::TypeMismatch, span, "expected `{0}`, found `null`", wanted)
        .note(is_optional(c, wanted) ? "an absent optional is `none`"
                                     : "only a pointer, a handle or a `fn` can be `null`");
  }
  return c.invalid(span);
}

ExprId make_aggregate(Context& c, llvm::ArrayRef<ExprId> parts, TypeId type, Span span) {
  llvm::SmallVector<hir::Operand, 8> operands;
  for (const ExprId part : parts) operands.push_back({static_cast<uint32_t>(operands.size()), part});
  return c.add(hir::Aggregate{c.body.operands.add(operands)}, type, span);
}

ExprId check_tuple(Context& c, NodeId node, TypeId wanted) {
  const llvm::ArrayRef<NodeId> elements = c.tree[c.tree.as<syntax::Tuple>(node).elements];
  const Type& target = c.types[literal_target(c, wanted)];
  const bool is_guided = target.kind == TypeKind::tuple && target.args.size() == elements.size();
  const TypeId unguided = target.has_error ? TypeId::error : TypeId::none;
  llvm::SmallVector<ExprId, 4> parts;
  TypeList types;
  for (size_t i = 0; i < elements.size(); ++i) {
    const TypeId hint = is_guided ? target.args[i] : unguided;
    parts.push_back(check_part(c, elements[i], hint));
    const TypeId type = c.type_of(parts.back());
    types.push_back(type == TypeId::never ? hint : type);
  }
  return checked_aggregate(c, parts, c.types.tuple(types), c.tree.span(node));
}

ExprId check_array(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  const llvm::ArrayRef<NodeId> elements = c.tree[c.tree.as<syntax::Array>(node).elements];
  const TypeId hint = wanted_element(c, wanted);
  if (elements.empty() && hint == TypeId::none) {
    c.error(Code::NeedsContext, span, "the element type of `[]` is not known here")
        .help("say which array it is, as in `let xs: [0]i32 = []`");
    return c.invalid(span);
  }
  llvm::SmallVector<ExprId, 8> parts(elements.size());
  TypeId element = check_siblings(c, elements, hint, parts, [&](size_t i, TypeId type) {
    const ExprId part = check_expr(c, elements[i], type);
    const bool is_guided_jump = c.type_of(part) == TypeId::never && type != TypeId::none;
    const bool gives_nothing = c.type_of(part) == TypeId::void_ || c.type_of(part) == TypeId::never;
    return gives_nothing && !is_guided_jump ? storable_value_of(c, part) : part;
  });
  if (element == TypeId::never) element = hint;
  return checked_aggregate(c, parts, c.types.array(element, elements.size()), span);
}

ExprId check_range(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  const auto range = c.tree.as<syntax::Range>(node);
  if (range.start == NodeId::none || range.end == NodeId::none) return c.invalid(span);  // the parser has reported it
  const Type& target = c.types[literal_target(c, wanted)];
  const auto [from, to] =
      check_operands(c, range.start, range.end, target.kind == TypeKind::range ? target.inner() : TypeId::none);
  if (c.is_poisoned(from) || c.is_poisoned(to)) return c.invalid(span);
  const TypeId type = operand_type(c, from, to);
  if (is_integer(type)) return c.add(hir::Range{from, to, range.is_inclusive}, c.types.range(type), span);
  c.error(Code::BadOperands, span, "the bounds of a range must be integers of one type")
      .also(c.span_of(from), c.words("`{0}`", c.type_of(from)))
      .also(c.span_of(to), c.words("`{0}`", c.type_of(to)));
  return c.invalid(span);
}

ExprId default_value(Context& c, TypeId type, Span span) {
  if (c.is_poisoned(type)) return c.invalid(span);
  if (const std::optional<declare::NoDefault> why = why_no_default(c.program, type)) {
    report_no_default(c, *why, type, span);
    return c.invalid(span);
  }
  const Nominal* nominal = nominal_of(c.program, type);
  const FunctionId constructor = nominal ? default_constructor(c.program, *nominal) : FunctionId::none;
  if (constructor != FunctionId::none) require_constructor_access(c, c.program.functions[constructor], span);
  return c.add(hir::DefaultValue{}, type, span);
}

}  // namespace dz::check
