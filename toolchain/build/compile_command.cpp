#include "toolchain/build/compile_command.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

#include "toolchain/build/depfile.h"
#include "toolchain/host/unfinished.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace path = llvm::sys::path;

// The names by which a header may have been included: its own, and that behind up to two of its folders.
std::set<std::string> possible_names(llvm::ArrayRef<std::string> headers) {
  constexpr size_t most_segments = 3;
  std::set<std::string> names;
  for (const llvm::StringRef header : headers) {
    size_t slash = header.size();
    for (size_t i = 0; i < most_segments && (slash = header.rfind('/', slash)) != llvm::StringRef::npos; ++i) {
      names.insert(header.substr(slash + 1).str());
    }
  }
  return names;
}

// A program does not say where it looked in vain. These are the places where a new file could hide one that it read.
std::vector<std::string> guess_missing(const CompileStep& step, llvm::ArrayRef<std::string> read) {
  std::vector<std::string> folders = step.flags->include_folders;
  if (step.is_of_library() && !step.text) folders.push_back(path::parent_path(step.path).str());
  std::set<std::string> missing;
  for (const std::string& name : possible_names(read)) {
    for (std::string place : folders) {
      for (const llvm::StringRef segment : llvm::make_range(path::begin(name), path::end(name))) {
        place = join_path(place, segment);
        if (!missing.contains(place) && llvm::sys::fs::exists(place)) continue;
        missing.insert(place);
        break;
      }
    }
  }
  return {missing.begin(), missing.end()};
}

// Its path is the same in every build, since a launcher that caches goes by it.
llvm::Expected<std::string> source_on_disk(const CompileStep& step, const CompilerSettings& settings) {
  if (!step.text) return step.path;
  std::string source = join_path(join_path(settings.scratch_folder, "sources"), step.path);
  if (llvm::Error error = make_folders(path::parent_path(source))) return error;
  if (llvm::Error error = write_file(source, *step.text)) return error;
  return source;
}

}  // namespace

std::string transcript(const host::Captured& run) {
  return run.output.empty() ? "it printed nothing; " + run.ending.text() : run.output;
}

llvm::Expected<host::Captured> run_tool(llvm::ArrayRef<std::string> command, const host::Environment& environment) {
  llvm::ErrorOr<host::Captured> ran = host::run_captured(command, environment);
  if (ran) return std::move(*ran);
  return failure(Code::CompilerFailed, "cannot run `" + command.front() + "`: " + ran.getError().message());
}

llvm::Expected<CompiledObject> run_compiler(std::vector<std::string> command, llvm::StringRef shown_name,
                                            const CompileStep& step, const CompilerSettings& settings,
                                            const host::Environment& environment) {
  llvm::Expected<std::string> source = source_on_disk(step, settings);
  if (!source) return source.takeError();
  const std::string stem = temporary_beside(join_path(settings.scratch_folder, "object"));
  const host::Unfinished object_file(stem + ".o");
  const host::Unfinished depfile_file(stem + ".d");
  const llvm::scope_exit clean_up([&] {
    remove_path(object_file.path());
    remove_path(depfile_file.path());
  });
  command.insert(command.begin(), settings.launcher.begin(), settings.launcher.end());
  llvm::append_values(command, "-MD", "-MT", "object", "-MF", depfile_file.path(), "-c", *source, "-o",
                      object_file.path());
  if (!step.is_of_library()) llvm::append_range(command, settings.user_flags);
  llvm::Expected<host::Captured> ran = run_tool(command, environment);
  if (!ran) return ran.takeError();
  if (!ran->ending.succeeded()) return rejected_code(shown_name, step, transcript(*ran), settings);

  llvm::ErrorOr<host::FileContent> object = host::read_file(object_file.path());
  const llvm::ErrorOr<host::FileContent> depfile = host::read_file(depfile_file.path());
  if (!object || !depfile) {
    return failure(Code::CompilerFailed, (shown_name + " reported success, but did not write its output").str(),
                   {ran->output});
  }
  CompiledObject compiled{std::move(object->bytes), parse_depfile(depfile->bytes), std::move(ran->output)};
  if (step.text)
    std::erase_if(compiled.inputs, [&](llvm::StringRef read) { return llvm::sys::fs::equivalent(read, *source); });
  if (step.flags != nullptr) compiled.missing = guess_missing(step, compiled.inputs);
  return compiled;
}

}  // namespace dz::tool
