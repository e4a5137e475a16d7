// What is written with `#` or `!`: build conditionals, macros and intrinsics.
#include "frontend/syntax/grammar.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

bool is_format_macro(NameId id) {
  return llvm::is_contained(
      {NameId::print, NameId::println, NameId::eprint, NameId::eprintln, NameId::format, NameId::panic}, id);
}

bool is_intrinsic(NameId id) {
  return llvm::is_contained({NameId::file, NameId::line, NameId::column, NameId::function, NameId::module,
                             NameId::location, NameId::expr_text, NameId::placement},
                            id);
}

bool is_built_in(NameId id) { return is_format_macro(id) || is_intrinsic(id) || id == NameId::error; }

// The word after a `#`, unless it starts a longer path.
NameId word_after_hash(const Parser& p) {
  if (p.next_kind() == kw_module) return NameId::module;
  return p.next_kind() == name && p.ahead(2).kind != colon_colon ? static_cast<NameId>(p.ahead(1).value) : NameId::none;
}

// `span` is the word with its sigil.
void report_wrong_sigil(Parser& p, NameId word, Span span) {
  const std::string right =
      llvm::formatv("{0}{1}{2}", is_intrinsic(word) ? "#" : "", p.names[word], is_format_macro(word) ? "!" : "");
  p.report(Code::WrongSigil, span, "`" + p.text_of(span) + "` is written `" + right + "`")
      .suggest({"write `" + right + "`", false, {{span, right}}});
}

NodeId finish_unexpanded(Parser& p, uint32_t begin, Payload payload) {
  return p.tree.unexpanded.emplace_back(p.finish(begin, payload));
}

// At the `(` after `write!` or `writeln!`.
Payload parse_write_call(Parser& p, bool ends_line) {
  const NodeList args = parse_comma_group(p, MayBeEmpty::no, parse_expression);
  return WriteCall{p.tree[args].front(), {args.first + 1, args.size - 1}, ends_line};
}

// ---- Build conditionals ----

NodeId parse_flags(Parser& p, BinaryOp op = BinaryOp::logical_or);

// flag = "!" flag | "(" flags ")" | names
NodeId parse_flag(Parser& p) {
  const uint32_t begin = p.begin();
  if (p.eat(bang)) {
    const Cursor::Nested nested(p);
    return p.finish(begin, Unary{parse_flag(p), UnaryOp::logical_not});
  }
  if (p.at(open_paren)) {
    const Cursor::Group group = p.open(Cursor::Contents::list);
    const NodeId inner = parse_flags(p);
    p.close(group);
    return p.finish(begin, Paren{inner});
  }
  if (!p.at(name)) p.expected(Code::ExpectedToken, "the name of a build flag");
  return parse_path(p, PathIn::plain_names);
}

// flags = flag { ( "&&" | "||" ) flag }, one operator to a call
NodeId parse_flags(Parser& p, BinaryOp op) {
  const bool is_or = op == BinaryOp::logical_or;
  const auto parse_operand = [&] { return is_or ? parse_flags(p, BinaryOp::logical_and) : parse_flag(p); };
  const uint32_t begin = p.begin();
  Cursor::Chain chain(p);
  NodeId left = parse_operand();
  while (p.at(is_or ? pipe_pipe : amp_amp)) {
    const Span op_span = p.advance();
    left = p.finish(begin, Binary{left, parse_operand(), op_span, op});
    chain.link(begin);
  }
  return left;
}

// The `#else` may be on a later line.
bool eat_build_else(Parser& p) {
  if (p.ahead(1).kind != kw_else || !p.reach(hash)) return false;
  p.advance();
  p.advance();
  p.reach(hash);
  return true;
}

}  // namespace

bool at_build_if(const Parser& p) { return p.at(hash) && p.next_kind() == kw_if; }

// when(X) = "#" "if" flags "{" { X END } "}" [ "#" "else" ( when(X) | "{" { X END } "}" ) ]
NodeId parse_build_if(Parser& p, const BodyForm& form) {
  Cursor::Chain chain(p);
  llvm::SmallVector<std::pair<uint32_t, BuildIf>, 2> branches;
  NodeList rest;
  while (true) {
    const uint32_t begin = p.advance().begin;
    p.advance();
    branches.emplace_back(begin, BuildIf{parse_flags(p), parse_body(p, form), {}});
    if (!eat_build_else(p)) break;
    if (!at_build_if(p)) {
      rest = parse_body(p, form);
      break;
    }
  }
  for (auto& [begin, branch] : llvm::reverse(branches)) {
    chain.link(begin);
    branch.otherwise = rest;
    rest = p.list(finish_unexpanded(p, begin, branch));
  }
  return p.tree[rest].front();
}

// macro = "macro" NAME "->" NAME GROUP
NodeId parse_macro(Parser& p, Header header, uint32_t begin) {
  p.advance();
  header.name = parse_name(p, "a macro name");
  if (!p.expect(arrow)) return p.missing();
  const Ident result = parse_name(p, "`decl`, `stmt` or `expr`");
  if (!p.reach(open_brace)) {
    p.expect(open_brace);
    return p.missing();
  }
  const uint32_t tokens = p.begin();
  const Cursor::Group group = p.open(Cursor::Contents::lines);
  while (!p.reach(end_of_file) && !group_ends.contains(p.token().kind)) p.skip();
  p.close(group);
  return finish_unexpanded(p, begin, Macro{p.tree.add(header), result, p.span_from(tokens)});
}

// names "!" GROUP
NodeId parse_macro_call(Parser& p, NodeId path) {
  const uint32_t begin = p.tree.span(path).begin;
  const Ident word = sole_name(p.tree, path);
  p.advance();
  if (is_format_macro(word.id)) return p.finish(begin, FormatCall{word, parse_arguments(p)});
  const llvm::StringRef text = word.present() ? p.names[word.id] : "";
  if (text == "write" || text == "writeln") return p.finish(begin, parse_write_call(p, text == "writeln"));
  if (text == "join" || text == "spawn") {
    return p.finish(begin, ThreadCall{parse_comma_group(p, MayBeEmpty::yes, parse_expression), text == "spawn"});
  }
  if (is_built_in(word.id)) report_wrong_sigil(p, word.id, p.span_from(begin));
  const uint32_t tokens = p.begin();
  p.skip();
  if (is_built_in(word.id) || p.tree.is<Error>(path)) return p.finish(begin, Error{});
  return finish_unexpanded(p, begin, MacroCall{path, p.span_from(tokens)});
}

bool at_declaration_macro_call(const Parser& p) {
  return p.at(hash) && p.next_kind() == name && !is_built_in(word_after_hash(p));
}

// decl_call = "#" names TOKENS
NodeId parse_declaration_macro_call(Parser& p) {
  const uint32_t begin = p.advance().begin;
  const NodeId path = parse_path(p, PathIn::plain_names);
  const uint32_t tokens = p.begin();
  while (!p.at(line_end) && !p.at(semicolon) && !p.at(group_ends)) p.skip();
  if (p.tree.is<Error>(path)) return path;
  return finish_unexpanded(p, begin, MacroCall{path, p.span_from(tokens), true});
}

// "#" WORD [ "(" expr ")" ]
NodeId parse_intrinsic(Parser& p) {
  const uint32_t begin = p.begin();
  if (at_declaration_macro_call(p)) {
    p.advance();
    const NodeId path = parse_path(p, PathIn::plain_names);
    const uint32_t tokens = p.begin();
    if (p.at(open_paren)) p.skip();
    return p.tree.is<Error>(path) ? path : finish_unexpanded(p, begin, MacroCall{path, p.span_from(tokens), true});
  }
  Intrinsic intrinsic{word_after_hash(p)};
  if (intrinsic.name == NameId::none) {
    Diagnostic& diagnostic = p.expected(Code::ExpectedExpression, "an expression");
    if (at_build_if(p)) diagnostic.help("`#if` chooses between statements, and has no value");
    return p.missing();
  }
  p.advance();
  p.advance();
  if (!is_intrinsic(intrinsic.name)) {
    report_wrong_sigil(p, intrinsic.name, p.span_from(begin));
    p.set_recovering(true);
    return p.finish(begin, Error{});
  }
  if (intrinsic.name != NameId::expr_text) return p.finish(begin, intrinsic);
  if (!p.at(open_paren)) {
    p.expect(open_paren);
    return p.finish(begin, Error{});
  }
  const Cursor::Group group = p.open(Cursor::Contents::list);
  intrinsic.argument = parse_expression(p);
  intrinsic.argument_text = p.names.intern(p.text_of(p.tree.span(intrinsic.argument)));
  p.close(group);
  return p.finish(begin, intrinsic);
}

}  // namespace dz::syntax
