#include "toolchain/build/cpp_folder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// One line of the note. It vouches for these bytes as that version of that file.
Digest voucher(const emit::FileVersion& version, llvm::StringRef bytes) {
  return Hasher().add(version.name).add(version.version).add(digest_of(bytes)).finish();
}

}  // namespace

bool is_generated(llvm::StringRef name) {
  return llvm::is_contained({".h", ".cpp", ".tmp"}, llvm::sys::path::extension(name));
}

llvm::Expected<size_t> write_cpp_folder(const std::string& folder, const emit::Output& output,
                                        llvm::ArrayRef<emit::File> runtime, const std::string& versions_path,
                                        FileLog& log) {
  if (llvm::Error error = claim_folder(folder)) return error;
  size_t written = 0;
  llvm::StringSet<> names;
  const auto write = [&](const emit::File& file) -> llvm::Error {
    const std::string path = join_path(folder, file.name);
    llvm::Expected<bool> changed = write_if_changed(path, file.text);
    if (!changed) return changed.takeError();
    if (*changed) ++written;
    log.add(path, file.text);
    names.insert(file.name);
    return llvm::Error::success();
  };
  for (const emit::File& file : runtime) {
    if (llvm::Error error = write(file)) return error;
  }

  const llvm::ErrorOr<host::FileContent> note = host::read_file(versions_path);
  const llvm::StringSet<> vouched(llvm::from_range, llvm::split(note ? llvm::StringRef(note->bytes) : "", '\n'));
  std::string new_note;
  for (const auto [i, version] : llvm::enumerate(output.file_versions())) {
    const std::string path = join_path(folder, version.name);
    const llvm::ErrorOr<host::FileContent> existing = note ? host::read_file(path) : note.getError();
    Digest line = existing ? voucher(version, existing->bytes) : "";
    if (existing && vouched.contains(line)) {
      log.add(path, *existing);
      names.insert(version.name);
    } else {
      const emit::File file = output.file(i);
      if (llvm::Error error = write(file)) return error;
      line = voucher(version, file.text);
    }
    new_note += line + '\n';
  }
  if (!versions_path.empty()) {
    if (llvm::Error error = write_if_changed(versions_path, new_note).takeError()) return error;
  }

  remove_all_except(folder, [&](llvm::StringRef name) { return names.contains(name) || !is_generated(name); });
  log.watch(folder);
  return written;
}

}  // namespace dz::tool
