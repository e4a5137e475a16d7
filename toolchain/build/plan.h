// The objects that a build needs, and how to make those that it does not have.
#pragma once

#include <functional>

#include "frontend/emit/output.h"
#include "toolchain/build/object_store.h"
#include "toolchain/build/workshop.h"

namespace dz::tool {

class Plan {
 public:
  Plan(Compiler& compiler, const Workshop& workshop) : compiler_(compiler), workshop_(workshop) {}

  // Each adds steps whose objects belong in `store`, and looks them up there in parallel.
  void add(ObjectStore& store, std::vector<CompileStep> steps);
  // A unit's text is made only if it has to be compiled, so `output` must outlast `run`.
  void add_units(ObjectStore& store, const emit::Output& output, const LibraryFlags* flags);

  // Compiles what was not found, largest first.
  llvm::Error run();

  // Both after `run`, and in the order in which the steps were added.
  std::vector<std::string> objects() const;
  std::string warnings() const;

 private:
  struct Job {
    CompileStep step;
    std::function<emit::Unit()> make_unit;
    ObjectStore* store = nullptr;
    Digest key;
    std::string reason;  // why it is not as the last build left it
    uint64_t source_bytes = 0;
    std::optional<std::string> object;
    bool is_unverified = false;  // the store lists an object, which has yet to be read
    bool is_fetched = false;
    std::string warnings;
  };

  void add_jobs(size_t count, llvm::function_ref<void(size_t, Job&)> describe);
  void look_up(Job& job, ObjectStore& store, const Digest& source) const;
  static void find_or_prepare(Job& job);
  void explain(const Job& job) const;
  llvm::Error compile(Job& job) const;

  Compiler& compiler_;
  const Workshop& workshop_;
  std::vector<Job> jobs_;
};

CompileStep step_for(emit::Unit unit);

}  // namespace dz::tool
