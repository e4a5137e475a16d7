// Names, lists and braced bodies: the shapes that every part of the grammar uses, and where recovery ends.
#include "frontend/syntax/grammar.h"

namespace dz::syntax {

using enum TokenKind;

namespace {

void skip_after_error(Parser& p) {
  if (p.spoils_body()) {
    while (!group_ends.contains(p.token().kind)) p.skip();
  }
  skip_rest_of_entry(p);
}

}  // namespace

Ident parse_name(Parser& p, llvm::StringRef what) {
  if (!p.at(name)) {
    Diagnostic& diagnostic = p.expected(Code::ExpectedToken, what);
    if (is_keyword(p.kind())) diagnostic.label("a keyword cannot be a name");
    return {};
  }
  const Token& token = p.token();
  if (token.is_reserved_word) {
    p.report(Code::ReservedWord, token.span, "`" + p.spelling_at(p.position()) + "` is a reserved word")
        .help("choose another name");
  }
  return {static_cast<NameId>(token.value), p.advance()};
}

Ident parse_used_name(Parser& p, llvm::StringRef what) {
  const uint32_t index = p.position();
  Ident used = parse_name(p, what);
  if (p.hygiene == nullptr || p.mark_at(index) == MarkId::none || !used.present()) return used;
  used.id = p.hygiene->alias(p.mark_at(index), used.id);
  p.note_alias(index, used.id);
  return used;
}

Ident parse_bound_name(Parser& p, llvm::StringRef what) {
  if (p.at(discard)) return {NameId::discard, p.advance()};
  const MarkId mark = p.mark_at(p.position());
  const Ident bound = parse_used_name(p, what);
  if (p.hygiene != nullptr && mark != MarkId::none) p.hygiene->note_binding(bound.id);
  return bound;
}

void parse_comma_group(Parser& p, MayBeEmpty may_be_empty, llvm::function_ref<void()> parse_entry) {
  const Cursor::Group group = p.open(Cursor::Contents::list);
  if (may_be_empty == MayBeEmpty::no || !p.at(group_ends)) {
    do {
      parse_entry();
    } while (p.eat(comma) && !p.at(group_ends));
  }
  p.close(group, "`,`");
}

NodeList parse_comma_group(Parser& p, MayBeEmpty may_be_empty, Rule entry) {
  Nodes entries;
  parse_comma_group(p, may_be_empty, [&] { entries.push_back(entry(p)); });
  return p.list(entries);
}

NodeList parse_separated(Parser& p, TokenKind separator, Rule entry) {
  Nodes entries;
  do {
    entries.push_back(entry(p));
  } while (p.eat(separator));
  return p.list(entries);
}

void skip_terminators(Parser& p) {
  do {
    p.pass_line_break();
  } while (p.eat(semicolon));
}

void expect_terminator(Parser& p) {
  if (p.at(line_end) || p.at(semicolon) || p.at(group_ends) || p.after_block() || p.is_recovering()) return;
  if (p.may_start_entry()) return;
  // When a keyword shows that the next entry starts here, only the separator is missing.
  const bool next_is_whole = p.at(kw_let) || p.at(kw_return) || (at_item(p) && !p.at(kw_const) && !p.at(hash));
  p.expected(Code::ExpectedToken, "a line break or `;`");
  if (next_is_whole) p.set_recovering(false);
}

void skip_rest_of_entry(Parser& p) {
  // A `for` that has lost its way may be C's, with `;` in its head.
  if (p.token_at(p.entry().start).kind == kw_for && !p.after_block()) {
    while (!p.at(line_end) && !p.at(open_brace) && !p.at(group_ends)) p.skip();
  }
  // A `{` at the start of a line is most likely the body of what went wrong.
  while (p.reach(open_brace) || !(p.at(line_end) || p.at(semicolon) || p.at(group_ends))) p.skip();
  p.set_recovering(false);
}

void parse_entries(Parser& p, const BodyForm& form, Nodes& entries) {
  const bool was_recovering = p.set_recovering(false);
  const Cursor::Entry outer = p.entry();
  for (skip_terminators(p); !p.at(group_ends); skip_terminators(p)) {
    p.give_role(Role::entry);
    p.set_entry({p.position(), form.of});
    entries.push_back(form.allows_build_if && at_build_if(p) ? parse_build_if(p, form) : form.entry(p));
    if (form.needs_terminators) {
      expect_terminator(p);
    } else if (!p.is_recovering()) {
      p.eat(comma);
    }
    if (p.is_recovering()) skip_after_error(p);
  }
  p.set_entry(outer);
  p.set_recovering(was_recovering);
}

NodeList parse_body(Parser& p, const BodyForm& form) {
  if (!p.reach(open_brace)) {
    p.expect(open_brace);
    return p.list(p.missing());
  }
  Nodes entries;
  const Cursor::Group group = p.open(Cursor::Contents::lines);
  parse_entries(p, form, entries);
  p.close(group);
  return p.list(entries);
}

}  // namespace dz::syntax
