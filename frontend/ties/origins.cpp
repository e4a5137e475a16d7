#include "frontend/ties/origins.h"

namespace dz::ties {
namespace {

using Fit = Origin::Fit;

bool insert(Origins& set, const Origin& origin) {
  if (llvm::is_contained(set, origin)) return false;
  set.push_back(origin);
  return true;
}

}  // namespace

uint32_t Origin::manner() const {
  uint32_t bits = pass_depth;
  for (const bool flag : {is_mut, is_untied, is_vouched, is_fresh, is_shadow, is_optional, is_sink})
    bits = (bits << 1U) | uint32_t{flag};
  return bits;
}

Origin coarsened(const Places& places, Origin origin) {
  origin.place = places[origin.place].root;
  origin.charge = PlaceId::none;
  origin.part = Part::any;
  origin.fit = Fit::broad;
  return origin;
}

bool add_origin(const Places& places, Origins& set, Origin origin) {
  const bool is_full = set.size() >= max_precise_origins && origin.points() && !llvm::is_contained(set, origin);
  return insert(set, is_full ? coarsened(places, origin) : origin);
}

bool add_origins(const Places& places, Origins& set, llvm::ArrayRef<Origin> origins) {
  bool grew = false;
  for (const Origin& origin : origins) grew |= add_origin(places, set, origin);
  return grew;
}

Origin widened(const Places& places, Origin origin) {
  origin.part = Part::any;
  if (origin.fit == Fit::mirror) origin.fit = Fit::viewed;
  if (origin.fit == Fit::exact) {
    const Contents contents = places[origin.place].contents;
    origin.fit = contents.has_leaves || contents.holds_address ? Fit::broad : Fit::inside;
  }
  return origin;
}

bool is_static_data(const Places& places, const Origin& origin) {
  if (!origin.points()) return true;
  const Place& place = places[origin.place];
  return places.root_kind(origin.place) == Step::Kind::static_ && places[place.root].step.offset == 0 &&
         place.anchor_depth == 0 && (origin.fit == Fit::inside || !place.contents.has_leaves);
}

bool ends(const Places& places, const Kill& kill, const Origin& origin) {
  if (!origin.points()) return false;
  const Relation relation = places.relation(kill.place, origin.place);
  if (relation == Relation::apart) return false;
  const Place& killed = places[kill.place];
  const Place& target = places[origin.place];
  const bool is_through_views = origin.fit == Fit::mirror || origin.fit == Fit::viewed;
  if (kill.extent == Kill::Extent::owned &&
      (target.pointee_depth > killed.depth || (is_through_views && killed.pointee_depth <= target.depth)))
    return false;
  if (relation == Relation::below) {
    if (!is_through_views) return origin.fit == Fit::broad;
    return killed.pointee_depth > target.depth || (kill.extent != Kill::Extent::anchor && killed.contents.lends);
  }
  if (target.read_only_depth > killed.depth) return false;
  switch (kill.extent) {
    case Kill::Extent::anchor: return !is_through_views && killed.depth >= target.pointer_depth;
    case Kill::Extent::owned:
    case Kill::Extent::beneath:
      if (is_through_views) return target.contents.lends;
      return (origin.fit == Fit::broad && target.contents.has_leaves) ||
             (target.anchor_depth != 0 && target.anchor_depth >= killed.depth);
    case Kill::Extent::all: return true;
  }
  return true;
}

bool undermines(const Places& places, const Kill& kill, const Origin& origin) {
  return origin.points() && ends(places, kill, widened(places, origin));
}

}  // namespace dz::ties
