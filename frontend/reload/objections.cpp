#include "frontend/reload/objections.h"

#include <llvm/Support/FormatVariadic.h>

namespace dz::reload {
namespace {

using lower::ItemKind;

constexpr uint32_t question_topics = ties::Topics::if_concurrent | (0xFFU << 16U);

template <class Keys>
std::vector<PieceKey> sorted(const Keys& keys) {
  std::vector<PieceKey> list(keys.begin(), keys.end());
  llvm::sort(list);
  return list;
}

class Judge {
 public:
  explicit Judge(const Case& reload) : reload_(reload), running_(reload.running), breaks_(reload.breaks) {
    // The old signature of a function that has changed is the type of any value that still leads to it.
    for (const PieceKey function : sorted(breaks_.signatures)) {
      for (const PieceKey type : running_.links().sources_of(function, Link::Kind::runs))
        mistyped_.try_emplace(type, function);
    }
    spread(running_.links(), Link::Kind::leads_to, mistyped_);
    for (const KnownPtr& piece : reload.update.pieces) updated_[piece->key] = piece.get();
  }

  Objection anywhere() const {
    for (const PieceKey key : sorted(breaks_.signatures)) {
      if (const Known& piece = *running_.find(key); piece.is_exported && !breaks_.clauses.contains(key))
        return llvm::formatv("{0}: the signature of `{1}` changed, and the host was built for the old one",
                             latest(piece).place(), piece.name);
    }
    for (const PieceKey key : sorted(running_.exposed().keys())) {
      const std::string& place = running_.exposed().at(key);
      if (breaks_.affected.contains(key))
        return llvm::formatv("{0}: C code or an untyped pointer may hold {1}", place, moved(key));
      if (const PieceKey function = mistyped_.lookup(key); function != PieceKey::none)
        return llvm::formatv("{0}: C code may hold `{1}`, whose signature changed", place, name_of(function));
    }
    for (const PieceKey key : sorted(mistyped_.keys())) {
      const Known* holder = running_.find(key);
      if (holder == nullptr || holder->kind != ItemKind::static_storage || reload_.update.left.contains(key)) continue;
      const Known& function = *running_.find(mistyped_.lookup(key));
      return llvm::formatv("{0}: the signature of `{1}` changed, and the static `{2}` may hold it as a value",
                           latest(function).place(), function.name, holder->name);
    }
    return std::nullopt;
  }

  Objection at(const Stack& stack) const {
    if (!stack.is_whole) return "the stack cannot be followed back to `main`, so what is running is not known";
    const std::vector<Activation> activations = running_.activations(stack);
    for (const Activation& activation : activations) {
      if (Objection objection = of_frame(activation)) return objection;
    }
    if (Objection objection = of_threads(stack)) return objection;
    if (Objection objection = of_lingering(activations, stack)) return objection;
    return of_ties(activations, stack);
  }

  // Whether the new version has the same body, which has then passed the checks against the new clauses.
  bool is_checked_again(const Known& function) const {
    const Known* now = updated_.lookup_or(function.key, running_.find(function.key));
    const bool is_gone = reload_.update.left.contains(function.key) || running_.lingers(function.key);
    return now != nullptr && !is_gone && now->text == function.text && now->uses == function.uses;
  }

  // Whether the new code kills or shares what these old bodies count on, though no signature says so.
  bool breaks_ties(llvm::ArrayRef<const Known*> old_bodies) const {
    std::vector<ties::FileSummary> summaries = reload_.summaries;
    for (const Known* body : old_bodies) {
      if ((body->summary_topics & question_topics) != 0)
        summaries.push_back({summaries.front().file, body->summary_topics, body->summary});
    }
    if (summaries.size() == reload_.summaries.size()) return false;
    Diagnostics found;
    ties::check_program(summaries, found);
    return found.has_errors();
  }

 private:
  const Known& latest(const Known& piece) const { return *updated_.lookup_or(piece.key, &piece); }

  std::string name_of(PieceKey key) const {
    const Known* piece = running_.find(key);
    return piece != nullptr ? piece->name : "?";
  }

  // "a value of `List<Enemy>`, and `Enemy` changed"
  std::string moved(PieceKey key) const {
    const PieceKey cause = breaks_.affected.lookup(key);
    const Known* piece = running_.find(key);
    const bool is_static = piece != nullptr && piece->kind == ItemKind::static_storage;
    const std::string subject = (is_static ? "the static `" : "a value of `") + name_of(key) + "`";
    if (reload_.update.left.contains(key) && is_static) return subject + ", which is gone";
    if (breaks_.reordered.contains(cause))
      return subject + ", and the hash or order of what `" + name_of(cause) + "` holds changed";
    return subject + (cause == key ? ", which changed" : ", and `" + name_of(cause) + "` changed");
  }

  // Why old code cannot go on using something, or nothing.
  std::string fault_of_use(PieceKey key) const {
    const Known* used = running_.find(key);
    if (used == nullptr) return "";
    if (used->kind == ItemKind::static_storage) {
      return breaks_.signatures.contains(key) || reload_.update.left.contains(key) ? "uses " + moved(key) : "";
    }
    if (breaks_.signatures.contains(key)) return "calls `" + used->name + "`, whose signature changed";
    if (used->kind == ItemKind::table && breaks_.renewed.contains(key))
      return "makes an object of `" + used->name + "`, which changed";
    return "";
  }

  std::string fault_of_layout(PieceKey key) const {
    if (!breaks_.reshaped.contains(key)) return "";
    return "was compiled for the old layout of `" + name_of(breaks_.reshaped.lookup(key)) + "`";
  }

  // The body of an `#[inline]` function of `std` is part of its caller's code.
  std::string fault_of_inlined(PieceKey key, KeySet& seen) const {
    const Known* used = running_.find(key);
    std::string fault = fault_of_use(key);
    if (used == nullptr || !used->is_inlined || !seen.insert(key).second) return fault;
    for (const Need& need : used->needs) {
      if (fault.empty() && need.kind == Need::Kind::layout) fault = fault_of_layout(need.key);
      if (fault.empty() && need.kind == Need::Kind::contract) fault = fault_of_inlined(need.key, seen);
    }
    return fault;
  }

  std::string fault_of(const Need& need, const Activation& activation) const {
    if (need.kind == Need::Kind::layout) return fault_of_layout(need.key);
    if (need.kind == Need::Kind::contract) {
      const Known* used = running_.find(need.key);
      // It would go on running what the user no longer sees.
      const bool is_gone =
          used != nullptr && used->is_root && used->is_function() && reload_.update.left.contains(need.key);
      if (is_gone) return "uses `" + used->name + "`, which is gone or has changed its form";
      if (breaks_.clauses.contains(need.key) && is_checked_again(*activation.function)) return "";
      KeySet seen;
      return fault_of_inlined(need.key, seen);
    }
    if (const PieceKey function = mistyped_.lookup(need.key); function != PieceKey::none)
      return "may hold `" + name_of(function) + "` as a value, whose signature changed";
    const bool is_migrated = need.kind == Need::Kind::given && !activation.state.empty();
    return !is_migrated && breaks_.affected.contains(need.key) ? "holds " + moved(need.key) : "";
  }

  Objection of_frame(const Activation& activation) const {
    const Known& function = *activation.function;
    const auto objection = [&](uint32_t line, const std::string& fault) -> Objection {
      if (function.path.empty()) return llvm::formatv("`{0}` is running, and {1}", function.name, fault);
      return llvm::formatv("{0}: `{1}` is running, and {2}", function.place(line), function.name, fault);
    };
    for (const Need& need : function.needs) {
      if (!activation.has_ahead(need)) continue;
      if (const std::string fault = fault_of(need, activation); !fault.empty()) return objection(need.line, fault);
    }
    if (!breaks_.affected.contains(function.key)) return std::nullopt;
    return objection(0, "has a constant of `" + name_of(breaks_.affected.lookup(function.key)) + "`, which changed");
  }

  // What of the change lies within `reach`, or nothing.
  std::string change_within(const KeySet& reach) const {
    for (const PieceKey key : sorted(breaks_.affected.keys())) {
      if (reach.contains(key)) return "`" + name_of(breaks_.affected.lookup(key)) + "`, which changed";
    }
    for (const PieceKey key : sorted(breaks_.signatures)) {
      if (reach.contains(key)) return "`" + name_of(key) + "`, whose signature changed";
    }
    return "";
  }

  Objection of_threads(const Stack& stack) const {
    if (!stack.has_other_threads || !breaks_.any()) return std::nullopt;
    for (const PieceKey key : sorted(breaks_.renewed)) {
      if (const Known& piece = *running_.find(key); piece.is_thread_local)
        return llvm::formatv("each thread has its own of {0}, and other threads are running", moved(key));
    }
    for (const PieceKey root :
         stack.has_spawned_threads ? sorted(running_.spawned().keys()) : std::vector<PieceKey>()) {
      if (const std::string change = change_within(running_.reach({root})); !change.empty())
        return llvm::formatv("{0}: a thread that was started here may be using {1}", running_.spawned().at(root),
                             change);
    }
    for (const KnownPtr& function :
         stack.has_spawned_threads ? running_.stale_on_threads() : llvm::ArrayRef<KnownPtr>()) {
      if (const std::string change = change_within(running_.reach(function->uses)); !change.empty())
        return llvm::formatv("{0}: a thread may be in an old body of `{1}`, which uses {2}", function->place(),
                             function->name, change);
    }
    return of_callbacks();
  }

  // One that uses an ordinary static is for the main thread alone, which is here.
  Objection of_callbacks() const {
    const auto needs_main_thread = [&](PieceKey key) {
      const Known* piece = running_.find(key);
      return piece != nullptr && piece->kind == ItemKind::static_storage && !piece->is_std && !piece->is_synchronised &&
             !piece->is_thread_local;
    };
    for (const PieceKey type : sorted(running_.exposed().keys())) {
      for (const PieceKey callback : running_.links().run_by(type)) {
        const Known* function = running_.find(callback);
        if (function == nullptr || !function->is_function()) continue;
        const KeySet reach = running_.reach({callback});
        const std::string change = change_within(reach);
        if (change.empty() || llvm::any_of(reach, needs_main_thread)) continue;
        return llvm::formatv("{0}: C code may be calling `{1}` on another thread, and that uses {2}",
                             running_.exposed().at(type), function->name, change);
      }
    }
    return std::nullopt;
  }

  Objection of_lingering(llvm::ArrayRef<Activation> activations, const Stack& stack) const {
    for (const auto [key, user] : running_.lingering_in_use(reload_.update, activations, stack.has_spawned_threads)) {
      const Known& piece = *running_.find(key);
      if (updated_.contains(key) || !has_home(piece.form) || piece.is_inlined) continue;
      for (const PieceKey use : piece.uses) {
        std::string fault = fault_of_use(use);
        if (fault.empty()) fault = fault_of_layout(use);
        if (fault.empty() && breaks_.renewed.contains(use)) fault = "uses " + moved(use);
        if (fault.empty()) continue;
        const Known& placed = user->path.empty() ? piece : *user;
        return llvm::formatv("{0}the program no longer has `{1}`, but may still run it, and it {2}",
                             placed.path.empty() ? "" : placed.place() + ": ", piece.name, fault);
      }
    }
    return std::nullopt;
  }

  Objection of_ties(llvm::ArrayRef<Activation> activations, const Stack& stack) const {
    llvm::SetVector<const Known*> old_bodies;
    for (const Activation& activation : activations) {
      if (!is_checked_again(*activation.function)) old_bodies.insert(activation.function.get());
    }
    if (stack.has_spawned_threads) {
      for (const KnownPtr& function : running_.stale_on_threads()) old_bodies.insert(function.get());
      for (const PieceKey key : sorted(running_.reach_of_threads())) {
        if (const Known* piece = running_.find(key); piece != nullptr && !is_checked_again(*piece))
          old_bodies.insert(piece);
      }
    }
    if (!breaks_ties(old_bodies.getArrayRef())) return std::nullopt;
    const auto* culprit = llvm::find_if(old_bodies, [&](const Known* body) { return breaks_ties(body); });
    const Known& function = culprit != old_bodies.end() ? **culprit : *old_bodies.front();
    return llvm::formatv("{0}: `{1}` is running, and its old body keeps a view that the new code would end",
                         function.place(), function.name);
  }

  const Case& reload_;
  const Running& running_;
  const Breaks& breaks_;
  Causes mistyped_;  // all that may lead to a function by its old signature
  llvm::DenseMap<PieceKey, const Known*> updated_;
};

}  // namespace

Objection object_anywhere(const Case& reload) { return Judge(reload).anywhere(); }

bool depends_on_stack(const Case& reload) {
  const auto is_root_function = [&](PieceKey key) {
    const Known* piece = reload.running.find(key);
    return piece != nullptr && piece->is_root && piece->is_function();
  };
  if (reload.breaks.any() || llvm::any_of(reload.update.left, is_root_function)) return true;
  std::vector<const Known*> old_bodies;
  for (const KnownPtr& body : llvm::concat<const KnownPtr>(reload.running.stale(), reload.running.stale_on_threads()))
    old_bodies.push_back(body.get());
  for (const KnownPtr& piece : reload.update.pieces) {
    const Known* before = reload.running.find(piece->key);
    if (before != nullptr && before->image != piece->image) old_bodies.push_back(before);
  }
  const Judge judge(reload);
  std::erase_if(old_bodies, [&](const Known* body) { return judge.is_checked_again(*body); });
  return judge.breaks_ties(old_bodies);
}

Objection object_at(const Case& reload, const Stack& stack) { return Judge(reload).at(stack); }

}  // namespace dz::reload
