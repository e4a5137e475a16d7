#include "frontend/ide/live_checks.h"

#include "frontend/declare/foreign.h"
#include "frontend/expand/placing.h"
#include "frontend/lower/capabilities.h"
#include "frontend/lower/lower.h"
#include "frontend/ties/later_checks.h"

namespace dz::ide {
namespace {

// About three milliseconds of work, which is as long as a request may have to wait.
constexpr size_t bytes_per_step = 64 * 1024;

bool is_error(const Diagnostic& diagnostic) { return diagnostic.severity == Severity::error; }

void add_to(Diagnostics& all, const Diagnostic& diagnostic) {
  all.add(diagnostic.code, diagnostic.severity, {}, {}) = diagnostic;
}

// One function or initializer.
struct Task {
  FileId file;
  declare::FunctionId function = declare::FunctionId::none;
  declare::InitializerId initializer = declare::InitializerId::none;
  Diagnostics found{};
  ties::Summary summary{};
};

// What has a syntax error in it would only repeat that.
void add_tasks(const LiveProgram& live, FileId file, std::vector<Task>& tasks) {
  const syntax::Tree& tree = live.trees()[file];
  if (tree.has_errors) return;
  for (const declare::FunctionId id : live.contents(file).functions) {
    const declare::Function& function = live.program().functions[id];
    const bool is_broken = llvm::any_of(live.reading(file).diagnostics, [&](const Diagnostic& each) {
      return is_error(each) && touches(tree.span(function.node), each.primary.span.begin);
    });
    if (function.has_body && !is_broken) tasks.push_back({.file = file, .function = id});
  }
  for (const declare::InitializerId id : live.contents(file).initializers) {
    tasks.push_back({.file = file, .initializer = id});
  }
}

bool can_check_ties(const LiveProgram& live) {
  return llvm::all_of(live.diagnostics(), ties::leaves_types_sound) &&
         llvm::none_of(live.trees(), std::mem_fn(&syntax::Tree::has_errors));
}

}  // namespace

FileId LiveChecks::file_of(const Diagnostic& diagnostic) const {
  return diagnostic.primary.span.valid() ? live_.sources().file_id_of(diagnostic.primary.span) : FileId::none;
}

void LiveChecks::note_files_of(llvm::ArrayRef<Diagnostic> diagnostics) {
  for (const Diagnostic& each : diagnostics) {
    if (const FileId file = file_of(each); file != FileId::none) files_[file].has_changed = true;
  }
}

void LiveChecks::note(const Change& change) {
  is_finished_ = false;
  if (!change.local || change.local->is_in_drop) {
    for (File& file : files_) file.is_stale = file.has_changed = true;
  }
  for (const Change::Version& version : change.versions) {
    files_[version.file].is_stale = files_[version.file].has_changed = true;
    if (!version.text) continue;
    // The diagnostics of other files may have labels in this one.
    const auto note_labels = [&](const auto& diagnostics) {
      const auto has_moved = [&](const Label& label) { return contains(version.shift.new_file, label.span); };
      for (const Diagnostic& each : diagnostics) {
        if (llvm::any_of(each.secondary, has_moved)) note_files_of(each);
      }
    };
    for (const FileId id : live_.files()) {
      version.shift.apply(files_[id].diagnostics);
      note_labels(files_[id].diagnostics);
      note_labels(live_.reading(id).diagnostics);
    }
    version.shift.apply(of_whole_program_);
    note_labels(of_whole_program_);
    note_labels(live_.diagnostics());
  }
}

void LiveChecks::check(llvm::ArrayRef<FileId> files) {
  std::vector<FileId> stale;
  std::vector<Task> tasks;
  for (const FileId id : files) {
    if (!files_[id].is_stale || live_.module_of(id) == ModuleId::none) continue;
    files_[id] = File();
    files_[id].is_stale = false;
    if (!live_.is_declared()) continue;
    stale.push_back(id);
    add_tasks(live_, id, tasks);
    forget_uses(live_.program(), id);
  }
  if (stale.empty()) return;

  const declare::Program& program = live_.program();
  const check::Bodies bodies(program);
  std::optional<ties::Checker> ties;
  if (can_check_ties(live_)) ties.emplace(program, bodies);
  live_.host().for_each(tasks.size(), [&](size_t i) {
    Task& task = tasks[i];
    const auto run = [&](auto id) {
      return ties::run_later_checks(program, ties, id, bodies.check(id, task.found), 0, task.found);
    };
    task.summary = task.function != declare::FunctionId::none ? run(task.function) : run(task.initializer);
  });

  const auto keep = [&](FileId file, const ties::Summary& summary) {
    files_[file].summary.topics |= summary.topics;
    files_[file].summary.records += summary.records;
  };
  for (const Task& task : tasks) {
    llvm::append_range(files_[task.file].diagnostics, task.found.all());
    keep(task.file, task.summary);
  }
  for (const FileId file : stale) {
    files_[file].uses = uses_of(program, file);
    if (!ties) continue;
    for (const declare::NominalId id : live_.contents(file).nominals) keep(file, ties->summarise(id));
  }
}

// The root comes last in a program, and is what its author most wants to hear of.
void LiveChecks::step() {
  std::vector<FileId> next;
  size_t bytes = 0;
  for (const FileId file : llvm::reverse(live_.files())) {
    if (!files_[file].is_stale) continue;
    next.push_back(file);
    bytes += live_.sources()[file].text().size();
    if (bytes >= bytes_per_step) break;
  }
  if (next.empty()) {
    check_whole_program();
  } else {
    check(next);
  }
}

bool LiveChecks::has_errors() const {
  return llvm::any_of(live_.diagnostics(), is_error) || llvm::any_of(of_whole_program_, is_error) ||
         llvm::any_of(live_.files(), [&](FileId file) {
           return llvm::any_of(live_.reading(file).diagnostics, is_error) ||
                  llvm::any_of(files_[file].diagnostics, is_error);
         });
}

void LiveChecks::check_whole_program() {
  is_finished_ = true;
  note_files_of(std::exchange(of_whole_program_, {}));
  if (!live_.is_declared()) return;

  // A place that has an error already is not given another.
  Diagnostics found;
  std::vector<ties::FileSummary> summaries;
  for (const FileId id : live_.files()) {
    summaries.push_back({&live_.sources()[id], files_[id].summary.topics, files_[id].summary.records});
    for (const Diagnostic& each : llvm::make_filter_range(files_[id].diagnostics, is_error)) add_to(found, each);
  }
  const size_t earlier = found.all().size();
  ties::check_program(summaries, found);
  if (!found.has_errors() && !has_errors()) check_valid_program(found);
  of_whole_program_ = found.all().drop_front(earlier);
  note_files_of(of_whole_program_);
}

void LiveChecks::check_valid_program(Diagnostics& found) {
  const declare::Program& program = live_.program();
  for (const FileId file : live_.files()) {
    forget_uses(program, file);  // a query's look-ups leave marks too
    restore_uses(program, file, live_.contents(file).uses);
    restore_uses(program, file, files_[file].uses);
  }
  report_unused(program, found);

  const check::Bodies bodies(program);
  std::vector<FileId> growing;
  lower::find_growing_files(
      program, bodies, [&](FileId file) { return !files_[file].may_grow; },
      [&](FileId file) { growing.push_back(file); });
  for (File& file : files_) file.may_grow = file.may_grow.value_or(false);
  for (const FileId file : growing) files_[file].may_grow = true;
  if (llvm::any_of(files_, [](const File& file) { return *file.may_grow; }) || imports_class_without_default(program)) {
    lower::check_growth(program, bodies, [](FileId) { return true; }, found);
  }
  if (!found.has_errors()) lower::check_capabilities(program, bodies, live_.host(), found);
}

Diagnostics LiveChecks::diagnostics_of(FileId file) const {
  Diagnostics all;
  const auto add = [&](const auto& diagnostics) {
    for (const Diagnostic& each : diagnostics) {
      if (file_of(each) == file) add_to(all, each);
    }
  };
  if (file != FileId::none) add(live_.reading(file).diagnostics);
  if (file == FileId::none || !live_.trees()[file].has_errors) {
    add(live_.diagnostics());
    add(of_whole_program_);
    if (file != FileId::none) add(files_[file].diagnostics);
  }
  expand::place_diagnostics(all, live_.sources(), live_.trees(), live_.names());
  all.sort();
  return all;
}

std::vector<FileId> LiveChecks::take_changed() {
  std::vector<FileId> changed;
  for (const FileId id : files_.ids()) {
    const bool is_waiting = files_[id].is_stale && live_.module_of(id) != ModuleId::none;
    if (!is_waiting && std::exchange(files_[id].has_changed, false)) changed.push_back(id);
  }
  return changed;
}

}  // namespace dz::ide
