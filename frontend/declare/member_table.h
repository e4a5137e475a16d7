// The members that one type declares, by name.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/declare/members.h"

namespace dz::declare {

struct OwnMember {
  Member::Kind kind = Member::Kind::none;
  uint32_t index = no_index;
};

// Most types have a few members, and a scan of those stays in the cache. The rest go in a hash table.
class MemberTable {
 public:
  // Its kind is `none` if there is no such member.
  OwnMember find(NameId name) const {
    for (const auto& [known, member] : first_) {
      if (known == name) return member;
    }
    return rest_.lookup(name);
  }

  // The name must be new.
  void add(NameId name, OwnMember member) {
    if (first_.size() < most_scanned) {
      first_.emplace_back(name, member);
    } else {
      rest_[name] = member;
    }
  }

 private:
  static constexpr size_t most_scanned = 16;

  llvm::SmallVector<std::pair<NameId, OwnMember>, 4> first_;
  llvm::DenseMap<NameId, OwnMember> rest_;
};

}  // namespace dz::declare
