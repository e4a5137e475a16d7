// Sources, manifests and lock files are UTF-8.
#pragma once

#include "frontend/base/diagnostics.h"

namespace dz::syntax {

// "UTF-16" or "UTF-32" if the text starts as one of those would; otherwise empty.
llvm::StringRef wide_encoding_of(llvm::StringRef text);

// Reports `code`, with the cause, unless the file is UTF-8. False if it reported.
bool check_encoding(const SourceFile& file, Code code, Diagnostics& diagnostics);

}  // namespace dz::syntax
