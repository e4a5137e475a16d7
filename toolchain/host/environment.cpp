#include "toolchain/host/environment.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>

namespace dz::host {

Environment Environment::take() {
  Environment taken;
  for (char** entry = environ; *entry; ++entry) taken.entries_.emplace_back(*entry);
  clearenv();
  return taken;
}

llvm::StringRef Environment::get(llvm::StringRef name) const {
  for (llvm::StringRef entry : entries_) {
    if (entry.consume_front(name) && entry.consume_front("=")) return entry;
  }
  return {};
}

void Environment::set(llvm::StringRef name, llvm::StringRef value) {
  unset(name);
  entries_.push_back((name + "=" + value).str());
}

void Environment::unset(llvm::StringRef name) {
  std::erase_if(entries_, [&](llvm::StringRef entry) { return entry.split('=').first == name; });
}

void Environment::restore(llvm::StringRef name) const {
  if (!get(name).empty()) setenv(name.str().c_str(), get(name).str().c_str(), 1);
}

std::string Environment::find_program(llvm::StringRef name) const {
  if (name.contains('/')) return llvm::sys::fs::can_execute(name) ? name.str() : "";
  for (const llvm::StringRef folder : llvm::split(get("PATH"), ':')) {
    std::string path = (folder + "/" + name).str();
    if (!folder.empty() && llvm::sys::fs::can_execute(path)) return path;
  }
  return {};
}

std::string Environment::cache_folder() const {
  if (!get("DZ_CACHE_DIR").empty()) return get("DZ_CACHE_DIR").str();
  if (get("XDG_CACHE_HOME").starts_with("/")) return (get("XDG_CACHE_HOME") + "/dazzle").str();
  if (!get("HOME").empty()) return (get("HOME") + "/.cache/dazzle").str();
  return {};
}

bool Environment::stderr_is_terminal() const { return get("TERM") != "dumb" && isatty(STDERR_FILENO); }

std::string own_executable() {
  // Where /proc is not mounted, the kernel still tells a process the path by which it was started.
  const auto* started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  for (const char* candidate : {"/proc/self/exe", started_as}) {
    llvm::SmallString<128> path;
    if (candidate && !llvm::sys::fs::real_path(candidate, path)) return path.str().str();
  }
  return {};
}

}  // namespace dz::host
