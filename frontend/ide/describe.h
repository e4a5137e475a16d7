// A symbol in words: its declaration on one line, and its documentation.
#pragma once

#include "frontend/ide/symbols.h"

namespace dz::ide {

struct Description {
  std::string signature;
  std::string documentation;  // Markdown
};

// As it is written, without attributes or a body. What has no text of its own is spelt from its types.
Description describe(const LiveProgram& live, Symbol symbol);

std::string spell_function(const LiveProgram& live, declare::FunctionId id);
// Each as it stands in the function's signature. A receiver is the first.
std::vector<std::string> spell_parameters(const LiveProgram& live, declare::FunctionId id);

// The module, and the type or trait, that it is declared in: `geo::Point`.
std::string owner_path(const LiveProgram& live, Symbol symbol);

// With each run of blank space made one space.
std::string on_one_line(llvm::StringRef text);

// The name that a node declares. An `impl` has the span of its keyword.
syntax::Ident declared_name(const syntax::Tree& tree, syntax::NodeId node);
// The text of a declaration between its attributes and its body.
std::string head_of(const LiveProgram& live, const syntax::Tree& tree, syntax::NodeId node);

}  // namespace dz::ide
