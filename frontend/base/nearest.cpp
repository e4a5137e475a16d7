#include "frontend/base/nearest.h"

namespace dz {

void Nearest::offer(llvm::StringRef candidate) {
  constexpr size_t longest_compared = 64;
  if (written_.size() > longest_compared || candidate == written_) return;
  const auto limit = static_cast<unsigned>(std::min<size_t>((written_.size() + 1) / 3, 3));
  const std::pair rank{written_.edit_distance_insensitive(candidate, true, limit + 1), candidate};
  if (rank.first <= limit && (!best_ || rank < *best_)) best_ = rank;
}

bool Nearest::suggest(Diagnostic& diagnostic, Span written) const {
  if (!best_) return false;
  diagnostic.help(llvm::formatv("did you mean `{0}`?", best_->second))
      .suggest({llvm::formatv("change it to `{0}`", best_->second), false, {{written, best_->second.str()}}});
  return true;
}

}  // namespace dz
