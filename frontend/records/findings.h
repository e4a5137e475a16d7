// What checking a file's bodies found, in a form that stays valid while the file is not checked again.
#pragma once

#include "frontend/base/bytes.h"
#include "frontend/base/diagnostics.h"

namespace dz::records {

struct Findings {
  std::vector<Diagnostic> warnings;
  std::vector<uint8_t> uses;        // which imports and dependencies it used
  bool may_grow = false;            // its generic code could make instantiation endless
  bool is_always_declared = false;  // something in it matters though no name leads to it

  uint32_t summary_topics = 0;
  std::string summary;  // what its bodies leave for the checks of the whole program

  // Whether a warning also points into another file, where things can move without this one being affected.
  bool points_elsewhere(const SourceFile& file) const;
  // Positions are kept as offsets into the file, so the warnings are then left out.
  void write(ByteWriter& out, const SourceFile& file) const;
  static Findings read(ByteReader in, const SourceFile& file);
};

// It must point only into `file`.
void write_diagnostic(ByteWriter& out, const Diagnostic& diagnostic, const SourceFile& file);
Diagnostic read_diagnostic(ByteReader& in, const SourceFile& file);

}  // namespace dz::records
