#include "frontend/reload/changes.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/StringExtras.h>

namespace dz::reload {
namespace {

using emit::PieceId;
using lower::ItemKind;

bool is_static(const Known& piece) { return piece.kind == ItemKind::static_storage; }

bool gives_value(const Known& piece) {
  return piece.kind == ItemKind::function || piece.kind == ItemKind::constant || piece.kind == ItemKind::initializer ||
         piece.kind == ItemKind::default_value || piece.kind == ItemKind::copier;
}

// A definition without what tells where its source is.
std::string without_places(llvm::StringRef definition) {
  std::string text;
  for (llvm::StringRef line : llvm::split(definition, '\n')) {
    if (line.starts_with("#line ")) continue;
    while (!line.empty()) {
      const auto [code, rest] = line.split("dz::SourceLocation{");
      text += code;
      line = rest.split('}').second;
    }
  }
  return text;
}

class Comparison {
 public:
  Comparison(const Running& running, const emit::Graph& accepted, const emit::Graph& graph)
      : running_(running), accepted_(accepted), graph_(graph) {}

  Changes run(bool is_whole) && {
    for (const PieceId id : graph_.pieces) {
      if (is_whole || graph_[id].is_new) compare(id);
    }
    if (is_whole) find_departures();
    spread(running_.links(), Link::Kind::contains, breaks().reshaped);
    breaks().affected.insert_range(breaks().reshaped);
    find_undecided();
    spread(running_.links(), Link::Kind::leads_to, breaks().affected);
    renew();
    if (breaks().any() || !tainted_.empty()) compile_users();
    keep_type_table_together();
    return std::move(changes_);
  }

 private:
  Breaks& breaks() { return changes_.breaks; }

  // Whether its text goes into the units that use it.
  bool travels(PieceId id) const { return !has_home(graph_[id].piece.form) || is_inlined(graph_, graph_[id].piece); }

  void compare(PieceId id) {
    const emit::Vertex& vertex = graph_[id];
    const PieceKey key = vertex.piece.key;
    const Known* before = running_.find(key);
    if (before != nullptr && running_.lingers(key)) changes_.returned.insert(key);
    if (before != nullptr && before->hash == vertex.piece.hash) return;
    changes_.differing.push_back(id);
    const Known now(graph_, id, ImageId::program);
    if (before == nullptr && now.kind == ItemKind::static_access) changes_.new_statics.push_back(id);
    if (before != nullptr) compare_contracts(*before, now);
    if (now.is_function() && is_edited(key)) changes_.rewritten.insert(key);
    if (before == nullptr || (is_static(now) ? breaks().renewed.contains(key) : before->code != now.code)) {
      if (!travels(id)) changes_.compiled.insert(id);
      if (travels(id) && before != nullptr && !is_type(now.form)) tainted_.insert(key);
    }
  }

  void compare_contracts(const Known& before, const Known& now) {
    if (is_static(now) && (before.contract != now.contract || before.declaration != now.declaration)) {
      breaks().renewed.insert(now.key);
      breaks().affected[now.key] = now.key;
    }
    if (before.contract == now.contract) {
      if (before.clauses == now.clauses) return;
      breaks().clauses.insert(now.key);
    }
    if (is_type(now.form)) {
      breaks().reshaped[now.key] = now.key;
    } else {
      breaks().signatures.insert(now.key);
    }
  }

  void find_departures() {
    for (const auto& [key, piece] : running_.pieces()) {
      if (running_.lingers(key) || graph_.find(key) != PieceId::none) continue;
      changes_.left.insert(key);
      if (is_static(*piece)) breaks().affected[key] = key;
    }
  }

  bool is_edited(PieceKey key) const {
    const PieceId before = accepted_.find(key);
    const PieceId now = graph_.find(key);
    return before != PieceId::none && now != PieceId::none && accepted_[before].piece.hash != graph_[now].piece.hash &&
           without_places(accepted_[before].piece.definition) != without_places(graph_[now].piece.definition);
  }

  // Whether it, or a function or constant that it uses, is.
  bool may_answer_otherwise(PieceKey function) const {
    llvm::SmallSetVector<PieceKey, 16> reached;
    reached.insert(function);
    for (size_t next = 0; next < reached.size(); ++next) {
      const Known* piece = running_.find(reached[next]);
      if (piece == nullptr || piece->is_std || !gives_value(*piece)) continue;
      if (is_edited(piece->key)) return true;
      reached.insert_range(piece->uses);
    }
    return false;
  }

  void find_undecided() {
    for (const auto& [function, decided] : running_.links().decided()) {
      if (!may_answer_otherwise(function)) continue;
      for (const PieceKey key : decided) {
        if (const Known* piece = running_.find(key))
          (is_type(piece->form) ? breaks().reordered : breaks().outdated).insert(key);
      }
    }
    for (const PieceKey key : breaks().reordered) breaks().affected.try_emplace(key, key);
  }

  // A table keeps its place, which values point at, for as long as its trait does not change.
  void renew() {
    for (const auto [key, cause] : breaks().affected) {
      const Known* piece = running_.find(key);
      if (piece == nullptr || piece->is_std) continue;
      const auto is_of_reshaped_trait = [&](const Link& link) {
        return link.kind == Link::Kind::runs && breaks().reshaped.contains(link.from);
      };
      const bool is_polymorphic = is_type(piece->form) && piece->is_held;
      if (is_static(*piece) || (is_polymorphic && breaks().reshaped.contains(key)) ||
          (piece->kind == ItemKind::table && llvm::any_of(piece->links, is_of_reshaped_trait)))
        breaks().renewed.insert(key);
    }
  }

  void compile_users() {
    tainted_.insert_range(llvm::set_difference(breaks().signatures, breaks().clauses));
    tainted_.insert_range(breaks().reshaped.keys());
    tainted_.insert_range(breaks().renewed);
    for (const PieceKey key : breaks().outdated) {
      if (const PieceId id = graph_.find(key); id != PieceId::none && travels(id)) tainted_.insert(key);
    }
    const auto is_tainted = [&](PieceId id) { return tainted_.contains(graph_[id].piece.key); };
    for (bool grows = true; grows;) {
      grows = false;
      for (const PieceId id : graph_.pieces) {
        if (!travels(id) || is_type(graph_[id].piece.form) || is_tainted(id)) continue;
        if (llvm::any_of(graph_.uses(id), is_tainted)) grows = tainted_.insert(graph_[id].piece.key).second;
      }
    }
    for (const PieceId id : graph_.pieces) {
      if (travels(id) || graph_[id].is_std) continue;
      const PieceKey key = graph_[id].piece.key;
      const Known* before = running_.find(key);
      const bool is_kept_static = before != nullptr && is_static(*before) && !breaks().renewed.contains(key);
      const bool is_stale = breaks().affected.contains(key) || breaks().outdated.contains(key);
      if (!is_kept_static && (is_stale || llvm::any_of(graph_.uses(id), is_tainted))) changes_.compiled.insert(id);
    }
  }

  // The entries name each other's indices, which are constants only in the unit that defines them.
  void keep_type_table_together() {
    const auto is_of_table = [&](PieceId id) { return is_of_type_table(graph_[id].piece.form); };
    if (llvm::any_of(changes_.compiled, is_of_table))
      changes_.compiled.insert_range(llvm::make_filter_range(graph_.pieces, is_of_table));
  }

  const Running& running_;
  const emit::Graph& accepted_;
  const emit::Graph& graph_;
  Changes changes_;
  KeySet tainted_;  // whatever uses one must be compiled again
};

}  // namespace

void spread(const Links& links, Link::Kind kind, Causes& seeds) {
  std::vector<PieceKey> reached(seeds.keys().begin(), seeds.keys().end());
  llvm::sort(reached);
  for (size_t next = 0; next < reached.size(); ++next) {
    const PieceKey cause = seeds.lookup(reached[next]);
    for (const PieceKey source : links.sources_of(reached[next], kind)) {
      if (seeds.try_emplace(source, cause).second) reached.push_back(source);
    }
  }
}

Changes find_changes(const Running& running, const emit::Graph& accepted, const emit::Graph& graph, bool is_whole) {
  return Comparison(running, accepted, graph).run(is_whole);
}

}  // namespace dz::reload
