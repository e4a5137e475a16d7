// What a name is, or what type an expression has.
#include "frontend/declare/type_queries.h"
#include "frontend/ide/describe.h"
#include "frontend/ide/documentation.h"
#include "frontend/ide/occurrences.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"

namespace dz::ide {
namespace {

using namespace declare;
using Kind = Symbol::Kind;

// The fence is longer than any run of backticks in a raw string.
std::string code_block(llvm::StringRef code) {
  std::string fence = "```";
  while (code.contains(fence)) fence += '`';
  return llvm::formatv("{0}dazzle\n{1}\n{0}", fence, code);
}

void add_paragraph(std::string& markdown, llvm::StringRef text) {
  if (!text.empty()) markdown.append("\n\n").append(text);
}

std::string fat_pointer_note(const Program& program, TypeId id) {
  if (id == TypeId::none) return "";
  const Type& type = program.types[id];
  const bool is_handle = type.kind == TypeKind::nominal && program.lang.is_handle(type.nominal());
  if (!(type.is_address() || is_handle) || program.types[type.inner()].kind != TypeKind::trait) return "";
  return llvm::formatv(
      "A fat pointer: beside the address of a value, it carries the table of that value's `{0}` methods.",
      type_name(program, type.inner()));
}

std::string own_field_note(const Program& program, Symbol symbol) {
  if (symbol.kind != Kind::field || !program.nominals[symbol.id<NominalId>()].fields[symbol.part].is_own) return "";
  return "An `own` field: the struct owns what it points at, and the struct's `Drop` must release that.";
}

// The fields or variants of a type, as far as they fit a pop-up.
std::string members_text(const LiveProgram& live, NominalId id) {
  constexpr size_t most_shown = 12;
  const Nominal& nominal = live.program().nominals[id];
  const bool is_struct = nominal.kind == Nominal::Kind::struct_;
  const size_t count = is_struct ? nominal.fields.size() : nominal.variants.size();
  std::string text;
  size_t shown = 0;
  for (uint32_t part = 0; part < count && shown < most_shown; ++part) {
    if (is_struct && nominal.module == ModuleId::std && nominal.fields[part].visibility != Visibility::public_)
      continue;
    text += "    " + describe(live, Symbol::of(is_struct ? Kind::field : Kind::variant, id, part)).signature + "\n";
    ++shown;
  }
  return text.empty() ? "" : " {\n" + text + (shown < count ? "    …\n}" : "}");
}

std::string macro_pattern(const LiveProgram& live, Symbol symbol) {
  const expand::Definition& macro = live.reading(symbol.id<FileId>()).macros[symbol.part];
  return macro.is_sound ? "\n" + pattern_of(live.sources().text_of(braces_of(macro))) : "";
}

std::string markdown_of(const LiveProgram& live, const Occurrence& name) {
  const Program& program = live.program();
  const llvm::StringRef text = live.sources().text_of(name.span);
  const Symbol symbol = name.function != FunctionId::none ? Symbol::of(Kind::function, name.function) : name.symbol;
  auto [code, documentation] = describe(live, symbol);
  if (symbol.kind == Kind::label) code = text.str() + ":";
  if (symbol.kind == Kind::nominal) code += members_text(live, symbol.id<NominalId>());
  if (symbol.kind == Kind::macro) code += macro_pattern(live, symbol);
  if (symbol.kind == Kind::local) {
    const char* keyword = text == "self" ? "" : name.is_mutable ? "let mut " : "let ";
    code = llvm::formatv("{0}{1}: {2}", keyword, text, type_name(program, name.type));
  }
  if (symbol.kind == Kind::field && name.type != program.nominals[symbol.id<NominalId>()].fields[symbol.part].type) {
    code += "  // here " + type_name(program, name.type);
  }
  const std::string owner = owner_path(live, symbol);
  std::string markdown = code_block(owner.empty() ? code : "// " + owner + "\n" + code);
  add_paragraph(markdown, documentation);
  add_paragraph(markdown, own_field_note(program, symbol));
  add_paragraph(markdown, fat_pointer_note(program, name.type));
  return markdown;
}

// For a literal, or a member that the language supplies. A conversion has the span of its operand, and comes later.
std::optional<Hover> hover_on_expression(const LiveProgram& live, uint32_t position) {
  const FileId file = live.sources().file_id_of({position, position});
  const syntax::Tree& tree = live.trees()[file];
  const auto nodes = nodes_at(tree, position);
  if (nodes.empty()) return std::nullopt;
  const syntax::NodeKind kind = tree.kind(nodes.back());
  const bool is_literal = kind >= syntax::NodeKind::IntLiteral && kind <= syntax::NodeKind::NoneLiteral;
  if (!is_literal && kind != syntax::NodeKind::Member && kind != syntax::NodeKind::TupleIndex) return std::nullopt;
  const Span span = tree.span(nodes.back());
  const ExaminedBody examined(live.program(), FileMap(live, file).inside(nodes));
  for (const hir::Expr& expr : examined.body.exprs) {
    if (expr.span == span && expr.type != TypeId::error)
      return Hover{span, code_block(type_name(live.program(), expr.type))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Hover> hover(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  return name ? Hover{name->span, markdown_of(live, *name)} : hover_on_expression(live, position);
}

}  // namespace dz::ide
