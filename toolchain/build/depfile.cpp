#include "toolchain/build/depfile.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::tool {

std::vector<std::string> parse_depfile(llvm::StringRef text) {
  std::vector<std::string> paths(1);
  for (text = text.split(':').second; !text.empty() && text.front() != '\n';) {
    if (text.consume_front("\\\n") || text.consume_front(" ")) {
      if (!paths.back().empty()) paths.emplace_back();
      continue;
    }
    if (llvm::is_contained({"\\ ", "\\\t", "\\#", "$$"}, text.take_front(2))) text = text.drop_front();
    paths.back() += text.front();
    text = text.drop_front();
  }
  if (paths.back().empty()) paths.pop_back();
  return paths;
}

}  // namespace dz::tool
