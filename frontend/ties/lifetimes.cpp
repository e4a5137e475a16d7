// A value is dead at a use if a kill that ends it lies on some path from where it was made. Each value is followed
// backwards from its uses, so the work is in line with how long values live.
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>

#include "frontend/ties/checks.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;

struct Use {
  ValueId value;
  uint32_t position;  // the operations before this one may have ended it
  BlockId block;
  OpId op;  // a merge only hands the value on
};

struct Death {
  OpId op = OpId::none;
  const Kill* kill = nullptr;
  ValueId victim = ValueId::none;

  explicit operator bool() const { return kill != nullptr; }
};

struct BlockMarks {
  ValueId value = ValueId::none;  // for which the rest is valid
  uint32_t scanned_to = 0;
  bool is_entered = false;  // its predecessors have been looked at
};

class LifetimeChecker {
 public:
  LifetimeChecker(const Analysis& a, Summariser& summary, Diagnostics& diagnostics)
      : a_(a),
        trace_(a.trace),
        places_(a.places()),
        summary_(summary),
        diagnostics_(diagnostics),
        marks_(trace_.blocks.size()),
        is_root_killed_(places_.size()) {}

  void check() {
    for (const OpId id : trace_.ops.ids()) {
      bool is_hazard = summary_.runs_other_code(id);
      for (const Kill& kill : a_.kills(id)) {
        if (!kill.ends_views()) continue;
        is_root_killed_.set(index_of(places_[kill.place].root));
        is_hazard = true;
      }
      if (is_hazard) hazards_.push_back(index_of(id));
    }
    if (hazards_.empty()) return;
    collect_uses();
    for (llvm::ArrayRef<Use> rest = uses_; !rest.empty();) {
      const llvm::ArrayRef<Use> own = rest.take_while([&](const Use& use) { return use.value == rest.front().value; });
      follow(own);
      rest = rest.drop_front(own.size());
    }
    while (!dead_merges_.empty()) hand_on(dead_merges_.pop_back_val());
  }

 private:
  // ---- Finding the uses ----

  bool is_at_risk(const Origin& origin) const {
    return origin.points() && (is_root_killed_.test(index_of(places_[origin.place].root)) ||
                               places_.root_kind(origin.place) >= Step::Kind::static_);
  }

  void collect_uses() {
    for (const OpId id : trace_.ops.ids()) {
      const Op& op = trace_.ops[id];
      for (const auto [index, value] : llvm::enumerate(trace_.operands(op))) {
        if (value == ValueId::none) continue;
        const BlockId block = op.kind == Do::merge ? trace_.blocks[op.block].predecessors[index] : op.block;
        const bool follows_at_once = index_of(trace_.values[value].op) + 1 == index_of(id) &&
                                     trace_.ops[trace_.values[value].op].block == block && op.kind != Do::merge;
        if (!follows_at_once)
          uses_.push_back({value, op.kind == Do::merge ? trace_.blocks[block].end : index_of(id), block, id});
      }
    }
    llvm::sort(uses_, [](const Use& x, const Use& y) {
      return std::tie(x.value, x.position, x.op) < std::tie(y.value, y.position, y.op);
    });
  }

  // ---- Following one value ----

  void follow(llvm::ArrayRef<Use> uses) {
    value_ = uses.front().value;
    origins_ = a_.reach(value_);
    llvm::erase_if(origins_, [&](const Origin& origin) { return !is_at_risk(origin); });
    if (origins_.empty()) return;
    is_global_ = llvm::any_of(
        origins_, [&](const Origin& origin) { return places_.root_kind(origin.place) >= Step::Kind::static_; });
    // The uses that are not merges come first, so that what lies before both is reported at one of them.
    for (const bool of_merges : {false, true}) {
      for (const Use& use : uses) {
        if ((trace_.ops[use.op].kind == Do::merge) != of_merges) continue;
        if (const Death death = search_back(use)) {
          die(use, death);
          if (!of_merges) return;
        }
      }
    }
  }

  Death search_back(const Use& use) {
    const OpId made = trace_.values[value_].op;
    const BlockId home = trace_.ops[made].block;
    llvm::SmallVector<std::pair<BlockId, uint32_t>, 16> waiting{{use.block, use.position}};
    Death first;
    while (!waiting.empty()) {
      const auto [block, end] = waiting.pop_back_val();
      BlockMarks& marks = marks_[block];
      if (marks.value != value_) {
        const bool starts_here = block == home && trace_.ops[made].kind != Do::merge;
        marks = {value_, starts_here ? index_of(made) + 1 : trace_.blocks[block].first, block == home};
      }
      const Death death = scan(marks.scanned_to, end, use);
      if (death && (!first || death.op < first.op)) first = death;
      marks.scanned_to = std::max(marks.scanned_to, end);
      if (std::exchange(marks.is_entered, true)) continue;
      for (const BlockId before : trace_.blocks[block].predecessors)
        waiting.emplace_back(before, trace_.blocks[before].end);
    }
    return first;
  }

  Death scan(uint32_t from, uint32_t to, const Use& use) {
    for (const auto* at = from < to ? llvm::lower_bound(hazards_, from) : hazards_.end();
         at != hazards_.end() && *at < to; ++at) {
      const auto id = static_cast<OpId>(*at);
      if (is_global_) summary_.add_view_across(id, value_, origins_, span_of_use(use.op, value_));
      for (const Kill& kill : a_.kills(id)) {
        if (kill.ends_views() && is_ended_by(trace_.ops[id], kill)) return {id, &kill, value_};
      }
    }
    return {};
  }

  bool is_ended_by(const Op& op, const Kill& kill) const {
    return llvm::any_of(origins_, [&](const Origin& origin) {
      return ends(places_, kill, origin) && !a_.is_spared(value_, origin, op, kill);
    });
  }

  // ---- Reporting ----

  void die(const Use& use, const Death& death) {
    const Op& op = trace_.ops[use.op];
    if (op.kind != Do::merge) {
      report(use.op, use.value, death);
    } else if (merge_deaths_.try_emplace(op.result, death).second) {
      dead_merges_.push_back(op.result);
    }
  }

  void hand_on(ValueId merged) {
    const Death death = merge_deaths_.lookup(merged);
    const auto own = std::ranges::equal_range(uses_, merged, {}, &Use::value);
    const auto* real = llvm::find_if(own, [&](const Use& use) { return trace_.ops[use.op].kind != Do::merge; });
    if (real != own.end()) {
      die(*real, death);
      return;
    }
    for (const Use& use : own) die(use, death);
  }

  Span span_of_use(OpId id, ValueId value) const {
    const Op& op = trace_.ops[id];
    if (op.kind == Do::pass || op.kind == Do::item) return a_.body[a_.body[op.expr].node.as<hir::For>().head].span;
    // An operand is in use from where it stands until its operation runs.
    const Op& maker = trace_.ops[trace_.values[value].op];
    if (op.kind == Do::load && op.expr != ExprId::none) return a_.body[op.expr].span;
    if (op.kind == Do::load && trace_.slots[op.slot].variable) return a_.span_of(trace_.ops[next_end(id)]);
    return a_.span_of(maker.expr != ExprId::none ? maker : op);
  }

  // The drop that a load is made for.
  OpId next_end(OpId load) const {
    for (uint32_t at = index_of(load); at < trace_.blocks[trace_.ops[load].block].end; ++at) {
      if (trace_.ops[static_cast<OpId>(at)].kind == Do::drop) return static_cast<OpId>(at);
    }
    return load;
  }

  // The `return` whose value is among those merged in `value`.
  ValueId returned_value(ValueId value, llvm::function_ref<bool(const Origin&)> test) const {
    while (trace_.ops[trace_.values[value].op].kind == Do::merge) {
      const llvm::ArrayRef<ValueId> merged = trace_.operands(trace_.ops[trace_.values[value].op]);
      const auto* found = llvm::find_if(
          merged, [&](ValueId each) { return each != ValueId::none && llvm::any_of(a_.reach(each), test); });
      if (found == merged.end()) break;
      value = *found;
    }
    return value;
  }

  void report(OpId use, ValueId value, const Death& death) {
    const Op& op = trace_.ops[use];
    const auto is_ended = [&](const Origin& origin) { return ends(places_, *death.kill, origin); };
    const bool is_implicit = op.kind == Do::load && op.expr == ExprId::none;
    const bool is_result = is_implicit && op.slot == trace_.frames[op.frame].result;
    const bool is_drop = is_implicit && next_end(use) != use;
    const Span span = span_of_use(use, is_result ? returned_value(death.victim, is_ended) : value);
    const Span kill_span = a_.span_of(trace_.ops[death.op]);
    const uint32_t identity = op.kind == Do::load ? index_of(op.slot) : span.begin;
    if (!reported_.insert({identity, is_result || is_drop ? span.begin : kill_span.begin}).second) return;

    const std::string name = describe_value(a_, value);
    Diagnostic& diagnostic =
        diagnostics_.error(Code::DeadView, span, "{0} is used after what it views was killed", name).label("used here");
    if (op.kind == Do::pass || op.kind == Do::item) {
      diagnostic.message = "the loop goes on after what it walks was killed";
      diagnostic.label("each pass uses this").help("leave the loop straight after the change, or walk the indices");
    } else if (is_result) {
      diagnostic.message = "the result views memory that is gone when the function returns";
      const bool is_guarded = llvm::any_of(a_.reach(death.victim), [&](const Origin& it) {
        return it.points() && places_.root_kind(it.place) == Step::Kind::shared;
      });
      diagnostic.label("returned here")
          .help(is_guarded ? "another handle could free or change the value: return a copy, or a clone of the `Rc`"
                           : "return a value that owns its memory, or a view of something that the caller passes");
    } else if (is_drop) {
      diagnostic.message = name + " is dropped after what it views was killed";
      diagnostic.label("its `drop` runs here, and may use its views")
          .help("put it in a block that ends before the kill");
    } else if (is_implicit) {
      diagnostic.message = "the constructor leaves a view of memory that is gone";
      diagnostic.label("the new value outlives this body");
    } else {
      diagnostic.help(death.kill->extent == Kill::Extent::all
                          ? "keep the owner for longer, or copy out what is needed"
                          : "take the view again after the kill, or copy out what is needed before it");
    }
    const Span made = where_made(a_, death.victim, is_ended);
    if (made.valid() && made != span) diagnostic.also(made, "the view is made here");
    const bool is_earlier_pass = !is_implicit && death.op >= use && op.kind != Do::pass && op.kind != Do::item;
    diagnostic.also(kill_span, describe_kill(a_, trace_.ops[death.op], *death.kill) +
                                   (is_earlier_pass ? ", in an earlier pass" : ""));
  }

  const Analysis& a_;
  const Trace& trace_;
  const Places& places_;
  Summariser& summary_;
  Diagnostics& diagnostics_;
  llvm::SmallVector<uint32_t, 32> hazards_;  // the operations that kill, or run code that might
  llvm::SmallVector<Use, 32> uses_;          // by value, then position
  Store<BlockId, BlockMarks> marks_;
  llvm::BitVector is_root_killed_;

  ValueId value_ = ValueId::none;
  Origins origins_;
  bool is_global_ = false;

  llvm::DenseMap<ValueId, Death> merge_deaths_;
  llvm::SmallVector<ValueId, 4> dead_merges_;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> reported_;
};

}  // namespace

void check_lifetimes(const Analysis& a, Summariser& summary, Diagnostics& diagnostics) {
  LifetimeChecker(a, summary, diagnostics).check();
}

}  // namespace dz::ties
