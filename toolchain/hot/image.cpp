#include "toolchain/hot/image.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELF.h>

namespace dz::tool {
namespace {

using Elf = llvm::object::ELF64LEFile;

bool has_entry(const Elf& file, const Elf::Elf_Shdr& section, uint64_t address) {
  constexpr llvm::StringLiteral room = "\x90\x90\x90\x90\x90\x90\x90\x90";
  if (address % (2 * room.size()) != room.size() || address < section.sh_addr + room.size()) return false;
  const llvm::StringRef bytes(reinterpret_cast<const char*>(file.base()), file.getBufSize());
  return bytes.substr(section.sh_offset + (address - section.sh_addr) - room.size()).starts_with(room);
}

}  // namespace

llvm::Expected<Image> Image::read(llvm::StringRef bytes) {
  llvm::Expected<Elf> file = Elf::create(bytes);
  if (!file) return file.takeError();
  llvm::Expected<Elf::Elf_Shdr_Range> sections = file->sections();
  if (!sections) return sections.takeError();
  const auto* table =
      llvm::find_if(*sections, [](const Elf::Elf_Shdr& it) { return it.sh_type == llvm::ELF::SHT_SYMTAB; });
  if (table == sections->end()) return llvm::createStringError("it has no table of symbols");
  llvm::Expected<Elf::Elf_Sym_Range> symbols = file->symbols(table);
  if (!symbols) return symbols.takeError();
  llvm::Expected<llvm::StringRef> names = file->getStringTableForSymtab(*table);
  if (!names) return names.takeError();

  Image image;
  for (const Elf::Elf_Shdr& section : *sections) {
    if ((section.sh_flags & llvm::ELF::SHF_ALLOC) != 0)
      image.size = std::max<uint64_t>(image.size, section.sh_addr + section.sh_size);
  }
  for (const Elf::Elf_Sym& symbol : *symbols) {
    const bool is_function = symbol.getType() == llvm::ELF::STT_FUNC;
    const bool is_placed = symbol.st_shndx != llvm::ELF::SHN_UNDEF && symbol.st_shndx < sections->size();
    if (!is_placed || (!is_function && symbol.getType() != llvm::ELF::STT_OBJECT)) continue;
    const Symbol found{symbol.st_value, symbol.st_size, is_function,
                       symbol.getBinding() != llvm::ELF::STB_LOCAL || symbol.getVisibility() == llvm::ELF::STV_HIDDEN,
                       is_function && has_entry(*file, (*sections)[symbol.st_shndx], symbol.st_value)};
    const auto [entry, is_new] = image.symbols.try_emplace(names->data() + symbol.st_name, found);
    if (!is_new && found.is_shared) entry->second = found;
    if (is_function && found.size != 0)
      image.functions_.push_back({found.offset, found.offset + found.size, entry->first()});
  }
  std::ranges::sort(image.functions_, {}, &Function::begin);
  return image;
}

reload::Stack::Frame Image::frame_at(uint64_t offset, reload::ImageId id) const {
  const auto after = std::ranges::lower_bound(functions_, offset, {}, &Function::begin);
  if (after == functions_.begin() || offset > std::prev(after)->end) return {id, ""};
  const llvm::StringRef symbol = std::prev(after)->symbol;
  if (symbol == "dz_hot_sync") return {id, "dz::std::Hot::sync"};  // which the agent stands in for
  const std::string name = llvm::demangle(symbol);
  const llvm::StringRef function = llvm::StringRef(name).split('(').first;
  // The symbol of a C function does not tell its parameters.
  const bool is_closure = symbol.starts_with("_ZZ");
  return {id, (is_closure ? function.split("::$").first : function).str(), is_closure};
}

}  // namespace dz::tool
