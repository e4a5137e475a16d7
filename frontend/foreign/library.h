// A module that is made from C or C++ headers: what they declare, and what their recipe says of it.
#pragma once

#include "frontend/base/input.h"
#include "frontend/foreign/description.h"

namespace dz::foreign {

struct Library {
  Description description;
  ModuleId holder = ModuleId::none;  // whose manifest has the recipe
  Span span;                         // the recipe's name, in that manifest

  std::optional<std::vector<ListedName>> keeps;
  bool is_thread_safe = false;  // all of it
  std::vector<ListedName> thread_safe;

  // Stands for all of this that can change the code of its users.
  uint64_t version() const;
};

}  // namespace dz::foreign
