// How well a name fits what has been typed of it.
#pragma once

#include <llvm/ADT/StringExtras.h>

namespace dz::ide {

// Best first.
enum class Fit : uint8_t { whole, prefix, prefix_but_for_case, scattered, none };

// Scattered letters must come in order, and the first must start a word of the name.
inline Fit fit_of(llvm::StringRef name, llvm::StringRef typed) {
  if (name.starts_with(typed)) return name.size() == typed.size() ? Fit::whole : Fit::prefix;
  if (name.starts_with_insensitive(typed)) return Fit::prefix_but_for_case;
  size_t matched = 0;
  for (size_t at = 0; at < name.size() && matched < typed.size(); ++at) {
    const bool starts_word = at == 0 || name[at - 1] == '_' || llvm::isUpper(name[at]);
    if ((matched != 0 || starts_word) && llvm::toLower(name[at]) == llvm::toLower(typed[matched])) ++matched;
  }
  return matched == typed.size() ? Fit::scattered : Fit::none;
}

}  // namespace dz::ide
