// `dz fix` widens a function type where it is written, which leaves a method unlike the one that it implements.
#include "frontend/declare/declarer.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

bool are_alike_but_for_clauses(const Program& program, TypeId first, TypeId second) {
  if (first == second) return true;
  const Type& a = program.types[first];
  const Type& b = program.types[second];
  const auto form = [](const Type& type) {
    return std::tuple(type.kind, bool{type.is_mut}, bool{type.is_const}, bool{type.is_closure}, bool{type.is_fallible},
                      type.length, type.kind == TypeKind::function ? no_index : type.declaration);
  };
  return !a.args.empty() && form(a) == form(b) && std::ranges::equal(a.args, b.args, [&](TypeId x, TypeId y) {
    return are_alike_but_for_clauses(program, x, y);
  });
}

size_t count_paths(const Program& program, TypeId type) {
  size_t count = 0;
  any_part(program, type, [&](TypeId part) {
    if (program.types[part].kind != TypeKind::function) return false;
    const Clauses& clauses = program.clauses[program.types[part].clauses()];
    count += clauses.kills.size() + clauses.sends.size() + clauses.result_ties.size();
    return false;
  });
  return count;
}

// Those of the parameters, without the receiver, and then the result's.
llvm::SmallVector<std::pair<TypeId, Span>, 4> written_types(const Program& program, const Function& function) {
  const syntax::Tree& tree = program.trees[function.file];
  const syntax::Signature& signature = tree[tree.as<syntax::Function>(function.node).signature];
  llvm::SmallVector<std::pair<TypeId, Span>, 4> types;
  for (const auto [parameter, node] :
       llvm::zip(llvm::drop_begin(function.parameters, function.has_receiver ? 1 : 0), tree[signature.params])) {
    types.emplace_back(parameter.type, tree.span(tree.as<syntax::Param>(node).type));
  }
  if (signature.result != syntax::NodeId::none) types.emplace_back(function.result, tree.span(signature.result));
  return types;
}

}  // namespace

void suggest_same_clauses(const Program& program, const Function& given, const Function& wanted,
                          Diagnostic& diagnostic) {
  // The text of a type means the same only where the same names are in scope.
  if (given.module != wanted.module || given.imported != nullptr || wanted.imported != nullptr) return;
  const auto own = written_types(program, given);
  const auto others = written_types(program, wanted);
  for (const auto& [here, there] : llvm::zip(own, others)) {
    if (here.first == there.first || !are_alike_but_for_clauses(program, here.first, there.first)) continue;
    const bool is_wider_here = count_paths(program, here.first) > count_paths(program, there.first);
    const std::string text = program.sources.text_of((is_wider_here ? here : there).second).str();
    const Fix fix{"write `" + text + "` in both", true, {{(is_wider_here ? there : here).second, text}}};
    diagnostic.help(fix.title).suggest(fix);
    return;
  }
}

}  // namespace dz::declare
