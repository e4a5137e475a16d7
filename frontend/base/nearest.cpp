#include "frontend/base/nearest.h"

namespace dz {
namespace {

// `nmae` for `name`, which is one slip though it takes two edits.
bool differ_by_a_swap(llvm::StringRef a, llvm::StringRef b) {
  if (a.size() != b.size()) return false;
  const size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  return at + 1 < a.size() && a[at] == b[at + 1] && a[at + 1] == b[at] && a.drop_front(at + 2) == b.drop_front(at + 2);
}

}  // namespace

void Nearest::offer(llvm::StringRef candidate) {
  constexpr size_t longest_compared = 64;
  if (written_.size() > longest_compared || candidate == written_) return;
  const auto limit = static_cast<unsigned>(std::min<size_t>((written_.size() + 1) / 3, 3));
  const unsigned distance =
      differ_by_a_swap(written_, candidate) ? 1 : written_.edit_distance_insensitive(candidate, true, limit + 1);
  const std::pair rank{distance, candidate};
  if (rank.first <= limit && (!best_ || rank < *best_)) best_ = rank;
}

bool Nearest::suggest(Diagnostic& diagnostic, Span written) const {
  if (!best_) return false;
  diagnostic.help(llvm::formatv("did you mean `{0}`?", best_->second))
      .suggest({llvm::formatv("change it to `{0}`", best_->second), false, {{written, best_->second.str()}}});
  return true;
}

}  // namespace dz
