// `switch` on an enum, a union or constants.
#include <llvm/ADT/StringExtras.h>

#include "frontend/check/alignment.h"
#include "frontend/check/bindings.h"
#include "frontend/check/conversions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"
#include "frontend/check/threads.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/evaluate.h"
#include "frontend/declare/members.h"

namespace dz::check {
namespace {

// Of a label that parses as a value, and may be the name of an imported variant.
llvm::StringRef keyword_of(const syntax::Tree& tree, NodeId label) {
  if (tree.is<syntax::NoneLiteral>(label)) return "none";
  if (tree.is<syntax::NullLiteral>(label)) return "null";
  if (tree.is<syntax::Unreachable>(label)) return "unreachable";
  return tree.is<syntax::SelfValue>(label) ? "self" : "";
}

using declare::Entity;

// An arm with its labels checked.
struct Case {
  Run<ExprId> labels{};
  std::optional<syntax::Binding> binding{};
  TypeId payload = TypeId::error;
};

class Labels {
 public:
  Labels(Context& c, TypeId subject) : c_(c), subject_(subject), nominal_(nominal_of(c.program, subject)) {}

  Case check(syntax::NodeList nodes) {
    Case result;
    llvm::SmallVector<ExprId, 4> labels;
    for (const NodeId node : c_.tree[nodes]) {
      const auto with_payload = c_.tree.try_as<syntax::PayloadLabel>(node);
      const ExprId label =
          check_label(with_payload ? with_payload->variant : without_parens(c_.tree, node), with_payload.has_value());
      has_fault_ |= c_.is_poisoned(label);
      labels.push_back(label);
      if (!with_payload) continue;
      result.binding = binding_of(c_, with_payload->binding);
      if (!c_.is_poisoned(label)) result.payload = payload_of(label, nodes.size, c_.tree.span(node));
    }
    result.labels = c_.body.expr_lists.add(labels);
    return result;
  }

  // Whether the labels so far leave no value out. Reports those that are left if all must be covered.
  bool check_coverage(bool is_value, Span span) const {
    if (has_fault_ || subject_ == TypeId::error) return true;
    if (!nominal_) {
      const bool is_covered = subject_ == TypeId::bool_ && seen_.size() == 2;
      if (is_covered || !is_value) return is_covered;
      c_.error(Code::NotExhaustive, span, "this `switch` gives a value, so it needs a `default` arm");
      return true;
    }
    constexpr size_t most_listed = 8;
    llvm::SmallVector<std::string> missing;
    size_t count = 0;
    for (uint32_t variant = 0; variant < nominal_->variants.size(); ++variant) {
      if (seen_.contains({value_of_variant(variant), 0}) || ++count > most_listed) continue;
      missing.push_back(c_.words("`{0}`", nominal_->variants[variant].name));
    }
    if (count == 0) return true;
    c_.error(Code::NotExhaustive, span, "this `switch` on `{0}` does not cover {1}{2}", subject_,
             llvm::join(missing, ", "), count > most_listed ? c_.words(" and {0} more", count - most_listed) : "")
        .help("add a `case` for each, or a `default` arm");
    return true;
  }

 private:
  bool is_union() const { return nominal_ && nominal_->kind == Nominal::Kind::union_; }
  uint64_t value_of_variant(uint32_t variant) const { return is_union() ? variant : nominal_->variants[variant].value; }

  ExprId check_label(NodeId node, bool has_payload) {
    const Span span = c_.tree.span(node);
    if (subject_ == TypeId::error || c_.tree.is<syntax::Error>(node)) return c_.invalid(span);
    if (has_payload && !is_union()) {
      c_.error(Code::BadSwitch, span, "only a variant of a union has a payload to bind, and `{0}` is no union",
               subject_);
      return c_.invalid(span);
    }
    if (!nominal_) return check_constant(node);
    const std::optional<uint32_t> variant = find_variant(node);
    if (!variant) return c_.invalid(span);
    record(value_of_variant(*variant), span);
    return c_.add(hir::EnumValue{*variant}, is_union() ? c_.program.nominals[nominal_->kind_enum].self_type : subject_,
                  span);
  }

  std::optional<uint32_t> find_variant(NodeId node) const {
    const auto dot = c_.tree.try_as<syntax::DotName>(node);
    if (const Ident name = dot ? dot->name : sole_name(c_.tree, node); name.present()) {
      const declare::Member member = find_member(c_.program, subject_, c_.tree.expansions.plain(name.id));
      if (member.kind == declare::Member::Kind::variant) return member.index;
      report_unknown_member(c_.site(), subject_, name);
      return std::nullopt;
    }
    if (const llvm::StringRef word = keyword_of(c_.tree, node); !word.empty()) {
      const declare::Member member = find_member(c_.program, subject_, c_.program.names.intern(word));
      if (member.kind == declare::Member::Kind::variant) return member.index;
    }
    if (const auto path = c_.tree.try_as<syntax::Path>(node)) {
      const Entity entity = resolve_item(c_, node);
      const bool is_of_subject =
          entity.qualifier == c_.types[subject_].nominal() && (entity.type == TypeId::none || entity.type == subject_);
      if (entity.kind == Entity::Kind::variant && is_of_subject) return entity.index;
      if (entity.kind == Entity::Kind::constant) {
        const std::optional<uint64_t> value = enumerator_value(c_.program.constants[entity.constant()], subject_);
        const auto variant =
            llvm::find_if(nominal_->variants, [&](const declare::Variant& it) { return it.value == value; });
        if (variant != nominal_->variants.end()) return variant - nominal_->variants.begin();
      }
      if (entity.kind == Entity::Kind::other_member && is_of_subject) {
        report_unknown_member(c_.site(), subject_, c_.tree[path->segments].back().name);
        return std::nullopt;
      }
      if (!entity) return std::nullopt;
    }
    c_.error(Code::BadSwitch, c_.tree.span(node), "a label of a `switch` on `{0}` must name one of its variants",
             subject_);
    return std::nullopt;
  }

  ExprId check_constant(NodeId node) {
    const Span span = c_.tree.span(node);
    const auto is_variable = [&](NameId name) { return find_variable(c_, name).kind != Variable::Kind::none; };
    const std::optional<declare::Constant> value =
        declare::evaluate({c_.program, c_.scope, c_.diagnostics, is_variable}, node, subject_);
    if (!value) {
      c_.error(Code::BadSwitch, span, "this label is not a constant")
          .note("a label is made of literals and `const`s, with arithmetic and casts on them");
    } else if (value->type == subject_ || (is_text(value->type) && is_text(subject_))) {
      record(value->bits, span);
      if (is_text(subject_)) return c_.add(hir::Text{static_cast<NameId>(value->bits)}, TypeId::text, span);
      return c_.add(hir::Scalar{value->bits}, subject_, span);
    } else if (value->type != TypeId::error) {
      c_.error(Code::TypeMismatch, span, "expected `{0}`, found `{1}`", subject_, value->type)
          .label("a label has the type of the subject");
    }
    return c_.invalid(span);
  }

  TypeId payload_of(ExprId label, size_t label_count, Span span) const {
    if (label_count == 1) return payload_type(c_.program, subject_, c_.try_as<hir::EnumValue>(label)->variant);
    c_.error(Code::BadSwitch, span, "an arm with several labels cannot bind a payload")
        .help("give this variant an arm of its own");
    return TypeId::error;
  }

  void record(uint64_t value, Span span) {
    const auto [entry, is_new] = seen_.try_emplace({value, 0}, span);
    if (!is_new)
      c_.error(Code::DuplicateCase, span, "this `switch` already has this case").also(entry->second, "first here");
  }

  Context& c_;
  TypeId subject_;
  const Nominal* nominal_;
  // The zero keeps every value clear of the keys that the map reserves.
  llvm::SmallDenseMap<std::pair<uint64_t, uint32_t>, Span, 16> seen_;
  bool has_fault_ = false;
};

ExprId check_subject(Context& c, NodeId node) {
  ExprId subject = check_object(c, node);
  const TypeId type = c.type_of(subject);
  if (is_union(c.program, type)) return as_place(c, subject);
  if (is_text(type)) return convert(c, subject, TypeId::text);
  if (is_integer(type) || type == TypeId::char_ || type == TypeId::bool_ || is_enum(c.program, type)) return subject;
  if (!c.is_poisoned(subject)) {
    Diagnostic& diagnostic = c.error(Code::BadSwitch, c.span_of(subject), "cannot `switch` on `{0}`", type)
                                 .note("the subject is an enum, a union, an integer, a `char`, a `bool` or a `&str`");
    if (is_optional(c, type)) diagnostic.help("take an optional apart with `if let value = ... { } else { }`");
    if (is_instance(c, type, c.program.lang.string)) diagnostic.help("call `.as_str()` on it");
  }
  return c.invalid(c.span_of(subject));
}

LocalId bind_payload(Context& c, const Case& arm, ExprId subject) {
  if (!arm.binding || is_discard(*arm.binding)) return LocalId::none;
  const syntax::Binding binding = *arm.binding;
  if (c.is_poisoned(arm.payload)) return declare_binding(c, binding, TypeId::error);
  if (!is_by_reference(binding)) require_copyable(c, binding, arm.payload);
  if (is_by_reference(binding)) require_aligned(c, subject);
  if (is_for_writing(binding) && !is_writable(c, subject) &&
      !report_outside_pass(c, subject, "bind `&mut` to the payload of")) {
    c.error(Code::NotWritable, binding.name.span, "`{0}` cannot be bound as `&mut`", binding.name.id)
        .also(c.span_of(subject), "this is not writable");
  }
  return declare_binding(
      c, binding, is_by_reference(binding) ? c.types.reference(arm.payload, is_for_writing(binding)) : arm.payload);
}

}  // namespace

ExprId check_switch(Context& c, NodeId node, TypeId wanted) {
  const auto choice = c.tree.as<syntax::Switch>(node);
  const Span span = c.tree.span(node);
  const ExprId subject = check_subject(c, choice.subject);
  c.note(Notes::Subject::Of::switch_, span, c.type_of(subject));
  Labels labels(c, c.is_poisoned(subject) ? TypeId::error : c.type_of(subject));
  llvm::SmallVector<Case, 8> cases;
  llvm::SmallVector<NodeId, 8> bodies;
  bool is_complete = true;  // the parser dropped no arm
  for (const NodeId arm : c.tree[choice.cases]) {
    const auto labelled = c.tree.try_as<syntax::Case>(arm);
    is_complete &= labelled.has_value();
    if (!labelled) continue;
    cases.push_back(labels.check(labelled->labels));
    bodies.push_back(labelled->body);
  }
  if (choice.default_block != NodeId::none) {
    cases.emplace_back();
    bodies.push_back(choice.default_block);
  }
  const Span head{span.begin, c.tree.span(choice.subject).end};
  const bool exhaustive =
      choice.default_block != NodeId::none || !is_complete || labels.check_coverage(wanted != TypeId::void_, head);

  llvm::SmallVector<hir::Arm, 8> arms(cases.size());
  llvm::SmallVector<ExprId, 8> values(cases.size());
  const TypeId type = check_siblings(c, bodies, wanted, values, [&](size_t index, TypeId hint) {
    const Locals::Scope scope(c.locals);
    arms[index] = {cases[index].labels, bind_payload(c, cases[index], subject)};
    return check_block(c, bodies[index], hint);
  });
  for (const auto [arm, value] : llvm::zip(arms, values)) arm.body = value;
  return c.add(hir::Switch{subject, c.body.arms.add(arms), exhaustive}, exhaustive ? type : TypeId::void_, span);
}

}  // namespace dz::check
