// The workers behind parallel loops and `join!`. They start with the first job.
//
// A job is a number of passes. Its owner, the thread that started it, claims runs of them until none is left, and so
// does each helper. The owner never waits for a pass that nobody has begun, which is why nesting cannot deadlock.
// While it waits for the last ones it helps only with jobs that those passes started: it may hold a mutex, or a view
// into a thread-local static, that unrelated work would not expect.
#include "port.h"

#include <stdlib.h>

namespace dz::native {
namespace {

struct Job {
  Closure<void, size_t, size_t> run;
  size_t count;
  const Job* parent;  // the job in one of whose passes this one began
  uint32_t depth;
  size_t claimed = 0;  // atomic
  // These two change under the pool's lock.
  Job* newer = nullptr;
  size_t helpers = 0;
};

constexpr size_t most_workers = 255;

struct Pool {
  Lock lock;
  Signal for_workers;  // a job was offered, or the pool is stopping
  Signal for_owners;   // a job was offered, or lost its last helper
  Job* oldest;         // of the jobs on offer
  size_t idle;         // atomic: the workers and owners that have nothing to do
  bool has_started;
  bool is_stopping;
  size_t worker_count;
  uint8_t* workers[most_workers];
} pool;

thread_local const Job* current_job;

// A run starts as one pass and doubles while runs are quick, so cheap passes cost few claims and dear ones are shared
// out finely. The cap is for a cluster of dear passes that follows cheap ones.
void run_unclaimed_passes(Job& job) {
  constexpr size_t least_runs = 256;
  constexpr uint64_t quick_nanos = 50000;
  const size_t longest = number::max(job.count / least_runs, 1);
  const Job* outer = current_job;
  current_job = &job;
  size_t length = 1;
  size_t start = __atomic_load_n(&job.claimed, __ATOMIC_RELAXED);
  while (start < job.count) {
    const size_t end = start + number::min(length, job.count - start);
    if (!__atomic_compare_exchange_n(&job.claimed, &start, end, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) continue;
    const uint64_t began = longest == 1 ? 0 : monotonic_nanos();
    job.run.code(job.run.captures, start, end);
    if (longest != 1) {
      length = number::clamp(monotonic_nanos() - began < quick_nanos ? length * 2 : length / 2, 1, longest);
    }
    start = end;
  }
  current_job = outer;
}

bool is_within(const Job* job, const Job* ancestor) {
  while (job != ancestor && job != nullptr) job = job->parent;
  return job == ancestor;
}

// The oldest job has the most work beneath it. A null `ancestor` allows any.
Job* job_to_help(const Job* ancestor) {
  for (Job* job = pool.oldest; job != nullptr; job = job->newer) {
    if (__atomic_load_n(&job->claimed, __ATOMIC_RELAXED) < job->count && is_within(job, ancestor)) return job;
  }
  return nullptr;
}

// Called under the lock, which it leaves for a while.
void help_or_sleep(const Job* ancestor, Signal& signal) {
  if (Job* job = job_to_help(ancestor)) {
    ++job->helpers;
    release_lock(&pool.lock.word);
    run_unclaimed_passes(*job);
    acquire_lock(&pool.lock.word);
    if (--job->helpers == 0) pool.for_owners.raise_for_all();
  } else {
    __atomic_fetch_add(&pool.idle, 1, __ATOMIC_RELAXED);
    signal.await(pool.lock);
    __atomic_fetch_sub(&pool.idle, 1, __ATOMIC_RELAXED);
  }
}

void work(uint8_t* /*data*/) {
  const Holding holding(pool.lock);
  while (!pool.is_stopping) help_or_sleep(nullptr, pool.for_workers);
}

// How many threads run passes, an owner included.
size_t wanted_threads() {
#ifndef DZ_NO_THREADS
  const char* setting = port::environment_value("DZ_THREADS");
  const long chosen = setting == nullptr ? 0 : strtol(setting, nullptr, 10);
  if (chosen > 0) return static_cast<size_t>(chosen);
#endif
  return port::processor_count();
}

void start_workers() {
  pool.has_started = true;
  const size_t wanted = number::min(wanted_threads() - 1, most_workers);
  while (pool.worker_count < wanted) {
    uint8_t* worker = start_worker(work);
    if (worker == nullptr) return;
    pool.workers[pool.worker_count++] = worker;
  }
}

Job** link_to(const Job* job) {
  Job** link = &pool.oldest;
  while (*link != job) link = &(*link)->newer;
  return link;
}

void offer(Job& job) {
  const Holding holding(pool.lock);
  if (!pool.has_started && !pool.is_stopping) start_workers();
  *link_to(nullptr) = &job;
  if (job.count == 2) {
    pool.for_workers.raise_for_one();
  } else {
    pool.for_workers.raise_for_all();
  }
  pool.for_owners.raise_for_all();
}

void withdraw_and_await(Job& job) {
  const Holding holding(pool.lock);
  *link_to(&job) = job.newer;
  while (job.helpers != 0) help_or_sleep(&job, pool.for_owners);
}

// Deep in a recursion there are jobs enough on offer already, and taking the lock for each would cost more than it
// gives.
bool is_worth_offering(const Job& job) {
  constexpr uint32_t always_offered_depth = 8;
  return job.count > 1 && (job.depth < always_offered_depth || __atomic_load_n(&pool.idle, __ATOMIC_RELAXED) != 0);
}

}  // namespace

void run_on_pool(size_t count, Closure<void, size_t, size_t> run) {
  Job job{run, count, current_job, current_job == nullptr ? 0 : current_job->depth + 1};
  const bool is_offered = is_worth_offering(job);
  if (is_offered) offer(job);
  run_unclaimed_passes(job);
  if (is_offered) withdraw_and_await(job);
}

bool is_in_parallel_work() { return current_job != nullptr; }

bool is_pool_busy() {
  const Holding holding(pool.lock);
  return pool.oldest != nullptr;
}

void stop_workers() {
  size_t count = 0;
  {
    const Holding holding(pool.lock);
    if (pool.is_stopping) return;
    pool.is_stopping = true;
    count = pool.worker_count;
    pool.for_workers.raise_for_all();
  }
  for (size_t i = 0; i < count; ++i) join_thread(pool.workers[i]);
}

}  // namespace dz::native
