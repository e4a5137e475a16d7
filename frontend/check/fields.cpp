// `x.name`, `t.0`, `p^` and `&x`.
#include "frontend/check/fields.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/check/alignment.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/declare/mentions.h"

namespace dz::check {
namespace {

using declare::Member;

bool is_getter(const Context& c, const declare::Function& function) {
  return function.has_receiver && function.parameters.size() == 1 &&
         !c.types[function.parameters.front().type].is_mut && function.result != TypeId::void_ &&
         !function.is_fallible && function.own_generics == 0;
}

void report_unknown_field(const Context& c, TypeId type, Ident name, const Member& other) {
  Diagnostic& diagnostic = c.error(Code::UnknownField, name.span, "`{0}` has no field `{1}`", type, name.id);
  if (!other && explain_left_out(diagnostic, c.program, type, name.id)) return;
  if (other.kind == Member::Kind::function || !trait_methods(c.program, c.scope, type, name.id).empty()) {
    diagnostic.help(c.words("`{0}` is a method: call it with `{0}()`", name.id));
    const bool only_reads = other.kind == Member::Kind::function && is_getter(c, c.program.functions[other.function()]);
    diagnostic.suggest({"call it", only_reads, {{{name.span.end, name.span.end}, "()"}}});
  } else if (const llvm::StringRef text = c.program.names[name.id];
             c.types[type].kind == TypeKind::tuple && (text == "first" || text == "second")) {
    diagnostic.help("the parts of a tuple are `.0`, `.1` and so on");
  } else if (is_optional(c, type) || is_handle(c, type)) {
    diagnostic.help("it may be absent: reach what it holds with `or` or `if let`");
  } else if (is_union(c.program, type)) {
    diagnostic.help("reach the payload of a union with `switch`");
  } else if (c.wants_suggestions()) {
    declare::suggest_nearest(diagnostic, c.program.names, name, member_names(c.program, type, Member::Kind::field));
  }
}

// `.ptr`, `.len` and `.byte_len`. None if `object` has no such built-in field.
ExprId view_part(Context& c, ExprId object, Ident name, Span span) {
  const TypeId type = c.type_of(object);
  const bool is_sequence = c.types[type].kind == TypeKind::array || is_slice(c, type);
  if (!is_sequence && !is_text(type)) return ExprId::none;
  if (name.id == (is_sequence ? NameId::len : NameId::byte_len)) {
    const bool is_array = c.types[type].kind == TypeKind::array;
    const ExprId view =
        is_array ? convert(c, aligned(c, object), slice_of(c, c.types[type].inner(), false)) : value_of(c, object);
    return c.add(hir::ViewPart{view, true}, TypeId::usize, span);
  }
  if (name.id == NameId::ptr) {
    const ExprId view = as_slice(c, object);
    const TypeId element = is_sequence ? slice_element(c, c.type_of(view)) : TypeId::u8;
    return c.add(hir::ViewPart{view, false}, c.types.pointer(element, c.types[c.type_of(view)].is_mut), span);
  }
  if (name.id != NameId::len) return ExprId::none;
  c.error(Code::TextLenField, name.span, "text has no field `len`")
      .help("`byte_len` is its size in bytes, and `len()` counts its characters");
  return c.invalid(span);
}

// `Tide.Low`
bool report_dotted_variant(const Context& c, syntax::Member member) {
  const Ident left = sole_name(c.tree, member.object);
  if (!left.present() || left.id == NameId::Self || !llvm::isUpper(c.program.names[left.id].front())) return false;
  const declare::Entity entity = peek_path(c, member.object);
  if (entity.kind != declare::Entity::Kind::type ||
      find_member(c.program, entity.type, member.name.id).kind != Member::Kind::variant)
    return false;
  const Span dot{left.span.end, std::max(left.span.end, member.name.span.begin)};
  c.error(Code::TypeMismatch, left.span, "`{0}` is {1}, not a value", left.id, describe(c.program, entity))
      .help(c.words("a variant is written `{0}::{1}`", left.id, member.name.id))
      .suggest({"change the `.` to `::`", c.program.sources.text_of(dot) == ".", {{dot, "::"}}});
  return true;
}

bool is_self(const Context& c, ExprId object) {
  const auto deref = c.try_as<hir::Deref>(object);
  const auto use = deref ? c.try_as<hir::LocalUse>(deref->address) : std::nullopt;
  return use && use->local == c.self;
}

bool is_unbound(const Context& c, ExprId object, const Member& field) {
  const auto is_it = [&](declare::FieldPlace place) {
    return place.owner == field.owner && place.index == field.index;
  };
  return llvm::any_of(c.unbound_fields, is_it) && is_self(c, object);
}

// What the operand of `&` should be where `wanted` is wanted of the whole.
TypeId wanted_target(const Context& c, TypeId wanted) {
  if (wanted == TypeId::none || wanted == TypeId::void_) return TypeId::none;
  if (c.is_poisoned(wanted)) return wanted;
  wanted = without_optionals(c, wanted);
  if (!c.types[wanted].is_address()) return wanted;
  const TypeId target = c.types[wanted].inner();
  if (c.types[target].kind == TypeKind::slice) return wanted;
  return is_sized(c.program, target) && target != TypeId::void_ ? target : TypeId::none;
}

}  // namespace

bool can_access(const Context& c, NominalId owner, declare::Visibility visibility) {
  return can_access(c.program, c.scope, owner, visibility) ||
         (c.template_scope != declare::ScopeId::none && can_access(c.program, c.template_scope, owner, visibility));
}

bool require_access(const Context& c, const Member& member, Ident name) {
  if (can_access(c, c.types[member.owner].nominal(), member.visibility)) return true;
  const bool is_field = member.kind == Member::Kind::field;
  const Span declared = is_field ? nominal_of(c.program, member.owner)->fields[member.index].span
                                 : c.program.functions[member.function()].span;
  Diagnostic& diagnostic = c.error(Code::HiddenMember, name.span, "the {0} `{1}` of `{2}` is not visible here",
                                   is_field ? "field" : "method", name.id, member.owner);
  explain_hidden(diagnostic, c.program, c.scope, c.types[member.owner].nominal(), declared);
  return false;
}

bool require_constructor_access(const Context& c, const declare::Function& constructor, Span span) {
  if (can_access(c, constructor.owner, constructor.visibility)) return true;
  Diagnostic& diagnostic = c.error(Code::HiddenMember, span, "this constructor of `{0}` is not visible here",
                                   c.program.nominals[constructor.owner].name);
  explain_hidden(diagnostic, c.program, c.scope, constructor.owner, constructor.span);
  return false;
}

Member find_field(const Context& c, TypeId type, Ident name) {
  const Member member = find_member(c.program, type, name.id);
  if (member.kind == Member::Kind::field) {
    warn_if_deprecated(c.site(), c.types[member.owner].nominal(), declaration_of(c, {member.owner, member.index}),
                       name.span);
    return require_access(c, member, name) ? member : Member{};
  }
  if (member || !lacks_base(c.program, type)) report_unknown_field(c, type, name, member);
  return {};
}

ExprId field_of(Context& c, ExprId object, Ident name, Span span) {
  if (c.is_poisoned(object) || !name.present()) return c.invalid(span);
  c.note(Notes::Subject::Of::member, name.span, seen_type(c, object));
  if (const ExprId part = view_part(c, object, name, span); part != ExprId::none) return part;
  const Member field = find_field(c, c.type_of(object), name);
  if (!field) return c.invalid(span);
  if (is_unbound(c, object, field)) report_unbound_fields(c, span);
  const TypeId type = field_type(c.program, field.owner, field.index);
  const ExprId owner = base_part(c, object, field.owner);
  // An `Error`'s message and location are reached through a reference to it, which checks that they are still there.
  const bool is_checked = is_instance(c, field.owner, c.program.lang.error) && c.types[type].is_address();
  if (is_checked && !require_aligned(c, owner)) return c.invalid(span);
  return c.add(hir::Field{owner, field.index}, type, span);
}

ExprId check_object(Context& c, NodeId node) {
  ExprId object = check_operand(c, node);
  const Span span = c.span_of(object);
  if (is_pointer(c, c.type_of(object))) require_unsafe(c, span, "reaching through a pointer");
  while (is_pointer(c, c.type_of(object))) object = pointee_of(c, object, span);
  return object;
}

ExprId check_member(Context& c, NodeId node) {
  const auto member = c.tree.as<syntax::Member>(node);
  if (report_dotted_variant(c, member)) return c.invalid(c.tree.span(node));
  // One field of `self` may be named while another is unbound.
  const bool is_of_self = c.tree.is<syntax::SelfValue>(member.object) && c.self != LocalId::none;
  const ExprId object =
      is_of_self ? look_through(c, use_local(c, c.self, c.tree.span(member.object))) : check_object(c, member.object);
  return field_of(c, object, member.name, c.tree.span(node));
}

ExprId check_tuple_index(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  const auto access = c.tree.as<syntax::TupleIndex>(node);
  const ExprId object = check_object(c, access.object);
  if (c.is_poisoned(object)) return c.invalid(span);
  const Type& shape = c.types[c.type_of(object)];
  if (shape.kind == TypeKind::tuple && access.index < shape.args.size()) {
    return c.add(hir::Field{as_place(c, object), access.index}, shape.args[access.index], span);
  }
  c.error(Code::UnknownField, access.index_span, "`{0}` has no field `{1}`", c.type_of(object),
          c.program.sources.text_of(access.index_span))
      .label(shape.kind == TypeKind::tuple ? c.words("its parts are numbered from 0 to {0}", shape.args.size() - 1)
                                           : "only the parts of a tuple are numbered");
  return c.invalid(span);
}

ExprId check_deref(Context& c, NodeId node) {
  const Span span = c.tree.span(node);
  const ExprId written = check_expr(c, c.tree.as<syntax::Deref>(node).pointer);
  const ExprId pointer = look_through(c, written);
  if (c.is_poisoned(pointer)) return c.invalid(span);
  if (is_pointer(c, c.type_of(pointer))) {
    require_unsafe(c, span, "dereferencing a pointer");
    return pointee_of(c, pointer, span);
  }
  Diagnostic& diagnostic =
      c.error(Code::NotAPointer, span, "`^` needs a pointer, but this is `{0}`", c.type_of(written));
  const SourceFile& file = c.program.sources.file_of(span);
  if (is_integer(c.type_of(pointer)) && file.text().substr(span.end - file.base()).starts_with('=')) {
    diagnostic.help("exclusive or is `^^`, and its assignment `^^=`")
        .suggest({"change it to `^^=`", true, {{{span.end, span.end}, "^"}}});
  } else if (pointer != written) {
    const Span caret{span.end - 1, span.end};
    diagnostic.help("a reference stands for its target by itself: leave out the `^`")
        .suggest({"remove the `^`", c.program.sources.text_of(caret) == "^", {{caret, ""}}});
  }
  return c.invalid(span);
}

ExprId check_borrow(Context& c, NodeId node, TypeId wanted) {
  const Span span = c.tree.span(node);
  const auto [operand_node, is_mut] = c.tree.as<syntax::Borrow>(node);
  const TypeId hint = wanted_target(c, wanted);
  ExprId operand = referent_of(c, check_expr(c, operand_node, hint));
  const TypeId type = seen_type(c, operand);
  // References do not nest, and a cut is a view already.
  if (is_object(c, type) || (is_mut && is_slice(c, type) && !is_place(c, operand))) {
    if (!is_mut || c.types[type].is_mut) return convert(c, operand, is_mut ? type : without_mut(c, type));
    report_read_only_view(c, operand, "take a `&mut` of");
    return c.invalid(span);
  }
  if (is_mut && !require_writable(c, operand, "take a `&mut` of")) return c.invalid(span);
  if (is_place(c, operand)) return borrow(c, operand, is_mut, span);
  const bool wants_optional = hint != TypeId::none && is_optional(c, hint) && converts_cleanly(c, operand, hint);
  operand = storable_value_of(c, wants_optional ? convert(c, operand, hint) : operand);
  if (c.is_poisoned(operand)) return operand;
  return borrow(c, c.add(hir::Temporary{operand, true}, c.type_of(operand), c.span_of(operand)), false, span);
}

}  // namespace dz::check
