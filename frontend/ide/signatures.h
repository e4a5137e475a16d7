// Spells an item's declaration on one line, without its body.
#pragma once

#include "frontend/ide/interface.h"

namespace dz::ide {

Spelling spell_signature(const Item& item, const Store<TypeIndex, Type>& types);

}  // namespace dz::ide
