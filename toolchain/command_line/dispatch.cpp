#include "toolchain/command_line/dispatch.h"

#include <llvm/Support/Path.h>

#include <cstdio>

#include "clang-driver/symboliser.h"
#include "toolchain/command_line/arguments.h"
#include "toolchain/commands/c_tools.h"
#include "toolchain/commands/script.h"
#include "toolchain/host/crash.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/support/install.h"

namespace dz::tool {
namespace {

void prepare_for_crashes(const std::string& command_line, const Options& options,
                         const host::Environment& environment) {
  Diagnostics crash;
  crash.error(Code::Internal, {}, "internal error: `dz` crashed{0}", host::activity_mark)
      .note(llvm::formatv("dz {0} was running `dz {1}`", dz_version, command_line))
      .note("this is a bug in `dz`, and not in the program; the last good build is still in place")
      .help("please report it to the maintainers of `dz`, with this message and the smallest program that shows it");
  host::reserve_crash_stack();
  host::report_crashes(render_diagnostics(crash, Sources(), options, environment), options.prints_json);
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

int run_command_line(std::vector<std::string> arguments, const host::Environment& environment) {
  if (!arguments.empty()) {
    if (const std::optional<int> status = run_as_c_tool(arguments, environment)) return *status;
    if (llvm::sys::path::filename(arguments.front()) == symboliser_name) {
      driver::Symboliser().serve(read_line, llvm::outs());
      return 0;
    }
    arguments.erase(arguments.begin());
  }
  const std::string command_line = llvm::join(arguments, " ");
  const ParsedArguments parsed = parse_arguments(std::move(arguments));
  if (!parsed.command) {
    (parsed.is_bad_usage ? llvm::errs() : llvm::outs()) << parsed.text;
    return parsed.is_bad_usage ? 1 : 0;
  }
  prepare_for_crashes(command_line, parsed.options, environment);
  host::clean_up_on_interrupt();
  const NeedsMain needs_main{parsed.command != command_test && parsed.command != command_bench};
  llvm::Expected<int> status = parsed.names_script
                                   ? with_project_of_script(parsed.options, environment, needs_main, *parsed.command)
                                   : parsed.command(parsed.options, environment);
  if (status) return *status;
  print_error(status.takeError(), parsed.options, environment);
  return 1;
}

}  // namespace dz::tool
