// How the state of a running program becomes that of its next version.
//
// `dz` computes no layout. It writes two tables with the same rows: one is compiled with the old types and the other
// with the new, and a row of each says where one thing is before and after.
#ifndef DZ_HOT_SHAPES_H
#define DZ_HOT_SHAPES_H

namespace dz::hot {

using Size = __SIZE_TYPE__;
using Word = __UINT64_TYPE__;

// Each says what the parts of its shape are, in order.
enum class Kind : unsigned {
  bytes,          // none
  refused,        // none; `first` numbers the reason
  converted,      // none; the new hook builds the value from the old one
  made,           // none; the new hook builds it from nothing
  discarded,      // none; the old hook moves the value away, and the old `address` then drops it
  record,         // the fields; the new `address`, if any, is the vtable pointer; the new hook, if any, orders a heap
  array,          // the element, whose `value` is the length
  optional,       // the payload, then the flag
  enumeration,    // the variants, each with its `value`, and with a shape if it is refused
  choice,         // a union's tag, then each variant's payload, with the `value` of its tag
  pointer,        // to what would move, so it must be null: the refusal
  inner_pointer,  // any other that the program aims, which must not lead into what would move: the refusal
  list,           // the elements, the length, the capacity, and for a ring the front
  map,            // the entries, the marks, the number of slots; the new hook, if any, hashes the keys again, and
                  // builds at `from` a map of the duplicates, which the new `address` drops
  box,            // the pointer, with the shape of its target or with `tables`
  erased,         // the pointer, then the function that drops its target, with `cases` by that function
  shared,   // the pointer, perhaps with `tables`; the counts, with `cases`; and within those, the owners and the drop
  channel,  // the pointer to a block that several handles share
  cases,    // shapes by the `address` that tells them apart; the last, which has none, is for any other
  tables,   // `cases` by the table of a trait object
  vtables,  // `cases` by the first word of the value
};

inline constexpr unsigned no_shape = ~0U;

struct Part {
  unsigned shape;
  Size offset;
  Word value;
  const void* address;
};

struct Shape {
  Kind kind;
  bool is_kept;  // nothing in it changes. Its parts only lead to pointers, and the old hook, if any, moves it
  unsigned first;
  unsigned count;
  Size size;
  Size align;
  void (*hook)(void* to, void* from);
  const void* address;
};

// A static, or with no `place` a type of `Box` that `Hot::sync_with` may be given.
struct Root {
  unsigned shape;
  void* (*place)();  // before: its value, if it has been built. After: where that goes; null if it stays
};

struct Tables {
  const Shape* shapes;
  const Part* parts;
  const Root* roots;
  unsigned static_count;  // the first roots
};

}  // namespace dz::hot

#endif
