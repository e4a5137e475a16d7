// Compares what a body kills and hands on with what its signature says. For a closure that is only an upper bound.
#include "frontend/declare/clause_rules.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/bounds.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/clause_edits.h"
#include "frontend/ties/homes.h"
#include "frontend/ties/publishing.h"

namespace dz::ties {
namespace {

using declare::TiePath;
using Role = Kill::Role;

class ClauseChecker {
 public:
  ClauseChecker(Analysis& a, FrameId frame, Diagnostics& diagnostics)
      : a_(a),
        program_(a.program),
        memory_(a.memory),
        frame_(frame),
        interface_(a.interfaces[frame]),
        written_(*interface_.contract.clauses),
        is_closure_(frame != FrameId::body),
        is_exact_(!is_closure_ && !a.function->is_virtual),
        diagnostics_(diagnostics) {}

  void check(llvm::ArrayRef<OpId> ops, llvm::ArrayRef<Flow> flows) {
    for (const Kill& kill : kills_of(memory_, interface_.contract, interface_.parameters))
      declared_.push_back(as_nameable(memory_, kill));
    for (const OpId op : ops) check_kills(op);
    for (const TiePath& path : written_.kills) {
      if (!is_exact_ || is_exact(path)) kept_.kills.push_back(path);
    }
    check_flows(flows);
    if (!found_.all().empty()) suggest();
    diagnostics_.append(std::move(found_));
  }

 private:
  std::string subject() const {
    return is_closure_ ? "this closure" : "`" + program_.names[a_.function->name].str() + "`";
  }

  bool is_input(PlaceId place) const {
    if (memory_.places.root_kind(place) == Step::Kind::static_) return names_statics(a_, frame_, place);
    return memory_.places.root_kind(place) == Step::Kind::input && a_.frame_of(place) == frame_;
  }

  // ---- Kills ----

  void check_kills(OpId id) {
    const Op& op = a_.trace.ops[id];
    bool is_reported = false;
    for (const Kill& kill : a_.kills(id)) {
      const FrameId owner = a_.frame_of(kill.place);
      if (is_closure_ && owner != FrameId::none && owner != frame_ && kill.ends_views()) {
        report_capture(op, kill);
        return;
      }
      const bool is_static = memory_.places.root_kind(kill.place) == Step::Kind::static_;
      if (!is_input(kill.place) && !is_static) continue;
      Kill named = as_nameable(memory_, kill);
      if (!is_input(kill.place) && named.ends_views()) named.role = Role::permitted;
      const auto is_same = [&](const Kill& old) {
        return old.place == named.place && old.extent == named.extent && old.role == named.role &&
               old.is_found == named.is_found;
      };
      if (llvm::any_of(made_, is_same)) continue;
      made_.push_back(named);
      if (named.role >= Role::local || covers(memory_, declared_, named)) continue;
      if (!can_be_named(named)) {
        diagnostics_
            .error(Code::UndeclaredKill, a_.span_of(op), "{0} kills memory behind a `&`, which no clause can name",
                   subject())
            .label(describe_kill(a_, op, kill))
            .help("take the parameter as `&mut`");
        return;
      }
      declared_.push_back({named.place, named.extent});
      if (!std::exchange(is_reported, true)) report_undeclared(id, kill, named);
    }
  }

  bool can_be_named(const Kill& kill) const {
    const Step& root = memory_.places[memory_.places[kill.place].root].step;
    return root.kind == Step::Kind::static_ ||
           a_.facts.lends(interface_.parameters[root.label - interface_.first_local].type);
  }

  void report_capture(const Op& op, const Kill& kill) {
    diagnostics_.error(Code::UndeclaredKill, a_.span_of(op), "a closure cannot kill what it captures")
        .label(describe_kill(a_, op, kill))
        .help("take it as a `&mut` parameter, and name that in the `kills` clause of the closure's type");
  }

  // A tie can be named only for all its places together.
  Kills kills_beside(OpId id, const Kill& named) {
    Kills kills;
    for (const Kill& kill : a_.kills(id)) {
      if (memory_.places[kill.place].root == memory_.places[named.place].root)
        kills.push_back(as_nameable(memory_, kill));
    }
    return kills;
  }

  void report_undeclared(OpId id, const Kill& kill, const Kill& named) {
    const Op& op = a_.trace.ops[id];
    Naming naming = name_kills(memory_, interface_, named, {}, audience());
    if (naming.paths.empty()) naming = name_kills(memory_, interface_, kills_beside(id, named), {}, audience());
    if (naming.paths.empty() && !is_closure_) naming = name_kills(memory_, interface_, named, {}, own_module());

    std::optional<std::string> path;
    if (!naming.paths.empty() && !is_closure_)
      path = path_text(program_, written_signature(program_, *a_.function), naming.paths.front());
    Diagnostic& diagnostic =
        found_.error(Code::UndeclaredKill, a_.span_of(op), "{0} kills {1}, which {2} does not name", subject(),
                     path ? "`" + *path + "`" : "memory", is_closure_ ? "the clause of its type" : "its clause");
    diagnostic.label(describe_kill(a_, op, kill));
    if (!is_closure_)
      diagnostic.also(a_.function->span,
                      written_.kills.empty() ? "with no clause, this promises to kill nothing" : "declared here");
  }

  bool is_exact(const TiePath& path) {
    if (path.names_counted_handle) return true;
    Kills spelled = kills_of_path(memory_, interface_, path);
    const auto is_touched = [&](const Kill& kill, bool counts_writes) {
      return llvm::any_of(made_, [&](const Kill& made) {
        if (made.role == Role::write) return counts_writes && memory_.places.overlap(made.place, kill.place);
        const Relation relation = memory_.places.relation(made.place, kill.place);
        return relation == Relation::same || (relation == Relation::above && made.extent != Kill::Extent::anchor) ||
               (relation == Relation::below && kill.extent != Kill::Extent::anchor);
      });
    };
    const bool has_leaves = llvm::any_of(spelled, [](const Kill& kill) { return kill.role == Role::named; });
    llvm::erase_if(spelled, [&](const Kill& kill) { return kill.role != (has_leaves ? Role::named : Role::write); });
    Kills real = made_;
    llvm::erase_if(real, [](const Kill& kill) { return kill.role == Role::write; });
    for (Kill& kill : real) kill = without_recursion(memory_, kill);
    if (has_leaves && llvm::all_of(spelled, [&](const Kill& kill) { return justifies(memory_, real, kill); }))
      return true;
    const bool is_used = llvm::any_of(spelled, [&](const Kill& kill) { return is_touched(kill, !has_leaves); });
    if (is_used && !has_leaves) return true;
    const llvm::StringRef text = program_.sources.text_of(path.span);
    if (is_used) {
      found_.error(Code::KillTooWide, path.span, "{0} kills only part of `{1}`", subject(), text)
          .label("this names more than the body kills")
          .note("callers would give up views that stay valid");
    } else {
      found_.error(Code::NeedlessKill, path.span, "{0} kills nothing in `{1}`", subject(), text)
          .label("the body never frees or moves this")
          .note("writing plain data kills nothing");
    }
    return false;
  }

  // ---- Homes ----

  TiePath path_of(PlaceId root) const {
    const Step& step = memory_.places[root].step;
    if (step.kind == Step::Kind::static_) return {.static_root = static_cast<declare::StaticId>(step.label)};
    return {.parameter = step.label - interface_.first_local};
  }

  void check_flows(llvm::ArrayRef<Flow> flows) {
    declare::Clauses happening;
    for (const Flow& flow : flows) {
      const bool is_returned = flow.target == PlaceId::none;
      if (!is_input(flow.source) || (!is_returned && !is_input(flow.target))) continue;
      declare::Clauses one;
      if (is_returned) {
        one.result_ties.emplace_back(path_of(flow.source))
            .steps.push_back({declare::TieStep::Form::named, NameId::home});
      } else {
        one.sends.emplace_back(path_of(flow.source), path_of(flow.target));
      }
      add_flows(happening, one);
      if (flow.is_optional || has_flows(written_, one) || has_flows(kept_, one)) continue;
      add_flows(kept_, one);
      report_flow(flow, one);
    }
    declare::Clauses added = std::exchange(kept_, {});
    kept_.kills = std::move(added.kills);
    for (const TiePath& path : written_.result_ties) {
      if (!path.is_home() || is_used(happening, {.result_ties = {path}}, path.span)) kept_.result_ties.push_back(path);
    }
    for (const auto& send : written_.sends) {
      if (is_used(happening, {.sends = {send}}, send.first.span.to(send.second.span))) kept_.sends.push_back(send);
    }
    add_flows(kept_, added);
  }

  bool is_used(const declare::Clauses& happening, const declare::Clauses& one, Span span) {
    if (!is_exact_ || has_flows(happening, one)) return true;
    found_
        .error(
            Code::NeedlessSend, span,
            one.sends.empty() ? "the result of {0} never owns memory of this input" : "{0} never hands on this memory",
            subject())
        .note("nothing is declared for fresh values, clones, plain data or moves within one input");
    return false;
  }

  std::string root_text(const TiePath& path) const {
    const NameId name = path.static_root != declare::StaticId::none
                            ? program_.statics[path.static_root].name
                            : a_.body.locals[static_cast<LocalId>(path.parameter + interface_.first_local)].name;
    return name == NameId::none ? "_" : program_.names[name].str();
  }

  void report_flow(const Flow& flow, const declare::Clauses& one) {
    const Span span = a_.span_of(a_.trace.ops[flow.op]);
    Diagnostic& diagnostic =
        one.sends.empty()
            ? found_.error(Code::UndeclaredSend, span, "{0} returns memory that `{1}` owned, and does not say so",
                           subject(), root_text(one.result_ties.front()))
            : found_.error(Code::UndeclaredSend, span, "{0} hands memory of `{1}` to `{2}`, and does not say so",
                           subject(), root_text(one.sends.front().first), root_text(one.sends.front().second));
    diagnostic.label("it changes owner here")
        .note("the caller must know, to keep that memory for as long as its new owner lives");
  }

  // ---- The fix ----

  Audience audience() const {
    return is_closure_ ? Audience{} : Audience{a_.function->scope, least_visibility(program_, *a_.function)};
  }

  Audience own_module() const {
    Audience own = audience();
    own.confidant = a_.function->module;
    return own;
  }

  void suggest() {
    std::optional<Fix> fix;
    Naming naming;
    if (is_closure_) {
      fix = widen_wanted_type(a_, a_.trace.frames[frame_].closure, interface_, made_, kept_);
    } else {
      naming = name_kills(memory_, interface_, made_, kept_.kills, audience());
      kept_.kills = naming.paths;
      fix =
          naming.is_complete
              ? rewrite_clauses(program_, written_signature(program_, *a_.function), kept_)
              : publish_with_ties(memory_, interface_,
                                  name_kills(memory_, interface_, made_, kept_.kills, own_module()).paths, audience());
    }
    Diagnostics with_fix;
    for (const Diagnostic& each : found_.all()) {
      Diagnostic& copy = with_fix.add(each.code, each.severity, {}, {}) = each;
      if (fix) {
        copy.help(fix->title).suggest(*fix);
      } else if (!is_closure_ && each.code != Code::UndeclaredSend && each.code != Code::NeedlessSend) {
        copy.help(
            "some of it is less visible than this function: publish it with a `tie`, or make the field or static as "
            "visible");
      }
    }
    found_ = std::move(with_fix);
  }

  Analysis& a_;
  const Program& program_;
  Memory& memory_;
  FrameId frame_;
  const Interface& interface_;
  const declare::Clauses& written_;
  bool is_closure_;
  bool is_exact_;
  Diagnostics& diagnostics_;
  Diagnostics found_;  // those that the right clauses would mend
  Kills declared_;     // and those that have been reported
  Kills made_;
  declare::Clauses kept_;  // what the signature should say
};

}  // namespace

void check_clauses(Analysis& a, Diagnostics& diagnostics) {
  Store<FrameId, llvm::SmallVector<OpId, 16>> ops(a.trace.frames.size());
  Store<FrameId, std::vector<Flow>> flows(a.trace.frames.size());
  for (const OpId id : a.trace.ops.ids()) {
    if (!a.kills(id).empty()) ops[a.trace.ops[id].frame].push_back(id);
  }
  for (const Flow& flow : find_flows(a)) flows[a.trace.ops[flow.op].frame].push_back(flow);
  for (const FrameId frame : a.trace.frames.ids()) {
    const bool is_believed = a.is_trusted || (frame == FrameId::body && a.is_implicit());
    if (is_believed || (frame == FrameId::body ? !is_well_formed(a.program, *a.function)
                                               : a.interfaces[frame].contract.clauses->is_faulty))
      continue;
    ClauseChecker(a, frame, diagnostics).check(ops[frame], flows[frame]);
  }
}

}  // namespace dz::ties
