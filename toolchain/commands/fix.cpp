// `dz fix`. Its passes work on text in memory, so each file is written once, and a dry run can make them all.
#include <llvm/ADT/StringSet.h>

#include "toolchain/commands/session.h"
#include "toolchain/report/report.h"
#include "toolchain/rewrite/fixes.h"
#include "toolchain/rewrite/user_files.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// A clause needs a pass for each call between it and the kill. Only fixes that feed each other could need more.
constexpr size_t max_passes = 10'000;

// Empty for a text that is not on disk.
std::string real_path(const SourceFile& file) {
  const llvm::ErrorOr<std::string> real = canonical(file.paths().absolute);
  return real ? *real : "";
}

// Whether a file is part of `std` or of a git source. `path` is canonical.
bool is_foreign(const std::string& path, const Session& session) {
  if (is_inside(path, session.workshop().install.library_folder())) return true;
  const auto holds_it = [&](const Checkout& checkout) { return is_inside(path, checkout.folder); };
  return session.project() == nullptr || llvm::any_of(session.project()->checkouts, holds_it);
}

class Fixer {
 public:
  Fixer(const Options& options, const host::Environment& environment) : options_(options), environment_(environment) {
    options_.git.writes_lock = !options.is_dry_run;
  }

  llvm::Expected<int> run() {
    llvm::StringSet<> states;  // to notice fixes that undo each other
    for (size_t pass = 1;; ++pass) {
      session_.reset();
      if (llvm::Error error = Session::open_once_more(options_, environment_, edited_).moveInto(session_)) return error;
      session_->analyse();
      session_->workshop().progress.clear();
      const bool may_fix = pass <= max_passes && states.insert(state()).second;
      const ChosenFixes chosen = choose_fixes(session_->diagnostics(), session_->sources(),
                                              [&](FileId file) { return may_fix && may_edit(file); });
      if (llvm::Error error = apply(chosen)) return error;
      if (chosen.applied.empty() || !options_.fixes_all) return finish(chosen);
    }
  }

 private:
  Digest state() const {
    Hasher texts;
    for (const auto& [path, bytes] : edited_) texts.add(path).add(bytes);
    return texts.finish();
  }

  bool may_edit(FileId file) {
    const SourceFile& source = session_->sources()[file];
    const auto [known, is_new] = is_editable_.try_emplace(source.paths().absolute, false);
    if (!is_new) return known->second;
    const std::string path = real_path(source);
    if (path.empty() || is_foreign(path, *session_)) return false;
    if (llvm::Error error = options_.is_dry_run ? llvm::Error::success() : check_replaceable(source.paths().shown)) {
      print_error(std::move(error), options_, environment_);
      has_failed_to_write_ = true;
      return false;
    }
    return known->second = true;
  }

  llvm::Error apply(const ChosenFixes& chosen) {
    const Sources& sources = session_->sources();
    for (const Diagnostic* diagnostic : chosen.applied) {
      const Span place =
          diagnostic->primary.span.valid() ? diagnostic->primary.span : diagnostic->fix->edits.front().span;
      lines_.push_back(llvm::formatv("{0}: {1} {2}{3}\n", place_text(sources, place), code_text(diagnostic->code),
                                     options_.is_dry_run ? "would " : "", diagnostic->fix->title));
    }
    llvm::StringSet<> done;  // two modules may share a file, and then have the same fixes
    for (llvm::ArrayRef<TextEdit> rest = chosen.edits; !rest.empty();) {
      const SourceFile& file = sources.file_of(rest.front().span);
      const llvm::ArrayRef<TextEdit> edits =
          rest.take_while([&](const TextEdit& edit) { return &sources.file_of(edit.span) == &file; });
      rest = rest.drop_front(edits.size());
      const std::string path = real_path(file);
      if (!done.insert(path).second) continue;
      if (llvm::Error error = take_into_memory(path, file)) return error;
      edited_[path] = apply_edits(edited_[path], file, edits);
    }
    return llvm::Error::success();
  }

  // A SourceFile has lost its byte-order mark and its line endings, so the file is read again.
  llvm::Error take_into_memory(const std::string& path, const SourceFile& checked) {
    if (edited_.contains(path)) return llvm::Error::success();
    llvm::ErrorOr<host::FileContent> file = host::read_file(path);
    if (!file) return file_error("read", checked.paths().shown, file.getError());
    const SourceFile now({}, file->bytes, checked.base());
    const auto end = static_cast<uint32_t>(checked.base() + checked.text().size());
    if (now.text() != checked.text() || checked.offset_on_disk(end) != file->bytes.size())
      return changed_meanwhile(checked.paths().shown);
    edited_[path] = originals_[path] = std::move(file->bytes);
    return llvm::Error::success();
  }

  llvm::Expected<int> finish(const ChosenFixes& last) {
    std::vector<Replacement> replacements;
    for (const auto& [path, bytes] : edited_) {
      if (!options_.is_dry_run)
        replacements.push_back({shortened(path, session_->working_folder()), originals_[path], bytes});
    }
    if (llvm::Error error = replace_files(replacements)) return error;
    // What is left is worth showing only if it points at the text that the files now hold.
    if (last.applied.empty() && (!options_.is_dry_run || edited_.empty())) session_->report();
    for (const std::string& line : lines_) llvm::outs() << line;
    llvm::outs() << (options_.is_dry_run ? "would apply " : "applied ") << lines_.size()
                 << (lines_.size() == 1 ? " fix; " : " fixes; ") << counted(last.not_fixed, "diagnostic")
                 << " not fixed\n";
    return has_failed_to_write_ || (session_->diagnostics().has_errors() && last.not_fixed != 0) ? 1 : 0;
  }

  Options options_;
  const host::Environment& environment_;
  UnsavedFiles originals_;
  UnsavedFiles edited_;
  std::unique_ptr<Session> session_;  // of the latest pass
  llvm::StringMap<bool> is_editable_;
  std::vector<std::string> lines_;  // one for each fix
  bool has_failed_to_write_ = false;
};

}  // namespace

llvm::Expected<int> command_fix(const Options& options, const host::Environment& environment) {
  return Fixer(options, environment).run();
}

}  // namespace dz::tool
