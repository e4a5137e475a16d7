#include "toolchain/build/tuning.h"

#include <llvm/ADT/StringExtras.h>

#include "clang-driver/tuning.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// What `build/profile` holds.
constexpr llvm::StringLiteral counts_suffix = ".profraw";  // a file for each instrumented program
constexpr llvm::StringLiteral merged_suffix =
    ".profdata";  // named for its content, which so decides every object's key
constexpr llvm::StringLiteral sources_name = "sources";

std::string profile_folder(llvm::StringRef root) { return join_path(root, "profile"); }

// A line for each of the program's own files: its digest, a space, and its path within its module.
std::string list_sources(const Project& project, FileLog& log) {
  std::string list;
  for (const ModuleId module : project.source_paths.ids()) {
    if (module == ModuleId::std) continue;
    for (const SourcePaths& paths : project.source_paths[module]) {
      list += log.digest(paths.absolute).value_or("") + " " + paths.relative + "\n";
    }
  }
  return list;
}

std::string stale_warning(llvm::StringRef then, llvm::StringRef now) {
  if (then == now) return "";
  llvm::SmallVector<llvm::StringRef> lines;
  now.split(lines, '\n');
  const auto* changed = llvm::find_if(lines, [&](llvm::StringRef line) { return !then.contains(line); });
  const std::string cause =
      changed == lines.end() ? "a file has been removed" : ("`" + changed->split(' ').second + "` has changed").str();
  return "warning: the profile is stale: " + cause +
         " since it was made\n"
         "  = note: a function whose branches have changed is optimised without it\n"
         "  = help: make it again with `dz run --profile-generate`\n";
}

llvm::Error check_profiling(const Project& project) {
  if (project.build.mode != Mode::debug && project.build.output == OutputKind::executable)
    return llvm::Error::success();
  return failure(Code::CompilerFailed, "a profile is for an optimised program",
                 {project.build.mode == Mode::debug ? "this is a debug build" : "this is a library"});
}

}  // namespace

llvm::Error raise_baseline(Target& target, const std::string& name) {
  const auto baseline = llvm::find_if(target.flags, [](llvm::StringRef flag) { return flag.starts_with("-march="); });
  if (baseline == target.flags.end() || !target.is_built_in()) {
    return failure(Code::CompilerFailed, "`--cpu` does not apply to the target `" + target.name + "`",
                   {"it is for the built-in x86-64 and AArch64 targets on Linux, on Windows and with no system"});
  }
  const bool is_x86 = target.is_x86();
  const std::vector<std::string> names = driver::processor_names(is_x86);
  const bool may_be_native = is_x86 == host_target().is_x86();
  if (name == "native" ? !may_be_native : !llvm::is_contained(names, name)) {
    return failure(Code::CompilerFailed, "the target `" + target.name + "` has no processor `" + name + "`",
                   {"its processors are " + std::string(may_be_native ? "native, " : "") + llvm::join(names, ", ")});
  }
  std::vector<std::string> flags = {(is_x86 ? "-march=" : "-mcpu=") + name};
  // So that no object is taken from a cache that another machine shares.
  if (name == "native") flags.push_back("-DDZ_PROCESSOR_" + digest_of(driver::describe_host_processor()));
  target.flags.erase(baseline);
  llvm::append_range(target.flags, flags);
  llvm::append_range(target.external_flags, flags);
  return llvm::Error::success();
}

llvm::Error generate_profile(Target& target, const Project& project, const Workshop& workshop) {
  if (llvm::Error error = check_profiling(project)) return error;
  if (!target.is_host) {
    return failure(Code::CompilerFailed, "`dz` cannot make a profile on the target `" + target.name + "`",
                   {"it can on " + host_target().name});
  }
  const std::string folder = profile_folder(project.build_folder);
  if (llvm::StringRef(folder).contains('%')) {
    return failure(Code::CompilerFailed, "cannot write a profile to `" + folder + "`",
                   {"LLVM takes a `%` in this path for a placeholder"});
  }
  const std::string sources = list_sources(project, workshop.log);
  const std::string list = join_path(folder, sources_name);
  if (const auto earlier = host::read_file(list); !earlier || earlier->bytes != sources) {
    remove_profile(project.build_folder);
    if (llvm::Error error = make_folders(folder)) return error;
    if (llvm::Error error = write_file(list, sources)) return error;
  }
  target.code_flags.push_back("-fprofile-generate=" + folder);
  target.link_flags.emplace_back("-fprofile-generate");
  return llvm::Error::success();
}

llvm::Expected<std::string> use_profile(Target& target, const Project& project, const Workshop& workshop) {
  if (llvm::Error error = check_profiling(project)) return error;
  const std::string folder = profile_folder(project.build_folder);
  std::vector<std::string> counts;
  for (const std::string& name : names_in(folder)) {
    if (name.ends_with(counts_suffix)) counts.push_back(join_path(folder, name));
  }
  const auto sources = host::read_file(join_path(folder, sources_name));
  if (counts.empty() || !sources) {
    return failure(Code::CompilerFailed, "there is no profile in `" + folder + "`",
                   {"`dz run --profile-generate` makes one, when the program ends without a panic"});
  }
  llvm::sort(counts);
  llvm::Expected<std::string> merged = driver::merge_profiles(counts);
  if (!merged) {
    return failure(Code::CompilerFailed, llvm::toString(merged.takeError()),
                   {"remove it, and make another with `dz run --profile-generate`"});
  }
  const std::string name = digest_of(*merged) + merged_suffix.str();
  if (llvm::Error error = write_if_changed(join_path(folder, name), *merged).takeError()) return error;
  remove_all_except(folder, [&](llvm::StringRef other) { return other == name || !other.ends_with(merged_suffix); });
  // What `-fprofile-use` stands for. Clang's driver would look for the file, and may see only the install.
  llvm::append_values(target.code_flags, "-Xclang", "-fprofile-instrument-use=llvm", "-Xclang",
                      "-fprofile-instrument-use-path=" + join_path(folder, name));
  return stale_warning(sources->bytes, list_sources(project, workshop.log));
}

void remove_profile(const std::string& root) {
  const std::string folder = profile_folder(root);
  if (!is_plain_folder(folder)) return;
  remove_all_except(folder, [](llvm::StringRef name) {
    return name != sources_name && !name.ends_with(counts_suffix) && !name.ends_with(merged_suffix);
  });
  remove_if_empty(folder);
}

}  // namespace dz::tool
