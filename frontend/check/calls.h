// Calls: finding the candidates, choosing one, and passing its arguments.
#pragma once

#include "frontend/check/inference.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/lookup.h"
#include "frontend/declare/members.h"

namespace dz::check {

// A function that a call may mean.
struct Candidate {
  FunctionId function;
  Solution solution;
  hir::Call::Dispatch dispatch = hir::Call::Dispatch::direct;
  FunctionId implementation = FunctionId::none;  // of a trait's method, on a concrete type
};
using Candidates = llvm::SmallVector<Candidate, 1>;

struct CallSite {
  Span span;
  Ident name{};
  ExprId receiver = ExprId::none;  // not yet borrowed; none if it is among the arguments
  syntax::NodeList type_args{};
  Arguments arguments{};
  TypeId wanted = TypeId::none;
  std::optional<syntax::NodeList> picked_types{};  // of `function@(types)`
  std::optional<bool> items_are_written{};         // if the call is the head of a `for`
};

// calls.cpp
// A fallible call is not reported.
ExprId check_call(Context& c, NodeId node, TypeId wanted);
ExprId call_constructor(Context& c, NominalId owner, TypeId type, CallSite& site);
ExprId call_value(Context& c, ExprId function, CallSite& site);
ExprId check_function_value(Context& c, NodeId path, const declare::Entity& entity, TypeId wanted);
// For a call that has been reported.
ExprId abandon(Context& c, CallSite& site);
void note_callee(const Context& c, const Candidate& candidate, const CallSite& site, bool is_chosen);

// methods.cpp
// `site.receiver` has had its references looked through.
ExprId call_method(Context& c, CallSite& site);
// Those of `type` that come from traits. Text, slices and arrays answer for all their forms.
llvm::SmallVector<declare::TraitMethod, 2> find_trait_methods(const Context& c, TypeId type, NameId name);
// Reports DZ0538 and gives none if they are of several traits.
Candidates candidates_from(const Context& c, llvm::ArrayRef<declare::TraitMethod> methods, Ident name);
// The first method of a trait that the language gives a meaning, once for each way in which `type` implements it.
Candidates trait_candidates(const Context& c, TypeId type, TraitId trait);
ExprId call_trait_method(Context& c, declare::Implemented implemented, ExprId receiver,
                         llvm::ArrayRef<ExprId> arguments, Span span);
ExprId pass_receiver(Context& c, ExprId receiver, TypeId parameter);

// arguments.cpp
// Gives each argument its slot and declared type. If they do not suit the parameters, says why in `diagnostics`.
bool match_parameters(const Context& c, const Candidate& candidate, CallSite& site, Diagnostics& diagnostics);
// Reports an argument that is named or spread. `callee` is the subject of "takes".
bool require_positional(const Context& c, llvm::ArrayRef<Argument> arguments, llvm::StringRef callee);
// Settles the type arguments of the candidate and checks their bounds. False if it reported.
bool instantiate(Context& c, Candidate& candidate, CallSite& site, TypeId declared_result);
ExprId call_candidate(Context& c, Candidate& candidate, CallSite& site);

// overloads.cpp
enum class Fit : uint8_t { no, converts, exact };
// Checks the arguments that have a type of their own.
Fit fit_of(Context& c, const Candidate& candidate, CallSite& site);
// Chooses by the arguments. With no candidates, something has been reported.
ExprId call_best(Context& c, Candidates& candidates, CallSite& site);

}  // namespace dz::check
