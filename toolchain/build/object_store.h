// A folder of compiled objects, found by a key that stands for their source, flags and compiler.
//
// An object is `<key>-<checksum>.o`. If it was made from files that the key does not cover, `<key>-<checksum>.inputs`
// lists them with their digests. The checksum covers both files, so damage to either, or the loss of one, is a miss.
// There is no index, and so processes can share a store without a lock.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <mutex>

#include "toolchain/build/compiler.h"
#include "toolchain/build/inputs.h"

namespace dz::tool {

// Safe to use from several threads at once.
class ObjectStore {
 public:
  // The folder must exist. Each object that is added goes into `cache` too, if there is one.
  ObjectStore(std::string folder, Inputs inputs, const UserCache* cache = nullptr);

  // Whether a store may have made a file of this name.
  static bool is_stored_name(llvm::StringRef name);
  // The list of inputs of the object at `path`.
  static std::string inputs_of(llvm::StringRef path);
  const Inputs& inputs() const { return inputs_; }

  // Whether the folder listed an object with no inputs, so that only damage can make `find` miss. Reads nothing.
  bool is_likely_whole(const Digest& key) const;
  // The path of the object, if it is whole and its inputs are as they were.
  std::optional<std::string> find(const Digest& key);
  // The same for one that is in the cache, which this copies into the folder.
  std::optional<std::string> fetch(const Digest& key);
  // Gives the object's path.
  llvm::Expected<std::string> add(const Digest& key, const CompiledObject& object);

  // Whether this file of the folder belongs to an object that was found or added.
  bool is_used(llvm::StringRef name) const;
  // Removes the other objects, and nothing else.
  void remove_unused() const;

 private:
  llvm::Expected<std::string> store(const Digest& key, llvm::StringRef object, llvm::StringRef inputs);
  std::string use(const std::string& stem);

  std::string folder_;
  Inputs inputs_;
  const UserCache* cache_;
  llvm::StringMap<std::vector<std::string>> stems_;  // by key, as the folder was at the start
  llvm::StringSet<> keys_with_inputs_;
  std::mutex mutex_;
  llvm::StringSet<> used_stems_;
};

}  // namespace dz::tool
