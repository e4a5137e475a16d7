// Chooses among constructors, or among the implementations of one trait at several arguments.
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/foreign_advice.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"

namespace dz::check {
namespace {

// Its own type, a literal counting as its default; none if it has neither.
TypeId own_type(Context& c, Argument& argument) {
  if (argument.expr == ExprId::none && (is_group(c, argument.node) || waiting_of(c, argument.node) != Waiting::no)) {
    return fallback_type(c, argument.node, TypeId::text);
  }
  return seen_type(c, checked(c, argument, TypeId::none));
}

// A parameter that mentions open generics fits by shape.
Fit fit_of(Context& c, Solution solution, Argument& argument) {
  const TypeId own = own_type(c, argument);
  if (c.is_poisoned(own)) return Fit::converts;
  if (solution.is_open(c, argument.declared)) {
    if (own == TypeId::none) {
      const TypeId shape = literal_target(c, argument.declared);
      return is_opaque(c.program, shape) || could_be(c, argument.node, argument.declared) ? Fit::converts : Fit::no;
    }
    solution.match(c, argument.declared, own);
    if (solution.is_open(c, argument.declared)) return own == TypeId::never ? Fit::converts : Fit::no;
  }
  const TypeId type = solution.apply(c, argument.declared);
  if (argument.expr == ExprId::none ? !could_be(c, argument.node, type)
                                    : !converts_as_argument(c, argument.expr, type)) {
    return Fit::no;
  }
  return own == type || own == TypeId::none ? Fit::exact : Fit::converts;
}

// `ImplicitAs` plays no part among imported overloads, and the default type of a string literal is C's.
Fit imported_fit_of(Context& c, Argument& argument) {
  const TypeId own = own_type(c, argument);
  const TypeId type = argument.declared;
  if (c.is_poisoned(own)) return Fit::converts;
  if (argument.expr != ExprId::none) {
    if (own == type) return Fit::exact;
    return converts(c, argument.expr, type) || is_list_of_c_strings(c, argument.expr, type) ? Fit::converts : Fit::no;
  }
  if (!could_be(c, argument.node, type)) return Fit::no;
  return own == type || own == TypeId::none || own == TypeId::text ? Fit::exact : Fit::converts;
}

std::string parameter_list(const Context& c, const Candidate& candidate) {
  const declare::Function& function = c.program.functions[candidate.function];
  std::string text;
  for (const declare::Parameter& parameter : llvm::drop_begin(function.parameters, function.has_receiver ? 1 : 0)) {
    const bool is_open = candidate.solution.is_open(c, parameter.type);
    text +=
        c.words(text.empty() ? "{0}" : ", {0}", is_open ? parameter.type : candidate.solution.apply(c, parameter.type));
  }
  return text;
}

void report_choice(const Context& c, Code code, const char* message, llvm::ArrayRef<Candidate*> candidates,
                   const CallSite& site) {
  constexpr size_t most_listed = 8;
  const declare::Function& first = c.program.functions[candidates.front()->function];
  Diagnostic& diagnostic = c.error(code, site.span, message,
                                   first.is_constructor        ? "constructor"
                                   : first.imported != nullptr ? "overload"
                                                               : "implementation",
                                   first.name);
  for (const Candidate* candidate : candidates.take_front(most_listed)) {
    diagnostic.note(c.words("one takes `({0})`", parameter_list(c, *candidate)));
  }
  if (code != Code::AmbiguousCall) explain_left_out_overload(c, diagnostic, first);
  if (code == Code::AmbiguousCall) diagnostic.help("give the arguments exact types, with a suffix or `as`");
}

bool has_poisoned_argument(const Context& c, const CallSite& site) {
  return llvm::any_of(site.arguments,
                      [&](const Argument& one) { return one.expr != ExprId::none && c.is_poisoned(one.expr); });
}

// Null if it reported.
Candidate* choose(Context& c, Candidates& candidates, CallSite& site) {
  llvm::SmallVector<Candidate*, 8> all;
  llvm::SmallVector<Candidate*, 8> counted_right;
  for (Candidate& candidate : candidates) {
    Diagnostics unheard;
    all.push_back(&candidate);
    if (match_parameters(c, candidate, site, unheard)) counted_right.push_back(&candidate);
  }
  if (counted_right.size() == 1) return counted_right.front();
  if (counted_right.empty()) {
    report_choice(c, Code::ArgumentCount, "no {0} of `{1}` takes this many arguments", all, site);
    return nullptr;
  }
  llvm::SmallVector<Candidate*, 8> fitting;
  llvm::SmallVector<Candidate*, 8> exact;
  for (Candidate* candidate : counted_right) {
    const Fit fit = fit_of(c, *candidate, site);
    if (fit != Fit::no) fitting.push_back(candidate);
    if (fit == Fit::exact) exact.push_back(candidate);
  }
  if (fitting.size() == 1) return fitting.front();
  if (exact.size() == 1) return exact.front();
  if (has_poisoned_argument(c, site)) return nullptr;
  if (fitting.empty()) {
    report_choice(c, Code::TypeMismatch, "no {0} of `{1}` takes these arguments", counted_right, site);
  } else {
    report_choice(c, Code::AmbiguousCall, "more than one {0} of `{1}` takes these arguments",
                  exact.empty() ? fitting : exact, site);
  }
  return nullptr;
}

}  // namespace

Fit fit_of(Context& c, const Candidate& candidate, CallSite& site) {
  Diagnostics unheard;
  if (!match_parameters(c, candidate, site, unheard)) return Fit::no;
  Fit worst = Fit::exact;
  const bool is_imported = c.program.functions[candidate.function].imported != nullptr;
  for (Argument& argument : site.arguments)
    worst = std::min(worst, is_imported ? imported_fit_of(c, argument) : fit_of(c, candidate.solution, argument));
  return worst;
}

ExprId call_best(Context& c, Candidates& candidates, CallSite& site) {
  if (candidates.empty() || (site.picked_types && !apply_pick(c, candidates, site))) return abandon(c, site);
  for (const Candidate& candidate : candidates) note_callee(c, candidate, site, /*is_chosen=*/false);
  Candidate* best = candidates.size() == 1 ? &candidates.front() : choose(c, candidates, site);
  return best ? call_candidate(c, *best, site) : abandon(c, site);
}

}  // namespace dz::check
