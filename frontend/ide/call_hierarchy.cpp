// Who calls a function, and what it calls. Taking a function as a value counts as a call.
#include <llvm/ADT/MapVector.h>

#include "frontend/ide/occurrences.h"
#include "frontend/ide/queries.h"

namespace dz::ide {
namespace {

using declare::FunctionId;

Symbol symbol_of(FunctionId function) { return Symbol::of(Symbol::Kind::function, function); }

bool is_call(const LiveProgram& live, const Occurrence& name) {
  return name.function != FunctionId::none && name.inside != FunctionId::none &&
         live.program().functions[name.function].span != name.span;
}

std::vector<Calls> grouped(const LiveProgram& live, llvm::ArrayRef<Occurrence> calls, FunctionId Occurrence::* other) {
  llvm::MapVector<FunctionId, std::vector<Span>> by_function;
  for (const Occurrence& call : calls) by_function[call.*other].push_back(call.span);
  std::vector<Calls> groups;
  for (auto& [function, names] : by_function)
    groups.push_back({heading_of(live, symbol_of(function)), std::move(names)});
  return groups;
}

}  // namespace

std::optional<Heading> callable_at(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name || name->function == FunctionId::none) return std::nullopt;
  return heading_of(live, symbol_of(name->function));
}

// A call of a trait's method, or of a `virtual` one, may reach any version of it.
std::vector<Calls> incoming_calls(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name || name->function == FunctionId::none) return {};
  const Symbol family = family_of(live.program(), symbol_of(name->function));
  std::vector<Occurrence> calls = find_alike(live, *name);
  std::erase_if(calls, [&](const Occurrence& each) {
    if (!is_call(live, each)) return true;
    const bool may_reach = symbol_of(each.function) == family || symbol_of(name->function) == family;
    return each.function != name->function &&
           (!may_reach || family_of(live.program(), symbol_of(each.function)) != family);
  });
  return grouped(live, calls, &Occurrence::inside);
}

std::vector<Calls> outgoing_calls(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name || name->function == FunctionId::none) return {};
  const declare::Function& caller = live.program().functions[name->function];
  if (caller.imported != nullptr) return {};
  std::vector<Occurrence> calls =
      find_occurrences(live, caller.file, [&](Span span) { return contains(span, caller.span); }).all;
  std::erase_if(calls, [&](const Occurrence& each) { return !is_call(live, each) || each.inside != name->function; });
  return grouped(live, calls, &Occurrence::function);
}

}  // namespace dz::ide
