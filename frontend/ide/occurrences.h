// The names in a file, each with what it refers to. Nothing is kept: a query checks just the bodies that it needs.
#pragma once

#include "frontend/ide/symbols.h"

namespace dz::ide {

struct Occurrence {
  Span span;
  Symbol symbol;
  Span declared{};                               // for what belongs to one body
  declare::TypeId type = declare::TypeId::none;  // of a local, a parameter or a field
  // The one that it names. For a constructor, `symbol` is the type.
  declare::FunctionId function = declare::FunctionId::none;
  declare::FunctionId inside = declare::FunctionId::none;
  bool is_declaration = false;
  bool is_assigned = false;
  bool is_mutable = false;  // a local that is declared so
};

struct Occurrences {
  std::vector<Occurrence> all;  // in order. A macro that copies code can give one name several meanings
  size_t errors = 0;            // in the bodies that were checked for them
};

// Looks into each item and member whose span is wanted.
Occurrences find_occurrences(const LiveProgram& live, FileId file, llvm::function_ref<bool(Span)> is_wanted);

std::optional<Occurrence> occurrence_at(const LiveProgram& live, uint32_t position);

// Those that are spelt as one of `words`, in the order of the program's files.
Occurrences find_words(const LiveProgram& live, llvm::ArrayRef<llvm::StringRef> words, FileId only_file = FileId::none);

// All that have the meaning and the spelling of `target`, by `family_of`.
std::vector<Occurrence> find_alike(const LiveProgram& live, const Occurrence& target, bool only_in_its_file = false);

}  // namespace dz::ide
