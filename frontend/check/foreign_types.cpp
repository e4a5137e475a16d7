// What the fields, literals and values of imported classes cannot do.
#include "frontend/check/foreign.h"
#include "frontend/check/places.h"

namespace dz::check {
namespace {

using declare::Freedom;

// Whether they lie in different members of one union.
bool overlap(const foreign::Field& a, const foreign::Field& b) {
  for (size_t i = 0; i < std::min(a.unions.size(), b.unions.size()) && a.unions[i] == b.unions[i]; ++i) {
    if (a.alternatives[i] != b.alternatives[i]) return true;
  }
  return false;
}

bool check_entries(const Context& c, TypeId type, llvm::ArrayRef<Argument> entries, Span span) {
  const auto places = all_fields(c.program, type);
  const auto field_at = [&](const Argument& entry) -> const foreign::Field& {
    return *nominal_of(c.program, places[entry.slot].owner)->fields[places[entry.slot].index].imported;
  };
  for (const auto [index, entry] : llvm::enumerate(entries)) {
    const foreign::Field& field = field_at(entry);
    const Span at = entry.name.present() ? entry.name.span : span;
    if (field.is_const) {
      c.error(Code::NotWritable, at, "a literal cannot set `{0}`, which is `const`", field.name);
      return false;
    }
    for (const Argument& earlier : entries.take_front(index)) {
      if (places[earlier.slot].owner != places[entry.slot].owner || !overlap(field_at(earlier), field)) continue;
      c.error(Code::OverlappingFields, at, "this literal sets both `{0}` and `{1}`", field_at(earlier).name, field.name)
          .note("they are members of one C union, so they share their bytes");
      return false;
    }
  }
  return true;
}

// The type whose size an expression needs, or none.
TypeId measured_by(const Context& c, const hir::Expr& expr) {
  if (const auto query = expr.node.try_as<hir::TypeQuery>())
    return query->of <= hir::TypeQuery::Of::align ? query->type : TypeId::none;
  if (expr.node.is<hir::Cut>() && is_slice(c, expr.type)) return slice_element(c, expr.type);
  return expr.node.is<hir::Element>() ? expr.type : TypeId::none;
}

}  // namespace

const foreign::Field* imported_field(const Context& c, ExprId place) {
  const auto field = c.program.has_imports ? c.try_as<hir::Field>(place) : std::nullopt;
  const Nominal* owner = field ? nominal_of(c.program, c.type_of(field->base)) : nullptr;
  return owner == nullptr ? nullptr : owner->fields[field->index].imported;
}

bool check_imported_literal(const Context& c, TypeId type, llvm::ArrayRef<Argument> entries, Span span) {
  const foreign::Type& imported = *imported_class(c.program, type);
  if (imported.default_value != foreign::Type::Default::none || declare::is_all_fields(c.program, type))
    return check_entries(c, type, entries, span);
  c.error(Code::NeedsConstructor, span, "`{0}` has no literal, since it is more than its fields and has no default",
          type)
      .help(c.words("call a constructor: `{0}(...)`", type));
  return false;
}

bool require_whole_value(const Context& c, ExprId place) {
  const TypeId type = c.type_of(place);
  if (c.types[type].kind != TypeKind::array || imported_field(c, place) == nullptr)
    return require_freedom(c.site(), c.span_of(place), type, Freedom::movable);
  c.error(Code::WholeArrayMember, c.span_of(place), "{0} is an array member of a C struct, so it is not a value",
          quoted(c, place))
      .help("index it, loop over it, or borrow it with `&`");
  return false;
}

void check_pinned_values(const Context& c) {
  if (!c.program.has_imports) return;
  llvm::SmallDenseSet<ExprId, 8> built_in_place;
  for (const hir::Expr& expr : c.body.exprs) {
    const auto let = expr.node.try_as<hir::Let>();
    if (let && llvm::is_contained({hir::Kind::call, hir::Kind::default_value}, c.kind_of(let->value)))
      built_in_place.insert(let->value);
  }
  for (const ExprId id : c.body.exprs.ids()) {
    const hir::Expr& expr = c.body[id];
    const TypeId measured = measured_by(c, expr);
    const foreign::Type* handle = imported_class(c.program, measured);
    if (handle != nullptr && !handle->is_defined) require_freedom(c.site(), expr.span, measured, Freedom::pinned);
    const Freedom least = built_in_place.contains(id) ? Freedom::pinned : Freedom::movable;
    if (!is_place(c, id) && !require_freedom(c.site(), expr.span, expr.type, least)) return;
  }
}

}  // namespace dz::check
