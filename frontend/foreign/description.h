// What a library's headers declare, as plain data. Clang makes it, the toolchain caches it, and `declare` reads it.
//
// Everything here has a Dazzle form already. What has none is a LeftOut, which keeps the reason for when code names it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

#include "frontend/base/store.h"

namespace dz::foreign {

enum class ShapeId : uint32_t { none = no_index };
enum class TypeId : uint32_t { none = no_index };
enum class ScopeId : uint32_t { top = 0, none = no_index };

// A Dazzle type. Its parts come before it.
struct Shape {
  enum class Kind : uint8_t {
    void_,
    bool_,
    i8,
    i16,
    i32,
    i64,
    isize,
    u8,
    u16,
    u32,
    u64,
    usize,
    f32,
    f64,
    cstr,
    pointer,
    reference,
    array,
    function,  // its parts are the parameters, then the result
    named,
  };

  Kind kind = Kind::void_;
  bool is_mut = false;
  uint64_t number = 0;  // an array's length, or a TypeId
  std::vector<ShapeId> parts{};
};

// The type of a parameter, a result or a field.
struct Slot {
  ShapeId shape = ShapeId::none;
  bool is_reference = false;  // in C++, where generated code has a pointer
  std::string cast{};         // the header's C++ type, if generated code spells the shape as another
};

// A namespace, or the inside of a class.
struct Scope {
  ScopeId parent = ScopeId::none;  // none for the top, and for a class
  std::string name{};
  std::string path{};  // `a::b::`, without template arguments
};

struct Field {
  std::string name{};
  Slot slot{};
  uint64_t offset = 0;  // in bytes
  bool is_bit_field = false;
  bool is_const = false;
  // For each union that it lies in, outermost first: that union's number in the type, and which member holds it.
  std::vector<uint32_t> unions{};
  std::vector<uint32_t> alternatives{};
};

struct Enumerator {
  std::string name{};
  uint64_t value = 0;  // extended by its sign
};

struct Base {
  TypeId type = TypeId::none;
  uint64_t offset = 0;
};

struct Type {
  // What a value can do. Each allows all that the ones before it do.
  enum class Freedom : uint8_t {
    none,    // it exists only behind a pointer or reference
    pinned,  // a local can be built as one, and stays where it is
    movable,
    cloneable,
    plain,
  };
  // What `{}` does.
  enum class Default : uint8_t { none, zero, zero_bytes, constructor };

  std::string name{};
  std::string spelling{};  // in C++, from the global scope. It identifies the type across libraries
  ScopeId inside = ScopeId::none;
  bool is_defined = false;  // else it is a handle
  bool is_enum = false;
  bool is_packed = false;
  bool has_destructor = false;
  bool has_table = false;         // it starts with a pointer to its `virtual` methods
  bool has_hidden_state = false;  // a field or base that is not imported, or a table pointer
  Freedom freedom = Freedom::none;
  Default default_value = Default::none;
  std::string restriction{};  // why it is not movable: completes "because"
  uint64_t size = 0;
  uint64_t alignment = 1;
  std::vector<Base> bases{};  // the public ones
  std::vector<Field> fields{};
  ShapeId backing = ShapeId::none;
  std::vector<Enumerator> enumerators{};
};

struct Function {
  enum class Form : uint8_t {
    free,  // a `static` member function too
    method,
    constructor,
    variable,  // gives a reference to a global
    macro,     // gives the value of a macro
    // These two call the function that a global or a macro points to.
    through_variable,
    through_macro,
  };
  struct Parameter {
    std::string name{};
    Slot slot{};
  };

  Form form = Form::free;
  ScopeId scope = ScopeId::top;
  std::string name{};      // `operator+` for an operator
  std::string spelling{};  // of the callee, the global or the macro
  // Other entries of `keeps` that cover it: what it is another name for, and what it overrides.
  std::vector<std::string> origins{};
  TypeId owner = TypeId::none;
  std::vector<Parameter> parameters{};  // a method's start with its receiver
  uint32_t required = 0;                // the rest have defaults, which C++ supplies
  Slot result{};
  bool is_operator = false;
  bool is_overloaded = false;  // in C++, where left-out functions count too
  bool takes_text = false;     // its last parameter stands for a `printf` format and what follows that
  bool is_pure = false;        // it neither runs the library's code nor touches its variables
};

struct Constant {
  enum class Form : uint8_t {
    integer,   // untyped: `bits` is its magnitude. `shape` is the enum that it also belongs to, or none
    real,      // untyped: `bits` are those of a double
    typed,     // `bits` as in declare::Constant
    computed,  // `bits` is the index of the Function that gives it
  };

  Form form = Form::integer;
  ScopeId scope = ScopeId::top;
  std::string name{};
  ShapeId shape = ShapeId::none;
  bool is_negative = false;
  uint64_t bits = 0;
};

// A name of a type: its own, or a `typedef`.
struct TypeName {
  ScopeId scope = ScopeId::top;
  std::string name{};
  TypeId type = TypeId::none;
};

struct LeftOut {
  ScopeId scope = ScopeId::top;
  std::string name{};
  std::string reason{};  // completes "because"
  bool is_function = false;
};

// Where the headers declare something, for an editor to go to.
struct Position {
  std::string name{};  // a type's spelling, that with `::` and a field or enumerator, or a scope's path and a name
  uint32_t file = 0;   // among the description's
  uint32_t line = 0;
  uint32_t column = 0;
};

// Within a scope a name has one meaning, or is that of several functions.
struct Description {
  std::string includes;  // the lines by which generated code reads the headers
  uint64_t version = 0;  // a hash of all the text that was read, and of what was asked for
  Store<ShapeId, Shape> shapes;
  Store<ScopeId, Scope> scopes;
  Store<TypeId, Type> types;
  std::vector<TypeName> type_names;
  std::vector<Function> functions;
  std::vector<Constant> constants;
  std::vector<LeftOut> left_out;
  std::vector<std::string> macros;  // every one that the headers leave defined, which generated code must not meet
  std::vector<std::string> files;
  std::vector<Position> positions;
};

std::string encode(const Description& description);
// Nothing if the bytes are damaged. They must be from this build of the program.
std::optional<Description> decode(llvm::StringRef bytes);

}  // namespace dz::foreign
