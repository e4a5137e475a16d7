// The origins that calls and loops give, and what a call may store in the variables that it is lent.
#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/analysis.h"
#include "frontend/ties/handles.h"
#include "frontend/ties/homes.h"
#include "frontend/ties/narrowing.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Fit = Origin::Fit;

bool is_in_variable(const Places& places, const Origin& address) {
  const Step::Kind root = address.points() ? places.root_kind(address.place) : Step::Kind::input;
  return root != Step::Kind::input && root < Step::Kind::static_;
}

// A callee may replace an address that it is lent by one that it derives from those beside it.
void let_reaim(Analysis& a, const Argument& argument) {
  if (!a.facts.lends(argument.type)) return;
  Origins lent = argument.origins;
  a.memory.close_over_cells(lent);
  for (const auto [index, address] : llvm::enumerate(lent)) {
    if (!address.is_mut || !is_in_variable(a.places(), address) || a.memory.cell(address.place) == nullptr) continue;
    const TypeId type = a.places()[address.place].type;
    if (!a.facts.can_reaim(type)) continue;
    Origins held;
    a.memory.read(address, type, index == 0 ? argument.version : nullptr, held);
    Origins derived;
    if (!is_view(a.program, type)) derived.push_back(untied_pointer());
    for (const Origin& origin : held) {
      const bool is_deepened = origin.fit == Fit::exact && widened(a.places(), origin).fit == Fit::broad;
      if (!is_deepened && !(origin.is_mut && origin.part != Part::any)) continue;
      derived.push_back(widened(a.places(), origin));
      if (is_struct(a.program, type)) derived.back().part = Part::reaimable;
    }
    if (!derived.empty())
      a.memory.store_in_cell(a.places()[address.place].root, as_stored(a.memory, address, derived, type), true);
  }
}

// Only `std`'s containers are known to give different elements for different indices.
void select_element(Analysis& a, const Op& op, const Contract& contract, Origins& origins) {
  const auto call = a.body[op.expr].node.try_as<hir::Call>();
  if (!call || contract.function->module != ModuleId::std) return;
  const declare::LangItems& lang = a.program.lang;
  const declare::TraitId trait = a.program.functions[call->callee.function].trait;
  Step step = element_step(Step::Key::whole);
  if ((trait == lang.index || trait == lang.index_mut) && contract.function->impl != declare::ImplId::none) {
    step = a.element_at(op, a.body.operands[call->operands].back().value, a.program.types[contract.result].inner());
  } else if (call->callee.function != lang.list_as_slice && call->callee.function != lang.list_as_mut_slice) {
    return;
  }
  for (Origin& origin : origins) {
    if (origin.fit != Fit::exact) continue;
    const Place& place = a.places()[origin.place];
    if (place.step.kind == Step::Kind::element) origin.place = a.memory.child(place.parent, step, place.type);
  }
}

void note_source(Analysis& a, const Op& op, uint64_t sources) {
  if (op.result == ValueId::none || !std::has_single_bit(sources)) return;
  a.trace.values[op.result].source = a.trace.operands(op)[2 * std::countr_zero(sources)];
}

// What a container of `std` yields lies in its array. Beyond that, its iterator needs only the container's own bytes.
Origins narrowed_to_array(Analysis& a, const Origins& iterator) {
  Origins origins;
  for (const Origin& origin : iterator) {
    const TypeId type = origin.fit == Fit::broad ? a.places()[origin.place].type : TypeId::void_;
    const Targets elements =
        a.facts.is_of_std(type) && find_tie(a.program, type, syntax::TieForm::elements).owner != TypeId::none &&
                !a.facts.is_only_iterable(type)
            ? follow_steps(a.memory, origin.place, declare::TieStep{declare::TieStep::Form::elements})
            : Targets();
    origins.push_back(origin);
    if (!elements.empty()) origins.back().fit = Fit::inside;
    for (const Target& element : elements) {
      origins.push_back(origin);
      origins.back().place = element.origin.place;
      origins.back().fit = element.origin.fit;
    }
  }
  return origins;
}

// An iterator of `std` keeps only a container, or a slice or text that it moves along.
Origins narrowed_iterator(Analysis& a, const Origins& origins, TypeId iterator) {
  const auto is_foreign = [&](TypeId part) {
    return is_view(a.program, part) && !a.program.types[part].is_address() && !a.facts.is_of_std(part);
  };
  if (!a.facts.is_of_std(iterator) || a.facts.reaches(iterator, false, is_foreign)) return origins;
  if (a.facts.reaches(iterator, false, [&](TypeId part) { return is_true_reference(a.program, part); }))
    return narrowed_to_array(a, origins);
  Origins narrowed;
  for (Origin origin : origins) {
    const bool is_whole = origin.fit == Fit::broad && origin.charge == PlaceId::none &&
                          a.places()[origin.place].step.kind != Step::Kind::element;
    Origin start = origin;
    if (is_whole && !a.facts.is_of_std(a.places()[origin.place].type)) start.charge = origin.place;
    const bool is_indexable =
        origin.fit == Fit::broad &&
        (!is_whole || element_of(a.program, a.places()[origin.place].type).value_or(TypeId::none) != TypeId::none);
    if (!is_indexable || !narrow_value(a.memory, start, iterator, narrowed)) narrowed.push_back(origin);
  }
  return narrowed;
}

Origins item_of_iterator(Analysis& a, const Op& op, const hir::For& loop, TypeId item) {
  const TypeId head = a.body[loop.head].type;
  const bool is_lent = a.program.types[head].kind == TypeKind::reference;
  const TypeId iterator = is_lent ? a.program.types[head].inner() : head;
  const Origins held(a.trace.origins(a.trace.operands(op).front()));
  const Argument self = is_lent ? Argument{head, held}
                                : Argument{a.program.types.reference(head, true),
                                           {{.place = a.root_of({.temporary = op.expr}), .is_mut = true}},
                                           &held};
  const Contract get = contract_of(a.program, a.program.lang.iterate_get, iterator, item);
  Origins origins;
  for (Origin origin : result_views(a.memory, get, self)) {
    const bool is_part = origin.part != Part::any && a.program.types[item].kind == TypeKind::tuple;
    const TypeId type = is_part ? a.program.types[item].args[index_of(origin.part)] : item;
    Origin start = origin;
    if (origin.fit == Fit::broad && origin.charge == PlaceId::none &&
        a.places()[origin.place].step.kind != Step::Kind::element &&
        !a.facts.is_of_std(a.places()[origin.place].type)) {
      start.charge = origin.place;
    }
    Origins narrowed;
    if (!a.program.types[type].is_address() || origin.fit != Fit::broad ||
        !narrow_value(a.memory, start, type, narrowed)) {
      narrowed.push_back(origin);
    }
    // Narrowing forgets the part where it gives up, as in a recursive type.
    for (Origin each : narrowed) {
      if (is_part) each.part = origin.part;
      add_origin(a.places(), origins, each);
    }
  }
  return origins;
}

}  // namespace

Origins evaluate_call(Analysis& a, const Op& op) {
  const auto is_followed = [](ValueId value) { return value != ValueId::none; };
  if (op.result == ValueId::none && llvm::none_of(a.trace.operands(op), is_followed)) return {};
  const Contract contract = contract_of_call(a.program, a.body, op.expr);
  const Arguments arguments = a.arguments(op);
  for (const Argument& argument : arguments) let_reaim(a, argument);
  send_to_variables(a, contract, arguments);

  uint64_t sources = 0;
  Origins origins;
  if (op.result != ValueId::none || op.expr == a.body.base_call) {
    origins = result_views(a.memory, contract, arguments, &sources);
    select_element(a, op, contract, origins);
    add_origins(a.places(), origins, homes_of_result(a, contract, arguments));
  }
  if (contract.function == &a.program.functions[a.program.lang.formatter_string]) {
    origins = arguments.front().origins;
    for (Origin& origin : origins) origin.is_sink = true;
    sources = 1;
  }
  if (gives_unguarded_target(a, op)) {
    origins = {untied_pointer()};
    sources = 0;
  }
  if (op.expr == a.body.base_call)
    a.memory.store_in_cell(a.memory.root(Step::Kind::built, 0, a.function->result), origins, true);
  note_source(a, op, sources);
  return origins;
}

Origins evaluate_walk(Analysis& a, const Op& op) {
  const auto loop = a.body[op.expr].node.as<hir::For>();
  Origins origins(a.trace.origins(a.trace.operands(op).front()));
  if (loop.over != hir::For::Over::iterator) return origins;
  if (!loop.is_parallel) origins = narrowed_iterator(a, origins, a.body[loop.head].type);
  a.memory.store_in_cell(a.root_of({.temporary = op.expr}), origins, false);
  return origins;
}

Origins evaluate_item(Analysis& a, const Op& op) {
  const auto loop = a.body[op.expr].node.as<hir::For>();
  const TypeId item = a.trace.values[op.result].type;
  const llvm::ArrayRef<Origin> head = a.trace.origins(a.trace.operands(op).front());
  Origins origins;
  if (loop.over == hir::For::Over::iterator) {
    origins = item_of_iterator(a, op, loop, item);
  } else if (loop.over == hir::For::Over::owned_array) {
    a.memory.project(head, a.body[loop.head].type, element_step(), item, origins);
  } else {
    for (const Origin& origin : head) origins.push_back(a.memory.at_index(origin, element_step()));
  }
  for (Origin& origin : origins) origin.pass_depth = loop.is_parallel ? op.pass_depth : origin.pass_depth;
  return origins;
}

}  // namespace dz::ties
