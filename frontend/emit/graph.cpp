#include "frontend/emit/graph.h"

#include <llvm/ADT/DenseSet.h>

#include "frontend/declare/type_queries.h"
#include "frontend/emit/draft.h"
#include "frontend/emit/note_taker.h"
#include "frontend/emit/whole_program.h"

namespace dz::emit {
namespace {

// Enough pieces that a task's caches pay for themselves, and few enough to share the work evenly.
constexpr size_t pieces_per_task = 128;

// The first declaration that a type mentions from the most downstream module.
void find_latest(const Program& program, TypeId type, const declare::Declaration*& latest,
                 llvm::SmallDenseSet<TypeId, 8>& seen) {
  if (type == TypeId::none || type <= TypeId::const_text || !seen.insert(type).second) return;
  const declare::Declaration* own = declaration_of(program, Item::of_type(ItemKind::type, type));
  if (own != nullptr && (latest == nullptr || own->module > latest->module)) latest = own;
  for (const TypeId part : program.types[type].args) find_latest(program, part, latest, seen);
}

// Sets the draft's module, and gives its file.
FileId place(Speller& speller, Draft& draft) {
  const Program& program = speller.program;
  const declare::Declaration* own = speller.mangler.owner_of(draft.item);
  if (draft.is_root) {
    draft.module = own != nullptr ? own->module : program.input.root();
    return file_of_root(program, draft.item, own);
  }
  // What is made for imported code has no source, and may use an `impl` from any module.
  const auto is_imported = [&](const declare::Declaration* it) {
    return it != nullptr && program.input.modules[it->module].library != nullptr;
  };
  const auto is_imported_type = [&](TypeId part) { return is_imported(nominal_of(program, part)); };
  if (program.has_imports &&
      (is_imported(own) || (draft.item.type != TypeId::none && any_part(program, draft.item.type, is_imported_type))))
    return FileId::none;
  const declare::Declaration* latest = nullptr;
  llvm::SmallDenseSet<TypeId, 8> seen;
  find_latest(program, draft.item.type, latest, seen);
  if (latest == nullptr || latest->module == ModuleId::std) latest = own;
  draft.module =
      std::max(latest != nullptr ? latest->module : ModuleId::std, own != nullptr ? own->module : ModuleId::std);
  // `std`'s records serve every program, so they cannot say which module is the root.
  if (draft.module == ModuleId::std) draft.module = ModuleId::none;
  draft.is_abroad = own != nullptr && own->module != ModuleId::std && latest->file != own->file;
  return latest != nullptr ? latest->file : FileId::none;
}

}  // namespace

// Beside a batch's bytes: each piece's file, and the items behind its uses.
struct Graph::Written {
  std::vector<FileId> files;
  std::vector<Item> uses;
};

Graph::Graph(const Emission& emission, const Host& host, const records::Reuse* reuse, PieceTable stored)
    : PieceTable(std::move(stored)),
      emission(emission),
      notes_(emission.options.is_hot ? std::make_unique<NoteTaker>(emission) : nullptr) {
  const Program& program = emission.program;
  lower::Roots roots =
      find_roots(emission.lowering, [&](FileId file) { return reuse == nullptr || !reuse->is_current(file); });
  write(std::move(roots.of_std), true, host);
  write(methods_of_std(), true, host);
  write(std::move(roots.of_program), true, host);
  if (emission.options.held_items) write_missing(emission.options.held_items(*this), host);
  if (program.input.root() != ModuleId::std) write_whole_program();

  for (const ModuleInput& module : program.input.modules) {
    for (const FileId file : module.files) llvm::append_range(pieces, roots_[file]);
  }
  llvm::append_range(pieces, program_roots_);
  for (const PieceId id : vertices_.ids()) {
    const Vertex& vertex = vertices_[id];
    if (!vertex.is_live || vertex.piece.is_root) continue;
    if (vertex.piece.bytes.empty()) llvm::reportFatalInternalError("a stored piece uses one that no longer exists");
    pieces.push_back(id);
  }
  mark_std();
  find_recursion();
}

Graph::Graph(const Emission& emission, const Host& host, const Graph& whole, std::vector<Item> roots,
             llvm::ArrayRef<Item> wanted)
    : PieceTable(emission.program.sources.size(), nullptr, ""),
      emission(emission),
      notes_(std::make_unique<NoteTaker>(emission)),
      whole_(&whole) {
  write(std::move(roots), true, host);
  write_missing(wanted, host);
  llvm::append_range(pieces, vertices_.ids());
  llvm::erase_if(pieces, [&](PieceId id) { return !vertices_[id].is_live; });
  std::ranges::stable_partition(pieces, [&](PieceId id) { return vertices_[id].piece.is_root; });
}

Graph::~Graph() = default;

void Graph::write_missing(llvm::ArrayRef<Item> wanted, const Host& host) {
  Mangler mangler(emission.program, emission.namespaces);
  std::vector<Item> missing;
  for (const Item item : wanted) {
    const PieceKey key = mangler.key_of(item);
    if (!adopt(key) && !std::exchange(vertices_[id_of(key)].is_live, true)) missing.push_back(item);
  }
  write(std::move(missing), false, host);
}

// Takes a piece from the whole graph, if it is there. What only the definition of a function uses is left behind.
bool Graph::adopt(PieceKey key) {
  if (whole_ == nullptr || whole_->find(key) == PieceId::none) return false;
  for (std::vector<PieceId> pending{whole_->find(key)}; !pending.empty();) {
    Vertex vertex = (*whole_)[pending.back()];
    const llvm::ArrayRef<PieceId> needed = has_home(vertex.piece.form) && !is_inlined(*this, vertex.piece)
                                               ? whole_->declaration_uses(pending.back())
                                               : whole_->uses(pending.back());
    pending.pop_back();
    const PieceId id = id_of(vertex.piece.key);
    if (vertices_[id].is_live) continue;
    vertex.is_new = false;
    vertex.piece.use_keys = vertex.piece.use_keys.take_front(needed.size());
    vertices_[id] = vertex;
    link(id);
    llvm::append_range(pending, needed);
  }
  return true;
}

void Graph::write_batch(llvm::ArrayRef<Item> items, bool are_roots, std::string& bytes, Written& written) const {
  Speller speller(emission);
  std::vector<PieceKey> keys;
  for (const Item item : items) {
    Draft draft = write_draft(speller, item, notes_.get());
    draft.is_root = are_roots;
    draft.key = speller.mangler.key_of(item);
    if (draft.member_of != TypeId::none && draft.form != Form::passthrough) {
      draft.owner = speller.mangler.key_of(Item::of_type(ItemKind::type, draft.member_of));
    }
    draft.declaration_use_count = draft.declaration_uses.size();
    written.files.push_back(place(speller, draft));
    keys.clear();
    for (const Item use : llvm::concat<const Item>(draft.declaration_uses, draft.uses)) {
      keys.push_back(speller.mangler.key_of(use));
      written.uses.push_back(use);
    }
    Piece::write(bytes, draft, draft.name, draft.declaration, draft.definition, draft.notes, keys);
  }
}

// In waves: each is written in parallel, and what it uses for the first time is the next.
void Graph::write(std::vector<Item> items, bool are_roots, const Host& host) {
  for (std::vector<Item> wave = std::move(items); !wave.empty(); are_roots = false) {
    std::vector<Written> batches(llvm::divideCeil(wave.size(), pieces_per_task));
    const size_t first = new_bytes_.size();
    new_bytes_.resize(first + batches.size());
    host.for_each(batches.size(), [&](size_t i) {
      write_batch(llvm::ArrayRef(wave).drop_front(i * pieces_per_task).take_front(pieces_per_task), are_roots,
                  new_bytes_[first + i], batches[i]);
    });

    std::vector<PieceId> added;
    for (const auto [i, batch] : llvm::enumerate(batches)) {
      ByteReader in(new_bytes_[first + i]);
      for (const FileId file : batch.files) {
        const Piece piece = Piece::read(in);
        const PieceId id = added.emplace_back(id_of(piece.key));
        vertices_[id] = {.piece = piece, .uses = {}, .file = file, .is_live = true, .is_new = true};
        if (are_roots) (file == FileId::none ? program_roots_ : roots_[file]).push_back(id);
      }
    }
    for (const Item item : wave) {
      if (item.kind == ItemKind::type) new_types_.push_back(item.type);
    }

    wave.clear();
    llvm::ArrayRef<PieceId> users = added;
    for (const Written& batch : batches) {
      const Item* use = batch.uses.data();
      for (const PieceId id : users.take_front(batch.files.size())) {
        for (const uint64_t key : whole_ != nullptr ? vertices_[id].piece.use_keys : llvm::ArrayRef<UnalignedKey>())
          adopt(PieceKey{key});
        link(id);
        for (const PieceId used : uses(id)) {
          if (!std::exchange(vertices_[used].is_live, true)) wave.push_back(*use);
          ++use;
        }
      }
      users = users.drop_front(batch.files.size());
    }
  }
}

void Graph::write_whole_program() {
  bool starts_threads = false;
  std::vector<const Piece*> entries;
  for (const Vertex& vertex : vertices_) {
    if (!vertex.is_live) continue;
    starts_threads |= vertex.piece.starts_threads;
    if (vertex.piece.form == Form::type_entry) entries.push_back(&vertex.piece);
  }
  std::ranges::sort(entries, {}, &Piece::name);
  std::vector<llvm::StringRef> names;
  std::vector<PieceKey> keys;
  for (const Piece* entry : entries) {
    names.push_back(entry->name);
    keys.push_back(entry->key);
  }

  Speller speller(emission);
  // A reload may add the first parallel loop.
  add_program_root(speller, write_concurrency(speller, starts_threads || emission.options.is_hot), {});
  type_order = order_type_entries(speller, names);
  if (!names.empty()) add_program_root(speller, write_type_table(speller, type_order, names), keys);
}

// All that it uses is live already.
void Graph::add_program_root(Speller& speller, Draft draft, const std::vector<PieceKey>& uses) {
  draft.is_root = true;
  draft.key = speller.mangler.key_of(draft.item);
  place(speller, draft);
  Piece::write(new_bytes_.emplace_back(), draft, draft.name, draft.declaration, draft.definition, "", uses);
  ByteReader in(new_bytes_.back());
  const PieceId id = program_roots_.emplace_back(id_of(draft.key));
  vertices_[id] = {.piece = Piece::read(in), .uses = {}, .is_live = true, .is_new = true};
  link(id);
}

// `std`'s header is the same in every program, so each of its classes declares every method that any program might use.
std::vector<Item> Graph::methods_of_std() const {
  const Program& program = emission.program;
  std::vector<Item> methods;
  for (const TypeId type : new_types_) {
    const declare::Nominal* nominal = nominal_of(program, type);
    if (nominal == nullptr) continue;
    for (const FunctionId id : llvm::concat<const FunctionId>(nominal->constructors, nominal->functions)) {
      if (!lower::is_member(program.functions[id]) || program.functions[id].is_virtual) continue;
      methods.push_back(Item::of(program, ItemKind::method_name, id, program.types[type].args));
    }
  }
  return methods;
}

void Graph::mark_std() {
  std::vector<PieceId> pending;
  for (const FileId file : emission.program.input.modules[ModuleId::std].files)
    llvm::append_range(pending, roots_[file]);
  while (!pending.empty()) {
    const PieceId id = pending.back();
    pending.pop_back();
    if (vertices_[id].piece.form == Form::type_entry) continue;  // the table is the program's
    if (!std::exchange(vertices_[id].is_std, true)) llvm::append_range(pending, uses(id));
  }
}

void Graph::find_recursion() {
  for (const PieceId start : pieces) {
    if (vertices_[start].piece.form != Form::inline_) continue;
    llvm::SmallDenseSet<PieceId, 16> seen;
    llvm::SmallVector<PieceId, 16> pending{start};
    while (!pending.empty() && !seen.contains(start)) {
      for (const PieceId next : uses(pending.pop_back_val())) {
        if (vertices_[next].piece.form == Form::inline_ && seen.insert(next).second) pending.push_back(next);
      }
    }
    vertices_[start].is_recursive = seen.contains(start);
  }
}

}  // namespace dz::emit
