// The habit of writing a type before the name that it declares.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/syntax/habits.h"

namespace dz::syntax {
namespace {

using enum TokenKind;
using Of = Cursor::Entry::Of;

struct CDeclaration {
  std::string type;  // in Dazzle
  uint32_t name;     // its token
  bool is_const;
};

llvm::StringRef dazzle_type(llvm::StringRef word, bool is_unsigned) {
  return llvm::StringSwitch<llvm::StringRef>(word)
      .Cases({"int", "unsigned", "signed"}, is_unsigned ? "u32" : "i32")
      .Case("long", is_unsigned ? "u64" : "i64")
      .Case("short", is_unsigned ? "u16" : "i16")
      .Case("char", is_unsigned ? "u8" : "char")
      .Case("float", "f32")
      .Case("double", "f64")
      .Case("size_t", "usize")
      .Case("int8_t", "i8")
      .Case("int16_t", "i16")
      .Case("int32_t", "i32")
      .Case("int64_t", "i64")
      .Case("uint8_t", "u8")
      .Case("uint16_t", "u16")
      .Case("uint32_t", "u32")
      .Case("uint64_t", "u64")
      .Case("string", "String")
      .Case("vector", "List")
      .Case("unordered_map", "HashMap")
      .Case("unique_ptr", "Box")
      .Case("shared_ptr", "Rc")
      .Default(word);
}

// Reads one declaration, and translates its type on the way.
class CReader {
 public:
  CReader(const Cursor& cursor, uint32_t index) : cursor_(cursor), index_(index) {}

  std::optional<CDeclaration> read() {
    bool is_const = false;
    while (true) {
      if (eat("const|constexpr")) {
        is_const = true;
      } else if (!eat("pub|static|inline|virtual|extern")) {
        break;
      }
    }
    std::string type = read_type(0);
    if (type.empty()) return std::nullopt;
    const bool is_pointer = eat("*");
    const bool is_reference = !is_pointer && eat("&");
    if (is_pointer || is_reference) type = std::string(is_pointer ? "^" : "&") + (is_const ? "" : "mut ") + type;
    eat("&&");
    const bool is_named = match_tokens(cursor_, index_, "NAME END") != no_index ||
                          match_tokens(cursor_, index_, "NAME =|(|)|,|[|{|::") != no_index;
    if (!is_named || cursor_.token_at(index_).follows_line_end) return std::nullopt;
    return CDeclaration{type, index_, is_const};
  }

 private:
  bool eat(llvm::StringRef pattern) {
    const uint32_t end = match_tokens(cursor_, index_, pattern);
    if (end != no_index) index_ = end;
    return end != no_index;
  }

  // Empty if there is none.
  std::string read_type(uint32_t depth) {
    constexpr uint32_t deepest = 8;
    const bool is_unsigned = cursor_.spelling_at(index_) == "unsigned";
    if (match_tokens(cursor_, index_, "signed|unsigned int|long|short|char") != no_index) ++index_;
    while (eat("NAME ::")) {
    }
    if (depth == deepest || !eat("NAME")) return "";
    const llvm::StringRef word = cursor_.spelling_at(index_ - 1);
    while ((word == "long" || word == "short") && eat("long|int")) {
    }
    std::string type = dazzle_type(word, is_unsigned).str();
    if (!eat("<")) return type;
    for (const char* separator = "<"; *separator == '<' || eat(","); separator = ", ") {
      const std::string argument = read_type(depth + 1);
      if (argument.empty()) return "";
      type += separator + argument;
    }
    return eat(">") ? type + ">" : "";
  }

  const Cursor& cursor_;
  uint32_t index_;
};

// Where the parameter that holds the cursor starts, or `no_index`.
uint32_t start_of_parameter(const Cursor& cursor) {
  constexpr uint32_t longest = 3;  // the parser fails at its second token at the latest
  if (cursor.entry().of == Of::block && cursor.token_at(cursor.entry().start).kind != kw_fn) return no_index;
  for (uint32_t index = cursor.position(); index > cursor.entry().start && cursor.position() - index < longest;
       --index) {
    const TokenKind before = cursor.token_at(index - 1).kind;
    if (before == open_paren || before == comma) return index;
    if (before == colon) break;
  }
  return no_index;
}

bool is_primitive(llvm::StringRef word) {
  return llvm::is_contained<std::array<llvm::StringRef, 15>>(
      {"bool", "char", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize", "f32", "f64", "String"},
      word);
}

// Two words in a row are more often a slip, such as `retrun x`, than a declaration.
bool looks_like_type(llvm::StringRef type) {
  return is_primitive(type) || type == "void" || type == "auto" || !llvm::isLower(type.front()) || type.contains('<') ||
         type.ends_with("_t");
}

std::string in_dazzle(const Cursor& cursor, const CDeclaration& found, bool is_parameter) {
  const std::string declared = cursor.spelling_at(found.name).str();
  // In `fn f(n i32)` only the colon is missing.
  if (is_parameter && is_primitive(declared)) return found.type + ": " + declared;
  const bool is_array = cursor.token_at(found.name + 1).kind == open_square;
  std::string typed = declared + (found.type == "auto" ? "" : (is_array ? ": […]" : ": ") + found.type);
  if (is_parameter) return typed;
  if (cursor.entry().of == Of::block) return (found.is_const ? "let " : "let mut ") + typed;
  if (match_tokens(cursor, found.name + 1, "(|::") != no_index) {
    return "fn " + declared + "(…)" + (found.type == "void" ? "" : " -> " + found.type);
  }
  if (found.is_const) return "const " + typed;
  return cursor.entry().of == Of::file ? "static " + typed : typed;
}

}  // namespace

bool explain_c_declaration(const Cursor& cursor, Diagnostic& error) {
  for (const uint32_t first : {cursor.entry().start, start_of_parameter(cursor)}) {
    const std::optional<CDeclaration> found = first == no_index ? std::nullopt : CReader(cursor, first).read();
    if (!found || found->name < cursor.position()) continue;
    const bool is_parameter = first != cursor.entry().start;
    if (!is_parameter && !looks_like_type(found->type)) continue;
    const std::string spelling = in_dazzle(cursor, *found, is_parameter);
    error.message = is_parameter ? "a parameter is written `name: Type`" : "a type follows the name that it is for";
    error.primary.span = cursor.token_at(first).span.to(cursor.token_at(found->name).span);
    error.help("write `" + spelling + "`");
    if (!llvm::StringRef(spelling).contains("…")) {
      error.suggest({"write `" + spelling + "`", false, {{error.primary.span, spelling}}});
    }
    return true;
  }
  return false;
}

}  // namespace dz::syntax
