#include "frontend/base/names.h"

namespace dz {

Names::Names() {
#define DZ_NAME(id, text) intern(text);
#include "frontend/base/known_names.def"
}

NameId Names::intern(llvm::StringRef text) {
  const uint32_t hash = llvm::StringMapImpl::hash(text);
  Shard& shard = shards_[hash >> 28U];
  const std::scoped_lock lock(shard.mutex);
  auto [entry, added] = shard.ids.try_emplace_with_hash(text, hash, NameId::none);
  if (added) entry->second = texts_.add(entry->first());
  return entry->second;
}

}  // namespace dz
