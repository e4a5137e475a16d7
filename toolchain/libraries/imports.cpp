#include "toolchain/libraries/imports.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "clang-driver/import.h"
#include "frontend/base/bytes.h"
#include "frontend/foreign/library.h"
#include "toolchain/build/compiler.h"
#include "toolchain/build/inputs.h"
#include "toolchain/libraries/header_search.h"
#include "toolchain/libraries/rivals.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

driver::ImportRequest request_for(const Project& project, RecipeId id, const Workshop& workshop) {
  const Libraries& libraries = project.libraries;
  const Library& library = libraries.recipes[id];
  driver::ImportRequest request;
  request.flags = {workshop.install.library_folder(),
                   pinned_flags({.mode = project.build.mode, .cpp20 = project.build.cpp20, .user_flags = {}})};
  std::vector<std::string>& flags = request.flags.arguments;
  llvm::append_range(flags, workshop.install.clang_flags(workshop.target));
  llvm::append_values(flags, "-w", "-fno-color-diagnostics");
  llvm::append_range(flags,
                     search_for_import(libraries, id).arguments("-I", /*has_our_sysroot=*/true, workshop.target));

  for (const Written& header : library.recipe.imports) {
    request.headers.push_back(unambiguous_header(header.text, project, id, workshop));
  }
  for (const ModuleId module : libraries.reached_from(library.module)) {
    for (const TemplateInstance& instance : libraries.modules[module].instances) {
      request.instances.push_back({instance.spelling.text, instance.name.text});
    }
  }
  const auto is_c = [](const LibrarySource& source) { return source.language == Language::c; };
  request.has_only_c_sources = !library.sources.empty() && llvm::all_of(library.sources, is_c);
  return request;
}

Digest key_of(const driver::ImportRequest& request, const Workshop& workshop) {
  Hasher key;
  key.add("import").add(workshop.log.watch(workshop.install.executable));
  key.add(workshop.log.digest(workshop.install.sysroot_id(workshop.target)).value_or(""));
  key.add_all(request.flags.arguments).add_all(request.headers).add(request.has_only_c_sources ? "c" : "c++");
  for (const driver::ImportRequest::Instance& instance : request.instances) key.add(instance.type).add(instance.name);
  return key.finish();
}

void report_missing_header(const driver::Import& import, const Project& project, RecipeId id, const Target& target,
                           Diagnostics& diagnostics) {
  const Recipe& recipe = project.libraries.recipes[id].recipe;
  const std::string& name = import.missing_header;
  const auto listed = std::ranges::find(recipe.imports, name, &Written::text);
  const bool is_listed = listed != recipe.imports.end();
  Diagnostic& error = diagnostics.error(Code::BadHeader, is_listed ? listed->span : recipe.name.span,
                                        "cannot find the header `{0}` for the recipe `{1}`", name, recipe.name.text);
  if (!is_listed) error.note(import.outcome.messages);

  HeaderSearch search = search_for_import(project.libraries, id);
  for (std::string& folder : search.folders) folder = shortened(folder, project.folder);
  const bool is_of_sdk = target.base.empty();
  search.folders.emplace_back(is_of_sdk ? "the target's `include_dirs`" : "the sysroot");
  if (search.uses_host && target.is_host) search.folders.emplace_back("the system's headers");
  error.note("it was looked for in " + llvm::join(search.folders, ", "));
  const auto is_in = [&](const std::string& folder) { return llvm::sys::fs::exists(join_path(folder, name)); };
  if (is_in(recipe.root.text)) {
    error.help("add `\".\"` to the recipe's `include_dirs`");
  } else if (is_of_sdk) {
    error.help("add its folder to the recipe's `include_dirs`, or if it is the SDK's, to those of `[targets." +
               target.name + "]`");
  } else if (search.uses_host && !target.is_host) {
    error.note("the recipe names a system library, and a build for `" + target.name + "` can use none")
        .help("build the library from its sources, or keep a copy for this target in the project");
  } else if (search.uses_host) {
    error.help("install the library's development package, or add the header's folder to `include_dirs`");
  } else if (llvm::any_of(target.host_include_folders, is_in)) {
    error.help("this system has it, but is searched only for a recipe that names a system library in `link_libs`");
  } else {
    error.help("add its folder to the recipe's `include_dirs`");
  }
}

void report(const driver::Import& import, const Project& project, RecipeId id, const Target& target,
            Diagnostics& diagnostics) {
  const Written& recipe = project.libraries.recipes[id].recipe.name;
  if (import.outcome.status == driver::Outcome::Status::crashed) {
    diagnostics.error(Code::Internal, recipe.span, "internal error: Clang crashed on the headers of `{0}`", recipe.text)
        .help("please report it to the maintainers of `dz`, with this message and the headers");
  } else if (!import.missing_header.empty()) {
    report_missing_header(import, project, id, target, diagnostics);
  } else {
    diagnostics.error(Code::BadHeader, recipe.span, "the headers of the recipe `{0}` have errors", recipe.text)
        .note(import.outcome.messages)
        .help(
            "they are read in order, as C++ without exceptions or RTTI; a macro that they need goes in `defines` under "
            "`[cpp]`");
  }
}

// The encoded description. Nothing after an error.
std::optional<std::string> describe(const Project& project, RecipeId id, const Workshop& workshop,
                                    Diagnostics& diagnostics) {
  const driver::ImportRequest request = request_for(project, id, workshop);
  const Digest key = key_of(request, workshop);
  const UserCache cache(workshop.environment.cache_folder());
  const Inputs inputs(workshop.log);
  if (std::optional<Inputs::Result> cached = inputs.fetch(cache, key)) return std::move(cached->bytes);

  const std::string& name = project.libraries.recipes[id].recipe.name.text;
  const Timings::Task task(workshop.timings, "import " + name);
  workshop.progress.explain("importing the headers of " + name);
  const driver::Import import = driver::import_headers(request);
  CompiledObject made{"", import.files_read, "", import.paths_not_found};
  made.forget_inputs_in(workshop.install.library_folder());
  const std::string list = inputs.list(made.inputs, made.missing);  // which a watch needs after an error too
  if (import.outcome.status != driver::Outcome::Status::succeeded) {
    report(import, project, id, workshop.target, diagnostics);
    return std::nullopt;
  }
  std::string bytes = foreign::encode(import.description);
  Inputs::keep(cache, key, list, bytes);
  return bytes;
}

std::shared_ptr<const foreign::Library> for_frontend(const Library& library, foreign::Description description) {
  const Recipe& recipe = library.recipe;
  return std::make_shared<foreign::Library>(std::move(description), library.module, recipe.name.span,
                                            recipe.keeps ? std::optional(listed_names(*recipe.keeps)) : std::nullopt,
                                            recipe.is_all_thread_safe, listed_names(recipe.thread_safe));
}

}  // namespace

void import_headers(Project& project, const Workshop& workshop, Diagnostics& diagnostics) {
  std::vector<RecipeId> wanted;
  for (const RecipeId id : project.libraries.recipes.ids()) {
    if (project.libraries.recipes[id].imported_as != ModuleId::none) wanted.push_back(id);
  }
  workshop.progress.show("importing headers");
  std::vector<Diagnostics> reports(wanted.size());
  workshop.workers.for_each(wanted.size(), [&](size_t i) {
    Library& library = project.libraries.recipes[wanted[i]];
    std::optional<std::string> bytes = describe(project, wanted[i], workshop, reports[i]);
    if (!bytes) return;
    library.description = std::move(*bytes);
    if (std::optional<foreign::Description> description = foreign::decode(library.description)) {
      description->includes = with_disputed_defines(description->includes, project.libraries, wanted[i]);
      description->version = combined(description->version, hash_of(description->includes));
      project.input.modules[library.imported_as].library = for_frontend(library, std::move(*description));
    } else {
      reports[i].error(Code::Internal, library.recipe.name.span, "internal error: an import cannot be read back");
    }
  });
  for (Diagnostics& each : reports) diagnostics.append(std::move(each));
}

}  // namespace dz::tool
