// The includes at the top of a unit are parsed once, into a precompiled header.
#pragma once

#include <map>
#include <mutex>

#include "clang-driver/driver.h"
#include "toolchain/build/compiler.h"

namespace dz::tool {

// The precompiled headers are kept in the per-user cache. Safe to use from several threads at once.
class Preambles {
 public:
  struct Precompiled {
    std::string path;
    std::string inputs;  // a list, as Inputs makes it
  };

  Preambles(const Workshop& workshop, std::string scratch_folder)
      : workshop_(workshop), scratch_folder_(std::move(scratch_folder)) {}

  // `flags` stands for all of `clang`'s settings. Null if the header cannot be made, for whatever reason: the unit is
  // then compiled whole, which reports any error in it.
  const Precompiled* find_or_make(llvm::StringRef preamble, const driver::Compiler& clang, const Digest& flags);
  // Null unless an earlier build made it.
  const Precompiled* find(llvm::StringRef preamble, const Digest& flags);

 private:
  struct Slot {
    std::once_flag once;
    std::optional<Precompiled> header;
  };

  // Without `clang`, these only look.
  const Precompiled* get(llvm::StringRef preamble, const driver::Compiler* clang, const Digest& flags);
  std::optional<Precompiled> load(const Digest& key, llvm::StringRef text, const driver::Compiler* clang) const;

  const Workshop& workshop_;
  std::string scratch_folder_;
  std::mutex mutex_;
  std::map<std::pair<Digest, bool>, Slot> slots_;  // by key, and whether it may be made
};

}  // namespace dz::tool
