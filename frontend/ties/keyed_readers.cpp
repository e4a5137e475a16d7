// A view with the type argument `&X` counts as a reader of `@[X]`, whatever the types of its fields. This holds it to
// that.
#include "frontend/declare/type_queries.h"
#include "frontend/ties/accesses.h"
#include "frontend/ties/checks.h"

namespace dz::ties {
namespace {

// A `&mut` field whose type names `A::Target`, in an instance whose `A` may be a `&`.
bool is_for_reading(const Analysis& a, ExprId expr) {
  const auto field = a.body[expr].node.try_as<hir::Field>();
  const Type& type = a.program.types[a.body[expr].type];
  if (!field || !type.is_address() || !type.is_mut) return false;
  const TypeId owner = a.body[field->base].type;
  const declare::Nominal* nominal = nominal_of(a.program, owner);
  if (nominal == nullptr || nominal->module == ModuleId::std || !is_struct(a.program, owner)) return false;
  return llvm::any_of(llvm::zip(nominal->generics, a.program.types[owner].args), [&](const auto& pair) {
    const auto [generic, argument] = pair;
    const TypeId declared = nominal->fields[field->index].type;
    return a.program.generics[generic].is_ref && !a.program.types[argument].is_mut &&
           mentions(a.program, declared, generic);
  });
}

// The read of such a field that the value was got from, or null.
const Op* reader_behind(const Analysis& a, ValueId value) {
  for (; value != ValueId::none; value = a.trace.values[value].source) {
    const Op& maker = a.trace.ops[a.trace.values[value].op];
    if (maker.kind == Op::Kind::read && is_for_reading(a, maker.expr)) return &maker;
  }
  return nullptr;
}

bool may_write_through(const Analysis& a, const AccessFinder& accesses, const Op& op, size_t operand) {
  using Do = Op::Kind;
  const ValueId value = a.trace.operands(op)[operand];
  if (value == ValueId::none || op.in_unsafe) return false;
  if (op.kind == Do::write && operand == 0) return true;
  if (op.kind == Do::call && accesses.only_finds(op)) return false;
  const bool is_kept = op.kind == Do::derive ? a.facts.lends(a.body[op.expr].type)
                                             : llvm::is_contained({Do::call, Do::store, Do::write, Do::walk}, op.kind);
  return is_kept && a.facts.lends(a.trace.values[value].type);
}

}  // namespace

void check_keyed_readers(Analysis& a, Summariser& summary) {
  if (llvm::none_of(a.body.exprs.ids(), [&](ExprId id) { return is_for_reading(a, id); })) return;
  const AccessFinder accesses(a);
  llvm::SmallDenseSet<ExprId, 4> reported;
  for (const Op& op : a.trace.ops) {
    for (const auto [index, value] : llvm::enumerate(a.trace.operands(op))) {
      const Op* read = may_write_through(a, accesses, op, index) ? reader_behind(a, value) : nullptr;
      if (read == nullptr || !reported.insert(read->expr).second) continue;
      Diagnostics later;
      summary.add_if_concurrent(
          later.error(Code::CallsConflict, a.span_of(*read), "this may write through a view that counts as a reader")
              .note("a view whose type argument is a `&` may be used beside other readers of that type")
              .help("make the type argument `&mut`"));
    }
  }
}

}  // namespace dz::ties
