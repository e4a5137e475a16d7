// Emits a checked program.
#pragma once

#include <memory>

#include "frontend/check/bodies.h"
#include "frontend/emit/output.h"
#include "frontend/records/reuse.h"

namespace dz::emit {

// What the earlier stages hand on when records are kept.
struct Recording {
  const records::Reuse* reuse = nullptr;
  const Store<FileId, records::Findings>* findings = nullptr;
};

// The result must not outlive any of the arguments but `options`.
std::unique_ptr<Output> generate(const declare::Program& program, const check::Bodies& bodies, const Options& options,
                                 Recording recording, const Host& host);

}  // namespace dz::emit
