// How the process gets its memory.
#pragma once

#include <cstddef>

namespace dz::host {

// Applies to every thread that starts afterwards, LLVM's own too.
void set_thread_stack_size(size_t bytes);

// Suits the allocator to a short run that allocates much and frees little.
void tune_allocator();

// Gives the system back the pages that hold nothing. A process that stays would otherwise keep all that it ever
// touched.
void release_free_memory();

// Asks that what the calling thread allocates next lie in huge pages. It holds for some tens of megabytes.
void prefer_huge_pages();

}  // namespace dz::host
