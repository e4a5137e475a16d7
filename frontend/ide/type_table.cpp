#include "frontend/ide/type_table.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/type_queries.h"

namespace dz::ide {
namespace {

using declare::TypeKind;

llvm::StringRef form_name(const declare::Program& program, declare::TypeId id) {
  switch (program.types[id].kind) {
    case TypeKind::slice: return "slice";
    case TypeKind::trait: return "trait";
    case TypeKind::reference: return "reference";
    case TypeKind::pointer: return "pointer";
    case TypeKind::array: return "array";
    case TypeKind::tuple: return "tuple";
    case TypeKind::optional: return "optional";
    case TypeKind::range: return "range";
    case TypeKind::function: return "function";
    case TypeKind::nominal: return is_enum(program, id) ? "enum" : is_union(program, id) ? "union" : "struct";
    case TypeKind::parameter: return "parameter";
    case TypeKind::projection: return "projection";
    default: return "primitive";
  }
}

std::vector<llvm::StringRef> modifiers_of(const declare::Type& type) {
  std::vector<llvm::StringRef> modifiers;
  if (type.is_const) modifiers.emplace_back("const");
  if (type.is_mut) modifiers.emplace_back("mut");
  if (type.is_closure) modifiers.emplace_back("view");
  if (type.is_fallible) modifiers.emplace_back("fallible");
  return modifiers;
}

// Marks the next place where the target's name is a whole word. There is none in the part of a long type that is cut.
void mark_next(Spelling& spelling, const ItemName& target) {
  const llvm::StringRef text = spelling.text;
  const auto is_in_word = [&](size_t at) {
    return at < text.size() && (llvm::isAlnum(text[at]) || text[at] == '_' || !llvm::isASCII(text[at]));
  };
  const size_t from = spelling.words.empty() ? 0 : spelling.words.back().begin + spelling.words.back().size;
  for (size_t at = text.find(target.name, from); at != llvm::StringRef::npos; at = text.find(target.name, at + 1)) {
    if (is_in_word(at - 1) || is_in_word(at + target.name.size())) continue;
    spelling.words.push_back({at, target.name.size(), Spelling::Word::Role::type_name, target});
    return;
  }
}

}  // namespace

const declare::Declaration* declaration_of(const declare::Program& program, declare::TypeId id) {
  if (program.types[id].kind == TypeKind::trait) return &program.traits[program.types[id].trait()];
  const declare::Nominal* nominal = nominal_of(program, id);
  const bool is_made_up = nominal != nullptr && nominal->parent_union != declare::NominalId::none;
  return is_made_up ? &program.nominals[nominal->parent_union] : nominal;
}

TypeIndex TypeTable::add(declare::TypeId id) {
  if (id == declare::TypeId::none) return TypeIndex::none;
  if (const auto known = indices_.find(id); known != indices_.end()) return known->second;
  const declare::Type& source = program_.types[id];
  Type type{.kind = form_name(program_, id),
            .spelling = {type_name(program_, id), {}},
            .declaration = {},
            .modifiers = modifiers_of(source),
            .arguments = add(source.args),
            .length = source.length};

  // A type is spelt with its own name first, and then those in its arguments, in order.
  if (const declare::Declaration* declaration = declaration_of(program_, id)) {
    type.declaration = {declaration->module, program_.names[declaration->name].str()};
    mark_next(type.spelling, type.declaration);
  }
  for (const TypeIndex argument : type.arguments) {
    for (const Spelling::Word& word : types_[argument].spelling.words) mark_next(type.spelling, word.target);
  }
  return indices_[id] = types_.add(std::move(type));
}

std::vector<TypeIndex> TypeTable::add(llvm::ArrayRef<declare::TypeId> ids) {
  std::vector<TypeIndex> indices;
  for (const declare::TypeId id : ids) indices.push_back(add(id));
  return indices;
}

}  // namespace dz::ide
