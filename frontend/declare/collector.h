// Gives each declaration of one file an id and a scope, and enters its name in a table. It resolves nothing.
#pragma once

#include "frontend/declare/attributes.h"
#include "frontend/declare/declarer.h"

namespace dz::declare {

class Collector {
 public:
  static constexpr size_t max_generics = 256;

  Collector(Declarer& declarer, ModuleId module, FileId file);

  void collect_file();

 private:
  // Where items are being declared: the file, or a block.
  struct Place {
    ScopeId scope;
    ScopeId block = ScopeId::none;
    FunctionId enclosing = FunctionId::none;
  };

  // collect.cpp
  void collect_block(const syntax::ItemBlock& block);
  void collect_item(syntax::NodeId node, const Place& place);
  Attributes apply_attributes(Declaration& declaration, AttributeTarget target);
  Declaration item_declaration(syntax::NodeId node, const Place& place);
  Declaration member_declaration(syntax::NodeId node, ScopeId scope);
  void bind(const Declaration& declaration, const Entity& entity, const Place& place);
  Scope nested_scope(ScopeId parent) const;
  void add_generics(Scope& scope, syntax::NodeList parameters, bool of_trait = false);
  void note_type_name(NameId name);
  void remember_scope(syntax::NodeId owner, ScopeId scope);
  FunctionId add_function(const Declaration& declaration, bool is_module_level);
  ConstId add_constant(const Declaration& declaration, NominalId owner);
  void collect_alias(const Declaration& declaration, const Place& place);
  void collect_trait(const Declaration& declaration, const Place& place);
  void collect_associated_type(TraitId trait, syntax::NodeId node);
  void collect_impl(const Declaration& declaration);

  // collect_nominals.cpp
  void collect_nominal(const Declaration& declaration, const Place& place, const Attributes& attributes);
  NominalId add_nominal(const Declaration& declaration, Nominal::Kind kind, NominalId parent_union);
  void collect_members(NominalId owner, syntax::NodeList members);
  void collect_field(NominalId owner, syntax::NodeId node);
  void collect_function(NominalId owner, syntax::NodeId node);
  void collect_constructor(NominalId owner, syntax::NodeId node);
  void collect_tie(NominalId owner, syntax::NodeId node);
  void reserve_variants(NominalId owner, size_t count);
  bool add_variant(NominalId owner, syntax::Ident name, syntax::NodeId node);
  void collect_union_variant(NominalId owner, syntax::NodeId node);
  void add_kind_enum(NominalId owner);
  bool bind_member(NominalId owner, syntax::Ident name, OwnMember member);

  Declarer& declarer_;
  Program& program_;
  Tables& tables_;
  const syntax::Tree& tree_;
  ModuleId module_;
  FileId file_;
  // Filled only in a file that declares items in blocks.
  llvm::DenseMap<syntax::NodeId, ScopeId> owner_scopes_;
  llvm::DenseMap<syntax::NodeId, syntax::NodeId> block_owners_;
  llvm::DenseMap<std::pair<FunctionId, NameId>, uint32_t> ordinals_;
};

}  // namespace dz::declare
