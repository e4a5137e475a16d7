#include "toolchain/build/object_store.h"

#include <llvm/ADT/StringExtras.h>

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

Digest checksum(llvm::StringRef object, llvm::StringRef inputs) {
  return Hasher().add(digest_of(object)).add(inputs).finish();
}

}  // namespace

ObjectStore::ObjectStore(std::string folder, Inputs inputs, const UserCache* cache)
    : folder_(std::move(folder)), inputs_(std::move(inputs)), cache_(cache) {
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
    const std::string inputs = inputs_of(join_path(folder_, stem + ".o"));
    if (object && stem.ends_with(checksum(object->bytes, inputs)) && inputs_.are_current(inputs)) return use(stem);
  }
  return std::nullopt;
}

std::optional<std::string> ObjectStore::fetch(const Digest& key) {
  const std::optional<Inputs::Result> entry = cache_ != nullptr ? inputs_.fetch(*cache_, key) : std::nullopt;
  return entry ? llvm::expectedToOptional(store(key, entry->bytes, entry->list)) : std::nullopt;
}

llvm::Expected<std::string> ObjectStore::add(const Digest& key, const CompiledObject& object) {
  const std::string inputs = inputs_.list(object.inputs, object.missing) + object.inherited_inputs;
  if (cache_ != nullptr) Inputs::keep(*cache_, key, inputs, object.bytes);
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

void ObjectStore::remove_unused() const {
  remove_all_except(folder_, [&](llvm::StringRef name) { return is_used(name) || !is_stored_name(name); });
}

bool ObjectStore::is_stored_name(llvm::StringRef name) {
  const auto is_digest = [](llvm::StringRef text) { return text.size() == 32 && llvm::all_of(text, llvm::isHexDigit); };
  if (!name.consume_back(".o") && !name.consume_back(".inputs")) return false;
  return is_digest(name.split('-').first) && is_digest(name.split('-').second);
}

std::string ObjectStore::inputs_of(llvm::StringRef path) {
  llvm::ErrorOr<host::FileContent> list = host::read_file(path.rsplit('.').first.str() + ".inputs");
  return list ? std::move(list->bytes) : "";
}

std::string ObjectStore::use(const std::string& stem) {
  const std::scoped_lock lock(mutex_);
  used_stems_.insert(stem);
  return join_path(folder_, stem + ".o");
}

}  // namespace dz::tool
