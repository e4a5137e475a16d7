// The generated C++, in its two groupings of the same definitions.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frontend/base/input.h"
#include "frontend/base/records.h"

namespace dz::lower {
struct Item;
}

namespace dz::emit {

class Graph;

// What C++'s `main` runs: the program's own `main`, or a harness.
enum class Entry : uint8_t { main, tests, benchmarks };

// What the values in a running program may lead to, though no code in the graph so far does.
using HeldItems = std::function<std::vector<lower::Item>(const Graph&)>;

struct Options {
  Entry entry = Entry::main;
  bool line_directives = true;
  bool cpp20 = false;
  bool optimized = false;           // a unit then carries the bodies of the `#[inline]` functions that it calls
  bool relative_locations = false;  // no path of this machine reaches the program
  bool is_hot = false;              // pieces have the notes by which a reload is judged
  // The entries that a running program has in its type table, which keep their places.
  std::vector<std::string> type_order{};
  HeldItems held_items{};
};

// Where the program asks for memory.
struct AllocationSite {
  Span span;
  std::string callee;
};

// A translation unit for the bundled compiler. It includes only the runtime's headers and those of `libraries`.
struct Unit {
  std::string name;  // unique, stable from build to build, and usable as a file name
  std::string text;
  std::vector<ModuleId> libraries{};
  size_t preamble_bytes = 0;  // of the start of `text` that holds only includes; 0 if it uses no library
};

// A file of `build/cpp`. The runtime's own files are not among them.
struct File {
  std::string name;
  std::string text;
  bool is_std = false;  // the same in every program that has the same options and flags
};

// Stands for a text that has not been made.
struct UnitVersion {
  std::string name;
  std::string digest;  // of the text: 32 hex digits
  std::string reason;  // why it differs from the last build's, as far as the frontend knows; empty if it does not
};
struct FileVersion {
  std::string name;
  std::string version;  // within one context of records, equal versions have equal texts
  bool is_std = false;
};

// Its functions may be called from different threads at once, and use no Host service.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  // The program, less `std`: about one unit per source file.
  virtual size_t unit_count() const = 0;
  virtual UnitVersion unit_version(size_t index) const = 0;
  virtual Unit unit(size_t index) const = 0;
  // The units of `std`, which an install carries prebuilt.
  virtual std::vector<Unit> std_units() const = 0;

  // One header and one source per module. With the runtime's sources they are the whole program.
  virtual std::vector<FileVersion> file_versions() const = 0;
  virtual File file(size_t index) const = 0;

  // For the next build. Nothing, unless the analysis was given a RecordReader.
  virtual RecordUpdate records() const = 0;

  // The pieces themselves, for hot reload.
  virtual const Graph& graph() const = 0;
};

}  // namespace dz::emit
