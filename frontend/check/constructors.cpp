// What a constructor does before its ordinary statements: building the base, and binding reference fields.
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/fields.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"

namespace dz::check {
namespace {

using declare::FieldPlace;
using declare::Member;

// A reference, a closure, or something that holds one, has nothing to start as.
bool needs_binding(const Context& c, FieldPlace field) {
  if (declaration_of(c, field).default_value != declare::InitializerId::none) return false;
  const TypeId type = field_type(c.program, field.owner, field.index);
  if (!is_view(c.program, type)) return false;
  const std::optional<declare::NoDefault> why = why_no_default(c.program, type);
  return why &&
         (why->reason == declare::NoDefault::Reason::reference || why->reason == declare::NoDefault::Reason::closure);
}

// The field of `self` that a statement assigns with a plain `=`.
Member assigned_field(const Context& c, NodeId statement) {
  const auto assign = c.tree.try_as<syntax::Assign>(statement);
  if (!assign || assign->is_compound) return {};
  NameId name = sole_name(c.tree, assign->place).id;
  if (const auto member = c.tree.try_as<syntax::Member>(assign->place)) {
    if (c.tree.is<syntax::SelfValue>(member->object)) name = member->name.id;
  } else if (find_variable(c, name).kind != Variable::Kind::field) {
    return {};
  }
  if (name == NameId::none) return {};
  const Member member = find_member(c.program, self_type(c), as_member(c, name));
  return member.kind == Member::Kind::field ? member : Member{};
}

// Whether a reference is to bytes of the value being built.
bool refers_into_self(const Context& c, ExprId expr) {
  if (const auto conversion = c.try_as<hir::Convert>(expr)) return refers_into_self(c, conversion->value);
  const auto borrowed = c.try_as<hir::Borrow>(expr);
  for (ExprId place = borrowed ? borrowed->place : ExprId::none; place != ExprId::none;) {
    const hir::Node& node = c.body[place].node;
    switch (node.kind()) {
      case hir::Kind::field: place = node.as<hir::Field>().base; break;
      case hir::Kind::base_part: place = node.as<hir::BasePart>().derived; break;
      case hir::Kind::element:
        place = node.as<hir::Element>().base;
        if (c.types[c.type_of(place)].is_address()) return false;
        break;
      case hir::Kind::deref: {
        const auto use = c.try_as<hir::LocalUse>(node.as<hir::Deref>().address);
        return use && use->local == c.self;
      }
      default: return false;
    }
  }
  return false;
}

ExprId bind_field(Context& c, NodeId statement, const Member& field, size_t pending) {
  const auto assign = c.tree.as<syntax::Assign>(statement);
  const TypeId type = field_type(c.program, field.owner, field.index);
  const ExprId value = check_as(c, assign.value, type);
  if (refers_into_self(c, value)) {
    c.error(Code::BadReferenceField, c.span_of(value), "a reference field cannot refer into its own struct")
        .note("the reference would be left behind when the struct moves");
  }
  c.unbound_fields.erase(c.unbound_fields.begin() + pending);
  return c.add(hir::Assign{check_expr(c, assign.place), value}, TypeId::void_, c.tree.span(statement));
}

ExprId call_base_constructor(Context& c, const declare::Function& constructor, NodeId node) {
  const auto call = c.tree.as<syntax::Call>(node);
  const Nominal& owner = c.program.nominals[constructor.owner];
  CallSite site{.span = c.tree.span(node), .arguments = arguments_from(c, call.args)};
  site.name = {owner.name, c.tree.span(call.callee)};
  if (owner.base == TypeId::none || c.is_poisoned(owner.base)) {
    abandon(c, site);
    return ExprId::none;
  }
  const Nominal& base = *nominal_of(c.program, owner.base);
  if (!base.constructors.empty()) return call_constructor(c, c.types[owner.base].nominal(), owner.base, site);
  if (!site.arguments.empty()) {
    c.error(Code::ArgumentCount, site.span, "`{0}` has no constructor, so it takes no arguments", base.name);
    abandon(c, site);
  }
  return ExprId::none;
}

}  // namespace

void check_base_initialiser(Context& c, const declare::Function& constructor) {
  const NodeId call = c.tree.as<syntax::Constructor>(constructor.node).base_call;
  if (call == NodeId::none || !c.tree.is<syntax::Call>(call)) return;
  const llvm::SaveAndRestore frame(c.frame.of, Frame::Of::base_arguments);
  const llvm::SaveAndRestore self(c.self, LocalId::none);
  c.body.base_call = call_base_constructor(c, constructor, call);
}

void require_fields_to_start(Context& c, const declare::Function& clone) {
  const TypeId type = c.program.impls[clone.impl].target;
  if (!is_struct(c.program, type)) return;
  for (const FieldPlace field : all_fields(c.program, type)) {
    if (!needs_binding(c, field)) continue;
    c.error(Code::BadReferenceField, clone.span, "`clone` starts from the defaults of the fields, and `{0}` has none",
            declaration_of(c, field).name)
        .also(declaration_of(c, field).span, "it must be given a value when the struct is made")
        .help("write a method that returns a new value");
    return;
  }
}

void find_fields_to_bind(Context& c, const declare::Function& constructor) {
  const Nominal& owner = c.program.nominals[constructor.owner];
  if (!owner.is_view) return;
  const bool base_is_built = owner.base != TypeId::none && has_constructor(c.program, owner.base);
  for (const FieldPlace field : all_fields(c.program, owner.self_type)) {
    if ((field.owner == owner.self_type || !base_is_built) && needs_binding(c, field))
      c.unbound_fields.push_back(field);
  }
  if (!c.unbound_fields.empty()) c.constructor_body = c.tree.as<syntax::Constructor>(constructor.node).body;
}

llvm::ArrayRef<NodeId> check_opening_statements(Context& c, llvm::ArrayRef<NodeId> nodes, Statements& out) {
  const llvm::SaveAndRestore frame(c.frame.of, Frame::Of::field_bindings);
  for (; !nodes.empty() && !c.unbound_fields.empty(); nodes = nodes.drop_front()) {
    const Member field = assigned_field(c, nodes.front());
    if (!field) break;
    const auto* pending = llvm::find_if(
        c.unbound_fields, [&](FieldPlace place) { return place.owner == field.owner && place.index == field.index; });
    if (pending == c.unbound_fields.end()) {
      check_statement(c, nodes.front(), out);
    } else {
      out.push_back(bind_field(c, nodes.front(), field, pending - c.unbound_fields.begin()));
    }
  }
  if (!c.unbound_fields.empty()) {
    const declare::Field& field = declaration_of(c, c.unbound_fields.front());
    c.error(Code::BadReferenceField, c.program.functions[c.body.function].span,
            "this constructor does not open by binding the field `{0}`", field.name)
        .also(field.span, "it has no default")
        .help(c.words("write `self.{0} = ...` before any statement that does not assign a field", field.name));
    c.unbound_fields.clear();
    // What was meant as the binding would now be an error too, so the rest is not heard.
    return {};
  }
  return nodes;
}

void report_unbound_fields(const Context& c, Span span) {
  const declare::Field& field = declaration_of(c, c.unbound_fields.front());
  c.error(Code::BadReferenceField, span, "this comes before the field `{0}` is bound", field.name)
      .also(field.span, "it has no default")
      .help("bind every reference field first");
}

}  // namespace dz::check
