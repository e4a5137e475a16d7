#include "toolchain/libraries/header_search.h"

namespace dz::tool {
namespace {

void add_new(std::vector<std::string>& list, llvm::ArrayRef<Written> items) {
  for (const Written& item : items) {
    if (!llvm::is_contained(list, item.text)) list.push_back(item.text);
  }
}

// What a library shows to its users, and what those that it uses show to it.
void add_recipe(HeaderSearch& search, const Libraries& libraries, RecipeId recipe) {
  for (const RecipeId id : libraries.used_by(recipe)) {
    const Library& library = libraries.recipes[id];
    add_new(search.folders, library.recipe.settings.include_dirs);
    add_new(search.defines, library.public_defines);
    search.uses_host |= library.uses_host;
  }
}

void add_table(HeaderSearch& search, const ModuleCpp& module) {
  add_new(search.folders, module.settings.include_dirs);
  add_new(search.defines, module.settings.defines);
  search.uses_host |= module.uses_host;
}

void add_module(HeaderSearch& search, const Libraries& libraries, ModuleId module) {
  for (const ModuleId id : libraries.reached_from(module)) {
    for (const RecipeId recipe : libraries.modules[id].recipes) add_recipe(search, libraries, recipe);
    add_table(search, libraries.modules[id]);
  }
}

}  // namespace

std::vector<std::string> HeaderSearch::arguments(llvm::StringRef folder_option, bool has_our_sysroot,
                                                 const Target& target) const {
  std::vector<std::string> words;
  for (const std::string& folder : folders) {
    // One of the host's standard folders keeps its place, or its C library would hide the sysroot's.
    if (!llvm::is_contained(target.host_include_folders, folder))
      llvm::append_values(words, folder_option.str(), folder);
  }
  for (const std::string& define : defines) words.push_back("-D" + define);
  if (uses_host && has_our_sysroot) llvm::append_range(words, target.host_include_flags());
  return words;
}

HeaderSearch search_for_sources(const Libraries& libraries, RecipeId recipe) {
  HeaderSearch search;
  add_recipe(search, libraries, recipe);
  add_table(search, libraries.modules[libraries.recipes[recipe].module]);
  add_new(search.defines, libraries.recipes[recipe].recipe.settings.defines);
  return search;
}

// The folders are in the order that generated code has, so that a name finds the same header in both.
HeaderSearch search_for_import(const Libraries& libraries, RecipeId recipe) {
  return search_for_generated_code(libraries, libraries.recipes[recipe].module);
}

HeaderSearch search_for_generated_code(const Libraries& libraries, ModuleId module) {
  HeaderSearch search;
  add_module(search, libraries, module);
  return search;
}

}  // namespace dz::tool
