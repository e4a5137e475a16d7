// Reads C and C++ headers with Clang, and describes what Dazzle can use of them.
#pragma once

#include "clang-driver/driver.h"
#include "frontend/foreign/description.h"

namespace dz::driver {

struct ImportRequest {
  struct Instance {
    std::string type;  // `geo::Span<double>`
    std::string name;  // `SpanF64`
  };

  // Those of generated code, with no input or output. A folder that is given by `-isystem` holds system headers.
  CommandLine flags;
  std::vector<std::string> headers;  // each as `#include <…>` names it
  std::vector<Instance> instances;
  bool has_only_c_sources = false;  // and at least one, so the headers may need `extern "C"` around them
};

struct Import {
  Outcome outcome;
  std::string missing_header;  // if it failed because one was not found: its name, as the `#include` gives it
  foreign::Description description;
  // The result holds for as long as these files are unchanged, and nothing exists at those paths. Both are sorted.
  std::vector<std::string> files_read;
  std::vector<std::string> paths_not_found;
};

// May be called from any number of threads.
Import import_headers(const ImportRequest& request);

}  // namespace dz::driver
