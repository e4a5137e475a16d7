#include "frontend/ide/offers.h"

#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/declare/visible.h"
#include "frontend/ide/describe.h"

namespace dz::ide {
namespace {

using namespace declare;
using Kind = Symbol::Kind;

constexpr size_t most_offered = 200;

bool can_start_a_type(const Entity& entity) {
  return !llvm::is_contained({Entity::Kind::function, Entity::Kind::constant, Entity::Kind::static_}, entity.kind);
}

bool is_sequence(const Program& program, TypeId id) {
  const Type& type = program.types[id];
  return type.kind == TypeKind::array ||
         (type.kind == TypeKind::reference && program.types[type.inner()].kind == TypeKind::slice);
}

// The types whose traits serve a value: an array has those of its slice.
TypeList forms_of(const Program& program, TypeId id) {
  const Type& type = program.types[id];
  if (type.kind == TypeKind::array) return {id, program.types.reference(program.types.slice(type.inner()), true)};
  if (type.kind != TypeKind::reference) return {id == TypeId::str ? TypeId::text : id};
  if (program.types[type.inner()].kind == TypeKind::trait) return {type.inner()};
  return {program.types.reference(type.inner(), type.is_mut || is_sequence(program, id))};
}

}  // namespace

bool Offers::fits(NameId name) const {
  return name != NameId::none && name != NameId::empty && fit_of(program_.names[name], typed_) != Fit::none;
}

void Offers::add(Rank rank, Completion item, Symbol symbol) {
  const Fit fit = fit_of(item.label, typed_);
  if (fit == Fit::none || !taken_.insert(item.text.empty() ? item.label : item.text).second) return;
  offers_.push_back({std::max(fit, Fit::prefix), rank, std::move(item), symbol});
}

void Offers::add(Rank rank, NameId name, Symbol symbol) {
  if (symbol && fits(name)) add(rank, {program_.names[name].str(), category_of(program_, symbol)}, symbol);
}

void Offers::add_words(Rank rank, Category category, llvm::StringRef separated_by_spaces) {
  for (const llvm::StringRef word : llvm::split(separated_by_spaces, ' ')) add(rank, {word.str(), category});
}

void Offers::add_locals(const ExaminedBody& examined) {
  const hir::Body& body = examined.body;
  const auto add_local = [&](hir::LocalId id) {
    const hir::Local& local = body.locals[id];
    if (!fits(local.name)) return;
    add(local.type == examined.notes.surroundings.wanted ? Rank::expected : Rank::local,
        {.label = program_.names[local.name].str(),
         .category = index_of(id) < body.parameter_count ? Category::parameter : Category::local,
         .detail = type_name(program_, local.type)});
  };
  llvm::for_each(examined.notes.surroundings.locals, add_local);
  for (uint32_t parameter = 0; parameter < body.parameter_count; ++parameter) add_local(hir::LocalId{parameter});
  if (body.parameter_count == 0) return;
  const hir::Local& first = body.locals[hir::LocalId{0}];
  if (first.name == NameId::self && program_.types[first.type].is_address())
    add_members(program_.types[first.type].inner(), true);
}

void Offers::add_own_members(TypeId type, bool are_of_value) {
  for (const Member::Kind kind :
       {Member::Kind::field, Member::Kind::function, Member::Kind::constant, Member::Kind::variant}) {
    for (const NameId name : member_names(program_, type, kind)) {
      if (!fits(name)) continue;
      const Member member = find_member(program_, type, name);
      const bool is_of_value =
          member.kind == Member::Kind::field ||
          (member.kind == Member::Kind::function && program_.functions[member.function()].has_receiver);
      const bool suits = are_of_value ? is_of_value : member.kind != Member::Kind::field;
      if (!member || !suits || !can_access(program_, scope_, member)) continue;
      add(is_of_value && !are_of_value ? Rank::item : Rank::member, name, symbol_of(program_, member));
    }
  }
}

void Offers::add_trait_methods(TypeId type, bool are_of_value) {
  const TypeList forms = forms_of(program_, type);
  for (const Trait& trait : program_.traits) {
    for (const FunctionId id : trait.methods) {
      const Function& method = program_.functions[id];
      if (!fits(method.name) || (are_of_value && !method.has_receiver)) continue;
      for (const TypeId form : forms) {
        for (const TraitMethod& found : trait_methods(program_, scope_, form, method.name)) {
          const FunctionId chosen = found.implementation != FunctionId::none ? found.implementation : found.method;
          add(Rank::item, method.name, Symbol::of(Kind::function, chosen));
        }
      }
    }
  }
}

void Offers::add_built_in_members(TypeId id) {
  const Type& type = program_.types[id];
  const auto add_one = [&](std::string label, Category category, std::string detail) {
    add(Rank::member, {.label = std::move(label), .category = category, .detail = std::move(detail)});
  };
  const bool is_text = id == TypeId::text || id == TypeId::const_text;
  if (is_text || is_sequence(program_, id)) {
    add_one(is_text ? "byte_len" : "len", Category::field, "usize");
    add_one("ptr", Category::field, "a pointer to the first element");
  }
  for (size_t part = 0; type.kind == TypeKind::tuple && part < type.args.size(); ++part) {
    add_one(std::to_string(part), Category::field, type_name(program_, type.args[part]));
  }
  if (is_union(program_, id))
    add_one("kind", Category::method, "fn kind(&self) -> " + type_name(program_, id) + "::Kind");
  if (type.kind != TypeKind::reference && id != TypeId::void_ && id != TypeId::never && is_cloneable(program_, id)) {
    add(Rank::keyword,
        {.label = "clone", .category = Category::method, .detail = "fn clone(&self) -> " + type_name(program_, id)});
  }
}

void Offers::add_members(TypeId type, bool is_bare) {
  if (type == TypeId::none || program_.types[type].has_error) return;
  add_own_members(type, true);
  add_trait_methods(type, true);
  if (!is_bare) add_built_in_members(type);
}

void Offers::add_inside(const Entity& entity, bool only_types) {
  const auto add_export = [&](NameId name, const Entity& inner) {
    if (!only_types || can_start_a_type(inner)) add(Rank::item, name, symbol_of(program_, scope_, inner, name));
  };
  if (entity.kind == Entity::Kind::module && entity.module() != ModuleId::none) {
    for_each_export(program_, entity.module(), add_export);
    if (!only_types && entity.index < program_.input.modules.size())
      add_macros_of(entity.module(), Rank::item, std::nullopt);
  }
  if (entity.kind == Entity::Kind::trait && !only_types) {
    for (const FunctionId id : program_.traits[entity.trait()].methods)
      add(Rank::member, program_.functions[id].name, Symbol::of(Kind::function, id));
  }
  if (entity.kind != Entity::Kind::type && entity.kind != Entity::Kind::generic_type) return;

  const TypeId type = entity.kind == Entity::Kind::type ? entity.type : program_.nominals[entity.nominal()].self_type;
  if (const Nominal* nominal = nominal_of(program_, type)) {
    if (nominal->inside != ModuleId::none) for_each_export(program_, nominal->inside, add_export);
    if (nominal->kind_enum != NominalId::none)
      add(Rank::item, NameId::Kind, Symbol::of(Kind::nominal, nominal->kind_enum));
  }
  for (const TypeId bound : bounds_of(program_, type)) {
    for (const AssociatedTypeId id : program_.traits[program_.types[bound].trait()].associated_types) {
      add(Rank::member, program_.associated_types[id].name, Symbol::of(Kind::associated_type, id));
    }
  }
  if (only_types) return;
  add_own_members(type, false);
  add_trait_methods(type, false);
  if (type == TypeId::str)
    add(Rank::member, NameId::from_utf8, Symbol::of(Kind::function, program_.lang.str_from_utf8));
  add_words(Rank::keyword, Category::constant,
            "size align name is_trivially_copyable is_copyable has_drop is_relocatable");
}

void Offers::add_variants(TypeId type, llvm::ArrayRef<uint32_t> variants, llvm::StringRef prefix) {
  for (const uint32_t index : variants) {
    const NameId name = nominal_of(program_, type)->variants[index].name;
    if (!fits(name)) continue;
    const std::string label = program_.names[name].str();
    add(Rank::expected, {label, Category::variant, prefix.empty() ? "" : prefix.str() + label},
        Symbol::of(Kind::variant, program_.types[type].nominal(), index));
  }
}

void Offers::add_variants(TypeId type, llvm::StringRef prefix) {
  while (type != TypeId::none &&
         llvm::is_contained({TypeKind::optional, TypeKind::reference}, program_.types[type].kind)) {
    type = program_.types[type].inner();
  }
  const Nominal* nominal = type == TypeId::none ? nullptr : nominal_of(program_, type);
  if (nominal != nullptr) add_variants(type, llvm::to_vector(llvm::seq<uint32_t>(nominal->variants.size())), prefix);
}

void Offers::add_names_in_scope(bool only_types) {
  const ModuleId own = scope_of(program_, scope_).module;
  for_each_name(program_, scope_, [&](NameId name) {
    if (!fits(name)) return;
    Entity entity = only_types ? Entity() : find_name(program_, scope_, name);
    if (!entity) entity = find_prefix(program_, scope_, name);
    const Symbol symbol = symbol_of(program_, scope_, entity, name);
    const Declaration* declaration = declaration_of(program_, symbol);
    add(declaration != nullptr && declaration->module != own ? Rank::library : Rank::item, name, symbol);
  });
  const Scope& scope = scope_of(program_, scope_);
  const TypeId self = scope.impl != ImplId::none ? program_.impls[scope.impl].target : scope.self_type;
  if (only_types || self == TypeId::none) return;
  for (const Member::Kind kind : {Member::Kind::function, Member::Kind::constant}) {
    for (const NameId name : member_names(program_, self, kind)) {
      if (fits(name)) add(Rank::member, name, symbol_of(program_, scope_, find_name(program_, scope_, name), name));
    }
  }
}

void Offers::add_unopened(bool only_types) {
  for (const DependencyInput& dependency : program_.input.modules[scope_of(program_, scope_).module].dependencies) {
    if (dependency.open || dependency.module == ModuleId::none) continue;
    for_each_export(program_, dependency.module, [&](NameId name, const Entity& entity) {
      if (!fits(name) || (only_types && !can_start_a_type(entity))) return;
      const Symbol symbol = symbol_of(program_, scope_, entity, name);
      if (!symbol || symbol == symbol_of(program_, scope_, find_name(program_, scope_, name), name)) return;
      const std::string label = program_.names[name].str();
      add(Rank::unopened, {label, category_of(program_, symbol), dependency.key + "::" + label}, symbol);
    });
  }
}

void Offers::add_macros_of(ModuleId module, Rank rank, std::optional<expand::MacroKind> kind, bool with_sigil) {
  const Scope& scope = scope_of(program_, scope_);
  for (const FileId file : program_.input.modules[module].files) {
    const Reading& reading = live_.reading(file);
    for (const auto [index, macro] : llvm::enumerate(reading.macros)) {
      const bool is_visible =
          index < reading.module_macros ? macro.is_public || module == scope.module : file == scope.file;
      const bool is_declaration = macro.kind == expand::MacroKind::decl;
      if (!is_visible || !fits(macro.name.id) || (kind && is_declaration != (kind == expand::MacroKind::decl)))
        continue;
      add(rank, {program_.names[macro.name.id].str() + (is_declaration || !with_sigil ? "" : "!"), Category::macro},
          Symbol::of(Kind::macro, file, index));
    }
  }
}

void Offers::add_macros(expand::MacroKind kind) {
  const ModuleId own = scope_of(program_, scope_).module;
  add_macros_of(own, Rank::item, kind);
  for (const DependencyInput& dependency : program_.input.modules[own].dependencies) {
    if (dependency.open && dependency.module != ModuleId::none) add_macros_of(dependency.module, Rank::library, kind);
  }
}

Completions Offers::finish(Span replaced) {
  const auto kept = llvm::MutableArrayRef(offers_).take_front(most_offered);
  std::partial_sort(kept.begin(), kept.end(), offers_.data() + offers_.size(), [](const Offer& a, const Offer& b) {
    return std::tie(a.fit, a.rank, a.item.label, a.item.text) < std::tie(b.fit, b.rank, b.item.label, b.item.text);
  });
  Completions completions{replaced, {}, kept.size() < offers_.size()};
  for (Offer& offer : kept) {
    if (offer.symbol) {
      Description description = describe(live_, offer.symbol);
      offer.item.detail = std::move(description.signature);
      offer.item.documentation = std::move(description.documentation);
      offer.item.is_deprecated = is_deprecated(program_, offer.symbol);
    }
    completions.items.push_back(std::move(offer.item));
  }
  return completions;
}

}  // namespace dz::ide
