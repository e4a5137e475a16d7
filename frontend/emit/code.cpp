#include "frontend/emit/code.h"

namespace dz::emit {

Code& Code::settle() {
  if (pending == Pending::none) return *this;
  const char* const op = std::exchange(pending, Pending::none) == Pending::deref ? "*" : "&";
  text = precedence > Precedence::prefix ? concat({op, "(", text, ")"}) : concat({op, text});
  precedence = Precedence::prefix;
  return *this;
}

std::string Code::within(Precedence limit) && {
  return settle().precedence > limit ? concat({"(", text, ")"}) : std::move(text);
}

Code deref(Code pointer) {
  const bool cancels = pointer.pending == Code::Pending::address;
  if (!cancels) {
    pointer.settle();
    pointer.read = effect::reads_memory;
  }
  pointer.pending = cancels ? Code::Pending::none : Code::Pending::deref;
  pointer.names_type = false;
  return pointer;
}

Code address(Code place) {
  place.pending = place.pending == Code::Pending::deref ? Code::Pending::none : Code::Pending::address;
  return place;
}

Code member(Code base, llvm::StringRef name) {
  const bool arrow = base.pending == Code::Pending::deref;
  base.pending = Code::Pending::none;
  Code result{.text = {}, .effects = base.effects, .read = base.read};
  result.text = std::move(base).within(Precedence::postfix);
  append(result.text, {arrow ? "->" : ".", name});
  return result;
}

Code wrapped(llvm::StringRef function, llvm::StringRef type, Code code) {
  const Effects effects = code.effects;
  return {concat({function, "<", type, ">(", std::move(code).str(), ")"}), effects};
}

}  // namespace dz::emit
