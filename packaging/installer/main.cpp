// The installer's command line. Under the name `dz-uninstall` it removes the install that it is part of.
#include <atomic>
#include <csignal>
#include <cstdio>

#include "packaging/installer/prefix.h"
#include "toolchain/host/environment.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::installer {
namespace {

constexpr const char* usage = R"(usage: {0} [options]

{1} the Dazzle toolchain, dz )" DZ_VERSION R"(.

options:
  --prefix <folder>  The folder whose bin has `dz`; by default {2}
  --uninstall        Remove the install that is there
  -q, --quiet        Print only errors
  -h, --help         Print this
  -V, --version      Print the version
)";

struct Request {
  Path program;
  Path prefix;
  bool uninstalls = false;
  bool is_quiet = false;
  std::string text;  // to print, in place of doing anything
};

std::atomic<bool> is_interrupted = false;

// The first interrupt is a request to clear up and stop. A write that cannot be done is an error like any other.
void handle_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) sigaction(number, &action, nullptr);
  }
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

void print(std::FILE* stream, const llvm::Twine& text) {
  std::fputs(text.str().c_str(), stream);
  std::fflush(stream);
}

// Shells do not expand the `~` of `--prefix=~/tools`.
llvm::Expected<Path> absolute_prefix(llvm::StringRef text, const host::Environment& environment) {
  Path path = text.str();
  if (text == "~" || text.starts_with("~/")) {
    if (environment.get("HOME").empty()) return llvm::createStringError("HOME is not set; use `--prefix`");
    path = (environment.get("HOME") + text.drop_front()).str();
  }
  std::error_code error;
  path = std::filesystem::absolute(path, error);
  if (!error && llvm::is_contained(path, "..")) path = std::filesystem::weakly_canonical(path, error);
  if (error) return tool::file_error("find", text, error);
  path = path.lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

llvm::Expected<Request> parse(llvm::ArrayRef<const char*> words, const host::Environment& environment) {
  Request request;
  request.program = host::own_executable();
  const Path uninstaller = Path(tree_in_prefix) / uninstaller_in_tree;
  llvm::StringRef own_prefix = request.program.native();
  request.uninstalls = own_prefix.consume_back(uninstaller.native());
  llvm::StringRef prefix = request.uninstalls ? own_prefix : "~/.local";
  const std::string help =
      llvm::formatv(usage, request.program.filename().native(), request.uninstalls ? "Removes" : "Installs", prefix);

  while (!words.empty()) {
    llvm::StringRef word = words.consume_front();
    if (word == "--prefix") {
      prefix = words.empty() ? "" : words.consume_front();
    } else if (word.consume_front("--prefix=")) {
      prefix = word;
    } else if (word == "--uninstall") {
      request.uninstalls = true;
    } else if (word == "--quiet" || word == "-q") {
      request.is_quiet = true;
    } else if (word == "--help" || word == "-h") {
      request.text = help;
    } else if (word == "--version" || word == "-V") {
      request.text = "dz " DZ_VERSION "\n";
    } else {
      return llvm::createStringError("unknown argument `" + word + "`\n\n" + llvm::StringRef(help).rtrim());
    }
    if (prefix.empty() || prefix.starts_with('-')) return llvm::createStringError("`--prefix` needs a folder");
  }
  if (!request.text.empty()) return request;
  if (llvm::Error error = absolute_prefix(prefix, environment).moveInto(request.prefix)) return error;
  return request;
}

// A terminal has one line that is redrawn. A log has a line for each quarter.
class Meter {
 public:
  Meter(size_t total, bool is_terminal) : total_(total), is_terminal_(is_terminal) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() {
    if (is_terminal_ && shown_ != 0) print(stderr, "\n");
  }

  void show(size_t done) {
    const size_t step = is_terminal_ ? 1 : 25;
    const size_t percent = 100 * done / total_ / step * step;
    if (std::exchange(shown_, percent) == percent) return;
    print(stderr,
          (is_terminal_ ? "\rUnpacking: " : "Unpacking: ") + llvm::Twine(percent) + (is_terminal_ ? "%" : "%\n"));
  }

 private:
  size_t total_;
  bool is_terminal_;
  size_t shown_ = 0;
};

std::string for_a_shell(llvm::StringRef text) {
  std::string quoted = "'";
  for (const char byte : text) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + "'";
}

void print_next_steps(const Path& prefix, const host::Environment& environment) {
  const Path dz = prefix / "bin/dz";
  const std::string found = environment.find_program("dz");
  std::error_code ignored;
  if (found.empty() || !std::filesystem::equivalent(found, dz, ignored)) {
    print(stdout, (found.empty() ? "`dz` is not in PATH" : "The `dz` in PATH is another, " + found) +
                      ". Put this line in your shell's start-up file:\n\n    export PATH=" +
                      for_a_shell(dz.parent_path().native()) + ":\"$PATH\"\n\n");
  }
  print(stdout, "Try `dz new hello`, then `dz run hello`. `dz-uninstall` removes the install.\n");
}

llvm::Error install_with_meter(const Request& request, const Payload& payload, const host::Environment& environment) {
  Meter meter(payload.archive.size(), environment.stderr_is_terminal());
  return install(request.prefix, payload, [&](size_t done) {
    if (!request.is_quiet) meter.show(done);
    return !is_interrupted;
  });
}

llvm::Error run_install(const Request& request, const host::Environment& environment) {
  llvm::Expected<Payload> payload = read_payload(request.program);
  if (!payload) return payload.takeError();
  const bool replaces = has_install(request.prefix);
  if (llvm::Error error = install_with_meter(request, *payload, environment)) {
    const std::string cause = error.isA<tool::DamagedArchive>()
                                  ? "the installer is damaged (" + toString(std::move(error)) + "); download it again"
                                  : toString(std::move(error));
    return llvm::createStringError(cause +
                                   (replaces ? "\nThe previous install is unchanged." : "\nNothing was installed."));
  }
  if (request.is_quiet) return llvm::Error::success();
  print(stdout, "Installed dz " DZ_VERSION " in " + request.prefix.native() +
                    (replaces ? ", in place of the previous install\n" : "\n"));
  print_next_steps(request.prefix, environment);
  return llvm::Error::success();
}

llvm::Error run(llvm::ArrayRef<const char*> words, const host::Environment& environment) {
  llvm::Expected<Request> request = parse(words, environment);
  if (!request) return request.takeError();
  if (!request->text.empty()) {
    print(stdout, request->text);
    return llvm::Error::success();
  }
  handle_signals();
  if (!request->uninstalls) return run_install(*request, environment);
  if (llvm::Error error = uninstall(request->prefix)) return error;
  if (request->is_quiet) return llvm::Error::success();
  print(stdout, "Removed dz from " + request->prefix.native() + "\n");
  const std::string cache = environment.cache_folder();
  if (tool::is_plain_folder(cache)) print(stdout, "Its cache, " + cache + ", is left, and may be deleted\n");
  return llvm::Error::success();
}

}  // namespace
}  // namespace dz::installer

int main(int argc, const char** argv) {
  const dz::host::Environment environment = dz::host::Environment::take();
  llvm::Error error = dz::installer::run({argv + std::min(argc, 1), argv + argc}, environment);
  if (!error) return 0;
  dz::installer::print(stderr, "error: " + toString(std::move(error)) + "\n");
  return 1;
}
