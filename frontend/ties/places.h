// The places of one body, as a tree: a root, and steps from it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/declare/ids.h"

namespace dz::ties {

enum class PlaceId : uint32_t { none = no_index };

struct Step {
  enum class Kind : uint8_t {
    // Roots
    local,      // labelled by its LocalId
    temporary,  // by the expression that makes it
    input,      // by a parameter's LocalId: what the parameter points to, or what a by-value view stands for
    built,      // what a constructor is building
    static_,    // by its StaticId
    shared,     // the values of all `Rc`s and `Weak`s of one type
    // Inside a value
    field,    // by its name
    part,     // of a tuple, by its index
    element,  // of an array, a slice or a block; also the one value inside a payload or a box
    keyed,    // `@[T]`
    pointee,  // of a view; labelled 1 if it can be written through
    // Anchors: what keeps the addresses beneath it valid
    block,    // behind a tied pointer
    payload,  // by its variant
    bytes,    // that a tie names
  };
  enum class Key : uint8_t {
    any,
    whole,  // a slice that starts at element 0
    known,  // an element at `label`, a local or `no_index`, plus `offset`; or a type whose name hashes to `offset`
  };

  Kind kind = Kind::local;
  Key key = Key::any;
  uint32_t label = 0;  // of `shared` and `keyed`: a hash of the type's head, or 0 if it may be any
  uint64_t offset = 0;
  uint32_t taken_at = 0;  // of a known element whose views could outlive a reordering: the operation that indexed it

  bool is_anchor() const { return kind >= Kind::block; }
};

// What is known of the memory at a place, apart from its type, which places read from records do not have.
struct Contents {
  bool has_leaves = false;
  bool holds_address = false;
  bool lends = false;
};

struct Place {
  Step step;
  declare::TypeId type;  // of an anchor: that of its element
  PlaceId parent;
  PlaceId root;
  Contents contents;
  uint8_t depth = 0;
  // The depths of the last steps of some kinds, at or above this one; 0 if there is none.
  uint8_t anchor_depth = 0;   // an anchor, since the last pointee
  uint8_t pointer_depth = 0;  // a block or pointee: no anchor above it matters here
  uint8_t pointee_depth = 0;
  uint8_t read_only_depth = 0;  // a pointee that cannot be written through
};

// How one place may lie to another.
enum class Relation : uint8_t { apart, above, same, below };

class Places {
 public:
  // A longer path is cut, and stands for all that lies beneath.
  static constexpr uint8_t max_depth = 96;

  const Place& operator[](PlaceId place) const { return places_[place]; }
  uint32_t size() const { return places_.size(); }
  Step::Kind root_kind(PlaceId place) const { return places_[places_[place].root].step.kind; }

  // `parent` is none for a root.
  PlaceId child(PlaceId parent, Step step, declare::TypeId type, llvm::function_ref<Contents()> describe);
  // The same path, with each step as `change` leaves it.
  PlaceId rewritten(PlaceId place, llvm::function_ref<void(Step&)> change);
  // The path from `from` down to `place`, taken from `onto` instead.
  PlaceId grafted(PlaceId place, PlaceId from, PlaceId onto);

  PlaceId ancestor(PlaceId place, uint32_t depth) const;
  // From the root down.
  llvm::SmallVector<PlaceId, 8> path_to(PlaceId place) const;

  // The elements of `block` may change places at some time between the operations `from` and `to`.
  void add_reordering(PlaceId block, uint32_t from, uint32_t to) { reorderings_.push_back({block, from, to}); }
  bool has_timed_indices() const { return has_timed_indices_; }

  // Elements that are not known apart count as the same.
  Relation relation(PlaceId first, PlaceId second) const;
  bool overlap(PlaceId first, PlaceId second) const { return relation(first, second) != Relation::apart; }
  // Whether `inner` is certain to lie at or beneath `outer`, taking all elements as one.
  bool encloses(PlaceId outer, PlaceId inner) const;

 private:
  struct Reordering {
    PlaceId block;
    uint32_t from;
    uint32_t to;
  };

  bool is_reordered(const Place& first, const Place& second) const;

  Store<PlaceId, Place> places_;
  llvm::SmallDenseMap<std::tuple<uint64_t, uint64_t, uint64_t>, PlaceId, 32> children_;
  std::vector<Reordering> reorderings_;
  bool has_timed_indices_ = false;
};

}  // namespace dz::ties
