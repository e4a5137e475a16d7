// Code at the cursor is half typed. These give texts that parse there, to be tried in its place.
#pragma once

#include "frontend/ide/live_program.h"

namespace dz::ide {

// The tokens of a file, as seen from a cursor.
class TokensAt {
 public:
  TokensAt(const LiveProgram& live, uint32_t position);

  const FileId file;
  const uint32_t position;

  llvm::ArrayRef<syntax::Token> all() const { return lexed_.tokens; }
  // Those that end at or before `end`.
  llvm::ArrayRef<syntax::Token> before(uint32_t end) const;
  bool is_in_comment_or_literal() const;

  // The file with `word` at the cursor, and at the end of that line the brackets that it leaves open.
  std::string mended(llvm::StringRef word) const;
  // The file with nothing left in `span` but the path or chain of members that ends at the cursor, and then `word`.
  // What is before the cursor keeps its place.
  std::string with_chain_alone(Span span, llvm::StringRef word) const;

 private:
  std::string missing_closers() const;
  uint32_t start_of_chain() const;
  llvm::StringRef text(uint32_t begin, uint32_t end) const;

  const SourceFile& source_;
  syntax::Tokens lexed_;
};

}  // namespace dz::ide
