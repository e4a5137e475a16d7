// A forward analysis of which moves may have happened, with a bit for each. Moves do not affect one another's bits, so
// they are solved 64 at a time: the state of a block is one word, and memory stays linear in the size of the body.
#include "frontend/flow/moves.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <bit>

#include "frontend/check/spelling.h"
#include "frontend/declare/type_queries.h"

namespace dz::flow {
namespace {

using hir::ExprId;
using hir::LocalId;

using MoveSet = uint64_t;
constexpr size_t batch_size = 64;

// A local, or a path of fields inside one.
enum class PathId : uint32_t { none = no_index };

struct Path {
  PathId parent = PathId::none;
  MoveSet moves_of = 0;      // the batch's moves of this very path
  MoveSet moves_within = 0;  // those, and its moves of any path beneath it
};

struct Access {
  EventId event;
  PathId path;
};

// A local that is moved from somewhere, with all that happens to it. Accesses in one block are in their order.
struct MovedLocal {
  PathId whole;
  llvm::SmallVector<Access, 8> accesses;
};

struct Move {
  Access access;
  uint32_t local;  // among the moved ones
};

struct BlockState {
  MoveSet on_entry = 0;
  MoveSet made = 0;    // by the block, and not undone in it
  MoveSet undone = 0;  // by the block
};

class MoveChecker {
 public:
  MoveChecker(const declare::Program& program, const hir::Body& body, const Graph& graph, Diagnostics& diagnostics)
      : program_(program), body_(body), graph_(graph), diagnostics_(diagnostics), reported_(body.exprs.size()) {}

  void run() {
    collect_accesses();
    for (llvm::ArrayRef<Move> rest = moves_; !rest.empty(); rest = rest.drop_front(batch_.size())) {
      batch_ = rest.take_front(batch_size);
      states_ = Store<BlockId, BlockState>(graph_.blocks.size());
      mark_paths(~MoveSet{0});
      summarise_blocks();
      propagate();
      check_uses();
      mark_paths(0);
    }
  }

 private:
  // ---- Finding what is moved ----

  void for_each_reachable_event(llvm::function_ref<void(EventId, const Event&)> visit) const {
    for (const BlockId id : graph_.order) {
      const Block& block = graph_.blocks[id];
      for (uint32_t offset = 0; offset < block.event_count; ++offset) {
        const auto event = static_cast<EventId>(index_of(block.first_event) + offset);
        if (graph_.events[event].local != LocalId::none) visit(event, graph_.events[event]);
      }
    }
  }

  void collect_accesses() {
    Store<LocalId, uint32_t> moved_index(body_.locals.size(), no_index);
    for_each_reachable_event([&](EventId, const Event& event) {
      if (event.kind != Event::Kind::move || moved_index[event.local] != no_index) return;
      moved_index[event.local] = static_cast<uint32_t>(locals_.size());
      locals_.push_back({paths_.add({}), {}});
    });
    for_each_reachable_event([&](EventId id, const Event& event) {
      if (moved_index[event.local] == no_index) return;
      MovedLocal& local = locals_[moved_index[event.local]];
      const bool is_whole =
          event.kind == Event::Kind::bind || event.kind == Event::Kind::end || event.kind == Event::Kind::capture;
      local.accesses.push_back({id, is_whole ? local.whole : path_of(event.expr, local.whole)});
    });
    for (const auto [index, local] : llvm::enumerate(locals_)) {
      for (const Access& access : local.accesses) {
        if (graph_.events[access.event].kind == Event::Kind::move)
          moves_.push_back({access, static_cast<uint32_t>(index)});
      }
    }
  }

  // A base stands for the whole struct, which a virtual method reaches through it.
  PathId path_of(ExprId place, PathId whole) {
    const hir::Node& node = body_[place].node;
    if (const auto base = node.try_as<hir::BasePart>()) return path_of(base->derived, whole);
    const auto field = node.try_as<hir::Field>();
    if (!field) return whole;
    const PathId parent = path_of(field->base, whole);
    const auto [child, is_new] =
        children_.try_emplace({index_of(parent), index_of(body_[field->base].type), field->index}, PathId::none);
    if (is_new) child->second = paths_.add({.parent = parent});
    return child->second;
  }

  // ---- Solving one batch ----

  // Sets the batch's bits in the paths to those of `value`.
  void mark_paths(MoveSet value) {
    for (const auto [index, move] : llvm::enumerate(batch_)) {
      const MoveSet bit = MoveSet{1} << index;
      const auto mark = [&](MoveSet& set) { set = (set & ~bit) | (value & bit); };
      mark(paths_[move.access.path].moves_of);
      for (PathId path = move.access.path; path != PathId::none; path = paths_[path].parent) {
        mark(paths_[path].moves_within);
      }
    }
  }

  // Tells `visit` each access to the batch's locals, the moves that it undoes, and the move that it is.
  void for_each_access(llvm::function_ref<void(const Access&, MoveSet undoes, MoveSet makes)> visit) const {
    size_t next = 0;
    for (uint32_t local = batch_.front().local; local <= batch_.back().local; ++local) {
      for (const Access& access : locals_[local].accesses) {
        const Event::Kind kind = graph_.events[access.event].kind;
        // A later move replaces an earlier one, so that an error shows the nearest.
        const bool only_looks =
            llvm::is_contained({Event::Kind::read, Event::Kind::look, Event::Kind::borrow, Event::Kind::capture}, kind);
        const bool is_next_move = next < batch_.size() && batch_[next].access.event == access.event;
        visit(access, only_looks ? 0 : paths_[access.path].moves_within, is_next_move ? MoveSet{1} << next++ : 0);
      }
    }
  }

  void summarise_blocks() {
    for_each_access([&](const Access& access, MoveSet undoes, MoveSet makes) {
      BlockState& state = states_[graph_.events[access.event].block];
      state.undone |= undoes;
      state.made = (state.made & ~undoes) | makes;
    });
  }

  void propagate() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const BlockId block : graph_.order) {
        const BlockState& state = states_[block];
        const MoveSet on_exit = (state.on_entry & ~state.undone) | state.made;
        if (on_exit == 0) continue;
        for (const BlockId successor : graph_.successors[graph_.blocks[block].successors]) {
          MoveSet& on_entry = states_[successor].on_entry;
          changed |= (on_exit & ~on_entry) != 0;
          on_entry |= on_exit;
        }
      }
    }
  }

  // Steps each block's `on_entry` through its accesses.
  void check_uses() {
    for_each_access([&](const Access& access, MoveSet undoes, MoveSet makes) {
      const Event& event = graph_.events[access.event];
      MoveSet& moved = states_[event.block].on_entry;
      if (moved != 0 && event.kind != Event::Kind::bind && event.kind != Event::Kind::end) {
        check_use(access, moved);
      }
      moved = (moved & ~undoes) | makes;
    });
  }

  // Assigning needs only what is around the place to be there.
  void check_use(const Access& access, MoveSet moved) {
    const Path& path = paths_[access.path];
    const bool is_write = graph_.events[access.event].kind == Event::Kind::write;
    MoveSet around = is_write ? 0 : path.moves_of;
    for (PathId outer = path.parent; outer != PathId::none; outer = paths_[outer].parent)
      around |= paths_[outer].moves_of;
    if ((moved & around) != 0) {
      report(Code::UseAfterMove, access, moved & around);
    } else if (!is_write && (moved & path.moves_within) != 0) {
      report(Code::PartlyMoved, access, moved & path.moves_within);
    }
  }

  // ---- Reporting ----

  std::string text_of(ExprId place) const { return check::spelling_of(program_, body_, place); }

  void report(Code code, const Access& access, MoveSet culprits) {
    const Event& use = graph_.events[access.event];
    if (reported_.test(index_of(use.expr))) return;
    reported_.set(index_of(use.expr));
    const EventId move = batch_[std::countr_zero(culprits)].access.event;
    const ExprId moved = graph_.events[move].expr;
    const Span move_span = body_[moved].span;
    const Span use_span = body_[use.expr].span;
    const bool is_capture = use.kind == Event::Kind::capture;
    const std::string used = is_capture ? program_.names[body_.locals[use.local].name].str() : text_of(use.expr);

    const char* wording = "`{0}` is used after `{1}` was moved";
    if (code == Code::PartlyMoved) wording = "`{0}` is used whole while `{1}` is moved out";
    if (use.kind == Event::Kind::write) wording = "`{0}` is assigned after `{1}` was moved";
    Diagnostic& diagnostic = used == text_of(moved)
                                 ? diagnostics_.error(code, use_span, "`{0}` is used after it was moved", used)
                                 : diagnostics_.error(code, use_span, wording, used, text_of(moved));
    const bool in_earlier_pass = !use.is_deferred && move >= access.event;
    if (moved == use.expr || (move_span == use_span && in_earlier_pass)) {
      diagnostic.label("moved here in an earlier pass of the loop");
    } else {
      diagnostic.label("used here")
          .also(move_span, in_earlier_pass ? "moved here in an earlier pass of the loop" : "moved here");
    }
    if (use.is_deferred) diagnostic.note("a `defer` runs when its block is left, and sees variables as they are then");
    if (is_capture) diagnostic.note("a closure captures whole variables, at the place where it is written");
    explain_move(diagnostic, moved);
  }

  void explain_move(Diagnostic& diagnostic, ExprId moved) const {
    const hir::Expr& place = body_[moved];
    const std::string type = declare::type_name(program_, place.type);
    const bool is_parameter = program_.types[place.type].kind == declare::TypeKind::parameter;
    diagnostic.note(is_parameter ? "`" + type + "` is a type parameter, so using it by value always moves it"
                                 : "`" + type + "` is not plain data, so using it by value moves it");
    if (declare::is_cloneable(program_, place.type)) {
      diagnostic.help("to keep the value, move a copy: `" + text_of(moved) + ".clone()`")
          .suggest({"move a copy instead", false, {{{place.span.end, place.span.end}, ".clone()"}}});
    }
  }

  const declare::Program& program_;
  const hir::Body& body_;
  const Graph& graph_;
  Diagnostics& diagnostics_;
  Store<PathId, Path> paths_;
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>, PathId> children_;  // by parent, declaring type and field
  llvm::SmallVector<MovedLocal, 4> locals_;
  llvm::SmallVector<Move, 8> moves_;  // in the order of `locals_` and their accesses
  llvm::ArrayRef<Move> batch_;
  Store<BlockId, BlockState> states_;
  llvm::BitVector reported_;  // by expression: a replayed `defer` meets one use several times
};

}  // namespace

void check_moves(const declare::Program& program, const hir::Body& body, const Graph& graph, Diagnostics& diagnostics) {
  MoveChecker(program, body, graph, diagnostics).run();
}

}  // namespace dz::flow
