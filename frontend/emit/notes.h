// What a hot build records of each piece, so that a later edit can be judged without the analysis that made it.
#pragma once

#include <string>
#include <vector>

#include "frontend/emit/piece.h"
#include "frontend/lower/item.h"

namespace dz::emit {

// Something that a definition relies on. Times count the steps of its body, in the order in which they are written.
struct Need {
  enum class Kind : uint32_t {
    call,      // it calls `key` at the time `from`
    contract,  // it uses the function or datum `key`, up to the time `until`
    layout,    // it was compiled for the layout of the type `key`, likewise
    holding,   // it holds a value that is or leads to `key`, between the two times
    given,     // the same, in the `Box` that it gives to `Hot::sync_with`
    spawned,   // a thread that it starts uses `key`
    exposed,   // it casts away the type of the address of a `key`, or lets C or C++ keep it
  };

  PieceKey key = PieceKey::none;
  uint32_t from = 0;
  uint32_t until = 0;
  uint32_t line = 0;
  Kind kind = Kind::contract;
};

// An edge that the uses of pieces do not show. A function type has a key too, though no piece.
struct Link {
  enum class Kind : uint64_t {
    contains,  // the layout of `from` depends on that of `to`
    leads_to,  // a `to` may be reached from a value of `from`
    runs,      // code that uses `from` may run `to` without naming it
    decides,   // what `to` returned still shows: in the order of the container `from`, or a constant of that function
  };

  PieceKey from = PieceKey::none;
  PieceKey to = PieceKey::none;
  Kind kind = Kind::contains;
};

// How to find an item again in a later version, whose code may not name it.
struct Origin {
  PieceKey key;
  lower::ItemKind kind;
  std::string name;  // of a function
  std::string type;  // the code of the item's
};

struct NoteFacts {
  Hash contract = 0;  // of all that compiled users take for granted: the types of a signature, or a layout
  Hash clauses = 0;   // of what only the checks of its users rely on
  Hash text = 0;      // of the source of a function's body
  uint32_t line = 0;
  uint32_t summary_topics = 0;
  lower::ItemKind kind = lower::ItemKind::entry;
  bool is_held = false;  // values or foreign code can reach it though no code names it
  bool is_exported = false;
  bool is_virtual = false;
  bool is_thread_local = false;
  bool is_synchronised = false;  // a static that any thread may use
  bool is_sync = false;          // `Hot::sync`, or an instance of `Hot::sync_with`
  bool calls_sync = false;
};

struct Notes : NoteFacts {
  std::string symbol;  // in C++, with its namespaces and without parameters
  std::string name;    // as messages give it
  std::string path;
  // Where values choose their type at run time, this is a piece for one of the choices: the type's code. For a table it
  // is that of the pair of a type and a trait.
  std::string subject;
  std::string summary;  // for the ties check of the whole program
  std::vector<Need> needs;
  std::vector<Link> links;
  std::vector<Origin> held;  // the instances and tables that it lets values lead to

  std::string bytes() const;
  static Notes read(llvm::StringRef bytes);
};

}  // namespace dz::emit
