#include "toolchain/project/flags.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::tool {
namespace {

// `span` is not valid for a flag of the command line.
void turn_on(Manifest& manifest, llvm::StringRef name, Span span, Diagnostics& diagnostics) {
  const auto flag = std::ranges::find(manifest.flags, name.str(), &FlagInput::name);
  if (flag != manifest.flags.end()) {
    flag->on = true;
    return;
  }
  Diagnostic& error =
      diagnostics.error(Code::UnknownFlag, span, "the module `{0}` declares no flag `{1}`", manifest.name.text, name);
  if (manifest.flags.empty()) return;
  const auto names = llvm::map_range(manifest.flags, [](const FlagInput& declared) { return declared.name; });
  error.note("its flags are " + llvm::join(llvm::to_vector(names), ", "));
}

void turn_on_from_command_line(ModuleGraph& graph, Module& root, llvm::StringRef path, Diagnostics& diagnostics) {
  if (!path.contains("::")) {
    turn_on(root.manifest, path, {}, diagnostics);
    return;
  }
  const auto [key, name] = path.split("::");
  const DependencyInput* dependency = root.find_dependency(key);
  if (name.contains("::")) {
    diagnostics.error(Code::UnknownFlag, {}, "`--flag {0}` reaches past a direct dependency", path)
        .help("write `NAME` or `key::NAME`");
  } else if (!dependency) {
    diagnostics.error(Code::UnknownFlag, {}, "`--flag {0}`: `{1}` is not a dependency of `{2}`", path, key,
                      root.manifest.name.text);
  } else if (dependency->module != ModuleId::none) {
    turn_on(graph[dependency->module].manifest, name, {}, diagnostics);
  }
}

}  // namespace

void settle_flags(ModuleGraph& graph, const ProjectRequest& request, Diagnostics& diagnostics) {
  for (const Module& module : graph) {
    for (const auto& [entry, dependency] : llvm::zip_equal(module.manifest.dependencies, module.dependencies)) {
      if (dependency.module == ModuleId::none) continue;
      Manifest& manifest = graph[dependency.module].manifest;
      for (const Written& flag : entry.flags) turn_on(manifest, flag.text, flag.span, diagnostics);
    }
  }
  Module& root = *std::prev(graph.end());
  for (const std::string& path : request.flags) turn_on_from_command_line(graph, root, path, diagnostics);
  if (request.track_memory || root.manifest.build.track_memory) {
    turn_on(graph[ModuleId::std].manifest, "TRACK_MEMORY", {}, diagnostics);
  }
}

std::vector<FlagInput> built_in_flags(Mode mode, const Target& target) {
  std::vector<FlagInput> flags;
  flags.reserve(mode_flags.size() + os_flags.size());
  for (const llvm::StringRef name : mode_flags) flags.push_back({name.str(), false});
  flags[static_cast<size_t>(mode)].on = true;
  for (const llvm::StringRef name : os_flags) flags.push_back({name.str(), name == target.os_flag});
  return flags;
}

}  // namespace dz::tool
