// The text of the small units that the bundled compiler is given.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "frontend/emit/groups.h"
#include "frontend/emit/output.h"

namespace dz::emit {

Unit write_unit(const Graph& graph, const Group& group);
// `body` follows the declarations of some pieces, of which the roots come first, and of all that they use.
Unit write_unit(const Graph& graph, std::string name, llvm::ArrayRef<PieceId> declared, llvm::StringRef body);

// The units of the program proper, each with the digest of its text. One that has the same pieces as in the last build,
// none of them written afresh, has the same text too, and that is not made unless it is asked for.
class Units {
 public:
  // `stored` is what `write` gave in the last build.
  Units(const Graph& graph, std::vector<Group> groups, llvm::StringRef stored, const records::Reuse* reuse,
        const Host& host);

  size_t size() const { return units_.size(); }
  const UnitVersion& version(size_t index) const { return units_[index].version; }
  Unit unit(size_t index) const;
  void write(std::string& bytes) const;

 private:
  struct Entry {
    Group group;
    Hash members = 0;
    UnitVersion version{};
    Unit made{};  // its text is empty unless this build made it
  };

  const Graph& graph_;
  std::vector<Entry> units_;
};

}  // namespace dz::emit
