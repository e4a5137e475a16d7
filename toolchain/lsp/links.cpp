// In a manifest, each `path` leads to its module's manifest and each `import` to its header.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/libraries/header_search.h"
#include "toolchain/lsp/requests.h"
#include "toolchain/project/module_graph.h"
#include "toolchain/support/files.h"

namespace dz::lsp {
namespace {

using namespace tool;

std::vector<std::string> header_folders(const OpenProject& project, const Recipe& recipe) {
  const RecipeId id = project.libraries().find(recipe.name.text);
  if (id == RecipeId::none) return {};
  std::vector<std::string> folders = search_for_import(project.libraries(), id).folders;
  llvm::append_range(folders, project.target().host_include_folders);
  return folders;
}

}  // namespace

Answer answer_links(const Request& request) {
  llvm::Expected<std::string> path = document_of(request.params);
  if (!path) return path.takeError();
  const Surroundings& around = request.workspace.around;
  const std::string* open = around.documents.text(*path);
  json::Array links;
  if (open == nullptr || llvm::sys::path::filename(*path) != manifest_name) return links;

  const OpenProject* project = request.workspace.owner_of(*path);
  if (project == nullptr) return links;
  Sources sources;
  Diagnostics reported;
  const std::optional<Manifest> manifest =
      read_manifest(sources[sources.add({*path, *path, ""}, *open)], project->target(), reported);
  if (!manifest) return links;
  Encoder encoder(sources, around.documents);
  const auto link = [&](const Written& written, const std::string& target) {
    if (!llvm::sys::fs::is_regular_file(target)) return false;
    links.push_back(
        json::Object{{"range", encoder.range(written.span)}, {"target", around.documents.uri_of(real_path(target))}});
    return true;
  };
  for (const Dependency& dependency : manifest->dependencies) {
    if (dependency.source != Dependency::Source::path) continue;
    link(dependency.location, manifest_at(join_path(llvm::sys::path::parent_path(*path), dependency.location.text)));
  }
  for (const Recipe& recipe : manifest->cpp ? llvm::ArrayRef(manifest->cpp->recipes) : llvm::ArrayRef<Recipe>()) {
    const std::vector<std::string> folders = header_folders(*project, recipe);
    for (const Written& header : recipe.imports) {
      for (const std::string& folder : folders) {
        if (link(header, join_path(folder, header.text))) break;
      }
    }
  }
  return links;
}

}  // namespace dz::lsp
