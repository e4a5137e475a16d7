#include "toolchain/rewrite/fixes.h"

#include <map>
#include <set>

#include "toolchain/rewrite/user_files.h"

namespace dz::tool {
namespace {

// By where they begin. Those of one fix may begin at one place, and then stay in their order.
using EditsInOrder = std::multimap<uint32_t, const TextEdit*>;

// Two edits that begin at one place overlap even if they only insert, since neither is known to come first.
bool overlaps(const EditsInOrder& taken, Span span) {
  const auto next = taken.lower_bound(span.begin);
  if (next != taken.end() && (next->first == span.begin || next->first < span.end)) return true;
  return next != taken.begin() && std::prev(next)->second->span.end > span.begin;
}

using FixContent = std::vector<std::tuple<uint32_t, uint32_t, llvm::StringRef>>;

FixContent content_of(const Fix& fix) {
  FixContent content;
  for (const TextEdit& edit : fix.edits) content.emplace_back(edit.span.begin, edit.span.end, edit.text);
  return content;
}

}  // namespace

ChosenFixes choose_fixes(const Diagnostics& diagnostics, const Sources& sources,
                         llvm::function_ref<bool(FileId)> may_edit) {
  ChosenFixes chosen;
  EditsInOrder taken;
  std::set<FixContent> seen;
  const auto changes_text = [&](const TextEdit& edit) { return sources.text_of(edit.span) != edit.text; };
  const auto fits = [&](const TextEdit& edit) {
    return edit.span.valid() && !overlaps(taken, edit.span) && may_edit(sources.file_id_of(edit.span));
  };
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    const std::optional<Fix>& fix = diagnostic.fix;
    const bool is_certain = fix && fix->certain;
    if (is_certain && seen.contains(content_of(*fix))) continue;
    if (!is_certain || !llvm::all_of(fix->edits, fits) || llvm::none_of(fix->edits, changes_text)) {
      ++chosen.not_fixed;
      continue;
    }
    seen.insert(content_of(*fix));
    chosen.applied.push_back(&diagnostic);
    for (const TextEdit& edit : fix->edits) taken.emplace(edit.span.begin, &edit);
  }
  for (const auto& [begin, edit] : taken) chosen.edits.push_back(*edit);
  return chosen;
}

std::string apply_edits(llvm::StringRef bytes, const SourceFile& file, llvm::ArrayRef<TextEdit> edits) {
  std::string edited;
  size_t done = 0;
  for (const TextEdit& edit : edits) {
    const size_t begin = file.offset_on_disk(edit.span.begin);
    edited += bytes.slice(done, begin);
    edited += with_line_endings_of(bytes, begin, edit.text);
    done = std::max<size_t>(done, file.offset_on_disk(edit.span.end));
  }
  edited += bytes.substr(done);
  return edited;
}

}  // namespace dz::tool
