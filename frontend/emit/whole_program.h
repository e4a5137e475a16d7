// The two data that follow from all of a program's pieces, stored ones included, and so are made from those alone.
#pragma once

#include "frontend/emit/draft.h"

namespace dz::emit {

// `dz::is_concurrent`
Draft write_concurrency(Speller& speller, bool starts_threads);

// Numbers the entries with these names: `void` first, and the others in order.
Draft write_type_table(Speller& speller, std::vector<llvm::StringRef> entries);

// The constant that holds an entry's index.
std::string type_index_name(llvm::StringRef entry);

// The type and name of the table.
std::string type_table_variable(Speller& speller);

}  // namespace dz::emit
