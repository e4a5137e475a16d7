// Expressions that wait for a type. They are told apart by their syntax and checked after their siblings, whose types
// they take, so nothing is ever checked twice.
#pragma once

#include "frontend/check/shapes.h"

namespace dz::check {

// In the order in which siblings are checked.
enum class Waiting : uint8_t {
  no,
  partly,  // a group with both kinds of part
  floating,
  integer,
  text,
  function,    // a closure, or the name of a generic function
  contextual,  // `none`, `null`, `[]` or a variant, which have no type to fall back on
  diverging,
};

constexpr bool is_untyped_number(Waiting waiting) {
  return waiting == Waiting::floating || waiting == Waiting::integer;
}

Waiting waiting_of(Context& c, NodeId node);

// A tuple or array literal, or the `&` of one or of something that waits: its parts get their types one by one.
bool is_group(Context& c, NodeId node);

// Checks a part of a group ahead of the whole. The `check_expr` that later meets the node is handed this result.
ExprId check_early(Context& c, NodeId node, TypeId wanted = TypeId::none);

// The type that `node` has if nothing is wanted of it, or none. A string literal in it counts as `text`.
TypeId fallback_type(Context& c, NodeId node, TypeId text);

// Whether `node` could be checked as a `type`.
bool could_be(Context& c, NodeId node, TypeId type);

// Checks expressions that must agree in type (the arms of a branch, or an array's elements), converts them to that
// type and returns it. It is `never` if none completes, and `void` if that is wanted.
TypeId check_siblings(Context& c, llvm::ArrayRef<NodeId> nodes, TypeId wanted, llvm::MutableArrayRef<ExprId> results,
                      llvm::function_ref<ExprId(size_t index, TypeId wanted)> check);

}  // namespace dz::check
