// All the files of the reference: its pages, its search index, and the style and script that they share.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "toolchain/reference/markdown.h"
#include "toolchain/reference/pages.h"
#include "toolchain/reference/reference.h"

namespace dz::tool {
namespace {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char style_sheet[] = {
#embed "style.css"
    , 0};
constexpr char search_script[] = {
#embed "search.js"
    , 0};
#pragma clang diagnostic pop

// A script and not JSON, because a page that is opened from a file may not fetch another.
class SearchIndex {
 public:
  void add(const std::string& owner, const ide::Item& item, const std::string& address) {
    const llvm::json::Value entry = {owner, item.name, kind_name(item.kind), address, summary_of(item.documentation)};
    out_ << separator_ << entry;
  }

  void add_members(const std::string& owner, const ide::Item& item, const std::string& page) {
    for (const ide::Item& member : item.members) {
      if (member.kind != ide::Item::Kind::constructor) add(owner, member, page + "#" + anchor_of(member));
    }
  }

  std::string script() const { return "window.referenceItems = [\n" + entries_ + "\n];\n"; }

 private:
  llvm::ListSeparator separator_{",\n"};
  std::string entries_;
  llvm::raw_string_ostream out_{entries_};
};

}  // namespace

std::vector<ReferenceFile> render_reference_pages(const ide::Interface& interface) {
  const SiteMap site(interface);
  SearchIndex index;
  std::vector<ReferenceFile> files = {{"style.css", style_sheet}, {"search.js", search_script}};
  const auto ids = llvm::to_vector(interface.modules.ids());
  for (const ModuleId id : llvm::reverse(ids)) {  // among equal matches, the project's come before those of `std`
    const ide::Module& module = interface.modules[id];
    files.push_back({site.address_of(id), render_module_page(interface, site, id)});
    for (const ide::Item& item : module.items) {
      if (item.kind == ide::Item::Kind::impl) continue;
      const ide::ItemName name{id, item.name};
      const std::string address = site.address_of(name);
      index.add(module.name, item, address);
      if (!has_page(item)) continue;
      files.push_back({address, render_item_page(interface, site, name)});
      const std::string path = module.name + "::" + item.name;
      index.add_members(path, item, address);
      if (item.kind == ide::Item::Kind::trait) continue;
      for (const SiteMap::Impl& impl : site.impls_of(name)) index.add_members(path, *impl.item, address);
    }
  }
  files.push_back({"items.js", index.script()});
  return files;
}

}  // namespace dz::tool
