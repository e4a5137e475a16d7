#include "toolchain/lsp/open_project.h"

#include "toolchain/support/files.h"

namespace dz::lsp {
namespace {

bool is_current(Snapshot& snapshot) {
  return llvm::all_of(snapshot, [](auto& entry) { return lsp::is_current(entry.first, entry.second); });
}

}  // namespace

OpenProject::OpenProject(std::string root, Of of, Surroundings& around)
    : root(std::move(root)), of(of), around_(around) {
  load();
}

void OpenProject::load() {
  must_load_ = false;
  Loaded loaded = of == Of::manifest ? lsp::load(root, Depth::everything, around_) : load_alone(root, around_);
  changed_.insert(manifests_.begin(), manifests_.end());
  if (loaded.project) manifests_.clear();
  if (of == Of::manifest) manifests_.insert(root);
  for (uint32_t i = 0; i < loaded.sources.size(); ++i) {
    const FileId file{i};
    const SourcePaths& paths = loaded.sources[file].paths();
    if (paths.relative.empty()) manifests_.insert(paths.absolute);
  }
  changed_.insert(manifests_.begin(), manifests_.end());

  target_ = std::move(loaded.target);
  loading_ = std::move(loaded.diagnostics);
  settings_ = std::move(loaded.read);
  searched_ = std::move(loaded.searched);
  if (loaded.project) {
    unloaded_.reset();
    start_analysis(loaded);
  } else {
    unloaded_ = std::move(loaded.sources);
  }
}

void OpenProject::start_analysis(Loaded& loaded) {
  for (const auto& [path, file] : std::exchange(files_, {})) changed_.insert(path);
  edited_.clear();
  on_disk_.clear();
  paths_ = {};
  for (uint32_t i = 0; i < loaded.sources.size(); ++i)
    paths_.add(real_path(loaded.sources[FileId{i}].paths().absolute));
  project_ = std::move(*loaded.project);
  for (const ModuleInput& module : project_.input.modules) {
    for (const FileId file : module.files) {
      files_[paths_[file]] = file;
      changed_.erase(paths_[file]);  // it is told of when it has been checked
      auto entry = settings_.extract(loaded.sources[file].paths().absolute);
      on_disk_[paths_[file]] = entry ? std::move(entry.mapped()) : tool::FileLog::Entry();
    }
  }
  lacks_parts_ = loading_.has_errors();

  // The old analysis goes first, so that there are never two.
  last_change_ = {};
  is_redeclared_ = live_ != nullptr;
  checks_.reset();
  live_.reset();
  Host host;
  host.for_each = [&workers = around_.workers](size_t count, llvm::function_ref<void(size_t)> task) {
    workers.for_each(count, task);
  };
  live_ = std::make_unique<ide::LiveProgram>(std::move(loaded.sources), std::move(project_.input), std::move(host));
  checks_.emplace(*live_);
}

void OpenProject::add_files_to(Paths& paths) const {
  paths.insert(manifests_.begin(), manifests_.end());
  paths.insert(paths_.begin(), paths_.end());
}

FileId OpenProject::source_at(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() || !is_analysed() ? FileId::none : found->second;
}

bool OpenProject::is_editable(FileId file) const {
  if (live_->module_of(file) == ModuleId::std) return live_->input().root() == ModuleId::std;
  return llvm::none_of(project_.checkouts,
                       [&](const tool::Checkout& each) { return tool::is_inside(paths_[file], each.folder); });
}

void OpenProject::note_change(const std::string& path) {
  if (files_.contains(path)) edited_.insert(path);
  if (!manifests_.contains(path)) return;
  // Opening one changes nothing.
  const std::string* text = around_.documents.text(path);
  const Sources& sources = unloaded_ ? *unloaded_ : live_->sources();
  must_load_ |= text == nullptr || llvm::none_of(llvm::seq(sources.size()), [&](uint32_t i) {
                  return sources[FileId{i}].paths().absolute == path && sources[FileId{i}].text() == *text;
                });
  changed_.insert(path);
}

// An editor that saves through a temporary file changes a folder, and not what is in it.
bool OpenProject::has_same_sources() {
  Loaded now = lsp::load(root, Depth::manifests, around_);
  searched_ = std::move(now.searched);
  if (!now.project || unloaded_)
    return !now.project && unloaded_ && now.diagnostics.all().size() == loading_.all().size();
  const auto are_alike = [](const std::vector<SourcePaths>& a, const std::vector<SourcePaths>& b) {
    return std::ranges::equal(a, b, {}, &SourcePaths::absolute, &SourcePaths::absolute);
  };
  return std::ranges::equal(now.project->source_paths, project_.source_paths, are_alike);
}

void OpenProject::look_at_disk(bool lists_folders) {
  for (auto& [path, entry] : on_disk_) {
    if (around_.documents.text(path) == nullptr && !lsp::is_current(path, entry)) edited_.insert(path);
  }
  if (of != Of::manifest || must_load_) return;
  must_load_ = !is_current(settings_) || ((lists_folders || !is_current(searched_)) && !has_same_sources());
}

std::optional<std::string> OpenProject::present_text(const std::string& path) {
  if (const std::string* text = around_.documents.text(path)) return *text;
  tool::FileLog log;
  llvm::ErrorOr<std::string> bytes = log.read(path, Sources::max_total_bytes / 4);
  on_disk_[path] = log.entries().at(path);
  return bytes ? std::optional(std::move(*bytes)) : std::nullopt;
}

void OpenProject::catch_up() {
  if (must_load_) load();
  if (edited_.empty()) return;
  std::vector<ide::NewText> texts;
  size_t bytes = live_->sources().total_bytes();
  for (const std::string& path : std::exchange(edited_, {})) {
    const FileId file = files_.at(path);
    changed_.insert(path);
    std::string text = present_text(path).value_or("");
    bytes += text.size() + 1;
    if (SourceFile({}, text, 1).text() != live_->sources()[file].text()) texts.push_back({file, std::move(text)});
  }
  if (bytes > Sources::max_total_bytes / 4 * 3) {
    load();
  } else if (!texts.empty()) {
    last_change_ = live_->apply(std::move(texts));
    checks_->note(last_change_);
    is_redeclared_ |= !last_change_.local;
  }
}

void OpenProject::check(const std::string& path) {
  if (const auto found = files_.find(path); found != files_.end()) checks_->check(found->second);
}

void OpenProject::work() {
  last_change_ = {};
  if (!checks_->is_finished()) {
    checks_->step();
  } else if (needs_fresh_start()) {
    load();
  }
}

void OpenProject::finish_checks() {
  while (!checks_->is_finished()) checks_->step();
}

void OpenProject::for_each_diagnostic(const std::string& path,
                                      llvm::function_ref<void(const Diagnostic&, const Sources&)> visit) const {
  const Sources& loaded = unloaded_ ? *unloaded_ : live_->sources();
  for (const Diagnostic& each : loading_.all()) {
    if ((each.primary.span.valid() ? loaded.file_of(each.primary.span).paths().absolute : root) == path)
      visit(each, loaded);
  }
  if (live_ == nullptr) return;
  const auto visit_file = [&](FileId file) {
    const Diagnostics found = checks_->diagnostics_of(file);
    for (const Diagnostic& each : found.all()) {
      if (!judges_only_syntax() || each.code <= Code::NestingTooDeep) visit(each, live_->sources());
    }
  };
  if (path == root) visit_file(FileId::none);
  if (const auto source = files_.find(path); source != files_.end()) {
    visit_file(source->second);
  } else if (const auto manifest = llvm::find(paths_, path); manifest != paths_.end() && !unloaded_) {
    visit_file(static_cast<FileId>(manifest - paths_.begin()));
  }
}

void OpenProject::take_changed(Paths& changed) {
  changed.merge(std::exchange(changed_, {}));
  if (live_ == nullptr) return;
  for (const FileId file : checks_->take_changed()) changed.insert(paths_[file]);
}

}  // namespace dz::lsp
