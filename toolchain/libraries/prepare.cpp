#include "toolchain/libraries/prepare.h"

#include "toolchain/libraries/cmake.h"
#include "toolchain/libraries/imports.h"
#include "toolchain/libraries/system.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

void report(llvm::Error error, Diagnostics& diagnostics) {
  llvm::handleAllErrors(
      std::move(error), [&](const Failure& failure) { failure.add_to(diagnostics); },
      [&](const llvm::ErrorInfoBase& other) { diagnostics.error(Code::LibraryFailed, {}, "{0}", other.message()); });
}

}  // namespace

bool prepare_libraries(Project& project, const LibraryOptions& options, const Workshop& workshop,
                       Diagnostics& diagnostics) {
  Libraries& libraries = project.libraries;
  if (!libraries.any()) return true;
  report(workshop.install.require(workshop.target), diagnostics);
  const bool has_cmake =
      llvm::any_of(libraries.recipes, [](const Library& library) { return library.recipe.cmake.span.valid(); });
  find_host_uses(libraries, options.is_hermetic, has_cmake, workshop, diagnostics);
  if (diagnostics.has_errors()) return false;

  if (has_cmake) {
    if (options.runs_programs) {
      llvm::Expected<Tools> tools = choose_tools(options.cxx, project, workshop.target, workshop.environment);
      report(tools ? build_cmake_recipes(project, *tools, workshop) : tools.takeError(), diagnostics);
    } else {
      use_cmake_installs(project, workshop, diagnostics);
    }
    // An install may ask for system libraries of its own.
    if (!diagnostics.has_errors()) find_host_uses(libraries, options.is_hermetic, false, workshop, diagnostics);
    workshop.timings.phase_done("build libraries");
    if (diagnostics.has_errors()) return false;
  }

  import_headers(project, workshop, diagnostics);
  workshop.timings.phase_done("import headers");
  return !diagnostics.has_errors();
}

}  // namespace dz::tool
