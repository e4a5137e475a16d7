// Follows a kept view back through methods, fields, indices and cuts, to see whether it starts at a temporary. A
// function's other arguments are not followed: what a result has to do with them is a matter of ties.
#include "frontend/flow/temporaries.h"

#include "frontend/declare/type_queries.h"

namespace dz::flow {
namespace {

using declare::TypeId;
using hir::ExprId;
using hir::Kind;

// Each query gives the Temporary that is looked into, or none.
class Tracer {
 public:
  Tracer(const declare::Program& program, const hir::Body& body) : program_(program), body_(body) {}

  // What a value views, or the value that a place holds.
  ExprId viewed_by(ExprId id) const {
    if (id == ExprId::none || !can_point(body_[id].type)) return ExprId::none;
    const hir::Node& node = body_[id].node;
    switch (node.kind()) {
      case Kind::temporary: return viewed_by(node.as<hir::Temporary>().value);
      case Kind::field: return viewed_by(node.as<hir::Field>().base);
      case Kind::base_part: return viewed_by(node.as<hir::BasePart>().derived);
      case Kind::element:
        return is_array(node.as<hir::Element>().base) ? viewed_by(node.as<hir::Element>().base) : ExprId::none;
      case Kind::move: return viewed_by(node.as<hir::Move>().place);
      case Kind::clone: return viewed_by(node.as<hir::Clone>().place);
      case Kind::borrow: return holder_of(node.as<hir::Borrow>().place);
      case Kind::convert: return viewed_by(node.as<hir::Convert>().value);
      case Kind::cast: return viewed_by(node.as<hir::Cast>().value);
      case Kind::cut: return viewed_by(node.as<hir::Cut>().base);
      case Kind::variant: return viewed_by(node.as<hir::Variant>().payload);
      case Kind::aggregate:
        return viewed_by_any(body_.operands[node.as<hir::Aggregate>().operands], &hir::Operand::value);
      case Kind::call: return viewed_by_result(node.as<hir::Call>());
      case Kind::block: return viewed_by(node.as<hir::Block>().value);
      case Kind::if_: return viewed_by_either(node.as<hir::If>().then, node.as<hir::If>().otherwise);
      case Kind::if_let: return viewed_by_either(node.as<hir::IfLet>().then, node.as<hir::IfLet>().otherwise);
      case Kind::switch_: return viewed_by_any(body_.arms[node.as<hir::Switch>().arms], &hir::Arm::body);
      case Kind::or_: return viewed_by_unwrapped(node.as<hir::Or>());
      default: return ExprId::none;
    }
  }

 private:
  bool is_array(ExprId id) const { return program_.types[body_[id].type].kind == declare::TypeKind::array; }

  bool can_point(TypeId type) const {
    return program_.types[type].kind == declare::TypeKind::pointer || declare::is_view(program_, type);
  }

  // What a place lies in.
  ExprId holder_of(ExprId place) const {
    const hir::Node& node = body_[place].node;
    switch (node.kind()) {
      case Kind::temporary: return node.as<hir::Temporary>().lasts_for_block ? ExprId::none : place;
      case Kind::field: return holder_of(node.as<hir::Field>().base);
      case Kind::base_part: return holder_of(node.as<hir::BasePart>().derived);
      case Kind::deref: return viewed_by(node.as<hir::Deref>().address);
      case Kind::element: {
        const ExprId base = node.as<hir::Element>().base;
        return is_array(base) ? holder_of(base) : viewed_by(base);
      }
      default: return ExprId::none;
    }
  }

  ExprId viewed_by_either(ExprId first, ExprId second) const {
    const ExprId found = viewed_by(first);
    return found != ExprId::none ? found : viewed_by(second);
  }

  template <class Part>
  ExprId viewed_by_any(llvm::ArrayRef<Part> parts, ExprId Part::* value) const {
    for (const Part& part : parts) {
      if (const ExprId found = viewed_by(part.*value); found != ExprId::none) return found;
    }
    return ExprId::none;
  }

  // Unless its `in` names only other things.
  bool result_is_in_receiver(const declare::Function& function) const {
    if (!function.has_receiver || !can_point(function.result)) return false;
    if (function.node == syntax::NodeId::none) return true;
    const syntax::Tree& tree = program_.trees[function.file];
    const auto ties = tree[tree[tree.as<syntax::Function>(function.node).signature].result_ties];
    return ties.empty() || llvm::any_of(ties, [&](syntax::NodeId tie) {
             const auto path = tree.try_as<syntax::TiePath>(tie);
             return path && tree.is<syntax::SelfValue>(path->root);
           });
  }

  ExprId viewed_by_result(const hir::Call& call) const {
    if (!result_is_in_receiver(program_.functions[call.callee.function])) return ExprId::none;
    const ExprId receiver = body_.operands[call.operands].front().value;
    // A receiver that is itself a view stands for what it views.
    ExprId reference = receiver;
    while (const auto step = body_[reference].node.try_as<hir::Convert>()) reference = step->value;
    const auto borrow = body_[reference].node.try_as<hir::Borrow>();
    const bool is_view = borrow && !is_array(borrow->place) && declare::is_view(program_, body_[borrow->place].type);
    return viewed_by(is_view ? borrow->place : receiver);
  }

  // The target of an `Rc` or `Weak` is kept alive for the rest of the block.
  bool holds_count(TypeId handle) const {
    const declare::Type& type = program_.types[handle];
    return type.kind == declare::TypeKind::nominal &&
           (type.nominal() == program_.lang.rc || type.nominal() == program_.lang.weak);
  }

  ExprId viewed_by_unwrapped(const hir::Or& node) const {
    if (node.copies_target) return viewed_by(node.clause);
    if (node.absence != hir::Absence::handle) return viewed_by_either(node.subject, node.clause);
    const ExprId holder = holds_count(body_[node.subject].type) ? ExprId::none : holder_of(node.subject);
    return holder != ExprId::none ? holder : viewed_by(node.clause);
  }

  const declare::Program& program_;
  const hir::Body& body_;
};

// The value that a statement keeps, or none.
ExprId kept_value(const hir::Node& node) {
  switch (node.kind()) {
    case Kind::let: return node.as<hir::Let>().value;
    case Kind::assign: return node.as<hir::Assign>().value;
    case Kind::return_: return node.as<hir::Return>().value;
    default: return ExprId::none;
  }
}

}  // namespace

void check_kept_temporaries(const declare::Program& program, const hir::Body& body, Diagnostics& diagnostics) {
  const Tracer tracer(program, body);
  for (const hir::Expr& statement : body.exprs) {
    const ExprId kept = kept_value(statement.node);
    if (kept == ExprId::none || !declare::is_view(program, body[kept].type)) continue;
    const ExprId temporary = tracer.viewed_by(kept);
    if (temporary == ExprId::none) continue;
    diagnostics
        .error(Code::ViewOfTemporary, body[temporary].span, "a view of this temporary `{0}` is kept",
               declare::type_name(program, body[temporary].type))
        .label("dropped at the end of the statement")
        .help(statement.node.is<hir::Return>() ? "return the value itself, not a view of it"
                                               : "give the value a name with a `let` of its own first");
  }
}

}  // namespace dz::flow
