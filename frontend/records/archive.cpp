#include "frontend/records/archive.h"

#include "frontend/foreign/library.h"

#include <llvm/ADT/StringExtras.h>

#include <atomic>

namespace dz::records {
namespace {

constexpr llvm::StringLiteral index_name = "index";

// All of the manifests that can change what a name means, and `std`. Flags are left to the files that test them.
Hash key_of(llvm::StringRef context, const Sources& sources, const ProgramInput& input, size_t module_count) {
  std::string bytes;
  ByteWriter out(bytes);
  out.put_text(context).put(input.pointer_bits);
  for (const ModuleInput& module :
       llvm::make_range(input.modules.begin(), input.modules.begin() + static_cast<ptrdiff_t>(module_count))) {
    out.put_text(module.name).put(module.is_library).put(module.dependencies.size()).put(module.names.size());
    if (module.library != nullptr) out.put(module.library->version());
    for (const DependencyInput& each : module.dependencies) {
      out.put_text(each.key).put(each.module).put(each.open).put(each.is_public).put(each.namespaces.size());
      for (const ListedName& listed : each.namespaces) out.put_text(listed.name);
    }
    for (const NameChoiceInput& each : module.names) out.put_text(each.name).put_text(each.key);
  }
  for (const FlagInput& flag : llvm::concat<const FlagInput>(input.built_in_flags, input.modules[ModuleId::std].flags))
    out.put(flag.on);
  for (const FileId file : input.modules[ModuleId::std].files) {
    out.put(hash_of(sources[file].text())).put_text(sources[file].paths().in_code());
  }
  return hash_of(bytes);
}

llvm::StringMap<llvm::StringRef> unbundled(llvm::StringRef bundle) {
  llvm::StringMap<llvm::StringRef> records;
  ByteReader in(bundle);
  if (bundle.size() < sizeof(Hash) || in.get<Hash>() != hash_of(bundle.drop_front(sizeof(Hash)))) return records;
  while (!in.rest().empty()) {
    const llvm::StringRef name = in.get_text();
    records[name] = in.get_text();
  }
  return records;
}

llvm::StringRef bytes_of(const std::unique_ptr<llvm::MemoryBuffer>& record) {
  return record ? record->getBuffer() : "";
}

Sections decode(llvm::StringRef bytes) {
  ByteReader in(bytes);
  return {in.get<Hash>(), in.get<Hash>(), in.get_text(), in.get_text(), in.get_text(), in.get_text(), in.rest()};
}

}  // namespace

Archive::Archive(const RecordReader& reader, const Sources& sources, const ProgramInput& input, const Host& host)
    : sources_(sources),
      input_(input),
      key_(key_of(reader.context, sources, input, input.modules.size())),
      index_(reader.read(index_name)),
      of_std_(unbundled(reader.of_std)),
      by_file_(sources.size(), nullptr) {
  if (!load(bytes_of(index_), key_, reader, host) &&
      !load(of_std_.lookup(index_name), key_of(reader.context, sources, input, 1), reader, host)) {
    stored_.clear();
    directory_ = rest_ = {};
  }
  llvm::StringMap<Stored*> by_name;
  for (Stored& each : stored_) by_name[each.name] = &each;
  for (const ModuleId module : input.modules.ids()) {
    for (const FileId file : input.modules[module].files) {
      Stored* const found = by_name.lookup(name_of(module, file));
      if (found != nullptr) found->file = file;
      by_file_[file] = found;
    }
  }
}

// A record of `std` that is still as it came is not stored again.
bool Archive::load(llvm::StringRef index, Hash key, const RecordReader& reader, const Host& host) {
  stored_.clear();
  if (index.size() < 2 * sizeof(Hash)) return false;
  ByteReader in(index);
  const auto checksum = in.get<Hash>();
  if (checksum != hash_of(in.rest()) || in.get<Hash>() != key) return false;
  directory_ = in.get_text();
  rest_ = in.get_text();
  while (!in.rest().empty()) stored_.push_back({in.get_text().str(), in.get<ModuleId>(), in.get<Hash>()});

  std::atomic<bool> are_whole = true;
  own_bytes_.resize(stored_.size());
  host.for_each(stored_.size(), [&](size_t i) {
    Stored& stored = stored_[i];
    stored.bytes = of_std_.lookup(stored.name);
    bool is_whole = !stored.bytes.empty() && hash_of(stored.bytes) == stored.checksum;
    if (!is_whole) {
      own_bytes_[i] = reader.read(stored.name);
      stored.bytes = bytes_of(own_bytes_[i]);
      is_whole = hash_of(stored.bytes) == stored.checksum;
    }
    if (is_whole) {
      stored.sections = decode(stored.bytes);
    } else {
      are_whole = false;
    }
  });
  return are_whole;
}

std::string Archive::name_of(ModuleId module, FileId file) const {
  return llvm::utohexstr(combined(index_of(module), hash_of(sources_[file].paths().relative)), true, 16);
}

std::string Archive::encode(const Sections& sections) {
  std::string bytes;
  ByteWriter(bytes)
      .put(sections.source)
      .put(sections.pieces_version)
      .put_text(sections.bodies)
      .put_text(sections.outline)
      .put_text(sections.macros)
      .put_text(sections.findings);
  return bytes.append(sections.pieces);
}

RecordUpdate Archive::update(llvm::function_ref<std::optional<std::string>(FileId)> record, llvm::StringRef directory,
                             llvm::StringRef rest) const {
  RecordUpdate update;
  std::string entries;
  ByteWriter out(entries);
  out.put(key_).put_text(directory).put_text(rest);
  for (const ModuleId module : input_.modules.ids()) {
    for (const FileId file : input_.modules[module].files) {
      const std::string& name = update.names.emplace_back(name_of(module, file));
      std::optional<std::string> bytes = record(file);
      out.put_text(name).put(module).put(bytes ? hash_of(*bytes) : of(file)->checksum);
      if (bytes) update.changed.push_back({name, std::move(*bytes)});
    }
  }
  std::string index;
  ByteWriter(index).put(hash_of(entries));
  index += entries;
  update.names.emplace_back(index_name);
  if (index != bytes_of(index_) || !update.changed.empty())
    update.changed.push_back({index_name.str(), std::move(index)});
  return update;
}

}  // namespace dz::records
