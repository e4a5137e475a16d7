// Arguments with a type of their own go first, then the wanted result, then literals, then closures.
#include "frontend/check/inference.h"

#include "frontend/check/expressions.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/members.h"

namespace dz::check {
namespace {

const declare::Generic& generic_of(const Context& c, TypeId parameter) {
  return c.program.generics[c.types[parameter].generic()];
}

// The instance of the struct or trait `declared` that `actual` is, derives from or implements; else `actual`.
TypeId seen_as(const Context& c, const Type& declared, TypeId actual) {
  if (declared.kind == TypeKind::nominal) {
    const TypeId base = as_base(c.program, actual, declared.nominal());
    return base == TypeId::none ? actual : base;
  }
  if (declared.kind != TypeKind::trait) return actual;
  if (c.types[actual].kind == TypeKind::trait) {
    for (const TypeId bound : bounds_of(c.program, actual)) {
      if (c.types[bound].trait() == declared.trait()) return bound;
    }
    return actual;
  }
  const auto implementations = implementations_of(c.program, actual, declared.trait());
  return implementations.size() == 1 ? implementations.front().trait : actual;
}

// Descends through equal type constructors.
void match_exactly(const Context& c, Solution& solution, TypeId declared, TypeId actual) {
  const Type& pattern = c.types[declared];
  if (!pattern.has_parameter || pattern.kind == TypeKind::projection || actual == TypeId::never) return;
  if (pattern.kind == TypeKind::parameter) {
    TypeId& solved = solution.args[generic_of(c, declared).index];
    if (solved == TypeId::none && can_stand_for(c.program, generic_of(c, declared), actual)) solved = actual;
    return;
  }
  const Type& shape = c.types[seen_as(c, pattern, actual)];
  const bool is_alike = pattern.kind == shape.kind || (pattern.is_address() && shape.is_address());
  const bool is_same = pattern.kind == TypeKind::function || pattern.declaration == shape.declaration;
  if (!is_alike || !is_same || pattern.args.size() != shape.args.size()) return;
  for (size_t i = 0; i < shape.args.size(); ++i) match_exactly(c, solution, pattern.args[i], shape.args[i]);
}

void match_address(const Context& c, Solution& solution, TypeId declared, TypeId actual) {
  if (target_kind(c, declared) == TypeKind::slice) {
    actual = without_references(c, actual);
    if (c.types[actual].kind == TypeKind::array) {
      match_exactly(c, solution, slice_element(c, declared), c.types[actual].inner());
      return;
    }
  }
  if (is_ref_parameter(c.program, actual)) actual = ref_target(c.program, actual);
  // An argument that lacks its `&` still solves the parameter, so that the mismatch is what gets reported.
  const Type& shape = c.types[actual];
  match_exactly(c, solution, c.types[declared].inner(), shape.is_address() ? shape.inner() : actual);
}

class Solver {
 public:
  Solver(Context& c, Solution& solution, const Goal& goal)
      : c_(c), solution_(solution), goal_(goal), literals_(solution.args.size(), Waiting::diverging) {}

  bool solve(llvm::MutableArrayRef<Argument> arguments) {
    guess_from_wanted();
    for (Argument& argument : arguments) gather(argument);
    take_wanted();
    take_literals();
    for (const Pending& function : functions_) take_function(function);
    if (solution_.is_complete()) return !llvm::any_of(solution_.args, [&](TypeId arg) { return c_.is_poisoned(arg); });
    if (!saw_error_ && !c_.is_poisoned(goal_.wanted)) report_unsolved(arguments);
    return false;
  }

 private:
  struct Pending {
    NodeId node;
    TypeId declared;
  };

  void guess_from_wanted() {
    if (goal_.wanted == TypeId::none || goal_.wanted == TypeId::void_) return;
    Solution guess = solution_;
    TypeId wanted = goal_.wanted;
    if (is_optional(c_, wanted) && !is_optional(c_, goal_.result)) wanted = c_.types[wanted].inner();
    guess.match(c_, goal_.result, wanted);
    // A handle of a trait is made from one of the value's own type.
    for (TypeId& arg : guess.args) {
      if (arg != TypeId::none && !is_sized(c_.program, arg)) arg = TypeId::none;
    }
    guessed_ = std::move(guess.args);
  }

  // What an argument would have to be if the result is to be what is wanted, or none.
  TypeId hint_for(TypeId declared) const {
    if (guessed_.empty()) return TypeId::none;
    Solution guess = solution_;
    for (size_t i = 0; i < guessed_.size(); ++i) {
      if (guess.args[i] == TypeId::none) guess.args[i] = guessed_[i];
    }
    if (guess.is_open(c_, declared)) return TypeId::none;
    const TypeId hint = guess.apply(c_, declared);
    return c_.is_poisoned(hint) ? TypeId::none : hint;
  }

  void match(TypeId declared, ExprId expr) {
    saw_error_ |= c_.is_poisoned(expr);
    if (c_.is_poisoned(expr)) return;
    const ExprId reference = c_.types[declared].is_address() ? indexed_reference(c_, expr) : ExprId::none;
    solution_.match(c_, declared, seen_type(c_, reference == ExprId::none ? expr : reference));
  }

  void gather(Argument& argument) {
    if (!solution_.is_open(c_, argument.declared)) return;
    if (argument.expr != ExprId::none ||
        (!is_group(c_, argument.node) && waiting_of(c_, argument.node) == Waiting::no)) {
      match(argument.declared, checked(c_, argument, hint_for(argument.declared)));
    } else {
      gather(argument.node, argument.declared);
    }
  }

  void gather(NodeId node, TypeId declared) {
    if (!solution_.is_open(c_, declared)) return;
    node = without_parens(c_.tree, node);
    const bool has_parts = is_group(c_, node);
    if (has_parts && gather_parts(node, without_optionals(c_, declared))) return;
    const Waiting waiting = waiting_of(c_, node);
    if (waiting == Waiting::no) {
      match(declared, check_early(c_, node, hint_for(declared)));
    } else if (has_parts) {
      groups_.push_back({node, declared});
    } else if (waiting == Waiting::function) {
      functions_.push_back({node, declared});
    } else if (const TypeId target = literal_target(c_, declared); c_.types[target].kind == TypeKind::parameter) {
      Waiting& strongest = literals_[generic_of(c_, target).index];
      strongest = std::min(strongest, waiting);
    }
  }

  // False if `declared` has not the shape of the group.
  bool gather_parts(NodeId node, TypeId declared) {
    const Type& pattern = c_.types[declared];
    const bool is_view = target_kind(c_, declared) == TypeKind::slice;
    if (const auto borrowed = c_.tree.try_as<syntax::Borrow>(node)) {
      if (!pattern.is_address()) return false;
      gather(borrowed->operand, is_view ? declared : pattern.inner());
    } else if (const auto tuple = c_.tree.try_as<syntax::Tuple>(node)) {
      if (pattern.kind != TypeKind::tuple || pattern.args.size() != tuple->elements.size) return false;
      for (const auto [part, type] : llvm::zip(c_.tree[tuple->elements], pattern.args)) gather(part, type);
    } else {
      if (!is_view && pattern.kind != TypeKind::array) return false;
      const TypeId element = is_view ? slice_element(c_, declared) : pattern.inner();
      for (const NodeId part : c_.tree[c_.tree.as<syntax::Array>(node).elements]) gather(part, element);
    }
    return true;
  }

  void take_wanted() {
    for (size_t i = 0; i < guessed_.size(); ++i) {
      const TypeId guess = guessed_[i];
      if (solution_.args[i] != TypeId::none || guess == TypeId::none) continue;
      if (is_untyped_number(literals_[i]) && !is_number(guess)) continue;
      if (!takes_views(i) && is_view(c_.program, guess)) continue;
      solution_.args[i] = guess;
    }
  }

  bool takes_views(size_t index) const { return c_.program.generics[solution_.generics[index]].is_view; }

  void take_literals() {
    for (size_t i = 0; i < literals_.size(); ++i) {
      TypeId& arg = solution_.args[i];
      if (arg != TypeId::none) continue;
      if (literals_[i] == Waiting::floating) arg = TypeId::f64;
      if (literals_[i] == Waiting::integer) arg = TypeId::i32;
      if (literals_[i] == Waiting::text) arg = takes_views(i) ? TypeId::text : TypeId::const_text;
    }
    for (const Pending& group : std::exchange(groups_, {})) {
      if (!solution_.is_open(c_, group.declared)) continue;
      const TypeId target = literal_target(c_, group.declared);
      const bool is_view = c_.types[target].kind == TypeKind::parameter && generic_of(c_, target).is_view;
      const TypeId type = fallback_type(c_, group.node, is_view ? TypeId::text : TypeId::const_text);
      saw_error_ |= c_.is_poisoned(type);
      if (type != TypeId::none) solution_.match(c_, group.declared, type);
    }
  }

  // The function type `declared` with `never` for each part that is still open, or none.
  TypeId known_signature(TypeId declared) const {
    const Type& pattern = c_.types[declared];
    if (pattern.kind != TypeKind::function) return TypeId::none;
    TypeList parts;
    const TypeId unknown = saw_error_ ? TypeId::error : TypeId::never;
    for (const TypeId part : pattern.args) {
      parts.push_back(solution_.is_open(c_, part) ? unknown : solution_.apply(c_, part));
    }
    return c_.types.function(llvm::ArrayRef(parts).drop_back(), parts.back(), pattern.is_fallible, pattern.is_closure,
                             pattern.clauses());
  }

  void take_function(const Pending& function) {
    if (!solution_.is_open(c_, function.declared)) return;
    const TypeId declared = without_optionals(c_, function.declared);
    const TypeId signature = known_signature(declared);
    if (!c_.tree.is<syntax::Closure>(function.node)) {
      match(declared, check_early(c_, function.node, signature));
      return;
    }
    const auto solve_result = [&](Argument& returned) { return result_from(returned, c_.types[declared].result()); };
    const ExprId closure = check_closure(c_, function.node, signature, solve_result);
    c_.checked_early[function.node] = closure;
    match(declared, closure);
  }

  // A closure's first `return` is matched like an argument.
  TypeId result_from(Argument& returned, TypeId declared) {
    returned.declared = declared;
    Solver inner(c_, solution_, goal_);
    inner.gather(returned);
    inner.take_literals();
    if (!solution_.is_open(c_, declared)) return solution_.apply(c_, declared);
    return seen_type(c_, checked(c_, returned, TypeId::none));
  }

  void report_unsolved(llvm::ArrayRef<Argument> arguments) const {
    // An argument of the wrong shape is the better thing to report.
    for (const Argument& argument : arguments) {
      if (argument.expr == ExprId::none || c_.type_of(argument.expr) == TypeId::never) continue;
      if (!solution_.is_open(c_, argument.declared) || c_.types[argument.declared].kind == TypeKind::projection)
        continue;
      c_.error(Code::TypeMismatch, c_.span_of(argument.expr), "expected `{0}`, found `{1}`", argument.declared,
               c_.type_of(argument.expr));
      return;
    }
    const size_t open = llvm::find(solution_.args, TypeId::none) - solution_.args.begin();
    const declare::Generic& generic = c_.program.generics[solution_.generics[open]];
    c_.error(Code::TypeArguments, goal_.span, "cannot infer the type argument `{0}` of `{1}`", generic.name, goal_.name)
        .label(c_.words("nothing here says what `{0}` is", generic.name))
        .help("write the type arguments, or the type that the result should have");
  }

  Context& c_;
  Solution& solution_;
  const Goal& goal_;
  TypeList guessed_;                        // from the wanted type alone; empty if there is none
  llvm::SmallVector<Waiting, 4> literals_;  // for each parameter, the strongest literal that waits on it
  llvm::SmallVector<Pending, 2> groups_;    // given for a bare parameter
  llvm::SmallVector<Pending, 2> functions_;
  bool saw_error_ = false;
};

}  // namespace

Arguments arguments_from(const Context& c, syntax::NodeList nodes) {
  Arguments arguments;
  for (const NodeId node : c.tree[nodes]) {
    if (const auto named = c.tree.try_as<syntax::Named>(node)) {
      arguments.push_back({.node = named->value, .name = named->name});
    } else if (const auto spread = c.tree.try_as<syntax::Spread>(node)) {
      arguments.push_back({.node = spread->value, .is_spread = true});
    } else {
      arguments.push_back({.node = node});
    }
  }
  return arguments;
}

ExprId checked(Context& c, Argument& argument, TypeId wanted) {
  if (argument.expr == ExprId::none) argument.expr = check_expr(c, argument.node, wanted);
  return argument.expr;
}

void abandon(Context& c, llvm::MutableArrayRef<Argument> arguments) {
  for (Argument& argument : arguments) checked(c, argument, TypeId::error);
}

bool Solution::is_open(const Context& c, TypeId declared) const {
  const Type& shape = c.types[declared];
  if (!shape.has_parameter || args.empty()) return false;
  if (shape.kind == TypeKind::parameter) return args[generic_of(c, declared).index] == TypeId::none;
  return llvm::any_of(shape.args, [&](TypeId part) { return is_open(c, part); });
}

TypeId Solution::apply(const Context& c, TypeId declared) const {
  return args.empty() ? declared : substitute(c.program, declared, args);
}

void Solution::match(const Context& c, TypeId declared, TypeId actual) {
  const Type& pattern = c.types[declared];
  if (!pattern.has_parameter || args.empty()) return;
  if (pattern.is_address()) {
    match_address(c, *this, declared, actual);
    return;
  }
  const TypeId target = without_references(c, actual);
  if (pattern.kind == TypeKind::optional && !is_optional(c, target)) {
    match(c, pattern.inner(), actual);
    return;
  }
  const bool keeps_reference = pattern.kind == TypeKind::parameter && generic_of(c, declared).is_view;
  match_exactly(c, *this, declared, keeps_reference ? actual : target);
}

Solution open_solution(llvm::ArrayRef<GenericId> generics, llvm::ArrayRef<TypeId> known) {
  Solution solution{generics, TypeList(known)};
  solution.args.resize(generics.size(), TypeId::none);
  return solution;
}

bool infer(Context& c, Solution& solution, llvm::MutableArrayRef<Argument> arguments, const Goal& goal) {
  if (!Solver(c, solution, goal).solve(arguments)) return false;
  const auto* nothing = llvm::find(solution.args, TypeId::void_);
  if (nothing == solution.args.end()) return true;
  const NameId name = c.program.generics[solution.generics[nothing - solution.args.begin()]].name;
  c.error(Code::TypeMismatch, goal.span, "the type argument `{0}` of `{1}` would be `void`", name, goal.name)
      .note("a type argument must be a type that has values");
  return false;
}

}  // namespace dz::check
