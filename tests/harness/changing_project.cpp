#include "tests/harness/changing_project.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

#include "tests/harness/sandbox.h"

namespace dz::test {
namespace {

// Empty parts are kept.
Words cut(llvm::StringRef text, llvm::StringRef separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, separator);
  return {parts.begin(), parts.end()};
}

}  // namespace

ChangingProject::ChangingProject(uint32_t seed) : random_(seed) {
  const std::filesystem::path root = repository() / "tests/edits";
  const std::set<std::filesystem::path> paths{std::filesystem::recursive_directory_iterator(root), {}};
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".dz") continue;
    File file{path.parent_path().lexically_relative(root), path.filename(), {}};
    const std::string text = "\n\n" + read_text(path);
    for (llvm::StringRef rest = text; !rest.empty();) {
      const auto [fixed, choice] = rest.split("«");
      for (const auto [i, paragraph] : llvm::enumerate(cut(fixed, "\n\n"))) {
        if (i != 0) file.parts.push_back({{"\n\n", "\n\n\n", "\n// moved\n\n\n"}});
        file.parts.push_back({{paragraph}});
      }
      file.parts.push_back({cut(choice.split("»").first, "¦")});
      rest = choice.split("»").second;
    }
    files_.push_back(std::move(file));
  }
}

std::string ChangingProject::edit() {
  std::string done = edit_once();
  while (below(4) == 0) done += "; " + edit_once();
  return done;
}

std::string ChangingProject::edit_once() {
  while (true) {
    File& file = files_[below(files_.size())];
    const size_t kind = below(200);
    if (kind == 0) {
      traces_ = !traces_;
      return "turn the flag";
    }
    if (kind <= 2) {
      file.is_renamed = !file.is_renamed;
      return "rename " + file.name;
    }
    if (kind <= 12 && file.name.starts_with("optional")) {
      file.is_present = !file.is_present;
      return "add or remove " + file.name;
    }
    // Each choice in the project is as likely as any other.
    const size_t most_parts =
        std::ranges::max(files_, {}, [](const File& each) { return each.parts.size(); }).parts.size();
    const size_t index = below(most_parts);
    if (index >= file.parts.size() || file.parts[index].alternatives.size() < 2) continue;
    Part& part = file.parts[index];
    part.chosen = (part.chosen + 1 + below(part.alternatives.size() - 1)) % part.alternatives.size();
    return "in " + file.name + ", part " + std::to_string(index) + " becomes `" + part.alternatives[part.chosen] + "`";
  }
}

std::map<std::string, std::string> ChangingProject::files() const {
  std::map<std::string, std::string> texts;
  for (const File& file : files_) {
    if (!file.is_present) continue;
    std::string& text = texts[file.folder + (file.is_renamed ? "/a_" : "/") + file.name];
    for (const Part& part : file.parts) text += part.alternatives[part.chosen];
  }
  return texts;
}

}  // namespace dz::test
