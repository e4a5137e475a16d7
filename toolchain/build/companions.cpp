#include "toolchain/build/companions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"
#include "toolchain/support/placeholders.h"

namespace dz::tool {
namespace {

namespace path = llvm::sys::path;

std::string with_ending(llvm::StringRef file, llvm::StringRef ending) {
  llvm::SmallString<128> other = file;
  path::replace_extension(other, ending);
  return other.str().str();
}

llvm::Error write_page(const std::string& program, const Workshop& workshop) {
  const std::string model = workshop.install.runtime_folder() + "/web/page.html";
  const llvm::ErrorOr<std::string> text = workshop.log.read(model);
  if (!text) return file_error("read", model, text.getError());
  std::string name;
  llvm::raw_string_ostream escaped(name);
  llvm::printHTMLEscaped(path::filename(program), escaped);
  return write_file(with_ending(program, ".html"), filled_in({*text}, {{"{program}", name}}).front());
}

}  // namespace

llvm::Expected<std::string> prepare_link_output(const Project& project, const Target& target) {
  const std::string folder = join_path(BuildFolder(project).objects(), "product");
  if (target.format == Format::elf) return temporary_beside(folder);
  remove_path(folder);
  if (llvm::Error error = make_folders(folder)) return error;
  return join_path(folder, path::filename(product_path(project, target)));
}

llvm::Error publish_companions(const Project& project, const std::string& linked, const Workshop& workshop) {
  const Format format = workshop.target.format;
  if (format == Format::elf) return llvm::Error::success();
  if (format == Format::wasm && project.build.output == OutputKind::executable && project.entry == Entry::main) {
    if (llvm::Error error = write_page(linked, workshop)) return error;
  }
  const BuildFolder folder(project);
  const std::string pdb = with_ending(product_path(project, workshop.target), ".pdb");
  if (llvm::is_contained(folder.made(), pdb)) remove_path(pdb);
  for (const std::string& name : names_in(path::parent_path(linked))) {
    if (name == path::filename(linked)) continue;
    const std::string place = join_path(folder.bin(), name);
    if (llvm::Error error = folder.note_made({place})) return error;
    if (llvm::Error error = publish(join_path(path::parent_path(linked), name), place)) return error;
    workshop.log.digest(place);
  }
  return llvm::Error::success();
}

}  // namespace dz::tool
