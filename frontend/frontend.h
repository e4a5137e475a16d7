// The frontend as its users see it: Dazzle text in, diagnostics and C++ text out.
#pragma once

#include <memory>
#include <string>

#include "frontend/base/diagnostics.h"
#include "frontend/base/input.h"
#include "frontend/emit/output.h"

namespace dz {

namespace check {
class Bodies;
}
namespace declare {
struct Program;
}
namespace ties {
struct FileSummary;
}
namespace ide {
struct Interface;
struct InterfaceOptions;
}  // namespace ide

// A program taken through every check. The arguments must outlive it.
class Analysis {
 public:
  // With `records`, only the files that have changed since they were made, or that a change can affect, are checked and
  // emitted again. The warnings of the others are repeated. A target that lacks a capability goes without records.
  Analysis(const Sources& sources, const ProgramInput& input, const Host& host, Diagnostics& diagnostics,
           const RecordReader* records = nullptr);
  // Of an excerpt of `whole`, as excerpts.h describes: only the `edited` files are checked.
  Analysis(const Analysis& whole, const Sources& excerpt, llvm::ArrayRef<FileId> edited, Diagnostics& diagnostics);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  // The typed tree of every module but `std`. Only for an analysis without records.
  std::string dump_typed_tree() const;

  // Only for a program without errors, analysed without records.
  ide::Interface describe_interface(const ide::InterfaceOptions& options) const;

  // Those outside `std`, in no order. Only for a program without errors, analysed without records.
  std::vector<emit::AllocationSite> allocation_sites() const;

  // Only for a program without errors. The result must not outlive this analysis.
  std::unique_ptr<emit::Output> generate(const emit::Options& options) const;

  // For hot reload, and only for a program without errors.
  const declare::Program& program() const;
  const check::Bodies& bodies() const;
  std::vector<ties::FileSummary> summaries() const;

 private:
  struct Stages;
  std::unique_ptr<Stages> stages_;
};

std::string dump_tokens(const Sources& sources, FileId file, Diagnostics& diagnostics);
std::string dump_syntax_tree(const Sources& sources, FileId file, Diagnostics& diagnostics);

// The file as `dz fmt` writes it, with LF line ends and no byte-order mark. Nothing if it has syntax errors, which are
// reported.
std::optional<std::string> format_source(const Sources& sources, FileId file, Diagnostics& diagnostics);
// One of the program's files with its macros expanded, formatted. It reports the faults of parsing and expanding only,
// and gives text even then.
std::string expand_source(const Sources& sources, const ProgramInput& input, const Host& host, FileId file,
                          Diagnostics& diagnostics);

// Whether `text` is a Dazzle name: an identifier that is neither a keyword nor a reserved word.
bool is_name(llvm::StringRef text);

}  // namespace dz
