// Reads an interface off the declarations. The syntax gives only what they do not keep: comments, attributes, values.
#include "frontend/ide/interface.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/type_queries.h"
#include "frontend/ide/documentation.h"
#include "frontend/ide/signatures.h"
#include "frontend/ide/type_table.h"

namespace dz::ide {
namespace {

using declare::Declaration;
using declare::TypeId;
using declare::Visibility;
using syntax::NodeId;
using Kind = Item::Kind;

// These outlive the program's names.
constexpr std::array<llvm::StringLiteral, 3> macro_kinds = {"expr", "stmt", "decl"};

void add_modifier(Item& item, bool applies, llvm::StringRef modifier) {
  if (applies) item.modifiers.push_back(modifier);
}

std::string decimal(uint64_t bits, TypeId type) {
  return is_signed(type) ? std::to_string(static_cast<int64_t>(bits)) : std::to_string(bits);
}

// The nodes of kind `Member` in the body of a declaration, which are in the order of its fields, variants or types.
template <class Member>
std::vector<NodeId> member_nodes(const syntax::Tree& tree, NodeId owner) {
  std::vector<NodeId> nodes;
  llvm::copy_if(tree[members_of(tree, owner)], std::back_inserter(nodes),
                [&](NodeId node) { return tree.is<Member>(node); });
  return nodes;
}

// Whether a macro put together what has this span, so that the text there is not its source.
bool is_expanded(const syntax::Tree& tree, Span span) {
  const auto& invocations = tree.expansions.invocations;
  const auto next = llvm::partition_point(invocations, [&](const auto& it) { return it.name.begin <= span.begin; });
  return next != invocations.begin() && span.begin < std::prev(next)->whole.end &&
         span.end <= std::prev(next)->whole.end && span != std::prev(next)->whole;
}

class Describer {
 public:
  Describer(const declare::Program& program, const InterfaceOptions& options)
      : program_(program), options_(options), types_(program, interface_.types) {}

  Interface describe() {
    for (const ModuleInput& module : program_.input.modules) interface_.modules.add({module.name, {}});
    add_items(program_.nominals, [](const auto& it) { return it.parent_union == declare::NominalId::none; });
    add_items(program_.traits, [](const auto&) { return true; });
    add_items(program_.aliases, [](const auto&) { return true; });
    add_items(program_.constants, [](const auto& it) { return it.owner == declare::NominalId::none; });
    add_items(program_.statics, [](const auto&) { return true; });
    add_items(program_.functions, [](const declare::Function& it) {
      return it.owner == declare::NominalId::none && it.trait == declare::TraitId::none &&
             it.impl == declare::ImplId::none && !it.is_test && !it.is_bench;
    });
    for (const declare::Impl& impl : program_.impls) {
      const bool is_shown = is_described(impl.module) && is_nameable(impl.trait) && is_nameable(impl.target);
      if (is_shown) interface_.modules[impl.module].items.push_back(item_of(impl));
    }
    for (const ModuleId module : interface_.modules.ids()) {
      for (const FileId file : program_.input.modules[module].files) add_macros(module, file);
    }
    for (Module& module : interface_.modules) {
      std::ranges::stable_sort(module.items, {}, [](const Item& item) { return std::tie(item.kind, item.name); });
      spell_signatures(module.items);
    }
    return std::move(interface_);
  }

 private:
  bool is_described(ModuleId module) const {
    return module == ModuleId::std ? options_.includes_std : program_.input.modules[module].library == nullptr;
  }

  bool is_shown(ModuleId module, Visibility visibility) const {
    return visibility == Visibility::public_ || visibility == Visibility::protected_ ||
           (options_.includes_private && module == program_.input.root());
  }

  bool is_shown(const Declaration& declaration) const {
    const bool is_in_block = declaration.enclosing != declare::FunctionId::none || declaration.ordinal != 0;
    return !is_in_block && is_shown(declaration.module, declaration.visibility);
  }

  bool is_nameable(TypeId type) const {
    return !any_part(program_, type, [&](TypeId part) {
      const Declaration* declaration = declaration_of(program_, part);
      return declaration != nullptr && !is_shown(*declaration);
    });
  }

  template <class Declarations, class Test>
  void add_items(const Declarations& declarations, Test is_at_module_level) {
    for (const auto& each : declarations) {
      if (!is_described(each.module) || !is_at_module_level(each) || !is_shown(each)) continue;
      interface_.modules[each.module].items.push_back(item_of(each));
    }
  }

  template <class Declarations, class Ids>
  void add_members(Item& owner, const Declarations& declarations, const Ids& ids) {
    for (const auto id : ids) {
      if (is_shown(declarations[id])) owner.members.push_back(item_of(declarations[id]));
    }
  }

  void spell_signatures(std::vector<Item>& items) const {
    for (Item& item : items) {
      std::ranges::stable_sort(item.members, {}, &Item::kind);
      spell_signatures(item.members);
      item.signature = spell_signature(item, interface_.types);
    }
  }

  std::string text(NameId name) const { return program_.names[name].str(); }

  std::string written(FileId file, NodeId node) const {
    const Span span = program_.trees[file].span(node);
    return is_expanded(program_.trees[file], span) ? "…" : program_.sources.text_of(span).str();
  }

  std::string written(declare::InitializerId id) const {
    if (id == declare::InitializerId::none) return "";
    return written(program_.initializers[id].file, program_.initializers[id].node);
  }

  // What every declaration has.
  Item begin(Kind kind, std::string name, FileId file, NodeId node) const {
    Item item{kind, std::move(name)};
    const syntax::Tree& tree = program_.trees[file];
    item.file = program_.sources[file].paths().relative;
    item.line = program_.sources.file_of(tree.span(node)).line(tree.span(node).begin);
    item.documentation = documentation_text(tree, program_.sources, node);
    const syntax::HeaderId header = header_of(tree, node);
    if (header == syntax::HeaderId::none) return item;
    for (const syntax::Attribute& attribute : tree[tree[header].attributes]) {
      const std::string outline = "#[" + text(attribute.name.id) + (attribute.arguments.valid() ? "(…)]" : "]");
      item.attributes.push_back(is_expanded(tree, attribute.span) ? outline
                                                                  : program_.sources.text_of(attribute.span).str());
    }
    add_modifier(item, tree[header].visibility == syntax::Visibility::public_, "pub");
    add_modifier(item, tree[header].visibility == syntax::Visibility::module, "pub(module)");
    add_modifier(item, tree[header].visibility == syntax::Visibility::protected_, "protected");
    return item;
  }

  Item begin(Kind kind, const Declaration& declaration) const {
    return begin(kind, text(declaration.name), declaration.file, declaration.node);
  }

  void add_type_parameters(Item& item, llvm::ArrayRef<declare::GenericId> generics) {
    for (const declare::GenericId id : generics) {
      const declare::Generic& generic = program_.generics[id];
      Item& parameter = item.type_parameters.emplace_back(Item{Kind::type_parameter, text(generic.name)});
      add_modifier(parameter, generic.is_view, generic.is_ref ? "ref" : "view");
      parameter.traits = types_.add(generic.bounds);
      parameter.type = types_.add(generic.default_type);
    }
  }

  void add_clauses(Item& item, const declare::Clauses& clauses) const {
    const auto spell = [&](const declare::TiePath& path) {
      const bool is_static = path.static_root != declare::StaticId::none;
      return (is_static ? text(program_.statics[path.static_root].name) : item.parameters[path.parameter].name) +
             steps_text(program_, path.steps);
    };
    for (const declare::TiePath& path : clauses.result_ties) item.places.push_back(spell(path));
    for (const auto& [parameter, path] : clauses.parameter_ties) item.parameters[parameter].places = {spell(path)};
    for (const declare::TiePath& path : clauses.kills) item.kills.push_back(spell(path));
    for (const auto& [source, target] : clauses.sends) item.sends.push_back({spell(source), spell(target)});
  }

  Item item_of(const declare::Function& function) {
    Item item = begin(function.is_constructor ? Kind::constructor
                      : function.has_receiver ? Kind::method
                                              : Kind::function,
                      function);
    add_modifier(item, function.is_unsafe, "unsafe");
    add_modifier(item, function.is_virtual, function.overrides == declare::FunctionId::none ? "virtual" : "override");
    add_modifier(item, function.is_fallible, "fallible");
    add_modifier(item, !function.has_body && !function.is_extern, "required");
    add_type_parameters(item, llvm::ArrayRef(function.generics).take_back(function.own_generics));
    for (const declare::Parameter& source : function.parameters) {
      Item& parameter = item.parameters.emplace_back(Item{Kind::parameter, text(source.name)});
      add_modifier(parameter, source.is_variadic, "variadic");
      parameter.type = types_.add(source.type);
      parameter.value = written(source.default_value);
    }
    item.type = types_.add(function.result);
    add_clauses(item, program_.clauses[function.clauses]);
    return item;
  }

  Item item_of(const declare::Const& constant) {
    Item item = begin(Kind::constant, constant);
    item.value = written(constant.file, program_.trees[constant.file].as<syntax::Const>(constant.node).value);
    if (!constant.is_untyped) {
      item.type = types_.add(constant.type);
      if (constant.value && is_integer(constant.type)) item.number = decimal(constant.value->bits, constant.type);
    } else if (!constant.untyped.is_float && !constant.untyped.overflows) {
      item.number = (constant.untyped.is_negative ? "-" : "") + std::to_string(constant.untyped.magnitude);
    }
    return item;
  }

  Item item_of(const declare::Alias& alias) {
    Item item = begin(Kind::alias, alias);
    add_type_parameters(item, alias.generics);
    item.type = types_.add(alias.type);
    return item;
  }

  void add_macros(ModuleId module, FileId file) {
    const syntax::Tree& tree = program_.trees[file];
    for (const NodeId node : tree[tree.expansions.macros]) {
      const auto macro = tree.as<syntax::Macro>(node);
      const bool is_public = tree[macro.header].visibility == syntax::Visibility::public_;
      if (!is_described(module) || !is_shown(module, is_public ? Visibility::public_ : Visibility::module)) continue;
      const llvm::StringRef kind = *llvm::find(macro_kinds, program_.names[macro.result.id]);
      const std::string name = text(tree[macro.header].name.id);
      Item item = begin(Kind::macro, kind == "decl" ? "#" + name : name + "!", file, node);
      item.modifiers.push_back(kind);
      item.value = pattern_of(program_.sources.text_of(macro.tokens));
      interface_.modules[module].items.push_back(std::move(item));
    }
  }

  Item item_of(const declare::Static& variable) {
    Item item = begin(Kind::static_, variable);
    item.type = types_.add(variable.type);
    return item;
  }

  void add_fields(Item& item, const declare::Nominal& nominal, NodeId node) {
    const std::vector<NodeId> nodes = member_nodes<syntax::Field>(program_.trees[nominal.file], node);
    for (const auto [field, field_node] : llvm::zip_equal(nominal.fields, nodes)) {
      if (!is_shown(nominal.module, field.visibility)) continue;
      Item& member = item.members.emplace_back(begin(Kind::field, text(field.name), nominal.file, field_node));
      add_modifier(member, field.is_own, "own");
      member.type = types_.add(field.type);
      member.value = written(field.default_value);
    }
  }

  // Only a tie's name is public, and not the fields that it stands for.
  void add_ties(Item& item, const declare::Nominal& nominal) const {
    for (const declare::Tie& tie : nominal.ties) {
      std::string name = tie.form == syntax::TieForm::named      ? "@" + text(tie.name)
                         : tie.form == syntax::TieForm::elements ? "[*]"
                                                                 : "@[T]";
      item.members.push_back(begin(Kind::tie, std::move(name), nominal.file, tie.node));
    }
  }

  void add_variants(Item& item, const declare::Nominal& nominal) {
    const syntax::Tree& tree = program_.trees[nominal.file];
    const std::vector<NodeId> nodes = item.kind == Kind::enum_ ? member_nodes<syntax::EnumVariant>(tree, nominal.node)
                                                               : member_nodes<syntax::UnionVariant>(tree, nominal.node);
    for (const auto [variant, node] : llvm::zip_equal(nominal.variants, nodes)) {
      Item& member = item.members.emplace_back(begin(Kind::variant, text(variant.name), nominal.file, node));
      if (item.kind == Kind::enum_) {
        member.number = decimal(variant.value, nominal.backing);
      } else if (tree.as<syntax::UnionVariant>(node).has_braces) {
        add_fields(member, *nominal_of(program_, variant.payload), node);
      } else {
        member.type = types_.add(variant.payload);
      }
    }
  }

  Item item_of(const declare::Nominal& nominal) {
    using Form = declare::Nominal::Kind;
    Item item = begin(nominal.kind == Form::struct_  ? Kind::struct_
                      : nominal.kind == Form::union_ ? Kind::union_
                                                     : Kind::enum_,
                      nominal);
    add_modifier(item, nominal.is_view, "view");
    add_type_parameters(item, nominal.generics);
    item.type = types_.add(item.kind == Kind::enum_ ? nominal.backing : nominal.base);
    add_variants(item, nominal);
    add_fields(item, nominal, nominal.node);
    add_ties(item, nominal);
    add_members(item, program_.constants, nominal.constants);
    add_members(item, program_.functions, nominal.constructors);
    add_members(item, program_.functions, nominal.functions);
    return item;
  }

  Item item_of(const declare::Trait& trait) {
    Item item = begin(Kind::trait, trait);
    add_type_parameters(item, llvm::ArrayRef(trait.generics).drop_front());
    item.traits = types_.add(trait.supertraits);
    const std::vector<NodeId> nodes = member_nodes<syntax::AssociatedType>(program_.trees[trait.file], trait.node);
    for (const auto [id, node] : llvm::zip_equal(trait.associated_types, nodes)) {
      const declare::AssociatedType& type = program_.associated_types[id];
      Item& member = item.members.emplace_back(begin(Kind::associated_type, text(type.name), trait.file, node));
      add_modifier(member, type.is_view, "view");
      member.traits = types_.add(type.bounds);
    }
    for (const declare::FunctionId id : trait.methods) item.members.push_back(item_of(program_.functions[id]));
    return item;
  }

  Item item_of(const declare::Impl& impl) {
    const declare::Trait& trait = program_.traits[program_.types[impl.trait].trait()];
    Item item = begin(Kind::impl, text(trait.name), impl.file, impl.node);
    add_type_parameters(item, impl.generics);
    item.traits = {types_.add(impl.trait)};
    item.type = types_.add(impl.target);
    for (const auto [id, choice] : llvm::zip_equal(trait.associated_types, impl.associated_types)) {
      const std::string name = text(program_.associated_types[id].name);
      item.members.push_back({.kind = Kind::associated_type, .name = name, .type = types_.add(choice)});
    }
    for (const declare::FunctionId id : impl.methods) {
      if (id != declare::FunctionId::none) item.members.push_back(item_of(program_.functions[id]));
    }
    return item;
  }

  const declare::Program& program_;
  InterfaceOptions options_;
  Interface interface_;
  TypeTable types_;
};

}  // namespace

Interface describe_interface(const declare::Program& program, const InterfaceOptions& options) {
  return Describer(program, options).describe();
}

}  // namespace dz::ide
