// Starting, ending and counting threads.
#include "port.h"

#include <stdlib.h>

namespace dz::native {
namespace {

struct Thread {
  void* handle;
  void (*run)(uint8_t*);
  uint8_t* data;
  bool is_worker;
};

// The threads that have not finished dropping their statics.
struct Census {
  Lock lock;
  Signal one_ended;
  size_t spawned;
  size_t workers;

  size_t& count_of(const Thread& thread) { return thread.is_worker ? workers : spawned; }
} census;

void count_in(const Thread& thread) {
  const Holding holding(census.lock);
  ++census.count_of(thread);
}

void count_out(const Thread& thread) {
  const Holding holding(census.lock);
  --census.count_of(thread);
  census.one_ended.raise_for_all();
}

void run_and_drop_statics(uint8_t* argument) {
  const Thread& thread = obj<Thread>(argument);
  thread.run(thread.data);
  drop_thread_statics();
}

void thread_main(void* argument, size_t stack_size) {
  const Thread& thread = obj<Thread>(argument);
  open_heap();
  run_on_watched_stack(stack_size, run_and_drop_statics, cast<uint8_t>(argument));
  close_heap();
  close_output();
  count_out(thread);
}

uint8_t* try_start(void (*run)(uint8_t*), uint8_t* data, bool is_worker) {
  auto* thread = static_cast<Thread*>(malloc(sizeof(Thread)));
  if (thread == nullptr) return nullptr;
  *thread = {nullptr, run, data, is_worker};
  count_in(*thread);
  if (port::start_thread(thread->handle, thread_main, thread)) return cast<uint8_t>(thread);
  count_out(*thread);
  free(thread);
  return nullptr;
}

}  // namespace

uint8_t* start_thread(void (*run)(uint8_t*), uint8_t* data) { return try_start(run, data, false); }

uint8_t* start_worker(void (*run)(uint8_t*)) { return try_start(run, nullptr, true); }

bool join_thread(uint8_t* thread) {
  if (!port::join_thread(obj<Thread>(thread).handle)) return false;
  free(thread);
  return true;
}

uint64_t thread_number() {
  static uint64_t latest;
  static thread_local uint64_t own;
  if (own == 0) own = atomic_add(cast<uint8_t>(&latest), sizeof latest, 1) + 1;
  return own;
}

bool runs_alone() {
  const Holding holding(census.lock);
  return census.spawned == 0 && census.workers == 0;
}

bool has_spawned_threads() {
  const Holding holding(census.lock);
  return census.spawned != 0;
}

void await_spawned_threads() {
  const Holding holding(census.lock);
  while (census.spawned != 0) census.one_ended.await(census.lock);
}

}  // namespace dz::native
