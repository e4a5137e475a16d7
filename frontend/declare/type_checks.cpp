// The checks on a type that need every field and impl to be known: bounds, views as arguments, size, abstractness.
#include "frontend/declare/crossing.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/long_types.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// A type that is too large only because a part is, or because its declaration is, was reported there.
bool check_size(const Site& site, Span span, TypeId type) {
  const Program& program = site.program;
  if (!is_oversized(program, type)) return true;
  const Nominal* nominal = nominal_of(program, type);
  if (nominal != nullptr && is_oversized(program, nominal->self_type)) return true;
  if (llvm::any_of(program.types[type].args, [&](TypeId arg) { return is_oversized(program, arg); })) return true;
  report_oversized(program, span, type, site.diagnostics);
  return false;
}

const Function* first_unimplemented(const Program& program, TypeId type) {
  for (TypeId at = type; at != TypeId::none; at = base_of(program, at)) {
    for (const FunctionId id : nominal_of(program, at)->functions) {
      const Function& function = program.functions[id];
      if (!function.has_body && find_member(program, type, function.name).function() == id) return &function;
    }
  }
  return nullptr;
}

bool check_concrete(const Site& site, Span span, TypeId type) {
  const Program& program = site.program;
  const TypeId abstract = abstract_part(program, type);
  if (abstract == TypeId::none) return true;
  const std::string name = type_name(program, abstract);
  Diagnostic& error =
      site.diagnostics.error(Code::AbstractValue, span, "`{0}` is abstract, so there is no value of it", name)
          .help(llvm::formatv("use `&{0}`, `^{0}` or `Box<{0}>`", name));
  if (abstract != type) error.label(llvm::formatv("`{0}` holds one", type_name(program, type)));
  if (const Function* method = first_unimplemented(program, abstract)) error.also(method->span, "this has no body");
  return false;
}

bool check_form(const Site& site, Span span, const Generic& generic, TypeId arg) {
  const Program& program = site.program;
  if (accepts_form(program, generic, arg)) return true;
  const llvm::StringRef name = program.names[generic.name];
  if (generic.is_ref) {
    site.diagnostics
        .error(Code::BoundNotMet, span, "`ref {0}` takes a `&` or `&mut` reference, not `{1}`", name,
               type_name(program, arg))
        .also(generic.span, "declared here");
    return false;
  }
  Diagnostic& error = site.diagnostics
                          .error(Code::ViewNotAllowed, span, "`{0}` is a view, and the parameter `{1}` takes no views",
                                 type_name(program, arg), name)
                          .also(generic.span, "declared here, without `view`");
  if (arg == TypeId::text) error.help("use `String` to own the text, or `const &str` for literals");
  return false;
}

bool check_arguments(const Site& site, const TypeCheck& check) {
  const Program& program = site.program;
  const Type& type = program.types[check.type];
  if (type.kind == TypeKind::nominal) {
    return check_type_arguments(site, check.span, program.nominals[type.nominal()].generics, type.args);
  }
  TypeList args{check.self == TypeId::none ? TypeId::error : check.self};
  llvm::append_range(args, type.args);
  return check_type_arguments(site, check.span, program.traits[type.trait()].generics, args, 1);
}

void explain_unmet(Diagnostic& error, const Program& program, TypeId type, TypeId trait) {
  const Type& shape = program.types[type];
  const std::string trait_name = type_name(program, trait);
  if (shape.kind == TypeKind::parameter) {
    const Generic& generic = program.generics[shape.generic()];
    error.also(generic.span, llvm::formatv("add `{0}` to the {1} here", trait_name,
                                           generic.name == NameId::Self ? "supertraits" : "bounds"));
    return;
  }
  if (program.lang.is_crossing(program.types[trait].trait())) {
    explain_not_crossing(error, program, type, program.types[trait].trait());
    return;
  }
  if (const std::optional<Implemented> unmet = unmet_condition(program, type, trait)) {
    const std::string arg = type_name(program, unmet->self);
    error.note(unmet->trait == TypeId::none
                   ? "its `impl` has a parameter that does not take `" + arg + "`"
                   : "its `impl` needs `" + arg + ": " + type_name(program, unmet->trait) + "`");
    return;
  }
  for (const Implemented& near : implementations_of(program, type, program.types[trait].trait())) {
    if (near.trait == trait) {
      error.note(llvm::formatv("the `impl` for `{0}` does not serve, since `{1}` passes or returns `Self`",
                               type_name(program, near.self), trait_name));
    } else {
      error.note(llvm::formatv("it implements `{0}`", type_name(program, near.trait)));
    }
    return;
  }
}

}  // namespace

bool require_trait(const Site& site, Span span, TypeId type, TypeId trait) {
  const Program& program = site.program;
  if (implements(program, type, trait)) return true;
  explain_unmet(site.diagnostics.error(Code::BoundNotMet, span, "`{0}` does not implement `{1}`",
                                       type_name(program, type), type_name(program, trait)),
                program, type, trait);
  return false;
}

bool check_type_arguments(const Site& site, Span span, llvm::ArrayRef<GenericId> generics, llvm::ArrayRef<TypeId> args,
                          uint32_t first) {
  const Program& program = site.program;
  for (size_t i = first; i < generics.size(); ++i) {
    const Generic& generic = program.generics[generics[i]];
    if (!check_form(site, span, generic, args[i])) return false;
    // Generic code may move any value of its type.
    if (!generic.of_trait && !require_freedom(site, span, args[i], Freedom::movable)) return false;
    for (const TypeId bound : generic.bounds) {
      if (!require_trait(site, span, args[i], substitute(program, bound, args))) return false;
    }
  }
  return true;
}

bool check_depth(const Site& site, Span span, TypeId type) {
  // Each `let` or alias can wrap the type of the one before, and C++ compilers slow down steeply on such types.
  constexpr uint16_t max_depth = 512;
  if (site.program.types[type].depth > max_depth) {
    site.diagnostics.error(Code::NestingTooDeep, span, "the type of this nests more than {0} deep", max_depth);
    return false;
  }
  if (!is_too_long(site.program, type)) return true;
  report_too_long(span, site.diagnostics);
  return false;
}

bool check_value_type(const Site& site, Span span, TypeId type) {
  if (!check_depth(site, span, type)) return false;
  return type <= TypeId::const_text || (check_size(site, span, type) && check_concrete(site, span, type));
}

bool check_written(const Site& site, const TypeCheck& check) {
  if (site.program.types[check.type].has_error) return true;
  if (Declarer* declarer = site.program.tables->declarer) {
    declarer->type_checks.emplace_back(site.scope, check);
    return true;
  }
  switch (check.of) {
    case TypeCheck::Of::arguments: return check_arguments(site, check);
    case TypeCheck::Of::alias_arguments:
      return check_type_arguments(site, check.span, site.program.aliases[check.alias].generics,
                                  site.program.types[check.type].args);
    case TypeCheck::Of::size: return check_size(site, check.span, check.type);
    case TypeCheck::Of::abstractness: return check_concrete(site, check.span, check.type);
    case TypeCheck::Of::clauses: check_function_type_clauses(site, check.node, check.type); break;
  }
  return true;
}

void run_type_checks(Declarer& declarer) {
  for (const auto& [scope, check] : declarer.type_checks) check_written(declarer.site(scope), check);
}

}  // namespace dz::declare
