#include "toolchain/project/lock_file.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/syntax/encoding.h"
#include "toolchain/project/toml.h"

namespace dz::tool {
namespace {

// A file without the key `format` is of this one. A later format must have the key, so that it is never misread.
constexpr int64_t lock_format = 1;

const std::string* string_at(const TomlValue& table, llvm::StringRef key) {
  const TomlValue* value = table.find(key);
  return value && value->kind == TomlValue::Kind::string ? &value->string : nullptr;
}

void add_entry(const TomlValue& entry, Span where, LockedCommits& commits, Diagnostics& diagnostics) {
  const std::string* url = string_at(entry, "url");
  const std::string* version = string_at(entry, "version");
  const std::string* rev = string_at(entry, "rev");
  const std::string* hash = string_at(entry, "commit");
  if (!url || (version == nullptr) == (rev == nullptr) || !hash || !is_commit_hash(*hash)) return;
  const std::string commit = llvm::StringRef(*hash).lower();
  if (rev && llvm::StringRef(*rev).lower() != commit) return;

  const GitSource source{*url, {.is_rev = rev != nullptr, .text = rev ? *rev : *version}};
  if (commits.try_emplace(source, commit).first->second == commit) return;
  diagnostics.error(Code::LockOutdated, where, "`{0}` has two commits for {1}", lock_name, source.text())
      .help("delete the entry that is wrong");
}

// What a bad merge has left is still read, since an entry that is lost lets a moved tag in.
LockedCommits parse_lines(const SourceFile& file, Diagnostics& diagnostics) {
  LockedCommits commits;
  for (const llvm::StringRef line : llvm::split(file.text(), '\n')) {
    const llvm::StringRef entry = line.slice(line.find('{'), line.rfind('}') + 1);
    if (entry.empty() || line.ltrim().starts_with("#")) continue;
    Diagnostics ignored;
    const std::optional<TomlValue> document = parse_toml(SourceFile({}, "entry = " + entry.str(), 1), ignored);
    const auto begin = static_cast<uint32_t>(file.base() + (entry.data() - file.text().data()));
    const Span where{begin, static_cast<uint32_t>(begin + entry.size())};
    if (document) add_entry(document->items.front(), where, commits, diagnostics);
  }
  return commits;
}

std::string quoted(llvm::StringRef text) {
  std::string literal = "\"";
  for (const char byte : text) {
    if (llvm::isASCII(byte) && !llvm::isPrint(byte)) {
      literal += "\\u00" + llvm::utohexstr(byte, /*LowerCase=*/false, /*Width=*/2);
      continue;
    }
    if (byte == '"' || byte == '\\') literal += '\\';
    literal += byte;
  }
  return literal + '"';
}

}  // namespace

LockedCommits parse_lock(const SourceFile& file, Diagnostics& diagnostics) {
  // No line of such a file could be saved, and to go on without them would let every moved tag in.
  if (!syntax::wide_encoding_of(file.text()).empty()) syntax::check_encoding(file, Code::LockOutdated, diagnostics);
  Diagnostics ignored;
  const std::optional<TomlValue> document = parse_toml(file, ignored);
  if (!document) return parse_lines(file, diagnostics);
  LockedCommits commits;
  if (const TomlValue* format = document->find("format"); format && format->integer != lock_format) {
    diagnostics.error(Code::LockOutdated, format->span, "`{0}` is in a format that this `dz` does not know", lock_name)
        .help("use a later `dz`, or delete the file to choose every commit afresh");
  } else if (const TomlValue* entries = document->find("git")) {
    for (const TomlValue& entry : entries->items) add_entry(entry, entry.span, commits, diagnostics);
  }
  return commits;
}

std::string print_lock(const LockedCommits& commits) {
  std::string text = llvm::formatv(
      "# Written by `dz`, in format {0}. Commit this file. Delete an entry to look its tag up again.\ngit = [\n",
      lock_format);
  for (const auto& [source, commit] : commits) {
    text += "    { url = " + quoted(source.url) + ", " + source.pin.key().str() + " = " + quoted(source.pin.text) +
            ", commit = " + quoted(commit) + " },\n";
  }
  return text + "]\n";
}

}  // namespace dz::tool
