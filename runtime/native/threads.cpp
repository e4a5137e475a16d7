// Starting, ending and counting threads.
#include "support.h"

#include <pthread.h>
#include <stdlib.h>

namespace dz::native {
namespace {

struct Thread {
  pthread_t handle;
  void (*run)(uint8_t*);
  uint8_t* data;
  size_t stack_size;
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

void* thread_main(void* argument) {
  const Thread& thread = obj<Thread>(argument);
  run_on_watched_stack(thread.stack_size, run_and_drop_statics, cast<uint8_t>(argument));
  close_output();
  count_out(thread);
  return nullptr;
}

// Code that runs on the main thread should also fit the stack of any other.
bool launch(Thread& thread) {
  constexpr size_t least_stack_size = size_t{8} << 20;
  constexpr size_t guard_size = size_t{1} << 20;
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_getstacksize(&attributes, &thread.stack_size);
  thread.stack_size = number::max(thread.stack_size, least_stack_size);
  pthread_attr_setstacksize(&attributes, thread.stack_size);
  pthread_attr_setguardsize(&attributes, guard_size);
  const bool started = pthread_create(&thread.handle, &attributes, thread_main, &thread) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

uint8_t* try_start(void (*run)(uint8_t*), uint8_t* data, bool is_worker) {
  auto* thread = static_cast<Thread*>(malloc(sizeof(Thread)));
  if (thread == nullptr) return nullptr;
  *thread = {{}, run, data, 0, is_worker};
  count_in(*thread);
  if (launch(*thread)) return cast<uint8_t>(thread);
  count_out(*thread);
  free(thread);
  return nullptr;
}

}  // namespace

uint8_t* start_thread(void (*run)(uint8_t*), uint8_t* data) { return try_start(run, data, false); }

uint8_t* start_worker(void (*run)(uint8_t*)) { return try_start(run, nullptr, true); }

bool join_thread(uint8_t* thread) {
  if (pthread_join(obj<Thread>(thread).handle, nullptr) != 0) return false;
  free(thread);
  return true;
}

uint64_t thread_number() {
  static uint64_t latest;
  static thread_local uint64_t own;
  if (own == 0) own = __atomic_add_fetch(&latest, 1, __ATOMIC_RELAXED);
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
