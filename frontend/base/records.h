// What one build leaves for the next. The frontend makes and reads records as bytes; its host only stores them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "frontend/base/bytes.h"

namespace dz {

struct RecordReader {
  // Covers all that affects the output and is not in the ProgramInput: the compiler itself, and the emit options.
  std::string context;
  // Called from several threads. Null if it is missing; one that is damaged or from another context counts as that.
  std::function<std::unique_ptr<llvm::MemoryBuffer>(llvm::StringRef name)> read;
  // The records of `std` alone, as `bundle` packs them. They serve a program that has none of its own, if they were
  // made for the same context and files.
  llvm::StringRef of_std{};
  // Whether the analysis may leave out the files that no edited one depends on. Its program is then not whole, and
  // serves only to generate the code of `main`.
  bool allows_setting_aside = false;
};

struct Record {
  std::string name;  // usable as a file name
  std::string bytes;
};

struct RecordUpdate {
  std::vector<Record> changed;     // to be stored in this order
  std::vector<std::string> names;  // of all that are still wanted
};

// All the records of an analysis that had none before, as one.
inline std::string bundle(const RecordUpdate& update) {
  std::string bytes;
  for (const Record& record : update.changed) ByteWriter(bytes).put_text(record.name).put_text(record.bytes);
  std::string checked;
  ByteWriter(checked).put(hash_of(bytes));
  return checked + bytes;
}

}  // namespace dz
