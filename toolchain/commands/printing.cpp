// Diagnostics and errors, in the form and on the stream that the options ask for.
#include "toolchain/commands/commands.h"
#include "toolchain/report/report.h"
#include "toolchain/support/failure.h"

namespace dz::tool {

std::string render_diagnostics(const Diagnostics& diagnostics, const Sources& sources, const Options& options,
                               const host::Environment& environment) {
  return options.prints_json ? render_json(diagnostics, sources)
                             : render_for_people(diagnostics, sources, environment.stderr_shows_colour());
}

void print_error(llvm::Error error, const Options& options, const host::Environment& environment,
                 const Sources& sources) {
  llvm::handleAllErrors(
      std::move(error),
      [&](const Failure& failure) {
        Diagnostics diagnostics;
        failure.add_to(diagnostics);
        print_diagnostics(diagnostics, sources, options, environment);
      },
      [](const llvm::ErrorInfoBase& other) { llvm::errs() << "error: " << other.message() << "\n"; });
}

std::string print_diagnostics(const Diagnostics& diagnostics, const Sources& sources, const Options& options,
                              const host::Environment& environment) {
  std::string text = render_diagnostics(diagnostics, sources, options, environment);
  (options.prints_json ? llvm::outs() : llvm::errs()) << text;
  return text;
}

}  // namespace dz::tool
