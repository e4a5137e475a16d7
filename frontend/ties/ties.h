// The checks that keep views valid and threads apart. Each body is checked alone, from signatures, and leaves a
// summary.
#pragma once

#include <memory>

#include "frontend/check/bodies.h"
#include "frontend/flow/graph.h"
#include "frontend/ties/summary.h"

namespace dz::ties {

// Safe to use from several threads.
class Checker {
 public:
  Checker(const declare::Program& program, const check::Bodies& bodies);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  // Only for a body with no errors so far. `graph` is built if it is needed and is not there.
  Summary check(declare::FunctionId id, std::optional<flow::Graph> graph, Diagnostics& diagnostics) const;
  Summary check(declare::InitializerId id, std::optional<flow::Graph> graph, Diagnostics& diagnostics) const;
  Summary summarise(declare::NominalId nominal) const;

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

// The summaries of a file's bodies and types, end to end.
struct FileSummary {
  const SourceFile* file;
  uint32_t topics;
  llvm::StringRef records;
};

// Whether `check_program` has anything to follow through calls.
bool reads_call_graph(llvm::ArrayRef<FileSummary> files);

// The few rules that no body can check alone.
void check_program(llvm::ArrayRef<FileSummary> files, Diagnostics& diagnostics);

}  // namespace dz::ties
