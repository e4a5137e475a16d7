#include "frontend/emit/type_keys.h"

#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/shapes.h"

namespace dz::emit {
namespace {

using declare::TypeKind;

struct CodedType {
  uint64_t length;
  PieceKey declaration;
  uint16_t argument_count;
  TypeKind kind;
  bool is_mut;
  bool is_const;
  bool is_closure;
  bool is_fallible;
  bool has_clauses;
};

PieceKey key_of_type(Mangler& mangler, TypeId type) { return mangler.key_of(Item::of_type(ItemKind::type, type)); }

TypeId declared_trait(const Program& program, declare::TraitId trait) {
  return program.types.trait(trait,
                             own_arguments(program, llvm::ArrayRef(program.traits[trait].generics).drop_front()));
}

void add_keys(const Program& program, Mangler& mangler, TypeId type, bool follows_addresses, Keys& keys) {
  if (type <= TypeId::const_text) return;
  const declare::Type& shape = program.types[type];
  const declare::Nominal* nominal = nominal_of(program, type);
  switch (shape.kind) {
    case TypeKind::nominal:
      if (nominal->imported != nullptr || lower::is_runtime_type(program, type)) return;
      [[fallthrough]];
    case TypeKind::tuple:
    case TypeKind::trait: keys.push_back(key_of_type(mangler, type)); return;
    case TypeKind::function:
      if (follows_addresses && !shape.is_closure) keys.push_back(key_of_function_type(program, mangler, type));
      return;
    default:
      if (shape.is_address() && !follows_addresses) return;
      for (const TypeId part : shape.args) add_keys(program, mangler, part, follows_addresses, keys);
  }
}

void write_code(const Program& program, Mangler& mangler, TypeId type, ByteWriter& out) {
  out.put(std::min(type, TypeId{index_of(TypeId::const_text) + 1}));
  if (type <= TypeId::const_text) return;
  const declare::Type& shape = program.types[type];
  PieceKey declaration = PieceKey::none;
  if (shape.kind == TypeKind::nominal) declaration = key_of_type(mangler, nominal_of(program, type)->self_type);
  if (shape.kind == TypeKind::trait) declaration = key_of_type(mangler, declared_trait(program, shape.trait()));
  out.put(CodedType{shape.length, declaration, static_cast<uint16_t>(shape.args.size()), shape.kind, shape.is_mut,
                    shape.is_const, shape.is_closure, shape.is_fallible,
                    shape.kind == TypeKind::function && shape.clauses() != declare::ClausesId::none});
  for (const TypeId part : shape.args) write_code(program, mangler, part, out);
}

bool can_take(const Program& program, llvm::ArrayRef<declare::GenericId> generics, llvm::ArrayRef<TypeId> args) {
  const auto fits = [&](declare::GenericId id, TypeId arg) {
    const declare::Generic& generic = program.generics[id];
    const auto is_met = [&](TypeId bound) { return implements(program, arg, substitute(program, bound, args)); };
    return (generic.is_view || generic.of_trait || !is_view(program, arg)) && llvm::all_of(generic.bounds, is_met);
  };
  return std::ranges::equal(generics, args, fits);
}

}  // namespace

void add_layout_keys(const Program& program, Mangler& mangler, TypeId type, Keys& keys) {
  add_keys(program, mangler, type, false, keys);
}

void add_reached_keys(const Program& program, Mangler& mangler, TypeId type, Keys& keys) {
  add_keys(program, mangler, type, true, keys);
}

PieceKey key_of_function_type(const Program& program, Mangler& mangler, TypeId type) {
  const declare::Type& shape = program.types[type];
  return piece_key(
      hash_of(mangler.words_of(program.types.function(shape.parameters(), shape.result(), shape.is_fallible, false))));
}

std::string type_code(const Program& program, Mangler& mangler, TypeId type) {
  std::string code;
  ByteWriter out(code);
  write_code(program, mangler, type, out);
  return code;
}

Origin origin_of(const Program& program, Mangler& mangler, Item item) {
  const bool is_function = item.declaration != no_index;
  return {mangler.key_of(item), item.kind,
          is_function ? program.names[program.functions[item.function()].name].str() : "",
          type_code(program, mangler, item.type)};
}

TypeDecoder::TypeDecoder(const Program& program, Mangler& mangler) : program_(program), mangler_(mangler) {
  for (const declare::Nominal& nominal : program.nominals)
    declared_[key_of_type(mangler, nominal.self_type)] = nominal.self_type;
  for (const declare::TraitId trait : program.traits.ids()) {
    const TypeId type = declared_trait(program, trait);
    declared_[key_of_type(mangler, type)] = type;
  }
}

std::optional<TypeId> TypeDecoder::decode(llvm::StringRef code) const {
  ByteReader in(code);
  return decode(in);
}

std::optional<Item> TypeDecoder::find(const Origin& origin) const {
  const std::optional<TypeId> type = decode(origin.type);
  if (!type) return std::nullopt;
  const llvm::ArrayRef<TypeId> args = program_.types[*type].args;
  if (origin.kind == ItemKind::table && !implements(program_, args[0], args[1])) return std::nullopt;
  if (origin.name.empty()) return Item::of_type(origin.kind, *type);
  const NameId name = program_.names.intern(origin.name);
  for (const FunctionId id : program_.functions.ids()) {
    const declare::Function& function = program_.functions[id];
    if (function.name != name || !function.has_body || !can_take(program_, function.generics, args)) continue;
    if (const Item item = Item::of(program_, origin.kind, id, args); mangler_.key_of(item) == origin.key) return item;
  }
  return std::nullopt;
}

std::optional<TypeId> TypeDecoder::decode(ByteReader& in) const {
  if (const auto built_in = in.get<TypeId>(); built_in <= TypeId::const_text) return built_in;
  const auto coded = in.get<CodedType>();
  if (coded.has_clauses) return std::nullopt;
  declare::TypeList args;
  while (args.size() < coded.argument_count) {
    const std::optional<TypeId> part = decode(in);
    if (!part) return std::nullopt;
    args.push_back(*part);
  }
  declare::Type shape{.kind = coded.kind,
                      .is_mut = coded.is_mut,
                      .is_const = coded.is_const,
                      .is_closure = coded.is_closure,
                      .is_fallible = coded.is_fallible,
                      .length = coded.length,
                      .args = args};
  if (coded.declaration != PieceKey::none) {
    const auto found = declared_.find(coded.declaration);
    if (found == declared_.end()) return std::nullopt;
    const declare::Type& declared = program_.types[found->second];
    if (declared.kind != coded.kind || declared.args.size() != args.size()) return std::nullopt;
    const declare::Nominal* nominal = nominal_of(program_, found->second);
    if (nominal != nullptr && !can_take(program_, nominal->generics, args)) return std::nullopt;
    shape.declaration = declared.declaration;
  }
  return program_.types.intern(shape);
}

}  // namespace dz::emit
