#include "frontend/emit/modules.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

#include "frontend/emit/concat.h"
#include "frontend/emit/foreign.h"

namespace dz::emit {
namespace {

// A module's files also meet the macros of the libraries that other modules include.
Hash version_of_libraries(const ProgramInput& input) {
  Hash hash = 0;
  for (const ModuleInput& module : input.modules) {
    if (module.library != nullptr) hash = combined(hash, module.library->version());
  }
  return hash;
}

std::string shielded_unless_std(const Graph& graph, ModuleId module, std::string code) {
  return module == ModuleId::std ? code : shielded(graph.emission, std::move(code));
}

bool is_header(size_t index) { return index % 2 == 0; }

}  // namespace

Store<ModuleId, std::string> name_files(const ProgramInput& input) {
  llvm::StringSet<> taken{"dz_runtime", "dz_native", "dz_prelude", "dz_typeinfo"};
  Store<ModuleId, std::string> names;
  for (const ModuleInput& module : input.modules) {
    const std::string stem = module.library != nullptr ? "dz_headers" : llvm::join(llvm::split(module.name, "::"), "_");
    std::string name = stem;
    for (int n = 2; !taken.insert(llvm::StringRef(name).lower()).second; ++n)
      name = concat({stem, "-", std::to_string(n)});
    names.add(std::move(name));
  }
  return names;
}

ModuleFiles::ModuleFiles(const Graph& graph, const Store<ModuleId, std::string>& stems)
    : graph_(graph), stems_(stems), pieces_(stems.size()) {
  const ProgramInput& input = graph.emission.program.input;
  llvm::copy_if(input.modules.ids(), std::back_inserter(modules_),
                [&](ModuleId id) { return input.modules[id].library == nullptr; });
  for (const PieceId id : graph.pieces) {
    const Vertex& vertex = graph[id];
    if (is_of_type_table(vertex.piece.form)) {
      type_table_.push_back(id);
    } else if (vertex.piece.is_root || has_home(vertex.piece.form)) {
      pieces_[vertex.module() == ModuleId::none ? graph.emission.program.input.root() : vertex.module()].push_back(id);
    }
    if (!vertex.piece.is_root) shared_ += vertex.piece.header_hash + (vertex.is_recursive ? 1 : 0);
    // A class of `std` lists all its methods, used or not, and any other class those that the program uses.
    const bool is_method = vertex.owner != PieceId::none && !vertex.piece.declaration.empty();
    if (is_method && graph[vertex.owner].is_std == (vertex.piece.form == Form::forward))
      methods_[vertex.owner].push_back(id);
  }
}

std::string ModuleFiles::name_of(size_t index) const {
  if (index == module_files()) return "dz_typeinfo.cpp";
  return stems_[module_at(index)] + (is_header(index) ? ".h" : ".cpp");
}

FileVersion ModuleFiles::version(size_t index) const {
  if (index == module_files()) {
    // It may repeat any instance that a header has.
    Hash hash = type_table_.empty() ? 0 : shared_;
    for (const PieceId id : type_table_) hash += graph_[id].piece.hash;
    for (const std::string& stem : stems_) hash = combined(hash, hash_of(stem));
    return {name_of(index), llvm::utohexstr(hash, true, 16)};
  }
  const ModuleId module = module_at(index);
  const ModuleInput& input = graph_.emission.program.input.modules[module];
  Hash roots =
      hash_of(input.name) + (module == ModuleId::std ? 0 : version_of_libraries(graph_.emission.program.input));
  Hash others = is_header(index) && module != ModuleId::std ? shared_ : 0;
  for (const PieceId id : pieces_[module]) {
    const Piece& piece = graph_[id].piece;
    const Hash own = (is_header(index) ? piece.header_hash : piece.hash) + (graph_[id].is_recursive ? 1 : 0);
    (piece.is_root ? roots : others) = piece.is_root ? combined(roots, own) : others + own;
  }
  for (const std::string& stem : stems_) roots = combined(roots, hash_of(stem));
  for (const DependencyInput& dependency : input.dependencies) roots = combined(roots, index_of(dependency.module));
  return {name_of(index), llvm::utohexstr(combined(roots, others), true, 16), module == ModuleId::std};
}

std::string ModuleFiles::header(ModuleId module) const {
  const Splice splice = Splice::for_module(graph_, pieces_[module], module, methods_);
  std::vector<ModuleId> included = splice.included();
  for (const DependencyInput& dependency : graph_.emission.program.input.modules[module].dependencies) {
    if (llvm::is_contained(modules_, dependency.module)) included.push_back(dependency.module);
  }
  return concat({"#pragma once\n\n", includes(std::move(included)), splice.library_includes(), "\nDZ_BEGIN_CODE\n",
                 splice.macro_functions(), shielded_unless_std(graph_, module, splice.declarations())});
}

std::string ModuleFiles::includes(std::vector<ModuleId> modules) const {
  std::ranges::sort(modules);
  modules.erase(std::ranges::unique(modules).begin(), modules.end());
  std::string text = "#include \"dz_native.h\"\n#include \"dz_prelude.h\"\n#include \"dz_runtime.h\"\n";
  for (const ModuleId other : modules) append(text, {"#include \"", stems_[other], ".h\"\n"});
  return text;
}

// It is spliced as a module of its own, downstream of all others.
std::string ModuleFiles::type_table() const {
  if (type_table_.empty()) return "// Generated by dz. The program asks for no entry of the type table.\n";
  const Splice splice = Splice::for_module(graph_, type_table_, ModuleId{stems_.size()}, methods_);
  return concat({"// Generated by dz: the type table.\n", includes(splice.included()), splice.library_includes(),
                 "\nDZ_BEGIN_CODE\n",
                 shielded(graph_.emission, splice.declarations() + definitions(graph_, type_table_, Purpose::module)),
                 "\nDZ_END_CODE\n"});
}

File ModuleFiles::file(size_t index) const {
  if (index == module_files()) return {name_of(index), type_table()};
  const ModuleId module = module_at(index);
  const std::string& name = graph_.emission.program.input.modules[module].name;
  const std::string start = is_header(index) ? "" : concat({"#include \"", stems_[module], ".h\"\n\nDZ_BEGIN_CODE\n"});
  const std::string code =
      is_header(index) ? header(module)
                       : shielded_unless_std(graph_, module, definitions(graph_, pieces_[module], Purpose::module));
  return {name_of(index),
          concat({"// Generated by dz from the module `", name, "`.\n", start, code, "\nDZ_END_CODE\n"}),
          module == ModuleId::std};
}

}  // namespace dz::emit
