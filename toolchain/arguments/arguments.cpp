// CLI11 reports by throwing, so this file alone is compiled with exceptions. None leaves it.
#include "toolchain/arguments/arguments.h"

#include <llvm/Support/Format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "toolchain/support/install.h"

namespace dz::tool {
namespace {

// What a command accepts.
enum Takes : uint16_t {
  a_project = 1U << 0U,  // and the options that say how to build one
  a_file = 1U << 1U,
  a_folder = 1U << 2U,
  a_mode = 1U << 3U,
  timings = 1U << 4U,
  a_format = 1U << 5U,
  program_arguments = 1U << 6U,
  verbose = 1U << 7U,
  the_word_clear = 1U << 8U,
};

struct CommandInfo {
  llvm::StringRef name;
  Command* command;
  unsigned takes;
  llvm::StringRef summary;  // a command without one is not listed

  std::string synopsis() const {
    if (takes & the_word_clear) return name.str() + " [clear]";
    return name.str() + (takes & a_project ? " [path]" : takes & a_file ? " <file>" : " <path>");
  }
};

constexpr std::array<CommandInfo, 10> commands = {{
    {"new", command_new, a_folder, "Create a project"},
    {"check", command_check, a_project | timings | a_format, "Run every check, and generate nothing"},
    {"cpp", command_cpp, a_project | timings, "Check, then write the C++ to build/cpp"},
    {"build", command_build, a_project | timings | verbose, "Check, compile and link"},
    {"run", command_run, a_project | timings | verbose | program_arguments, "Build the program and run it"},
    {"cache", command_cache, the_word_clear, "Show the per-user cache, or empty it"},
    {"lex", command_lex, a_file, "Print a file's tokens"},
    {"parse", command_parse, a_file, "Print a file's syntax tree"},
    {"hir", command_hir, a_project, "Print a project's typed tree"},
    {"prebuild", command_prebuild, a_folder | a_mode, ""},
}};

std::string general_usage() {
  std::string text = "usage: dz <command> [options]\n\nThe toolchain of the Dazzle language.\n\ncommands:\n";
  for (const CommandInfo& info : commands) {
    if (!info.summary.empty()) text += llvm::formatv("  {0,-16}{1}\n", info.synopsis(), info.summary);
  }
  return text +
         "\noptions:\n"
         "  -h, --help      Print this, or after a command its options\n"
         "  -V, --version   Print the version\n";
}

std::string command_usage(const CommandInfo& info, const CLI::App& app) {
  std::string text = llvm::formatv("usage: dz {0} [options]{1}\n\n{2}.\n", info.synopsis(),
                                   info.takes & program_arguments ? " [-- <args>...]" : "", info.summary);
  if (info.takes & a_project)
    text += "[path] is a dazzle.toml or its folder; by default the nearest one at or above this one.\n";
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
  constexpr std::array<const char*, 3> descriptions = {"Build quickly, for a debugger (the default)",
                                                       "Optimise, and keep debug information",
                                                       "Optimise fully, with no debug information"};
  for (const Mode mode : {Mode::debug, Mode::release, Mode::shipping}) {
    const auto index = static_cast<size_t>(mode);
    app.add_flag_callback(
           "--" + mode_names[index].str(), [&options, mode] { options.mode = mode; }, descriptions[index])
        ->trigger_on_parse();
  }
}

void add_options(CLI::App& app, unsigned takes, Options& options, std::string& format) {
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  if (takes & (a_project | a_mode)) add_mode_options(app, options);
  if (takes & a_project) {
    app.add_option("--flag", options.flags, "Turn on a build flag: NAME, or key::NAME for a dependency's")
        ->option_text("<name>")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    app.add_flag("--track-memory", options.track_memory, "Turn on the flag TRACK_MEMORY of `std`");
    app.add_option("--cxx", options.cxx, "Use this C++ compiler in place of the bundled one")
        ->option_text("<compiler>");
    app.add_flag("--no-line-directives", options.omits_line_directives, "Leave #line out of the generated C++");
  }
  if (takes & timings) {
    constexpr unsigned most_jobs = 256;
    app.add_option("-j,--jobs", options.jobs, "Do at most this many things at once; by default one for each processor")
        ->option_text("<count>")
        ->check(CLI::Range(1U, most_jobs));
    app.add_flag("--timings", options.prints_timings, "Print the time that each phase takes");
    app.add_option("--trace", options.trace_path, "Write a Chrome trace of the work")->option_text("<file>");
  }
  if (takes & verbose) app.add_flag("--verbose", options.is_verbose, "Say why each unit is built again");
  if (takes & a_format)
    app.add_option("--format", format, "Print diagnostics as `human` or `json`")->option_text("<format>");
}

ParsedArguments printing(std::string text) { return {.options = {}, .text = std::move(text)}; }

ParsedArguments bad_usage(const llvm::Twine& problem, const std::string& usage) {
  return {.options = {}, .text = ("error: " + problem + "\n\n" + usage).str(), .is_bad_usage = true};
}

// What is wrong with the arguments that are not options, if anything.
std::string take_path(const CommandInfo& info, llvm::ArrayRef<std::string> rest, Options& options) {
  for (const std::string& word : rest) {
    if (word.starts_with('-')) return "unknown option `" + word + "`";
  }
  if (rest.size() > 1) return "unexpected argument `" + rest[1] + "`";
  if (info.takes & the_word_clear) {
    options.clears_cache = !rest.empty();
    return rest.empty() || rest.front() == "clear" ? "" : "unexpected argument `" + rest.front() + "`";
  }
  if (rest.empty()) {
    return info.takes & a_project ? ""
                                  : "`dz " + info.name.str() + "` needs a " + (info.takes & a_file ? "file" : "path");
  }
  options.path = rest.front();
  return options.path.empty() ? "the path is empty" : "";
}

ParsedArguments parse_command(const CommandInfo& info, std::vector<std::string> arguments) {
  ParsedArguments parsed{.command = info.command, .options = {}, .text = {}};
  std::string format = "human";
  CLI::App app;
  app.allow_extras()->set_help_flag("-h,--help", "Print this");
  add_options(app, info.takes, parsed.options, format);

  if (const auto rule = std::ranges::find(arguments, "--"); rule != arguments.end()) {
    if (!(info.takes & program_arguments)) return bad_usage("only `dz run` takes `--`", command_usage(info, app));
    parsed.options.program_arguments.assign(rule + 1, arguments.end());
    arguments.erase(rule, arguments.end());
  }
  std::string problem;
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back
    app.parse(arguments);
    problem = take_path(info, app.remaining(), parsed.options);
  } catch (const CLI::CallForHelp&) {
    return printing(command_usage(info, app));
  } catch (const CLI::ParseError& error) {
    const auto [option, cause] = llvm::StringRef(error.what()).split(": ");
    problem = cause.ends_with("missing") ? ("`" + option + "` needs a value").str() : error.what();
  }
  if (problem.empty() && format != "human" && format != "json") problem = "unknown format `" + format + "`";
  if (!problem.empty()) return bad_usage(problem, command_usage(info, app));
  parsed.options.prints_json = format == "json";
  return parsed;
}

}  // namespace

ParsedArguments parse_arguments(std::vector<std::string> arguments) {
  const std::string first = arguments.empty() ? "--help" : arguments.front();
  if (first == "--help" || first == "-h") return printing(general_usage());
  if (first == "--version" || first == "-V") return printing("dz " + dz_version.str() + "\n");
  const auto* info = std::ranges::find(commands, llvm::StringRef(first), &CommandInfo::name);
  if (info == commands.end()) {
    return bad_usage((first.starts_with('-') ? "unknown option `" : "unknown subcommand `") + first + "`",
                     general_usage());
  }
  arguments.erase(arguments.begin());
  return parse_command(*info, std::move(arguments));
}

}  // namespace dz::tool
