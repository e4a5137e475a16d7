// Groups a program's pieces into units for the bundled compiler, and into a header and a source per module.
#include "frontend/emit/generate.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

#include "frontend/emit/concat.h"
#include "frontend/emit/splice.h"

namespace dz::emit {
namespace {

// Instances whose arguments are all `std`'s share a few units, by the hash of their type.
constexpr uint64_t shared_instance_units = 4;
constexpr size_t pieces_per_shared_unit = 64;  // fewer than this in all are not worth several compiles

struct Group {
  std::string name;
  std::vector<PieceId> pieces{};
};

bool has_definition(const Vertex& vertex) {
  return vertex.piece.form == Piece::Form::once || vertex.piece.form == Piece::Form::inline_;
}

// Roots keep their declaration order, and the rest follow by name, so that no text depends on which use came first.
void order(const Graph& graph, std::vector<PieceId>& pieces) {
  const auto others = std::ranges::stable_partition(pieces, [&](PieceId id) { return graph[id].is_root; });
  std::ranges::sort(others, {}, [&](PieceId id) { return std::tie(graph[id].piece.space, graph[id].piece.name); });
}

std::string file_stem(llvm::StringRef module) { return llvm::join(llvm::split(module, "::"), "_"); }

// Apart from each other and from the runtime's, even where the file system ignores case.
Store<ModuleId, std::string> name_files(const ProgramInput& input) {
  llvm::StringSet<> taken{"dz_runtime", "dz_native", "dz_prelude", "dz_typeinfo"};
  Store<ModuleId, std::string> names;
  for (const ModuleInput& module : input.modules) {
    std::string name = file_stem(module.name);
    for (int n = 2; !taken.insert(llvm::StringRef(name).lower()).second; ++n)
      name = concat({file_stem(module.name), "-", std::to_string(n)});
    names.add(std::move(name));
  }
  return names;
}

// Most units need neither of the other two headers, and are quicker to compile without.
std::string runtime_includes(llvm::StringRef text) {
  std::string includes = "#include \"dz_runtime.h\"\n";
  if (text.contains("dz::native::") || text.contains("dz::number::")) includes += "#include \"dz_native.h\"\n";
  for (const llvm::StringRef name : {"dz::fail(", "dz::message_of(", "dz::location_of(", "dz::report_failure("}) {
    if (text.contains(name)) return includes + "#include \"dz_prelude.h\"\n";
  }
  return includes;
}

class Generated final : public Output {
 public:
  Generated(const Program& program, const hir::Bodies& bodies, const Options& options, const Host& host)
      : emission_(program, bodies, options), graph_(emission_, host), file_names_(name_files(program.input)) {
    group_units(false, units_);
  }

  size_t unit_count() const override { return units_.size(); }
  Unit unit(size_t index) const override { return write_unit(units_[index]); }

  std::vector<Unit> std_units() const override {
    std::vector<Group> groups;
    group_units(true, groups);
    std::vector<Unit> units;
    for (const Group& group : groups) units.push_back(write_unit(group));
    return units;
  }

  std::vector<File> readable_files() const override {
    Store<ModuleId, std::vector<PieceId>> pieces(file_names_.size());
    for (const PieceId id : graph_.vertices.ids()) {
      if (graph_[id].is_root || has_definition(graph_[id])) pieces[graph_[id].module].push_back(id);
    }
    std::vector<File> files;
    for (const ModuleId module : pieces.ids()) {
      order(graph_, pieces[module]);
      write_module(module, pieces[module], files);
    }
    return files;
  }

 private:
  std::string unit_name(FileId file) const {
    const std::string& path = emission_.program.sources[file].paths().relative;
    std::string stem = llvm::sys::path::stem(path).take_front(64).str();
    std::ranges::replace_if(stem, [](char c) { return !llvm::isAlnum(c); }, '_');
    const uint64_t hash = llvm::xxh3_64bits(path);
    return concat({file_names_[emission_.lowering.module_of[file]], ".", stem, ".", llvm::utohexstr(hash, true, 16)});
  }

  void group_units(bool of_std, std::vector<Group>& groups) const {
    Store<FileId, std::vector<PieceId>> by_file(emission_.program.sources.size());
    std::vector<PieceId> shared;
    Group root{"dz_root"};
    for (const PieceId id : graph_.vertices.ids()) {
      const Vertex& vertex = graph_[id];
      if (vertex.is_std != of_std || !has_definition(vertex)) continue;
      if (vertex.piece.form == Piece::Form::inline_ && emission_.options.optimized) continue;
      if (vertex.file != FileId::none && (of_std || emission_.lowering.module_of[vertex.file] != ModuleId::std)) {
        by_file[vertex.file].push_back(id);
      } else {
        (vertex.is_root ? root.pieces : shared).push_back(id);
      }
    }
    for (const FileId file : by_file.ids()) {
      if (!by_file[file].empty()) groups.push_back({unit_name(file), std::move(by_file[file])});
    }
    const uint64_t count = shared.size() < pieces_per_shared_unit ? 1 : shared_instance_units;
    const size_t first = groups.size();
    for (uint64_t i = 0; i < count; ++i)
      groups.push_back({concat({of_std ? "std.instances" : "dz_instances", std::to_string(i)})});
    for (const PieceId id : shared) {
      const PieceId named = graph_[id].owner != PieceId::none ? graph_[id].owner : id;
      groups[first + llvm::xxh3_64bits(graph_[named].piece.name) % count].pieces.push_back(id);
    }
    groups.push_back(std::move(root));
    std::erase_if(groups, [](const Group& group) { return group.pieces.empty(); });
    for (Group& group : groups) order(graph_, group.pieces);
  }

  Unit write_unit(const Group& group) const {
    const Splice splice = Splice::for_unit(graph_, group.pieces);
    const std::string code = splice.declarations() + splice.definitions();
    return {group.name, concat({runtime_includes(code), "DZ_BEGIN_CODE\n", code, "DZ_END_CODE\n"})};
  }

  void write_module(ModuleId module, llvm::ArrayRef<PieceId> pieces, std::vector<File>& files) const {
    const Splice splice = Splice::for_module(graph_, pieces, module);
    const std::string& name = file_names_[module];
    const std::string note =
        concat({"// Generated by dz from the module `", emission_.program.input.modules[module].name, "`.\n"});
    std::string includes = "#include \"dz_native.h\"\n#include \"dz_prelude.h\"\n#include \"dz_runtime.h\"\n";
    std::vector<ModuleId> included = splice.included();
    for (const DependencyInput& dependency : emission_.program.input.modules[module].dependencies)
      included.push_back(dependency.module);
    std::ranges::sort(included);
    included.erase(std::ranges::unique(included).begin(), included.end());
    for (const ModuleId other : included) append(includes, {"#include \"", file_names_[other], ".h\"\n"});
    const bool is_std = module == ModuleId::std;
    files.push_back(
        {name + ".h",
         concat({note, "#pragma once\n\n", includes, "\nDZ_BEGIN_CODE\n", splice.declarations(), "\nDZ_END_CODE\n"}),
         is_std});
    files.push_back(
        {name + ".cpp",
         concat({note, "#include \"", name, ".h\"\n\nDZ_BEGIN_CODE\n", splice.definitions(), "\nDZ_END_CODE\n"}),
         is_std});
  }

  const Emission emission_;
  const Graph graph_;
  const Store<ModuleId, std::string> file_names_;
  std::vector<Group> units_;
};

}  // namespace

std::unique_ptr<Output> generate(const declare::Program& program, const hir::Bodies& bodies, const Options& options,
                                 const Host& host) {
  return std::make_unique<Generated>(program, bodies, options, host);
}

}  // namespace dz::emit
