#include "frontend/base/diagnostics.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace dz {

Diagnostic& Diagnostic::label(std::string text) {
  primary.message = std::move(text);
  return *this;
}

Diagnostic& Diagnostic::also(Span span, std::string text) {
  if (span.valid()) secondary.push_back({span, std::move(text)});
  return *this;
}

Diagnostic& Diagnostic::note(std::string text) {
  notes.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::help(std::string text) {
  helps.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::suggest(Fix suggestion) {
  fix = std::move(suggestion);
  return *this;
}

Diagnostic& Diagnostics::add(Code code, Severity severity, Span span, std::string message) {
  if (severity == Severity::error) ++errors_;
  Diagnostic& added = items_.emplace_back();
  added.code = code;
  added.severity = severity;
  added.message = std::move(message);
  added.primary.span = span;
  return added;
}

void Diagnostics::append(Diagnostics&& other) {
  Diagnostics taken = std::exchange(other, {});
  errors_ += taken.errors_;
  std::ranges::move(taken.items_, std::back_inserter(items_));
}

void Diagnostics::sort() {
  const auto key = [](const Diagnostic& d) { return std::tie(d.primary.span.begin, d.code, d.message); };
  std::ranges::stable_sort(items_, {}, key);
  items_.erase(std::ranges::unique(items_, {}, key).begin(), items_.end());
  errors_ = std::ranges::count(items_, Severity::error, &Diagnostic::severity);
}

std::string code_text(Code code) { return llvm::formatv("DZ{0,0+4}", static_cast<unsigned>(code)); }

}  // namespace dz
