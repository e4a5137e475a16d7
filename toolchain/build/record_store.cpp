#include "toolchain/build/record_store.h"

#include <llvm/ADT/StringSet.h>

#include <algorithm>

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// Copying the records of a large program would take a tenth of a rebuild.
std::unique_ptr<llvm::MemoryBuffer> mapped(const std::string& path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file ? std::move(*file) : nullptr;
}

void keep_latest_contexts(const std::string& folder) {
  constexpr size_t most_contexts = 4;
  std::vector<std::pair<int64_t, std::string>> contexts;
  for (const std::string& name : names_in(folder)) {
    std::string path = join_path(folder, name);
    const llvm::ErrorOr<host::FileIdentity> identity = host::identify(path);
    contexts.emplace_back(identity ? identity->modified_ns : 0, std::move(path));
  }
  std::ranges::sort(contexts, std::greater());
  for (size_t i = most_contexts; i < contexts.size(); ++i) remove_path(contexts[i].second);
}

}  // namespace

RecordStore::RecordStore(const BuildFolder& build, const Digest& context, const std::string& of_std)
    : all_(join_path(build.objects(), folder_name)), folder_(join_path(all_, context)), of_std_(mapped(of_std)) {
  reader_.context = context;
  if (of_std_) reader_.of_std = of_std_->getBuffer();
  reader_.read = [folder = folder_](llvm::StringRef name) { return mapped(join_path(folder, name)); };
}

std::string RecordStore::path_of(llvm::StringRef name) const { return join_path(folder_, name); }

llvm::Error RecordStore::open() const {
  if (llvm::Error error = claim_folder(all_)) return error;
  return claim_folder(folder_);
}

llvm::Error RecordStore::write(const RecordUpdate& update, llvm::StringRef also_keep) const {
  for (const Record& record : update.changed) {
    if (llvm::Error error = write_disposable(path_of(record.name), record.bytes)) return error;
  }
  const llvm::StringSet<> names(llvm::from_range, update.names);
  remove_all_except(folder_, [&](llvm::StringRef name) { return names.contains(name) || name == also_keep; });
  keep_latest_contexts(all_);
  host::touch(folder_);
  return llvm::Error::success();
}

}  // namespace dz::tool
