#include "toolchain/libraries/sources.h"

#include <llvm/Support/Path.h>

#include "toolchain/libraries/header_search.h"
#include "toolchain/libraries/rivals.h"
#include "toolchain/libraries/system.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// Neither the key nor the object says where the project is, so a second project with a copy of the sources shares them.
LibraryFlags flags_for_sources(const Project& project, RecipeId id, Language language, const Tools& tools,
                               const Target& target) {
  const Recipe& recipe = project.libraries.recipes[id].recipe;
  const auto arguments = [&](llvm::function_ref<std::string(const std::string&)> place) {
    HeaderSearch search = search_for_sources(project.libraries, id);
    for (std::string& folder : search.folders) folder = place(folder);
    std::vector<std::string> words = search.arguments("-I", tools.is_bundled(), target);
    if (recipe.header.span.valid()) {
      llvm::append_values(words, "-iquote", place(llvm::sys::path::parent_path(recipe.header.text).str()));
    }
    words.push_back("-ffile-prefix-map=" + place(project.folder + "/") + "=");
    if (project.build.mode == Mode::shipping && !is_inside(recipe.root.text + "/", project.folder)) {
      words.push_back("-ffile-prefix-map=" + recipe.root.text + "=" + recipe.name.text);
    }
    for (const Written& flag : recipe.flags) words.push_back(flag.text);
    return words;
  };
  Hasher key;
  key.add(language == Language::c ? "c" : "c++");
  key.add_all(arguments([&](const std::string& folder) { return shortened(folder + "/", project.folder); }));
  const auto names_project = [&](const Written& flag) { return llvm::StringRef(flag.text).contains(project.folder); };
  if (llvm::any_of(recipe.flags, names_project)) key.add(project.folder);
  return {.language = language,
          .arguments = arguments([](const std::string& folder) { return folder; }),
          .include_folders = search_for_sources(project.libraries, id).folders,
          .key = key.finish(),
          .recipe = recipe.name};
}

LibraryFlags flags_for_generated_code(const Project& project, ModuleId module, const Tools& tools,
                                      const Target& target) {
  HeaderSearch search = search_for_generated_code(project.libraries, module);
  search.defines = undisputed_defines(project.libraries);
  // As system headers, the libraries' give no warnings.
  std::vector<std::string> arguments = search.arguments("-isystem", tools.is_bundled(), target);
  if (project.build.mode == Mode::shipping) {
    arguments.push_back("-ffile-prefix-map=" + project.folder + "/=");
    for (const Library& library : project.libraries.recipes) {
      arguments.push_back("-ffile-prefix-map=" + library.recipe.root.text + "=" + library.recipe.name.text);
    }
  }
  Digest key = Hasher().add_all(arguments).finish();
  return {.language = std::nullopt,
          .arguments = std::move(arguments),
          .include_folders = search.folders,
          .key = std::move(key),
          .recipe = {}};
}

std::vector<ModuleId> imports_reached_from(const Libraries& libraries, ModuleId module) {
  const std::vector<ModuleId> reached = libraries.reached_from(module);
  std::vector<ModuleId> imports;
  for (const Library& library : libraries.recipes) {
    if (library.imported_as != ModuleId::none && llvm::is_contained(reached, library.module)) {
      imports.push_back(library.imported_as);
    }
  }
  return imports;
}

CompileStep step_for_source(const Recipe& recipe, const LibrarySource& source, const LibraryFlags& flags) {
  if (!recipe.header.span.valid()) return {source.path, std::nullopt, &flags};
  return {recipe.name.text + (source.language == Language::c ? ".header.c" : ".header.cpp"),
          ("#include \"" + llvm::sys::path::filename(source.path) + "\"\n").str(), &flags};
}

}  // namespace

llvm::Expected<LibraryWork> plan_libraries(const Project& project, const Tools& tools, const Workshop& workshop) {
  LibraryWork work;
  if (!project.libraries.any()) return work;
  if (llvm::Error error = link_arguments(project, tools, workshop).moveInto(work.link_arguments)) return error;
  const auto keep = [&](LibraryFlags flags) -> const LibraryFlags& {
    return *work.flags.emplace_back(std::make_unique<LibraryFlags>(std::move(flags)));
  };
  LibraryFlags whole = flags_for_generated_code(project, project.input.root(), tools, workshop.target);
  for (const ModuleId module : project.libraries.modules.ids()) {
    std::vector<ModuleId> imports = imports_reached_from(project.libraries, module);
    if (project.libraries.modules[module].recipes.empty() || imports.empty()) continue;
    const LibraryFlags& flags = keep(flags_for_generated_code(project, module, tools, workshop.target));
    whole.key = Hasher().add(whole.key).add(flags.key).finish();
    whole.narrower.emplace_back(std::move(imports), &flags);
  }
  work.generated_code = &keep(std::move(whole));
  for (const RecipeId id : project.libraries.recipes.ids()) {
    const Library& library = project.libraries.recipes[id];
    const LibraryFlags& c = keep(flags_for_sources(project, id, Language::c, tools, workshop.target));
    const LibraryFlags& cpp = keep(flags_for_sources(project, id, Language::cpp, tools, workshop.target));
    for (const LibrarySource& source : library.sources) {
      work.steps.push_back(step_for_source(library.recipe, source, source.language == Language::c ? c : cpp));
    }
  }
  return work;
}

}  // namespace dz::tool
