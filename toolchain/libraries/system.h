// Where the libraries that manifests name come from. The host is searched only for one that nothing else provides.
#pragma once

#include "toolchain/build/tools.h"
#include "toolchain/build/workshop.h"

namespace dz::tool {

// Sets `uses_host` of each recipe and module that names a library or a folder of the host's. With `is_hermetic`, such a
// name is an error. With `has_libraries_to_come`, a library that is nowhere yet is not taken for the host's.
void find_host_uses(Libraries& libraries, bool is_hermetic, bool has_libraries_to_come, const Workshop& workshop,
                    Diagnostics& diagnostics);

// What the link is given after its objects, each library once. Fails if the bundled linker will not find one.
llvm::Expected<std::vector<std::string>> link_arguments(const Project& project, const Tools& tools,
                                                        const Workshop& workshop);

}  // namespace dz::tool
