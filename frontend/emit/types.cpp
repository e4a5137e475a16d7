// The definitions of structs, unions, enums, tuples and trait tables.
//
// A type's text has no `#line` and names no ordinary method, so editing a body or adding a method leaves it unchanged.
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/body.h"
#include "frontend/emit/draft.h"

namespace dz::emit {
namespace {

using declare::Nominal;

void add_member(std::string& text, std::initializer_list<llvm::StringRef> parts) {
  text += "    ";
  append(text, parts);
  text += '\n';
}

// Unlike `alignas`, it may ask for less than a type has anyway.
std::string alignment_prefix(uint32_t bytes) {
  return bytes == 0 ? "" : concat({"DZ_ALIGNED(", std::to_string(bytes), ") "});
}

std::string write_enum(Speller& speller, const Nominal& nominal, llvm::StringRef name) {
  std::string text = concat({"enum class ", name, " : ", speller.type(nominal.backing), " {\n"});
  uint64_t next = 0;
  for (const declare::Variant& variant : nominal.variants) {
    // C++ does not count on from the greatest value of 64 bits.
    const bool wraps =
        &variant != &nominal.variants.front() && next == (declare::is_signed(nominal.backing) ? uint64_t{1} << 63U : 0);
    const std::string value =
        variant.value == next && !wraps ? "" : " = " + integer_literal(nominal.backing, variant.value).str();
    add_member(text, {speller.mangler.identifier_of(variant.name), value, ","});
    next = variant.value + 1;
  }
  return text + "};\n";
}

void write_table(Speller& speller, TypeId trait, std::string& text) {
  const Program& program = speller.program;
  add_member(text, {"uint64_t dz_id;"});
  for (const auto [i, super] : llvm::enumerate(supertraits_of(program, trait, trait))) {
    add_member(text, {"const ", speller.type(super), "* dz_super", std::to_string(i), ";"});
  }
  for (const FunctionId id : lower::table_methods(program, trait)) {
    const lower::Signature signature = signature_of(program, lower::table_thunk(program, id, trait, trait));
    std::string parameters;
    for (const auto& parameter : signature.parameters)
      append(parameters, {parameters.empty() ? "" : ", ", speller.type(parameter.type)});
    const llvm::StringRef name =
        speller.mangler.member_of(program.traits[program.types[trait].trait()], program.functions[id].name);
    add_member(text, {speller.type(signature.result), " (*", name, ")(", parameters, ");"});
  }
  add_member(text, {"void (*dz_drop)(void*);"});
}

struct Parameter {
  std::string declaration;
  std::string forwarded;
};

Parameter parameter(Speller& speller, TypeId type, llvm::StringRef name) {
  if (speller.shapes.is_trivial(type)) return {concat({speller.type(type), " ", name}), name.str()};
  return {concat({speller.type(type), "&& ", name}), concat({"dz::move(", name, ")"})};
}

llvm::StringRef constructor_prefix(Speller& speller, TypeId type) {
  return speller.shapes.is_trivial(type) ? "DZ_HELPER constexpr " : "DZ_HELPER ";
}

// The constructor that a literal calls. It takes every field, the bases' too.
void write_fields_constructor(Speller& speller, TypeId type, llvm::StringRef name, std::string& text) {
  const Program& program = speller.program;
  const TypeId base = base_of(program, type);
  std::string parameters = "dz::Fields";
  std::string base_arguments = base != TypeId::none && speller.shapes.is_class(base) ? "dz::Fields{}" : "";
  std::string initializers;
  const auto add = [&](const Parameter& field, llvm::StringRef member, bool is_own) {
    append(parameters, {", ", field.declaration});
    if (is_own) {
      append(initializers, {", ", member, "(", field.forwarded, ")"});
    } else {
      append(base_arguments, {base_arguments.empty() ? "" : ", ", field.forwarded});
    }
  };
  if (const TypeId root = lower::allocator_root(program, type); root != TypeId::none) {
    add({"const void* dz_table", "dz_table"}, "dz_table", root == type);
  }
  for (const declare::FieldPlace& field : all_fields(program, type)) {
    const llvm::StringRef member = speller.field(field.owner, field.index);
    add(parameter(speller, field_type(program, field.owner, field.index), member), member, field.owner == type);
  }
  if (base != TypeId::none) initializers = concat({", ", speller.type(base), "{", base_arguments, "}", initializers});
  if (!initializers.empty()) initializers.replace(0, 1, "\n        :");
  add_member(text, {constructor_prefix(speller, type), name, "(", parameters, ")", initializers, " {}"});
}

// Where the variant is known, as it is after a move, nothing is left of this.
void write_union_destructor(Speller& speller, TypeId type, llvm::StringRef name, std::string& text) {
  const TypeId kind = speller.program.nominals[nominal_of(speller.program, type)->kind_enum].self_type;
  constexpr size_t most_tests = 8;
  llvm::SmallVector<std::string, most_tests> tests;
  for (const auto [i, payload] : llvm::enumerate(lower::generated_parts_of(speller.program, type))) {
    if (tests.size() < most_tests && speller.shapes.is_trivial(payload))
      tests.push_back(concat({"kind != ", speller.enumerator(kind, i)}));
  }
  const std::string guard = tests.empty() ? "" : concat({"if (", llvm::join(tests, " && "), ") "});
  add_member(text, {"DZ_HELPER ~", name, "() { ", guard, "dz_drop(); }"});
  add_member(text, {"void dz_drop();"});
}

void write_special_members(Speller& speller, TypeId type, llvm::StringRef name, std::string& text) {
  lower::Shapes& shapes = speller.shapes;
  const Nominal& nominal = *nominal_of(speller.program, type);
  if (shapes.is_trivial(type)) {
    add_member(text, {name, "() = default;"});
    return;
  }
  if (!shapes.has_destructor(type) && !shapes.has_mover(type) && nominal.clone == declare::ImplId::none) return;
  add_member(text, {shapes.has_mover(type) ? "inline " : "", name, "(", name, "&&) noexcept",
                    shapes.has_mover(type) ? ";" : " = default;"});
  const char* const copy = shapes.has_copier(type)               ? ";"
                           : is_cloneable(speller.program, type) ? " = default;"
                                                                 : " = delete;";
  add_member(text, {name, "(const ", name, "&)", copy});
  if (is_union(speller.program, type)) {
    write_union_destructor(speller, type, name, text);
    return;
  }
  if (shapes.has_destructor(type)) add_member(text, {nominal.is_polymorphic ? "virtual ~" : "~", name, "();"});
  // A virtual destructor names this, though nothing is ever deleted. The global one would need the C++ library.
  if (nominal.is_polymorphic) add_member(text, {"static void operator delete(void*) {}"});
}

void write_struct(Speller& speller, TypeId type, llvm::StringRef name, std::string& text) {
  const Program& program = speller.program;
  const Nominal* nominal = nominal_of(program, type);
  const bool has_base = nominal != nullptr && nominal->base != TypeId::none;
  if (nominal != nullptr && nominal->allocator != declare::ImplId::none) add_member(text, {"const void* dz_table;"});
  const lower::TypeList parts = lower::generated_parts_of(program, type);
  for (const auto [i, field] : llvm::enumerate(llvm::ArrayRef(parts).drop_front(has_base ? 1 : 0))) {
    add_member(text, {alignment_prefix(nominal == nullptr ? 0 : nominal->fields[i].alignment), speller.type(field), " ",
                      speller.field(type, i), ";"});
  }
  if (!speller.shapes.is_class(type)) return;
  if (!parts.empty()) text += '\n';
  write_fields_constructor(speller, type, name, text);
  write_special_members(speller, type, name, text);
  for (const FunctionId id : nominal->functions) {
    if (!program.functions[id].is_virtual) continue;
    const Item method = Item::of(program, ItemKind::function, id, program.types[type].args);
    const lower::Signature signature = signature_of(program, method);
    for (const auto& each : signature.parameters) speller.hide(each.name);
    add_member(text, {member_declaration(speller, method, signature), ";"});
  }
}

void write_union(Speller& speller, TypeId type, llvm::StringRef name, std::string& text) {
  const TypeId kind = speller.program.nominals[nominal_of(speller.program, type)->kind_enum].self_type;
  const lower::TypeList payloads = lower::generated_parts_of(speller.program, type);
  add_member(text, {speller.type(kind), " kind;"});
  add_member(text, {"union {"});
  for (const auto [i, payload] : llvm::enumerate(payloads))
    add_member(text, {"    ", speller.type(payload), " ", speller.variant(type, i), ";"});
  add_member(text, {"};\n"});
  for (const auto [i, payload] : llvm::enumerate(payloads)) {
    const Parameter value = parameter(speller, payload, "dz_payload");
    add_member(text, {constructor_prefix(speller, type), "explicit ", name, "(", value.declaration, ") : kind(",
                      speller.enumerator(kind, i), "), ", speller.variant(type, i), "(", value.forwarded, ") {}"});
  }
  write_special_members(speller, type, name, text);
}

}  // namespace

void write_type(Speller& speller, Draft& piece) {
  const TypeId type = piece.item.type;
  const Nominal* nominal = nominal_of(speller.program, type);
  piece.form = is_enum(speller.program, type) ? Form::enumeration : Form::structure;
  if (piece.form == Form::enumeration) {
    piece.definition = write_enum(speller, *nominal, piece.name);
    return;
  }
  const bool has_base = nominal != nullptr && nominal->base != TypeId::none;
  piece.is_packed = nominal != nullptr && nominal->is_packed;
  piece.definition = concat({"struct ", alignment_prefix(nominal == nullptr ? 0 : nominal->alignment), piece.name,
                             has_base ? " : " + speller.type(base_of(speller.program, type)) : "", " {\n"});
  if (speller.program.types[type].kind == declare::TypeKind::trait) {
    write_table(speller, type, piece.definition);
  } else {
    if (!is_relocatable(speller.program, type)) add_member(piece.definition, {"using dz_holds_class = void;"});
    (is_union(speller.program, type) ? write_union : write_struct)(speller, type, piece.name, piece.definition);
  }
}

}  // namespace dz::emit
