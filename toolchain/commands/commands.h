// The commands of `dz`. Each gives the exit status, or an error that is still to be reported.
#pragma once

#include <llvm/Support/Error.h>

#include "toolchain/host/environment.h"
#include "toolchain/project/project.h"

namespace dz::tool {

struct Options {
  std::string path;  // of a project or a file, as the command wants
  std::optional<Mode> mode;
  std::vector<std::string> flags;
  bool track_memory = false;
  std::string cxx;
  bool omits_line_directives = false;
  bool prints_timings = false;
  bool prints_json = false;
  bool is_verbose = false;
  bool clears_cache = false;
  unsigned jobs = 0;  // one for each processor
  std::string trace_path;
  std::vector<std::string> program_arguments;
};

using Command = llvm::Expected<int>(const Options& options, const host::Environment& environment);

Command command_new;
Command command_check;
Command command_cpp;
Command command_build;
Command command_run;
Command command_lex;
Command command_parse;
Command command_hir;
Command command_cache;
// Hidden: the last step of making an install. `path` is a folder in which objects are kept.
Command command_prebuild;

// Prints them in the form, and on the stream, that the options ask for. Gives what was printed.
std::string print_diagnostics(const Diagnostics& diagnostics, const Sources& sources, const Options& options,
                              const host::Environment& environment);

// Parses the arguments, runs the command, reports its error, and gives the exit status.
int run_command_line(std::vector<std::string> arguments, const host::Environment& environment);

}  // namespace dz::tool
