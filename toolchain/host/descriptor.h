// The system's handles of files, pipes and sockets, for the commands that stay running.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorOr.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>

namespace dz::host {

// No child inherits one, unless it is told to.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // Negative if there is none.
  int number() const { return number_; }

 private:
  int number_;
};

// Whether one of them has input or has been closed, within the time. Negative ones are passed over.
bool wait_for_input(llvm::ArrayRef<int> descriptors, std::chrono::milliseconds patience);
inline bool has_input(int descriptor) { return wait_for_input(descriptor, std::chrono::milliseconds(0)); }

// A file that is on no disk. While it exists, any process of this user can open it by its path.
class MemoryFile {
 public:
  static llvm::ErrorOr<MemoryFile> create(llvm::StringRef bytes);

  std::string path() const;
  int number() const { return file_.number(); }
  std::error_code write_at(uint64_t offset, llvm::StringRef bytes) const;

 private:
  explicit MemoryFile(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

// Runs `write` on a thread of its own, and gives what it wrote to the path that it is given. That is of a pipe, for a
// writer that would replace a file by renaming another.
llvm::ErrorOr<std::string> capture_file(llvm::function_ref<void(const std::string& path)> write);

// Whole messages, to and from a child.
class Channel {
 public:
  static llvm::ErrorOr<Channel> create();

  int own_end() const { return own_.number(); }
  int far_end() const { return far_.number(); }
  void send(llvm::StringRef message) const;
  // Neither waits. The second takes back a message that the child has not yet received.
  std::optional<std::string> receive(size_t most_bytes) const;
  bool take_back() const;

 private:
  Channel(Descriptor own, Descriptor far) : own_(std::move(own)), far_(std::move(far)) {}

  Descriptor own_;
  Descriptor far_;
};

// Lets this process have as many as the system allows.
void allow_many_descriptors();

}  // namespace dz::host
