#include "toolchain/support/placeholders.h"

namespace dz::tool {

std::vector<std::string> filled_in(llvm::ArrayRef<std::string> words, llvm::ArrayRef<Placeholder> placeholders) {
  std::vector<std::string> texts;
  for (llvm::StringRef rest : words) {
    std::string& text = texts.emplace_back();
    while (!rest.empty()) {
      const auto* const found =
          llvm::find_if(placeholders, [&](const Placeholder& each) { return rest.starts_with(each.name); });
      const bool is_plain = found == placeholders.end();
      text += is_plain ? rest.take_front() : llvm::StringRef(found->value);
      rest = rest.drop_front(is_plain ? 1 : found->name.size());
    }
  }
  return texts;
}

}  // namespace dz::tool
