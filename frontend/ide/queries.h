// What an editor asks of a program. Positions are the shared offsets of its Sources, and the program is declared.
// Those that take it for writing try an edit, and leave it as it was.
#pragma once

#include <llvm/Support/Error.h>

#include "frontend/ide/symbols.h"

namespace dz::ide {

// ---- hover.cpp ----

struct Hover {
  Span span;
  std::string markdown;
};
std::optional<Hover> hover(const LiveProgram& live, uint32_t position);

// ---- navigation.cpp ----

// A declaration's name: in a source or a manifest, or else in a header.
struct Destination {
  Span span{};
  std::string header{};
  uint32_t line = 0;  // these two count from 1, the column in bytes
  uint32_t column = 0;
};
std::vector<Destination> definitions(const LiveProgram& live, uint32_t position);
// Of the struct, union, enum or trait that a value is, refers to or holds.
std::vector<Destination> type_definitions(const LiveProgram& live, uint32_t position);
// The impls of a trait or a type, the structs that derive from one, or the versions of a method.
std::vector<Destination> implementations(const LiveProgram& live, uint32_t position);

// The declaration that the name shares with all its references. Not valid if there is none.
Span origin_of(const LiveProgram& live, uint32_t position);

struct Reference {
  Span span;
  bool is_declaration;
  bool is_assigned;
};
std::vector<Reference> references(const LiveProgram& live, uint32_t position, bool only_in_its_file = false);

// ---- outlines.cpp ----

struct Heading {
  std::string name;
  std::string detail;
  Category category;
  Span whole;
  Span name_span;
  std::vector<Heading> members{};
};
std::vector<Heading> outline(const LiveProgram& live, FileId file);
Heading heading_of(const LiveProgram& live, Symbol symbol);
// The items and members whose names fit, best first. Each has its owner as its detail.
std::vector<Heading> search_symbols(const LiveProgram& live, llvm::StringRef query, size_t limit);

struct Fold {
  enum class Of : uint8_t { code, comment, imports };

  Span span;
  Of of;
};
std::vector<Fold> folds(const LiveProgram& live, FileId file);

// ---- call_hierarchy.cpp ----

// The function that is named at `position`.
std::optional<Heading> callable_at(const LiveProgram& live, uint32_t position);

struct Calls {
  Heading other;
  std::vector<Span> names;  // in the caller
};
std::vector<Calls> incoming_calls(const LiveProgram& live, uint32_t position);
std::vector<Calls> outgoing_calls(const LiveProgram& live, uint32_t position);

// ---- rename.cpp ----

using FileTest = llvm::function_ref<bool(FileId)>;

// The name at `position`, or why it cannot be changed.
llvm::Expected<Span> renamable_at(const LiveProgram& live, uint32_t position, FileTest is_editable);
// Where to write `name`. It refuses if any name would then mean something else, or there would be a new error.
llvm::Expected<std::vector<Span>> rename(LiveProgram& live, uint32_t position, llvm::StringRef name,
                                         FileTest is_editable);

// ---- completion.cpp ----

struct Completion {
  std::string label;
  Category category;
  std::string text{};     // to insert, if it is not the label
  std::string snippet{};  // the same with `$0` for the cursor, if that is not at its end
  std::string detail{};
  std::string documentation{};
  bool is_deprecated = false;
};
struct Completions {
  Span replaced;
  std::vector<Completion> items;  // best first
  bool is_cut_short = false;      // more would fit what has been typed
};
Completions complete(LiveProgram& live, uint32_t position);

// ---- signature_help.cpp ----

struct CallSignature {
  std::string label;
  std::string documentation{};
  std::vector<std::pair<size_t, size_t>> parameters{};  // the bytes of each in the label
  size_t active_parameter = 0;
};
struct SignatureHelp {
  std::vector<CallSignature> signatures;
  size_t active = 0;
};
SignatureHelp signature_help(LiveProgram& live, uint32_t position);

// ---- quick_fixes.cpp ----

// Its own fix, and the code that it says is missing.
std::vector<Fix> fixes_for(const LiveProgram& live, const Diagnostic& diagnostic);

// ---- hints.cpp ----

struct Hint {
  enum class Of : uint8_t { type, drop, placement };

  uint32_t position;
  Of of;
  std::string label;
};
std::vector<Hint> hints(const LiveProgram& live, Span range);

// ---- colours.cpp ----

struct Colour {
  Span span;  // a comment's or a string's may cover several lines
  Category category;
  bool is_declaration = false;
  bool is_mutable = false;
  bool is_deprecated = false;
  bool is_of_std = false;
};
// In order, and none overlaps another.
std::vector<Colour> colours(const LiveProgram& live, Span range);

// ---- generated_cpp.cpp ----

// That of the function around `position`. Only for a program without errors.
llvm::Expected<std::string> generated_cpp(const LiveProgram& live, uint32_t position);

}  // namespace dz::ide
