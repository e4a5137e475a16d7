// The payload of each kind of syntax node. An optional child that was not written is `NodeId::none`.
#pragma once

#include "frontend/base/names.h"
#include "frontend/base/operators.h"
#include "frontend/base/source.h"

namespace dz::syntax {

enum class NodeId : uint32_t { none = no_index };
enum class HeaderId : uint32_t { none = no_index };
enum class SignatureId : uint32_t { none = no_index };

using NodeList = Run<NodeId>;

enum class NodeKind : uint8_t {
#define DZ_NODE(name) name,
#include "frontend/syntax/node_kinds.def"
};

// A name where it is written. The discard `_` is `NameId::discard`.
struct Ident {
  NameId id = NameId::none;
  Span span;

  bool present() const { return id != NameId::none; }
};

// Stands wherever a node was wanted and an error has been reported, in lists too.
struct Error {
  static constexpr NodeKind kind = NodeKind::Error;
};

// `Self` is a segment named `NameId::Self`.
struct PathSegment {
  Ident name;
  NodeList type_args;
};

// `a`, `a::B<T>::c`: both a type and an expression. It has at least one segment.
struct Path {
  static constexpr NodeKind kind = NodeKind::Path;
  Run<PathSegment> segments;
};

// ---- Parts of declarations that are too large for a node ----

enum class Visibility : uint8_t { unmarked, protected_, module, public_ };

// `#[name]` or `#[name(...)]`. The parser judges neither its name nor its place.
struct Attribute {
  Span span;
  Ident name;
  Span arguments;                       // with the parentheses; not valid if there are none
  NameId sole_argument = NameId::none;  // when the arguments are exactly one name
  NodeList values;                      // the arguments as expressions, if they are a list of them
};

// What declarations have in common. The parser rejects `protected` on an item.
struct Header {
  Ident name;  // an `impl` has only the span, of its keyword
  Run<Attribute> attributes;
  NodeList type_params;  // TypeParam
  Span visibility_span;
  Visibility visibility = Visibility::unmarked;
};

enum class Receiver : uint8_t { none, shared, mutable_ };

// Of a function, constructor, closure or function type.
struct Signature {
  Span span;  // from `(` to the end of the last clause
  Span receiver_span;
  NodeList params;  // Param; without the receiver
  NodeId result = NodeId::none;
  NodeList result_ties;  // TiePath: `-> T in a, b`
  NodeList kills;        // TiePath
  NodeList sends;        // Send
  Receiver receiver = Receiver::none;
  bool is_fallible = false;  // `!->`
};

// ---- Items and members ----

// `import a::b as c` has an alias; `import a::b::{c, d}` has names.
struct Import {
  static constexpr NodeKind kind = NodeKind::Import;
  NodeId path;
  NodeId alias = NodeId::none;  // a Path of one segment
  Run<Ident> names;
};

struct Function {
  static constexpr NodeKind kind = NodeKind::Function;
  HeaderId header;
  SignatureId signature;
  NodeId body = NodeId::none;  // Block
  bool is_unsafe = false;
  bool is_extern = false;
  bool is_virtual = false;
  bool is_override = false;
};

// Any `Name(...)` in a struct: the parser does not compare the name with the struct's.
struct Constructor {
  static constexpr NodeKind kind = NodeKind::Constructor;
  HeaderId header;
  SignatureId signature;
  NodeId base_call = NodeId::none;  // `: Base(args)`, as a Call of a Path
  NodeId body;                      // Block
};

struct Struct {
  static constexpr NodeKind kind = NodeKind::Struct;
  HeaderId header;
  NodeId base = NodeId::none;  // Path
  NodeList members;            // Field, Function, Constructor, Const, Tie
  bool is_view = false;
};

struct Union {
  static constexpr NodeKind kind = NodeKind::Union;
  HeaderId header;
  NodeList members;  // UnionVariant, Function
};

struct Enum {
  static constexpr NodeKind kind = NodeKind::Enum;
  HeaderId header;
  NodeId backing_type = NodeId::none;
  NodeList variants;  // EnumVariant
};

struct Trait {
  static constexpr NodeKind kind = NodeKind::Trait;
  HeaderId header;
  NodeList supertraits;  // Path
  NodeList members;      // AssociatedType, Function
};

struct Impl {
  static constexpr NodeKind kind = NodeKind::Impl;
  HeaderId header;
  NodeId trait;  // Path
  NodeId target;
  NodeList members;  // AssociatedType, Function, and Tie for `declare` to reject
};

struct Const {
  static constexpr NodeKind kind = NodeKind::Const;
  HeaderId header;
  NodeId type = NodeId::none;
  NodeId value;
};

struct Static {
  static constexpr NodeKind kind = NodeKind::Static;
  HeaderId header;
  NodeId type;
  NodeId value;
};

// `type Name<T> = value`
struct TypeAlias {
  static constexpr NodeKind kind = NodeKind::TypeAlias;
  HeaderId header;
  NodeId value;
};

// `own buf: ^u8` arrives as `buf: own ^u8`.
struct Field {
  static constexpr NodeKind kind = NodeKind::Field;
  HeaderId header;
  NodeId type;
  NodeId default_value = NodeId::none;
  NodeId tag = NodeId::none;  // StringLiteral
  bool owns_value = false;    // it is `own`, and its type is a Path
};

struct UnionVariant {
  static constexpr NodeKind kind = NodeKind::UnionVariant;
  Ident name;
  NodeList fields;          // Field
  bool has_braces = false;  // without them it carries the struct of its name
};

struct EnumVariant {
  static constexpr NodeKind kind = NodeKind::EnumVariant;
  Ident name;
  NodeId value = NodeId::none;
};

// `[view] type Name [: bounds]` in a trait, `type Name = value` in an impl.
struct AssociatedType {
  static constexpr NodeKind kind = NodeKind::AssociatedType;
  HeaderId header;
  NodeList bounds;  // Path
  NodeId value = NodeId::none;
  bool is_view = false;
};

enum class TieForm : uint8_t {
  named,     // tie @name = paths
  elements,  // tie [*] = paths; `name` has only the span
  keyed,     // tie @[name] = path[name]; `paths` is that one path, without the subscript
};

struct Tie {
  static constexpr NodeKind kind = NodeKind::Tie;
  Ident name;
  NodeList paths;  // TiePath
  TieForm form;
};

struct Param {
  static constexpr NodeKind kind = NodeKind::Param;
  Ident name;                  // may be absent in a function type
  NodeId type = NodeId::none;  // may be absent in a closure; a VariadicType for `..T`
  NodeId tie = NodeId::none;   // TiePath: `in path`
  NodeId default_value = NodeId::none;
};

enum class TypeParamForm : uint8_t { value, view, ref };

struct TypeParam {
  static constexpr NodeKind kind = NodeKind::TypeParam;
  HeaderId header;  // holds only the name
  NodeList bounds;  // Path
  NodeId default_type = NodeId::none;
  TypeParamForm form = TypeParamForm::value;
};

struct TieStep {
  enum class Form : uint8_t {
    field,        // .name
    tuple_index,  // .index
    elements,     // [*]
    named,        // @name
    keyed,        // @[type]
  };

  Form form;
  Span span;
  NameId name = NameId::none;
  uint32_t index = 0;
  NodeId type = NodeId::none;
};

struct TiePath {
  static constexpr NodeKind kind = NodeKind::TiePath;
  NodeId root;  // SelfValue or Path
  Run<TieStep> steps;
};

// `source to target`, both TiePath.
struct Send {
  static constexpr NodeKind kind = NodeKind::Send;
  NodeId source;
  NodeId target;
};

// ---- Types. A named type is a Path, and grouping parentheses leave no node. ----

struct ReferenceType {
  static constexpr NodeKind kind = NodeKind::ReferenceType;
  NodeId target;
  bool is_mutable = false;
};

struct PointerType {
  static constexpr NodeKind kind = NodeKind::PointerType;
  NodeId target;
  bool is_mutable = false;
  bool is_owning = false;
};

struct ArrayType {
  static constexpr NodeKind kind = NodeKind::ArrayType;
  NodeId length;
  NodeId element;
};

struct SliceType {
  static constexpr NodeKind kind = NodeKind::SliceType;
  NodeId element;
};

// `const T`
struct ConstType {
  static constexpr NodeKind kind = NodeKind::ConstType;
  NodeId type;
};

struct OptionalType {
  static constexpr NodeKind kind = NodeKind::OptionalType;
  NodeId value;
};

// Two or more elements.
struct TupleType {
  static constexpr NodeKind kind = NodeKind::TupleType;
  NodeList elements;
};

struct FunctionType {
  static constexpr NodeKind kind = NodeKind::FunctionType;
  SignatureId signature;
  Run<Attribute> attributes;
  bool is_view = false;
};

// `..T`, only ever the whole type of a function's or constructor's Param.
struct VariadicType {
  static constexpr NodeKind kind = NodeKind::VariadicType;
  NodeId element;
};

// ---- Patterns and statements. An expression or an item is a statement as it is. ----

enum class BindingMode : uint8_t {
  value,              // x
  mutable_value,      // mut x
  reference,          // &x
  mutable_reference,  // &mut x
};

// A name or `_` that `let`, `for`, `if let`, `while let`, `case` or an `or` clause binds.
struct Binding {
  static constexpr NodeKind kind = NodeKind::Binding;
  Ident name;
  BindingMode mode = BindingMode::value;
};

// Two or more elements. `mut (a, b)` arrives as `(mut a, mut b)`.
struct TuplePattern {
  static constexpr NodeKind kind = NodeKind::TuplePattern;
  NodeList elements;
};

struct Let {
  static constexpr NodeKind kind = NodeKind::Let;
  NodeId pattern;  // Binding or TuplePattern
  NodeId type = NodeId::none;
  NodeId value = NodeId::none;
};

struct Assign {
  static constexpr NodeKind kind = NodeKind::Assign;
  NodeId place;
  NodeId value;
  Span op_span;
  BinaryOp op = BinaryOp::add;  // only if compound
  bool is_compound = false;
};

struct While {
  static constexpr NodeKind kind = NodeKind::While;
  Ident label;
  NodeId binding = NodeId::none;  // the Binding of `while let`
  NodeId condition;               // or the subject of `while let`
  NodeId body;
};

struct Loop {
  static constexpr NodeKind kind = NodeKind::Loop;
  Ident label;
  NodeId body;
};

struct For {
  static constexpr NodeKind kind = NodeKind::For;
  NameId label = NameId::none;  // the node's span starts with it
  NodeList binders;             // Binding
  NodeId sequence;
  NodeId body;
};

struct Return {
  static constexpr NodeKind kind = NodeKind::Return;
  NodeId value = NodeId::none;
};

struct Break {
  static constexpr NodeKind kind = NodeKind::Break;
  Ident label;
};

struct Continue {
  static constexpr NodeKind kind = NodeKind::Continue;
  Ident label;
};

struct Defer {
  static constexpr NodeKind kind = NodeKind::Defer;
  NodeId statement;
};

struct Ignore {
  static constexpr NodeKind kind = NodeKind::Ignore;
};

// ---- Expressions ----

// `b'a'` is one of these, with the suffix `u8`.
struct IntLiteral {
  static constexpr NodeKind kind = NodeKind::IntLiteral;
  uint64_t magnitude = 0;
  NameId suffix = NameId::none;  // an integer type's name
  bool overflows = false;        // it needs more than 64 bits
};

// Each value is rounded once from the decimal text; one that is too large is an infinity. `3f32` is one of these.
struct FloatLiteral {
  static constexpr NodeKind kind = NodeKind::FloatLiteral;
  double as_f64 = 0;
  float as_f32 = 0;
  NameId suffix = NameId::none;  // `f32` (also for `f`) or `f64`
};

struct CharLiteral {
  static constexpr NodeKind kind = NodeKind::CharLiteral;
  uint32_t code_point = 0;
};

struct StringLiteral {
  static constexpr NodeKind kind = NodeKind::StringLiteral;
  NameId text;  // UTF-8, with its escapes decoded
  bool is_raw = false;
};

struct BoolLiteral {
  static constexpr NodeKind kind = NodeKind::BoolLiteral;
  bool value = false;
};

struct NullLiteral {
  static constexpr NodeKind kind = NodeKind::NullLiteral;
};

struct NoneLiteral {
  static constexpr NodeKind kind = NodeKind::NoneLiteral;
};

struct SelfValue {
  static constexpr NodeKind kind = NodeKind::SelfValue;
};

struct Unreachable {
  static constexpr NodeKind kind = NodeKind::Unreachable;
};

// `.Variant`
struct DotName {
  static constexpr NodeKind kind = NodeKind::DotName;
  Ident name;
};

// The parser lets named and positional entries mix.
struct StructLiteral {
  static constexpr NodeKind kind = NodeKind::StructLiteral;
  NodeId type;       // Path or DotName
  NodeList entries;  // expressions and Named
};

// `name: value` in a struct literal, `name = value` among arguments.
struct Named {
  static constexpr NodeKind kind = NodeKind::Named;
  Ident name;
  NodeId value;
};

// `..value` among arguments.
struct Spread {
  static constexpr NodeKind kind = NodeKind::Spread;
  NodeId value;
};

struct Paren {
  static constexpr NodeKind kind = NodeKind::Paren;
  NodeId inner;
};

// Two or more elements.
struct Tuple {
  static constexpr NodeKind kind = NodeKind::Tuple;
  NodeList elements;
};

// `b"ab"` is one of these, whose elements all have its span.
struct Array {
  static constexpr NodeKind kind = NodeKind::Array;
  NodeList elements;
};

struct Unary {
  static constexpr NodeKind kind = NodeKind::Unary;
  NodeId operand;
  UnaryOp op;
};

// `&operand`, `&mut operand`
struct Borrow {
  static constexpr NodeKind kind = NodeKind::Borrow;
  NodeId operand;
  bool is_mutable = false;
};

// `pointer^`
struct Deref {
  static constexpr NodeKind kind = NodeKind::Deref;
  NodeId pointer;
};

struct Binary {
  static constexpr NodeKind kind = NodeKind::Binary;
  NodeId left;
  NodeId right;
  Span op_span;
  BinaryOp op;
};

// A bound can be absent only when the range is the whole index of an Index.
struct Range {
  static constexpr NodeKind kind = NodeKind::Range;
  NodeId start = NodeId::none;
  NodeId end = NodeId::none;
  bool is_inclusive = false;
};

struct Cast {
  static constexpr NodeKind kind = NodeKind::Cast;
  NodeId operand;
  NodeId type;
};

struct Or {
  static constexpr NodeKind kind = NodeKind::Or;
  NodeId operand;
  NodeId clause;                        // an expression (perhaps a Block), Return, Break, Continue or Ignore
  NodeId error_binding = NodeId::none;  // the Binding of `{ e -> ... }`
  Span op_span;
};

// `object.name`. A method call is a Call of one of these, and only then can it have type arguments.
struct Member {
  static constexpr NodeKind kind = NodeKind::Member;
  NodeId object;
  Ident name;
  NodeList type_args;
};

struct TupleIndex {
  static constexpr NodeKind kind = NodeKind::TupleIndex;
  NodeId object;
  uint32_t index = 0;  // UINT32_MAX if it is larger
  Span index_span;
};

struct Call {
  static constexpr NodeKind kind = NodeKind::Call;
  NodeId callee;
  NodeList args;  // expressions, Named and Spread
};

struct Index {
  static constexpr NodeKind kind = NodeKind::Index;
  NodeId object;
  NodeId index;  // a Range makes it a cut
};

// `function@(types)`
struct OverloadPick {
  static constexpr NodeKind kind = NodeKind::OverloadPick;
  NodeId function;
  NodeList types;
};

struct Block {
  static constexpr NodeKind kind = NodeKind::Block;
  NodeList statements;
  bool is_unsafe = false;
  bool has_items = false;  // it is in `Tree::item_blocks`
};

struct If {
  static constexpr NodeKind kind = NodeKind::If;
  NodeId binding = NodeId::none;  // the Binding of `if let`
  NodeId condition;               // or the subject of `if let`
  NodeId then_block;
  NodeId otherwise = NodeId::none;  // Block or If
};

struct Switch {
  static constexpr NodeKind kind = NodeKind::Switch;
  NodeId subject;
  NodeList cases;  // Case
  NodeId default_block = NodeId::none;
};

struct Case {
  static constexpr NodeKind kind = NodeKind::Case;
  NodeList labels;  // expressions and PayloadLabel
  NodeId body;
};

// `Variant(binding)` as a label.
struct PayloadLabel {
  static constexpr NodeKind kind = NodeKind::PayloadLabel;
  NodeId variant;  // Path or DotName
  NodeId binding;
};

struct Closure {
  static constexpr NodeKind kind = NodeKind::Closure;
  SignatureId signature;
  NodeId body;
};

// `error(args)`
struct ErrorCall {
  static constexpr NodeKind kind = NodeKind::ErrorCall;
  NodeList args;  // as a Call's
};

// `sizeof(type)`, `alignof(type)`
struct TypeQuery {
  static constexpr NodeKind kind = NodeKind::TypeQuery;
  NameId query;  // `NameId::sizeof_` or `NameId::alignof_`
  NodeId type;
};

// `print!`, `println!`, `eprint!`, `eprintln!`, `format!` or `panic!`.
struct FormatCall {
  static constexpr NodeKind kind = NodeKind::FormatCall;
  Ident macro;
  NodeList args;  // as a Call's
};

// `write!(target, args)` or `writeln!(target, args)`.
struct WriteCall {
  static constexpr NodeKind kind = NodeKind::WriteCall;
  NodeId target;
  NodeList args;  // as a FormatCall's
  bool ends_line = false;
};

// `join!(calls)` or `spawn!(call)`. The parser judges neither their number nor their form.
struct ThreadCall {
  static constexpr NodeKind kind = NodeKind::ThreadCall;
  NodeList calls;  // expressions
  bool is_spawn = false;
};

// `#file`, `#line`, `#column`, `#function`, `#module`, `#location`, `#placement` or `#expr_text(argument)`.
struct Intrinsic {
  static constexpr NodeKind kind = NodeKind::Intrinsic;
  NameId name;
  NodeId argument = NodeId::none;
  NameId argument_text = NameId::none;  // its source text
};

// ---- What `expand` removes: no later stage meets these. ----

// `#else #if` is an `otherwise` that holds one BuildIf.
struct BuildIf {
  static constexpr NodeKind kind = NodeKind::BuildIf;
  NodeId condition;  // made of Path, Paren, Unary `!`, and Binary `&&` and `||`
  NodeList then;
  NodeList otherwise;
};

struct Macro {
  static constexpr NodeKind kind = NodeKind::Macro;
  HeaderId header;
  Ident result;  // `decl`, `stmt` or `expr`
  Span tokens;   // its braces and all between them
};

// `path!(...)` or `#path ...`
struct MacroCall {
  enum class Position : uint8_t { operand, statement, item, member, type };

  static constexpr NodeKind kind = NodeKind::MacroCall;
  NodeId path;
  Span tokens;                  // all that its pattern must match
  bool is_declaration = false;  // written with `#`
  Position position = Position::operand;
};

}  // namespace dz::syntax
