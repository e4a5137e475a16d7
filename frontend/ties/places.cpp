#include "frontend/ties/places.h"

namespace dz::ties {
namespace {

using Kind = Step::Kind;

bool both_known(const Step& a, const Step& b) { return a.key == Step::Key::known && b.key == Step::Key::known; }

bool may_coincide(const Step& a, const Step& b) {
  if (a.kind != b.kind) return a.kind == Kind::bytes || b.kind == Kind::bytes;
  switch (a.kind) {
    case Kind::element: return !both_known(a, b) || a.label != b.label || a.offset == b.offset;
    case Kind::shared:
    case Kind::keyed:
      return both_known(a, b) ? a.offset == b.offset : a.label == 0 || b.label == 0 || a.label == b.label;
    default: return a.label == b.label;
  }
}

bool must_coincide(const Step& a, const Step& b) {
  if (a.kind != b.kind) return false;
  return a.kind == Kind::element || (a.label == b.label && a.offset == b.offset) ||
         (a.kind == Kind::keyed && a.label == 0 && a.offset == 0);
}

}  // namespace

PlaceId Places::child(PlaceId parent, Step step, declare::TypeId type, llvm::function_ref<Contents()> describe) {
  const uint64_t form = (uint64_t{step.label} << 32U) | (uint64_t{step.taken_at} << 6U) |
                        (static_cast<uint64_t>(step.kind) << 2U) | static_cast<uint8_t>(step.key);
  has_timed_indices_ |= step.taken_at != 0;
  const auto next = static_cast<PlaceId>(places_.size());
  const auto [known, is_new] =
      children_.try_emplace({(uint64_t{index_of(parent)} << 32U) | index_of(type), form, step.offset}, next);
  if (!is_new) return known->second;

  Place place = parent == PlaceId::none ? Place{step, type, parent, next, {}} : places_[parent];
  place.step = step;
  place.type = type;
  place.parent = parent;
  place.contents = describe();
  if (parent != PlaceId::none) ++place.depth;
  if (step.is_anchor()) place.anchor_depth = place.depth;
  if (step.kind == Kind::block || step.kind == Kind::pointee) place.pointer_depth = place.depth;
  if (step.kind == Kind::pointee) {
    place.anchor_depth = 0;
    place.pointee_depth = place.depth;
    if (step.label == 0) place.read_only_depth = place.depth;
  }
  return places_.add(place);
}

PlaceId Places::rewritten(PlaceId place, llvm::function_ref<void(Step&)> change) {
  PlaceId result = PlaceId::none;
  for (const PlaceId id : path_to(place)) {
    Place old = places_[id];
    const Step::Key key = old.step.key;
    change(old.step);
    const bool is_unchanged = result == old.parent && key == old.step.key;
    result = is_unchanged ? id : child(result, old.step, old.type, [&] { return old.contents; });
  }
  return result;
}

PlaceId Places::grafted(PlaceId place, PlaceId from, PlaceId onto) {
  const llvm::SmallVector<PlaceId, 8> path = path_to(place);
  for (const PlaceId id : llvm::drop_begin(path, places_[from].depth + 1)) {
    const Place old = places_[id];
    if (places_[onto].depth < max_depth) onto = child(onto, old.step, old.type, [&] { return old.contents; });
  }
  return onto;
}

PlaceId Places::ancestor(PlaceId place, uint32_t depth) const {
  while (places_[place].depth > depth) place = places_[place].parent;
  return place;
}

llvm::SmallVector<PlaceId, 8> Places::path_to(PlaceId place) const {
  llvm::SmallVector<PlaceId, 8> path(places_[place].depth + 1);
  for (PlaceId& each : llvm::reverse(path)) each = std::exchange(place, places_[place].parent);
  return path;
}

bool Places::is_reordered(const Place& first, const Place& second) const {
  const auto [earlier, later] = std::minmax(first.step.taken_at, second.step.taken_at);
  return earlier != 0 && llvm::any_of(reorderings_, [&](const Reordering& it) {
           return it.from <= later && it.to >= earlier && places_[it.block].type == first.type &&
                  encloses(it.block, first.parent);
         });
}

Relation Places::relation(PlaceId first, PlaceId second) const {
  const Place& a = places_[first];
  const Place& b = places_[second];
  if (a.root != b.root && !may_coincide(places_[a.root].step, places_[b.root].step)) return Relation::apart;
  const uint32_t depth = std::min(a.depth, b.depth);
  for (first = ancestor(first, depth), second = ancestor(second, depth); first != second;
       first = places_[first].parent, second = places_[second].parent) {
    if (!may_coincide(places_[first].step, places_[second].step) && !is_reordered(places_[first], places_[second]))
      return Relation::apart;
  }
  if (a.depth == b.depth) return Relation::same;
  return a.depth < b.depth ? Relation::above : Relation::below;
}

bool Places::encloses(PlaceId outer, PlaceId inner) const {
  if (places_[inner].depth < places_[outer].depth) return false;
  for (inner = ancestor(inner, places_[outer].depth); outer != inner;
       outer = places_[outer].parent, inner = places_[inner].parent) {
    if (!must_coincide(places_[outer].step, places_[inner].step)) return false;
  }
  return true;
}

}  // namespace dz::ties
