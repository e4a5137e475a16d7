// A recipe's folder holds CMake's tree, the `install`, and two notes. `settings` has the digest of all that the tree
// was configured with. `stamp` lists the sources and the installed files, and then has the digest of their contents.
#include "toolchain/libraries/cmake.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "toolchain/build/build_folder.h"
#include "toolchain/build/compile_command.h"
#include "toolchain/build/stamp.h"
#include "toolchain/libraries/header_search.h"
#include "toolchain/libraries/installed.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

// Links to folders are not followed.
void hash_tree(const std::string& folder, const std::string& skipped, FileLog& log, Hasher& hasher) {
  log.watch(folder);
  std::vector<std::string> names = names_in(folder);
  std::ranges::sort(names);
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    if (name == ".git" || path == skipped) continue;
    if (is_plain_folder(path)) {
      hash_tree(path, skipped, log, hasher);
    } else if (fs::is_regular_file(path)) {
      hasher.add(path).add(log.digest(path).value_or(""));
    }
  }
}

// Whether a file has changed since that time without its own time showing it, so that a build tool would miss it.
bool has_backdated_change(const FileLog& files, int64_t since_ns) {
  return llvm::any_of(llvm::make_first_range(files.entries()), [&](const std::string& path) {
    const llvm::ErrorOr<host::FileIdentity> file = host::identify(path);
    return file && file->changed_ns > since_ns && file->modified_ns < since_ns;
  });
}

// CMake hands its lists of flags to a shell. It would take single quotes off the ends of the list.
std::string for_shell(llvm::ArrayRef<std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    if (!text.empty()) text += ' ';
    for (const char byte : word) {
      if (llvm::StringRef(" \t\"'\\$`&|;<>()*?[]{}#~!").contains(byte)) text += '\\';
      text += byte;
    }
  }
  return text;
}

std::string absolute(llvm::StringRef path) {
  llvm::SmallString<128> whole(path);
  std::ignore = fs::make_absolute(whole);
  return whole.str().str();
}

// `gcc-12` for `g++-12`. Nothing if there is none beside the C++ compiler.
std::string c_driver_of(llvm::StringRef compiler) {
  constexpr std::pair<llvm::StringRef, llvm::StringRef> twins[] = {
      {"clang++", "clang"}, {"g++", "gcc"}, {"em++", "emcc"}, {"c++", "cc"}};
  const llvm::StringRef name = llvm::sys::path::filename(compiler);
  for (const auto& [cpp, c] : twins) {
    const size_t at = name.rfind(cpp);
    if (at == llvm::StringRef::npos) continue;
    std::string path = join_path(llvm::sys::path::parent_path(compiler),
                                 (name.take_front(at) + c + name.drop_front(at + cpp.size())).str());
    if (fs::can_execute(path)) return path;
  }
  return "";
}

class CMakeRecipe {
 public:
  CMakeRecipe(const Project& project, RecipeId id, const Tools& tools, const Workshop& workshop)
      : project_(project),
        id_(id),
        recipe_(project.libraries.recipes[id].recipe),
        tools_(tools),
        workshop_(workshop),
        folder_(folder_of(id)) {}

  std::string prefix() const { return folder_ + "/install"; }

  // `used` stands for the installs of the CMake recipes that it uses. Gives what stands for its own.
  llvm::Expected<Digest> update(const Digest& used) const {
    if (llvm::Error error = make_folders(join_path(folder_, BuildFolder::cmake_tree_name))) return error;
    const host::FolderLock lock(folder_);  // a check holds no other
    const std::vector<std::string> arguments = configure_arguments();
    const Digest settings = Hasher().add_all(arguments).add(workshop_.log.watch(compiler())).finish();
    const Digest surroundings = Hasher().add(settings).add(used).add(other_headers()).finish();
    const std::string stamp = folder_ + "/stamp";
    FileLog stamped;
    if (const auto note = check_stamp(stamp, &stamped); note && note->starts_with(surroundings)) {
      workshop_.log.add_all(stamped);
      return *note;
    }

    const auto note_for = [&](FileLog& log) {
      return surroundings + hash(recipe_.cmake.text, log) + hash(prefix(), log);
    };
    const llvm::ErrorOr<host::FileContent> earlier = host::read_file(stamp);
    if (FileLog before; !earlier || !earlier->bytes.ends_with(note_for(before))) {
      const bool starts_afresh = earlier && has_backdated_change(before, earlier->identity.modified_ns);
      if (llvm::Error error = run_cmake(arguments, settings, starts_afresh)) return error;
    }
    // A project may write among its own sources, so they are taken as it has left them.
    FileLog now;
    std::string text = note_for(now);
    if (llvm::Error error = write_stamp(stamp, now, text)) return error;
    workshop_.log.add_all(now);
    return text;
  }

 private:
  llvm::StringRef configuration() const { return project_.build.mode == Mode::debug ? "Debug" : "Release"; }
  std::string compiler() const {
    return tools_.is_bundled() ? workshop_.install.executable : absolute(tools_.external_compiler);
  }
  std::string folder_of(RecipeId id) const {
    return llvm::formatv("{0}/{1}/{2}", BuildFolder(project_).cmake(), project_.libraries.recipes[id].recipe.name.text,
                         configuration());
  }

  Digest hash(const std::string& folder, FileLog& log) const {
    Hasher hasher;
    hash_tree(folder, project_.folder + "/build", log, hasher);
    return hasher.finish();
  }

  // Those of the recipes that it uses and that CMake does not build.
  Digest other_headers() const {
    Hasher hasher;
    for (const RecipeId id : project_.libraries.used_by(id_)) {
      const Library& used = project_.libraries.recipes[id];
      if (used.recipe.cmake.span.valid() || used.uses_host) continue;
      for (const Written& folder : used.recipe.settings.include_dirs) hasher.add(hash(folder.text, workshop_.log));
    }
    return hasher.finish();
  }

  std::vector<std::string> compiler_options(bool uses_host) const {
    if (tools_.is_bundled()) {
      return {"CMAKE_TOOLCHAIN_FILE=" + workshop_.install.cmake_toolchain(),
              std::string("DAZZLE_HOST_LIBRARIES=") + (uses_host ? "ON" : "OFF"),
              "DAZZLE_TARGET=" + workshop_.target.base};
    }
    std::vector<std::string> options = {"CMAKE_CXX_COMPILER=" + compiler()};
    if (const std::string c = c_driver_of(compiler()); !c.empty()) options.push_back("CMAKE_C_COMPILER=" + c);
    if (!workshop_.target.is_host) {
      llvm::append_values(options, "CMAKE_SYSTEM_NAME=" + workshop_.target.cmake_name,
                          "CMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY");
    }
    return options;
  }

  std::vector<std::string> configure_arguments() const {
    const HeaderSearch search = search_for_sources(project_.libraries, id_);
    std::vector<std::string> flags = search.arguments("-I", /*has_our_sysroot=*/false, workshop_.target);
    llvm::append_values(flags, "-w", "-ffp-contract=off");
    if (!workshop_.target.is_built_in()) llvm::append_range(flags, workshop_.target.external_flags);
    if (project_.build.mode == Mode::shipping)
      flags.push_back("-ffile-prefix-map=" + recipe_.root.text + "=" + recipe_.name.text);
    for (const Written& flag : recipe_.flags) flags.push_back(flag.text);
    std::vector<std::string> prefixes;
    for (const RecipeId used : project_.libraries.used_by(id_)) {
      if (used != id_) prefixes.push_back(folder_of(used) + "/install");
    }

    std::vector<std::string> options = compiler_options(search.uses_host);
    llvm::append_values(options, "CMAKE_BUILD_TYPE=" + configuration().str(), "CMAKE_INSTALL_PREFIX=" + prefix(),
                        "CMAKE_INSTALL_LIBDIR=lib", "CMAKE_POSITION_INDEPENDENT_CODE=ON", "BUILD_SHARED_LIBS=OFF",
                        "CMAKE_PREFIX_PATH=" + llvm::join(prefixes, ";"));
    for (const std::string language : {"C", "CXX"}) {
      options.push_back("CMAKE_" + language + "_FLAGS=" + for_shell(flags));
      options.push_back("CMAKE_" + language + "_COMPILER_LAUNCHER=" + llvm::join(tools_.launcher, ";"));
    }
    llvm::append_range(options, recipe_.options);

    std::vector<std::string> arguments = {"-S", recipe_.cmake.text, "-B",
                                          join_path(folder_, BuildFolder::cmake_tree_name), "--no-warn-unused-cli"};
    if (!workshop_.environment.find_program("ninja").empty()) llvm::append_values(arguments, "-G", "Ninja");
    for (const std::string& option : options) arguments.push_back("-D" + option);
    return arguments;
  }

  llvm::Error run_cmake(const std::vector<std::string>& arguments, const Digest& settings, bool starts_afresh) const {
    if (workshop_.environment.find_program("cmake").empty()) {
      Diagnostics report;
      return failure(report
                         .error(Code::LibraryFailed, recipe_.cmake.span,
                                "the recipe `{0}` needs CMake, and there is no `cmake` in PATH", recipe_.name.text)
                         .help("install CMake, or list the library's files under `sources` in place of `cmake`"));
    }
    const std::string tree = join_path(folder_, BuildFolder::cmake_tree_name);
    const std::string settings_note = folder_ + "/settings";
    // CMake remembers an option that is no longer given, and never removes a file that it once installed.
    const llvm::ErrorOr<host::FileContent> earlier = host::read_file(settings_note);
    if (starts_afresh || !earlier || earlier->bytes != settings) remove_path(tree);
    remove_path(settings_note);
    remove_path(prefix());

    if (llvm::Error error = run("configure", arguments)) return error;
    if (llvm::Error error = write_file(settings_note, settings)) return error;
    if (llvm::Error error = run("build", {"--build", tree, "--parallel", std::to_string(workshop_.workers.jobs())})) {
      return error;
    }
    if (llvm::Error error = run("install", {"--install", tree})) return error;
    if (!names_in(prefix()).empty()) return llvm::Error::success();
    Diagnostics report;
    return failure(
        report
            .error(Code::LibraryFailed, recipe_.cmake.span, "the CMake project of `{0}` installs nothing",
                   recipe_.name.text)
            .help("turn its `install` rules on with `options`, or list its files under `sources` in place of `cmake`"));
  }

  llvm::Error run(llvm::StringRef verb, std::vector<std::string> command) const {
    constexpr size_t most_bytes_shown = 6000;
    Diagnostics report;
    command.insert(command.begin(), workshop_.environment.find_program("cmake"));
    host::Environment environment = workshop_.environment;
    for (const llvm::StringRef name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "DESTDIR", "MAKEFLAGS",
                                       "CMAKE_GENERATOR", "CMAKE_TOOLCHAIN_FILE", "CMAKE_PREFIX_PATH"}) {
      environment.unset(name);
    }
    const std::string status = llvm::formatv("CMake: {0} {1}", verb, recipe_.name.text);
    workshop_.progress.show(status);
    workshop_.progress.explain(status);
    const llvm::ErrorOr<host::Captured> ran = host::run_captured(command, environment, {.max_bytes = most_bytes_shown});
    if (!ran) return file_error("run", command.front(), ran.getError());
    if (ran->ending.succeeded()) return llvm::Error::success();
    return failure(
        report.error(Code::LibraryFailed, recipe_.cmake.span, "CMake could not {0} `{1}`", verb, recipe_.name.text)
            .note(transcript(*ran))
            .help("the recipe's `options` set the project's options, and its `link_libs` let it see the system's "
                  "libraries"));
  }

  const Project& project_;
  RecipeId id_;
  const Recipe& recipe_;
  const Tools& tools_;
  const Workshop& workshop_;
  std::string folder_;
};

}  // namespace

llvm::Error build_cmake_recipes(Project& project, const Tools& tools, const Workshop& workshop) {
  Libraries& libraries = project.libraries;
  std::vector<RecipeId> order;
  for (const RecipeId id : libraries.recipes.ids()) {
    if (libraries.recipes[id].recipe.cmake.span.valid()) order.push_back(id);
  }
  // A recipe reaches more recipes than any that it uses.
  std::ranges::stable_sort(order, {}, [&](RecipeId id) { return libraries.used_by(id).size(); });

  Store<RecipeId, Digest> installs(libraries.recipes.size());
  for (const RecipeId id : order) {
    Hasher used;
    for (const RecipeId other : libraries.used_by(id)) used.add(installs[other]);
    const CMakeRecipe recipe(project, id, tools, workshop);
    if (llvm::Error error = recipe.update(used.finish()).moveInto(installs[id])) return error;
    add_installed(recipe.prefix(), workshop.target, libraries.recipes[id]);
  }
  return llvm::Error::success();
}

void use_cmake_installs(Project& project, const Workshop& workshop, Diagnostics& diagnostics) {
  const Tools none;
  for (const RecipeId id : project.libraries.recipes.ids()) {
    Library& library = project.libraries.recipes[id];
    if (!library.recipe.cmake.span.valid()) continue;
    const std::string prefix = CMakeRecipe(project, id, none, workshop).prefix();
    workshop.log.watch(prefix + "/../stamp");  // which is written once an install is whole
    if (!names_in(prefix).empty()) {
      add_installed(prefix, workshop.target, library);
      continue;
    }
    diagnostics
        .error(Code::LibraryFailed, library.recipe.cmake.span, "the headers of `{0}` have not been built yet",
               library.recipe.name.text)
        .help("run `dz check` once");
  }
}

}  // namespace dz::tool
