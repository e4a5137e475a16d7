// From a place in a file to the syntax, the scope and the body around it.
#pragma once

#include "frontend/check/notes.h"
#include "frontend/ide/symbols.h"

namespace dz::ide {

// The smallest node that touches `position`, after all those around it. Empty between items.
llvm::SmallVector<syntax::NodeId, 16> nodes_at(const syntax::Tree& tree, uint32_t position);

// Whether `child` stands where a type or a trait does.
bool is_type_position(const syntax::Tree& tree, syntax::NodeId parent, syntax::NodeId child);

// A file's tokens, which its tree does not keep.
syntax::Tokens tokens_of(const LiveProgram& live, FileId file);

// Only for a sound macro.
inline Span braces_of(const expand::Definition& macro) {
  const llvm::ArrayRef<syntax::Token> tokens = macro.tokens.tokens;
  return tokens.front().span.to(tokens.drop_back().back().span);
}

// The letters and digits that touch `position`. It may be empty.
Span word_at(const SourceFile& file, uint32_t position);
bool has_word(llvm::StringRef text, llvm::StringRef word);

// What the code at some node is a part of.
struct Setting {
  declare::ScopeId scope = declare::ScopeId::none;
  declare::NominalId nominal = declare::NominalId::none;  // whose members it is among
  declare::FunctionId function = declare::FunctionId::none;
  declare::InitializerId initializer = declare::InitializerId::none;  // which counts before `function`
};

// What the nodes of one file declare.
class FileMap {
 public:
  FileMap(const LiveProgram& live, FileId file);

  Symbol symbol_at(syntax::NodeId node) const { return symbols_.lookup(node); }
  Setting outermost() const;
  Setting inside(syntax::NodeId node, Setting around) const;
  // Inside all of `nodes`, as `nodes_at` gives them.
  Setting inside(llvm::ArrayRef<syntax::NodeId> nodes) const;

 private:
  const declare::Program& program_;
  const syntax::Tree& tree_;
  llvm::DenseMap<syntax::NodeId, Symbol> symbols_;
  llvm::DenseMap<syntax::NodeId, declare::InitializerId> initializers_;
};

// The body of a Setting, checked for an editor. It is empty if there is none.
class ExaminedBody {
 public:
  ExaminedBody(const declare::Program& program, const Setting& setting, uint32_t cursor = 0);

  // None if the checker did not get that far.
  declare::TypeId subject(check::Notes::Subject::Of of, Span span) const;
  // The one that was chosen for this name, or else the first that it may mean.
  const check::Notes::Callee* callee(Span name) const;

  hir::Body body;
  check::Notes notes;
  size_t errors = 0;

 private:
  using Key = std::tuple<uint32_t, uint32_t, uint8_t>;

  llvm::DenseMap<Key, declare::TypeId> subjects_;
  llvm::DenseMap<uint32_t, uint32_t> callees_;  // by the start of the name
};

}  // namespace dz::ide
