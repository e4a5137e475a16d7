#include "toolchain/build/object_store.h"

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

Digest checksum(llvm::StringRef object, llvm::StringRef inputs) { return Hasher().add(object).add(inputs).finish(); }

}  // namespace

ObjectStore::ObjectStore(std::string folder, FileLog& log) : folder_(std::move(folder)), log_(log) {
  for (const std::string& name : names_in(folder_)) {
    if (llvm::StringRef stem = name; stem.consume_back(".o")) stems_[stem.split('-').first].push_back(stem.str());
  }
}

std::optional<std::string> ObjectStore::find(const Digest& key) {
  const auto candidates = stems_.find(key);
  if (candidates == stems_.end()) return std::nullopt;
  for (const std::string& stem : candidates->second) {
    if (is_current(stem)) return use(stem);
  }
  return std::nullopt;
}

llvm::Expected<std::string> ObjectStore::add(const Digest& key, const CompiledObject& object) {
  std::string inputs;  // a path and a digest for each, both ended by a zero byte
  for (const std::string& path : object.inputs) inputs += path + '\0' + log_.digest(path).value_or("") + '\0';
  const std::string stem = key + "-" + checksum(object.bytes, inputs);
  if (!inputs.empty()) {
    if (llvm::Error error = write_file(join_path(folder_, stem + ".inputs"), inputs)) return error;
  }
  if (llvm::Error error = write_file(join_path(folder_, stem + ".o"), object.bytes)) return error;
  return use(stem);
}

bool ObjectStore::is_used(llvm::StringRef name) const { return used_stems_.contains(name.rsplit('.').first); }

bool ObjectStore::is_current(const std::string& stem) {
  const llvm::ErrorOr<host::FileContent> object = host::read_file(join_path(folder_, stem + ".o"));
  const llvm::ErrorOr<host::FileContent> list = host::read_file(join_path(folder_, stem + ".inputs"));
  llvm::StringRef inputs = list ? llvm::StringRef(list->bytes) : "";
  if (!object || !stem.ends_with(checksum(object->bytes, inputs))) return false;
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
