// Takes typed values out of one table of a manifest, and reports those that are wrong, missing or unknown.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "toolchain/project/manifest.h"
#include "toolchain/project/toml.h"

namespace dz::tool {

// Whether `value` is of this kind. Reports it if not.
bool expect_kind(const TomlValue& value, TomlValue::Kind kind, Diagnostics& diagnostics);

// Each getter gives nothing for a key that is absent, or whose value it has reported.
class TableReader {
 public:
  TableReader(const TomlValue& table, Diagnostics& diagnostics) : table_(table), diagnostics_(diagnostics) {}

  const TomlValue* any(llvm::StringRef key);
  const TomlValue* get(llvm::StringRef key, TomlValue::Kind kind);
  const TomlValue* table(llvm::StringRef key) { return get(key, TomlValue::Kind::table); }
  llvm::ArrayRef<TomlValue> members_of(llvm::StringRef key);
  std::optional<Written> string(llvm::StringRef key);
  std::optional<std::vector<Written>> strings(llvm::StringRef key);
  bool boolean(llvm::StringRef key);
  // The position of the value among `choices`.
  std::optional<size_t> choice(llvm::StringRef key, llvm::ArrayRef<llvm::StringRef> choices);

  // Each `target.<os>` section of the table, whatever the build's target.
  void for_each_platform(llvm::function_ref<void(const TomlValue& section, TableReader& reader)> read);

  void require(llvm::StringRef key, llvm::StringRef example);
  // Warns about each key that no getter was asked for.
  void report_unknown_keys();

 private:
  const TomlValue& table_;
  Diagnostics& diagnostics_;
  llvm::SmallVector<llvm::StringRef, 12> known_;
};

}  // namespace dz::tool
