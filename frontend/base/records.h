// What one build leaves for the next. The frontend makes and reads records as bytes; its host only stores them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dz {

struct RecordReader {
  // Covers all that affects the output and is not in the ProgramInput: the compiler itself, and the emit options.
  std::string context;
  // Called from several threads. Records that are missing, damaged or from another context count as none.
  std::function<std::optional<std::string>(llvm::StringRef name)> read;
};

struct Record {
  std::string name;  // usable as a file name
  std::string bytes;
};

struct RecordUpdate {
  std::vector<Record> changed;     // to be stored in this order
  std::vector<std::string> names;  // of all that are still wanted
};

}  // namespace dz
