#include "frontend/ties/summarise.h"

#include "frontend/declare/type_queries.h"
#include "frontend/records/findings.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/effects.h"
#include "frontend/ties/operands.h"
#include "frontend/ties/tangles.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;

bool is_global(const Places& places, PlaceId place) { return places.root_kind(place) >= Step::Kind::static_; }

// Whether something that the view points into could be freed without touching its root.
bool is_inner(const Places& places, const Origin& origin) {
  return origin.points() && (origin.is_wide() || places[origin.place].anchor_depth != 0);
}

Hash key_of(std::initializer_list<uint64_t> words) {
  return hash_of({reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(uint64_t)}) >> 1U;
}

}  // namespace

bool names_statics(const Analysis& a, FrameId frame, PlaceId place) {
  const declare::Static& variable =
      a.program.statics[static_cast<declare::StaticId>(a.places()[a.places()[place].root].step.label)];
  if (variable.enclosing != declare::FunctionId::none) return false;  // no signature can name it
  if (frame != FrameId::body) return true;
  return !a.is_implicit() && !is_entry(a.program, a.body.function);
}

Summariser::Summariser(Analysis& a, const SourceFile& file, llvm::ArrayRef<Hash> names)
    : a_(a), file_(file), names_(names), closures_name_(combined(every_closure, names.empty() ? 0 : names.front())) {
  callees_.reserve(a.trace.ops.size());
  for (const Op& op : a.trace.ops) {
    add_safe_point(callees_.add(callees_of(a, op)));

    if (op.result == ValueId::none || !a.facts.holds_closure(a.trace.values[op.result].type)) continue;
    const TypeId type = a.trace.values[op.result].type;
    const bool is_stored = op.kind == Do::read && (a.function == nullptr || a.function->module != ModuleId::std);
    if (is_stored) add_closures_in(a.facts, type, stored_closures_);
    if (is_stored || op.kind == Do::input || op.kind == Do::call) add_closures_in(a.facts, type, foreign_closures_);
  }
  add_function_values();
  has_closures_ = a.trace.frames.size() > 1 || !closure_callees_.empty();
}

// Such a call stands for a node of its own. A fact in `std` would make every program read its call graph.
void Summariser::add_safe_point(OpId id) {
  const Op& op = a_.trace.ops[id];
  const auto call = op.kind == Do::call ? a_.body[op.expr].node.try_as<hir::Call>() : std::nullopt;
  if (!call || !a_.facts.is_safe_point(call->callee.function)) return;
  const Hash name = combined(closures_name_, index_of(id));
  Node node;
  node.facts.push_back({.span = in_file(a_.span_of(op)), .kind = Fact::Kind::reloads});
  summary_.add(node, name);
  callees_[id] = {{.target = name, .types = {}}};
}

bool Summariser::runs_closures(OpId id) const {
  const Op& op = a_.trace.ops[id];
  return (has_closures_ || !foreign_closures_.empty()) &&
         llvm::is_contained({Do::call, Do::pass, Do::drop, Do::format}, op.kind) &&
         llvm::any_of(a_.trace.operands(op), [&](ValueId value) {
           return value != ValueId::none && a_.facts.holds_closure(a_.trace.values[value].type);
         });
}

Span Summariser::in_file(Span span) const {
  return span.valid() ? Span{span.begin - file_.base() + 1, span.end - file_.base() + 1} : span;
}

Run<StoredStep> Summariser::store_path(Node& node, PlaceId place) const {
  Run<StoredStep> path{static_cast<uint32_t>(node.steps.size()), 0};
  if (place == PlaceId::none) return path;
  for (const PlaceId id : a_.places().path_to(place)) {
    const Place& at = a_.places()[id];
    Step step = at.step.kind == Step::Kind::element ? element_step() : at.step;
    if (step.kind == Step::Kind::field)
      step.label = static_cast<uint32_t>(hash_of(a_.program.names[static_cast<NameId>(step.label)]));
    if (step.kind == Step::Kind::static_)
      step.label =
          static_cast<uint32_t>(name_of(a_.program, a_.program.statics[static_cast<declare::StaticId>(step.label)]));
    node.steps.push_back(
        {step.offset, step.label, step.kind, step.key, at.contents.has_leaves, at.contents.holds_address});
    ++path.size;
  }
  return path;
}

void Summariser::add_fact(FrameId frame, Fact fact, PlaceId place) {
  if (!seen_
           .insert(key_of({frame == FrameId::body, static_cast<uint64_t>(fact.kind), fact.manner, fact.first,
                           fact.second, index_of(place)}))
           .second)
    return;
  Node& node = draft_of(frame).node;
  fact.path = store_path(node, place);
  fact.span = in_file(fact.span);
  node.facts.push_back(fact);
}

void Summariser::add_question(OpId id, Question question, PlaceId place) {
  const Op& op = a_.trace.ops[id];
  Callees callees = callees_[id];
  if (runs_closures(id) && foreign_closures_.empty()) {
    callees.push_back({.target = closures_name_, .types = {any_type}});
  } else if (runs_closures(id)) {
    for (const ValueId value : a_.trace.operands(op)) {
      if (value != ValueId::none) add_closures_in(a_.facts, a_.trace.values[value].type, callees);
    }
  }
  ask(callees, op.kind == Do::call ? op.expr : ExprId::none, question, place);
}

// All questions are the body's, and their uses are stored first and moved behind its own at the end.
void Summariser::ask(const Callees& callees, ExprId called, Question question, PlaceId place) {
  Hash identity = key_of({static_cast<uint64_t>(question.kind), question.manner, question.first, question.second,
                          index_of(place), question.span.begin});
  for (const Callee& callee : callees)
    identity = key_of({identity, callee.target, callee.types.empty() ? 0 : callee.types.back(), callee.types.size()});
  if ((callees.empty() && question.kind != Question::Kind::tangle) || !seen_.insert(identity).second) return;

  Node& node = body_.node;
  question.uses = {static_cast<uint32_t>(node.uses.size()), static_cast<uint32_t>(callees.size())};
  for (const Callee& callee : callees) store_use(node, callee);
  question.path = store_path(node, place);
  for (Span* span : {&question.span, &question.cause, &question.made}) *span = in_file(*span);
  const auto call = called != ExprId::none ? a_.body[called].node.try_as<hir::Call>() : std::nullopt;
  const auto holds_handle = [&](ExprId argument) {
    return argument != ExprId::none && a_.facts.reaches_counted_handle(a_.body[argument].type);
  };
  question.passes_handle = !call || llvm::any_of(arguments_of(a_.program, a_.body, called), holds_handle);
  question.is_of_std = !call || a_.program.functions[call->callee.function].module == ModuleId::std;
  node.questions.push_back(question);
}

void Summariser::add_forward(OpId op, uint32_t argument, uint32_t parameter) {
  if (callees_[op].empty()) return;
  draft_of(a_.trace.ops[op].frame)
      .forwards.push_back({op, {0, static_cast<uint16_t>(argument), static_cast<uint16_t>(parameter)}});
}

void Summariser::add_if_concurrent(const Diagnostic& diagnostic) {
  std::string contents;
  ByteWriter out(contents);
  records::write_diagnostic(out, diagnostic, file_);
  Record::write(summary_.records, Topics::if_concurrent, {}, contents);
  summary_.topics |= Topics::if_concurrent;
}

void Summariser::add_view_across(OpId op, ValueId value, llvm::ArrayRef<Origin> origins, Span use) {
  if (!runs_other_code(op)) return;
  for (const Origin& origin : origins) {
    const Step::Kind root = a_.places().root_kind(origin.place);
    if (root != Step::Kind::static_ && (root != Step::Kind::shared || !is_inner(a_.places(), origin))) continue;
    const Span made = where_made(a_, value, [&](const Origin& each) { return each.place == origin.place; });
    add_question(op,
                 {.span = use,
                  .cause = a_.span_of(a_.trace.ops[op]),
                  .made = made,
                  .kind = Question::Kind::view_across,
                  .manner = static_cast<uint8_t>(origin.fit)},
                 origin.place);
  }
}

void Summariser::add_statics_named(const Op& address) {
  for (const declare::StaticId id : a_.statics_at(address.expr)) {
    add_fact(address.frame, {.span = a_.span_of(address), .kind = Fact::Kind::names}, a_.memory.static_root(id));
    if (a_.facts.reaches_counted_handle(a_.program.statics[id].type))
      add_fact(address.frame, {.kind = Fact::Kind::names_handles});
    if (a_.facts.keeps_handles_per_thread(id))
      add_fact(address.frame, {.span = a_.span_of(address), .kind = Fact::Kind::keeps_handles});
  }
}

void Summariser::add_global_kills(OpId id) {
  const Op& op = a_.trace.ops[id];
  const Span span = a_.span_of(op);
  for (const Kill& kill : a_.kills(id)) {
    if (kill.role >= Kill::Role::local || !is_global(a_.places(), kill.place)) continue;
    const auto extent = static_cast<uint8_t>(kill.extent);
    if (a_.places().root_kind(kill.place) == Step::Kind::shared || !names_statics(a_, op.frame, kill.place)) {
      add_fact(op.frame, {.span = span, .kind = Fact::Kind::kills, .manner = extent}, kill.place);
    }
    if (kill.argument != no_index && llvm::is_contained({Do::call, Do::format, Do::drop, Do::pass}, op.kind)) {
      const ExprId argument =
          op.kind == Do::call ? arguments_of(a_.program, a_.body, op.expr)[kill.argument] : ExprId::none;
      add_question(id,
                   {.span = argument == ExprId::none ? span : a_.body[argument].span,
                    .kind = Question::Kind::killed_argument,
                    .manner = extent},
                   kill.place);
    }
  }
}

// What an operation is given stays in use while it runs other code.
void Summariser::add_global_arguments(OpId id) {
  const Op& op = a_.trace.ops[id];
  for (const ValueId value : a_.trace.operands(op)) {
    for (const Origin& origin : a_.reach(value)) {
      if (!origin.points()) continue;
      const Op& maker = a_.trace.ops[a_.trace.values[value].op];
      if (is_global(a_.places(), origin.place)) {
        const bool is_in_place = op.kind == Do::call && maker.expr != ExprId::none;
        add_question(id,
                     {.span = a_.span_of(is_in_place ? maker : op),
                      .cause = a_.span_of(op),
                      .kind = Question::Kind::argument,
                      .manner = static_cast<uint8_t>(origin.fit)},
                     origin.place);
      }
      const auto call = op.kind == Do::call ? a_.body[op.expr].node.try_as<hir::Call>() : std::nullopt;
      const bool is_unseen = !call || a_.program.functions[call->callee.function].module == ModuleId::std;
      if (a_.places().root_kind(origin.place) == Step::Kind::input && (is_unseen || is_inner(a_.places(), origin)))
        draft_of(op.frame).node.holds_inner_views = true;
    }
  }
}

void Summariser::add_views_held(FrameId frame) {
  const auto kills_input = [&](const Kill& kill) {
    return kill.ends_views() && a_.places().root_kind(kill.place) == Step::Kind::input;
  };
  // A `Formatter` that it is lent may write to a `String`.
  const TypeId lent_formatter =
      a_.program.types.reference(a_.program.nominals[a_.program.lang.formatter].self_type, true);
  const bool has_input_kill =
      llvm::any_of(a_.interfaces[FrameId::body].parameters,
                   [&](const Argument& it) { return it.type == lent_formatter; }) ||
      llvm::any_of(a_.trace.ops.ids(), [&](OpId op) { return llvm::any_of(a_.kills(op), kills_input); });
  for (const OpId id : a_.trace.ops.ids()) {
    const Op& op = a_.trace.ops[id];
    const bool is_kept = op.kind == Do::store || op.kind == Do::walk;
    const bool is_passed = op.kind == Do::call || op.kind == Do::format;
    const bool may_wait = llvm::is_contained({Do::address, Do::derive, Do::use, Do::write}, op.kind);
    if ((op.frame == FrameId::body) != (frame == FrameId::body) || (!is_kept && !is_passed && !may_wait)) continue;
    for (const ValueId value : a_.trace.operands(op)) {
      const bool is_given_at_once =
          !is_kept && value != ValueId::none && index_of(a_.trace.values[value].op) + 1 == index_of(id);
      if (may_wait && is_given_at_once) continue;
      for (const Origin& origin : a_.trace.origins(value)) {
        if (!is_inner(a_.places(), origin)) continue;
        const Step::Kind root = a_.places().root_kind(origin.place);
        if (root == Step::Kind::input && !is_given_at_once) draft_of(frame).node.holds_inner_views = true;
        if (root == Step::Kind::shared && has_input_kill) {
          add_fact(frame,
                   {.span = a_.span_of(op), .kind = Fact::Kind::holds, .manner = static_cast<uint8_t>(origin.fit)},
                   origin.place);
        }
      }
    }
  }
}

// The name of a view struct is kept as a root that nothing else has.
void Summariser::add_tangles(OpId id) {
  const Op& op = a_.trace.ops[id];
  if (const declare::Nominal* nominal = tangled_struct(a_, op)) {
    const PlaceId name = a_.memory.child(
        PlaceId::none, {.kind = Step::Kind::built, .label = static_cast<uint32_t>(name_of(a_.program, *nominal))},
        TypeId::void_);
    add_question(id, {.span = a_.span_of(op), .kind = Question::Kind::tangle}, name);
  }
}

void Summariser::add_kills_through(OpId id) {
  const Op& op = a_.trace.ops[id];
  for_each_struct_killed_through(a_, id, [&](const declare::Nominal& nominal) {
    const PlaceId name = a_.memory.child(
        PlaceId::none, {.kind = Step::Kind::built, .label = static_cast<uint32_t>(name_of(a_.program, nominal))},
        TypeId::void_);
    add_fact(op.frame, {.span = a_.span_of(op), .kind = Fact::Kind::kills_through}, name);
  });
}

// The callers of a closure are not asked to keep its arguments apart.
void Summariser::ask_about_overlaps(const Callees& callees, const hir::Expr& closure) {
  const llvm::ArrayRef<TypeId> parameters = a_.program.types[closure.type].parameters().take_front(UINT8_MAX);
  for (const auto [second, later] : llvm::enumerate(parameters)) {
    for (const auto [first, earlier] : llvm::enumerate(parameters.take_front(second))) {
      if ((!a_.facts.lends(earlier) && !a_.facts.lends(later)) || !a_.facts.could_nest(earlier, later)) continue;
      ask(callees, ExprId::none,
          {.span = closure.span,
           .kind = Question::Kind::overlap,
           .first = static_cast<uint8_t>(first),
           .second = static_cast<uint8_t>(second)},
          PlaceId::none);
    }
  }
}

void Summariser::add_function_values() {
  if (a_.function != nullptr && a_.function->module == ModuleId::std) return;
  llvm::SmallDenseSet<ExprId, 4> passed_as_closures;
  for (const hir::Expr& expr : a_.body.exprs) {
    const auto conversion = expr.node.try_as<hir::Convert>();
    if (!conversion || conversion->step != hir::Convert::Step::to_closure) continue;
    Callees callees;
    if (const auto named = a_.body[conversion->value].node.try_as<hir::FunctionValue>()) {
      add_function(a_.program, a_.body, named->callee, callees);
      passed_as_closures.insert(conversion->value);
    } else {
      callees.push_back(
          {.target = name_of_values(a_.program.types[expr.type].parameters().size()), .types = {any_type}});
    }
    ask_about_overlaps(callees, expr);
    llvm::append_range(closure_callees_, callees);
  }
  for (const ExprId id : a_.body.exprs.ids()) {
    const auto named = a_.body[id].node.try_as<hir::FunctionValue>();
    if (!named || passed_as_closures.contains(id)) continue;
    Callees callees;
    add_function(a_.program, a_.body, named->callee, callees);
    const size_t parameters = a_.program.types[a_.body[id].type].parameters().size();
    Node node;
    for (const Callee& callee : callees) {
      const uint32_t use = store_use(node, callee);
      for (size_t index = 0; index < parameters; ++index)
        node.forwards.push_back({use, static_cast<uint16_t>(index), static_cast<uint16_t>(index)});
    }
    node.own_uses = node.uses.size();
    summary_.add(node, name_of_values(parameters));
  }
}

void Summariser::store_own_uses(FrameId frame, const Callees& extra) {
  Draft& draft = draft_of(frame);
  Node& node = draft.node;
  const std::vector<Use> of_questions = std::exchange(node.uses, {});
  llvm::SmallDenseMap<Hash, uint32_t, 16> stored;
  const auto store = [&](const Callee& callee) {
    const Hash types =
        hash_of({reinterpret_cast<const char*>(callee.types.data()), callee.types.size() * sizeof(Hash)});
    const auto [entry, is_new] = stored.try_emplace(key_of({callee.target, types, callee.is_generic}), 0);
    if (is_new) entry->second = store_use(node, callee);
    return entry->second;
  };
  for (const Callee& callee : extra) store(callee);
  for (const OpId id : a_.trace.ops.ids()) {
    if ((a_.trace.ops[id].frame == FrameId::body) != (frame == FrameId::body)) continue;
    for (const Callee& callee : callees_[id]) store(callee);
  }
  // Each call's forwards are told apart by a use of their own.
  OpId last = OpId::none;
  for (auto [op, forward] : draft.forwards) {
    if (std::exchange(last, op) != op) store_use(node, callees_[op].front());
    forward.use = node.uses.size() - 1;
    node.forwards.push_back(forward);
  }
  node.own_uses = node.uses.size();
  for (Question& question : node.questions) question.uses.first += node.own_uses;
  llvm::append_range(node.uses, of_questions);
}

llvm::SmallVector<Hash, 4> Summariser::names_of_closures() const {
  llvm::SmallVector<Hash, 4> names{closures_name_, every_closure};
  for (const hir::Expr& expr : a_.body.exprs) {
    if (!a_.program.types[expr.type].is_closure || !(expr.node.is<hir::Closure>() || expr.node.is<hir::Convert>()))
      continue;
    const Hash name = name_of_closures(a_.program, expr.type);
    // The generic ones of `std` never leave it.
    if (name == generic_closures && a_.function != nullptr && a_.function->module == ModuleId::std) continue;
    if (!llvm::is_contained(names, name)) names.push_back(name);
  }
  return names;
}

Summary Summariser::finish(bool has_errors) && {
  for (const OpId id : a_.trace.ops.ids()) {
    const Op& op = a_.trace.ops[id];
    if (op.kind == Do::address) add_statics_named(op);
    // A constant that is referred to is built once, so its handles are shared as a static's are.
    if (op.kind == Do::make && a_.body[op.expr].node.is<hir::ConstUse>() &&
        a_.facts.reaches_counted_handle(a_.body[op.expr].type))
      add_fact(op.frame, {.kind = Fact::Kind::names_handles});
    if (!a_.kills(id).empty()) {
      add_global_kills(id);
      add_kills_through(id);
    }
    if (op.kind != Do::address && runs_other_code(id)) add_global_arguments(id);
    if (!has_errors) add_tangles(id);
  }
  add_views_held(FrameId::body);
  Callees own;
  if (has_closures_) {
    add_views_held(static_cast<FrameId>(1));
    // A closure may run those that it captures or is given.
    llvm::append_range(closure_callees_, foreign_closures_);
    store_own_uses(static_cast<FrameId>(1), closure_callees_);
    summary_.add(closures_.node, names_of_closures());
    own.push_back({.target = closures_name_, .types = {}, .is_generic = true});
  }
  llvm::append_range(own, stored_closures_);
  if (a_.function != nullptr && a_.function->is_constructor)
    add_special(a_.program, Special::make, a_.function->result, own);
  store_own_uses(FrameId::body, own);
  summary_.add(body_.node, names_);
  return std::move(summary_);
}

}  // namespace dz::ties
