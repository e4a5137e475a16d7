// A diagnostic is data. The terminal, JSON and editors only render it.
#pragma once

#include <llvm/Support/FormatVariadic.h>

#include <optional>
#include <string>
#include <vector>

#include "frontend/base/source.h"

namespace dz {

enum class Code : uint16_t {
#define DZ_CODE(name, number, summary) name = (number),
#include "frontend/base/codes.def"
};

enum class Severity : uint8_t { error, warning };

struct Label {
  Span span;
  std::string message;
};

struct TextEdit {
  Span span;
  std::string text;
};

struct Fix {
  std::string title;
  bool certain = false;  // a guess is offered by editors but never applied unasked
  std::vector<TextEdit> edits;
};

struct Diagnostic {
  Code code;
  Severity severity;
  std::string message;
  Label primary;  // its span is not valid when the diagnostic has no position
  std::vector<Label> secondary;
  std::vector<std::string> notes;
  std::vector<std::string> helps;
  std::optional<Fix> fix;

  Diagnostic& label(std::string text);
  Diagnostic& also(Span span, std::string text);
  Diagnostic& note(std::string text);
  Diagnostic& help(std::string text);
  Diagnostic& suggest(Fix suggestion);
};

// Not shared between threads: each parallel task fills its own, and they are joined in a fixed order.
class Diagnostics {
 public:
  // `format` is llvm::formatv's: `{0}` is an argument and `{{` an opening brace.
  // The result is valid until the next diagnostic is added.
  template <class... Args>
  Diagnostic& error(Code code, Span span, const char* format, const Args&... args) {
    return add(code, Severity::error, span, llvm::formatv(format, args...));
  }
  template <class... Args>
  Diagnostic& warning(Code code, Span span, const char* format, const Args&... args) {
    return add(code, Severity::warning, span, llvm::formatv(format, args...));
  }
  Diagnostic& add(Code code, Severity severity, Span span, std::string message);

  void append(Diagnostics&& other);
  // Orders by position, and drops repeats of one code and message at one place.
  void sort();

  llvm::ArrayRef<Diagnostic> all() const { return items_; }
  size_t error_count() const { return errors_; }
  size_t warning_count() const { return items_.size() - errors_; }
  bool has_errors() const { return errors_ != 0; }

 private:
  std::vector<Diagnostic> items_;
  size_t errors_ = 0;
};

// "DZ0505"
std::string code_text(Code code);

}  // namespace dz
