// The records of a program: one for each source file, and an index that names them with their checksums.
// The index is stored last, so a build that is cut short leaves either the old set or one that is seen to be damaged.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "frontend/base/bytes.h"
#include "frontend/base/input.h"
#include "frontend/base/records.h"

namespace dz::records {

// The parts of a file's record. Each stage reads its own.
struct Sections {
  Hash source = 0;  // of the file's text and context
  Hash pieces_version = 0;
  llvm::StringRef bodies;
  llvm::StringRef outline;
  llvm::StringRef macros;  // their outline; empty if there are none
  llvm::StringRef findings;
  llvm::StringRef pieces;
};

struct Stored {
  std::string name;
  ModuleId module = ModuleId::none;
  Hash checksum = 0;
  FileId file = FileId::none;  // none if it has left the program
  llvm::StringRef bytes{};
  Sections sections{};
};

class Archive {
 public:
  // Unless every record is whole and was made for the same context and modules, it has only those that come with `std`.
  Archive(const RecordReader& reader, const Sources& sources, const ProgramInput& input, const Host& host);

  llvm::ArrayRef<Stored> stored() const { return stored_; }
  const Stored* of(FileId file) const { return by_file_[file]; }
  // As directory.h has it, for the stored files.
  llvm::StringRef directory() const { return directory_; }
  // What `emit` kept that belongs to no file.
  llvm::StringRef rest() const { return rest_; }

  // `record` gives a file's new record, or nothing if its old one stands.
  RecordUpdate update(llvm::function_ref<std::optional<std::string>(FileId)> record, llvm::StringRef directory,
                      llvm::StringRef rest) const;
  static std::string encode(const Sections& sections);

 private:
  bool load(llvm::StringRef index, Hash key, const RecordReader& reader, const Host& host);
  std::string name_of(ModuleId module, FileId file) const;

  const Sources& sources_;
  const ProgramInput& input_;
  Hash key_;
  std::unique_ptr<llvm::MemoryBuffer> index_;
  llvm::StringMap<llvm::StringRef> of_std_;  // by name
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> own_bytes_;
  llvm::StringRef directory_;
  llvm::StringRef rest_;
  std::vector<Stored> stored_;
  Store<FileId, const Stored*> by_file_;
};

}  // namespace dz::records
