// Which code an operation may run, by names that are the same in every build.
// Declarations with one name share a node, which errs towards finding more.
#pragma once

#include "frontend/base/bytes.h"
#include "frontend/ties/analysis.h"
#include "frontend/ties/summary.h"

namespace dz::ties {

// A Use, before it is stored.
struct Callee {
  Hash target = 0;
  llvm::SmallVector<Hash, 2> types;
  bool is_method = false;
  bool is_generic = false;

  friend bool operator==(const Callee&, const Callee&) = default;
};

using Callees = llvm::SmallVector<Callee, 1>;

// What every type can do. These stand where a method's name would.
enum class Special : uint8_t { drop = 3, clone, make };

inline constexpr Hash every_closure = 6;
inline constexpr Hash generic_closures = 8;

Hash name_of(const Program& program, const declare::Declaration& declaration);
Hash name_of_function(const Program& program, declare::FunctionId id);
// The functions with this many parameters that are taken as values.
inline Hash name_of_values(size_t parameters) { return combined(7, parameters); }

// The closures with the parameters of this type, or `generic_closures`.
Hash name_of_closures(const Program& program, TypeId closure);
// Those that a value of this type may hold, wherever they were made.
void add_closures_in(const TypeFacts& facts, TypeId type, Callees& out);

// By which a function is used: its own, and those of the methods that it implements.
llvm::SmallVector<Hash, 4> names_of_function(const Program& program, declare::FunctionId id);
llvm::SmallVector<Hash, 4> names_of_initializer(const Program& program, declare::InitializerId id);

// Each adds nothing where only code of `std` could run.
void add_function(const Program& program, const hir::Body& body, hir::Callee named, Callees& out);
void add_special(const Program& program, Special special, TypeId type, Callees& out);
Callees callees_of(const Analysis& a, const Op& op);

// Appends a use to a node's list.
uint32_t store_use(Node& node, const Callee& callee);

// Adds the nodes by which dropping, cloning or making a value does so for its parts.
void summarise_parts(const Program& program, const declare::Nominal& nominal, Summary& summary);

}  // namespace dz::ties
