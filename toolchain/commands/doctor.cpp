// `dz doctor`. Each check prints a line, and under it what is wrong and what to do about it.
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>

#include "toolchain/commands/commands.h"
#include "toolchain/host/process.h"
#include "toolchain/support/contents.h"
#include "toolchain/support/files.h"
#include "toolchain/support/target_folder.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

// Only a problem keeps `dz` from working.
enum class Verdict : uint8_t { ok, note, problem };

struct Finding {
  Verdict verdict = Verdict::ok;
  std::string summary;
  std::vector<std::string> details = {};
  std::string help = {};
};

using Check = Finding(const Install& install, const host::Environment& environment);

constexpr const char* reinstall = "run the installer again";

// A name that is free inside `folder`, if a file can be written there.
llvm::Expected<std::string> try_writing_in(const std::string& folder) {
  if (llvm::Error error = make_folders(folder)) return error;
  std::string path = temporary_beside(join_path(folder, "trial"));
  if (const std::error_code error = create_file(path, "dz doctor\n")) {
    return llvm::createStringError("cannot write in `" + folder + "`: " + error.message());
  }
  remove_path(path);
  return path;
}

Finding check_files(const Install& install, const host::Environment& /*environment*/) {
  const auto is_packed = [&](const Target& target) { return is_packed_target(install, target.name); };
  if (!fs::exists(join_path(install.root, install_contents)) && llvm::none_of(built_in_targets(), is_packed)) {
    return {Verdict::note, "not compared, since only a packaged install has a list of them"};
  }
  std::vector<std::string> damage = find_damage(install.root, install_contents, Compare::bytes);
  if (damage.empty()) return {Verdict::ok, "all are as they were packaged"};
  return {Verdict::problem, "the install is damaged", std::move(damage), reinstall};
}

Finding check_targets(const Install& install, const host::Environment& environment) {
  std::vector<std::string> absent;
  std::vector<std::string> damage;
  size_t packed = 0;
  for (const Target& target : built_in_targets()) {
    if (!has_target(install, target.name)) absent.push_back(target.name);
    if (!is_packed_target(install, target.name)) continue;
    const std::optional<std::string> folder = find_unpacked_target(install, target.name, environment);
    if (!folder) {
      ++packed;
      continue;
    }
    for (const std::string& line : find_damage(*folder, target_contents, Compare::bytes)) {
      damage.push_back(target.name + ": " + line);
    }
  }
  if (llvm::is_contained(absent, host_target().name)) {
    return {Verdict::problem, "the install lacks " + host_target().name + ", which is this machine's", {}, reinstall};
  }
  if (!damage.empty()) {
    return {Verdict::problem, "what was unpacked into the cache is damaged", std::move(damage), "run `dz cache clear`"};
  }
  if (!absent.empty()) return {Verdict::note, "the install lacks " + llvm::join(absent, ", ")};
  return {Verdict::ok, llvm::formatv("all {0}, with {1} still packed", built_in_targets().size(), packed)};
}

Finding check_cache(const Install& /*install*/, const host::Environment& environment) {
  constexpr uint64_t megabyte = 1'000'000;
  constexpr uint64_t enough_for_every_target = 300 * megabyte;
  const std::string folder = environment.cache_folder();
  const std::string help = "set DZ_CACHE_DIR; until then each project keeps a cache in its build folder";
  if (folder.empty()) return {Verdict::note, "there is none, since HOME is not set", {}, help};
  if (llvm::Error error = try_writing_in(folder).takeError()) {
    return {Verdict::note, toString(std::move(error)), {}, help};
  }
  const llvm::ErrorOr<fs::space_info> space = fs::disk_space(folder);
  if (!space || space->available >= enough_for_every_target) return {Verdict::ok, folder};
  return {Verdict::note, llvm::formatv("the disk of {0} has only {1} MB free", folder, space->available / megabyte)};
}

Finding check_path(const Install& install, const host::Environment& environment) {
  const std::string found = environment.find_program("dz");
  if (!found.empty() && fs::equivalent(found, install.executable)) return {Verdict::ok, "`dz` is " + found};
  return {Verdict::note,
          found.empty() ? "`dz` is not in it" : "its `dz` is another, " + found,
          {},
          "put " + install.root + "/bin first in PATH"};
}

Finding check_variables(const Install& /*install*/, const host::Environment& environment) {
  std::vector<std::string> set;
  for (const std::string name : {"DZ_CXX", "DZ_CXXFLAGS", "DZ_LAUNCHER"}) {
    if (!environment.get(name).empty()) set.push_back(name + "=" + environment.get(name).str());
  }
  if (set.empty()) return {Verdict::ok, "none changes how programs are compiled"};
  return {Verdict::note, "these change how every program is compiled", std::move(set)};
}

Finding check_programs(const Install& /*install*/, const host::Environment& environment) {
  constexpr std::pair<const char*, const char*> uses[] = {
      {"git", "git dependencies"}, {"cmake", "recipes that use CMake"}, {"gdb", "debugging"}};
  std::vector<std::string> absent;
  for (const auto& [name, use] : uses) {
    if (environment.find_program(name).empty()) absent.push_back(llvm::formatv("`{0}`, for {1}", name, use));
  }
  if (absent.empty()) return {Verdict::ok, "git, cmake and gdb are in PATH"};
  return {Verdict::note, "these are optional, and not in PATH", std::move(absent)};
}

// What it printed if it failed, and otherwise nothing.
std::vector<std::string> failure_of(llvm::ArrayRef<std::string> command, const host::Environment& environment) {
  const llvm::ErrorOr<host::Captured> run = host::run_captured(command, environment);
  if (!run) return {"cannot start `" + command.front() + "`: " + run.getError().message()};
  if (run->ending.succeeded()) return {};
  if (run->output.empty()) return {run->ending.text()};
  const auto lines = llvm::split(llvm::StringRef(run->output).rtrim(), '\n');
  return {lines.begin(), lines.end()};
}

Finding try_program_in(const std::string& project, const Install& install, const host::Environment& environment) {
  for (const std::string command : {"new", "build", "run"}) {
    std::vector<std::string> printed = failure_of({install.executable, command, project}, environment);
    if (printed.empty()) continue;
    return {Verdict::problem, "`dz " + command + "` fails on a new project", std::move(printed),
            command == "run" ? "programs need glibc 2.28 or later, unless they are built for a `musl` target" : ""};
  }
  return {Verdict::ok, "a new project builds and runs"};
}

Finding check_building(const Install& install, const host::Environment& environment) {
  const std::string places[] = {environment.cache_folder(), environment.get("TMPDIR").str(), "/tmp", "."};
  for (const std::string& place : places) {
    if (!fs::is_directory(place)) continue;
    const std::optional<std::string> folder = llvm::expectedToOptional(try_writing_in(place));
    if (!folder) continue;
    const llvm::scope_exit remove([&] { remove_path(*folder); });
    return try_program_in(*folder + "/trial", install, environment);
  }
  return {Verdict::problem, "there is no folder in which to try it", {}, "run this in a folder that can be written"};
}

void print(llvm::StringRef topic, const Finding& finding) {
  constexpr std::array<llvm::StringRef, 3> verdicts = {"ok", "note", "problem"};
  constexpr size_t most_details = 10;
  const auto line = [](llvm::StringRef verdict, llvm::StringRef about, const std::string& text) {
    llvm::outs() << llvm::formatv("{0,-9}{1,-11}{2}\n", verdict, about, text);
  };
  line(verdicts[static_cast<size_t>(finding.verdict)], topic, finding.summary);
  for (const std::string& detail : llvm::ArrayRef(finding.details).take_front(most_details))
    line("", "", "  " + detail);
  if (finding.details.size() > most_details) {
    line("", "", llvm::formatv("  and {0} more", finding.details.size() - most_details));
  }
  if (!finding.help.empty()) line("", "", "help: " + finding.help);
  llvm::outs().flush();
}

}  // namespace

llvm::Expected<int> command_doctor(const Options& /*options*/, const host::Environment& environment) {
  constexpr std::pair<const char*, Check*> checks[] = {
      {"files", check_files},         {"targets", check_targets},   {"cache", check_cache},      {"PATH", check_path},
      {"variables", check_variables}, {"programs", check_programs}, {"building", check_building}};
  llvm::Expected<Install> install = Install::locate();
  if (!install) return install.takeError();
  llvm::outs() << "dz " << dz_version << " for " << host_target().name << ", in " << install->root << "\n";
  size_t problems = 0;
  for (const auto& [topic, check] : checks) {
    const Finding finding = check(*install, environment);
    print(topic, finding);
    problems += finding.verdict == Verdict::problem ? 1 : 0;
  }
  llvm::outs() << (problems == 0 ? "no" : std::to_string(problems)) << (problems == 1 ? " problem\n" : " problems\n");
  return problems == 0 ? 0 : 1;
}

}  // namespace dz::tool
