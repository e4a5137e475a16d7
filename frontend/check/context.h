// The state of checking one body. Every rule of this folder is a free function that takes it.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include "frontend/check/hir.h"
#include "frontend/check/locals.h"
#include "frontend/check/notes.h"
#include "frontend/declare/scopes.h"
#include "frontend/declare/type_queries.h"

namespace dz::check {

using declare::FunctionId;
using declare::GenericId;
using declare::Nominal;
using declare::NominalId;
using declare::Program;
using declare::TraitId;
using declare::Type;
using declare::TypeId;
using declare::TypeKind;
using declare::TypeList;
using hir::ExprId;
using hir::LocalId;
using syntax::Ident;
using syntax::NodeId;

struct Argument;
enum class Waiting : uint8_t;

// What `return` leaves, and what no jump crosses.
struct Frame {
  enum class Of : uint8_t { function, initializer, base_arguments, field_bindings };
  // Settles an open result type from the operand of the first `return`.
  using ResultSolver = llvm::function_ref<TypeId(Argument& returned)>;

  Of of = Of::function;
  TypeId result = TypeId::void_;  // none while it is open
  bool is_fallible = false;
  bool in_defer = false;
  bool in_pass = false;      // of a parallel loop
  uint32_t first_loop = 0;   // the loops before it cannot be jumped to
  uint32_t first_local = 0;  // the locals before it are captured
  ResultSolver solve_result = nullptr;
  llvm::SmallSetVector<LocalId, 4> captures;

  // Takes over those of an inner frame that are from outside this one too.
  void capture_all(llvm::ArrayRef<LocalId> inner) {
    for (const LocalId local : inner) {
      if (index_of(local) < first_local) captures.insert(local);
    }
  }
};

struct OpenLoop {
  NameId label = NameId::none;
  hir::LoopId id = hir::LoopId::none;
  bool is_left = false;  // a `break` targets it
  bool is_parallel = false;
};

struct Context {
  Context(const Program& program, declare::ScopeId scope, Diagnostics& diagnostics);

  const Program& program;
  const declare::Types& types;
  const syntax::Tree& tree;
  Diagnostics& diagnostics;

  hir::Body body;
  declare::ScopeId scope;
  declare::ScopeId template_scope = declare::ScopeId::none;  // of the expression being checked: `template_scope_of`
  Locals locals;
  Frame frame;
  llvm::SmallVector<OpenLoop, 8> loops;
  LocalId self = LocalId::none;
  bool in_unsafe = false;
  bool in_parameter_default = false;
  uint32_t first_pass_local = 0;  // the locals before it are outside the innermost parallel loop

  // The head of the `for` that is being checked, and whether its bindings write.
  NodeId loop_head = NodeId::none;
  bool loop_writes = false;

  // The Block of a constructor that has fields to bind, and those that it has yet to.
  NodeId constructor_body = NodeId::none;
  llvm::SmallVector<declare::FieldPlace, 2> unbound_fields;

  llvm::DenseMap<LocalId, ExprId> closure_locals;  // the immutable ones that start as a Closure

  // See waiting.h.
  llvm::DenseMap<NodeId, Waiting> waiting_kinds;
  llvm::DenseMap<NodeId, ExprId> checked_early;

  Notes* notes = nullptr;  // if an editor has asked

  void note(Notes::Subject::Of of, Span span, TypeId type) const {
    if (notes != nullptr) notes->subjects.push_back({of, span, type});
  }

  declare::Site site() const { return {program, scope, diagnostics}; }

  ExprId add(hir::Node node, TypeId type, Span span) { return body.exprs.add({node, type, span}); }
  ExprId invalid(Span span) { return add(hir::Invalid{}, TypeId::error, span); }

  TypeId type_of(ExprId expr) const { return body[expr].type; }
  Span span_of(ExprId expr) const { return body[expr].span; }
  hir::Kind kind_of(ExprId expr) const { return body[expr].node.kind(); }
  template <class T>
  std::optional<T> try_as(ExprId expr) const {
    return body[expr].node.try_as<T>();
  }

  // Something about it has been reported, so it causes no further diagnostic.
  bool is_poisoned(TypeId type) const { return type != TypeId::none && types[type].has_error; }
  bool is_poisoned(ExprId expr) const { return types[type_of(expr)].has_error; }

  // A search for what a misspelt name meant takes time, and past this many errors nobody reads its result.
  bool wants_suggestions() const { return diagnostics.error_count() <= 100; }

  // Both take types and names as arguments, besides text and numbers.
  template <class... Args>
  Diagnostic& error(Code code, Span span, const char* format, const Args&... args) const {
    return diagnostics.add(code, Severity::error, span, words(format, args...));
  }
  template <class... Args>
  std::string words(const char* format, const Args&... args) const {
    return llvm::formatv(format, shown(args)...);
  }

 private:
  std::string shown(TypeId type) const;
  std::string shown(NameId name) const;
  static std::string shown(llvm::StringRef text);
  static std::string shown(uint64_t number);
};

// From where the code stands, or from the module whose template it came from.
bool can_access(const Context& c, NominalId owner, declare::Visibility visibility);

// Reports DZ0528 outside `unsafe`. `operation` is the subject of "needs `unsafe`".
void require_unsafe(const Context& c, Span span, llvm::StringRef operation);

// "1 argument", "2 arguments"
std::string counted(size_t count, llvm::StringRef noun);

}  // namespace dz::check
