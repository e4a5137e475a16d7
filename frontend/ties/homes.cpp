#include "frontend/ties/homes.h"

#include "frontend/declare/type_queries.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Fit = Origin::Fit;

bool is_outside(const Places& places, PlaceId place) {
  return places.root_kind(place) == Step::Kind::input || places.root_kind(place) == Step::Kind::static_;
}

void add_homes(const Places& places, llvm::ArrayRef<Origin> origins, bool is_optional, Origins& out) {
  for (const Origin& origin : origins) {
    if (origin.fit == Fit::home)
      add_origin(places, out,
                 {.place = origin.place, .fit = Fit::home, .is_optional = is_optional || origin.is_optional});
  }
}

// The homes of what a path of a callee's clause names.
void add_homes_at(Analysis& a, const declare::TiePath& path, llvm::ArrayRef<Argument> arguments, bool is_optional,
                  Origins& out) {
  if (path.static_root == declare::StaticId::none)
    add_homes(a.places(), arguments[path.parameter].origins, is_optional, out);
  for (const Target& target : follow_path(a.memory, path, arguments)) {
    if (!target.origin.points() || target.origin.is_shadow || !target.origin.is_mut) continue;
    const bool is_vague = target.type == TypeId::void_;
    const bool may_omit =
        is_optional || a.is_behind_lock(target.origin.place) || (!is_vague && !a.facts.has_declared_home(target.type));
    if (is_outside(a.places(), target.origin.place)) {
      add_origin(a.places(), out,
                 {.place = a.places()[target.origin.place].root, .fit = Fit::home, .is_optional = may_omit});
    } else if (const Cell* cell = a.memory.cell(target.origin.place)) {
      add_homes(a.places(), cell->stored, may_omit, out);
    }
  }
}

void for_each_send(
    Analysis& a, const Contract& contract, llvm::ArrayRef<Argument> arguments,
    llvm::function_ref<void(const Origins& homes, const Origin& receiver, const declare::TiePath&)> visit) {
  for (const auto& [source, target] : contract.clauses->sends) {
    Origins homes;
    add_homes_at(a, source, arguments, false, homes);
    if (homes.empty()) continue;
    for (const Target& receiver : follow_path(a.memory, target, arguments)) {
      if (receiver.origin.points() && receiver.origin.is_mut && !receiver.origin.is_shadow)
        visit(homes, receiver.origin, target);
    }
  }
}

// Brackets are no call to the reader.
bool is_result_of_call(const Analysis& a, ExprId expr) {
  while (expr != ExprId::none) {
    expr = unconverted(a.body, expr);
    const hir::Node& node = a.body[expr].node;
    if (const auto call = node.try_as<hir::Call>()) {
      if (a.program.functions[call->callee.function].trait != a.program.lang.index_mut) return true;
      expr = a.body.operands[call->operands].front().value;
    } else if (const auto borrow = node.try_as<hir::Borrow>()) {
      expr = base_of_place(a.program, a.body, borrow->place).address;
    } else {
      return node.is<hir::CallValue>();
    }
  }
  return false;
}

}  // namespace

Origins homes_of_result(Analysis& a, const Contract& contract, llvm::ArrayRef<Argument> arguments) {
  Origins homes;
  if (is_plain(a.program, contract.result)) return homes;
  const bool is_optional = !a.facts.has_declared_home(contract.result);
  for (const declare::TiePath& path : contract.clauses->result_ties) {
    if (path.is_home()) add_homes_at(a, path, arguments, is_optional, homes);
  }
  if (contract.function == nullptr || !contract.function->is_constructor) return homes;
  // A constructor does not say what it keeps.
  for (const Argument& argument : arguments) add_homes(a.places(), argument.origins, is_optional, homes);
  for (const declare::TiePath& path : contract.clauses->kills) add_homes_at(a, path, arguments, true, homes);
  return homes;
}

void send_to_variables(Analysis& a, const Contract& contract, llvm::ArrayRef<Argument> arguments) {
  for_each_send(a, contract, arguments, [&](const Origins& homes, const Origin& receiver, const declare::TiePath&) {
    const Step::Kind root = a.places().root_kind(receiver.place);
    if (root == Step::Kind::local || root == Step::Kind::temporary) {
      a.memory.store_in_cell(a.places()[receiver.place].root, as_stored(a.memory, receiver, homes, TypeId::void_),
                             true);
    }
  });
}

std::vector<Flow> find_flows(Analysis& a) {
  std::vector<Flow> flows;
  for (const OpId id : a.trace.ops.ids()) {
    const Op& op = a.trace.ops[id];
    const auto add = [&](llvm::ArrayRef<Origin> homes, PlaceId target, bool is_optional) {
      if (target != PlaceId::none && !is_outside(a.places(), target)) return;
      is_optional |= target != PlaceId::none && a.is_behind_lock(target);
      if (target != PlaceId::none) target = a.places()[target].root;
      for (const Origin& home : homes) {
        if (home.fit != Fit::home || (target != PlaceId::none && a.places().encloses(home.place, target))) continue;
        flows.push_back({home.place, target, is_optional || home.is_optional, id});
      }
    };
    if (op.kind == Op::Kind::leave) add(a.trace.origins(a.trace.operands(op)[0]), PlaceId::none, false);
    if (op.kind == Op::Kind::write) {
      for (const Origin& address : a.trace.origins(a.trace.operands(op)[0])) {
        if (address.points() && !address.is_shadow) add(a.trace.origins(a.trace.operands(op)[2]), address.place, false);
      }
    }
    if (op.kind != Op::Kind::call) continue;
    const Contract contract = contract_of_call(a.program, a.body, op.expr);
    if (contract.clauses->sends.empty()) continue;
    for_each_send(a, contract, a.arguments(op),
                  [&](const Origins& homes, const Origin& receiver, const declare::TiePath& path) {
                    const bool is_static = path.static_root != declare::StaticId::none;
                    add(homes, receiver.place,
                        !is_static && is_result_of_call(a, arguments_of(a.program, a.body, op.expr)[path.parameter]));
                  });
  }
  return flows;
}

}  // namespace dz::ties
