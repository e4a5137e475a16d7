// Rebuilds live values for their new types, by the tables that shapes.h describes.
//
// A survey first follows every value and changes nothing, so a refusal leaves the program as it was. Values behind
// pointers wait in a list, so a long chain of them needs no deep stack.
#include <string.h>

#include "hot/agent.h"

// The heap, as the containers use it.
namespace dz::std {
uint8_t* allocate_migrated(size_t size, size_t align, bool is_shared);
void free_migrated(uint8_t* block);
}  // namespace dz::std

namespace dz::hot {
namespace {

using Bytes = uint8_t*;

// As in hash_table.dz.
constexpr size_t least_marks = 16;
constexpr uint8_t first_vacant_mark = 0x80;

// Packed structs have no alignment.
template <class T>
T load(const uint8_t* at) {
  T value;
  memcpy(static_cast<void*>(&value), at, sizeof value);
  return value;
}

void store_address(Bytes at, const void* address) { memcpy(at, static_cast<const void*>(&address), sizeof address); }

// From the blocks that several handles share to where they have gone.
class Forwards {
 public:
  Forwards() = default;
  Forwards(const Forwards&) = delete;
  Forwards& operator=(const Forwards&) = delete;
  ~Forwards() { free(slots_); }

  // Null until it is assigned.
  Bytes& operator[](Bytes block) {
    if (2 * count_ >= capacity_) grow();
    Slot& slot = find(block);
    count_ += slot.from == nullptr ? 1 : 0;
    slot.from = block;
    return slot.to;
  }

 private:
  struct Slot {
    Bytes from;
    Bytes to;
  };

  Slot& find(const uint8_t* block) const {
    size_t index = (reinterpret_cast<size_t>(block) * 0x9E3779B97F4A7C15) >> 32U;
    while (slots_[index % capacity_].from != nullptr && slots_[index % capacity_].from != block) ++index;
    return slots_[index % capacity_];
  }

  void grow() {
    Slot* const old = slots_;
    const size_t old_capacity = capacity_;
    capacity_ = old_capacity == 0 ? 64 : 2 * old_capacity;
    slots_ = static_cast<Slot*>(calloc(capacity_, sizeof(Slot)));
    if (slots_ == nullptr) panic_at("out of memory during a reload", __FILE__, __LINE__);
    for (size_t i = 0; i < old_capacity; ++i) {
      if (old[i].from != nullptr) find(old[i].from) = old[i];
    }
    free(old);
  }

  Slot* slots_ = nullptr;
  size_t capacity_ = 0;
  size_t count_ = 0;
};

// Some values of one shape, side by side.
struct Run {
  unsigned shape;
  Bytes from;
  Bytes to;
  size_t count;
  const uint8_t* marks;  // of a map: which of them exist
};

struct Place {
  unsigned shape;
  Bytes at;
};

struct Range {
  Bytes begin;
  Bytes end;
};

// Follows the values of the roots. With `moves` it builds them anew; without, `to` is never used.
class Walk {
 public:
  Walk(Migration& migration, bool moves)
      : migration_(migration), before_(migration.before), after_(migration.after), moves_(moves) {}

  unsigned refusal = no_refusal;
  Vector<Place> discards;  // removed fields, or with `moves` the maps of entries whose keys became equal

  void run() {
    for (unsigned i = 0; i < before_.static_count; ++i) {
      const auto from = static_cast<Bytes>(migration_.statics.begin()[i]);
      const bool is_moving = after_.roots[i].place != nullptr;
      if (from == nullptr || (moves_ && !is_moving)) continue;
      const unsigned shape = before_.roots[i].shape;
      if (is_moving) moving_.push({from, from + before_.shapes[shape].size});
      pending_.push({shape, from, moves_ ? static_cast<Bytes>(after_.roots[i].place()) : from, 1, nullptr});
    }
    follow_pending();
    is_in_static_ = false;
    if (migration_.state != nullptr)
      value(before_.roots[migration_.state_root].shape, migration_.state, migration_.state);
    follow_pending();
    if (!moves_) check_pointers();
    // The last first, since ordering a container moves those inside it.
    while (disordered_.size() != 0) {
      const Place container = disordered_.pop();
      const Shape& shape = after_.shapes[container.shape];
      const Bytes surplus = shape.kind == Kind::map ? std::allocate_migrated(shape.size, shape.align, false) : nullptr;
      shape.hook(container.at, surplus);
      if (surplus != nullptr) discards.push({container.shape, surplus});
    }
    for (const Bytes block : old_blocks_) std::free_migrated(block);
  }

 private:
  const Part& old_part(unsigned shape, size_t index) const {
    return before_.parts[before_.shapes[shape].first + index];
  }
  const Part& new_part(unsigned shape, size_t index) const { return after_.parts[after_.shapes[shape].first + index]; }

  template <class T>
  T read(unsigned shape, size_t part, const uint8_t* from) const {
    return load<T>(from + old_part(shape, part).offset);
  }

  void write(unsigned shape, size_t part, Bytes to, const void* address) const {
    if (moves_) store_address(to + new_part(shape, part).offset, address);
  }

  void copy(Bytes to, const uint8_t* from, size_t size) const {
    if (moves_) memmove(to, from, size);
  }

  void refuse(unsigned shape) {
    if (shape == no_shape) return;
    if (moves_) panic_at("a value changed while a reload was rebuilding it", __FILE__, __LINE__);
    if (refusal == no_refusal) refusal = before_.shapes[shape].first;
  }

  void follow_pending() {
    while (pending_.size() != 0 && refusal == no_refusal) elements(pending_.pop());
  }

  void elements(Run run) {
    const Shape& old = before_.shapes[run.shape];
    if (!moves_ && old.kind == Kind::bytes) return;
    const size_t new_size = moves_ ? after_.shapes[run.shape].size : 0;
    for (size_t i = 0; i < run.count; ++i) {
      if (run.marks == nullptr || run.marks[i] < first_vacant_mark)
        value(run.shape, run.from + (i * old.size), run.to + (i * new_size));
    }
  }

  void part(unsigned shape, size_t index, Bytes from, Bytes to) {
    value(old_part(shape, index).shape, from + old_part(shape, index).offset, to + new_part(shape, index).offset);
  }

  void value(unsigned shape, Bytes from, Bytes to) {
    const Shape& old = before_.shapes[shape];
    const Shape& now = after_.shapes[shape];
    if (old.is_kept && moves_) {
      old.hook != nullptr ? old.hook(to, from) : copy(to, from, old.size);
      return;
    }
    switch (old.kind) {
      case Kind::refused: refuse(shape); break;
      case Kind::converted:
      case Kind::made:
        if (moves_) now.hook(to, from);
        break;
      case Kind::discarded:
        if (!moves_ && old.hook != nullptr) discards.push({shape, from});
        break;
      case Kind::record:
        if (moves_ && now.address != nullptr) store_address(to, now.address);
        if (moves_ && now.hook != nullptr) disordered_.push({shape, to});
        for (size_t i = 0; i < old.count; ++i) part(shape, i, from, to);
        break;
      case Kind::array: elements({old_part(shape, 0).shape, from, to, old_part(shape, 0).value, nullptr}); break;
      case Kind::optional:
        if (moves_) memset(to, 0, now.size);
        copy(to + new_part(shape, 1).offset, from + old_part(shape, 1).offset, sizeof(bool));
        if (read<bool>(shape, 1, from)) part(shape, 0, from, to);
        break;
      case Kind::enumeration: enumeration(shape, from, to); break;
      case Kind::choice: choice(shape, from, to); break;
      default: copy(to, from, old.size); owner(shape, from, to);
    }
  }

  void enumeration(unsigned shape, const uint8_t* from, Bytes to) {
    for (size_t i = 0; i < before_.shapes[shape].count; ++i) {
      if (memcmp(from, &old_part(shape, i).value, before_.shapes[shape].size) != 0) continue;
      refuse(old_part(shape, i).shape);
      copy(to, reinterpret_cast<const uint8_t*>(&new_part(shape, i).value), after_.shapes[shape].size);
      return;
    }
  }

  void choice(unsigned shape, Bytes from, Bytes to) {
    const size_t variant = 1 + size_t{read<uint32_t>(shape, 0, from)};
    copy(to + new_part(shape, 0).offset, reinterpret_cast<const uint8_t*>(&new_part(shape, variant).value),
         sizeof(uint32_t));
    part(shape, variant, from, to);
  }

  // A value that has a pointer, and whose own bytes stay as they are.
  void owner(unsigned shape, Bytes from, Bytes to) {
    const Kind kind = before_.shapes[shape].kind;
    if (kind == Kind::bytes) return;
    const auto target = read<Bytes>(shape, 0, from);
    const unsigned inner = old_part(shape, 0).shape;
    if (target == nullptr) return;
    switch (kind) {
      case Kind::pointer: refuse(inner); break;
      case Kind::inner_pointer: pointers_.push({inner, target}); break;
      case Kind::list: write(shape, 0, to, list(shape, from, target)); break;
      case Kind::map: map(shape, from, to, target); break;
      case Kind::box:
        if (from == migration_.state && is_in_static_) migration_.state = nullptr;
        write(shape, 0, to, block(table(inner, from, to), target, false));
        break;
      case Kind::erased:
        write(shape, 0, to, block(chosen(old_part(shape, 1).shape, read<void*>(shape, 1, from)), target, false));
        break;
      case Kind::channel: write(shape, 0, to, shared_block(inner, target)); break;
      default: shared(shape, from, to);
    }
  }

  // The index of the case, or of the last if there is none.
  size_t find_case(unsigned cases, const void* address) const {
    size_t index = 0;
    while (index + 1 < before_.shapes[cases].count && old_part(cases, index).address != address) ++index;
    return index;
  }

  unsigned chosen(unsigned cases, const void* address) const {
    return old_part(cases, find_case(cases, address)).shape;
  }

  // If `shape` is of tables, the handle is a trait object, whose second word is one. Gives the shape of its target.
  unsigned table(unsigned shape, const uint8_t* from, Bytes to) const {
    if (shape == no_shape || before_.shapes[shape].kind != Kind::tables) return shape;
    const size_t index = find_case(shape, load<void*>(from + sizeof(void*)));
    if (moves_ && new_part(shape, index).address != nullptr)
      store_address(to + sizeof(void*), new_part(shape, index).address);
    return old_part(shape, index).shape;
  }

  // Gives where the block will be.
  Bytes relocate(unsigned shape, Bytes old, size_t count, size_t extra_bytes, bool is_shared) {
    if (before_.shapes[shape].is_kept) return old;
    if (!moves_) {
      moving_.push({old, old + (count * before_.shapes[shape].size)});
      return old;
    }
    old_blocks_.push(old);
    return std::allocate_migrated((count * after_.shapes[shape].size) + extra_bytes, after_.shapes[shape].align,
                                  is_shared);
  }

  void follow(Run run) {
    if (!moves_ || !before_.shapes[run.shape].is_kept) pending_.push(run);
  }

  Bytes block(unsigned shape, Bytes old, bool is_shared) {
    if (shape != no_shape && before_.shapes[shape].kind == Kind::vtables) shape = chosen(shape, load<void*>(old));
    if (shape == no_shape) return old;
    const Bytes moved = relocate(shape, old, 1, 0, is_shared);
    follow({shape, old, moved, 1, nullptr});
    return moved;
  }

  Bytes shared_block(unsigned shape, Bytes old) {
    Bytes& moved = forwards_[old];
    if (moved == nullptr) moved = block(shape, old, true);
    return moved;
  }

  Bytes list(unsigned shape, const uint8_t* from, Bytes old) {
    const unsigned element = old_part(shape, 0).shape;
    const auto length = read<size_t>(shape, 1, from);
    const auto capacity = read<size_t>(shape, 2, from);
    const size_t front = before_.shapes[shape].count > 3 ? read<size_t>(shape, 3, from) : 0;
    const size_t wrapped = front + length > capacity ? front + length - capacity : 0;
    const Bytes moved = relocate(element, old, capacity, 0, false);
    follow({element, old, moved, wrapped, nullptr});
    follow({element, old + (front * before_.shapes[element].size), moved + (front * after_.shapes[element].size),
            length - wrapped, nullptr});
    return moved;
  }

  void map(unsigned shape, const uint8_t* from, Bytes to, Bytes old) {
    const unsigned entry = old_part(shape, 0).shape;
    const auto* marks = read<const uint8_t*>(shape, 1, from);
    const auto slots = read<size_t>(shape, 2, from);
    const size_t mark_count = slots > least_marks ? slots : least_marks;
    const Bytes moved = relocate(entry, old, slots, mark_count, false);
    follow({entry, old, moved, slots, marks});
    const bool is_rehashed = after_.shapes[shape].hook != nullptr;
    if (is_rehashed && moves_) disordered_.push({shape, to});
    if (is_rehashed && !moves_ && before_.shapes[entry].is_kept)
      moving_.push({old, old + (slots * before_.shapes[entry].size)});
    if (moved == old) return;
    const Bytes new_marks = moved + (slots * after_.shapes[entry].size);
    memcpy(new_marks, marks, mark_count);
    write(shape, 0, to, moved);
    write(shape, 1, to, new_marks);
  }

  // A block whose value has been dropped is only its counts.
  void shared(unsigned shape, Bytes from, Bytes to) {
    const auto counts = read<Bytes>(shape, 1, from);
    if (counts == nullptr || read<size_t>(shape, 2, counts) == 0) return;
    refuse(table(old_part(shape, 0).shape, from, to));
    const unsigned cases = old_part(shape, 1).shape;
    const size_t index = find_case(cases, read<void*>(shape, 3, counts));
    if (index + 1 == before_.shapes[cases].count) {
      refuse(old_part(cases, index).shape);
      return;
    }
    const Bytes moved = shared_block(old_part(cases, index).shape, counts);
    write(shape, 0, to, moved + new_part(cases, index).offset);
    write(shape, 1, to, moved);
  }

  // The ranges are whole blocks and statics, so none overlaps another.
  void check_pointers() {
    if (pointers_.size() == 0 || moving_.size() == 0) return;
    qsort(moving_.begin(), moving_.size(), sizeof(Range),
          [](const void* a, const void* b) { return int{compare(obj<Range>(a).begin, obj<Range>(b).begin)}; });
    for (const Place& pointer : pointers_) {
      const auto order = [](const void* place, const void* range) {
        const Bytes at = obj<Place>(place).at;
        return at < obj<Range>(range).begin ? -1 : static_cast<int>(at >= obj<Range>(range).end);
      };
      if (bsearch(&pointer, moving_.begin(), moving_.size(), sizeof(Range), order) != nullptr) refuse(pointer.shape);
    }
  }

  Migration& migration_;
  const Tables& before_;
  const Tables& after_;
  const bool moves_;
  bool is_in_static_ = true;  // the `Box` that was given may be, and must then not move twice
  Vector<Run> pending_;
  Forwards forwards_;
  Vector<Range> moving_;
  Vector<Place> pointers_;
  Vector<Place> disordered_;
  Vector<Bytes> old_blocks_;
};

void find_statics(Migration& migration) {
  while (migration.statics.size() != 0) migration.statics.pop();
  for (unsigned i = 0; i < migration.before.static_count; ++i)
    migration.statics.push(migration.before.roots[i].place());
}

void drop_set_aside(const Tables& tables, const Vector<Place>& values) {
  for (const Place& each : values) {
    reinterpret_cast<void (*)(void*)>(const_cast<void*>(tables.shapes[each.shape].address))(each.at);
    std::free_migrated(each.at);
  }
}

// All are moved aside before any is dropped, since a drop may free what holds another.
void drop(const Tables& tables, const Vector<Place>& discards) {
  for (Place& each : discards) {
    const Shape& shape = tables.shapes[each.shape];
    const Bytes aside = std::allocate_migrated(shape.size, shape.align, false);
    shape.hook(aside, each.at);
    each.at = aside;
  }
  drop_set_aside(tables, discards);
}

}  // namespace

// The drops may have changed anything, so the survey is made again after them.
unsigned prepare(Migration& migration) {
  find_statics(migration);
  Walk survey(migration, false);
  survey.run();
  if (survey.refusal != no_refusal || survey.discards.size() == 0) return survey.refusal;
  drop(migration.before, survey.discards);
  find_statics(migration);
  Walk second(migration, false);
  second.run();
  return second.refusal;
}

void rebuild(Migration& migration) {
  Walk walk(migration, true);
  walk.run();
  drop_set_aside(migration.after, walk.discards);
}

}  // namespace dz::hot
