#include "toolchain/project/project.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "toolchain/project/flags.h"
#include "toolchain/project/git_sources.h"
#include "toolchain/project/glob.h"
#include "toolchain/project/module_graph.h"
#include "toolchain/support/files.h"
#include "toolchain/support/install.h"

namespace dz::tool {

std::optional<std::vector<GlobMatch>> expand_pattern(const std::string& folder, const Written& pattern,
                                                     const LoadContext& context) {
  llvm::Expected<std::vector<GlobMatch>> matches =
      expand_glob(folder, pattern.text, [&](const std::string& entered) { context.note_seen(entered); });
  if (matches) {
    const std::string vendored = vendor_folder(folder);  // which a pattern such as `**/*.dz` does not mean
    std::erase_if(*matches, [&](const GlobMatch& match) { return is_inside(match.real, vendored); });
    return std::move(*matches);
  }
  context.diagnostics.error(Code::ManifestBadValue, pattern.span, "the pattern is malformed: {0}",
                            llvm::toString(matches.takeError()));
  return std::nullopt;
}

std::vector<SourcePaths> find_sources(const Module& module, const LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics;
  const size_t errors_before = diagnostics.error_count();
  llvm::StringSet<> taken;  // or excluded
  for (const Written& pattern : module.manifest.exclude) {
    const std::optional<std::vector<GlobMatch>> matches = expand_pattern(module.folder, pattern, context);
    if (!matches) continue;
    for (const GlobMatch& match : *matches) taken.insert(match.real);
  }

  std::vector<SourcePaths> files;
  std::vector<const Written*> idle_patterns;
  for (const Written& pattern : module.manifest.sources) {
    const std::optional<std::vector<GlobMatch>> matches = expand_pattern(module.folder, pattern, context);
    if (!matches) continue;
    if (matches->empty()) idle_patterns.push_back(&pattern);
    for (const GlobMatch& match : *matches) {
      if (!taken.insert(match.real).second) continue;
      const std::string absolute = match.path.starts_with("../") ? match.real : join_path(module.folder, match.path);
      files.push_back({shortened(absolute, context.working_folder), absolute, shortened(match.path, module.folder)});
    }
  }
  std::ranges::sort(files, {}, &SourcePaths::relative);

  if (!files.empty()) {
    for (const Written* pattern : idle_patterns) {
      diagnostics.warning(Code::NoSources, pattern->span, "`{0}` matches no file", pattern->text);
    }
  } else if (module.manifest.sources_span.valid() && diagnostics.error_count() == errors_before) {
    diagnostics.error(Code::NoSources, module.manifest.sources_span, "the module has no source file")
        .label(taken.empty() ? "nothing matches" : "nothing matches that is not excluded")
        .note("patterns are relative to `" + module.folder + "`");
  }
  return files;
}

llvm::ErrorOr<std::string> LoadContext::read(const std::string& path, uint64_t max_bytes) const {
  if (unsaved != nullptr && !unsaved->empty()) {
    const llvm::ErrorOr<std::string> real = canonical(path);
    if (const auto found = real ? unsaved->find(*real) : unsaved->end(); found != unsaved->end()) return found->second;
  }
  return log.read(path, max_bytes);
}

uint32_t LoadContext::room_for_source() const {
  return Sources::max_total_bytes - std::min(sources.total_bytes(), Sources::max_total_bytes);
}

void LoadContext::note_seen(const std::string& path) const {
  if (seen != nullptr) seen->watch(path);
}

std::optional<Project> load_project(const ProjectRequest& request, const LoadContext& context) {
  const std::optional<std::string> manifest = find_root_manifest(request.path, context);
  if (!manifest) return std::nullopt;
  GitSources git(llvm::sys::path::parent_path(*manifest).str(), request.git, context);
  std::optional<ModuleGraph> graph = load_module_graph(*manifest, git, context);
  if (!graph) return std::nullopt;
  Libraries libraries = find_libraries(*graph, git, context);
  if (!context.diagnostics.has_errors()) git.update_lock();
  const std::vector<FlagInput> std_defaults = (*graph)[ModuleId::std].manifest.flags;
  settle_flags(*graph, request, context.diagnostics);

  Project project;
  const Module& root = *std::prev(graph->end());
  project.folder = root.folder;
  project.build_folder = root.folder + (context.target.is_named ? "/build/target/" + context.target.name : "/build");
  project.build = root.manifest.build;
  project.build.mode = request.mode.value_or(project.build.mode);
  project.entry = request.entry;
  if (request.entry != Entry::main) project.build.output = OutputKind::executable;
  project.libraries = std::move(libraries);
  project.checkouts = git.checkouts();
  project.input.built_in_flags = built_in_flags(project.build.mode, context.target);
  project.input.type_info = project.build.type_info;
  project.input.check_trusted = project.build.check_trusted;
  project.input.pointer_bits = context.target.pointer_bits;
  project.input.platform = {context.target.name, ~context.target.capabilities, request.entry == Entry::tests,
                            request.entry == Entry::benchmarks};
  project.std_has_default_flags =
      std::ranges::equal(std_defaults, (*graph)[ModuleId::std].manifest.flags, {}, &FlagInput::on, &FlagInput::on);
  for (Module& module : *graph) {
    project.source_paths.add(find_sources(module, context));
    project.input.modules.add({.name = std::move(module.manifest.name.text),
                               .is_library = module.manifest.build.output != OutputKind::executable,
                               .files = {},
                               .dependencies = std::move(module.dependencies),
                               .names = std::move(module.manifest.names),
                               .flags = std::move(module.manifest.flags)});
  }
  if (context.diagnostics.has_errors()) return std::nullopt;
  return project;
}

bool read_sources(Project& project, const LoadContext& context) {
  for (const ModuleId module : project.input.modules.ids()) {
    for (SourcePaths paths : project.source_paths[module]) {
      llvm::ErrorOr<std::string> bytes = context.read(paths.absolute, context.room_for_source());
      if (bytes) {
        if (module == ModuleId::std) paths.installed = std_in_install.str() + paths.relative;
        project.input.modules[module].files.push_back(context.sources.add(std::move(paths), std::move(*bytes)));
      } else {
        context.note_seen(paths.absolute);
        context.diagnostics.error(Code::ManifestUnreadable, {}, "cannot read the source `{0}`: {1}", paths.shown,
                                  bytes.getError().message());
      }
    }
  }
  return !context.diagnostics.has_errors();
}

}  // namespace dz::tool
