// Writes the C++ of one lowered definition.
//
// Dazzle evaluates left to right and allows statements inside expressions; C++ does neither. So writing a value adds to
// `lines` whatever must run first and gives back the expression that remains, and an operand is saved in a variable
// only if a later one could otherwise be seen to overtake it. Drops are C++ destructors throughout.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/emit/lines.h"
#include "frontend/emit/speller.h"

namespace dz::emit {

using ir::NodeId;
using ir::Op;

// Decides how long the temporaries of a statement or condition live.
struct Statement {
  // It may be put in braces, so that a temporary can be an ordinary variable. Otherwise, and on a path that is not
  // always taken, a temporary that must be dropped is held in a dz::Maybe.
  bool may_be_scoped = false;
  bool has_drops = false;
  uint32_t conditional_depth = 0;
  std::vector<std::string> holders{};  // declarations to put before the outermost conditional
  std::vector<std::string> resets{};
};

struct Loop {
  uint64_t id = 0;
  uint32_t switch_depth = 0;  // inside it, where `break` would leave the wrong construct
  bool is_left = false;
  bool needs_break_label = false;
  bool needs_continue_label = false;
};

// Where a value goes.
struct Destination {
  enum class Kind : uint8_t { discard, result, variable, holder };

  Kind kind = Kind::discard;
  std::string name{};
  std::vector<Code>* delivered = nullptr;  // is told each value that is returned or assigned
};

struct Body {
  Body(Speller& speller, const ir::Definition& definition);

  Speller& speller;
  const Program& program;
  const ir::Definition& definition;
  const SourceFile* file = nullptr;
  Lines lines;

  Store<ir::LocalId, std::string> local_names;
  llvm::SmallDenseMap<NameId, uint32_t, 16> visible;  // how many variables in scope have each name
  std::vector<NameId> declared;                       // those variables, innermost last
  Statement* statement = nullptr;
  std::vector<Loop> loops;
  std::vector<std::string> capture_arrays;  // to declare at the top of the function or closure
  uint32_t generated_names = 0;
  uint32_t value_depth = 0;
  bool is_data = false;  // a constant or static, whose parts are constants too

  const ir::Node& operator[](NodeId node) const { return definition[node]; }
  std::string type_of(NodeId node) { return speller.type(definition[node].type); }
  bool is_trivial(NodeId node) { return speller.shapes.is_trivial(definition[node].type); }

  std::string new_name(llvm::StringRef what) { return concat({"dz_", what, std::to_string(++generated_names)}); }
  // Names a local. One that would hide another is renamed, since a C++ variable is in scope in its own initialiser.
  const std::string& declare(ir::LocalId local);
  void leave_scope(size_t declared_count);
  void move_to(uint32_t position);
  // The file of a position as a C++ expression.
  std::string file_name(uint32_t position) const;
  // The literal for `#line`, or nothing if this definition has no directives.
  std::string directive_path() const;
};

// values.cpp
Code value(Body& body, NodeId node);
Code place(Body& body, NodeId id);
// With the node's own C++ type, even for a literal.
Code exact(Body& body, Code code, TypeId type);
// `T name = code;`
std::string declaration(Body& body, TypeId type, llvm::StringRef name, Code code);
// `T(code)`, unless `code` is that already.
std::string construction(Body& body, TypeId type, Code code);

// operators.cpp
Code integer_literal(TypeId type, uint64_t bits);
Code scalar(Body& body, TypeId type, uint64_t bits);
Code unary(Body& body, NodeId node);
Code binary(Body& body, NodeId node);
Code cast(Body& body, NodeId node);
Code negation(Code condition);
llvm::StringRef cpp_spelling(BinaryOp op);

// sequencing.cpp
using Codes = llvm::SmallVector<Code, 4>;
enum class Order : uint8_t { unspecified, left_to_right };  // what C++ promises where the operands will stand
// The node's operands in C++'s order.
Codes operands(Body& body, NodeId node, Order order = Order::unspecified);
// Evaluates the code into a variable, now or before an earlier line.
Code save_at(Body& body, size_t line, TypeId type, Code code);
Code save(Body& body, TypeId type, Code code);
Code temporary(Body& body, NodeId node);
// Runs `write` as code that is not always reached, and declares before it the temporaries that must outlast it.
void conditionally(Body& body, llvm::function_ref<void()> write);

// calls.cpp
Code build(Body& body, NodeId node);
Code call(Body& body, NodeId node);
Code helper(Body& body, NodeId node);
Code closure(Body& body, NodeId node);
// `dz::Overload<N>` if C++ could confuse the constructor with another, else nothing.
std::string constructor_tag(Speller& speller, Item constructor);
// Looks through conversions to a base, which C++ makes by itself to find `member`.
NodeId without_base_conversions(const Body& body, NodeId node, NameId member);

// statements.cpp
void write(Body& body, NodeId node, const Destination& destination);
// A block's statements without its braces, or any other node.
void write_contents(Body& body, NodeId node, const Destination& destination);
// The contents of a function or closure.
void write_function_contents(Body& body, NodeId node, const Destination& destination = {});
Code condition(Body& body, NodeId node);

// control.cpp
// Gives the index of the `if` line, if there is one.
std::optional<size_t> write_branch(Body& body, NodeId node, Code condition, const Destination& destination);
Code branch_condition(Body& body, NodeId node);
void write_switch(Body& body, NodeId node, const Destination& destination);
void write_loop(Body& body, NodeId node);
void write_jump(Body& body, NodeId node);
// The value of a block, branch or switch.
Code control_value(Body& body, NodeId node);

}  // namespace dz::emit
