// Calls, literals and closures.
#include <llvm/ADT/StringExtras.h>

#include <array>

#include "frontend/declare/type_queries.h"
#include "frontend/emit/body.h"
#include "frontend/emit/foreign.h"

namespace dz::emit {
namespace {

using declare::TypeKind;

struct HelperCall {
  llvm::StringLiteral name;
  Effects effects;
  uint8_t flags;
};

namespace helpers {
constexpr Effects pure = 0;
constexpr Effects reads = effect::reads_memory;
constexpr Effects traps = effect::traps;
constexpr Effects checks = reads | traps;
constexpr Effects writes = effect::calls;
constexpr Effects exits = effect::calls | effect::diverts;
constexpr uint8_t at = 1, typed = 2, place_1 = 4, place_2 = 8, method = 16, exact = 32, gives_place = 64;

constexpr std::array table{
#define DZ_HELPER_CALL(id, name, effects, flags) HelperCall{name, effects, flags},
#include "frontend/lower/helpers.def"
};
}  // namespace helpers

// `head(arguments)`, with the given brackets. `first` is an argument that has no effects.
Code with_arguments(Code head, llvm::StringRef open, llvm::MutableArrayRef<Code> arguments, llvm::StringRef close,
                    llvm::StringRef first = "") {
  Code result{std::move(head.text), head.effects};
  append(result.text, {open, first});
  bool needs_comma = !first.empty();
  for (Code& argument : arguments) {
    result.effects |= argument.effects;
    append(result.text, {std::exchange(needs_comma, true) ? ", " : "", std::move(argument).str()});
  }
  append(result.text, {close});
  return result;
}

Code called(Code callee, llvm::MutableArrayRef<Code> arguments, Effects effects = effect::calls) {
  callee.effects |= effects;
  return with_arguments(std::move(callee), "(", arguments, ")");
}

Code literal(Body& body, NodeId node, llvm::StringRef open, llvm::MutableArrayRef<Code> parts, llvm::StringRef close,
             llvm::StringRef first = "") {
  Code code = with_arguments({body.type_of(node)}, open, parts, close, first);
  if (!body.is_trivial(node)) code.effects |= effect::owns;
  code.names_type = true;
  return code;
}

// For operands that C++ takes as `T&&`, and would drop as husks once it had moved from them.
void leave_no_husks(Body& body, NodeId node, Codes& codes) {
  const llvm::ArrayRef<uint32_t> slots = body.definition.slot_lists[body[node].slots];
  for (const auto [i, operand] : llvm::enumerate(body.definition.operands(body[node]))) {
    Code& code = codes[slots.empty() ? i : slots[i]];
    if (code.is_xvalue || !body.speller.shapes.has_visible_husk(body[operand].type)) continue;
    const Effects effects = code.effects;
    code = {concat({"dz::Fresh<", body.type_of(operand), ">{", std::move(code).str(), "}.value"}), effects};
  }
}

void designate(Body& body, TypeId type, Codes& fields) {
  const bool has_table = lower::allocator_root(body.program, type) != TypeId::none;
  for (const auto [i, code] : llvm::enumerate(fields)) {
    const llvm::StringRef name = has_table && i == 0 ? "dz_table" : body.speller.field(type, i - (has_table ? 1 : 0));
    code.text = concat({".", name, " = ", code.settle().text});
  }
}

Code call_item(Body& body, NodeId node) {
  const Item item = body.definition.item_of(body[node]);
  const declare::Function* function =
      item.kind == ItemKind::function ? &body.program.functions[item.function()] : nullptr;
  if (function != nullptr && function->is_constructor) {
    const std::string tag = constructor_tag(body.speller, item);
    Codes arguments = operands(body, node);
    Code code = literal(body, node, "(", arguments, ")", tag.empty() ? tag : tag + "{}");
    code.effects |= effect::calls;
    return code;
  }
  Codes arguments = operands(body, node);
  if (function == nullptr || !function->has_receiver || !lower::is_member(*function)) {
    return called({body.speller.item(item)}, arguments);
  }
  const bool skips_dispatch = function->is_virtual && body[node].detail_as<ir::Dispatch>() == ir::Dispatch::direct;
  const std::string name = skips_dispatch ? body.speller.item(item) : body.speller.mangler.name_of(item).str();
  return called(member(deref(std::move(arguments[0])), name), llvm::MutableArrayRef(arguments).drop_front());
}

Code call_native(Body& body, NodeId node) {
  const declare::Function& function = body.program.functions[static_cast<FunctionId>(body[node].data)];
  const llvm::StringRef name = body.program.names[function.name];
  Codes arguments = operands(body, node);
  if (function.is_extern) return called({concat({"dz::native::", name})}, arguments);
  for (const auto [argument, operand] : llvm::zip(arguments, body.definition.operands(body[node]))) {
    argument = exact(body, std::move(argument), body[operand].type);
  }
  return called({concat({"dz::number::", name})}, arguments, 0);
}

// The callee and its first argument both come from one value, which must be evaluated once.
Codes with_simple_callee(Body& body, NodeId node) {
  Codes arguments = operands(body, node);
  if (llvm::any_of(arguments[0].settle().text, [](char c) { return c == '(' || c == '{'; })) {
    arguments[0] = save(body, body[body.definition.operand(node)].type, std::move(arguments[0]));
  }
  return arguments;
}

Code call_object(Body& body, NodeId node) {
  const declare::Function& method = body.program.functions[static_cast<FunctionId>(body[node].data)];
  Codes arguments = with_simple_callee(body, node);
  if (body.lines.is_dead) return {};
  const TypeId receiver = body[body.definition.operand(node)].type;
  Code table = member(arguments[0], "table");
  if (lower::address_form(body.program, receiver) == lower::AddressForm::allocator) {
    table.text = concat(
        {"dz::table_of<", body.speller.type(body.program.types[receiver].inner()), ">(", arguments[0].text, ")"});
  } else {
    arguments[0] = member(std::move(arguments[0]), "object");
  }
  const llvm::StringRef name = body.speller.mangler.member_of(body.program.traits[method.trait], method.name);
  return called(member(deref(std::move(table)), name), arguments);
}

Code call_pointer(Body& body, NodeId node) {
  if (!body.program.types[body[body.definition.operand(node)].type].is_closure) {
    Codes arguments = operands(body, node);
    return called(std::move(arguments[0]), llvm::MutableArrayRef(arguments).drop_front());
  }
  Codes arguments = with_simple_callee(body, node);
  Code code = member(arguments[0], "code");
  arguments[0] = member(std::move(arguments[0]), "captures");
  return called(std::move(code), arguments);
}

// Inside the closure each capture is a reference of the same name, and `this` is `self`.
void bind_captures(Body& body, llvm::ArrayRef<NodeId> captures) {
  for (const auto [i, capture] : llvm::enumerate(captures)) {
    std::string& name = body.local_names[body[capture].local()];
    const std::string type = body.type_of(capture);
    const std::string from = concat({">(dz_captures, ", std::to_string(i), ");"});
    if (name == "this") {
      name = "self";
      body.lines.add(concat({type, " self = &dz::captured<", llvm::StringRef(type).drop_back(), from}));
    } else {
      body.lines.add(concat({type, "& ", name, " = dz::captured<", type, from}));
    }
  }
}

}  // namespace

std::string constructor_tag(Speller& speller, Item constructor) {
  const Program& program = speller.program;
  const declare::Function& function = program.functions[constructor.function()];
  const declare::Nominal& owner = program.nominals[function.owner];
  const size_t count = function.parameters.size();
  const auto has_as_many = [&](FunctionId other) { return program.functions[other].parameters.size() == count; };
  const auto concrete = [&](TypeId type) { return substitute(program, type, constructor.args(program)); };
  // A trivial type keeps C++'s default constructor, and every type its copy constructor.
  const bool is_ambiguous = llvm::count_if(owner.constructors, has_as_many) > 1 ||
                            (count == 0 && speller.shapes.is_trivial(concrete(owner.self_type))) ||
                            (count == 1 && concrete(function.parameters[0].type) == concrete(owner.self_type));
  if (!is_ambiguous) return "";
  return concat({"dz::Overload<", std::to_string(constructor_index(program, constructor)), ">"});
}

NodeId without_base_conversions(const Body& body, NodeId node, NameId member) {
  while (body[node].op == Op::base_part) {
    const NodeId derived = body.definition.operand(node);
    if (imported_class(body.program, body[derived].type) != nullptr) return node;
    // Inside a class, its own name hides a base's member of that name.
    for (TypeId type = body[derived].type; type != body[node].type; type = base_of(body.program, type)) {
      if (nominal_of(body.program, type)->name == member) return node;
    }
    node = derived;
  }
  return node;
}

Code build(Body& body, NodeId node) {
  const TypeId type = body[node].type;
  const declare::Type& shape = body.program.types[type];
  Codes parts = operands(body, node, Order::left_to_right);
  if (body.lines.is_dead) return {};
  if (shape.kind == TypeKind::optional || body.speller.shapes.is_class(type)) leave_no_husks(body, node, parts);
  switch (shape.kind) {
    case TypeKind::void_: return with_arguments({}, "{", parts, "}");
    case TypeKind::array: return literal(body, node, "{{", parts, "}}");
    case TypeKind::function: return called({body.type_of(node) + "::of"}, parts, 0);
    case TypeKind::optional: return literal(body, node, "{", parts, body.is_trivial(node) ? ", true}" : "}");
    case TypeKind::nominal:
      if (is_union(body.program, type)) break;
      if (body.speller.shapes.is_class(type)) return literal(body, node, "{", parts, "}", "dz::Fields{}");
      if (body.speller.emission.options.cpp20 && !lower::is_runtime_type(body.program, type))
        designate(body, type, parts);
      break;
    default: break;
  }
  return literal(body, node, "{", parts, "}");
}

Code call(Body& body, NodeId node) {
  switch (body[node].op) {
    case Op::call_native: return call_native(body, node);
    case Op::call_import: return call_import(body, node);
    case Op::call_object: return call_object(body, node);
    case Op::call_pointer: return call_pointer(body, node);
    default: return call_item(body, node);
  }
}

Code helper(Body& body, NodeId node) {
  const HelperCall& helper = helpers::table[body[node].detail];
  const auto has = [&](uint8_t flag) { return (helper.flags & flag) != 0; };
  Codes arguments = operands(body, node);
  if (body.lines.is_dead) return {};
  if (has(helpers::exact)) {
    for (const auto [argument, operand] : llvm::zip(arguments, body.definition.operands(body[node]))) {
      argument = exact(body, std::move(argument), body[operand].type);
    }
  }
  if (llvm::is_contained({ir::Helper::assign, ir::Helper::assign_exposed}, body[node].detail_as<ir::Helper>()))
    leave_no_husks(body, node, arguments);
  if (has(helpers::place_1)) arguments[0] = deref(std::move(arguments[0]));
  if (has(helpers::place_2)) arguments[1] = deref(std::move(arguments[1]));
  if (has(helpers::at)) {
    const uint32_t position = body[node].position;
    arguments.push_back({body.file_name(position)});
    arguments.push_back(
        {std::to_string(position == 0 ? 0 : body.program.sources.file_of({position, position}).line(position))});
  }
  Code callee{has(helpers::typed) ? concat({helper.name, "<", body.type_of(node), ">"}) : helper.name.str()};
  if (has(helpers::method)) callee = member(std::move(arguments[0]), helper.name);
  Code code = called(std::move(callee), llvm::MutableArrayRef(arguments).drop_front(has(helpers::method) ? 1 : 0),
                     helper.effects);
  if (helper.effects == helpers::exits) {
    body.lines.add(code.text + ';', code.effects);
    body.lines.is_dead = true;
  } else if (has(helpers::gives_place)) {
    code.read = effect::reads_memory;
    return address(std::move(code));
  }
  return code;
}

// A lambda that captures nothing, and an array of the captures' addresses. The array is declared at the top of the
// function, since the closure may outlive the block that makes it.
Code closure(Body& body, NodeId node) {
  const llvm::ArrayRef<NodeId> parts = body.definition.operands(body[node]);
  const llvm::ArrayRef<NodeId> parameters = parts.take_front(body[node].data);
  const llvm::ArrayRef<NodeId> captures = parts.drop_front(parameters.size()).drop_back();
  const std::string lambda = body.new_name("closure");
  const std::string array = captures.empty() ? "nullptr" : lambda + "_captures";
  if (!captures.empty())
    body.capture_arrays.push_back(concat({"void* ", array, "[", std::to_string(captures.size()), "];"}));
  std::vector<std::string> outer_names;
  for (const auto [i, capture] : llvm::enumerate(captures)) {
    const std::string& name = outer_names.emplace_back(body.local_names[body[capture].local()]);
    body.lines.add(concat({array, "[", std::to_string(i), "] = dz::addr(", name == "this" ? "*" : "", name, ");"}));
  }

  const size_t start = body.lines.mark();
  const size_t declared = body.declared.size();
  const uint32_t source_line = body.lines.source_line;
  // As a constant pointer it needs no call of the lambda's conversion, which a debugger would step into.
  std::string head = concat({"constexpr auto ", lambda, " = +[](void* dz_captures"});
  for (const NodeId parameter : parameters)
    append(head, {", ", body.type_of(parameter), " ", body.declare(body[parameter].local())});
  const declare::Type& type = body.program.types[body[node].type];
  append(head, {") -> ", body.speller.type(lower::returned_type(body.program, type.result(), type.is_fallible)), " {"});
  body.lines.add(std::move(head));
  bind_captures(body, captures);
  write_function_contents(body, parts.back());
  body.lines.close("};");

  body.leave_scope(declared);
  for (const auto [capture, name] : llvm::zip(captures, outer_names))
    body.local_names[body[capture].local()] = std::move(name);
  for (size_t i = start; i < body.lines.mark(); ++i) body.lines[i].effects = 0;
  body.lines.source_line = source_line;
  return {.text = concat({body.type_of(node), "{", lambda, ", ", array, "}"}), .names_type = true};
}

}  // namespace dz::emit
