// What a build has to work with, whatever it builds.
#pragma once

#include "toolchain/host/environment.h"
#include "toolchain/support/file_log.h"
#include "toolchain/support/install.h"
#include "toolchain/support/progress.h"
#include "toolchain/support/timings.h"
#include "toolchain/support/workers.h"

namespace dz::tool {

struct Workshop {
  const host::Environment& environment;
  const Install& install;
  const Target& target;
  Workers& workers;
  FileLog& log;
  Timings& timings;
  Progress& progress;
};

}  // namespace dz::tool
