#include "frontend/declare/constant_syntax.h"

#include "frontend/declare/declarer.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;
using syntax::NodeKind;
using Nodes = llvm::SmallVector<NodeId, 4>;

// The operands of an operator, or the entries of a literal. Nothing for a form that is never constant by its parts.
std::optional<Nodes> operands_of(const syntax::Tree& tree, NodeId node) {
  switch (tree.kind(node)) {
    case NodeKind::IntLiteral:
    case NodeKind::FloatLiteral:
    case NodeKind::CharLiteral:
    case NodeKind::StringLiteral:
    case NodeKind::BoolLiteral:
    case NodeKind::NullLiteral:
    case NodeKind::NoneLiteral:
    case NodeKind::DotName:
    case NodeKind::TypeQuery:
    case NodeKind::Error: return Nodes{};
    case NodeKind::Paren: return Nodes{tree.as<syntax::Paren>(node).inner};
    case NodeKind::Named: return Nodes{tree.as<syntax::Named>(node).value};
    case NodeKind::Unary: return Nodes{tree.as<syntax::Unary>(node).operand};
    case NodeKind::Cast: return Nodes{tree.as<syntax::Cast>(node).operand};
    case NodeKind::Binary: return Nodes{tree.as<syntax::Binary>(node).left, tree.as<syntax::Binary>(node).right};
    case NodeKind::Range: return Nodes{tree.as<syntax::Range>(node).start, tree.as<syntax::Range>(node).end};
    case NodeKind::Tuple: return Nodes(tree[tree.as<syntax::Tuple>(node).elements]);
    case NodeKind::Array: return Nodes(tree[tree.as<syntax::Array>(node).elements]);
    case NodeKind::StructLiteral: return Nodes(tree[tree.as<syntax::StructLiteral>(node).entries]);
    default: return std::nullopt;
  }
}

// The type of the answer to `Type::name`, if that is a type query.
TypeId query_type(const syntax::Tree& tree, NodeId path) {
  const NameId name = tree[tree.as<syntax::Path>(path).segments].back().name.id;
  if (name == NameId::size || name == NameId::align) return TypeId::usize;
  if (name == NameId::name) return TypeId::const_text;
  return name >= NameId::is_trivially_copyable && name <= NameId::is_relocatable ? TypeId::bool_ : TypeId::none;
}

// Any fault in the path is reported where the value is evaluated or checked.
Entity resolve_quietly(const Program& program, ScopeId scope, NodeId path) {
  const syntax::Tree& tree = program.trees[scope_of(program, scope).file];
  if (const syntax::Ident name = sole_name(tree, path); name.present()) return find_name(program, scope, name.id);
  Diagnostics unheard;
  return resolve_path({program, scope, unheard}, path);
}

class ConstantTest {
 public:
  ConstantTest(const Site& site, Initializer::Of of) : site_(site), tree_(site.tree()), of_(of) {}

  bool test(NodeId node) const {
    if (tree_.is<syntax::Path>(node)) return test_path(node);
    if (of_ == Initializer::Of::associated_constant && is_static_address(node)) return true;
    const std::optional<Nodes> operands =
        is_synchronizer(node) ? Nodes(tree_[tree_.as<syntax::Call>(node).args]) : operands_of(tree_, node);
    if (!operands) return refuse(node, tree_.is<syntax::Call>(node) ? "a call" : "this expression");
    if (!llvm::all_of(*operands, [&](NodeId operand) { return test(operand); })) return false;
    const bool is_operator = tree_.is<syntax::Unary>(node) || tree_.is<syntax::Binary>(node);
    if (is_operator && llvm::any_of(*operands, [&](NodeId it) { return is_users_operand(it); }) &&
        llvm::none_of(*operands, [&](NodeId it) { return tree_.is<syntax::NullLiteral>(it); })) {
      return refuse(node, "an overloaded operator");
    }
    return true;
  }

 private:
  bool refuse(NodeId node, llvm::StringRef what) const {
    const char* whose = of_ == Initializer::Of::static_ ? "static" : "constant";
    Diagnostic& error =
        site_.diagnostics.error(Code::NotConstant, tree_.span(node), "{0} cannot be in the value of a {1}", what, whose)
            .note("a constant expression is made of literals, constants, variants, built-in operators and casts");
    if (of_ == Initializer::Of::static_) {
      error.help("make it a field of a struct, whose defaults may run code: `static STATE: State = State{}`");
    }
    return false;
  }

  bool test_path(NodeId node) const {
    const Entity entity = resolve_path(site_, node);
    switch (entity.kind) {
      case Entity::Kind::error: return false;
      case Entity::Kind::constant:
        return declared_constant(site_.program, entity.constant(), tree_.span(node)) != nullptr;
      case Entity::Kind::variant: return true;
      case Entity::Kind::other_member:
        if (query_type(tree_, node) != TypeId::none) return true;
        report_unknown_member(
            site_, entity.type == TypeId::none ? site_.program.nominals[entity.qualifier].self_type : entity.type,
            tree_[tree_.as<syntax::Path>(node).segments].back().name);
        return false;
      default: return refuse(node, describe(site_.program, entity));
    }
  }

  Entity named_by(NodeId node) const {
    return tree_.is<syntax::Path>(node) ? resolve_quietly(site_.program, site_.scope, node) : Entity{};
  }

  // A struct or union, on which an operator is a call.
  bool is_users_operand(NodeId node) const {
    const Program& program = site_.program;
    node = without_parens(tree_, node);
    if (tree_.is<syntax::StructLiteral>(node)) return true;
    const Entity entity = named_by(node);
    if (entity.kind == Entity::Kind::variant) return program.nominals[entity.qualifier].kind == Nominal::Kind::union_;
    if (entity.kind != Entity::Kind::constant) return false;
    const TypeId type = program.constants[entity.constant()].type;
    return is_struct(program, type) || is_union(program, type);
  }

  // `&NAME` or `&mut NAME.field`, perhaps cast and in a block.
  bool is_static_address(NodeId node) const {
    node = without_parens(tree_, node);
    if (const auto block = tree_.try_as<syntax::Block>(node)) {
      return block->statements.size == 1 && is_static_address(tree_[block->statements].front());
    }
    if (const auto cast = tree_.try_as<syntax::Cast>(node)) return is_static_address(cast->operand);
    if (!tree_.is<syntax::Borrow>(node)) return false;
    NodeId place = without_parens(tree_, tree_.as<syntax::Borrow>(node).operand);
    while (const auto member = tree_.try_as<syntax::Member>(place)) place = member->object;
    return named_by(place).kind == Entity::Kind::static_;
  }

  // `Atomic<T>(…)`, `Mutex<T>(…)` and their kin, in a static.
  bool is_synchronizer(NodeId node) const {
    if (of_ != Initializer::Of::static_ || !tree_.is<syntax::Call>(node)) return false;
    const NodeId path = tree_.as<syntax::Call>(node).callee;
    Diagnostics unheard;
    const Entity callee = resolve_path({site_.program, site_.scope, unheard}, path);
    if (callee.kind == Entity::Kind::generic_type) return site_.program.lang.is_synchroniser(callee.nominal());
    return callee.kind == Entity::Kind::type && is_struct(site_.program, callee.type) &&
           site_.program.lang.is_synchroniser(site_.program.types[callee.type].nominal());
  }

  const Site& site_;
  const syntax::Tree& tree_;
  Initializer::Of of_;
};

// How well an expression knows its type. Of several that must agree, the one that knows best decides.
struct Natural {
  enum class Source : uint8_t { nothing, untyped_integer, untyped_float, own };

  Source source = Source::nothing;
  TypeId type = TypeId::error;
};

class NaturalTyper {
 public:
  explicit NaturalTyper(const Site& site) : site_(site), program_(site.program), tree_(site.tree()) {}

  Natural type_of(NodeId node) const {
    switch (tree_.kind(node)) {
      case NodeKind::IntLiteral: return number(tree_.as<syntax::IntLiteral>(node).suffix, false);
      case NodeKind::FloatLiteral: return number(tree_.as<syntax::FloatLiteral>(node).suffix, true);
      case NodeKind::CharLiteral: return own(TypeId::char_);
      case NodeKind::BoolLiteral: return own(TypeId::bool_);
      case NodeKind::StringLiteral: return own(TypeId::const_text);
      case NodeKind::TypeQuery: return own(TypeId::usize);
      case NodeKind::Error: return own(TypeId::error);
      case NodeKind::Path: return of_path(node);
      case NodeKind::Cast: return own(resolve_type(site_, tree_.as<syntax::Cast>(node).type));
      case NodeKind::StructLiteral: return of_literal(tree_.as<syntax::StructLiteral>(node));
      case NodeKind::Tuple: return of_tuple(tree_[tree_.as<syntax::Tuple>(node).elements]);
      case NodeKind::Binary: {
        const auto binary = tree_.as<syntax::Binary>(node);
        if (binary.op >= BinaryOp::equal) return own(TypeId::bool_);
        if (is_shift(binary.op)) return type_of(binary.left);
        break;
      }
      default: break;
    }
    const Nodes operands = operands_of(tree_, node).value_or(Nodes{});
    Natural best;
    for (const NodeId operand : operands) {
      if (const Natural next = type_of(operand); next.source > best.source) best = next;
    }
    if (tree_.is<syntax::Array>(node)) best.type = program_.types.array(best.type, operands.size());
    if (tree_.is<syntax::Range>(node)) best.type = program_.types.range(best.type);
    return best;
  }

 private:
  static Natural own(TypeId type) { return {Natural::Source::own, type}; }

  static Natural number(NameId suffix, bool is_float) {
    if (suffix != NameId::none) return own(primitive_named(suffix));
    return is_float ? Natural{Natural::Source::untyped_float, TypeId::f64}
                    : Natural{Natural::Source::untyped_integer, TypeId::i32};
  }

  Natural of_path(NodeId node) const {
    const Entity entity = resolve_path(site_, node);
    if (entity.kind == Entity::Kind::other_member) return own(query_type(tree_, node));
    if (entity.kind == Entity::Kind::variant) return entity.type == TypeId::none ? Natural{} : own(entity.type);
    if (entity.kind != Entity::Kind::constant) return own(TypeId::error);
    const Const& constant = program_.constants[entity.constant()];
    if (constant.is_untyped) return number(NameId::none, constant.untyped.is_float);
    if (entity.type != TypeId::none) return own(substitute(program_, constant.type, program_.types[entity.type].args));
    return program_.types[constant.type].has_parameter ? Natural{} : own(constant.type);
  }

  Natural of_tuple(llvm::ArrayRef<NodeId> elements) const {
    Natural::Source source = Natural::Source::own;
    TypeList parts;
    for (const NodeId element : elements) {
      const Natural part = type_of(element);
      source = std::min(source, part.source);
      parts.push_back(part.type);
    }
    return {source, program_.types.tuple(parts)};
  }

  Natural of_literal(const syntax::StructLiteral& literal) const {
    if (!tree_.is<syntax::Path>(literal.type)) return {};
    const Entity entity = resolve_path(site_, literal.type);
    if (entity.kind == Entity::Kind::generic_type) {
      const TypeId type = program_.nominals[entity.nominal()].self_type;
      return infer_arguments(type, type, tree_[literal.entries]);
    }
    if (entity.kind == Entity::Kind::variant && entity.type == TypeId::none) {
      const Nominal& owner = program_.nominals[entity.qualifier];
      return infer_arguments(owner.self_type, owner.variants[entity.index].payload, tree_[literal.entries]);
    }
    if (entity.kind == Entity::Kind::type || entity.kind == Entity::Kind::variant) return own(entity.type);
    if (entity) {
      site_.diagnostics.error(Code::TypeMismatch, tree_.span(literal.type), "this is {0}, which has no literal",
                              describe(program_, entity));
    }
    return own(TypeId::error);
  }

  // Solves the parameters of `type` from the entries of a literal of `filled`, the best-typed entries first.
  Natural infer_arguments(TypeId type, TypeId filled, llvm::ArrayRef<NodeId> entries) const {
    if (filled == TypeId::none || !is_struct(program_, filled)) return {};
    const llvm::SmallVector<FieldPlace, 8> fields = all_fields(program_, filled);
    llvm::SmallVector<std::pair<Natural, TypeId>, 4> given;
    for (const auto& [position, entry] : llvm::enumerate(entries)) {
      if (const auto named = tree_.try_as<syntax::Named>(entry)) {
        const Member field = find_member(program_, filled, named->name.id);
        if (field.kind != Member::Kind::field) continue;
        given.emplace_back(type_of(entry), field_type(program_, field.owner, field.index));
      } else if (position < fields.size()) {
        given.emplace_back(type_of(entry), field_type(program_, fields[position].owner, fields[position].index));
      }
    }
    llvm::stable_sort(given, [](const auto& a, const auto& b) { return a.first.source > b.first.source; });

    TypeList args(program_.types[type].args.size(), TypeId::none);
    for (auto [value, wanted] : given) {
      if (value.source == Natural::Source::nothing) break;
      const bool wraps =
          program_.types[wanted].kind == TypeKind::optional && program_.types[value.type].kind != TypeKind::optional;
      match_pattern(program_, wraps ? program_.types[wanted].inner() : wanted, value.type, args);
    }
    return llvm::is_contained(args, TypeId::none) ? Natural{} : own(substitute(program_, type, args));
  }

  const Site& site_;
  const Program& program_;
  const syntax::Tree& tree_;
};

// The parts of a type or a constant expression in which a constant may be named.
Nodes written_inside(const syntax::Tree& tree, NodeId node) {
  switch (tree.kind(node)) {
    case NodeKind::ArrayType:
      return {tree.as<syntax::ArrayType>(node).length, tree.as<syntax::ArrayType>(node).element};
    case NodeKind::TupleType: return Nodes(tree[tree.as<syntax::TupleType>(node).elements]);
    case NodeKind::OptionalType: return {tree.as<syntax::OptionalType>(node).value};
    default: return operands_of(tree, node).value_or(Nodes{});
  }
}

// The parts of an expression in which a function or a static may be named, outside `unsafe`.
Nodes evaluated_inside(const syntax::Tree& tree, NodeId node) {
  switch (tree.kind(node)) {
    case NodeKind::Call: {
      Nodes parts(tree[tree.as<syntax::Call>(node).args]);
      parts.push_back(tree.as<syntax::Call>(node).callee);
      return parts;
    }
    case NodeKind::FormatCall: return Nodes(tree[tree.as<syntax::FormatCall>(node).args]);
    case NodeKind::Member: return {tree.as<syntax::Member>(node).object};
    case NodeKind::TupleIndex: return {tree.as<syntax::TupleIndex>(node).object};
    case NodeKind::Borrow: return {tree.as<syntax::Borrow>(node).operand};
    case NodeKind::Index: return {tree.as<syntax::Index>(node).object, tree.as<syntax::Index>(node).index};
    case NodeKind::Or: return {tree.as<syntax::Or>(node).operand, tree.as<syntax::Or>(node).clause};
    case NodeKind::If: {
      const auto branch = tree.as<syntax::If>(node);
      return {branch.condition, branch.then_block, branch.otherwise};
    }
    case NodeKind::Block:
      return tree.as<syntax::Block>(node).is_unsafe ? Nodes{} : Nodes(tree[tree.as<syntax::Block>(node).statements]);
    case NodeKind::Let: return {tree.as<syntax::Let>(node).value};
    case NodeKind::Assign: return {tree.as<syntax::Assign>(node).place, tree.as<syntax::Assign>(node).value};
    default: return operands_of(tree, node).value_or(Nodes{});
  }
}

bool is_main_thread_item(const Program& program, const Entity& entity) {
  const auto is_marked = [&](FunctionId id) { return program.functions[id].is_main_thread; };
  switch (entity.kind) {
    case Entity::Kind::function: return is_marked(entity.function());
    case Entity::Kind::constant: {
      const FunctionId getter = program.constants[entity.constant()].getter;
      return getter != FunctionId::none && is_marked(getter);
    }
    case Entity::Kind::generic_type: return llvm::any_of(program.nominals[entity.nominal()].constructors, is_marked);
    case Entity::Kind::type:
      return is_struct(program, entity.type) && llvm::any_of(nominal_of(program, entity.type)->constructors, is_marked);
    case Entity::Kind::static_: {
      const Static& variable = program.statics[entity.static_id()];
      const Type& shape = program.types[variable.type];
      return !variable.is_thread_local &&
             !(shape.kind == TypeKind::nominal && program.lang.is_synchroniser(shape.nominal()));
    }
    default: return false;
  }
}

}  // namespace

bool names_main_thread_item(const Program& program, InitializerId id) {
  const Initializer& initializer = program.initializers[id];
  const syntax::Tree& tree = program.trees[initializer.file];
  Nodes waiting{initializer.node};
  while (!waiting.empty()) {
    const NodeId node = waiting.pop_back_val();
    if (node == NodeId::none) continue;
    if (const auto path = tree.try_as<syntax::Path>(node)) {
      // Type arguments would have their bounds checked, which could ask this question again.
      const auto has_arguments = [](const syntax::PathSegment& segment) { return !segment.type_args.empty(); };
      const llvm::ArrayRef<syntax::PathSegment> segments = tree[path->segments];
      const Entity entity = llvm::any_of(segments, has_arguments)
                                ? find_name(program, initializer.scope, segments.front().name.id)
                                : resolve_quietly(program, initializer.scope, node);
      if (is_main_thread_item(program, entity)) return true;
    }
    llvm::append_range(waiting, evaluated_inside(tree, node));
  }
  return false;
}

void for_each_named_value(const Program& program, ScopeId scope, NodeId node,
                          llvm::function_ref<void(const Entity&)> visit) {
  if (node == NodeId::none) return;
  const syntax::Tree& tree = program.trees[scope_of(program, scope).file];
  if (!tree.is<syntax::Path>(node)) {
    for (const NodeId part : written_inside(tree, node)) for_each_named_value(program, scope, part, visit);
    return;
  }
  const Entity entity = resolve_quietly(program, scope, node);
  const bool is_enum_variant =
      entity.kind == Entity::Kind::variant && program.nominals[entity.qualifier].kind == Nominal::Kind::enum_;
  if (is_enum_variant || entity.kind == Entity::Kind::constant) visit(entity);
}

bool require_constant(const Site& site, NodeId node, Initializer::Of of) {
  return node != NodeId::none && ConstantTest(site, of).test(node);
}

TypeId natural_type(const Site& site, NodeId node) {
  const Natural natural = NaturalTyper(site).type_of(node);
  if (natural.source != Natural::Source::nothing) {
    return site.program.types[natural.type].has_error ? TypeId::error : natural.type;
  }
  site.diagnostics.error(Code::NeedsContext, site.tree().span(node), "the type of this constant cannot be worked out")
      .help("write it, as `const NAME: Type = …`");
  return TypeId::error;
}

}  // namespace dz::declare
