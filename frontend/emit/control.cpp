// Branches, switches and loops.
#include <llvm/ADT/StringExtras.h>

#include "frontend/emit/body.h"

namespace dz::emit {
namespace {

using ir::BranchForm;

std::string label(llvm::StringRef what, const Loop& loop) { return concat({"dz_", what, std::to_string(loop.id + 1)}); }

// Gives whether control leaves by its end.
bool write_arm(Body& body, NodeId node, const Destination& destination) {
  write_contents(body, node, destination);
  return !std::exchange(body.lines.is_dead, false);
}

// Writes the `else`, as `else if` where it can, and the last brace. Gives whether control leaves by its end.
bool write_otherwise(Body& body, NodeId node, const Destination& destination) {
  const size_t start = body.lines.mark();
  body.lines.add("} else {");
  if (body[node].op != Op::branch || body[node].detail_as<BranchForm>() != BranchForm::if_ ||
      destination.delivered != nullptr) {
    const bool continues = write_arm(body, node, destination);
    if (body.lines.mark() == start + 1) body.lines.erase(start, start + 1);
    body.lines.close();
    return continues;
  }
  body.move_to(body[node].position);
  if (write_branch(body, node, branch_condition(body, node), destination) == start + 1) {
    body.lines[start + 1].text.insert(0, "} else ");
    body.lines.erase(start, start + 1);
  } else {
    body.lines.close();
  }
  return !std::exchange(body.lines.is_dead, false);
}

Code conditional_expression(Body& body, NodeId node, Code test, std::vector<Code>& arms) {
  const Effects effects = test.effects | arms[0].effects | arms[1].effects;
  const auto form = body[node].detail_as<BranchForm>();
  if (form == BranchForm::if_) {
    const TypeId type = body[node].type;
    // Mixing a literal with a narrow type would widen the result.
    const bool may_mix = arms[0].is_loose != arms[1].is_loose &&
                         (!is_integer(type) || bit_width(type, body.program.input.pointer_bits) == 32);
    for (Code& arm : arms) {
      if (!may_mix) arm = exact(body, std::move(arm), type);
    }
    return {concat({std::move(test).within(Precedence::logical_or), " ? ",
                    std::move(arms[0]).within(Precedence::logical_or), " : ", std::move(arms[1]).str()}),
            effects, Precedence::conditional};
  }
  const bool is_and = form == BranchForm::logical_and;
  const Precedence own = is_and ? Precedence::logical_and : Precedence::logical_or;
  const auto side = [&](Code& code) {
    return std::move(code).within(code.precedence == own ? own : Precedence::comparison);
  };
  return {concat({side(test), is_and ? " && " : " || ", side(arms[is_and ? 0 : 1])}), effects, own};
}

// Takes the lines from `start` back, as one comma expression.
std::string take_clause(Body& body, size_t start) {
  std::string text;
  for (size_t i = start; i < body.lines.mark(); ++i) {
    append(text, {i == start ? "" : ", ", llvm::StringRef(body.lines[i].text).drop_back()});
  }
  body.lines.erase(start, body.lines.mark());
  return text;
}

std::string write_clause(Body& body, NodeId node) {
  const size_t start = body.lines.mark();
  if (node != NodeId::none) write(body, node, {});
  return take_clause(body, start);
}

}  // namespace

Code branch_condition(Body& body, NodeId node) {
  const NodeId test = body.definition.operand(node);
  return body[node].detail_as<BranchForm>() == BranchForm::if_ ? condition(body, test) : value(body, test);
}

std::optional<size_t> write_branch(Body& body, NodeId node, Code condition, const Destination& destination) {
  if (body.lines.is_dead) return std::nullopt;
  const size_t start = body.lines.mark();
  conditionally(body, [&] {
    const Effects effects = condition.effects;
    body.lines.add(concat({"if (", std::move(condition).str(), ") {"}), effects);
    bool continues = write_arm(body, body.definition.operand(node, 1), destination);
    if (const NodeId otherwise = body.definition.operand(node, 2); otherwise != NodeId::none) {
      continues |= write_otherwise(body, otherwise, destination);
    } else {
      continues = true;
      body.lines.close();
    }
    body.lines.is_dead = !continues;
  });
  return start;
}

void write_switch(Body& body, NodeId node, const Destination& destination) {
  const llvm::ArrayRef<NodeId> parts = body.definition.operands(body[node]);
  const bool is_exhaustive = body[node].detail != 0;
  Code subject = exact(body, value(body, parts[0]), body[parts[0]].type);
  if (body.lines.is_dead) return;
  conditionally(body, [&] {
    const Effects effects = subject.effects;
    const uint32_t source_line = body.lines.source_line;
    body.lines.add(concat({"switch (", std::move(subject).str(), ") {"}), effects);
    if (!body.loops.empty()) ++body.loops.back().switch_depth;
    bool continues = !is_exhaustive || parts.size() == 1;
    for (const NodeId arm : parts.drop_front()) {
      const llvm::ArrayRef<NodeId> labels = body.definition.operands(body[arm]).drop_back();
      std::string head;
      for (const NodeId label : labels) append(head, {"case ", value(body, label).str(), ": "});
      // With a `default`, C++ too can see that some arm always runs.
      if (labels.empty() || (is_exhaustive && arm == parts.back())) head += "default: ";
      body.move_to(body[arm].position);
      body.lines.add(head + '{');
      if (write_arm(body, body.definition.operands(body[arm]).back(), destination)) {
        continues = true;
        body.lines.add("break;");
      }
      body.lines.close();
    }
    if (!body.loops.empty()) --body.loops.back().switch_depth;
    body.lines.source_line = std::max(source_line, body.lines.source_line);
    body.lines.close();
    body.lines.is_dead = !continues;
  });
}

void write_loop(Body& body, NodeId node) {
  const llvm::ArrayRef<NodeId> parts = body.definition.operands(body[node]);
  const size_t declared = body.declared.size();
  const std::string start = write_clause(body, parts[0]);
  const std::string steps = write_clause(body, parts[2]);
  const size_t head = body.lines.mark();
  body.lines.add("{", effect::calls | effect::diverts);

  // A condition that needs statements moves into the body. A jump in it is for the loop around this one.
  std::string test;
  bool can_end = parts[1] != NodeId::none;
  if (can_end) {
    body.loops.push_back({.id = UINT64_MAX});
    Code code = condition(body, parts[1]);
    body.loops.pop_back();
    can_end = !body.lines.is_dead;
    if (body.lines.mark() == head + 1) {
      test = std::move(code).str();
    } else {
      body.lines.add(concat({"if (", negation(std::move(code)).str(), ") break;"}));
    }
  }
  body.lines[head].text =
      start.empty() && steps.empty() && !test.empty()
          ? concat({"while (", test, ") {"})
          : concat({"for (", start, test.empty() ? ";" : "; ", test, steps.empty() ? ";" : "; ", steps, ") {"});

  body.loops.push_back({.id = body[node].data});
  const size_t contents = body.lines.mark();
  const uint32_t head_line = body.lines.source_line;
  write_arm(body, parts[3], {});
  const Loop loop = body.loops.back();
  body.loops.pop_back();
  if (loop.needs_continue_label) {
    body.lines.insert(contents, "{");
    body.lines[contents].source_line = head_line;
    body.lines.close();
    body.lines.add(label("continue", loop) + ":;");
  }
  body.lines.close();
  if (loop.needs_break_label) body.lines.add(label("break", loop) + ":;");
  body.lines.is_dead = !can_end && !loop.is_left;
  body.leave_scope(declared);
}

void write_jump(Body& body, NodeId node) {
  const bool is_continue = body[node].detail != 0;
  Loop& loop = *llvm::find_if(llvm::reverse(body.loops), [&](const Loop& each) { return each.id == body[node].data; });
  const llvm::StringRef word = is_continue ? "continue" : "break";
  const bool is_direct = &loop == &body.loops.back() && (is_continue || loop.switch_depth == 0);
  loop.is_left |= !is_continue;
  (is_continue ? loop.needs_continue_label : loop.needs_break_label) |= !is_direct;
  body.lines.add(is_direct ? concat({word, ";"}) : concat({"goto ", label(word, loop), ";"}), effect::diverts);
  body.lines.is_dead = true;
}

Code control_value(Body& body, NodeId node) {
  if (body[node].type <= TypeId::void_) {
    write(body, node, {});
    return {};
  }
  const bool is_branch = body[node].op == Op::branch;
  Code test = is_branch ? branch_condition(body, node) : Code{};
  if (body.lines.is_dead) return {};
  const bool is_trivial = body.is_trivial(node);
  const size_t start = body.lines.mark();
  std::vector<Code> arms;
  const Destination destination{is_trivial ? Destination::Kind::variable : Destination::Kind::holder,
                                body.new_name("t"), is_branch && is_trivial ? &arms : nullptr};
  const uint32_t names = body.generated_names;
  const std::string type = body.type_of(node);
  body.lines.add(is_trivial ? concat({type, " ", destination.name, ";"})
                            : concat({"dz::Maybe<", type, "> ", destination.name, ";"}));
  if (is_branch) {
    write_branch(body, node, test, destination);
  } else {
    write(body, node, destination);
  }
  if (!is_trivial) return {destination.name + ".take()", effect::owns};

  // The declaration, `if`, an assignment, `else`, an assignment and the brace: nothing that needs a statement.
  constexpr size_t plain_branch_lines = 6;
  if (arms.size() != 2 || body.lines.mark() != start + plain_branch_lines) return {destination.name};
  body.lines.erase(start, body.lines.mark());
  if (body.generated_names == names) --body.generated_names;
  return conditional_expression(body, node, std::move(test), arms);
}

}  // namespace dz::emit
