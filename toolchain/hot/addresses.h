// Where everything is in a running program, and where a reload puts what it adds.
#pragma once

#include <mutex>

#include "clang-driver/rewrite.h"
#include "frontend/reload/patch.h"
#include "runtime/hot/protocol.h"
#include "toolchain/hot/image.h"

namespace dz::tool {

class Addresses {
 public:
  // `program` must outlast this.
  Addresses(const Image& program, uint64_t base, uint64_t arena, reload::Symbols symbols);

  // Whether a datum or an inline function has its only copy in the library.
  bool is_home(reload::ImageId image) const;
  uint64_t arena_used() const { return data_used_; }

 private:
  friend class Reservation;

  struct Place {
    uint64_t address = 0;
    uint64_t size = 0;
    reload::ImageId home = reload::ImageId::program;
    bool can_change = true;
  };

  std::optional<Place> find(llvm::StringRef symbol) const;

  const Image& program_;
  const uint64_t base_;
  const uint64_t arena_;
  reload::Symbols symbols_;
  llvm::StringMap<std::optional<Place>> added_;  // in front of the program's. Nothing for one that is gone
  llvm::StringMap<uint64_t> constants_;          // by the digest of their contents
  llvm::StringMap<std::string> thread_locals_;
  // Room is never given back, so what is reserved is still zero.
  uint64_t entries_used_ = 0;
  uint64_t data_used_ = 0;
};

// The part of one reload. It counts only once it is committed.
class Reservation {
 public:
  Reservation(Addresses& addresses, const reload::Patch& patch, reload::ImageId image);

  // For the units of the new version, or for the one that describes the old.
  driver::Places& places(bool is_of_old_types) { return is_of_old_types ? old_view_ : new_view_; }

  // Fills in the offer's counts.
  llvm::Expected<std::vector<hot::Step>> steps(const Image& library, hot::Offer& offer) const;
  void commit(const Image& library, uint64_t base);
  bool keeps_library() const { return keeps_library_; }

 private:
  class View final : public driver::Places {
   public:
    View(Reservation& reload, bool is_old) : reload_(reload), is_old_(is_old) {}

    bool is_generated(llvm::StringRef symbol) const override;
    bool is_static(llvm::StringRef symbol) const override;
    std::optional<uint64_t> find(llvm::StringRef symbol) override;
    std::string thread_local_symbol(llvm::StringRef symbol) override;
    uint64_t entry(llvm::StringRef symbol) override;
    uint64_t cell(llvm::StringRef symbol) override;
    uint64_t constant(llvm::StringRef contents, bool points_into_reload, uint64_t size, uint64_t align) override;
    uint64_t zeros(uint64_t size, uint64_t align) override;
    void defines(llvm::StringRef symbol, bool is_inline_function) override;
    void keep_loaded() override { reload_.keeps_library_ = true; }
    void share_symbols() override { reload_.shares_symbols_ = true; }

   private:
    Reservation& reload_;
    const bool is_old_;
  };

  std::optional<Addresses::Place> kept(llvm::StringRef symbol) const;
  uint64_t reserve(uint64_t size, uint64_t align);

  Addresses& addresses_;
  const reload::Symbols& added_symbols_;
  const reload::ImageId image_;
  const llvm::StringSet<> renewed_;
  View new_view_{*this, false};
  View old_view_{*this, true};

  std::mutex mutex_;
  llvm::StringMap<uint64_t> entries_;
  llvm::StringMap<uint64_t> cells_;
  llvm::StringMap<uint64_t> constants_;
  llvm::StringMap<std::string> thread_locals_;
  llvm::StringMap<bool> defined_;  // whether each is an inline function
  std::atomic<bool> keeps_library_ = false;
  std::atomic<bool> shares_symbols_ = false;
};

}  // namespace dz::tool
