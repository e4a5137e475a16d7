// The C++ that takes a running program to its next version, and the conditions under which it may.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "frontend/emit/output.h"
#include "frontend/reload/running.h"

namespace dz::ties {
struct FileSummary;
}

namespace dz::reload {

// What the units of a program call their symbols. The rest can be told from a symbol itself.
struct Symbols {
  llvm::StringSet<> statics;  // those of the program that can move
  llvm::StringSet<> exports;  // to C
};
Symbols symbols_of(const emit::Graph& graph);

// Units with no code, which start as those of reloads will: one without a library, and one for each.
std::vector<emit::Unit> units_to_warm_up(const emit::Graph& graph);

inline constexpr llvm::StringLiteral unit_of_old_types_name = "reload.before";

struct Version {
  const emit::Graph& graph;
  bool is_whole;  // else it is an excerpt of one whose declarations are those that are running
  std::vector<ties::FileSummary> summaries;
};

class Patch {
 public:
  // `running` must stay as it is until the patch is applied. `accepted` is the latest whole version that it has taken.
  // The graphs and summaries must outlast the patch.
  Patch(const Running& running, const emit::Graph& accepted, Version next, ImageId image, const Host& host);
  Patch(const Patch&) = delete;
  Patch& operator=(const Patch&) = delete;
  ~Patch();

  // Why it is not safe wherever the program is. Nothing else is then made.
  std::optional<std::string> objection;
  // Otherwise `objection_at` has none.
  bool depends_on_stack = false;
  std::optional<std::string> objection_at(const Stack& stack) const;
  // Which root of the migration is the `Box` that the program has given, if any.
  std::optional<uint32_t> state_at(const Stack& stack) const;

  std::vector<emit::Unit> units;
  std::optional<emit::Unit> unit_of_old_types;  // for a migration
  std::vector<std::string> refusals;            // that the migration may come upon
  std::vector<std::string> renewed;             // the symbols of data that it defines anew, or that are gone
  Symbols symbols;                              // those that it adds
  size_t function_count = 0;

  // Gives the functions that the patch has edited and that are running.
  std::vector<KnownPtr> apply(Running& running, const Stack& stack) const;

 private:
  struct Details;

  void add_migration(const emit::Graph& accepted, const Host& host);

  std::unique_ptr<Details> details_;
};

}  // namespace dz::reload
