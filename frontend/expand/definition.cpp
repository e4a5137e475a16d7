#include "frontend/expand/definition.h"

#include <llvm/ADT/StringSwitch.h>

#include "frontend/expand/token_writer.h"
#include "frontend/syntax/grammar.h"

namespace dz::expand {
namespace {

using namespace syntax;

void check_attribute(const Attribute& attribute, bool in_std, const Names& names, Diagnostics& diagnostics) {
  const NameId name = attribute.name.id;
  if (name == NameId::parallel && in_std) return;
  if (name == NameId::persist || name == NameId::raw) {
    diagnostics.error(Code::ReservedAttribute, attribute.span, "`#[{0}]` is reserved and has no meaning yet",
                      names[name]);
  } else if (name == NameId::align || (name >= NameId::test && name <= NameId::export_)) {
    diagnostics.error(Code::MisplacedAttribute, attribute.span, "`#[{0}]` does not go on a macro", names[name]);
  } else {
    diagnostics.error(Code::UnknownAttribute, attribute.span, "there is no attribute `{0}`", names[name]);
  }
}

void read_kind(DefinitionReader& reader, Ident written) {
  const std::optional<MacroKind> kind = llvm::StringSwitch<std::optional<MacroKind>>(reader.names[written.id])
                                            .Case("expr", MacroKind::expr)
                                            .Case("stmt", MacroKind::stmt)
                                            .Case("decl", MacroKind::decl)
                                            .Default(std::nullopt);
  reader.macro.kind = kind.value_or(MacroKind::expr);
  if (kind) return;
  reader
      .fail(written.span, written.id == NameId::type
                              ? "the macro kind `type` is reserved"
                              : "there is no macro kind `" + reader.names[written.id].str() + "`")
      .help("a macro gives an `expr`, a `stmt` or a `decl`");
}

}  // namespace

bool DefinitionReader::eat(TokenKind kind) {
  if (has_failed_ || !at(kind)) return false;
  ++position;
  return true;
}

bool DefinitionReader::expect(TokenKind kind) {
  if (eat(kind)) return true;
  expected(describe(kind));
  return false;
}

Ident DefinitionReader::expect_name(llvm::StringRef what) {
  const Token& written = token();
  if (eat(TokenKind::name)) return {static_cast<NameId>(written.value), written.span};
  expected(what);
  return {};
}

// `>=` and its kin are several tokens to the lexer.
TokenRange DefinitionReader::read_separator() {
  const TokenRange separator{position + 1, token().value};
  for (++position; position != separator.end && !has_failed_; ++position) {
    const bool is_punctuation = token().kind >= TokenKind::comma;
    if (!is_punctuation || (position != separator.first && !macro.tokens.origins[position].is_joined)) {
      expected("one punctuation token as the separator");
    }
  }
  position = separator.end + 1;
  return separator;
}

Diagnostic& DefinitionReader::fail(Span span, const llvm::Twine& message) {
  Diagnostics& heard = std::exchange(has_failed_, true) ? unreported_ : diagnostics_;
  return heard.add(Code::BadMacro, Severity::error, span, message.str());
}

Diagnostic& DefinitionReader::expected(const llvm::Twine& what) {
  const llvm::StringRef found = at(TokenKind::name) ? names[static_cast<NameId>(token().value)] : "";
  return fail(token().span, "expected " + what + ", found " +
                                (found.empty() ? describe(token().kind).str() : "`" + found.str() + "`"));
}

Definition read_definition(const Tree& tree, const Tokens& tokens, const Unexpanded& listed, const Surroundings& around,
                           Diagnostics& diagnostics) {
  const auto written = tree.as<Macro>(listed.node);
  const Header& header = tree[written.header];
  Definition macro{.name = header.name, .file = tree.file, .is_public = header.visibility == Visibility::public_};
  macro.tokens = TokenWriter::copy(tokens, listed.tokens, around.sources[tree.file]);
  for (const Attribute& attribute : tree[header.attributes]) {
    check_attribute(attribute, around.module_of[tree.file] == ModuleId::std, around.names, diagnostics);
  }
  if (is_built_in_macro(header.name.id)) {
    diagnostics
        .error(Code::MacroNameReserved, header.name.span, "`{0}` is the name of a built-in",
               around.names[header.name.id])
        .help("choose another name");
  }
  if (llvm::any_of(macro.tokens.tokens, [](const Token& token) { return token.kind == TokenKind::invalid; }))
    return macro;

  DefinitionReader reader(macro, around.names, diagnostics);
  read_kind(reader, written.result);
  reader.expect(TokenKind::open_brace);
  read_shapes(reader);
  read_template(reader);
  reader.expect(TokenKind::close_brace);
  macro.is_sound = !reader.has_failed();
  return macro;
}

}  // namespace dz::expand
