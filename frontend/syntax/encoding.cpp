#include "frontend/syntax/encoding.h"

#include "frontend/syntax/characters.h"

namespace dz::syntax {

// Each shows in its byte-order mark, or in the zero bytes of its first character.
llvm::StringRef wide_encoding_of(llvm::StringRef text) {
  using namespace std::string_view_literals;
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv) || text.take_front(4).count('\0') == 3)
    return "UTF-32";
  const bool is_half_zero = text.size() >= 2 && (text[0] == 0) != (text[1] == 0);
  return is_half_zero || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ? "UTF-16" : "";
}

bool check_encoding(const SourceFile& file, Code code, Diagnostics& diagnostics) {
  const llvm::StringRef wide = wide_encoding_of(file.text());
  const size_t invalid_at = wide.empty() ? find_invalid_utf8(file.text()) : 0;
  if (invalid_at == llvm::StringRef::npos) return true;
  const auto at = static_cast<uint32_t>(file.base() + invalid_at);
  diagnostics.add(code, Severity::error, {at, at}, wide.empty() ? "invalid UTF-8" : "this file is " + wide.str())
      .help("save the file as UTF-8");
  return false;
}

}  // namespace dz::syntax
