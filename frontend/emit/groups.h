// Decides which pieces are compiled together. It depends on the program alone, never on an earlier build.
#pragma once

#include "frontend/emit/graph.h"

namespace dz::emit {

struct Group {
  std::string name;
  FileId file = FileId::none;
  std::vector<PieceId> pieces{};
};

// `stems` are the modules' file names.
std::vector<Group> group_units(const Graph& graph, const Store<ModuleId, std::string>& stems, bool of_std);

}  // namespace dz::emit
