// Joins pieces into the text of a file: what some definitions need declared, and the definitions themselves.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "frontend/emit/graph.h"

namespace dz::emit {

enum class Purpose : uint8_t { unit, module };

// The methods that each class declares.
using Methods = llvm::DenseMap<PieceId, llvm::SmallVector<PieceId, 4>>;

class Splice {
 public:
  // A unit for the bundled compiler stands alone, and its classes declare only the methods that it uses.
  static Splice for_unit(const Graph& graph, llvm::ArrayRef<PieceId> own) {
    return {graph, own, ModuleId::none, nullptr};
  }
  // A module's header leaves other modules' own pieces to their headers, and guards the pieces that modules share.
  static Splice for_module(const Graph& graph, llvm::ArrayRef<PieceId> own, ModuleId module, const Methods& methods) {
    return {graph, own, module, &methods};
  }

  // The other modules whose headers the declarations need.
  llvm::ArrayRef<ModuleId> included() const { return included_.getArrayRef(); }
  // The imported libraries that they need, the includes of those, and what must follow the includes directly.
  std::vector<ModuleId> libraries() const;
  std::string library_includes() const;
  std::string macro_functions() const;
  std::string declarations() const;

 private:
  Splice(const Graph& graph, llvm::ArrayRef<PieceId> own, ModuleId module, const Methods* all_methods);

  Purpose purpose() const { return module_ == ModuleId::none ? Purpose::unit : Purpose::module; }
  void need(PieceId id);
  void need_type(PieceId id);

  const Graph& graph_;
  const ModuleId module_;
  const Methods* all_methods_;

  llvm::DenseSet<PieceId> needed_;
  std::vector<PieceId> pending_;  // uses that need not come before their user
  llvm::SmallSetVector<ModuleId, 8> included_;
  std::vector<PieceId> libraries_;
  std::vector<PieceId> macros_;
  std::vector<PieceId> forwards_;
  std::vector<PieceId> enums_;  // before all other types, whose methods may name any of them
  std::vector<PieceId> types_;
  std::vector<PieceId> prototypes_;
  std::vector<PieceId> constants_;
  std::vector<PieceId> inlined_;
  Methods methods_;
};

std::string definitions(const Graph& graph, llvm::ArrayRef<PieceId> own, Purpose purpose);

}  // namespace dz::emit
