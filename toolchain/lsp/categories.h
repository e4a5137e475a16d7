// What the protocol calls each category of name.
#pragma once

#include "frontend/ide/symbols.h"

namespace dz::lsp {

struct Kinds {
  uint8_t symbol;      // a SymbolKind
  uint8_t completion;  // a CompletionItemKind
  llvm::StringRef token;
};

inline constexpr std::array<Kinds, 25> kinds_by_category = {{
    {2, 9, "namespace"},        // module
    {23, 22, "struct"},         // struct_
    {10, 13, "enum"},           // union_
    {10, 13, "enum"},           // enum_
    {11, 8, "interface"},       // trait
    {19, 7, "keyword"},         // impl
    {26, 7, "type"},            // alias
    {23, 22, "type"},           // primitive
    {26, 25, "typeParameter"},  // type_parameter
    {12, 3, "function"},        // function
    {6, 2, "method"},           // method
    {9, 4, "method"},           // constructor
    {12, 3, "macro"},           // macro
    {8, 5, "property"},         // field
    {22, 20, "enumMember"},     // variant
    {14, 21, "variable"},       // constant
    {13, 6, "variable"},        // static_
    {13, 6, "parameter"},       // parameter
    {13, 6, "variable"},        // local
    {20, 18, "label"},          // label
    {20, 14, "keyword"},        // keyword
    {7, 10, "decorator"},       // attribute
    {15, 1, "string"},          // text
    {16, 12, "number"},         // number
    {15, 1, "comment"},         // comment
}};
static_assert(kinds_by_category.size() == static_cast<size_t>(ide::Category::comment) + 1);

inline const Kinds& kinds_of(ide::Category category) { return kinds_by_category[static_cast<size_t>(category)]; }

}  // namespace dz::lsp
