#include "frontend/emit/note_taker.h"

#include "frontend/declare/members.h"
#include "frontend/declare/persistence.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/concat.h"
#include "frontend/emit/type_keys.h"

namespace dz::emit {
namespace {

using declare::Nominal;

// `std`'s declarations come first.
template <class Id, class Declaration>
Id find_in_std(const Program& program, const Store<Id, Declaration>& declarations, llvm::StringRef text) {
  const NameId name = program.names.intern(text);
  for (const Id id : declarations.ids()) {
    if (declarations[id].module == ModuleId::std && declarations[id].name == name) return id;
  }
  llvm::reportFatalInternalError("the standard library does not declare `" + text + "`");
}

FunctionId function_of_hot(const Program& program, llvm::StringRef name) {
  const Nominal& hot = program.nominals[find_in_std(program, program.nominals, "Hot")];
  return find_member(program, hot.self_type, program.names.intern(name)).function();
}

PieceKey key_of_type(Speller& speller, TypeId type) {
  return speller.mangler.key_of(Item::of_type(ItemKind::type, type));
}

void link_to_reached(Speller& speller, PieceKey from, TypeId type, Notes& notes) {
  Keys keys;
  add_reached_keys(speller.program, speller.mangler, type, keys);
  for (const PieceKey key : keys) notes.links.push_back({from, key, Link::Kind::leads_to});
}

std::string symbol_of(Speller& speller, const Draft& draft) {
  const llvm::StringRef name = speller.mangler.name_of(draft.item);
  if (draft.item.kind == ItemKind::function && speller.program.functions[draft.item.function()].has_c_linkage)
    return name.str();
  const llvm::StringRef space = draft.space == ModuleId::none
                                    ? "::dz::"
                                    : llvm::StringRef(speller.emission.namespaces.modules[draft.space].qualifier);
  if (draft.member_of == TypeId::none) return concat({space.drop_front(2), name});
  return concat({space.drop_front(2), speller.mangler.name_of(draft.member_of),
                 draft.item.kind == ItemKind::destructor ? "::~" : "::", name});
}

std::string shown_name(const Program& program, Item item, const declare::Declaration* declaration) {
  switch (item.kind) {
    case ItemKind::function:
    case ItemKind::function_thunk:
    case ItemKind::table_thunk: {
      const declare::Function& function = program.functions[item.function()];
      if (function.owner == declare::NominalId::none || function.is_constructor) break;
      return concat({program.names[program.nominals[function.owner].name], "::", program.names[function.name]});
    }
    case ItemKind::type: return type_name(program, item.type);
    case ItemKind::destructor: return type_name(program, item.type) + "::drop";
    case ItemKind::copier: return type_name(program, item.type) + "::clone";
    default: break;
  }
  return declaration != nullptr ? program.names[declaration->name].str() : "main";
}

Hash contract_of_signature(Speller& speller, Item item) {
  const lower::Signature signature = signature_of(speller.program, item);
  Hash hash = combined(hash_of(speller.mangler.words_of(signature.result)), signature.has_this ? 1 : 0);
  for (const lower::Signature::Parameter& parameter : signature.parameters)
    hash = combined(hash, hash_of(speller.mangler.words_of(parameter.type)));
  return hash;
}

void note_trait(Speller& speller, TypeId trait, Notes& notes) {
  const Program& program = speller.program;
  for (const TypeId super : supertraits_of(program, trait, trait))
    notes.links.push_back({key_of_type(speller, trait), key_of_type(speller, super), Link::Kind::leads_to});
  for (const FunctionId method : lower::table_methods(program, trait)) {
    if (const declare::ClausesId clauses = program.functions[method].clauses; clauses != declare::ClausesId::none)
      notes.contract = combined(notes.contract, hash_of(clauses_key(program, program.clauses[clauses])));
  }
}

// Fields that pass their values to each other may leave the layout as it is.
Hash exchanges_of(const Program& program, const Nominal& nominal) {
  Hash hash = 0;
  for (const declare::Field& field : nominal.fields) {
    const NameId was = persistence_of(program, nominal, field).former_name;
    if (was != NameId::none &&
        llvm::is_contained(llvm::map_range(nominal.fields, [](const declare::Field& it) { return it.name; }), was))
      hash = combined(hash, combined(hash_of(program.names[field.name]), hash_of(program.names[was])));
  }
  return hash;
}

void note_type(Speller& speller, const Draft& draft, Notes& notes) {
  const Program& program = speller.program;
  const TypeId type = draft.item.type;
  const PieceKey own = key_of_type(speller, type);
  notes.contract = combined(hash_of(draft.definition), draft.is_packed ? 1 : 0);
  if (program.types[type].kind == declare::TypeKind::trait) {
    note_trait(speller, type, notes);
    return;
  }
  Keys contained;
  for (const TypeId part : lower::generated_parts_of(program, type)) {
    notes.contract = combined(notes.contract, hash_of(speller.mangler.words_of(part)));
    add_layout_keys(program, speller.mangler, part, contained);
    link_to_reached(speller, own, part, notes);
  }
  const Nominal* nominal = nominal_of(program, type);
  if (nominal != nullptr && nominal->kind == Nominal::Kind::union_)
    contained.push_back(key_of_type(speller, program.nominals[nominal->kind_enum].self_type));
  for (const PieceKey key : contained) notes.links.push_back({own, key, Link::Kind::contains});
  if (nominal == nullptr) return;
  if (nominal->imported == nullptr) notes.contract += exchanges_of(program, *nominal);
  if (nominal->base != TypeId::none) {
    const PieceKey base = key_of_type(speller, base_of(program, type));
    notes.links.insert(notes.links.end(), {{base, own, Link::Kind::leads_to}, {base, own, Link::Kind::runs}});
  }
  notes.is_held = nominal->is_polymorphic;
  if (!nominal->is_polymorphic) return;
  notes.subject = type_code(program, speller.mangler, type);
  if (!nominal->generics.empty()) notes.held.push_back(origin_of(program, speller.mangler, draft.item));
}

void note_table(Speller& speller, Item item, Notes& notes) {
  const llvm::ArrayRef<TypeId> pair = item.args(speller.program);
  const PieceKey trait = key_of_type(speller, pair[1]);
  link_to_reached(speller, trait, pair[0], notes);
  notes.links.push_back({trait, speller.mangler.key_of(item), Link::Kind::runs});
  notes.links.push_back({speller.mangler.key_of(item), trait, Link::Kind::leads_to});
  notes.is_held = true;
  notes.subject = type_code(speller.program, speller.mangler, item.type);
  notes.held.push_back(origin_of(speller.program, speller.mangler, item));
}

void note_static(Speller& speller, Item item, Notes& notes) {
  const declare::Static& declared = speller.program.statics[item.static_id()];
  notes.contract = combined(hash_of(speller.mangler.words_of(declared.type)), declared.is_thread_local ? 1 : 0);
  notes.is_thread_local = declared.is_thread_local;
  notes.is_synchronised = declared.is_synchronised;
  link_to_reached(speller, speller.mangler.key_of(item), declared.type, notes);
}

// The host was compiled for the signature, and may keep what it is given.
void note_export(Speller& speller, Item item, Notes& notes) {
  const lower::Signature signature = signature_of(speller.program, item);
  Keys keys;
  add_reached_keys(speller.program, speller.mangler, signature.result, keys);
  for (const lower::Signature::Parameter& parameter : signature.parameters)
    add_reached_keys(speller.program, speller.mangler, parameter.type, keys);
  for (const PieceKey key : keys) notes.needs.push_back({.key = key, .line = notes.line, .kind = Need::Kind::exposed});
  notes.is_exported = notes.is_held = true;
}

}  // namespace

StdItems::StdItems(const Program& program)
    : binary_heap(find_in_std(program, program.nominals, "BinaryHeap")),
      deque(find_in_std(program, program.nominals, "Deque")),
      hash_map(find_in_std(program, program.nominals, "HashMap")),
      map_entry(find_in_std(program, program.nominals, "MapEntry")),
      natural_order(find_in_std(program, program.nominals, "NaturalOrder")),
      rc_block(find_in_std(program, program.nominals, "RcBlock")),
      typed_value(find_in_std(program, program.nominals, "TypedValue")),
      drop_rc_value(find_in_std(program, program.functions, "drop_rc_value")),
      drop_typed_value(find_in_std(program, program.functions, "drop_typed_value")),
      make_heap(find_in_std(program, program.functions, "make_heap")),
      sync(function_of_hot(program, "sync")),
      sync_with(function_of_hot(program, "sync_with")),
      table_hash(find_in_std(program, program.functions, "table_hash")) {}

Item StdItems::heap_maker(const Program& program, TypeId heap) const {
  const TypeId element = program.types[heap].args.front();
  return Item::of(program, ItemKind::function, make_heap, {element, program.types.nominal(natural_order, element)});
}

NoteTaker::NoteTaker(const Emission& emission)
    : of_std_(emission.program), ties_(emission.program, emission.lowering.bodies) {}

void NoteTaker::note_container(Speller& speller, TypeId type, Notes& notes) const {
  const Program& program = speller.program;
  if (nominal_of(program, type) == nullptr) return;
  const declare::Type& shape = program.types[type];
  const auto is_ordered_by = [&](Item function) {
    notes.links.push_back({key_of_type(speller, type), speller.mangler.key_of(function), Link::Kind::decides});
  };
  if (shape.nominal() == of_std_.hash_map) {
    is_ordered_by(Item::of(program, ItemKind::function, of_std_.table_hash, shape.args.front()));
    const FunctionId find = find_member(program, type, program.names.intern("find")).function();
    is_ordered_by(Item::of(program, ItemKind::function, find, shape.args));
  }
  if (shape.nominal() != of_std_.binary_heap) return;
  const FunctionId push = find_member(program, type, program.names.intern("push")).function();
  is_ordered_by(Item::of(program, ItemKind::function, push, shape.args));
  is_ordered_by(of_std_.heap_maker(program, type));
}

void NoteTaker::note_function(Speller& speller, Item item, Notes& notes) const {
  const Program& program = speller.program;
  const FunctionId id = item.function();
  const declare::Function& function = program.functions[id];
  const Hash clauses = function.clauses == declare::ClausesId::none
                           ? 0
                           : hash_of(clauses_key(program, program.clauses[function.clauses]));
  notes.clauses = clauses + (function.is_main_thread ? 1 : 0);
  notes.contract += (function.has_c_linkage ? 1 : 0) + (function.is_virtual ? 2 : 0);
  if (item.kind != ItemKind::function) return;
  notes.is_virtual = function.is_virtual;
  notes.is_sync = id == of_std_.sync || id == of_std_.sync_with;
  if (function.is_exported) note_export(speller, item, notes);

  if (id == of_std_.sync_with || id == of_std_.drop_rc_value || id == of_std_.drop_typed_value) {
    notes.subject = type_code(program, speller.mangler, item.args(program).front());
    link_to_reached(speller, speller.mangler.key_of(item), item.args(program).front(), notes);
  }
  if (id == of_std_.drop_typed_value) {
    link_to_reached(speller, key_of_type(speller, program.nominals[of_std_.typed_value].self_type),
                    item.args(program).front(), notes);
  }
  if (function.module == ModuleId::std || !function.has_body) return;
  const syntax::Tree& tree = program.trees[function.file];
  const auto written = tree.try_as<syntax::Function>(function.node);
  notes.text = hash_of(program.sources.text_of(tree.span(written ? written->body : function.node)));
  Diagnostics repeated;
  ties::Summary summary = ties_.check(id, std::nullopt, repeated);
  notes.summary_topics = summary.topics;
  notes.summary = std::move(summary.records);
}

Notes NoteTaker::take(Speller& speller, const Draft& draft, const ir::Definition& definition) const {
  const Program& program = speller.program;
  const Item item = draft.item;
  const declare::Declaration* declaration = speller.mangler.owner_of(item);
  Notes notes;
  notes.kind = item.kind;
  if (item.kind == ItemKind::type_name || draft.form == Form::passthrough) return notes;
  notes.symbol = symbol_of(speller, draft);
  notes.name = shown_name(program, item, declaration);
  // Only a function's place is kept up to date: nothing else is written again merely because it has moved.
  if (definition.position != 0) {
    const SourceFile& file = program.sources.file_of({definition.position, definition.position});
    notes.path = file.paths().shown;
    notes.line = file.line(definition.position);
  }

  notes.contract = contract_of_signature(speller, item);
  switch (item.kind) {
    case ItemKind::type:
      note_type(speller, draft, notes);
      note_container(speller, item.type, notes);
      break;
    case ItemKind::table: note_table(speller, item, notes); break;
    case ItemKind::static_storage: note_static(speller, item, notes); break;
    case ItemKind::function:
    case ItemKind::function_thunk:
    case ItemKind::table_thunk: note_function(speller, item, notes); break;
    default: break;
  }
  find_needs(speller, of_std_, definition, notes);
  return notes;
}

}  // namespace dz::emit
