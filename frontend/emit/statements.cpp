// Statements and blocks, and the delivery of a value to where it is wanted.
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/emit/body.h"

namespace dz::emit {
namespace {

using Kind = Destination::Kind;

void discard(Body& body, NodeId node, Code code) {
  const Effects effects = code.effects;
  if (code.text.empty() || (!code.is_xvalue && (effects & ~(effect::reads_locals | effect::reads_memory)) == 0)) return;
  const Op op = body[node].op;
  const bool is_call = (op == Op::call || op == Op::call_object || op == Op::call_pointer) && !code.names_type;
  if (is_call || body[node].type == TypeId::void_) {
    body.lines.add(std::move(code).str() + ';', effects);
  } else {
    const std::string text =
        code.is_xvalue ? construction(body, body[node].type, std::move(code)) : std::move(code).str();
    body.lines.add(concat({"static_cast<void>(", text, ");"}), effects | effect::calls);
  }
}

// C++ may build a returned local in the caller's storage, where a `defer` or a drop could still change it.
bool may_change_after_return(Body& body, NodeId node) {
  if (body[node].op != Op::local || body[node].type <= TypeId::const_text) return false;
  const ir::Local& local = body.definition.locals[body[node].local()];
  return local.access != ir::Local::Access::fixed && local.name != NameId::none &&
         !body.program.types[local.type].is_address();
}

void deliver(Body& body, NodeId node, Code code, const Destination& destination) {
  if (body.lines.is_dead) return;
  const Effects effects = code.effects;
  switch (destination.kind) {
    case Kind::discard: discard(body, node, std::move(code)); return;
    case Kind::result:
      if (may_change_after_return(body, node)) code.text = construction(body, body[node].type, code);
      if (body[node].op == Op::zero && code.names_type && destination.delivered == nullptr) code.text = "{}";
      body.lines.add(concat({"return ", code.settle().text, ";"}), effects | effect::diverts);
      body.lines.is_dead = true;
      break;
    case Kind::variable: body.lines.add(concat({destination.name, " = ", code.settle().text, ";"}), effects); break;
    case Kind::holder:
      body.lines.add(
          concat({"new (", destination.name, ".fill()) ", construction(body, body[node].type, std::move(code)), ";"}),
          effects | effect::owns);
      return;
  }
  if (destination.delivered != nullptr) destination.delivered->push_back(std::move(code));
}

// `is_last`: the block's closing brace follows, and ends the temporaries.
void write_statement(Body& body, NodeId node, const Destination& destination, bool is_last) {
  const Op op = body[node].op;
  Statement statement{.may_be_scoped = op != Op::let && op != Op::defer && !body[node].keeps_temporaries};
  const llvm::SaveAndRestore current(body.statement, &statement);
  const llvm::SaveAndRestore depth(body.value_depth, 0U);
  body.move_to(body[node].position);
  const size_t start = body.lines.mark();
  write(body, node, destination);
  if (!statement.has_drops) return;
  body.move_to(body[node].position);
  if (!statement.may_be_scoped) {
    for (std::string& reset : llvm::reverse(statement.resets)) body.lines.add(std::move(reset), effect::calls);
  } else if (!is_last) {
    body.lines.insert(start, "{", effect::calls);
    body.lines.close();
  }
}

// The optional was declared just before, and drops the payload when the variable would.
void write_let_in_place(Body& body, NodeId node) {
  const llvm::ArrayRef<NodeId> parts = body.definition.operands(body[body.definition.operand(node)]);
  for (const NodeId statement : parts.drop_back()) write(body, statement, {});
  const Code payload = member(place(body, body.definition.operand(parts.back())), "value");
  body.lines.add(
      concat({body.type_of(parts.back()), "& ", body.declare(body[node].local()), " = ", payload.text, ";"}));
}

void write_let(Body& body, NodeId node) {
  if (body[node].detail != 0) {
    write_let_in_place(body, node);
    return;
  }
  const ir::LocalId local = body[node].local();
  Code initial = value(body, body.definition.operand(node));
  const TypeId type = body.definition.locals[local].type;
  const Effects effects = initial.effects | (body.speller.shapes.is_trivial(type) ? 0 : effect::calls);
  initial.names_type &= body[body.definition.operand(node)].type == type;
  body.lines.add(declaration(body, type, body.declare(local), std::move(initial)), effects);
}

// Evaluates a value, then a place. The place of `+=` is read once the value is known.
void write_assignment(Body& body, NodeId node) {
  const bool is_update = body[node].op == Op::update;
  const NodeId source = body.definition.operand(node, 0);
  Code from = value(body, source);
  const size_t between = body.lines.mark();
  const bool was_dead = body.lines.is_dead;
  Code to = place(body, body.definition.operand(node, 1));
  const Effects later = to.effects | (is_update ? to.read : 0) | body.lines.effects_between(between, body.lines.mark());
  if (!was_dead && conflicts(from.effects, later)) from = save_at(body, between, body[source].type, std::move(from));
  const Effects effects =
      from.effects | to.effects | (to.read == effect::reads_locals ? effect::diverts : effect::calls);
  if (is_update && from.text == "1" && body[node].detail_as<BinaryOp>() == BinaryOp::add) {
    body.lines.add(concat({"++", std::move(to).str(), ";"}), effects);
    return;
  }
  body.lines.add(concat({std::move(to).str(), " ", is_update ? cpp_spelling(body[node].detail_as<BinaryOp>()) : "",
                         "= ", std::move(from).str(), ";"}),
                 effects);
}

void write_emplace(Body& body, NodeId node) {
  const NodeId source = body.definition.operand(node, 1);
  Codes parts = operands(body, node);
  if (body.lines.is_dead) return;
  const Effects effects = parts[0].effects | parts[1].effects | effect::calls;
  if (body.is_trivial(source)) {
    body.lines.add(concat({deref(std::move(parts[0])).str(), " = ", std::move(parts[1]).str(), ";"}), effects);
  } else {
    const std::string built = construction(body, body[source].type, std::move(parts[1]));
    body.lines.add(concat({"new (dz::raw_at(", std::move(parts[0]).str(), ")) ", built, ";"}), effects);
  }
}

void write_defer(Body& body, NodeId node) {
  body.lines.add(concat({"dz::Defer ", body.new_name("defer"), "{[&] {"}), effect::calls | effect::diverts);
  write_contents(body, body.definition.operand(node), {});
  body.lines.close("}};");
  body.lines.is_dead = false;
}

// The optimiser cannot have a call build straight into the optional that is returned, so that is spelled out.
void write_result(Body& body, NodeId node) {
  const bool is_wrapped = body.speller.emission.options.optimized && body[node].op == Op::build &&
                          body.program.types[body[node].type].kind == declare::TypeKind::optional;
  const NodeId payload = is_wrapped && !body.is_trivial(node) ? body.definition.operand(node) : NodeId::none;
  if (payload == NodeId::none || (body[payload].op != Op::call && body[payload].op != Op::copy)) {
    write(body, node, {Kind::result});
    return;
  }
  Code code = value(body, payload);
  const Destination holder{Kind::holder, body.new_name("result")};
  body.lines.add(concat({body.type_of(node), " ", holder.name, ";"}));
  deliver(body, payload, std::move(code), holder);
  deliver(body, node, {holder.name}, {Kind::result});
}

// Whether C++ has an expression for this branch, unless its parts turn out to need statements.
bool suits_expression(Body& body, NodeId node, const Destination& destination) {
  if (body[node].detail_as<ir::BranchForm>() != ir::BranchForm::if_) return true;
  const auto is_simple = [&](NodeId arm) {
    return arm != NodeId::none && body[arm].op != Op::block && body[arm].type > TypeId::void_;
  };
  return destination.kind != Kind::discard && body.is_trivial(node) && is_simple(body.definition.operand(node, 1)) &&
         is_simple(body.definition.operand(node, 2));
}

}  // namespace

void write(Body& body, NodeId node, const Destination& destination) {
  if (body.lines.is_dead) return;
  const llvm::ArrayRef<NodeId> parts = body.definition.operands(body[node]);
  switch (body[node].op) {
    case Op::block: {
      const uint32_t source_line = body.lines.source_line;
      body.lines.add("{");
      write_contents(body, node, destination);
      body.lines.close();
      body.lines.source_line = source_line;
      return;
    }
    case Op::sequence:
      for (const NodeId statement : parts.drop_back()) write(body, statement, {});
      if (parts.back() != NodeId::none) write(body, parts.back(), destination);
      return;
    case Op::branch:
      if (suits_expression(body, node, destination)) break;
      write_branch(body, node, branch_condition(body, node), destination);
      return;
    case Op::switch_: write_switch(body, node, destination); return;
    case Op::let: write_let(body, node); return;
    case Op::assign:
    case Op::update: write_assignment(body, node); return;
    case Op::emplace: write_emplace(body, node); return;
    case Op::defer: write_defer(body, node); return;
    case Op::loop: write_loop(body, node); return;
    case Op::jump: write_jump(body, node); return;
    case Op::return_:
      if (parts[0] != NodeId::none) write_result(body, parts[0]);
      body.lines.add("return;", effect::diverts);
      body.lines.is_dead = true;
      return;
    case Op::temporary:
    case Op::error_text:
      if (destination.kind != Kind::discard) break;
      place(body, node);
      return;
    default: break;
  }
  deliver(body, node, value(body, node), destination);
}

void write_contents(Body& body, NodeId node, const Destination& destination) {
  if (body[node].op != Op::block) {
    body.move_to(body[node].position);
    write(body, node, destination);
    return;
  }
  const size_t declared = body.declared.size();
  llvm::ArrayRef<NodeId> parts = body.definition.operands(body[node]);
  const bool has_value = parts.back() != NodeId::none;
  if (!has_value) parts = parts.drop_back();
  for (const auto [i, part] : llvm::enumerate(parts)) {
    const bool is_last = i + 1 == parts.size();
    write_statement(body, part, is_last && has_value ? destination : Destination{}, is_last);
  }
  body.leave_scope(declared);
  body.move_to(static_cast<uint32_t>(body[node].data));
}

void write_function_contents(Body& body, NodeId node, const Destination& destination) {
  Statement statement{.may_be_scoped = true};
  const llvm::SaveAndRestore current(body.statement, &statement);
  std::vector<std::string> outer_arrays = std::exchange(body.capture_arrays, {});
  const size_t start = body.lines.mark();
  const uint32_t first_line = body.lines.source_line;
  write_contents(body, node, destination);
  const llvm::SaveAndRestore last_line(body.lines.source_line, first_line);
  for (std::string& array : std::exchange(body.capture_arrays, std::move(outer_arrays)))
    body.lines.insert(start, std::move(array));
  body.lines.is_dead = false;
}

Code condition(Body& body, NodeId node) {
  Statement statement{.may_be_scoped = true};
  const llvm::SaveAndRestore current(body.statement, &statement);
  const size_t start = body.lines.mark();
  Code code = value(body, node);
  if (!statement.has_drops) return code;
  std::string name = body.new_name("t");
  const Effects effects = code.effects | effect::calls;
  body.lines.insert(start, "{");
  body.lines.insert(start, concat({"bool ", name, ";"}));
  body.lines.add(concat({name, " = ", std::move(code).str(), ";"}), effects);
  body.lines.close();
  return {std::move(name)};
}

}  // namespace dz::emit
