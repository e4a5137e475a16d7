#include "frontend/syntax/stray_text.h"

#include "frontend/syntax/characters.h"

namespace dz::syntax {
namespace {

// What word processors and input methods put in place of ASCII. Empty if there is no such likeness.
std::string ascii_for(uint32_t code_point) {
  constexpr uint32_t full_width_offset = U'！' - U'!';
  if (code_point >= U'！' && code_point <= U'～') return {static_cast<char>(code_point - full_width_offset)};
  switch (code_point) {
    case U'“':
    case U'”':
    case U'„': return "\"";
    case U'‘':
    case U'’': return "'";
    case U'‐':
    case U'–':
    case U'—':
    case U'−': return "-";
    case U'×': return "*";
    case U'÷': return "/";
    case U'≤': return "<=";
    case U'≥': return ">=";
    case U'≠': return "!=";
    case U'→': return "->";
    case U'…': return "..";
    case U'\u037E': return ";";  // the Greek question mark
    default: return "";
  }
}

}  // namespace

void report_stray_character(const SourceText& text, const char* at, Diagnostics& diagnostics) {
  const Character character = decode_character(at);
  const Span span = text.span(at, at + character.bytes);
  Diagnostic& error = diagnostics.error(Code::StrayCharacter, span, "the character `{0}` (U+{1:X-4}) starts no token",
                                        llvm::StringRef(at, character.bytes), character.code_point);
  if (*at == '\\') error.help("to continue a line, end it with an operator or a comma, or open a bracket");
  if (const std::string ascii = ascii_for(character.code_point); !ascii.empty()) {
    error.help("it looks like `" + ascii + "`, but is another character")
        .suggest({"write `" + ascii + "`", false, {{span, ascii}}});
  }
}

void report_invisible_character(Span span, uint32_t code_point, Diagnostics& diagnostics) {
  const bool blank = is_blank(code_point);
  const char* const advice = blank ? "replace it with a space" : "remove it";
  diagnostics.error(Code::InvisibleCharacter, span, "invisible character U+{0:X-4}", code_point)
      .label(blank ? "this looks like a space" : "an editor may show nothing here")
      .help(advice)
      .suggest({advice, false, {{span, blank ? " " : ""}}});
}

void report_lifetime(Span span, bool is_label, Diagnostics& diagnostics) {
  if (is_label) {
    diagnostics.error(Code::BadCharLiteral, span, "a label has no `'`")
        .help("write `outer: loop { break outer }`")
        .suggest({"remove the `'`", true, {{{span.begin, span.begin + 1}, ""}}});
  } else {
    diagnostics.error(Code::BadCharLiteral, span, "there are no lifetimes")
        .help("leave it out; a result names what it points into with `in`: `fn first(a: &str, b: &str) -> &str in a`");
  }
}

}  // namespace dz::syntax
