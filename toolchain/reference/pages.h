// The HTML of one page of the reference.
#pragma once

#include "toolchain/reference/site_map.h"

namespace dz::tool {

std::string render_module_page(const ide::Interface& interface, const SiteMap& site, ModuleId module);

// For a type or a trait.
std::string render_item_page(const ide::Interface& interface, const SiteMap& site, const ide::ItemName& name);

}  // namespace dz::tool
