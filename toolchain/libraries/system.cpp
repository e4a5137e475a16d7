#include "toolchain/libraries/system.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

enum class Origin : uint8_t { program, sysroot, host, nowhere };

struct Found {
  Origin origin = Origin::nowhere;
  std::string path;
};

// Those of the recipes and of the modules, each module's before those of its dependencies.
std::vector<const CppSettings*> all_settings(const Libraries& libraries) {
  std::vector<const CppSettings*> all;
  for (const ModuleId id : llvm::reverse(libraries.modules.ids())) {
    for (const Library& library : libraries.recipes) {
      if (library.module == id) all.push_back(&library.recipe.settings);
    }
    all.push_back(&libraries.modules[id].settings);
  }
  return all;
}

// Looks for a library as the linker will.
class Search {
 public:
  Search(const Libraries& libraries, const Workshop& workshop) : workshop_(workshop) {
    for (const CppSettings* settings : all_settings(libraries)) {
      for (const Written& folder : settings->lib_dirs) {
        if (!llvm::is_contained(own_folders_, folder.text)) own_folders_.push_back(folder.text);
      }
    }
  }

  const std::vector<std::string>& own_folders() const { return own_folders_; }

  bool is_of_host(const std::string& path) const {
    const Target& target = workshop_.target;
    return !is_inside(path, workshop_.install.library_folder()) &&
           llvm::any_of(llvm::concat<const std::string>(target.host_include_folders, target.host_library_folders),
                        [&](const std::string& folder) { return is_inside(path + "/", folder); });
  }

  Found find(llvm::StringRef name) const {
    if (std::optional<std::string> path = find_in(own_folders_, name)) return {Origin::program, *path};
    const Target& target = workshop_.target;
    if (std::optional<std::string> path = find_in(workshop_.install.in_sysroot(target, target.library_folders), name)) {
      return {Origin::sysroot, *path};
    }
    if (std::optional<std::string> path = find_in(target.host_library_folders, name)) return {Origin::host, *path};
    return {};
  }

 private:
  std::optional<std::string> find_in(llvm::ArrayRef<std::string> folders, llvm::StringRef name) const {
    const Target& target = workshop_.target;
    std::vector<std::string> files = {target.library_prefix + name.str() + target.shared_library_suffix,
                                      target.library_prefix + name.str() + target.static_library_suffix};
    if (target.shared_library_suffix.empty()) files.erase(files.begin());
    if (!target.import_library_suffix.empty())
      files.insert(files.begin(), target.library_prefix + name.str() + target.import_library_suffix);
    if (name.consume_front(":")) files = {name.str()};  // the linker's way to give a whole file name
    for (const std::string& folder : folders) {
      for (const std::string& file : files) {
        if (std::string path = join_path(folder, file); !workshop_.log.is_absent(path)) return path;
      }
    }
    return std::nullopt;
  }

  const Workshop& workshop_;
  std::vector<std::string> own_folders_;
};

// The first thing that the settings take from the host.
const Written* host_use(const CppSettings& settings, bool has_libraries_to_come, const Search& search) {
  for (const Written& name : settings.link_libs) {
    const Origin origin = search.find(name.text).origin;
    if (origin == Origin::host || (origin == Origin::nowhere && !has_libraries_to_come)) return &name;
  }
  for (const Written& folder : llvm::concat<const Written>(settings.include_dirs, settings.lib_dirs)) {
    if (search.is_of_host(folder.text)) return &folder;
  }
  return nullptr;
}

llvm::Error missing_library(const Written& name, const Search& search, const Target& target) {
  std::vector<std::string> folders = search.own_folders();
  folders.emplace_back("the sysroot");
  llvm::append_range(folders, target.host_library_folders);
  const std::string stem = target.library_prefix + name.text;
  const std::string shared =
      target.shared_library_suffix.empty() ? "" : "`" + stem + target.shared_library_suffix + "` or ";
  Diagnostics report;
  return failure(report.error(Code::LibraryFailed, name.span, "cannot find the library `{0}`", name.text)
                     .note(llvm::formatv("there is no {0}`{1}{2}` in {3}", shared, stem, target.static_library_suffix,
                                         llvm::join(folders, ", ")))
                     .help(target.is_host
                               ? "install its development package, or add the folder that holds it to `lib_dirs`"
                               : "name the folder of one that was built for this target in `lib_dirs`, or move it to "
                                 "`[cpp.target.<os>]`"));
}

void add_once(std::vector<std::string>& list, std::string item) {
  if (!llvm::is_contained(list, item)) list.push_back(std::move(item));
}

// A program that is shipped holds no path of this machine. It looks beside itself, and then from `build/bin`.
void add_run_path(std::vector<std::string>& paths, const std::string& folder, const Project& project) {
  if (project.build.mode != Mode::shipping) {
    add_once(paths, folder);
    return;
  }
  add_once(paths, "$ORIGIN");
  std::string way_up;
  for (auto depth = llvm::count(shortened(project.build_folder, project.folder), '/') + 2; depth > 0; --depth)
    way_up += "../";
  if (is_inside(folder + "/", project.folder))
    add_once(paths, "$ORIGIN/" + way_up + shortened(folder + "/", project.folder));
}

}  // namespace

void find_host_uses(Libraries& libraries, bool is_hermetic, bool has_libraries_to_come, const Workshop& workshop,
                    Diagnostics& diagnostics) {
  const Search search(libraries, workshop);
  const auto uses_host = [&](const CppSettings& settings, const std::string& subject) {
    const Written* use = host_use(settings, has_libraries_to_come, search);
    if (use != nullptr && is_hermetic) {
      diagnostics
          .error(Code::LibraryFailed, use->span, "{0} needs the system's `{1}`, and `--hermetic` forbids that", subject,
                 use->text)
          .help("build the library from its sources, or keep a built copy in the project and name it in `lib_dirs`");
    }
    return use != nullptr;
  };
  for (Library& library : libraries.recipes) {
    const Recipe& recipe = library.recipe;
    library.uses_host = uses_host(recipe.settings, "the recipe `" + recipe.name.text + "`");
  }
  for (ModuleCpp& module : libraries.modules) module.uses_host = uses_host(module.settings, "`[cpp]`");
}

llvm::Expected<std::vector<std::string>> link_arguments(const Project& project, const Tools& tools,
                                                        const Workshop& workshop) {
  const Target& target = workshop.target;
  const Search search(project.libraries, workshop);
  std::vector<std::string> names;
  std::vector<std::string> run_paths;
  std::vector<std::string> frameworks;
  bool needs_host = false;
  for (const CppSettings* settings : all_settings(project.libraries)) {
    for (const Written& name : settings->frameworks) add_once(frameworks, name.text);
    for (const Written& name : settings->link_libs) {
      const Found found = search.find(name.text);
      if (found.origin == Origin::nowhere && tools.is_bundled()) return missing_library(name, search, target);
      if (found.origin != Origin::nowhere) workshop.log.watch(found.path);
      needs_host |= found.origin == Origin::host;
      add_once(names, "-l" + name.text);
      const bool is_shared =
          !target.shared_library_suffix.empty() && llvm::StringRef(found.path).contains(target.shared_library_suffix);
      if (found.origin != Origin::program || !is_shared || target.format != Format::elf) continue;
      add_run_path(run_paths, llvm::sys::path::parent_path(found.path).str(), project);
    }
  }

  std::vector<std::string> arguments;
  for (const std::string& folder : search.own_folders()) arguments.push_back("-L" + folder);
  // Whoever links a static library has a system of their own.
  const bool links_here = project.build.output != OutputKind::static_library;
  if (needs_host && tools.is_bundled() && links_here) {
    llvm::append_range(arguments, workshop.install.host_link_flags(target));
  }
  for (const Library& library : project.libraries.recipes) llvm::append_range(names, library.link_arguments);
  llvm::append_range(arguments, target.library_arguments(names, frameworks));
  for (const std::string& folder : run_paths) llvm::append_values(arguments, "-Xlinker", "-rpath=" + folder);
  // An archive, so a program gets only those parts of it that its libraries use.
  if (tools.is_bundled()) llvm::append_range(arguments, target.cpp_link_flags);
  return arguments;
}

}  // namespace dz::tool
