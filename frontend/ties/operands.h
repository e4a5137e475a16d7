// Reads places and calls off the typed tree.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/ties/places.h"
#include "frontend/ties/type_facts.h"

namespace dz::ties {

// Where a place expression starts.
struct PlaceBase {
  hir::ExprId start;                           // a variable, static or constant, or a place that lies at an address
  hir::ExprId address = hir::ExprId::none;     // that address
  hir::ExprId first_step = hir::ExprId::none;  // the place just inside `start`, if there is one
};
PlaceBase base_of_place(const Program& program, const hir::Body& body, hir::ExprId place);

// The operands of a Call or CallValue, by parameter. None for one that takes its default.
llvm::SmallVector<hir::ExprId, 6> arguments_of(const Program& program, const hir::Body& body, hir::ExprId call);

// The step to the element that an index expression selects.
Step index_step(const Program& program, const hir::Body& body, hir::ExprId index);

// The expression inside its conversions.
hir::ExprId unconverted(const hir::Body& body, hir::ExprId expr);

// How a message names what an expression refers to: `xs` for `&mut xs`. Empty if that is long.
std::string short_text(const Program& program, const hir::Body& body, hir::ExprId expr);

}  // namespace dz::ties
