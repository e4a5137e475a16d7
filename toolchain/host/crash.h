// The last words of a `dz` that crashes.
#pragma once

#include <string>

namespace dz::host {

// From now on a crash writes `report` to a standard stream and ends the process with status 1. Files are published
// whole or not at all, so there is nothing to clean up. Clang and lld recover from their crashes before this applies.
// The first `activity_mark` in it becomes " while " and the thread's innermost llvm::PrettyStackTraceEntry, or nothing.
void report_crashes(std::string report, bool to_stdout);
inline constexpr std::string_view activity_mark = "{activity}";

// Lets the report be written even when the calling thread has overflowed its stack.
void reserve_crash_stack();

}  // namespace dz::host
