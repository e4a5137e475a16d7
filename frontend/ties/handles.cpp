#include "frontend/ties/handles.h"

#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"

namespace dz::ties {
namespace {

using declare::FunctionId;

bool is_method(const Program& program, FunctionId function, FunctionId of_trait) {
  return function == of_trait || program.functions[function].implements == of_trait;
}

bool calls(const Analysis& a, const Op& op, FunctionId of_trait) {
  const auto call = a.body[op.expr].node.try_as<hir::Call>();
  return call && is_method(a.program, call->callee.function, of_trait);
}

// An implementation may return what the same method of another handle gives: the rules hold for its own callers.
bool is_forwarded(const Analysis& a, const Op& call, FunctionId of_trait) {
  if (a.function == nullptr || a.function->implements != of_trait || call.frame != FrameId::body) return false;
  return llvm::any_of(a.body.exprs, [&](const hir::Expr& expr) {
    const auto leave = expr.node.try_as<hir::Return>();
    return leave && leave->value == call.expr;
  });
}

// `Unguarded` lets its holder write, though a `&Box` gives one. A guard that is not known may be one.
bool may_own_nothing(const Analysis& a, TypeId guard) {
  return is_opaque(a.program, guard) || (a.facts.is_of_std(guard) && !a.facts.is_counted_handle(guard));
}

// The signature of a `Box`'s `ptr` says enough where the box is the caller's own, and no other thread has it.
bool is_on_own_box(const Analysis& a, const Op& call) {
  const TypeId self = a.body[a.body.operands[a.body[call.expr].node.as<hir::Call>().operands].front().value].type;
  const declare::Type& box = a.program.types[a.program.types[self].inner()];
  if (box.kind != TypeKind::nominal || box.nominal() != a.program.lang.box) return false;
  return call.frame == FrameId::body && call.pass_depth == 0 &&
         llvm::all_of(a.trace.origins(a.trace.operands(call).front()), [&](const Origin& origin) {
           return origin.fit == Origin::Fit::exact && a.places().root_kind(origin.place) == Step::Kind::local &&
                  a.places()[origin.place].pointee_depth == 0;
         });
}

TypeId choice_of(const Program& program, TypeId handle, llvm::StringRef name) {
  const auto nullable = implementations_of(program, handle, program.lang.nullable);
  if (nullable.empty()) return TypeId::void_;
  return associated_type(program, nullable.front().self, nullable.front().trait, program.names.intern(name));
}

}  // namespace

TypeId guard_of(const Program& program, TypeId handle) { return choice_of(program, handle, "Guard"); }

TypeId counted_target(const Analysis& a, TypeId handle) {
  const TypeId guard = guard_of(a.program, handle);
  const bool may_count = is_opaque(a.program, guard) || a.facts.is_counted_handle(guard);
  return may_count ? choice_of(a.program, handle, "Target") : TypeId::none;
}

bool gives_unguarded_target(const Analysis& a, const Op& call) {
  const FunctionId ptr = a.program.lang.nullable_ptr;
  if (!calls(a, call, ptr) || is_on_own_box(a, call)) return false;
  if (!is_forwarded(a, call, ptr)) return true;
  // `or` follows the `ptr` of a guard, and of no other handle.
  const TypeId self = a.program.impls[a.function->impl].target;
  return guard_of(a.program, self) == self;
}

void check_handles(const Analysis& a, Diagnostics& diagnostics) {
  const declare::LangItems& lang = a.program.lang;
  for (const Op& op : a.trace.ops) {
    if (op.kind != Op::Kind::call || op.in_unsafe || !calls(a, op, lang.nullable_guard)) continue;
    if (!may_own_nothing(a, a.body[op.expr].type) || is_forwarded(a, op, lang.nullable_guard)) continue;
    diagnostics.error(Code::NeedsUnsafe, a.span_of(op), "calling `guard` on this handle needs `unsafe`")
        .label("the guard could write to a target that the handle only lends for reading")
        .help("open the handle with `or` or `if let`");
  }
  for (const hir::Expr& expr : a.body.exprs) {
    const auto value = expr.node.try_as<hir::FunctionValue>();
    if (!value) continue;
    const FunctionId function = value->callee.function;
    const bool is_safe_point = a.facts.is_safe_point(function);
    if (!is_safe_point && function != lang.formatter_string && !is_method(a.program, function, lang.nullable_ptr) &&
        !is_method(a.program, function, lang.nullable_guard)) {
      continue;
    }
    diagnostics
        .error(Code::ViewNotAllowed, expr.span, "`{0}` cannot be used as a value",
               a.program.names[a.program.functions[function].name])
        .note(is_safe_point ? "no function type can say that it ends every view of a static"
                            : "no function type can say what its result is tied to")
        .help("call it by name");
  }
}

}  // namespace dz::ties
