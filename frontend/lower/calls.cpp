// Calls: default arguments, the implementation behind a trait's method, and the intrinsics.
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/Support/ErrorHandling.h>

#include "frontend/declare/type_queries.h"
#include "frontend/lower/foreign.h"
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

using declare::Function;
using declare::InitializerId;
using declare::TraitId;
using ir::Dispatch;

// An implementation that does not repeat a default takes its trait's.
NodeId default_argument(Builder& b, Site site, const Function& function, llvm::ArrayRef<TypeId> args, uint32_t slot) {
  // Only default initialisation leaves the variadic parameter out.
  if (function.parameters[slot].is_variadic) {
    return default_value(b, substitute(b.program, function.parameters[slot].type, args));
  }
  const InitializerId own = function.parameters[slot].default_value;
  if (own != InitializerId::none) return initial_value(b, own, args, site);
  if (function.overrides != FunctionId::none) {
    const Function& overridden = b.program.functions[function.overrides];
    TypeId owner = substitute(b.program, b.program.nominals[function.owner].self_type, args);
    while (b.types[owner].nominal() != overridden.owner) owner = base_of(b.program, owner);
    return default_argument(b, site, overridden, b.types[owner].args, slot);
  }
  const declare::Impl& impl = b.program.impls[function.impl];
  TypeList trait_args{substitute(b.program, impl.target, args)};
  llvm::append_range(trait_args, b.types[substitute(b.program, impl.trait, args)].args);
  llvm::append_range(trait_args, args.take_back(function.own_generics));
  return default_argument(b, site, b.program.functions[function.implements], trait_args, slot);
}

std::optional<BinaryOp> operator_of(const declare::LangItems& lang, TraitId trait) {
  if (trait == lang.add) return BinaryOp::add;
  if (trait == lang.sub) return BinaryOp::subtract;
  if (trait == lang.mul) return BinaryOp::multiply;
  if (trait == lang.div) return BinaryOp::divide;
  if (trait == lang.rem) return BinaryOp::remainder;
  return std::nullopt;
}

// A method of a trait that the language gives to primitives and enums.
NodeId call_built_in(Builder& b, FunctionId method, TypeId result, Operands arguments) {
  const declare::LangItems& lang = b.program.lang;
  const TraitId trait = b.program.functions[method].trait;
  const auto target = [&](size_t i) { return b.read(b.deref(arguments.values[i])); };
  const NodeId self = target(0);
  if (const auto op = operator_of(lang, trait)) return b.binary(*op, self, arguments.values[1]);
  if (trait == lang.neg) return b.unary(UnaryOp::negate, self);
  if (trait == lang.eq) return b.binary(BinaryOp::equal, self, target(1));
  if (trait == lang.ord) return b.add(Op::cast, result, b.helper(Helper::compare, TypeId::i8, {self, target(1)}));
  if (trait == lang.hash) return b.helper(Helper::hash_bits, result, b.cast(self, TypeId::u64));
  arguments.values[0] = self;
  return b.add_slotted(Op::call_native, result, arguments, index_of(method));
}

// A base's implementation serves a derived struct, whose addresses must then be converted.
void convert_to_base(Builder& b, const Function& method, TypeId base, Operands& arguments) {
  const TypeId self = b.types.parameter(b.program.traits[method.trait].generics.front());
  for (const auto [slot, value] : llvm::zip(arguments.slots, arguments.values)) {
    if (slot == method.parameters.size() || b.type_of(value) == TypeId::never) continue;
    const declare::Type& declared = b.types[method.parameters[slot].type];
    if (declared.is_address() && declared.inner() == self) value = to_base(b, value, base);
  }
}

NodeId call_trait_method(Builder& b, FunctionId id, llvm::ArrayRef<TypeId> args, TypeId result, Operands arguments) {
  const Function& method = b.program.functions[id];
  const declare::Trait& trait = b.program.traits[method.trait];
  const TypeId self = args.front();
  const auto match = find_impl(b.program, self, b.types.trait(method.trait, args.slice(1, trait.generics.size() - 1)));
  if (!match) llvm::reportFatalInternalError("a checked bound has no implementation");
  FunctionId chosen = FunctionId::none;
  if (match->impl != declare::ImplId::none) {
    chosen = b.program.impls[match->impl].methods[llvm::find(trait.methods, id) - trait.methods.begin()];
  } else if (!method.has_body) {
    return call_built_in(b, id, result, std::move(arguments));
  }
  if (match->self != self && is_struct(b.program, self)) convert_to_base(b, method, match->self, arguments);
  // In place, so that its panic names the caller's line.
  const declare::LangItems& lang = b.program.lang;
  if ((method.trait == lang.index || method.trait == lang.index_mut) &&
      nominal_of(b.program, match->self) == &b.program.nominals[lang.list] &&
      b.program.impls[match->impl].module == ModuleId::std) {
    b.uses.handle(match->self);
    b.uses.handle(b.types[result].inner());
    return b.add_slotted(Op::helper, result, arguments, 0, static_cast<uint8_t>(Helper::index_list));
  }
  TypeList instance(chosen == FunctionId::none ? args : llvm::ArrayRef(match->args));
  if (chosen == FunctionId::none) {
    chosen = id;
    instance.front() = match->self;
  } else {
    llvm::append_range(instance, args.take_back(method.own_generics));
  }
  return b.call_item(Item::of(b.program, ItemKind::function, chosen, instance), result, arguments);
}

NodeId lower_call_value(Frame& f, hir::CallValue call, NodeId error_slot) {
  Nodes operands{lower_value(f, call.function)};
  for (const hir::ExprId argument : f.body.expr_lists[call.arguments]) operands.push_back(lower_value(f, argument));
  return call_value(f.b, std::move(operands), error_slot);
}

// Only the handles of `std` can ask this of a trait.
NodeId drop_object(Frame& f, hir::ExprId place) {
  f.b.uses.add(Item::of_type(ItemKind::type, f.type_of(place)));
  return f.b.helper(Helper::drop_object, TypeId::void_, lower_value(f, f.body[place].node.as<hir::Deref>().address));
}

}  // namespace

void add_default_arguments(Builder& b, Site site, const Function& function, llvm::ArrayRef<TypeId> args,
                           Operands& arguments) {
  if (arguments.values.size() == function.parameters.size() || function.imported != nullptr) return;
  llvm::SmallBitVector given(function.parameters.size());
  for (const uint32_t slot : arguments.slots) given.set(slot);
  for (uint32_t slot = 0; slot < given.size(); ++slot) {
    if (!given[slot]) arguments.add(slot, default_argument(b, site, function, args, slot));
  }
}

NodeId call(Builder& b, Site site, FunctionId id, llvm::ArrayRef<TypeId> args, Operands arguments, Dispatch dispatch,
            NodeId error_slot) {
  const Function& function = b.program.functions[id];
  if (function.imported != nullptr) return call_import(b, id, arguments);
  add_default_arguments(b, site, function, args, arguments);
  if (id == b.program.lang.table_hash && is_integer(args.front())) {
    return b.cast(b.read(b.deref(arguments.values[0])), TypeId::u64);
  }
  if (function.is_fallible) arguments.push(error_slot);
  const TypeId result = returned_type(b.program, substitute(b.program, function.result, args), function.is_fallible);
  if (b.program.lang.is_reflection(id)) return call_reflection(b, id, args, arguments);
  if (function.is_extern) return b.add_slotted(Op::call_native, result, arguments, index_of(id));
  if (dispatch == Dispatch::object) {
    b.uses.add(Item::of_type(ItemKind::type, args.front()));
    return b.add_slotted(Op::call_object, result, arguments, index_of(id));
  }
  if (function.trait != TraitId::none) return call_trait_method(b, id, args, result, std::move(arguments));
  return b.call_item(Item::of(b.program, ItemKind::function, id, args), result, arguments, dispatch);
}

NodeId call_value(Builder& b, Nodes operands, NodeId error_slot) {
  const TypeId function = b.type_of(operands[0]);
  if (function == TypeId::never) return operands[0];
  const declare::Type& type = b.types[function];
  if (!type.is_closure) operands[0] = b.helper(Helper::callable, function, operands[0]);
  if (type.is_fallible) operands.push_back(error_slot);
  return b.add(Op::call_pointer, returned_type(b.program, type.result(), type.is_fallible), operands);
}

NodeId lower_call(Frame& f, hir::ExprId expr, NodeId error_slot) {
  const At at(f.b, f.body[expr].span.begin);
  const hir::Node& node = f.body[expr].node;
  if (const auto through_value = node.try_as<hir::CallValue>()) return lower_call_value(f, *through_value, error_slot);
  const auto direct = node.as<hir::Call>();
  Operands arguments;
  for (const hir::Operand& operand : f.body.operands[direct.operands]) {
    arguments.add(operand.slot, lower_value(f, operand.value));
  }
  return call(f.b, f.site(), direct.callee.function, f.concrete(direct.callee.type_args), std::move(arguments),
              direct.dispatch, error_slot);
}

NodeId function_value(Builder& b, FunctionId id, llvm::ArrayRef<TypeId> args, TypeId type) {
  const Function& function = b.program.functions[id];
  if (function.imported != nullptr) {
    if (const NodeId pointed = pointed_function(b, id, type); pointed != NodeId::none) return pointed;
  }
  const bool needs_thunk =
      function.is_extern || function.trait != TraitId::none || (is_member(function) && function.has_receiver);
  return b.item_address(Item::of(b.program, needs_thunk ? ItemKind::function_thunk : ItemKind::function, id, args),
                        type);
}

NodeId lower_intrinsic(Frame& f, hir::Intrinsic intrinsic, TypeId type) {
  using Intrinsic = hir::Intrinsic::Op;
  Builder& b = f.b;
  const llvm::ArrayRef<hir::ExprId> arguments = f.body.expr_lists[intrinsic.arguments];
  const auto value = [&](size_t i) { return lower_value(f, arguments[i]); };
  switch (intrinsic.op) {
    case Intrinsic::construct: {
      const NodeId place = lower_place(f, arguments[0]);
      return b.emplace(place, value(1));
    }
    case Intrinsic::destroy:
    case Intrinsic::move_out: {
      if (!is_sized(b.program, f.type_of(arguments[0]))) return drop_object(f, arguments[0]);
      const NodeId place = lower_place(f, arguments[0]);
      if (b.shapes.is_trivial(b.type_of(place))) return type == TypeId::void_ ? b.sequence(place) : place;
      return b.helper(intrinsic.op == Intrinsic::destroy ? Helper::destroy : Helper::move_out, type,
                      b.address(place, true));
    }
    case Intrinsic::memcpy: return b.helper(Helper::copy_bytes, type, {value(0), value(1), value(2)});
    case Intrinsic::memmove: return b.helper(Helper::move_bytes, type, {value(0), value(1), value(2)});
    case Intrinsic::blackbox: return b.helper(Helper::blackbox, type, value(0));
    case Intrinsic::base_pointer: return to_base_or_trait(b, value(0), type);
    case Intrinsic::placement: return weaken(b, b.read(constant_place(b, b.program.lang.global_allocator, {})), type);
  }
  llvm_unreachable("unknown intrinsic");
}

}  // namespace dz::lower
