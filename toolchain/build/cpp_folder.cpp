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

// Generated code names `std` from the install's root, and a debugger must be able to open it.
emit::File with_whole_paths(emit::File file, const Install& install) {
  const std::string named = " \"" + std_in_install.str();
  if (!llvm::StringRef(file.text).contains(named)) return file;
  std::string text;
  llvm::raw_string_ostream out(text);
  for (llvm::StringRef rest = file.text; !rest.empty();) {
    const llvm::StringRef line = rest.take_front(std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest = rest.drop_front(line.size());
    const size_t quote = line.starts_with("#line ") ? line.find(" \"") : llvm::StringRef::npos;
    if (line.substr(quote).starts_with(named)) {
      (out << line.take_front(quote + 2)).write_escaped(install.root) << "/" << line.drop_front(quote + 2);
    } else {
      out << line;
    }
  }
  file.text = std::move(text);
  return file;
}

}  // namespace

bool is_generated(llvm::StringRef name) {
  return llvm::is_contained({".h", ".cpp", ".tmp"}, llvm::sys::path::extension(name));
}

llvm::Expected<size_t> write_cpp_folder(const std::string& folder, const emit::Output& output,
                                        llvm::ArrayRef<emit::File> runtime, const std::string& versions_path,
                                        const Workshop& workshop) {
  FileLog& log = workshop.log;
  if (llvm::Error error = claim_folder(folder)) return error;
  size_t written = 0;
  llvm::StringSet<> names;
  const auto write = [&](const emit::File& file) -> llvm::Error {
    const std::string path = join_path(folder, file.name);
    llvm::Expected<bool> changed = write_if_changed(path, file.text, write_disposable);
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
      const emit::File file = with_whole_paths(output.file(i), workshop.install);
      if (llvm::Error error = write(file)) return error;
      line = voucher(version, file.text);
    }
    new_note += line + '\n';
  }
  if (!versions_path.empty()) {
    if (llvm::Error error = write_if_changed(versions_path, new_note, write_disposable).takeError()) return error;
  }

  remove_all_except(folder, [&](llvm::StringRef name) { return names.contains(name) || !is_generated(name); });
  log.watch(folder);
  return written;
}

}  // namespace dz::tool
