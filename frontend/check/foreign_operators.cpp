// C++ operators. Each is a function of all its operands, which are borrowed where it takes references.
#include "frontend/check/alignment.h"
#include "frontend/check/conversions.h"
#include "frontend/check/foreign.h"
#include "frontend/check/places.h"
#include "frontend/check/waiting.h"

namespace dz::check {
namespace {

using declare::Function;

// How well an operand suits a parameter. More is better, and 0 is not at all.
int suitability(Context& c, const Argument& operand, TypeId parameter, bool is_receiver) {
  const TypeId target = without_references(c, parameter);
  const bool writes = target != parameter && c.types[parameter].is_mut;
  if (operand.expr == ExprId::none) {
    if (writes || !could_be(c, operand.node, target)) return 0;
    return fallback_type(c, operand.node, TypeId::text) == target ? 3 : 1;
  }
  const bool is_own_temporary = is_receiver && access_of(c, operand.expr) == Access::temporary;
  if (writes && !is_writable(c, operand.expr) && !is_own_temporary) return 0;
  const TypeId given = c.type_of(operand.expr);
  if (given == target) return writes ? 4 : 3;
  if (target == parameter) return converts(c, operand.expr, target) ? 1 : 0;
  const bool is_base =
      c.types[target].kind == TypeKind::nominal && as_base(c.program, given, c.types[target].nominal()) == target;
  return !is_base ? 0 : writes ? 2 : 1;
}

int suitability(Context& c, llvm::ArrayRef<Argument> operands, const Function& function) {
  if (function.parameters.size() != operands.size()) return 0;
  int total = 0;
  for (const auto [operand, parameter] : llvm::zip(operands, function.parameters)) {
    const bool is_receiver = function.imported->form == foreign::Function::Form::method && &operand == operands.data();
    const int one = suitability(c, operand, parameter.type, is_receiver);
    if (one == 0) return 0;
    total += one;
  }
  return total;
}

ExprId pass_operand(Context& c, Argument& operand, TypeId parameter) {
  const ExprId value = checked(c, operand, without_references(c, parameter));
  if (!is_thin_reference(c, parameter)) return value;
  const bool is_mut = c.types[parameter].is_mut;
  return borrow(c, is_mut ? value : aligned(c, value), is_mut, c.span_of(value));
}

NameId operator_name(const Context& c, llvm::StringRef op) { return c.program.names.intern(("operator" + op).str()); }

}  // namespace

llvm::StringRef cpp_operator(BinaryOp op) { return op == BinaryOp::bit_xor ? "^" : spelling(op); }

std::optional<ExprId> call_imported_operator(Context& c, llvm::StringRef op, llvm::MutableArrayRef<Argument> operands,
                                             Span span) {
  if (!c.program.has_imports) return std::nullopt;
  const NameId name = operator_name(c, op);
  llvm::SmallSetVector<FunctionId, 8> functions;
  for (const Argument& operand : operands) {
    if (operand.expr != ExprId::none)
      functions.insert_range(imported_operators(c.program, name, c.type_of(operand.expr)));
  }
  llvm::SmallVector<FunctionId, 2> best;
  int best_suitability = 1;
  for (const FunctionId id : functions) {
    const int one = suitability(c, operands, c.program.functions[id]);
    if (one > best_suitability) best.clear();
    best_suitability = std::max(one, best_suitability);
    if (one == best_suitability) best.push_back(id);
  }
  if (best.empty()) return std::nullopt;
  if (best.size() > 1) {
    c.error(Code::AmbiguousCall, span, "more than one `{0}` takes these operands", name)
        .help("give the operands exact types, with a suffix or `as`");
    return c.invalid(span);
  }
  Candidate candidate{best.front(), {}};
  CallSite site{.span = span};
  for (const auto [operand, parameter] : llvm::zip(operands, c.program.functions[best.front()].parameters))
    site.arguments.push_back({.expr = pass_operand(c, operand, parameter.type)});
  return call_candidate(c, candidate, site);
}

TypeList numbers_before(const Context& c, BinaryOp op, TypeId right) {
  TypeList numbers;
  if (!c.program.has_imports) return numbers;
  for (const FunctionId id : imported_operators(c.program, operator_name(c, cpp_operator(op)), right)) {
    const TypeId left = without_references(c, c.program.functions[id].parameters.front().type);
    if (is_number(left) && !llvm::is_contained(numbers, left)) numbers.push_back(left);
  }
  return numbers;
}

}  // namespace dz::check
