// The two data that follow from all of a program's pieces, stored ones included, and so are made from those alone.
#pragma once

#include "frontend/emit/draft.h"

namespace dz::emit {

// `dz::is_concurrent`
Draft write_concurrency(Speller& speller, bool starts_threads);

// `entries` are sorted names. Those that a running program has come first, then `void`, then the others.
std::vector<llvm::StringRef> order_type_entries(Speller& speller, llvm::ArrayRef<llvm::StringRef> entries);
// A place whose entry no longer exists gets the first.
Draft write_type_table(Speller& speller, llvm::ArrayRef<llvm::StringRef> order,
                       llvm::ArrayRef<llvm::StringRef> entries);

// The constant that holds an entry's index.
std::string type_index_name(llvm::StringRef entry);

// The type and name of the table.
std::string type_table_variable(Speller& speller);

}  // namespace dz::emit
