#include "frontend/check/places.h"

#include "frontend/check/alignment.h"
#include "frontend/check/foreign.h"
#include "frontend/check/foreign_advice.h"
#include "frontend/check/spelling.h"
#include "frontend/check/threads.h"
#include "frontend/declare/clause_rules.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

bool holds_constant(const Context& c, ExprId place) {
  const auto temporary = c.try_as<hir::Temporary>(place);
  return temporary && c.kind_of(temporary->value) == hir::Kind::const_use;
}

// The place that a field or base part lies in, or none.
ExprId whole_of(const Context& c, ExprId place) {
  if (const auto field = c.try_as<hir::Field>(place)) return field->base;
  if (const auto part = c.try_as<hir::BasePart>(place)) return part->derived;
  return ExprId::none;
}

ExprId outermost_struct(const Context& c, ExprId place) {
  while (whole_of(c, place) != ExprId::none) place = whole_of(c, place);
  return place;
}

// Where a place lies: in a variable or temporary, or at an address.
struct Root {
  ExprId place;
  ExprId address = ExprId::none;
  bool passes_field = false;
  bool passes_const_field = false;  // of an imported class
};

Root root_of(const Context& c, ExprId place) {
  Root root{place};
  while (true) {
    const ExprId outer = outermost_struct(c, root.place);
    root.passes_field |= outer != root.place;
    for (ExprId at = root.place; c.program.has_imports && at != outer; at = whole_of(c, at)) {
      const foreign::Field* field = imported_field(c, at);
      root.passes_const_field |= field != nullptr && field->is_const;
    }
    root.place = outer;
    if (const auto deref = c.try_as<hir::Deref>(outer)) root.address = deref->address;
    const auto element = c.try_as<hir::Element>(outer);
    if (!element) return root;
    if (c.types[c.type_of(element->base)].is_address()) {
      root.address = element->base;
      return root;
    }
    root.place = element->base;
  }
}

bool is_synchronised(const Context& c, ExprId place) {
  const auto use = c.try_as<hir::StaticUse>(place);
  return use && c.program.statics[use->id].is_synchronised;
}

bool is_captured(const Context& c, LocalId local) { return index_of(local) < c.frame.first_local; }

void explain_immutable_local(const Context& c, Diagnostic& diagnostic, LocalId id) {
  const hir::Local& local = c.body.locals[id];
  const Locals::Binding* binding = c.locals.find(local.name);
  if (!binding) return;
  diagnostic.label(c.words("`{0}` is not `mut`", local.name)).also(local.span, "declared here");
  switch (binding->origin) {
    case Locals::Origin::parameter:
      diagnostic.help(c.words("a parameter is immutable: make a copy with `let mut {0} = {0}`", local.name));
      break;
    case Locals::Origin::let:
      diagnostic.help(c.words("declare it with `let mut {0}`", local.name))
          .suggest(
              {.title = "make it `mut`", .certain = true, .edits = {{{local.span.begin, local.span.begin}, "mut "}}});
      break;
    case Locals::Origin::binder:
      diagnostic.help(c.words("it is a copy: to write the original, bind it as `&mut {0}`", local.name));
      break;
  }
}

void explain_shared(const Context& c, Diagnostic& diagnostic, ExprId address) {
  if (const auto weakened = c.try_as<hir::Convert>(address); weakened && is_place(c, weakened->value)) {
    if (const ExprId outer = root_of(c, weakened->value).address; outer != ExprId::none) {
      diagnostic.note("`&` is deep: nothing that is reached through one can be written");
      address = outer;
    }
  }
  const auto use = c.try_as<hir::LocalUse>(address);
  if (use && use->local == c.self) {
    diagnostic.label("this method takes `&self`").help("declare the method with `&mut self`");
    return;
  }
  diagnostic.label(c.words("it is reached through `{0}`", c.type_of(address)));
  if (use) diagnostic.also(c.body.locals[use->local].span, "declared here");
}

void report_move_out(const Context& c, ExprId place) {
  if (report_outside_pass(c, place, "move")) return;
  const TypeId type = c.type_of(place);
  const ExprId root = outermost_struct(c, place);
  llvm::StringRef reason = "a closure only borrows what it captures";
  if (root_of(c, place).passes_const_field) {
    reason = "the header declares the field `const`";
  } else if (c.kind_of(root) == hir::Kind::static_use) {
    reason = "nothing moves out of a static";
  } else if (c.kind_of(root) == hir::Kind::element || indexed_reference(c, root) != ExprId::none) {
    reason = "nothing moves out of an element";
  } else if (const auto deref = c.try_as<hir::Deref>(root)) {
    reason = is_pointer(c, c.type_of(deref->address)) ? "it is behind a pointer" : "it is behind a reference";
  }
  c.error(Code::MoveOutOfBorrow, c.span_of(place), "cannot move out of {0}: {1}", quoted(c, place), reason)
      .label(c.words("`{0}` is not plain data, so using it by value moves it", type))
      .help(is_cloneable(c.program, type) ? "borrow it with `&`, or copy it with `.clone()`" : "borrow it with `&`");
}

ExprId move_out(Context& c, ExprId place) {
  if (!is_owned(c, place)) {
    report_move_out(c, place);
    return c.invalid(c.span_of(place));
  }
  const ExprId root = outermost_struct(c, place);
  if (holds_constant(c, root)) c.body.exprs[root] = c.body[c.try_as<hir::Temporary>(root)->value];
  if (c.kind_of(root) == hir::Kind::const_use) {
    if (root == place) return place;
    // A part of a constant is taken from a fresh value of it.
    const ExprId fresh = c.body.exprs.add(c.body[root]);
    c.body.exprs[root].node = hir::Temporary{fresh, false};
  }
  return c.add(hir::Move{place}, c.type_of(place), c.span_of(place));
}

ExprId read_as(Context& c, ExprId expr, TypeId type) {
  if (type != c.type_of(expr)) return c.add(hir::Convert{hir::Convert::Step::weaken, expr}, type, c.span_of(expr));
  const Type& shape = c.types[type];
  if (!is_place(c, expr) || shape.kind <= TypeKind::pointer || shape.has_error) return expr;
  const Nominal* nominal = nominal_of(c.program, type);
  if (nominal && nominal->is_abstract && !check_value_type(c.site(), c.span_of(expr), type)) {
    return c.invalid(c.span_of(expr));
  }
  if (c.program.has_imports && !require_whole_value(c, expr)) return c.invalid(c.span_of(expr));
  if (!is_plain(c.program, type)) return move_out(c, expr);
  return require_harmless_copy(c, expr) ? expr : c.invalid(c.span_of(expr));
}

}  // namespace

Access access_of(const Context& c, ExprId expr) {
  const Root root = root_of(c, expr);
  if (root.passes_const_field) return Access::immutable;
  if (root.address != ExprId::none) return c.types[c.type_of(root.address)].is_mut ? Access::writable : Access::shared;
  if (const auto use = c.try_as<hir::LocalUse>(root.place)) {
    if (index_of(use->local) < c.first_pass_local) return Access::shared;
    return c.body.locals[use->local].is_mut ? Access::writable : Access::immutable;
  }
  switch (c.kind_of(root.place)) {
    case hir::Kind::static_use:
      return is_synchronised(c, root.place) && !c.in_unsafe ? Access::immutable : Access::writable;
    case hir::Kind::invalid: return Access::writable;
    case hir::Kind::const_use: return Access::immutable;
    default: return holds_constant(c, root.place) ? Access::immutable : Access::temporary;
  }
}

bool require_writable(const Context& c, ExprId expr, llvm::StringRef action) {
  if (is_writable(c, expr) || c.is_poisoned(expr)) return true;
  if (report_outside_pass(c, expr, action)) return false;
  Diagnostic& diagnostic = c.error(Code::NotWritable, c.span_of(expr), "cannot {0} {1}", action, quoted(c, expr));
  const Root root = root_of(c, expr);
  if (root.passes_const_field) {
    diagnostic.label("the header declares the field `const`");
  } else if (root.address != ExprId::none) {
    explain_shared(c, diagnostic, root.address);
  } else if (const auto use = c.try_as<hir::LocalUse>(root.place)) {
    explain_immutable_local(c, diagnostic, use->local);
  } else if (is_synchronised(c, root.place)) {
    diagnostic.label("another thread may be using it").help("change it through its methods, which take `&self`");
  } else if (c.kind_of(root.place) == hir::Kind::const_use || holds_constant(c, root.place)) {
    diagnostic.label("a constant cannot be written");
  } else if (!explain_pointed_function(c, diagnostic, root.place)) {
    diagnostic.label("this is a temporary value, not a variable").help("bind it with `let mut` first");
  }
  return false;
}

void report_read_only_view(const Context& c, ExprId view, llvm::StringRef action) {
  if (report_outside_pass(c, view, action)) return;
  c.error(Code::NotWritable, c.span_of(view), "cannot {0} {1}", action, quoted(c, view))
      .label(c.words("its type is `{0}`", seen_type(c, view)));
}

bool require_harmless_copy(const Context& c, ExprId place) {
  const TypeId type = c.type_of(place);
  if (c.in_unsafe || !is_view(c.program, type) || access_of(c, place) != Access::shared ||
      !can_write_through(c.program, type))
    return true;
  if (report_outside_pass(c, place, "copy the `&mut` in")) return false;
  c.error(Code::NotWritable, c.span_of(place), "cannot copy {0} from behind a `&`", quoted(c, place))
      .label(c.words("`{0}` may hold a `&mut`, through which the copy could write", type))
      .note("`&` is deep: nothing that is reached through one can be written");
  return false;
}

bool is_owned(const Context& c, ExprId expr) {
  if (c.program.has_imports && root_of(c, expr).passes_const_field) return false;
  const ExprId root = outermost_struct(c, expr);
  if (const auto use = c.try_as<hir::LocalUse>(root)) return !is_captured(c, use->local);
  const hir::Kind kind = c.kind_of(root);
  return kind != hir::Kind::static_use && kind != hir::Kind::element && kind != hir::Kind::deref;
}

TypeId seen_type(const Context& c, ExprId expr) {
  const TypeId type = c.type_of(expr);
  if (!c.types[type].is_mut || access_of(c, expr) != Access::shared) return type;
  // A `^mut` that is not in a field is an address like any other, which a `&` may copy.
  return is_pointer(c, type) && !root_of(c, expr).passes_field ? type : without_mut(c, type);
}

TypeId strongest_type(const Context& c, ExprId expr) {
  return c.in_unsafe && is_pointer(c, c.type_of(expr)) ? c.type_of(expr) : seen_type(c, expr);
}

ExprId value_of(Context& c, ExprId expr) { return read_as(c, expr, seen_type(c, expr)); }

ExprId strongest_value_of(Context& c, ExprId expr) { return read_as(c, expr, strongest_type(c, expr)); }

ExprId storable_value_of(Context& c, ExprId expr) {
  const TypeId type = c.type_of(expr);
  if (type != TypeId::void_ && type != TypeId::never) return value_of(c, expr);
  const auto branch = c.try_as<hir::If>(expr);
  const bool lacks_else = branch && branch->otherwise == ExprId::none;
  c.error(Code::TypeMismatch, c.span_of(expr), "this expression gives no value")
      .label(lacks_else              ? "an `if` without `else` has none"
             : type == TypeId::void_ ? "it has type `void`"
                                     : "it never completes");
  return c.invalid(c.span_of(expr));
}

ExprId as_place(Context& c, ExprId expr) {
  if (is_place(c, expr) || c.is_poisoned(expr)) return expr;
  return c.add(hir::Temporary{expr, false}, c.type_of(expr), c.span_of(expr));
}

ExprId referent_of(Context& c, ExprId expr) {
  if (!is_thin_reference(c, c.type_of(expr))) return expr;
  return c.add(hir::Deref{value_of(c, expr)}, c.types[c.type_of(expr)].inner(), c.span_of(expr));
}

ExprId look_through(Context& c, ExprId expr) {
  while (is_thin_reference(c, c.type_of(expr))) expr = referent_of(c, expr);
  return expr;
}

ExprId pointee_of(Context& c, ExprId pointer, Span span) {
  pointer = strongest_value_of(c, pointer);
  const Type& shape = c.types[c.type_of(pointer)];
  if (shape.inner() == TypeId::void_) {
    c.error(Code::TypeMismatch, span, "`{0}` does not say what it points to", c.type_of(pointer))
        .help("cast it to a pointer to the type that is stored there");
    return c.invalid(span);
  }
  if (is_sized(c.program, shape.inner())) return c.add(hir::Deref{pointer}, shape.inner(), span);
  return c.add(hir::Cast{pointer}, c.types.reference(shape.inner(), shape.is_mut), span);
}

ExprId borrow(Context& c, ExprId expr, bool is_mut, Span span) {
  if (c.is_poisoned(expr)) return expr;
  if (const auto deref = c.try_as<hir::Deref>(expr)) {
    const Type& address = c.types[c.type_of(deref->address)];
    if (address.kind == TypeKind::reference && address.is_mut == is_mut) return deref->address;
  }
  if (!require_aligned(c, expr)) return c.invalid(span);
  return c.add(hir::Borrow{as_place(c, expr)}, c.types.reference(c.type_of(expr), is_mut), span);
}

ExprId base_part(Context& c, ExprId expr, TypeId base) {
  const ExprId place = as_place(c, expr);
  return c.type_of(place) == base ? place : c.add(hir::BasePart{place}, base, c.span_of(place));
}

ExprId indexed_reference(const Context& c, ExprId expr) {
  const auto deref = c.try_as<hir::Deref>(expr);
  const auto call = deref ? c.try_as<hir::Call>(deref->address) : std::nullopt;
  if (!call) return ExprId::none;
  const TraitId trait = c.program.functions[call->callee.function].trait;
  return trait == c.program.lang.index || trait == c.program.lang.index_mut ? deref->address : ExprId::none;
}

std::string quoted(const Context& c, ExprId expr) {
  constexpr size_t longest = 48;
  const Span span = c.span_of(expr);
  if (!span.valid() || span.end <= span.begin || span.end - span.begin > longest) return "this value";
  const std::string text = spelling_of(c.program, c.body, expr);
  return text == "…" || text.find('\n') != std::string::npos ? "this value" : "`" + text + "`";
}

}  // namespace dz::check
