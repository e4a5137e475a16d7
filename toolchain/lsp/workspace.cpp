#include "toolchain/lsp/workspace.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/project/module_graph.h"
#include "toolchain/support/files.h"

namespace dz::lsp {
namespace {

using Of = OpenProject::Of;
using llvm::sys::path::parent_path;

bool is_manifest(llvm::StringRef path) { return llvm::sys::path::filename(path) == tool::manifest_name; }

}  // namespace

void Workspace::add_folder(llvm::StringRef uri) {
  const std::string path = path_of(uri);
  if (!path.starts_with('/')) return;
  folders_.insert(path);
  around.documents.add_folder(path, uri);
  has_new_folders_ = true;
  candidates_.reset();
}

void Workspace::remove_folder(llvm::StringRef uri) {
  folders_.erase(path_of(uri));
  candidates_.reset();
  close_projects([&](const OpenProject& project) { return !is_in_folders(project.root); });
}

bool Workspace::is_in_folders(llvm::StringRef path) const {
  return llvm::any_of(folders_, [&](const std::string& folder) { return tool::is_inside(path, folder); });
}

OpenProject& Workspace::open(const std::string& root, Of of) {
  return *projects_.emplace_back(std::make_unique<OpenProject>(root, of, around));
}

void Workspace::close_projects(llvm::function_ref<bool(const OpenProject&)> is_done_with) {
  for (std::unique_ptr<OpenProject>& project : projects_) {
    if (project && is_done_with(*project)) std::exchange(project, nullptr)->add_files_to(closed_);
  }
  std::erase(projects_, nullptr);
}

OpenProject* Workspace::owner_of(const std::string& path) const {
  const auto has_it = [&](const auto& project) { return project && project->has(path); };
  auto found =
      llvm::find_if(projects_, [&](const auto& project) { return has_it(project) && project->of == Of::manifest; });
  if (found == projects_.end()) found = llvm::find_if(projects_, has_it);
  return found == projects_.end() ? nullptr : found->get();
}

Workspace::Candidate Workspace::survey(const std::string& manifest) {
  Candidate candidate{manifest, {}};
  const Loaded loaded = load(manifest, Depth::manifests, around);
  if (!loaded.project) return candidate;
  for (const ModuleId module :
       llvm::drop_begin(loaded.project->source_paths.ids(), loaded.project->input.root() == ModuleId::std ? 0 : 1)) {
    for (const SourcePaths& paths : loaded.project->source_paths[module]) {
      if (llvm::ErrorOr<std::string> real = tool::canonical(paths.absolute)) candidate.sources.insert(std::move(*real));
    }
  }
  return candidate;
}

// A program knows more of a library than the library does of itself, so the outermost manifest that has a file wins.
void Workspace::open_project_for(const std::string& path) {
  if (is_manifest(path)) {
    if (path.starts_with('/')) open(path, Of::manifest);
    return;
  }
  std::vector<std::string> manifests;
  std::string next = path.starts_with('/') ? tool::manifest_above(parent_path(path)) : "";
  for (; !next.empty() && (manifests.empty() || is_in_folders(next));
       next = tool::manifest_above(parent_path(parent_path(next)))) {
    manifests.push_back(next);
  }
  for (const std::string& manifest : llvm::reverse(manifests)) {
    if (owner_of(manifest) != nullptr) continue;
    // The nearest is opened even without the file, to show what is wrong with it.
    if ((manifest == manifests.front() || survey(manifest).sources.contains(path)) &&
        open(manifest, Of::manifest).has(path))
      return;
  }
  open(path, manifests.empty() ? Of::lone_file : Of::stray_file);
}

void Workspace::note_change(const std::string& path) {
  if (is_manifest(path)) candidates_.reset();
  for (const auto& project : projects_) project->note_change(path);
}

void Workspace::look_at_disk(bool is_told) {
  if (is_told) candidates_.reset();
  has_new_folders_ = true;  // one may have gained a manifest
  close_projects([&](const OpenProject& project) {
    if (project.of == Of::manifest)
      return around.documents.text(project.root) == nullptr && !llvm::sys::fs::exists(project.root);
    const std::string manifest = project.root.starts_with('/') ? tool::manifest_above(parent_path(project.root)) : "";
    return manifest.empty() != (project.of == Of::lone_file);
  });
  for (const auto& project : projects_) project->look_at_disk(is_told);
}

void Workspace::catch_up() {
  for (const auto& project : projects_) project->catch_up();
  for (const std::string& folder : std::exchange(has_new_folders_, false) ? folders_ : Paths()) {
    const std::string manifest = tool::join_path(folder, tool::manifest_name);
    if (owner_of(manifest) == nullptr && llvm::sys::fs::is_regular_file(manifest)) open(manifest, Of::manifest);
  }
  close_projects([&](const OpenProject& project) {
    return project.of != Of::manifest &&
           (around.documents.text(project.root) == nullptr || owner_of(project.root) != &project);
  });
  for (const auto& [path, text] : around.documents.texts()) {
    if (owner_of(path) != nullptr) continue;
    // It may have been made a moment ago.
    for (const auto& project : projects_) {
      project->look_at_disk(/*lists_folders=*/false);
      project->catch_up();
    }
    if (owner_of(path) == nullptr) open_project_for(path);
  }
}

// The largest come first, since each may hold the smaller ones.
const std::vector<Workspace::Candidate>& Workspace::candidates() {
  if (candidates_) return *candidates_;
  candidates_.emplace();
  for (const std::string& folder : folders_) {
    for (const std::string& manifest : manifests_below(folder)) {
      if (owner_of(manifest) == nullptr) candidates_->push_back(survey(manifest));
    }
  }
  std::ranges::stable_sort(*candidates_, std::greater(), [](const Candidate& each) { return each.sources.size(); });
  return *candidates_;
}

std::vector<OpenProject*> Workspace::users_of(const std::string& path) {
  for (const Candidate& candidate : candidates()) {
    if (candidate.sources.contains(path) && owner_of(candidate.manifest) == nullptr)
      open(candidate.manifest, Of::manifest);
  }
  std::vector<OpenProject*> users;
  for (const auto& project : projects_) {
    if (project->source_at(path) != FileId::none) users.push_back(project.get());
  }
  return users;
}

std::vector<OpenProject*> Workspace::all() {
  constexpr size_t most_loaded = 16;
  for (const Candidate& candidate : candidates()) {
    if (projects_.size() < most_loaded && !candidate.sources.empty() && owner_of(candidate.manifest) == nullptr) {
      open(candidate.manifest, Of::manifest);
    }
  }
  std::vector<OpenProject*> analysed;
  for (const auto& project : projects_) {
    if (project->is_analysed()) analysed.push_back(project.get());
  }
  return analysed;
}

bool Workspace::has_work() const {
  return llvm::any_of(projects_, [](const auto& project) { return project->has_work(); });
}

void Workspace::work() {
  for (const auto& [path, text] : around.documents.texts()) {
    if (OpenProject* owner = owner_of(path)) owner->check(path);
  }
  const auto busy = llvm::find_if(projects_, [](const auto& project) { return project->has_work(); });
  if (busy != projects_.end()) (*busy)->work();
}

bool Workspace::take_redeclared() {
  bool any = false;
  for (const auto& project : projects_) any |= project->take_redeclared();
  return any;
}

Paths Workspace::take_changed() {
  Paths changed = std::exchange(closed_, {});
  for (const auto& project : projects_) project->take_changed(changed);
  return changed;
}

}  // namespace dz::lsp
