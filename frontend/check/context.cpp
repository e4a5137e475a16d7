#include "frontend/check/context.h"

namespace dz::check {

Context::Context(const Program& program, declare::ScopeId scope, Diagnostics& diagnostics)
    : program(program),
      types(program.types),
      tree(program.trees[scope_of(program, scope).file]),
      diagnostics(diagnostics),
      scope(scope) {}

std::string Context::shown(TypeId type) const { return type_name(program, type); }
std::string Context::shown(NameId name) const { return program.names[name].str(); }
std::string Context::shown(llvm::StringRef text) { return text.str(); }
std::string Context::shown(uint64_t number) { return std::to_string(number); }

void require_unsafe(const Context& c, Span span, llvm::StringRef operation) {
  if (c.in_unsafe) return;
  c.error(Code::NeedsUnsafe, span, "{0} needs `unsafe`", operation).help("wrap it in `unsafe { ... }`");
}

std::string counted(size_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

}  // namespace dz::check
