#include "frontend/declare/impl_index.h"

#include <llvm/ADT/Hashing.h>

#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

constexpr size_t most_positions = 1024;  // of one type. Its arguments share them equally, so equal paths end alike
constexpr uint64_t anything = 0;

// Calls `visit` for the positions in a type, each before those inside it.
using Visitor = llvm::function_ref<void(uint64_t position, uint64_t symbol, uint32_t depth)>;
void for_each_position(const Program& program, TypeId type, uint64_t position, uint32_t depth, size_t room,
                       Visitor visit) {
  const Type& shape = program.types[type];
  const bool is_open = is_opaque(program, type);
  visit(position, is_open ? anything : llvm::hash_combine(shape.kind, shape.declaration, shape.length) | 1U, depth);
  if (is_open || room <= shape.args.size()) return;
  for (const auto [index, arg] : llvm::enumerate(shape.args)) {
    for_each_position(program, arg, llvm::hash_combine(position, index), depth + 1, (room - 1) / shape.args.size(),
                      visit);
  }
}

// Impls of different traits, or for different heads, share no position. One without arguments has none.
void for_each_position(const Program& program, const Impl& impl, Visitor visit) {
  if (program.types[impl.target].args.empty() && program.types[impl.trait].args.empty()) return;
  const uint64_t family = llvm::hash_combine(head_of(program, impl.target), program.types[impl.trait].trait());
  for_each_position(program, impl.target, llvm::hash_combine(family, 0), 0, most_positions, visit);
  for_each_position(program, impl.trait, llvm::hash_combine(family, 1), 0, most_positions, visit);
}

}  // namespace

void ImplIndex::add(const Program& program, ImplId id) {
  for_each_position(program, program.impls[id],
                    [&](uint64_t position, uint64_t symbol, uint32_t) { impls_[{position, symbol}].push_back(id); });
}

std::vector<ImplId> ImplIndex::similar_to(const Program& program, const Impl& impl) const {
  using Lists = llvm::SmallVector<llvm::ArrayRef<ImplId>, 8>;
  const auto at = [&](uint64_t position, uint64_t symbol) {
    const auto found = impls_.find({position, symbol});
    return found == impls_.end() ? llvm::ArrayRef<ImplId>() : llvm::ArrayRef(found->second);
  };
  Lists open;  // those with a parameter at each position on the way here
  Lists best;
  size_t fewest = SIZE_MAX;
  for_each_position(program, impl, [&](uint64_t position, uint64_t symbol, uint32_t depth) {
    if (symbol == anything) return;
    open.truncate(depth);
    open.push_back(at(position, anything));
    size_t count = at(position, symbol).size();
    for (const llvm::ArrayRef<ImplId> list : open) count += list.size();
    if (count >= fewest) return;
    fewest = count;
    best = open;
    best.push_back(at(position, symbol));
  });

  std::vector<ImplId> similar;
  for (const llvm::ArrayRef<ImplId> list : best) llvm::append_range(similar, list);
  llvm::sort(similar);
  return similar;
}

}  // namespace dz::declare
