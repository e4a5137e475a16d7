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

// The default of a parameter, which its function may take from the one that it overrides or implements.
declare::InitializerId default_of(const Program& program, declare::FunctionId function, size_t parameter);

bool is_literal(const Program& program, declare::InitializerId id);

// Those that a call omits, by parameter. None for a literal, and for the defaults of `std`, which run no code of the
// program.
llvm::SmallVector<declare::InitializerId, 6> computed_defaults(const Program& program, const hir::Body& body,
                                                               hir::ExprId call);

// The step to the element that an index expression selects.
Step index_step(const Program& program, const hir::Body& body, hir::ExprId index);

// The subject of an `or` or `if let` that opens a handle, or none.
hir::ExprId opened_handle(const hir::Node& node);

// The expression inside its conversions.
hir::ExprId unconverted(const hir::Body& body, hir::ExprId expr);

// How a message names what an expression refers to: `xs` for `&mut xs`. Empty if that is long.
std::string short_text(const Program& program, const hir::Body& body, hir::ExprId expr);

}  // namespace dz::ties
