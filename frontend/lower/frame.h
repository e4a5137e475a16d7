// The lowering of one typed body at one list of type arguments. Each language feature has a file of its own.
#pragma once

#include "frontend/lower/builder.h"

namespace dz::lower {

// What `#location` and its kin describe.
struct Site {
  uint32_t position = 0;
  FunctionId function = FunctionId::none;
};

// The function or closure that a `return` leaves.
struct Exit {
  TypeId result = TypeId::void_;     // as C++ sees it
  NodeId error_slot = NodeId::none;  // if it is fallible
};

// An `Rc`'s guard whose scope is still being lowered.
struct CountedGuard {
  NodeId handle;
  NodeId first;  // the nodes from here to `pointer` make the guard and read it
  NodeId pointer;
  NodeId scope_start = NodeId::none;  // the first node of the statement that makes it
};

// A definition has a frame for its own body, and one for each default or constant that is lowered in place.
class Frame {
 public:
  Frame(Builder& builder, const hir::Body& body, llvm::ArrayRef<TypeId> args);

  Builder& b;
  const hir::Body& body;
  const llvm::ArrayRef<TypeId> args;
  const uint32_t first_loop;
  Exit exit;
  std::optional<Site> call_site;               // inside a parameter's default
  std::optional<ir::Extent> temporary_extent;  // inside a constant, which may be a view of one
  std::vector<CountedGuard> counted_guards;

  TypeId concrete(TypeId type) const;
  TypeList concrete(Run<TypeId> types) const;
  TypeId type_of(hir::ExprId expr) const { return concrete(body[expr].type); }
  Site site() const { return call_site.value_or(Site{b.position, body.function}); }

  ir::LocalId local(hir::LocalId local);
  void alias(hir::LocalId local, ir::LocalId to);

 private:
  ir::Local::Access access_of(hir::LocalId local) const;

  llvm::SmallVector<ir::LocalId, 16> locals_;
  llvm::SmallVector<bool, 16> is_shared_;
};

// expressions.cpp
NodeId lower_value(Frame& f, hir::ExprId expr);
NodeId lower_place(Frame& f, hir::ExprId expr);
NodeId lower_written_place(Frame& f, hir::ExprId expr);
// A place of which only a part will be read, so that a trivial temporary needs no home.
NodeId lower_inspected(Frame& f, hir::ExprId expr);
NodeId location(Builder& b, Site site);
// As `#function` gives it.
std::string function_name(const Program& program, FunctionId id);
NodeId type_query(Builder& b, hir::TypeQuery::Of of, TypeId type);

// statements.cpp
NodeId lower_statement(Frame& f, hir::ExprId expr);
// The body of a function or closure, with the `return` that its end implies.
NodeId lower_function_block(Frame& f, hir::ExprId expr);
NodeId lower_closure(Frame& f, hir::Closure closure, TypeId type);

// branches.cpp
NodeId lower_if(Frame& f, hir::If statement, TypeId type);
NodeId lower_logical(Frame& f, hir::Binary binary);
NodeId lower_switch(Frame& f, hir::Switch statement, TypeId type);

// absence.cpp
NodeId lower_if_let(Frame& f, hir::IfLet statement, TypeId type);
NodeId lower_or(Frame& f, hir::Or expr, TypeId type);
NodeId lower_fail(Frame& f, hir::Fail statement);
NodeId return_failure(Frame& f);
NodeId is_present(Builder& b, NodeId pointer);

// handles.cpp
// The pointer to a handle's target, with a guard that lasts for `extent`.
NodeId open_handle(Frame& f, NodeId handle, ir::Extent extent);
// The scope of all but the first `outer_count` guards has ended. Leaves out those that nothing in it needs or can
// count.
void end_guards(Frame& f, size_t outer_count);

// loops.cpp
NodeId lower_while(Frame& f, hir::While loop);
NodeId lower_for(Frame& f, hir::For loop);
// The passes of a parallel loop that one part of its iterator gives. The first of them is number `first`.
NodeId lower_part(Frame& f, hir::For loop, NodeId part, NodeId first);
// The place of an iterator that a loop is given by value or as a `&mut`.
NodeId keep_iterator(Builder& b, NodeId head, Nodes& statements);

// threads.cpp
NodeId lower_parallel_for(Frame& f, hir::For loop);
NodeId lower_join(Frame& f, hir::Join join);
NodeId lower_spawn(Frame& f, hir::Spawn spawn);

// guards.cpp. `block` is the function's body, which a debug build may have to check against its clause.
NodeId with_guards(Frame& f, const declare::Function& function, NodeId block);

// reflection.cpp
NodeId call_reflection(Builder& b, FunctionId id, llvm::ArrayRef<TypeId> args, const Operands& arguments);
void define_type_entry(Builder& b);

// conversions.cpp
NodeId lower_convert(Frame& f, hir::Convert convert, TypeId type);
NodeId lower_cast(Frame& f, hir::Cast cast, TypeId type);
NodeId lower_cut(Frame& f, hir::Cut cut, TypeId type);
// Between reference and pointer types with one target. An empty view that becomes a pointer must not look null.
NodeId weaken(Builder& b, NodeId address, TypeId type);
NodeId to_base(Builder& b, NodeId address, TypeId base);
NodeId to_slice(Builder& b, NodeId address, TypeId type);
// From the address of a value to that of one of its bases, or to an object of one of its traits.
NodeId to_base_or_trait(Builder& b, NodeId address, TypeId type);
NodeId table_address(Builder& b, TypeId type, TypeId trait);
// Any reference or pointer as a `usize`.
NodeId address_bits(Builder& b, NodeId address);

// calls.cpp. `error_slot` is where a fallible callee stores its error.
NodeId lower_call(Frame& f, hir::ExprId expr, NodeId error_slot = NodeId::none);
NodeId lower_intrinsic(Frame& f, hir::Intrinsic intrinsic, TypeId type);
// Fills in default arguments, and finds the implementation of a trait's method.
NodeId call(Builder& b, Site site, FunctionId id, llvm::ArrayRef<TypeId> args, Operands arguments,
            ir::Dispatch dispatch = ir::Dispatch::direct, NodeId error_slot = NodeId::none);
void add_default_arguments(Builder& b, Site site, const declare::Function& function, llvm::ArrayRef<TypeId> args,
                           Operands& arguments);
// The first operand is the function or closure.
NodeId call_value(Builder& b, Nodes operands, NodeId error_slot = NodeId::none);
NodeId function_value(Builder& b, FunctionId id, llvm::ArrayRef<TypeId> args, TypeId type);

// formatting.cpp
NodeId lower_format(Frame& f, hir::Format format);
// `error(…)`, as a statement that stores the error through `slot`.
NodeId lower_error(Frame& f, hir::Format format, NodeId slot);

// defaults.cpp
enum class Defaults : uint8_t {
  all,
  constant,  // for what a move leaves behind, and for `null` handles: no constructor or other code runs
};
NodeId default_value(Builder& b, TypeId type, Defaults which = Defaults::all);
// The same, written out at its outermost level even if it is large.
NodeId spelled_default(Builder& b, TypeId type, Defaults which);
NodeId field_default(Builder& b, TypeId owner, uint32_t index, Defaults which);
// A struct from some of its fields, numbered along declare::all_fields. The others take their defaults.
NodeId build_struct(Builder& b, TypeId type, Operands fields, Defaults which = Defaults::all);
NodeId initial_value(Builder& b, declare::InitializerId initializer, llvm::ArrayRef<TypeId> args,
                     std::optional<Site> call_site = std::nullopt);
// Whether a value should be kept off the stack where that is possible.
bool is_large(const Builder& b, TypeId type);
// Builds in a place that holds nothing to drop. A large literal or default is built there part by part.
void emplace_parts(Builder& b, NodeId place, NodeId value, Nodes& statements);
// Whether the initializer's value runs no code.
bool is_constant(const Builder& b, declare::InitializerId initializer, llvm::ArrayRef<TypeId> args, bool is_data);

// globals.cpp
NodeId constant_place(Builder& b, declare::ConstId id, llvm::ArrayRef<TypeId> owner_args);
NodeId static_place(Builder& b, declare::StaticId id);
void define_constant(Builder& b);
void define_static_storage(Builder& b);
void define_static_builder(Builder& b);
void define_static_access(Builder& b);
void define_drop_statics(Builder& b);
void build_statics(Builder& b, Nodes& statements);
// How long a view of the constant with this value must last.
ir::Extent constant_extent(const Builder& b, declare::InitializerId initializer, llvm::ArrayRef<TypeId> args);

// entry.cpp
void define_entry(Builder& b);

// special_members.cpp
void define_type(Builder& b);
void define_destructor(Builder& b);
void define_mover(Builder& b);
void define_copier(Builder& b);
// Starts a constructor: `base`, or the base's defaults if that is none, and then the defaults of the fields.
void initialize_members(Builder& b, TypeId type, NodeId base);

}  // namespace dz::lower
