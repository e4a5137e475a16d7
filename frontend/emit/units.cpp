#include "frontend/emit/units.h"

#include "frontend/base/digest.h"
#include "frontend/emit/concat.h"
#include "frontend/emit/foreign.h"
#include "frontend/emit/splice.h"

namespace dz::emit {
namespace {

// Most units need neither of the other two headers, and are quicker to compile without.
std::string runtime_includes(llvm::StringRef text) {
  std::string includes = "#include \"dz_runtime.h\"\n";
  if (text.contains("dz::native::") || text.contains("dz::number::")) includes += "#include \"dz_native.h\"\n";
  for (const llvm::StringRef name : {"dz::fail(", "dz::message_of(", "dz::location_of(", "dz::report_failure("}) {
    if (text.contains(name)) return includes + "#include \"dz_prelude.h\"\n";
  }
  return includes;
}

std::string reason_for(const Program& program, const records::Reuse* reuse, FileId file) {
  const auto is_of_std = [](const records::Stored& stored) { return stored.module == ModuleId::std; };
  if (reuse == nullptr || llvm::all_of(reuse->archive.stored(), is_of_std))
    return "nothing is known of an earlier build";
  if (file == FileId::none) return "the program's shared definitions changed";
  const std::string& path = program.sources[file].paths().shown;
  switch (reuse->state(file)) {
    case records::State::edited: return path + (reuse->archive.of(file) != nullptr ? " changed" : " is new");
    case records::State::affected: return path + " uses a declaration that changed";
    default: return "the instances that go with " + path + " changed";
  }
}

}  // namespace

Unit write_unit(const Graph& graph, const Group& group) {
  return write_unit(graph, group.name, group.pieces, definitions(graph, group.pieces, Purpose::unit));
}

Unit write_unit(const Graph& graph, std::string name, llvm::ArrayRef<PieceId> declared, llvm::StringRef body) {
  const Splice splice = Splice::for_unit(graph, declared);
  const std::string code = splice.declarations().append(body);
  Unit unit{std::move(name), runtime_includes(code) + splice.library_includes(), splice.libraries()};
  if (!unit.libraries.empty()) unit.preamble_bytes = unit.text.size();
  append(unit.text, {"DZ_BEGIN_CODE\n", splice.macro_functions(),
                     unit.libraries.empty() ? code : shielded(graph.emission, code), "DZ_END_CODE\n"});
  return unit;
}

Units::Units(const Graph& graph, std::vector<Group> groups, llvm::StringRef stored, const records::Reuse* reuse,
             const Host& host)
    : graph_(graph) {
  llvm::StringMap<std::pair<Hash, llvm::StringRef>> earlier;
  for (ByteReader in(stored); !in.rest().empty();) {
    const llvm::StringRef name = in.get_text();
    earlier[name] = {in.get<Hash>(), in.get_text()};
  }
  std::vector<size_t> to_write;
  for (Group& group : groups) {
    Entry& entry = units_.emplace_back(Entry{std::move(group)});
    bool is_new = false;
    for (const PieceId id : entry.group.pieces) {
      entry.members += graph[id].piece.hash;
      is_new |= graph[id].is_new;
    }
    const auto [members, digest] = earlier.lookup(entry.group.name);
    entry.version = {entry.group.name, digest.str(), ""};
    if (is_new || members != entry.members || digest.empty()) to_write.push_back(units_.size() - 1);
  }
  host.for_each(to_write.size(), [&](size_t i) {
    Entry& entry = units_[to_write[i]];
    entry.made = write_unit(graph, entry.group);
    const std::string before = std::exchange(entry.version.digest, digest_of(entry.made.text));
    if (before != entry.version.digest)
      entry.version.reason = reason_for(graph.emission.program, reuse, entry.group.file);
  });
}

Unit Units::unit(size_t index) const {
  const Entry& entry = units_[index];
  return entry.made.text.empty() ? write_unit(graph_, entry.group) : entry.made;
}

void Units::write(std::string& bytes) const {
  ByteWriter out(bytes);
  for (const Entry& entry : units_) out.put_text(entry.version.name).put(entry.members).put_text(entry.version.digest);
}

}  // namespace dz::emit
