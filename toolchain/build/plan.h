// The objects that a build needs, and how to make those that it does not have.
#pragma once

#include "frontend/emit/output.h"
#include "toolchain/build/object_store.h"
#include "toolchain/build/workshop.h"

namespace dz::tool {

class Plan {
 public:
  Plan(Compiler& compiler, const Workshop& workshop) : compiler_(compiler), workshop_(workshop) {}

  // Adds `count` steps whose objects belong in `store`. They are made, and looked up there, in parallel.
  void add(ObjectStore& store, size_t count, llvm::function_ref<CompileStep(size_t)> make_step);
  void add(ObjectStore& store, std::vector<CompileStep> steps);

  // Compiles what was not found, largest first. `meanwhile` runs beside it.
  llvm::Error run(llvm::function_ref<llvm::Error()> meanwhile = {});

  // Both after `run`, and in the order in which the steps were added.
  std::vector<std::string> objects() const;
  std::string warnings() const;

 private:
  struct Job {
    CompileStep step;
    ObjectStore* store = nullptr;
    Digest key;
    uint64_t source_bytes = 0;
    std::optional<std::string> object;
    std::string warnings;
  };

  Job look_up(ObjectStore& store, CompileStep step) const;
  llvm::Error compile(Job& job) const;

  Compiler& compiler_;
  const Workshop& workshop_;
  std::vector<Job> jobs_;
};

CompileStep step_for(emit::Unit unit);

}  // namespace dz::tool
