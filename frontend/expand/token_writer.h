// Builds a run of tokens from pieces of others. It matches their brackets, and settles which line breaks end a line.
#pragma once

#include "frontend/syntax/token.h"

namespace dz::expand {

class TokenWriter {
 public:
  // The next token has the line break that token `index` has.
  void break_as(const syntax::Tokens& from, uint32_t index);
  void break_line() { gap_.ends_line = gap_.starts_line = true; }
  // A line break that ends nothing if the next token can only continue a statement.
  void break_unless_continued() { gap_.ends_unless_continued = gap_.starts_line = true; }
  void allow_new_entry() { gap_.may_start_entry = true; }

  // Captured tokens, as they are. What stood before the first does not come along. `from` has origins.
  void add_captured(const syntax::Tokens& from, syntax::TokenRange range);
  // A template's tokens, for the expansion `mark` of an invocation at `site`.
  void add_template(const syntax::Tokens& from, syntax::TokenRange range, Span site, syntax::MarkId mark);
  // A token that nobody wrote. For a literal, `value` is not used.
  void add_made(syntax::TokenKind kind, uint32_t value, llvm::StringRef text, Span span, syntax::MarkId mark,
                const syntax::Payload& literal = {});

  uint32_t size() const { return static_cast<uint32_t>(result_.tokens.size()); }
  // `end` is the position of the end.
  syntax::Tokens finish(uint32_t end) &&;

  // Any of a file's tokens, or of an expansion's, as a run of their own with origins. Their brackets are balanced.
  static syntax::Tokens copy(const syntax::Tokens& from, syntax::TokenRange range, const SourceFile& file);

 private:
  struct Gap {
    bool ends_line = false;
    bool ends_unless_continued = false;
    bool starts_line = false;
    bool may_start_entry = false;
  };

  void add(syntax::Token token, syntax::Origin origin, const syntax::Payload& literal);
  void add_from(const syntax::Tokens& from, uint32_t index, syntax::Token token, const syntax::Origin& origin);

  syntax::Tokens result_;
  llvm::SmallVector<uint32_t, 16> open_;
  Gap gap_;
};

}  // namespace dz::expand
