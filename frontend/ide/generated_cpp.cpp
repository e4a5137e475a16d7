// The C++ of one function, from the emitter that a build uses.
#include <llvm/ADT/SetVector.h>

#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/draft.h"
#include "frontend/ide/occurrences.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"

namespace dz::ide {
namespace {

using declare::FunctionId;
using declare::TypeId;
using Instances = llvm::SmallSetVector<TypeId, 4>;  // each the tuple of its type arguments

void add_instance(const declare::Program& program, const hir::Body& caller, hir::Callee callee, FunctionId wanted,
                  Instances& found) {
  const declare::Function& function = program.functions[wanted];
  declare::TypeList args(caller.type_lists[callee.type_args]);
  if (args.empty() || program.types[program.types.tuple(args)].has_parameter) return;
  if (callee.function == function.implements) {
    const size_t of_trait = args.size() - function.own_generics;
    const TypeId trait = program.types.trait(program.functions[callee.function].trait,
                                             llvm::ArrayRef(args).take_front(of_trait).drop_front());
    std::optional<declare::ImplMatch> match = find_impl(program, args.front(), trait);
    if (!match || match->impl != function.impl) return;
    llvm::append_range(match->args, llvm::drop_begin(args, of_trait));
    found.insert(program.types.tuple(match->args));
  } else if (callee.function == wanted) {
    found.insert(program.types.tuple(args));
  }
}

// Those that code with no type parameters of its own asks for by name.
Instances instances_of(const LiveProgram& live, const check::Bodies& bodies, FunctionId id) {
  const declare::Program& program = live.program();
  Instances found;
  llvm::DenseSet<FunctionId> seen;
  for (const Occurrence& name : find_words(live, program.names[program.functions[id].name]).all) {
    if (name.inside == FunctionId::none || !program.functions[name.inside].has_body || !seen.insert(name.inside).second)
      continue;
    const hir::Body& caller = bodies[name.inside];
    for (const hir::Expr& expr : caller.exprs) {
      if (const auto call = expr.node.try_as<hir::Call>(); call && call->dispatch != hir::Call::Dispatch::object) {
        add_instance(program, caller, call->callee, id, found);
      }
      if (const auto value = expr.node.try_as<hir::FunctionValue>())
        add_instance(program, caller, value->callee, id, found);
    }
  }
  return found;
}

}  // namespace

llvm::Expected<std::string> generated_cpp(const LiveProgram& live, uint32_t position) {
  const declare::Program& program = live.program();
  const FileId file = live.sources().file_id_of({position, position});
  const FunctionId id = FileMap(live, file).inside(nodes_at(live.trees()[file], position)).function;
  if (id == FunctionId::none || !program.functions[id].has_body) {
    return llvm::createStringError("the cursor is not in a function that has a body");
  }
  const declare::Function& function = program.functions[id];
  const check::Bodies bodies(program);
  std::vector<lower::Item> items;
  if (function.generics.empty()) {
    items.push_back(lower::Item::of(program, lower::ItemKind::function, id));
  } else {
    for (const TypeId args : instances_of(live, bodies, id))
      items.push_back({lower::ItemKind::function, index_of(id), args});
  }
  if (items.empty()) {
    return llvm::createStringError("`" + program.names[function.name] +
                                   "` is generic, and no code calls it with types of its own");
  }

  emit::Options options;
  options.line_directives = false;
  if (function.is_test || function.is_bench)
    options.entry = function.is_test ? emit::Entry::tests : emit::Entry::benchmarks;
  const emit::Emission emission(program, bodies, options);
  emit::Speller speller(emission);
  std::string text;
  for (const lower::Item item : items)
    text += (text.empty() ? "" : "\n") + write_draft(speller, item, nullptr).definition;
  return text;
}

}  // namespace dz::ide
