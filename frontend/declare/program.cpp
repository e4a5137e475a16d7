// The outline of this stage.
#include "frontend/declare/program.h"

#include "frontend/declare/declarer.h"
#include "frontend/declare/persistence.h"

namespace dz::declare {

Program::Program(const Sources& sources, const ProgramInput& input, Names& names, const Trees& trees)
    : sources(sources), input(input), names(names), trees(trees), tables(std::make_unique<Tables>()) {}

Program::~Program() = default;

bool declare(Program& program, Diagnostics& diagnostics) {
  Declarer declarer{program, *program.tables, diagnostics};
  collect_declarations(declarer);
  if (!find_lang_items(declarer)) return false;
  declare_libraries(declarer);
  list_namespaces(declarer);
  resolve_imports(declarer);

  program.tables->declarer = &declarer;
  resolve_generics_and_traits(declarer);
  resolve_bases(declarer);
  resolve_impl_heads(declarer);
  resolve_aliases(declarer);
  resolve_fields_and_variants(declarer);
  resolve_signatures(declarer);
  resolve_constants_and_statics(declarer);
  check_inheritance(declarer);
  check_containment(declarer);

  program.tables->declarer = nullptr;
  program.tables->types_complete = true;
  check_sizes(declarer);
  check_packed_structs(declarer);
  find_synchronised_statics(declarer);
  run_type_checks(declarer);
  check_impls(declarer);
  resolve_ties(declarer);
  check_persistence(declarer);
  check_interfaces(declarer);
  return true;
}

void Declarer::once(Pending& part, llvm::function_ref<void(const Site&)> resolve) {
  if (part.progress != Progress::waiting) return;
  part.progress = Progress::running;
  const Site here = site(part.scope);
  if (part.node != syntax::NodeId::none && may_nest(here.tree().span(part.node))) {
    ++nested_requests;
    resolve(here);
    --nested_requests;
  }
  part.progress = Progress::done;
}

bool Declarer::may_nest(Span span) {
  if (nested_requests < max_nested_requests) return true;
  diagnostics.error(Code::NestingTooDeep, span, "the types in more than {0} declarations each wait for the next",
                    max_nested_requests);
  return false;
}

InitializerId Declarer::add_initializer(Initializer::Of of, ScopeId scope, syntax::NodeId node, TypeId type) {
  return program.initializers.add(
      {.of = of, .file = tables.scopes[scope].file, .node = node, .scope = scope, .type = type});
}

}  // namespace dz::declare
