#include "toolchain/build/preambles.h"

#include <llvm/ADT/StringExtras.h>

#include "toolchain/build/object_store.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// Units differ in their comments, which must not give each a header of its own.
std::string without_comments(llvm::StringRef preamble) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(preamble, '\n')) {
    if (!line.empty() && !line.starts_with("//")) text += line.str() + '\n';
  }
  return text;
}

}  // namespace

const Preambles::Precompiled* Preambles::find_or_make(llvm::StringRef preamble, const driver::Compiler& clang,
                                                      const Digest& flags) {
  return get(preamble, &clang, flags);
}

const Preambles::Precompiled* Preambles::find(llvm::StringRef preamble, const Digest& flags) {
  return get(preamble, nullptr, flags);
}

const Preambles::Precompiled* Preambles::get(llvm::StringRef preamble, const driver::Compiler* clang,
                                             const Digest& flags) {
  const std::string text = without_comments(preamble);
  const Digest key = Hasher().add("preamble").add(flags).add(text).finish();
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[{key, clang != nullptr}];
  lock.unlock();
  std::call_once(slot.once, [&] { slot.header = load(key, text, clang); });
  return slot.header ? &*slot.header : nullptr;
}

std::optional<Preambles::Precompiled> Preambles::load(const Digest& key, llvm::StringRef text,
                                                      const driver::Compiler* clang) const {
  const std::optional<std::string> folder = llvm::expectedToOptional(
      UserCache(workshop_.environment.cache_folder()).open_folder_or_spare(key, scratch_folder_));
  if (!folder) return std::nullopt;
  // Clang reads the source again when it uses the header.
  const std::string source = join_path(*folder, "dz-preamble.h");
  if (llvm::errorToBool(write_if_changed(source, text).takeError())) return std::nullopt;

  ObjectStore store(*folder, Inputs(workshop_.log));
  std::optional<std::string> path = store.find(key);
  if (!path && clang != nullptr) {
    const Timings::Task task(workshop_.timings, "precompile headers");
    workshop_.progress.explain("precompiling the headers that units share");
    driver::Compilation made = clang->precompile(source);
    if (made.outcome.status != driver::Outcome::Status::succeeded) return std::nullopt;
    CompiledObject header{std::move(made.object), std::move(made.files_read), "", std::move(made.files_missing)};
    header.forget_inputs_in(*folder);
    header.forget_inputs_in(workshop_.install.library_folder());
    path = llvm::expectedToOptional(store.add(key, header));
    store.remove_unused();
  }
  if (!path) return std::nullopt;
  return Precompiled{*path, ObjectStore::inputs_of(*path)};
}

}  // namespace dz::tool
