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

// The word after a `#`, unless it starts a longer path.
NameId word_after_hash(const Parser& p) {
  if (p.next_kind() == kw_module) return NameId::module;
  return p.next_kind() == name && p.ahead(2).kind != colon_colon ? static_cast<NameId>(p.ahead(1).value) : NameId::none;
}

// `span` is the word with its sigil.
void report_wrong_sigil(Parser& p, NameId word, Span span, bool has_hash) {
  const auto written = [&](bool with_hash, bool with_bang) {
    return llvm::formatv("{0}{1}{2}", with_hash ? "#" : "", p.names[word], with_bang ? "!" : "").str();
  };
  const std::string right = written(is_intrinsic(word), is_format_macro(word));
  p.report(Code::WrongSigil, span, "`" + written(has_hash, !has_hash) + "` has the wrong sigil")
      .help("write `" + right + "`")
      .suggest({"write `" + right + "`", false, {{span, right}}});
}

// `first` is the first token after the path, and its `!`.
NodeId finish_call(const Parser& p, uint32_t begin, NodeId path, uint32_t first, bool is_declaration) {
  if (p.tree.is<Error>(path) || p.is_recovering()) return p.finish(begin, Error{});
  const Span tokens = p.span_from(p.token_at(first).span.begin);
  return p.defer_to_expand(p.finish(begin, MacroCall{path, tokens, is_declaration}), first);
}

// decl_call = "#" names TOKENS
// As an operand it is at fault, which `expand` reports. It then leaves the rest of its list or head to be read.
NodeId parse_declaration_macro_call(Parser& p, bool is_operand = false) {
  const uint32_t begin = p.advance().begin;
  const NodeId path = parse_path(p, PathIn::plain_names);
  const uint32_t first = p.position();
  const auto ends_operand = [&] { return is_operand && (p.at(comma) || (p.in_head() && p.at(open_brace))); };
  while (!p.at(line_end) && !p.at(semicolon) && !p.at(group_ends) && !ends_operand()) p.skip_unparsed();
  return finish_call(p, begin, path, first, true);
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
    rest = p.list(p.defer_to_expand(p.finish(begin, branch), p.position()));
  }
  return p.tree[rest].front();
}

// macro = "macro" NAME "->" NAME GROUP
NodeId parse_macro(Parser& p, Header header, uint32_t begin) {
  p.advance();
  // `module` is a keyword, but as a macro's name it is at fault for being an intrinsic.
  header.name = p.at(kw_module) ? Ident{NameId::module, p.advance()} : parse_name(p, "a macro name");
  if (!p.expect(arrow)) return p.missing();
  const Ident result = parse_name(p, "`decl`, `stmt` or `expr`");
  if (!p.reach(open_brace)) {
    p.expect(open_brace);
    return p.missing();
  }
  const uint32_t first = p.position();
  const uint32_t tokens = p.begin();
  p.give_role(Role::holds_lines);
  p.skip_unparsed();
  if (p.is_recovering()) return p.missing();
  p.end_block();
  return p.defer_to_expand(p.finish(begin, Macro{p.tree.add(header), result, p.span_from(tokens)}), first);
}

// names "!" GROUP
NodeId parse_macro_call(Parser& p, NodeId path) {
  const uint32_t begin = p.tree.span(path).begin;
  Ident word = sole_name(p.tree, path);
  if (word.present()) word.id = static_cast<NameId>(p.token_at(p.position() - 1).value);  // not its alias
  p.advance();
  if (is_format_macro(word.id)) return p.finish(begin, FormatCall{word, parse_arguments(p)});
  if (is_built_in_macro(word.id)) report_wrong_sigil(p, word.id, p.span_from(begin), false);
  const uint32_t first = p.position();
  p.skip_unparsed();
  return is_built_in_macro(word.id) ? p.finish(begin, Error{}) : finish_call(p, begin, path, first, false);
}

bool at_macro_call(const Parser& p) {
  if (!p.at(name)) return at_declaration_macro_call(p);
  uint32_t last = p.position();
  while (p.kind_at(last + 1) == colon_colon && p.kind_at(last + 2) == name) last += 2;
  return p.kind_at(last + 1) == bang && opening_brackets.contains(p.kind_at(last + 2)) &&
         !is_built_in_macro(static_cast<NameId>(p.token_at(last).value));
}

NodeId parse_lone_macro_call(Parser& p, MacroCall::Position position) {
  const NodeId call =
      p.at(hash) ? parse_declaration_macro_call(p) : parse_macro_call(p, parse_path(p, PathIn::plain_names));
  return set_position(p, call, position);
}

NodeId set_position(const Parser& p, NodeId call, MacroCall::Position position) {
  if (auto placed = p.tree.try_as<MacroCall>(call)) {
    placed->position = position;
    p.tree.replace(call, *placed);
  }
  return call;
}

bool is_built_in_macro(NameId id) { return is_format_macro(id) || is_intrinsic(id) || id == NameId::error; }

bool is_library_macro(llvm::StringRef name) {
  return name == "write" || name == "writeln" || name == "join" || name == "spawn";
}

Payload parse_library_macro(Parser& p, llvm::StringRef name) {
  if (!name.starts_with("write"))
    return ThreadCall{parse_comma_group(p, MayBeEmpty::yes, parse_expression), name == "spawn"};
  const NodeList args = parse_arguments(p);
  if (!args.empty()) return WriteCall{p.tree[args].front(), {args.first + 1, args.size - 1}, name == "writeln"};
  p.report(Code::MacroMismatch, p.token_at(p.position() - 1).span, "expected the `Formatter` or `String` to write to");
  return Error{};
}

bool at_declaration_macro_call(const Parser& p) {
  return p.at(hash) && p.next_kind() == name && !is_built_in_macro(word_after_hash(p));
}

// "#" WORD [ "(" expr ")" ]
NodeId parse_intrinsic(Parser& p) {
  const uint32_t begin = p.begin();
  if (at_declaration_macro_call(p)) return parse_declaration_macro_call(p, true);
  Intrinsic intrinsic{word_after_hash(p)};
  if (intrinsic.name == NameId::none) {
    Diagnostic& diagnostic = p.expected(Code::ExpectedExpression, "an expression");
    if (at_build_if(p)) diagnostic.help("`#if` chooses between statements, and has no value");
    return p.missing();
  }
  p.advance();
  p.advance();
  if (!is_intrinsic(intrinsic.name)) {
    report_wrong_sigil(p, intrinsic.name, p.span_from(begin), true);
    p.set_recovering(true);
    return p.finish(begin, Error{});
  }
  if (intrinsic.name != NameId::expr_text) return p.finish(begin, intrinsic);
  if (!p.at(open_paren)) {
    p.expect(open_paren);
    return p.finish(begin, Error{});
  }
  const Cursor::Group group = p.open(Cursor::Contents::list);
  const uint32_t first = p.position();
  const Checkpoint checkpoint(p.tree);
  intrinsic.argument = parse_expression(p);
  checkpoint.roll_back(p.tree);  // it is not expanded either
  intrinsic.argument_text = p.names.intern(p.spelling_of({first, p.position()}));
  p.close(group);
  return p.finish(begin, intrinsic);
}

}  // namespace dz::syntax
