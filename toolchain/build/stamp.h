// The record of a successful build, by which the next one can tell that there is nothing to do.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>

#include "toolchain/support/file_log.h"

namespace dz::tool {

// The build's warnings, if the stamp is whole and every file in it is as the build saw it.
// Those files are then added to `log`, unless it is null.
std::optional<std::string> check_stamp(const std::string& path, FileLog* log = nullptr);

llvm::Error write_stamp(const std::string& path, const FileLog& log, llvm::StringRef warnings);

}  // namespace dz::tool
