#include "toolchain/build/build_folder.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

const char* suffix_of(Entry entry) {
  return entry == Entry::tests ? "-test" : entry == Entry::benchmarks ? "-bench" : "";
}

// So that `build/cpp` compiles rightly with no flag to say what the target is.
std::string description_of(const Target& target) {
  std::string text;
  for (const std::string& macro : target.macros()) text += "#define " + macro + " 1\n";
  if (target.base.empty()) {
    text +=
        llvm::formatv("static_assert(sizeof(void*) == {0}, \"the target's `pointer_bits` is not its compiler's\");\n",
                      target.pointer_bits / 8);
  }
  return text.empty() ? "" : "// The target " + target.name + "\n" + text + "\n";
}

llvm::Error use_port(const std::string& port, std::vector<emit::File>& files, const Workshop& workshop) {
  std::erase_if(files, [](const emit::File& file) { return file.name == "dz_native.cpp"; });
  const std::string portable = workshop.install.runtime_folder() + "/port/dz_portable.h";
  for (const auto& [name, path] : {std::pair("dz_portable.h", portable), std::pair("dz_native.cpp", port)}) {
    llvm::ErrorOr<std::string> text = workshop.log.read(path);
    if (!text) return file_error("read", path, text.getError());
    files.push_back({.name = name, .text = std::move(*text), .is_std = true});
  }
  return llvm::Error::success();
}

}  // namespace

std::string BuildFolder::objects() const { return root_ + "/obj/dz" + suffix_of(entry_); }

llvm::Error BuildFolder::claim_objects() const {
  if (llvm::Error error = claim_folder(root_ + "/obj")) return error;
  return claim_folder(objects());
}

llvm::Error BuildFolder::prepare_for_locking() const {
  if (llvm::Error error = make_folders(root_)) return error;
  return entry_ == Entry::main ? llvm::Error::success() : claim_objects();
}

llvm::Error BuildFolder::prepare_for_compiling() const {
  if (llvm::Error error = claim_objects()) return error;
  return claim_folder(bin());
}

// The list has a line for each file, relative to the root.
std::vector<std::string> BuildFolder::made() const {
  std::vector<std::string> paths;
  const llvm::ErrorOr<host::FileContent> list = host::read_file(join_path(objects(), made_list_name));
  for (const llvm::StringRef line : llvm::split(list ? llvm::StringRef(list->bytes) : "", '\n')) {
    std::string path = root_ + "/" + line.str();
    if (!is_plain_folder(path)) paths.push_back(std::move(path));
  }
  return paths;
}

llvm::Error BuildFolder::note_made(llvm::ArrayRef<std::string> paths) const {
  const std::vector<std::string> earlier = made();
  std::set<std::string> all(earlier.begin(), earlier.end());
  const size_t known = all.size();
  all.insert(paths.begin(), paths.end());
  if (all.size() == known) return llvm::Error::success();
  std::string list;
  for (const std::string& path : all) list += shortened(path, root_) + '\n';
  if (llvm::Error error = claim_objects()) return error;
  return write_file(join_path(objects(), made_list_name), list);
}

std::string file_stem(const Project& project) {
  llvm::SmallVector<llvm::StringRef> segments;
  llvm::StringRef(project.name()).split(segments, "::");
  return llvm::join(segments, "_");
}

std::string product_path(const Project& project, const Target& target) {
  const std::string name = file_stem(project) + suffix_of(project.entry);
  const std::string bin = BuildFolder(project).bin();
  if (project.build.output == OutputKind::executable) return join_path(bin, name + target.executable_suffix);
  const bool is_static = project.build.output == OutputKind::static_library;
  return join_path(
      bin, target.library_prefix + name + (is_static ? target.static_library_suffix : target.shared_library_suffix));
}

llvm::Expected<std::vector<emit::File>> read_runtime(const Workshop& workshop) {
  std::vector<emit::File> files;
  const std::string folder = workshop.install.runtime_folder();
  workshop.log.watch(folder);
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".h") && !name.ends_with(".cpp"); });
  if (names.empty()) return llvm::createStringError("the install is incomplete: `" + folder + "` holds no runtime");
  std::ranges::sort(names);
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    llvm::ErrorOr<std::string> text = workshop.log.read(path);
    if (!text) return file_error("read", path, text.getError());
    if (name == "dz_runtime.h") text->insert(0, description_of(workshop.target));
    files.push_back({.name = name, .text = std::move(*text), .is_std = true});
  }
  if (workshop.target.port.empty()) return files;
  if (llvm::Error error = use_port(workshop.target.port, files, workshop)) return error;
  return files;
}

Digest digest_of_files(llvm::ArrayRef<emit::File> files) {
  Hasher hasher;
  for (const emit::File& file : files) hasher.add(file.name).add(file.text);
  return hasher.finish();
}

}  // namespace dz::tool
