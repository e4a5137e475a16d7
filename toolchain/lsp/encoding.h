// Between the frontend's offsets and the protocol's positions.
#pragma once

#include "frontend/base/diagnostics.h"
#include "toolchain/lsp/documents.h"
#include "toolchain/lsp/transport.h"

namespace dz::lsp {

// Nothing unless it has the protocol's form.
std::optional<Position> decode_position(const json::Value* value);
std::optional<std::pair<Position, Position>> decode_range(const json::Value* value);

json::Object encode(Position position);
json::Object encode(Position start, Position end);
json::Object markdown(llvm::StringRef value);

// For one state of some sources.
class Encoder {
 public:
  Encoder(const Sources& sources, const Documents& documents) : sources_(sources), documents_(documents) {}

  // What is past the end of a line or of the file means that end.
  uint32_t offset(FileId id, Position position);
  Position position(uint32_t offset);
  const std::string& uri(Span span);

  json::Object range(Span span);
  json::Object location(Span span);
  // With the line ends that the document has.
  json::Object edit(Span span, llvm::StringRef replacement);
  json::Object workspace_edit(llvm::ArrayRef<TextEdit> edits);
  json::Object diagnostic(const Diagnostic& diagnostic);

 private:
  struct File {
    std::string uri;
    const std::string* open_text = nullptr;
    bool shows_mark = false;  // the editor's text has a byte-order mark, which a source does not keep
  };

  const File& file(FileId id);

  const Sources& sources_;
  const Documents& documents_;
  std::map<FileId, File> files_;
  // Positions are mostly asked for in order, so a long line need not be counted from its start each time.
  uint32_t last_offset_ = 0;
  Position last_position_;
};

}  // namespace dz::lsp
