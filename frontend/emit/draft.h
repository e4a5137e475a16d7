// Writes the C++ of one item.
#pragma once

#include <string>
#include <vector>

#include "frontend/emit/piece.h"
#include "frontend/emit/speller.h"

namespace dz::emit {

// A piece in the making, whose uses are still items.
struct Draft : PieceFacts {
  Item item;
  TypeId member_of = TypeId::none;
  std::string name;
  std::string declaration;
  std::string definition;
  std::string notes;
  std::vector<Item> declaration_uses;
  std::vector<Item> uses;
};

class NoteTaker;

// `notes` is null but in a hot build.
Draft write_draft(Speller& speller, Item item, const NoteTaker* notes);

// types.cpp
void write_type(Speller& speller, Draft& piece);
// `virtual float read(int32_t n) const`, as its class declares it.
std::string member_declaration(Speller& speller, Item item, const lower::Signature& signature);

}  // namespace dz::emit
