#include "frontend/lower/item.h"

#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"

namespace dz::lower {
namespace {

Signature function_signature(const Program& program, Item item) {
  const declare::Function& function = program.functions[item.function()];
  const llvm::ArrayRef<TypeId> args = item.args(program);
  Signature signature;
  if (item.kind == ItemKind::function && is_member(function)) {
    signature.member_of = substitute(program, program.nominals[function.owner].self_type, args);
    signature.has_this = function.has_receiver || function.is_constructor;
  }
  if (function.is_constructor) {
    signature.parameters.push_back({NameId::self, program.types.reference(signature.member_of, true)});
  } else {
    signature.result = returned_type(program, substitute(program, function.result, args), function.is_fallible);
  }
  const syntax::Expansions& expansions = program.trees[function.file].expansions;
  for (const declare::Parameter& parameter : function.parameters) {
    NameId name = expansions.plain(parameter.name);
    // A template's parameter and a captured one may be spelt alike.
    const auto is_taken = [&](const Signature::Parameter& earlier) { return earlier.name == name; };
    if ((!expansions.aliases.empty() || function.imported != nullptr) && llvm::any_of(signature.parameters, is_taken))
      name = NameId::none;
    signature.parameters.push_back({name, substitute(program, parameter.type, args)});
  }
  if (item.kind == ItemKind::table_thunk) signature.parameters[0].type = program.types.pointer(TypeId::void_, true);
  signature.is_fallible = function.is_fallible;
  if (function.is_fallible) signature.parameters.push_back({NameId::none, error_slot_type(program)});
  return signature;
}

Signature special_member_signature(const Program& program, Item item) {
  Signature signature{.member_of = item.type, .has_this = true, .parameters = {}};
  signature.parameters.push_back({NameId::self, program.types.reference(item.type, true)});
  if (item.kind != ItemKind::destructor) {
    signature.parameters.push_back({NameId::none, program.types.reference(item.type, item.kind == ItemKind::mover)});
  }
  return signature;
}

Signature returning(TypeId result) { return {.parameters = {}, .result = result}; }

}  // namespace

const declare::Declaration* declaration_of(const Program& program, Item item) {
  switch (item.kind) {
    case ItemKind::function:
    case ItemKind::method_name:
    case ItemKind::function_thunk:
    case ItemKind::table_thunk: return &program.functions[item.function()];
    case ItemKind::constant: return &program.constants[item.constant()];
    case ItemKind::static_storage:
    case ItemKind::static_builder:
    case ItemKind::static_access: return &program.statics[item.static_id()];
    case ItemKind::table: return &program.traits[program.types[item.args(program)[1]].trait()];
    case ItemKind::library:
    case ItemKind::macro:
    case ItemKind::initializer:
    case ItemKind::entry:
    case ItemKind::drop_thread_statics:
    case ItemKind::type_entry:
    case ItemKind::type_table_name:
    case ItemKind::type_table:
    case ItemKind::concurrency:
    case ItemKind::drop_statics: return nullptr;
    default: {
      const declare::Type& type = program.types[item.type];
      if (type.kind == declare::TypeKind::trait) return &program.traits[type.trait()];
      return nominal_of(program, item.type);
    }
  }
}

Signature signature_of(const Program& program, Item item) {
  switch (item.kind) {
    case ItemKind::function:
    case ItemKind::function_thunk:
    case ItemKind::table_thunk: return function_signature(program, item);
    case ItemKind::destructor:
    case ItemKind::mover:
    case ItemKind::copier: return special_member_signature(program, item);
    case ItemKind::default_value:
    case ItemKind::husk_value: return returning(item.type);
    case ItemKind::initializer:
      return returning(substitute(program, program.initializers[item.initializer()].type, item.args(program)));
    case ItemKind::static_access: return returning(program.types.pointer(program.statics[item.static_id()].type, true));
    case ItemKind::static_builder:
      return {.parameters = {
                  {program.names.intern("place"), program.types.pointer(program.statics[item.static_id()].type, true)},
                  {program.names.intern("is_reset"), TypeId::bool_}}};
    case ItemKind::entry: return returning(TypeId::i32);
    default: return {};
  }
}

TypeId returned_type(const Program& program, TypeId result, bool is_fallible) {
  if (!is_fallible) return result;
  return result == TypeId::void_ ? TypeId::bool_ : program.types.optional(result);
}

TypeId error_slot_type(const Program& program) {
  return program.types.pointer(program.nominals[program.lang.error].self_type, true);
}

size_t constructor_index(const Program& program, Item constructor) {
  const std::vector<FunctionId>& all = program.nominals[program.functions[constructor.function()].owner].constructors;
  return llvm::find(all, constructor.function()) - all.begin();
}

llvm::SmallVector<FunctionId, 8> table_methods(const Program& program, TypeId trait) {
  const declare::TraitId id = program.types[trait].trait();
  llvm::SmallVector<FunctionId, 8> methods;
  if (id == program.lang.drop) return methods;  // `drop` cannot be called by name
  for (const FunctionId method : program.traits[id].methods) {
    if (is_object_method(program, program.functions[method])) methods.push_back(method);
  }
  return methods;
}

Item table_thunk(const Program& program, FunctionId method, TypeId self, TypeId trait) {
  TypeList args{self};
  llvm::append_range(args, program.types[trait].args);
  return Item::of(program, ItemKind::table_thunk, method, args);
}

}  // namespace dz::lower
