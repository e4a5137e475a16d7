// Calls of imported functions, and uses of imported constants and variables.
#include "frontend/check/foreign.h"
#include "frontend/check/places.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using declare::Function;

TypeList written_parameters(const Function& function) {
  return TypeList(llvm::map_range(llvm::drop_begin(function.parameters, function.has_receiver ? 1 : 0),
                                  std::mem_fn(&declare::Parameter::type)));
}

Candidates all_overloads(const Context& c, FunctionId first) {
  Candidates candidates;
  for (FunctionId id = first; id != FunctionId::none; id = c.program.functions[id].next_overload)
    candidates.push_back({id, {}});
  return candidates;
}

void list_overloads(const Context& c, Diagnostic& diagnostic, llvm::ArrayRef<Candidate> candidates) {
  for (const Candidate& candidate : candidates) {
    std::string text;
    for (const TypeId type : written_parameters(c.program.functions[candidate.function]))
      text += c.words(text.empty() ? "{0}" : ", {0}", type);
    diagnostic.note("one takes `(" + text + ")`");
  }
}

}  // namespace

Candidates imported_candidates(const Context& c, FunctionId first, const CallSite& site) {
  Candidates all = all_overloads(c, first);
  if (site.receiver == ExprId::none) return all;
  const Access access = access_of(c, site.receiver);
  const bool can_write = access == Access::writable || access == Access::temporary;
  const auto writes = [&](const Function& method) { return c.types[method.parameters.front().type].is_mut; };
  llvm::erase_if(all, [&](const Candidate& one) { return !c.program.functions[one.function].has_receiver; });
  // Of a `const` method and its twin, the receiver chooses.
  Candidates kept;
  llvm::copy_if(all, std::back_inserter(kept), [&](const Candidate& one) {
    const Function& method = c.program.functions[one.function];
    return writes(method) == can_write || llvm::none_of(all, [&](const Candidate& other) {
             return other.function != one.function &&
                    written_parameters(c.program.functions[other.function]) == written_parameters(method);
           });
  });
  return kept;
}

void report_misplaced_pick(const Context& c, Span span) {
  c.error(Code::NotCallable, span, "`@(...)` picks among the overloads of an imported function, in a call")
      .note("Dazzle functions are not overloaded");
}

bool apply_pick(const Context& c, Candidates& candidates, const CallSite& site) {
  if (c.program.functions[candidates.front().function].imported == nullptr) {
    report_misplaced_pick(c, site.span);
    return false;
  }
  const TypeList types = resolve_type_arguments(c.site(), *site.picked_types);
  if (llvm::is_contained(types, TypeId::error)) return false;
  const auto is_picked = [&](const Candidate& one) {
    return std::ranges::equal(written_parameters(c.program.functions[one.function]), types,
                              [&](TypeId a, TypeId b) { return same_but_for_clauses(c.program, a, b); });
  };
  if (llvm::none_of(candidates, is_picked)) {
    list_overloads(
        c, c.error(Code::TypeMismatch, site.span, "no overload of `{0}` has these parameter types", site.name.id),
        candidates);
    return false;
  }
  llvm::erase_if(candidates, std::not_fn(is_picked));
  return true;
}

FunctionId overload_for(const Context& c, FunctionId first, TypeId wanted, const CallSite& site) {
  const Candidates candidates = all_overloads(c, first);
  if (c.is_poisoned(wanted)) return FunctionId::none;
  for (const Candidate& candidate : candidates) {
    if (c.types[wanted].kind == TypeKind::function &&
        std::ranges::equal(c.program.functions[candidate.function].parameters, c.types[wanted].parameters(), {},
                           &declare::Parameter::type)) {
      return candidate.function;
    }
  }
  list_overloads(c,
                 c.error(Code::AmbiguousCall, site.span, "`{0}` is overloaded, and no function type here chooses one",
                         site.name.id),
                 candidates);
  return FunctionId::none;
}

bool is_list_of_c_strings(const Context& c, ExprId argument, TypeId parameter) {
  const Type& given = c.types[c.type_of(argument)];
  return parameter == c.types.pointer(c.types.pointer(TypeId::cstr, false), false) && given.is_address() &&
         is_reference(c, given.inner()) && c.types[given.inner()].inner() == TypeId::cstr;
}

void require_unsafe_import(const Context& c, const Function& function, Span span) {
  const ModuleInput& recipe = c.program.input.modules[function.module];
  Diagnostic& diagnostic = c.error(Code::NeedsUnsafe, span, "calling `{0}` needs `unsafe`", function.name);
  if (recipe.library->keeps) {
    diagnostic.note(c.words("the `keeps` of `{0}` lists it, so it holds a pointer after it returns", recipe.name))
        .help("call it inside `unsafe { }`, and see that what it is given lives long enough");
  } else {
    diagnostic
        .note(c.words("it can be given an address, and the recipe `{0}` does not say which functions keep one",
                      recipe.name))
        .help("list those under `keeps` in the recipe, or write `keeps = []` if there are none");
  }
}

std::optional<ExprId> use_imported_constant(Context& c, const declare::Const& constant, TypeId wanted, Span span) {
  if (const std::optional<uint64_t> value = enumerator_value(constant, literal_target(c, wanted)))
    return c.add(hir::Scalar{*value}, constant.enumeration, span);
  if (constant.getter == FunctionId::none) return std::nullopt;
  const TypeId result = c.program.functions[constant.getter].result;
  return referent_of(c, c.add(hir::Call{{constant.getter, {}}, {}, hir::Call::Dispatch::direct}, result, span));
}

}  // namespace dz::check
