// Where a value may point, and which kills end it.
#pragma once

#include "frontend/declare/clauses.h"
#include "frontend/ties/places.h"

namespace dz::ties {

// The field or part of a value that an origin belongs to: a NameId, or an index.
enum class Part : uint32_t { any = no_index, reaimable = no_index - 1 };

struct Origin {
  enum class Fit : uint8_t {
    exact,    // it points at the place; a slice, at elements like it
    inside,   // at something in the place's own bytes that cannot die
    broad,    // at anything beneath the place
    mirror,   // it holds the same views as the value at the place
    viewed,   // it points at anything that the value at the place views
    unknown,  // it is tied to nothing, and has no place
    home,     // it is no view: it owns memory that the input at the place owned
  };

  PlaceId place = PlaceId::none;
  // What a kill through it counts as, too: the block of the tie in which a call found it, or what an iterator walks.
  PlaceId charge = PlaceId::none;
  Part part = Part::any;
  Fit fit = Fit::exact;
  uint8_t pass_depth = 0;  // of the parallel loop whose element it comes from
  bool is_mut : 1 = false;
  bool is_untied : 1 = false;    // a pointer that safe code may not follow
  bool is_vouched : 1 = false;   // it came out of `unsafe` code
  bool is_fresh : 1 = false;     // and has not been in a variable since
  bool is_shadow : 1 = false;    // an `in` says that the view ends with this place, though it may lie elsewhere
  bool is_optional : 1 = false;  // a home whose flow need not be declared
  bool is_sink : 1 = false;      // the `String` that a `Formatter` writes to

  bool points() const { return fit < Fit::unknown; }
  bool is_wide() const { return fit >= Fit::broad && fit <= Fit::viewed; }
  // All but its places, part and fit, as one number.
  uint32_t manner() const;
  friend bool operator==(const Origin&, const Origin&) = default;
};

using Origins = llvm::SmallVector<Origin, 2>;

// A set that has this many takes only whole roots, which bounds its size.
inline constexpr size_t max_precise_origins = 64;
Origin coarsened(const Places& places, Origin origin);

// Both say whether the set grew.
bool add_origin(const Places& places, Origins& set, Origin origin);
bool add_origins(const Places& places, Origins& set, llvm::ArrayRef<Origin> origins);

// Anything that can be got from the origin.
Origin widened(const Places& places, Origin origin);

// Whether it lasts for ever and nothing can be derived from it that does not.
bool is_static_data(const Places& places, const Origin& origin);

struct Kill {
  enum class Extent : uint8_t {
    anchor,   // only the block or bytes at the place
    owned,    // all that the value there owns, as in an assignment
    beneath,  // and all that can die behind its `&mut`s
    all,      // and the place's own bytes, as in a move
  };
  enum class Role : uint8_t {
    named,      // a clause must name it
    implied,    // it goes with a path of the callee's clause that does not spell it
    local,      // it ends views, and no clause need name it
    permitted,  // it ends nothing, but a clause may name it
    write,      // it ends nothing, and justifies only a path that has no leaves
  };

  PlaceId place;
  Extent extent = Extent::beneath;
  Role role = Role::named;
  bool is_found = false;                   // it was made through a call's result that is `in` a tie
  uint32_t argument = no_index;            // of a call: the one that the path starts at
  const declare::TiePath* path = nullptr;  // of the callee's clause

  bool ends_views() const { return role <= Role::local; }
};

using Kills = llvm::SmallVector<Kill, 4>;

// Whether the kill ends a view with this origin.
bool ends(const Places& places, const Kill& kill, const Origin& origin);
// Whether it could end a view that is derived from one with this origin.
bool undermines(const Places& places, const Kill& kill, const Origin& origin);

}  // namespace dz::ties
