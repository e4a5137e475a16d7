#include "frontend/check/placements.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/declare/scopes.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::check {
namespace {

using declare::Program;
using declare::TypeId;

// Whether a value holds one of `std`'s types that keep their contents on the heap.
bool owns_memory(const Program& program, TypeId type) {
  if (!has_drop(program, type)) return false;
  llvm::SmallSetVector<TypeId, 8> reached;
  reached.insert(type);
  for (size_t next = 0; next < reached.size(); ++next) {
    const declare::Nominal* nominal = nominal_of(program, reached[next]);
    if (nominal != nullptr && nominal->module == ModuleId::std &&
        llvm::any_of(nominal->fields, std::mem_fn(&declare::Field::is_own)))
      return true;
    reached.insert_range(parts_of(program, reached[next]));
  }
  return false;
}

// A function of the program has its own sites, and a result that is `in x@home` only changes hands.
std::string allocating_callee(const Program& program, const declare::Function& function) {
  if (function.module != ModuleId::std ||
      llvm::any_of(program.clauses[function.clauses].result_ties, std::mem_fn(&declare::TiePath::is_home)))
    return "";
  std::string name = program.names[function.name].str();
  if (function.is_constructor || function.owner == declare::NominalId::none) return name;
  return program.names[program.nominals[function.owner].name].str() + "::" + name;
}

// Empty if the expression allocates nothing.
std::string callee_of(const Program& program, const hir::Expr& expr) {
  const bool may_allocate =
      llvm::is_contained({hir::Kind::call, hir::Kind::clone, hir::Kind::format}, expr.node.kind());
  if (!may_allocate || !owns_memory(program, expr.type)) return "";
  if (const auto call = expr.node.try_as<hir::Call>())
    return allocating_callee(program, program.functions[call->callee.function]);
  if (expr.node.is<hir::Format>()) return "format!";
  const declare::Type& shape = program.types[expr.type];
  return shape.kind == declare::TypeKind::nominal && program.lang.is_handle(shape.nominal())
             ? ""
             : "clone";  // it only counts
}

}  // namespace

void for_each_allocation(const Program& program, const hir::Body& body,
                         llvm::function_ref<void(Span, std::string)> found) {
  for (const hir::Expr& expr : body.exprs) {
    if (std::string callee = callee_of(program, expr); !callee.empty()) found(expr.span, std::move(callee));
  }
}

void for_each_allocation(const Program& program, const Bodies& bodies,
                         llvm::function_ref<void(Span, std::string)> found) {
  const auto scan = [&](const hir::Body& body) { for_each_allocation(program, body, found); };
  for (const declare::FunctionId id : program.functions.ids()) {
    if (program.functions[id].has_body && program.functions[id].module != ModuleId::std) scan(bodies[id]);
  }
  for (const declare::InitializerId id : program.initializers.ids()) {
    if (scope_of(program, program.initializers[id].scope).module != ModuleId::std) scan(bodies[id]);
  }
}

}  // namespace dz::check
