// Literals and places, and the dispatch to every other kind of expression.
#include <llvm/Support/ErrorHandling.h>

#include "frontend/declare/crossing.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::TypeKind;
using hir::Kind;

NodeId position_value(Builder& b, Site site, hir::Position::Of of, TypeId type) {
  using Of = hir::Position::Of;
  if (site.position == 0) return default_value(b, type);  // the caller has no source
  const Span span{site.position, site.position};
  const SourceFile& file = b.program.sources.file_of(span);
  const At at(b, site.position);
  switch (of) {
    case Of::file: return b.add(Op::file_name, type);
    case Of::function: return b.text(type, b.program.names.intern(function_name(b.program, site.function)));
    case Of::line: return b.scalar(type, file.line(site.position));
    case Of::column: return b.scalar(type, file.column(site.position));
    case Of::location: return location(b, site);
    case Of::module: break;
  }
  const ModuleId module = b.lowering.module_of[b.program.sources.file_id_of(span)];
  return b.text(type, b.program.names.intern(b.program.input.modules[module].name));
}

NodeId lower_aggregate(Frame& f, hir::Aggregate aggregate, TypeId type) {
  Operands parts;
  for (const hir::Operand& operand : f.body.operands[aggregate.operands]) {
    parts.add(operand.slot, lower_value(f, operand.value));
  }
  if (f.b.types[type].kind == TypeKind::nominal) return build_struct(f.b, type, std::move(parts));
  return parts.values.empty() ? f.b.add(Op::zero, type) : f.b.add_slotted(Op::build, type, parts);
}

NodeId lower_element(Frame& f, hir::Element element, TypeId type) {
  Builder& b = f.b;
  const TypeId base_type = f.type_of(element.base);
  const bool is_array = b.types[base_type].kind == TypeKind::array;
  const NodeId base = is_array ? b.address(lower_place(f, element.base), false) : lower_value(f, element.base);
  const NodeId index = lower_value(f, element.index);
  if (!is_array && address_form(b.program, base_type) == AddressForm::thin) {
    return b.add(Op::element, type, {base, index});
  }
  const TypeId pointer = b.types.reference(type, is_array || b.types[base_type].is_mut);
  if (const auto at = b.scalar_of(index); is_array && at && *at < b.types[base_type].length) {
    return b.add(Op::element, type, {b.add(Op::array_data, pointer, base), index});
  }
  return b.deref(b.helper(is_array ? Helper::index_array : Helper::index_slice, pointer, {base, index}));
}

// An `Error`'s message and location live in a slot that newer errors reuse, so reading one is checked.
NodeId lower_field(Frame& f, hir::Field field, TypeId type) {
  Builder& b = f.b;
  const NodeId base = lower_place(f, field.base);
  const declare::Nominal& error = b.program.nominals[b.program.lang.error];
  if (b.type_of(base) != error.self_type || !b.types[type].is_address()) return b.field(base, field.index);
  if (type == TypeId::const_text) {
    return b.deref(b.helper(Helper::message_of, b.types.reference(type, false), b.address(base, false)));
  }
  return b.temporary(b.helper(Helper::location_of, type, b.address(base, false)), ir::Extent::statement);
}

NodeId lower_view_part(Frame& f, hir::ViewPart part, TypeId type) {
  return f.b.part(lower_value(f, part.view), part.is_length ? Part::len : Part::ptr, type);
}

NodeId lower_literal(Frame& f, const hir::Node& node, TypeId type) {
  Builder& b = f.b;
  switch (node.kind()) {
    case Kind::scalar: return b.scalar(type, node.as<hir::Scalar>().bits);
    case Kind::text: return b.text(type, node.as<hir::Text>().text);
    case Kind::enum_value:
      return b.scalar(type, nominal_of(b.program, type)->variants[node.as<hir::EnumValue>().variant].value);
    case Kind::empty:
      return b.types[type].kind == TypeKind::nominal ? default_value(b, type, Defaults::constant)
                                                     : b.add(Op::zero, type);
    case Kind::default_value: return default_value(b, type);
    case Kind::aggregate: return lower_aggregate(f, node.as<hir::Aggregate>(), type);
    case Kind::variant: {
      const auto variant = node.as<hir::Variant>();
      return b.add(Op::build, type, lower_value(f, variant.payload), variant.variant);
    }
    case Kind::range: {
      const auto range = node.as<hir::Range>();
      return b.add(Op::build, type, {lower_value(f, range.from), lower_value(f, range.to), b.boolean(range.inclusive)});
    }
    case Kind::function_value: {
      const hir::Callee callee = node.as<hir::FunctionValue>().callee;
      return function_value(b, callee.function, f.concrete(callee.type_args), type);
    }
    case Kind::closure: return lower_closure(f, node.as<hir::Closure>(), type);
    case Kind::type_query: {
      const auto query = node.as<hir::TypeQuery>();
      return type_query(b, query.of, f.concrete(query.type));
    }
    case Kind::position: return position_value(b, f.site(), node.as<hir::Position>().of, type);
    default: llvm_unreachable("not a literal");
  }
}

NodeId lower_operation(Frame& f, hir::ExprId expr, TypeId type) {
  Builder& b = f.b;
  const hir::Node& node = f.body[expr].node;
  switch (node.kind()) {
    case Kind::move: return b.move(lower_place(f, node.as<hir::Move>().place));
    case Kind::clone: {
      // Even a temporary is cloned, since the program can see that happen.
      const NodeId place = lower_place(f, node.as<hir::Clone>().place);
      if (b.shapes.is_trivial(type)) return b.read(place);
      b.uses.add(Item::of_type(ItemKind::copier, type));
      return b.add(Op::copy, type, place);
    }
    case Kind::borrow: {
      const hir::ExprId place = node.as<hir::Borrow>().place;
      return b.types[type].is_mut ? b.address(lower_written_place(f, place), true)
                                  : b.address(lower_place(f, place), false);
    }
    case Kind::convert: return lower_convert(f, node.as<hir::Convert>(), type);
    case Kind::cast: return lower_cast(f, node.as<hir::Cast>(), type);
    case Kind::unary: return b.unary(node.as<hir::Unary>().op, lower_value(f, node.as<hir::Unary>().operand));
    case Kind::binary: {
      const auto binary = node.as<hir::Binary>();
      if (binary.op == BinaryOp::logical_and || binary.op == BinaryOp::logical_or) return lower_logical(f, binary);
      const NodeId left = lower_value(f, binary.left);
      return b.binary(binary.op, left, lower_value(f, binary.right));
    }
    case Kind::is_none:
      return b.unary(UnaryOp::logical_not, b.part(lower_inspected(f, node.as<hir::IsNone>().place), Part::has, type));
    case Kind::union_kind: return b.part(lower_inspected(f, node.as<hir::UnionKind>().place), Part::kind, type);
    case Kind::view_part: return lower_view_part(f, node.as<hir::ViewPart>(), type);
    case Kind::cut: return lower_cut(f, node.as<hir::Cut>(), type);
    case Kind::call:
    case Kind::call_value: return lower_call(f, expr);
    case Kind::intrinsic: return lower_intrinsic(f, node.as<hir::Intrinsic>(), type);
    case Kind::format: return lower_format(f, node.as<hir::Format>());
    case Kind::join: return lower_join(f, node.as<hir::Join>());
    case Kind::spawn: return lower_spawn(f, node.as<hir::Spawn>());
    default: llvm_unreachable("not an operation");
  }
}

}  // namespace

NodeId lower_value(Frame& f, hir::ExprId expr) {
  const Kind kind = f.body[expr].node.kind();
  const At at(f.b, f.body[expr].span.begin);
  if (is_place(kind)) return f.b.read(lower_place(f, expr));
  if (kind < Kind::local_use) return lower_literal(f, f.body[expr].node, f.type_of(expr));
  return kind < Kind::let ? lower_operation(f, expr, f.type_of(expr)) : lower_statement(f, expr);
}

NodeId lower_place(Frame& f, hir::ExprId expr) {
  Builder& b = f.b;
  const hir::Node& node = f.body[expr].node;
  const At at(b, f.body[expr].span.begin);
  switch (node.kind()) {
    case Kind::local_use: return b.local(f.local(node.as<hir::LocalUse>().local));
    case Kind::static_use: return static_place(b, node.as<hir::StaticUse>().id);
    case Kind::const_use: {
      const auto use = node.as<hir::ConstUse>();
      return constant_place(b, use.id, f.concrete(use.owner_args));
    }
    case Kind::temporary: {
      const auto temporary = node.as<hir::Temporary>();
      return b.temporary(
          lower_value(f, temporary.value),
          f.temporary_extent.value_or(temporary.lasts_for_block ? ir::Extent::block : ir::Extent::statement));
    }
    case Kind::field: return lower_field(f, node.as<hir::Field>(), f.type_of(expr));
    case Kind::base_part:
      return b.add(Op::base_part, f.type_of(expr), lower_place(f, node.as<hir::BasePart>().derived));
    case Kind::element: return lower_element(f, node.as<hir::Element>(), f.type_of(expr));
    case Kind::deref: return b.deref(lower_value(f, node.as<hir::Deref>().address));
    default: return b.temporary(lower_value(f, expr), ir::Extent::statement);  // it does not complete
  }
}

NodeId lower_written_place(Frame& f, hir::ExprId expr) {
  const auto field = f.body[expr].node.try_as<hir::Field>();
  return field ? f.b.field(lower_place(f, field->base), field->index) : lower_place(f, expr);
}

NodeId lower_inspected(Frame& f, hir::ExprId expr) {
  const NodeId place = lower_place(f, expr);
  return f.b.shapes.is_trivial(f.b.type_of(place)) ? f.b.read(place) : place;
}

std::string function_name(const Program& program, FunctionId id) {
  if (id == FunctionId::none) return "";
  const declare::Function& function = program.functions[id];
  std::string owner;
  if (function.owner != declare::NominalId::none) {
    owner = program.names[program.nominals[function.owner].name];
  } else if (function.trait != declare::TraitId::none) {
    owner = program.names[program.traits[function.trait].name];
  } else if (function.impl != declare::ImplId::none) {
    const TypeId target = program.impls[function.impl].target;
    const declare::Nominal* nominal = nominal_of(program, target);
    owner = nominal != nullptr ? program.names[nominal->name].str() : type_name(program, target);
  }
  return (owner.empty() ? owner : owner + "::") + program.names[function.name].str();
}

NodeId type_query(Builder& b, hir::TypeQuery::Of of, TypeId type) {
  using Of = hir::TypeQuery::Of;
  switch (of) {
    case Of::size:
    case Of::align:
      if (type == TypeId::void_) return b.scalar(TypeId::usize, of == Of::size ? 0 : 1);
      if (const foreign::Type* imported = imported_class(b.program, type); imported != nullptr && !imported->is_defined)
        return b.scalar(TypeId::usize, of == Of::size ? 0 : 1);  // only the type table asks this of a handle
      b.uses.handle(type);
      return b.add(of == Of::size ? Op::size_of : Op::align_of, TypeId::usize, {}, index_of(type));
    case Of::name: return b.text(TypeId::const_text, b.program.names.intern(type_name(b.program, type)));
    case Of::is_trivially_copyable: return b.boolean(is_plain(b.program, type));
    case Of::is_copyable: return b.boolean(is_cloneable(b.program, type));
    case Of::has_drop: return b.boolean(has_drop(b.program, type));
    case Of::is_relocatable: return b.boolean(is_relocatable(b.program, type));
    case Of::has_virtual:
      if (const foreign::Type* imported = imported_class(b.program, type)) return b.boolean(imported->has_table);
      return b.boolean(is_struct(b.program, type) && nominal_of(b.program, type)->is_polymorphic);
    case Of::crosses_threads:
      return b.boolean(crosses(b.program, type, b.program.lang.send) &&
                       crosses(b.program, type, b.program.lang.share) && !holds_counted(b.program, type));
    case Of::is_formatter: return b.boolean(type == b.program.nominals[b.program.lang.formatter].self_type);
  }
  llvm_unreachable("unknown type query");
}

NodeId location(Builder& b, Site site) {
  using Of = hir::Position::Of;
  const TypeId type = b.program.nominals[b.program.lang.source_location].self_type;
  const TypeId c_string = b.types.const_reference(TypeId::cstr);
  return b.add(Op::build, type,
               {position_value(b, site, Of::file, c_string), position_value(b, site, Of::function, c_string),
                position_value(b, site, Of::line, TypeId::u32), position_value(b, site, Of::column, TypeId::u32)});
}

}  // namespace dz::lower
