#include "frontend/ide/shift.h"

namespace dz::ide {

Shift::Shift(const SourceFile& before, const SourceFile& after)
    : old_file(whole_of(before)), new_file(whole_of(after)) {
  const auto common = [](const auto& a, const auto& b) {
    return static_cast<uint32_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
  };
  const uint32_t front = common(before.text(), after.text());
  const llvm::StringRef old_rest = before.text().drop_front(front);
  const llvm::StringRef new_rest = after.text().drop_front(front);
  const uint32_t back = common(llvm::reverse(old_rest), llvm::reverse(new_rest));
  removed = {old_file.begin + front, old_file.end - back};
  added = {new_file.begin + front, new_file.end - back};
}

Shift Shift::reversed() const {
  Shift back = *this;
  std::swap(back.old_file, back.new_file);
  std::swap(back.removed, back.added);
  return back;
}

uint32_t Shift::operator()(uint32_t position) const {
  if (!old_file.valid() || !touches(old_file, position)) return position;
  if (position < removed.begin) return new_file.begin + (position - old_file.begin);
  return position >= removed.end ? added.end + (position - removed.end) : added.begin;
}

void Shift::apply(llvm::MutableArrayRef<Diagnostic> diagnostics) const {
  for (Diagnostic& diagnostic : diagnostics) {
    diagnostic.primary.span = (*this)(diagnostic.primary.span);
    for (Label& label : diagnostic.secondary) label.span = (*this)(label.span);
    if (!diagnostic.fix) continue;
    for (TextEdit& edit : diagnostic.fix->edits) edit.span = (*this)(edit.span);
  }
}

}  // namespace dz::ide
