// What a body leaves for the pass over the whole program, as flat data that holds no ids.
//
// Code is a graph of *nodes*, named by hashes. A node has *facts*, which hold for all that use it too, and *questions*,
// each of which is an error if some code has a certain fact.
#pragma once

#include "frontend/base/bytes.h"
#include "frontend/base/source.h"
#include "frontend/ties/origins.h"

namespace dz::ties {

// Code that may run: a function, or a method for each of some types.
struct Use {
  Hash target = 0;
  Run<Hash> types{};        // those that the program declares, among its type arguments
  uint32_t is_method = 0;   // the types choose the implementation
  uint32_t is_generic = 0;  // there are type parameters among them
};

struct StoredStep {
  uint64_t offset = 0;
  uint32_t label = 0;
  Step::Kind kind = Step::Kind::local;
  Step::Key key = Step::Key::any;
  uint8_t has_leaves = 0;
  uint8_t holds_address = 0;
};

struct Fact {
  enum class Kind : uint8_t {
    kills,          // `path`, and no clause says so
    names,          // the static `path`
    names_handles,  // a static that holds an `Rc` or a `Weak`
    holds,          // a view of `path` in an `Rc`, while it kills an input
    writes,         // in the `Rc`s at `path`
    shares,         // it runs code on an input and on `path` at once
    kills_through,  // a view struct, whose name is the offset of `path`
    separates,      // it runs code on the parameters `first` and `second` at once
    reloads,        // it is a safe point of hot reload
    keeps_handles,  // it names a thread-local static that holds an `Rc` or a `Weak`
    lends_input,    // it gives an input to code that runs beside other code
  };

  Run<StoredStep> path{};
  Span span{};
  Kind kind = Kind::kills;
  uint8_t manner = 0;  // a Kill::Extent, or for `holds` an Origin::Fit
  uint8_t first = 0;
  uint8_t second = 0;
};

struct Question {
  enum class Kind : uint8_t {
    view_across,      // a view of `path` is live while the uses run
    argument,         // they are given one
    killed_argument,  // they kill `path` through an argument
    runs_beside,      // other code reaches the `Rc`s at `path` meanwhile
    given_handle,     // they are given such an `Rc`, and run on another thread
    overlap,          // their arguments `first` and `second` overlap
    tangle,           // a view struct, named as in `kills_through`, views what can be killed through it
  };

  Run<Use> uses{};
  Run<StoredStep> path{};
  Span span{};  // of the error
  Span cause{};
  Span made{};
  Kind kind = Kind::view_across;
  uint8_t manner = 0;  // an Origin::Fit, or for `killed_argument` a Kill::Extent
  uint8_t first = 0;
  uint8_t second = 0;
  uint16_t passes_handle = 0;  // the uses are given something that holds an `Rc` or a `Weak`
  uint16_t is_of_std = 0;      // they are a function of `std`, which is taken to hold views into its arguments
};

// A parameter of the node is passed on as an argument of one of its uses.
struct Forward {
  uint32_t use = 0;
  uint16_t argument = 0;
  uint16_t parameter = 0;
};

// Positions are offsets into the node's file.
struct Node {
  std::vector<Use> uses;  // its own, then those of its questions
  uint32_t own_uses = 0;
  bool holds_inner_views = false;  // into what its inputs own
  std::vector<Hash> types;
  std::vector<StoredStep> steps;
  std::vector<Fact> facts;
  std::vector<Question> questions;
  std::vector<Forward> forwards;

  void write(ByteWriter& out) const;
  static Node read(ByteReader in);
};

template <class T>
llvm::ArrayRef<T> items_of(const std::vector<T>& all, Run<T> run) {
  return llvm::ArrayRef(all).slice(run.first, run.size);
}

// Which kinds of fact and question some nodes have, so that most programs need read none.
struct Topics {
  static constexpr uint32_t concurrent = 1U << 30U;
  static constexpr uint32_t if_concurrent = 1U << 31U;  // a record that is a diagnostic, not a node

  static constexpr uint32_t of(Fact::Kind kind) { return 1U << static_cast<uint32_t>(kind); }
  static constexpr uint32_t of(Question::Kind kind) { return 1U << (16U + static_cast<uint32_t>(kind)); }
};

// A file's summary is a run of these.
struct Record {
  uint32_t topics = 0;
  llvm::StringRef names;  // the hashes by which the node is used
  llvm::StringRef contents;

  static void write(std::string& bytes, uint32_t topics, llvm::ArrayRef<Hash> names, llvm::StringRef contents);
  static Record read(ByteReader& in);
};

// Those of a body or a file.
struct Summary {
  uint32_t topics = 0;
  std::string records;

  void add(const Node& node, llvm::ArrayRef<Hash> names);
};

inline constexpr const char* shared_with_thread_local =
    "an `Rc` crosses to code that may keep it in a `#[thread_local]` static, or have one there";

// Among the types of a use: any type at all, and one that the program does not declare.
inline constexpr Hash any_type = 1;
inline constexpr Hash other_type = 2;

}  // namespace dz::ties
