// The typed tree: the only record of what the checker decided. No later stage resolves a name or picks a callee.
//
// Statements are expressions of type `void`, or `never` if they do not complete; a `never` expression may stand where
// any type is wanted. Every other conversion, borrow, dereference and move is a node of its own. Operands are evaluated
// in the order in which they are listed, unless a node says otherwise.
//
// LocalUse, StaticUse, ConstUse, Temporary, Field, BasePart, Element and Deref are *places*. A place that stands where
// a value is wanted is copied, and then its type is plain. Where a place is wanted, a value is wrapped in Temporary.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/base/operators.h"
#include "frontend/base/tagged.h"
#include "frontend/declare/decls.h"

namespace dz::hir {

using declare::TypeId;

enum class ExprId : uint32_t { none = no_index };
enum class LocalId : uint32_t { none = no_index };
enum class LoopId : uint32_t { none = no_index };  // numbered from 0 in each body

enum class Kind : uint8_t {
  invalid,
  // Literals
  scalar,
  text,
  enum_value,
  empty,
  default_value,
  aggregate,
  variant,
  range,
  function_value,
  closure,
  type_query,
  position,
  // Places
  local_use,
  static_use,
  const_use,
  temporary,
  field,
  base_part,
  element,
  deref,
  // Operations
  move,
  clone,
  borrow,
  convert,
  cast,
  unary,
  binary,
  is_none,
  union_kind,
  view_part,
  cut,
  call,
  call_value,
  intrinsic,
  format,
  join,
  spawn,

  // Statements and control flow
  let,
  assign,
  compound_assign,
  block,
  defer,
  if_,
  if_let,
  or_,
  switch_,
  while_,
  for_,
  jump,
  return_,
  fail,
  propagate,
  unreachable,
};

// A function with arguments for all of its Generics. For a trait's method these start with `Self`, and `lower` finds
// the implementation, built-in ones included.
struct Callee {
  declare::FunctionId function = declare::FunctionId::none;
  Run<TypeId> type_args;
};

// A value for the parameter, field or element at `slot`.
struct Operand {
  uint32_t slot = 0;
  ExprId value = ExprId::none;
};

// Stands for something that was reported.
struct Invalid {
  static constexpr Kind kind = Kind::invalid;
};

// A number, `bool` or `char`, encoded as in declare::Constant. Uses of untyped constants are folded to this.
struct Scalar {
  static constexpr Kind kind = Kind::scalar;
  uint64_t bits;
};
// A string literal, of any type that one converts to.
struct Text {
  static constexpr Kind kind = Kind::text;
  NameId text;
};
struct EnumValue {
  static constexpr Kind kind = Kind::enum_value;
  uint32_t variant;
};
// `none`, or `null` of a pointer or handle type.
struct Empty {
  static constexpr Kind kind = Kind::empty;
};
// What `let x: T` starts as.
struct DefaultValue {
  static constexpr Kind kind = Kind::default_value;
};
// A struct, tuple or array literal. A struct's slots count along declare::all_fields, and omitted ones are left out.
struct Aggregate {
  static constexpr Kind kind = Kind::aggregate;
  Run<Operand> operands;
};
// A union value. `payload` is an Aggregate.
struct Variant {
  static constexpr Kind kind = Kind::variant;
  uint32_t variant;
  ExprId payload;
};
struct Range {
  static constexpr Kind kind = Kind::range;
  ExprId from;
  ExprId to;
  bool inclusive;
};
// A function's name as a value of `fn` type. A receiver is its first parameter.
struct FunctionValue {
  static constexpr Kind kind = Kind::function_value;
  Callee callee;
};
// Its locals are among those of the enclosing body. Return, Fail and Propagate inside it leave the closure.
struct Closure {
  static constexpr Kind kind = Kind::closure;
  Run<LocalId> parameters;
  Run<LocalId> captures;  // the outer locals that it, or a closure inside it, names
  ExprId body;
};
struct TypeQuery {
  static constexpr Kind kind = Kind::type_query;
  enum class Of : uint8_t {
    size,
    align,
    name,
    is_trivially_copyable,
    is_copyable,
    has_drop,
    is_relocatable,
    has_virtual,  // from here on they are only for `std`
    crosses_threads,
    is_formatter,
  };
  Of of;
  TypeId type;
};
// `#line` and its kin. Inside a parameter's default they describe each call, so `lower` gives them their values.
struct Position {
  static constexpr Kind kind = Kind::position;
  enum class Of : uint8_t { file, module, function, line, column, location };
  Of of;
};

struct LocalUse {
  static constexpr Kind kind = Kind::local_use;
  LocalId local;
};
struct StaticUse {
  static constexpr Kind kind = Kind::static_use;
  declare::StaticId id;
};
// Read-only, and lasts for ever. Used by value it makes a fresh value, so it needs no Move even if it is not plain.
struct ConstUse {
  static constexpr Kind kind = Kind::const_use;
  declare::ConstId id;
  Run<TypeId> owner_args;  // of the generic type that it is associated with
};
// Gives a value a home until the end of its statement (or head), or of the enclosing block under a written `&`.
struct Temporary {
  static constexpr Kind kind = Kind::temporary;
  ExprId value;
  bool lasts_for_block;
};
// `base` is a place of a tuple, or of the very struct that declares the field.
struct Field {
  static constexpr Kind kind = Kind::field;
  ExprId base;
  uint32_t index;
};
// The part of a struct place that is one of its bases, direct or not.
struct BasePart {
  static constexpr Kind kind = Kind::base_part;
  ExprId derived;
};
// `base` is an array place, a slice value, or a pointer value (unchecked). The index has any integer type.
struct Element {
  static constexpr Kind kind = Kind::element;
  ExprId base;
  ExprId index;
};
// `address` is a reference or pointer to a sized type.
struct Deref {
  static constexpr Kind kind = Kind::deref;
  ExprId address;
};

// Takes a value that is not plain out of a LocalUse or Temporary, or a path of Field and BasePart inside one.
struct Move {
  static constexpr Kind kind = Kind::move;
  ExprId place;
};
struct Clone {
  static constexpr Kind kind = Kind::clone;
  ExprId place;
};
// A reference to a place.
struct Borrow {
  static constexpr Kind kind = Kind::borrow;
  ExprId place;
};
// One step of an implicit conversion to this expression's type.
struct Convert {
  static constexpr Kind kind = Kind::convert;
  enum class Step : uint8_t {
    weaken,               // the same target or view, dropping `mut` or `const`, or turning `&` into `^`
    to_base,              // of a reference or pointer; may weaken too
    to_object,            // of a reference or pointer to an implementing type; may weaken too
    to_supertrait,        // of a trait object; may weaken too
    to_slice,             // of a reference to an array; may weaken too
    to_optional,          // `T` to `T?`
    to_closure,           // `fn` to `view fn`; may change the clauses too
    reclause,             // to the same type with other clauses on a function type, which must allow as much
    handle_to_base,       // of a `Box`, `Rc` or `Weak` value, to one of a base or a trait
    optional_to_pointer,  // a generic result `T::Item?` whose item is a reference
  };
  Step step;
  ExprId value;
};
// `as`, between any pair that expressions.md lists, or from an integer to an optional enum. A reference operand has
// been read, unless the target is a pointer.
struct Cast {
  static constexpr Kind kind = Kind::cast;
  ExprId value;
};
// Built-in operators only, on values of one type (but for a shift's count). An overloaded operator is a Call; `a < b`
// on a user's type compares a Call of `cmp` with `Ordering::Equal`, and `h == null` is a Call of `is_null`.
struct Unary {
  static constexpr Kind kind = Kind::unary;
  UnaryOp op;
  ExprId operand;
};
struct Binary {
  static constexpr Kind kind = Kind::binary;
  BinaryOp op;
  ExprId left;
  ExprId right;
};
// `place == none`
struct IsNone {
  static constexpr Kind kind = Kind::is_none;
  ExprId place;
};
// `place.kind()`
struct UnionKind {
  static constexpr Kind kind = Kind::union_kind;
  ExprId place;
};
// `.ptr`, `.len` or `.byte_len` of a slice or text value. An array is first converted to a slice.
struct ViewPart {
  static constexpr Kind kind = Kind::view_part;
  ExprId view;
  bool is_length;
};
// `base[from..to]` of a slice value or a pointer value. The bounds are `usize`, and each may be none.
struct Cut {
  static constexpr Kind kind = Kind::cut;
  ExprId base;
  ExprId from;
  ExprId to;
  bool inclusive;
};
// Calls a function, method or constructor. A receiver is the reference at slot 0; variadic arguments are one slice, of
// a Temporary array unless spread; parameters that take their defaults are left out.
// A fallible call has its success type, and is always the subject of an Or.
struct Call {
  static constexpr Kind kind = Kind::call;
  enum class Dispatch : uint8_t {
    direct,
    virtual_,
    object,  // slot 0 is an object of the very trait that declares the method, and `Self` is that trait type
  };
  Callee callee;
  Run<Operand> operands;
  Dispatch dispatch;
};
// Calls a `fn` or `view fn` value.
struct CallValue {
  static constexpr Kind kind = Kind::call_value;
  ExprId function;
  Run<ExprId> arguments;
};
struct Intrinsic {
  static constexpr Kind kind = Kind::intrinsic;
  enum class Op : uint8_t {
    construct,     // a place, then its whole value: a DefaultValue, a constructor's Call or any other
    destroy,       // a place
    move_out,      // a place
    memcpy,        // two thin references or pointers, and a `usize`
    memmove,       // likewise
    blackbox,      // a value
    base_pointer,  // `^mut D`, giving `^mut B`; only in `std`
    placement,     // `#placement`
  };
  Op op;
  Run<ExprId> arguments;
};

// Literal text and the placeholder after it.
struct FormatPiece {
  NameId text = NameId::empty;  // with `{{` and `}}` undone
  // None for trailing text. A place, of a type that is `Format` or of a pointer; references have been looked through,
  // but for text and objects, which are of `Format` itself.
  ExprId argument = ExprId::none;
  uint32_t width = 0;
  uint32_t precision = 0;
  bool zero_fill = false;
  char style = ' ';  // or x X p .
};
// A formatting macro, or `error(…)`, which has type `Error`.
struct Format {
  static constexpr Kind kind = Kind::format;
  enum class Macro : uint8_t { print, println, eprint, eprintln, format, panic, error, write };
  Macro macro;
  Run<FormatPiece> pieces;
  // The location of a `panic!`, evaluated last. Or, evaluated first, the `u32` code of an `error`, or the `&mut String`
  // or `&mut Formatter` of a `write!`. Or none.
  ExprId extra;
};

// `join!`. Each is a Call or CallValue that cannot fail. All their operands are evaluated, and then they run at once.
struct Join {
  static constexpr Kind kind = Kind::join;
  Run<ExprId> calls;
};

// `spawn!`, which gives a `Thread`. The operands of the call, which is as in Join, are evaluated on this thread.
struct Spawn {
  static constexpr Kind kind = Kind::spawn;
  ExprId call;
};

// Always has a value. A tuple pattern becomes a Let of a hidden local followed by one for each part, and `let _ = e` is
// just the statement `e`.
struct Let {
  static constexpr Kind kind = Kind::let;
  LocalId local;
  ExprId value;
};
// The value is evaluated first, then the place. Writing through a reference has a Deref as its place.
struct Assign {
  static constexpr Kind kind = Kind::assign;
  ExprId place;
  ExprId value;
};
// Likewise. For an overloaded operator, `call` takes a reference to the place and the value; else it is none.
struct CompoundAssign {
  static constexpr Kind kind = Kind::compound_assign;
  BinaryOp op;
  ExprId place;
  ExprId value;
  ExprId call;
};
// A statement is any value expression, whose result is dropped. `value` is none unless the block's value is used.
struct Block {
  static constexpr Kind kind = Kind::block;
  Run<ExprId> statements;
  ExprId value;
  bool is_unsafe = false;
};
struct Defer {
  static constexpr Kind kind = Kind::defer;
  ExprId statement;
};
// If, IfLet, Or and Switch have type `void` (or `never`) when their value is not used, and then so have their branches.
struct If {
  static constexpr Kind kind = Kind::if_;
  ExprId condition;
  ExprId then;
  ExprId otherwise;  // or none
};

// IfLet, Arm and For each bind at most one local. When the written binders need more than that (a copy of a target, the
// parts of a tuple), that local is hidden and the body is a Block that opens with a Let for each.

enum class Absence : uint8_t {
  failure,   // the subject is a fallible Call or CallValue
  optional,  // a value, whose payload is taken; but a place if the payload is bound by reference
  pointer,   // a value; gives the matching reference, view or object
  handle,    // a place of a `Nullable` type; gives a reference to the target
};
struct IfLet {
  static constexpr Kind kind = Kind::if_let;
  Absence absence;
  bool by_reference;  // of an optional
  ExprId subject;
  LocalId bound;  // or none
  ExprId then;
  ExprId otherwise;  // or none
};
// Its type is what the subject gives, perhaps weakened. The clause has that type too, or does not complete.
struct Or {
  static constexpr Kind kind = Kind::or_;
  Absence absence;
  bool copies_target;  // instead, it is the plain target of the reference that the subject gives
  ExprId subject;
  LocalId error;  // or none
  ExprId clause;
};
struct Arm {
  Run<ExprId> labels;             // Scalar, Text or EnumValue (of `Kind`, for a union); empty for `default`
  LocalId bound = LocalId::none;  // a copy of the payload, or a reference to it if that is its type
  ExprId body = ExprId::none;
};
struct Switch {
  static constexpr Kind kind = Kind::switch_;
  ExprId subject;  // a place if it is a union, else a value
  Run<Arm> arms;
  bool exhaustive;  // some arm always runs
};
struct While {
  static constexpr Kind kind = Kind::while_;
  LoopId loop;
  ExprId condition;  // none for `loop`
  ExprId body;
};
struct For {
  static constexpr Kind kind = Kind::for_;
  enum class Over : uint8_t {
    range,        // a range value; `item` is the integer
    slice,        // a slice value (arrays and `List` are converted); `item` is a reference to the element
    owned_array,  // an array place that is consumed, under a Move unless it is a Temporary; `item` is the element
    text,         // a `&str` value; `item` is the `char`
    iterator,     // an `Iterate` value, or a `&mut` of one; `item` is what `get` gives
  };
  Over over;
  bool is_parallel;  // the iterator is a `ParallelIterate`, and outer locals are read-only in the body
  LoopId loop;
  ExprId head;
  LocalId counter;  // of `.indexed()`, or none
  LocalId item;     // or none
  ExprId body;
};
struct Jump {
  static constexpr Kind kind = Kind::jump;
  LoopId loop;
  bool is_continue;
};
// Succeeds, in a fallible function.
struct Return {
  static constexpr Kind kind = Kind::return_;
  ExprId value;  // or none
};
// Returns an `Error` value from a fallible function.
struct Fail {
  static constexpr Kind kind = Kind::fail;
  ExprId error;
};
// The clause of a bare `or return` after a fallible call. After anything else that clause is a Return.
struct Propagate {
  static constexpr Kind kind = Kind::propagate;
};
struct Unreachable {
  static constexpr Kind kind = Kind::unreachable;
  bool in_unsafe;
};

using Node = Tagged<Kind, 24>;

struct Expr {
  Node node;
  TypeId type = TypeId::error;
  Span span;  // a call's starts at its first token, and a Block's ends after its closing brace
};

struct Local {
  NameId name = NameId::none;  // none if hidden or `_`
  Span span;
  TypeId type = TypeId::error;
  bool is_mut = false;
};

// A function's body, or an initializer.
struct Body {
  declare::FunctionId function = declare::FunctionId::none;
  // The first locals are the parameters. A constructor's are preceded by `self`, a `&mut`.
  Store<LocalId, Local> locals;
  uint32_t parameter_count = 0;  // `self` included
  uint32_t loop_count = 0;
  bool has_unsafe = false;
  bool is_concurrent = false;  // it has a parallel loop, a Join or a Spawn

  ExprId base_call = ExprId::none;  // a constructor's `: Base(…)`, when the base has a constructor
  ExprId root = ExprId::none;       // a function's Block, or an initializer's value; none if there is no body

  Store<ExprId, Expr> exprs;  // some of which nothing refers to
  Pool<ExprId> expr_lists;
  Pool<LocalId> local_lists;
  Pool<TypeId> type_lists;
  Pool<Operand> operands;
  Pool<Arm> arms;
  Pool<FormatPiece> pieces;
  llvm::DenseMap<LoopId, Run<LocalId>> pass_captures;  // the outer locals that each parallel loop names

  const Expr& operator[](ExprId expr) const { return exprs[expr]; }
};

constexpr bool is_place(Kind kind) { return kind >= Kind::local_use && kind <= Kind::deref; }

}  // namespace dz::hir
