// Dazzle's names and literals as C++ tokens.
//
// The mapping of names is one-to-one, and leaves two spaces to the generator: names that start with `dz_` and a
// lower-case letter or digit, and names that contain `__` but do not end in `_`.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace dz::emit {

// Whether the runtime declares it in `namespace dz`.
bool is_runtime_name(llvm::StringRef name);

// The name itself, unless C++, the runtime or a C header has taken it.
std::string identifier(llvm::StringRef name);
// Likewise for one segment of a module's name, which shares `namespace dz` with the runtime.
std::string namespace_identifier(llvm::StringRef name);
// A name as the start of a generated one, before the `__`.
std::string stem(llvm::StringRef name);
// A name among the `_`-separated words after the `__`. One that could be misread gets its length in front.
std::string word(llvm::StringRef name);

std::string string_literal(llvm::StringRef text);
std::string char_literal(uint32_t code_point);
// The shortest text that reads back as `value`.
std::string float_literal(double value, bool is_f32);

}  // namespace dz::emit
