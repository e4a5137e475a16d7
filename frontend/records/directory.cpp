#include "frontend/records/directory.h"

#include <llvm/ADT/DenseSet.h>

namespace dz::records {

std::string Directory::encode(llvm::ArrayRef<ModuleItem> items, llvm::ArrayRef<uint32_t> homes) {
  std::vector<std::pair<NameHash, uint32_t>> entries;
  for (const auto [names, home] : llvm::zip_equal(names_that_reach(items), homes)) {
    for (const NameHash name : names) entries.emplace_back(name, home);
  }
  llvm::sort(entries);
  entries.erase(llvm::unique(entries), entries.end());
  std::string bytes;
  for (const auto& [name, file] : entries) ByteWriter(bytes).put(name).put(file);
  return bytes;
}

Directory::Directory(llvm::StringRef bytes)
    : entries_(reinterpret_cast<const Entry*>(bytes.data()), bytes.size() / sizeof(Entry)) {}

void Directory::follow(NameSet words, llvm::function_ref<NameSet(uint32_t)> declared_words,
                       llvm::BitVector& reached) const {
  const auto name_of = [](const Entry& entry) { return NameHash{entry.name.value()}; };
  for (llvm::DenseSet<NameHash> seen; !words.empty();) {
    const NameHash word = words.back();
    words.pop_back();
    if (!seen.insert(word).second) continue;
    for (const Entry& entry : std::ranges::equal_range(entries_, word, {}, name_of)) {
      if (reached.test(entry.file)) continue;
      reached.set(entry.file);
      llvm::append_range(words, declared_words(entry.file));
    }
  }
}

NameSet words_of_manifests(const ProgramInput& input) {
  NameSet words = words_in("main");
  for (const ModuleInput& module : input.modules) {
    for (const NameChoiceInput& choice : module.names) llvm::append_range(words, words_in(choice.name));
  }
  return words;
}

}  // namespace dz::records
