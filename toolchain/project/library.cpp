#include "toolchain/project/library.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/project/glob.h"
#include "toolchain/project/module_graph.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

std::string absolute_in(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<128> joined(join_path(folder, path));
  llvm::sys::path::remove_dots(joined);
  const llvm::ErrorOr<std::string> real = path.contains("..") ? canonical(join_path(folder, path)) : joined.str().str();
  return real ? *real : joined.str().str();
}

void make_absolute(CppSettings& settings, llvm::StringRef folder) {
  for (Written& path : llvm::concat<Written>(settings.include_dirs, settings.lib_dirs)) {
    path.text = absolute_in(folder, path.text);
  }
}

std::optional<Language> language_of(llvm::StringRef path) {
  const llvm::StringRef extension = llvm::sys::path::extension(path);
  if (extension == ".c") return Language::c;
  return llvm::is_contained({".cc", ".cpp", ".cxx"}, extension) ? std::optional(Language::cpp) : std::nullopt;
}

void add_sources(const Written& pattern, Library& library, const LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics;
  const std::string& root = library.recipe.root.text;
  const bool is_glob = pattern.text.find_first_of("*?[") != std::string::npos;
  if (!is_glob && !language_of(pattern.text)) {
    diagnostics.error(Code::ManifestBadValue, pattern.span, "`{0}` is neither a C nor a C++ source", pattern.text)
        .help("a source ends in `.c`, `.cc`, `.cpp` or `.cxx`; a single-header library takes `header` instead");
    return;
  }
  const std::optional<std::vector<GlobMatch>> matches = expand_pattern(root, pattern, context);
  if (!matches) return;
  const size_t known = library.sources.size();
  for (const GlobMatch& match : *matches) {
    const std::optional<Language> language = language_of(match.path);
    if (language) library.sources.push_back({absolute_in(root, match.path), *language});
  }
  if (library.sources.size() != known) return;
  (is_glob ? diagnostics.warning(Code::NoSources, pattern.span, "`{0}` matches no C or C++ source", pattern.text)
           : diagnostics.error(Code::LibraryFailed, pattern.span, "there is no file `{0}`", pattern.text))
      .note("the recipe's paths are relative to `" + root + "`");
}

// False after an error.
bool find_root(Recipe& recipe, const std::string& module_folder, GitSources& git, const LoadContext& context) {
  std::optional<std::string> base = module_folder;
  if (recipe.git.span.valid()) {
    if (recipe.pin.text.empty()) return false;
    base = git.folder_of(recipe.git, recipe.pin, GitSources::Holds::anything, module_folder);
  }
  if (!base) return false;
  const std::string written = join_path(*base, recipe.root.text);
  const llvm::ErrorOr<std::string> root = canonical(written);
  if (root && is_plain_folder(*root)) {
    recipe.root.text = *root;
    return true;
  }
  context.note_seen(written);
  context.diagnostics.error(Code::LibraryFailed, recipe.root.span, "there is no folder `{0}`", recipe.root.text)
      .note("`root` is relative to `" + *base + "`");
  return false;
}

void find_files(Library& library, const LoadContext& context) {
  Recipe& recipe = library.recipe;
  make_absolute(recipe.settings, recipe.root.text);
  for (const Written& pattern : recipe.sources) add_sources(pattern, library, context);
  std::ranges::sort(library.sources, {}, &LibrarySource::path);
  library.sources.erase(std::ranges::unique(library.sources, {}, &LibrarySource::path).begin(), library.sources.end());

  const auto require = [&](Written& path, llvm::StringRef inside) {
    if (!path.span.valid()) return false;
    path.text = absolute_in(recipe.root.text, path.text);
    const std::string file = inside.empty() ? path.text : join_path(path.text, inside);
    context.note_seen(file);
    if (llvm::sys::fs::is_regular_file(file)) return true;
    context.diagnostics.error(Code::LibraryFailed, path.span, "there is no file `{0}`",
                              shortened(file, context.working_folder));
    return false;
  };
  require(recipe.cmake, "CMakeLists.txt");
  if (require(recipe.header, "")) {
    library.sources = {{recipe.header.text, recipe.header.text.ends_with(".h") ? Language::c : Language::cpp}};
  }
}

RecipeId find_or_report(const Libraries& libraries, const Written& name, Diagnostics& diagnostics) {
  const RecipeId found = libraries.find(name.text);
  if (found == RecipeId::none) {
    diagnostics.error(Code::ManifestBadValue, name.span, "there is no recipe `[cpp.libs.{0}]`", name.text);
  }
  return found;
}

void resolve_dependencies(const Module& module, ModuleCpp& cpp, Libraries& libraries, Diagnostics& diagnostics) {
  for (const auto& [entry, dependency] : llvm::zip_equal(module.manifest.dependencies, module.dependencies)) {
    if (dependency.module != ModuleId::none) cpp.dependencies.push_back(dependency.module);
    if (entry.source != Dependency::Source::cpp) continue;
    const RecipeId named = find_or_report(libraries, entry.location, diagnostics);
    if (named == RecipeId::none) continue;
    libraries.recipes[named].imported_as = dependency.module;
    if (!llvm::is_contained(cpp.recipes, named)) cpp.recipes.push_back(named);
    if (libraries.recipes[named].recipe.imports_on_some_target) continue;
    diagnostics
        .error(Code::ManifestBadValue, entry.location.span, "the recipe `{0}` has no `import` headers",
               entry.location.text)
        .help("list the headers that Dazzle should see; a recipe is built and linked without being a dependency");
  }
}

bool mentions_cpp(const Module& module) {
  return module.manifest.cpp || llvm::any_of(module.manifest.dependencies, [](const Dependency& entry) {
           return entry.source == Dependency::Source::cpp;
         });
}

// `start`, then all that it leads to.
template <class Id>
std::vector<Id> closure(Id start, llvm::function_ref<llvm::ArrayRef<Id>(Id)> next) {
  llvm::SetVector<Id, std::vector<Id>> reached;
  reached.insert(start);
  for (size_t i = 0; i < reached.size(); ++i) reached.insert_range(next(reached[i]));
  return reached.takeVector();
}

}  // namespace

RecipeId Libraries::find(llvm::StringRef name) const {
  for (const RecipeId id : recipes.ids()) {
    if (recipes[id].recipe.name.text == name) return id;
  }
  return RecipeId::none;
}

std::vector<ModuleId> Libraries::reached_from(ModuleId module) const {
  std::vector<ModuleId> reached =
      closure<ModuleId>(module, [&](ModuleId id) { return llvm::ArrayRef(modules[id].dependencies); });
  std::ranges::sort(reached, std::greater());
  return reached;
}

std::vector<RecipeId> Libraries::used_by(RecipeId recipe) const {
  return closure<RecipeId>(recipe, [&](RecipeId id) { return llvm::ArrayRef(recipes[id].uses); });
}

Libraries find_libraries(const ModuleGraph& graph, GitSources& git, const LoadContext& context) {
  Libraries libraries;
  if (llvm::none_of(graph, mentions_cpp)) return libraries;
  Diagnostics& diagnostics = context.diagnostics;
  for (const ModuleId id : graph.ids()) {
    CppTable table = graph[id].manifest.cpp.value_or(CppTable());
    make_absolute(table.settings, graph[id].folder);
    libraries.modules.add({std::move(table.settings), std::move(table.instances), {}, {}});
    for (Recipe& recipe : table.recipes) {
      if (const RecipeId other = libraries.find(recipe.name.text); other != RecipeId::none) {
        diagnostics
            .error(Code::ManifestBadValue, recipe.name.span, "two recipes of the program are named `{0}`",
                   recipe.name.text)
            .also(libraries.recipes[other].recipe.name.span, "the other one");
        continue;
      }
      Library library{std::move(recipe), id, {}, {}};
      if (find_root(library.recipe, graph[id].folder, git, context)) find_files(library, context);
      libraries.modules[id].recipes.push_back(libraries.recipes.add(std::move(library)));
    }
  }
  for (Library& library : libraries.recipes) {
    for (const Written& name : library.recipe.uses) {
      if (const RecipeId used = find_or_report(libraries, name, diagnostics); used != RecipeId::none) {
        library.uses.push_back(used);
      }
    }
  }
  for (const ModuleId id : graph.ids()) resolve_dependencies(graph[id], libraries.modules[id], libraries, diagnostics);
  return libraries;
}

}  // namespace dz::tool
