#include "toolchain/project/git_sources.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

#include "toolchain/project/git.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

constexpr uint64_t max_lock_bytes = 16U << 20U;

// The last part of a URL, as a plain file name.
std::string repository_name(llvm::StringRef url) {
  constexpr size_t max_bytes = 60;
  url = url.rtrim('/');
  url.consume_back(".git");
  url = url.rtrim('/');
  std::string name = url.substr(url.find_last_of("/:") + 1).take_front(max_bytes).str();
  std::ranges::replace_if(name, [](char byte) { return !llvm::isAlnum(byte) && byte != '-'; }, '_');
  return name.empty() ? "repository" : name;
}

bool is_checkout(const std::string& folder, GitSources::Holds holds) {
  return holds == GitSources::Holds::anything ? !names_in(folder).empty()
                                              : fs::exists(join_path(folder, manifest_name));
}

// What a fetch that was killed has left.
void remove_abandoned(const std::string& scratch_folders) {
  const std::chrono::nanoseconds yesterday =
      (std::chrono::system_clock::now() - std::chrono::days(1)).time_since_epoch();
  remove_all_except(scratch_folders, [&](llvm::StringRef name) {
    const llvm::ErrorOr<host::FileIdentity> folder = host::identify(join_path(scratch_folders, name));
    return !folder || folder->modified_ns > yesterday.count();
  });
}

// Another process may be doing the same, and may already be reading what it has put there.
llvm::Error publish_checkout(const std::string& tree, const std::string& folder, GitSources::Holds holds) {
  if (llvm::Error error = make_folders(llvm::sys::path::parent_path(folder))) return error;
  if (!fs::rename(tree, folder) || is_checkout(folder, holds)) return llvm::Error::success();
  remove_path(folder);
  return publish(tree, folder);
}

}  // namespace

std::string vendor_folder(llvm::StringRef folder) { return join_path(folder, "vendor/dazzle"); }

GitSources::GitSources(std::string root_folder, const GitPolicy& policy, const LoadContext& context)
    : root_folder_(std::move(root_folder)), policy_(policy), context_(context) {
  const std::string path = lock_path();
  context.note_seen(path);
  // Not through the log: a build depends on the checkouts that the file leads to, and not on the file.
  llvm::ErrorOr<host::FileContent> file = host::read_file(path, max_lock_bytes);
  if (file.getError() == std::errc::no_such_file_or_directory) return;
  const size_t errors_before = context.diagnostics.error_count();
  const std::string shown = shortened(path, context.working_folder);
  if (file) {
    const FileId id = context.sources.add({shown, path, ""}, std::move(file->bytes));
    locked_ = parse_lock(context.sources[id], context.diagnostics);
  } else {
    context.diagnostics.error(Code::LockOutdated, {}, "cannot read `{0}`: {1}", shown, file.getError().message());
  }
  is_lock_readable_ = context.diagnostics.error_count() == errors_before;
}

std::optional<std::string> GitSources::folder_of(const Written& url, const Pin& pin, Holds holds,
                                                 const std::string& module_folder) {
  if (!is_lock_readable_) return std::nullopt;
  GitSource source{url.text, pin};
  // In the lock file a relative path starts from the root, whichever manifest has it.
  if (is_local_repository(source.url) && llvm::sys::path::is_relative(source.url) && module_folder != root_folder_) {
    const auto holds_module = [&](const Checkout& each) { return is_inside(module_folder + "/", each.folder); };
    if (llvm::any_of(checkouts(), holds_module)) {
      context_.diagnostics
          .error(Code::GitFetch, url.span,
                 "a module that is itself fetched cannot name a repository by a relative path")
          .help("write its URL; or use `path`, for a module inside this repository");
      return std::nullopt;
    }
    source.url =
        std::filesystem::path(join_path(module_folder, source.url)).lexically_normal().lexically_relative(root_folder_);
    if (!is_local_repository(source.url)) source.url.insert(0, "./");
  }
  const auto [entry, is_new] = used_.try_emplace(source);
  if (is_new) entry->second = find(source, holds, url.span);
  return entry->second ? std::optional(entry->second->checkout.folder) : std::nullopt;
}

std::optional<GitSources::Found> GitSources::find(const GitSource& source, Holds holds, Span span) const {
  const auto locked = locked_.find(source);
  if (locked == locked_.end() && policy_.is_locked) {
    context_.diagnostics.error(Code::LockOutdated, span, "`{0}` has no entry for {1}", lock_name, source.text())
        .help("run the command without `--locked`, and commit the file");
    return std::nullopt;
  }
  std::string commit = source.pin.is_rev ? llvm::StringRef(source.pin.text).lower() : "";
  if (locked != locked_.end()) commit = locked->second;
  if (std::optional<Found> found = at_hand(source, holds, commit)) return found;
  if (policy_.leaves_fetching) {
    context_.diagnostics.error(Code::GitNotFetched, span, "{0} has not been fetched yet", source.text())
        .help("run `dz check` once");
    return std::nullopt;
  }

  llvm::Expected<Found> fetched = fetch(source, holds, commit);
  if (fetched) return std::move(*fetched);
  const std::string message = llvm::toString(fetched.takeError());
  const auto [cause, details] = llvm::StringRef(message).split('\n');
  Diagnostic& error = context_.diagnostics.error(Code::GitFetch, span, "cannot fetch {0}: {1}", source.text(), cause);
  if (!details.empty()) error.note(details.str());
  if (locked != locked_.end() && !source.pin.is_rev)
    error.note(llvm::formatv("`{0}` holds it at {1}", lock_name, commit));
  return std::nullopt;
}

// `commit` is empty if the repository has to be asked for it.
llvm::Expected<GitSources::Found> GitSources::fetch(const GitSource& source, Holds holds, std::string commit) const {
  if (policy_.is_offline) {
    return llvm::createStringError(commit.empty()
                                       ? "it has no entry in the lock file, and `--offline` was given"
                                       : "it is neither vendored nor in the cache, and `--offline` was given");
  }
  const std::string cache = context_.environment.cache_folder();
  if (cache.empty()) return llvm::createStringError("there is no cache folder to keep it in; set DZ_CACHE_DIR");
  const std::string scratch_folders = join_path(join_path(context_.working_folder, cache), fetches_name);
  const std::string scratch = temporary_beside(scratch_folders + "/fetch");
  llvm::Expected<Git> git = Git::find(context_.environment, scratch);
  if (!git) return git.takeError();
  remove_abandoned(scratch_folders);
  if (llvm::Error error = make_folders(scratch)) return error;
  const llvm::scope_exit clean_up([&] {
    remove_path(scratch);
    context_.progress.clear();
  });

  context_.progress.show("fetching " + repository_name(source.url));
  if (commit.empty()) {
    if (llvm::Error error = git->commit_of(location_of(source), source.pin.text).moveInto(commit)) return error;
    if (std::optional<Found> found = at_hand(source, holds, commit)) return std::move(*found);
  }
  llvm::Expected<std::string> tree = git->check_out(location_of(source), commit);
  if (!tree) return tree.takeError();
  if (!is_checkout(*tree, holds)) {
    return llvm::createStringError(holds == Holds::anything ? "it holds no file"
                                                            : "it has no `" + manifest_name.str() + "` at its top");
  }
  if (llvm::Error error = publish_checkout(*tree, cached_folder(source, commit), holds)) return error;
  if (std::optional<Found> found = at_hand(source, holds, commit)) return std::move(*found);
  return llvm::createStringError("it was removed from the cache as soon as it was fetched");
}

std::optional<GitSources::Found> GitSources::at_hand(const GitSource& source, Holds holds,
                                                     const std::string& commit) const {
  if (commit.empty()) return std::nullopt;
  const std::string name = repository_name(source.url) + "-" + commit;
  for (const std::string& folder : {join_path(vendor_folder(root_folder_), name), cached_folder(source, commit)}) {
    const llvm::ErrorOr<std::string> real = canonical(folder);
    if (real && is_checkout(*real, holds)) return Found{commit, {name, *real}};
  }
  return std::nullopt;
}

// What git is given. A path is absolute, so it can be taken neither for an option nor for the name of a remote.
std::string GitSources::location_of(const GitSource& source) const {
  if (!is_local_repository(source.url)) return source.url;
  return std::filesystem::path(join_path(root_folder_, source.url)).lexically_normal();
}

// Empty for a user who has no cache.
std::string GitSources::cached_folder(const GitSource& source, const std::string& commit) const {
  constexpr size_t hash_digits = 16;
  const std::string cache = context_.environment.cache_folder();
  if (cache.empty()) return "";
  return llvm::formatv("{0}/{1}/{2}-{3}/{4}", join_path(context_.working_folder, cache), checkouts_name,
                       repository_name(source.url), digest_of(location_of(source)).substr(0, hash_digits), commit);
}

std::string GitSources::lock_path() const { return join_path(root_folder_, lock_name); }

void GitSources::update_lock() const {
  LockedCommits wanted;
  for (const auto& [source, found] : used_) wanted[source] = found->commit;
  if (wanted == locked_) return;
  if (policy_.is_locked) {
    const auto unused = llvm::find_if(locked_, [&](const auto& entry) { return !wanted.contains(entry.first); });
    context_.diagnostics
        .error(Code::LockOutdated, {}, "`{0}` has an entry for {1}, which nothing uses", lock_name,
               unused->first.text())
        .help("run the command without `--locked`, and commit the file");
    return;
  }
  if (!policy_.writes_lock) return;
  if (wanted.empty()) {
    remove_path(lock_path());
    return;
  }
  const llvm::ErrorOr<std::string> real = canonical(lock_path());
  if (llvm::Error error = write_file(real ? *real : lock_path(), print_lock(wanted))) {
    context_.diagnostics.error(Code::LockOutdated, {}, "{0}", llvm::toString(std::move(error)));
  }
}

std::vector<Checkout> GitSources::checkouts() const {
  std::vector<Checkout> all;
  for (const auto& [source, found] : used_) {
    if (found) all.push_back(found->checkout);
  }
  return all;
}

}  // namespace dz::tool
