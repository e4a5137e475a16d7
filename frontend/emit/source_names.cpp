#include "frontend/emit/source_names.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/emit/identifiers.h"

namespace dz::emit {
namespace {

// The name whose `identifier` this is. One that has `__` inside and no `_` at its end is never that.
std::optional<std::string> from_identifier(llvm::StringRef text) {
  std::string decoded;
  if (text.starts_with("dz_x") && llvm::tryGetFromHex(text.drop_front(4), decoded) && identifier(decoded) == text)
    return decoded;
  for (const llvm::StringRef name : {text, text.drop_back(), text.substr(3)}) {
    if (!name.empty() && identifier(name) == text) return name.str();
  }
  return std::nullopt;
}

// The name whose `word` this starts with.
std::optional<std::string> from_word(llvm::StringRef text) {
  std::string decoded;
  if (text.consume_front("0"))
    return llvm::tryGetFromHex(text.take_while(llvm::isHexDigit), decoded) ? std::optional(decoded) : std::nullopt;
  size_t length = 0;
  if (text.consumeInteger(10, length)) return std::nullopt;
  return text.take_front(length).str();
}

// Parameters and template arguments, which may hold `::` themselves, are left out.
llvm::SmallVector<std::string, 4> segments_of(llvm::StringRef demangled) {
  llvm::SmallVector<std::string, 4> segments(1);
  int depth = 0;
  for (const auto [i, c] : llvm::enumerate(demangled)) {
    if (c == '(' || c == '<') ++depth;
    if (depth == 0 && c == ':' && demangled.substr(i).starts_with("::")) segments.emplace_back();
    if (depth == 0 && c != ':') segments.back() += c;
    if (c == ')' || c == '>') --depth;
  }
  for (std::string& segment : segments) segment = llvm::StringRef(segment).split(' ').first.str();
  return segments;
}

}  // namespace

std::optional<std::string> source_name(llvm::StringRef cpp_name) {
  if (cpp_name.empty()) return std::nullopt;
  if (std::optional<std::string> name = from_identifier(cpp_name)) return name;
  if (cpp_name.consume_front("dz_")) return from_word(cpp_name);
  return cpp_name.take_front(cpp_name.find("__", 1)).str();
}

std::string source_function_name(llvm::StringRef demangled) {
  demangled.consume_front("dz::");
  llvm::SmallVector<std::string, 4> names;
  for (const llvm::StringRef segment : segments_of(demangled)) {
    // A lambda's class is `$_0`, `'lambda'` or `{lambda#1}`.
    if (segment.find_first_of("$'{") == 0) continue;
    names.push_back(segment == "operator"      ? "<closure>"
                    : segment.starts_with("~") ? "drop"

                                               : source_name(segment).value_or(segment.str()));
  }
  return llvm::join(names, "::");
}

}  // namespace dz::emit
