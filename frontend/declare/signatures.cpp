// Resolves the parameters and result of every function, and checks its modifiers.
#include "frontend/declare/declarer.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;

TypeId self_type_of(const Program& program, const Function& function) {
  if (function.impl != ImplId::none) return program.impls[function.impl].target;
  return scope_of(program, function.scope).self_type;
}

void add_receiver(const Site& site, Function& function, const syntax::Signature& signature) {
  if (signature.receiver == syntax::Receiver::none) return;
  TypeId self = self_type_of(site.program, function);
  if (self == TypeId::none || function.is_constructor) {
    site.diagnostics.error(Code::ExpectedToken, signature.receiver_span, "{0} has no `self` parameter",
                           function.is_constructor ? "a constructor" : "a function outside a type, trait or `impl`");
    if (function.is_constructor) return;
    self = TypeId::error;
  }
  const bool is_mut = signature.receiver == syntax::Receiver::mutable_;
  function.parameters.push_back(
      {.name = NameId::self, .span = signature.receiver_span, .type = site.program.types.reference(self, is_mut)});
}

InitializerId resolve_default(Declarer& declarer, const Site& site, const Parameter& parameter, NodeId node) {
  if (node == NodeId::none) return InitializerId::none;
  if (parameter.is_variadic) {
    site.diagnostics.error(Code::BadVariadic, site.tree().span(node), "a variadic parameter cannot have a default")
        .note("with no arguments it is an empty slice");
    return InitializerId::none;
  }
  return declarer.add_initializer(Initializer::Of::parameter, site.scope, node, parameter.type);
}

void add_parameters(Declarer& declarer, const Site& site, Function& function, const syntax::Signature& signature) {
  const syntax::Tree& tree = site.tree();
  function.parameters.reserve(function.parameters.size() + signature.params.size);
  for (const NodeId node : tree[signature.params]) {
    const auto written = tree.try_as<syntax::Param>(node);
    Parameter parameter{.name = NameId::discard, .span = tree.span(node)};
    if (written && written->type != NodeId::none) {
      if (written->name.present()) parameter = {.name = written->name.id, .span = written->name.span};
      parameter.type = resolve_type(site, written->type);
      parameter.is_variadic = tree.is<syntax::VariadicType>(written->type);
      parameter.default_value = resolve_default(declarer, site, parameter, written->default_value);
    }
    function.parameters.push_back(parameter);
  }
}

void check_parameter_names(Declarer& declarer, const Function& function) {
  if (function.parameters.size() < 2) return;
  llvm::SmallDenseMap<NameId, Span, 8> seen;
  for (const Parameter& parameter : function.parameters) {
    const auto [first, is_new] = seen.try_emplace(parameter.name, parameter.span);
    if (is_new || parameter.name == NameId::discard) continue;
    declarer.diagnostics
        .error(Code::DuplicateLocal, parameter.span, "the parameter `{0}` is declared twice",
               declarer.text(parameter.name))
        .also(first->second, "first declared here");
  }
}

// Parameters after the variadic one are passed by name, so their defaults may come in any order.
void check_parameter_order(Declarer& declarer, Function& function) {
  const Parameter* variadic = nullptr;
  const Parameter* defaulted = nullptr;
  for (Parameter& parameter : function.parameters) {
    if (parameter.is_variadic && variadic != nullptr) {
      declarer.diagnostics.error(Code::BadVariadic, parameter.span, "a function can have only one variadic parameter")
          .also(variadic->span, "this is the first");
      parameter.is_variadic = false;
    } else if (parameter.is_variadic) {
      variadic = &parameter;
    } else if (variadic == nullptr && parameter.default_value != InitializerId::none) {
      defaulted = &parameter;
    } else if (variadic == nullptr && defaulted != nullptr) {
      declarer.diagnostics
          .error(Code::ArgumentCount, parameter.span, "`{0}` needs a default, since a parameter before it has one",
                 declarer.text(parameter.name))
          .also(defaulted->span, "this has a default");
      defaulted = nullptr;
    }
  }
}

void check_extern(Declarer& declarer, const Function& function, FunctionId id) {
  const Scope& around = scope_of(declarer.program, scope_of(declarer.program, function.scope).parent);
  if (function.module != ModuleId::std || around.parent != ScopeId::none) {
    declarer.diagnostics
        .error(Code::ExternOutsideStd, function.span,
               "`extern fn` is allowed only at module level of the standard library")
        .note("its body is in the runtime, which a program cannot add to");
  } else if (function.has_body || function.is_fallible ||
             (!function.generics.empty() && !declarer.program.lang.is_reflection(id))) {
    declarer.diagnostics.error(Code::BadBody, function.span,
                               "an `extern fn` cannot have a body or type parameters, or be fallible");
  }
}

// Sets `is_virtual` if the keyword is in its place. What an `override` overrides is checked with inheritance.
void check_virtual(Declarer& declarer, Function& function, const syntax::Function& written) {
  const char* keyword = written.is_override ? "override" : "virtual";
  const bool in_struct =
      function.owner != NominalId::none && declarer.program.nominals[function.owner].kind == Nominal::Kind::struct_;
  if (!in_struct || !function.has_receiver) {
    declarer.diagnostics.error(Code::BadOverride, function.span,
                               "`{0}` is only for a struct's own methods that take `self`", keyword);
  } else if (function.own_generics != 0) {
    declarer.diagnostics.error(Code::GenericVirtual, function.span, "`{0}` methods cannot have type parameters",
                               keyword);
  } else {
    function.is_virtual = true;
  }
}

void check_modifiers(Declarer& declarer, FunctionId id, const syntax::Function& written) {
  Function& function = declarer.program.functions[id];
  if (written.is_virtual || written.is_override) check_virtual(declarer, function, written);
  const bool may_lack_body = function.trait != TraitId::none || written.is_virtual;
  if (function.is_extern) {
    check_extern(declarer, function, id);
  } else if (!function.has_body && !may_lack_body && !declarer.tree(function).has_errors) {
    declarer.diagnostics.error(Code::BadBody, function.span, "`{0}` has no body", declarer.text(function.name))
        .note("only a trait's method or a `virtual` one may go without");
  }
  const bool is_bare = function.parameters.empty() && function.generics.empty() && function.result == TypeId::void_ &&
                       !function.is_fallible;
  if ((function.is_test || function.is_bench) && !is_bare) {
    declarer.diagnostics.error(Code::BadTestShape, function.span,
                               "a {0} takes no parameters or type parameters, returns nothing and is not fallible",
                               function.is_test ? "test" : "benchmark");
  }
}

void resolve_signature(Declarer& declarer, FunctionId id) {
  Function& function = declarer.program.functions[id];
  const Site site = declarer.site(function.scope);
  const syntax::Signature& signature = signature_of(declarer.program, function);
  add_receiver(site, function, signature);
  add_parameters(declarer, site, function, signature);
  check_parameter_names(declarer, function);
  check_parameter_order(declarer, function);
  if (has_clauses(site.tree(), signature)) declarer.functions_with_clauses.push_back(id);
  if (function.is_constructor) {
    function.result = declarer.program.nominals[function.owner].self_type;
    return;
  }
  if (signature.result != NodeId::none) function.result = resolve_type(site, signature.result, TypeUse::result);
  check_modifiers(declarer, id, site.tree().as<syntax::Function>(function.node));
}

// No call could tell two such constructors apart.
void check_constructors_differ(Declarer& declarer, const Nominal& nominal) {
  if (nominal.constructors.size() < 2) return;
  const Program& program = declarer.program;
  llvm::SmallDenseMap<TypeId, Span> seen;
  for (const FunctionId id : nominal.constructors) {
    const Function& constructor = program.functions[id];
    TypeList types;
    for (const Parameter& parameter : constructor.parameters) {
      types.push_back(parameter.is_variadic && parameter.type != TypeId::error ? program.types[parameter.type].inner()
                                                                               : parameter.type);
    }
    const TypeId shape = program.types.function(types, TypeId::void_, false, false);
    const auto [first, is_new] = seen.try_emplace(shape, constructor.span);
    if (is_new || program.types[shape].has_error) continue;
    declarer.diagnostics
        .error(Code::DuplicateName, constructor.span, "`{0}` has two constructors with the same parameter types",
               declarer.text(nominal.name))
        .also(first->second, "first declared here");
  }
}

bool serves_derived_structs(const Program& program, const Function& method) {
  const TypeId self = program.types.parameter(method.generics.front());
  // An associated type is the same for a base and for what derives from it.
  const auto uses_self = [&](TypeId type) {
    return type == self || any_part(program, type, [&](TypeId part) {
             return program.types[part].kind != TypeKind::projection &&
                    llvm::is_contained(program.types[part].args, self);
           });
  };
  for (const GenericId generic : llvm::ArrayRef(method.generics).take_back(method.own_generics)) {
    if (llvm::any_of(program.generics[generic].bounds, uses_self)) return false;
  }
  return !uses_self(method.result) && llvm::none_of(method.parameters, [&](const Parameter& parameter) {
    const Type& shape = program.types[parameter.type];
    return !(shape.is_address() && shape.inner() == self) && uses_self(parameter.type);
  });
}

}  // namespace

const syntax::Signature& signature_of(const Program& program, const Function& function) {
  const syntax::Tree& tree = program.trees[function.file];
  return tree[function.is_constructor ? tree.as<syntax::Constructor>(function.node).signature
                                      : tree.as<syntax::Function>(function.node).signature];
}

std::optional<std::string> signature_difference(const Program& program, const Function& given, const Function& wanted,
                                                llvm::ArrayRef<TypeId> args) {
  const auto is_mut = [&](const Function& method) { return program.types[method.parameters.front().type].is_mut; };
  if (!wanted.has_receiver && given.has_receiver) return "it must not take `self`";
  if (wanted.has_receiver && (!given.has_receiver || is_mut(given) != is_mut(wanted))) {
    return is_mut(wanted) ? "it must take `&mut self`" : "it must take `&self`";
  }
  const size_t first = wanted.has_receiver ? 1 : 0;
  if (given.parameters.size() != wanted.parameters.size()) {
    return llvm::formatv("it must have {0} parameter{1}, not {2}", wanted.parameters.size() - first,
                         wanted.parameters.size() - first == 1 ? "" : "s", given.parameters.size() - first);
  }
  const auto differs = [&](TypeId a, TypeId b) {
    return a != b && !program.types[a].has_error && !program.types[b].has_error;
  };
  for (const auto [own, other] : llvm::drop_begin(llvm::zip(given.parameters, wanted.parameters), first)) {
    const llvm::StringRef name = program.names[own.name];
    if (own.is_variadic != other.is_variadic) {
      return llvm::formatv("`{0}` must {1}be variadic", name, other.is_variadic ? "" : "not ");
    }
    if (const TypeId type = substitute(program, other.type, args); differs(own.type, type)) {
      return llvm::formatv("`{0}` must be `{1}`, not `{2}`", name, type_name(program, type),
                           type_name(program, own.type));
    }
  }
  if (const TypeId result = substitute(program, wanted.result, args); differs(given.result, result)) {
    return llvm::formatv("it must return `{0}`, not `{1}`", type_name(program, result),
                         type_name(program, given.result));
  }
  if (given.is_fallible != wanted.is_fallible)
    return wanted.is_fallible ? "it must be fallible" : "it must not be fallible";
  if (given.is_unsafe && !wanted.is_unsafe) return "it must not be `unsafe`";
  return std::nullopt;
}

void resolve_signatures(Declarer& declarer) {
  Program& program = declarer.program;
  for (const FunctionId id : program.functions.ids()) {
    if (program.functions[id].imported == nullptr) resolve_signature(declarer, id);
  }
  for (const Nominal& nominal : program.nominals) check_constructors_differ(declarer, nominal);
  for (const TraitId id : program.traits.ids()) {
    Trait& trait = program.traits[id];
    trait.is_inheritable = id != program.lang.drop && llvm::all_of(trait.methods, [&](FunctionId method) {
                             return serves_derived_structs(program, program.functions[method]);
                           });
  }
}

}  // namespace dz::declare
