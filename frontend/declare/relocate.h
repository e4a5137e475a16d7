// Keeps a program's declarations when a file's text changes only where `declare` does not look.
#pragma once

#include "frontend/declare/program.h"

namespace dz::declare {

// From one version of a file to another. Each gives back what it does not know, such as a span of another file.
struct Relocation {
  FileId file;
  llvm::function_ref<Span(Span)> span;
  llvm::function_ref<syntax::NodeId(syntax::NodeId)> node;
  llvm::function_ref<NameId(NameId)> name;  // the aliases of hygiene, which each expansion makes anew
};

// Every Span and NodeId that a Program keeps must be listed here.
void relocate(Program& program, const Relocation& relocation);

}  // namespace dz::declare
