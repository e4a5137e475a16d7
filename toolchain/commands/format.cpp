// `dz fmt` and `dz expand`: the commands that print Dazzle.
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/commands/script.h"
#include "toolchain/commands/session.h"
#include "toolchain/project/module_graph.h"
#include "toolchain/project/own_sources.h"
#include "toolchain/rewrite/user_files.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// One file on its way through `dz fmt`.
struct Job {
  FileId file;
  Replacement change;  // `new_bytes` is set once it is formatted
  bool is_formatted = false;
  Diagnostics diagnostics{};
  std::string write_error{};
};

// What cannot be read is reported, and the others are still done.
std::vector<Job> read_files(llvm::ArrayRef<std::string> paths, const LoadContext& context) {
  std::vector<Job> jobs;
  llvm::StringSet<> seen;
  for (const std::string& path : paths) {
    llvm::ErrorOr<host::FileContent> file = host::read_file(path, context.room_for_source());
    if (!file) {
      context.diagnostics.error(Code::ManifestUnreadable, {}, "cannot read `{0}`: {1}", path,
                                file.getError().message());
    } else if (seen.insert(file->identity.text()).second) {
      const FileId id = context.sources.add({path, path, path}, file->bytes);
      jobs.push_back({id, {path, std::move(file->bytes), ""}});
    }
  }
  return jobs;
}

void format(Job& job, const Sources& sources, const Options& options) {
  const std::optional<std::string> text = format_source(sources, job.file, job.diagnostics);
  if (!text) return;
  Replacement& change = job.change;
  const SourceFile& file = sources[job.file];
  const std::string mark = change.old_bytes.substr(0, file.offset_on_disk(file.base()));
  change.new_bytes = mark + with_line_endings_of(change.old_bytes, 0, *text);
  job.is_formatted = true;
  if (options.prints_formatted || options.only_checks_format || change.new_bytes == change.old_bytes) return;
  job.write_error = llvm::toString(replace_files(change));
}

// False if the status is to be 1.
bool print_outcome(const Job& job, const Options& options) {
  if (!job.is_formatted) return false;
  if (options.prints_formatted) {
    llvm::outs() << job.change.new_bytes;
    return true;
  }
  if (job.change.new_bytes == job.change.old_bytes) return true;
  if (!job.write_error.empty()) {
    llvm::errs() << "error: " << job.write_error << "\n";
    return false;
  }
  llvm::outs() << (options.only_checks_format ? "not formatted: " : "formatted ") << job.change.path << "\n";
  return !options.only_checks_format;
}

std::optional<FileId> find_in_root(const Session& session, const std::string& path) {
  const ProgramInput& input = session.project()->input;
  for (const FileId file : input.modules[input.root()].files) {
    if (llvm::sys::fs::equivalent(session.sources()[file].paths().absolute, path)) return file;
  }
  return std::nullopt;
}

llvm::Expected<int> expand_in_project(const std::string& path, const Options& of_project,
                                      const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open(of_project, environment);
  if (!session) return session.takeError();
  if (!session->read()) {
    session->report();
    return 1;
  }
  const std::optional<FileId> file = find_in_root(*session, path);
  if (!file) {
    return llvm::createStringError("`" + path + "` is not among the `sources` of `" +
                                   shortened(of_project.path, session->working_folder()) + "`");
  }
  Diagnostics repeated;  // the analysis finds these too
  (llvm::outs() << expand_source(session->sources(), session->project()->input, session->host(), *file, repeated))
      .flush();
  const bool passed = session->analyse();
  session->report();
  return passed ? 0 : 1;
}

}  // namespace

llvm::Expected<int> command_fmt(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open_empty(options, environment);
  if (!session) return session.takeError();
  const LoadContext context = session->load_context();
  std::vector<std::string> paths;
  for (const std::string& named : options.paths.empty() ? std::vector<std::string>{""} : options.paths) {
    llvm::append_range(paths, own_sources(named, context));
  }
  std::vector<Job> jobs = read_files(paths, context);
  session->workshop().workers.for_each(jobs.size(), [&](size_t i) { format(jobs[i], context.sources, options); });

  bool passed = true;
  for (Job& job : jobs) {
    passed &= print_outcome(job, options);
    context.diagnostics.append(std::move(job.diagnostics));
  }
  llvm::outs().flush();
  session->report();
  return passed && !context.diagnostics.has_errors() ? 0 : 1;
}

llvm::Expected<int> command_expand(const Options& options, const host::Environment& environment) {
  if (const llvm::ErrorOr<host::FileIdentity> file = host::identify(options.path); !file) {
    return file_error("read", options.path, file.getError());
  }
  const llvm::ErrorOr<std::string> folder = canonical(join_path(llvm::sys::path::parent_path(options.path), "."));
  Options of_project = options;
  of_project.path = folder ? manifest_above(*folder) : "";
  const auto expand = [&](const Options& project, const host::Environment& variables) {
    return expand_in_project(options.path, project, variables);
  };
  if (of_project.path.empty()) {
    if (is_script(options.path)) return with_project_of_script(options, environment, NeedsMain::no, expand);
    return failure(Code::ManifestUnreadable,
                   llvm::formatv("there is no `{0}` in a folder above `{1}`", manifest_name, options.path));
  }
  return expand(of_project, environment);
}

}  // namespace dz::tool
