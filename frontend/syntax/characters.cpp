#include "frontend/syntax/characters.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace dz::syntax {
namespace {

struct CodePointRange {
  uint32_t first;
  uint32_t last;
};

// Defines the sorted arrays xid_start, xid_continue, blank and invisible. See packaging/unicode.
#include "unicode_tables.inc"

bool contains(llvm::ArrayRef<CodePointRange> ranges, uint32_t code_point) {
  const auto* range = llvm::partition_point(ranges, [&](CodePointRange r) { return r.last < code_point; });
  return range != ranges.end() && range->first <= code_point;
}

}  // namespace

Character decode_character(const char* at) {
  const auto* bytes = reinterpret_cast<const llvm::UTF8*>(at);
  const uint32_t size = llvm::getNumBytesForUTF8(*bytes);
  llvm::UTF32 code_point = 0;
  llvm::convertUTF8Sequence(&bytes, bytes + size, &code_point, llvm::strictConversion);
  return {code_point, size};
}

size_t find_invalid_utf8(llvm::StringRef text) {
  // Most sources are ASCII, and this loop vectorises.
  unsigned char all_bits = 0;
  for (const unsigned char byte : text.bytes()) all_bits |= byte;
  if (all_bits < 0x80) return llvm::StringRef::npos;

  const llvm::UTF8* at = text.bytes_begin();
  return llvm::isLegalUTF8String(&at, text.bytes_end()) ? llvm::StringRef::npos : at - text.bytes_begin();
}

bool starts_name(uint32_t code_point) { return code_point == '_' || contains(xid_start, code_point); }
bool continues_name(uint32_t code_point) { return contains(xid_continue, code_point); }
bool is_blank(uint32_t code_point) { return contains(blank, code_point); }
bool is_invisible(uint32_t code_point) { return contains(invisible, code_point); }

}  // namespace dz::syntax
