#include "frontend/declare/crossing.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/declare/constant_syntax.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

constexpr const char* hidden_parts =
    "reaches a struct with `virtual` methods, and one derived from it could hold anything";

bool is_polymorphic(const Program& program, TypeId type) {
  const Nominal* nominal = nominal_of(program, type);
  return nominal != nullptr && nominal->is_polymorphic;
}

// What lies behind a reference, or behind a pointer that owns it.
void add_target(const Program& program, TypeId target, TraitId trait, CrossingRule& rule) {
  if (is_polymorphic(program, target)) rule.refusal = hidden_parts;
  rule.needs.push_back({program.types.trait(trait), target});
}

// The pointers of an `own` field stand for what they own.
void add_owned(const Program& program, TypeId type, TraitId trait, CrossingRule& rule) {
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::pointer) {
    add_target(program, shape.inner(), trait, rule);
  } else if (llvm::is_contained({TypeKind::array, TypeKind::tuple, TypeKind::optional}, shape.kind)) {
    for (const TypeId part : shape.args) add_owned(program, part, trait, rule);
  } else {
    rule.needs.push_back({program.types.trait(trait), type});
  }
}

const char* main_thread_refusal(const Program& program, const Nominal& nominal) {
  const auto is_marked = [&](ImplId impl) {
    const FunctionId method = impl == ImplId::none ? FunctionId::none : program.impls[impl].methods.front();
    return method != FunctionId::none && program.functions[method].is_main_thread;
  };
  if (is_marked(nominal.drop)) return "has a `drop` that needs the main thread";
  if (is_marked(nominal.clone)) return "has a `clone` that needs the main thread";
  const auto needs_it = [&](const Field& field) {
    return field.default_value != InitializerId::none && names_main_thread_item(program, field.default_value);
  };
  const bool has_such_default = nominal.module != ModuleId::std && llvm::any_of(nominal.fields, needs_it);
  return has_such_default ? "has a field whose default needs the main thread" : nullptr;
}

const char* imported_refusal(const Program& program, const Nominal& nominal) {
  const foreign::Type& type = *nominal.imported;
  const bool is_only_data = type.freedom == Freedom::plain && !type.has_hidden_state;
  return is_only_data || program.input.modules[nominal.module].library->is_thread_safe
             ? nullptr
             : "is more than its imported fields, and its recipe does not say `thread_safe = true`";
}

CrossingRule nominal_rule(const Program& program, TypeId type, TraitId trait, bool has_impl) {
  const LangItems& lang = program.lang;
  const Type& shape = program.types[type];
  const Nominal& nominal = program.nominals[shape.nominal()];
  if (lang.is_handle(shape.nominal()) && is_polymorphic(program, shape.inner())) return {hidden_parts};
  const bool shares_value =
      shape.nominal() == lang.channel || (trait == lang.share && lang.is_synchroniser(shape.nominal()));
  if (shares_value && holds_counted(program, type)) return {"holds an `Rc` or a `Weak`, whose value no lock guards"};
  if (has_impl) return {};

  CrossingRule rule{nominal.imported != nullptr ? imported_refusal(program, nominal)
                                                : main_thread_refusal(program, nominal)};
  for (const TypeId base : nominal.other_bases) rule.needs.push_back({program.types.trait(trait), base});
  const TypeList parts = parts_of(program, type);
  const size_t first_field = nominal.base == TypeId::none ? 0 : 1;
  for (const auto [index, part] : llvm::enumerate(parts)) {
    if (index >= first_field && !nominal.fields.empty() && nominal.fields[index - first_field].is_own) {
      add_owned(program, part, trait, rule);
    } else {
      rule.needs.push_back({program.types.trait(trait), part});
    }
  }
  return rule;
}

}  // namespace

bool holds_counted(const Program& program, TypeId type) {
  constexpr size_t most_visits = 1U << 16U;  // types can grow without end behind pointers
  llvm::SmallSetVector<TypeId, 16> reached;
  reached.insert(type);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Type& shape = program.types[reached[next]];
    if (shape.kind == TypeKind::function || shape.kind == TypeKind::trait || is_opaque(program, reached[next]))
      continue;
    const Nominal* nominal = nominal_of(program, reached[next]);
    if (nominal != nullptr && (shape.nominal() == program.lang.rc || shape.nominal() == program.lang.weak)) return true;
    if (next == most_visits) return true;
    const bool has_parts = nominal != nullptr && nominal->module != ModuleId::std;
    reached.insert_range(has_parts ? parts_of(program, reached[next]) : TypeList(shape.args));
  }
  return false;
}

bool hides_counted(const Program& program, TypeId from, TypeId to) {
  const TypeId target = program.types[to].inner();
  return program.types[to].nominal() == program.lang.box && !is_sized(program, target) &&
         (crosses(program, target, program.lang.send) || crosses(program, target, program.lang.share)) &&
         holds_counted(program, from);
}

CrossingRule crossing_rule(const Program& program, TypeId type, TraitId trait, bool has_impl) {
  const Type& shape = program.types[type];
  CrossingRule rule;
  switch (shape.kind) {
    case TypeKind::nominal: return nominal_rule(program, type, trait, has_impl);
    case TypeKind::pointer: return {"is a raw pointer"};
    case TypeKind::function: return {shape.is_closure ? "is a closure whose captures are not known here" : nullptr};
    case TypeKind::reference:
      add_target(program, shape.inner(), shape.is_mut ? trait : program.lang.share, rule);
      break;
    default:
      for (const TypeId part : shape.args) rule.needs.push_back({program.types.trait(trait), part});
  }
  return rule;
}

void explain_not_crossing(Diagnostic& error, const Program& program, TypeId type, TraitId trait) {
  constexpr size_t most_steps = 64;
  llvm::SmallDenseSet<TypeId, 8> seen;
  Implemented at{program.types.trait(trait), type};
  while (seen.insert(at.self).second && seen.size() < most_steps) {
    const std::string name = type_name(program, at.self);
    if (is_opaque(program, at.self)) {
      error.help(llvm::formatv("add the bound `{0}: {1}`", name, type_name(program, at.trait)));
      return;
    }
    if (program.types[at.self].kind == TypeKind::trait) {
      error.help(llvm::formatv("an object could hold anything, unless its trait says `{0} : {1}`", name,
                               type_name(program, at.trait)));
      return;
    }
    const bool has_impl = Solver(program).select(at.self, at.trait).has_value();
    CrossingRule rule = crossing_rule(program, at.self, program.types[at.trait].trait(), has_impl);
    if (rule.refusal != nullptr) {
      error.note(llvm::formatv("`{0}` {1}", name, rule.refusal));
      return;
    }
    if (const auto unmet = unmet_condition(program, at.self, at.trait); unmet && unmet->trait != TypeId::none) {
      rule.needs.push_back(*unmet);
    }
    const auto* fault = llvm::find_if(rule.needs, [&](const Implemented& need) {
      return !seen.contains(need.self) && !implements(program, need.self, need.trait);
    });
    if (fault == rule.needs.end()) return;
    at = *fault;
  }
}

void find_synchronised_statics(Declarer& declarer) {
  const Program& program = declarer.program;
  for (Static& variable : declarer.program.statics) {
    const Type& shape = program.types[variable.type];
    variable.is_synchronised = !variable.is_thread_local && shape.kind == TypeKind::nominal &&
                               program.lang.is_synchroniser(shape.nominal()) &&
                               crosses(program, variable.type, program.lang.share);
  }
}

}  // namespace dz::declare
