#include "toolchain/project/module_graph.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

constexpr uint64_t max_manifest_bytes = 1U << 20U;
constexpr size_t max_chain = 1000;  // of modules that each depend on the next

void report_unreadable(const std::string& path, Span named_at, std::error_code cause, const LoadContext& context) {
  context.note_seen(path);
  context.diagnostics.error(Code::ManifestUnreadable, named_at, "cannot read `{0}`: {1}",
                            shortened(path, context.working_folder), cause.message());
}

// Resolves a module's `via` entries, once the modules that they lead through are loaded.
class ViaResolver {
 public:
  ViaResolver(Module& module, const ModuleGraph& graph, Diagnostics& diagnostics)
      : module_(module), graph_(graph), diagnostics_(diagnostics), states_(module.dependencies.size()) {}

  void resolve(size_t index) {
    const Dependency& entry = module_.manifest.dependencies[index];
    if (entry.source != Dependency::Source::via || states_[index] == State::done) return;
    if (std::exchange(states_[index], State::started) == State::started) {
      diagnostics_.error(Code::DependencyCycle, entry.location.span, "`{0}` is reached through itself", entry.key.text);
      return;
    }
    module_.dependencies[index].module = follow(entry.location);
    states_[index] = State::done;
  }

 private:
  enum class State : uint8_t { waiting, started, done };

  ModuleId follow(const Written& via) {
    llvm::SmallVector<llvm::StringRef> keys;
    llvm::StringRef(via.text).split(keys, "::");
    if (keys.size() < 2 || llvm::is_contained(keys, "")) {
      diagnostics_.error(Code::ManifestBadValue, via.span, "`via` must have the form \"key::inner\"");
      return ModuleId::none;
    }
    const DependencyInput* first = module_.find_dependency(keys.front());
    if (!first) {
      diagnostics_.error(Code::UnknownDependency, via.span, "`{0}` is not a dependency of this module", keys.front());
      return ModuleId::none;
    }
    const size_t index = first - module_.dependencies.data();
    module_.dependencies[index].used_by_manifest = true;
    resolve(index);

    ModuleId reached = first->module;
    for (size_t i = 1; i < keys.size() && reached != ModuleId::none; ++i) {
      const DependencyInput* inner = graph_[reached].find_dependency(keys[i]);
      if (!inner) {
        diagnostics_.error(Code::UnknownMember, via.span, "`{0}` has no dependency `{1}`", keys[i - 1], keys[i]);
      } else if (!inner->is_public) {
        diagnostics_
            .error(Code::HiddenItem, via.span, "`{0}` does not export its dependency `{1}`", keys[i - 1], keys[i])
            .also(inner->span, "not marked `pub = true`");
      }
      reached = inner && inner->is_public ? inner->module : ModuleId::none;
    }
    return reached;
  }

  Module& module_;
  const ModuleGraph& graph_;
  Diagnostics& diagnostics_;
  std::vector<State> states_;
};

class Loader {
 public:
  Loader(GitSources& git, const LoadContext& context)
      : git_(git), context_(context), diagnostics_(context.diagnostics) {}

  // Loads a manifest and all that it depends on. `named_at` is the `path` or `git` that led here, if one did.
  ModuleId load(const std::string& path, Span named_at) {
    const llvm::ErrorOr<std::string> real = canonical(path);
    if (!real) {
      report_unreadable(path, named_at, real.getError(), context_);
      return ModuleId::none;
    }
    if (const auto loaded = by_path_.find(*real); loaded != by_path_.end()) return loaded->second;
    if (!may_enter(*real, named_at)) return ModuleId::none;

    std::optional<Module> module = read_module(*real, named_at, context_);
    if (!module) return by_path_[*real] = ModuleId::none;
    claim_name(module->manifest.name);
    chain_.push_back({*real, module->manifest.name.text});
    load_dependencies(*module);
    chain_.pop_back();
    return by_path_[*real] = graph_.add(std::move(*module));
  }

  ModuleGraph take_graph() { return std::move(graph_); }

 private:
  struct Link {
    std::string path;
    std::string name;
  };

  bool may_enter(const std::string& path, Span named_at) {
    if (chain_.size() == max_chain) {
      diagnostics_.error(Code::ManifestBadValue, named_at, "dependencies are nested more than {0} deep", max_chain);
      return false;
    }
    const auto start = std::ranges::find(chain_, path, &Link::path);
    if (start == chain_.end()) return true;
    std::string cycle;
    for (const Link& link : llvm::make_range(start, chain_.end())) cycle += link.name + " → ";
    diagnostics_.error(Code::DependencyCycle, named_at, "the module `{0}` depends on itself", start->name)
        .note("the cycle is " + cycle + start->name);
    return false;
  }

  void claim_name(const Written& name) {
    if (name.text.empty()) return;
    const auto [first, is_new] = names_.try_emplace(name.text, name.span);
    if (is_new) return;
    diagnostics_.error(Code::ManifestBadValue, name.span, "two modules of the program are named `{0}`", name.text)
        .also(first->second, "the other one");
  }

  // A recipe's headers are one module, however many dependencies name it.
  ModuleId module_of_recipe(const Written& name) {
    const auto [entry, is_new] = by_recipe_.try_emplace(name.text);
    if (is_new) {
      Module module;
      module.manifest.name = name;
      entry->second = graph_.add(std::move(module));
    }
    return entry->second;
  }

  void load_dependencies(Module& module) {
    for (const Dependency& entry : module.manifest.dependencies) {
      DependencyInput dependency{.key = entry.key.text,
                                 .open = entry.open,
                                 .is_public = entry.is_public,
                                 .span = entry.key.span,
                                 .namespaces = listed_names(entry.namespaces)};
      if (entry.source == Dependency::Source::cpp) dependency.module = module_of_recipe(entry.location);
      if (entry.source == Dependency::Source::std && graph_.size() != 0) dependency.module = ModuleId::std;
      if (entry.source == Dependency::Source::path) {
        dependency.module = load(manifest_at(join_path(module.folder, entry.location.text)), entry.location.span);
      } else if (entry.source == Dependency::Source::git) {
        const std::optional<std::string> folder =
            git_.folder_of(entry.location, entry.pin, GitSources::Holds::a_manifest, module.folder);
        if (folder) dependency.module = load(join_path(*folder, manifest_name), entry.location.span);
      }
      module.dependencies.push_back(std::move(dependency));
    }
    ViaResolver vias(module, graph_, diagnostics_);
    for (size_t i = 0; i < module.dependencies.size(); ++i) vias.resolve(i);
  }

  GitSources& git_;
  const LoadContext& context_;
  Diagnostics& diagnostics_;
  ModuleGraph graph_;
  llvm::StringMap<ModuleId> by_path_;
  llvm::StringMap<ModuleId> by_recipe_;
  llvm::StringMap<Span> names_;
  std::vector<Link> chain_;  // the modules that are being loaded
};

}  // namespace

const DependencyInput* Module::find_dependency(llvm::StringRef key) const {
  const auto found = std::ranges::find_if(dependencies, [&](const DependencyInput& entry) { return entry.key == key; });
  return found == dependencies.end() ? nullptr : &*found;
}

std::string manifest_at(const std::string& path) {
  const bool is_manifest = path.ends_with(".toml") && !llvm::sys::fs::is_directory(path);
  return is_manifest ? path : join_path(path, manifest_name);
}

std::string manifest_above(llvm::StringRef folder) {
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder)) {
    if (std::string path = join_path(folder, manifest_name); llvm::sys::fs::exists(path)) return path;
  }
  return "";
}

std::optional<std::string> find_root_manifest(llvm::StringRef path, const LoadContext& context) {
  const std::string& here = context.working_folder;
  const std::string manifest = path.empty() ? manifest_above(here) : manifest_at(join_path(here, path));
  if (manifest.empty()) {
    context.diagnostics
        .error(Code::ManifestUnreadable, {}, "there is no `{0}` in `{1}` or in a folder above it", manifest_name, here)
        .help("`dz new <path>` creates a project");
    return std::nullopt;
  }
  llvm::ErrorOr<std::string> real = canonical(manifest);
  if (real) return std::move(*real);
  report_unreadable(manifest, {}, real.getError(), context);
  return std::nullopt;
}

std::optional<FileId> read_toml_source(const std::string& path, Span named_at, const LoadContext& context) {
  llvm::ErrorOr<std::string> bytes = context.read(path, max_manifest_bytes);
  if (bytes) return context.sources.add({shortened(path, context.working_folder), path, ""}, std::move(*bytes));
  report_unreadable(path, named_at, bytes.getError(), context);
  return std::nullopt;
}

std::optional<Module> read_module(const std::string& path, Span named_at, const LoadContext& context) {
  const std::optional<FileId> file = read_toml_source(path, named_at, context);
  if (!file) return std::nullopt;
  std::optional<Manifest> manifest = read_manifest(context.sources[*file], context.target, context.diagnostics);
  if (!manifest) return std::nullopt;
  return Module{llvm::sys::path::parent_path(path).str(), std::move(*manifest), {}};
}

std::optional<ModuleGraph> load_module_graph(const std::string& root_manifest, GitSources& git,
                                             const LoadContext& context) {
  Loader loader(git, context);
  if (loader.load(context.std_manifest, {}) != ModuleId::std) return std::nullopt;
  if (loader.load(root_manifest, {}) == ModuleId::none) return std::nullopt;
  return loader.take_graph();
}

}  // namespace dz::tool
