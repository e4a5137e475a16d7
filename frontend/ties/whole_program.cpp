// Answers the questions that bodies could not, from the facts of all the code that they use.
#include <llvm/ADT/DenseSet.h>

#include "frontend/records/findings.h"
#include "frontend/ties/call_graph.h"
#include "frontend/ties/ties.h"

namespace dz::ties {
namespace {

using Asks = Question::Kind;
using Says = Fact::Kind;

uint32_t facts_that_answer(Asks kind) {
  switch (kind) {
    case Asks::view_across: return Topics::of(Says::kills) | Topics::of(Says::reloads);
    case Asks::argument:
      return Topics::of(Says::kills) | Topics::of(Says::shares) | Topics::of(Says::reloads) |
             Topics::of(Says::lends_input);
    case Asks::killed_argument: return Topics::of(Says::names) | Topics::of(Says::holds);
    case Asks::runs_beside: return Topics::of(Says::writes) | Topics::of(Says::keeps_handles);
    case Asks::given_handle: return Topics::of(Says::keeps_handles);
    case Asks::overlap: return Topics::of(Says::separates);
    case Asks::tangle: return Topics::of(Says::kills_through);
  }
  return 0;
}

class Examiner {
 public:
  Examiner(std::vector<StoredNode> nodes, uint32_t topics, Diagnostics& diagnostics)
      : graph_(std::move(nodes), topics | Topics::of(Says::names_handles)), diagnostics_(diagnostics) {
    for (const Diagnostic& earlier : diagnostics.all()) {
      if (earlier.severity == Severity::error) answered_.insert(earlier.primary.span.begin);
    }
    for (const CallGraph::NumberedFact& each : graph_.facts()) {
      const PlaceId place = place_of(*each.owner->node, each.fact->path);
      fact_places_.push_back(place);
      if (each.fact->kind == Says::names_handles) handle_facts_.push_back(fact_places_.size() - 1);
      facts_by_place_[{static_cast<uint32_t>(each.fact->kind), place}].push_back(fact_places_.size() - 1);
    }
  }

  void answer_all(uint32_t asked) {
    for (StoredNode& stored : graph_.nodes()) {
      if ((stored.record.topics & asked) == 0) continue;
      for (const Question& question : CallGraph::contents(stored).questions) {
        if ((Topics::of(question.kind) & asked) != 0 && !answered_.contains(stored.span(question.span).begin))
          answer(stored, question);
      }
    }
  }

 private:
  PlaceId place_of(const Node& node, Run<StoredStep> path) {
    PlaceId place = PlaceId::none;
    for (const StoredStep& step : items_of(node.steps, path)) {
      place = places_.child(place, {.kind = step.kind, .key = step.key, .label = step.label, .offset = step.offset},
                            declare::TypeId::none,
                            [&] { return Contents{step.has_leaves != 0, step.holds_address != 0, false}; });
    }
    return place;
  }

  bool is_hit(const Question& question, PlaceId place, const Fact& fact, PlaceId fact_place) const {
    const Origin view{.place = place, .fit = static_cast<Origin::Fit>(question.manner)};
    switch (fact.kind) {
      case Says::kills: {
        const Kill kill{fact_place, static_cast<Kill::Extent>(fact.manner)};
        return question.kind == Asks::argument ? undermines(places_, kill, view) : ends(places_, kill, view);
      }
      case Says::holds:
        return ends(places_, {place, static_cast<Kill::Extent>(question.manner)},
                    {.place = fact_place, .fit = static_cast<Origin::Fit>(fact.manner)});
      default: return true;
    }
  }

  bool concerns(Says kind, PlaceId fact_place, PlaceId place) const {
    const Step& root = places_[places_[place].root].step;
    switch (kind) {
      case Says::reloads: return root.kind == Step::Kind::static_;
      case Says::keeps_handles: return true;
      case Says::lends_input: return root.kind == Step::Kind::shared || root.offset != 0;  // or it is thread-local
      default: return fact_place != PlaceId::none && places_.overlap(place, fact_place);
    }
  }

  // The facts anywhere in the program that would make the question an error. Most questions have none, and go no
  // further.
  llvm::ArrayRef<uint32_t> suspects(const Question& question, PlaceId place) {
    const auto [known, is_new] =
        suspects_.try_emplace({(static_cast<uint32_t>(question.kind) << 8U) | question.manner, place});
    if (!is_new) return known->second;
    for (const auto& [key, numbers] : facts_by_place_) {
      const auto [kind, fact_place] = key;
      if ((Topics::of(static_cast<Says>(kind)) & facts_that_answer(question.kind)) == 0 ||
          !concerns(static_cast<Says>(kind), fact_place, place))
        continue;
      llvm::copy_if(numbers, std::back_inserter(known->second), [&](uint32_t number) {
        return is_hit(question, place, *graph_.facts()[number].fact, fact_places_[number]);
      });
    }
    llvm::sort(known->second);
    return known->second;
  }

  void answer(StoredNode& stored, const Question& question) {
    const Node& node = CallGraph::contents(stored);
    const PlaceId place = place_of(node, question.path);
    const llvm::ArrayRef<uint32_t> possible =
        place == PlaceId::none ? llvm::ArrayRef<uint32_t>() : suspects(question, place);
    if (question.kind == Asks::tangle && !possible.empty()) report(stored, question, place, possible.front());
    if (question.kind == Asks::tangle || (question.kind != Asks::overlap && possible.empty())) return;

    const Reach reach = graph_.reach_of(node, items_of(node.uses, question.uses));
    const auto has = [&](uint32_t number) { return number < reach.facts.size() && reach.facts.test(number); };
    if (question.kind == Asks::overlap) {
      if (const auto found = reach.separated.find({question.first, question.second}); found != reach.separated.end())
        report(stored, question, place, found->second);
      return;
    }
    // Code that is given no handle, and finds none in a static, can change only `Rc`s of its own.
    if (places_.root_kind(place) == Step::Kind::shared && question.passes_handle == 0 &&
        llvm::none_of(handle_facts_, has))
      return;
    for (const uint32_t number : possible) {
      const bool is_harmless = question.kind == Asks::argument && !is_into(question, place, number) &&
                               graph_.facts()[number].fact->kind == Says::kills && question.is_of_std == 0 &&
                               !reach.holds_inner_views;
      if (!has(number) || is_harmless) continue;
      if (graph_.facts()[number].fact->kind == Says::lends_input && !has_other_way_to(reach, place)) continue;
      report(stored, question, place, number);
      return;
    }
  }

  // Whether the code names the thread-local static of `place`, or writes through `Rc`s of its type.
  bool has_other_way_to(const Reach& reach, PlaceId place) const {
    const Says wanted = places_.root_kind(place) == Step::Kind::shared ? Says::writes : Says::names;
    return llvm::any_of(reach.facts.set_bits(), [&](uint32_t number) {
      return graph_.facts()[number].fact->kind == wanted && places_.overlap(place, fact_places_[number]);
    });
  }

  bool is_into(const Question& question, PlaceId place, uint32_t number) const {
    const Fact& fact = *graph_.facts()[number].fact;
    return fact.kind == Says::kills && ends(places_, {fact_places_[number], static_cast<Kill::Extent>(fact.manner)},
                                            {.place = place, .fit = static_cast<Origin::Fit>(question.manner)});
  }

  void report(const StoredNode& stored, const Question& question, PlaceId place, uint32_t number) {
    const auto [owner, fact] = graph_.facts()[number];
    const Span span = stored.span(question.span);
    const Span there = owner->span(fact->span);
    const Span cause = stored.span(question.cause);
    answered_.insert(span.begin);
    const bool is_shared = place != PlaceId::none && places_.root_kind(place) == Step::Kind::shared;
    Diagnostic& diagnostic = describe(question, place, number, span);
    if (stored.span(question.made).valid() && stored.span(question.made) != span)
      diagnostic.also(stored.span(question.made), "the view is made here");
    if (cause.valid() && cause != span)
      diagnostic.also(cause, question.kind == Asks::runs_beside ? "this reaches one at the same time"
                                                                : "this runs the code that does it");
    if (there != cause && there != span) diagnostic.also(there, wording_of(fact->kind));
    if (is_shared) diagnostic.note("the values of all `Rc`s and `Weak`s of one type are a single place");
    if (!is_shared && fact->kind == Says::kills)
      diagnostic.note("a `drop`, a `clone` or a default value may kill a static with no clause to say so");
  }

  Diagnostic& describe(const Question& question, PlaceId place, uint32_t number, Span span) {
    switch (graph_.facts()[number].fact->kind) {
      case Says::kills:
        if (question.kind == Asks::view_across)
          return diagnostics_.error(Code::DeadView, span, "this view is used after what it views was killed")
              .label("used here");
        return is_into(question, place, number)
                   ? diagnostics_.error(Code::DeadView, span,
                                        "this is a view into memory that is killed while it is in use")
                   : diagnostics_.error(Code::ArgumentsOverlap, span,
                                        "this reaches memory that is killed while it is in use");
      case Says::reloads:
        return diagnostics_.error(Code::DeadView, span, "this view of a static is in use across `Hot::sync`")
            .note("a reload may move a static, or change its layout")
            .help("call `Hot::sync` where no view of a static is held, and take the view again after it");
      case Says::names:
        return diagnostics_
            .error(Code::ArgumentsOverlap, span,
                   "the call kills this part of a static, and also uses the static by name")
            .label("the callee takes this for other memory than the static");
      case Says::holds:
        return diagnostics_.error(
            Code::ArgumentsOverlap, span,
            "the call kills this part of an `Rc`'s value, and also reaches such values through a handle");
      case Says::writes:
        return diagnostics_.error(Code::CallsConflict, span,
                                  "this writes through an `Rc` while other code reaches one of its type");
      case Says::keeps_handles: return diagnostics_.error(Code::CallsConflict, span, shared_with_thread_local);
      case Says::kills_through:
        return diagnostics_
            .error(Code::ArgumentsOverlap, span,
                   "one field of this view struct views memory that can be killed through another")
            .help("keep an index, and look the view up when it is needed");
      default:
        return diagnostics_.error(
            Code::CallsConflict, span,
            question.kind == Asks::overlap && question.first == question.second
                ? "this closure writes what it captures, and the callee runs it on several threads"
                : "this overlaps memory that the callee uses at the same time on another thread");
    }
  }

  static const char* wording_of(Says kind) {
    switch (kind) {
      case Says::kills: return "the kill is here";
      case Says::reloads: return "the safe point is here";
      case Says::keeps_handles:
      case Says::names: return "it is named here";
      case Says::holds: return "a view into one is held here";
      case Says::writes: return "the write is here";
      case Says::kills_through: return "such a kill is made here";
      default: return "they are used at once here";
    }
  }

  CallGraph graph_;
  Diagnostics& diagnostics_;
  Places places_;
  std::vector<PlaceId> fact_places_;
  std::vector<uint32_t> handle_facts_;
  llvm::DenseMap<std::pair<uint32_t, PlaceId>, llvm::SmallVector<uint32_t, 1>> facts_by_place_;
  llvm::DenseMap<std::pair<uint32_t, PlaceId>, llvm::SmallVector<uint32_t, 1>> suspects_;
  llvm::DenseSet<uint32_t> answered_;  // by position: one place gets one error
};

struct Agenda {
  uint32_t topics = 0;
  uint32_t asked = 0;   // the kinds of question that some fact could answer
  uint32_t wanted = 0;  // those kinds of fact
};

Agenda agenda_of(llvm::ArrayRef<FileSummary> files) {
  Agenda agenda;
  for (const FileSummary& file : files) agenda.topics |= file.topics;
  for (const Asks kind : {Asks::view_across, Asks::argument, Asks::killed_argument, Asks::runs_beside,
                          Asks::given_handle, Asks::overlap, Asks::tangle}) {
    if ((agenda.topics & Topics::of(kind)) == 0 || (agenda.topics & facts_that_answer(kind)) == 0) continue;
    agenda.asked |= Topics::of(kind);
    agenda.wanted |= facts_that_answer(kind);
  }
  if ((agenda.wanted & agenda.topics & Topics::of(Says::lends_input)) != 0)
    agenda.wanted |= Topics::of(Says::names) | Topics::of(Says::writes);
  return agenda;
}

}  // namespace

bool reads_call_graph(llvm::ArrayRef<FileSummary> files) { return agenda_of(files).asked != 0; }

void check_program(llvm::ArrayRef<FileSummary> files, Diagnostics& diagnostics) {
  const auto [topics, asked, wanted] = agenda_of(files);
  const bool has_waiting_errors = (topics & Topics::concurrent) != 0 && (topics & Topics::if_concurrent) != 0;
  if (asked == 0 && !has_waiting_errors) return;

  std::vector<StoredNode> nodes;
  for (const FileSummary& file : files) {
    for (ByteReader in(file.records); !in.rest().empty();) {
      const Record record = Record::read(in);
      if (record.topics != Topics::if_concurrent) {
        nodes.push_back({record, file.file});
      } else if (has_waiting_errors) {
        ByteReader contents(record.contents);
        const Diagnostic error = records::read_diagnostic(contents, *file.file);
        diagnostics.add(error.code, error.severity, {}, {}) = error;
      }
    }
  }
  if (asked != 0) Examiner(std::move(nodes), wanted, diagnostics).answer_all(asked);
}

}  // namespace dz::ties
