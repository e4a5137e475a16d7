#include "frontend/expand/listing.h"

namespace dz::expand {
namespace {

using namespace syntax;

std::vector<const Replacement*> in_order(llvm::ArrayRef<Replacement> replacements) {
  std::vector<const Replacement*> sorted(llvm::make_pointer_range(replacements).begin(),
                                         llvm::make_pointer_range(replacements).end());
  std::ranges::stable_sort(sorted, {},
                           [](const Replacement* each) { return std::pair(each->replaced.first, each->replaced.end); });
  return sorted;
}

// The formatter settles the rest, but leaves the tokens of a `#expr_text` as they come.
bool is_spaced(const Tokens& tokens, uint32_t index) {
  if (look_joined(tokens.tokens[index - 1].kind, tokens.tokens[index].kind)) return false;
  return !tokens.origins[index].is_joined || tokens.origins[index - 1].mark != tokens.origins[index].mark;
}

class Lister {
 public:
  explicit Lister(const Hygiene& hygiene) : hygiene_(hygiene) {}

  std::string list_file(const SourceFile& file, const Tokens& tokens, llvm::ArrayRef<Replacement> replacements) && {
    uint32_t copied = 0;
    for (const Replacement* each : in_order(replacements)) {
      const TokenRange range = each->replaced;
      const uint32_t end = tokens.tokens[range.end - 1].span.end - file.base();
      text_ += file.text().slice(copied, range.empty() ? end : tokens.tokens[range.first].span.begin - file.base());
      add_replacement(*each);
      copied = end;
      if (each->tokens.tokens.size() <= 1) copied += rest_of_empty_line(file.text().drop_front(end));
    }
    return std::move(text_) + file.text().drop_front(copied).str();
  }

 private:
  // What is replaced by nothing takes its line along.
  uint32_t rest_of_empty_line(llvm::StringRef rest) const {
    const llvm::StringRef before = llvm::StringRef(text_).rtrim(" \t");
    const size_t blanks = rest.find_first_not_of(" \t");
    return (before.empty() || before.back() == '\n') && rest.substr(blanks).starts_with("\n") ? blanks + 1 : 0;
  }

  void add_replacement(const Replacement& replacement) {
    if (replacement.replaced.empty() && replacement.tokens.tokens.size() > 1) text_ += "\n\n";
    text_ += replacement.brackets.take_front();
    uint32_t next = 0;
    for (const Replacement* inner : in_order(replacement.inner)) {
      add_tokens(replacement.tokens, {next, inner->replaced.first});
      if (!inner->replaced.empty()) add_gap(replacement.tokens, inner->replaced.first);
      add_replacement(*inner);
      next = inner->replaced.end;
    }
    if (!replacement.tokens.tokens.empty()) {
      add_tokens(replacement.tokens, {next, static_cast<uint32_t>(replacement.tokens.tokens.size() - 1)});
    }
    text_ += replacement.brackets.take_back();
  }

  // A line is broken where that ends an entry, and where it was broken and that changes nothing.
  void add_gap(const Tokens& tokens, uint32_t index) {
    if (index == 0) return;
    const Token& token = tokens.tokens[index];
    const Origin& origin = tokens.origins[index];
    const bool is_harmless = token.has(Role::entry) || token.kind == TokenKind::close_brace ||
                             !break_ends_line(tokens.tokens[index - 1].kind, token.kind);
    if (token.follows_line_end || (origin.starts_line && is_harmless) ||
        (origin.may_start_entry && token.has(Role::entry))) {
      text_ += '\n';
    } else if (is_spaced(tokens, index)) {
      text_ += ' ';
    }
  }

  void add_tokens(const Tokens& tokens, TokenRange range) {
    for (uint32_t index = range.first; index < range.end; ++index) {
      const Origin& origin = tokens.origins[index];
      add_gap(tokens, index);
      text_ += origin.text;
      if (origin.alias == NameId::none || !hygiene_.is_bound(origin.alias)) continue;
      text_ += "·" + std::to_string(numbers_.try_emplace(origin.mark, numbers_.size() + 1).first->second);
    }
  }

  const Hygiene& hygiene_;
  llvm::DenseMap<MarkId, uint32_t> numbers_;
  std::string text_;
};

}  // namespace

std::string list(const SourceFile& file, const Tokens& tokens, llvm::ArrayRef<Replacement> replacements,
                 const Hygiene& hygiene) {
  return Lister(hygiene).list_file(file, tokens, replacements);
}

}  // namespace dz::expand
