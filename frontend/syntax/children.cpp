#include "frontend/syntax/children.h"

namespace dz::syntax {
namespace {

template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

class Lister {
 public:
  Lister(const Tree& tree, llvm::SmallVectorImpl<NodeId>& children) : tree_(tree), children_(children) {}

  template <class T>
    requires OneOf<T, Error, Binding, Break, Continue, Ignore, IntLiteral, FloatLiteral, CharLiteral, StringLiteral,
                   BoolLiteral, NullLiteral, NoneLiteral, SelfValue, Unreachable, DotName>
  void list(const T& /*leaf*/) {}

  void list(const Path& n) {
    for (const PathSegment& segment : tree_[n.segments]) add(segment.type_args);
  }
  void list(const Import& n) { all(n.path, n.alias); }
  void list(const Function& n) { all(n.header, n.signature, n.body); }
  void list(const Constructor& n) { all(n.header, n.signature, n.base_call, n.body); }
  void list(const Struct& n) { all(n.header, n.base, n.members); }
  void list(const Union& n) { all(n.header, n.members); }
  void list(const Enum& n) { all(n.header, n.backing_type, n.variants); }
  void list(const Trait& n) { all(n.header, n.supertraits, n.members); }
  void list(const Impl& n) { all(n.header, n.trait, n.target, n.members); }
  void list(const OneOf<Const, Static> auto& n) { all(n.header, n.type, n.value); }
  void list(const TypeAlias& n) { all(n.header, n.value); }
  void list(const Field& n) { all(n.header, n.type, n.default_value, n.tag); }
  void list(const UnionVariant& n) { add(n.fields); }
  void list(const AssociatedType& n) { all(n.header, n.bounds, n.value); }
  void list(const Tie& n) { add(n.paths); }
  void list(const Param& n) { all(n.type, n.tie, n.default_value); }
  void list(const TypeParam& n) { all(n.bounds, n.default_type); }
  void list(const TiePath& n) {
    add(n.root);
    for (const TieStep& step : tree_[n.steps]) add(step.type);
  }
  void list(const Send& n) { all(n.source, n.target); }

  void list(const OneOf<ReferenceType, PointerType> auto& n) { add(n.target); }
  void list(const ArrayType& n) { all(n.length, n.element); }
  void list(const OneOf<SliceType, VariadicType> auto& n) { add(n.element); }
  void list(const OneOf<ConstType, TypeQuery> auto& n) { add(n.type); }
  void list(const FunctionType& n) { add(n.signature); }

  void list(const OneOf<EnumVariant, OptionalType, Return, Named, Spread> auto& n) { add(n.value); }
  void list(const OneOf<TupleType, TuplePattern, Tuple, Array> auto& n) { add(n.elements); }
  void list(const Let& n) { all(n.pattern, n.type, n.value); }
  void list(const Assign& n) { all(n.place, n.value); }
  void list(const While& n) { all(n.binding, n.condition, n.body); }
  void list(const Loop& n) { add(n.body); }
  void list(const For& n) { all(n.binders, n.sequence, n.body); }
  void list(const Defer& n) { add(n.statement); }

  void list(const StructLiteral& n) { all(n.type, n.entries); }
  void list(const Paren& n) { add(n.inner); }
  void list(const OneOf<Unary, Borrow> auto& n) { add(n.operand); }
  void list(const Deref& n) { add(n.pointer); }
  void list(const Binary& n) { all(n.left, n.right); }
  void list(const Range& n) { all(n.start, n.end); }
  void list(const Cast& n) { all(n.operand, n.type); }
  void list(const Or& n) { all(n.operand, n.error_binding, n.clause); }
  void list(const Member& n) { all(n.object, n.type_args); }
  void list(const TupleIndex& n) { add(n.object); }
  void list(const Call& n) { all(n.callee, n.args); }
  void list(const Index& n) { all(n.object, n.index); }
  void list(const OverloadPick& n) { all(n.function, n.types); }
  void list(const Block& n) { add(n.statements); }
  void list(const If& n) { all(n.binding, n.condition, n.then_block, n.otherwise); }
  void list(const Switch& n) { all(n.subject, n.cases, n.default_block); }
  void list(const Case& n) { all(n.labels, n.body); }
  void list(const PayloadLabel& n) { all(n.variant, n.binding); }
  void list(const Closure& n) { all(n.signature, n.body); }
  void list(const OneOf<ErrorCall, FormatCall> auto& n) { add(n.args); }
  void list(const WriteCall& n) { all(n.target, n.args); }
  void list(const ThreadCall& n) { add(n.calls); }
  void list(const Intrinsic& n) { add(n.argument); }

  void list(const BuildIf& n) { all(n.condition, n.then, n.otherwise); }
  void list(const Macro& n) { add(n.header); }
  void list(const MacroCall& n) { add(n.path); }

 private:
  void all(const auto&... parts) { (add(parts), ...); }

  void add(NodeId node) {
    if (node != NodeId::none) children_.push_back(node);
  }
  void add(NodeList nodes) { llvm::append_range(children_, tree_[nodes]); }
  void add(HeaderId header) { add(tree_[header].type_params); }
  void add(SignatureId id) {
    const Signature& signature = tree_[id];
    all(signature.params, signature.result, signature.result_ties, signature.kills, signature.sends);
  }

  const Tree& tree_;
  llvm::SmallVectorImpl<NodeId>& children_;
};

}  // namespace

llvm::SmallVector<NodeId, 8> children_of(const Tree& tree, NodeId node) {
  llvm::SmallVector<NodeId, 8> children;
  Lister lister(tree, children);
  switch (tree.kind(node)) {
#define DZ_NODE(name) \
  case NodeKind::name: lister.list(tree.as<name>(node)); break;
#include "frontend/syntax/node_kinds.def"
  }
  return children;
}

NodeId body_of(const Tree& tree, NodeId node) {
  if (const auto constructor = tree.try_as<Constructor>(node)) return constructor->body;
  return tree.is<Function>(node) ? tree.as<Function>(node).body : NodeId::none;
}

const Signature* signature_of(const Tree& tree, NodeId node) {
  switch (tree.kind(node)) {
    case NodeKind::Function: return &tree[tree.as<Function>(node).signature];
    case NodeKind::Constructor: return &tree[tree.as<Constructor>(node).signature];
    case NodeKind::Closure: return &tree[tree.as<Closure>(node).signature];
    case NodeKind::FunctionType: return &tree[tree.as<FunctionType>(node).signature];
    default: return nullptr;
  }
}

}  // namespace dz::syntax
