#include "frontend/records/reach.h"

#include <llvm/ADT/DenseSet.h>

namespace dz::records {

void add_differences(ModuleId module, const Outline& before, const Outline& after, std::vector<ModuleItem>& changed) {
  const auto add_missing = [&](const Outline& from, const Outline& in) {
    std::vector<Hash> present;
    present.reserve(in.items.size());
    for (const OutlineItem& item : in.items) present.push_back(item.fingerprint);
    llvm::sort(present);
    for (const OutlineItem& item : from.items) {
      if (!llvm::binary_search(present, item.fingerprint)) changed.push_back({module, &item});
    }
  };
  add_missing(before, after);
  add_missing(after, before);
}

Reach::Reach(llvm::ArrayRef<ModuleItem> changed, llvm::ArrayRef<ModuleItem> all) {
  llvm::DenseSet<NameHash> types;
  for (const ModuleItem& each : llvm::concat<const ModuleItem>(changed, all)) {
    if (each.item->is_type && each.module != ModuleId::std) types.insert_range(each.item->defines);
  }
  llvm::DenseMap<NameHash, llvm::SmallVector<uint32_t, 2>> mentioned_by;
  for (const auto [index, each] : llvm::enumerate(all)) {
    // The language makes values of `std`'s types without their being named.
    if (each.module == ModuleId::std && each.item->is_type) types.erase(each.item->defines.front());
    for (const NameHash name : each.item->mentions) mentioned_by[name].push_back(index);
  }

  std::vector<bool> is_reached(all.size());
  std::vector<ModuleItem> pending(changed.begin(), changed.end());
  const auto change = [&](NameHash name, ModuleId module) {
    ModuleId& from = changed_from_.try_emplace(name, ModuleId::none).first->second;
    if (from <= module) return;
    from = module;
    const auto users = mentioned_by.find(name);
    if (users == mentioned_by.end()) return;
    for (const uint32_t user : users->second) {
      if (is_reached[user] || all[user].module < module) continue;
      is_reached[user] = true;
      pending.push_back(all[user]);
    }
  };
  while (!pending.empty()) {
    const auto [module, item] = pending.back();
    pending.pop_back();
    NameSet targets = item->target;
    std::erase_if(targets, [&](NameHash name) { return !types.contains(name); });
    for (const NameHash name : targets.empty() ? item->defines : targets) change(name, module);
  }
}

bool Reach::touches(ModuleId module, const NameSet& mentions) const {
  return llvm::any_of(mentions, [&](NameHash name) { return changed_from_.lookup_or(name, ModuleId::none) <= module; });
}

}  // namespace dz::records
