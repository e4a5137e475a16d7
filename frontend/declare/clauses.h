// `in`, `kills` and `sends`, as functions and function types have them.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <vector>

#include "frontend/declare/ids.h"
#include "frontend/syntax/tree.h"

namespace dz::declare {

struct Program;

// Steps are kept by name, so a path serves at any type arguments.
struct TieStep {
  using Form = syntax::TieStep::Form;

  Form form;
  NameId name = NameId::none;  // of a field or tie
  uint32_t index = 0;          // of a tuple's part
  TypeId key = TypeId::none;   // of `@[T]`; none stands for every key
};

// A path of a `tie`, `in`, `kills` or `sends`. That of a `tie` starts at `self`, and its first step is a field.
struct TiePath {
  Span span{};
  uint32_t parameter = 0;  // the root, unless it is a static
  StaticId static_root = StaticId::none;
  std::vector<TieStep> steps{};
  bool names_counted_handle = false;  // it ends at an `Rc` or `Weak`

  bool has_root_of(const TiePath& other) const {
    return static_root == other.static_root && (static_root != StaticId::none || parameter == other.parameter);
  }
  bool is_home() const { return !steps.empty() && steps.back().name == NameId::home; }
};

struct Clauses {
  std::vector<TiePath> result_ties{};
  std::vector<std::pair<uint32_t, TiePath>> parameter_ties{};
  std::vector<TiePath> kills{};
  std::vector<std::pair<TiePath, TiePath>> sends{};  // source, target
  bool is_main_thread = false;                       // of a function type
  bool is_faulty = false;                            // a path was reported and is left out
};

// Safe to use from several threads.
class ClauseStore {
 public:
  // `ClausesId::none` gives clauses that are all empty.
  const Clauses& operator[](ClausesId id) const { return id == ClausesId::none ? empty_ : all_[id]; }
  ClausesId add(Clauses clauses) const { return all_.add(std::move(clauses)); }
  // Only for those that `add` gave, and while no other thread reads them.
  Clauses& of_function(ClausesId id) { return const_cast<Clauses&>(all_[id]); }
  // For a function type: clauses that say the same have one id. Their spans are not kept.
  ClausesId intern(const Program& program, Clauses clauses) const;

 private:
  Clauses empty_;
  mutable SharedStore<ClausesId, Clauses> all_;
  mutable std::mutex mutex_;
  mutable llvm::StringMap<ClausesId> interned_;
};

// What the parameters of a function type are called when it is shown.
std::string shown_parameter_name(uint32_t index);

// A path as source spells it after its root: `.name[*]@text`.
std::string steps_text(const Program& program, llvm::ArrayRef<TieStep> steps);

// What follows the result of a function type, with a leading space: ` in a kills (a@items, b)`.
std::string clauses_text(const Program& program, const Clauses& clauses);

// A text that differs for clauses that differ, and is the same in every build.
std::string clauses_key(const Program& program, const Clauses& clauses);

// Whether two types are the same once the clauses of all function types in them are left out.
bool same_but_for_clauses(const Program& program, TypeId a, TypeId b);

struct FoundTie {
  TypeId owner = TypeId::none;  // the struct or base that declares it; none if there is no such tie
  uint32_t index = 0;
};
FoundTie find_tie(const Program& program, TypeId type, syntax::TieForm form, NameId name = NameId::none);
// Whether a path may go on past a named tie, which takes one type for all its places.
bool has_one_type(const Program& program, FoundTie tie);

// The element of an array, a slice or an `Index<usize>` type; none for one that is only `Iterable`; else nothing.
std::optional<TypeId> element_of(const Program& program, TypeId type);

}  // namespace dz::declare
