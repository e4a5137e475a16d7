#include "toolchain/host/build_id.h"

#include <link.h>
#include <llvm/Support/MathExtras.h>
#include <sys/auxv.h>

#include <span>

namespace dz::host {
namespace {

llvm::StringRef build_id_in(llvm::StringRef notes, size_t alignment) {
  while (notes.size() >= sizeof(ElfW(Nhdr))) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes.data());
    const size_t content = llvm::alignTo(sizeof note + note.n_namesz, alignment);
    if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with(ELF_NOTE_GNU)) {
      return notes.substr(content, note.n_descsz);
    }
    notes = notes.substr(llvm::alignTo(content + note.n_descsz, alignment));
  }
  return {};
}

}  // namespace

// `dz` is not position-independent, so its segments are at the addresses that they name.
// NOLINTBEGIN(performance-no-int-to-ptr)
llvm::StringRef own_build_id() {
  for (const auto& segment : std::span(reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM))) {
    if (segment.p_type != PT_NOTE) continue;
    const llvm::StringRef id =
        build_id_in({reinterpret_cast<const char*>(segment.p_vaddr), segment.p_filesz}, segment.p_align);
    if (!id.empty()) return id;
  }
  return {};
}
// NOLINTEND(performance-no-int-to-ptr)

}  // namespace dz::host
