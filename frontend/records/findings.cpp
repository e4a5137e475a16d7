#include "frontend/records/findings.h"

namespace dz::records {
namespace {

bool is_in(const SourceFile& file, Span span) {
  return span.begin >= file.base() && span.end <= file.base() + file.text().size();
}

void write_span(ByteWriter& out, Span span, const SourceFile& file) {
  assert(is_in(file, span));
  out.put(Span{span.begin - file.base(), span.end - file.base()});
}

Span read_span(ByteReader& in, const SourceFile& file) {
  const auto span = in.get<Span>();
  return {span.begin + file.base(), span.end + file.base()};
}

template <class T, class Write>
void write_all(ByteWriter& out, const std::vector<T>& values, Write write) {
  out.put(static_cast<uint32_t>(values.size()));
  for (const T& value : values) write(value);
}

template <class Read>
auto read_all(ByteReader& in, Read read) {
  std::vector<decltype(read())> values(in.get<uint32_t>());
  for (auto& value : values) value = read();
  return values;
}

}  // namespace

void write_diagnostic(ByteWriter& out, const Diagnostic& diagnostic, const SourceFile& file) {
  const auto text = [&](const std::string& value) { out.put_text(value); };
  const auto spanned = [&](const auto& value) {
    const auto& [span, message] = value;
    write_span(out, span, file);
    text(message);
  };
  out.put(diagnostic.code).put(diagnostic.severity).put_text(diagnostic.message);
  spanned(diagnostic.primary);
  write_all(out, diagnostic.secondary, spanned);
  write_all(out, diagnostic.notes, text);
  write_all(out, diagnostic.helps, text);
  out.put(diagnostic.fix.has_value());
  if (!diagnostic.fix) return;
  out.put_text(diagnostic.fix->title).put(diagnostic.fix->certain);
  write_all(out, diagnostic.fix->edits, spanned);
}

Diagnostic read_diagnostic(ByteReader& in, const SourceFile& file) {
  const auto text = [&] { return in.get_text().str(); };
  const auto label = [&] { return Label{read_span(in, file), text()}; };
  const auto edit = [&] { return TextEdit{read_span(in, file), text()}; };
  Diagnostic diagnostic{in.get<Code>(),     in.get<Severity>(), text(),      label(), read_all(in, label),
                        read_all(in, text), read_all(in, text), std::nullopt};
  if (in.get<bool>()) diagnostic.fix = Fix{text(), in.get<bool>(), read_all(in, edit)};
  return diagnostic;
}

bool Findings::points_elsewhere(const SourceFile& file) const {
  return llvm::any_of(warnings, [&](const Diagnostic& warning) {
    return llvm::any_of(warning.secondary, [&](const Label& label) { return !is_in(file, label.span); });
  });
}

void Findings::write(ByteWriter& out, const SourceFile& file) const {
  out.put_list(uses).put(may_grow).put(is_always_declared).put(summary_topics).put_text(summary);
  write_all(out, points_elsewhere(file) ? std::vector<Diagnostic>() : warnings,
            [&](const Diagnostic& warning) { write_diagnostic(out, warning, file); });
}

Findings Findings::read(ByteReader in, const SourceFile& file) {
  Findings findings;
  findings.uses = in.get_list<uint8_t>();
  findings.may_grow = in.get<bool>();
  findings.is_always_declared = in.get<bool>();
  findings.summary_topics = in.get<uint32_t>();
  findings.summary = in.get_text();
  findings.warnings = read_all(in, [&] { return read_diagnostic(in, file); });
  return findings;
}

}  // namespace dz::records
