#include "toolchain/project/git.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "toolchain/host/process.h"
#include "toolchain/project/manifest.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

host::Environment environment_for_git(host::Environment environment) {
  // Run from a hook, `dz` inherits these, and they lead to the user's own repository.
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_QUARANTINE_PATH"}) {
    environment.unset(name);
  }
  // Nothing may ask for a password: not git, its credential manager or ssh.
  environment.set("GIT_TERMINAL_PROMPT", "0");
  environment.set("GIT_ASKPASS", "");
  environment.set("GCM_INTERACTIVE", "never");
  environment.set("SSH_ASKPASS", "false");
  environment.set("SSH_ASKPASS_REQUIRE", "force");
  return environment;
}

}  // namespace

bool is_local_repository(llvm::StringRef url) { return !url.split('/').first.contains(':'); }

llvm::Expected<Git> Git::find(const host::Environment& environment, std::string scratch) {
  std::string program = environment.find_program("git");
  if (program.empty()) return llvm::createStringError("there is no `git` in PATH");
  return Git(std::move(program), environment_for_git(environment), std::move(scratch));
}

llvm::Expected<std::string> Git::commit_of(const std::string& url, llvm::StringRef version) const {
  llvm::Expected<std::string> listing = run({"ls-remote", "--tags", "--", url}, "the repository cannot be read");
  if (!listing) return listing.takeError();
  llvm::StringMap<llvm::StringRef> hashes;
  for (const llvm::StringRef line : llvm::split(*listing, '\n')) {
    const auto [hash, tag] = line.split("\trefs/tags/");
    if (is_commit_hash(hash)) hashes[tag] = hash;
  }
  const bool has_prefix = version.consume_front("v");
  std::array<std::string, 2> tags = {"v" + version.str(), version.str()};
  if (has_prefix) std::ranges::reverse(tags);
  for (const std::string& tag : tags) {
    // An annotated tag has a second line, for the commit that it stands for.
    for (const std::string& name : {tag + "^{}", tag}) {
      if (const auto found = hashes.find(name); found != hashes.end()) return found->second.lower();
    }
  }
  return llvm::createStringError("it has neither the tag `" + tags[0] + "` nor `" + tags[1] + "`");
}

llvm::Expected<std::string> Git::check_out(const std::string& url, const std::string& commit) const {
  constexpr size_t sha1_digits = 40;
  std::vector<std::string> init = {"init", "--quiet", "--bare", "--template="};
  init.emplace_back(commit.size() == sha1_digits ? "--object-format=sha1" : "--object-format=sha256");
  if (llvm::Error error = run(init, "git cannot make a repository in the cache").takeError()) return error;

  // Not every server gives out one commit by its hash.
  if (llvm::errorToBool(run({"fetch", "--quiet", "--no-tags", "--depth=1", "--", url, commit}, "").takeError())) {
    llvm::Expected<std::string> all =
        run({"fetch", "--quiet", "--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"},
            "the repository cannot be read");
    if (!all) return all.takeError();
  }
  if (llvm::errorToBool(run({"cat-file", "-e", commit + "^{commit}"}, "").takeError())) {
    return llvm::createStringError("it has no commit " + commit);
  }

  std::string tree = join_path(scratch_, "tree");
  if (llvm::Error error = make_folders(tree)) return error;
  llvm::Expected<std::string> written =
      run({"-c", "core.autocrlf=false", "--work-tree=" + tree, "read-tree", "--reset", "-u", commit},
          "its files cannot be checked out");
  if (!written) return written.takeError();
  return tree;
}

llvm::Expected<std::string> Git::run(llvm::ArrayRef<std::string> arguments, llvm::StringRef meaning_of_failure) const {
  // An `ext::` URL is a command. Maintenance would go on in the background, in a folder that is about to be removed.
  std::vector<std::string> command = {program_, "--git-dir=" + join_path(scratch_, "repository")};
  for (const char* setting :
       {"protocol.ext.allow=never", "maintenance.auto=false", "gc.auto=0", "core.fsmonitor=false"}) {
    llvm::append_values(command, "-c", setting);
  }
  llvm::append_range(command, arguments);
  llvm::ErrorOr<host::Captured> ran = host::run_captured(command, environment_, {.keeps_streams_apart = true});
  if (!ran) return file_error("run", program_, ran.getError());
  if (ran->ending.succeeded()) return std::move(ran->output);
  return llvm::createStringError(meaning_of_failure + "\n" + ran->errors);
}

}  // namespace dz::tool
