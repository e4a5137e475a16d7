// Takes the reloads that `dz` offers. It has no thread of its own: all happens inside `Hot::sync`.
#include "hot/agent.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// The leak sanitizer's, if the program has it.
extern "C" __attribute__((weak)) void __lsan_register_root_region(const void* begin, size_t size);  // NOLINT

namespace dz::hot {
namespace {

constexpr uint64_t page_size = 4096;
// Asking other threads where they are is worth it only for several libraries.
constexpr uint32_t least_retired_with_threads = 8;

struct Agent {
  int socket;
  pid_t process;
  const uint32_t* bell;  // null if there is no `dz`
  uint32_t rings_heard;
  bool is_busy;
  uint64_t arena;
  uint64_t arena_scanned;  // by the leak sanitizer
  Report report;
} agent;

template <class T>
T* at(uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): `dz` deals in numbers
}

uint64_t now_nanos() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (time.tv_sec * uint64_t{1'000'000'000}) + time.tv_nsec;
}

void report(Report::Kind kind, const char* text = "") {
  agent.report.kind = kind;
  snprintf(agent.report.text, sizeof agent.report.text, "%s", text);
  const size_t size = offsetof(Report, frames) + (agent.report.frame_count * sizeof(uint64_t));
  while (send(agent.socket, &agent.report, size, MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

template <class T>
bool receive(T& message, int flags) {
  ssize_t size = 0;
  while ((size = recv(agent.socket, &message, sizeof message, flags)) < 0 && errno == EINTR) {
  }
  return size == sizeof message;
}

// The code stays executable throughout, since other threads may be running it.
class WritableCode {
 public:
  WritableCode() = default;
  WritableCode(const WritableCode&) = delete;
  WritableCode& operator=(const WritableCode&) = delete;
  ~WritableCode() { protect(); }

  void open(uint64_t address) {
    if (address - page_ < page_size) return;
    protect();
    page_ = address & ~(page_size - 1);
    if (mprotect(at<void>(page_), page_size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
      panic_at("the system does not let a reload change the program's code", __FILE__, __LINE__);
  }

 private:
  void protect() const {
    if (page_ != 0) mprotect(at<void>(page_), page_size, PROT_READ | PROT_EXEC);
  }

  uint64_t page_ = 0;
};

// Each half is written at once, so a thread that is passing sees the old code or the new.
void redirect(uint64_t entry, uint64_t body) {
  constexpr uint64_t jump_through_word_before = 0x9090'FFFF'FFF2'25FF;  // jmp *-14(%rip)
  __atomic_store_n(at<uint64_t>(entry) - 1, body, __ATOMIC_RELEASE);
  __atomic_store_n(at<uint64_t>(entry), jump_through_word_before, __ATOMIC_RELEASE);
}

void overwrite(uint64_t to, uint64_t from, uint64_t size) {
  if (memcmp(at<void>(to), at<void>(from), size) == 0) return;
  const uint64_t page = to & ~(page_size - 1);
  if (to - agent.arena >= arena_size) mprotect(at<void>(page), to + size - page, PROT_READ | PROT_WRITE);
  memcpy(at<void>(to), at<void>(from), size);
}

void run_steps(const Step* first, const Step* last, uint64_t base) {
  WritableCode code;
  for (const Step* step = first; step != last; ++step) {
    switch (step->action) {
      case Step::Action::redirect:
        code.open(step->to);
        redirect(step->to, base + step->from);
        break;
      case Step::Action::copy: overwrite(step->to, base + step->from, step->size); break;
      case Step::Action::point: *at<uint64_t>(step->to) = base + step->from; break;
      case Step::Action::call: at<void()>(base + step->from)(); break;
    }
  }
}

uint64_t unload(const Offer& offer) {
  uint64_t in_use = 0;
  if (agent.report.has_other_threads) {
    if (offer.retired_count < least_retired_with_threads) return 0;
    in_use = in_use_by_others(offer.retired, offer.retired_count);
  }
  uint64_t unloaded = 0;
  for (uint32_t i = 0; i < offer.retired_count; ++i) {
    if (((in_use >> i) & 1U) == 0 && dlclose(at<void>(offer.retired[i].handle)) == 0) unloaded |= uint64_t{1} << i;
  }
  return unloaded;
}

// Constants there may own memory.
void show_arena_to_sanitizer(uint64_t used) {
  if (__lsan_register_root_region == nullptr || used == agent.arena_scanned) return;
  __lsan_register_root_region(at<void>(agent.arena + entries_size + agent.arena_scanned), used - agent.arena_scanned);
  agent.arena_scanned = used;
}

// False if the migration refuses, and nothing has changed.
bool switch_to(const Offer& offer, uint64_t base, uint8_t* state, uint32_t state_root) {
  const auto* steps = reinterpret_cast<const Step*>(&offer + 1);
  run_steps(steps, steps + offer.early_steps, base);
  if (offer.tables_before == 0) {
    run_steps(steps + offer.early_steps, steps + offer.steps, base);
  } else {
    Migration migration{*at<Tables>(base + offer.tables_before), *at<Tables>(base + offer.tables_after),
                        state_root == no_state ? nullptr : state, state_root};
    agent.report.refusal = prepare(migration);
    if (agent.report.refusal != no_refusal) return false;
    run_steps(steps + offer.early_steps, steps + offer.steps, base);
    rebuild(migration);
  }
  show_arena_to_sanitizer(offer.arena_used);
  if (offer.finish != 0) at<void()>(base + offer.finish)();
  return true;
}

bool take(const Offer& offer, const char* path, uint8_t* state, uint64_t start) {
  Report& outcome = agent.report;
  outcome.frame_count = trace_stack(outcome.frames, Report::most_frames);
  outcome.has_spawned_threads = native::has_spawned_threads();
  outcome.has_other_threads = has_other_threads();
  Verdict verdict{1, no_state};
  if (offer.needs_verdict) {
    report(Report::Kind::question);
    if (!receive(verdict, 0) || verdict.is_safe == 0) return false;
  }

  void* library = offer.has_library ? dlopen(path, RTLD_NOW | (offer.shares_symbols ? RTLD_GLOBAL : 0)) : nullptr;
  const link_map* loaded = nullptr;
  if (offer.has_library && (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, &loaded) != 0)) {
    report(Report::Kind::failed, dlerror());  // NOLINT(concurrency-mt-unsafe): each thread has its own
    return false;
  }
  outcome.handle = reinterpret_cast<uint64_t>(library);
  outcome.base = loaded != nullptr ? loaded->l_addr : 0;
  if (!switch_to(offer, outcome.base, state, verdict.state)) {
    dlclose(library);
    report(Report::Kind::refused);
    return false;
  }
  outcome.unloaded = unload(offer);
  outcome.pause_nanos = now_nanos() - start;
  report(Report::Kind::applied);
  return !offer.is_quiet;
}

bool take_next(uint8_t* state) {
  const uint64_t start = now_nanos();
  Notice notice{};
  if (!receive(notice, MSG_DONTWAIT)) return false;
  auto* offer = static_cast<Offer*>(malloc(notice.size));
  const int file = open(notice.path, O_RDONLY | O_CLOEXEC);
  const bool is_read =
      offer != nullptr && file >= 0 &&
      pread(file, offer, notice.size, static_cast<off_t>(notice.offset)) == static_cast<ssize_t>(notice.size);
  if (!is_read) report(Report::Kind::failed, strerror(errno));  // NOLINT(concurrency-mt-unsafe): glibc's is safe
  if (file >= 0) close(file);
  const bool has_changed = is_read && take(*offer, notice.path, state, start);
  free(offer);
  return has_changed;
}

DZ_HELPER bool has_rung() {
  return agent.bell != nullptr &&
         __atomic_load_n(agent.bell, __ATOMIC_ACQUIRE) != __atomic_load_n(&agent.rings_heard, __ATOMIC_RELAXED);
}

bool answer_bell(uint8_t* state) {
  if (agent.is_busy || native::is_in_parallel_work() || native::is_pool_busy() || getpid() != agent.process)
    return false;
  __atomic_store_n(&agent.rings_heard, __atomic_load_n(agent.bell, __ATOMIC_ACQUIRE), __ATOMIC_RELAXED);
  const int error = errno;
  agent.is_busy = true;
  const bool has_changed = take_next(state);
  agent.is_busy = false;
  errno = error;
  return has_changed;
}

// NOLINTBEGIN(concurrency-mt-unsafe): it runs as the program is loaded
__attribute__((constructor)) void connect_to_dz() {
  const char* channel = getenv(channel_variable);
  int bell = -1;
  if (channel == nullptr || sscanf(channel, "%d %d", &agent.socket, &bell) != 2) return;
  unsetenv(channel_variable);
  fcntl(agent.socket, F_SETFD, FD_CLOEXEC);
  void* counter = mmap(nullptr, sizeof *agent.bell, PROT_READ, MAP_SHARED, bell, 0);
  void* arena = mmap(nullptr, arena_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  close(bell);
  Dl_info symbol{};
  link_map* self = nullptr;
  if (counter == MAP_FAILED || arena == MAP_FAILED ||
      dladdr1(&agent, &symbol, reinterpret_cast<void**>(&self), RTLD_DL_LINKMAP) == 0)
    return;
  // A library's thread-locals are found by name, and its code must stay where `dz` is about to be told that it is.
  if (self->l_name[0] != '\0') dlopen(self->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL | RTLD_NODELETE);
  // A program of its own is `dz`'s child, and should not outlive it.
  if (self->l_name[0] == '\0') prctl(PR_SET_PDEATHSIG, SIGKILL);
  agent.process = getpid();
  agent.bell = static_cast<const uint32_t*>(counter);
  agent.arena = agent.report.arena = reinterpret_cast<uint64_t>(arena);
  agent.report.base = self->l_addr;
  char* path = self->l_name[0] != '\0' ? realpath(self->l_name, nullptr) : nullptr;
  report(Report::Kind::started, path != nullptr ? path : "");
  free(path);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

// The link puts these in place of `Hot::reload`, `Hot::sync` and a library's `<name>_sync`.

extern "C" bool dz_hot_reload(uint8_t* state) {
  return has_rung() && syscall(SYS_gettid) == agent.process && answer_bell(state);
}

extern "C" bool dz_hot_sync() { return has_rung() && dz_hot_reload(nullptr); }

extern "C" int dz_hot_reload_for_host() { return has_rung() && answer_bell(nullptr) ? 1 : 0; }

}  // namespace dz::hot
