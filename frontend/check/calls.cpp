// What the expression before `(` means, and a function's name as a value.
#include "frontend/check/calls.h"

#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using declare::Entity;
using declare::Function;

syntax::PathSegment last_segment(const Context& c, NodeId path) {
  return c.tree[c.tree.as<syntax::Path>(path).segments].back();
}

// `Drop::drop` and `Clone::clone` are run by the language alone.
bool require_nameable(const Context& c, const Function& function, Ident name) {
  const declare::LangItems& lang = c.program.lang;
  if (function.trait != lang.drop && function.trait != lang.clone) return true;
  c.error(Code::UnknownMethod, name.span, "`{0}::{1}` cannot be named", c.program.traits[function.trait].name, name.id)
      .help(function.trait == lang.drop ? "to drop a value early, write `let _ = value`" : "copy with `value.clone()`");
  return false;
}

Candidates function_candidates(const Context& c, const Entity& entity, Ident name) {
  const Function& function = c.program.functions[entity.function()];
  if (function.imported != nullptr) return imported_candidates(c, entity.function(), {});
  if (!require_nameable(c, function, name)) return {};
  if (function.is_virtual && !function.has_body) {
    c.error(Code::AbstractValue, name.span, "this version of `{0}` has no body", name.id)
        .also(function.span, "declared here")
        .help(c.words("call it as a method, `value.{0}(...)`, to reach an override", name.id));
    return {};
  }
  TypeList known;
  if (function.trait != TraitId::none) known.push_back(TypeId::none);  // `Self`
  if (entity.type != TypeId::none) llvm::append_range(known, c.types[entity.type].args);
  return {{entity.function(), open_solution(function.generics, known)}};
}

// `Type::name`, which the type itself does not declare.
Candidates other_member_candidates(const Context& c, const Entity& entity, Ident name) {
  if (entity.type == TypeId::str && name.id == NameId::from_utf8) return {{c.program.lang.str_from_utf8, {}}};
  if (c.is_poisoned(entity.type)) return {};
  const bool is_open = entity.type == TypeId::none;
  const TypeId type = is_open ? c.program.nominals[entity.qualifier].self_type : entity.type;
  const auto methods = find_trait_methods(c, type == TypeId::str ? TypeId::text : type, name.id);
  if (is_open && (!methods.empty() || is_type_query(name.id))) {
    const NameId owner = c.program.nominals[entity.qualifier].name;
    c.error(Code::TypeArguments, name.span, "`{0}::{1}` needs the type arguments of `{0}`", owner, name.id)
        .help(c.words("write them: `{0}<...>::{1}`", owner, name.id));
    return {};
  }
  if (!methods.empty()) return candidates_from(c, methods, name);
  const auto traits = traits_declaring(c.program, c.scope, name.id);
  if (is_opaque(c.program, type) && !traits.empty()) {
    c.error(Code::BoundNotMet, name.span, "no bound of `{0}` has a function `{1}`", type, name.id)
        .help(c.words("add the bound `{0}: {1}`", type, c.program.traits[traits.front()].name));
  } else {
    report_unknown_member(c.site(), type, name);
  }
  return {};
}

Candidates path_candidates(const Context& c, const Entity& entity, Ident name) {
  return entity.kind == Entity::Kind::function ? function_candidates(c, entity, name)
                                               : other_member_candidates(c, entity, name);
}

// `Trait::method(receiver, ...)` finds the implementation as `receiver.method(...)` would, among that trait's alone.
void narrow_by_receiver(Context& c, Candidates& candidates, const Entity& entity, CallSite& site) {
  const Function& function = c.program.functions[entity.function()];
  if (function.trait == TraitId::none || !function.has_receiver || site.arguments.empty()) return;
  Argument& first = site.arguments.front();
  const Waiting waiting = waiting_of(c, first.node);
  if (first.name.present() || first.is_spread || waiting > Waiting::text) return;
  const TypeId given = seen_type(c, checked(c, first, TypeId::none));
  auto methods = find_trait_methods(c, without_references(c, given), site.name.id);
  llvm::erase_if(methods, [&](const declare::TraitMethod& method) {
    return method.method != entity.function() || (entity.type != TypeId::none && method.trait != entity.type);
  });
  if (methods.empty()) return;
  candidates = candidates_from(c, methods, site.name);
  if (!is_reference(c, given)) return;
  site.receiver = look_through(c, first.expr);
  site.arguments.erase(site.arguments.begin());
}

// The result is a value, unlike that of a base initialiser.
ExprId construct_value(Context& c, NominalId owner, TypeId type, CallSite& site) {
  const ExprId value = call_constructor(c, owner, type, site);
  const bool is_unchecked = type == TypeId::none || c.program.nominals[owner].is_abstract;
  if (!is_unchecked || c.is_poisoned(value) || check_value_type(c.site(), site.span, c.type_of(value))) return value;
  return c.invalid(site.span);
}

// `Box<Shape>(circle)` is `Box(circle)`, converted.
ExprId construct_handle_of_trait(Context& c, TypeId type, CallSite& site) {
  site.wanted = TypeId::none;
  return convert(c, construct_value(c, c.types[type].nominal(), TypeId::none, site), type);
}

bool is_handle_of_trait(const Context& c, TypeId type) {
  const Type& shape = c.types[type];
  return shape.kind == TypeKind::nominal && c.program.lang.is_handle(shape.nominal()) &&
         !is_sized(c.program, shape.inner());
}

ExprId call_path(Context& c, NodeId path, CallSite& site) {
  const Entity entity = resolve_item(c, path);
  switch (entity.kind) {
    case Entity::Kind::type:
      if (c.is_poisoned(entity.type)) return abandon(c, site);
      if (is_handle_of_trait(c, entity.type)) return construct_handle_of_trait(c, entity.type, site);
      if (is_struct(c.program, entity.type))
        return construct_value(c, c.types[entity.type].nominal(), entity.type, site);
      c.error(Code::NotCallable, site.name.span, "`{0}` is a type without constructors", entity.type)
          .help(is_number(entity.type) ? "convert with `as`" : "only a struct can have one");
      return abandon(c, site);
    case Entity::Kind::generic_type: return construct_value(c, entity.nominal(), TypeId::none, site);
    case Entity::Kind::variant:
    case Entity::Kind::trait:
    case Entity::Kind::module: {
      Diagnostic& diagnostic = c.error(Code::NotCallable, site.name.span, "`{0}` is {1}, not a function", site.name.id,
                                       describe(c.program, entity));
      if (entity.kind == Entity::Kind::variant) diagnostic.help("a variant's payload is written in braces");
      return abandon(c, site);
    }
    case Entity::Kind::other_member:
    case Entity::Kind::function: {
      Candidates candidates = path_candidates(c, entity, site.name);
      site.type_args = last_segment(c, path).type_args;
      if (entity.kind == Entity::Kind::function && !candidates.empty()) narrow_by_receiver(c, candidates, entity, site);
      return call_best(c, candidates, site);
    }
    default: return call_value(c, check_entity(c, path, entity, TypeId::none), site);
  }
}

// A bare name that is a method of `self`: its type's own, or failing every other meaning, any that it has.
bool names_method(const Context& c, Variable variable, NameId name) {
  if (variable.kind != Variable::Kind::none) return variable.kind == Variable::Kind::method;
  if (c.self == LocalId::none || find_name(c.program, c.scope, name)) return false;
  const TypeId type = self_type(c);
  name = as_member(c, name);
  return name == NameId::clone || (name == NameId::kind && is_union(c.program, type)) ||
         !find_trait_methods(c, type, name).empty();
}

TypeId signature_of(const Context& c, const Function& function) {
  TypeList parameters;
  for (const declare::Parameter& parameter : function.parameters) parameters.push_back(parameter.type);
  declare::Clauses clauses = c.program.clauses[function.clauses];
  clauses.is_main_thread = function.is_main_thread;
  return c.types.function(parameters, function.result, function.is_fallible, false,
                          c.program.clauses.intern(c.program, std::move(clauses)));
}

}  // namespace

ExprId abandon(Context& c, CallSite& site) {
  abandon(c, site.arguments);
  return c.invalid(site.span);
}

void note_callee(const Context& c, const Candidate& candidate, const CallSite& site, bool is_chosen) {
  if (c.notes == nullptr) return;
  const FunctionId function =
      candidate.implementation != FunctionId::none ? candidate.implementation : candidate.function;
  c.notes->callees.push_back({site.span, site.name.span, function, site.receiver != ExprId::none, is_chosen});
}

ExprId check_call(Context& c, NodeId node, TypeId wanted) {
  auto call = c.tree.as<syntax::Call>(node);
  CallSite site{.span = c.tree.span(node), .arguments = arguments_from(c, call.args), .wanted = wanted};
  if (const auto pick = c.tree.try_as<syntax::OverloadPick>(call.callee); pick && c.program.has_imports) {
    call.callee = pick->function;
    site.picked_types = pick->types;
  }
  if (const auto member = c.tree.try_as<syntax::Member>(call.callee)) {
    site.name = member->name;
    site.type_args = member->type_args;
    if (node == c.loop_head) site.items_are_written = c.loop_writes;
    site.receiver = check_object(c, member->object);
    return call_method(c, site);
  }
  const auto path = c.tree.try_as<syntax::Path>(call.callee);
  if (!path) return call_value(c, check_expr(c, call.callee), site);
  const syntax::PathSegment last = last_segment(c, call.callee);
  site.name = {c.tree.expansions.plain(last.name.id), last.name.span};
  if (path->segments.size > 1) return call_path(c, call.callee, site);

  const Variable variable = find_variable(c, last.name.id);
  if (names_method(c, variable, last.name.id)) {
    site.type_args = last.type_args;
    site.receiver = look_through(c, check_self(c, last.name.span));
    return call_method(c, site);
  }
  if (variable.kind != Variable::Kind::none && last.type_args.empty()) {
    return call_value(c, check_path(c, call.callee, TypeId::none), site);
  }
  return is_built_in_function(c, last.name.id) ? check_built_in_call(c, node, wanted) : call_path(c, call.callee, site);
}

ExprId call_constructor(Context& c, NominalId owner, TypeId type, CallSite& site) {
  const Nominal& nominal = c.program.nominals[owner];
  if (!require_freedom(c.site(), site.span, nominal.self_type, declare::Freedom::pinned)) return abandon(c, site);
  if (nominal.constructors.empty()) {
    Diagnostic& diagnostic = c.error(Code::NotCallable, site.name.span, "`{0}` has no constructor", nominal.name);
    explain_left_out(diagnostic, c.program, nominal.self_type, nominal.name);
    diagnostic.help(c.words(
        nominal.kind == Nominal::Kind::struct_ ? "write a literal: `{0}{{ ... }`" : "name a variant: `{0}::Name`",
        nominal.name));
    return abandon(c, site);
  }
  const llvm::ArrayRef<TypeId> known = type == TypeId::none ? llvm::ArrayRef<TypeId>() : c.types[type].args;
  Candidates candidates;
  for (const FunctionId id : nominal.constructors) {
    candidates.push_back({id, open_solution(c.program.functions[id].generics, known)});
  }
  return call_best(c, candidates, site);
}

ExprId call_value(Context& c, ExprId function, CallSite& site) {
  function = look_through(c, function);
  if (site.picked_types) report_misplaced_pick(c, site.span);
  if (c.is_poisoned(function) || site.picked_types) return abandon(c, site);
  const Type& signature = c.types[c.type_of(function)];
  if (signature.kind != TypeKind::function) {
    Diagnostic& diagnostic =
        c.error(Code::NotCallable, c.span_of(function), "{0} is not a function", quoted(c, function))
            .label(c.words("it has type `{0}`", c.type_of(function)));
    if (site.arguments.size() == 1 &&
        element_of(c.program, is_slice(c, c.type_of(function)) ? signature.inner() : c.type_of(function))) {
      diagnostic.help("an index is written in square brackets");
    }
    return abandon(c, site);
  }
  c.note(Notes::Subject::Of::value_call, site.span, c.type_of(function));
  if (!require_positional(c, site.arguments, "a function value")) return abandon(c, site);
  if (site.arguments.size() != signature.parameters().size()) {
    c.error(Code::ArgumentCount, site.span, "{0} takes {1}, but is given {2}", quoted(c, function),
            counted(signature.parameters().size(), "argument"), site.arguments.size())
        .label(c.words("it has type `{0}`", c.type_of(function)));
    return abandon(c, site);
  }
  llvm::SmallVector<ExprId, 6> values;
  for (const auto [argument, type] : llvm::zip(site.arguments, signature.parameters())) {
    values.push_back(convert_argument(c, checked(c, argument, type), type));
  }
  return c.add(hir::CallValue{function, c.body.expr_lists.add(values)}, signature.result(), site.span);
}

ExprId check_function_value(Context& c, NodeId path, const Entity& entity, TypeId wanted) {
  const syntax::PathSegment last = last_segment(c, path);
  const TypeId target = literal_target(c, wanted);
  const bool is_guided = c.types[target].kind == TypeKind::function || c.is_poisoned(target);
  CallSite site{.span = c.tree.span(path), .name = last.name, .type_args = last.type_args};
  if (is_guided) site.wanted = target;
  Candidates candidates = path_candidates(c, entity, last.name);
  if (candidates.size() > 1 && c.program.functions[candidates.front().function].imported != nullptr) {
    const FunctionId chosen = overload_for(c, entity.function(), target, site);
    llvm::erase_if(candidates, [&](const Candidate& one) { return one.function != chosen; });
  }
  if (candidates.size() > 1) {
    c.error(Code::AmbiguousCall, site.span, "several implementations have a function `{0}`", last.name.id)
        .help("name the trait with its arguments instead of the type");
  }
  if (candidates.size() != 1) return c.invalid(site.span);
  Candidate& candidate = candidates.front();
  const Function& function = c.program.functions[candidate.function];
  note_callee(c, candidate, site, /*is_chosen=*/true);
  const TypeId declared = signature_of(c, function);
  if (!instantiate(c, candidate, site, declared)) return c.invalid(site.span);
  if (function.is_unsafe)
    require_unsafe(c, site.span, c.words("taking the `unsafe fn` `{0}` as a value", function.name));
  const hir::Callee callee{candidate.function, c.body.type_lists.add(candidate.solution.args)};
  return c.add(hir::FunctionValue{callee}, candidate.solution.apply(c, declared), site.span);
}

}  // namespace dz::check
