// Interned identifiers and literal text: comparing two is comparing integers.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <mutex>

#include "frontend/base/store.h"

namespace dz {

// The names of known_names.def have fixed ids: `NameId::self`, `NameId::len`.
enum class NameId : uint32_t {
#define DZ_NAME(id, text) id,
#include "frontend/base/known_names.def"
  none = no_index,
};

// Safe to use from several threads.
class Names {
 public:
  Names();

  NameId intern(llvm::StringRef text);
  // A new id with the same text, which `intern` never gives.
  NameId alias(NameId name) { return texts_.add(texts_[name]); }
  llvm::StringRef operator[](NameId name) const { return texts_[name]; }

 private:
  struct Shard {
    std::mutex mutex;
    llvm::StringMap<NameId, llvm::BumpPtrAllocator> ids;
  };

  std::array<Shard, 16> shards_;
  SharedStore<NameId, llvm::StringRef> texts_;
};

}  // namespace dz
