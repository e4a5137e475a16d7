#include "frontend/emit/graph.h"

#include <llvm/ADT/DenseSet.h>

#include "frontend/declare/type_queries.h"

namespace dz::emit {
namespace {

using Form = Piece::Form;

// Enough pieces that a task's caches pay for themselves, and few enough to share the work evenly.
constexpr uint32_t pieces_per_task = 128;

// The first declaration that a type mentions from the most downstream module.
void find_latest(const Program& program, TypeId type, const declare::Declaration*& latest,
                 llvm::SmallDenseSet<TypeId, 8>& seen) {
  if (type == TypeId::none || type <= TypeId::const_text || !seen.insert(type).second) return;
  const declare::Declaration* own = declaration_of(program, Item::of_type(ItemKind::type, type));
  if (own != nullptr && (latest == nullptr || own->module > latest->module)) latest = own;
  for (const TypeId part : program.types[type].args) find_latest(program, part, latest, seen);
}

}  // namespace

Graph::Graph(const Emission& emission, const Host& host) : emission(emission) {
  const lower::Roots roots = lower::find_roots(emission.program);
  const auto add_roots = [&](llvm::ArrayRef<Item> items) {
    for (const Item item : items) vertices[find_or_add(item)].is_root = true;
    write_pending(host);
  };
  add_roots(roots.of_std);
  declare_all_methods();
  write_pending(host);
  for (Vertex& vertex : vertices) {
    vertex.is_std = true;
    vertex.module = ModuleId::std;
  }
  add_roots(roots.of_program);
  for (const PieceId id : vertices.ids()) {
    const Vertex& vertex = vertices[id];
    const bool is_listed = vertex.owner != PieceId::none && vertices[vertex.owner].is_std;
    if (vertex.owner != PieceId::none && !is_listed && !vertex.piece.declaration.empty())
      methods[vertex.owner].push_back(id);
  }
  find_recursion();
}

PieceId Graph::find_or_add(Item item) {
  const auto [entry, added] = ids_.try_emplace(item, PieceId::none);
  if (added) entry->second = vertices.add({.piece = {.item = item}});
  return entry->second;
}

// In waves: each is written in parallel, and what it uses for the first time is the next.
void Graph::write_pending(const Host& host) {
  while (written_ < vertices.size()) {
    const uint32_t first = std::exchange(written_, vertices.size());
    host.for_each(llvm::divideCeil(written_ - first, pieces_per_task), [&](size_t task) {
      Speller speller(emission);
      const auto start = static_cast<uint32_t>(first + task * pieces_per_task);
      for (uint32_t i = start; i < std::min(start + pieces_per_task, written_); ++i) {
        Vertex& vertex = vertices[PieceId{i}];
        vertex.piece = write_piece(speller, vertex.piece.item);
        place(vertex, speller.mangler);
      }
    });
    for (uint32_t i = first; i < written_; ++i) link(PieceId{i});
  }
}

void Graph::link(PieceId id) {
  const auto ids_of = [&](const std::vector<Item>& items) {
    std::vector<PieceId> ids;
    ids.reserve(items.size());
    for (const Item item : items) ids.push_back(find_or_add(item));
    return ids;
  };
  std::vector<PieceId> uses = ids_of(std::exchange(vertices[id].piece.uses, {}));
  std::vector<PieceId> declaration_uses = ids_of(std::exchange(vertices[id].piece.declaration_uses, {}));
  const TypeId member_of = vertices[id].piece.member_of;
  const bool is_member = member_of != TypeId::none && vertices[id].piece.form != Form::passthrough;
  const PieceId owner = is_member ? find_or_add(Item::of_type(ItemKind::type, member_of)) : PieceId::none;
  vertices[id].uses = std::move(uses);
  vertices[id].declaration_uses = std::move(declaration_uses);
  vertices[id].owner = owner;
}

// `std`'s header is the same in every program, so each of its classes declares every method that any program might use.
void Graph::declare_all_methods() {
  const Program& program = emission.program;
  Speller speller(emission);
  const uint32_t count = vertices.size();
  std::vector<std::pair<PieceId, Piece>> declarations;
  for (uint32_t i = 0; i < count; ++i) {
    const Item type = vertices[PieceId{i}].piece.item;
    const declare::Nominal* nominal = type.kind == ItemKind::type ? nominal_of(program, type.type) : nullptr;
    if (nominal == nullptr) continue;
    for (const FunctionId id : llvm::concat<const FunctionId>(nominal->constructors, nominal->functions)) {
      if (!lower::is_member(program.functions[id]) || program.functions[id].is_virtual) continue;
      declarations.emplace_back(PieceId{i}, declare_method(speller, Item::of(program, ItemKind::function, id,
                                                                             program.types[type.type].args)));
    }
  }
  for (auto& [owner, piece] : declarations) {
    piece.form = Form::forward;
    methods[owner].push_back(vertices.add({.piece = std::move(piece)}));
  }
  written_ = vertices.size();
  for (uint32_t i = count; i < written_; ++i) link(PieceId{i});
}

void Graph::place(Vertex& vertex, Mangler& mangler) const {
  const declare::Declaration* latest = nullptr;
  llvm::SmallDenseSet<TypeId, 8> seen;
  find_latest(emission.program, vertex.piece.item.type, latest, seen);
  const declare::Declaration* own = mangler.owner_of(vertex.piece.item);
  if (latest == nullptr || latest->module == ModuleId::std || vertex.is_root) latest = own;
  if (latest != nullptr) vertex.file = latest->file;
  vertex.module =
      std::max(latest != nullptr ? latest->module : ModuleId::std, own != nullptr ? own->module : ModuleId::std);
  if (vertex.module == ModuleId::std) vertex.module = emission.program.input.root();
}

void Graph::find_recursion() {
  for (const PieceId start : vertices.ids()) {
    if (vertices[start].piece.form != Form::inline_) continue;
    llvm::SmallDenseSet<PieceId, 16> seen;
    llvm::SmallVector<PieceId, 16> pending{start};
    while (!pending.empty() && !seen.contains(start)) {
      for (const PieceId next : vertices[pending.pop_back_val()].uses) {
        if (vertices[next].piece.form == Form::inline_ && seen.insert(next).second) pending.push_back(next);
      }
    }
    vertices[start].is_recursive = seen.contains(start);
  }
}

}  // namespace dz::emit
