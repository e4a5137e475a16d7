#include "frontend/ties/operands.h"

#include "frontend/check/spelling.h"

namespace dz::ties {

using hir::ExprId;
using hir::Kind;

PlaceBase base_of_place(const Program& program, const hir::Body& body, ExprId place) {
  PlaceBase base{place};
  while (true) {
    const hir::Node& node = body[base.start].node;
    ExprId outer = ExprId::none;
    switch (node.kind()) {
      case Kind::field: outer = node.as<hir::Field>().base; break;
      case Kind::base_part: outer = node.as<hir::BasePart>().derived; break;
      case Kind::element: outer = node.as<hir::Element>().base; break;
      case Kind::deref: base.address = node.as<hir::Deref>().address; return base;
      default: return base;
    }
    if (program.types[body[outer].type].is_address()) {
      base.address = outer;
      return base;
    }
    base.first_step = std::exchange(base.start, outer);
  }
}

llvm::SmallVector<ExprId, 6> arguments_of(const Program& program, const hir::Body& body, ExprId call) {
  if (const auto value = body[call].node.try_as<hir::CallValue>())
    return llvm::to_vector<6>(body.expr_lists[value->arguments]);
  const auto direct = body[call].node.as<hir::Call>();
  llvm::SmallVector<ExprId, 6> arguments(program.functions[direct.callee.function].parameters.size(), ExprId::none);
  for (const hir::Operand& operand : body.operands[direct.operands]) arguments[operand.slot] = operand.value;
  return arguments;
}

declare::InitializerId default_of(const Program& program, declare::FunctionId function, size_t parameter) {
  while (function != declare::FunctionId::none) {
    const declare::Function& declared = program.functions[function];
    if (parameter >= declared.parameters.size()) break;
    if (declared.parameters[parameter].default_value != declare::InitializerId::none)
      return declared.parameters[parameter].default_value;
    function = declared.overrides != declare::FunctionId::none ? declared.overrides : declared.implements;
  }
  return declare::InitializerId::none;
}

bool is_literal(const Program& program, declare::InitializerId id) {
  const declare::Initializer& initializer = program.initializers[id];
  const syntax::NodeKind kind = program.trees[initializer.file].kind(initializer.node);
  return (kind >= syntax::NodeKind::IntLiteral && kind <= syntax::NodeKind::NoneLiteral) ||
         kind == syntax::NodeKind::Intrinsic;
}

llvm::SmallVector<declare::InitializerId, 6> computed_defaults(const Program& program, const hir::Body& body,
                                                               ExprId call) {
  const auto direct = body[call].node.try_as<hir::Call>();
  if (!direct) return {};
  const declare::Function& callee = program.functions[direct->callee.function];
  if (callee.module == ModuleId::std || direct->operands.size == callee.parameters.size()) return {};
  llvm::SmallVector<declare::InitializerId, 6> defaults;
  for (const auto [index, argument] : llvm::enumerate(arguments_of(program, body, call))) {
    const declare::InitializerId id =
        argument == ExprId::none ? default_of(program, direct->callee.function, index) : declare::InitializerId::none;
    defaults.push_back(id == declare::InitializerId::none || is_literal(program, id) ? declare::InitializerId::none
                                                                                     : id);
  }
  return defaults;
}

// Offsets wrap as the index's type does, so `k + 200` and `k - 56` are one `u8`.
Step index_step(const Program& program, const hir::Body& body, ExprId index) {
  Step step{.kind = Step::Kind::element, .key = Step::Key::known, .label = no_index};
  if (const auto sum = body[index].node.try_as<hir::Binary>();
      sum && (sum->op == BinaryOp::add || sum->op == BinaryOp::subtract)) {
    const bool is_swapped = sum->op == BinaryOp::add && body[sum->left].node.is<hir::Scalar>();
    const auto literal = body[is_swapped ? sum->left : sum->right].node.try_as<hir::Scalar>();
    if (!literal) return {.kind = Step::Kind::element};
    step.offset = sum->op == BinaryOp::add ? literal->bits : -literal->bits;
    index = is_swapped ? sum->right : sum->left;
  }
  const auto use = body[index].node.try_as<hir::LocalUse>();
  const auto literal = body[index].node.try_as<hir::Scalar>();
  if (!is_integer(body[index].type) || (!literal && (!use || body.locals[use->local].is_mut)))
    return {.kind = Step::Kind::element};
  if (use) step.label = index_of(use->local);
  if (literal) step.offset += literal->bits;
  step.offset &= llvm::maskTrailingOnes<uint64_t>(bit_width(body[index].type, program.input.pointer_bits));
  return step;
}

ExprId opened_handle(const hir::Node& node) {
  if (const auto test = node.try_as<hir::Or>(); test && test->absence == hir::Absence::handle) return test->subject;
  const auto test = node.try_as<hir::IfLet>();
  return test && test->absence == hir::Absence::handle ? test->subject : ExprId::none;
}

ExprId unconverted(const hir::Body& body, ExprId expr) {
  while (const auto conversion = body[expr].node.try_as<hir::Convert>()) expr = conversion->value;
  return expr;
}

std::string short_text(const Program& program, const hir::Body& body, ExprId expr) {
  constexpr size_t longest = 40;
  if (expr == ExprId::none) return {};
  expr = unconverted(body, expr);
  if (const auto borrow = body[expr].node.try_as<hir::Borrow>()) expr = borrow->place;
  if (const auto deref = body[expr].node.try_as<hir::Deref>(); deref && body[deref->address].node.is<hir::LocalUse>())
    expr = deref->address;
  if (const auto use = body[expr].node.try_as<hir::LocalUse>(); use && body.locals[use->local].name != NameId::none) {
    return program.names[body.locals[use->local].name].str();
  }
  std::string text = body[expr].span.valid() ? check::spelling_of(program, body, expr) : "";
  return text.size() > longest || llvm::is_contained(text, '\n') ? "" : text;
}

}  // namespace dz::ties
