#include "frontend/emit/speller.h"

#include <llvm/Support/ErrorHandling.h>

#include <array>

#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/body.h"
#include "frontend/emit/concat.h"
#include "frontend/emit/identifiers.h"

namespace dz::emit {

using declare::TypeKind;
using lower::AddressForm;

void Speller::enter(ModuleId module, TypeId inside) {
  module_ = module;
  variables_.clear();
  if (std::exchange(inside_, inside) == inside) return;
  members_.clear();
  if (inside == TypeId::none) return;
  const declare::Type& shape = program.types[inside];
  if (shape.kind == TypeKind::trait) {
    for (const FunctionId id : program.traits[shape.trait()].methods) members_.insert(program.functions[id].name);
  }
  for (TypeId type = inside; type != TypeId::none && nominal_of(program, type) != nullptr;
       type = base_of(program, type)) {
    const declare::Nominal& nominal = *nominal_of(program, type);
    if (type != inside) members_.insert(nominal.name);
    for (const declare::Field& field : nominal.fields) members_.insert(field.name);
    for (const declare::Variant& variant : nominal.variants) members_.insert(variant.name);
    for (const FunctionId id : nominal.functions) members_.insert(program.functions[id].name);
  }
}

std::string Speller::qualified(Item item, bool may_be_bare) {
  const declare::Declaration* owner = mangler.owner_of(item);
  const llvm::StringRef name = mangler.name_of(item);
  if (owner == nullptr) return concat({"dz::", name});
  const bool is_hidden = (variables_.contains(owner->name) || members_.contains(owner->name)) &&
                         name == mangler.identifier_of(owner->name);
  if (may_be_bare && owner->module == module_ && !is_hidden) return name.str();
  return concat({emission.namespaces.modules[owner->module].qualifier, name});
}

std::string Speller::type(TypeId type) {
  static constexpr std::array built_in{"void",     "void",     "void",    "bool",      "char32_t", "int8_t",
                                       "int16_t",  "int32_t",  "int64_t", "ptrdiff_t", "uint8_t",  "uint16_t",
                                       "uint32_t", "uint64_t", "size_t",  "float",     "double"};
  static_assert(built_in.size() == index_of(TypeId::f64) + 1);
  if (type <= TypeId::f64) return built_in[index_of(type)];
  const declare::Type& shape = program.types[type];
  switch (shape.kind) {
    case TypeKind::reference:
    case TypeKind::pointer: return address_type(type);
    case TypeKind::array:
      return concat({"dz::Array<", this->type(shape.inner()), ", ", std::to_string(shape.length), ">"});
    case TypeKind::optional:
      return concat({shapes.is_trivial(type) ? "dz::Optional<" : "dz::Maybe<", this->type(shape.inner()), ">"});
    case TypeKind::range: return concat({"dz::Range<", this->type(shape.inner()), ">"});
    case TypeKind::function: return function_type(shape);
    case TypeKind::nominal:
      if (lower::is_runtime_type(program, type)) return concat({"dz::", mangler.name_of(type)});
      if (const foreign::Type* imported = program.nominals[shape.nominal()].imported) return imported->spelling;
      [[fallthrough]];
    case TypeKind::tuple:
    case TypeKind::trait: return qualified(Item::of_type(ItemKind::type, type), true);
    default: llvm::reportFatalInternalError("the type `" + llvm::Twine(type_name(program, type)) + "` has no C++ form");
  }
}

std::string Speller::const_type(TypeId type) {
  const std::string spelled = this->type(type);
  return spelled.back() == '*' ? spelled + " const" : "const " + spelled;
}

std::string Speller::address_type(TypeId type) {
  const declare::Type& shape = program.types[type];
  const auto target = [&](TypeId inner) { return shape.is_mut ? this->type(inner) : const_type(inner); };
  switch (lower::address_form(program, type)) {
    case AddressForm::thin: return shape.inner() == TypeId::cstr ? "const char*" : target(shape.inner()) + '*';
    case AddressForm::text: return "dz::Str";
    case AddressForm::slice: return concat({"dz::Slice<", target(program.types[shape.inner()].inner()), ">"});
    case AddressForm::object: return concat({"dz::Object<", this->type(shape.inner()), ">"});
    case AddressForm::allocator: return "void*";
  }
  llvm_unreachable("unknown address form");
}

std::string Speller::function_type(const declare::Type& type) {
  std::string parameters;
  for (const TypeId parameter : type.parameters()) append(parameters, {", ", this->type(parameter)});
  if (type.is_fallible) parameters += ", dz::Error*";
  const std::string result = this->type(lower::returned_type(program, type.result(), type.is_fallible));
  if (type.is_closure) return concat({"dz::Closure<", result, parameters, ">"});
  return concat({"dz::Fn<", result, "(", llvm::StringRef(parameters).substr(2), ")>"});
}

// Whether argument-dependent look-up on the type stays in this module's namespace.
bool Speller::is_of_this_module(TypeId type) const {
  const declare::Type& shape = program.types[type];
  if (shape.is_address())
    return lower::address_form(program, type) == AddressForm::thin && is_of_this_module(shape.inner());
  const declare::Nominal* nominal = nominal_of(program, type);
  if (nominal == nullptr) return type <= TypeId::cstr;
  return nominal->imported == nullptr && nominal->module == module_ && nominal->base == TypeId::none &&
         !lower::is_runtime_type(program, type);
}

std::string Speller::item(Item item) {
  if (item.kind != ItemKind::function) return qualified(item, true);
  const declare::Function& function = program.functions[item.function()];
  const llvm::ArrayRef<TypeId> args = item.args(program);
  if (lower::is_member(function)) {
    return concat(
        {type(substitute(program, program.nominals[function.owner].self_type, args)), "::", mangler.name_of(item)});
  }
  const auto stays = [&](const declare::Parameter& parameter) {
    return is_of_this_module(substitute(program, parameter.type, args));
  };
  // A fallible function's last argument is a `dz::Error*`, which brings in the runtime's functions.
  const bool meets_runtime = function.is_fallible && is_runtime_name(program.names[function.name]);
  return qualified(item, function.module == module_ && !meets_runtime && llvm::all_of(function.parameters, stays));
}

llvm::StringRef Speller::field(TypeId owner, uint32_t index) {
  const declare::Nominal* nominal = nominal_of(program, owner);
  if (nominal != nullptr && nominal->imported != nullptr) return nominal->fields[index].imported->name;
  if (nominal != nullptr) return mangler.member_of(*nominal, nominal->fields[index].name);
  return mangler.identifier_of(program.names.intern("_" + std::to_string(index)));
}

llvm::StringRef Speller::variant(TypeId union_type, uint32_t index) {
  const declare::Nominal& nominal = *nominal_of(program, union_type);
  const NameId name = nominal.variants[index].name;
  return name == NameId::kind ? "dz_member_kind" : mangler.member_of(nominal, name);
}

std::string Speller::enumerator(TypeId type, uint64_t value) {
  const std::vector<declare::Variant>& variants = nominal_of(program, type)->variants;
  if (nominal_of(program, type)->imported != nullptr) {
    const auto named = llvm::find_if(variants, [&](const declare::Variant& it) { return it.value == value; });
    if (named != variants.end()) return concat({this->type(type), "::", program.names[named->name]});
    return concat({"static_cast<", this->type(type), ">(",
                   integer_literal(nominal_of(program, type)->backing, value).str(), ")"});
  }
  if (variants.empty()) return this->type(type) + "{}";
  const uint64_t guess = value - variants.front().value;
  const declare::Variant& variant =
      guess < variants.size() && variants[guess].value == value
          ? variants[guess]
          : *llvm::find_if(variants, [&](const declare::Variant& candidate) { return candidate.value == value; });
  return concat({this->type(type), "::", mangler.identifier_of(variant.name)});
}

}  // namespace dz::emit
