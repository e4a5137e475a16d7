// `println!` and its kin, and `error(...)`.
#include "frontend/check/alignment.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/format_string.h"
#include "frontend/check/places.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/members.h"

namespace dz::check {
namespace {

using Macro = hir::Format::Macro;

bool is_built_in(const Context& c, TypeId type) {
  return is_number(type) || type == TypeId::bool_ || type == TypeId::char_ || takes_string_literal(c, type);
}

// A pointer or a trait object is written as its target.
TypeId written_type(const Context& c, TypeId type) {
  if (takes_string_literal(c, type)) return c.types.reference(c.types[type].inner(), false);
  if (is_pointer(c, type) && target_kind(c, type) == TypeKind::slice) return type;
  return is_pointer(c, type) || is_object(c, type) ? c.types[type].inner() : type;
}

bool is_formattable(const Context& c, TypeId type) {
  if (is_built_in(c, type)) return true;
  const TypeId format = c.types.trait(c.program.lang.format);
  if (c.types[type].kind == TypeKind::trait) return llvm::is_contained(bounds_of(c.program, type), format);
  return type != TypeId::never && type != TypeId::void_ && implements(c.program, type, format);
}

void report_not_formattable(const Context& c, ExprId argument, TypeId written) {
  const TypeId type = c.type_of(argument);
  Diagnostic& diagnostic = c.error(Code::NotFormattable, c.span_of(argument), "`{0}` cannot be formatted", type)
                               .label(c.words("`{0}` does not implement `Format`", written));
  if (is_pointer(c, type)) {
    diagnostic.help("`{:p}` writes the address");
  } else if (is_opaque(c.program, type)) {
    diagnostic.help(c.words("add the bound `{0}: Format`", type));
  } else if (is_optional(c, type)) {
    diagnostic.help("take its value out with `or` or `if let`");
  } else if (const Nominal* nominal = nominal_of(c.program, type); nominal && nominal->module != ModuleId::std) {
    diagnostic.help(c.words("mark `{0}` with `#[derive(Format)]`, or write an `impl Format` for it", nominal->name));
  }
}

void report_not_for_error(const Context& c, TypeId type, Span span) {
  Diagnostic& diagnostic = c.error(Code::NotFormattable, span, "`error(...)` cannot format `{0}`", type)
                               .note(
                                   "it never allocates, so it takes only numbers, `bool`, `char`, `&str`, `&cstr`, and "
                                   "pointers under `{:p}`");
  if (nominal_of(c.program, type) != nullptr &&
      find_member(c.program, type, c.program.names.intern("as_str")).kind == declare::Member::Kind::function) {
    diagnostic.help("pass its text, with `.as_str()`");
  }
}

// What is wrong with a placeholder for a built-in type, or nothing.
llvm::StringRef spec_fault(const hir::FormatPiece& piece, TypeId type) {
  if ((piece.style == 'x' || piece.style == 'X') && !is_integer(type)) return "hex is for integers";
  if (piece.style == '.' && !is_float(type)) return "a precision is for floats";
  return piece.zero_fill && !is_number(type) ? "filling with zeros is for numbers" : "";
}

// False if it reported.
bool check_piece(const Context& c, const hir::FormatPiece& piece, Macro macro) {
  if (c.is_poisoned(piece.argument)) return false;
  const TypeId type = c.type_of(piece.argument);
  const Span span = c.span_of(piece.argument);
  if (piece.style == 'p') {
    if (!is_pointer(c, type)) c.error(Code::BadFormatString, span, "`{{:p}` is for pointers, but this is `{0}`", type);
    return is_pointer(c, type);
  }
  const TypeId written = written_type(c, type);
  if (macro == Macro::error && (!is_built_in(c, type) || is_pointer(c, type))) {
    report_not_for_error(c, type, span);
  } else if (!is_formattable(c, written)) {
    report_not_formattable(c, piece.argument, written);
  } else if (const llvm::StringRef fault = spec_fault(piece, written); is_built_in(c, written) && !fault.empty()) {
    c.error(Code::BadFormatString, span, "its placeholder does not suit this `{0}`: {1}", type, fault);
  } else {
    return true;
  }
  return false;
}

// An object of a trait that extends `Format` is written as an object of `Format` itself.
ExprId as_format_object(Context& c, ExprId argument) {
  const TypeId type = c.type_of(argument);
  if (target_kind(c, type) != TypeKind::trait) return argument;
  const TypeId format = c.types.trait(c.program.lang.format);
  return as_place(
      c, convert(c, argument, is_pointer(c, type) ? c.types.pointer(format, false) : c.types.reference(format, false)));
}

std::optional<FormatString> parse_first(const Context& c, llvm::ArrayRef<NodeId> args, Span span) {
  const NodeId first = args.empty() ? NodeId::none : without_parens(c.tree, args.front());
  if (first != NodeId::none && c.tree.is<syntax::Error>(first)) return std::nullopt;
  if (first == NodeId::none || !c.tree.is<syntax::StringLiteral>(first)) {
    c.error(Code::BadFormatString, first == NodeId::none ? span : c.tree.span(first),
            "a string literal is needed as the format")
        .help(args.empty() ? "an empty format is `\"\"`" : "put `\"{}\"` before this argument");
    return std::nullopt;
  }
  FormatString format = parse_format_string(c.program.names, c.tree.as<syntax::StringLiteral>(first).text);
  if (format.fault.empty()) return format;
  c.error(Code::BadFormatString, c.tree.span(first), "{0}", format.fault);
  return std::nullopt;
}

void end_line(Names& names, FormatString& format) {
  if (format.pieces.size() == format.placeholders) format.pieces.emplace_back();
  format.pieces.back().text = names.intern(names[format.pieces.back().text].str() + '\n');
}

// `args` start with the format string.
ExprId check_formatted(Context& c, hir::Format node, llvm::ArrayRef<NodeId> args, TypeId type, Span span,
                       bool ends_line = false) {
  std::optional<FormatString> format = ends_line && args.empty() ? FormatString{} : parse_first(c, args, span);
  if (format && ends_line) end_line(c.program.names, *format);
  llvm::SmallVector<ExprId, 6> values;
  for (const NodeId arg : args.drop_front(args.empty() ? 0 : 1)) {
    values.push_back(check_operand(c, arg, format ? TypeId::none : TypeId::error));
  }
  if (!format) return c.add(node, type, span);
  if (node.macro == Macro::panic && values.size() == format->placeholders + 1 &&
      is_instance(c, c.type_of(values.back()), c.program.lang.source_location)) {
    node.extra = values.pop_back_val();
  }
  if (values.size() != format->placeholders) {
    if (llvm::any_of(values, [&](ExprId value) { return c.is_poisoned(value); })) return c.add(node, type, span);
    const bool has_surplus = values.size() > format->placeholders;
    Diagnostic& diagnostic = c.error(Code::BadFormatString,
                                     has_surplus ? c.span_of(values[format->placeholders]) : c.tree.span(args.front()),
                                     "the format has {0}, but is given {1}",
                                     counted(format->placeholders, "placeholder"), counted(values.size(), "argument"));
    if (has_surplus) diagnostic.label("no placeholder takes this").also(c.tree.span(args.front()), "the format");
    return c.add(node, type, span);
  }
  for (const auto [piece, value] : llvm::zip(format->pieces, values)) {
    piece.argument = as_place(c, aligned(c, value));
    if (check_piece(c, piece, node.macro) && piece.style != 'p') piece.argument = as_format_object(c, piece.argument);
  }
  node.pieces = c.body.pieces.add(format->pieces);
  return c.add(node, type, span);
}

ExprId check_error_code(Context& c, NodeId node) {
  const ExprId code = check_operand(c, node, TypeId::u32);
  if (is_enum(c.program, c.type_of(code))) return c.add(hir::Cast{code}, TypeId::u32, c.span_of(code));
  if (converts(c, code, TypeId::u32)) return code;
  c.error(Code::TypeMismatch, c.span_of(code), "the code of an error is an enum value or a `u32`, but this is `{0}`",
          c.type_of(code));
  return c.invalid(c.span_of(code));
}

// A `&mut String` or a `&mut Formatter`.
ExprId check_write_target(Context& c, NodeId node) {
  const ExprId target = check_operand(c, node);
  const Span span = c.tree.span(node);
  if (c.is_poisoned(target)) return target;
  for (const NominalId sink : {c.program.lang.string, c.program.lang.formatter}) {
    const TypeId type = as_base(c.program, c.type_of(target), sink);
    if (type == TypeId::none) continue;
    const bool is_made_here = access_of(c, target) == Access::temporary && sink == c.program.lang.formatter;
    if (!is_made_here && !require_writable(c, target, "write to")) return c.invalid(span);
    return borrow(c, base_part(c, target, type), true, span);
  }
  c.error(Code::TypeMismatch, span, "`write!` writes to a `String` or a `Formatter`, but this is `{0}`",
          c.type_of(target));
  return c.invalid(span);
}

Macro macro_named(NameId name) {
  switch (name) {
    case NameId::print: return Macro::print;
    case NameId::println: return Macro::println;
    case NameId::eprint: return Macro::eprint;
    case NameId::eprintln: return Macro::eprintln;
    case NameId::format: return Macro::format;
    default: return Macro::panic;
  }
}

}  // namespace

ExprId check_format(Context& c, NodeId node) {
  const auto call = c.tree.as<syntax::FormatCall>(node);
  const Macro macro = macro_named(call.macro.id);
  TypeId type = macro == Macro::panic ? TypeId::never : TypeId::void_;
  if (macro == Macro::format) type = c.program.nominals[c.program.lang.string].self_type;
  return check_formatted(c, {macro, {}, ExprId::none}, c.tree[call.args], type, c.tree.span(node));
}

ExprId check_write(Context& c, NodeId node) {
  const auto call = c.tree.as<syntax::WriteCall>(node);
  const hir::Format format{Macro::write, {}, check_write_target(c, call.target)};
  return check_formatted(c, format, c.tree[call.args], TypeId::void_, c.tree.span(node), call.ends_line);
}

ExprId check_error_call(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  llvm::ArrayRef<NodeId> args = c.tree[c.tree.as<syntax::ErrorCall>(node).args];
  hir::Format format{Macro::error, {}, ExprId::none};
  if (args.size() > 1 && !c.tree.is<syntax::StringLiteral>(without_parens(c.tree, args.front()))) {
    format.extra = check_error_code(c, args.consume_front());
  }
  const ExprId error = check_formatted(c, format, args, c.program.nominals[c.program.lang.error].self_type, span);
  if (c.frame.is_fallible) return error;
  c.error(Code::NeedsContext, span, "`error(...)` is only for a function that can fail")
      .help("declare the result with `!->`");
  return c.invalid(span);
}

}  // namespace dz::check
