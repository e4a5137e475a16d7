#include "toolchain/build/sanitizers.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::tool {
namespace {

constexpr std::array<std::pair<llvm::StringRef, bool Sanitizers::*>, 3> by_name = {
    {{"address", &Sanitizers::address}, {"undefined", &Sanitizers::undefined}, {"thread", &Sanitizers::thread}}};

constexpr llvm::StringLiteral settings_source = R"(
#include <stdio.h>

#define DZ_HOOK extern "C" __attribute__((used, visibility("default"), no_sanitize("address", "thread", "undefined")))

DZ_HOOK const char* __asan_default_options() { return DZ_SYMBOLISER " detect_stack_use_after_return=1"; }
DZ_HOOK const char* __ubsan_default_options() { return DZ_SYMBOLISER " print_stacktrace=1"; }
DZ_HOOK const char* __tsan_default_options() { return DZ_SYMBOLISER " halt_on_error=1 atexit_sleep_ms=0"; }

// A finding ends the program without flushing what it has printed.
DZ_HOOK void __asan_on_error() { fflush(stdout); }
DZ_HOOK void __ubsan_on_report() { fflush(stdout); }
)";

// The sanitizers' options have two kinds of quote and no escapes, and in a path they replace `%b`, `%d` and `%p`.
// If the path cannot be written they are left to look for a symboliser in PATH.
std::string symboliser_option(llvm::StringRef path) {
  const std::string quote = path.contains('"') ? "'" : "\"";
  if (path.contains(quote) || path.contains("%b") || path.contains("%d") || path.contains("%p")) return "";
  return "external_symbolizer_path=" + quote + path.str() + quote;
}

}  // namespace

llvm::Expected<Sanitizers> Sanitizers::named(llvm::ArrayRef<std::string> names) {
  Sanitizers chosen;
  for (const llvm::StringRef name : names) {
    const auto* known = llvm::find_if(by_name, [&](const auto& entry) { return entry.first == name; });
    if (known == by_name.end()) {
      return llvm::createStringError("unknown sanitizer `" + name + "`; there are `address`, `undefined` and `thread`");
    }
    chosen.*known->second = true;
  }
  if (chosen.address && chosen.thread) {
    return llvm::createStringError(
        "one program cannot have both the `address` and the `thread` sanitizer; run it twice");
  }
  return chosen;
}

std::vector<std::string> Sanitizers::flags() const {
  std::vector<std::string> flags;
  for (const auto& [name, is_on] : by_name) {
    if (this->*is_on) flags.push_back("-fsanitize=" + name.str());
  }
  // GCC leaves the first out of `undefined`. The second needs run-time type information.
  if (undefined) llvm::append_values(flags, "-fsanitize=float-cast-overflow", "-fno-sanitize=vptr");
  if (any()) llvm::append_values(flags, "-fno-sanitize-recover=all", "-fno-omit-frame-pointer", "-g");
  return flags;
}

emit::File sanitizer_settings(const Install& install) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "// The sanitizers' defaults. ASAN_OPTIONS, UBSAN_OPTIONS and TSAN_OPTIONS override them.\n";
  out << "#define DZ_SYMBOLISER \"";
  out.write_escaped(symboliser_option(install.symboliser())) << "\"\n" << settings_source;
  return {.name = "dz_sanitizers.cpp", .text = std::move(text), .is_std = true};
}

}  // namespace dz::tool
