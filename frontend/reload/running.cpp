#include "frontend/reload/running.h"

#include "frontend/emit/graph.h"
#include "frontend/emit/type_keys.h"

namespace dz::reload {
namespace {

PieceKey symbol_key(llvm::StringRef symbol) { return emit::piece_key(hash_of(symbol)); }

bool is_of_code(Need::Kind kind) { return kind != Need::Kind::spawned && kind != Need::Kind::exposed; }

template <class Map>
llvm::ArrayRef<PieceKey> listed(const Map& lists, PieceKey key) {
  const auto found = lists.find(key);
  return found == lists.end() ? llvm::ArrayRef<PieceKey>() : found->second;
}

}  // namespace

Known::Known(const emit::Graph& graph, emit::PieceId id, ImageId image)
    : Notes(Notes::read(graph[id].piece.notes)),
      key(graph[id].piece.key),
      form(graph[id].piece.form),
      is_root(graph[id].piece.is_root),
      is_std(graph[id].is_std),
      is_inlined(emit::is_inlined(graph, graph[id].piece)),
      starts_threads(graph[id].piece.starts_threads),
      image(image),
      hash(graph[id].piece.hash),
      code(hash_of(graph[id].piece.definition)),
      declaration(hash_of(graph[id].piece.declaration)) {
  uses.reserve(graph[id].piece.use_keys.size());
  for (const uint64_t use : graph[id].piece.use_keys) {
    uses.push_back(PieceKey{use});
    code += use;
  }
}

bool Activation::has_ahead(const Need& need) const {
  if (!is_of_code(need.kind) || need.kind == Need::Kind::call) return false;
  return sites.empty() || llvm::any_of(sites, [&](uint32_t site) { return need.from < site && site < need.until; });
}

void Links::add(const Link& link) {
  if (!all_.insert({link.from, link.to, llvm::to_underlying(link.kind)}).second) return;
  sources_[llvm::to_underlying(link.kind)][link.to].push_back(link.from);
  if (link.kind == Link::Kind::runs) run_by_[link.from].push_back(link.to);
}

llvm::ArrayRef<PieceKey> Links::sources_of(PieceKey to, Link::Kind kind) const {
  return listed(sources_[llvm::to_underlying(kind)], to);
}

llvm::ArrayRef<PieceKey> Links::run_by(PieceKey from) const { return listed(run_by_, from); }

Running::Running(const emit::Graph& graph) : type_order(graph.type_order.begin(), graph.type_order.end()) {
  pieces_.reserve(graph.pieces.size());
  for (const emit::PieceId id : graph.pieces) add(std::make_shared<Known>(graph, id, ImageId::program));
}

const Known* Running::find(PieceKey key) const {
  const auto found = pieces_.find(key);
  return found == pieces_.end() ? nullptr : found->second.get();
}

void Running::add(KnownPtr piece) {
  if (piece->is_function()) {
    ++functions_in_[index_of(piece->image)];
    auto& keys = by_symbol_[symbol_key(piece->symbol)];
    if (!llvm::is_contained(keys, piece->key)) keys.push_back(piece->key);
  }
  sync_callers_ += piece->calls_sync ? 1 : 0;
  for (const Link& link : piece->links) {
    links_.add(link);
    if (link.kind == Link::Kind::runs) held_.insert(link.to);
  }
  for (const emit::Origin& origin : piece->held) origins_.try_emplace(origin.key, origin);
  for (const Need& need : piece->needs) {
    if (!is_of_code(need.kind))
      (need.kind == Need::Kind::exposed ? exposed_ : spawned_)[need.key] = piece->place(need.line);
  }
  KnownPtr& slot = pieces_[piece->key];
  if (slot != nullptr) remove(*slot);
  slot = std::move(piece);
}

void Running::remove(const Known& piece) {
  if (piece.is_function() && --functions_in_[index_of(piece.image)] == 0) functions_in_.erase(index_of(piece.image));
  sync_callers_ -= piece.calls_sync ? 1 : 0;
}

std::vector<lower::Item> Running::held_items(const emit::Graph& graph) const {
  const auto is_missing = [&](const emit::Origin& origin) { return graph.find(origin.key) == emit::PieceId::none; };
  auto missing = llvm::make_filter_range(llvm::make_second_range(origins_), is_missing);
  if (missing.empty()) return {};
  emit::Mangler mangler(graph.emission.program, graph.emission.namespaces);
  const emit::TypeDecoder decoder(graph.emission.program, mangler);
  std::vector<lower::Item> items;
  for (const emit::Origin& origin : missing) {
    if (const std::optional<lower::Item> item = decoder.find(origin)) items.push_back(*item);
  }
  return items;
}

std::vector<Activation> Running::activations(const Stack& stack) const {
  std::vector<Activation> found;
  std::vector<KnownPtr> callees;
  for (const Stack::Frame& frame : stack.frames) {
    // Constructors share a symbol, so there may be several.
    std::vector<KnownPtr> functions;
    const auto is_here = [&](const KnownPtr& it) { return it->image == frame.image && it->symbol == frame.symbol; };
    llvm::copy_if(stale_, std::back_inserter(functions), is_here);
    for (const PieceKey key : listed(by_symbol_, symbol_key(frame.symbol))) {
      if (const KnownPtr piece = pieces_.lookup(key); piece != nullptr && is_here(piece)) functions.push_back(piece);
    }
    const bool is_called_by_name =
        !frame.is_closure && llvm::none_of(callees, [&](const KnownPtr& it) { return it->is_virtual || is_held(*it); });
    for (const KnownPtr& function : functions) {
      if (function->is_sync) continue;
      Activation& activation = found.emplace_back(Activation{function, {}});
      for (const Need& need : is_called_by_name ? llvm::ArrayRef(function->needs) : llvm::ArrayRef<Need>()) {
        const auto callee = llvm::find_if(callees, [&](const KnownPtr& it) { return it->key == need.key; });
        if (need.kind != Need::Kind::call || callee == callees.end()) continue;
        activation.sites.push_back(need.from);
        if ((*callee)->is_sync) activation.state = (*callee)->subject;
      }
    }
    callees = frame.is_closure ? std::vector<KnownPtr>() : std::move(functions);
  }
  return found;
}

KeySet Running::reach(std::vector<PieceKey> roots) const {
  KeySet reached;
  while (!roots.empty()) {
    const PieceKey key = roots.back();
    roots.pop_back();
    if (!reached.insert(key).second) continue;
    llvm::append_range(roots, links_.run_by(key));
    const Known* piece = find(key);
    if (piece == nullptr) continue;
    llvm::append_range(roots, piece->uses);
    for (const Need& need : piece->needs) {
      if (is_of_code(need.kind)) roots.push_back(need.key);
    }
  }
  return reached;
}

KeySet Running::reach_of_threads() const {
  std::vector<PieceKey> roots;
  llvm::append_range(roots, spawned_.keys());
  for (const KnownPtr& function : stale_on_threads_) llvm::append_range(roots, function->uses);
  return reach(std::move(roots));
}

llvm::MapVector<PieceKey, const Known*> Running::lingering_in_use(const Update& update,
                                                                  llvm::ArrayRef<Activation> activations,
                                                                  bool has_threads) const {
  llvm::MapVector<PieceKey, const Known*> used;
  const auto add = [&](PieceKey key, const Known* user) {
    const bool would_linger = update.left.contains(key) || (lingers(key) && !update.returned.contains(key));
    if (would_linger && find(key) != nullptr) used.try_emplace(key, user);
  };
  for (const Activation& activation : activations) {
    for (const Need& need : activation.function->needs) {
      if (activation.has_ahead(need)) add(need.key, activation.function.get());
    }
  }
  std::vector<PieceKey> candidates(lingering_.begin(), lingering_.end());
  llvm::append_range(candidates, update.left);
  llvm::sort(candidates);
  const KeySet on_threads = has_threads && !candidates.empty() ? reach_of_threads() : KeySet();
  for (const PieceKey key : candidates) {
    const Known* piece = find(key);
    if (piece == nullptr || update.forgotten.contains(key)) continue;
    if (is_held(*piece) || on_threads.contains(key)) add(key, piece);
  }
  for (size_t next = 0; next < used.size(); ++next) {
    const auto [key, user] = used.begin()[static_cast<ptrdiff_t>(next)];
    for (const PieceKey use : find(key)->uses) add(use, user);
  }
  return used;
}

void Running::keep_for_threads(const Update& update, const Stack& stack) {
  if (!stack.has_spawned_threads) {
    stale_on_threads_.clear();
    spawners_.clear();
    return;
  }
  const KeySet on_threads = reach_of_threads();
  for (const KnownPtr& piece : update.pieces) {
    const KnownPtr before = pieces_.lookup(piece->key);
    if (before == nullptr || before->image == piece->image) continue;
    const auto is_alike = [&](const KnownPtr& it) {
      return it->uses == before->uses && it->summary == before->summary;
    };
    if (on_threads.contains(piece->key) && llvm::none_of(stale_on_threads_, is_alike))
      stale_on_threads_.push_back(before);
    if (before->starts_threads) spawners_.push_back(before->image);
  }
}

std::vector<KnownPtr> Running::apply(const Update& update, const Stack& stack) {
  const std::vector<Activation> active = activations(stack);
  keep_for_threads(update, stack);
  std::vector<KnownPtr> edited;
  for (const KnownPtr& piece : update.pieces) {
    const Known* before = find(piece->key);
    const auto runs_it = [&](const Activation& it) { return it.function->key == piece->key; };
    const bool differs = before != nullptr && (before->text != piece->text || update.rewritten.contains(piece->key));
    // The entry changes with the statics that it builds and drops, and is no function of the program's.
    if (differs && piece->kind != lower::ItemKind::entry && llvm::any_of(active, runs_it)) edited.push_back(piece);
    add(piece);
  }
  lingering_.insert_range(update.left);
  for (const PieceKey key : update.returned) lingering_.erase(key);
  if (stack.is_whole) {
    forget_unused(update, active, stack.has_spawned_threads);
    stale_.clear();
  }
  for (const Activation& each : active) {
    const Known* now = find(each.function->key);
    if ((now == nullptr || now->image != each.function->image) && !llvm::is_contained(stale_, each.function))
      stale_.push_back(each.function);
  }
  return edited;
}

void Running::forget_unused(const Update& update, llvm::ArrayRef<Activation> activations, bool has_threads) {
  const auto used = lingering_in_use(update, activations, has_threads);
  for (const PieceKey key : KeySet(lingering_)) {
    if (used.contains(key)) continue;
    const Known& piece = *find(key);
    remove(piece);
    if (const auto keys = by_symbol_.find(symbol_key(piece.symbol)); keys != by_symbol_.end()) {
      llvm::erase(keys->second, key);
      if (keys->second.empty()) by_symbol_.erase(keys);
    }
    pieces_.erase(key);
    lingering_.erase(key);
    held_.erase(key);
    origins_.erase(key);
  }
}

bool Running::uses_image(ImageId image) const {
  return functions_in_.contains(index_of(image)) || llvm::is_contained(spawners_, image);
}

}  // namespace dz::reload
