// The plan by which live values are rebuilt for a new version of their types. runtime/hot/shapes.h gives its meaning.
#pragma once

#include "frontend/emit/note_taker.h"
#include "frontend/emit/type_keys.h"
#include "frontend/reload/changes.h"
#include "runtime/hot/shapes.h"

namespace dz::reload {

using declare::TypeId;
using lower::Item;

// One version of the program, and what the C++ of its table uses.
struct Side {
  explicit Side(const emit::Graph& graph);

  const emit::Graph& graph;
  const declare::Program& program;
  emit::Speller speller;
  const emit::StdItems of_std;
  const emit::TypeDecoder decoder;
  std::vector<Item> uses;

  // Each gives C++, and notes what that needs declared.
  std::string type(TypeId type);
  std::string item(Item item);
  std::string vtable(TypeId type);
  // Of a member, which may be a path, within `type`.
  std::string offset(TypeId type, llvm::StringRef member);

  std::string declarations;  // of the vtables
};

// The same thing before and after, as C++ expressions. An empty one is zero.
struct Both {
  std::string before;
  std::string after;
};

enum class ShapeId : uint32_t { none = hot::no_shape };

struct Part {
  ShapeId shape = ShapeId::none;
  Both offset{};
  Both value{};
  Both address{};
};

struct Shape {
  hot::Kind kind = hot::Kind::bytes;
  bool is_kept = false;
  Both type{};
  Both hook{};  // statements, with `to` and `from`
  Both address{};
  std::vector<Part> parts{};
  uint32_t refusal = 0;
};

struct Root {
  ShapeId shape = ShapeId::none;
  Both place{};  // statements that return it
};

struct Migration {
  Store<ShapeId, Shape> shapes;
  std::vector<Root> statics;
  std::vector<std::pair<std::string, Root>> states;  // by the code of the type in the `Box`
  std::vector<std::string> refusals;                 // as objections are worded
};

// Empty if no value has to move.
Migration plan_migration(const Running& running, const Breaks& breaks, Side& before, Side& after);

// The table of one side, as `dz_hot_before` or `dz_hot_after`.
std::string write_tables(const Migration& migration, const Side& side, bool is_after);

// As the linker knows `dz::game::SCORE`, and the vtable of a struct of that name.
std::string data_symbol(llvm::StringRef name);
std::string vtable_symbol(llvm::StringRef name);

}  // namespace dz::reload
