// A build step: writes the lexer's character classes as C++ arrays. Linking ICU into `dz` instead would add 30 MB.
#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <fstream>

namespace {

bool write_table(std::ostream& out, const char* name, const char* pattern) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeSet set(icu::UnicodeString::fromUTF8(pattern), status);
  if (U_FAILURE(status)) return false;
  out << "constexpr CodePointRange " << name << "[] = {\n";
  for (int range = 0; range < set.getRangeCount(); ++range) {
    out << "    {" << set.getRangeStart(range) << ", " << set.getRangeEnd(range) << "},\n";
  }
  out << "};\n";
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ofstream out(argv[1]);
  const bool written = write_table(out, "xid_start", "[:XID_Start:]") &&
                       write_table(out, "xid_continue", "[:XID_Continue:]") &&
                       write_table(out, "blank", "[:White_Space:]") &&
                       write_table(out, "invisible", "[[:Default_Ignorable_Code_Point:][:White_Space:][:Cc:][:Cf:]]");
  return written && out.flush() ? 0 : 1;
}
