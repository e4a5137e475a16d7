// Random edits to Dazzle source that go by its tokens and its tree, so that most results get past the parser.
#pragma once

#include <llvm/ADT/Twine.h>

#include <random>
#include <string>

namespace dz::fuzz {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  bool one_in(size_t count) { return below(count) == 0; }
  template <class Range>
  const auto& among(const Range& range) {
    return range[below(std::size(range))];
  }

 private:
  std::mt19937_64 engine_;
};

struct Edit {
  size_t begin = 0;
  size_t end = 0;
  std::string text;

  std::string applied_to(llvm::StringRef whole) const {
    return (whole.take_front(begin) + text + whole.substr(end)).str();
  }
};

// New text is made up, or taken from `donor`.
Edit any_edit(llvm::StringRef text, llvm::StringRef donor, Random& random);
// Gives up after some tries.
Edit edit_that_parses(llvm::StringRef text, llvm::StringRef donor, Random& random);

bool parses(llvm::StringRef text);

}  // namespace dz::fuzz
