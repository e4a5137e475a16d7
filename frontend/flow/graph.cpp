// Walks a typed body in the order of evaluation.
#include "frontend/flow/graph.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/flow/scopes.h"

namespace dz::flow {
namespace {

using hir::ExprId;
using hir::Kind;
using hir::LocalId;
using On = Event::Kind;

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
  Builder(const declare::Program& program, const hir::Body& body)
      : program_(program),
        types_(program.types),
        body_(body),
        loops_(body.loop_count),
        size_limit_((size_t{body.exprs.size()} * 256) + 65536) {}

  std::optional<Graph> build(Diagnostics& diagnostics) && {
    function(ExprId::none, body_.root, [&] {
      for (uint32_t index = 0; index < body_.parameter_count; ++index) bind(static_cast<LocalId>(index), ExprId::none);
      scopes_.statement(body_.base_call, [&] { value(body_.base_call); });
      value(body_.root);
      if (body_.function == declare::FunctionId::none) add(On::leave, body_.root, body_.root);
    });
    if (too_many_replays_ == ExprId::none) return std::move(out_).finish();
    diagnostics
        .error(Code::NestingTooDeep, body_[too_many_replays_].span,
               "this `defer` has too many ways to run for its effects to be checked")
        .help("move the inner `defer`s into a function of their own");
    return std::nullopt;
  }

  // Runs a cleanup.
  void operator()(const Cleanup& cleanup, ExprId at) {
    const llvm::SaveAndRestore as_written(in_unsafe_, cleanup.in_unsafe);
    if (cleanup.of == Cleanup::Of::local) {
      add(On::end, ExprId::none, at, cleanup.local);
    } else if (cleanup.of == Cleanup::Of::operand) {
      add(On::discard, cleanup.expr);
    } else if (cleanup.of != Cleanup::Of::defer) {
      add(On::end_temporary, cleanup.expr, at);
    } else if (out_.size() < size_limit_) {
      const llvm::SaveAndRestore replaying(is_replaying_, true);
      value(cleanup.expr);
    } else if (too_many_replays_ == ExprId::none) {
      too_many_replays_ = cleanup.expr;
    }
  }

 private:
  void add(On kind, ExprId expr, ExprId part = ExprId::none, LocalId local = LocalId::none) {
    out_.add({kind, is_replaying_, in_unsafe_, local, expr, part});
  }
  void pend(Cleanup::Of of, ExprId expr) { scopes_.push({of, in_unsafe_, LocalId::none, expr}); }
  bool is_place(ExprId id) const { return id != ExprId::none && hir::is_place(body_[id].node.kind()); }

  // ---- Values and places ----

  void value(ExprId id) {
    if (id == ExprId::none) return;
    if (is_place(id)) {
      access(On::read, id);
    } else if (operands(id)) {
      add(On::compute, id);
    } else {
      statement_or_choice(id);
    }
    if (body_[id].type == declare::TypeId::never) out_.cut();
  }

  void values(llvm::ArrayRef<ExprId> ids) {
    for (const ExprId id : ids) value(id);
  }
  void values(Run<hir::Operand> operands) {
    taken_values(llvm::map_to_vector<8>(body_.operands[operands], std::mem_fn(&hir::Operand::value)));
  }

  // A constant that is used by value makes a fresh one.
  bool may_own(ExprId id) const {
    if (!has_value(id) || types_[body_[id].type].is_address()) return false;
    while (enclosing_place(body_, id) != ExprId::none) id = enclosing_place(body_, id);
    return !is_place(id) || body_[id].node.is<hir::ConstUse>();
  }

  // Inside an operation: a jump out of it drops this value.
  void hold(ExprId id) {
    if (may_own(id)) pend(Cleanup::Of::operand, id);
  }

  // Values that an operation takes over, unless a later one leaves it.
  void taken_values(llvm::ArrayRef<ExprId> ids) {
    if (ids.size() < 2 || llvm::none_of(ids.drop_back(), [&](ExprId id) { return may_own(id); })) {
      values(ids);
      return;
    }
    scopes_.operation([&] {
      for (const ExprId id : ids) {
        value(id);
        hold(id);
      }
    });
  }

  // For an operand that is a place unless it does not complete.
  void in_place(On kind, ExprId id) { is_place(id) ? access(kind, id) : value(id); }

  void access(On kind, ExprId place, ExprId part = ExprId::none) {
    locate(place);
    add(kind, place, part, root_local(body_, place));
  }

  // Evaluates what it takes to find a place, without touching the place.
  void locate(ExprId place) {
    const hir::Node& node = body_[place].node;
    switch (node.kind()) {
      case Kind::local_use:
      case Kind::static_use: break;
      case Kind::const_use:
        // The fields that its literal leaves out take defaults, which may run code.
        if (body_[place].type > declare::TypeId::const_text) add(On::compute, place);
        break;
      case Kind::temporary:
        value(node.as<hir::Temporary>().value);
        add(On::compute, place);
        pend(
            node.as<hir::Temporary>().lasts_for_block ? Cleanup::Of::block_temporary : Cleanup::Of::statement_temporary,
            place);
        break;
      case Kind::field:
      case Kind::base_part: locate(enclosing_place(body_, place)); break;
      case Kind::deref: value(node.as<hir::Deref>().address); break;
      case Kind::element: element(place, node.as<hir::Element>()); break;
      default: value(place);
    }
  }

  // An array is looked at after the index, which might move it.
  void element(ExprId id, const hir::Element& node) {
    const bool is_array = is_place(node.base) && !types_[body_[node.base].type].is_address();
    is_array ? locate(node.base) : value(node.base);
    value(node.index);
    if (is_array) add(On::look, node.base, id, root_local(body_, node.base));
  }

  // Those of an expression through which control runs straight. False for any other.
  bool operands(ExprId id) {
    const hir::Node& node = body_[id].node;
    switch (node.kind()) {
      case Kind::aggregate: values(node.as<hir::Aggregate>().operands); break;
      case Kind::variant: value(node.as<hir::Variant>().payload); break;
      case Kind::move: in_place(On::move, node.as<hir::Move>().place); break;
      case Kind::clone: in_place(On::borrow, node.as<hir::Clone>().place); break;
      case Kind::borrow: in_place(On::borrow, node.as<hir::Borrow>().place); break;
      case Kind::convert: value(node.as<hir::Convert>().value); break;
      case Kind::cast: value(node.as<hir::Cast>().value); break;
      case Kind::view_part: value(node.as<hir::ViewPart>().view); break;
      case Kind::cut: values({node.as<hir::Cut>().base, node.as<hir::Cut>().from, node.as<hir::Cut>().to}); break;
      case Kind::call:
        values(node.as<hir::Call>().operands);
        pend_defaults(id);
        break;
      case Kind::call_value:
        value(node.as<hir::CallValue>().function);
        taken_values(body_.expr_lists[node.as<hir::CallValue>().arguments]);
        break;
      case Kind::join: join(node.as<hir::Join>()); break;
      case Kind::spawn: operands(node.as<hir::Spawn>().call); break;
      case Kind::intrinsic: intrinsic(node.as<hir::Intrinsic>()); break;
      case Kind::format: format(node.as<hir::Format>()); break;
      case Kind::closure: closure(id, node.as<hir::Closure>()); break;
      default: return false;
    }
    return true;
  }

  void join(const hir::Join& node) {
    llvm::SmallVector<ExprId, 8> ids;
    for (const ExprId call : body_.expr_lists[node.calls]) {
      if (const auto indirect = body_[call].node.try_as<hir::CallValue>()) {
        ids.push_back(indirect->function);
        llvm::append_range(ids, body_.expr_lists[indirect->arguments]);
      } else if (const auto direct = body_[call].node.try_as<hir::Call>()) {
        for (const hir::Operand& operand : body_.operands[direct->operands]) ids.push_back(operand.value);
      }
    }
    taken_values(ids);
    for (const ExprId call : body_.expr_lists[node.calls]) pend_defaults(call);
  }

  // A default is evaluated as part of the caller, so its temporaries last for the caller's statement.
  void pend_defaults(ExprId id) {
    const auto call = body_[id].node.try_as<hir::Call>();
    if (!call) return;
    const declare::Function& callee = program_.functions[call->callee.function];
    if (call->operands.size < callee.parameters.size() && callee.module != ModuleId::std && callee.imported == nullptr)
      pend(Cleanup::Of::statement_temporary, id);
  }

  void intrinsic(const hir::Intrinsic& node) {
    llvm::ArrayRef<ExprId> arguments = body_.expr_lists[node.arguments];
    if (node.op <= hir::Intrinsic::Op::move_out) in_place(On::borrow, arguments.consume_front());
    values(arguments);
  }

  void format(const hir::Format& node) {
    const bool extra_is_last = node.macro == hir::Format::Macro::panic;
    if (!extra_is_last) value(node.extra);
    for (const hir::FormatPiece& piece : body_.pieces[node.pieces]) in_place(On::borrow, piece.argument);
    if (extra_is_last) value(node.extra);
  }

  void bind(LocalId local, ExprId binder, ExprId label = ExprId::none) {
    if (local == LocalId::none) return;
    add(On::bind, binder, label, local);
    scopes_.push({Cleanup::Of::local, in_unsafe_, local});
  }

  // ---- Statements and control flow ----

  void statement_or_choice(ExprId id) {
    const hir::Node& node = body_[id].node;
    switch (node.kind()) {
      case Kind::range: values({node.as<hir::Range>().from, node.as<hir::Range>().to}); break;
      case Kind::unary: value(node.as<hir::Unary>().operand); break;
      case Kind::binary: binary(id, node.as<hir::Binary>()); break;
      case Kind::is_none: in_place(On::look, node.as<hir::IsNone>().place); break;
      case Kind::union_kind: in_place(On::look, node.as<hir::UnionKind>().place); break;
      case Kind::default_value: add(On::compute, id); break;
      case Kind::let:
        value(node.as<hir::Let>().value);
        bind(node.as<hir::Let>().local, id);
        break;
      case Kind::assign:
        value(node.as<hir::Assign>().value);
        scopes_.operation([&] {
          hold(node.as<hir::Assign>().value);
          access(On::write, node.as<hir::Assign>().place, id);
        });
        break;
      case Kind::compound_assign: {
        const auto assign = node.as<hir::CompoundAssign>();
        value(assign.value);
        if (assign.call == ExprId::none) {
          access(On::look, assign.place);
        } else {
          // Its first operand refers to the place, so evaluating that finds the place.
          scopes_.operation([&] {
            hold(assign.value);
            value(body_.operands[body_[assign.call].node.as<hir::Call>().operands].front().value);
          });
          add(On::compute, assign.call);
        }
        add(On::write, assign.place, id, root_local(body_, assign.place));
        break;
      }
      case Kind::block: block(id, node.as<hir::Block>()); break;
      case Kind::defer: pend(Cleanup::Of::defer, node.as<hir::Defer>().statement); break;
      case Kind::if_: {
        const auto branch = node.as<hir::If>();
        scopes_.statement(branch.condition, [&] { value(branch.condition); });
        choose(id, {{branch.then}, {branch.otherwise}});
        break;
      }
      case Kind::if_let: scopes_.block(id, [&] { if_let(id, node.as<hir::IfLet>()); }); break;
      case Kind::or_: or_clause(id, node.as<hir::Or>()); break;
      case Kind::switch_: scopes_.block(id, [&] { switch_arms(id, node.as<hir::Switch>()); }); break;
      case Kind::while_: while_loop(node.as<hir::While>()); break;
      case Kind::for_: scopes_.block(id, [&] { for_loop(id, node.as<hir::For>()); }); break;
      case Kind::jump: {
        const LoopTargets targets = loops_[node.as<hir::Jump>().loop];
        scopes_.jump(id, node.as<hir::Jump>().is_continue ? targets.on_continue : targets.on_break);
        break;
      }
      case Kind::return_: leave(id, node.as<hir::Return>().value); break;
      case Kind::fail:
        value(node.as<hir::Fail>().error);
        leave(id, ExprId::none);
        break;
      case Kind::propagate: leave(id, ExprId::none); break;
      default: break;  // it has no operands
    }
    if (has_value(id) && node.kind() >= Kind::block) add(On::compute, id);
  }

  bool has_value(ExprId id) const { return id != ExprId::none && body_[id].type > declare::TypeId::f64; }

  void block(ExprId id, const hir::Block& node) {
    const llvm::SaveAndRestore inside(in_unsafe_, in_unsafe_ || node.is_unsafe);
    scopes_.block(id, [&] {
      for (const ExprId statement : body_.expr_lists[node.statements]) {
        scopes_.statement(statement, [&] {
          value(statement);
          if (has_value(statement)) add(On::discard, statement);
        });
      }
      value(node.value);
      if (has_value(id)) add(On::yield, id, node.value);
    });
  }

  void leave(ExprId id, ExprId result) {
    value(result);
    add(On::leave, id, result);
    scopes_.jump(id, exit_);
  }

  struct Alternative {
    ExprId body = ExprId::none;
    LocalId bound = LocalId::none;
    ExprId label = ExprId::none;
    ExprId discarded = ExprId::none;  // a value that it drops
  };

  // Exactly one of them runs. The temporaries of one that is no block last as if it had not been a choice.
  void choose(ExprId construct, llvm::ArrayRef<Alternative> alternatives) {
    const BlockId after = out_.new_block();
    llvm::SmallVector<BlockId, 4> starts;
    for (const Alternative& alternative : alternatives) {
      const bool is_empty = alternative.body == ExprId::none && alternative.discarded == ExprId::none;
      starts.push_back(is_empty ? after : out_.new_block());
      out_.branch_to(starts.back());
    }
    for (const auto [alternative, start] : llvm::zip_equal(alternatives, starts)) {
      if (start == after) continue;
      out_.enter(start);
      const auto contents = [&] {
        bind(alternative.bound, construct, alternative.label);
        value(alternative.body);
        if (alternative.discarded != ExprId::none) add(On::discard, alternative.discarded);
        if (has_value(construct)) add(On::yield, construct, alternative.body);
      };
      alternative.bound == LocalId::none ? contents() : scopes_.block(alternative.body, contents);
      out_.branch_to(after);
    }
    out_.enter(after);
  }

  void binary(ExprId id, const hir::Binary& node) {
    value(node.left);
    if (node.op == BinaryOp::logical_and || node.op == BinaryOp::logical_or) {
      choose(ExprId::none, {{node.right}, {}});
    } else {
      value(node.right);
      // Text is read only once both sides are there.
      if (body_[node.left].type == declare::TypeId::text || body_[node.right].type == declare::TypeId::text)
        add(On::compute, id);
    }
  }

  void test(ExprId id, ExprId subject, hir::Absence absence, bool by_reference) {
    absence == hir::Absence::handle || by_reference ? in_place(On::borrow, subject) : value(subject);
    add(On::test, id);
    if (absence == hir::Absence::handle) pend(Cleanup::Of::block_temporary, id);
  }

  void if_let(ExprId id, const hir::IfLet& node) {
    test(id, node.subject, node.absence, node.by_reference);
    choose(id, {{node.then, node.bound}, {node.otherwise}});
  }

  void or_clause(ExprId id, const hir::Or& node) {
    test(id, node.subject, node.absence, false);
    if (has_value(id)) add(On::yield, id);
    // As a statement, it drops what it took out.
    const bool owns = node.absence == hir::Absence::failure || node.absence == hir::Absence::optional;
    const bool drops = owns && !has_value(id) && has_value(node.subject) && !is_place(node.subject);
    choose(id, {{node.clause, node.error}, {.discarded = drops ? node.subject : ExprId::none}});
  }

  void switch_arms(ExprId id, const hir::Switch& node) {
    in_place(On::borrow, node.subject);
    llvm::SmallVector<Alternative, 8> alternatives;
    for (const hir::Arm& arm : body_.arms[node.arms]) {
      alternatives.push_back(
          {arm.body, arm.bound, arm.labels.empty() ? ExprId::none : body_.expr_lists[arm.labels].front()});
    }
    if (!node.exhaustive) alternatives.emplace_back();
    choose(id, alternatives);
  }

  // `test` runs before each pass. Unless the loop `may_end` there, only a jump leaves it.
  void loop(hir::LoopId id, llvm::function_ref<void()> test, bool may_end, llvm::function_ref<void()> pass) {
    const BlockId head = out_.new_block();
    const BlockId after = out_.new_block();
    loops_[id] = {.on_break = scopes_.target(after), .on_continue = scopes_.target(head)};
    out_.continue_in(head);
    test();
    if (may_end) out_.branch_to(after);
    out_.continue_in(out_.new_block());
    pass();
    out_.branch_to(head);
    out_.enter(after);
  }

  void while_loop(const hir::While& node) {
    const auto test = [&] { scopes_.block(node.condition, [&] { value(node.condition); }); };
    loop(node.loop, test, node.condition != ExprId::none, [&] { value(node.body); });
  }

  void for_loop(ExprId id, const hir::For& node) {
    value(node.head);
    add(On::start, id);
    if (node.over == hir::For::Over::iterator) pend(Cleanup::Of::block_temporary, id);
    const auto pass = [&] {
      scopes_.block(node.body, [&] {
        bind(node.counter, id);
        bind(node.item, id);
        value(node.body);
      });
    };
    loop(node.loop, [&] { add(On::pass, id); }, true, pass);
    add(On::finish, id);
  }

  // The body itself, or a closure.
  void function(ExprId closure, ExprId whole, llvm::function_ref<void()> contents) {
    scopes_.detached([&] {
      const llvm::SaveAndRestore own_exit(exit_, Target{out_.new_block()});
      out_.enter_entry();
      add(On::enter, closure);
      scopes_.block(whole, contents);
      out_.continue_in(exit_.block);
      add(On::exit, closure);
    });
  }

  void closure(ExprId id, const hir::Closure& node) {
    const BlockId after = out_.new_block();
    out_.branch_to(after);
    const uint32_t first_inside = out_.events().size();
    function(id, node.body, [&] {
      for (const LocalId parameter : body_.local_lists[node.parameters]) bind(parameter, id);
      value(node.body);
    });
    out_.enter(after);

    llvm::SmallDenseMap<LocalId, ExprId, 16> first_use;
    for (const Event& event : llvm::drop_begin(out_.events(), first_inside))
      first_use.try_emplace(event.local, event.expr);
    for (const LocalId captured : body_.local_lists[node.captures]) {
      if (const auto use = first_use.find(captured); use != first_use.end())
        add(On::capture, use->second, ExprId::none, captured);
    }
  }

  const declare::Program& program_;
  const declare::Types& types_;
  const hir::Body& body_;
  GraphWriter out_;
  Scopes scopes_{out_, *this};
  Store<hir::LoopId, LoopTargets> loops_;
  Target exit_;
  size_t size_limit_;
  ExprId too_many_replays_ = ExprId::none;
  bool is_replaying_ = false;
  bool in_unsafe_ = false;
};

}  // namespace

std::optional<Graph> build_graph(const declare::Program& program, const hir::Body& body, Diagnostics& diagnostics) {
  return Builder(program, body).build(diagnostics);
}

LocalId root_local(const hir::Body& body, ExprId place) {
  for (; place != ExprId::none; place = enclosing_place(body, place)) {
    if (const auto use = body[place].node.try_as<hir::LocalUse>()) return use->local;
  }
  return LocalId::none;
}

}  // namespace dz::flow
