// What is known of the code in a running program. It outlasts every analysis.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <map>
#include <memory>

#include "frontend/emit/notes.h"

namespace dz::emit {
class Graph;
enum class PieceId : uint32_t;
}  // namespace dz::emit

namespace dz::reload {

using emit::Link;
using emit::Need;
using emit::PieceKey;
using KeySet = llvm::DenseSet<PieceKey>;

// The program itself, or one of the libraries that reloads have added to it.
enum class ImageId : uint32_t { program = 0 };

// One version of a piece.
struct Known : emit::Notes {
  Known(const emit::Graph& graph, emit::PieceId id, ImageId image);

  PieceKey key;
  emit::Form form;
  bool is_root;
  bool is_std;
  bool is_inlined;
  bool starts_threads;
  ImageId image;  // that has its code
  Hash hash;
  Hash code;  // of what the C++ compiler is given
  Hash declaration;
  std::vector<PieceKey> uses;

  bool is_function() const { return form >= emit::Form::inline_ && form <= emit::Form::entry && !is_inlined; }
  // "src/main.dz:12"
  std::string place(uint32_t at = 0) const { return path + ":" + std::to_string(at == 0 ? line : at); }
};
using KnownPtr = std::shared_ptr<const Known>;

// Where the thread that takes a reload is.
struct Stack {
  struct Frame {
    ImageId image = ImageId::program;
    std::string symbol;       // as in the notes; empty if the code is not the program's
    bool is_closure = false;  // or a `defer`, inside that function
  };

  std::vector<Frame> frames;  // the innermost first
  bool is_whole = true;
  bool has_spawned_threads = false;
  bool has_other_threads = false;  // of any kind
};

// A function on a stack.
struct Activation {
  KnownPtr function;
  std::vector<uint32_t> sites;  // the times of the calls that it may be in; none if it could be anywhere
  std::string state{};          // if it is in a call of `Hot::sync_with`, the code of that one's type argument

  // Whether the rest of its run depends on this.
  bool has_ahead(const Need& need) const;
};

// Links are never removed: values that an earlier version made may still have the shape that they describe.
class Links {
 public:
  using Ends = llvm::DenseMap<PieceKey, llvm::SmallVector<PieceKey, 2>>;

  void add(const Link& link);
  llvm::ArrayRef<PieceKey> sources_of(PieceKey to, Link::Kind kind) const;
  llvm::ArrayRef<PieceKey> run_by(PieceKey from) const;
  // Containers and the functions that have constants, by what has decided them.
  const Ends& decided() const { return sources_[llvm::to_underlying(Link::Kind::decides)]; }

 private:
  llvm::DenseSet<std::tuple<PieceKey, PieceKey, uint64_t>> all_;
  std::array<Ends, 4> sources_;  // by kind
  Ends run_by_;
};

// What one reload does to the pieces.
struct Update {
  std::vector<KnownPtr> pieces;  // new and changed
  KeySet left;                   // the program no longer has them
  KeySet returned;               // it has them again
  KeySet forgotten;              // no value leads to them any more
  KeySet rewritten;              // functions whose code changed, if only by a constant, a macro or a default
};

class Running {
 public:
  explicit Running(const emit::Graph& graph);

  const Known* find(PieceKey key) const;
  const llvm::DenseMap<PieceKey, KnownPtr>& pieces() const { return pieces_; }
  const Links& links() const { return links_; }
  // It has left the program, but its code or values may still be in use.
  bool lingers(PieceKey key) const { return lingering_.contains(key); }
  // Those that a value or foreign code may reach.
  bool is_held(const Known& piece) const { return piece.is_held || held_.contains(piece.key); }
  // Each type, function type or static whose address was let go of, with the place where.
  const llvm::DenseMap<PieceKey, std::string>& exposed() const { return exposed_; }
  // What the program's threads start in, with the place of the `spawn!`.
  const llvm::DenseMap<PieceKey, std::string>& spawned() const { return spawned_; }
  // Replaced functions that may still be running: on the stack of the last reload, and on other threads.
  llvm::ArrayRef<KnownPtr> stale() const { return stale_; }
  llvm::ArrayRef<KnownPtr> stale_on_threads() const { return stale_on_threads_; }
  bool calls_sync() const { return sync_callers_ != 0; }

  // The items of a new version that values may lead to, and that its own code does not. They follow edits too.
  std::vector<lower::Item> held_items(const emit::Graph& graph) const;

  std::vector<Activation> activations(const Stack& stack) const;
  // All that may run, or be used, once `roots` do.
  KeySet reach(std::vector<PieceKey> roots) const;
  KeySet reach_of_threads() const;

  // The pieces that would linger after an update and could still be used, each with the one through which.
  llvm::MapVector<PieceKey, const Known*> lingering_in_use(const Update& update, llvm::ArrayRef<Activation> activations,
                                                           bool has_threads) const;

  // Gives the functions on the stack whose source or meaning it changes.
  std::vector<KnownPtr> apply(const Update& update, const Stack& stack);
  // Whether it has code that can still be entered, or that may yet start a thread.
  bool uses_image(ImageId image) const;

  std::vector<std::string> type_order;

 private:
  void add(KnownPtr piece);
  void remove(const Known& piece);
  void keep_for_threads(const Update& update, const Stack& stack);
  void forget_unused(const Update& update, llvm::ArrayRef<Activation> activations, bool has_threads);

  llvm::DenseMap<PieceKey, KnownPtr> pieces_;
  llvm::DenseMap<PieceKey, llvm::SmallVector<PieceKey, 1>> by_symbol_;  // by its hash
  llvm::DenseMap<uint32_t, size_t> functions_in_;                       // by image
  Links links_;
  KeySet lingering_;
  KeySet held_;
  std::map<PieceKey, emit::Origin> origins_;
  llvm::DenseMap<PieceKey, std::string> exposed_;
  llvm::DenseMap<PieceKey, std::string> spawned_;
  std::vector<KnownPtr> stale_;
  std::vector<KnownPtr> stale_on_threads_;
  std::vector<ImageId> spawners_;  // a thread that was just started is on its way into one
  size_t sync_callers_ = 0;
};

}  // namespace dz::reload
