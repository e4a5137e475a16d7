// What the tests of the runtime share: conversions to and from its text type, and a repeatable source of bits.
#pragma once

#include <string>
#include <string_view>

#include "runtime/dz_native.h"

namespace dz::testing {

inline constexpr SourceLocation somewhere{"game.dz", "main", 7, 3};

inline Str str(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

inline std::string text_of(Str text) { return {text.ptr, text.ptr + text.len}; }

inline uint64_t draw(uint64_t& state) { return native::hash_bits(state += 0x9E3779B97F4A7C15); }

}  // namespace dz::testing
