#include "toolchain/reference/pages.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

#include "toolchain/reference/markdown.h"

namespace dz::tool {
namespace {

using ide::Item;
using Kind = Item::Kind;
using llvm::formatv;

// The policy lets a page load nothing but the reference's own files.
constexpr const char* page_frame = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; style-src 'self' file:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<link rel="stylesheet" href="style.css">
<script defer src="search.js"></script>
</head>
<body>
<header>
<a class="home" href="index.html">{1}</a>
<input id="search-box" type="search" placeholder="Search (press /)" aria-label="Search" autocomplete="off" spellcheck="false">
</header>
<nav>
<h2>Modules</h2>
{2}{3}</nav>
<main id="search-results" aria-live="polite" hidden></main>
<main id="page-content">
{4}</main>
</body>
</html>
)html";

std::string link(llvm::StringRef address, llvm::StringRef text) {
  if (address.empty()) return escape_html(text);
  return formatv("<a href=\"{0}\">{1}</a>", escape_html(address), escape_html(text));
}

std::string heading_for(Kind kind) {
  std::string heading = kind_name(kind).str() + (kind == Kind::alias ? "es" : "s");
  heading.front() = llvm::toUpper(heading.front());
  return heading;
}

const Item* member_named(const Item* owner, llvm::StringRef name) {
  if (owner == nullptr) return nullptr;
  const auto member = std::ranges::find(owner->members, name, &Item::name);
  return member == owner->members.end() ? nullptr : &*member;
}

class Page {
 public:
  Page(const ide::Interface& interface, const SiteMap& site, ModuleId module)
      : interface_(interface), site_(site), module_(module) {}

  std::string of_module() {
    const ide::Module& module = interface_.modules[module_];
    out_ << "<h1><span class=\"kind\">module</span> " << escape_html(module.name) << "</h1>\n";
    if (module.items.empty()) {
      out_ << "<p>Nothing in this module is <code>pub</code>. <code>dz doc --private</code> shows the rest.</p>\n";
    }
    for (const Item& item : module.items) {
      if (item.kind == Kind::impl) continue;  // they are on the pages of their types and traits
      enter_section(heading_for(item.kind));
      if (has_page(item)) {
        write_row(item);
      } else {
        write_entry(item, module_, item.documentation);
      }
    }
    return finish(module.name);
  }

  std::string of_item(const ide::ItemName& name) {
    const Item& item = *site_.find(name);
    const std::string& module_name = interface_.modules[module_].name;
    own_address_ = site_.address_of(name);
    out_ << "<h1><span class=\"kind\">" << kind_name(item.kind) << "</span> "
         << link(site_.address_of(module_), module_name) << "::" << escape_html(item.name) << "</h1>\n";
    out_ << "<div class=\"entry lead\">";
    write_signature(item, "");
    out_ << documentation(item.documentation, module_) << "</div>\n";
    for (const Item& member : item.members) {
      const bool is_method_of_trait = item.kind == Kind::trait && member.kind != Kind::associated_type;
      if (!is_method_of_trait) write_member(heading_for(member.kind), member);
    }
    if (item.kind == Kind::trait) {
      write_trait_methods(item);
      for (const SiteMap::Impl& impl : site_.impls_of(name)) write_implementor(impl);
    } else {
      write_inherited(item);
      for (const SiteMap::Impl& impl : site_.impls_of(name)) write_impl(impl);
    }
    return finish(item.name + " in " + module_name);
  }

 private:
  std::string finish(llvm::StringRef title) const {
    std::string modules;
    for (const ModuleId id : interface_.modules.ids()) {
      modules.insert(0, link(site_.address_of(id), interface_.modules[id].name) + "\n");  // the root first
    }
    const ide::Module& root = interface_.modules[ModuleId{interface_.modules.size() - 1}];
    return formatv(page_frame, escape_html(title), escape_html(root.name), modules, contents_, body_);
  }

  void enter_section(const std::string& heading) {
    if (heading == section_) return;
    section_ = heading;
    out_ << "<h2>" << heading << "</h2>\n";
    contents_ += "<h2>" + heading + "</h2>\n";
  }

  // Empty if the page has given that anchor out already, as to the first of several constructors.
  std::string claim_anchor(const std::string& anchor) { return anchors_.insert(anchor).second ? anchor : ""; }

  std::string find_address(llvm::StringRef path, ModuleId module) const {
    const std::string address = site_.address_of_path(path, module);
    return address == own_address_ ? "" : address;
  }

  std::string documentation(llvm::StringRef markdown, ModuleId module) const {
    if (markdown.empty()) return "";
    const auto find = [&](llvm::StringRef path) { return find_address(path, module); };
    return "<div class=\"doc\">\n" + markdown_to_html(markdown, find) + "</div>";
  }

  void write_spelling(const ide::Spelling& spelling, const std::string& anchor) {
    using Role = ide::Spelling::Word::Role;
    const llvm::StringRef text = spelling.text;
    size_t written = 0;
    for (const ide::Spelling::Word& word : spelling.words) {
      const llvm::StringRef shown = text.substr(word.begin, word.size);
      out_ << escape_html(text.slice(written, word.begin));
      switch (word.role) {
        case Role::keyword: out_ << "<i>" << shown << "</i>"; break;
        case Role::declared_name: out_ << "<b>" << link(anchor.empty() ? "" : "#" + anchor, shown) << "</b>"; break;
        case Role::type_name: out_ << link(site_.address_of(word.target), shown); break;
      }
      written = word.begin + word.size;
    }
    out_ << escape_html(text.drop_front(written));
  }

  void write_signature(const Item& item, const std::string& anchor) {
    out_ << "<div class=\"signature\"";
    if (!anchor.empty()) out_ << " id=\"" << escape_html(anchor) << "\"";
    if (item.line != 0) out_ << " title=\"" << escape_html(item.file) << ":" << item.line << "\"";
    out_ << ">";
    for (const std::string& attribute : item.attributes) {
      const bool is_deprecation = llvm::StringRef(attribute).starts_with("#[deprecated");
      out_ << "<code class=\"" << (is_deprecation ? "deprecated" : "attribute") << "\">" << escape_html(attribute)
           << "</code>";
    }
    out_ << "<code>";
    write_spelling(item.signature, anchor);
    out_ << "</code></div>\n";
  }

  void write_row(const Item& item) {
    const std::string name = link(site_.address_of({module_, item.name}), item.name);
    const auto find = [&](llvm::StringRef path) { return find_address(path, module_); };
    out_ << "<div class=\"row\"><b>" << name << "</b><span>" << summary_to_html(item.documentation, find)
         << "</span></div>\n";
    contents_ += name + "\n";
  }

  void write_entry(const Item& item, ModuleId module, llvm::StringRef markdown, bool is_listed = true) {
    const std::string anchor = claim_anchor(anchor_of(item));
    if (is_listed && !anchor.empty()) contents_ += link("#" + anchor, item.name) + "\n";
    out_ << "<div class=\"entry\">";
    write_signature(item, anchor);
    if (item.kind == Kind::macro)
      out_ << "<div class=\"doc\"><pre><code>" << escape_html(item.value) << "</code></pre></div>";
    out_ << documentation(markdown, module);
    for (const Item& field : item.members) {
      if (!field.documentation.empty())
        out_ << documentation("- **" + field.name + "**: " + field.documentation, module);
    }
    out_ << "</div>\n";
  }

  void write_member(const std::string& heading, const Item& member) {
    enter_section(heading);
    write_entry(member, module_, member.documentation);
  }

  void write_trait_methods(const Item& trait) {
    for (const bool is_required : {true, false}) {
      for (const Item& member : trait.members) {
        if (member.kind == Kind::associated_type || member.has("required") != is_required) continue;
        write_member(is_required ? "Required methods" : "Provided methods", member);
      }
    }
  }

  // One line of links to members that another page describes.
  void write_links(llvm::StringRef lead, const ide::ItemName& owner, llvm::function_ref<bool(const Item&)> is_wanted) {
    std::string links;
    for (const Item& member : site_.find(owner)->members) {
      if (!is_wanted(member)) continue;
      links += links.empty() ? "<code>" : ", <code>";
      links += link(site_.address_of(owner) + "#" + anchor_of(member), member.name) + "</code>";
    }
    if (links.empty()) return;
    out_ << "<p class=\"also\">" << lead << " " << link(site_.address_of(owner), owner.name) << ": " << links
         << "</p>\n";
  }

  void write_inherited(const Item& item) {
    constexpr int most_bases = 16;  // the page of the last one goes on from there
    const Item* derived = item.kind == Kind::struct_ ? &item : nullptr;
    for (int i = 0; i < most_bases && derived != nullptr && derived->type != ide::TypeIndex::none; ++i) {
      const ide::ItemName& base = interface_.types[derived->type].declaration;
      derived = site_.find(base);
      if (derived == nullptr) break;
      enter_section("Inherited members");
      contents_ += link(site_.address_of(base), base.name) + "\n";
      write_links("From", base, [](const Item& member) { return member.kind != Kind::constructor; });
    }
  }

  // A member without a comment takes that of the trait's.
  void write_impl(const SiteMap::Impl& impl) {
    const ide::Type& trait_type = interface_.types[impl.item->traits.front()];
    const Item* trait = site_.find(trait_type.declaration);
    const std::string anchor = claim_anchor("impl-" + impl.item->name);
    enter_section("Implemented traits");
    if (!anchor.empty()) contents_ += link("#" + anchor, impl.item->name) + "\n";
    out_ << "<div class=\"entry impl\">";
    write_signature(*impl.item, anchor);
    out_ << documentation(impl.item->documentation, impl.module);
    for (const Item& member : impl.item->members) {
      const Item* declared = member.documentation.empty() ? member_named(trait, member.name) : nullptr;
      write_entry(member, declared ? trait_type.declaration.module : impl.module,
                  (declared ? *declared : member).documentation, /*is_listed=*/false);
    }
    if (trait != nullptr) {
      write_links("Provided by", trait_type.declaration,
                  [&](const Item& member) { return member_named(impl.item, member.name) == nullptr; });
    }
    out_ << "</div>\n";
  }

  void write_implementor(const SiteMap::Impl& impl) {
    const ide::Type& target = interface_.types[impl.item->type];
    enter_section("Implementors");
    const std::string address = site_.address_of(target.declaration);
    if (!address.empty()) contents_ += link(address + "#impl-" + impl.item->name, target.spelling.text) + "\n";
    out_ << "<div class=\"entry\">";
    write_signature(*impl.item, "");
    out_ << documentation(impl.item->documentation, impl.module) << "</div>\n";
  }

  const ide::Interface& interface_;
  const SiteMap& site_;
  ModuleId module_;
  std::string own_address_;
  std::string section_;
  llvm::StringSet<> anchors_;
  std::string contents_;  // the page's part of the side bar
  std::string body_;
  llvm::raw_string_ostream out_{body_};
};

}  // namespace

std::string render_module_page(const ide::Interface& interface, const SiteMap& site, ModuleId module) {
  return Page(interface, site, module).of_module();
}

std::string render_item_page(const ide::Interface& interface, const SiteMap& site, const ide::ItemName& name) {
  return Page(interface, site, name.module).of_item(name);
}

}  // namespace dz::tool
