#include "toolchain/build/object_store.h"

#include "frontend/base/bytes.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

Digest checksum(llvm::StringRef object, llvm::StringRef inputs) {
  return Hasher().add(digest_of(object)).add(inputs).finish();
}

}  // namespace

ObjectStore::ObjectStore(std::string folder, FileLog& log, const UserCache* cache)
    : folder_(std::move(folder)), log_(log), cache_(cache) {
  for (const std::string& name : names_in(folder_)) {
    if (llvm::StringRef stem = name; stem.consume_back(".o")) stems_[stem.split('-').first].push_back(stem.str());
    if (name.ends_with(".inputs")) keys_with_inputs_.insert(llvm::StringRef(name).split('-').first);
  }
}

bool ObjectStore::is_likely_whole(const Digest& key) const {
  return stems_.contains(key) && !keys_with_inputs_.contains(key);
}

std::optional<std::string> ObjectStore::find(const Digest& key) {
  const auto candidates = stems_.find(key);
  if (candidates == stems_.end()) return std::nullopt;
  for (const std::string& stem : candidates->second) {
    const llvm::ErrorOr<host::FileContent> object = host::read_file(join_path(folder_, stem + ".o"));
    const llvm::ErrorOr<host::FileContent> list = host::read_file(join_path(folder_, stem + ".inputs"));
    const llvm::StringRef inputs = list ? llvm::StringRef(list->bytes) : "";
    if (object && stem.ends_with(checksum(object->bytes, inputs)) && are_current(inputs)) return use(stem);
  }
  return std::nullopt;
}

// In the cache an object is one file: the digest of the rest, its key, its inputs and its bytes.
std::optional<std::string> ObjectStore::fetch(const Digest& key) {
  const std::optional<std::string> entry = cache_ != nullptr ? cache_->read(key) : std::nullopt;
  if (!entry) return std::nullopt;
  const llvm::StringRef contents = llvm::StringRef(*entry).substr(key.size());
  if (!entry->starts_with(digest_of(contents)) || !contents.starts_with(key)) return std::nullopt;
  ByteReader in(contents.drop_front(key.size()));
  const llvm::StringRef inputs = in.get_text();
  if (!are_current(inputs)) return std::nullopt;
  return llvm::expectedToOptional(store(key, in.rest(), inputs));
}

llvm::Expected<std::string> ObjectStore::add(const Digest& key, const CompiledObject& object) {
  std::string inputs;  // a path and a digest for each, both ended by a zero byte
  for (const std::string& path : object.inputs) inputs += path + '\0' + log_.digest(path).value_or("") + '\0';
  if (cache_ != nullptr) {
    std::string contents = key;
    ByteWriter(contents).put_text(inputs);
    contents += object.bytes;
    cache_->write(key, digest_of(contents) + contents);
  }
  return store(key, object.bytes, inputs);
}

llvm::Expected<std::string> ObjectStore::store(const Digest& key, llvm::StringRef object, llvm::StringRef inputs) {
  const std::string stem = key + "-" + checksum(object, inputs);
  if (!inputs.empty()) {
    if (llvm::Error error = write_file(join_path(folder_, stem + ".inputs"), inputs)) return error;
  }
  if (llvm::Error error = write_file(join_path(folder_, stem + ".o"), object)) return error;
  return use(stem);
}

bool ObjectStore::is_used(llvm::StringRef name) const { return used_stems_.contains(name.rsplit('.').first); }

bool ObjectStore::are_current(llvm::StringRef inputs) {
  while (!inputs.empty()) {
    const auto [path, rest] = inputs.split('\0');
    const auto [digest, next] = rest.split('\0');
    if (log_.digest(path.str()) != digest.str()) return false;
    inputs = next;
  }
  return true;
}

std::string ObjectStore::use(const std::string& stem) {
  const std::scoped_lock lock(mutex_);
  used_stems_.insert(stem);
  return join_path(folder_, stem + ".o");
}

}  // namespace dz::tool
