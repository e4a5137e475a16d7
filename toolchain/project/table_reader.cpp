#include "toolchain/project/table_reader.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::tool {

using Kind = TomlValue::Kind;

bool expect_kind(const TomlValue& value, Kind kind, Diagnostics& diagnostics) {
  if (value.kind == kind) return true;
  constexpr std::array<llvm::StringRef, 4> kinds = {"a string", "`true` or `false`", "an array of strings", "a table"};
  const std::string subject = value.key.empty() ? "each item" : "`" + value.key + "`";
  diagnostics.error(Code::ManifestBadValue, value.span, "{0} must be {1}", subject, kinds[static_cast<size_t>(kind)]);
  return false;
}

const TomlValue* TableReader::any(llvm::StringRef key) {
  known_.push_back(key);
  return table_.find(key);
}

const TomlValue* TableReader::get(llvm::StringRef key, Kind kind) {
  const TomlValue* value = any(key);
  return value && expect_kind(*value, kind, diagnostics_) ? value : nullptr;
}

std::optional<Written> TableReader::string(llvm::StringRef key) {
  const TomlValue* value = get(key, Kind::string);
  if (!value) return std::nullopt;
  if (llvm::StringRef(value->string).contains('\0')) {
    diagnostics_.error(Code::ManifestBadValue, value->span, "`{0}` must not hold a zero character", key);
    return std::nullopt;
  }
  return Written{value->string, value->span};
}

std::optional<std::vector<Written>> TableReader::strings(llvm::StringRef key) {
  const TomlValue* array = get(key, Kind::array);
  if (!array) return std::nullopt;
  std::vector<Written> items;
  for (const TomlValue& item : array->items) {
    if (expect_kind(item, Kind::string, diagnostics_)) items.push_back({item.string, item.span});
  }
  if (items.size() != array->items.size()) return std::nullopt;
  return items;
}

bool TableReader::boolean(llvm::StringRef key) {
  const TomlValue* value = get(key, Kind::boolean);
  return value && value->boolean;
}

std::optional<size_t> TableReader::choice(llvm::StringRef key, llvm::ArrayRef<llvm::StringRef> choices) {
  const std::optional<Written> value = string(key);
  if (!value) return std::nullopt;
  if (const auto* found = llvm::find(choices, value->text); found != choices.end()) return found - choices.begin();
  diagnostics_.error(Code::ManifestBadValue, value->span, "`{0}` cannot be \"{1}\"", key, value->text)
      .help("write one of \"" + llvm::join(choices, "\", \"") + "\"");
  return std::nullopt;
}

llvm::ArrayRef<TomlValue> TableReader::members_of(llvm::StringRef key) {
  const TomlValue* found = table(key);
  return found ? llvm::ArrayRef(found->items) : llvm::ArrayRef<TomlValue>();
}

void TableReader::for_each_platform(llvm::function_ref<void(const TomlValue& section, TableReader& reader)> read) {
  for (const TomlValue& section : members_of("target")) {
    if (!llvm::is_contained({"windows", "linux", "macos", "web"}, section.key)) {
      diagnostics_.error(Code::ManifestBadValue, section.key_span, "there is no platform `{0}`", section.key)
          .help("write one of `windows`, `linux`, `macos` and `web`");
    } else if (expect_kind(section, Kind::table, diagnostics_)) {
      TableReader reader(section, diagnostics_);
      read(section, reader);
      reader.report_unknown_keys();
    }
  }
}

void TableReader::require(llvm::StringRef key, llvm::StringRef example) {
  if (table_.find(key)) return;
  const std::string message = table_.key.empty() ? llvm::formatv("the manifest has no `[{0}]` table", key).str()
                                                 : llvm::formatv("`[{0}]` has no `{1}`", table_.key, key).str();
  const Span where = table_.key.empty() ? Span{table_.span.begin, table_.span.begin} : table_.key_span;
  diagnostics_.add(Code::ManifestMissingKey, Severity::error, where, message).help(("add " + example).str());
}

void TableReader::report_unknown_keys() {
  constexpr unsigned max_typos = 2;
  for (const TomlValue& member : table_.items) {
    if (llvm::is_contained(known_, member.key)) continue;
    Diagnostic& warning = diagnostics_.warning(Code::ManifestBadValue, member.key_span, "unknown {0} `{1}`",
                                               member.kind == Kind::table ? "table" : "key", member.key);
    warning.label("ignored");
    const auto distance = [&](llvm::StringRef key) { return key.edit_distance(member.key, true, max_typos); };
    const llvm::StringRef nearest = std::ranges::min(known_, {}, distance);
    if (distance(nearest) <= max_typos) warning.help(("did you mean `" + nearest + "`?").str());
  }
}

}  // namespace dz::tool
