#include "frontend/check/hidden_drops.h"

#include "frontend/declare/crossing.h"
#include "frontend/declare/type_queries.h"

namespace dz::check {
namespace {

using declare::Program;
using declare::TypeId;

// For some type arguments, if it is generic.
bool may_cross(const Program& program, TypeId handle, declare::TraitId trait) {
  const TypeId target = program.types[handle].inner();
  const declare::Nominal* base = nominal_of(program, target);
  return crosses(program, handle, trait) ||
         (base != nullptr && !base->is_polymorphic && program.types[target].has_parameter);
}

}  // namespace

Diagnostics find_hidden_drops(const Program& program, const hir::Body& body) {
  Diagnostics found;
  for (const hir::Expr& expr : body.exprs) {
    const auto conversion = expr.node.try_as<hir::Convert>();
    if (!conversion || conversion->step != hir::Convert::Step::handle_to_base) continue;
    const TypeId from = body[conversion->value].type;
    for (const declare::TraitId trait : {program.lang.send, program.lang.share}) {
      if (!may_cross(program, expr.type, trait) || crosses(program, from, trait)) continue;
      Diagnostic& error = found.error(Code::BoundNotMet, expr.span, "`{0}` may go to another thread, but `{1}` may not",
                                      type_name(program, expr.type), type_name(program, from));
      error.label("the value would be dropped on the thread that holds it last");
      explain_not_crossing(error, program, from, trait);
      break;
    }
  }
  return found;
}

}  // namespace dz::check
