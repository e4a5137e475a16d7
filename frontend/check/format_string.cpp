#include "frontend/check/format_string.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace dz::check {
namespace {

constexpr uint32_t max_count = 65535;  // of a width or precision

// False if the digits are too many.
bool take_count(llvm::StringRef& spec, uint32_t& count) {
  const llvm::StringRef digits = spec.take_while(llvm::isDigit);
  spec = spec.drop_front(digits.size());
  return digits.empty() || (!digits.getAsInteger(10, count) && count <= max_count);
}

// Reads what stands between the braces. Gives what is wrong with it, or nothing.
llvm::StringRef parse_spec(llvm::StringRef spec, hir::FormatPiece& piece) {
  if (!spec.consume_front(":")) return spec.empty() ? "" : "arguments are taken in order, not by name or number";
  if (spec == "?" || spec == "#?")
    return "there is one way of formatting, `{}`, which `#[derive(Format)]` gives a type";
  piece.zero_fill = spec.consume_front("0");
  if (!take_count(spec, piece.width)) return "a width is at most 65535";
  if (piece.zero_fill && piece.width == 0) return "`0` must be followed by a width of at least 1";
  if (spec.consume_front(".")) {
    piece.style = '.';
    if (spec.empty() || !llvm::isDigit(spec.front())) return "`.` must be followed by the number of decimals";
    if (!take_count(spec, piece.precision)) return "a precision is at most 65535";
  } else if (spec == "x" || spec == "X" || spec == "p") {
    piece.style = spec.front();
    spec = "";
  }
  if (piece.style == 'p' && piece.zero_fill) return "an address is not filled with zeros";
  return spec.empty() ? "" : "after the `:` may come a width, then one of `x`, `X`, `p` and `.N`";
}

}  // namespace

FormatString parse_format_string(Names& names, NameId text) {
  FormatString format;
  llvm::SmallString<128> literal;
  llvm::StringRef rest = names[text];
  for (size_t brace = rest.find_first_of("{}"); brace != llvm::StringRef::npos; brace = rest.find_first_of("{}")) {
    literal += rest.take_front(brace);
    rest = rest.drop_front(brace);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      literal += rest.front();
      rest = rest.drop_front(2);
      continue;
    }
    const size_t close = rest.find('}');
    if (close == 0 || close == llvm::StringRef::npos) {
      format.fault = close == 0 ? "a `}` closes no placeholder; a plain brace is written `}}`"
                                : "a `{` is never closed; a plain brace is written `{{`";
      return format;
    }
    hir::FormatPiece piece{.text = literal.empty() ? NameId::empty : names.intern(literal)};
    if (const llvm::StringRef fault = parse_spec(rest.slice(1, close), piece); !fault.empty()) {
      const llvm::StringRef written = rest.take_front(close + 1);
      const bool is_showable = written.size() <= 32 && llvm::all_of(written, llvm::isPrint);
      format.fault = (is_showable ? "`" + written.str() + "` is not a placeholder: " : "a placeholder is malformed: ") +
                     fault.str();
      return format;
    }
    format.pieces.push_back(piece);
    ++format.placeholders;
    literal.clear();
    rest = rest.drop_front(close + 1);
  }
  literal += rest;
  if (!literal.empty()) format.pieces.push_back({.text = names.intern(literal)});
  return format;
}

}  // namespace dz::check
