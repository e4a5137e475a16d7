// What `dz run --hot` and the program that it runs say to each other. Both are on one machine, so it is plain structs.
//
// `dz` puts a reload in a memory file, sends a Notice, and rings the bell: a counter in memory that both share. Until
// the program has received the notice, at its next `Hot::sync`, `dz` may take it back.
#ifndef DZ_HOT_PROTOCOL_H
#define DZ_HOT_PROTOCOL_H

#include <stdint.h>

namespace dz::hot {

// "<socket> <bell>": two descriptors.
inline constexpr char channel_variable[] = "DZ_HOT_CHANNEL";

// Memory in the program that lasts as long as it does: first the entries of new functions, then data.
inline constexpr uint64_t entry_size = 16;
inline constexpr uint64_t entries_size = uint64_t{64} << 20U;
inline constexpr uint64_t arena_size = uint64_t{1} << 30U;

struct Notice {
  char path[64];    // of a shared library, if `has_library`, and then an Offer
  uint64_t offset;  // of the Offer
  uint64_t size;
};

struct Step {
  enum class Action : uint64_t {
    redirect,  // the entry at `to` leads to `from`
    copy,      // `size` bytes
    point,     // the cell at `to` gets the address `from`
    call,      // the function at `from`; `to` only orders the calls
  };

  Action action;
  uint64_t to;
  uint64_t from;  // in the library
  uint64_t size;
};

// A library that nothing leads to any more.
struct Retired {
  uint64_t handle;
  uint64_t begin;
  uint64_t end;
};
inline constexpr uint32_t most_retired = 64;

// Steps follow it. Places in the library are offsets, and 0 if it lacks them.
struct Offer {
  uint64_t tables_before;
  uint64_t tables_after;
  uint64_t finish;       // a function to call last
  uint64_t arena_used;   // of its data
  uint32_t early_steps;  // they write only to memory that nothing uses yet
  uint32_t steps;
  uint32_t retired_count;
  bool has_library;
  bool shares_symbols;  // with later libraries
  bool needs_verdict;
  bool is_quiet;  // it only moves line numbers, so `Hot::sync` does not tell of it
  Retired retired[most_retired];
};

inline constexpr uint32_t no_state = UINT32_MAX;

struct Verdict {
  uint32_t is_safe;
  uint32_t state;  // the root of the migration for the `Box` that was given
};

struct Report {
  enum class Kind : uint32_t {
    started,   // `base`, `arena`, and the path of what has the Dazzle code as `text`
    question,  // the stack, for a Verdict
    applied,   // the stack, `base`, `handle`, `unloaded` and `pause_nanos`
    refused,   // by the migration, for the reason `refusal`
    failed,    // `text`
  };
  static constexpr uint32_t most_frames = 4096;

  Kind kind;
  uint32_t refusal;
  uint64_t base;
  uint64_t arena;
  uint64_t handle;
  uint64_t unloaded;  // a bit for each of the retired
  uint64_t pause_nanos;
  bool has_spawned_threads;
  bool has_other_threads;
  char text[4096];
  uint32_t frame_count;
  uint64_t frames[most_frames];  // only so many are sent
};

}  // namespace dz::hot

#endif
