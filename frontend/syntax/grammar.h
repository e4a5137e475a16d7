// The parser's state and the rules that its files share. It is recursive descent, with one function to a rule.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "frontend/syntax/cursor.h"
#include "frontend/syntax/hygiene.h"

namespace dz::syntax {

inline constexpr TokenSet loop_keywords{TokenKind::kw_while, TokenKind::kw_loop, TokenKind::kw_for};

using Nodes = llvm::SmallVector<NodeId, 8>;

struct Parser : Cursor {
  Parser(const SourceFile& file, Tokens& tokens, Tree& tree, Names& names, Diagnostics& diagnostics,
         Depth outer = {0, 0})
      : Cursor(file, tokens, diagnostics, outer), tree(tree), names(names) {}

  // A node that reaches from `begin` to the last token read.
  NodeId finish(uint32_t begin, const Payload& payload) const {
    const NodeId node = tree.add(span_from(begin), payload);
    if (hygiene != nullptr && position() != 0) hygiene->note_node(mark_at(position() - 1), node);
    return node;
  }
  // Leaves a node for `expand`, with the tokens from `first` to here.
  NodeId defer_to_expand(NodeId node, uint32_t first) const {
    return tree.unexpanded.emplace_back(node, TokenRange{first, position()}, depth().nesting).node;
  }
  NodeList list(llvm::ArrayRef<NodeId> nodes) const { return nodes.empty() ? NodeList{} : tree.add_list(nodes); }
  // Stands for something that is missing here.
  NodeId missing() const { return finish(begin(), Error{}); }

  Tree& tree;
  Names& names;
  Hygiene* hygiene = nullptr;  // while it reads an expansion
  bool is_matching = false;    // it only finds where the fragments of an invocation end
};

// How long the tree's side lists were. Rolling back forgets what was noted for nodes that are then thrown away.
class Checkpoint {
 public:
  explicit Checkpoint(const Tree& tree) : item_blocks_(tree.item_blocks.size()), unexpanded_(tree.unexpanded.size()) {}

  // These two tell all that was listed since where it stands, unless it knows already.
  void set_enclosing_block(Tree& tree, NodeId block) const {
    fill(tree.item_blocks, item_blocks_, &ItemBlock::enclosing_block, block);
    fill(tree.unexpanded, unexpanded_, &Unexpanded::enclosing_block, block);
  }
  void set_owner(Tree& tree, NodeId owner) const {
    fill(tree.item_blocks, item_blocks_, &ItemBlock::owner, owner);
    fill(tree.unexpanded, unexpanded_, &Unexpanded::owner, owner);
  }
  void roll_back(Tree& tree) const {
    tree.item_blocks.resize(item_blocks_);
    tree.unexpanded.resize(unexpanded_);
  }

 private:
  template <class T>
  static void fill(std::vector<T>& list, size_t first, NodeId T::* field, NodeId value) {
    for (size_t i = first; i < list.size(); ++i) {
      if (list[i].*field == NodeId::none) list[i].*field = value;
    }
  }

  size_t item_blocks_;
  size_t unexpanded_;
};

using Rule = NodeId (*)(Parser&);

// ---- parse_lists.cpp ----

// `what` is for the error, as in "a field name". The result is absent after an error.
Ident parse_name(Parser& p, llvm::StringRef what);
// In a template, these two give an alias. The first is for the start of a path or the label of a jump.
Ident parse_used_name(Parser& p, llvm::StringRef what);
// It takes `_` too.
Ident parse_bound_name(Parser& p, llvm::StringRef what);

enum class MayBeEmpty : bool { no, yes };
// A group of entries with commas between them, at its opening bracket.
void parse_comma_group(Parser& p, MayBeEmpty may_be_empty, llvm::function_ref<void()> parse_entry);
NodeList parse_comma_group(Parser& p, MayBeEmpty may_be_empty, Rule entry);
// One or more entries without brackets.
NodeList parse_separated(Parser& p, TokenKind separator, Rule entry);

// What stands between the entries of a braced body.
struct BodyForm {
  Rule entry;
  Cursor::Entry::Of of = Cursor::Entry::Of::type;
  bool needs_terminators = true;  // otherwise a comma or a space will do
  bool allows_build_if = true;
};
// Entries up to the end of the group, recovering after each.
void parse_entries(Parser& p, const BodyForm& form, Nodes& entries);
// "{" entries "}"
NodeList parse_body(Parser& p, const BodyForm& form);
// Skips what is left of a statement or declaration that went wrong, and ends the recovery.
void skip_rest_of_entry(Parser& p);
void skip_terminators(Parser& p);
// After a statement or declaration.
void expect_terminator(Parser& p);

// ---- parse_declarations.cpp ----

NodeId parse_import(Parser& p);
bool at_item(const Parser& p);
NodeId parse_item(Parser& p);
// Items up to the end of the group.
NodeList parse_items(Parser& p);

// ---- parse_signatures.cpp ----

enum class SignatureOf : uint8_t { function, constructor, closure, function_type };
// "(" params ")" [arrow type ["in" paths]]
Signature parse_signature(Parser& p, SignatureOf owner);
// Reads the `kills` and `sends` clauses, and stores the signature.
SignatureId finish_signature(Parser& p, Signature signature, SignatureOf owner);
NodeList parse_type_params(Parser& p);
NodeList parse_bounds(Parser& p);
Run<Attribute> parse_attributes(Parser& p);
NodeId parse_tie(Parser& p);

// ---- parse_types.cpp ----

// Where a path stands, which decides whether a `<` after a name opens type arguments.
enum class PathIn : uint8_t { type, cast, expression, plain_names };
NodeId parse_path(Parser& p, PathIn place);
bool at_type(const Parser& p);
NodeId parse_type(Parser& p);
NodeId parse_cast_type(Parser& p);
// At the `<` after a member's name. Empty if it compares.
NodeList try_method_type_args(Parser& p);

// ---- parse_statements.cpp ----

bool at_statement(const Parser& p);
// It may be a `#if`.
NodeId parse_statement(Parser& p);
// Statements up to the end of the group.
NodeList parse_statements(Parser& p);
// The `{` may be on a later line.
NodeId parse_block(Parser& p);
NodeId parse_unsafe_block(Parser& p);
// The block after `or`, which may start with `name ->`.
NodeId parse_clause_block(Parser& p, NodeId& error_binding);
NodeId parse_if(Parser& p);
NodeId parse_switch(Parser& p);
// `return`, `break`, `continue` or `ignore`; `NodeId::none` if there is none here.
NodeId try_jump(Parser& p);

// ---- parse_expressions.cpp ----

bool at_expression(const Parser& p);
NodeId parse_expression(Parser& p);
// It stops before an assignment operator, where `parse_expression` reports it.
NodeId parse_expression_only(Parser& p);
NodeId parse_expression_or_assignment(Parser& p);
NodeId parse_head(Parser& p);
NodeList parse_arguments(Parser& p);

// ---- parse_atoms.cpp ----

NodeId parse_atom(Parser& p);
bool at_byte_literal(const Parser& p);
// Whether the token at `index`, which follows a path, is the `{` of a struct literal.
bool opens_struct_literal(const Parser& p, uint32_t index);

// ---- parse_macros.cpp ----

bool at_build_if(const Parser& p);
NodeId parse_build_if(Parser& p, const BodyForm& form);
NodeId parse_macro(Parser& p, Header header, uint32_t begin);
// At the `!` after `path`.
NodeId parse_macro_call(Parser& p, NodeId path);
// At `#name`, or at `names!` and a bracket: an invocation where no expression can stand.
bool at_macro_call(const Parser& p);
NodeId parse_lone_macro_call(Parser& p, MacroCall::Position position);
// Does nothing to a node that is no MacroCall.
NodeId set_position(const Parser& p, NodeId call, MacroCall::Position position);
// Whether no macro may have this name.
bool is_built_in_macro(NameId id);
// `write!`, `writeln!`, `join!` and `spawn!` are built in, but a program's own macro hides them.
bool is_library_macro(llvm::StringRef name);
// At its opening bracket.
Payload parse_library_macro(Parser& p, llvm::StringRef name);
// At a `#` that starts no attribute, `#if` or built-in.
bool at_declaration_macro_call(const Parser& p);
// At a `#` in an expression.
NodeId parse_intrinsic(Parser& p);

}  // namespace dz::syntax
