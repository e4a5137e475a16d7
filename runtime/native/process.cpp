// The start and the end of the program, its arguments and its environment.
#include "port.h"

#include <stdlib.h>

namespace dz::native {
namespace {

int program_argc;
char** program_argv;
thread_local bool is_main_thread;

// Workers end first, since dropping their statics may need the program's. While any other thread runs, `drop_statics`
// passes over the statics that threads share. Tells whether it will have dropped them all.
bool drop_unshared_statics() {
  if (!has_spawned_threads()) stop_workers();
  const bool was_alone = runs_alone();
  drop_statics();
  return was_alone;
}

void close_program() {
  claim_the_end();
  flush_stderr();
  if (runs_alone()) report_leaks();
}

}  // namespace

void start(int argc, char** argv) {
  port::start(argc, argv);
  reserve_heap();
  open_heap();
  program_argc = argc;
  program_argv = argv;
  is_main_thread = true;
  prepare_panics();
  watch_main_stack();
}

// A thread outlives `main` if a static holds its handle, or the handle was leaked.
void end_program() {
  const bool dropped_all = drop_unshared_statics();
  await_spawned_threads();
  stop_workers();
  if (!dropped_all) drop_statics();
  close_program();
}

// From any other thread, or from a pass, the statics may be in use. They are left as they are.
void exit_process(int32_t code) {
  if (!is_concurrent || (is_main_thread && !is_in_parallel_work())) drop_unshared_statics();
  close_program();
  exit(code);
}

void claim_the_end() {
  static Lock end;
  static thread_local bool has_claimed;
  if (!has_claimed) acquire_lock(&end.word);
  has_claimed = true;
}

size_t argument_count() { return static_cast<size_t>(program_argc); }

Str argument_at(size_t i) { return str_of(program_argv[i]); }

Str executable_path() {
  const char* path = port::executable_path();
  return str_of(path != nullptr ? path : program_argc > 0 ? program_argv[0] : "");
}

Str environment_value(Str name) {
  const bool is_name = !holds_zero(name) && !find_text(name, str_of("=")).has;
  const char* value = is_name ? port::environment_value(c_name(name)) : nullptr;
  return value == nullptr ? Str{} : str_of(value);
}

}  // namespace dz::native
