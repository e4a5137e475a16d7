// A callee was checked with its parameters taken as separate places. The caller makes that true.
#include "frontend/declare/type_queries.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

struct Passed {
  ExprId expr;  // none for a default
  ValueId value;
  Origins reach;
  TypeId declared;
  uint32_t parameter;  // `no_index` for the function that is called, or what a macro formats
};

class CallChecker {
 public:
  CallChecker(Analysis& a, OpId id, Diagnostics& diagnostics)
      : a_(a), program_(a.program), op_(a.trace.ops[id]), kills_(a.kills(id)), diagnostics_(diagnostics) {}

  void check() {
    op_.kind == Op::Kind::call ? gather_call() : gather_format();
    for (const Passed& passed : passed_) {
      for (const Kill& kill : kills_) {
        if (kill.ends_views() && !is_excused(passed, kill) && report_if_reached(passed, kill)) return;
      }
    }
  }

 private:
  void gather_call() {
    contract_ = contract_of_call(program_, a_.body, op_.expr);
    arguments_ = a_.arguments(op_);
    const llvm::ArrayRef<ValueId> operands = a_.trace.operands(op_);
    for (const auto [index, expr] : llvm::enumerate(arguments_of(program_, a_.body, op_.expr))) {
      const Argument& argument = arguments_[index];
      Origins reach = argument.origins;
      if (argument.version != nullptr) {
        Origins held = *argument.version;
        a_.memory.close_over_cells(held);
        llvm::append_range(reach, held);
      } else {
        a_.memory.close_over_cells(reach);
      }
      const TypeId declared =
          contract_.function != nullptr ? contract_.function->parameters[index].type : argument.type;
      passed_.push_back({expr, operands[2 * index], std::move(reach), declared, static_cast<uint32_t>(index)});
    }
    if (const auto indirect = a_.body[op_.expr].node.try_as<hir::CallValue>())
      add_other(indirect->function, operands.back());
  }

  void gather_format() {
    const auto pieces = a_.body.pieces[a_.body[op_.expr].node.as<hir::Format>().pieces];
    for (const auto [piece, value] : llvm::zip(pieces, a_.trace.operands(op_).drop_front(2)))
      add_other(piece.argument, value);
  }

  void add_other(ExprId expr, ValueId value) {
    passed_.push_back({expr, value, a_.reach(value), TypeId::void_, no_index});
  }

  bool lies_within(const Passed& passed, const Kill& kill) const {
    return llvm::any_of(passed.reach, [&](const Origin& origin) {
      return !origin.is_shadow && ends(a_.places(), kill, origin) && !points_at_owner(origin, kill, passed);
    });
  }

  // A parameter that is `in` a place is known to the callee to end with it, and to change it.
  bool is_excused(const Passed& passed, const Kill& kill) {
    if (passed.parameter == no_index) return false;
    return llvm::any_of(contract_.clauses->parameter_ties, [&](const auto& tie) {
      const auto& [lodger, host] = tie;
      const bool is_host = host.static_root == declare::StaticId::none && host.parameter == passed.parameter;
      if (lodger != passed.parameter && (!is_host || lodger != kill.argument || lies_within(passed, kill)))
        return false;
      return llvm::any_of(tied_places(a_.memory, contract_, host, arguments_),
                          [&](const Origin& place) { return ends(a_.places(), kill, place); });
    });
  }

  bool holds_killed_handle(const Passed& passed, const Kill& kill) const {
    if (a_.places().root_kind(kill.place) != Step::Kind::shared || passed.parameter == kill.argument ||
        !a_.facts.reaches_counted_handle(passed.declared)) {
      return false;
    }
    return a_.facts.reaches(passed.declared, true, [&](TypeId type) {
      if (!a_.facts.is_counted_handle(type) || is_opaque(program_, program_.types[type].inner())) return false;
      return a_.places().overlap(a_.memory.shared_root(program_.types[type].inner()), kill.place);
    });
  }

  // A struct's fields are kept apart where it is made. A tuple's are not.
  bool is_tuple(const Passed& passed) const {
    TypeId type = a_.trace.values[passed.value].type;
    if (program_.types[type].is_address()) type = program_.types[type].inner();
    return program_.types[type].kind == TypeKind::tuple;
  }

  bool report_if_reached(const Passed& passed, const Kill& kill) {
    const bool is_named = passed.parameter == kill.argument && kill.argument != no_index;
    for (const Origin& origin : passed.reach) {
      if (!undermines(a_.places(), kill, origin)) continue;
      // What the path goes through is spared. Another view in the same argument is not.
      if (is_named && (passed.value == ValueId::none || a_.is_spared(passed.value, origin, op_, kill) ||
                       (!origin.is_mut && !is_tuple(passed) && !ends(a_.places(), kill, origin))))
        continue;
      if (origin.is_shadow && passed.expr == ExprId::none) continue;
      const bool is_closure = passed.expr != ExprId::none && program_.types[a_.body[passed.expr].type].is_closure;
      report(passed, kill, ends(a_.places(), kill, origin) && !is_closure && !points_at_owner(origin, kill, passed),
             is_closure);
      return true;
    }
    if (!holds_killed_handle(passed, kill)) return false;
    report(passed, kill, false, false).note("the values of all `Rc`s and `Weak`s of one type are a single place");
    return true;
  }

  // The very reference that the kill is made through is no view into what dies, however little is known of it.
  bool points_at_owner(const Origin& origin, const Kill& kill, const Passed& passed) const {
    return passed.value != ValueId::none && origin.is_wide() && a_.is_spared(passed.value, origin, op_, kill);
  }

  Diagnostic& report(const Passed& passed, const Kill& kill, bool is_view_into, bool is_closure) {
    const Span span = a_.body[passed.expr != ExprId::none ? passed.expr : op_.expr].span;
    const std::string text = short_text(program_, a_.body, passed.expr);
    const std::string subject = is_closure ? "this closure" : text.empty() ? "this argument" : "`" + text + "`";
    Diagnostic& diagnostic =
        is_view_into
            ? diagnostics_.error(Code::DeadView, span, "{0} is a view into memory that the call kills", subject)
            : diagnostics_.error(Code::ArgumentsOverlap, span, "{0} reaches memory that the call kills", subject);
    diagnostic.label(is_closure ? "it captures that memory, or its owner" : "the callee may use this after the kill");
    const ExprId named =
        op_.kind == Op::Kind::call && kill.argument != no_index ? passed_[kill.argument].expr : ExprId::none;
    diagnostic.also(a_.body[named != ExprId::none ? named : op_.expr].span, describe_kill(a_, op_, kill));
    return diagnostic.help(is_closure ? "copy what the closure needs into locals first, and capture those"
                                      : "pass a copy, or an index that is looked up after the change");
  }

  Analysis& a_;
  const Program& program_;
  const Op& op_;
  llvm::ArrayRef<Kill> kills_;
  Diagnostics& diagnostics_;
  Contract contract_{};
  Arguments arguments_;
  llvm::SmallVector<Passed, 4> passed_;
};

}  // namespace

void check_arguments(Analysis& a, Diagnostics& diagnostics) {
  for (const OpId id : a.trace.ops.ids()) {
    const Op::Kind kind = a.trace.ops[id].kind;
    if ((kind == Op::Kind::call || kind == Op::Kind::format) &&
        llvm::any_of(a.kills(id), std::mem_fn(&Kill::ends_views))) {
      CallChecker(a, id, diagnostics).check();
    }
  }
}

}  // namespace dz::ties
