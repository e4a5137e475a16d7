// Where the program's threads are.
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

#include "hot/agent.h"

namespace dz::hot {
namespace {

// Programs and debuggers ignore it unless they ask for it.
constexpr int probe_signal = SIGURG;

// A thread may answer after the question has been given up, so this outlasts it.
struct Probe {
  Retired libraries[most_retired];
  uint64_t in_use;  // atomic, as is the next
  long answered;    // the thread that did so last
} probe;

template <class Visit>
void for_each_frame(Visit visit) {
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* visitor) {
        return obj<Visit>(visitor)(_Unwind_GetIP(frame)) ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &visit);
}

void answer_probe(int /*signal*/) {
  const int error = errno;
  for_each_frame([](uint64_t address) {
    for (uint32_t i = 0; i < most_retired; ++i) {
      if (address >= probe.libraries[i].begin && address < probe.libraries[i].end)
        __atomic_fetch_or(&probe.in_use, uint64_t{1} << i, __ATOMIC_RELAXED);
    }
    return true;
  });
  __atomic_store_n(&probe.answered, syscall(SYS_gettid), __ATOMIC_RELEASE);
  errno = error;
}

// False if the program has a use of its own for the signal.
bool listen_for_probes() {
  struct sigaction action{};
  sigaction(probe_signal, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return action.sa_handler == answer_probe;
  action.sa_handler = answer_probe;
  action.sa_flags = SA_RESTART;
  return sigaction(probe_signal, &action, nullptr) == 0;
}

bool blocks_probes(long thread) {
  char text[128];
  snprintf(text, sizeof text, "/proc/self/task/%ld/status", thread);
  FILE* status = fopen(text, "re");
  unsigned long long blocked = 0;
  while (status != nullptr && fgets(text, sizeof text, status) != nullptr) sscanf(text, "SigBlk: %llx", &blocked);
  if (status != nullptr) fclose(status);
  return ((blocked >> (probe_signal - 1)) & 1U) != 0;
}

bool ask(long thread) {
  constexpr int most_naps = 20;
  constexpr timespec nap{0, 20'000};
  __atomic_store_n(&probe.answered, 0, __ATOMIC_RELAXED);
  if (blocks_probes(thread)) return false;
  if (syscall(SYS_tgkill, getpid(), thread, probe_signal) != 0) return true;  // it has ended
  for (int i = 0; i < most_naps; ++i) {
    if (__atomic_load_n(&probe.answered, __ATOMIC_ACQUIRE) == thread) return true;
    nanosleep(&nap, nullptr);
  }
  return false;
}

}  // namespace

uint32_t trace_stack(uint64_t* frames, uint32_t most) {
  uint32_t count = 0;
  for_each_frame([&](uint64_t address) {
    frames[count++] = address;
    return count < most;
  });
  return count;
}

// The folder has a link from each thread's, and the two that any has.
bool has_other_threads() {
  struct stat folder{};
  return stat("/proc/self/task", &folder) != 0 || folder.st_nlink > 3;
}

uint64_t in_use_by_others(const Retired* libraries, uint32_t count) {
  DIR* threads = listen_for_probes() ? opendir("/proc/self/task") : nullptr;
  if (threads == nullptr) return UINT64_MAX;
  for (uint32_t i = 0; i < most_retired; ++i) probe.libraries[i] = i < count ? libraries[i] : Retired{};
  __atomic_store_n(&probe.in_use, 0, __ATOMIC_RELEASE);
  bool is_known = true;
  for (const dirent* entry = readdir(threads); entry != nullptr && is_known; entry = readdir(threads)) {
    const long thread = strtol(entry->d_name, nullptr, 10);
    if (thread != 0 && thread != syscall(SYS_gettid)) is_known = ask(thread);
  }
  closedir(threads);
  return is_known ? __atomic_load_n(&probe.in_use, __ATOMIC_ACQUIRE) : UINT64_MAX;
}

}  // namespace dz::hot
