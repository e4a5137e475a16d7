#include "frontend/emit/whole_program.h"

#include <llvm/ADT/SetVector.h>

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

std::vector<llvm::StringRef> order_type_entries(Speller& speller, llvm::ArrayRef<llvm::StringRef> entries) {
  const std::vector<std::string>& earlier = speller.emission.options.type_order;
  llvm::SetVector<llvm::StringRef, std::vector<llvm::StringRef>> order(earlier.begin(), earlier.end());
  const llvm::StringRef first = speller.mangler.name_of(Item::of_type(ItemKind::type_entry, TypeId::void_));
  if (const auto* found = llvm::find(entries, first); found != entries.end()) order.insert(*found);
  order.insert_range(entries);
  return order.takeVector();
}

Draft write_type_table(Speller& speller, llvm::ArrayRef<llvm::StringRef> order,
                       llvm::ArrayRef<llvm::StringRef> entries) {
  Draft piece = start_datum(speller, ItemKind::type_table, Form::type_table);
  std::string addresses;
  for (const auto [index, entry] : llvm::enumerate(order)) {
    const bool exists = llvm::binary_search(entries, entry);
    if (exists)
      append(piece.definition, {"const uint32_t ", type_index_name(entry), " = ", std::to_string(index), ";\n"});
    append(addresses, {"    &", exists ? entry : order.front(), ",\n"});
  }
  append(piece.definition, {"\nstatic ", entry_address_type(speller), " dz_types[] = {\n", addresses, "};\nextern ",
                            type_table_variable(speller), " = {dz_types, ", std::to_string(order.size()), "};\n"});
  return piece;
}

std::string type_index_name(llvm::StringRef entry) { return concat({"dz_index__", entry.split("__").second}); }

std::string type_table_variable(Speller& speller) {
  return concat(
      {"const Slice<", entry_address_type(speller), "> ", speller.mangler.name_of(Item{.kind = ItemKind::type_table})});
}

}  // namespace dz::emit
