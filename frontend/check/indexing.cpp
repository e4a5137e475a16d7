// `a[i]` and `a[from..to]`.
#include "frontend/check/alignment.h"
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"

namespace dz::check {
namespace {

ExprId check_bound(Context& c, NodeId node) {
  return node == NodeId::none ? ExprId::none : check_as(c, node, TypeId::usize);
}

// An index of any integer type.
ExprId check_position(Context& c, NodeId node) {
  const bool is_untyped = waiting_of(c, node) != Waiting::no;
  const ExprId index = check_operand(c, node, is_untyped ? TypeId::usize : TypeId::none);
  if (!is_integer(c.type_of(index)) && !converts(c, index, TypeId::usize)) {
    c.error(Code::TypeMismatch, c.span_of(index), "an index must be an integer, but this is `{0}`", c.type_of(index));
  }
  return index;
}

ExprId abandon_index(Context& c, NodeId index, Span span) {
  const auto range = c.tree.try_as<syntax::Range>(index);
  if (!range) check_unusable(c, index);
  if (range && range->start != NodeId::none) check_unusable(c, range->start);
  if (range && range->end != NodeId::none) check_unusable(c, range->end);
  return c.invalid(span);
}

ExprId cut(Context& c, ExprId base, TypeId slice, syntax::Range range, Span span) {
  const ExprId from = check_bound(c, range.start);
  return c.add(hir::Cut{base, from, check_bound(c, range.end), range.is_inclusive}, slice, span);
}

ExprId index_sequence(Context& c, ExprId sequence, NodeId index_node, Span span) {
  if (const auto range = c.tree.try_as<syntax::Range>(index_node)) {
    const ExprId slice = as_slice(c, sequence);
    return cut(c, slice, c.type_of(slice), *range, span);
  }
  const ExprId index = check_position(c, index_node);
  const TypeId type = c.type_of(sequence);
  if (is_slice(c, type)) return c.add(hir::Element{value_of(c, sequence), index}, slice_element(c, type), span);
  if (!require_aligned(c, sequence)) return c.invalid(span);
  return c.add(hir::Element{as_place(c, sequence), index}, c.types[type].inner(), span);
}

ExprId index_pointer(Context& c, ExprId pointer, NodeId index, Span span) {
  pointer = strongest_value_of(c, pointer);
  const Type& shape = c.types[c.type_of(pointer)];
  const auto range = c.tree.try_as<syntax::Range>(index);
  if (!range) return c.add(hir::Element{pointer, check_position(c, index)}, shape.inner(), span);
  if (range->end != NodeId::none) return cut(c, pointer, slice_of(c, shape.inner(), shape.is_mut), *range, span);
  c.error(Code::NotIndexable, c.tree.span(index), "a cut of a pointer needs its end").note("a pointer has no length");
  return abandon_index(c, index, span);
}

void report_not_indexable(const Context& c, TypeId type, TraitId trait, Span span) {
  const NameId name = c.program.traits[trait].name;
  const bool is_cut = trait == c.program.lang.slice;
  if (is_opaque(c.program, type)) {
    c.error(Code::BoundNotMet, span, "no bound of `{0}` gives it brackets", type)
        .help(c.words("add the bound `{0}: {1}{2}`", type, name, is_cut ? "" : "<usize>"));
    return;
  }
  Diagnostic& diagnostic = c.error(Code::NotIndexable, span, "`{0}` cannot be {1}", type, is_cut ? "cut" : "indexed");
  if (takes_string_literal(c, type) || is_instance(c, type, c.program.lang.string)) {
    diagnostic.help(is_cut ? "say which unit is meant: `cut_bytes(from, to)` or `cut_chars(from, to)`"
                           : "say which unit is meant: `byte(i)` or `char(n)`");
  } else if (c.types[type].kind == TypeKind::tuple) {
    diagnostic.help("the parts of a tuple are `.0`, `.1` and so on");
  } else if (!is_cut &&
             find_member(c.program, type, c.program.names.intern("get")).kind == declare::Member::Kind::function) {
    diagnostic.help("look an element up with `get`, and say with `or` what happens if it is absent");
  } else if (nominal_of(c.program, type)) {
    diagnostic.note(c.words("it does not implement `{0}`", name));
  }
}

// The writing trait serves a writable place even if it is only read. Empty if it reported.
Candidates bracket_candidates(Context& c, CallSite& site, TraitId reading, TraitId writing) {
  const TypeId type = c.type_of(site.receiver);
  Candidates readers = trait_candidates(c, type, reading);
  if (!is_writable(c, site.receiver) && !readers.empty()) return readers;
  Candidates writers = trait_candidates(c, type, writing);
  if (writers.empty()) {
    if (readers.empty()) report_not_indexable(c, type, reading, site.span);
    return readers;
  }
  const auto has_writer = [&](const Candidate& reader) {
    return llvm::any_of(writers, [&](const Candidate& writer) { return writer.solution.args == reader.solution.args; });
  };
  llvm::erase_if(readers, has_writer);
  llvm::append_range(writers, readers);
  return writers;
}

ExprId cut_by_trait(Context& c, ExprId object, NodeId index, Span span) {
  const auto range = c.tree.as<syntax::Range>(index);
  CallSite site{.span = span, .receiver = object};
  Candidates candidates = bracket_candidates(c, site, c.program.lang.slice, c.program.lang.slice_mut);
  if (candidates.empty()) return abandon_index(c, index, span);
  const auto number = [&](uint64_t value) { return c.add(hir::Scalar{value}, TypeId::usize, span); };
  const ExprId from = range.start == NodeId::none ? number(0) : check_bound(c, range.start);
  ExprId to = check_bound(c, range.end);
  if (to == ExprId::none) to = c.add(hir::Empty{}, c.types.optional(TypeId::usize), span);
  if (range.is_inclusive && range.end != NodeId::none) {
    to = c.add(hir::Binary{BinaryOp::add, to, number(1)}, TypeId::usize, c.span_of(to));
  }
  site.arguments = {{.expr = from}, {.expr = to}};
  return call_candidate(c, candidates.front(), site);
}

ExprId index_by_trait(Context& c, ExprId object, NodeId index, Span span) {
  CallSite site{.span = span, .receiver = object, .arguments = {{.node = index}}};
  if (imported_class(c.program, c.type_of(object)) != nullptr &&
      trait_candidates(c, c.type_of(object), c.program.lang.index).empty()) {
    Argument& key = site.arguments.front();
    if (waiting_of(c, index) == Waiting::no) key.expr = look_through(c, checked(c, key, TypeId::none));
    Argument operands[] = {{.expr = object}, key};
    if (const auto call = call_imported_operator(c, "[]", operands, span)) return referent_of(c, *call);
    if (!c.is_poisoned(checked(c, key, TypeId::none)))
      c.error(Code::NotIndexable, span, "the headers have no `operator[]` for this `{0}` and `{1}`", c.type_of(object),
              c.type_of(key.expr));
    return c.invalid(span);
  }
  Candidates candidates = bracket_candidates(c, site, c.program.lang.index, c.program.lang.index_mut);
  const ExprId reference = call_best(c, candidates, site);
  if (c.is_poisoned(reference)) return reference;
  return c.add(hir::Deref{reference}, c.types[c.type_of(reference)].inner(), span);
}

}  // namespace

ExprId check_index(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  const auto [object_node, written_index] = c.tree.as<syntax::Index>(node);
  const NodeId index = without_parens(c.tree, written_index);
  ExprId object = check_operand(c, object_node);
  if (is_pointer(c, c.type_of(object)) && !c.is_poisoned(object)) {
    require_unsafe(c, span, "indexing a pointer");
    const TypeId target = c.types[c.type_of(object)].inner();
    if (is_sized(c.program, target) && target != TypeId::void_) return index_pointer(c, object, index, span);
    object = pointee_of(c, object, c.span_of(object));
  }
  if (c.is_poisoned(object)) return abandon_index(c, index, span);
  const TypeId type = c.type_of(object);
  if (c.types[type].kind == TypeKind::array || is_slice(c, type)) return index_sequence(c, object, index, span);
  return c.tree.is<syntax::Range>(index) ? cut_by_trait(c, object, index, span)
                                         : index_by_trait(c, object, index, span);
}

}  // namespace dz::check
