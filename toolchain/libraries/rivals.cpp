#include "toolchain/libraries/rivals.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>
#include <set>

#include "toolchain/libraries/header_search.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

std::vector<HeaderSearch> searches_of_imports(const Libraries& libraries) {
  std::vector<HeaderSearch> searches;
  for (const RecipeId id : libraries.recipes.ids()) {
    if (libraries.recipes[id].imported_as != ModuleId::none) searches.push_back(search_for_import(libraries, id));
  }
  return searches;
}

std::string macro_of(llvm::StringRef define) { return define.substr(0, define.find_first_of("=(")).str(); }

std::set<std::string> disputed_macros(llvm::ArrayRef<HeaderSearch> imports) {
  std::map<std::string, size_t> counts;
  for (const HeaderSearch& search : imports) {
    for (const std::string& define : search.defines) ++counts[define];
  }
  std::set<std::string> macros;
  for (const auto& [define, count] : counts) {
    if (count < imports.size()) macros.insert(macro_of(define));
  }
  return macros;
}

// As a compiler reads `-D`: the value is 1 by default, and ends with its line. The comment keeps a last backslash from
// joining the next line.
std::string directive_for(llvm::StringRef define) {
  const llvm::StringRef line = define.substr(0, define.find_first_of("\r\n"));
  const auto [head, value] = line.split('=');
  return llvm::formatv("#define {0} {1} /**/\n", head, line.contains('=') ? value : "1");
}

}  // namespace

std::string unambiguous_header(const std::string& name, const Project& project, RecipeId recipe,
                               const Workshop& workshop) {
  const Libraries& libraries = project.libraries;
  const auto has_it = [&](const std::string& folder) { return !workshop.log.is_absent(join_path(folder, name)); };
  std::vector<std::string> own = search_for_sources(libraries, recipe).folders;
  const HeaderSearch module = search_for_import(libraries, recipe);
  llvm::append_range(own, module.folders);
  if (module.uses_host) llvm::append_range(own, workshop.target.host_include_folders);
  const auto found = llvm::find_if(own, has_it);
  if (found == own.end()) return name;

  const std::string path = join_path(*found, name);
  const auto has_rival = [&](const std::string& folder) {
    return has_it(folder) && !llvm::sys::fs::equivalent(join_path(folder, name), path);
  };
  return llvm::any_of(search_for_generated_code(libraries, project.input.root()).folders, has_rival) ? path : name;
}

std::vector<std::string> undisputed_defines(const Libraries& libraries) {
  const std::vector<HeaderSearch> imports = searches_of_imports(libraries);
  if (imports.empty()) return {};
  const std::set<std::string> disputed = disputed_macros(imports);
  std::vector<std::string> defines = imports.front().defines;
  std::erase_if(defines, [&](const std::string& define) { return disputed.contains(macro_of(define)); });
  return defines;
}

// A macro of the library's own stays defined, since code that follows may use a macro of the headers that names it.
std::string with_disputed_defines(llvm::StringRef includes, const Libraries& libraries, RecipeId recipe) {
  const std::vector<std::string> own = search_for_import(libraries, recipe).defines;
  std::string before;
  std::string after;
  for (const std::string& macro : disputed_macros(searches_of_imports(libraries))) {
    const auto define = std::ranges::find(own.rbegin(), own.rend(), macro, macro_of);  // the last one wins
    if (define != own.rend()) {
      before += "#undef " + macro + "\n" + directive_for(*define);
    } else {
      before += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
      after += llvm::formatv("#pragma pop_macro(\"{0}\")\n", macro);
    }
  }
  return before + includes.str() + after;
}

}  // namespace dz::tool
