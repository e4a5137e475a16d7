// The checks by which a debug build holds a trusted body to its `kills` clause. Any other body has been proved.
#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::FieldPlace;
using declare::TiePath;
using declare::TieStep;
using declare::TypeKind;

// The fields that lead from an input to a place in its own bytes.
struct Chain {
  llvm::SmallVector<FieldPlace, 4> fields{};
  TypeId type;
  bool names_elements = false;  // it stands for what the elements behind that pointer own
};
using Chains = std::vector<Chain>;

// Adds the places that some steps name, with every tie replaced by what it is made of. It stops at pointers.
void expand(const Program& program, Chain chain, llvm::ArrayRef<TieStep> steps, Chains& found, uint32_t& budget) {
  if (budget == 0) return;  // ties may lead back to themselves
  --budget;
  if (steps.empty() || steps.front().form == TieStep::Form::tuple_index) {
    found.push_back(std::move(chain));
    return;
  }
  const TieStep& step = steps.front();
  if (program.types[chain.type].is_address()) {
    chain.names_elements = true;
    found.push_back(std::move(chain));
  } else if (step.form == TieStep::Form::field) {
    const declare::Member field = find_member(program, chain.type, step.name);
    if (field.kind != declare::Member::Kind::field) return;
    chain.fields.push_back({field.owner, field.index});
    chain.type = field_type(program, field.owner, field.index);
    expand(program, std::move(chain), steps.drop_front(), found, budget);
  } else {
    const auto form = step.form == TieStep::Form::named   ? syntax::TieForm::named
                      : step.form == TieStep::Form::keyed ? syntax::TieForm::keyed
                                                          : syntax::TieForm::elements;
    const declare::FoundTie tie = find_tie(program, chain.type, form, step.name);
    if (tie.owner == TypeId::none) return;
    for (const TiePath& place : nominal_of(program, tie.owner)->ties[tie.index].places) {
      std::vector<TieStep> rest = place.steps;
      llvm::append_range(rest, steps.drop_front());
      expand(program, chain, rest, found, budget);
    }
  }
}

Chains chains_of(const Program& program, TypeId input, llvm::ArrayRef<TiePath> paths) {
  Chains found;
  uint32_t budget = 4096;
  for (const TiePath& path : paths) expand(program, {.type = input}, path.steps, found, budget);
  return found;
}

bool overlap(const Chain& a, const Chain& b) {
  const auto is_same = [](const auto& pair) {
    return std::get<0>(pair).owner == std::get<1>(pair).owner && std::get<0>(pair).index == std::get<1>(pair).index;
  };
  return llvm::all_of(llvm::zip(a.fields, b.fields), is_same) &&
         (a.fields.size() != b.fields.size() || a.names_elements == b.names_elements);
}

struct GuardedTie {
  const declare::Tie* tie;
  Chains places;
};

// The ties of an input that its clause leaves out. The places of a tie are one, so naming any of them names all.
std::vector<GuardedTie> unnamed_ties(const Program& program, TypeId input, Chains killed) {
  std::vector<GuardedTie> ties;
  for (TypeId at = input; at != TypeId::none; at = base_of(program, at)) {
    for (const declare::Tie& tie : nominal_of(program, at)->ties) {
      if (tie.form != syntax::TieForm::keyed) ties.push_back({&tie, chains_of(program, input, tie.places)});
    }
  }
  const auto is_named = [&](const GuardedTie& tie) {
    return llvm::any_of(tie.places, [&](const Chain& place) {
      return llvm::any_of(killed, [&](const Chain& other) { return overlap(place, other); });
    });
  };
  for (auto named = llvm::find_if(ties, is_named); named != ties.end(); named = llvm::find_if(ties, is_named)) {
    llvm::append_range(killed, named->places);
    ties.erase(named);
  }
  return ties;
}

NodeId place_of(Builder& b, NodeId input, const Chain& chain) {
  NodeId place = b.deref(input);
  for (const FieldPlace field : chain.fields) place = b.field(place, field);
  return place;
}

// Notes something on entry, and gives the test that it has changed since. None if the place needs no guard.
NodeId watch(Builder& b, NodeId input, const Chain& chain, bool is_of_elements, Nodes& statements) {
  const declare::Type& pointer = b.types[chain.type];
  if (pointer.kind != TypeKind::pointer || chain.names_elements != is_of_elements) return NodeId::none;
  const auto remember = [&](NodeId value) {
    const ir::LocalId local = b.new_local(b.type_of(value), ir::Local::Access::fixed);
    statements.push_back(b.let(local, value));
    return b.local(local);
  };
  const NodeId now = place_of(b, input, chain);
  if (!is_of_elements) return b.binary(BinaryOp::not_equal, now, remember(now));
  if (!b.program.input.check_trusted || !is_sized(b.program, pointer.inner()) || !has_drop(b.program, pointer.inner()))
    return NodeId::none;
  const NodeId blocks = remember(b.helper(Helper::watch_owned, b.types.pointer(TypeId::u8, true), now));
  return b.unary(UnaryOp::logical_not, b.helper(Helper::owned_survive, TypeId::bool_, blocks));
}

void guard_input(Frame& f, const declare::Function& function, uint32_t index, Nodes& statements) {
  Builder& b = f.b;
  const Program& program = b.program;
  const declare::Parameter& parameter = function.parameters[index];
  const declare::Type& type = b.types[parameter.type];
  // The ties of a view struct name what it views, and it may move on to view something else.
  if (type.kind != TypeKind::reference || !type.is_mut || !is_struct(program, type.inner()) ||
      is_view(program, type.inner()))
    return;
  const declare::Clauses& clauses = program.clauses[function.clauses];
  if (llvm::is_contained(llvm::make_first_range(clauses.parameter_ties), index)) return;

  std::vector<TiePath> kills = clauses.kills;
  std::erase_if(kills, [&](const TiePath& path) {
    return path.static_root != declare::StaticId::none || path.parameter != index;
  });
  const TypeId target = f.concrete(type.inner());
  const NodeId input = b.local(ir::LocalId{index + (function.is_constructor ? 1 : 0)});
  for (const auto& [tie, places] : unnamed_ties(program, target, chains_of(program, target, kills))) {
    const bool is_of_elements = tie->form == syntax::TieForm::elements;
    for (const Chain& place : places) {
      const NodeId has_changed = watch(b, input, place, is_of_elements, statements);
      if (has_changed == NodeId::none) continue;
      const std::string message = llvm::formatv("`{0}` killed `{1}{2}`, which its clause does not name",
                                                function_name(program, f.body.function), program.names[parameter.name],
                                                is_of_elements ? "[*]" : "@" + program.names[tie->name].str());
      const NodeId failure = b.helper(Helper::panic, TypeId::never, b.c_string(message));
      statements.push_back(b.add(Op::defer, TypeId::void_, b.block(b.branch(TypeId::void_, has_changed, failure))));
    }
  }
}

}  // namespace

NodeId with_guards(Frame& f, const declare::Function& function, NodeId block) {
  if (!f.b.lowering.is_debug || !f.body.has_unsafe || function.module == ModuleId::std) return block;
  Nodes statements;
  for (uint32_t index = 0; index < function.parameters.size(); ++index) guard_input(f, function, index, statements);
  return f.b.prepend(statements, block);
}

}  // namespace dz::lower
