// Where in the reference each item is, and which implementations concern it.
#pragma once

#include <map>

#include "frontend/ide/interface.h"

namespace dz::tool {

// Types and traits have pages of their own. Other items are on the page of their module or type.
bool has_page(const ide::Item& item);

// What follows `#` in the address of an item that has no page.
std::string anchor_of(const ide::Item& item);

class SiteMap {
 public:
  struct Impl {
    ModuleId module;
    const ide::Item* item;
  };

  explicit SiteMap(const ide::Interface& interface);

  // Null if it is not part of the interface.
  const ide::Item* find(const ide::ItemName& name) const;
  // Those for a type, or those of a trait.
  llvm::ArrayRef<Impl> impls_of(const ide::ItemName& name) const;

  std::string address_of(ModuleId module) const;
  // Empty if it is not part of the interface.
  std::string address_of(const ide::ItemName& name) const;
  // Of what a comment in `module` means by `Name` or `Name::member`, or else empty.
  std::string address_of_path(llvm::StringRef path, ModuleId module) const;

 private:
  struct Entry {
    const ide::Item* item = nullptr;
    std::string address;
    std::vector<Impl> impls;
    std::map<llvm::StringRef, const ide::Item*> members;
  };

  std::string claim_page(const std::string& title);

  Store<ModuleId, std::string> module_pages_;
  std::map<ide::ItemName, Entry> entries_;
  std::map<std::string, unsigned> claims_;
};

}  // namespace dz::tool
