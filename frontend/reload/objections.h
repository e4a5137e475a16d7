// Whether a reload is safe for the code that will still be running after it.
#pragma once

#include "frontend/reload/changes.h"
#include "frontend/ties/ties.h"

namespace dz::reload {

// Each is a sentence that starts with a place, as "src/main.dz:12: `main` is running, and …".
using Objection = std::optional<std::string>;

struct Case {
  const Running& running;
  const Breaks& breaks;
  const Update& update;
  llvm::ArrayRef<ties::FileSummary> summaries;  // of the new version
};

// One that holds wherever the program is.
Objection object_anywhere(const Case& reload);
// Whether `object_at` could find any.
bool depends_on_stack(const Case& reload);
Objection object_at(const Case& reload, const Stack& stack);

}  // namespace dz::reload
