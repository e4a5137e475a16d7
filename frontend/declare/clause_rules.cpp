#include "frontend/declare/clause_rules.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

struct Rules {
  const Program& program;
  const Callable& callable;
  const Clauses& clauses;
  Diagnostics& diagnostics;

  llvm::StringRef text(const TiePath& path) const { return program.sources.text_of(path.span); }
  std::string root_type(const TiePath& path) const { return type_name(program, callable.parameters[path.parameter]); }

  bool is_changeable(const TiePath& path) const {
    return path.static_root != StaticId::none || can_write_through(program, callable.parameters[path.parameter]);
  }

  bool refuse_home(const TiePath& path, llvm::StringRef where) const {
    if (!path.is_home()) return false;
    diagnostics.error(Code::MisplacedHome, path.span, "`@home` has no meaning {0}", where)
        .note("`in x@home` says that a result owns memory which `x` owned");
    return true;
  }

  void check_kill(const TiePath& path) const {
    if (refuse_home(path, "in a `kills` clause") || is_changeable(path) || path.names_counted_handle) return;
    const bool is_address = program.types[callable.parameters[path.parameter]].is_address();
    diagnostics.error(Code::BadKillRoot, path.span, "nothing under `{0}` can be killed for the caller", text(path))
        .label(llvm::formatv("this starts at a parameter of type `{0}`", root_type(path)))
        .help(is_address ? "take it as `&mut`, or leave it out of the clause"
                         : "leave it out: a function need not name what it owns");
  }

  void check_send(const TiePath& source, const TiePath& target) const {
    if (refuse_home(source, "in a `sends` clause") || refuse_home(target, "in a `sends` clause")) return;
    if (!is_changeable(source) && program.types[callable.parameters[source.parameter]].is_address()) {
      diagnostics.error(Code::BadSendPath, source.span, "nothing can be taken out of `{0}`", text(source))
          .label(llvm::formatv("this starts at a parameter of type `{0}`", root_type(source)))
          .note("what is sent is a by-value parameter, or is held by a `&mut` parameter or a static");
    } else if (!is_changeable(target)) {
      diagnostics.error(Code::BadSendPath, target.span, "nothing can be sent to `{0}`", text(target))
          .label(llvm::formatv("this starts at a parameter of type `{0}`", root_type(target)))
          .note("the receiver of a `sends` is a `&mut` parameter, `&mut self` or a static");
    }
  }

  void check_parameter_tie(uint32_t parameter, const TiePath& path) const {
    if (refuse_home(path, "for a parameter")) return;
    if (!can_point(program, callable.parameters[parameter])) {
      report_cannot_point(path, callable.parameters[parameter]);
    } else if (path.static_root == StaticId::none && path.parameter == parameter) {
      diagnostics.error(Code::BadIn, path.span, "a parameter cannot be `in` itself");
    }
  }

  void check_result_tie(const TiePath& path) const {
    if (!path.is_home()) {
      if (!holds_address(program, callable.result)) report_cannot_point(path, callable.result);
    } else if (callable.result == TypeId::void_ || is_plain(program, callable.result)) {
      refuse_home(path, "for a result that owns no memory");
    }
  }

  void report_cannot_point(const TiePath& path, TypeId type) const {
    Diagnostic& diagnostic =
        diagnostics.error(Code::BadIn, path.span, "`{0}` is not a view or a pointer, so it cannot be `in` anything",
                          type_name(program, type));
    if (!is_plain(program, type)) {
      diagnostic.help(llvm::formatv("a result that takes over memory of `{0}` is `in {0}@home`", text(path)));
    }
  }

  void check_clauses() const {
    for (const TiePath& path : clauses.kills) check_kill(path);
    for (const auto& [source, target] : clauses.sends) check_send(source, target);
    for (const auto& [parameter, path] : clauses.parameter_ties) check_parameter_tie(parameter, path);
    for (const TiePath& path : clauses.result_ties) check_result_tie(path);
  }

  // `function` is null for a function type.
  void check_implied_tie(const Function* function) const {
    if (!can_point(program, callable.result) || clauses.is_faulty ||
        !llvm::all_of(clauses.result_ties, std::mem_fn(&TiePath::is_home))) {
      return;
    }
    const bool is_pointer = program.types[callable.result].kind == TypeKind::pointer;
    if (function != nullptr && has_untied_result(program, *function)) return;
    const auto is_input = [&](TypeId type) { return can_point(program, type); };
    const auto inputs = llvm::count_if(callable.parameters, is_input);
    const std::string result = type_name(program, callable.result);
    if (inputs > 1) {
      Diagnostic& diagnostic =
          diagnostics.error(Code::AmbiguousViewResult, callable.span,
                            "the signature does not say which input the `{0}` result is in", result);
      std::vector<llvm::StringRef> names;
      for (const Parameter& parameter : function != nullptr ? function->parameters : llvm::ArrayRef<Parameter>()) {
        if (!is_input(parameter.type) || parameter.name == NameId::none) continue;
        names.push_back(program.names[parameter.name]);
        diagnostic.also(parameter.span, "it could be in this");
      }
      diagnostic.help(names.empty()
                          ? "name the parameters, and write `in` one of them after the result type"
                          : llvm::formatv("after the result type write `in {0}`, or for any of them `in ({1})`",
                                          names.front(), llvm::join(names, ", "))
                                .str());
    } else if (inputs == 0 && !is_pointer && (function == nullptr || !function->is_extern)) {
      diagnostics.error(Code::UnrootedViewResult, callable.span, "the `{0}` result has no input to be in", result)
          .help(callable.result == TypeId::text
                    ? "return a `const &str` for fixed text, a `String` for new text, or write `in` a static"
                    : "return a value that owns its memory, or write `in` a static");
    }
  }

  bool has_error() const {
    const auto is_faulty = [&](TypeId type) { return program.types[type].has_error; };
    return is_faulty(callable.result) || llvm::any_of(callable.parameters, is_faulty);
  }
};

}  // namespace

bool can_point(const Program& program, TypeId type) {
  return type > TypeId::f64 && (program.types[type].kind == TypeKind::pointer || is_view(program, type));
}

bool holds_address(const Program& program, TypeId type) {
  if (can_point(program, type)) return true;
  const auto is_group = [&](TypeId part) {
    return llvm::is_contained({TypeKind::tuple, TypeKind::optional, TypeKind::array}, program.types[part].kind);
  };
  if (!is_group(type)) return false;
  llvm::SmallSetVector<TypeId, 8> groups;
  groups.insert(type);
  for (size_t next = 0; next < groups.size(); ++next) {
    for (const TypeId part : program.types[groups[next]].args) {
      if (program.types[part].kind == TypeKind::pointer) return true;
      if (is_group(part)) groups.insert(part);
    }
  }
  return false;
}

bool can_write_through(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  if (shape.is_address()) return shape.is_mut;
  if (!is_view(program, type) || shape.kind == TypeKind::function || structure_of(program, type).is_endless)
    return false;
  return is_opaque(program, type) || llvm::any_of(parts_of(program, type), [&](TypeId part) {
           return is_view(program, part) && can_write_through(program, part);
         });
}

// An impl's method is reached only through its type, so the paths need be no more visible than that is.
Visibility least_visibility(const Program& program, const Function& function) {
  const Nominal* target =
      function.impl == ImplId::none ? nullptr : nominal_of(program, program.impls[function.impl].target);
  return target != nullptr ? std::min(function.visibility, target->visibility) : function.visibility;
}

bool has_untied_result(const Program& program, const Function& function) {
  const Function& declared =
      function.implements == FunctionId::none ? function : program.functions[function.implements];

  const bool takes_pointer = llvm::any_of(
      function.parameters, [&](const Parameter& it) { return program.types[it.type].kind == TypeKind::pointer; });
  return program.types[function.result].kind == TypeKind::pointer &&
         (function.is_unsafe || function.is_extern || (declared.trait == program.lang.allocator && takes_pointer));
}

void check_clause_rules(const Program& program, const Function& function, Diagnostics& diagnostics) {
  if (function.clauses == ClausesId::none && !can_point(program, function.result)) return;
  const TypeList parameters(llvm::map_range(function.parameters, std::mem_fn(&Parameter::type)));
  const Callable callable{parameters, function.result, function.span};
  const Rules rules{program, callable, program.clauses[function.clauses], diagnostics};
  if (rules.has_error()) return;
  rules.check_clauses();
  if (!function.is_constructor) rules.check_implied_tie(&function);
}

bool is_well_formed(const Program& program, const Function& function) {
  Diagnostics found;
  check_clause_rules(program, function, found);
  return !found.has_errors() && !program.clauses[function.clauses].is_faulty;
}

void check_clause_rules(const Program& program, const Callable& type, const Clauses& clauses,
                        Diagnostics& diagnostics) {
  const Rules rules{program, type, clauses, diagnostics};
  if (rules.has_error()) return;
  rules.check_clauses();
  rules.check_implied_tie(nullptr);
}

}  // namespace dz::declare
