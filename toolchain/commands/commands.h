// The commands of `dz`. Each gives the exit status, or an error that is still to be reported.
#pragma once

#include <llvm/Support/Error.h>

#include "toolchain/build/sanitizers.h"
#include "toolchain/host/environment.h"
#include "toolchain/project/project.h"

namespace dz::tool {

struct Options {
  // What the arguments that are not options say, as the command takes them.
  std::string path;  // of a project or a file
  std::vector<std::string> paths;
  std::string word;  // a filter, a code, or `clear`
  std::vector<std::string> program_arguments;
  std::vector<std::string> command_line;  // all that followed `dz`

  // What to build, and how.
  Entry entry = Entry::main;
  std::string target;  // none for the host
  std::optional<Mode> mode;
  std::vector<std::string> flags;
  bool track_memory = false;
  Sanitizers sanitizers;
  GitPolicy git;
  std::string cxx;
  bool compiles = false;  // the command goes as far as a product
  std::string cpu;        // none for the target's baseline
  bool generates_profile = false;
  bool uses_profile = false;
  bool is_hermetic = false;
  bool omits_line_directives = false;
  unsigned jobs = 0;  // one for each processor

  // What to say about it.
  bool prints_timings = false;
  bool prints_json = false;
  bool is_verbose = false;
  std::string trace_path;

  // Each for one or two commands.
  std::string debugger;
  bool watches = false;
  bool is_hot = false;
  bool is_dry_run = false;
  bool fixes_all = false;
  unsigned seconds_allowed = 60;
  std::string junit_path;
  bool only_checks_format = false;
  bool prints_formatted = false;
  bool documents_private = false;
  bool documents_std = false;
};

using Command = llvm::Expected<int>(const Options& options, const host::Environment& environment);

Command command_new;
Command command_check;

Command command_cpp;
Command command_build;
Command command_run;
Command command_debug;
Command command_symbolize;
Command command_test;
Command command_bench;
Command command_fix;
Command command_fmt;
Command command_expand;
Command command_doc;
Command command_placements;
Command command_explain;
Command command_lsp;
Command command_vendor;
Command command_clean;
Command command_lex;
Command command_parse;
Command command_hir;
Command command_cache;
Command command_targets;
Command command_doctor;
// Hidden: the last step of making an install. `path` is a folder in which objects are kept.
Command command_prebuild;
// Hidden: prints the path of what a build would make, for the CMake package.
Command command_product;

// The forms of those commands that stay running.
Command watch_and_check;
Command watch_and_run;
Command watch_and_test;
Command run_hot;

std::string render_diagnostics(const Diagnostics& diagnostics, const Sources& sources, const Options& options,
                               const host::Environment& environment);

// Prints them in the form, and on the stream, that the options ask for. Gives what was printed.
std::string print_diagnostics(const Diagnostics& diagnostics, const Sources& sources, const Options& options,
                              const host::Environment& environment);

void print_error(llvm::Error error, const Options& options, const host::Environment& environment,
                 const Sources& sources = Sources());

}  // namespace dz::tool
