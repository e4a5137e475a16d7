#include "frontend/check/spelling.h"

#include "frontend/declare/type_queries.h"
#include "frontend/expand/placing.h"

namespace dz::check {

std::string spelling_of(const declare::Program& program, const hir::Body& body, hir::ExprId expr) {
  const Span span = body[expr].span;
  if (!span.valid()) return "…";
  if (!expand::is_template_code(program.trees[program.sources.file_id_of(span)], span)) {
    return program.sources.text_of(span).str();
  }
  const auto of = [&](hir::ExprId part) { return spelling_of(program, body, part); };
  switch (const hir::Node& node = body[expr].node; node.kind()) {
    case hir::Kind::local_use: {
      const NameId name = body.locals[node.as<hir::LocalUse>().local].name;
      return name == NameId::none ? "…" : program.names[name].str();
    }
    case hir::Kind::static_use: return program.names[program.statics[node.as<hir::StaticUse>().id].name].str();
    case hir::Kind::field: {
      const auto [base, index] = node.as<hir::Field>();
      const declare::Nominal* owner = nominal_of(program, body[base].type);
      return of(base) + "." +
             (owner == nullptr ? std::to_string(index) : program.names[owner->fields[index].name].str());
    }
    case hir::Kind::base_part: return of(node.as<hir::BasePart>().derived);
    case hir::Kind::element: return of(node.as<hir::Element>().base) + "[…]";
    case hir::Kind::deref: return of(node.as<hir::Deref>().address);
    default: return "…";
  }
}

}  // namespace dz::check
