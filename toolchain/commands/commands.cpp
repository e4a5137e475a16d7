#include "toolchain/commands/commands.h"

#include <llvm/Support/Path.h>

#include <cstdio>

#include "clang-driver/symboliser.h"
#include "toolchain/arguments/arguments.h"
#include "toolchain/commands/c_tools.h"
#include "toolchain/host/crash.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/report/report.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

std::string render(const Diagnostics& diagnostics, const Sources& sources, const Options& options,
                   const host::Environment& environment) {
  return options.prints_json ? render_json(diagnostics, sources)
                             : render_for_people(diagnostics, sources, environment.stderr_shows_colour());
}

void prepare_for_crashes(const Options& options, const host::Environment& environment) {
  Diagnostics crash;
  crash.error(Code::Internal, {}, "internal error: `dz` crashed")
      .note("this is a bug in `dz`, and not in the program; the last good build is still in place");
  host::reserve_crash_stack();
  host::report_crashes(render(crash, Sources(), options, environment), options.prints_json);
}

bool read_line(std::string& line) {
  line.clear();
  for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) {
    if (byte == '\n') return true;
    line += static_cast<char>(byte);
  }
  return false;
}

}  // namespace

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
  std::string text = render(diagnostics, sources, options, environment);
  (options.prints_json ? llvm::outs() : llvm::errs()) << text;
  return text;
}

int run_command_line(std::vector<std::string> arguments, const host::Environment& environment) {
  if (!arguments.empty()) {
    if (const std::optional<int> status = run_as_c_tool(arguments, environment)) return *status;
    if (llvm::sys::path::filename(arguments.front()) == symboliser_name) {
      driver::Symboliser().serve(read_line, llvm::outs());
      return 0;
    }
    arguments.erase(arguments.begin());
  }
  const ParsedArguments parsed = parse_arguments(std::move(arguments));
  if (!parsed.command) {
    (parsed.is_bad_usage ? llvm::errs() : llvm::outs()) << parsed.text;
    return parsed.is_bad_usage ? 1 : 0;
  }
  prepare_for_crashes(parsed.options, environment);
  host::clean_up_on_interrupt();
  llvm::Expected<int> status = parsed.command(parsed.options, environment);
  if (status) return *status;
  print_error(status.takeError(), parsed.options, environment);
  return 1;
}

}  // namespace dz::tool
