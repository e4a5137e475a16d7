#include "frontend/emit/groups.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "frontend/emit/concat.h"

namespace dz::emit {
namespace {

// The C++ of a few hundred lines. Much less is not worth starting a compile for, and much more delays an edit.
constexpr size_t unit_bytes = size_t{32} << 10U;
constexpr size_t long_file_bytes = 3 * unit_bytes;

// Instances whose arguments are all `std`'s share a few units, by the hash of their type.
constexpr uint64_t shared_instance_units = 4;
constexpr size_t pieces_per_shared_unit = 64;  // fewer than this in all are not worth several compiles

std::string unit_name(const Emission& emission, const Store<ModuleId, std::string>& stems, FileId file) {
  const std::string& path = emission.program.sources[file].paths().relative;
  std::string stem = llvm::sys::path::stem(path).take_front(64).str();
  std::ranges::replace_if(stem, [](char c) { return !llvm::isAlnum(c); }, '_');
  return concat({stems[emission.lowering.module_of[file]], ".", stem, ".", llvm::utohexstr(hash_of(path), true, 16)});
}

size_t bytes_of(const Graph& graph, llvm::ArrayRef<PieceId> pieces) {
  size_t bytes = 0;
  for (const PieceId id : pieces) bytes += graph[id].piece.definition.size();
  return bytes;
}

// A power of two, so that it seldom changes as the program grows.
size_t units_for(const Graph& graph, llvm::ArrayRef<PieceId> pieces) {
  return llvm::bit_ceil(bytes_of(graph, pieces) / unit_bytes);
}

// Shares the pieces among `count` units by hash. The methods of a class stay together.
void scatter(const Graph& graph, const Group& whole, size_t count, std::vector<Group>& groups) {
  const size_t first = groups.size();
  for (size_t i = 0; i < count; ++i) groups.push_back({whole.name + std::to_string(i), whole.file});
  for (const PieceId id : whole.pieces) {
    const Piece& piece = graph[id].piece;
    const auto hash = static_cast<uint64_t>(piece.owner != PieceKey::none ? piece.owner : piece.key);
    groups[first + (hash % count)].pieces.push_back(id);
  }
}

// The file's own pieces are cut into runs, at places that their names choose, so that an edit seldom moves a cut.
void split_long_file(const Graph& graph, const Group& whole, std::vector<Group>& groups) {
  Group instances{whole.name + ".instances", whole.file};
  std::optional<size_t> bytes;  // in the run that is open
  for (const PieceId id : whole.pieces) {
    const Piece& piece = graph[id].piece;
    if (!piece.is_root) {
      instances.pieces.push_back(id);
      continue;
    }
    const auto key = static_cast<uint64_t>(piece.key);
    if (!bytes || (*bytes >= unit_bytes / 2 && key % 32 == 0) || *bytes >= long_file_bytes) {
      groups.push_back({concat({whole.name, ".", llvm::utohexstr(key, true, 16)}), whole.file});
      bytes = 0;
    }
    groups.back().pieces.push_back(id);
    *bytes += piece.definition.size();
  }
  scatter(graph, instances, units_for(graph, instances.pieces), groups);
}

}  // namespace

std::vector<Group> group_units(const Graph& graph, const Store<ModuleId, std::string>& stems, bool of_std) {
  const Emission& emission = graph.emission;
  // The optimiser does best with a file and its instances in one unit.
  const bool favours_edits = !emission.options.optimized && !of_std;
  Store<FileId, std::vector<PieceId>> by_file(emission.program.sources.size());
  Store<ModuleId, std::vector<PieceId>> abroad(stems.size());
  Group shared{of_std ? "std.instances" : "dz_instances"};
  Group root{"dz_root"};
  Group type_table{"dz_typeinfo"};
  Store<FileId, std::vector<PieceId>> tests(by_file.size());
  for (const PieceId id : graph.pieces) {
    const Vertex& vertex = graph[id];
    if (vertex.is_std != of_std || !has_home(vertex.piece.form)) continue;
    if (is_inlined(graph, vertex.piece)) continue;
    if (is_of_type_table(vertex.piece.form)) {
      type_table.pieces.push_back(id);
    } else if (vertex.piece.form == Form::test && vertex.piece.is_root) {
      tests[vertex.file].push_back(id);
    } else if (vertex.piece.is_abroad && favours_edits) {
      abroad[vertex.piece.module].push_back(id);
    } else if (vertex.file != FileId::none && (of_std || emission.lowering.module_of[vertex.file] != ModuleId::std)) {
      by_file[vertex.file].push_back(id);
    } else {
      (vertex.piece.is_root ? root : shared).pieces.push_back(id);
    }
  }

  std::vector<Group> groups;
  for (const FileId file : by_file.ids()) {
    // Apart from their file, whose unit is then the one that an ordinary build has compiled.
    if (!tests[file].empty())
      groups.push_back({unit_name(emission, stems, file) + ".tests", file, std::move(tests[file])});
    if (by_file[file].empty()) continue;
    Group whole{unit_name(emission, stems, file), file, std::move(by_file[file])};
    if (favours_edits && bytes_of(graph, whole.pieces) > long_file_bytes) {
      split_long_file(graph, whole, groups);
    } else {
      groups.push_back(std::move(whole));
    }
  }
  // Apart from their files, so that an edit to a generic does not compile all that use it.
  for (const ModuleId module : abroad.ids()) {
    const size_t count = units_for(graph, abroad[module]);
    scatter(graph, {stems[module] + ".generics", FileId::none, std::move(abroad[module])}, count, groups);
  }
  scatter(graph, shared, shared.pieces.size() < pieces_per_shared_unit ? 1 : shared_instance_units, groups);
  groups.push_back(std::move(type_table));
  groups.push_back(std::move(root));
  std::erase_if(groups, [](const Group& group) { return group.pieces.empty(); });
  return groups;
}

}  // namespace dz::emit
