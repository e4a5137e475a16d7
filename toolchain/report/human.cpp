// Diagnostics as a terminal shows them.
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Unicode.h>

#include "toolchain/report/report.h"

namespace dz::tool {
namespace {

constexpr size_t max_shown = 100;  // of each severity
constexpr size_t max_labels = 12;
constexpr size_t max_note_lines = 60;
constexpr size_t max_message_bytes = 1000;
constexpr size_t max_excerpt_bytes = 200;

constexpr llvm::StringRef bold = "1";
constexpr llvm::StringRef red = "1;31";
constexpr llvm::StringRef yellow = "1;33";
constexpr llvm::StringRef blue = "1;34";

// A tab becomes spaces. A control character, which could command the terminal, and a stray byte become U+FFFD.
std::string printable(llvm::StringRef text) {
  std::string shown;
  while (!text.empty()) {
    const llvm::StringRef character = text.take_front(llvm::getNumBytesForUTF8(text.front()));
    const int width = llvm::sys::unicode::columnWidthUTF8(character);
    shown += width >= 0 ? character : character == "\t" ? "    " : "\uFFFD";
    text = text.drop_front(width == llvm::sys::unicode::ErrorInvalidUTF8 ? 1 : character.size());
  }
  return shown;
}

unsigned width_of(llvm::StringRef text) { return llvm::sys::unicode::columnWidthUTF8(printable(text)); }

// The start of the character that holds the byte at `offset`.
size_t character_start(llvm::StringRef text, size_t offset) {
  if (offset >= text.size()) return text.size();
  for (int back = 0; back < 3 && offset > 0 && (text[offset] & 0xC0) == 0x80; ++back) --offset;
  return offset;
}

std::string bounded(llvm::StringRef message) {
  const size_t end = character_start(message, max_message_bytes);
  return printable(message.take_front(end)) + (end < message.size() ? "…" : "");
}

// One line of source, cut down to the part around a span, and where under it the span lies.
struct Excerpt {
  std::string text;
  unsigned indent;
  unsigned width;
};

Excerpt excerpt_of(const SourceFile& file, Span span) {
  const uint32_t number = file.line(span.begin);
  const llvm::StringRef line = file.line_text(number);
  const size_t begin = span.begin - file.line_start(number);
  const bool fits = line.size() <= max_excerpt_bytes || begin <= max_excerpt_bytes / 2;
  const size_t first = fits ? 0 : character_start(line, begin - (max_excerpt_bytes / 2));
  const size_t last = character_start(line, first + max_excerpt_bytes);
  const size_t end = std::min<size_t>(begin + (span.end - span.begin), last);
  const std::string cut = first > 0 ? "…" : "";
  return {cut + printable(line.slice(first, last)) + (last < line.size() ? "…" : ""),
          width_of(cut) + width_of(line.slice(first, begin)), std::max(1U, width_of(line.slice(begin, end)))};
}

class Renderer {
 public:
  Renderer(const Sources& sources, bool colour) : sources_(sources), colour_(colour) {}

  std::string render(const Diagnostic& diagnostic) {
    text_.clear();
    accent_ = diagnostic.severity == Severity::error ? red : yellow;
    text_ += paint(accent_, severity_text(diagnostic.severity) + "[" + code_text(diagnostic.code) + "]") +
             paint(bold, ": " + bounded(diagnostic.message)) + "\n";

    llvm::MapVector<const SourceFile*, std::vector<const Label*>> labels;
    gutter_ = 1;
    const auto add = [&](const Label& label) {
      if (!label.span.valid()) return;
      const SourceFile& file = sources_.file_of(label.span);
      labels[&file].push_back(&label);
      gutter_ = std::max(gutter_, std::to_string(file.line(label.span.begin)).size());
    };
    add(diagnostic.primary);
    for (const Label& label : llvm::ArrayRef(diagnostic.secondary).take_front(max_labels)) add(label);
    for (auto& [file, in_file] : labels) add_file(*file, in_file, diagnostic.primary);

    if (!labels.empty() && !(diagnostic.notes.empty() && diagnostic.helps.empty())) add_row("", "│", "");
    for (const std::string& note : diagnostic.notes) add_remark("note", note);
    for (const std::string& help : diagnostic.helps) add_remark("help", help);
    return text_;
  }

 private:
  std::string paint(llvm::StringRef style, const llvm::Twine& text) const {
    return colour_ ? ("\033[" + style + "m" + text + "\033[0m").str() : text.str();
  }

  void add_row(llvm::StringRef number, llvm::StringRef rule, llvm::StringRef content) {
    text_ += paint(blue, std::string(gutter_ - number.size(), ' ') + number + " " + rule);
    text_ += (content.empty() ? "" : " ") + content.str() + "\n";
  }

  void add_file(const SourceFile& file, std::vector<const Label*>& labels, const Label& primary) {
    add_row("", "┌─", place_text(sources_, labels.front()->span));
    add_row("", "│", "");
    std::ranges::stable_sort(labels, {}, [](const Label* label) { return label->span.begin; });
    uint32_t last_line = 0;
    std::string last_text;
    for (const Label* label : labels) {
      const uint32_t line = file.line(label->span.begin);
      const Excerpt excerpt = excerpt_of(file, label->span);
      if (last_line != 0 && line > last_line + 1) add_row("", "·", "");
      if (line != last_line || excerpt.text != last_text) add_row(std::to_string(line), "│", excerpt.text);
      const bool is_primary = label == &primary;
      const std::string mark = std::string(excerpt.width, is_primary ? '^' : '-') +
                               (label->message.empty() ? "" : " ") + bounded(label->message);
      add_row("", "│", std::string(excerpt.indent, ' ') + paint(is_primary ? accent_ : blue, mark));
      last_line = line;
      last_text = excerpt.text;
    }
  }

  void add_remark(llvm::StringRef kind, llvm::StringRef remark) {
    llvm::SmallVector<llvm::StringRef> lines;
    remark.rtrim().split(lines, '\n', max_note_lines);
    if (lines.size() > max_note_lines) lines.back() = "…";
    add_row("", "=", paint(bold, kind + ":") + " " + bounded(lines.front()));
    const std::string indent(gutter_ + kind.size() + llvm::StringRef(" = : ").size(), ' ');
    for (const llvm::StringRef line : llvm::drop_begin(lines)) text_ += indent + bounded(line) + "\n";
  }

  const Sources& sources_;
  bool colour_;
  std::string text_;
  llvm::StringRef accent_;
  size_t gutter_ = 1;  // the width of the line numbers
};

}  // namespace

std::string place_text(const Sources& sources, Span span) {
  const SourceFile& file = sources.file_of(span);
  return llvm::formatv("{0}:{1}:{2}", printable(file.paths().shown), file.line(span.begin), file.column(span.begin));
}

std::string render_for_people(const Diagnostics& diagnostics, const Sources& sources, bool colour) {
  Renderer renderer(sources, colour);
  std::string text;
  size_t errors = 0;
  size_t warnings = 0;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    size_t& seen = diagnostic.severity == Severity::error ? errors : warnings;
    if (++seen <= max_shown) text += renderer.render(diagnostic) + "\n";
  }
  if (warnings > max_shown) text += counted(warnings - max_shown, "more warning") + " not shown\n";
  if (errors > max_shown) text += counted(errors - max_shown, "more error") + " not shown\n\n";
  if (errors > 0) text += counted(errors, "error") + " emitted\n";
  return text;
}

}  // namespace dz::tool
