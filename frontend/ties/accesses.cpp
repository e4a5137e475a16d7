#include "frontend/ties/accesses.h"

#include "frontend/declare/type_queries.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;

ExprId closure_marked_by(const Analysis& a, const Origin& origin) {
  const Step& step = a.places()[origin.place].step;
  const auto expr = static_cast<ExprId>(step.label);
  return step.kind == Step::Kind::temporary && a.body[expr].node.is<hir::Closure>() ? expr : ExprId::none;
}

// A view with `ref` type arguments reads and writes the ties of those types, whatever it was made from.
void apply_type_keys(const Analysis& a, TypeId type, Accesses& accesses) {
  if (a.program.types[type].is_address()) type = a.program.types[type].inner();
  const auto is_keyed = [&](const Access& access) {
    return a.places()[access.origin.place].step.kind == Step::Kind::keyed;
  };
  const declare::Nominal* nominal = nominal_of(a.program, type);
  const auto is_ref = [&](declare::GenericId generic) { return a.program.generics[generic].is_ref; };
  if (nominal == nullptr || llvm::none_of(nominal->generics, is_ref) || llvm::none_of(accesses, is_keyed)) return;
  // The keyed ties stand only for their own owner. Whatever else the view holds is still reached.
  const Accesses keyed(llvm::make_filter_range(accesses, is_keyed));
  llvm::erase_if(accesses, [&](const Access& access) {
    return !is_keyed(access) && llvm::any_of(keyed, [&](const Access& tie) {
      return a.places().overlap(access.origin.place, tie.origin.place);
    });
  });
  for (Access& access : accesses) {
    if (!is_keyed(access)) continue;
    access.is_write = llvm::any_of(a.program.types[type].args, [&](TypeId argument) {
      const Type& shape = a.program.types[argument];
      if (shape.kind != TypeKind::reference) return is_view(a.program, argument);
      return shape.is_mut && a.memory.store_key(shape.inner()).offset == a.places()[access.origin.place].step.offset;
    });
  }
}

}  // namespace

bool collide(const Places& places, const Access& first, const Access& second) {
  if ((!first.is_write && !second.is_write) || !places.overlap(first.origin.place, second.origin.place)) return false;
  const auto lies_beyond = [&](const Origin& inline_part, const Origin& other) {
    return inline_part.fit == Origin::Fit::inside &&
           places[other.place].pointer_depth > places[inline_part.place].depth;
  };
  return !lies_beyond(first.origin, second.origin) && !lies_beyond(second.origin, first.origin);
}

AccessFinder::AccessFinder(Analysis& a)
    : a_(a), opens_counted_handle_(llvm::any_of(a.trace.ops, [&](const Op& op) {
        return op.kind == Do::unwrap && llvm::any_of(a.trace.origins(op.result), [&](const Origin& it) {
                 return it.points() && a.places().root_kind(it.place) == Step::Kind::shared;
               });
      })) {}

// It is incomplete while it is being worked out, for a closure that captures a variable which it is then put in.
const Origins& AccessFinder::writes_of_closure(ExprId closure) {
  const auto [entry, is_new] = closure_writes_.try_emplace(closure, std::make_unique<Origins>());
  Origins& writes = *entry->second;
  if (!is_new) return writes;
  for (const Op& op : a_.trace.ops) {
    FrameId frame = op.frame;
    while (frame != FrameId::none && a_.trace.frames[frame].closure != closure) frame = a_.trace.frames[frame].outer;
    if (frame == FrameId::none) continue;
    for (const Access& access : of_op(op)) {
      if (access.is_write) writes.push_back(access.origin);
    }
  }
  return writes;
}

Accesses AccessFinder::of_value(ValueId value) {
  Accesses accesses;
  if (value == ValueId::none) return accesses;
  const Op& maker = a_.trace.ops[a_.trace.values[value].op];
  const TypeId type = a_.trace.values[value].type;
  const bool lends = a_.facts.lends(type);
  const bool has_closure = a_.facts.holds_closure(type);
  Origins written;
  for (const Origin& origin : a_.reach(value)) {
    if (!origin.points()) continue;
    if (const ExprId closure = closure_marked_by(a_, origin); closure != ExprId::none) {
      llvm::append_range(written, Origins(writes_of_closure(closure)));
      continue;
    }
    const bool is_unknown =
        has_closure && origin.fit > Origin::Fit::broad && a_.facts.holds_closure(a_.places()[origin.place].type);
    accesses.push_back({origin, a_.span_of(maker), is_unknown || (lends && origin.is_mut), is_unknown, is_unknown});
  }
  for (Access& access : accesses) {
    const auto is_written = [&](const Origin& origin) {
      return a_.places().overlap(origin.place, access.origin.place);
    };
    if (!access.is_unknown_closure && llvm::any_of(written, is_written)) access.is_write = access.is_captured = true;
  }
  apply_type_keys(a_, type, accesses);
  return accesses;
}

// Brackets and the like on a container of `std` touch nothing that the use of their result does not.
bool AccessFinder::only_finds(const Op& call) const {
  if (!a_.body[call.expr].node.is<hir::Call>() || !a_.facts.holds_address(a_.body[call.expr].type)) return false;
  const Contract contract = contract_of_call(a_.program, a_.body, call.expr);
  const bool is_concrete = contract.function->trait == declare::TraitId::none;
  return is_concrete && contract.function->module == ModuleId::std && contract.clauses->kills.empty() &&
         a_.program.types[contract.result].is_address();
}

Accesses AccessFinder::of_op(const Op& op) {
  Accesses accesses;
  const llvm::ArrayRef<ValueId> operands = a_.trace.operands(op);
  switch (op.kind) {
    case Do::read:
    case Do::write:
    case Do::take:
      for (const Origin& origin : a_.trace.origins(operands.front())) {
        if (origin.points()) accesses.push_back({origin, a_.body[op.expr].span, op.kind != Do::read});
      }
      break;
    case Do::use:  // a comparison of text reads it
      if (op.expr == ExprId::none || !a_.body[op.expr].node.is<hir::Binary>()) break;
      [[fallthrough]];
    case Do::call:
    case Do::format:
    case Do::make:
    case Do::walk:
    case Do::payload:
    case Do::unwrap: {
      // What a loop or a test lends is written, if at all, through its binding.
      const bool writes =
          op.kind == Do::call || op.kind == Do::format ||
          (op.kind == Do::walk && a_.body[op.expr].node.as<hir::For>().over == hir::For::Over::iterator);
      for (const auto [index, value] : llvm::enumerate(operands)) {
        const bool is_version =
            (op.kind == Do::call || op.kind == Do::format) && index % 2 == 1 && (op.kind == Do::call || index == 1);
        if (is_version || (index == 0 && op.kind == Do::call && only_finds(op))) continue;
        for (Access access : of_value(value)) {
          access.is_write = access.is_write && writes;
          accesses.push_back(access);
        }
      }
      break;
    }
    default: break;
  }
  return accesses;
}

void AccessFinder::add_handles(TypeId type, Span span, Accesses& out, bool is_write) {
  if (!a_.facts.reaches_counted_handle(type)) return;
  a_.facts.reaches(type, true, [&](TypeId part) {
    const declare::Nominal* nominal = nominal_of(a_.program, part);
    const bool may_hide_one = is_opaque(a_.program, part) || a_.program.types[part].is_closure ||
                              a_.program.types[part].kind == TypeKind::trait ||
                              (nominal != nullptr && nominal->is_polymorphic);
    if (!may_hide_one && !a_.facts.is_counted_handle(part)) return false;
    const PlaceId root = may_hide_one ? a_.memory.child(PlaceId::none, {.kind = Step::Kind::shared}, TypeId::void_)
                                      : a_.memory.shared_root(a_.program.types[part].inner());
    out.push_back({.origin = {.place = root, .fit = Origin::Fit::broad},
                   .span = span,
                   .is_write = is_write && !may_hide_one,
                   .is_handle = true});
    return false;
  });
}

Accesses AccessFinder::of_concurrent_call(OpId id) {
  const Op& op = a_.trace.ops[id];
  Accesses accesses;
  for (const auto [index, value] : llvm::enumerate(a_.trace.operands(op))) {
    if (index % 2 == 0) llvm::append_range(accesses, of_value(value));
  }
  for (const ExprId argument : arguments_of(a_.program, a_.body, op.expr)) {
    if (argument == ExprId::none) continue;
    const hir::Expr& expr = a_.body[argument];
    add_handles(expr.type, expr.span, accesses, !is_view(a_.program, expr.type) || a_.facts.lends(expr.type));
    const auto move = a_.body[unconverted(a_.body, argument)].node.try_as<hir::Move>();
    for (uint32_t at = index_of(id); move && at-- != 0;) {
      const Op& earlier = a_.trace.ops[static_cast<OpId>(at)];
      if (earlier.kind != Do::take || earlier.expr != move->place) continue;
      llvm::append_range(accesses, of_op(earlier));
      break;
    }
  }
  return accesses;
}

}  // namespace dz::ties
