#include "toolchain/lsp/documents.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/files.h"

namespace dz::lsp {
namespace {

size_t units_starting_at(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  if ((value & 0xC0U) == 0x80U) return 0;
  return value >= 0xF0U ? 2 : 1;
}

// A line ends in LF, CR LF or CR.
size_t offset_of(llvm::StringRef text, Position position) {
  const auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };
  llvm::StringRef rest = text;
  for (uint32_t line = 0; line < position.line && !rest.empty(); ++line) {
    rest = rest.drop_until(ends_line);
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
  }
  return text.size() - rest.size() + bytes_of_units(rest.take_until(ends_line), position.character);
}

std::string unescaped(llvm::StringRef text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && llvm::isHexDigit(text[at + 1]) && llvm::isHexDigit(text[at + 2]);
    bytes += is_escape ? static_cast<char>(llvm::hexFromNibbles(text[at + 1], text[at + 2])) : text[at];
    if (is_escape) at += 2;
  }
  return bytes;
}

std::string escaped(llvm::StringRef path) {
  std::string text;
  for (const char byte : path) {
    const bool is_plain = llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte);
    text += is_plain ? std::string(1, byte) : "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return text;
}

}  // namespace

size_t bytes_of_units(llvm::StringRef line, size_t units) {
  for (size_t at = 0; at < line.size(); ++at) {
    if (units_starting_at(line[at]) > units) return at;
    units -= units_starting_at(line[at]);
  }
  return line.size();
}

size_t units_in(llvm::StringRef text) {
  size_t units = 0;
  for (const char byte : text) units += units_starting_at(byte);
  return units;
}

std::string real_path(const std::string& path) {
  llvm::ErrorOr<std::string> real = path.starts_with('/') ? tool::canonical(path) : path;
  return real ? *real : path;
}

std::string path_of(llvm::StringRef uri) {
  llvm::StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:")) return uri.str();
  if (rest.consume_front("//")) rest.consume_front("localhost");
  const std::string path = unescaped(rest);
  if (!path.starts_with('/') || llvm::is_contained(path, '\0')) return uri.str();
  if (llvm::ErrorOr<std::string> real = tool::canonical(path)) return std::move(*real);
  // It may not have been saved yet.
  const llvm::ErrorOr<std::string> folder = tool::canonical(llvm::sys::path::parent_path(path));
  return folder ? tool::join_path(*folder, llvm::sys::path::filename(path)) : path;
}

void Documents::open(const std::string& path, std::string uri, std::string text, int64_t version) {
  texts_[path] = std::move(text);
  open_[path] = {std::move(uri), version};
}

void Documents::replace(const std::string& path, std::optional<std::pair<Position, Position>> range,
                        llvm::StringRef text) {
  std::string& whole = texts_.at(path);
  const size_t begin = range ? offset_of(whole, range->first) : 0;
  const size_t end = range ? std::max(begin, offset_of(whole, range->second)) : whole.size();
  whole.replace(begin, end - begin, text);
}

void Documents::close(const std::string& path) {
  texts_.erase(path);
  open_.erase(path);
}

const std::string* Documents::text(const std::string& path) const {
  const auto found = texts_.find(path);
  return found == texts_.end() ? nullptr : &found->second;
}

std::optional<int64_t> Documents::version(const std::string& path) const {
  const auto found = open_.find(path);
  return found == open_.end() ? std::nullopt : std::optional(found->second.version);
}

std::string Documents::uri_of(const std::string& path) const {
  if (const auto found = open_.find(path); found != open_.end()) return found->second.uri;
  if (!path.starts_with('/')) return path;
  for (const auto& [folder, uri] : folders_) {
    if (path.starts_with(folder + "/")) return uri + escaped(llvm::StringRef(path).drop_front(folder.size()));
  }
  return "file://" + escaped(path);
}

}  // namespace dz::lsp
