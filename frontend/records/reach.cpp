#include "frontend/records/reach.h"

#include <llvm/ADT/DenseSet.h>

namespace dz::records {
namespace {

using Kind = OutlineItem::Kind;

// The names of the program's own types and aliases, before and after the edit.
class TypeNames {
 public:
  TypeNames(llvm::ArrayRef<ModuleItem> changed, llvm::ArrayRef<ModuleItem> all) {
    for (const auto& [module, item] : llvm::concat<const ModuleItem>(changed, all)) {
      if (item->kind == Kind::type && module != ModuleId::std) types_.insert(item->defines.front());
      if (item->kind == Kind::alias) llvm::append_range(aliases_[item->defines.front()], item->target);
    }
    // The language makes values of `std`'s types without their being named.
    for (const auto& [module, item] : all) {
      if (module == ModuleId::std && item->kind == Kind::type) types_.erase(item->defines.front());
    }
  }

  // The names by which other code reaches an item.
  NameSet changed_by(const OutlineItem& item) const {
    if (item.kind == Kind::alias) return item.defines;
    if (NameSet targets = types_among(item.target); !targets.empty()) return targets;
    NameSet names = item.defines;
    if (!aliases_.empty()) llvm::append_range(names, types_among(item.defines));
    return names;
  }

 private:
  NameSet types_among(NameSet pending) const {
    NameSet types;
    llvm::SmallDenseSet<NameHash> followed;
    while (!pending.empty()) {
      const NameHash name = pending.back();
      pending.pop_back();
      if (types_.contains(name)) types.push_back(name);
      const auto alias = aliases_.find(name);
      if (alias != aliases_.end() && followed.insert(name).second) llvm::append_range(pending, alias->second);
    }
    return types;
  }

  llvm::DenseSet<NameHash> types_;
  llvm::DenseMap<NameHash, NameSet> aliases_;
};

}  // namespace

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

std::vector<NameSet> names_that_reach(llvm::ArrayRef<ModuleItem> all) {
  const TypeNames types({}, all);
  std::vector<NameSet> names;
  names.reserve(all.size());
  for (const ModuleItem& each : all) names.push_back(types.changed_by(*each.item));
  return names;
}

Reach::Reach(llvm::ArrayRef<ModuleItem> changed, llvm::ArrayRef<ModuleItem> all) {
  const TypeNames types(changed, all);
  llvm::DenseMap<NameHash, llvm::SmallVector<uint32_t, 2>> mentioned_by;
  for (const auto [index, each] : llvm::enumerate(all)) {
    for (const NameHash name : each.item->mentions) mentioned_by[name].push_back(index);
  }

  std::vector<ModuleId> reached_from(all.size(), ModuleId::none);
  std::vector<ModuleItem> pending(changed.begin(), changed.end());
  const auto change = [&](NameHash name, ModuleId module) {
    ModuleId& from = changed_from_.try_emplace(name, ModuleId::none).first->second;
    if (from <= module) return;
    from = module;
    const auto users = mentioned_by.find(name);
    if (users == mentioned_by.end()) return;
    for (const uint32_t user : users->second) {
      const ModuleId seen_from = std::max(module, all[user].module);
      if (reached_from[user] <= seen_from || (all[user].module < module && all[user].item->kind != Kind::macro))
        continue;
      reached_from[user] = seen_from;
      pending.push_back({seen_from, all[user].item});
    }
  };
  while (!pending.empty()) {
    const auto [module, item] = pending.back();
    pending.pop_back();
    for (const NameHash name : types.changed_by(*item)) change(name, module);
  }
}

bool Reach::touches(ModuleId module, const NameSet& mentions) const {
  return llvm::any_of(mentions, [&](NameHash name) { return changed_from_.lookup_or(name, ModuleId::none) <= module; });
}

}  // namespace dz::records
