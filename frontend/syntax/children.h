// The nodes directly inside a node, for code that walks a tree whatever its kinds.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "frontend/syntax/tree.h"

namespace dz::syntax {

// In the order in which they are written. Those of its header and its signature are among them.
llvm::SmallVector<NodeId, 8> children_of(const Tree& tree, NodeId node);

// The Block of a function or constructor; none for any other node.
NodeId body_of(const Tree& tree, NodeId node);

// That of a function, a constructor, a closure or a function type; null for any other node.
const Signature* signature_of(const Tree& tree, NodeId node);

}  // namespace dz::syntax
