// Where the frontend's records are kept between builds: a folder for each of the last few contexts, so that going back
// to another mode finds its records as it left them.
#pragma once

#include "frontend/base/records.h"
#include "toolchain/build/build_folder.h"

namespace dz::tool {

class RecordStore {
 public:
  // The folder that holds all of them, inside `build/obj/dz`.
  static constexpr llvm::StringLiteral folder_name = "records";

  // `of_std` is the path of the records that come with the install.
  RecordStore(const BuildFolder& build, const Digest& context, const std::string& of_std);

  const RecordReader& reader() const { return reader_; }
  void allow_setting_aside() { reader_.allows_setting_aside = true; }
  // For the toolchain's own notes about this context.
  std::string path_of(llvm::StringRef name) const;
  llvm::Error open() const;
  llvm::Error write(const RecordUpdate& update, llvm::StringRef also_keep) const;

 private:
  std::string all_;
  std::string folder_;
  std::unique_ptr<llvm::MemoryBuffer> of_std_;
  RecordReader reader_;
};

}  // namespace dz::tool
