// Where generated code meets imported headers.
#pragma once

#include "frontend/declare/foreign.h"
#include "frontend/emit/body.h"
#include "frontend/emit/draft.h"

namespace dz::emit {

Code call_import(Body& body, NodeId node);

// Null unless the node is a field of an imported class.
const foreign::Field* imported_field(const Body& body, NodeId node);
// The place of such a field, under the C++ type that generated code gives its Dazzle one.
Code retyped_field(Body& body, NodeId node, Code place);

// For the items `library` and `macro`.
Draft write_import(Speller& speller, Item item);

// Hides from `code` the macros of imported headers that would rewrite its names.
std::string shielded(const Emission& emission, std::string code);

}  // namespace dz::emit
