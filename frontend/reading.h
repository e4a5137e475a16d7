// Parses and expands the files of a program, each no further than a rebuild needs.
#pragma once

#include "frontend/records/reuse.h"

namespace dz {

// Fills `trees`, which has room for every file. With `reuse`, it also settles which files the edits affect, and the
// ordinary bodies of the others are left empty. After an error, files that were not edited may be left unread.
void read_program(const Sources& sources, const ProgramInput& input, const Host& host, Names& names,
                  records::Reuse* reuse, Store<FileId, syntax::Tree>& trees, Diagnostics& diagnostics);

}  // namespace dz
