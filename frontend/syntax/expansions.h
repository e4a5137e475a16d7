// What expanding a file leaves in its tree for later stages.
//
// Every span of an expanded tree lies in its own file. Captured code keeps its position, and code from a template has
// that of the macro's name in the invocation. So two nodes can have the same span.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "frontend/syntax/nodes.h"

namespace dz::syntax {

// Where a template binds a local, a parameter or a label, or starts a path, each expansion gets an *alias* of the name:
// a NameId of its own with the same text. That alone keeps its locals apart from all others.
struct Alias {
  NameId plain;
  FileId home;                // where the template is written, and where the name is looked up if it is no local
  bool is_declared = false;   // the expansion declares this name, so it is looked up where it stands instead
  bool sees_members = false;  // the expansion declares a type, trait or `impl`, whose members it may name bare
};

// An invocation that is written in this file, and not in a template.
struct Invocation {
  Span name;         // the span of all that its templates made
  Span whole;        // with its tokens
  Span declaration;  // the macro's name, perhaps in another file; not valid for a `#[derive]`
  NameId spelling;   // "#codes", "product!" or "#[derive(Eq)]"
};

// The code that `#[derive]` made for one field, or for a base.
struct DerivedPart {
  Span code;  // all of it has this span, which nothing else has
  Span part;
  NameId trait;
  NameId type;
};

struct Expansions {
  const Alias* alias(NameId name) const {
    if (aliases.empty()) return nullptr;
    const auto found = aliases.find(name);
    return found == aliases.end() ? nullptr : &found->second;
  }
  NameId plain(NameId name) const {
    const Alias* found = alias(name);
    return found == nullptr ? name : found->plain;
  }

  llvm::DenseMap<NameId, Alias> aliases;
  // The nodes from the templates of another module, each with its template's file. They have that module's visibility.
  llvm::DenseMap<NodeId, FileId> foreign_nodes;
  std::vector<Invocation> invocations;  // in the order of their names
  std::vector<DerivedPart> derived_parts;

  NodeList macros;                     // the file's module-level Macro nodes
  std::vector<NameId> template_words;  // the names in its templates, which use its imports even if nothing invokes them
  std::vector<NameId> imported_macros;  // the names in its imports that are macros
  std::vector<NameId> used_imports;     // the imports through which it reached a macro
};

}  // namespace dz::syntax
