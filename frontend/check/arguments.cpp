// From a chosen function and the arguments as written to the operands of its Call.
#include <llvm/ADT/SmallBitVector.h>

#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/fields.h"
#include "frontend/check/foreign.h"
#include "frontend/check/foreign_advice.h"
#include "frontend/check/places.h"
#include "frontend/declare/mentions.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using declare::Function;
using declare::InitializerId;
using declare::Parameter;

// An `override` need not repeat the defaults of what it overrides.
bool gives_default(const Context& c, const Function& function, uint32_t slot) {
  if (function.imported != nullptr) return slot >= function.imported->required;
  if (slot < function.parameters.size() && function.parameters[slot].default_value != InitializerId::none) return true;
  return function.overrides != FunctionId::none && gives_default(c, c.program.functions[function.overrides], slot);
}

class ParameterMatcher {
 public:
  ParameterMatcher(const Context& c, const Candidate& candidate, CallSite& site, Diagnostics& diagnostics)
      : c_(c),
        function_(c.program.functions[candidate.function]),
        implementation_(candidate.implementation),
        site_(site),
        diagnostics_(diagnostics),
        parameters_(function_.parameters),
        first_(site.receiver == ExprId::none ? 0 : 1),
        variadic_(llvm::find_if(parameters_, [](const Parameter& one) { return one.is_variadic; }) -
                  parameters_.begin()),
        given_(parameters_.size()) {}

  bool match() {
    uint32_t next = first_;
    bool after_named = false;
    for (Argument& argument : site_.arguments) {
      if (argument.name.present()) {
        after_named = true;
        if (!match_named(argument)) return false;
      } else if (after_named) {
        report(Code::BadNamedArgument, c_.tree.span(argument.node), "a positional argument cannot follow a named one");
        return false;
      } else if (!match_positional(argument, next++)) {
        return false;
      }
    }
    for (uint32_t slot = first_; slot < parameters_.size(); ++slot) {
      if (given_[slot] || slot == variadic_ || has_default(slot)) continue;
      report_missing(slot);
      return false;
    }
    return true;
  }

 private:
  Diagnostic& report(Code code, Span span, std::string message) {
    return diagnostics_.add(code, Severity::error, span, std::move(message));
  }

  bool has_default(uint32_t slot) const {
    return gives_default(c_, function_, slot) ||
           (implementation_ != FunctionId::none && gives_default(c_, c_.program.functions[implementation_], slot));
  }

  void give(Argument& argument, uint32_t slot) {
    const TypeId type = parameters_[slot].type;
    const bool is_element = slot == variadic_ && !argument.is_spread && !c_.is_poisoned(type);
    argument.slot = slot;
    argument.declared = is_element ? slice_element(c_, type) : type;
    given_.set(slot);
  }

  bool match_positional(Argument& argument, uint32_t position) {
    const uint32_t slot = std::min(position, variadic_);
    if (argument.is_spread && (slot != variadic_ || slot == parameters_.size())) {
      report(Code::BadVariadic, c_.tree.span(argument.node), "`..` passes a slice only to a variadic parameter");
      return false;
    }
    if (slot == parameters_.size()) {
      report_count();
      return false;
    }
    has_spread_ |= argument.is_spread;
    if (has_spread_ && position > variadic_) {
      report(Code::BadVariadic, c_.tree.span(argument.node),
             "a slice passed with `..` must be the only variadic argument");
      return false;
    }
    give(argument, slot);
    return true;
  }

  bool match_named(Argument& argument) {
    const Ident name = argument.name;
    const uint32_t slot = llvm::find_if(parameters_,
                                        [&](const Parameter& one) {
                                          return c_.program.trees[function_.file].expansions.plain(one.name) == name.id;
                                        }) -
                          parameters_.begin();
    if (slot == parameters_.size()) {
      llvm::SmallVector<NameId> names;
      for (uint32_t i = variadic_ + 1; i < parameters_.size(); ++i) names.push_back(parameters_[i].name);
      const std::string message = c_.words("`{0}` has no parameter `{1}`", function_.name, name.id);
      declare::suggest_nearest(report(Code::BadNamedArgument, name.span, message), c_.program.names, name, names);
    } else if (slot <= variadic_) {
      report(Code::BadNamedArgument, name.span, c_.words("`{0}` is passed by position, not by name", name.id))
          .note("only the parameters after a variadic one are named");
    } else if (given_[slot]) {
      report(Code::BadNamedArgument, name.span, c_.words("`{0}` is given twice", name.id));
    } else {
      give(argument, slot);
      return true;
    }
    return false;
  }

  Diagnostic& report_count() {
    uint32_t least = 0;
    for (uint32_t slot = first_; slot < variadic_; ++slot) least += has_default(slot) ? 0 : 1;
    const uint32_t most = variadic_ - first_;
    std::string count = counted(most, "argument");
    if (variadic_ < parameters_.size()) {
      count = "at least " + counted(least, "argument");
    } else if (least != most) {
      count = c_.words("{0} to {1}", least, count);
    }
    Diagnostic& diagnostic =
        report(Code::ArgumentCount, site_.span,
               c_.words("`{0}` takes {1}, but is given {2}", function_.name, count, site_.arguments.size()));
    explain_left_out_overload(c_, diagnostic, function_);
    return diagnostic.also(function_.span, "declared here");
  }

  void report_missing(uint32_t slot) {
    const Parameter& parameter = parameters_[slot];
    if (slot < variadic_) {
      const NameId name = parameter.name == NameId::none ? NameId::discard : parameter.name;
      report_count().label(c_.words("`{0}: {1}` is missing", name, parameter.type));
      return;
    }
    report(Code::ArgumentCount, site_.span, c_.words("`{0}` needs the argument `{1}`", function_.name, parameter.name))
        .help(c_.words("it follows a variadic parameter, so pass it by name: `{0} = ...`", parameter.name));
  }

  const Context& c_;
  const Function& function_;
  FunctionId implementation_;
  CallSite& site_;
  Diagnostics& diagnostics_;
  llvm::ArrayRef<Parameter> parameters_;
  uint32_t first_;     // that the arguments fill
  uint32_t variadic_;  // the number of parameters, if there is none
  llvm::SmallBitVector given_;
  bool has_spread_ = false;
};

bool take_written_arguments(const Context& c, FunctionId id, Solution& solution, const CallSite& site) {
  const Function& function = c.program.functions[id];
  const TypeList written = resolve_type_arguments(
      c.site(), site.type_args,
      c.program.lang.is_reflection(id) ? declare::TypeUse::reflected : declare::TypeUse::argument);
  if (written.size() != function.own_generics) {
    c.error(Code::TypeArguments, site.name.span, "`{0}` takes {1}, but is given {2}", function.name,
            counted(function.own_generics, "type argument"), written.size())
        .also(function.span, "declared here");
    return false;
  }
  llvm::copy(written, solution.args.end() - written.size());
  return llvm::none_of(written, [&](TypeId type) { return c.is_poisoned(type); });
}

// The trait type that a trait's method is called at.
TypeId trait_type(const Context& c, const Function& method, llvm::ArrayRef<TypeId> args) {
  return c.types.trait(method.trait, args.drop_front().drop_back(method.own_generics));
}

// Each value for a `..&Tr` or `..^Tr` is borrowed.
ExprId pass_variadic(Context& c, Argument& argument, TypeId element) {
  ExprId value = checked(c, argument, element);
  if (target_kind(c, element) == TypeKind::trait && !c.types[element].is_mut && !converts(c, value, element)) {
    const ExprId target = look_through(c, value);
    const TypeId type = c.type_of(target);
    if (type != TypeId::void_ && implements(c.program, type, c.types[element].inner())) {
      value = borrow(c, target, false, c.span_of(value));
    }
  }
  return convert(c, value, element);
}

ExprId pass_pack(Context& c, llvm::MutableArrayRef<Argument> arguments, TypeId slice, Span span) {
  if (c.is_poisoned(slice)) {
    abandon(c, arguments);
    return c.invalid(span);
  }
  if (arguments.size() == 1 && arguments.front().is_spread)
    return convert(c, checked(c, arguments.front(), slice), slice);
  const TypeId element = slice_element(c, slice);
  llvm::SmallVector<ExprId, 8> values;
  for (Argument& argument : arguments) values.push_back(pass_variadic(c, argument, element));
  return convert(c, make_aggregate(c, values, c.types.array(element, values.size()), span), slice);
}

Run<hir::Operand> pass_arguments(Context& c, const Function& function, const Solution& solution, CallSite& site) {
  llvm::SmallVector<hir::Operand, 8> operands;
  if (site.receiver != ExprId::none) {
    operands.push_back({0, pass_receiver(c, site.receiver, solution.apply(c, function.parameters.front().type))});
  }
  llvm::MutableArrayRef<Argument> rest = site.arguments;
  const auto pass_while = [&](auto is_next) {
    for (; !rest.empty() && is_next(rest.front()); rest = rest.drop_front()) {
      const TypeId type = solution.apply(c, rest.front().declared);
      const ExprId given = checked(c, rest.front(), type);
      const bool is_list = function.imported != nullptr && is_list_of_c_strings(c, given, type);
      operands.push_back(
          {rest.front().slot,
           is_list ? c.add(hir::Convert{hir::Convert::Step::weaken, value_of(c, given)}, type, c.span_of(given))
                   : convert_argument(c, given, type)});
    }
  };
  for (uint32_t slot = 0; slot < function.parameters.size(); ++slot) {
    if (!function.parameters[slot].is_variadic) continue;
    pass_while([&](const Argument& argument) { return argument.slot < slot; });
    const size_t count = llvm::count_if(rest, [&](const Argument& argument) { return argument.slot == slot; });
    const TypeId slice = solution.apply(c, function.parameters[slot].type);
    operands.push_back({slot, pass_pack(c, rest.take_front(count), slice, site.span)});
    rest = rest.drop_front(count);
    break;
  }
  pass_while([](const Argument&) { return true; });
  return c.body.operands.add(operands);
}

// An implementation that gives its parameters defaults of its own is named directly, so that those serve.
hir::Callee callee_of(Context& c, const Candidate& candidate) {
  const llvm::ArrayRef<TypeId> args = candidate.solution.args;
  const auto has_default = [](const Parameter& parameter) { return parameter.default_value != InitializerId::none; };
  if (candidate.implementation != FunctionId::none &&
      llvm::any_of(c.program.functions[candidate.implementation].parameters, has_default)) {
    const Function& method = c.program.functions[candidate.function];
    if (auto match = find_impl(c.program, args.front(), trait_type(c, method, args))) {
      llvm::append_range(match->args, args.take_back(method.own_generics));
      return {candidate.implementation, c.body.type_lists.add(match->args)};
    }
  }
  return {candidate.function, c.body.type_lists.add(args)};
}

bool check_callable(const Context& c, const Candidate& candidate, const CallSite& site) {
  const Function& function = c.program.functions[candidate.function];
  const bool is_unsafe = function.is_unsafe || (candidate.implementation != FunctionId::none &&
                                                c.program.functions[candidate.implementation].is_unsafe);
  if (site.picked_types && function.imported == nullptr) report_misplaced_pick(c, site.span);
  if (is_unsafe && !c.in_unsafe && function.imported != nullptr) {
    require_unsafe_import(c, function, site.span);
  } else if (is_unsafe && !c.in_unsafe) {
    require_unsafe(c, site.span, c.words("calling the `unsafe fn` `{0}`", function.name));
  }
  // A path has had its warning.
  if (function.is_constructor || site.receiver != ExprId::none)
    warn_if_deprecated(c.site(), function, site.name.span.valid() ? site.name.span : site.span);
  if (function.is_constructor) return require_constructor_access(c, function, site.name.span);
  if (candidate.dispatch != hir::Call::Dispatch::object || is_object_method(c.program, function)) return true;
  c.error(Code::NotThroughObject, site.name.span, "`{0}` cannot be called through a trait object", function.name)
      .label(function.own_generics != 0 ? "it has type parameters of its own"
             : function.has_receiver    ? "its signature uses `Self` or an associated type"
                                        : "it has no receiver")
      .help(c.words("take the value as a `T: {0}` instead", c.program.traits[function.trait].name));
  return false;
}

}  // namespace

bool match_parameters(const Context& c, const Candidate& candidate, CallSite& site, Diagnostics& diagnostics) {
  return ParameterMatcher(c, candidate, site, diagnostics).match();
}

bool require_positional(const Context& c, llvm::ArrayRef<Argument> arguments, llvm::StringRef callee) {
  const Argument* odd =
      llvm::find_if(arguments, [](const Argument& one) { return one.name.present() || one.is_spread; });
  if (odd == arguments.end()) return true;
  c.error(odd->is_spread ? Code::BadVariadic : Code::BadNamedArgument, c.tree.span(odd->node),
          "{0} takes each argument singly, by position", callee);
  return false;
}

bool instantiate(Context& c, Candidate& candidate, CallSite& site, TypeId declared_result) {
  const Function& function = c.program.functions[candidate.function];
  Solution& solution = candidate.solution;
  const uint32_t outer = solution.args.size() - function.own_generics;
  const bool infers_outer = llvm::is_contained(llvm::ArrayRef(solution.args).take_front(outer), TypeId::none);
  if (!site.type_args.empty() && !take_written_arguments(c, candidate.function, solution, site)) return false;
  if (!solution.is_complete() &&
      !infer(c, solution, site.arguments, {declared_result, site.wanted, function.name, site.span})) {
    return false;
  }
  const bool of_trait = function.trait != TraitId::none;
  if (infers_outer && of_trait &&
      !require_trait(c.site(), site.span, solution.args.front(), trait_type(c, function, solution.args))) {
    return false;
  }
  const uint32_t first = infers_outer && !of_trait ? 0 : outer;
  return first == solution.args.size() ||
         check_type_arguments(c.site(), site.span, function.generics, solution.args, first);
}

ExprId call_candidate(Context& c, Candidate& candidate, CallSite& site) {
  const Function& function = c.program.functions[candidate.function];
  note_callee(c, candidate, site, /*is_chosen=*/true);
  if (!check_callable(c, candidate, site) || !match_parameters(c, candidate, site, c.diagnostics) ||
      !instantiate(c, candidate, site, function.result)) {
    return abandon(c, site);
  }
  const Run<hir::Operand> operands = pass_arguments(c, function, candidate.solution, site);
  const TypeId result = candidate.solution.apply(c, function.result);
  // The result of a generic function may be a type that nobody wrote.
  const bool is_new = c.types[function.result].has_parameter && !function.is_constructor;
  if (is_new && !check_value_type(c.site(), site.span, result)) return c.invalid(site.span);
  const ExprId call = c.add(hir::Call{callee_of(c, candidate), operands, candidate.dispatch}, result, site.span);
  if (function.is_fallible || !is_optional(c, function.result) || !is_optional(c, result)) return call;
  const TypeId payload = c.types[result].inner();
  if (!is_thin_reference(c, payload) && !is_object(c, payload)) return call;
  const TypeId pointer = c.types.pointer(c.types[payload].inner(), c.types[payload].is_mut);
  return c.add(hir::Convert{hir::Convert::Step::optional_to_pointer, call}, pointer, site.span);
}

}  // namespace dz::check
