// `while`, `loop`, `for`, `break` and `continue`.
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/check/bindings.h"
#include "frontend/check/branches.h"
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/check/threads.h"

namespace dz::check {
namespace {

using Over = hir::For::Over;

struct CheckedLoop {
  OpenLoop loop;
  ExprId body;
};

void open_loop(Context& c, NameId label, bool is_parallel = false) {
  c.loops.push_back({.label = label, .id = static_cast<hir::LoopId>(c.body.loop_count++), .is_parallel = is_parallel});
}

CheckedLoop check_loop_body(Context& c, NameId label, NodeId body, Statements opening, bool is_parallel = false) {
  open_loop(c, label, is_parallel);
  const ExprId block = check_block(c, body, TypeId::void_, std::move(opening));
  return {c.loops.pop_back_val(), block};
}

// A `loop` around an `if let` whose `else` leaves it. A jump in the subject is for the loop around this one.
ExprId check_while_let(Context& c, syntax::While written, Span span) {
  hir::LoopId loop = hir::LoopId::none;
  const ExprId test =
      check_binding_test(c, written.binding, written.condition, "while let", span, [&](BoundBlock check_bound) {
        open_loop(c, written.label.id);
        const ExprId body = check_bound(written.body, TypeId::void_);
        loop = c.loops.pop_back_val().id;
        const Span head = c.tree.span(written.condition);
        return Branches{body, make_block(c, c.add(hir::Jump{loop, false}, TypeId::never, head), head), TypeId::void_};
      });
  return c.add(hir::While{loop, ExprId::none, make_block(c, test, span)}, TypeId::void_, span);
}

// What a `for` walks, and the type of what each pass gives.
struct Walk {
  Over over = Over::range;
  ExprId head = ExprId::none;
  TypeId item = TypeId::error;
  bool is_parallel = false;
};

// What the bindings of the items ask of the sequence.
struct Needs {
  bool writes = false;
  bool takes = false;  // an element, or a part of one, that is not plain
};

Needs needs_of(const Context& c, llvm::ArrayRef<NodeId> binders, TypeId sequence) {
  const bool is_array = c.types[sequence].kind == TypeKind::array;
  const TypeId element = is_array ? c.types[sequence].inner() : TypeId::error;
  const llvm::ArrayRef<TypeId> parts = c.types[element].args;
  const bool is_taken_apart =
      binders.size() > 1 && c.types[element].kind == TypeKind::tuple && parts.size() == binders.size();
  Needs needs;
  for (size_t index = 0; index < binders.size(); ++index) {
    const syntax::Binding binding = binding_of(c, binders[index]);
    needs.writes |= is_for_writing(binding);
    if (!is_array || is_discard(binding) || is_by_reference(binding)) continue;
    needs.takes |= !is_plain(c.program, is_taken_apart ? parts[index] : element);
  }
  return needs;
}

ExprId call_on(Context& c, FunctionId method, ExprId receiver) {
  const declare::Function& function = c.program.functions[method];
  Candidate candidate{method, open_solution(function.generics, c.types[c.type_of(receiver)].args)};
  CallSite site{.span = c.span_of(receiver), .receiver = receiver};
  return call_candidate(c, candidate, site);
}

Walk walk_slice(Context& c, ExprId sequence, Needs needs) {
  const TypeId type = seen_type(c, sequence);
  const bool is_list = is_instance(c, type, c.program.lang.list);
  const TypeId element = is_slice(c, type) ? slice_element(c, type) : c.types[type].inner();
  const bool can_write = is_slice(c, type) ? c.types[type].is_mut : is_writable(c, sequence);
  // Elements that are themselves `&mut` stay so only if they are reached through a `&mut`.
  const bool has_views = is_view(c.program, element);
  if (needs.writes && !can_write && !has_views && !is_slice(c, type)) {
    require_writable(c, sequence, "write to the elements of");
    return {};
  }
  if (needs.writes && !can_write && report_outside_pass(c, sequence, "write to the elements of")) return {};
  const bool is_mut = can_write && (needs.writes || has_views);
  const declare::LangItems& lang = c.program.lang;
  const ExprId head = is_list ? call_on(c, is_mut ? lang.list_as_mut_slice : lang.list_as_slice, sequence)
                              : convert(c, sequence, slice_of(c, element, is_mut));
  return {Over::slice, head, c.types.reference(element, is_mut)};
}

Walk walk_iterator(const Context& c, ExprId head) {
  if (c.is_poisoned(head)) return {};
  const declare::Trait& iterate = c.program.traits[c.program.lang.iterate];
  const NameId item = c.program.associated_types[iterate.associated_types.front()].name;
  const TypeId iterator = without_references(c, c.type_of(head));
  return {Over::iterator, head, associated_type(c.program, iterator, c.types.trait(c.program.lang.iterate), item)};
}

void report_not_a_sequence(const Context& c, ExprId head) {
  const TypeId type = c.type_of(head);
  Diagnostic& diagnostic = c.error(Code::TypeMismatch, c.span_of(head), "`for` cannot walk `{0}`", type);
  if (is_integer(type)) {
    diagnostic.help("to count up to it, write a range: `0..n`");
  } else if (is_opaque(c.program, type)) {
    diagnostic.help(c.words("add the bound `{0}: Iterable` or `{0}: Iterate`", type));
  } else if (is_pointer(c, type) || is_optional(c, type)) {
    diagnostic.help("it may be absent: reach what it holds with `or` or `if let`");
  } else {
    diagnostic.note("it walks a range, an array, a slice, text, or a type that implements `Iterate` or `Iterable`");
  }
}

Walk walk_by_trait(Context& c, ExprId written, ExprId head, Needs needs) {
  const declare::LangItems& lang = c.program.lang;
  const TypeId type = c.type_of(head);
  if (const auto iterate = implementations_of(c.program, type, lang.iterate); !iterate.empty()) {
    const bool is_in_place = written != head && is_writable(c, head);
    Walk items = walk_iterator(c, is_in_place ? borrow(c, head, true, c.span_of(written)) : value_of(c, head));
    items.is_parallel = items.head != ExprId::none && implements(c.program, type, c.types.trait(lang.parallel_iterate));
    return items;
  }
  if (needs.writes) {
    if (const auto iterable = implementations_of(c.program, type, lang.iterable_mut); !iterable.empty()) {
      if (!require_writable(c, head, "write to the elements of")) return {};
      return walk_iterator(c, call_trait_method(c, iterable.front(), head, {}, c.span_of(head)));
    }
  }
  if (const auto iterable = implementations_of(c.program, type, lang.iterable); !iterable.empty()) {
    return walk_iterator(c, call_trait_method(c, iterable.front(), head, {}, c.span_of(head)));
  }
  report_not_a_sequence(c, head);
  return {};
}

Walk walk(Context& c, ExprId written, llvm::ArrayRef<NodeId> binders) {
  ExprId head = look_through(c, written);
  if (c.is_poisoned(head)) return {};
  if (is_pointer(c, c.type_of(head)) && target_kind(c, c.type_of(head)) == TypeKind::array) {
    require_unsafe(c, c.span_of(head), "walking an array through a pointer");
    head = pointee_of(c, head, c.span_of(head));
  }
  const TypeId type = c.type_of(head);
  const Type& shape = c.types[type];
  const declare::LangItems& lang = c.program.lang;
  if (shape.kind == TypeKind::range) return {Over::range, head, shape.inner()};
  if (is_text(type)) return {Over::text, convert(c, head, TypeId::text), TypeId::char_};
  if (is_instance(c, type, lang.string)) return {Over::text, call_on(c, lang.string_as_str, head), TypeId::char_};
  const Needs needs = needs_of(c, binders, type);
  if (needs.takes && is_owned(c, head)) {
    const ExprId array = value_of(c, head);
    return {Over::owned_array,
            c.kind_of(array) == hir::Kind::move ? array : c.add(hir::Temporary{array, false}, type, c.span_of(head)),
            shape.inner()};
  }
  if (shape.kind == TypeKind::array || is_slice(c, type) || is_instance(c, type, lang.list))
    return walk_slice(c, head, needs);
  return walk_by_trait(c, written, head, needs);
}

ExprId check_head(Context& c, NodeId head, llvm::ArrayRef<NodeId> binders) {
  const llvm::SaveAndRestore node(c.loop_head, without_parens(c.tree, head));
  const llvm::SaveAndRestore writes(c.loop_writes, needs_of(c, binders, TypeId::error).writes);
  return check_expr(c, head);
}

// The `xs` of `xs.indexed()`, or none.
NodeId indexed_sequence(const Context& c, NodeId head) {
  const auto call = c.tree.try_as<syntax::Call>(without_parens(c.tree, head));
  const auto member = call && call->args.empty() ? c.tree.try_as<syntax::Member>(call->callee) : std::nullopt;
  return member && member->name.id == NameId::indexed && member->type_args.empty() ? member->object : NodeId::none;
}

// A type that `for` cannot walk may still have an `indexed` method of its own.
bool has_only_own_indexed(const Context& c, TypeId type) {
  type = without_references(c, type);
  return find_member(c.program, type, NameId::indexed) &&
         implementations_of(c.program, type, c.program.lang.iterate).empty() &&
         implementations_of(c.program, type, c.program.lang.iterable).empty();
}

// As an ordinary method: with one binder, the counter and the item stay together as a tuple.
ExprId call_indexed(Context& c, ExprId sequence, Span span) {
  CallSite site{.span = span, .name = {NameId::indexed, span}, .receiver = look_through(c, sequence)};
  const TypeId type = c.type_of(site.receiver);
  if (c.is_poisoned(type) || find_member(c.program, type, NameId::indexed) ||
      !find_trait_methods(c, type, NameId::indexed).empty()) {
    return require_infallible(c, call_method(c, site));
  }
  c.error(Code::BadBinder, span, "`.indexed()` adds a binding for the counter").help("bind both: `for i, item in ...`");
  return c.invalid(span);
}

void report_jump(const Context& c, Ident label, llvm::StringRef keyword, Span span) {
  const auto is_meant = [&](const OpenLoop& loop) { return !label.present() || loop.label == label.id; };
  if (llvm::any_of(c.loops, is_meant)) {
    c.error(Code::BadJump, span, "`{0}` cannot leave a {1}", keyword, c.frame.in_defer ? "`defer`" : "closure");
  } else if (!label.present()) {
    Diagnostic& diagnostic = c.error(Code::BadJump, span, "`{0}` is not inside a loop", keyword);
    if (keyword == "break") diagnostic.note("the arms of a `switch` do not fall through, so they need none");
  } else {
    llvm::SmallVector<NameId> labels;
    for (const OpenLoop& loop : c.loops) {
      if (loop.label != NameId::none) labels.push_back(loop.label);
    }
    declare::suggest_nearest(
        c.error(Code::BadJump, label.span, "no loop around this `{0}` is labelled `{1}`", keyword, label.id),
        c.program.names, label, labels);
  }
}

}  // namespace

ExprId check_while(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  if (const auto endless = c.tree.try_as<syntax::Loop>(node)) {
    const auto [loop, body] = check_loop_body(c, endless->label.id, endless->body, {});
    return c.add(hir::While{loop.id, ExprId::none, body}, loop.is_left ? TypeId::void_ : TypeId::never, span);
  }
  const auto written = c.tree.as<syntax::While>(node);
  if (written.binding != NodeId::none) return check_while_let(c, written, span);
  const ExprId condition = check_condition(c, written.condition);
  const auto [loop, body] = check_loop_body(c, written.label.id, written.body, {});
  return c.add(hir::While{loop.id, condition, body}, TypeId::void_, span);
}

ExprId check_for(Context& c, NodeId node) {
  const auto written = c.tree.as<syntax::For>(node);
  llvm::ArrayRef<NodeId> binders = c.tree[written.binders];
  const NodeId indexed = indexed_sequence(c, written.sequence);
  ExprId sequence = check_head(c, indexed == NodeId::none ? written.sequence : indexed, binders);
  NodeId counter_binder = NodeId::none;
  if (indexed != NodeId::none && binders.size() > 1 && !has_only_own_indexed(c, c.type_of(sequence))) {
    counter_binder = binders.consume_front();
  } else if (indexed != NodeId::none) {
    sequence = call_indexed(c, sequence, c.tree.span(written.sequence));
  }
  const Walk items = walk(c, sequence, binders);

  std::optional<Pass> pass;
  if (items.is_parallel) {
    require_crossing_items(c, items.item, needs_of(c, binders, TypeId::error).writes, c.span_of(items.head));
    pass.emplace(c);
  }

  const Locals::Scope scope(c.locals);
  Statements opening;
  const LocalId counter = counter_binder == NodeId::none
                              ? LocalId::none
                              : bind_given(c, binding_of(c, counter_binder), TypeId::usize, opening);
  LocalId item = LocalId::none;
  if (binders.size() == 1) {
    item = bind_given(c, binding_of(c, binders.front()), items.item, opening);
    // An item that nothing names is dropped all the same.
    if (item == LocalId::none && items.over == Over::iterator && !c.is_poisoned(items.item) &&
        !is_plain(c.program, items.item)) {
      item = declare_hidden(c, items.item, c.tree.span(binders.front()));
    }
  } else if (!binders.empty()) {
    item = bind_parts(c, binders, items.item, c.tree.span(binders.front()).to(c.tree.span(binders.back())), opening);
  }
  const auto [loop, body] = check_loop_body(c, written.label, written.body, std::move(opening), items.is_parallel);
  if (pass) pass->finish(loop.id);
  const ExprId head = items.head == ExprId::none ? c.invalid(c.span_of(sequence)) : items.head;
  return c.add(hir::For{items.over, items.is_parallel, loop.id, head, counter, item, body}, TypeId::void_,
               c.tree.span(node));
}

ExprId check_jump(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  const bool is_continue = c.tree.is<syntax::Continue>(node);
  const Ident label = is_continue ? c.tree.as<syntax::Continue>(node).label : c.tree.as<syntax::Break>(node).label;
  const llvm::StringRef keyword = is_continue ? "continue" : "break";
  bool leaves_pass = false;
  for (OpenLoop& loop : llvm::reverse(llvm::MutableArrayRef(c.loops).drop_front(c.frame.first_loop))) {
    const bool is_target = !label.present() || loop.label == label.id;
    leaves_pass |= loop.is_parallel && !(is_target && is_continue);
    if (!is_target) continue;
    if (leaves_pass) {
      report_jump_out_of_pass(c, span, keyword);
      return c.add(hir::Invalid{}, TypeId::never, span);
    }
    loop.is_left |= !is_continue;
    return c.add(hir::Jump{loop.id, is_continue}, TypeId::never, span);
  }
  report_jump(c, label, keyword, span);
  return c.add(hir::Invalid{}, TypeId::never, span);
}

}  // namespace dz::check
