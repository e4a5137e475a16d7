// Decides each `#if` of a file, and expands its macros and `#[derive]`s.
//
// That takes two steps, since a file may invoke the macros of any other: `prepare` each file that declares some and add
// them to one MacroTable, then `expand` any prepared file. Both steps work on several files at once.
#pragma once

#include "frontend/expand/listing.h"
#include "frontend/expand/macro_table.h"
#include "frontend/expand/splices.h"
#include "frontend/syntax/parser.h"

namespace dz::expand {

struct BlockMacro {
  syntax::NodeId block;
  Definition definition;
};

// A parsed file whose `#if`s are decided and whose macro declarations are read.
struct PreparedFile {
  syntax::Tree tree;
  syntax::Tokens tokens;  // only while something is pending
  std::vector<syntax::Unexpanded> pending;
  Splices splices;
  std::vector<ImportedName> imports;
  std::vector<Definition> module_macros;  // until a MacroTable takes them
  std::vector<BlockMacro> block_macros;
  bool has_syntax_errors = false;
  bool needs_splicing = false;
};

PreparedFile prepare(syntax::ParsedFile parsed, const Surroundings& around, Diagnostics& diagnostics);

struct Options {
  bool skips_bodies = false;       // nothing will check or lower the bodies of its functions that are not generic
  std::string* listing = nullptr;  // is given the file's text after expansion, not yet formatted
};

// No BuildIf, Macro or MacroCall can be reached from the result's `items`, nor anything in a branch not taken.
syntax::Tree expand(PreparedFile file, const MacroTable& table, const Surroundings& around, Diagnostics& diagnostics,
                    Options options = {});

}  // namespace dz::expand
