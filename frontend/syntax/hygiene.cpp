#include "frontend/syntax/hygiene.h"

namespace dz::syntax {

NameId Hygiene::alias(MarkId mark, NameId name) {
  if (mark == MarkId::none) return name;
  const auto [entry, is_new] = aliases_.try_emplace({mark, name});
  if (is_new) {
    entry->second = names_.alias(name);
    expansions_.aliases.try_emplace(entry->second, Alias{name, marks_[mark].home});
  }
  return entry->second;
}

void Hygiene::note_declaration(MarkId mark, NameId name) {
  while (mark != MarkId::none && declared_.insert({mark, name}).second) mark = marks_[mark].parent;
}

void Hygiene::note_type_body(MarkId mark) {
  while (mark != MarkId::none && !std::exchange(marks_[mark].has_type_body, true)) mark = marks_[mark].parent;
}

void Hygiene::note_node(MarkId mark, NodeId node) {
  if (mark != MarkId::none && marks_[mark].is_foreign) expansions_.foreign_nodes[node] = marks_[mark].home;
}

void Hygiene::finish() {
  for (const auto& [marked, id] : aliases_) {
    Alias& alias = expansions_.aliases.find(id)->second;
    alias.is_declared = declared_.contains(marked);
    alias.sees_members = marks_[marked.first].has_type_body && !marks_[marked.first].is_derived;
  }
}

}  // namespace dz::syntax
