// The rules that are checked on an analysed body.
#pragma once

#include "frontend/ties/effects.h"
#include "frontend/ties/summarise.h"

namespace dz::ties {

// DZ0413 and DZ0420 for arguments that reach what their own call kills.
void check_arguments(Analysis& a, Diagnostics& diagnostics);

// DZ0413 for each view that is used after a kill. Views into statics and `Rc`s that are live across other code go to
// the summary.
void check_lifetimes(const Analysis& a, Summariser& summary, Diagnostics& diagnostics);

// DZ0414, DZ0418 and DZ0419: where views and pointers may be returned, stored and followed.
void check_escapes(Analysis& a, Diagnostics& diagnostics);

// DZ0415 to DZ0417, DZ0421 and DZ0422: the body against its own clauses.
void check_clauses(Analysis& a, Diagnostics& diagnostics);

// DZ0531 for a type argument whose `drop` would kill inside generic code.
void check_generic_drops(const Analysis& a, const DropClauses& drops, Diagnostics& diagnostics);

// DZ0531 for a lock's guard that is lent as a type parameter, a trait object or a base.
void check_hidden_guards(const Analysis& a, Diagnostics& diagnostics);

// DZ0424, DZ0430 and DZ0433: what runs at once must be apart.
void check_races(Analysis& a, Summariser& summary, Diagnostics& diagnostics);

// DZ0424, in a concurrent program, for a write through a view whose `ref` type argument may be a `&`.
void check_keyed_readers(Analysis& a, Summariser& summary);

// DZ0435 and DZ0436. DZ0434 goes to the summary, since it holds only in a concurrent program.
void check_main_thread(const Analysis& a, Summariser& summary, Diagnostics& diagnostics);

// How a message says what a kill does: "this call kills `xs@items`".
std::string describe_kill(const Analysis& a, const Op& op, const Kill& kill);

// How a message names a value: "`head`", or "this view".
std::string describe_value(const Analysis& a, ValueId value);

// Where a value with an origin that passes `test` was made.
Span where_made(const Analysis& a, ValueId value, llvm::function_ref<bool(const Origin&)> test);

}  // namespace dz::ties
