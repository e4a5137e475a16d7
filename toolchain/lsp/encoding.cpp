#include "toolchain/lsp/encoding.h"

#include "toolchain/rewrite/user_files.h"

namespace dz::lsp {
namespace {

enum class DiagnosticSeverity : uint8_t { error = 1, warning = 2 };
enum class DiagnosticTag : uint8_t { unnecessary = 1, deprecated = 2 };

std::string message_of(const Diagnostic& diagnostic) {
  std::string message = diagnostic.message;
  if (!diagnostic.primary.message.empty()) message += "\n" + diagnostic.primary.message;
  for (const std::string& note : diagnostic.notes) message += "\nnote: " + note;
  for (const std::string& help : diagnostic.helps) message += "\nhelp: " + help;
  return message;
}

}  // namespace

std::optional<Position> decode_position(const json::Value* value) {
  const json::Object* object = value == nullptr ? nullptr : value->getAsObject();
  if (object == nullptr) return std::nullopt;
  const int64_t line = object->getInteger("line").value_or(-1);
  const int64_t character = object->getInteger("character").value_or(-1);
  if (line < 0 || character < 0) return std::nullopt;
  const auto clamped = [](int64_t number) { return static_cast<uint32_t>(std::min<int64_t>(number, INT32_MAX)); };
  return Position{clamped(line), clamped(character)};
}

std::optional<std::pair<Position, Position>> decode_range(const json::Value* value) {
  const json::Object* object = value == nullptr ? nullptr : value->getAsObject();
  if (object == nullptr) return std::nullopt;
  const std::optional<Position> start = decode_position(object->get("start"));
  const std::optional<Position> end = decode_position(object->get("end"));
  return start && end ? std::optional(std::pair(*start, *end)) : std::nullopt;
}

json::Object encode(Position position) {
  return json::Object{{"line", position.line}, {"character", position.character}};
}

json::Object encode(Position start, Position end) {
  return json::Object{{"start", encode(start)}, {"end", encode(end)}};
}

json::Object markdown(llvm::StringRef value) { return json::Object{{"kind", "markdown"}, {"value", text(value)}}; }

const Encoder::File& Encoder::file(FileId id) {
  const auto [entry, is_new] = files_.try_emplace(id);
  File& file = entry->second;
  if (!is_new) return file;
  const std::string path = real_path(sources_[id].paths().absolute);
  file.uri = documents_.uri_of(path);
  file.open_text = documents_.text(path);
  file.shows_mark = file.open_text != nullptr && file.open_text->starts_with("\xEF\xBB\xBF");
  return file;
}

uint32_t Encoder::offset(FileId id, Position position) {
  const SourceFile& source = sources_[id];
  if (position.line >= source.line_count()) return source.base() + static_cast<uint32_t>(source.text().size());
  if (position.line == 0 && position.character != 0 && file(id).shows_mark) --position.character;
  const size_t bytes = bytes_of_units(source.line_text(position.line + 1), position.character);
  return source.line_start(position.line + 1) + static_cast<uint32_t>(bytes);
}

Position Encoder::position(uint32_t offset) {
  const FileId id = sources_.file_id_of({offset, offset});
  const uint32_t line = sources_[id].line(offset);
  if (const uint32_t start = sources_[id].line_start(line); last_offset_ < start || last_offset_ > offset) {
    last_offset_ = start;
    last_position_ = {line - 1, line == 1 && file(id).shows_mark ? 1U : 0U};
  }
  last_position_.character += units_in(sources_.text_of({last_offset_, offset}));
  last_offset_ = offset;
  return last_position_;
}

const std::string& Encoder::uri(Span span) { return file(sources_.file_id_of(span)).uri; }

json::Object Encoder::range(Span span) {
  if (!span.valid()) return encode({}, {});
  const Position start = position(span.begin);
  return encode(start, position(std::max(span.begin, span.end)));
}

json::Object Encoder::location(Span span) { return json::Object{{"uri", uri(span)}, {"range", range(span)}}; }

json::Object Encoder::edit(Span span, llvm::StringRef replacement) {
  const std::string* open = file(sources_.file_id_of(span)).open_text;
  const bool needs_line_ends = open != nullptr && replacement.contains('\n');
  return json::Object{
      {"range", range(span)},
      {"newText", text(needs_line_ends ? tool::with_line_endings_of(*open, 0, replacement) : replacement.str())}};
}

json::Object Encoder::workspace_edit(llvm::ArrayRef<TextEdit> edits) {
  json::Object changes;
  for (const TextEdit& each : edits) {
    changes.try_emplace(uri(each.span), json::Array())
        .first->second.getAsArray()
        ->push_back(edit(each.span, each.text));
  }
  return json::Object{{"changes", std::move(changes)}};
}

json::Object Encoder::diagnostic(const Diagnostic& diagnostic) {
  const auto severity =
      diagnostic.severity == Severity::error ? DiagnosticSeverity::error : DiagnosticSeverity::warning;
  json::Object encoded{{"range", range(diagnostic.primary.span)},
                       {"severity", static_cast<int>(severity)},
                       {"code", code_text(diagnostic.code)},
                       {"source", "dz"},
                       {"message", text(message_of(diagnostic))}};
  json::Array related;
  for (const Label& label : diagnostic.secondary) {
    if (label.span.valid())
      related.push_back(json::Object{{"location", location(label.span)}, {"message", text(label.message)}});
  }
  if (!related.empty()) encoded["relatedInformation"] = std::move(related);
  if (llvm::is_contained({Code::UnusedLocal, Code::UnusedImport, Code::UnusedDependency}, diagnostic.code)) {
    encoded["tags"] = json::Array{static_cast<int>(DiagnosticTag::unnecessary)};
  } else if (diagnostic.code == Code::Deprecated) {
    encoded["tags"] = json::Array{static_cast<int>(DiagnosticTag::deprecated)};
  }
  return encoded;
}

}  // namespace dz::lsp
