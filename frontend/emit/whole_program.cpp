#include "frontend/emit/whole_program.h"

#include "frontend/emit/concat.h"

namespace dz::emit {
namespace {

Draft start_datum(Speller& speller, ItemKind kind, Form form) {
  Draft piece;
  piece.item = {.kind = kind};
  piece.name = speller.mangler.unique_name_of(piece.item);
  piece.form = form;
  speller.enter(ModuleId::none, TypeId::none);
  return piece;
}

std::string entry_address_type(Speller& speller) {
  return concat(
      {"const ", speller.type(speller.program.nominals[speller.program.lang.type_info].self_type), "* const"});
}

}  // namespace

Draft write_concurrency(Speller& speller, bool starts_threads) {
  Draft piece = start_datum(speller, ItemKind::concurrency, Form::datum);
  piece.definition = concat({"const bool ", piece.name, starts_threads ? " = true;\n" : " = false;\n"});
  return piece;
}

Draft write_type_table(Speller& speller, std::vector<llvm::StringRef> entries) {
  Draft piece = start_datum(speller, ItemKind::type_table, Form::type_table);
  const llvm::StringRef first = speller.mangler.name_of(Item::of_type(ItemKind::type_entry, TypeId::void_));
  std::ranges::stable_partition(entries, [&](llvm::StringRef name) { return name == first; });
  std::string addresses;
  for (const auto [index, entry] : llvm::enumerate(entries)) {
    append(piece.definition, {"const uint32_t ", type_index_name(entry), " = ", std::to_string(index), ";\n"});
    append(addresses, {"    &", entry, ",\n"});
  }
  append(piece.definition, {"\nstatic ", entry_address_type(speller), " dz_types[] = {\n", addresses, "};\nextern ",
                            type_table_variable(speller), " = {dz_types, ", std::to_string(entries.size()), "};\n"});
  return piece;
}

std::string type_index_name(llvm::StringRef entry) { return concat({"dz_index__", entry.split("__").second}); }

std::string type_table_variable(Speller& speller) {
  return concat(
      {"const Slice<", entry_address_type(speller), "> ", speller.mangler.name_of(Item{.kind = ItemKind::type_table})});
}

}  // namespace dz::emit
