#include "frontend/ties/clause_edits.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/lookup.h"

namespace dz::ties {
namespace {

using declare::TiePath;

std::optional<std::string> static_text(const Program& program, const WrittenSignature& signature,
                                       declare::StaticId id) {
  const declare::ScopeId scope = signature.scope;
  const declare::Static& variable = program.statics[id];
  std::string name = program.names[variable.name].str();
  const declare::Entity found = find_name(program, scope, variable.name);
  const bool is_hidden = llvm::is_contained(signature.parameter_names, variable.name);
  if (!is_hidden && found.kind == declare::Entity::Kind::static_ && found.static_id() == id) return name;
  if (variable.visibility != declare::Visibility::public_) return std::nullopt;
  for (const DependencyInput& dependency : program.input.modules[scope_of(program, scope).module].dependencies) {
    if (dependency.module == variable.module) return dependency.key + "::" + name;
  }
  return std::nullopt;
}

// From the end of what comes before the first clause to the end of the last.
std::optional<Span> clauses_span(const Program& program, const WrittenSignature& signature) {
  const syntax::Tree& tree = program.trees[scope_of(program, signature.scope).file];
  const syntax::Signature& written = *signature.syntax;
  uint32_t first = written.span.end;
  for (const syntax::NodeList entries : {written.result_ties, written.kills, written.sends}) {
    if (!entries.empty()) first = std::min(first, tree.span(tree[entries].front()).begin);
  }
  if (first == written.span.end) return Span{first, first};
  if (first < written.span.begin) return std::nullopt;
  llvm::StringRef before = program.sources.text_of({written.span.begin, first}).rtrim(" \t\n(");
  if (!before.consume_back("in") && !before.consume_back("kills") && !before.consume_back("sends")) return std::nullopt;
  return Span{written.span.begin + static_cast<uint32_t>(before.rtrim().size()), written.span.end};
}

}  // namespace

WrittenSignature written_signature(const Program& program, const declare::Function& function) {
  const syntax::Tree& tree = program.trees[function.file];
  const syntax::SignatureId id = function.is_constructor ? tree.as<syntax::Constructor>(function.node).signature
                                                         : tree.as<syntax::Function>(function.node).signature;
  return {function.scope, &tree[id],
          llvm::map_to_vector<4>(function.parameters, std::mem_fn(&declare::Parameter::name))};
}

WrittenSignature written_signature(const Program& program, declare::ScopeId scope, syntax::NodeId function_type) {
  const syntax::Tree& tree = program.trees[scope_of(program, scope).file];
  const syntax::Signature& signature = tree[tree.as<syntax::FunctionType>(function_type).signature];
  const auto name_of = [&](syntax::NodeId parameter) { return tree.as<syntax::Param>(parameter).name.id; };
  return {scope, &signature, llvm::map_to_vector<4>(tree[signature.params], name_of), true};
}

std::optional<std::string> path_text(const Program& program, const WrittenSignature& signature, const TiePath& path) {
  std::optional<std::string> root;
  if (path.static_root != declare::StaticId::none) {
    root = static_text(program, signature, path.static_root);
  } else if (const NameId name = signature.parameter_names[path.parameter];
             name != NameId::none && name != NameId::discard) {
    root = program.names[name].str();
  }
  return root ? std::optional(*root + steps_text(program, path.steps)) : std::nullopt;
}

std::optional<Fix> rewrite_clauses(const Program& program, const WrittenSignature& signature,
                                   const declare::Clauses& clauses) {
  const std::optional<Span> span = clauses_span(program, signature);
  bool is_spelled = span.has_value();
  const auto spell = [&](const TiePath& path) {
    const std::optional<std::string> text = path_text(program, signature, path);
    is_spelled &= text.has_value();
    return text.value_or("");
  };
  llvm::SmallVector<std::string, 3> parts;
  const auto add = [&](llvm::StringRef keyword, const auto& entries, bool needs_parentheses) {
    if (entries.empty()) return;
    const std::string list = llvm::join(entries, ", ");
    parts.push_back(llvm::formatv(needs_parentheses && entries.size() > 1 ? "{0} ({1})" : "{0} {1}", keyword, list));
  };
  add("in", llvm::map_to_vector(clauses.result_ties, spell), true);
  add("kills", llvm::map_to_vector(clauses.kills, spell), signature.is_of_type);
  add("sends",
      llvm::map_to_vector(clauses.sends,
                          [&](const auto& send) { return spell(send.first) + " to " + spell(send.second); }),
      signature.is_of_type);
  if (!is_spelled) return std::nullopt;

  const std::string text = llvm::join(parts, " ");
  const llvm::StringRef old = program.sources.text_of(*span);
  const llvm::StringRef gap = old.empty() ? " " : old.take_while(llvm::isSpace);
  // After a result that is a function type, a clause would be that type's.
  const syntax::Tree& tree = program.trees[scope_of(program, signature.scope).file];
  const syntax::NodeId result = signature.syntax->result;
  const bool is_ambiguous =
      result != syntax::NodeId::none && tree.is<syntax::FunctionType>(result) && tree.span(result).end == span->begin;
  return Fix{.title = text.empty() ? "remove the clause" : "declare `" + text + "`",
             .certain = !old.contains('/') && !is_ambiguous,
             .edits = {{*span, text.empty() ? "" : (gap.empty() ? " " : gap.str()) + text}}};
}

}  // namespace dz::ties
