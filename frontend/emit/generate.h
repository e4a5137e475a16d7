// Emits a checked program.
#pragma once

#include <memory>

#include "frontend/check/bodies.h"
#include "frontend/emit/output.h"
#include "frontend/emit/piece_table.h"

namespace dz::emit {

// What the earlier stages hand on when records are kept.
struct Recording {
  const records::Reuse* reuse = nullptr;
  const Store<FileId, records::Findings>* findings = nullptr;
};

// The part of the work that can start as soon as the records are settled. `reuse` may be null.
PieceTable load_pieces(const Sources& sources, const records::Reuse* reuse);

// The result must not outlive any of the arguments but `options`.
std::unique_ptr<Output> generate(const declare::Program& program, const check::Bodies& bodies, const Options& options,
                                 Recording recording, PieceTable stored, const Host& host);

}  // namespace dz::emit
