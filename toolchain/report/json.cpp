// The document that `--format=json` prints.
#include <llvm/Support/JSON.h>

#include "toolchain/report/report.h"

namespace dz::tool {
namespace {

class DiagnosticWriter {
 public:
  DiagnosticWriter(llvm::raw_ostream& out, const Sources& sources) : json_(out), sources_(sources) {}

  void write(const Diagnostic& diagnostic) {
    json_.object([&] {
      json_.attribute("code", code_text(diagnostic.code));
      json_.attribute("severity", severity_text(diagnostic.severity));
      json_.attribute("message", as_utf8(diagnostic.message));
      write_position(diagnostic.primary.span);
      json_.attributeArray("labels", [&] {
        write_label(diagnostic.primary, true);
        for (const Label& label : diagnostic.secondary) write_label(label, false);
      });
      write_texts("notes", diagnostic.notes);
      write_texts("help", diagnostic.helps);
      write_fix(diagnostic.fix);
    });
  }

 private:
  void write_position(Span span) {
    if (!span.valid()) {
      for (const char* key : {"file", "line", "column"}) json_.attribute(key, nullptr);
      return;
    }
    const SourceFile& file = sources_.file_of(span);
    json_.attribute("file", as_utf8(file.paths().shown));
    json_.attribute("line", file.line(span.begin));
    json_.attribute("column", file.column(span.begin));
  }

  void write_offsets(Span span) {
    const SourceFile& file = sources_.file_of(span);
    json_.attribute("start", file.offset_on_disk(span.begin));
    json_.attribute("end", file.offset_on_disk(span.end));
  }

  void write_label(const Label& label, bool is_primary) {
    if (!label.span.valid()) return;
    json_.object([&] {
      json_.attribute("primary", is_primary);
      json_.attribute("message", as_utf8(label.message));
      write_position(label.span);
      write_offsets(label.span);
    });
  }

  void write_texts(llvm::StringRef key, llvm::ArrayRef<std::string> texts) {
    json_.attributeArray(key, [&] {
      for (const std::string& text : texts) json_.value(as_utf8(text));
    });
  }

  void write_edit(const TextEdit& edit) {
    json_.object([&] {
      json_.attribute("file", as_utf8(sources_.file_of(edit.span).paths().shown));
      write_offsets(edit.span);
      json_.attribute("text", as_utf8(edit.text));
    });
  }

  void write_fix(const std::optional<Fix>& fix) {
    if (!fix) {
      json_.attribute("fix", nullptr);
      return;
    }
    json_.attributeObject("fix", [&] {
      json_.attribute("title", as_utf8(fix->title));
      json_.attribute("certain", fix->certain);
      json_.attributeArray("edits", [&] {
        for (const TextEdit& edit : fix->edits) write_edit(edit);
      });
    });
  }

  llvm::json::OStream json_;
  const Sources& sources_;
};

}  // namespace

std::string as_utf8(llvm::StringRef text) { return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text); }

std::string render_json(const Diagnostics& diagnostics, const Sources& sources) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << R"({"diagnostics": [)";
  llvm::ListSeparator comma(",");
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    out << comma << "\n  ";
    DiagnosticWriter(out, sources).write(diagnostic);
  }
  out << (diagnostics.all().empty() ? "" : "\n") << R"(], "errors": )" << diagnostics.error_count()
      << R"(, "warnings": )" << diagnostics.warning_count() << "}\n";
  return text;
}

}  // namespace dz::tool
