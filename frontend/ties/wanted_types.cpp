#include "frontend/ties/wanted_types.h"

#include "frontend/declare/scopes.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using hir::ExprId;

class Finder {
 public:
  Finder(const Program& program, const hir::Body& body) : program_(program), body_(body) {}

  std::optional<WantedType> consumer_of(ExprId value) const {
    for (const ExprId id : body_.exprs.ids()) {
      const hir::Node& node = body_[id].node;
      if (passes_on(node, value)) return consumer_of(id);
      if (const auto let = node.try_as<hir::Let>(); let && let->value == value)
        return of_local(let->local, body_[value].span.begin);
      if (const auto assign = node.try_as<hir::Assign>(); assign && assign->value == value)
        return of_place(assign->place);
      if (const auto result = node.try_as<hir::Return>(); result && result->value == value) return of_result();
      if (const auto call = node.try_as<hir::Call>()) {
        if (const hir::Operand* operand = find(call->operands, value)) return of_argument(id, *call, operand->slot);
      }
      const auto literal = node.try_as<hir::Aggregate>();
      const hir::Operand* operand = literal ? find(literal->operands, value) : nullptr;
      if (operand == nullptr) continue;
      if (!is_struct(program_, body_[id].type)) return consumer_of(id);
      const declare::FieldPlace field = all_fields(program_, body_[id].type)[operand->slot];
      return of_field(field.owner, field.index);
    }
    return std::nullopt;
  }

 private:
  static bool passes_on(const hir::Node& node, ExprId value) {
    switch (node.kind()) {
      case hir::Kind::convert: return node.as<hir::Convert>().value == value;
      case hir::Kind::block: return node.as<hir::Block>().value == value;
      case hir::Kind::if_: return node.as<hir::If>().then == value || node.as<hir::If>().otherwise == value;
      case hir::Kind::temporary: return node.as<hir::Temporary>().value == value;
      case hir::Kind::borrow: return node.as<hir::Borrow>().place == value;
      default: return false;
    }
  }

  const hir::Operand* find(Run<hir::Operand> operands, ExprId value) const {
    const auto* found =
        llvm::find_if(body_.operands[operands], [&](const hir::Operand& it) { return it.value == value; });
    return found == body_.operands[operands].end() ? nullptr : found;
  }

  // The function type that is the first to start after `from`, if it is on that line and before `limit`.
  std::optional<WantedType> written_after(declare::ScopeId scope, uint32_t from, TypeId declared,
                                          uint32_t limit = UINT32_MAX) const {
    TypeList functions;
    any_part(program_, declared, [&](TypeId part) {
      if (program_.types[part].kind == TypeKind::function) functions.push_back(part);
      return false;
    });
    if (functions.size() != 1) return std::nullopt;
    const FileId file = scope_of(program_, scope).file;
    const syntax::Tree& tree = program_.trees[file];
    std::optional<WantedType> first;
    for (uint32_t index = 0; index < tree.size(); ++index) {
      const auto node = static_cast<syntax::NodeId>(index);
      if (!tree.is<syntax::FunctionType>(node) || tree.span(node).begin < from || tree.span(node).begin >= limit)
        continue;
      limit = tree.span(node).begin;
      first = {scope, node, functions.front()};
    }
    // A comma between would start another declaration.
    const bool is_own =
        first && program_.sources.text_of({from, limit}).find_first_of("\n=,{") == llvm::StringRef::npos;
    return is_own ? first : std::nullopt;
  }

  std::optional<WantedType> of_local(hir::LocalId id, uint32_t limit = UINT32_MAX) const {
    const hir::Local& local = body_.locals[id];
    if (body_.function == declare::FunctionId::none || !local.span.valid()) return std::nullopt;
    if (auto written = written_after(program_.functions[body_.function].scope, local.span.end, local.type, limit))
      return written;
    // `let table = List<fn(…)>()`
    for (const hir::Expr& expr : body_.exprs) {
      const auto let = expr.node.try_as<hir::Let>();
      if (let && let->local == id && body_[let->value].node.is<hir::Call>()) {
        return written_after(program_.functions[body_.function].scope, body_[let->value].span.begin, local.type,
                             body_[let->value].span.end);
      }
    }
    return std::nullopt;
  }

  std::optional<WantedType> of_field(TypeId owner, uint32_t index) const {
    const declare::Nominal* nominal = nominal_of(program_, owner);
    if (nominal == nullptr) return std::nullopt;
    return written_after(nominal->scope, nominal->fields[index].span.end, nominal->fields[index].type);
  }

  std::optional<WantedType> of_result() const {
    if (body_.function == declare::FunctionId::none || program_.functions[body_.function].is_constructor)
      return std::nullopt;
    const declare::Function& function = program_.functions[body_.function];
    const syntax::Tree& tree = program_.trees[function.file];
    const Span result = tree.span(tree[tree.as<syntax::Function>(function.node).signature].result);
    return written_after(function.scope, result.begin, function.result, result.end);
  }

  std::optional<WantedType> of_place(ExprId place) const {
    const hir::Node& node = body_[unconverted(body_, place)].node;
    switch (node.kind()) {
      case hir::Kind::local_use: return of_local(node.as<hir::LocalUse>().local);
      case hir::Kind::field: return of_field(body_[node.as<hir::Field>().base].type, node.as<hir::Field>().index);
      case hir::Kind::element: return of_place(node.as<hir::Element>().base);
      case hir::Kind::deref: return of_place(node.as<hir::Deref>().address);
      case hir::Kind::borrow: return of_place(node.as<hir::Borrow>().place);
      case hir::Kind::static_use: {
        const declare::Static& variable = program_.statics[node.as<hir::StaticUse>().id];
        return written_after(variable.scope, variable.span.end, variable.type);
      }
      default: return std::nullopt;
    }
  }

  // A parameter of a container's method has the type that the container was given.
  std::optional<WantedType> of_argument(ExprId id, const hir::Call& call, uint32_t slot) const {
    const declare::Function& callee = program_.functions[call.callee.function];
    const declare::Parameter& parameter = callee.parameters[slot];
    if (!is_opaque(program_, parameter.type)) return written_after(callee.scope, parameter.span.end, parameter.type);
    return callee.has_receiver ? of_place(body_.operands[call.operands].front().value) : consumer_of(id);
  }

  const Program& program_;
  const hir::Body& body_;
};

}  // namespace

std::optional<WantedType> wanted_function_type(const Program& program, const hir::Body& body, ExprId value) {
  return Finder(program, body).consumer_of(value);
}

}  // namespace dz::ties
