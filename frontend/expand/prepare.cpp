// The first step for a file: its `#if`s and its macro declarations.
#include <llvm/ADT/DenseSet.h>

#include "frontend/expand/expand.h"

namespace dz::expand {
namespace {

using namespace syntax;

void note_template_words(const Definition& macro, llvm::DenseSet<NameId>& seen, std::vector<NameId>& words) {
  static constexpr TokenSet before_other_names{TokenKind::dollar, TokenKind::dot, TokenKind::colon_colon};
  for (const uint32_t index : llvm::seq(macro.template_tokens.first, macro.template_tokens.end)) {
    const Token& token = macro.tokens.tokens[index];
    if (token.kind != TokenKind::name || before_other_names.contains(macro.tokens.tokens[index - 1].kind)) continue;
    if (const auto word = static_cast<NameId>(token.value); seen.insert(word).second) words.push_back(word);
  }
}

void read_macros(PreparedFile& file, const Surroundings& around, Diagnostics& diagnostics) {
  Tree& tree = file.tree;
  llvm::SmallVector<NodeId, 8> module_level;
  llvm::DenseSet<NameId> seen;
  for (const Unexpanded& listed : file.pending) {
    if (!tree.is<Macro>(listed.node)) continue;
    Definition macro = read_definition(tree, file.tokens, listed, around, diagnostics);
    note_template_words(macro, seen, tree.expansions.template_words);
    file.splices.replace(listed.node, {});
    if (listed.enclosing_block == NodeId::none) {
      module_level.push_back(listed.node);
      file.module_macros.push_back(std::move(macro));
    } else {
      file.block_macros.push_back({listed.enclosing_block, std::move(macro)});
    }
  }
  tree.expansions.macros = tree.add_list<NodeId>(module_level);
  std::erase_if(file.pending, [&](const Unexpanded& listed) { return tree.is<Macro>(listed.node); });
}

}  // namespace

PreparedFile prepare(ParsedFile parsed, const Surroundings& around, Diagnostics& diagnostics) {
  PreparedFile file;
  file.tree = std::move(parsed.tree);
  file.has_syntax_errors = file.tree.has_errors;
  file.imports = imports_of(file.tree, around);
  file.needs_splicing = !file.tree.unexpanded.empty();
  if (!file.needs_splicing) return file;

  const size_t errors_before = diagnostics.error_count();
  file.tokens = std::move(parsed.tokens);
  file.pending = file.splices.decide_branches(file.tree, std::exchange(file.tree.unexpanded, {}), around, diagnostics);
  read_macros(file, around, diagnostics);
  if (file.pending.empty()) file.tokens = {};
  file.tree.has_errors |= diagnostics.error_count() != errors_before;
  return file;
}

}  // namespace dz::expand
