// Finds occurrences by their text first, so that a search of the whole program checks few bodies.
#include "frontend/ide/occurrences.h"
#include "frontend/ide/places.h"

namespace dz::ide {
namespace {

bool has_any(llvm::StringRef text, llvm::ArrayRef<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return has_word(text, word); });
}

bool is_in_a_template(const LiveProgram& live, llvm::ArrayRef<llvm::StringRef> words) {
  return llvm::any_of(live.files(), [&](FileId file) {
    return llvm::any_of(live.reading(file).macros, [&](const expand::Definition& macro) {
      return macro.is_sound && has_any(live.sources().text_of(braces_of(macro)), words);
    });
  });
}

// With `in_expansions`, the code that invokes a macro is checked too, for the sake of its errors.
Occurrences find_words_in(const LiveProgram& live, FileId file, llvm::ArrayRef<llvm::StringRef> words,
                          bool in_expansions) {
  const Sources& sources = live.sources();
  const auto is_wanted = [&](Span span) {
    const auto is_inside = [&](const syntax::Invocation& each) { return contains(span, each.name); };
    return has_any(sources.text_of(span), words) ||
           (in_expansions && llvm::any_of(live.trees()[file].expansions.invocations, is_inside));
  };
  if (!is_wanted(whole_of(sources[file]))) return {};
  Occurrences found = find_occurrences(live, file, is_wanted);
  std::erase_if(found.all,
                [&](const Occurrence& each) { return !llvm::is_contained(words, sources.text_of(each.span)); });
  return found;
}

}  // namespace

std::optional<Occurrence> occurrence_at(const LiveProgram& live, uint32_t position) {
  const FileId file = live.sources().file_id_of({position, position});
  for (const Occurrence& each : find_occurrences(live, file, [&](Span span) { return touches(span, position); }).all) {
    if (touches(each.span, position)) return each;
  }
  return std::nullopt;
}

Occurrences find_words(const LiveProgram& live, llvm::ArrayRef<llvm::StringRef> words, FileId only_file) {
  const bool in_expansions = is_in_a_template(live, words);
  if (only_file != FileId::none) return find_words_in(live, only_file, words, in_expansions);
  std::vector<Occurrences> by_file(live.files().size());
  live.host().for_each(by_file.size(),
                       [&](size_t i) { by_file[i] = find_words_in(live, live.files()[i], words, in_expansions); });
  Occurrences found;
  for (const Occurrences& each : by_file) {
    llvm::append_range(found.all, each.all);
    found.errors += each.errors;
  }
  return found;
}

std::vector<Occurrence> find_alike(const LiveProgram& live, const Occurrence& target, bool only_in_its_file) {
  const llvm::StringRef word = live.sources().text_of(target.span);
  only_in_its_file |= target.symbol.is_of_one_file();
  Occurrences found = find_words(live, word, only_in_its_file ? live.sources().file_id_of(target.span) : FileId::none);
  const Symbol family = family_of(live.program(), target.symbol);
  std::erase_if(found.all, [&](const Occurrence& each) { return family_of(live.program(), each.symbol) != family; });
  found.all.erase(std::ranges::unique(found.all, {}, &Occurrence::span).begin(), found.all.end());
  return std::move(found.all);
}

}  // namespace dz::ide
