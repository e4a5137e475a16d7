// `dz new`
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "frontend/frontend.h"
#include "toolchain/commands/commands.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

constexpr const char* manifest_template = R"([module]
name = "{0}"
version = "0.1.0"
sources = ["src/**/*.dz"]

[dependencies]
std = {{ open = true }
)";

constexpr llvm::StringLiteral first_source = R"(fn greeting() -> const &str {
    return "Hello, world!"
}

fn main() {
    println!("{}", greeting())
}

#[test]
fn greets_the_world() {
    assert(greeting() == "Hello, world!")
}
)";

llvm::Expected<std::string> module_name_for(llvm::StringRef path) {
  llvm::SmallString<256> folder(path);
  if (const std::error_code error = llvm::sys::fs::make_absolute(folder)) return file_error("find", path, error);
  llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
  std::string name = llvm::sys::path::filename(folder).str();
  std::ranges::replace(name, '-', '_');
  if (name == "std") return llvm::createStringError("`std` cannot name a project: it is the standard library");
  if (is_name(name) && name.size() <= max_module_name_bytes) return name;
  return llvm::createStringError("`" + name + "` cannot name a project: a name is a short identifier, and no keyword");
}

}  // namespace

llvm::Expected<int> command_new(const Options& options, const host::Environment& /*environment*/) {
  llvm::Expected<std::string> name = module_name_for(options.path);
  if (!name) return name.takeError();
  const std::string manifest = join_path(options.path, manifest_name);
  const std::string source = join_path(options.path, "src/main.dz");
  const std::string ignore_list = join_path(options.path, ".gitignore");
  for (const std::string& path : {manifest, source}) {
    if (llvm::sys::fs::exists(path)) {
      return llvm::createStringError("`" + options.path + "` already holds a project: `" + path + "` exists");
    }
  }

  // What the user already ignores is kept. The manifest comes last, since it is what makes the folder a project.
  const llvm::ErrorOr<host::FileContent> existing = host::read_file(ignore_list);
  std::string ignored = existing ? existing->bytes : "";
  if (!ignored.empty() && !ignored.ends_with('\n')) ignored += '\n';
  if (!llvm::is_contained(llvm::split(ignored, '\n'), "/build/")) ignored += "/build/\n";
  if (llvm::Error error = make_folders(join_path(options.path, "src"))) return error;
  if (llvm::Error error = write_if_changed(ignore_list, ignored).takeError()) return error;
  if (llvm::Error error = write_file(source, first_source)) return error;
  if (llvm::Error error = write_file(manifest, llvm::formatv(manifest_template, *name).str())) return error;
  llvm::outs() << "created `" << *name << "` in " << options.path << "\n";
  return 0;
}

}  // namespace dz::tool
