// Unpacks the archives that packaging/release makes: the installer's payload, and the packed targets.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>

namespace dz::tool {

// The fault is in the archive, and not in the place where it is unpacked.
class DamagedArchive : public llvm::ErrorInfo<DamagedArchive> {
 public:
  static inline char ID = 0;  // the name that llvm::ErrorInfo looks for

  explicit DamagedArchive(std::string cause) : cause_(std::move(cause)) {}
  void log(llvm::raw_ostream& out) const override { out << cause_; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

 private:
  std::string cause_;
};

// Is told how many bytes of the archive are done, by one thread at a time. False stops the unpacking.
using UnpackProgress = llvm::function_ref<bool(size_t done)>;

// Gives the folder in which the files of another top folder are.
using NeighbourFinder = llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef top)>;

// `archive` is a tar file with one top folder, whose contents go into `folder`. That must not exist, and is not left
// behind after an error. Nothing is written outside it. A hard link names a file of a neighbour, and becomes a copy.
//
// The tar file is compressed as one or more zstd frames, each of whole entries and with a checksum. They are unpacked
// side by side.
llvm::Error unpack(llvm::StringRef archive, const std::string& folder, UnpackProgress progress,
                   NeighbourFinder find_neighbour = nullptr);

}  // namespace dz::tool
