// What runs at once must be apart: the calls of a `join!`, and the passes of a parallel loop.
#include "frontend/declare/type_queries.h"
#include "frontend/ties/accesses.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;

class RaceChecker {
 public:
  RaceChecker(Analysis& a, Summariser& summary, Diagnostics& diagnostics)
      : a_(a), trace_(a.trace), places_(a.places()), accesses_(a), summary_(summary), diagnostics_(diagnostics) {}

  void check() {
    for (const OpId id : trace_.ops.ids()) {
      const Op& op = trace_.ops[id];
      if (op.kind == Do::call) note_arguments(id);
      if (accesses_.may_write_shared()) note_shared_writes(id);
      if (op.kind == Do::join) check_join(id);
      if (op.kind == Do::walk && a_.body[op.expr].node.as<hir::For>().is_parallel) check_loop(id);
    }
  }

 private:
  const Step& root_of(const Access& access) const { return places_[places_[access.origin.place].root].step; }
  bool is_input(const Access& access) const { return root_of(access).kind == Step::Kind::input; }
  FrameId frame_of(const Access& access) const { return a_.frame_of(access.origin.place); }
  uint8_t parameter_of(const Access& access) const {
    return std::min<uint32_t>(root_of(access).label - a_.interfaces[frame_of(access)].first_local, UINT8_MAX);
  }

  bool could_nest(const Access& x, const Access& y) const {
    return a_.facts.could_nest(places_[x.origin.place].type, places_[y.origin.place].type);
  }

  // The views that one parameter holds may alias.
  bool are_views_of_one_input(const Access& x, const Access& y) const {
    const auto holder = [&](const Access& it) {
      return places_.ancestor(it.origin.place, places_[it.origin.place].pointee_depth);
    };
    return is_input(x) && is_input(y) && root_of(x).label == root_of(y).label &&
           places_[x.origin.place].pointee_depth != 0 && places_[y.origin.place].pointee_depth != 0 &&
           !places_.overlap(holder(x), holder(y));
  }

  // A closure's callers are not known, so its parameter may point at anything that is not the closure's own.
  bool may_alias_in_closure(const Access& x, const Access& y) const {
    const auto may_point_at = [&](const Access& input, const Access& other) {
      return is_input(input) && frame_of(input) != FrameId::body && !other.is_handle &&
             places_[input.origin.place].root != places_[other.origin.place].root &&
             (is_input(other) || frame_of(other) != frame_of(input));
    };
    return (may_point_at(x, y) || may_point_at(y, x)) && could_nest(x, y);
  }

  // Whether two arguments of a call in `frame` may overlap in a way that no caller will be asked about.
  bool may_alias_unasked(const Access& x, const Access& y, FrameId frame) const {
    if (!x.is_write && !y.is_write) return false;
    const auto is_global = [&](const Access& it) { return root_of(it).kind >= Step::Kind::static_ && !it.is_handle; };
    const bool are_captured_inputs =
        frame != FrameId::body && is_input(x) && is_input(y) && root_of(x).label != root_of(y).label;
    const bool is_unasked = are_captured_inputs || are_views_of_one_input(x, y) || (is_input(x) && is_global(y)) ||
                            (is_global(x) && is_input(y));
    return (is_unasked && could_nest(x, y)) || may_alias_in_closure(x, y);
  }

  // ---- What callers and callees must know ----

  void note_shared_writes(OpId id) {
    for (const Access& access : accesses_.of_op(trace_.ops[id])) {
      if (access.is_write && root_of(access).kind == Step::Kind::shared) {
        summary_.add_fact(trace_.ops[id].frame, {.span = access.span, .kind = Fact::Kind::writes},
                          places_[access.origin.place].root);
      }
    }
  }

  // The callee may run code on its parameters at once.
  void note_arguments(OpId id) {
    const Op& op = trace_.ops[id];
    const auto call = a_.body[op.expr].node.try_as<hir::Call>();
    if (call && a_.program.functions[call->callee.function].module == ModuleId::std) return;
    const llvm::ArrayRef<ValueId> operands = trace_.operands(op);
    size_t weight = 0;
    for (size_t index = 0; index + 1 < operands.size(); index += 2) {
      if (operands[index] != ValueId::none)
        weight += a_.facts.holds_closure(trace_.values[operands[index]].type) ? 2 : 1;
    }
    if (weight < 2) return;
    llvm::SmallVector<Accesses, 4> arguments;
    for (size_t index = 0; index + 1 < operands.size() && index / 2 < UINT8_MAX; index += 2)
      arguments.push_back(accesses_.of_value(operands[index]));
    for (const auto [accesses, argument] : llvm::zip(arguments, arguments_of(a_.program, a_.body, op.expr))) {
      if (argument != ExprId::none)
        accesses_.add_handles(a_.body[unconverted(a_.body, argument)].type, a_.body[argument].span, accesses);
    }
    for (const auto [second, later] : llvm::enumerate(arguments)) {
      for (const Access& access : later) {
        if (is_input(access) && frame_of(access) == op.frame) summary_.add_forward(id, second, parameter_of(access));
      }
      for (size_t first = 0; first <= second; ++first) {
        const auto conflicts = [&](const Access& x) {
          return first == second ? x.is_write && x.is_captured && !x.is_unknown_closure
                                 : llvm::any_of(later, [&](const Access& y) {
                                     return collide(places_, x, y) || may_alias_unasked(x, y, op.frame);
                                   });
        };
        if (llvm::none_of(arguments[first], conflicts)) continue;
        summary_.add_question(id, {.span = later.front().span,
                                   .kind = Question::Kind::overlap,
                                   .first = static_cast<uint8_t>(first),
                                   .second = static_cast<uint8_t>(second)});
      }
    }
  }

  // Whether two accesses at once are an error. If that depends on the arguments, it is left to the callers.
  bool conflict(const Access& x, const Access& y) {
    if (!x.is_write && !y.is_write) return false;
    const bool is_one_input = is_input(x) && is_input(y) && root_of(x).label == root_of(y).label;
    if (is_one_input && x.is_unknown_closure && y.is_unknown_closure) {
      separate(x, y);
      return false;
    }
    if (collide(places_, x, y)) return true;
    if (is_one_input) return are_views_of_one_input(x, y) && could_nest(x, y);
    if (may_alias_in_closure(x, y)) return true;
    if (is_input(x) && is_input(y) && frame_of(x) == frame_of(y)) separate(x, y);
    for (const auto& [input, other] : {std::pair(x, y), std::pair(y, x)}) {
      // A handle that is hidden here is compared with the input by the caller, which knows its type.
      const bool is_hidden_handle = other.is_handle && root_of(other).label == 0;
      if (is_input(input) && root_of(other).kind >= Step::Kind::static_ && !is_hidden_handle) {
        summary_.add_fact(frame_of(input), {.span = other.span, .kind = Fact::Kind::shares}, other.origin.place);
      }
    }
    return false;
  }

  void separate(const Access& x, const Access& y) {
    const auto [first, second] = std::minmax({parameter_of(x), parameter_of(y)});
    summary_.add_fact(frame_of(x), {.span = y.span, .kind = Fact::Kind::separates, .first = first, .second = second});
  }

  // An input may be such a view too, or one into an `Rc`. Only the callers know.
  bool refuse_thread_local(const Access& access) {
    if (is_input(access)) summary_.add_fact(frame_of(access), {.span = access.span, .kind = Fact::Kind::lends_input});
    if (root_of(access).kind != Step::Kind::static_ || root_of(access).offset == 0) return false;
    diagnostics_
        .error(Code::BoundNotMet, access.span, "a view into a `#[thread_local]` static cannot cross to another thread")
        .help("copy the value into a local first");
    return true;
  }

  // ---- `join!` ----

  // Its calls are the last before it, but for those of their own operands.
  llvm::SmallVector<OpId, 4> calls_of(OpId join) const {
    const hir::Node& node = a_.body[trace_.ops[join].expr].node;
    llvm::SmallVector<OpId, 4> calls(node.is<hir::Join>() ? node.as<hir::Join>().calls.size : 1);
    uint32_t at = index_of(join);
    for (OpId& call : llvm::reverse(calls)) {
      while (trace_.ops[static_cast<OpId>(--at)].kind != Do::call) {
      }
      call = static_cast<OpId>(at);
    }
    return calls;
  }

  // The thread that makes a call also drops its result.
  llvm::SmallVector<OpId, 2> with_drop_of_result(OpId call, OpId join) const {
    llvm::SmallVector<OpId, 2> ops{call};
    for (uint32_t at = index_of(join) + 1; at < trace_.ops.size(); ++at) {
      const Op& op = trace_.ops[static_cast<OpId>(at)];
      if (op.kind != Do::drop && op.kind != Do::use) break;  // the drops follow the `join!` at once
      if (op.kind == Do::drop && !op.variable && op.expr == trace_.ops[call].expr) ops.push_back(static_cast<OpId>(at));
    }
    return ops;
  }

  void check_join(OpId join) {
    const llvm::SmallVector<OpId, 4> calls = calls_of(join);
    llvm::SmallVector<Accesses, 4> sides;
    for (const OpId call : calls) sides.push_back(accesses_.of_concurrent_call(call));
    for (const auto [index, side] : llvm::enumerate(sides)) {
      if (llvm::any_of(side, [&](const Access& access) { return refuse_thread_local(access); })) return;
      for (const Access& later : side) {
        if (root_of(later).kind == Step::Kind::shared) {
          summary_.add_question(calls[index], {.span = later.span, .kind = Question::Kind::given_handle},
                                places_[later.origin.place].root);
        }
        for (const auto [other, earlier] : llvm::enumerate(sides)) {
          if (other == index) continue;
          if (root_of(later).kind == Step::Kind::shared) {
            for (const OpId id : with_drop_of_result(calls[other], join)) {
              summary_.add_question(id,
                                    {.span = a_.span_of(trace_.ops[calls[other]]),
                                     .cause = later.span,
                                     .kind = Question::Kind::runs_beside},
                                    places_[later.origin.place].root);
            }
          }
          const auto* rival = other > index
                                  ? earlier.end()
                                  : llvm::find_if(earlier, [&](const Access& each) { return conflict(each, later); });
          if (rival == earlier.end()) continue;
          report_join(*rival, later);
          return;
        }
      }
    }
  }

  void report_join(const Access& earlier, const Access& later) {
    Diagnostic& diagnostic =
        diagnostics_
            .error(Code::CallsConflict, later.span,
                   "two calls of this `join!` reach the same memory, and one writes it")
            .label(later.is_write ? "this call may write it" : "this call reads it")
            .also(earlier.span, earlier.is_write ? "while this one may write it" : "while this one reads it");
    if (root_of(later).kind == Step::Kind::shared) {
      diagnostic.note(
          "all `Rc`s and `Weak`s of one type are a single place, and one that is passed by value or as `&mut` counts "
          "as written");
    } else {
      diagnostic.help("give each call its own field or elements, or share through a `Mutex` or an `Atomic`");
    }
  }

  // ---- Parallel loops ----

  struct Loop {
    const Op& walk;
    uint8_t depth;
    Span head;
    Accesses subject;
    Accesses handles;  // that the passes have from outside
  };

  void check_loop(OpId id) {
    const Op& walk = trace_.ops[id];
    const auto node = a_.body[walk.expr].node.as<hir::For>();
    Loop loop{
        walk, static_cast<uint8_t>(walk.pass_depth + 1), a_.body[node.head].span, accesses_.of_value(walk.result), {}};
    const bool writes_elements = node.item != LocalId::none && a_.facts.lends(a_.body.locals[node.item].type);
    for (Access& access : loop.subject) {
      access.is_write = access.is_write && writes_elements;
      access.span = loop.head;
      if (refuse_thread_local(access)) return;
    }
    accesses_.add_handles(a_.body[node.head].type, loop.head, loop.handles);
    for (const LocalId local : a_.body.local_lists[a_.body.pass_captures.lookup(node.loop)]) {
      accesses_.add_handles(a_.body.locals[local].type, a_.body.locals[local].span, loop.handles);
    }
    if (writes_elements && refuse_shared_elements(loop, a_.body.locals[node.item].type)) return;
    for (uint32_t at = index_of(id) + 1;
         at < trace_.ops.size() && trace_.ops[static_cast<OpId>(at)].pass_depth >= loop.depth; ++at) {
      check_in_pass(loop, static_cast<OpId>(at), index_of(id));
    }
  }

  // For a loop that writes its items: whether a pass may reach another's through a handle or an element's view.
  bool refuse_shared_elements(const Loop& loop, TypeId item) {
    const bool items_lend = llvm::any_of(a_.facts.referents(item), [&](TypeId it) { return a_.facts.lends(it); });
    const auto is_reached = [&](const Access& subject) {
      return (items_lend && is_input(subject)) ||
             llvm::any_of(loop.handles, [&](const Access& handle) { return conflict(subject, handle); });
    };
    if (llvm::none_of(loop.subject, is_reached)) return false;
    diagnostics_.error(Code::ParallelSubjectReached, loop.head, "one pass of this loop may reach what another writes")
        .note(items_lend ? "the views that two elements hold may alias"
                         : "the values of all `Rc`s and `Weak`s of one type are a single place");
    return true;
  }

  bool is_made_in_pass(const Access& access, const Loop& loop, uint32_t start) const {
    const Step& root = root_of(access);
    if (access.origin.pass_depth >= loop.depth) return true;
    if (root.kind == Step::Kind::temporary)
      return !llvm::any_of(loop.subject, [&](const Access& it) {
        return root_of(it).kind == root.kind && root_of(it).label == root.label;
      });
    return root.kind <= Step::Kind::input && trace_.locals[static_cast<LocalId>(root.label)].bound_at > start;
  }

  void check_in_pass(const Loop& loop, OpId id, uint32_t start) {
    const Op& op = trace_.ops[id];
    for (const Access& handle : loop.handles) {
      if (summary_.runs_other_code(id))
        summary_.add_question(id, {.span = a_.span_of(op), .cause = handle.span, .kind = Question::Kind::runs_beside},
                              handle.origin.place);
    }
    const auto keeps_handles = [&](declare::StaticId variable) { return a_.facts.keeps_handles_per_thread(variable); };
    if (op.kind == Do::address && !loop.handles.empty() && llvm::any_of(a_.statics_at(op.expr), keeps_handles)) {
      diagnostics_.error(Code::CallsConflict, a_.span_of(op), shared_with_thread_local)
          .also(loop.handles.front().span, "every pass reaches one through this");
      return;
    }
    if (op.kind == Do::load && trace_.slots[op.slot].variable.local != LocalId::none &&
        trace_.locals[trace_.slots[op.slot].variable.local].bound_at <= start) {
      if (llvm::any_of(accesses_.of_value(op.result),
                       [&](const Access& access) { return refuse_thread_local(access); }))
        return;
    }
    for (const Access& access : accesses_.of_op(op)) {
      if (!is_made_in_pass(access, loop, start) && report_in_pass(loop, access)) return;
    }
  }

  bool report_in_pass(const Loop& loop, const Access& access) {
    if (access.is_write && root_of(access).kind == Step::Kind::shared) {
      const auto* rival = llvm::find_if(loop.handles, [&](const Access& handle) {
        return places_.overlap(handle.origin.place, access.origin.place);
      });
      if (rival == loop.handles.end()) return false;
      diagnostics_
          .error(Code::CallsConflict, access.span,
                 "this pass writes through an `Rc`, and every pass reaches one of its type")
          .also(rival->span, "they are reached through this")
          .note("the values of all `Rc`s and `Weak`s of one type are a single place");
      return true;
    }
    if (access.is_unknown_closure) {
      separate(access, access);
    } else if (access.is_write && access.is_captured) {
      diagnostics_
          .error(Code::WriteInParallelLoop, access.span,
                 "this closure writes what it captures, and the passes of a parallel loop would all run it")
          .also(loop.head, "the loop is parallel");
      return true;
    }
    if (llvm::none_of(loop.subject, [&](const Access& subject) { return conflict(subject, access); })) return false;
    diagnostics_
        .error(Code::ParallelSubjectReached, access.span,
               "this reaches the container whose elements the parallel loop writes")
        .label("another pass may be writing it")
        .also(loop.head, "each pass has only its own element of this")
        .help("read from a copy that is made before the loop");
    return true;
  }

  Analysis& a_;
  const Trace& trace_;
  const Places& places_;
  AccessFinder accesses_;
  Summariser& summary_;
  Diagnostics& diagnostics_;
};

}  // namespace

void check_races(Analysis& a, Summariser& summary, Diagnostics& diagnostics) {
  RaceChecker(a, summary, diagnostics).check();
}

}  // namespace dz::ties
