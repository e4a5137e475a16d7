#include "frontend/check/threads.h"

#include <llvm/ADT/MapVector.h>

#include "frontend/check/expressions.h"
#include "frontend/check/places.h"
#include "frontend/check/shapes.h"
#include "frontend/declare/clause_rules.h"
#include "frontend/declare/crossing.h"

namespace dz::check {
namespace {

// What a place or a view is got from in one step, or none.
ExprId source_of(const Context& c, ExprId expr) {
  const hir::Node& node = c.body[expr].node;
  switch (node.kind()) {
    case hir::Kind::field: return node.as<hir::Field>().base;
    case hir::Kind::base_part: return node.as<hir::BasePart>().derived;
    case hir::Kind::element: return node.as<hir::Element>().base;
    case hir::Kind::borrow: return node.as<hir::Borrow>().place;
    case hir::Kind::convert: return node.as<hir::Convert>().value;
    case hir::Kind::cut: return node.as<hir::Cut>().base;
    case hir::Kind::deref: return node.as<hir::Deref>().address;
    case hir::Kind::or_: return node.as<hir::Or>().subject;
    case hir::Kind::call: {
      const auto call = node.as<hir::Call>();
      const TraitId trait = c.program.functions[call.callee.function].trait;
      const bool is_bracket = trait == c.program.lang.index || trait == c.program.lang.slice;
      return is_bracket ? c.body.operands[call.operands].front().value : ExprId::none;
    }
    default: return ExprId::none;
  }
}

// `subject` starts the message: "this argument".
bool require_crossing(const Context& c, TypeId type, TraitId trait, Span span, llvm::StringRef subject) {
  if (c.is_poisoned(type) || crosses(c.program, type, trait)) return true;
  // What a reference needs of its target is the clearer thing to say.
  const bool names_target = is_reference(c, type) && !crosses(c.program, c.types[type].inner(),
                                                              c.types[type].is_mut ? trait : c.program.lang.share);
  if (names_target && !c.types[type].is_mut) trait = c.program.lang.share;
  Diagnostic& diagnostic = c.error(Code::BoundNotMet, span, "{0} cannot go to another thread", subject)
                               .label(c.words("`{0}` is not `{1}`", names_target ? c.types[type].inner() : type,
                                              c.program.traits[trait].name));
  explain_not_crossing(diagnostic, c.program, type, trait);
  return false;
}

// The closure that a value is sure to be: one written here, or the one that an immutable local started as.
std::optional<hir::Closure> known_closure(const Context& c, ExprId value) {
  while (c.kind_of(value) == hir::Kind::convert) value = source_of(c, value);
  const auto use = c.try_as<hir::LocalUse>(value);
  if (!use) return c.try_as<hir::Closure>(value);
  const ExprId initial = c.closure_locals.lookup_or(use->local, ExprId::none);
  return initial == ExprId::none ? std::nullopt : c.try_as<hir::Closure>(initial);
}

// A closure's captures count as arguments. One that it could write must be fit for both ways of passing.
void require_crossing_captures(const Context& c, hir::Closure closure, Span span) {
  llvm::SmallSetVector<LocalId, 8> captures(llvm::from_range, c.body.local_lists[closure.captures]);
  for (size_t next = 0; next < captures.size(); ++next) {
    const hir::Local& local = c.body.locals[captures[next]];
    if (const auto inner = c.closure_locals.find(captures[next]); inner != c.closure_locals.end()) {
      captures.insert_range(c.body.local_lists[c.try_as<hir::Closure>(inner->second)->captures]);
      continue;
    }
    const std::string subject = c.words("this closure captures `{0}`, which", local.name);
    if (!require_crossing(c, local.type, c.program.lang.share, span, subject)) return;
    const bool may_be_written = local.is_mut || can_write_through(c.program, local.type);
    if (may_be_written && !require_crossing(c, local.type, c.program.lang.send, span, subject)) return;
  }
}

// `value` is none for a parameter that takes its default.
void require_passable(const Context& c, ExprId value, TypeId type, Span span, bool is_spawn) {
  if (c.is_poisoned(type)) return;
  if (is_spawn && is_view(c.program, type)) {
    c.error(Code::BoundNotMet, span, "`spawn!` takes no view, since the thread could outlive what it views")
        .label(c.words("this is passed as `{0}`", type))
        .help(type == TypeId::text ? "pass a `String`, or a `const &str`"
                                   : "pass a value that owns its data, or use `join!`, which waits");
  } else if (is_spawn && holds_counted(c.program, type)) {
    c.error(Code::BoundNotMet, span, "`spawn!` takes no value that holds an `Rc` or a `Weak`")
        .label(c.words("this is `{0}`", type))
        .help("share the value through a static `Mutex`, or send copies through a `Channel`");
  } else if (const auto closure = value == ExprId::none ? std::nullopt : known_closure(c, value)) {
    require_crossing_captures(c, *closure, span);
  } else {
    // A plain function that is given as a closure captures nothing.
    const auto conversion = value == ExprId::none ? std::nullopt : c.try_as<hir::Convert>(value);
    if (conversion && conversion->step == hir::Convert::Step::to_closure) type = c.type_of(conversion->value);
    require_crossing(c, type, c.program.lang.send, span,
                     value == ExprId::none ? "a default argument" : "this argument");
  }
}

void require_passable(const Context& c, ExprId value, bool is_spawn) {
  require_passable(c, value, c.type_of(value), c.span_of(value), is_spawn);
}

void require_passable_operands(const Context& c, hir::Call call, Span span, bool is_spawn) {
  const declare::Function& function = c.program.functions[call.callee.function];
  const llvm::ArrayRef<hir::Operand> operands = c.body.operands[call.operands];
  for (const hir::Operand& operand : operands) require_passable(c, operand.value, is_spawn);
  if (operands.size() == function.parameters.size()) return;
  for (const auto [slot, parameter] : llvm::enumerate(function.parameters)) {
    if (llvm::any_of(operands, [&](const hir::Operand& operand) { return operand.slot == slot; })) continue;
    const TypeId type = substitute(c.program, parameter.type, c.body.type_lists[call.callee.type_args]);
    require_passable(c, ExprId::none, type, span, is_spawn);
  }
}

ExprId check_concurrent_call(Context& c, NodeId node, llvm::StringRef macro, bool is_spawn) {
  const Span span = c.tree.span(node);
  const bool is_call = c.tree.is<syntax::Call>(without_parens(c.tree, node));
  ExprId call = is_call ? check_expr(c, node, TypeId::void_) : ExprId::none;
  if (!is_call) check_unusable(c, node);
  if (is_call && c.is_poisoned(call)) return call;
  if (is_call && c.kind_of(call) == hir::Kind::convert) call = source_of(c, call);  // its result is not used

  if (const auto direct = is_call ? c.try_as<hir::Call>(call) : std::nullopt) {
    require_passable_operands(c, *direct, span, is_spawn);
  } else if (const auto through_value = is_call ? c.try_as<hir::CallValue>(call) : std::nullopt) {
    require_passable(c, through_value->function, is_spawn);
    for (const ExprId argument : c.body.expr_lists[through_value->arguments]) require_passable(c, argument, is_spawn);
  } else {
    c.error(Code::NotCallable, span, "`{0}` takes only calls of functions and methods", macro)
        .help(c.words("put this in a function, and write `{0}(function(arguments))`", macro));
    return c.invalid(span);
  }
  return call;
}

// For each use of a local in `first` onwards, the outermost field that is read from it, or else the use itself.
llvm::MapVector<ExprId, ExprId> parts_used(const Context& c, uint32_t first, uint32_t first_local) {
  llvm::MapVector<ExprId, ExprId> parts;
  llvm::DenseMap<ExprId, ExprId> use_of;  // for each place on the way from a use
  for (uint32_t index = first; index < c.body.exprs.size(); ++index) {
    const ExprId expr{index};
    const hir::Kind kind = c.kind_of(expr);
    if (kind == hir::Kind::local_use && index_of(c.try_as<hir::LocalUse>(expr)->local) < first_local) {
      use_of[expr] = parts[expr] = expr;
    } else if (llvm::is_contained({hir::Kind::field, hir::Kind::base_part, hir::Kind::deref, hir::Kind::convert},
                                  kind)) {
      const ExprId use = use_of.lookup_or(source_of(c, expr), ExprId::none);
      if (use == ExprId::none) continue;
      use_of[expr] = use;
      if (kind == hir::Kind::field) parts[use] = expr;
    }
  }
  return parts;
}

}  // namespace

Pass::Pass(Context& c)
    : c_(c),
      first_expr_(c.body.exprs.size()),
      outer_pass_local_(std::exchange(c.first_pass_local, c.body.locals.size())) {
  Frame frame{.of = c.frame.of,
              .result = c.frame.result,
              .is_fallible = c.frame.is_fallible,
              .in_defer = c.frame.in_defer,
              .in_pass = true,
              .first_loop = c.frame.first_loop,
              .first_local = c.first_pass_local,
              .captures = {}};
  outer_frame_ = std::exchange(c.frame, std::move(frame));
  c.body.is_concurrent = true;
}

Pass::~Pass() {
  const Frame frame = std::exchange(c_.frame, std::move(outer_frame_));
  c_.first_pass_local = outer_pass_local_;
  c_.frame.capture_all(frame.captures.getArrayRef());
}

void Pass::finish(hir::LoopId loop) {
  c_.body.pass_captures[loop] = c_.body.local_lists.add(c_.frame.captures.getArrayRef());
  const TraitId share = c_.program.lang.share;
  llvm::SmallDenseSet<LocalId, 8> settled;
  for (const LocalId local : c_.frame.captures) {
    if (crosses(c_.program, c_.body.locals[local].type, share)) settled.insert(local);
  }
  if (settled.size() == c_.frame.captures.size()) return;

  // The fields that the body does not reach need not be `Share`.
  for (const auto [use, part] : parts_used(c_, first_expr_, c_.first_pass_local)) {
    const LocalId local = c_.try_as<hir::LocalUse>(use)->local;
    if (settled.contains(local)) continue;
    if (const auto closure = known_closure(c_, use)) {
      require_crossing_captures(c_, *closure, c_.span_of(use));
      settled.insert(local);
    } else if (!require_crossing(c_, c_.type_of(part), share, c_.span_of(part),
                                 quoted(c_, part) + " is from outside a parallel loop, and")) {
      settled.insert(local);
    }
  }
}

void require_crossing_items(const Context& c, TypeId item, bool are_written, Span span) {
  require_crossing(c, are_written ? item : without_mut(c, item), c.program.lang.send, span, "the items of this loop");
}

bool report_outside_pass(const Context& c, ExprId expr, llvm::StringRef action) {
  if (c.first_pass_local == 0) return false;
  ExprId root = expr;
  while (source_of(c, root) != ExprId::none) root = source_of(c, root);
  const auto use = c.try_as<hir::LocalUse>(root);
  if (!use || index_of(use->local) >= c.first_pass_local) return false;
  c.error(Code::WriteInParallelLoop, c.span_of(expr), "cannot {0} {1} in a parallel loop", action, quoted(c, expr))
      .label("other passes run at the same time")
      .also(c.body.locals[use->local].span, "declared outside the loop, so it is read-only there")
      .help("write only the loop's own element, or keep what the passes share in an `Atomic` or a `Mutex`");
  return true;
}

void report_jump_out_of_pass(const Context& c, Span span, llvm::StringRef keyword) {
  c.error(Code::JumpOutOfParallelLoop, span, "`{0}` cannot leave a parallel loop", keyword)
      .note("its passes run in no fixed order, so none can stop the others")
      .help("end this pass with `continue`, and record the outcome in an `Atomic`");
}

bool check_hidden_value(const Context& c, ExprId handle, TypeId to) {
  if (!hides_counted(c.program, c.type_of(handle), to)) return true;
  c.error(Code::BoundNotMet, c.span_of(handle), "`{0}` may go to another thread, so it cannot hold an `Rc` or a `Weak`",
          to)
      .label(c.words("`{0}` holds one", c.types[c.type_of(handle)].inner()));
  return false;
}

ExprId check_thread_call(Context& c, NodeId node) {
  const auto written = c.tree.as<syntax::ThreadCall>(node);
  const Span span = c.tree.span(node);
  const llvm::StringRef macro = written.is_spawn ? "spawn!" : "join!";
  c.body.is_concurrent = true;
  llvm::SmallVector<ExprId, 4> calls;
  for (const NodeId call : c.tree[written.calls])
    calls.push_back(check_concurrent_call(c, call, macro, written.is_spawn));
  if (written.is_spawn ? calls.size() != 1 : calls.empty()) {
    c.error(Code::ArgumentCount, span, "`{0}` takes {1} call, but is given {2}", macro,
            written.is_spawn ? "one" : "at least one", calls.size());
    return c.invalid(span);
  }
  if (written.is_spawn)
    return c.add(hir::Spawn{calls.front()}, c.program.nominals[c.program.lang.thread].self_type, span);
  return c.add(hir::Join{c.body.expr_lists.add(calls)}, TypeId::void_, span);
}

}  // namespace dz::check
