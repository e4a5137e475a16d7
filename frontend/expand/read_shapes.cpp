// Reads a macro's `syntax` rules and its pattern.
#include <llvm/ADT/StringSwitch.h>

#include "frontend/expand/definition.h"

namespace dz::expand {
namespace {

using namespace syntax;
using enum TokenKind;

std::optional<Fragment> fragment_named(llvm::StringRef word) {
  return llvm::StringSwitch<std::optional<Fragment>>(word)
      .Case("ident", Fragment::ident)
      .Case("literal", Fragment::literal)
      .Case("type", Fragment::type)
      .Case("expr", Fragment::expr)
      .Case("stmt", Fragment::stmt)
      .Case("block", Fragment::block)
      .Case("decl", Fragment::decl)
      .Case("code", Fragment::code)
      .Default(std::nullopt);
}

void skip_semicolons(DefinitionReader& reader) {
  while (reader.eat(semicolon)) {
  }
}

class ShapeReader {
 public:
  explicit ShapeReader(DefinitionReader& reader) : reader_(reader), macro_(reader.macro) {}

  void run() {
    const std::vector<uint32_t> bodies = list_rules();
    const uint32_t pattern = reader_.position;
    macro_.rules.resize(bodies.size());
    for (const auto [body, rule] : llvm::zip(bodies, macro_.rules)) {
      reader_.position = body;
      rule.parts = read_bracketed(rule);
    }
    reader_.position = pattern;
    if (!reader_.at_word(NameId::pattern)) reader_.expected("`syntax` or `pattern`");
    reader_.eat(name);
    if (!reader_.at(open_brace)) reader_.expect(open_brace);
    macro_.pattern.parts = read_bracketed(macro_.pattern);
    skip_semicolons(reader_);

    states_.resize(bodies.size(), State::unvisited);
    for (uint32_t rule = 0; rule < bodies.size() && !reader_.has_failed(); ++rule) rule_can_be_empty(rule);
  }

 private:
  enum class State : uint8_t { unvisited, entered, can_be_empty, takes_tokens };

  // A rule may use a later one, so all are named first. The result is the `{` of each.
  std::vector<uint32_t> list_rules() {
    std::vector<uint32_t> bodies;
    for (skip_semicolons(reader_); reader_.at_word(NameId::syntax) && reader_.eat(name); skip_semicolons(reader_)) {
      const Ident rule = reader_.expect_name("the name of the rule");
      if (!reader_.at(open_brace)) reader_.expect(open_brace);
      if (reader_.has_failed()) return {};
      if (find_rule(rule.id) != no_index || fragment_named(reader_.names[rule.id])) {
        reader_.fail(rule.span, "there is already a rule or a fragment named `" + reader_.names[rule.id] + "`");
      }
      if (bodies.size() == max_rules)
        reader_.fail(rule.span, "a macro has at most " + llvm::Twine(max_rules) + " rules");
      rule_names_.push_back(rule);
      bodies.push_back(reader_.position);
      reader_.position = reader_.token().value + 1;
    }
    return bodies;
  }

  uint32_t find_rule(NameId rule) const {
    const auto found = std::ranges::find(rule_names_, rule, &Ident::id);
    return found == rule_names_.end() ? no_index : static_cast<uint32_t>(found - rule_names_.begin());
  }

  // shape = { capture | "$" "(" shape ")" "?" | TOKEN }, between the bracket that is here and its partner
  std::vector<Part> read_bracketed(Shape& shape) {
    std::vector<Part> parts;
    if (reader_.has_failed()) return parts;
    const uint32_t closer = reader_.token().value;
    for (++reader_.position; reader_.position < closer && !reader_.has_failed();) parts.push_back(read_part(shape));
    reader_.position = closer + 1;
    return parts;
  }

  Part read_part(Shape& shape) {
    const uint32_t first = reader_.position;
    if (opening_brackets.contains(reader_.token().kind)) return {Part::Form::brackets, first, read_bracketed(shape)};
    if (!reader_.eat(dollar)) return {Part::Form::token, reader_.position++};
    if (!reader_.at(open_paren)) return read_capture(shape, first);
    Part group{Part::Form::group, first, read_bracketed(shape)};
    if (!reader_.eat(question)) {
      reader_.expected("`?`").help(
          "a repetition is written `$items: [,]expr`, or `$items: [,]Rule` with a `syntax` rule");
    }
    return group;
  }

  // capture = "$" WORD ":" [ "[" [PUNCT] "]" ] NAME ["?"]
  Part read_capture(Shape& shape, uint32_t first) {
    Part part{Part::Form::capture, first};
    const Ident captured = reader_.expect_name("a name or `(` after `$`");
    reader_.expect(colon);
    part.is_repeated = reader_.at(open_square);
    if (part.is_repeated) part.separator = reader_.read_separator();
    const Ident kind = reader_.expect_name("the kind of fragment");
    part.is_optional = reader_.eat(question);
    if (reader_.has_failed()) return part;

    part.fragment = fragment_named(reader_.names[kind.id]).value_or(Fragment::rule);
    part.rule = find_rule(kind.id);
    if (part.fragment == Fragment::rule && part.rule == no_index) {
      reader_.fail(kind.span, "there is no fragment or `syntax` rule named `" + reader_.names[kind.id] + "`")
          .note("the fragments are `ident`, `literal`, `type`, `expr`, `stmt`, `block`, `decl` and `code`");
    }
    part.slot = static_cast<uint32_t>(shape.slots.size());
    shape.slots.push_back({part.rule, part.is_repeated});
    if (!shape.slot_named.try_emplace(captured.id, part.slot).second) {
      reader_.fail(captured.span, "`$" + reader_.names[captured.id] + "` is captured twice");
    }
    return part;
  }

  // ---- A rule must take a token before it comes to itself, or matching would never end ----

  bool rule_can_be_empty(uint32_t rule) {
    if (states_[rule] == State::entered) {
      reader_
          .fail(rule_names_[rule].span, "the rule `" + reader_.names[rule_names_[rule].id] + "` can start with itself")
          .help("start it with a token, or use a repetition");
    } else if (states_[rule] == State::unvisited) {
      states_[rule] = State::entered;
      states_[rule] = can_be_empty(macro_.rules[rule].parts) ? State::can_be_empty : State::takes_tokens;
    }
    return states_[rule] == State::can_be_empty;
  }

  bool can_be_empty(llvm::ArrayRef<Part> parts) {
    return llvm::all_of(parts, [&](const Part& part) {
      if (part.form == Part::Form::group) {
        can_be_empty(part.parts);
        return true;
      }
      if (part.form != Part::Form::capture) return false;
      const bool is_empty =
          part.fragment == Fragment::rule ? rule_can_be_empty(part.rule) : part.fragment == Fragment::code;
      return is_empty || part.is_optional || part.is_repeated;
    });
  }

  DefinitionReader& reader_;
  Definition& macro_;
  std::vector<Ident> rule_names_;
  std::vector<State> states_;
};

}  // namespace

void read_shapes(DefinitionReader& reader) { ShapeReader(reader).run(); }

}  // namespace dz::expand
