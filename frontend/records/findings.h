// What checking a file's bodies found, in a form that stays valid while the file is not checked again.
#pragma once

#include "frontend/base/bytes.h"
#include "frontend/base/diagnostics.h"

namespace dz::records {

struct Findings {
  std::vector<Diagnostic> warnings;
  std::vector<uint8_t> uses;  // which imports and dependencies it used
  bool may_grow = false;      // its generic code could make instantiation endless

  // Positions are kept as offsets into the file.
  void write(ByteWriter& out, const SourceFile& file) const;
  static Findings read(ByteReader in, const SourceFile& file);
};

}  // namespace dz::records
