// Walks a typed body in the order of evaluation.
#include "frontend/flow/graph.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/flow/graph_writer.h"

namespace dz::flow {
namespace {

using hir::ExprId;
using hir::Kind;
using hir::LocalId;

enum class CleanupId : uint32_t { none = no_index };

// What leaving a scope does: drop a local, or run a `defer`. Each points to the one that runs after it.
struct Cleanup {
  CleanupId next;
  LocalId local = LocalId::none;
  ExprId deferred = ExprId::none;
};

// Where a jump leads, and the first cleanup that it does not run.
struct Target {
  BlockId block = BlockId::none;
  CleanupId kept = CleanupId::none;
};

struct LoopTargets {
  Target on_break;
  Target on_continue;
};

// The struct or tuple of which `place` is a part, or none.
ExprId enclosing_place(const hir::Body& body, ExprId place) {
  const hir::Node& node = body[place].node;
  switch (node.kind()) {
    case Kind::field: return node.as<hir::Field>().base;
    case Kind::base_part: return node.as<hir::BasePart>().derived;
    default: return ExprId::none;
  }
}

class Builder {
 public:
  // Without `defer`s in `defer`s, a graph has a few events and blocks for each expression and enclosing loop.
  explicit Builder(const hir::Body& body)
      : body_(body), loops_(body.loop_count), size_limit_((size_t{body.exprs.size()} * 256) + 65536) {}

  std::optional<Graph> build(Diagnostics& diagnostics) && {
    function([&] {
      for (uint32_t index = 0; index < body_.parameter_count; ++index) bind(static_cast<LocalId>(index), ExprId::none);
      value(body_.base_call);
      value(body_.root);
    });
    if (too_many_replays_ == ExprId::none) return std::move(out_).finish();
    diagnostics
        .error(Code::NestingTooDeep, body_[too_many_replays_].span,
               "this `defer` has too many ways to run for its moves to be checked")
        .help("move the inner `defer`s into a function of their own");
    return std::nullopt;
  }

 private:
  void add(Event::Kind kind, LocalId local, ExprId expr) { out_.add({kind, is_replaying_, local, expr}); }

  // ---- Values and places ----

  void value(ExprId id) {
    if (id == ExprId::none) return;
    if (hir::is_place(body_[id].node.kind())) {
      access(Event::Kind::read, id);
    } else if (!operation(id)) {
      control(id);
    }
    if (body_[id].type == declare::TypeId::never) out_.cut();
  }

  void values(std::initializer_list<ExprId> ids) {
    for (const ExprId id : ids) value(id);
  }
  void values(Run<ExprId> ids) {
    for (const ExprId id : body_.expr_lists[ids]) value(id);
  }
  void values(Run<hir::Operand> operands) {
    for (const hir::Operand& operand : body_.operands[operands]) value(operand.value);
  }

  // An operand that stays where it is if it is a place.
  void inspect(ExprId id) {
    if (id != ExprId::none && hir::is_place(body_[id].node.kind())) {
      access(Event::Kind::borrow, id);
    } else {
      value(id);
    }
  }

  void access(Event::Kind kind, ExprId place) {
    locate(place);
    add(kind, root_local(body_, place), place);
  }

  // Evaluates what it takes to find a place, without touching the place.
  void locate(ExprId place) {
    const hir::Node& node = body_[place].node;
    switch (node.kind()) {
      case Kind::local_use:
      case Kind::static_use:
      case Kind::const_use: break;
      case Kind::temporary: value(node.as<hir::Temporary>().value); break;
      case Kind::field:
      case Kind::base_part: locate(enclosing_place(body_, place)); break;
      case Kind::deref: value(node.as<hir::Deref>().address); break;
      case Kind::element: element(node.as<hir::Element>()); break;
      default: value(place);
    }
  }

  // An array is looked at after the index, which might move it.
  void element(const hir::Element& node) {
    const bool is_in_place = hir::is_place(body_[node.base].node.kind());
    is_in_place ? locate(node.base) : value(node.base);
    value(node.index);
    if (is_in_place) add(Event::Kind::borrow, root_local(body_, node.base), node.base);
  }

  // An expression through which control runs straight. False for any other.
  bool operation(ExprId id) {
    const hir::Node& node = body_[id].node;
    switch (node.kind()) {
      case Kind::aggregate: values(node.as<hir::Aggregate>().operands); break;
      case Kind::variant: value(node.as<hir::Variant>().payload); break;
      case Kind::range: values({node.as<hir::Range>().from, node.as<hir::Range>().to}); break;
      case Kind::move: access(Event::Kind::move, node.as<hir::Move>().place); break;
      case Kind::clone: inspect(node.as<hir::Clone>().place); break;
      case Kind::borrow: inspect(node.as<hir::Borrow>().place); break;
      case Kind::is_none: inspect(node.as<hir::IsNone>().place); break;
      case Kind::union_kind: inspect(node.as<hir::UnionKind>().place); break;
      case Kind::convert: value(node.as<hir::Convert>().value); break;
      case Kind::cast: value(node.as<hir::Cast>().value); break;
      case Kind::unary: value(node.as<hir::Unary>().operand); break;
      case Kind::view_part: value(node.as<hir::ViewPart>().view); break;
      case Kind::cut: values({node.as<hir::Cut>().base, node.as<hir::Cut>().from, node.as<hir::Cut>().to}); break;
      case Kind::call:
        values(node.as<hir::Call>().operands);
        add(Event::Kind::call, LocalId::none, id);
        break;
      case Kind::call_value:
        value(node.as<hir::CallValue>().function);
        values(node.as<hir::CallValue>().arguments);
        add(Event::Kind::call, LocalId::none, id);
        break;
      case Kind::intrinsic: values(node.as<hir::Intrinsic>().arguments); break;
      case Kind::format: format(node.as<hir::Format>()); break;
      case Kind::let:
        value(node.as<hir::Let>().value);
        bind(node.as<hir::Let>().local, id);
        break;
      case Kind::assign:
        value(node.as<hir::Assign>().value);
        access(Event::Kind::write, node.as<hir::Assign>().place);
        break;
      case Kind::compound_assign: compound_assign(node.as<hir::CompoundAssign>()); break;
      default: return false;
    }
    return true;
  }

  void format(const hir::Format& node) {
    const bool extra_is_first = node.macro == hir::Format::Macro::error;
    if (extra_is_first) value(node.extra);
    for (const hir::FormatPiece& piece : body_.pieces[node.pieces]) inspect(piece.argument);
    if (!extra_is_first) value(node.extra);
  }

  void compound_assign(const hir::CompoundAssign& node) {
    value(node.value);
    access(Event::Kind::borrow, node.place);
    add(Event::Kind::write, root_local(body_, node.place), node.place);
  }

  // ---- Scopes ----

  void bind(LocalId local, ExprId binder) {
    if (local == LocalId::none) return;
    add(Event::Kind::bind, local, binder);
    top_ = cleanups_.add({.next = top_, .local = local});
  }

  void run_top_cleanup() {
    const Cleanup cleanup = cleanups_[top_];
    top_ = cleanup.next;
    if (cleanup.local != LocalId::none) {
      add(Event::Kind::end, cleanup.local, ExprId::none);
    } else if (out_.size() < size_limit_) {
      const llvm::SaveAndRestore replaying(is_replaying_, true);
      scope([&] { value(cleanup.deferred); });
    } else if (too_many_replays_ == ExprId::none) {
      too_many_replays_ = cleanup.deferred;
    }
  }

  void scope(llvm::function_ref<void()> contents) {
    const CleanupId outer = top_;
    contents();
    while (top_ != outer) run_top_cleanup();
  }

  // Runs the cleanups on the way to `target`, or joins an earlier jump that runs the same ones.
  void jump(Target target) {
    const llvm::SaveAndRestore restore(top_);
    BlockId next = target.block;
    while (top_ != target.kept) {
      const auto [way, is_new] = ways_out_.try_emplace({index_of(top_), index_of(target.block)}, BlockId::none);
      if (!is_new) {
        next = way->second;
        break;
      }
      way->second = out_.new_block();
      out_.continue_in(way->second);
      run_top_cleanup();
    }
    out_.branch_to(next);
    out_.cut();
  }

  // The body itself, or a closure.
  void function(llvm::function_ref<void()> contents) {
    const llvm::SaveAndRestore no_cleanups(top_, CleanupId::none);
    const llvm::SaveAndRestore own_exit(exit_, Target{out_.new_block()});
    out_.enter_entry();
    scope(contents);
    out_.continue_in(exit_.block);
  }

  // ---- Control flow ----

  void control(ExprId id) {
    const hir::Node& node = body_[id].node;
    switch (node.kind()) {
      case Kind::binary: binary(node.as<hir::Binary>()); break;
      case Kind::closure: closure(id, node.as<hir::Closure>()); break;
      case Kind::block:
        scope([&] {
          values(node.as<hir::Block>().statements);
          value(node.as<hir::Block>().value);
        });
        break;
      case Kind::defer: top_ = cleanups_.add({.next = top_, .deferred = node.as<hir::Defer>().statement}); break;
      case Kind::if_: {
        const auto branch = node.as<hir::If>();
        value(branch.condition);
        choose(id, {{LocalId::none, branch.then}, {LocalId::none, branch.otherwise}});
        break;
      }
      case Kind::if_let: {
        const auto branch = node.as<hir::IfLet>();
        inspect(branch.subject);
        choose(id, {{branch.bound, branch.then}, {LocalId::none, branch.otherwise}});
        break;
      }
      case Kind::or_:
        inspect(node.as<hir::Or>().subject);
        choose(id, {{node.as<hir::Or>().error, node.as<hir::Or>().clause}, {}});
        break;
      case Kind::switch_: switch_arms(id, node.as<hir::Switch>()); break;
      case Kind::while_: while_loop(node.as<hir::While>()); break;
      case Kind::for_: for_loop(id, node.as<hir::For>()); break;
      case Kind::jump: {
        const LoopTargets targets = loops_[node.as<hir::Jump>().loop];
        jump(node.as<hir::Jump>().is_continue ? targets.on_continue : targets.on_break);
        break;
      }
      case Kind::return_: leave_with(node.as<hir::Return>().value); break;
      case Kind::fail: leave_with(node.as<hir::Fail>().error); break;
      case Kind::propagate: leave_with(ExprId::none); break;
      default: break;  // it has no operands
    }
  }

  void leave_with(ExprId result) {
    value(result);
    jump(exit_);
  }

  struct Alternative {
    LocalId bound = LocalId::none;
    ExprId body = ExprId::none;
  };

  // Exactly one of them runs.
  void choose(ExprId construct, llvm::ArrayRef<Alternative> alternatives) {
    const BlockId after = out_.new_block();
    llvm::SmallVector<BlockId, 4> starts;
    for (const Alternative& alternative : alternatives) {
      starts.push_back(alternative.body == ExprId::none ? after : out_.new_block());
      out_.branch_to(starts.back());
    }
    for (const auto [alternative, start] : llvm::zip_equal(alternatives, starts)) {
      if (start == after) continue;
      out_.enter(start);
      scope([&] {
        bind(alternative.bound, construct);
        value(alternative.body);
      });
      out_.branch_to(after);
    }
    out_.enter(after);
  }

  void binary(const hir::Binary& node) {
    value(node.left);
    if (node.op == BinaryOp::logical_and || node.op == BinaryOp::logical_or) {
      choose(ExprId::none, {{LocalId::none, node.right}, {}});
    } else {
      value(node.right);
    }
  }

  void switch_arms(ExprId id, const hir::Switch& node) {
    inspect(node.subject);
    llvm::SmallVector<Alternative, 8> alternatives;
    for (const hir::Arm& arm : body_.arms[node.arms]) alternatives.push_back({arm.bound, arm.body});
    if (!node.exhaustive) alternatives.emplace_back();
    choose(id, alternatives);
  }

  // `test` runs before each pass. Unless the loop `may_end` there, only a jump leaves it.
  void loop(hir::LoopId id, ExprId test, bool may_end, llvm::function_ref<void()> pass) {
    const BlockId head = out_.new_block();
    const BlockId after = out_.new_block();
    loops_[id] = {.on_break = {after, top_}, .on_continue = {head, top_}};
    out_.continue_in(head);
    value(test);
    if (may_end) out_.branch_to(after);
    out_.continue_in(out_.new_block());
    scope(pass);
    out_.branch_to(head);
    out_.enter(after);
  }

  void while_loop(const hir::While& node) {
    loop(node.loop, node.condition, node.condition != ExprId::none, [&] { value(node.body); });
  }

  void for_loop(ExprId id, const hir::For& node) {
    value(node.head);
    loop(node.loop, ExprId::none, true, [&] {
      bind(node.counter, id);
      bind(node.item, id);
      value(node.body);
    });
  }

  void closure(ExprId id, const hir::Closure& node) {
    const BlockId after = out_.new_block();
    out_.branch_to(after);
    const uint32_t first_inside = out_.events().size();
    function([&] {
      for (const LocalId parameter : body_.local_lists[node.parameters]) bind(parameter, id);
      value(node.body);
    });
    out_.enter(after);

    llvm::SmallDenseMap<LocalId, ExprId, 16> first_use;
    for (const Event& event : llvm::drop_begin(out_.events(), first_inside))
      first_use.try_emplace(event.local, event.expr);
    for (const LocalId captured : body_.local_lists[node.captures]) {
      if (const auto use = first_use.find(captured); use != first_use.end())
        add(Event::Kind::capture, captured, use->second);
    }
  }

  const hir::Body& body_;
  GraphWriter out_;
  Store<CleanupId, Cleanup> cleanups_;
  Store<hir::LoopId, LoopTargets> loops_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, BlockId> ways_out_;  // by cleanup and target block
  CleanupId top_ = CleanupId::none;
  Target exit_;
  size_t size_limit_;
  ExprId too_many_replays_ = ExprId::none;
  bool is_replaying_ = false;
};

}  // namespace

std::optional<Graph> build_graph(const hir::Body& body, Diagnostics& diagnostics) {
  return Builder(body).build(diagnostics);
}

LocalId root_local(const hir::Body& body, ExprId place) {
  for (; place != ExprId::none; place = enclosing_place(body, place)) {
    if (const auto use = body[place].node.try_as<hir::LocalUse>()) return use->local;
  }
  return LocalId::none;
}

}  // namespace dz::flow
