// What a program's modules offer to others, as plain data that outlives the analysis: the input of `dz doc`.
#pragma once

#include <string>
#include <vector>

#include "frontend/base/input.h"

namespace dz::declare {
struct Program;
}

namespace dz::ide {

// A module-level declaration.
struct ItemName {
  ModuleId module = ModuleId::none;
  std::string name;

  bool present() const { return module != ModuleId::none; }
  friend auto operator<=>(const ItemName&, const ItemName&) = default;
};

// A line of Dazzle, with what an index or a highlighter needs to know of its words.
struct Spelling {
  struct Word {
    enum class Role : uint8_t { keyword, declared_name, type_name };

    size_t begin;
    size_t size;
    Role role;
    ItemName target{};  // of a type's name
  };

  std::string text;
  std::vector<Word> words;  // in order

  void append(const Spelling& other);
  void append(llvm::StringRef word, Word::Role role);
};

enum class TypeIndex : uint32_t { none = no_index };

struct Type {
  llvm::StringRef kind;  // "primitive", "reference", "struct" and so on
  Spelling spelling;
  ItemName declaration;  // of a struct, union, enum or trait
  std::vector<llvm::StringRef> modifiers;
  std::vector<TypeIndex> arguments;  // those of a function type end with its result
  uint64_t length = 0;               // of an array
};

// A declaration, or a part of one. Members that its kind has no use for are empty.
struct Item {
  enum class Kind : uint8_t {
    struct_,
    union_,
    enum_,
    trait,
    alias,
    variant,
    field,
    tie,
    associated_type,
    constant,
    static_,
    constructor,
    method,
    function,
    macro,
    impl,
    parameter,
    type_parameter,
  };

  struct Flow {
    std::string source;
    std::string target;
  };

  Kind kind;
  std::string name;  // an impl has its trait's, and a macro's is as it is invoked: `name!` or `#name`
  Spelling signature{};
  std::string documentation{};  // Markdown, without the `///`
  std::string file{};           // relative to the module's folder
  uint32_t line = 0;
  std::vector<std::string> attributes{};
  std::vector<llvm::StringRef> modifiers{};  // "pub", "unsafe", "fallible", "required" and so on

  // Its own type, or else a function's result, a struct's base, an enum's backing type or an impl's target.
  TypeIndex type = TypeIndex::none;
  std::vector<TypeIndex> traits{};  // bounds, supertraits, or the one that an impl is of
  std::string value{};              // a default, a constant's value or a macro's pattern, as written
  std::string number{};             // in decimal: that of an enum's variant or an integer constant

  std::vector<std::string> places{};  // the paths after `in`
  std::vector<std::string> kills{};
  std::vector<Flow> sends{};

  std::vector<Item> type_parameters{};
  std::vector<Item> parameters{};
  std::vector<Item> members{};  // by kind, and then as declared

  bool has(llvm::StringRef modifier) const { return llvm::is_contained(modifiers, modifier); }
};

struct Module {
  std::string name;
  std::vector<Item> items;  // by kind, and then by name
};

struct Interface {
  Store<ModuleId, Module> modules;
  Store<TypeIndex, Type> types;  // each after its arguments
};

struct InterfaceOptions {
  bool includes_std = true;       // if not, it is a module without items
  bool includes_private = false;  // of the root alone
};

// Only for a program without errors.
Interface describe_interface(const declare::Program& program, const InterfaceOptions& options);

// "struct", "associated type"
llvm::StringRef kind_name(Item::Kind kind);

}  // namespace dz::ide
