#include "frontend/expand/matching.h"

#include "frontend/syntax/grammar.h"
#include "frontend/syntax/lexer.h"

namespace dz::expand {
namespace {

using namespace syntax;
using enum TokenKind;

llvm::StringRef describe(Fragment fragment) {
  static constexpr std::array descriptions{"a name",      "a literal", "a type",        "an expression",
                                           "a statement", "a block",   "a declaration", "statements"};
  return descriptions[static_cast<size_t>(fragment)];
}

bool may_be_absent(const Part& part) { return part.form == Part::Form::group || part.is_optional || part.is_repeated; }

class Matcher {
 public:
  Matcher(const Definition& macro, llvm::StringRef spelling, Parser& parser, Budget& budget)
      : macro_(macro), spelling_(spelling), p_(parser), budget_(budget) {}

  std::optional<Capture> run() {
    Capture whole = match_shape(macro_.pattern, false);
    if (is_fine() && !p_.reach(end_of_file)) mismatch(no_index, "the end of the invocation");
    return is_fine() ? std::optional(std::move(whole)) : std::nullopt;
  }

 private:
  enum class Start : uint8_t { yes, no, passes };  // `passes`: the part takes no token here

  bool is_fine() const { return p_.fault_count() == 0 && !p_.has_stopped() && !budget_.is_spent(); }

  // `pattern_token` is where the pattern asks for it.
  void mismatch(uint32_t pattern_token, const llvm::Twine& wanted) {
    Diagnostic& error = p_.expected(Code::MacroMismatch, wanted);
    error.message = ("this does not fit `" + spelling_ + "`: " + error.message).str();
    error.also(pattern_token == no_index ? macro_.name.span : macro_.tokens.tokens[pattern_token].span,
               pattern_token == no_index ? "the macro is declared here" : "the pattern asks for it here");
  }

  bool is_same(uint32_t pattern_token, uint32_t ahead = 0) const {
    return macro_.tokens.tokens[pattern_token].kind == p_.ahead(ahead).kind &&
           macro_.tokens.origins[pattern_token].text == p_.spelling_at(p_.position() + ahead);
  }

  std::string quoted(uint32_t pattern_token) const {
    return "`" + macro_.tokens.origins[pattern_token].text.str() + "`";
  }

  // ---- Looking one token ahead ----

  bool starts_fragment(Fragment fragment) const {
    switch (fragment) {
      case Fragment::ident: return p_.at(name);
      case Fragment::literal: return p_.at(literal) || p_.at(kw_true) || p_.at(kw_false) || at_byte_literal(p_);
      case Fragment::type: return at_type(p_);
      case Fragment::expr: return at_expression(p_);
      case Fragment::block: return p_.at(open_brace);
      case Fragment::decl: return at_item(p_) || at_build_if(p_);
      default: return at_statement(p_);
    }
  }

  Start start_of_element(const Part& capture) {
    if (capture.fragment == Fragment::rule) return start_of(macro_.rules[capture.rule].parts);
    if (starts_fragment(capture.fragment)) return Start::yes;
    return capture.fragment == Fragment::code ? Start::passes : Start::no;
  }

  Start start_of(llvm::ArrayRef<Part> parts) {
    for (const Part& part : parts) {
      if (!budget_.spend(1)) return Start::no;
      if (part.form == Part::Form::token || part.form == Part::Form::brackets) {
        return is_same(part.token) ? Start::yes : Start::no;
      }
      const Start start = part.form == Part::Form::group ? start_of(part.parts) : start_of_element(part);
      if (start == Start::yes || (start == Start::no && !may_be_absent(part))) return start;
    }
    return Start::passes;
  }

  // Whether the first thing that `parts` can take is a `{`. `after` says so of what follows them.
  bool starts_with_brace(llvm::ArrayRef<Part> parts, bool after) {
    for (const Part& part : parts) {
      if (!budget_.spend(1)) return false;
      bool is_brace = macro_.tokens.tokens[part.token].kind == open_brace || part.fragment == Fragment::block;
      if (part.form == Part::Form::group) is_brace = starts_with_brace(part.parts, false);
      if (part.fragment == Fragment::rule) is_brace = starts_with_brace(macro_.rules[part.rule].parts, false);
      if (is_brace || !may_be_absent(part)) return is_brace;
    }
    return after;
  }

  // ---- Matching. `is_head`: the pattern goes on with a `{` ----

  Capture match_shape(const Shape& shape, bool is_head) {
    Capture result{Capture::Form::tokens, {p_.position(), 0}, std::vector<Capture>(shape.slots.size())};
    budget_.spend(shape.slots.size());
    match_parts(shape.parts, result, is_head);
    result.tokens.end = p_.position();
    return result;
  }

  void match_parts(llvm::ArrayRef<Part> parts, Capture& into, bool is_head) {
    while (!parts.empty() && budget_.spend(1) && is_fine()) {
      const Part& part = parts.consume_front();
      p_.pass_line_break();
      if (part.form == Part::Form::capture) {
        const bool may_end_in_expression = part.fragment == Fragment::expr || part.fragment == Fragment::rule;
        into.parts[part.slot] = match_capture(part, may_end_in_expression && starts_with_brace(parts, is_head));
      } else if (part.form == Part::Form::group) {
        if (start_of(part.parts) == Start::yes) match_parts(part.parts, into, starts_with_brace(parts, is_head));
      } else if (!is_same(part.token)) {
        mismatch(part.token, quoted(part.token));
      } else if (part.form == Part::Form::brackets) {
        match_brackets(part, into);
      } else {
        p_.advance();
      }
    }
  }

  void match_brackets(const Part& part, Capture& into) {
    const uint32_t closer = macro_.tokens.tokens[part.token].value;
    const Cursor::Group group = p_.open(p_.at(open_brace) ? Cursor::Contents::lines : Cursor::Contents::list);
    match_parts(part.parts, into, false);
    p_.pass_line_break();
    if (is_fine() && !p_.at(group_ends)) {
      const TokenRange separator = part.parts.empty() ? TokenRange{} : part.parts.back().separator;
      const bool could_go_on = !separator.empty() && last_element_end_ == p_.position();
      mismatch(closer, (could_go_on ? quoted(separator.first) + " or " : "") + quoted(closer));
    }
    if (!is_fine()) p_.set_recovering(true);
    p_.close(group);
  }

  bool eat_separator(TokenRange separator) {
    p_.pass_line_break();
    for (uint32_t ahead = 0; ahead != separator.size(); ++ahead) {
      if (!is_same(separator.first + ahead, ahead)) return false;
    }
    p_.seek(p_.position() + separator.size());
    return true;
  }

  Capture match_capture(const Part& part, bool is_head) {
    if (!part.is_repeated) {
      return part.is_optional && start_of_element(part) != Start::yes ? Capture{} : match_element(part, is_head);
    }
    Capture result{Capture::Form::repetition, {p_.position(), p_.position()}};
    while (is_fine() && start_of_element(part) == Start::yes) {
      result.parts.push_back(match_element(part, is_head));
      result.tokens.end = last_element_end_ = p_.position();
      if (!eat_separator(part.separator)) break;
    }
    return result.parts.empty() ? Capture{} : result;
  }

  Capture match_element(const Part& part, bool is_head) {
    if (part.fragment == Fragment::rule) {
      const Cursor::Nested nested(p_);
      return match_shape(macro_.rules[part.rule], is_head);
    }
    if (part.fragment != Fragment::code && !starts_fragment(part.fragment)) {
      mismatch(part.token, describe(part.fragment));
      return {};
    }
    const uint32_t first = p_.position();
    p_.set_entry({first, Cursor::Entry::Of::block});
    const Capture::Form form = read_fragment(part.fragment, is_head);
    return {form, {first, p_.position()}};
  }

  Capture::Form read_fragment(Fragment fragment, bool is_head) {
    switch (fragment) {
      case Fragment::literal:
        if (at_byte_literal(p_)) p_.advance();
        [[fallthrough]];
      case Fragment::ident: p_.advance(); return Capture::Form::tokens;
      case Fragment::type: return read_type();
      case Fragment::block: parse_block(p_); return Capture::Form::tokens;
      case Fragment::expr: return read_expression(is_head);
      default: break;
    }
    const bool lines_mattered = p_.set_lines_matter(true);
    if (fragment == Fragment::code) parse_statements(p_);
    if (fragment == Fragment::stmt) parse_statement(p_);
    if (fragment == Fragment::decl)
      at_build_if(p_) ? parse_build_if(p_, {parse_item, Cursor::Entry::Of::file}) : parse_item(p_);
    p_.set_lines_matter(lines_mattered);
    return Capture::Form::entries;
  }

  Capture::Form read_type() {
    const NodeKind kind = p_.tree.kind(parse_type(p_));
    return kind == NodeKind::Path || kind == NodeKind::TupleType ? Capture::Form::tokens : Capture::Form::type;
  }

  // A name, a literal or a block needs no brackets, and without them it can still serve as what it is.
  Capture::Form read_expression(bool is_head) {
    const uint32_t first = p_.position();
    const bool is_group = p_.at(open_brace) || p_.at(open_capture);
    const uint32_t group_end = p_.token().value + 1;
    p_.set_in_head(is_head);
    const NodeKind kind = p_.tree.kind(parse_expression_only(p_));
    p_.set_in_head(false);
    if (p_.position() == first + 1 || (is_group && p_.position() == group_end)) return Capture::Form::tokens;
    if (kind == NodeKind::Path && p_.token_at(p_.position() - 1).kind == name) return Capture::Form::tokens;
    return needs_parentheses(kind) ? Capture::Form::compound : Capture::Form::operand;
  }

  const Definition& macro_;
  llvm::StringRef spelling_;
  Parser& p_;
  Budget& budget_;
  uint32_t last_element_end_ = no_index;
};

}  // namespace

bool needs_parentheses(NodeKind kind) {
  using enum NodeKind;
  return llvm::is_contained({Unary, Borrow, Binary, Range, Cast, Or, StructLiteral, Closure}, kind);
}

std::optional<Capture> match(const Definition& macro, llvm::StringRef spelling, Tokens& invocation,
                             const SourceFile& file, Tree& scratch, Names& names, Budget& budget,
                             Diagnostics& diagnostics) {
  Parser parser(file, invocation, scratch, names, diagnostics);
  parser.is_matching = true;
  std::optional<Capture> captures = Matcher(macro, spelling, parser, budget).run();
  if (parser.has_stopped()) report_deep_nesting(invocation.tokens.front().span, diagnostics);
  return captures;
}

}  // namespace dz::expand
