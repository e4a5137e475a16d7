// The hash of text.
#include "support.h"

namespace dz::native {

// The last read overlaps earlier ones, so there is no loop over single bytes.
uint64_t hash_text(Str text) {
  if (text.len < group_bytes) {
    uint64_t words[2];
    pack_text(words, text);
    return hash_packed(words, text.len);
  }
  const uint8_t* last = text.ptr + text.len - group_bytes;
  uint64_t state = 0;
  for (const uint8_t* at = text.ptr; at < last; at += group_bytes) {
    state = absorb(state, load<uint64_t>(at), load<uint64_t>(at + 8));
  }
  return absorb(0, absorb(state, load<uint64_t>(last), load<uint64_t>(last + 8)), text.len);
}

}  // namespace dz::native
