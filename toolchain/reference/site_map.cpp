#include "toolchain/reference/site_map.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::tool {

using Kind = ide::Item::Kind;

bool has_page(const ide::Item& item) {
  return llvm::is_contained({Kind::struct_, Kind::union_, Kind::enum_, Kind::trait}, item.kind);
}

// No name holds a `-`, so these cannot meet each other or the ids of the page's own parts.
std::string anchor_of(const ide::Item& item) {
  if (item.kind == Kind::macro) return "macro-" + llvm::StringRef(item.name).trim("#!").str();
  if (item.kind != Kind::tie) return item.name;
  return item.name == "[*]" ? "tie--elements" : item.name == "@[T]" ? "tie--keyed" : "tie-" + item.name.substr(1);
}

SiteMap::SiteMap(const ide::Interface& interface) {
  const std::string root_page = claim_page("index");
  for (const ModuleId id : interface.modules.ids()) {
    const ide::Module& module = interface.modules[id];
    module_pages_.add(index_of(id) + 1 == interface.modules.size() ? root_page : claim_page(module.name));
    for (const ide::Item& item : module.items) {
      if (item.kind == Kind::impl) continue;
      Entry& entry = entries_[{id, item.name}];
      entry.item = &item;
      entry.address =
          has_page(item) ? claim_page(module.name + "." + item.name) : address_of(id) + "#" + anchor_of(item);
      for (const ide::Item& member : item.members) entry.members.emplace(member.name, &member);
    }
  }
  for (const ModuleId id : interface.modules.ids()) {
    for (const ide::Item& item : interface.modules[id].items) {
      if (item.kind != Kind::impl) continue;
      for (const ide::TypeIndex type : {item.type, item.traits.front()}) {
        const auto entry = entries_.find(interface.types[type].declaration);
        if (entry != entries_.end()) entry->second.impls.push_back({id, &item});
      }
    }
  }
}

// A short ASCII name that differs from all the others, even where the file system ignores case.
std::string SiteMap::claim_page(const std::string& title) {
  constexpr size_t longest = 120;
  std::string name = title.substr(0, longest);
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '.'; }, '_');
  const unsigned claim = ++claims_[llvm::StringRef(name).lower()];
  return name + (claim == 1 ? "" : "-" + std::to_string(claim)) + ".html";
}

const ide::Item* SiteMap::find(const ide::ItemName& name) const {
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? nullptr : entry->second.item;
}

llvm::ArrayRef<SiteMap::Impl> SiteMap::impls_of(const ide::ItemName& name) const { return entries_.at(name).impls; }

std::string SiteMap::address_of(ModuleId module) const { return module_pages_[module]; }

std::string SiteMap::address_of(const ide::ItemName& name) const {
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? "" : entry->second.address;
}

std::string SiteMap::address_of_path(llvm::StringRef path, ModuleId module) const {
  const auto [name, member_name] = path.split("::");
  auto entry = entries_.find({module, name.str()});
  if (entry == entries_.end()) entry = entries_.find({ModuleId::std, name.str()});
  if (entry == entries_.end()) return "";
  if (member_name.empty()) return entry->second.address;
  const auto member = entry->second.members.find(member_name);
  return member == entry->second.members.end() ? "" : entry->second.address + "#" + anchor_of(*member->second);
}

}  // namespace dz::tool
