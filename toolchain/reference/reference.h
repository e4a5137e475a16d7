// The two forms of `dz doc`: pages for people, and JSON for programs.
#pragma once

#include <string>
#include <vector>

#include "frontend/ide/interface.h"

namespace dz::tool {

struct ReferenceFile {
  std::string name;  // no folder is in it
  std::string text;
};

// A site that needs no server. `index.html` is the page of the root module.
std::vector<ReferenceFile> render_reference_pages(const ide::Interface& interface);

// Leaves out `std`, unless it is the only module.
std::string render_reference_json(const ide::Interface& interface);

}  // namespace dz::tool
