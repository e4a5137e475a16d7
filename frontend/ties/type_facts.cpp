#include "frontend/ties/type_facts.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/declare/clause_rules.h"
#include "frontend/declare/members.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

using declare::Nominal;
using Form = declare::TieStep::Form;

// A generic type can reach ever larger instances of itself. Past this many types, the answer is the safe one.
constexpr size_t max_types_searched = 1U << 14U;

bool remembered(const declare::TypeCache& cache, TypeId type, llvm::function_ref<bool()> work_out) {
  if (const std::optional<bool> known = cache.get_flag(type)) return *known;
  const bool answer = work_out();
  cache.set_flag(type, answer);
  return answer;
}

bool has_payload(const Program& program, TypeId type) {
  if (program.types[type].kind == TypeKind::optional) return true;
  return is_union(program, type) && llvm::any_of(nominal_of(program, type)->variants, [&](const declare::Variant& it) {
           return !program.types[it.payload].has_error && !all_fields(program, it.payload).empty();
         });
}

declare::NominalId find_lock_guard(const Program& program) {
  const declare::Member lock =
      find_member(program, program.nominals[program.lang.mutex].self_type, program.names.intern("lock"));
  return program.types[program.functions[lock.function()].result].nominal();
}

bool is_unknown(const Program& program, TypeId type) {
  return is_opaque(program, type) || program.types[type].kind == TypeKind::trait;
}

// The type at which a path of nothing but fields ends, or none.
TypeId end_of_fields(const Program& program, TypeId type, const declare::TiePath& path) {
  for (const declare::TieStep& step : path.steps) {
    const declare::Member field = step.form == Form::field ? find_member(program, type, step.name) : declare::Member{};
    if (field.kind != declare::Member::Kind::field) return TypeId::none;
    type = field_type(program, field.owner, field.index);
  }
  return type;
}

}  // namespace

TypeFacts::TypeFacts(const Program& program)
    : program(program),
      lock_guard_(find_lock_guard(program)),
      hot_(program.names.intern("Hot")),
      has_marked_specials_(llvm::any_of(program.impls,
                                        [&](const declare::Impl& impl) {
                                          return impl.methods.size() == 1 &&
                                                 impl.methods.front() != declare::FunctionId::none &&
                                                 program.functions[impl.methods.front()].is_main_thread;
                                        })),
      has_lending_drops_(llvm::any_of(program.nominals, [&](const Nominal& nominal) {
        return nominal.module != ModuleId::std && nominal.drop != declare::ImplId::none &&
               is_view(program, nominal.self_type);
      })) {
  for (const declare::Impl& impl : program.impls) {
    const Nominal* target = impl.associated_types.empty() ? nullptr : nominal_of(program, impl.target);
    if (target != nullptr) llvm::append_range(choices_[target], impl.associated_types);
  }
}

llvm::ArrayRef<TypeId> TypeFacts::types_chosen_for(const Nominal& nominal) const {
  const auto found = choices_.find(&nominal);
  return found == choices_.end() ? llvm::ArrayRef<TypeId>() : found->second;
}

bool TypeFacts::search(TypeId type, const declare::TypeCache* cache, Visit visit) {
  const auto known = [&](TypeId each) { return cache != nullptr ? cache->get_flag(each) : std::nullopt; };
  if (const std::optional<bool> answer = known(type)) return *answer;
  llvm::SmallSetVector<TypeId, 16> seen;
  seen.insert(type);
  for (size_t next = 0; next < seen.size(); ++next) {
    TypeList inherited;
    const std::optional<bool> answer = known(seen[next]);
    if (answer ? *answer : next == max_types_searched || visit(seen[next], inherited)) {
      if (cache != nullptr) cache->set_flag(type, true);
      return true;
    }
    seen.insert_range(inherited);
  }
  for (size_t i = 0; cache != nullptr && i < seen.size(); ++i) cache->set_flag(seen[i], false);
  return false;
}

void TypeFacts::add_owned(TypeId type, TypeList& owned) const {
  llvm::append_range(owned, parts_of(program, type));
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::slice) owned.push_back(shape.inner());
  if (shape.kind != TypeKind::nominal) return;
  const Nominal& nominal = program.nominals[shape.nominal()];
  if (nominal.drop != declare::ImplId::none) llvm::append_range(owned, shape.args);
  for (const auto [index, field] : llvm::enumerate(nominal.fields)) {
    if (program.types[field.type].kind == TypeKind::pointer && (field.is_own || is_tied_field(type, field.name))) {
      owned.push_back(program.types[field_type(program, type, index)].inner());
    }
  }
}

bool TypeFacts::reaches(TypeId type, bool follows_addresses, llvm::function_ref<bool(TypeId)> test) const {
  return search(type, nullptr, [&](TypeId each, TypeList& next) {
    if (follows_addresses && program.types[each].is_address()) next.push_back(program.types[each].inner());
    add_owned(each, next);
    return test(each);
  });
}

bool TypeFacts::is_tied_field(TypeId owner, NameId field) const {
  const Nominal* nominal = nominal_of(program, owner);
  return nominal != nullptr && llvm::any_of(nominal->ties, [&](const declare::Tie& tie) {
           return llvm::any_of(tie.places, [&](const declare::TiePath& path) {
             return path.steps.front().name == field &&
                    (path.steps.size() == 1 || path.steps[1].form == Form::elements);
           });
         });
}

bool TypeFacts::is_counted_handle(TypeId type) const {
  const Type& shape = program.types[type];
  return shape.kind == TypeKind::nominal &&
         (shape.nominal() == program.lang.rc || shape.nominal() == program.lang.weak);
}

bool TypeFacts::is_of_std(TypeId type) const {
  const Nominal* nominal = nominal_of(program, type);
  return nominal != nullptr && nominal->module == ModuleId::std;
}

// The ties of `std`'s own types name all that views can reach.
bool TypeFacts::frees_untied_memory(TypeId type) const {
  const Nominal* nominal = nominal_of(program, type);
  if (nominal == nullptr || nominal->drop == declare::ImplId::none || is_counted_handle(type)) return false;
  if (nominal->module == ModuleId::std && !nominal->ties.empty()) return false;
  return llvm::any_of(nominal->fields,
                      [&](const declare::Field& it) { return it.is_own && !is_tied_field(type, it.name); });
}

bool TypeFacts::ties_own_memory(TypeId type) const {
  const Nominal* nominal = nominal_of(program, type);
  return nominal != nullptr && llvm::any_of(nominal->ties, [&](const declare::Tie& tie) {
           return llvm::any_of(tie.places, [&](const declare::TiePath& path) {
             const TypeId end = end_of_fields(program, type, path);
             return end != TypeId::none && !is_view(program, end) && is_plain(program, end);
           });
         });
}

bool TypeFacts::has_leaves(TypeId type) const {
  if (type <= TypeId::const_text) return type == TypeId::void_;
  return search(type, &leaves_, [&](TypeId each, TypeList& next) {
    const Type& shape = program.types[each];
    if (shape.kind == TypeKind::reference && shape.is_mut) {
      const Nominal* target = nominal_of(program, shape.inner());
      next.push_back(shape.inner());
      return target != nullptr && target->is_polymorphic;
    }
    if (shape.kind == TypeKind::slice) next.push_back(shape.inner());
    if (is_counted_handle(each)) return false;
    llvm::append_range(next, parts_of(program, each));
    return is_unknown(program, each) || has_payload(program, each) || ties_own_memory(each) ||
           frees_untied_memory(each);
  });
}

bool TypeFacts::dies_on_assignment(TypeId type) const {
  if (type <= TypeId::const_text) return false;
  return !is_plain(program, type) || search(type, &payloads_, [&](TypeId each, TypeList& next) {
    next = parts_of(program, each);
    return has_payload(program, each);
  });
}

bool TypeFacts::owns_detached_block(TypeId type) const {
  return type > TypeId::const_text && search(type, &detached_, [&](TypeId each, TypeList& next) {
           if (is_plain(program, each) || is_counted_handle(each)) return false;
           if (each == program.nominals[program.lang.string].self_type) return false;  // short text is inline
           next = parts_of(program, each);
           return is_unknown(program, each) || ties_own_memory(each);
         });
}

bool TypeFacts::has_declared_home(TypeId type) const {
  return !is_plain(program, type) && search(type, &homes_, [&](TypeId each, TypeList& next) {
    const Type& shape = program.types[each];
    if (shape.kind == TypeKind::pointer) return shape.inner() == program.types.trait(program.lang.allocator);
    if (is_of_std(each) && nominal_of(program, each)->drop != declare::ImplId::none) {
      return !nominal_of(program, each)->is_view && ties_own_memory(each) &&
             shape.nominal() != program.lang.formatter && shape.nominal() != program.lang.mutex;
    }
    next = parts_of(program, each);
    return is_opaque(program, each);
  });
}

bool TypeFacts::holds_address(TypeId type) const {
  return type > TypeId::cstr && remembered(addresses_, type, [&] { return declare::holds_address(program, type); });
}

bool TypeFacts::lends(TypeId type) const {
  return type > TypeId::const_text && remembered(lending_, type, [&] {
           const Type& shape = program.types[type];
           return shape.kind == TypeKind::slice ? lends(shape.inner()) : can_write_through(program, type);
         });
}

bool TypeFacts::can_reaim(TypeId type) const {
  return search(type, &reaiming_, [&](TypeId each, TypeList& next) {
    if (program.types[each].kind == TypeKind::slice) next.push_back(program.types[each].inner());
    if (!holds_address(each)) return false;
    if (!is_struct(program, each)) return true;
    for (const TypeId part : parts_of(program, each)) {
      if (is_view(program, part) && !is_true_reference(program, part)) next.push_back(part);
    }
    return false;
  });
}

bool TypeFacts::reaches_counted_handle(TypeId type) const {
  return type > TypeId::const_text && search(type, &handles_, [&](TypeId each, TypeList& next) {
           const Type& shape = program.types[each];
           if (shape.is_address()) next.push_back(shape.inner());
           add_owned(each, next);
           const Nominal* nominal = nominal_of(program, each);
           return is_counted_handle(each) || is_unknown(program, each) || shape.is_closure ||
                  (nominal != nullptr && (nominal->is_polymorphic || shape.nominal() == program.lang.type_map));
         });
}

bool TypeFacts::could_nest(TypeId first, TypeId second) const {
  const auto holds = [&](TypeId outer, TypeId inner) {
    if (program.types[inner].is_address()) inner = program.types[inner].inner();
    if (program.types[inner].kind == TypeKind::slice) inner = program.types[inner].inner();
    return reaches(outer, true, [&](TypeId part) {
      const Nominal* nominal = nominal_of(program, part);
      return part == inner || part == TypeId::void_ || is_unknown(program, part) || program.types[part].is_closure ||
             (nominal != nullptr &&
              (nominal->is_polymorphic || program.types[part].nominal() == program.lang.type_map));
    });
  };
  // Text may be viewed as bytes, and a view struct may hold a view of anything that another does.
  const auto may_be_anything = [&](TypeId type) {
    if (program.types[type].is_address()) type = program.types[type].inner();
    return type == TypeId::str || type == TypeId::cstr || is_view(program, type);
  };
  return may_be_anything(first) || may_be_anything(second) || holds(first, second) || holds(second, first);
}

bool TypeFacts::keeps_handles_per_thread(declare::StaticId id) const {
  const declare::Static& variable = program.statics[id];
  return variable.is_thread_local && variable.module != ModuleId::std && reaches_counted_handle(variable.type);
}

bool TypeFacts::holds_closure(TypeId type) const {
  return type > TypeId::const_text && search(type, &closures_, [&](TypeId each, TypeList& next) {
           const Type& shape = program.types[each];
           if (shape.kind == TypeKind::reference || shape.kind == TypeKind::slice) next.push_back(shape.inner());
           if (is_view(program, each)) llvm::append_range(next, parts_of(program, each));
           return shape.is_closure;
         });
}

bool TypeFacts::has_foreign_drop(TypeId type) const {
  return type > TypeId::const_text && search(type, &drops_, [&](TypeId each, TypeList& next) {
           add_owned(each, next);
           const Nominal* nominal = nominal_of(program, each);
           if (nominal == nullptr) return is_unknown(program, each);
           // A counted handle may hold a derived struct.
           if (is_counted_handle(each) && !is_of_std(program.types[each].inner()) &&
               is_struct(program, program.types[each].inner()))
             return true;
           if (program.types[each].nominal() == program.lang.type_map) return true;
           return nominal->module != ModuleId::std &&
                  (nominal->drop != declare::ImplId::none || nominal->is_polymorphic);
         });
}

bool TypeFacts::is_only_iterable(TypeId type) const {
  return remembered(iterables_, type, [&] { return element_of(program, type) == TypeId::none; });
}

TypeList TypeFacts::referents(TypeId type) const {
  TypeList found;
  search(type, nullptr, [&](TypeId each, TypeList& next) {
    const Type& shape = program.types[each];
    if (!holds_address(each)) return false;
    if (shape.is_address()) {
      const Type& target = program.types[shape.inner()];
      found.push_back(target.kind == TypeKind::slice ? target.inner() : shape.inner());
    } else if (shape.is_closure || is_opaque(program, each)) {
      found.push_back(TypeId::void_);  // anything
    }
    for (const TypeId part : parts_of(program, each)) {
      if (shape.kind != TypeKind::nominal || is_view(program, part)) next.push_back(part);
    }
    return false;
  });
  return found;
}

}  // namespace dz::ties
