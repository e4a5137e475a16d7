// `x.name(...)`: a method of the type or its bases, then one of its traits, then `clone` and `kind`.
#include "frontend/check/alignment.h"
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/fields.h"
#include "frontend/check/foreign.h"
#include "frontend/check/places.h"
#include "frontend/declare/habits.h"

namespace dz::check {
namespace {

using declare::Function;
using declare::Member;
using declare::TraitMethod;
using Dispatch = hir::Call::Dispatch;

// Whether `type` mentions a parameter of an `impl` other than the one that this body is in.
bool mentions_foreign_parameter(const Context& c, TypeId type) {
  const Type& shape = c.types[type];
  if (!shape.has_parameter) return false;
  if (shape.kind == TypeKind::parameter)
    return !llvm::is_contained(scope_of(c.program, c.scope).generics, shape.generic());
  return llvm::any_of(shape.args, [&](TypeId part) { return mentions_foreign_parameter(c, part); });
}

Candidate trait_candidate(const Context& c, FunctionId method, declare::Implemented implemented) {
  TypeList known{implemented.self};
  for (const TypeId arg : c.types[implemented.trait].args) {
    known.push_back(mentions_foreign_parameter(c, arg) ? TypeId::none : arg);
  }
  const bool is_object = c.types[implemented.self].kind == TypeKind::trait;
  return {method, open_solution(c.program.functions[method].generics, known),
          is_object ? Dispatch::object : Dispatch::direct};
}

ExprId report_associated(Context& c, TypeId owner, CallSite& site) {
  c.error(Code::UnknownMethod, site.name.span, "`{0}` has no receiver, so it cannot be called on a value", site.name.id)
      .help(c.words("call it as `{0}::{1}(...)`", owner, site.name.id));
  return abandon(c, site);
}

ExprId call_own_method(Context& c, const Member& member, CallSite& site) {
  const Function& function = c.program.functions[member.function()];
  if (function.imported != nullptr) {
    Candidates overloads = imported_candidates(c, member.function(), site);
    if (!overloads.empty()) return call_best(c, overloads, site);
  }
  if (!function.has_receiver) return report_associated(c, member.owner, site);
  if (!require_access(c, member, site.name)) return abandon(c, site);
  Candidate candidate{member.function(), open_solution(function.generics, c.types[member.owner].args),
                      function.is_virtual ? Dispatch::virtual_ : Dispatch::direct};
  return call_candidate(c, candidate, site);
}

bool require_no_arguments(Context& c, CallSite& site) {
  if (site.arguments.empty() && site.type_args.empty()) return true;
  c.error(site.arguments.empty() ? Code::TypeArguments : Code::ArgumentCount, site.span, "`{0}` takes no arguments",
          site.name.id);
  return false;
}

ExprId call_clone(Context& c, CallSite& site) {
  const TypeId type = seen_type(c, site.receiver);
  if (site.arguments.size() == 1) {
    c.error(Code::UnknownMethod, site.name.span, "the `clone` that takes a source cannot be called by name")
        .help("assign a copy: `target = source.clone()`");
    return abandon(c, site);
  }
  if (!require_no_arguments(c, site)) return abandon(c, site);
  if (is_opaque(c.program, type) && !is_cloneable(c.program, type)) {
    c.error(Code::BoundNotMet, site.name.span, "no bound of `{0}` lets it be cloned", type)
        .help(c.words("add the bound `{0}: Clone`", type));
    return c.invalid(site.span);
  }
  if (is_object(c, type) || !is_cloneable(c.program, type)) {
    c.error(Code::NotCopyable, site.name.span, "`{0}` cannot be cloned",
            is_object(c, type) ? c.types[type].inner() : type)
        .note("a type is cloneable if an `impl Clone` applies, or if it has no `Drop` and all its parts are cloneable");
    return c.invalid(site.span);
  }
  const Nominal* nominal = nominal_of(c.program, type);
  if (nominal && nominal->is_abstract) {
    c.error(Code::AbstractValue, site.name.span, "`{0}` is abstract, so there can be no copy of it", type);
    return c.invalid(site.span);
  }
  const ExprId source = type == c.type_of(site.receiver) ? site.receiver : value_of(c, site.receiver);
  if (source == site.receiver && is_plain(c.program, type) && !require_harmless_copy(c, source))
    return c.invalid(site.span);
  return c.add(hir::Clone{as_place(c, source)}, type, site.span);
}

ExprId call_kind(Context& c, CallSite& site) {
  if (!require_no_arguments(c, site)) return abandon(c, site);
  const NominalId kind = nominal_of(c.program, c.type_of(site.receiver))->kind_enum;
  return c.add(hir::UnionKind{as_place(c, site.receiver)}, c.program.nominals[kind].self_type, site.span);
}

// The methods that a misspelt name may have meant.
llvm::SmallVector<NameId> method_names(const Context& c, TypeId type) {
  llvm::SmallVector<NameId> names = member_names(c.program, type, Member::Kind::function);
  const TypeList bounds = bounds_of(c.program, is_object(c, type) ? c.types[type].inner() : type);
  for (const TraitId id : c.program.traits.ids()) {
    const bool is_bound = llvm::any_of(bounds, [&](TypeId bound) { return c.types[bound].trait() == id; });
    if (!is_bound && implementations_of(c.program, type, id).empty()) continue;
    for (const FunctionId method : c.program.traits[id].methods) names.push_back(c.program.functions[method].name);
  }
  return names;
}

void report_unknown_method(const Context& c, TypeId type, const Member& member, const CallSite& site) {
  const Ident name = site.name;
  const auto traits = traits_declaring(c.program, c.scope, name.id);
  const bool needs_bound = is_opaque(c.program, type) && name.id != NameId::drop;
  Diagnostic& diagnostic =
      needs_bound ? c.error(Code::BoundNotMet, name.span, "no bound of `{0}` has a method `{1}`", type, name.id)
                  : c.error(Code::UnknownMethod, name.span, "`{0}` has no method `{1}`", type, name.id);
  const bool is_sequence = c.types[type].kind == TypeKind::array || is_slice(c, type);
  const auto has_method = [&](NameId other) {
    return find_member(c.program, type, other).kind == Member::Kind::function ||
           !find_trait_methods(c, type, other).empty() ||
           (other == NameId::clone && !is_reference(c, type) && is_cloneable(c.program, type));
  };
  if (explain_left_out(diagnostic, c.program, type, name.id)) return;
  if (name.id == NameId::drop) {
    diagnostic.help("`drop` runs by itself; to drop a value early, write `let _ = value`");
  } else if (member.kind == Member::Kind::field || (is_sequence && name.id == NameId::len) ||
             (is_text(type) && name.id == NameId::byte_len)) {
    diagnostic.help(c.words("`{0}` is a field: leave out the parentheses", name.id));
    const Span parentheses{name.span.end, std::max(name.span.end, site.span.end)};
    if (c.program.sources.text_of(parentheses) == "()")
      diagnostic.suggest({"remove the parentheses", true, {{parentheses, ""}}});
  } else if (is_sequence && llvm::is_contained({"size", "length"}, c.program.names[name.id])) {
    diagnostic.help("the number of elements is the field `len`");
  } else if (!needs_bound && declare::explain_foreign_method(diagnostic, c.program.names, name, has_method)) {
    return;
  } else if (is_optional(c, type) || is_handle(c, type)) {
    diagnostic.help("it may be absent: reach what it holds with `or` or `if let`");
  } else if (traits.empty()) {
    if (c.wants_suggestions()) declare::suggest_nearest(diagnostic, c.program.names, name, method_names(c, type));
  } else if (needs_bound) {
    diagnostic.help(c.words("add the bound `{0}: {1}`", type, c.program.traits[traits.front()].name));
  } else {
    diagnostic.note(c.words("the trait `{0}` has one, but `{1}` does not implement it",
                            c.program.traits[traits.front()].name, type));
  }
}

// `parallel()` gives items for writing if they are bound so, or, outside the head of a loop, if they could be.
void choose_parallel_form(const Context& c, const CallSite& site, llvm::SmallVector<TraitMethod, 2>& methods) {
  const TypeId type = seen_type(c, site.receiver);
  const bool can_write = is_slice(c, type) ? c.types[type].is_mut : is_writable(c, site.receiver);
  if (!site.items_are_written.value_or(can_write)) return;
  const FunctionId for_writing = c.program.traits[c.program.lang.parallel_mut].methods.front();
  auto others = find_trait_methods(c, type, c.program.functions[for_writing].name);
  llvm::erase_if(others, [&](const TraitMethod& other) { return other.method != for_writing; });
  if (!others.empty()) methods = std::move(others);
}

}  // namespace

llvm::SmallVector<TraitMethod, 2> find_trait_methods(const Context& c, TypeId type, NameId name) {
  const auto find_in = [&](TypeId self) {
    if (c.template_scope != declare::ScopeId::none) {
      if (auto lent = trait_methods(c.program, c.template_scope, self, name); !lent.empty()) return lent;
    }
    return trait_methods(c.program, c.scope, self, name);
  };
  const Type& shape = c.types[type];
  if (is_object(c, type)) return find_in(shape.inner());
  auto methods = find_in(shape.is_const ? c.types.reference(shape.inner(), false) : type);
  if (!methods.empty()) return methods;
  // Asking as if the elements were writable makes a method that needs them so DZ0507 rather than unknown.
  if (shape.kind == TypeKind::array) return find_in(slice_of(c, shape.inner(), true));
  if (is_slice(c, type)) return find_in(c.types.reference(shape.inner(), true));
  return methods;
}

Candidates candidates_from(const Context& c, llvm::ArrayRef<TraitMethod> methods, Ident name) {
  Candidates candidates;
  for (const TraitMethod& method : methods) {
    if (method.method != methods.front().method) {
      const auto trait_name = [&](const TraitMethod& one) { return c.program.traits[c.types[one.trait].trait()].name; };
      c.error(Code::AmbiguousCall, name.span, "both `{0}` and `{1}` have a method `{2}` here",
              trait_name(methods.front()), trait_name(method), name.id)
          .help(c.words("name the trait, and pass the receiver: `{0}::{1}(&value)`", trait_name(method), name.id));
      return {};
    }
    candidates.push_back(trait_candidate(c, method.method, {method.trait, method.self}));
    candidates.back().implementation = method.implementation;
  }
  return candidates;
}

Candidates trait_candidates(const Context& c, TypeId type, TraitId trait) {
  Candidates candidates;
  for (const declare::Implemented& implemented : implementations_of(c.program, type, trait)) {
    candidates.push_back(trait_candidate(c, c.program.traits[trait].methods.front(), implemented));
  }
  return candidates;
}

ExprId call_trait_method(Context& c, declare::Implemented implemented, ExprId receiver,
                         llvm::ArrayRef<ExprId> arguments, Span span) {
  Candidate candidate =
      trait_candidate(c, c.program.traits[c.types[implemented.trait].trait()].methods.front(), implemented);
  CallSite site{.span = span, .receiver = receiver};
  for (const ExprId argument : arguments) site.arguments.push_back({.expr = argument});
  return call_candidate(c, candidate, site);
}

ExprId pass_receiver(Context& c, ExprId receiver, TypeId parameter) {
  const Span span = c.span_of(receiver);
  if (c.is_poisoned(parameter)) return c.invalid(span);
  const bool is_mut = c.types[parameter].is_mut;
  const TypeId self = c.types[parameter].inner();
  const TypeId seen = seen_type(c, receiver);
  const bool wants_mut_view = is_object(c, parameter) ? is_mut : c.types[self].is_mut;
  if (wants_mut_view && is_reference(c, seen) && !c.types[seen].is_mut) {
    report_read_only_view(c, receiver, "call a `&mut self` method on");
    return c.invalid(span);
  }
  if (is_object(c, parameter)) return convert(c, receiver, parameter);
  if (is_reference(c, self)) {
    // Text or a slice. A `&mut []T` lends its elements for writing whether or not the binding that holds it is `mut`.
    const bool needs_copy = c.type_of(receiver) != self || (is_mut && wants_mut_view && !is_writable(c, receiver));
    if (needs_copy) receiver = c.add(hir::Temporary{convert(c, receiver, self), false}, self, span);
  }
  if (is_mut && access_of(c, receiver) != Access::temporary &&
      !require_writable(c, receiver, "call a `&mut self` method on")) {
    return c.invalid(span);
  }
  return borrow(c, base_part(c, is_mut ? receiver : aligned(c, receiver), self), is_mut, span);
}

ExprId call_method(Context& c, CallSite& site) {
  if (c.is_poisoned(site.receiver) || !site.name.present()) return abandon(c, site);
  const TypeId type = seen_type(c, site.receiver);
  c.note(Notes::Subject::Of::member, site.name.span, type);
  const Member member = find_member(c.program, type, site.name.id);
  if (member.kind == Member::Kind::function && can_access(c, c.types[member.owner].nominal(), member.visibility) &&
      c.program.functions[member.function()].has_receiver) {
    return call_own_method(c, member, site);
  }
  if (auto methods = find_trait_methods(c, type, site.name.id); !methods.empty()) {
    if (c.program.functions[methods.front().method].trait == c.program.lang.parallel)
      choose_parallel_form(c, site, methods);
    if (!is_object(c, type) && !c.program.functions[methods.front().method].has_receiver) {
      return report_associated(c, type, site);
    }
    Candidates candidates = candidates_from(c, methods, site.name);
    return call_best(c, candidates, site);
  }
  if (member.kind == Member::Kind::function) return call_own_method(c, member, site);
  if (site.name.id == NameId::clone && type != TypeId::void_ && type != TypeId::never) return call_clone(c, site);
  if (site.name.id == NameId::kind && is_union(c.program, type)) return call_kind(c, site);
  if (member.kind == Member::Kind::field && site.type_args.empty() &&
      c.types[without_references(c, field_type(c.program, member.owner, member.index))].kind == TypeKind::function) {
    return call_value(c, field_of(c, site.receiver, site.name, c.span_of(site.receiver).to(site.name.span)), site);
  }
  if (member || !lacks_base(c.program, type)) report_unknown_method(c, type, member, site);
  return abandon(c, site);
}

}  // namespace dz::check
