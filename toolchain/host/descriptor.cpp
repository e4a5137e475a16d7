#include "toolchain/host/descriptor.h"

#include <fcntl.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Error.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace dz::host {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool wait_for_input(llvm::ArrayRef<int> descriptors, std::chrono::milliseconds patience) {
  llvm::SmallVector<pollfd, 4> events;
  for (const int descriptor : descriptors) events.push_back({descriptor, POLLIN, 0});
  return poll(events.data(), events.size(), static_cast<int>(std::max<int64_t>(patience.count(), 0))) > 0;
}

llvm::ErrorOr<MemoryFile> MemoryFile::create(llvm::StringRef bytes) {
  MemoryFile file{Descriptor(memfd_create("dz", MFD_CLOEXEC))};
  if (file.number() < 0) return llvm::errnoAsErrorCode();
  if (const std::error_code error = file.write_at(0, bytes)) return error;
  return file;
}

// Not `self`, so that it means the same to a child, and to a debugger of that.
std::string MemoryFile::path() const { return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(number()); }

std::error_code MemoryFile::write_at(uint64_t offset, llvm::StringRef bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, pwrite, number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) return llvm::errnoAsErrorCode();
    bytes = bytes.drop_front(count);
    offset += count;
  }
  return {};
}

llvm::ErrorOr<std::string> capture_file(llvm::function_ref<void(const std::string&)> write) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return llvm::errnoAsErrorCode();
  const Descriptor reader(ends[0]);
  const std::jthread writer([&] {
    const Descriptor end(ends[1]);
    write("/proc/self/fd/" + std::to_string(end.number()));
  });
  std::string bytes;
  std::array<char, 65536> buffer;  // a whole pipe
  for (ssize_t size = 0;
       (size = llvm::sys::RetryAfterSignal(-1, read, reader.number(), buffer.data(), buffer.size())) > 0;)
    bytes.append(buffer.data(), size);
  return bytes;
}

llvm::ErrorOr<Channel> Channel::create() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return llvm::errnoAsErrorCode();
  return Channel(Descriptor(ends[0]), Descriptor(ends[1]));
}

void Channel::send(llvm::StringRef message) const {
  llvm::sys::RetryAfterSignal(-1, ::send, own_end(), message.data(), message.size(), MSG_NOSIGNAL);
}

std::optional<std::string> Channel::receive(size_t most_bytes) const {
  std::string message(most_bytes, '\0');
  const ssize_t size = recv(own_end(), message.data(), message.size(), MSG_DONTWAIT);
  if (size <= 0) return std::nullopt;
  message.resize(size);
  return message;
}

bool Channel::take_back() const {
  char first = 0;
  return recv(far_end(), &first, 1, MSG_DONTWAIT) > 0;
}

void allow_many_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace dz::host
