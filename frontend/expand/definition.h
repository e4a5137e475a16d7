// A macro's declaration, read and checked. It refers to no tree, so the files that invoke it can share it.
#pragma once

#include "frontend/expand/surroundings.h"

namespace dz::expand {

enum class MacroKind : uint8_t { expr, stmt, decl };
enum class Fragment : uint8_t { ident, literal, type, expr, stmt, block, decl, code, rule };

// One part of a pattern or of a `syntax` rule.
struct Part {
  enum class Form : uint8_t {
    token,
    brackets,  // `token` opens them
    group,     // `$( ... )?`
    capture,
  };

  Form form = Form::token;
  uint32_t token = 0;  // its first
  std::vector<Part> parts{};

  // The rest is for a capture.
  Fragment fragment = Fragment::ident;
  uint32_t rule = 0;
  uint32_t slot = 0;
  syntax::TokenRange separator{};
  bool is_repeated = false;
  bool is_optional = false;
};

// What a capture holds, as far as a template can tell.
struct Slot {
  uint32_t rule = no_index;
  bool is_repeated = false;
};

// The pattern, or a rule.
struct Shape {
  std::vector<Part> parts;
  std::vector<Slot> slots;
  llvm::SmallDenseMap<NameId, uint32_t, 4> slot_named;
};

// `$x.f.g`. Variable 0 is the whole match, and each `#for` around the hole adds one.
struct Hole {
  uint32_t variable = 0;
  llvm::SmallVector<uint32_t, 2> slots;
};

// One piece of a template.
struct Piece {
  enum class Form : uint8_t { tokens, hole, repeat, choice, error };

  struct Body {
    std::vector<Piece> pieces;
    uint32_t closer = 0;     // its `}`; without braces, the first token, which follows no line break
    bool ends_line = false;  // it invokes a `decl` macro, which would otherwise take the next copy for its own
  };

  Form form = Form::tokens;
  uint32_t first = 0;           // its first token
  syntax::TokenRange tokens{};  // those to emit, the separator of a `#for`, or the text of an `#error`
  std::optional<Hole> hole{};
  Body body{};
  Body otherwise{};  // for a choice whose capture is absent
};

struct Definition {
  syntax::Ident name;
  FileId file = FileId::none;
  MacroKind kind = MacroKind::expr;
  bool is_public = false;
  bool is_sound = false;  // otherwise its fault has been reported, and invoking it reports nothing more
  syntax::Tokens tokens{};
  std::vector<Shape> rules{};
  Shape pattern = Shape();
  Piece::Body body{};
  syntax::TokenRange template_tokens{};
};

// `listed` is a Macro of `tree`, which was parsed from `tokens`.
Definition read_definition(const syntax::Tree& tree, const syntax::Tokens& tokens, const syntax::Unexpanded& listed,
                           const Surroundings& around, Diagnostics& diagnostics);

// ---- For the files that read one ----

// A place in a declaration's tokens. Line breaks mean nothing to it. Only its first error is reported.
class DefinitionReader {
 public:
  DefinitionReader(Definition& macro, const Names& names, Diagnostics& diagnostics)
      : macro(macro), names(names), diagnostics_(diagnostics) {}

  const syntax::Token& token(uint32_t ahead = 0) const {
    return macro.tokens.tokens[std::min<size_t>(position + ahead, macro.tokens.tokens.size() - 1)];
  }
  bool at(syntax::TokenKind kind, uint32_t ahead = 0) const { return token(ahead).kind == kind; }
  bool at_word(NameId word, uint32_t ahead = 0) const {
    return at(syntax::TokenKind::name, ahead) && token(ahead).value == index_of(word);
  }
  bool eat(syntax::TokenKind kind);
  bool expect(syntax::TokenKind kind);
  // Absent after an error.
  syntax::Ident expect_name(llvm::StringRef what);
  // At `[`: the punctuation up to the `]`, perhaps none.
  syntax::TokenRange read_separator();

  Diagnostic& fail(Span span, const llvm::Twine& message);
  Diagnostic& expected(const llvm::Twine& what);
  bool has_failed() const { return has_failed_; }

  Definition& macro;
  const Names& names;
  uint32_t position = 0;

 private:
  Diagnostics& diagnostics_;
  Diagnostics unreported_;
  bool has_failed_ = false;
};

// { "syntax" NAME "{" shape "}" } "pattern" "{" shape "}"
void read_shapes(DefinitionReader& reader);
// "expand" "{" template "}"
void read_template(DefinitionReader& reader);

}  // namespace dz::expand
