// `#line` and its kin, type queries, and the built-in functions for raw memory.
#include "frontend/check/calls.h"
#include "frontend/check/conversions.h"
#include "frontend/check/expressions.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/written_types.h"

namespace dz::check {
namespace {

using Op = hir::Intrinsic::Op;
using Query = hir::TypeQuery::Of;

std::optional<Query> query_named(NameId name) {
  switch (name) {
    case NameId::size: return Query::size;
    case NameId::align: return Query::align;
    case NameId::name: return Query::name;
    case NameId::is_trivially_copyable: return Query::is_trivially_copyable;
    case NameId::is_copyable: return Query::is_copyable;
    case NameId::has_drop: return Query::has_drop;
    case NameId::is_relocatable: return Query::is_relocatable;
    default: return std::nullopt;
  }
}

std::optional<Query> std_query_named(NameId name) {
  switch (name) {
    case NameId::has_virtual: return Query::has_virtual;
    case NameId::crosses_threads: return Query::crosses_threads;
    case NameId::is_formatter: return Query::is_formatter;
    default: return query_named(name);
  }
}

bool is_in_std(const Context& c) { return scope_of(c.program, c.scope).module == ModuleId::std; }

std::optional<Op> function_named(NameId name) {
  switch (name) {
    case NameId::construct: return Op::construct;
    case NameId::destroy: return Op::destroy;
    case NameId::move_out: return Op::move_out;
    case NameId::memcpy: return Op::memcpy;
    case NameId::memmove: return Op::memmove;
    case NameId::blackbox: return Op::blackbox;
    case NameId::base_pointer: return Op::base_pointer;
    default: return std::nullopt;
  }
}

ExprId make_intrinsic(Context& c, Op op, llvm::ArrayRef<ExprId> arguments, TypeId type, Span span) {
  return c.add(hir::Intrinsic{op, c.body.expr_lists.add(arguments)}, type, span);
}

ExprId check_placement(Context& c, Span span) {
  if (c.in_parameter_default) {
    c.error(Code::PlacementAsDefault, span, "`#placement` cannot be the default of a parameter");
    return c.invalid(span);
  }
  require_unsafe(c, span, "`#placement`");
  return make_intrinsic(c, Op::placement, {}, c.types.pointer(c.types.trait(c.program.lang.allocator), true), span);
}

bool has_right_shape(const Context& c, Op op, const CallSite& site) {
  const size_t count = op == Op::memcpy || op == Op::memmove ? 3 : 1;
  const uint32_t type_count = op == Op::base_pointer ? 1 : 0;
  if (site.type_args.size != type_count) {
    c.error(Code::TypeArguments, site.name.span, "`{0}` takes {1}", site.name.id, counted(type_count, "type argument"));
    return false;
  }
  if (op == Op::construct ? site.arguments.empty() : site.arguments.size() != count) {
    c.error(Code::ArgumentCount, site.span, "`{0}` takes {1}{2}, but is given {3}", site.name.id,
            op == Op::construct ? "at least " : "", counted(count, "argument"), site.arguments.size());
    return false;
  }
  return require_positional(c, llvm::ArrayRef(site.arguments).take_front(count), "a built-in function");
}

// What `construct` is to build: the default, the one value given, or what a constructor makes of the arguments.
ExprId constructed_value(Context& c, TypeId type, CallSite& site) {
  if (site.arguments.empty()) return default_value(c, type, site.span);
  const Nominal* nominal = nominal_of(c.program, type);
  const bool has_constructors = nominal && !nominal->constructors.empty();
  Argument& first = site.arguments.front();
  if (site.arguments.size() == 1 && !first.name.present() && !first.is_spread) {
    const bool can_be_whole = !has_constructors || c.tree.is<syntax::NullLiteral>(first.node) ||
                              (waiting_of(c, first.node) == Waiting::no && c.type_of(checked(c, first, type)) == type);
    if (can_be_whole) return convert(c, checked(c, first, type), type);
  }
  if (has_constructors) return call_constructor(c, c.types[type].nominal(), type, site);
  c.error(Code::ArgumentCount, site.span, "`{0}` has no constructor, so `construct` takes at most one value of it",
          type);
  return abandon(c, site);
}

ExprId check_on_storage(Context& c, Op op, CallSite& site) {
  const ExprId place = referent_of(c, checked(c, site.arguments.front(), TypeId::none));
  site.arguments.erase(site.arguments.begin());
  if (c.is_poisoned(place) || !require_writable(c, place, c.words("use `{0}` on", site.name.id)))
    return abandon(c, site);
  const TypeId type = c.type_of(place);
  if (op == Op::destroy) return make_intrinsic(c, op, place, TypeId::void_, site.span);
  if (!check_value_type(c.site(), site.span, type)) return abandon(c, site);
  if (op == Op::move_out) return make_intrinsic(c, op, place, type, site.span);
  return make_intrinsic(c, op, {place, constructed_value(c, type, site)}, TypeId::void_, site.span);
}

ExprId check_address(Context& c, Argument& argument, bool is_written) {
  const ExprId address = checked(c, argument, TypeId::none);
  if (c.is_poisoned(address)) return address;
  const TypeId type = strongest_type(c, address);
  const Type& shape = c.types[type];
  if (!shape.is_address() ||
      !(is_sized(c.program, shape.inner()) || shape.inner() == TypeId::void_ || shape.inner() == TypeId::cstr)) {
    c.error(Code::TypeMismatch, c.span_of(address), "expected a pointer or a reference, found `{0}`", type)
        .help(shape.is_address() ? "pass its `.ptr`" : "take its address with `&`");
  } else if (is_written && !shape.is_mut) {
    c.error(Code::NotWritable, c.span_of(address), "cannot copy bytes through `{0}`", type);
  } else {
    return strongest_value_of(c, address);
  }
  return c.invalid(c.span_of(address));
}

ExprId check_byte_copy(Context& c, Op op, CallSite& site) {
  const ExprId target = check_address(c, site.arguments[0], true);
  const ExprId source = check_address(c, site.arguments[1], false);
  const ExprId count = convert(c, checked(c, site.arguments[2], TypeId::usize), TypeId::usize);
  return make_intrinsic(c, op, {target, source, count}, TypeId::void_, site.span);
}

ExprId check_base_pointer(Context& c, CallSite& site) {
  const TypeId base = resolve_type_arguments(c.site(), site.type_args).front();
  const ExprId derived = check_address(c, site.arguments.front(), true);
  return make_intrinsic(c, Op::base_pointer, derived, c.types.pointer(base, true), site.span);
}

ExprId check_blackbox(Context& c, CallSite& site) {
  const ExprId value = storable_value_of(
      c, checked(c, site.arguments.front(), site.wanted == TypeId::void_ ? TypeId::none : site.wanted));
  return make_intrinsic(c, Op::blackbox, value, c.type_of(value), site.span);
}

}  // namespace

ExprId check_intrinsic(Context& c, NodeId node) {
  using Of = hir::Position::Of;
  const Span span = c.tree.span(node);
  const auto intrinsic = c.tree.as<syntax::Intrinsic>(node);
  switch (intrinsic.name) {
    case NameId::file: return c.add(hir::Position{Of::file}, TypeId::const_text, span);
    case NameId::module: return c.add(hir::Position{Of::module}, TypeId::const_text, span);
    case NameId::function: return c.add(hir::Position{Of::function}, TypeId::const_text, span);
    case NameId::line: return c.add(hir::Position{Of::line}, TypeId::u32, span);
    case NameId::column: return c.add(hir::Position{Of::column}, TypeId::u32, span);
    case NameId::location:
      return c.add(hir::Position{Of::location}, c.program.nominals[c.program.lang.source_location].self_type, span);
    case NameId::placement: return check_placement(c, span);
    default:
      if (intrinsic.argument_text == NameId::none) return c.invalid(span);
      return c.add(hir::Text{intrinsic.argument_text}, TypeId::const_text, span);
  }
}

bool is_type_query(NameId name) { return query_named(name).has_value(); }

std::optional<ExprId> type_query(Context& c, TypeId type, NameId name, Span span) {
  const std::optional<Query> query = is_in_std(c) ? std_query_named(name) : query_named(name);
  if (!query) return std::nullopt;
  if (c.is_poisoned(type)) return c.invalid(span);
  if (*query == Query::name) return c.add(hir::TypeQuery{*query, type}, TypeId::const_text, span);
  if (!is_sized(c.program, type) || type == TypeId::void_) {
    c.error(Code::TypeMismatch, span, "there are no values of `{0}` to ask `{1}` of", type, name);
    return c.invalid(span);
  }
  return c.add(hir::TypeQuery{*query, type}, *query <= Query::align ? TypeId::usize : TypeId::bool_, span);
}

bool is_built_in_function(const Context& c, NameId name) {
  const std::optional<Op> op = function_named(c.tree.expansions.plain(name));
  if (!op || (op == Op::base_pointer && !is_in_std(c))) return false;
  return !find_name(c.program, c.scope, name);
}

ExprId check_built_in_call(Context& c, NodeId node, TypeId wanted) {
  const auto call = c.tree.as<syntax::Call>(node);
  const syntax::PathSegment callee = c.tree[c.tree.as<syntax::Path>(call.callee).segments].front();
  CallSite site{c.tree.span(node), callee.name, ExprId::none, callee.type_args, arguments_from(c, call.args), wanted};
  const Op op = *function_named(c.tree.expansions.plain(callee.name.id));
  if (!has_right_shape(c, op, site)) return abandon(c, site);
  if (op == Op::blackbox) return check_blackbox(c, site);
  if (!c.in_unsafe) require_unsafe(c, site.span, c.words("`{0}`", callee.name.id));
  if (op == Op::base_pointer) return check_base_pointer(c, site);
  return op == Op::memcpy || op == Op::memmove ? check_byte_copy(c, op, site) : check_on_storage(c, op, site);
}

}  // namespace dz::check
