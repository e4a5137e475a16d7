// `dz fmt`. Line breaks end statements, so the author's are kept; indentation, spacing and blank lines are not.
#pragma once

#include "frontend/base/diagnostics.h"

namespace dz::format {

// The result has the same tokens, comments and tree. Nothing if the file has syntax errors, which are reported.
std::optional<std::string> format(const Sources& sources, FileId file, Diagnostics& diagnostics);

}  // namespace dz::format
