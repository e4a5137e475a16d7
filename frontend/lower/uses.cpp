#include "frontend/lower/uses.h"

#include "frontend/declare/type_queries.h"
#include "frontend/lower/lower.h"

namespace dz::lower {

using declare::TypeKind;

uint32_t Uses::add(Item item) {
  const auto [entry, added] = indices_.try_emplace(item, static_cast<uint32_t>(items_.size()));
  if (added) items_.push_back(item);
  return entry->second;
}

void Uses::name(TypeId type) { visit(type, Need::name); }
void Uses::hold(TypeId type) { visit(type, Need::hold); }
void Uses::handle(TypeId type) { visit(type, Need::handle); }

void Uses::visit(TypeId type, Need need) {
  if (type <= TypeId::const_text) return;
  if (!visited_.insert((uint64_t{index_of(type)} << 2U) + static_cast<uint64_t>(need)).second) return;
  const declare::Type& shape = program_.types[type];
  const bool by_value = need == Need::hold || need == Need::handle;
  const bool in_code = need == Need::handle || need == Need::handle_address;
  switch (shape.kind) {
    case TypeKind::nominal:
    case TypeKind::tuple:
    case TypeKind::trait:
      if (is_runtime_type(program_, type)) return;
      if (const declare::Nominal* nominal = nominal_of(program_, type);
          nominal != nullptr && nominal->imported != nullptr) {
        add(Item::of(program_, ItemKind::library, nominal->module));
        return;
      }
      add(Item::of_type(by_value || is_enum(program_, type) ? ItemKind::type : ItemKind::type_name, type));
      return;
    case TypeKind::optional:
    case TypeKind::array:
      // These are templates, which C++ may instantiate wherever code handles a pointer to one.
      visit(shape.inner(), in_code ? Need::handle : need);
      return;
    default:
      for (const TypeId part : shape.args) visit(part, in_code ? Need::handle_address : Need::name);
  }
}

std::vector<Item> declaration_uses(const Program& program, const Signature& signature) {
  Uses uses(program);
  if (signature.member_of != TypeId::none) uses.hold(signature.member_of);
  for (const Signature::Parameter& parameter : signature.parameters) uses.name(parameter.type);
  uses.name(signature.result);
  return uses.take();
}

}  // namespace dz::lower
