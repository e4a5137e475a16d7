// Reads a macro's template, and ties each hole to its capture.
#include "frontend/base/nearest.h"
#include "frontend/expand/definition.h"
#include "frontend/syntax/grammar.h"

namespace dz::expand {
namespace {

using namespace syntax;
using enum TokenKind;

class TemplateReader {
 public:
  explicit TemplateReader(DefinitionReader& reader) : reader_(reader), macro_(reader.macro) {}

  // "{" template "}"
  Piece::Body read_body() {
    Piece::Body body;
    body.closer = reader_.token().value;
    if (!reader_.expect(open_brace)) return body;
    uint32_t outside_brackets = reader_.position;  // the next token that no bracket of this body surrounds
    while (reader_.position < body.closer && !reader_.has_failed()) {
      if (reader_.position >= outside_brackets) {
        body.ends_line |= at_declaration_call();
        if (opening_brackets.contains(reader_.token().kind)) outside_brackets = reader_.token().value;
      }
      if (std::optional<Piece> piece = try_piece()) {
        body.pieces.push_back(std::move(*piece));
      } else {
        add_token(body.pieces);
      }
    }
    reader_.position = body.closer + 1;
    return body;
  }

 private:
  struct Variable {
    NameId name;
    Slot holds;
  };

  bool at_declaration_call() const {
    const bool names_macro = reader_.at(name, 1) && !is_built_in_macro(static_cast<NameId>(reader_.token(1).value));
    return reader_.at(hash) && (names_macro || reader_.at(dollar, 1));
  }

  bool at_choice() const {
    return reader_.at(hash) && reader_.at(kw_if, 1) && reader_.at(dollar, reader_.at(bang, 2) ? 3 : 2);
  }

  std::optional<Piece> try_piece() {
    if (reader_.at(dollar)) return Piece{.form = Piece::Form::hole, .first = reader_.position, .hole = read_hole()};
    if (at_choice()) return read_choice();
    if (!reader_.at(hash)) return std::nullopt;
    if (reader_.at(kw_for, 1)) return read_repeat();
    if (reader_.at_word(NameId::error, 1) && reader_.at(open_paren, 2)) return read_error();
    return std::nullopt;
  }

  // The holes of a macro inside the template are not its own. An expansion that gets that far is refused.
  void add_token(std::vector<Piece>& pieces) {
    if (pieces.empty() || pieces.back().form != Piece::Form::tokens) {
      pieces.push_back({.first = reader_.position, .tokens = {reader_.position, reader_.position}});
    }
    in_macro_head_ |= reader_.at(kw_macro);
    if (reader_.at(open_brace) && std::exchange(in_macro_head_, false)) reader_.position = reader_.token().value;
    pieces.back().tokens.end = ++reader_.position;
  }

  // Adds the capture `name` of `shape` to the hole.
  void step_into(const Shape& shape, Ident name, Hole& hole) {
    if (const auto slot = shape.slot_named.find(name.id); slot != shape.slot_named.end()) {
      hole.slots.push_back(slot->second);
      last_ = shape.slots[slot->second];
      return;
    }
    const bool is_field = &shape != &macro_.pattern;
    Diagnostic& error = reader_.fail(name.span, (is_field ? "the rule" : "the pattern") +
                                                    (" never captures `$" + reader_.names[name.id].str() + "`"));
    Nearest nearest(reader_.names[name.id]);
    for (const NameId captured : shape.slot_named.keys()) nearest.offer(reader_.names[captured]);
    nearest.suggest(error, name.span);
  }

  // hole = "$" WORD { "." WORD }
  Hole read_hole() {
    Hole hole;
    last_ = {};
    reader_.expect(dollar);
    const Ident root = reader_.expect_name("the name of a capture");
    if (reader_.has_failed()) return hole;
    const auto variable = std::ranges::find(variables_.rbegin(), variables_.rend(), root.id, &Variable::name);
    hole.variable = static_cast<uint32_t>(variables_.rend() - variable);
    if (hole.variable == 0) {
      step_into(macro_.pattern, root, hole);
    } else {
      last_ = variable->holds;
    }
    while (last_.rule != no_index && !last_.is_repeated && reader_.at(name, 1) && reader_.eat(dot)) {
      step_into(macro_.rules[last_.rule], reader_.expect_name("a field"), hole);
    }
    return hole;
  }

  // "#" "for" NAME "in" hole [ "[" PUNCT "]" ] "{" template "}"
  Piece read_repeat() {
    Piece piece{Piece::Form::repeat, reader_.position};
    reader_.position += 2;
    const Ident element = reader_.expect_name("a name for the element, without `$`");
    reader_.expect(kw_in);
    const Span hole = reader_.token().span.to(reader_.token(1).span);
    piece.hole = read_hole();
    if (!last_.is_repeated) {
      reader_.fail(hole, "`#for` needs a repetition").help("one is captured as `$items: []expr` or `$items: [,]expr`");
    }
    if (reader_.at(open_square)) piece.tokens = reader_.read_separator();
    variables_.push_back({element.id, {last_.rule}});
    piece.body = read_body();
    variables_.pop_back();
    return piece;
  }

  // "#" "if" ["!"] hole "{" template "}" [ "#" "else" ( choice | "{" template "}" ) ]
  Piece read_choice() {
    Piece piece{Piece::Form::choice, reader_.position};
    reader_.position += 2;
    const bool is_negated = reader_.eat(bang);
    piece.hole = read_hole();
    piece.body = read_body();
    if (reader_.at(hash) && reader_.at(kw_else, 1)) {
      reader_.position += 2;
      if (!at_choice()) {
        piece.otherwise = read_body();
      } else if (++chained_ > max_rules) {
        reader_.fail(reader_.token().span, "a template has at most " + llvm::Twine(max_rules) + " `#else #if`s");
      } else {
        piece.otherwise.pieces.push_back(read_choice());
      }
    }
    if (is_negated) std::swap(piece.body, piece.otherwise);
    return piece;
  }

  // "#" "error" "(" [ hole "," ] STRING ")"
  Piece read_error() {
    Piece piece{Piece::Form::error, reader_.position};
    reader_.position += 3;
    if (reader_.at(dollar)) {
      piece.hole = read_hole();
      reader_.expect(comma);
    }
    piece.tokens = {reader_.position, reader_.position + 1};
    if (!reader_.at(literal) || !macro_.tokens.literals[reader_.token().value].is<StringLiteral>()) {
      reader_.expected("a string");
    }
    reader_.eat(literal);
    reader_.expect(close_paren);
    return piece;
  }

  DefinitionReader& reader_;
  Definition& macro_;
  std::vector<Variable> variables_;
  Slot last_;  // what the last hole holds
  uint32_t chained_ = 0;
  bool in_macro_head_ = false;
};

}  // namespace

void read_template(DefinitionReader& reader) {
  if (!reader.at_word(NameId::expand)) reader.expected("`expand`");
  reader.eat(name);
  const uint32_t first = reader.position;
  reader.macro.body = TemplateReader(reader).read_body();
  if (!reader.has_failed()) reader.macro.template_tokens = {first, reader.position};
  while (reader.eat(semicolon)) {
  }
}

}  // namespace dz::expand
