// What follows the checking of a body's types: flow, and then ties. Each is silent until the one before it passes.
#pragma once

#include "frontend/flow/flow.h"
#include "frontend/ties/ties.h"

namespace dz::ties {

// Ties can be checked beside a faulty clause, but not beside a faulty type.
inline bool leaves_types_sound(const Diagnostic& diagnostic) {
  return diagnostic.severity != Severity::error ||
         llvm::is_contained({Code::UnknownTiePath, Code::HiddenTiePath, Code::BadKillRoot, Code::BadIn,
                             Code::AmbiguousViewResult, Code::UnrootedViewResult, Code::MisplacedHome,
                             Code::BadSendPath, Code::ViewNotAllowed, Code::BoundNotMet},
                            diagnostic.code);
}

// `earlier_errors` is how many `diagnostics` held before the body's types were checked.
template <class Id>
Summary run_later_checks(const declare::Program& program, const std::optional<Checker>& ties, Id id,
                         const hir::Body& body, size_t earlier_errors, Diagnostics& diagnostics) {
  Summary summary;
  const auto is_invalid = [&](const hir::Expr& expr) { return program.types[expr.type].has_error; };
  if (diagnostics.error_count() == earlier_errors && llvm::none_of(body.exprs, is_invalid)) {
    std::optional<flow::Graph> graph = flow::check(program, body, diagnostics);
    if (ties && diagnostics.error_count() == earlier_errors) summary = ties->check(id, std::move(graph), diagnostics);
  }
  if (body.is_concurrent) summary.topics |= Topics::concurrent;
  return summary;
}

}  // namespace dz::ties
