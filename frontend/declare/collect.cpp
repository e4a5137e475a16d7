// Collects a file's items, and those of its blocks.
#include "frontend/declare/attributes.h"
#include "frontend/declare/collector.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;
using syntax::NodeKind;

Visibility visibility_of(syntax::Visibility written, Visibility unmarked) {
  switch (written) {
    case syntax::Visibility::unmarked: return unmarked;
    case syntax::Visibility::protected_: return Visibility::protected_;
    case syntax::Visibility::module: return Visibility::module;
    case syntax::Visibility::public_: return Visibility::public_;
  }
  return unmarked;
}

template <class T>
T declared_as(const Declaration& declaration) {
  T item;
  static_cast<Declaration&>(item) = declaration;
  return item;
}

// Room that goes unused is never touched, while growing would copy every declaration.
void reserve_stores(Declarer& declarer) {
  constexpr uint32_t bytes_per_declaration = 200;
  const uint32_t count = std::min(declarer.program.sources.total_bytes() / bytes_per_declaration, 1U << 18U);
  declarer.program.functions.reserve(count);
  declarer.program.nominals.reserve(count);
  declarer.program.impls.reserve(count);
  declarer.nominals.reserve(count);
  declarer.tables.members.reserve(count);
  declarer.tables.scopes.reserve(size_t{2} * count);
}

}  // namespace

void collect_declarations(Declarer& declarer) {
  Program& program = declarer.program;
  declarer.tables.modules = Store<ModuleId, ModuleTable>(program.input.modules.size());
  declarer.tables.files = Store<FileId, FileTable>(program.trees.size());
  reserve_stores(declarer);

  AssociatedType target;
  target.name = program.names.intern("Target");
  declarer.tables.ref_target = program.associated_types.add(target);
  declarer.associated_bounds.add({.progress = Progress::done});

  for (const ModuleId module : program.input.modules.ids()) {
    for (const FileId file : program.input.modules[module].files) Collector(declarer, module, file).collect_file();
  }
}

Collector::Collector(Declarer& declarer, ModuleId module, FileId file)
    : declarer_(declarer),
      program_(declarer.program),
      tables_(declarer.tables),
      tree_(declarer.program.trees[file]),
      module_(module),
      file_(file) {}

void Collector::collect_file() {
  Scope scope;
  scope.module = module_;
  scope.file = file_;
  const Place place{tables_.scopes.add(scope)};
  tables_.files[file_].scope = place.scope;
  tables_.modules[module_].has_syntax_errors |= tree_.has_errors;

  for (const NodeId item : tree_[tree_.items]) collect_item(item, place);
  for (const syntax::ItemBlock& block : tree_.item_blocks) collect_block(block);
}

// Outer blocks come first, so the scope of this one's owner exists by now.
void Collector::collect_block(const syntax::ItemBlock& block) {
  block_owners_[block.block] = block.owner;
  ScopeId parent = tables_.block_scopes.lookup_or({file_, block.enclosing_block}, tables_.files[file_].scope);
  if (block_owners_.lookup_or(block.enclosing_block, NodeId::none) != block.owner) {
    parent = owner_scopes_.lookup_or(block.owner, parent);
  }

  Scope inside = nested_scope(parent);
  inside.has_items = true;
  Scope around_items;
  around_items.parent = tables_.scopes.add(inside);
  around_items.module = module_;
  around_items.file = file_;
  around_items.hides_outer = true;
  tables_.block_scopes[{file_, block.block}] = around_items.parent;

  const Place place{tables_.scopes.add(around_items), around_items.parent, inside.function};
  for (const NodeId statement : tree_[tree_.as<syntax::Block>(block.block).statements]) collect_item(statement, place);
}

void Collector::collect_item(NodeId node, const Place& place) {
  const NodeKind kind = tree_.kind(node);
  if (!syntax::is_item(kind) || kind == NodeKind::Macro) return;
  Declaration declaration = item_declaration(node, place);
  if (kind == NodeKind::Function) {
    const FunctionId function = add_function(declaration, place.block == ScopeId::none);
    bind(program_.functions[function], {Entity::Kind::function, index_of(function)}, place);
    return;
  }
  const Attributes attributes =
      apply_attributes(declaration, {.is_module_level = place.block == ScopeId::none,
                                     .is_static = kind == NodeKind::Static,
                                     .is_named = kind != NodeKind::Impl,
                                     .has_layout = kind == NodeKind::Struct || kind == NodeKind::Union,
                                     .is_struct = kind == NodeKind::Struct});
  switch (kind) {
    case NodeKind::Static: {
      auto variable = declared_as<Static>(declaration);
      variable.is_thread_local = attributes.is_thread_local;
      bind(declaration, {Entity::Kind::static_, index_of(program_.statics.add(variable))}, place);
      break;
    }
    case NodeKind::Const:
      bind(declaration, {Entity::Kind::constant, index_of(add_constant(declaration, NominalId::none))}, place);
      break;
    case NodeKind::Trait: collect_trait(declaration, place); break;
    case NodeKind::Impl: collect_impl(declaration); break;
    case NodeKind::TypeAlias: collect_alias(declaration, place); break;
    default: collect_nominal(declaration, place, attributes);
  }
}

Attributes Collector::apply_attributes(Declaration& declaration, AttributeTarget target) {
  const Attributes attributes =
      read_attributes(declarer_.site(declaration.scope), tree_[header_of(tree_, declaration.node)].attributes, target);
  declaration.deprecation = attributes.deprecation;
  declaration.yields = attributes.yields;
  return attributes;
}

Declaration Collector::member_declaration(NodeId node, ScopeId scope) {
  const syntax::Header& header = tree_[header_of(tree_, node)];
  remember_scope(node, scope);
  return {.name = header.name.present() ? header.name.id : NameId::empty,
          .span = header.name.span,
          .module = module_,
          .file = file_,
          .node = node,
          .scope = scope,
          .visibility = visibility_of(header.visibility, Visibility::private_)};
}

Declaration Collector::item_declaration(NodeId node, const Place& place) {
  Declaration declaration = member_declaration(node, place.scope);
  if (place.block == ScopeId::none) {
    declaration.visibility = std::max(declaration.visibility, Visibility::module);
    return declaration;
  }
  declaration.visibility = Visibility::module;
  declaration.enclosing = place.enclosing;
  if (place.enclosing == FunctionId::none) {
    declaration.ordinal = ++tables_.modules[module_].items_outside_functions;
  } else {
    declaration.ordinal = ordinals_[{place.enclosing, declaration.name}]++;
  }
  return declaration;
}

void Collector::bind(const Declaration& declaration, const Entity& entity, const Place& place) {
  if (declaration.name == NameId::empty) return;
  note_type_name(declaration.name);
  const Item item{entity, declaration.span, declaration.visibility == Visibility::public_, declaration.yields};
  const bool in_block = place.block != ScopeId::none;
  const auto earlier_of = [](auto insertion) { return insertion.second ? nullptr : &insertion.first->second; };
  const Item* first = in_block ? earlier_of(tables_.block_items.try_emplace({place.block, declaration.name}, item))
                               : earlier_of(tables_.modules[module_].items.try_emplace(declaration.name, item));
  if (first == nullptr) return;

  const Code code = in_block && entity.kind == Entity::Kind::constant ? Code::DuplicateLocal : Code::DuplicateName;
  Diagnostic& error = declarer_.diagnostics
                          .error(code, item.span, "`{0}` is declared twice in this {1}",
                                 declarer_.text(declaration.name), in_block ? "block" : "module")
                          .also(first->span, "first declared here");
  if (entity.kind == Entity::Kind::function && first->entity.kind == entity.kind) {
    error.note("functions are not overloaded");
  }
}

Scope Collector::nested_scope(ScopeId parent) const {
  Scope scope = tables_.scopes[parent];
  scope.parent = parent;
  scope.own_generics = 0;
  scope.has_items = false;
  scope.hides_outer = false;
  return scope;
}

// `scope` must be the next one to be added.
void Collector::add_generics(Scope& scope, syntax::NodeList parameters, bool of_trait) {
  const auto scope_id = static_cast<ScopeId>(tables_.scopes.size());
  for (const NodeId node : tree_[parameters]) {
    const auto written = tree_.try_as<syntax::TypeParam>(node);
    if (!written) continue;
    const syntax::Ident name = tree_[written->header].name;
    if (scope.generics.size() == max_generics) {
      declarer_.diagnostics.error(Code::TypeArguments, name.span, "at most {0} type parameters can be in scope",
                                  max_generics);
      return;
    }
    const auto* earlier =
        llvm::find_if(scope.generics, [&](GenericId other) { return program_.generics[other].name == name.id; });
    if (earlier != scope.generics.end()) {
      declarer_.diagnostics
          .error(Code::DuplicateLocal, name.span, "the type parameter `{0}` is declared twice", declarer_.text(name.id))
          .also(program_.generics[*earlier].span, "first declared here");
    }
    if (!of_trait && written->default_type != NodeId::none) {
      declarer_.diagnostics.error(Code::TypeArguments, tree_.span(written->default_type),
                                  "only a trait's type parameters can have defaults");
    }

    note_type_name(name.id);
    Generic generic;
    generic.name = name.id;
    generic.span = name.span;
    generic.index = scope.generics.size();
    generic.is_view = written->form != syntax::TypeParamForm::value;
    generic.is_ref = written->form == syntax::TypeParamForm::ref;
    generic.of_trait = of_trait;
    scope.generics.push_back(program_.generics.add(generic));
    ++scope.own_generics;
    declarer_.generics.add({{node, scope_id}, {of_trait ? written->default_type : NodeId::none, scope_id}});
  }
}

void Collector::note_type_name(NameId name) { tables_.hides_primitive |= primitive_named(name) != TypeId::none; }

void Collector::remember_scope(NodeId owner, ScopeId scope) {
  if (!tree_.item_blocks.empty()) owner_scopes_[owner] = scope;
}

// For a function or a constructor. `declaration.scope` is the scope around it.
FunctionId Collector::add_function(const Declaration& declaration, bool is_module_level) {
  const syntax::Header& header = tree_[header_of(tree_, declaration.node)];
  const auto id = static_cast<FunctionId>(program_.functions.size());
  Scope scope = nested_scope(declaration.scope);
  scope.function = id;
  add_generics(scope, header.type_params);

  auto function = declared_as<Function>(declaration);
  function.owner = scope.nominal;
  function.trait = scope.trait;
  function.impl = scope.impl;
  function.generics = scope.generics;
  function.own_generics = scope.own_generics;
  function.scope = tables_.scopes.add(std::move(scope));
  remember_scope(declaration.node, function.scope);

  if (const auto written = tree_.try_as<syntax::Function>(declaration.node)) {
    const syntax::Signature& signature = tree_[written->signature];
    function.has_receiver = signature.receiver != syntax::Receiver::none;
    function.is_fallible = signature.is_fallible;
    function.has_body = written->body != NodeId::none;
    function.is_unsafe = written->is_unsafe;
    function.is_extern = written->is_extern;
  } else {
    function.is_constructor = true;
    function.has_body = true;
  }

  const Attributes attributes =
      apply_attributes(function, {.is_function = !function.is_constructor,
                                  .is_module_level = is_module_level,
                                  .has_body = function.has_body,
                                  .is_callable = true,
                                  .is_named = function.impl == ImplId::none,
                                  .is_exportable = function.visibility == Visibility::public_ &&
                                                   function.generics.empty() && !function.is_fallible});
  function.is_test = attributes.is_test;
  function.is_bench = attributes.is_bench;
  function.is_inline = attributes.is_inline;
  function.is_cold = attributes.is_cold;
  function.is_noinline = attributes.is_noinline;
  function.is_main_thread = attributes.is_main_thread;
  function.is_exported = attributes.is_exported;
  function.has_c_linkage = attributes.has_c_linkage;
  return program_.functions.add(std::move(function));
}

ConstId Collector::add_constant(const Declaration& declaration, NominalId owner) {
  auto constant = declared_as<Const>(declaration);
  constant.owner = owner;
  declarer_.constants.add(Progress::waiting);
  return program_.constants.add(constant);
}

void Collector::collect_alias(const Declaration& declaration, const Place& place) {
  const auto written = tree_.as<syntax::TypeAlias>(declaration.node);
  Scope scope = nested_scope(declaration.scope);
  add_generics(scope, tree_[written.header].type_params);
  auto alias = declared_as<Alias>(declaration);
  alias.generics = scope.generics;
  alias.scope = tables_.scopes.add(std::move(scope));
  remember_scope(declaration.node, alias.scope);
  declarer_.aliases.add({written.value, alias.scope});
  bind(declaration, {Entity::Kind::alias, index_of(program_.aliases.add(std::move(alias)))}, place);
}

void Collector::collect_trait(const Declaration& declaration, const Place& place) {
  const auto written = tree_.as<syntax::Trait>(declaration.node);
  const auto id = static_cast<TraitId>(program_.traits.size());

  Generic self;
  self.name = NameId::Self;
  self.span = declaration.span;
  self.of_trait = true;
  const GenericId self_id = program_.generics.add(self);
  declarer_.generics.add({{.progress = Progress::done}, {.progress = Progress::done}});

  Scope scope = nested_scope(declaration.scope);
  scope.trait = id;
  scope.self_type = program_.types.parameter(self_id);
  scope.generics = {self_id};
  add_generics(scope, tree_[written.header].type_params, true);
  const TypeId own_type =
      program_.types.trait(id, own_arguments(program_, llvm::ArrayRef(scope.generics).drop_front()));
  program_.generics[self_id].bounds = {own_type};

  program_.traits.add(declared_as<Trait>(declaration));
  Trait& trait = program_.traits[id];
  trait.generics = scope.generics;
  trait.scope = tables_.scopes.add(std::move(scope));
  remember_scope(declaration.node, trait.scope);
  declarer_.supertraits.add({declaration.node, trait.scope});
  bind(declaration, {Entity::Kind::trait, index_of(id), trait.generics.size() == 1 ? own_type : TypeId::none}, place);

  for (const NodeId member : tree_[written.members]) {
    if (tree_.is<syntax::AssociatedType>(member)) collect_associated_type(id, member);
    if (!tree_.is<syntax::Function>(member)) continue;
    Declaration method = member_declaration(member, trait.scope);
    method.visibility = trait.visibility;
    const FunctionId function = add_function(method, false);
    const auto [entry, is_new] = tables_.trait_methods.try_emplace({id, method.name}, trait.methods.size());
    if (is_new) {
      trait.methods.push_back(function);
    } else {
      declarer_.diagnostics
          .error(Code::DuplicateMethod, method.span, "the method `{0}` is declared twice", declarer_.text(method.name))
          .also(program_.functions[trait.methods[entry->second]].span, "first declared here");
    }
  }
}

void Collector::collect_associated_type(TraitId trait, NodeId node) {
  const auto written = tree_.as<syntax::AssociatedType>(node);
  const syntax::Header& header = tree_[written.header];
  Trait& owner = program_.traits[trait];
  read_attributes(declarer_.site(owner.scope), header.attributes);
  const auto id = static_cast<AssociatedTypeId>(program_.associated_types.size());
  const auto [entry, is_new] = tables_.associated_types.try_emplace({trait, header.name.id}, id);
  if (!is_new) {
    declarer_.diagnostics
        .error(Code::DuplicateName, header.name.span, "the associated type `{0}` is declared twice",
               declarer_.text(header.name.id))
        .also(program_.associated_types[entry->second].span, "first declared here");
    return;
  }
  program_.associated_types.add({.name = header.name.id,
                                 .span = header.name.span,
                                 .trait = trait,
                                 .index = static_cast<uint32_t>(owner.associated_types.size()),
                                 .is_view = written.is_view,
                                 .bounds = {}});
  declarer_.associated_bounds.add({node, owner.scope});
  owner.associated_types.push_back(id);
  tables_.associated_names.insert(header.name.id);
  note_type_name(header.name.id);
}

void Collector::collect_impl(const Declaration& declaration) {
  const auto written = tree_.as<syntax::Impl>(declaration.node);
  Scope scope = nested_scope(declaration.scope);
  scope.impl = static_cast<ImplId>(program_.impls.size());
  add_generics(scope, tree_[written.header].type_params);

  auto impl = declared_as<Impl>(declaration);
  impl.generics = scope.generics;
  impl.scope = tables_.scopes.add(std::move(scope));
  remember_scope(declaration.node, impl.scope);

  PendingImpl pending;
  for (const NodeId member : tree_[written.members]) {
    if (!tree_.is<syntax::Function>(member)) continue;
    pending.written_methods.push_back(add_function(member_declaration(member, impl.scope), false));
  }
  declarer_.impls.add(std::move(pending));
  program_.impls.add(std::move(impl));
}

}  // namespace dz::declare
