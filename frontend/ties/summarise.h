// Builds the summary of one body: a node for the body itself, and one for all its closures.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "frontend/ties/callees.h"

namespace dz::ties {

// Whether a kill of this static must be in the clause of the frame. If not, it is inferred.
bool names_statics(const Analysis& a, FrameId frame, PlaceId place);

class Summariser {
 public:
  // `names` are those by which the body is used.
  Summariser(Analysis& a, const SourceFile& file, llvm::ArrayRef<Hash> names);

  bool runs_other_code(OpId id) const { return !callees_[id].empty() || runs_closures(id); }

  // For those of `origins` that are in a static or an `Rc`.
  void add_view_across(OpId op, ValueId value, llvm::ArrayRef<Origin> origins, Span use);
  // `fact` and `question` need give only what their kinds have besides a place. Their spans are those of the source.
  void add_fact(FrameId frame, Fact fact, PlaceId place = PlaceId::none);
  void add_question(OpId id, Question question, PlaceId place = PlaceId::none);
  void add_forward(OpId op, uint32_t argument, uint32_t parameter);
  void add_if_concurrent(const Diagnostic& diagnostic);

  // A body with errors asks nothing that could repeat them.
  Summary finish(bool has_errors) &&;

 private:
  struct Draft {
    Node node;
    llvm::SmallVector<std::pair<OpId, Forward>, 2> forwards;
  };

  Draft& draft_of(FrameId frame) { return frame == FrameId::body ? body_ : closures_; }
  bool runs_closures(OpId id) const;
  Span in_file(Span span) const;
  Run<StoredStep> store_path(Node& node, PlaceId place) const;
  void add_statics_named(const Op& address);
  void add_global_kills(OpId id);
  void add_global_arguments(OpId id);
  void add_views_held(FrameId frame);
  void add_tangles(OpId id);
  void add_kills_through(OpId id);
  void ask(const Callees& callees, ExprId called, Question question, PlaceId place);
  void ask_about_overlaps(const Callees& callees, const hir::Expr& closure);
  llvm::SmallVector<Hash, 4> names_of_closures() const;
  void add_function_values();
  void add_safe_point(OpId id);
  void store_own_uses(FrameId frame, const Callees& extra);

  Analysis& a_;
  const SourceFile& file_;
  llvm::ArrayRef<Hash> names_;
  Hash closures_name_;
  bool has_closures_ = false;
  Callees foreign_closures_;  // those that it may be given
  Callees stored_closures_;   // of those, the ones that its callers may not know that they lend
  Store<OpId, Callees> callees_;
  Callees closure_callees_;  // functions that are passed as closures
  Draft body_;
  Draft closures_;
  Summary summary_;
  llvm::DenseSet<Hash> seen_;  // facts and questions, by what makes them differ
};

}  // namespace dz::ties
