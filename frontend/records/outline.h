// What a file offers to other files, and what it may take from them, told by names alone.
//
// Whatever a body's meaning or C++ depends on can be reached from the names written in it, through the names written in
// the declarations that those find. So comparing outlines bounds the effect of an edit with no help from later stages.
#pragma once

#include "frontend/base/bytes.h"
#include "frontend/syntax/tree.h"

namespace dz::records {

enum class NameHash : uint64_t {};
using NameSet = std::vector<NameHash>;

// One module-level item, less its *ordinary* bodies: those that no other file's code is ever made from.
// An invocation of a `decl` macro is one too, and each item that it makes mentions it.
struct OutlineItem {
  enum class Kind : uint8_t {
    other,
    type,
    alias,
    macro,  // its words also take their meaning from the modules that invoke it
  };

  Hash fingerprint = 0;  // of its text, and of each position that other files' C++ may hold
  Kind kind = Kind::other;
  NameSet defines;   // by which other code reaches it
  NameSet mentions;  // written in it
  // For an `impl`, which is reached through the program's types among these, and only without any through `defines`.
  // For an alias, the names in what it stands for.
  NameSet target;
};

struct Outline {
  std::vector<OutlineItem> items;
  NameSet mentions;  // written anywhere in the file
  NameSet imports;   // written in them

  // All that is written outside its ordinary bodies.
  NameSet declared_words() const;

  void write(ByteWriter& out) const;
  static Outline read(ByteReader in);
};

// `context` covers all but the text that decides what the file declares.
// `bodies` is given the ordinary bodies, in order, as offsets into the file.
Outline outline_of(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context,
                   std::vector<Span>& bodies);

// Every word of a text, as `mentions` has them.
NameSet words_in(llvm::StringRef text);

// Only the module-level macros, which are known before anything is expanded. The other outline has them too.
Outline outline_of_macros(const syntax::Tree& tree, const SourceFile& file, const Names& names, Hash context);

}  // namespace dz::records
