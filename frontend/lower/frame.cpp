#include "frontend/lower/frame.h"

#include "frontend/declare/type_queries.h"

namespace dz::lower {
namespace {

// The local whose own bytes hold a place, if one does.
hir::LocalId holder_of(const hir::Body& body, hir::ExprId place) {
  while (true) {
    const hir::Node& node = body[place].node;
    switch (node.kind()) {
      case hir::Kind::local_use: return node.as<hir::LocalUse>().local;
      case hir::Kind::field: place = node.as<hir::Field>().base; break;
      case hir::Kind::base_part: place = node.as<hir::BasePart>().derived; break;
      case hir::Kind::element: place = node.as<hir::Element>().base; break;
      default: return hir::LocalId::none;
    }
  }
}

// The place that an expression takes a reference into, if any.
hir::ExprId borrowed_by(const hir::Node& node) {
  switch (node.kind()) {
    case hir::Kind::borrow: return node.as<hir::Borrow>().place;
    case hir::Kind::if_let: return node.as<hir::IfLet>().subject;
    case hir::Kind::switch_: return node.as<hir::Switch>().subject;
    default: return hir::ExprId::none;
  }
}

}  // namespace

Frame::Frame(Builder& builder, const hir::Body& body, llvm::ArrayRef<TypeId> args)
    : b(builder),
      body(body),
      args(args),
      first_loop(builder.loop_count),
      locals_(body.locals.size(), ir::LocalId::none),
      is_shared_(body.locals.size(), false) {
  b.loop_count += body.loop_count;
  for (const hir::Expr& expr : body.exprs) {
    if (const hir::ExprId place = borrowed_by(expr.node); place != hir::ExprId::none) {
      if (const hir::LocalId local = holder_of(body, place); local != hir::LocalId::none) {
        is_shared_[index_of(local)] = true;
      }
    } else if (const auto closure = expr.node.try_as<hir::Closure>()) {
      for (const hir::LocalId local : body.local_lists[closure->captures]) is_shared_[index_of(local)] = true;
    }
  }
}

TypeId Frame::concrete(TypeId type) const { return args.empty() ? type : substitute(b.program, type, args); }

TypeList Frame::concrete(Run<TypeId> types) const {
  TypeList list;
  for (const TypeId type : body.type_lists[types]) list.push_back(concrete(type));
  return list;
}

ir::Local::Access Frame::access_of(hir::LocalId local) const {
  if (!body.locals[local].is_mut) return ir::Local::Access::fixed;
  return is_shared_[index_of(local)] ? ir::Local::Access::shared : ir::Local::Access::assigned;
}

ir::LocalId Frame::local(hir::LocalId local) {
  ir::LocalId& lowered = locals_[index_of(local)];
  if (lowered == ir::LocalId::none) {
    lowered = b.new_local(concrete(body.locals[local].type), access_of(local), body.locals[local].name);
  }
  return lowered;
}

void Frame::alias(hir::LocalId local, ir::LocalId to) { locals_[index_of(local)] = to; }

}  // namespace dz::lower
