// `if`, `&&`, `||` and `switch`.
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

NodeId lower_arm_body(Frame& f, const hir::Arm& arm, NodeId subject) {
  Builder& b = f.b;
  if (arm.bound == hir::LocalId::none) return lower_value(f, arm.body);
  const At at(b, f.body.locals[arm.bound].span.valid() ? f.body.locals[arm.bound].span.begin : b.position);
  const hir::ExprId label = f.body.expr_lists[arm.labels].front();
  const NodeId payload = b.payload(subject, f.body[label].node.as<hir::EnumValue>().variant);
  const ir::LocalId bound = f.local(arm.bound);
  const declare::Type& type = b.types[b.definition.locals[bound].type];
  const NodeId binding = b.let(bound, type.is_address() ? b.address(payload, type.is_mut) : b.read(payload));
  return b.prepend(binding, lower_value(f, arm.body));
}

llvm::StringRef text_of(const Frame& f, hir::ExprId label) {
  return f.b.program.names[f.body[label].node.as<hir::Text>().text];
}

// A switch on the position of the subject among the sorted labels.
NodeId lower_text_search(Frame& f, hir::Switch statement, TypeId type, std::vector<llvm::StringRef> labels) {
  Builder& b = f.b;
  llvm::sort(labels);
  std::string joined;
  Nodes ends;
  for (const llvm::StringRef label : labels) ends.push_back(b.scalar(TypeId::u32, (joined += label).size()));
  const NodeId subject = lower_value(f, statement.subject);
  const NodeId table =
      b.temporary(b.add(Op::build, b.types.array(TypeId::u32, ends.size()), ends), ir::Extent::forever);
  Nodes operands{b.helper(Helper::find_text, TypeId::usize,
                          {subject, b.text(TypeId::text, b.program.names.intern(joined)),
                           b.add(Op::array_data, b.types.pointer(TypeId::u32, false), b.address(table, false)),
                           b.scalar(TypeId::usize, labels.size())})};
  for (const hir::Arm& arm : f.body.arms[statement.arms]) {
    const At at(b, f.body[arm.body].span.begin);
    Nodes parts;
    for (const hir::ExprId label : f.body.expr_lists[arm.labels]) {
      parts.push_back(b.scalar(TypeId::usize, llvm::lower_bound(labels, text_of(f, label)) - labels.begin()));
    }
    parts.push_back(lower_value(f, arm.body));
    operands.push_back(b.add(Op::arm, TypeId::void_, parts));
  }
  return b.add(Op::switch_, type, operands, 0, statement.exhaustive);
}

// C++ cannot switch on text, so a short one is a chain of `else if`, built from its end.
NodeId lower_text_switch(Frame& f, hir::Switch statement, TypeId type) {
  constexpr size_t longest_chain = 32;
  std::vector<llvm::StringRef> labels;
  for (const hir::Arm& arm : f.body.arms[statement.arms]) {
    for (const hir::ExprId label : f.body.expr_lists[arm.labels]) labels.push_back(text_of(f, label));
  }
  if (labels.size() > longest_chain) return lower_text_search(f, statement, type, std::move(labels));

  Builder& b = f.b;
  Nodes statements;
  const NodeId subject = b.keep(lower_value(f, statement.subject), statements);
  NodeId rest = NodeId::none;
  for (const hir::Arm& arm : llvm::reverse(f.body.arms[statement.arms])) {
    const NodeId body = lower_value(f, arm.body);
    const At at(b, f.body[arm.body].span.begin);
    NodeId matches = NodeId::none;
    for (const hir::ExprId label : f.body.expr_lists[arm.labels]) {
      const NodeId equal = b.binary(BinaryOp::equal, subject, lower_value(f, label));
      matches = matches == NodeId::none ? equal
                                        : b.add(Op::branch, TypeId::bool_, {matches, b.boolean(true), equal}, 0,
                                                ir::BranchForm::logical_or);
    }
    rest = matches == NodeId::none ? body : b.branch(type, matches, body, rest);
  }
  return b.sequence(statements, rest);
}

}  // namespace

NodeId lower_if(Frame& f, hir::If statement, TypeId type) {
  Builder& b = f.b;
  const NodeId condition = lower_value(f, statement.condition);
  const auto lower_otherwise = [&] {
    return statement.otherwise == hir::ExprId::none ? NodeId::none : lower_value(f, statement.otherwise);
  };
  // The branch that an instance never takes must make no instances.
  if (const std::optional<uint64_t> known = b.scalar_of(condition)) {
    const NodeId taken = *known != 0 ? lower_value(f, statement.then) : lower_otherwise();
    return taken == NodeId::none ? b.sequence({}) : taken;
  }
  const NodeId then = lower_value(f, statement.then);
  return b.branch(type, condition, then, lower_otherwise());
}

NodeId lower_logical(Frame& f, hir::Binary binary) {
  Builder& b = f.b;
  const bool is_and = binary.op == BinaryOp::logical_and;
  const NodeId left = lower_value(f, binary.left);
  if (const std::optional<uint64_t> known = b.scalar_of(left)) {
    return (*known != 0) == is_and ? lower_value(f, binary.right) : left;
  }
  const NodeId right = lower_value(f, binary.right);
  return is_and ? b.add(Op::branch, TypeId::bool_, {left, right, b.boolean(false)}, 0, ir::BranchForm::logical_and)
                : b.add(Op::branch, TypeId::bool_, {left, b.boolean(true), right}, 0, ir::BranchForm::logical_or);
}

NodeId lower_switch(Frame& f, hir::Switch statement, TypeId type) {
  Builder& b = f.b;
  const TypeId subject_type = f.type_of(statement.subject);
  if (b.types[subject_type].is_address()) return lower_text_switch(f, statement, type);

  if (statement.exhaustive && statement.arms.empty()) {
    // Such an enum still has a default value.
    const NodeId subject = lower_value(f, statement.subject);
    return b.sequence(subject,
                      b.helper(Helper::panic, TypeId::never, b.c_string("`switch` on an enum that has no variants")));
  }

  Nodes statements;
  Nodes operands;
  NodeId subject = NodeId::none;
  if (is_union(b.program, subject_type)) {
    subject = b.keep_place(lower_place(f, statement.subject), statements);
    const TypeId kind = b.program.nominals[nominal_of(b.program, subject_type)->kind_enum].self_type;
    operands.push_back(b.part(subject, Part::kind, kind));
  } else {
    operands.push_back(lower_value(f, statement.subject));
  }
  const bool is_bool = subject_type == TypeId::bool_;  // which C++ compilers warn of
  if (is_bool) operands[0] = b.cast(operands[0], TypeId::i32);
  for (const hir::Arm& arm : f.body.arms[statement.arms]) {
    const At at(b, f.body[arm.body].span.begin);
    Nodes parts;
    for (const hir::ExprId label : f.body.expr_lists[arm.labels]) {
      parts.push_back(is_bool ? b.cast(lower_value(f, label), TypeId::i32) : lower_value(f, label));
    }
    parts.push_back(lower_arm_body(f, arm, subject));
    operands.push_back(b.add(Op::arm, TypeId::void_, parts));
  }
  // C can give an enum a value that is none of its variants.
  const declare::Nominal* enumeration = nominal_of(b.program, subject_type);
  if (enumeration != nullptr && enumeration->imported != nullptr &&
      llvm::none_of(f.body.arms[statement.arms], [](const hir::Arm& arm) { return arm.labels.empty(); })) {
    const NodeId message = b.c_string("`switch` on a value that is none of its enum's variants");
    operands.push_back(b.add(Op::arm, TypeId::void_, b.helper(Helper::panic, TypeId::never, message)));
  }
  return b.sequence(statements, b.add(Op::switch_, type, operands, 0, statement.exhaustive));
}

}  // namespace dz::lower
