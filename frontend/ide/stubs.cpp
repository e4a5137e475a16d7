#include "frontend/ide/stubs.h"

#include <llvm/ADT/DenseSet.h>

#include <set>

#include "frontend/declare/type_queries.h"
#include "frontend/declare/visible.h"
#include "frontend/expand/placing.h"
#include "frontend/ide/describe.h"
#include "frontend/ide/occurrences.h"
#include "frontend/syntax/children.h"

namespace dz::ide {
namespace {

using namespace declare;
using syntax::NodeId;

// How code in `scope` writes what the trait's own module calls `name`.
std::string spelt_from(const LiveProgram& live, ScopeId scope, const Occurrence& name) {
  const Program& program = live.program();
  std::string bare = live.sources().text_of(name.span).str();
  const Declaration* declaration = declaration_of(program, name.symbol);
  if (declaration == nullptr || declaration->name == NameId::empty || bare != program.names[declaration->name] ||
      live.sources().text_of({name.span.begin - 1, name.span.begin}) == ":" ||
      symbol_of(program, scope, find_name(program, scope, declaration->name), declaration->name) == name.symbol) {
    return bare;
  }
  for (const DependencyInput& dependency : program.input.modules[scope_of(program, scope).module].dependencies) {
    if (dependency.module == declaration->module) return dependency.key + "::" + bare;
  }
  return bare;
}

// The trait's own words, with the impl's arguments for its type parameters.
std::string head_for(const LiveProgram& live, const Impl& impl, FunctionId id) {
  const Program& program = live.program();
  const Function& method = program.functions[id];
  const syntax::Tree& tree = program.trees[method.file];
  Span rest = method.span.to(signature_of(tree, method.node)->span);
  if (rest.end < method.span.end || expand::is_template_code(tree, method.span) ||
      expand::is_template_code(tree, {rest.end - 1, rest.end})) {
    return spell_function(live, id);
  }
  const Trait& trait = program.traits[method.trait];
  std::string head = method.is_unsafe ? "unsafe fn " : "fn ";
  for (const Occurrence& name :
       find_occurrences(live, method.file, [&](Span span) { return contains(span, method.span); }).all) {
    if (name.is_declaration || !contains(rest, name.span)) continue;
    const size_t own = name.symbol.kind != Symbol::Kind::generic
                           ? 0
                           : llvm::find(trait.generics, name.symbol.id<GenericId>()) - trait.generics.begin();
    const bool is_argument = own != 0 && own <= program.types[impl.trait].args.size();
    head.append(live.sources().text_of({rest.begin, name.span.begin}));
    head +=
        is_argument ? type_name(program, program.types[impl.trait].args[own - 1]) : spelt_from(live, impl.scope, name);
    rest.begin = name.span.end;
  }
  return on_one_line(head.append(live.sources().text_of(rest)));
}

}  // namespace

std::vector<MissingMember> missing_members(const LiveProgram& live, ImplId id) {
  const Program& program = live.program();
  const Impl& impl = program.impls[id];
  if (program.types[impl.trait].kind != TypeKind::trait) return {};
  const Trait& trait = program.traits[program.types[impl.trait].trait()];
  const syntax::Tree& tree = program.trees[impl.file];
  llvm::DenseSet<NameId> written;
  for (const NodeId member : tree[members_of(tree, impl.node)]) written.insert(declared_name(tree, member).id);

  std::vector<MissingMember> missing;
  for (const AssociatedTypeId each : trait.associated_types) {
    const NameId name = program.associated_types[each].name;
    if (name == NameId::none || written.contains(name)) continue;
    missing.push_back({program.names[name].str(), "type " + program.names[name].str() + " =", false});
  }
  for (const FunctionId each : trait.methods) {
    const Function& method = program.functions[each];
    if (written.contains(method.name)) continue;
    missing.push_back({program.names[method.name].str(), head_for(live, impl, each), true, !method.has_body});
  }
  return missing;
}

std::vector<uint32_t> missing_variants(const Program& program, const syntax::Tree& tree, NodeId node, TypeId subject) {
  const Nominal* nominal = subject == TypeId::none ? nullptr : nominal_of(program, subject);
  if (nominal == nullptr) return {};
  llvm::DenseSet<NameId> named;
  for (const NodeId arm : tree[tree.as<syntax::Switch>(node).cases]) {
    if (!tree.is<syntax::Case>(arm)) continue;
    for (NodeId label : tree[tree.as<syntax::Case>(arm).labels]) {
      if (const auto with_payload = tree.try_as<syntax::PayloadLabel>(label)) label = with_payload->variant;
      if (const auto dot = tree.try_as<syntax::DotName>(label)) named.insert(dot->name.id);
      if (const auto path = tree.try_as<syntax::Path>(label))
        named.insert(tree.expansions.plain(tree[path->segments].back().name.id));
    }
  }
  // The enumerators of C may share a value, which only one label can have.
  std::set<uint64_t> covered;
  for (const Variant& variant : nominal->variants) {
    if (named.contains(variant.name)) covered.insert(variant.value);
  }
  std::vector<uint32_t> missing;
  for (const auto [index, variant] : llvm::enumerate(nominal->variants)) {
    if (variant.name != NameId::none && covered.insert(variant.value).second) missing.push_back(index);
  }
  return missing;
}

}  // namespace dz::ide
