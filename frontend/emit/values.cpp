// Constants and places, and the dispatch to every other kind of value.
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/SaveAndRestore.h>

#include <array>
#include <bit>

#include "frontend/declare/type_queries.h"
#include "frontend/emit/body.h"
#include "frontend/emit/foreign.h"
#include "frontend/emit/identifiers.h"
#include "frontend/emit/whole_program.h"

namespace dz::emit {
namespace {

using declare::TypeKind;
using lower::AddressForm;

// C++ compilers limit how deeply brackets nest, some to 256.
constexpr uint32_t deepest_expression = 48;

constexpr std::array part_names{"value", "has", "ptr", "len", "object", "from", "to", "inclusive", "kind"};

bool is_cpp_pointer(const Program& program, TypeId type) {
  const declare::Type& shape = program.types[type];
  if (!shape.is_address()) return shape.kind == TypeKind::function && !shape.is_closure;
  const AddressForm form = lower::address_form(program, type);
  return form == AddressForm::thin || form == AddressForm::allocator;
}

Code zero(Body& body, TypeId type) {
  if (type <= TypeId::f64 || is_enum(body.program, type)) return scalar(body, type, 0);
  if (is_cpp_pointer(body.program, type)) return {.text = "nullptr", .is_loose = true};
  return {.text = body.speller.type(type) + "{}", .names_type = true};
}

Code text(Body& body, const ir::Node& node) {
  const llvm::StringRef bytes = body.program.names[static_cast<NameId>(node.data)];
  std::string literal = string_literal(bytes);
  if (body.program.types[node.type].inner() == TypeId::cstr) return {.text = std::move(literal), .is_loose = true};
  if (!body.is_data) return {concat({"DZ_TEXT(", literal, ")"})};
  // The cast in DZ_TEXT is no constant expression.
  const std::string name =
      concat({body.new_name("text"), "__", body.speller.mangler.name_of(body.definition.item), "_0"});
  body.lines.add(concat({"inline constexpr uint8_t ", name, "[] = ", literal, ";"}));
  return {concat({"dz::Str{", name, ", ", std::to_string(bytes.size()), "}"})};
}

Code format_spec(const ir::Node& node) {
  const auto spec = std::bit_cast<ir::FormatSpec>(node.data);
  return {llvm::formatv("dz::Spec{{{0}, {1}, '{2}', {3}}", spec.width, spec.zero_fill != 0,
                        static_cast<char>(spec.style), spec.precision)};
}

Code local(Body& body, ir::LocalId id) {
  static constexpr std::array<Effects, 3> reads{0, effect::reads_locals, effect::reads_memory};
  const std::string& name = body.local_names[id];
  // The source of a move or copy is a C++ reference, which lowered code sees as a pointer.
  if (name.starts_with('&')) return address({.text = name.substr(1), .read = effect::reads_memory});
  return {.text = name, .read = reads[static_cast<size_t>(body.definition.locals[id].access)]};
}

// The base of a field or part is a place, or else a value that no one will take the address of.
Code base_of_member(Body& body, NodeId node) { return is_place(body[node].op) ? place(body, node) : value(body, node); }

Code field(Body& body, NodeId node) {
  const NodeId base = body.definition.operand(node);
  const auto index = static_cast<uint32_t>(body[node].data);
  if (body[base].type == TypeId::never) return value(body, base);
  const declare::Nominal* nominal = nominal_of(body.program, body[base].type);
  const NodeId object = nominal == nullptr ? base : without_base_conversions(body, base, nominal->fields[index].name);
  Code code = member(base_of_member(body, object), body.speller.field(body[base].type, index));
  return imported_field(body, node) != nullptr ? retyped_field(body, node, std::move(code)) : code;
}

Code element(Body& body, NodeId node) {
  Codes parts = operands(body, node);
  const Effects effects = parts[0].effects | parts[1].effects;
  return {.text = concat({std::move(parts[0]).within(Precedence::postfix), "[", std::move(parts[1]).str(), "]"}),
          .effects = effects,
          .read = effect::reads_memory};
}

// `prefix(code)`, which acts on the place.
Code applied(llvm::StringRef prefix, Code place, Effects effects) {
  effects |= place.effects | place.read;
  return {concat({prefix, "(", std::move(place).str(), ")"}), effects};
}

Code upcast(Body& body, NodeId node) {
  const NodeId operand = body.definition.operand(node);
  Code object = value(body, operand);
  if (body.lines.is_dead) return object;
  const Effects effects = object.effects;
  const std::string table = body.speller.type(body.program.types[body[operand].type].inner());
  const bool is_thin = lower::address_form(body.program, body[node].type) == AddressForm::allocator;
  return {concat({"dz::upcast(", std::move(object).str(), ", &", table, "::dz_super", std::to_string(body[node].data),
                  ")", is_thin ? ".object" : ""}),
          effects};
}

Code offset_of(Body& body, NodeId place) {
  std::string members;
  for (; body[place].op != Op::zero; place = body.definition.operand(place)) {
    const ir::Node& node = body[place];

    const TypeId owner = body[body.definition.operand(place)].type;
    const auto index = static_cast<uint32_t>(node.data);
    const llvm::StringRef name = node.op == Op::part      ? part_names[node.detail]
                                 : node.op == Op::payload ? body.speller.variant(owner, index)
                                                          : body.speller.field(owner, index);
    members = concat({name, members.empty() ? "" : ".", members});
  }
  return {concat({"__builtin_offsetof(", body.type_of(place), ", ", members, ")"})};
}

// C++ drops a call's arguments only when the whole expression ends. Where that runs the program's own code, the call
// gets a statement to itself, so that nothing evaluated after it can be changed by those drops.
Code finished_call(Body& body, NodeId node) {
  Code code = call(body, node);
  const auto runs_own_code = [&](NodeId operand) { return body.speller.shapes.runs_own_code(body[operand].type); };
  const bool is_nested = body.value_depth > 1 && body[node].type > TypeId::void_ && !body.lines.is_dead;
  if (!is_nested || llvm::none_of(body.definition.operands(body[node]), runs_own_code)) return code;
  if (body.is_trivial(node)) return save(body, body[node].type, std::move(code));
  const std::string name = body.new_name("t");
  const Effects effects = code.effects;
  body.lines.add(concat({"dz::Maybe<", body.type_of(node), "> ", name, ";"}));
  body.lines.add(concat({"new (", name, ".fill()) ", construction(body, body[node].type, std::move(code)), ";"}),
                 effects);
  return {name + ".take()", effect::owns};
}

Code constant(Body& body, NodeId id) {
  const ir::Node& node = body[id];
  switch (node.op) {
    case Op::scalar: return scalar(body, node.type, node.data);
    case Op::text: return text(body, node);
    case Op::zero: return zero(body, node.type);
    case Op::size_of: return {concat({"sizeof(", body.speller.type(static_cast<TypeId>(node.data)), ")"})};
    case Op::align_of: return {concat({"alignof(", body.speller.type(static_cast<TypeId>(node.data)), ")"})};
    case Op::offset_of: return offset_of(body, body.definition.operand(id));
    case Op::type_index: return {"dz::" + type_index_name(body.speller.mangler.name_of(body.definition.item_of(node)))};
    case Op::dropper: return {concat({"&dz::destroy_at<", body.speller.type(static_cast<TypeId>(node.data)), ">"})};
    case Op::file_name: {
      std::string name = body.file_name(node.position);
      return {is_cpp_pointer(body.program, node.type) ? name : concat({"DZ_TEXT(", name, ")"})};
    }
    case Op::item_address: return address({body.speller.item(body.definition.item_of(node))}).settle();
    case Op::format_spec: return format_spec(node);
    default: llvm_unreachable("not a constant");
  }
}

Code operation(Body& body, NodeId node) {
  const auto operand = [&] { return body.definition.operand(node); };
  switch (body[node].op) {
    case Op::address: return address(place(body, operand()));
    case Op::array_data: {
      Code items = member(deref(value(body, operand())), "items");
      items.read = 0;
      return items;
    }
    case Op::move: {
      Code source = place(body, operand());
      source.read = 0;  // nothing may change a place between its move and the use of the value
      Code moved = applied("dz::move", std::move(source), effect::moves);
      moved.is_xvalue = true;
      return moved;
    }
    case Op::copy: {
      Code copied = applied(body.type_of(node), place(body, operand()), effect::calls);
      copied.names_type = true;
      return copied;
    }
    case Op::take: return {member(place(body, operand()), "take()").text, effect::owns};
    case Op::build: return build(body, node);
    case Op::unary: return unary(body, node);
    case Op::binary: return binary(body, node);
    case Op::cast:
    case Op::to_base: return cast(body, node);
    case Op::same: return value(body, operand());
    case Op::upcast: return upcast(body, node);
    case Op::call:
    case Op::call_native:
    case Op::call_import:
    case Op::call_object:
    case Op::call_pointer: return finished_call(body, node);
    case Op::helper: return helper(body, node);
    case Op::closure: return closure(body, node);
    case Op::sequence: {
      const llvm::ArrayRef<NodeId> parts = body.definition.operands(body[node]);
      for (const NodeId statement : parts.drop_back()) write(body, statement, {});
      return parts.back() == NodeId::none ? Code{} : value(body, parts.back());
    }
    case Op::block:
    case Op::branch:
    case Op::switch_: return control_value(body, node);
    default: write(body, node, {}); return {};
  }
}

}  // namespace

Code value(Body& body, NodeId node) {
  if (body.lines.is_dead) return {};
  const Op op = body[node].op;
  if (op < Op::local) return constant(body, node);
  const llvm::SaveAndRestore depth(body.value_depth, body.value_depth + 1);
  Code code = is_place(op) ? place(body, node) : operation(body, node);
  if (is_place(op) && code.pending != Code::Pending::address) code.effects |= std::exchange(code.read, 0);
  // C++ would compute with a narrow bit-field as an `int`, whatever its type.
  if (const foreign::Field* imported = imported_field(body, node); imported != nullptr && imported->is_bit_field)
    code = applied(concat({"static_cast<", body.type_of(node), ">"}), std::move(code), 0);
  const bool is_too_deep = body.value_depth % deepest_expression == 0 && !body.is_data && !is_place(op);
  return is_too_deep && body[node].type > TypeId::void_ ? save(body, body[node].type, std::move(code)) : code;
}

Code place(Body& body, NodeId id) {
  if (body.lines.is_dead) return {};
  const ir::Node& node = body[id];
  const auto operand = [&] { return body.definition.operand(id); };
  switch (node.op) {
    case Op::local: return local(body, node.local());
    case Op::global: {
      const Item item = body.definition.item_of(node);
      return {.text = body.speller.item(item),
              .read = item.kind == ItemKind::constant ? Effects{0} : effect::reads_memory};
    }
    case Op::temporary: return temporary(body, id);
    case Op::error_text:
      body.lines.add(concat({"dz::ErrorText ", body.declare(node.local()), ";"}));
      return local(body, node.local());
    case Op::field: return field(body, id);
    case Op::part: return member(base_of_member(body, operand()), part_names[node.detail]);
    case Op::payload:
      return member(place(body, operand()),
                    body.speller.variant(body[operand()].type, static_cast<uint32_t>(node.data)));
    case Op::base_part: {
      Code derived = place(body, operand());
      const Effects read = std::exchange(derived.read, 0);
      Code base = applied(concat({"dz::as_base<", body.type_of(id), ">"}), std::move(derived), 0);
      base.read = read;
      return base;
    }
    case Op::element: return element(body, id);
    case Op::deref: return deref(exact(body, value(body, operand()), body[operand()].type));
    default: return value(body, id);  // it does not complete
  }
}

Code exact(Body& body, Code code, TypeId type) {
  if (!code.is_loose) return code;
  const std::string spelled = body.speller.type(type);
  const Effects effects = code.effects;
  const std::string literal = std::move(code).str();
  return {
      is_number(type) ? concat({spelled, "(", literal, ")"}) : concat({"static_cast<", spelled, ">(", literal, ")"}),
      effects};
}

std::string declaration(Body& body, TypeId type, llvm::StringRef name, Code code) {
  const std::string spelled = code.names_type ? "auto" : body.speller.type(type);
  return concat({spelled, " ", name, " = ", std::move(code).str(), ";"});
}

std::string construction(Body& body, TypeId type, Code code) {
  if (code.names_type) return std::move(code).str();
  return concat({body.speller.type(type), "(", std::move(code).str(), ")"});
}

}  // namespace dz::emit
