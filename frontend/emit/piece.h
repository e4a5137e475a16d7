// The C++ text of one item, with what it needs declared. Units and readable files are both spliced from pieces.
//
// A piece is a view of bytes that hold no id, so one that an earlier build stored serves just as a new one does.
#pragma once

#include <llvm/Support/Endian.h>

#include "frontend/base/bytes.h"
#include "frontend/base/input.h"

namespace dz::emit {

// The hash of an item's name.
enum class PieceKey : uint64_t { none = 0 };
// Clear of zero and of the greatest values, which llvm::DenseMap keeps for itself.
constexpr PieceKey piece_key(Hash hash) { return static_cast<PieceKey>((hash >> 1U) + 1); }
using UnalignedKey = llvm::support::unaligned_uint64_t;

enum class Form : uint8_t {
  forward,   // `declaration` alone
  includes,  // of a library. Like the next, its `definition` stands before all else, outside any namespace
  macro,
  enumeration,  // `definition` goes wherever it is used, as do those of the next three
  structure,    // `definition` lacks its last brace, so that the methods in use can be added
  constant,
  glue,      // a function
  inline_,   // an `#[inline]` function: likewise, if it is `std`'s or the build is optimised
  function,  // declared wherever it is used and defined once, as are the next five
  test,      // a test or a benchmark
  entry,     // the function that C++'s `main` calls
  datum,
  type_entry,  // these two make up the type table
  type_table,
  passthrough,  // no text: C++ does the work, with the help of what this uses
};

constexpr bool is_type(Form form) { return form == Form::enumeration || form == Form::structure; }
constexpr bool has_home(Form form) { return form >= Form::inline_ && form <= Form::type_table; }
constexpr bool is_of_type_table(Form form) { return form == Form::type_entry || form == Form::type_table; }

struct PieceFacts {
  PieceKey key = PieceKey::none;
  PieceKey owner = PieceKey::none;   // the class that declares it
  ModuleId space = ModuleId::none;   // its namespace, or none for `dz`
  ModuleId module = ModuleId::none;  // whose readable files define it, or none for the root's
  uint32_t rank = 0;                 // among its class's methods

  uint32_t declaration_use_count = 0;  // how many of its first uses `declaration` needs
  uint16_t head_offset = 0;            // where in `definition` a function's specifiers go
  Form form = Form::function;
  bool is_root = false;     // its module's own: not an instance, nor made on demand
  bool has_source = false;  // `definition` has `#line` directives, or would have
  bool is_packed = false;   // a structure that has no padding
  bool starts_threads = false;
  bool is_abroad = false;  // an instance of one of the program's generics, for a type from another file
};

struct Piece : PieceFacts {
  Hash hash = 0;                // of all of it
  Hash header_hash = 0;         // of what it adds to a readable header
  llvm::StringRef name;         // unique within its namespace
  llvm::StringRef declaration;  // empty if its class or the runtime always declares it
  llvm::StringRef definition;
  llvm::StringRef notes;  // empty but in a hot build
  llvm::ArrayRef<UnalignedKey> use_keys;
  llvm::StringRef bytes;

  static void write(std::string& bytes, const PieceFacts& facts, llvm::StringRef name, llvm::StringRef declaration,
                    llvm::StringRef definition, llvm::StringRef notes, const std::vector<PieceKey>& uses);
  static Piece read(ByteReader& in);
};

}  // namespace dz::emit
