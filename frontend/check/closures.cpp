// `fn(params) { ... }` as an expression.
#include "frontend/check/expressions.h"
#include "frontend/check/paths.h"
#include "frontend/check/shapes.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

// What the context says of a closure's signature. `never` stands for what it does not say.
struct Guide {
  TypeList parameters;
  TypeId result = TypeId::void_;
  bool is_fallible = false;
  declare::ClausesId clauses = declare::ClausesId::none;
};

Guide guide_for(const Context& c, const syntax::Signature& signature, TypeId wanted) {
  const Type& target = c.types[literal_target(c, wanted)];
  const uint32_t count = signature.params.size;
  if (target.kind == TypeKind::function && target.parameters().size() == count) {
    return {TypeList(target.parameters()), target.result(), target.is_fallible, target.clauses()};
  }
  if (target.kind == TypeKind::function) {
    c.error(Code::TypeMismatch, signature.span, "this closure has {0}, but one with {1} is wanted",
            counted(count, "parameter"), target.parameters().size());
  } else if (!target.has_error) {
    return {TypeList(count, TypeId::never)};
  }
  return {TypeList(count, TypeId::error), TypeId::error, true};
}

LocalId declare_parameter(Context& c, NodeId node, TypeId guided) {
  const auto parameter = c.tree.try_as<syntax::Param>(node);
  if (!parameter) return declare_hidden(c, TypeId::error, c.tree.span(node));
  TypeId type = parameter->type == NodeId::none ? guided : resolve_type(c.site(), parameter->type);
  if (type == TypeId::never) {
    c.error(Code::NeedsContext, parameter->name.span, "the type of the parameter `{0}` is not known here",
            parameter->name.id)
        .help(c.words("write it: `{0}: Type`", parameter->name.id));
    type = TypeId::error;
  }
  return declare_local(c, parameter->name, type, Locals::Origin::parameter);
}

}  // namespace

ExprId check_closure(Context& c, NodeId node, TypeId wanted, Frame::ResultSolver solve_result) {
  const auto closure = c.tree.as<syntax::Closure>(node);
  const syntax::Signature& signature = c.tree[closure.signature];
  const Guide guide = guide_for(c, signature, wanted);
  Frame frame{.result = guide.result,
              .is_fallible = guide.is_fallible,
              .first_loop = static_cast<uint32_t>(c.loops.size()),
              .first_local = c.body.locals.size(),
              .solve_result = solve_result,
              .captures = {}};
  if (signature.result != NodeId::none) {
    frame.result = resolve_type(c.site(), signature.result, declare::TypeUse::result);
    frame.is_fallible = signature.is_fallible;
  } else if (frame.result == TypeId::never) {
    frame.result = solve_result ? TypeId::none : TypeId::void_;
  }

  const Locals::Scope scope(c.locals);
  llvm::SmallVector<LocalId, 4> parameters;
  TypeList types;
  for (const auto [parameter, guided] : llvm::zip(c.tree[signature.params], guide.parameters)) {
    parameters.push_back(declare_parameter(c, parameter, guided));
    types.push_back(c.body.locals[parameters.back()].type);
  }
  std::swap(c.frame, frame);
  const ExprId body = check_expr(c, closure.body, TypeId::void_);
  std::swap(c.frame, frame);
  c.frame.capture_all(frame.captures.getArrayRef());
  if (guide.result == TypeId::error) return c.invalid(c.tree.span(node));
  const TypeId result = frame.result == TypeId::none ? TypeId::void_ : frame.result;
  const hir::Closure value{c.body.local_lists.add(parameters), c.body.local_lists.add(frame.captures.getArrayRef()),
                           body};
  return c.add(value, c.types.function(types, result, frame.is_fallible, true, guide.clauses), c.tree.span(node));
}

}  // namespace dz::check
