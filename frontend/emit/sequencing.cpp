// Keeps Dazzle's order of evaluation, and gives temporaries their lifetimes.
#include "frontend/emit/body.h"

namespace dz::emit {
namespace {

using ir::Extent;

Code hold(Body& body, NodeId node, Code initial) {
  const std::string name = body.new_name("t");
  std::string holder = concat({"dz::Maybe<", body.type_of(node), "> ", name, ";"});
  Statement& statement = *body.statement;
  if (statement.conditional_depth == 0) {
    body.lines.add(std::move(holder));
  } else {
    statement.holders.push_back(std::move(holder));
  }
  if (body[node].detail_as<Extent>() == Extent::statement) statement.resets.push_back(name + ".reset();");
  const Effects effects = initial.effects | effect::calls;
  body.lines.add(concat({"new (", name, ".fill()) ", construction(body, body[node].type, std::move(initial)), ";"}),
                 effects);
  return {name + ".value"};
}

// A constant that is not laid down as data. A view of it may outlive the function, so it is built once and kept.
Code keep_for_ever(Body& body, NodeId node, Code initial) {
  const std::string name = body.new_name("constant");
  const Effects effects = initial.effects;
  const bool is_per_thread = body[node].detail_as<Extent>() == Extent::thread;
  body.lines.add(concat(
      {"static ", is_per_thread ? "DZ_THREAD_LOCAL " : "", "dz::Lasting<", body.type_of(node), "> ", name, ";"}));
  body.lines.add(concat({"if (", name, ".latch.claim()) ", name, ".keep(new (dz::raw_at(", name, ".bytes)) ",
                         construction(body, body[node].type, std::move(initial)), ");"}),
                 effects);
  return {name + ".get()"};
}

Code make_temporary(Body& body, NodeId node) {
  const TypeId type = body[node].type;
  const NodeId operand = body.definition.operand(node);
  if (operand == NodeId::none) {
    std::string name = body.new_name("error");
    body.lines.add(concat({body.type_of(node), " ", name, ";"}));
    return {std::move(name)};
  }
  Code initial = value(body, operand);
  if (body.lines.is_dead) return {};
  const auto extent = body[node].detail_as<Extent>();
  const Effects effects = initial.effects;
  const bool is_trivial = body.is_trivial(node);
  const bool is_static_data = extent >= Extent::thread && is_trivial && body[operand].is_constant;
  if (extent >= Extent::thread && !is_static_data && !body.is_data) {
    return keep_for_ever(body, node, std::move(initial));
  }
  Statement& statement = *body.statement;
  const bool must_outlast = statement.conditional_depth != 0 && extent != Extent::scratch;
  if (!is_trivial && extent != Extent::scratch) {
    statement.has_drops = true;
    if (must_outlast || (extent == Extent::statement && !statement.may_be_scoped))
      return hold(body, node, std::move(initial));
  }

  std::string name = body.new_name("t");
  if (body.is_data) {
    append(name, {"__", body.speller.mangler.name_of(body.definition.item), "_0"});
    body.lines.add("inline constexpr " + declaration(body, type, name, std::move(initial)));
  } else if (is_static_data) {
    body.lines.add(concat({"static ", body.speller.const_type(type), " ", name, " = ", std::move(initial).str(), ";"}));
  } else if (must_outlast) {
    statement.holders.push_back(concat({body.type_of(node), " ", name, ";"}));
    body.lines.add(concat({name, " = ", std::move(initial).str(), ";"}), effects);
  } else {
    body.lines.add(declaration(body, type, name, std::move(initial)), effects);
  }
  return {std::move(name)};
}

}  // namespace

Codes operands(Body& body, NodeId node, Order order) {
  const llvm::ArrayRef<NodeId> nodes = body.definition.operands(body[node]);
  const llvm::ArrayRef<uint32_t> slots = body.definition.slot_lists[body[node].slots];
  Codes codes;
  llvm::SmallVector<size_t, 4> ends;  // of the lines that each operand added
  size_t live = 0;
  for (const NodeId operand : nodes) {
    codes.push_back(value(body, operand));
    ends.push_back(body.lines.mark());
    if (!body.lines.is_dead) ++live;
  }

  // From the right, so that `ahead` is all that would run before an operand that is left in place.
  const bool keeps_order = order == Order::left_to_right && slots.empty();
  Effects ahead = body.lines.is_dead ? effect::diverts : 0;
  for (size_t i = live; i-- > 0;) {
    const Effects own = codes[i].effects;
    const bool must_save = conflicts(own, ahead);
    if (must_save) codes[i] = save_at(body, ends[i], body[nodes[i]].type, std::move(codes[i]));
    if (must_save || !keeps_order) ahead |= own;
    if (i > 0) ahead |= body.lines.effects_between(ends[i - 1], ends[i]);
  }

  if (slots.empty()) return codes;
  Codes in_order(codes.size());
  for (const auto [slot, code] : llvm::zip(slots, codes)) in_order[slot] = std::move(code);
  return in_order;
}

Code save_at(Body& body, size_t line, TypeId type, Code code) {
  std::string name = body.new_name("t");
  const Effects effects = code.effects;
  // An address keeps whatever `const` C++ gives it.
  code.names_type |= code.pending == Code::Pending::address;
  body.lines.insert(line, declaration(body, type, name, std::move(code)), effects);
  if (body.speller.shapes.is_trivial(type)) return {std::move(name)};
  body.statement->has_drops = true;
  return {.text = concat({"dz::move(", name, ")"}), .is_xvalue = true};
}

Code save(Body& body, TypeId type, Code code) {
  return body.lines.is_dead ? code : save_at(body, body.lines.mark(), type, std::move(code));
}

Code temporary(Body& body, NodeId node) {
  Code code = make_temporary(body, node);
  code.read = effect::reads_memory;
  if (body[node].local() != ir::LocalId::none) body.local_names[body[node].local()] = code.text;
  return code;
}

void conditionally(Body& body, llvm::function_ref<void()> write) {
  Statement& statement = *body.statement;
  const size_t start = body.lines.mark();
  const uint32_t source_line = body.lines.source_line;
  ++statement.conditional_depth;
  write();
  body.lines.source_line = source_line;
  if (--statement.conditional_depth != 0) return;
  for (std::string& holder : llvm::reverse(statement.holders)) body.lines.insert(start, std::move(holder));
  statement.holders.clear();
}

}  // namespace dz::emit
