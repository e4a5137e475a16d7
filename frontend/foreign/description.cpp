// A description as bytes. Each struct lists its members once, for both directions.
#include "frontend/foreign/description.h"

#include "frontend/base/bytes.h"

namespace dz::foreign {
namespace {

template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

void members(Is<Shape> auto& it, auto& visit) { visit(it.kind, it.is_mut, it.number, it.parts); }
void members(Is<Slot> auto& it, auto& visit) { visit(it.shape, it.is_reference, it.cast); }
void members(Is<Scope> auto& it, auto& visit) { visit(it.parent, it.name, it.path); }
void members(Is<Enumerator> auto& it, auto& visit) { visit(it.name, it.value); }
void members(Is<Base> auto& it, auto& visit) { visit(it.type, it.offset); }
void members(Is<TypeName> auto& it, auto& visit) { visit(it.scope, it.name, it.type); }
void members(Is<LeftOut> auto& it, auto& visit) { visit(it.scope, it.name, it.reason, it.is_function); }
void members(Is<Function::Parameter> auto& it, auto& visit) { visit(it.name, it.slot); }
void members(Is<Position> auto& it, auto& visit) { visit(it.name, it.file, it.line, it.column); }
void members(Is<Field> auto& it, auto& visit) {
  visit(it.name, it.slot, it.offset, it.is_bit_field, it.is_const, it.unions, it.alternatives);
}
void members(Is<Type> auto& it, auto& visit) {
  visit(it.name, it.spelling, it.inside, it.is_defined, it.is_enum, it.is_packed, it.has_destructor, it.has_table,
        it.has_hidden_state, it.freedom, it.default_value, it.restriction, it.size, it.alignment, it.bases, it.fields,
        it.backing, it.enumerators);
}
void members(Is<Function> auto& it, auto& visit) {
  visit(it.form, it.scope, it.name, it.spelling, it.origins, it.owner, it.parameters, it.required, it.result,
        it.is_operator, it.is_overloaded, it.takes_text, it.is_pure);
}
void members(Is<Constant> auto& it, auto& visit) {
  visit(it.form, it.scope, it.name, it.shape, it.is_negative, it.bits);
}
void members(Is<Description> auto& it, auto& visit) {
  visit(it.includes, it.version, it.shapes, it.scopes, it.types, it.type_names, it.functions, it.constants, it.left_out,
        it.macros, it.files, it.positions);
}

struct Encoder {
  ByteWriter out;

  void operator()(const auto&... values) { (put(values), ...); }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      out.put(value);
    } else if constexpr (std::same_as<T, std::string>) {
      out.put_text(value);
    } else if constexpr (requires { value.size(); }) {
      out.put(static_cast<uint32_t>(value.size()));
      for (const auto& item : value) put(item);
    } else {
      members(value, *this);
    }
  }
};

struct Decoder {
  ByteReader in;

  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = in.get<T>();
    } else if constexpr (std::same_as<T, std::string>) {
      value = in.get_text();
    } else if constexpr (requires { value.size(); }) {
      value = T(in.get<uint32_t>());
      for (auto& item : value) get(item);
    } else {
      members(value, *this);
    }
  }
};

}  // namespace

std::string encode(const Description& description) {
  std::string bytes;
  Encoder{ByteWriter(bytes)}.put(description);
  ByteWriter(bytes).put(hash_of(bytes));
  return bytes;
}

std::optional<Description> decode(llvm::StringRef bytes) {
  if (bytes.size() < sizeof(Hash)) return std::nullopt;
  const llvm::StringRef body = bytes.drop_back(sizeof(Hash));
  if (ByteReader(bytes.take_back(sizeof(Hash))).get<Hash>() != hash_of(body)) return std::nullopt;
  Description description;
  Decoder{ByteReader(body)}.get(description);
  return description;
}

}  // namespace dz::foreign
