// The threads of the POSIX port.
#include "../port.h"

#ifndef DZ_NO_THREADS
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#include <sys/syscall.h>
#endif

namespace dz::port {
namespace {

struct Thread {
  pthread_t handle;
  void (*run)(void*, size_t);
  void* argument;
  size_t stack_size;
};

void* run_thread(void* thread) {
  obj<Thread>(thread).run(obj<Thread>(thread).argument, obj<Thread>(thread).stack_size);
  return nullptr;
}

bool launch(Thread& thread) {
  constexpr size_t guard_size = size_t{1} << 20;
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_getstacksize(&attributes, &thread.stack_size);
  thread.stack_size = number::max(thread.stack_size, thread_stack_size);
  pthread_attr_setstacksize(&attributes, thread.stack_size);
  pthread_attr_setguardsize(&attributes, guard_size);
  const bool started = pthread_create(&thread.handle, &attributes, run_thread, &thread) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace

bool start_thread(void*& handle, void (*run)(void*, size_t), void* argument) {
  handle = malloc(sizeof(Thread));
  if (handle != nullptr && launch(obj<Thread>(handle) = {{}, run, argument, 0})) return true;
  free(handle);
  return false;
}

bool join_thread(void* handle) {
  const pthread_t thread = obj<Thread>(handle).handle;
  if (pthread_equal(thread, pthread_self()) != 0 || pthread_join(thread, nullptr) != 0) return false;
  free(handle);
  return true;
}

size_t processor_count() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<size_t>(CPU_COUNT(&cores));
#endif
  return static_cast<size_t>(number::max(sysconf(_SC_NPROCESSORS_ONLN), 1));
}

void lock_stream(FILE* stream) { flockfile(stream); }

void unlock_stream(FILE* stream) { funlockfile(stream); }

#ifdef __linux__
// As in <linux/futex.h>, which not every C library comes with.
constexpr int futex_wait_private = 128;
constexpr int futex_wake_private = 129;

void sleep_while(uint32_t* word, uint32_t value) { syscall(SYS_futex, word, futex_wait_private, value, nullptr); }

void wake_sleepers(uint32_t* word, bool all) {
  syscall(SYS_futex, word, futex_wake_private, all ? number::greatest<int32_t> : 1);
}
#else
// Words share these, so a thread is sometimes woken for another's.
static struct Bed {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
} beds[native::bed_count];

void sleep_while(uint32_t* word, uint32_t value) {
  Bed& bed = beds[native::bed_of(word)];
  pthread_mutex_lock(&bed.mutex);
  if (__atomic_load_n(word, __ATOMIC_RELAXED) == value) pthread_cond_wait(&bed.woken, &bed.mutex);
  pthread_mutex_unlock(&bed.mutex);
}

void wake_sleepers(uint32_t* word, bool /*all*/) {
  Bed& bed = beds[native::bed_of(word)];
  pthread_mutex_lock(&bed.mutex);
  pthread_cond_broadcast(&bed.woken);
  pthread_mutex_unlock(&bed.mutex);
}
#endif

}  // namespace dz::port
#endif
