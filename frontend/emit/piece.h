// The C++ text of one item, with what it needs declared. Units and readable files are both spliced from pieces.
#pragma once

#include <string>
#include <vector>

#include "frontend/emit/speller.h"

namespace dz::emit {

struct Piece {
  enum class Form : uint8_t {
    forward,      // `declaration` alone
    type,         // a struct's `definition` lacks its last brace, so that the methods in use can be added
    constant,     // `definition` goes wherever it is used
    glue,         // likewise; it is a function
    inline_,      // an `#[inline]` function: likewise, unless the build is not optimised
    once,         // a function or datum that is declared wherever it is used, and defined once
    passthrough,  // no text: C++ does the work, with the help of what this uses
  };

  Item item;
  Form form = Form::once;
  ModuleId space = ModuleId::none;  // its namespace, or none for `dz`
  std::string name{};               // unique within that
  TypeId member_of = TypeId::none;  // the class in which `declaration` belongs
  bool is_open = false;             // a struct
  bool has_source = false;          // `definition` has `#line` directives, or would have

  std::string declaration{};  // empty if its class or the runtime always declares it
  std::string definition{};
  size_t head_offset = 0;  // where in `definition` a function's specifiers go

  std::vector<Item> declaration_uses{};
  std::vector<Item> uses{};
};

Piece write_piece(Speller& speller, Item item);
// A method's declaration alone.
Piece declare_method(Speller& speller, Item item);

// types.cpp
void write_type(Speller& speller, Piece& piece);
// `virtual float read(int32_t n) const`, as its class declares it.
std::string member_declaration(Speller& speller, Item item, const lower::Signature& signature);

}  // namespace dz::emit
