#include "frontend/records/findings.h"

namespace dz::records {
namespace {

// A warning about a body points only into its own file.
void write_span(ByteWriter& out, Span span, const SourceFile& file) {
  assert(span.begin >= file.base() && span.end <= file.base() + file.text().size());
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

void Findings::write(ByteWriter& out, const SourceFile& file) const {
  const auto text = [&](const std::string& value) { out.put_text(value); };
  const auto spanned = [&](const auto& value) {
    const auto& [span, message] = value;
    write_span(out, span, file);
    text(message);
  };
  out.put_list(uses).put(may_grow);
  write_all(out, warnings, [&](const Diagnostic& warning) {
    out.put(warning.code).put_text(warning.message);
    spanned(warning.primary);
    write_all(out, warning.secondary, spanned);
    write_all(out, warning.notes, text);
    write_all(out, warning.helps, text);
    out.put(warning.fix.has_value());
    if (!warning.fix) return;
    out.put_text(warning.fix->title).put(warning.fix->certain);
    write_all(out, warning.fix->edits, spanned);
  });
}

Findings Findings::read(ByteReader in, const SourceFile& file) {
  const auto text = [&] { return in.get_text().str(); };
  const auto label = [&] { return Label{read_span(in, file), text()}; };
  const auto edit = [&] { return TextEdit{read_span(in, file), text()}; };
  Findings findings;
  findings.uses = in.get_list<uint8_t>();
  findings.may_grow = in.get<bool>();
  findings.warnings = read_all(in, [&] {
    Diagnostic warning{in.get<Code>(),     Severity::warning,  text(),      label(), read_all(in, label),
                       read_all(in, text), read_all(in, text), std::nullopt};
    if (in.get<bool>()) warning.fix = Fix{text(), in.get<bool>(), read_all(in, edit)};
    return warning;
  });
  return findings;
}

}  // namespace dz::records
