#include "frontend/expand/filling.h"

#include "frontend/expand/token_writer.h"

namespace dz::expand {
namespace {

using namespace syntax;

class Filler {
 public:
  Filler(const Filling& filling, const Names& names, Budget& budget, Diagnostics& diagnostics)
      : in_(filling), template_(filling.macro.tokens), names_(names), budget_(budget), diagnostics_(diagnostics) {}

  std::optional<Tokens> run() && {
    variables_.push_back(&in_.captures);
    if (!fill(in_.macro.body.pieces)) return std::nullopt;
    return std::move(out_).finish(in_.site.end);
  }

 private:
  // A field of an absent capture is absent too.
  const Capture& find(const Hole& hole) const {
    const Capture* capture = variables_[hole.variable];
    for (const uint32_t slot : hole.slots) {
      if (capture->form != Capture::Form::absent) capture = &capture->parts[slot];
    }
    return *capture;
  }

  bool fill(llvm::ArrayRef<Piece> pieces) {
    const Piece* const after_all = next_;
    for (const Piece& piece : pieces) {
      next_ = &piece == &pieces.back() ? after_all : &piece + 1;
      if (!budget_.spend(1 + piece.tokens.size()) || !fill(piece)) return false;
    }
    next_ = after_all;
    return true;
  }

  bool fill(const Piece& piece) {
    out_.break_as(template_, piece.first);
    const Capture* capture = piece.hole ? &find(*piece.hole) : nullptr;
    switch (piece.form) {
      case Piece::Form::tokens: out_.add_template(template_, piece.tokens, in_.site, in_.mark); return true;
      case Piece::Form::hole: return add_capture(*capture);
      case Piece::Form::repeat: return repeat(piece, *capture);
      case Piece::Form::choice: return fill_body(capture->form == Capture::Form::absent ? piece.otherwise : piece.body);
      case Piece::Form::error: report(piece, capture); return false;
    }
    return false;
  }

  bool fill_body(const Piece::Body& body) {
    if (!fill(body.pieces)) return false;
    if (template_.tokens[body.closer].follows_line_end) out_.break_unless_continued();
    if (body.ends_line) out_.break_line();
    out_.allow_new_entry();
    return true;
  }

  bool repeat(const Piece& piece, const Capture& repetition) {
    for (const Capture& element : repetition.parts) {
      if (&element != &repetition.parts.front()) out_.add_template(template_, piece.tokens, in_.site, in_.mark);
      variables_.push_back(&element);
      if (!budget_.spend(1) || !fill_body(piece.body)) return false;
      // A captured statement was whole when it was matched, so the next copy must not add to it.
      if (out_.size() == entries_end_) out_.break_unless_continued();
      variables_.pop_back();
    }
    return true;
  }

  void add_expression(const Capture& capture) {
    const bool is_shown = capture.form == Capture::Form::compound;
    out_.add_made(TokenKind::open_capture, 0, is_shown ? "(" : "", in_.site, in_.mark);
    out_.add_captured(in_.invocation, capture.tokens);
    out_.add_made(TokenKind::close_capture, 0, is_shown ? ")" : "", in_.site, in_.mark);
  }

  // A `?` would go to the type's last part, and a result or a clause to a function type at its end.
  bool could_be_continued(TokenRange type) const {
    if (next_ == nullptr) return false;
    if (next_->form != Piece::Form::tokens) return next_->form != Piece::Form::hole;
    static constexpr TokenSet ends{TokenKind::comma,        TokenKind::semicolon,  TokenKind::close_paren,
                                   TokenKind::close_square, TokenKind::open_brace, TokenKind::close_brace};
    const TokenKind next = template_.tokens[next_->tokens.first].kind;
    const auto is_fn = [](const Token& token) { return token.kind == TokenKind::kw_fn; };
    const auto tokens = llvm::ArrayRef(in_.invocation.tokens).slice(type.first, type.size());
    return next == TokenKind::question || (!ends.contains(next) && llvm::any_of(tokens, is_fn));
  }

  bool add_elements(const Capture& repetition) {
    uint32_t next = repetition.tokens.first;
    for (const Capture& element : repetition.parts) {
      out_.add_captured(in_.invocation, {next, element.tokens.first});
      if (next != repetition.tokens.first) out_.break_as(in_.invocation, element.tokens.first);
      if (!add_capture(element)) return false;
      next = element.tokens.end;
    }
    return true;
  }

  bool add_capture(const Capture& capture) {
    if (capture.form == Capture::Form::repetition) return add_elements(capture);
    if (!budget_.spend(capture.tokens.size() + 1)) return false;
    if (capture.form == Capture::Form::operand || capture.form == Capture::Form::compound) {
      add_expression(capture);
    } else if (capture.form == Capture::Form::type && could_be_continued(capture.tokens)) {
      out_.add_made(TokenKind::open_paren, 0, "(", in_.site, in_.mark);
      out_.add_captured(in_.invocation, capture.tokens);
      out_.add_made(TokenKind::close_paren, 0, ")", in_.site, in_.mark);
    } else {
      out_.add_captured(in_.invocation, capture.tokens);
    }
    if (capture.form == Capture::Form::entries) {
      out_.allow_new_entry();
      entries_end_ = out_.size();
    }
    return true;
  }

  // The captured tokens less any invisible brackets, if they stand together in the file.
  Span span_of(TokenRange range) const {
    const std::vector<Token>& tokens = in_.invocation.tokens;
    while (!range.empty() && tokens[range.first].kind == TokenKind::open_capture) ++range.first;
    while (!range.empty() && tokens[range.end - 1].kind == TokenKind::close_capture) --range.end;
    if (range.empty()) return in_.site;
    const Span first = tokens[range.first].span;
    return {first.begin, std::max(first.end, tokens[range.end - 1].span.end)};
  }

  void report(const Piece& piece, const Capture* capture) {
    const NameId text = template_.literals[template_.tokens[piece.tokens.first].value].as<StringLiteral>().text;
    diagnostics_.error(Code::MacroError, capture == nullptr ? in_.site : span_of(capture->tokens), "{0}", names_[text]);
  }

  const Filling& in_;
  const Tokens& template_;
  const Names& names_;
  Budget& budget_;
  Diagnostics& diagnostics_;
  llvm::SmallVector<const Capture*, 4> variables_;
  TokenWriter out_;
  const Piece* next_ = nullptr;      // what follows the piece that is being filled
  uint32_t entries_end_ = no_index;  // in `out_`, of the last captured statements
};

}  // namespace

std::optional<Tokens> fill(const Filling& filling, const Names& names, Budget& budget, Diagnostics& diagnostics) {
  return Filler(filling, names, budget, diagnostics).run();
}

}  // namespace dz::expand
