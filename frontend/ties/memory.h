// The typed places of one body, and the views that they hold.
#pragma once

#include "frontend/ties/origins.h"
#include "frontend/ties/type_facts.h"

namespace dz::ties {

// What has ever been stored in a variable whose address is taken. It is not sensitive to order.
struct Cell {
  Origins stored;
  Origins stored_from_afar;  // through an address, so that any version of the variable may hold it
};

class Memory {
 public:
  explicit Memory(const TypeFacts& facts) : facts(facts), program(facts.program) {}

  const TypeFacts& facts;
  const Program& program;
  Places places;

  PlaceId root(Step::Kind kind, uint32_t label, TypeId type) {
    return child(PlaceId::none, {.kind = kind, .label = label}, type);
  }
  PlaceId static_root(declare::StaticId id);
  PlaceId shared_root(TypeId value);
  PlaceId child(PlaceId parent, Step step, TypeId type);

  // Only an exact origin follows a step. Any other already stands for what lies beneath.
  Origin step(Origin origin, Step step, TypeId type);
  Origin field(Origin origin, TypeId owner, uint32_t index);
  // The value inside a new anchor: the elements of a block, or a payload.
  Origin inside_anchor(Origin origin, Step anchor, TypeId type, Step::Key key = Step::Key::any);
  Origin inside_box(Origin address, TypeId box);
  // An element of a slice with this origin. Its index is known only if the slice starts at element 0.
  Origin at_index(Origin slice, Step element);
  Step type_key(Step::Kind kind, TypeId type) const;
  // The step of `@[T]`. A map may hold a `List<T>` or the like for each `T`, so those share its key.
  Step store_key(TypeId type) const;

  // Those of the parameter numbered `label` on entry.
  Origins entry_origins(uint32_t label, TypeId type);
  // Adds the origins of the value of `type` that is stored at `address`. `version` is what the variable there holds
  // now, if that is known.
  void read(Origin address, TypeId type, const Origins* version, Origins& out);
  // Adds those of a field, part, payload or element of a value with these origins.
  void project(llvm::ArrayRef<Origin> whole, TypeId whole_type, Step step, TypeId type, Origins& out);
  // Adds those of a value as the `part` of another.
  void embed(llvm::ArrayRef<Origin> origins, TypeId type, Part part, Origins& out) const;
  // Adds all that the variables which `origins` point to may view, and so on from there.
  void close_over_cells(Origins& origins) const;

  const Cell* cell(PlaceId place) const;
  void store_in_cell(PlaceId root, llvm::ArrayRef<Origin> origins, bool is_from_afar);
  // Grows whenever a cell does.
  uint32_t cell_changes() const { return cell_changes_; }

  // The origin as it is in a later pass of a loop: without the indices that `is_stale`, and of bounded depth.
  Origin carried_around(Origin origin, llvm::function_ref<bool(uint32_t local)> is_stale);
  PlaceId without_indices(PlaceId place);
  // Whether the place may be the base part of a larger struct.
  bool may_be_derived(PlaceId parent, Step step, TypeId type) const;

 private:
  Origin mirror_of(Origin at, TypeId type);

  llvm::DenseMap<PlaceId, Cell> cells_;
  uint32_t cell_changes_ = 0;
};

inline Step field_step(NameId name) { return {.kind = Step::Kind::field, .label = index_of(name)}; }
inline Step element_step(Step::Key key = Step::Key::any) { return {.kind = Step::Kind::element, .key = key}; }
inline Origin untied_pointer() { return {.fit = Origin::Fit::unknown, .is_untied = true}; }

}  // namespace dz::ties
