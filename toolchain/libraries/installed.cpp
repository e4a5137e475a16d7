#include "toolchain/libraries/installed.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

#include <map>

#include "toolchain/host/files.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// A pkg-config file.
class Package {
 public:
  explicit Package(const std::string& path) {
    variables_["pcfiledir"] = llvm::sys::path::parent_path(path).str();
    const llvm::ErrorOr<host::FileContent> file = host::read_file(path);
    for (const llvm::StringRef line : llvm::split(file ? llvm::StringRef(file->bytes) : "", '\n')) {
      const size_t mark = line.find_first_of(":=#");
      if (mark == llvm::StringRef::npos || line[mark] == '#') continue;
      const std::string name = line.take_front(mark).trim().str();
      const llvm::StringRef value = line.drop_front(mark + 1).trim();
      if (line[mark] == '=') {
        variables_[name] = expand(value.trim('"'));
      } else {
        fields_[llvm::StringRef(name).lower()] = value;
      }
    }
  }

  // Of a field and of its `.private` twin. Variables are replaced last, since a prefix is written with its spaces bare.
  std::vector<std::string> words(const std::string& field) const {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> written;
    for (const std::string& name : {field, field + ".private"}) {
      const auto found = fields_.find(name);
      if (found != fields_.end()) llvm::cl::TokenizeGNUCommandLine(found->second, saver, written);
    }
    std::vector<std::string> result;
    for (const char* word : written) {
      if (std::string text = expand(word); !text.empty()) result.push_back(std::move(text));
    }
    return result;
  }

 private:
  std::string expand(llvm::StringRef text) const {
    std::string result;
    while (!text.empty()) {
      const auto [before, rest] = text.split("${");
      const auto [name, after] = rest.split('}');
      result += before;
      if (const auto found = variables_.find(name.str()); found != variables_.end()) result += found->second;
      text = after;
    }
    return result;
  }

  std::map<std::string, std::string> variables_;
  std::map<std::string, std::string> fields_;
};

// By their names in lower case.
std::map<std::string, Package> packages_in(const std::string& prefix) {
  std::map<std::string, Package> packages;
  for (const std::string& folder : {prefix + "/lib/pkgconfig", prefix + "/share/pkgconfig"}) {
    for (const std::string& file : names_in(folder)) {
      if (file.ends_with(".pc")) packages.try_emplace(llvm::sys::path::stem(file).lower(), join_path(folder, file));
    }
  }
  return packages;
}

void add_package(const Package& package, Library& library) {
  CppSettings& settings = library.recipe.settings;
  const Span span = library.recipe.cmake.span;
  for (const std::string& word : package.words("cflags")) {
    if (word.starts_with("-I")) settings.include_dirs.push_back({word.substr(2), span});
    if (word.starts_with("-D")) library.public_defines.push_back({word.substr(2), span});
  }
  for (const std::string& word : package.words("libs")) {
    if (word.starts_with("-L")) {
      settings.lib_dirs.push_back({word.substr(2), span});
    } else if (word.starts_with("-l")) {
      settings.link_libs.push_back({word.substr(2), span});
    } else {
      library.link_arguments.push_back(word);
    }
  }
}

// Some projects install both kinds whatever they are told. A program that has the archive needs nothing beside it.
void prefer_archives(const std::string& folder, const Target& target, Recipe& recipe) {
  if (llvm::is_contained(recipe.options, "BUILD_SHARED_LIBS=ON")) return;
  for (Written& name : recipe.settings.link_libs) {
    const std::string archive = target.library_prefix + name.text + target.static_library_suffix;
    if (host::identify(join_path(folder, archive))) name.text = ":" + archive;
  }
}

void add_every_library(const std::string& folder, const Target& target, Recipe& recipe) {
  std::vector<std::string> files = names_in(folder);
  std::ranges::sort(files);
  for (llvm::StringRef name : files) {
    if (name.consume_front(target.library_prefix) &&
        (name.consume_back(target.static_library_suffix) || name.consume_back(target.shared_library_suffix))) {
      recipe.settings.link_libs.push_back({name.str(), recipe.cmake.span});
    }
  }
}

}  // namespace

void add_installed(const std::string& prefix, const Target& target, Library& library) {
  Recipe& recipe = library.recipe;
  recipe.settings.lib_dirs.push_back({prefix + "/lib", recipe.cmake.span});
  const std::map<std::string, Package> packages = packages_in(prefix);
  if (packages.empty()) add_every_library(prefix + "/lib", target, recipe);

  // The package that has the recipe's name, if one does, and otherwise all of them.
  llvm::SetVector<const Package*> wanted;
  const auto want = [&](llvm::StringRef name) {
    if (const auto found = packages.find(name.lower()); found != packages.end()) wanted.insert(&found->second);
  };
  want(recipe.name.text);
  if (wanted.empty()) llvm::for_each(llvm::make_first_range(packages), want);
  for (size_t i = 0; i < wanted.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    add_package(*wanted[i], library);
    for (const std::string& word : wanted[i]->words("requires")) llvm::for_each(llvm::split(word, ','), want);
  }
  prefer_archives(prefix + "/lib", target, recipe);
  recipe.settings.include_dirs.push_back({prefix + "/include", recipe.cmake.span});
}

}  // namespace dz::tool
