#include "frontend/ties/narrowing.h"

#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

constexpr size_t max_found = 12;
constexpr uint32_t max_visited = 512;

class Search {
 public:
  Search(Memory& memory, TypeId wanted, Depth depth)
      : memory_(memory), program_(memory.program), wanted_(wanted), follows_anchors_(depth == Depth::through_anchors) {}

  Origins found;

  bool is_complete() const { return found.size() <= max_found && visited_ <= max_visited; }

  void visit(Origin at, TypeId type) {
    if (++visited_ > max_visited || found.size() > max_found) return;
    if (at.fit != Origin::Fit::exact || (llvm::is_contained(open_, type) && !is_wanted(type))) {
      found.push_back(widened(memory_.places, at));
      return;
    }
    const bool is_again = llvm::is_contained(open_, type);
    if (is_wanted(type))
      found.push_back(is_again || is_text() || may_own_another(type) ? widened(memory_.places, at) : at);
    if (is_again || type <= TypeId::const_text || !may_hold_wanted(type)) return;
    if (is_unknown(type) || memory_.facts.frees_untied_memory(type)) {
      if (follows_anchors_ && type != wanted_) found.push_back(widened(memory_.places, at));
      return;
    }
    open_.push_back(type);
    visit_parts(at, type);
    open_.pop_back();
  }

 private:
  bool is_text() const { return wanted_ == TypeId::str || wanted_ == TypeId::cstr; }
  bool is_string(TypeId type) const { return type == program_.nominals[program_.lang.string].self_type; }

  bool is_unknown(TypeId type) const {
    const declare::Nominal* nominal = nominal_of(program_, type);
    return is_opaque(program_, type) || program_.types[type].kind == TypeKind::trait ||
           (follows_anchors_ && nominal != nullptr && nominal->is_polymorphic && !is_wanted(type));
  }

  // What it really is may own a value of the same type.
  bool may_own_another(TypeId type) const {
    const declare::Nominal* nominal = nominal_of(program_, type);
    return follows_anchors_ && (is_opaque(program_, type) || (nominal != nullptr && nominal->is_polymorphic));
  }

  bool is_wanted(TypeId type) const {
    if (is_text()) return type == TypeId::u8;
    const Type& wanted = program_.types[wanted_];
    return type == wanted_ ||
           (wanted.kind == TypeKind::nominal && as_base(program_, type, wanted.nominal()) == wanted_);
  }

  bool may_hold_wanted(TypeId type) const {
    return memory_.facts.reaches(type, true, [&](TypeId part) {
      return is_wanted(part) || is_unknown(part) || memory_.facts.frees_untied_memory(part);
    });
  }

  void visit_parts(Origin at, TypeId type) {
    const Type& shape = program_.types[type];
    if (shape.kind == TypeKind::array || shape.kind == TypeKind::slice) {
      visit(memory_.step(at, element_step(), shape.inner()), shape.inner());
    } else if (shape.kind == TypeKind::tuple) {
      for (const auto [index, part] : llvm::enumerate(shape.args)) visit(memory_.field(at, type, index), part);
    } else if (is_struct(program_, type)) {
      for (const declare::FieldPlace field : all_fields(program_, type)) visit_field(at, field);
    } else if (!follows_anchors_) {
      return;
    } else if (shape.kind == TypeKind::optional) {
      visit(memory_.inside_anchor(at, {.kind = Step::Kind::payload}, shape.inner()), shape.inner());
    } else if (shape.kind == TypeKind::reference || is_union(program_, type)) {
      found.push_back(widened(memory_.places, at));
    }
  }

  void visit_field(Origin owner, declare::FieldPlace field) {
    const TypeId type = field_type(program_, field.owner, field.index);
    const declare::Field& declared = nominal_of(program_, field.owner)->fields[field.index];
    const bool is_tied = memory_.facts.is_tied_field(field.owner, declared.name);
    const Origin at = memory_.field(owner, field.owner, field.index);
    if (program_.types[type].kind == TypeKind::pointer && is_tied) {
      const TypeId element = program_.types[type].inner();
      if (follows_anchors_) visit(memory_.inside_anchor(at, {.kind = Step::Kind::block}, element), element);
    } else if (is_string(field.owner) && is_tied) {
      if (follows_anchors_ && (is_text() || wanted_ == TypeId::u8)) {
        found.push_back(memory_.step(at, {.kind = Step::Kind::bytes}, type));
        if (found.back().fit == Origin::Fit::exact) found.back().fit = Origin::Fit::inside;
      }
    } else if (!is_bookkeeping(field.owner, declared)) {
      visit(at, type);
    }
  }

  // `std` gives out no reference to its containers' counts and tables.
  bool is_bookkeeping(TypeId owner, const declare::Field& field) const {
    const bool is_container = !program_.types[owner].args.empty() || is_string(owner);
    return memory_.facts.is_of_std(owner) && is_container && field.visibility != declare::Visibility::public_ &&
           !program_.types[field.type].has_parameter;
  }

  Memory& memory_;
  const Program& program_;
  TypeId wanted_;
  bool follows_anchors_;
  uint32_t visited_ = 0;
  TypeList open_;  // the types around the place being visited
};

}  // namespace

bool narrow(Memory& memory, Origin start, TypeId wanted, Depth depth, Origins& out) {
  const bool may_be_anything = wanted == TypeId::void_ || memory.program.types[wanted].kind == TypeKind::trait;
  if (may_be_anything || (start.fit != Origin::Fit::exact && start.fit != Origin::Fit::broad)) return false;
  if (memory.places[start.place].step.is_anchor() || memory.places[start.place].step.kind == Step::Kind::keyed)
    return false;
  start.fit = Origin::Fit::exact;
  Search search(memory, wanted, depth);
  search.visit(start, memory.places[start.place].type);
  if (search.found.empty() || !search.is_complete()) return false;
  add_origins(memory.places, out, search.found);
  return true;
}

bool narrow_value(Memory& memory, Origin start, TypeId type, Origins& out) {
  Origins found;
  const auto is_narrowed = [&](TypeId wanted) { return narrow(memory, start, wanted, Depth::through_anchors, found); };
  if (!llvm::all_of(memory.facts.referents(type), is_narrowed) || found.empty()) return false;
  add_origins(memory.places, out, found);
  return true;
}

}  // namespace dz::ties
