#include "toolchain/rewrite/user_files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>

#include "toolchain/host/files.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

// A new version, complete and beside the file that it is to replace.
struct Staged {
  explicit Staged(std::string real_path) : target(std::move(real_path)), temporary(temporary_beside(target)) {}

  std::string target;
  host::Unfinished temporary;
};

llvm::Error stage(const Replacement& replacement, std::deque<Staged>& all) {
  if (llvm::Error error = check_replaceable(replacement.path)) return error;
  const llvm::ErrorOr<std::string> real = canonical(replacement.path);
  if (!real) return file_error("write", replacement.path, real.getError());
  const std::string& temporary = all.emplace_back(*real).temporary.path();
  std::error_code error = create_file(temporary, replacement.new_bytes);
  if (!error) error = host::copy_access(*real, temporary);
  if (error) return file_error("write", replacement.path, error);

  const llvm::ErrorOr<host::FileContent> now = host::read_file(*real);
  if (now && now->bytes == replacement.old_bytes) return llvm::Error::success();
  return changed_meanwhile(replacement.path);
}

llvm::StringRef line_ending_at(llvm::StringRef bytes, size_t offset) {
  size_t at = bytes.find_first_of("\r\n", offset);
  if (at == llvm::StringRef::npos) at = bytes.find_last_of("\r\n");
  if (at == llvm::StringRef::npos) return "\n";
  if (at > 0 && bytes.substr(at - 1).starts_with("\r\n")) --at;
  return bytes.substr(at, bytes.substr(at).starts_with("\r\n") ? 2 : 1);
}

}  // namespace

llvm::Error check_replaceable(const std::string& path) {
  const llvm::ErrorOr<std::string> real = canonical(path);
  std::error_code error = real ? fs::access(*real, fs::AccessMode::Write) : real.getError();
  if (!error) error = fs::access(llvm::sys::path::parent_path(*real), fs::AccessMode::Write);
  return error ? file_error("write", path, error) : llvm::Error::success();
}

llvm::Error changed_meanwhile(llvm::StringRef path) {
  return llvm::createStringError("`" + path + "` was changed while `dz` was at work, so it is left as it is");
}

llvm::Error replace_files(llvm::ArrayRef<Replacement> replacements) {
  std::deque<Staged> all;
  const llvm::scope_exit clean_up([&] {
    for (const Staged& staged : all) remove_path(staged.temporary.path());
  });
  for (const Replacement& replacement : replacements) {
    if (llvm::Error error = stage(replacement, all)) return error;
  }
  for (; !all.empty(); all.pop_front()) {
    const Staged& staged = all.front();
    if (const std::error_code error = fs::rename(staged.temporary.path(), staged.target)) {
      return file_error("write", staged.target, error);
    }
  }
  return llvm::Error::success();
}

std::string with_line_endings_of(llvm::StringRef bytes, size_t offset, llvm::StringRef text) {
  const llvm::StringRef ending = line_ending_at(bytes, offset);
  if (ending == "\n") return text.str();
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  return llvm::join(lines, ending);
}

}  // namespace dz::tool
