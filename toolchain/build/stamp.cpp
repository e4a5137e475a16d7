// A stamp is a sequence of fields, each ended by a zero byte: a checksum of the rest; then a path, an identity and a
// digest for each file; then an empty path. The warnings follow.
#include "toolchain/build/stamp.h"

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

llvm::StringRef take_field(llvm::StringRef& text) {
  llvm::StringRef field;
  std::tie(field, text) = text.split('\0');
  return field;
}

}  // namespace

std::optional<std::string> check_stamp(const std::string& path, FileLog* log) {
  const llvm::ErrorOr<host::FileContent> stamp = host::read_file(path);
  if (!stamp) return std::nullopt;
  llvm::StringRef rest = stamp->bytes;
  if (const llvm::StringRef checksum = take_field(rest); checksum != digest_of(rest)) return std::nullopt;

  // Reading a file costs far more than asking for its identity, so all identities are compared first.
  FileLog now;
  std::vector<std::pair<std::string, FileLog::Entry>> recent;
  for (std::string file; !(file = take_field(rest)).empty();) {
    const llvm::StringRef identity = take_field(rest);
    const llvm::StringRef content = take_field(rest);
    if (content == FileLog::absent) {
      if (!now.is_absent(file)) return std::nullopt;
      continue;
    }
    if (identity.empty() || (content.empty() ? now.watch(file) : FileLog().watch(file)) != identity)
      return std::nullopt;
    if (!content.empty()) recent.emplace_back(file, FileLog::Entry{identity.str(), content.str()});
  }
  bool has_aged = false;
  for (const auto& [file, then] : recent) {
    if (now.digest(file) != then.content) return std::nullopt;
    const FileLog::Entry& entry = now.entries().at(file);
    if (entry.identity != then.identity) return std::nullopt;
    has_aged |= entry.content != then.content;
  }
  // Files that were too new for their times to be trusted need not be read next time. It is no loss if this fails.
  if (has_aged) llvm::consumeError(write_stamp(path, now, rest));
  if (log != nullptr) log->add_all(now);
  return rest.str();
}

llvm::Error write_stamp(const std::string& path, const FileLog& log, llvm::StringRef warnings) {
  std::string text;
  for (const auto& [file, entry] : log.entries()) text += file + '\0' + entry.identity + '\0' + entry.content + '\0';
  text += '\0';
  text += warnings;
  return write_disposable(path, digest_of(text) + '\0' + text);
}

}  // namespace dz::tool
