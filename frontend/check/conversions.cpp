// A conversion is planned from the two types, without side effects, and then carried out.
#include "frontend/check/conversions.h"
#include "frontend/check/foreign_advice.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/check/calls.h"
#include "frontend/check/places.h"
#include "frontend/check/threads.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/members.h"

namespace dz::check {
namespace {

using Step = hir::Convert::Step;

struct Plan {
  enum class Start : uint8_t {
    value,
    string_literal,  // which takes the type `reached`
    array,           // which is borrowed
    in_place,        // a `ref` parameter's value, which is a reference and so is not moved
    indexed,         // the reference that `list[i]` stands for
  };

  Start start = Start::value;
  uint32_t reads = 0;  // of references, before anything else
  std::optional<Step> step;
  TypeId reached = TypeId::none;  // the target, less the optionals that are then wrapped around it
};

bool is_base_of(const Context& c, TypeId derived, TypeId base) {
  const Type& shape = c.types[base];
  return shape.kind == TypeKind::nominal && as_base(c.program, derived, shape.nominal()) == base;
}

// Whether the sigil of one address may become that of another.
bool sigil_weakens(const Type& from, const Type& to) {
  return from.is_address() && to.is_address() && (from.kind == TypeKind::reference || to.kind == TypeKind::pointer) &&
         (from.is_mut || !to.is_mut) && (from.is_const || !to.is_const);
}

// Whether what is a `from` can be reached as a `to`, which is a base or a trait.
std::optional<Step> target_step(const Context& c, TypeId from, TypeId to) {
  if (c.types[to].kind != TypeKind::trait) return is_base_of(c, from, to) ? std::optional(Step::to_base) : std::nullopt;
  if (c.types[from].kind == TypeKind::trait) {
    if (llvm::is_contained(bounds_of(c.program, from), to)) return Step::to_supertrait;
  } else if (is_sized(c.program, from) && implements(c.program, from, to)) {
    return Step::to_object;
  }
  return std::nullopt;
}

std::optional<Step> address_step(const Context& c, const Type& from, const Type& to) {
  if (!sigil_weakens(from, to)) return std::nullopt;
  if (from.inner() == to.inner()) return Step::weaken;
  const Type& source = c.types[from.inner()];
  const Type& target = c.types[to.inner()];
  if (target.kind != TypeKind::slice) return target_step(c, from.inner(), to.inner());
  const bool is_array = from.kind == TypeKind::reference && source.kind == TypeKind::array;
  return is_array && source.inner() == target.inner() ? std::optional(Step::to_slice) : std::nullopt;
}

// Whether two types differ only in the clauses of a function type that nothing can be written to through them.
bool differ_in_outer_clauses(const Context& c, const Type& from, const Type& to) {
  if (from.kind != to.kind || from.length != to.length) return false;
  if (from.kind == TypeKind::function) {
    return from.is_closure == to.is_closure && from.is_fallible == to.is_fallible && from.args == to.args;
  }
  const bool only_gives =
      llvm::is_contained({TypeKind::optional, TypeKind::array, TypeKind::slice}, from.kind) ||
      (from.kind == TypeKind::reference && !from.is_mut && !to.is_mut && from.is_const == to.is_const);
  return only_gives && differ_in_outer_clauses(c, c.types[from.inner()], c.types[to.inner()]);
}

std::optional<Step> step_between(const Context& c, const Type& from, const Type& to) {
  if (differ_in_outer_clauses(c, from, to)) return Step::reclause;
  if (from.is_address()) return address_step(c, from, to);
  if (from.kind != to.kind) return std::nullopt;
  if (from.kind == TypeKind::function) {
    if (to.is_closure && from.is_fallible == to.is_fallible && from.args == to.args) return Step::to_closure;
  } else if (from.kind == TypeKind::nominal && from.nominal() == to.nominal()) {
    if (c.program.lang.is_handle(from.nominal()) && target_step(c, from.inner(), to.inner()))
      return Step::handle_to_base;
  }
  return std::nullopt;
}

bool is_view_of_array(const Context& c, const Type& array, TypeId to) {
  return array.kind == TypeKind::array && target_kind(c, to) == TypeKind::slice && !c.types[to].is_const &&
         slice_element(c, to) == array.inner();
}

// To `to` itself, with no optional added.
std::optional<Plan> direct_plan(const Context& c, ExprId expr, TypeId to) {
  using enum Plan::Start;
  if (c.kind_of(expr) == hir::Kind::text && takes_string_literal(c, to)) return Plan{string_literal, 0, {}, to};
  TypeId from = strongest_type(c, expr);
  if (is_view_of_array(c, c.types[from], to)) return Plan{array, 0, Step::to_slice, to};
  if (is_ref_parameter(c.program, from) && c.types[to].is_address() && !c.types[to].is_mut &&
      c.types[to].inner() == ref_target(c.program, from)) {
    return Plan{in_place, 0, Step::weaken, to};
  }
  for (uint32_t reads = 0;; ++reads) {
    if (from == to) return Plan{value, reads, {}, to};
    const Type& shape = c.types[from];
    if (const auto step = step_between(c, shape, c.types[to])) return Plan{value, reads, step, to};
    if (!is_thin_reference(c, from)) break;
    from = shape.inner();
    if (!shape.is_mut && is_reference(c, from)) from = without_mut(c, from);
  }
  if (const ExprId reference = indexed_reference(c, expr); reference != ExprId::none) {
    if (c.type_of(reference) == to) return Plan{indexed, 0, {}, to};
    if (const auto step = address_step(c, c.types[c.type_of(reference)], c.types[to]))
      return Plan{indexed, 0, step, to};
  }
  return std::nullopt;
}

std::optional<Plan> plan_for(const Context& c, ExprId expr, TypeId to) {
  if (auto plan = direct_plan(c, expr, to)) return plan;
  return is_optional(c, to) ? plan_for(c, expr, c.types[to].inner()) : std::nullopt;
}

bool fits_anything(const Context& c, ExprId expr, TypeId to) {
  return c.type_of(expr) == TypeId::never || c.is_poisoned(expr) || c.is_poisoned(to);
}

bool check_box_base(const Context& c, Span span, TypeId handle) {
  const TypeId base = c.types[handle].inner();
  if (!is_instance(c, handle, c.program.lang.box) || !is_sized(c.program, base) ||
      nominal_of(c.program, base)->is_polymorphic)
    return true;
  c.error(Code::BoxBaseNotVirtual, span, "a `Box` cannot convert to `{0}`", handle)
      .label(c.words(imported_class(c.program, base) != nullptr ? "`{0}` is imported" : "`{0}` has no `virtual` method",
                     base))
      .note("the box could not drop the value as the type that it was built as");
  return false;
}

ExprId take_step(Context& c, ExprId value, Step step, TypeId to) {
  const Span span = c.span_of(value);
  if (step == Step::handle_to_base && (!check_box_base(c, span, to) || !check_hidden_value(c, value, to)))
    return c.invalid(span);
  if (step == Step::to_object) {
    // An implementation that is inherited sees the base as its object.
    const Type& from = c.types[c.type_of(value)];
    const TypeId self = find_impl(c.program, from.inner(), c.types[to].inner())->self;
    if (self != from.inner() && is_base_of(c, from.inner(), self)) {
      const TypeId base =
          from.kind == TypeKind::pointer ? c.types.pointer(self, from.is_mut) : c.types.reference(self, from.is_mut);
      value = c.add(hir::Convert{Step::to_base, value}, base, span);
    }
  }
  return c.add(hir::Convert{step, value}, to, span);
}

ExprId start_of(Context& c, ExprId expr, const Plan& plan) {
  const Span span = c.span_of(expr);
  switch (plan.start) {
    case Plan::Start::string_literal: c.body.exprs[expr].type = plan.reached; return expr;
    case Plan::Start::in_place: return expr;
    case Plan::Start::indexed: return indexed_reference(c, expr);
    case Plan::Start::array: {
      const bool is_mut = c.types[plan.reached].is_mut;
      if (is_mut && !require_writable(c, expr, "make a `&mut` slice of")) return c.invalid(span);
      return borrow(c, expr, is_mut, span);
    }
    case Plan::Start::value: break;
  }
  for (uint32_t i = 0; i < plan.reads; ++i) expr = referent_of(c, expr);
  return strongest_value_of(c, expr);
}

ExprId carry_out(Context& c, ExprId expr, const Plan& plan, TypeId to) {
  if (to != plan.reached) {
    const ExprId payload = carry_out(c, expr, plan, c.types[to].inner());
    return c.is_poisoned(payload) ? payload : take_step(c, payload, Step::to_optional, to);
  }
  const ExprId value = start_of(c, expr, plan);
  return plan.step && !c.is_poisoned(value) ? take_step(c, value, *plan.step, to) : value;
}

// The `ImplicitAs` implementation by which an argument reaches `to`.
std::optional<declare::Implemented> implicit_as(const Context& c, ExprId expr, TypeId to) {
  std::optional<declare::Implemented> found;
  const TypeId source = without_references(c, c.type_of(expr));
  for (const declare::Implemented& candidate : implementations_of(c.program, source, c.program.lang.implicit_as)) {
    const TypeId result = c.types[candidate.trait].inner();
    if (result == to) return candidate;
    const TypeId payload = without_optionals(c, to);
    if (!found && (result == payload || weakens(c, result, payload))) found = candidate;
  }
  return found;
}

void explain_mismatch(const Context& c, Diagnostic& diagnostic, TypeId from, TypeId to) {
  const Type& source = c.types[from];
  const Type& target = c.types[to];
  if (is_enum(c.program, from) && is_integer(to)) {
    diagnostic.help(c.words("an enum never converts implicitly: write `as {0}`", to));
  } else if (is_number(without_references(c, from)) && is_number(to)) {
    diagnostic.help(c.words("numbers never convert implicitly: write `as {0}`", to));
  } else if (is_thin_reference(c, to) && (target.inner() == from || is_base_of(c, from, target.inner()))) {
    diagnostic.help(target.is_mut ? "borrow it with `&mut`" : "borrow it with `&`");
  } else if (source.kind == TypeKind::optional && source.inner() == to) {
    diagnostic.help("it may be `none`: take its value out with `or` or `if let`");
  } else if (is_instance(c, without_references(c, from), c.program.lang.string) && to == TypeId::text) {
    diagnostic.help("a `String` converts by itself only as an argument: call `.as_str()`");
  } else if (is_text(from) && is_instance(c, to, c.program.lang.string)) {
    diagnostic.help("make one with `String(...)`");
  } else if (target_kind(c, to) == TypeKind::trait && source.is_address() && (source.is_mut || !target.is_mut)) {
    diagnostic.note(c.words("`{0}` does not implement `{1}`", source.inner(), target.inner()));
  } else if (source.is_closure && target.kind == TypeKind::function && !target.is_closure) {
    diagnostic.note("a closure is a `view fn`, and never converts to a plain `fn`");
  } else if (is_base_of(c, from, to)) {
    diagnostic.note("only a reference, pointer or handle converts to a base");
  } else if (source.is_address() && target.is_mut && !source.is_mut) {
    diagnostic.note("no conversion makes something writable");
    if (is_thin_reference(c, from) && source.inner() == target.inner())
      diagnostic.help("borrow it with `&mut`, from something that is `mut`");
  }
}

// Certain where only the `&` is missing from a variable or a field of one.
void suggest_borrow(const Context& c, Diagnostic& diagnostic, ExprId expr, TypeId to) {
  const bool is_mut = c.types[to].is_mut;
  const bool is_simple = c.kind_of(expr) == hir::Kind::local_use || c.kind_of(expr) == hir::Kind::field;
  if (!is_simple || !is_thin_reference(c, to) || c.types[to].inner() != c.type_of(expr) ||
      (is_mut && !is_writable(c, expr)))
    return;
  const Span span = c.span_of(expr);
  const bool is_bare_path = llvm::all_of(c.program.sources.text_of(span),
                                         [](char one) { return llvm::isAlnum(one) || one == '_' || one == '.'; });
  // Lending something to be changed is for the programmer to decide.
  diagnostic.suggest({"borrow it", is_bare_path && !is_mut, {{{span.begin, span.begin}, is_mut ? "&mut " : "&"}}});
}

void report_unconvertible(const Context& c, ExprId expr, TypeId to) {
  const TypeId from = seen_type(c, expr);
  const bool lacks_only_mut = c.types[to].is_mut && plan_for(c, expr, without_mut(c, to));
  if (lacks_only_mut && report_outside_pass(c, expr, "lend as `&mut`")) return;
  const bool is_weakened = is_reference(c, from) && is_reference(c, to) && !c.types[to].is_mut;
  if (same_but_for_clauses(c.program, is_weakened ? without_mut(c, from) : from, to)) {
    report_mismatch(c, expr, to, Code::KillsExceedType)
        .note("the clauses of a function type stay with it, wherever it is written");
    return;
  }
  if (is_pointer(c, from) && is_reference(c, to)) {
    const Type& as_reference = c.types[c.types.reference(c.types[from].inner(), true)];
    if (c.types[from].inner() == c.types[to].inner() || address_step(c, as_reference, c.types[to])) {
      report_mismatch(c, expr, to, Code::PointerForReference)
          .help("a pointer may be null: test it with `or` or `if let`");
      return;
    }
  }
  report_mismatch(c, expr, to);
}

}  // namespace

bool weakens(const Context& c, TypeId from, TypeId to) {
  return sigil_weakens(c.types[from], c.types[to]) && c.types[from].inner() == c.types[to].inner();
}

bool converts(const Context& c, ExprId expr, TypeId to) { return fits_anything(c, expr, to) || plan_for(c, expr, to); }

bool converts_cleanly(const Context& c, ExprId expr, TypeId to) {
  if (fits_anything(c, expr, to)) return true;
  const std::optional<Plan> plan = plan_for(c, expr, to);
  return plan && (plan->reads == 0 || is_plain(c.program, plan->reached));
}

ExprId convert(Context& c, ExprId expr, TypeId to) {
  if (c.type_of(expr) == to && !c.types[to].is_mut) return value_of(c, expr);
  if (fits_anything(c, expr, to)) return expr;
  if (const std::optional<Plan> plan = plan_for(c, expr, to)) return carry_out(c, expr, *plan, to);
  report_unconvertible(c, expr, to);
  return c.invalid(c.span_of(expr));
}

bool converts_as_argument(const Context& c, ExprId expr, TypeId to) {
  return converts(c, expr, to) || implicit_as(c, expr, to);
}

ExprId convert_argument(Context& c, ExprId expr, TypeId to) {
  if (c.type_of(expr) != to && !converts(c, expr, to)) {
    if (const auto implementation = implicit_as(c, expr, to)) {
      expr = call_trait_method(c, *implementation, look_through(c, expr), {}, c.span_of(expr));
    }
  }
  return convert(c, expr, to);
}

ExprId as_slice(Context& c, ExprId sequence) {
  const Type& shape = c.types[c.type_of(sequence)];
  if (shape.kind != TypeKind::array) return value_of(c, sequence);
  return convert(c, sequence, slice_of(c, shape.inner(), is_writable(c, sequence)));
}

Span blamed_span(const Context& c, ExprId expr) {
  ExprId inner = ExprId::none;
  if (const auto block = c.try_as<hir::Block>(expr)) {
    inner = block->value;
  } else if (const auto branch = c.try_as<hir::If>(expr); branch && branch->otherwise != ExprId::none) {
    inner = c.type_of(branch->then) == TypeId::never ? branch->otherwise : branch->then;
  }
  return inner == ExprId::none ? c.span_of(expr) : blamed_span(c, inner);
}

Diagnostic& report_mismatch(const Context& c, ExprId expr, TypeId to, Code code) {
  const TypeId from = seen_type(c, expr);
  Diagnostic& diagnostic = c.error(code, blamed_span(c, expr), "expected `{0}`, found `{1}`", to, from)
                               .label(from == TypeId::void_ ? "this gives no value" : c.words("this is `{0}`", from));
  if (const auto branch = c.try_as<hir::If>(expr); branch && branch->otherwise == ExprId::none) {
    diagnostic.note("an `if` without `else` has no value");
  }
  explain_mismatch(c, diagnostic, from, to);
  explain_imported_mismatch(c, diagnostic, from, to);
  if (code == Code::TypeMismatch) suggest_borrow(c, diagnostic, expr, to);
  return diagnostic;
}

}  // namespace dz::check
