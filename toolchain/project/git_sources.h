// Finds the folder of each git source of a program: vendored, in the cache, or fetched into it. Keeps the lock file.
#pragma once

#include "toolchain/project/lock_file.h"
#include "toolchain/project/project.h"

namespace dz::tool {

// Folders inside the per-user cache: for whole checkouts, and for those under way.
inline constexpr llvm::StringLiteral checkouts_name = "git";
inline constexpr llvm::StringLiteral fetches_name = "fetching";

// Where `dz vendor` puts the checkouts of the project in `folder`.
std::string vendor_folder(llvm::StringRef folder);

class GitSources {
 public:
  // What must be at the top of a checkout.
  enum class Holds : uint8_t { a_manifest, anything };

  // Reads the lock file, if the root has one.
  GitSources(std::string root_folder, const GitPolicy& policy, const LoadContext& context);

  // For a source of the module in `module_folder`. Nothing after an error, which is reported once for a source.
  std::optional<std::string> folder_of(const Written& url, const Pin& pin, Holds holds,
                                       const std::string& module_folder);

  // Once all are found: makes the lock file hold these sources and no others.
  void update_lock() const;
  std::vector<Checkout> checkouts() const;

 private:
  struct Found {
    std::string commit;
    Checkout checkout;
  };

  std::optional<Found> find(const GitSource& source, Holds holds, Span span) const;
  llvm::Expected<Found> fetch(const GitSource& source, Holds holds, std::string commit) const;
  std::optional<Found> at_hand(const GitSource& source, Holds holds, const std::string& commit) const;
  std::string location_of(const GitSource& source) const;
  std::string cached_folder(const GitSource& source, const std::string& commit) const;
  std::string lock_path() const;

  std::string root_folder_;
  GitPolicy policy_;
  const LoadContext& context_;
  LockedCommits locked_;
  bool is_lock_readable_ = true;
  std::map<GitSource, std::optional<Found>> used_;
};

}  // namespace dz::tool
