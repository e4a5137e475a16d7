// Takes the notes of a hot build.
#pragma once

#include "frontend/emit/draft.h"
#include "frontend/emit/notes.h"
#include "frontend/ties/ties.h"

namespace dz::emit {

// The parts of `std` that a reload has to know, beside the language's own.
struct StdItems {
  explicit StdItems(const Program& program);

  declare::NominalId binary_heap, deque, hash_map, map_entry, natural_order, rc_block, typed_value;
  FunctionId drop_rc_value, drop_typed_value, make_heap, sync, sync_with, table_hash;

  // The function that puts the elements of this `BinaryHeap` in order.
  Item heap_maker(const Program& program, TypeId heap) const;
};

// Safe to use from several threads.
class NoteTaker {
 public:
  explicit NoteTaker(const Emission& emission);

  // `draft` is whole but for its uses.
  Notes take(Speller& speller, const Draft& draft, const ir::Definition& definition) const;

 private:
  void note_container(Speller& speller, TypeId type, Notes& notes) const;
  void note_function(Speller& speller, Item item, Notes& notes) const;

  const StdItems of_std_;
  const ties::Checker ties_;
};

// needs.cpp
void find_needs(Speller& speller, const StdItems& of_std, const ir::Definition& definition, Notes& notes);

}  // namespace dz::emit
