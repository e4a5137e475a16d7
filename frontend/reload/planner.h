// Pairs each type of the running program with that of the new version. migration.cpp has the language's own types,
// and containers.cpp those of `std` that own memory.
#pragma once

#include "frontend/reload/migration.h"

namespace dz::reload {

// A type before and after, which have the same name.
struct Pair {
  TypeId before;
  TypeId after;
};

// Where a value lies, for messages.
struct Holder {
  std::string name;  // "the field `Enemy.target`"
  Span span;         // in the new version
};

class Planner {
 public:
  Planner(const Running& running, const Breaks& breaks, Side& before, Side& after);

  Migration plan() &&;

 private:
  struct Pending {
    ShapeId shape;
    Pair types;
    Holder holder;
  };

  // migration.cpp
  void add_static(declare::StaticId id, const llvm::DenseMap<PieceKey, declare::StaticId>& new_statics);
  void add_states();
  bool is_affected(TypeId before);
  bool is_same(Pair types);
  bool has_pointers(TypeId before);
  ShapeId shape_of(Pair types, const Holder& holder);
  ShapeId changed_shape(Pair types, declare::FunctionId converter, const Holder& holder);
  ShapeId discarded(TypeId before);
  ShapeId made(declare::FieldPlace field, const Holder& holder);
  ShapeId with_hook(Shape shape, Item runs, const Holder& holder);
  ShapeId refused(const Holder& holder, const llvm::Twine& reason);
  Shape refusal(const Holder& holder, const llvm::Twine& reason);
  ShapeId lost_variant(TypeId after, llvm::StringRef name);
  const Known* moving_static_of(Item runs);
  Shape describe(Pair types, const Holder& holder);
  Shape describe_struct(Pair types, const Holder& outer);
  Shape describe_enum(Pair types);
  Shape describe_union(Pair types);
  Part member(Pair owner, llvm::StringRef name, ShapeId shape = ShapeId::none);

  // containers.cpp
  std::optional<Shape> describe_container(Pair types, const Holder& holder);
  Shape describe_map(Pair types, const Holder& holder);
  Shape describe_heap(Pair types, const Holder& holder);
  bool is_out_of_order(TypeId container);
  Shape describe_shared(Pair types, Pair target, const Holder& holder);
  ShapeId target_of_box(Pair target, const Holder& holder);
  // A choice among the subjects of some pieces, for a value that is known only as an `open`. `describe_case` may turn
  // one down.
  ShapeId cases(hot::Kind kind, TypeId open, llvm::function_ref<bool(const Known&)> is_case, const Holder& holder,
                llvm::function_ref<std::optional<Part>(Pair)> describe_case);
  ShapeId tables(Pair trait, bool leads_to_values, const Holder& holder);

  const Running& running_;
  const Breaks& breaks_;
  Side& before_;
  Side& after_;
  Migration migration_;
  llvm::DenseMap<TypeId, ShapeId> shapes_;
  llvm::DenseMap<TypeId, bool> pointers_;
  std::vector<Pending> pending_;
  std::vector<const Known*> subjects_;  // the pieces that have one, by key
};

}  // namespace dz::reload
