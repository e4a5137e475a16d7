// Interns types in a hash table that is read without a lock.
#include "frontend/declare/types.h"

#include <llvm/Support/Allocator.h>

#include <algorithm>

namespace dz::declare {
namespace {

uint32_t written_flags(const Type& type) {
  return uint32_t{type.is_mut} | (uint32_t{type.is_const} << 1U) | (uint32_t{type.is_closure} << 2U) |
         (uint32_t{type.is_fallible} << 3U) | (static_cast<uint32_t>(type.kind) << 4U);
}

uint32_t hash_shape(const Type& type) {
  uint64_t hash = 0;
  const auto mix = [&](uint64_t word) { hash = (std::rotl(hash, 26) ^ word) * 0x9E3779B97F4A7C15ULL; };
  mix((uint64_t{type.declaration} << 32U) | written_flags(type));
  mix(type.length);
  for (const TypeId arg : type.args) mix(index_of(arg));
  return hash >> 32U;
}

bool same_shape(const Type& a, const Type& b) {
  return written_flags(a) == written_flags(b) && a.declaration == b.declaration && a.length == b.length &&
         a.args == b.args;
}

// The hash is kept beside the id, so that probing and growing need not read the types.
struct alignas(uint64_t) Slot {
  uint32_t hash = 0;
  TypeId type = TypeId::error;  // which is never looked up, and so marks a free slot
};

using Slots = std::vector<std::atomic<Slot>>;

// Open addressing. Gives the slot whose type is `wanted`, or else the free one that comes first, and what it held.
template <class Test>
std::pair<size_t, TypeId> probe(const Slots& slots, uint32_t hash, const Test& wanted) {
  const size_t mask = slots.size() - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot slot = slots[at].load(std::memory_order_acquire);
    if (slot.type == TypeId::error || (slot.hash == hash && wanted(slot.type))) return {at, slot.type};
  }
}

}  // namespace

// An outgrown table is kept, since a reader may still be in it. A miss there is tried again under the lock.
struct Types::Index {
  std::atomic<Slots*> current = nullptr;
  std::mutex mutex;
  std::vector<std::unique_ptr<Slots>> tables;
  llvm::BumpPtrAllocator args;

  void grow() {
    auto larger = std::make_unique<Slots>(tables.empty() ? 4096 : tables.back()->size() * 4);
    for (size_t i = 0; !tables.empty() && i < tables.back()->size(); ++i) {
      const Slot slot = (*tables.back())[i].load(std::memory_order_relaxed);
      if (slot.type == TypeId::error) continue;
      (*larger)[probe(*larger, slot.hash, [](TypeId) { return false; }).first].store(slot, std::memory_order_relaxed);
    }
    current.store(tables.emplace_back(std::move(larger)).get(), std::memory_order_release);
  }
};

Types::Types() : index_(std::make_unique<Index>()) {
  types_.add({.kind = TypeKind::error, .has_error = true, .args = {}});
  index_->grow();
  for (const TypeKind kind : {TypeKind::never, TypeKind::void_, TypeKind::bool_, TypeKind::char_}) {
    intern({.kind = kind, .args = {}});
  }
  for (uint32_t id = index_of(TypeId::i8); id <= index_of(TypeId::f64); ++id) {
    const TypeKind kind = is_float(static_cast<TypeId>(id)) ? TypeKind::floating : TypeKind::integer;
    intern({.kind = kind, .declaration = id, .args = {}});
  }
  intern({.kind = TypeKind::str, .args = {}});
  intern({.kind = TypeKind::cstr, .args = {}});
  reference(TypeId::str, false);
  const_reference(TypeId::str);
  assert(types_.size() == index_of(TypeId::const_text) + 1);
}

Types::~Types() = default;

TypeId Types::intern(const Type& shape) const {
  if (shape.kind == TypeKind::error) return TypeId::error;
  const uint32_t hash = hash_shape(shape);
  const auto is_wanted = [&](TypeId type) { return same_shape(types_[type], shape); };
  const TypeId known = probe(*index_->current.load(std::memory_order_acquire), hash, is_wanted).second;
  if (known != TypeId::error) return known;

  const std::scoped_lock lock(index_->mutex);
  Slots& slots = *index_->current.load(std::memory_order_relaxed);
  const auto [slot, found] = probe(slots, hash, is_wanted);
  if (found != TypeId::error) return found;

  Type type = shape;
  auto* args = index_->args.Allocate<TypeId>(shape.args.size());
  type.args = {args, llvm::copy(shape.args, args)};
  type.has_parameter = type.kind == TypeKind::parameter || type.kind == TypeKind::projection;
  type.has_error = false;
  type.depth = 0;
  for (const TypeId arg : type.args) {
    const Type& part = types_[arg];
    type.has_parameter |= part.has_parameter;
    type.has_error |= part.has_error;
    type.depth = std::clamp<uint32_t>(part.depth + 1, type.depth, UINT16_MAX);
  }
  const TypeId id = types_.add(type);
  slots[slot].store({hash, id}, std::memory_order_release);
  if (size_t{types_.size()} * 2 > slots.size()) index_->grow();
  return id;
}

TypeId Types::reference(TypeId target, bool is_mut) const {
  return intern({.kind = TypeKind::reference, .is_mut = is_mut, .args = target});
}

TypeId Types::const_reference(TypeId target) const {
  return intern({.kind = TypeKind::reference, .is_const = true, .args = target});
}

TypeId Types::pointer(TypeId target, bool is_mut) const {
  return intern({.kind = TypeKind::pointer, .is_mut = is_mut, .args = target});
}

TypeId Types::slice(TypeId element) const { return intern({.kind = TypeKind::slice, .args = element}); }

TypeId Types::array(TypeId element, uint64_t length) const {
  return intern({.kind = TypeKind::array, .length = length, .args = element});
}

TypeId Types::tuple(llvm::ArrayRef<TypeId> parts) const { return intern({.kind = TypeKind::tuple, .args = parts}); }

TypeId Types::optional(TypeId payload) const { return intern({.kind = TypeKind::optional, .args = payload}); }

TypeId Types::range(TypeId integer) const { return intern({.kind = TypeKind::range, .args = integer}); }

TypeId Types::function(llvm::ArrayRef<TypeId> parameters, TypeId result, bool is_fallible, bool is_closure,
                       ClausesId clauses) const {
  TypeList args(parameters);
  args.push_back(result);
  return intern({.kind = TypeKind::function,
                 .is_closure = is_closure,
                 .is_fallible = is_fallible,
                 .declaration = index_of(clauses),
                 .args = args});
}

TypeId Types::nominal(NominalId nominal, llvm::ArrayRef<TypeId> args) const {
  return intern({.kind = TypeKind::nominal, .declaration = index_of(nominal), .args = args});
}

TypeId Types::trait(TraitId trait, llvm::ArrayRef<TypeId> args) const {
  return intern({.kind = TypeKind::trait, .declaration = index_of(trait), .args = args});
}

TypeId Types::parameter(GenericId generic) const {
  return intern({.kind = TypeKind::parameter, .declaration = index_of(generic), .args = {}});
}

TypeId Types::projection(AssociatedTypeId associated, llvm::ArrayRef<TypeId> self_and_trait_args) const {
  return intern({.kind = TypeKind::projection, .declaration = index_of(associated), .args = self_and_trait_args});
}

uint32_t bit_width(TypeId type, uint32_t pointer_bits) {
  switch (type) {
    case TypeId::i8:
    case TypeId::u8: return 8;
    case TypeId::i16:
    case TypeId::u16: return 16;
    case TypeId::i32:
    case TypeId::u32:
    case TypeId::f32: return 32;
    case TypeId::isize:
    case TypeId::usize: return pointer_bits;
    default: return 64;
  }
}

}  // namespace dz::declare
