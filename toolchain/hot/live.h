// A program that is running with an agent inside, as `dz` knows it. It has at most one reload on offer.
#pragma once

#include <map>

#include "toolchain/host/child.h"
#include "toolchain/hot/forge.h"

namespace dz::tool {

// What became of a reload.
struct Outcome {
  std::optional<std::string> refusal{};
  size_t function_count = 0;
  std::chrono::nanoseconds pause{};
  std::vector<reload::KnownPtr> still_running{};  // edited functions that keep their old bodies for now
};

class Live {
 public:
  // `product` was just built from `graph`. It is the command's program, or a library that that loads.
  static llvm::Expected<std::unique_ptr<Live>> start(llvm::ArrayRef<std::string> command, host::Environment environment,
                                                     const std::string& product, const emit::Graph& graph);

  host::Child& child() { return *child_; }
  const reload::Running& running() const { return *running_; }
  // Whether the agent has been heard from.
  bool is_connected() const { return addresses_.has_value(); }
  // Why it cannot take reloads though it has been, or nothing.
  const std::string& fault() const { return fault_; }
  bool has_offer() const { return offer_ != nullptr; }

  // Nothing if it is now the program's turn. `next` must last until there is an outcome.
  llvm::Expected<std::optional<Outcome>> offer(const emit::Graph& accepted, reload::Version next, bool is_quiet,
                                               Forge& forge, const Host& host, llvm::function_ref<bool()> is_outdated);
  // False if the program has already taken it.
  bool withdraw();

  // Has input when the agent has something to say.
  int descriptor() const { return channel_.own_end(); }
  std::optional<Outcome> listen();

 private:
  struct Library {
    host::MemoryFile file;
    Image image;
    uint64_t base = 0;
    uint64_t handle = 0;
    bool is_kept = false;
    bool is_retired = false;
  };
  struct Offered {
    reload::ImageId id;
    reload::Patch patch;
    std::optional<Reservation> reservation{};
    std::optional<Library> library{};
    std::vector<reload::ImageId> retired{};
    bool is_taken = false;
  };

  Live(host::Channel channel, host::MemoryFile bell) : channel_(std::move(channel)), bell_(std::move(bell)) {}

  llvm::Error send(Offered& offered, std::string library, bool is_quiet);
  void connect(const hot::Report& report);
  reload::Stack stack_of(const hot::Report& report) const;
  Outcome commit(const hot::Report& report);

  host::Channel channel_;
  host::MemoryFile bell_;
  uint32_t rings_ = 0;
  std::string product_;
  Digest product_digest_;
  Image program_;
  uint64_t base_ = 0;
  bool is_library_ = false;
  std::string fault_;
  reload::Symbols symbols_;  // until there are addresses
  std::optional<reload::Running> running_;
  std::optional<Addresses> addresses_;
  std::map<reload::ImageId, Library> libraries_;
  uint32_t image_count_ = 0;
  std::unique_ptr<Offered> offer_;
  std::unique_ptr<host::Child> child_;  // last, so that it ends before the files of its code are closed
};

}  // namespace dz::tool
