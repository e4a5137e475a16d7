// CLI11 reports by throwing, so this file alone is compiled with exceptions. None leaves it.
#include "toolchain/command_line/arguments.h"

#include <llvm/Support/Format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "toolchain/commands/script.h"
#include "toolchain/support/install.h"

namespace dz::tool {
namespace {

// What a command takes besides options.
enum class Operands : uint8_t {
  project,
  project_and_filter,
  project_and_arguments,
  file,
  folder,
  paths,
  program_and_report,
  code,
  clear,
  none
};

// The groups of options that a command takes.
enum Takes : uint16_t {
  nothing = 0,
  modes = 1U << 0U,
  git = 1U << 1U,
  settings = 1U << 2U,  // what else decides how a project is built
  timings = 1U << 3U,
  compiling = 1U << 4U,
  a_format = 1U << 5U,
  watch = 1U << 6U,
  a_time_limit = 1U << 7U,
  junit = 1U << 8U,
  fixing = 1U << 9U,
  formatting = 1U << 10U,
  documenting = 1U << 11U,
  reloading = 1U << 12U,
  a_debugger = 1U << 13U,
  a_transport = 1U << 14U,

  loading = modes | git | settings,
  building = loading | timings | compiling,
};

struct CommandInfo {
  llvm::StringRef name;
  Command* command;
  Operands operands;
  unsigned takes;
  llvm::StringRef summary;  // a command without one is not listed

  bool takes_project() const { return operands <= Operands::project_and_arguments; }
  std::string synopsis() const {
    constexpr std::array<llvm::StringRef, 10> by_operands = {
        "[path]",    "[path] [filter]",    "[path]", "<file>",  "<path>",
        "[path]...", "<program> [report]", "[code]", "[clear]", ""};
    return operands == Operands::none ? name.str() : (name + " " + by_operands[static_cast<size_t>(operands)]).str();
  }
};

using enum Operands;

constexpr CommandInfo commands[] = {
    {"new", command_new, folder, nothing, "Create a project"},
    {"check", command_check, project, loading | timings | a_format | watch, "Run every check, and generate nothing"},
    {"cpp", command_cpp, project, loading | timings, "Check, then write the C++ to build/cpp"},
    {"build", command_build, project, building, "Check, compile and link"},
    {"run", command_run, project_and_arguments, building | watch | reloading, "Build the program and run it"},
    {"debug", command_debug, project_and_arguments, building | a_debugger, "Build the program and start a debugger"},
    {"symbolize", command_symbolize, program_and_report, nothing,
     "Give the Dazzle lines of a crash's report, or of addresses"},
    {"test", command_test, project_and_filter, building | a_time_limit | junit | watch,
     "Build and run the #[test] functions"},
    {"bench", command_bench, project_and_filter, building | a_time_limit, "Build and time the #[bench] functions"},
    {"fix", command_fix, project, loading | fixing, "Apply the fixes that are certain"},
    {"fmt", command_fmt, paths, formatting, "Format files, folders or the project"},
    {"expand", command_expand, file, loading, "Print a file with its macros expanded"},
    {"doc", command_doc, project, loading | a_format | documenting, "Write the reference of a project to build/doc"},
    {"placements", command_placements, project, loading | a_format, "List where each allocation goes"},
    {"explain", command_explain, code, nothing, "Explain a diagnostic's code, or list them all"},
    {"lsp", command_lsp, none, a_transport, "Serve an editor on standard input and output"},
    {"vendor", command_vendor, project, git, "Copy every git dependency into the project"},
    {"clean", command_clean, project, loading, "Remove what `dz` has made in the build folder"},
    {"cache", command_cache, clear, nothing, "Show the per-user cache, or empty it"},
    {"targets", command_targets, project, nothing, "List the platforms that `--target` can name"},
    {"doctor", command_doctor, none, nothing, "Check the install, and say what is wrong"},
    {"lex", command_lex, file, nothing, "Print a file's tokens"},
    {"parse", command_parse, file, nothing, "Print a file's syntax tree"},
    {"hir", command_hir, project, loading, "Print a project's typed tree"},
    {"prebuild", command_prebuild, folder, modes, ""},
    {"complete", command_complete, project_and_arguments, nothing, ""},
    {"product", command_product, project, loading, ""},
};

std::string general_usage() {
  std::string text = "usage: dz <command> [options]\n\nThe toolchain of the Dazzle language.\n\ncommands:\n";
  for (const CommandInfo& info : commands) {
    if (!info.summary.empty()) text += llvm::formatv("  {0,-30}{1}\n", info.synopsis(), info.summary);
  }
  return text +
         "  cc <arguments>                Run the bundled Clang as a C compiler\n"
         "  c++ <arguments>               Run it as a C++ compiler\n"
         "  ar <arguments>                Make, change or read a static library\n"
         "  ranlib <file>...              Index static libraries\n"
         "\noptions:\n"
         "  -h, --help                    Print this, or after a command its options\n"
         "  -V, --version                 Print the version\n";
}

std::string command_usage(const CommandInfo& info, const CLI::App& app) {
  std::string text = llvm::formatv("usage: dz {0} [options]{1}\n\n{2}.\n", info.synopsis(),
                                   info.operands == project_and_arguments ? " [-- <args>...]" : "", info.summary);
  if (info.takes_project())
    text +=
        "[path] is a dazzle.toml or its folder; by default the nearest one at or above this one.\n"
        "It may also be one .dz file, which is taken as a script.\n";
  text += "\noptions:\n";
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) continue;
    const std::string value = option->get_option_text();
    text += llvm::formatv("  {0,-24}{1}\n", option->get_name(false, true) + (value.empty() ? "" : " ") + value,
                          option->get_description());
  }
  return text;
}

void add_mode_options(CLI::App& app, Options& options) {
  constexpr std::array<const char*, 3> descriptions = {"Build quickly, for a debugger",
                                                       "Optimise, and keep debug information",
                                                       "Optimise fully, and keep the symbols apart"};
  for (const Mode mode : {Mode::debug, Mode::release, Mode::shipping}) {
    const auto index = static_cast<size_t>(mode);
    app.add_flag_callback(
           "--" + mode_names[index].str(), [&options, mode] { options.mode = mode; }, descriptions[index])
        ->trigger_on_parse();
  }
  app.add_option("--target", options.target, "Build for this platform, in build/target/<name>")->option_text("<name>");
}

// The values that are looked at once all the options have been read.
struct Pending {
  std::string format = "human";
  std::vector<std::string> sanitizers;
};

CLI::Option* add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values,
                            const char* description) {
  return app.add_option(name, values, description)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_build_options(CLI::App& app, unsigned takes, Options& options, Pending& pending) {
  if (takes & modes) add_mode_options(app, options);
  if (takes & settings) {
    add_repeatable(app, "--flag", options.flags, "Turn on a build flag: NAME, or key::NAME for a dependency's")
        ->option_text("<name>");
    app.add_flag("--track-memory", options.track_memory, "Record allocations, and report leaks and bad frees");
    add_repeatable(app, "--sanitize", pending.sanitizers, "Check the running program: address or thread, and undefined")
        ->option_text("<list>")
        ->delimiter(',');
    app.add_option("--cxx", options.cxx, "Use this C++ compiler in place of the bundled one")
        ->option_text("<compiler>");
    app.add_flag("--hermetic", options.is_hermetic, "Fail if a recipe needs a library of this system");
    app.add_flag("--no-line-directives", options.omits_line_directives, "Leave #line out of the generated C++");
  }
  if (takes & git) {
    app.add_flag("--offline", options.git.is_offline, "Fetch no git dependency");
    app.add_flag("--locked", options.git.is_locked, "Fail if dazzle.lock would change");
  }
  if (takes & timings) {
    constexpr unsigned most_jobs = 256;
    app.add_option("-j,--jobs", options.jobs, "Do at most this many things at once; by default one for each processor")
        ->option_text("<count>")
        ->check(CLI::Range(1U, most_jobs));
    app.add_flag("--timings", options.prints_timings, "Print the time that each phase takes");
    app.add_option("--trace", options.trace_path, "Write a Chrome trace of the work")->option_text("<file>");
  }
  if (takes & compiling) {
    app.add_flag("--verbose", options.is_verbose, "Say why each unit is built again");
    app.add_option("--cpu", options.cpu, "Use all that this processor has, such as x86-64-v3 or native")
        ->option_text("<name>");
    app.add_flag("--profile-generate", options.generates_profile, "Have the program count what it runs");
    app.add_flag("--profile-use", options.uses_profile, "Optimise by those counts");
  }
}

void add_own_options(CLI::App& app, unsigned takes, Options& options, Pending& pending) {
  if (takes & a_format)
    app.add_option("--format", pending.format, "The form of the result: `human` or `json`")->option_text("<format>");
  if (takes & watch) app.add_flag("--watch", options.watches, "Start again after each change, until stopped");
  if (takes & reloading) app.add_flag("--hot", options.is_hot, "Load each change into the running program");
  if (takes & a_time_limit) {
    constexpr unsigned most_seconds = 1'000'000;
    app.add_option("--timeout", options.seconds_allowed,
                   "Fail a function that runs for longer; 60 by default, 0 for no limit")
        ->option_text("<seconds>")
        ->check(CLI::Range(0U, most_seconds));
  }
  if (takes & a_debugger)
    app.add_option("--debugger", options.debugger, "A gdb or an lldb to use")->option_text("<program>");
  if (takes & a_transport) app.add_flag("--stdio")->description("Changes nothing; some editors always pass it");
  if (takes & junit)
    app.add_option("--junit", options.junit_path, "Write the results as JUnit XML")->option_text("<file>");
  if (takes & fixing) {
    app.add_flag("--dry-run", options.is_dry_run, "List the fixes, and change nothing");
    app.add_flag("--all", options.fixes_all, "Repeat until nothing is left to fix");
  }
  if (takes & formatting) {
    app.add_flag("--check", options.only_checks_format, "Change nothing, and fail if a file is not formatted");
    app.add_flag("--stdout", options.prints_formatted, "Change nothing, and print the result");
  }
  if (takes & documenting) {
    app.add_flag("--private", options.documents_private, "Include what the project's own module does not mark `pub`");
    app.add_flag("--std", options.documents_std, "Document `std` alone, in ./std-doc; needs no project");
  }
}

// What is wrong with them, if anything.
std::string take_pending(const Pending& pending, Options& options) {
  if (pending.format != "human" && pending.format != "json") return "unknown format `" + pending.format + "`";
  if (options.generates_profile && options.uses_profile) return "a build either generates a profile or uses one";
  if ((options.generates_profile || options.uses_profile) && !options.mode) options.mode = Mode::release;
  options.prints_json = pending.format == "json";
  return llvm::toString(Sanitizers::named(pending.sanitizers).moveInto(options.sanitizers));
}

ParsedArguments printing(std::string text) { return {.options = {}, .text = std::move(text)}; }

ParsedArguments bad_usage(const llvm::Twine& problem, const std::string& usage) {
  return {.options = {}, .text = ("error: " + problem + "\n\n" + usage).str(), .is_bad_usage = true};
}

// What is wrong with the arguments that are not options, if anything.
std::string take_operands(const CommandInfo& info, llvm::ArrayRef<std::string> words, Options& options) {
  for (const std::string& word : words) {
    if (word.starts_with('-')) return "unknown option `" + word + "`";
  }
  if (words.empty()) {
    const bool is_needed = info.operands == file || info.operands == folder;
    return is_needed ? "`dz " + info.name.str() + "` needs a " + (info.operands == file ? "file" : "path") : "";
  }
  const bool takes_many = info.operands == paths || info.operands == program_and_report;
  const size_t most = takes_many ? words.size() : info.operands == project_and_filter ? 2 : 1;
  if (info.operands == none) return "unexpected argument `" + words.front() + "`";
  if (words.size() > most) return "unexpected argument `" + words[most] + "`";
  if (info.operands == clear && words.front() != "clear") return "unexpected argument `" + words.front() + "`";
  if (info.operands == clear || info.operands == code) {
    options.word = words.front();
    return "";
  }
  if (takes_many) {
    options.paths = words;
    return llvm::is_contained(words, "") ? "a path is empty" : "";
  }
  options.path = words.front();
  if (words.size() == 2) options.word = words.back();
  return options.path.empty() ? "the path is empty" : "";
}

// What follows a script's path is the script's, from the first word that is no option. A `#!` line cannot add a `--`.
void end_options_at_script(std::vector<std::string>& arguments) {
  const auto rule = std::ranges::find(arguments, "--");
  const auto script = std::find_if(arguments.begin(), rule, is_script);
  if (script != rule && script + 1 != rule && !script[1].starts_with('-')) arguments.insert(script + 1, "--");
}

ParsedArguments parse_command(const CommandInfo& info, std::vector<std::string> arguments) {
  ParsedArguments parsed{.command = info.command, .options = {}, .text = {}};
  parsed.options.compiles = (info.takes & compiling) != 0;
  Pending pending;
  CLI::App app;
  app.allow_extras()->set_help_flag("-h,--help", "Print this");
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  add_build_options(app, info.takes, parsed.options, pending);
  add_own_options(app, info.takes, parsed.options, pending);

  if (info.command == command_run) end_options_at_script(arguments);
  if (const auto rule = std::ranges::find(arguments, "--"); rule != arguments.end()) {
    if (info.operands != project_and_arguments)
      return bad_usage("only `dz run` and `dz debug` take `--`", command_usage(info, app));
    parsed.options.program_arguments.assign(rule + 1, arguments.end());
    arguments.erase(rule, arguments.end());
  }
  std::string problem;
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back
    app.parse(arguments);
    problem = take_operands(info, app.remaining(), parsed.options);
  } catch (const CLI::CallForHelp&) {
    return printing(command_usage(info, app));
  } catch (const CLI::ParseError& error) {
    const auto [option, cause] = llvm::StringRef(error.what()).split(": ");
    problem = cause.ends_with("missing") ? ("`" + option + "` needs a value").str() : error.what();
  }
  if (problem.empty()) problem = take_pending(pending, parsed.options);
  if (!problem.empty()) return bad_usage(problem, command_usage(info, app));
  parsed.names_script = info.takes_project() && is_script(parsed.options.path);
  return parsed;
}

}  // namespace

ParsedArguments parse_arguments(std::vector<std::string> arguments) {
  const std::string first = arguments.empty() ? "--help" : arguments.front();
  if (first == "--help" || first == "-h") return printing(general_usage());
  if (first == "help") return parse_arguments({arguments.size() > 1 ? arguments[1] : "--help", "--help"});
  if (first == "--version" || first == "-V") return printing("dz " + dz_version.str() + "\n");
  const auto* info = std::ranges::find(commands, llvm::StringRef(first), &CommandInfo::name);
  if (info == std::end(commands) && is_script(first)) {  // as `#!/usr/bin/env dz` starts one
    arguments.insert(arguments.begin() + 1, "--");
    arguments.insert(arguments.begin(), "run");
    return parse_arguments(std::move(arguments));
  }
  if (info == std::end(commands)) {
    return bad_usage((first.starts_with('-') ? "unknown option `" : "unknown subcommand `") + first + "`",
                     general_usage());
  }
  ParsedArguments parsed = parse_command(*info, {arguments.begin() + 1, arguments.end()});
  parsed.options.command_line = std::move(arguments);
  return parsed;
}

}  // namespace dz::tool
