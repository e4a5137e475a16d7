// The lowered form of an item: every type concrete, every callee an item, and sugar rewritten to forms that C++ has.
//
// Operands are evaluated in the order listed, and any of them may hold statements; `emit` finds C++ that keeps the
// order. A place that stands where a value is wanted is read, and its type is then trivial. A node without effects may
// be the operand of several others.
#pragma once

#include "frontend/check/hir.h"
#include "frontend/lower/item.h"

namespace dz::ir {

using declare::TypeId;
using lower::Item;
using Dispatch = hir::Call::Dispatch;

enum class NodeId : uint32_t { none = no_index };
enum class LocalId : uint32_t { none = no_index };

// Each gives its `data` and `detail`, then its operands in brackets.
enum class Op : uint8_t {
  // Constants
  scalar,        // the bits of a number, `bool`, `char` or enum, as in declare::Constant
  text,          // a NameId
  zero,          // `T{}`: null, none, or a default that is all zeros
  size_of,       // a TypeId
  align_of,      // a TypeId
  offset_of,     // [a place inside a `zero` of the type that it is counted from]
  type_index,    // the `type_entry` item
  dropper,       // a TypeId: the address of a function that drops a value of it
  file_name,     // the C string that names the file of `position`
  item_address,  // a function or table
  format_spec,   // a packed FormatSpec

  // Places
  local,       // a LocalId
  global,      // a constant or a static's storage; whether its address is constant
  temporary,   // a LocalId that names it from here on, or none; an Extent [value, or none to leave it unset]
  error_text,  // a LocalId, which names a new dz::ErrorText
  field,       // an index [struct or tuple]
  part,        // a Part [value of a built-in type]
  payload,     // a variant's index [union]
  base_part,   // [derived struct]
  element,     // [pointer, index], unchecked
  deref,       // [pointer]

  // Values
  address,       // [place]
  array_data,    // the address of an array's first element [address of the array]
  move,          // [place of managed type]
  copy,          // by the copy constructor [place of managed type]
  take,          // the payload of a managed optional, which is left empty [place]
  build,         // for a union, the variant's index [its fields, elements or payload; a closure's function]
  unary,         // a UnaryOp [operand]
  binary,        // a BinaryOp, on scalars and thin pointers, and never one that can panic [left, right]
  cast,          // a C++ cast between scalars or thin pointers [value]
  same,          // the value, under a type that C++ converts it to by itself [value]
  to_base,       // [address of a derived struct]
  upcast,        // a direct supertrait's index [trait object]
  call,          // an item; a Dispatch [arguments]
  call_native,   // the FunctionId of an `extern fn`, or of a method of the number types [arguments]
  call_import,   // the FunctionId of an imported function; whether it gives the function, not its result [arguments]
  call_object,   // the FunctionId of a trait's method [trait object, other arguments]
  call_pointer,  // [function or closure, arguments]
  helper,        // a Helper [arguments]
  closure,       // how many parameters it has [parameters, captures, block]

  // Statements. The next four may also have a value.
  block,     // [statements, value or none], with `data` as the position of its closing brace
  sequence,  // [statements, value or none]: no scope, and temporaries belong to the statement around it
  branch,    // a BranchForm [condition, then, otherwise or none]
  switch_,   // whether it is exhaustive [subject, arms]
  arm,       // [labels, body]; no label for `default`
  let,      // a LocalId; whether it names the payload where it lies, in place of the `take` that ends its value [value]
  assign,   // [value, place]
  update,   // a BinaryOp that `binary` takes [value, place]
  emplace,  // builds in a place without dropping what was there [address, value]
  defer,    // [block]
  loop,     // its number [let or none, condition or none, sequence of simple steps or none, block]
  jump,     // a loop's number; whether it is `continue`
  return_,  // [value or none]
};

constexpr bool is_place(Op op) { return op >= Op::local && op <= Op::deref; }

// How long a temporary must last.
enum class Extent : uint8_t {
  scratch,  // only until the operations beside it have used it, after which it owns nothing
  statement,
  block,
  thread,   // a constant that each thread must have its own of
  forever,  // any other constant
};

enum class Part : uint8_t { value, has, ptr, len, object, from, to, inclusive, kind };
enum class BranchForm : uint8_t { if_, logical_and, logical_or };

enum class Helper : uint8_t {
#define DZ_HELPER_CALL(id, ...) id,
#include "frontend/lower/helpers.def"
};

struct FormatSpec {
  uint16_t width;
  uint16_t precision;
  uint16_t zero_fill;
  uint16_t style;
};

struct Node {
  Op op = Op::zero;
  uint8_t detail = 0;
  bool is_constant = false;        // it runs no code, and C++ can work it out before the program starts
  bool keeps_temporaries = false;  // of a statement: some of its temporaries last to the end of the block
  TypeId type = TypeId::void_;
  uint32_t position = 0;
  Run<NodeId> operands;
  Run<uint32_t> slots;  // of a call or build whose operands are not in C++'s order: where each one goes
  uint64_t data = 0;

  template <class Enum>
  Enum detail_as() const {
    return static_cast<Enum>(detail);
  }
  LocalId local() const { return static_cast<LocalId>(data); }
};

struct Local {
  enum class Access : uint8_t {
    fixed,     // never changes
    assigned,  // only by assignments that name it
    shared,    // through a pointer too
  };

  NameId name = NameId::none;
  TypeId type = TypeId::void_;
  Access access = Access::fixed;
};

struct Definition {
  Item item;
  uint32_t position = 0;         // none for an item that has no source
  Store<LocalId, Local> locals;  // first the parameters of the item's Signature
  // A constructor's initialisers: the base's, if it has one, then one for each of its own stored fields.
  NodeId base_initializer = NodeId::none;
  std::vector<NodeId> field_initializers;
  NodeId root = NodeId::none;  // a function's block, or a datum's value

  bool starts_threads = false;
  TypeId missing_default = TypeId::none;  // an imported class that has no default, of which it needs one

  std::vector<Item> uses;  // the items that its text names, or that C++ will call for it, in order of first use

  Store<NodeId, Node> nodes;
  Pool<NodeId> operand_lists;
  Pool<uint32_t> slot_lists;

  const Node& operator[](NodeId node) const { return nodes[node]; }
  llvm::ArrayRef<NodeId> operands(const Node& node) const { return operand_lists[node.operands]; }
  NodeId operand(NodeId node, size_t index = 0) const { return operands(nodes[node])[index]; }
  Item item_of(const Node& node) const { return uses[node.data]; }
};

}  // namespace dz::ir
