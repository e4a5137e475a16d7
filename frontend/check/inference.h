// Works out the type arguments that a call, literal or function value leaves out.
#pragma once

#include "frontend/check/shapes.h"

namespace dz::check {

// What is given for a parameter or a field.
struct Argument {
  NodeId node = NodeId::none;  // without its name or `..`
  ExprId expr = ExprId::none;  // once it has been checked
  Ident name{};                // if it is passed by one
  bool is_spread = false;
  uint32_t slot = 0;
  TypeId declared = TypeId::none;  // of the parameter or field, in terms of the generics to be inferred
};
using Arguments = llvm::SmallVector<Argument, 6>;

// From expressions, Named and Spread nodes.
Arguments arguments_from(const Context& c, syntax::NodeList nodes);
// Checks the argument unless it has been.
ExprId checked(Context& c, Argument& argument, TypeId wanted);
// Checks what is left of the arguments of something that has been reported.
void abandon(Context& c, llvm::MutableArrayRef<Argument> arguments);

// Arguments for a list of generics, of which those that are none are still open.
struct Solution {
  llvm::ArrayRef<GenericId> generics;
  TypeList args;

  bool is_complete() const { return !llvm::is_contained(args, TypeId::none); }
  // Whether `declared` mentions a parameter that is open.
  bool is_open(const Context& c, TypeId declared) const;
  // `declared` is not open.
  TypeId apply(const Context& c, TypeId declared) const;
  // Solves the open parameters of `declared` from a value of type `actual` that is given for it.
  void match(const Context& c, TypeId declared, TypeId actual);
};

// Every parameter open, but for the first ones, which are `known`.
Solution open_solution(llvm::ArrayRef<GenericId> generics, llvm::ArrayRef<TypeId> known = {});

struct Goal {
  TypeId result;  // as declared
  TypeId wanted;
  NameId name;  // of what is generic
  Span span;
};

// Completes `solution`, checking the arguments that it needs for that. False if it could not, which has been reported.
// The bounds are left to the caller.
bool infer(Context& c, Solution& solution, llvm::MutableArrayRef<Argument> arguments, const Goal& goal);

}  // namespace dz::check
