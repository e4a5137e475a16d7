// From names in the generated C++ back to Dazzle's, for debuggers and stack traces.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace dz::emit {

// `class` for `class_`, `n` for `n__2`, `List` for `List__i32`. Nothing for a name that the generator made up.
std::optional<std::string> source_name(llvm::StringRef cpp_name);

// `std::List::push` for `dz::std::List__i32::push(int)`.
std::string source_function_name(llvm::StringRef demangled);

}  // namespace dz::emit
