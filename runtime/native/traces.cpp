// The stack trace of a panic or a crash. A signal's handler may call this, so it allocates nothing.
#include "support.h"

namespace dz::native {
namespace {
bool has_printed_trace;
}  // namespace
bool has_printed_stack_trace() { return __atomic_load_n(&has_printed_trace, __ATOMIC_ACQUIRE); }
}  // namespace dz::native

#ifdef __linux__
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

namespace dz::native {

// The path of `dz`, which a debug build defines.
extern const char symboliser[] __attribute__((weak));

namespace {

constexpr size_t most_frames = 64;

struct Trace {
  char frames[most_frames][128];
  size_t count;
  char build_id[65];
};

struct ModuleSearch {
  size_t address;
  const char* name;
  size_t base;
  char* build_id;  // is filled in if not null
};

void copy_build_id(const uint8_t* notes, size_t size, char* out) {
  const auto padded = [](size_t bytes) { return (bytes + 3) / 4 * 4; };
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    const auto note = load<ElfW(Nhdr)>(notes + at);
    at += sizeof note + padded(note.n_namesz);
    for (size_t i = 0; note.n_type == NT_GNU_BUILD_ID && i < note.n_descsz && i < 32; ++i)
      snprintf(out + (2 * i), 3, "%02x", notes[at + i]);
    at += padded(note.n_descsz);
  }
}

int visit_module(dl_phdr_info* module, size_t /*size*/, void* data) {
  auto& search = *static_cast<ModuleSearch*>(data);
  bool is_here = false;
  for (size_t i = 0; i < module->dlpi_phnum; ++i) {
    const auto& part = module->dlpi_phdr[i];
    is_here |= part.p_type == PT_LOAD && search.address - (module->dlpi_addr + part.p_vaddr) < part.p_memsz;
  }
  if (!is_here) return 0;
  search.name = module->dlpi_name;
  search.base = module->dlpi_addr;
  for (size_t i = 0; search.build_id != nullptr && i < module->dlpi_phnum; ++i) {
    const auto& part = module->dlpi_phdr[i];
    if (part.p_type == PT_NOTE)
      copy_build_id(reinterpret_cast<const uint8_t*>(search.base + part.p_vaddr), part.p_memsz, search.build_id);
  }
  return 1;
}

ModuleSearch module_at(size_t address, char* build_id = nullptr) {
  ModuleSearch search{address, "unknown", 0, build_id};
  dl_iterate_phdr(visit_module, &search);
  return search;
}

Trace trace;
ModuleSearch own_module;

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* /*data*/) {
  int was_interrupted = 0;
  const size_t next = _Unwind_GetIPInfo(context, &was_interrupted);
  if (was_interrupted != 0) trace.count = 0;  // the frames so far are the signal's handler
  if (next == 0) return _URC_END_OF_STACK;
  // The address to return to may belong to the line after the call.
  const ModuleSearch module = module_at(was_interrupted != 0 ? next : next - 1);
  const char* slash = strrchr(module.name, '/');
  const bool keeps_folder = slash == nullptr || strncmp(module.name, "/proc/", 6) == 0;
  const char* name = module.name == own_module.name ? "program" : keeps_folder ? module.name : slash + 1;
  snprintf(trace.frames[trace.count], sizeof trace.frames[0], "%.100s+0x%zx", name[0] == '\0' ? "host" : name,
           module.address - module.base);
  return ++trace.count == most_frames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

// The file is passed open, since its path may by now name a newer build.
bool print_source_lines() {
  if (&symboliser == nullptr) return false;
  const int file = open(own_module.name[0] == '/' ? own_module.name : "/proc/self/exe", O_RDONLY);
  if (file < 0) return false;
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  const char* arguments[most_frames + 4] = {symboliser, "symbolize", path};
  for (size_t i = 0; i < trace.count; ++i) arguments[i + 3] = trace.frames[i];
  char* const no_environment[] = {nullptr};
  const pid_t child = vfork();
  if (child == 0) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execve(symboliser, const_cast<char* const*>(arguments), no_environment);
    _exit(127);
  }
  int status = child < 0 ? 1 : 0;
  if (child > 0) waitpid(child, &status, 0);
  close(file);
  return status == 0;
}

}  // namespace

void print_stack_trace() {
  if (__atomic_exchange_n(&has_printed_trace, true, __ATOMIC_ACQ_REL)) return;
  own_module = module_at(reinterpret_cast<size_t>(&trace), trace.build_id);
  _Unwind_Backtrace(add_frame, nullptr);
  fputs("stack trace:\n", stderr);
  if (print_source_lines()) return;
  for (size_t i = 0; i < trace.count; ++i) fprintf(stderr, "  %s\n", trace.frames[i]);
  if (trace.build_id[0] != '\0') fprintf(stderr, "  build %s\n", trace.build_id);
}

}  // namespace dz::native
#else
void dz::native::print_stack_trace() { has_printed_trace = true; }
#endif
