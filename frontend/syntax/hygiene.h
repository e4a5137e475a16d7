// Keeps the names of each expansion apart. The parser tells it what a template's names are used for.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "frontend/syntax/token.h"

namespace dz::syntax {

// For one file. Its functions do nothing for `MarkId::none`.
class Hygiene {
 public:
  Hygiene(Expansions& expansions, Names& names) : expansions_(expansions), names_(names) {}

  // For one expansion of a template that is written in `home`. `parent` is the expansion that holds the invocation.
  MarkId add_mark(MarkId parent, FileId home, bool is_foreign) { return marks_.add({parent, home, is_foreign}); }
  // Derived code names nothing bare but its locals and what is in `home`, so no member of the type may stand in.
  MarkId add_mark_of_derive(FileId home) { return marks_.add({MarkId::none, home, false, true}); }

  NameId alias(MarkId mark, NameId name);
  void note_binding(NameId alias) { bound_.insert(alias); }
  // What an expansion declares is visible to those around it too.
  void note_declaration(MarkId mark, NameId name);
  void note_type_body(MarkId mark);
  void note_node(MarkId mark, NodeId node);

  // Whether it names a local, a parameter or a label somewhere.
  bool is_bound(NameId alias) const { return bound_.contains(alias); }

  // Completes the tree's aliases, once all of the file is expanded.
  void finish();

 private:
  struct Mark {
    MarkId parent;
    FileId home;
    bool is_foreign;  // from another module
    bool is_derived = false;
    bool has_type_body = false;
  };
  using MarkedName = std::pair<MarkId, NameId>;

  Expansions& expansions_;
  Names& names_;
  Store<MarkId, Mark> marks_;
  llvm::DenseMap<MarkedName, NameId> aliases_;
  llvm::DenseSet<MarkedName> declared_;
  llvm::DenseSet<NameId> bound_;
};

}  // namespace dz::syntax
