#include "frontend/reload/patch.h"

#include "frontend/emit/concat.h"
#include "frontend/emit/units.h"
#include "frontend/reload/migration.h"
#include "frontend/reload/objections.h"

namespace dz::reload {
namespace {

using emit::Graph;
using emit::PieceId;
using lower::ItemKind;

// As in a debug build: enough to be worth starting a compile for.
constexpr size_t unit_bytes = size_t{32} << 10U;

void add_symbols(const emit::Notes& piece, Symbols& symbols) {
  if (piece.kind == ItemKind::static_storage) symbols.statics.insert(data_symbol(piece.symbol));
  if (piece.is_exported && !llvm::StringRef(piece.symbol).contains("::")) symbols.exports.insert(piece.symbol);
}

std::vector<PieceId> roots_first(const Graph& graph, std::vector<PieceId> pieces) {
  std::ranges::stable_partition(pieces, [&](PieceId id) { return graph[id].piece.is_root; });
  return pieces;
}

// Precompiling a library's headers can take seconds, so all units that use the same ones get the same preamble.
emit::Unit with_common_preamble(emit::Unit unit) {
  if (unit.libraries.empty()) return unit;
  std::string text;
  llvm::StringRef rest = unit.text;
  for (const char* header : {"dz_runtime.h", "dz_native.h", "dz_prelude.h"}) {
    const std::string line = emit::concat({"#include \"", header, "\"\n"});
    rest.consume_front(line);
    text += line;
  }
  text += rest;
  unit.preamble_bytes += text.size() - unit.text.size();
  unit.text = std::move(text);
  return unit;
}

// The pieces of a file stay together, since they need the same declarations.
void add_units(const Graph& graph, std::vector<PieceId> pieces, const Host& host, std::vector<emit::Unit>& units) {
  const auto is_of_table = [&](PieceId id) { return is_of_type_table(graph[id].piece.form); };
  std::ranges::stable_sort(pieces, {}, [&](PieceId id) { return std::pair(is_of_table(id), graph[id].file); });
  std::vector<std::vector<PieceId>> groups;
  size_t bytes = 0;
  for (const PieceId id : pieces) {
    const bool is_full =
        !groups.empty() && (is_of_table(id) ? !is_of_table(groups.back().back()) : bytes >= unit_bytes);
    if (groups.empty() || is_full) {
      groups.emplace_back();
      bytes = 0;
    }
    groups.back().push_back(id);
    bytes += graph[id].piece.definition.size();
  }
  const size_t first = units.size();
  units.resize(first + groups.size());
  host.for_each(groups.size(), [&](size_t i) {
    units[first + i] = with_common_preamble(
        write_unit(graph, {"reload." + std::to_string(first + i), FileId::none, roots_first(graph, groups[i])}));
  });
}

emit::Unit unit_of_tables(const Migration& migration, Side& side, const Graph& used, bool is_after) {
  std::vector<PieceId> declared;
  declared.reserve(side.uses.size());
  for (const Item item : side.uses) declared.push_back(used.find(side.speller.mangler.key_of(item)));
  emit::Unit unit = write_unit(used, is_after ? "reload.after" : unit_of_old_types_name.str(),
                               roots_first(used, declared), write_tables(migration, side, is_after));
  unit.text.insert(unit.preamble_bytes, "#include \"hot/shapes.h\"\n");
  return with_common_preamble(std::move(unit));
}

emit::Unit unit_that_builds(const Graph& graph, llvm::ArrayRef<PieceId> accessors) {
  std::string text = "extern \"C\" DZ_SOURCELESS void dz_hot_finish() {\n";
  for (const PieceId id : accessors)
    emit::append(text, {"    ::", emit::Notes::read(graph[id].piece.notes).symbol, "();\n"});
  return with_common_preamble(write_unit(graph, "reload.statics", accessors, text + "}\n"));
}

}  // namespace

Symbols symbols_of(const Graph& graph) {
  Symbols symbols;
  for (const PieceId id : graph.pieces) {
    const emit::Piece& piece = graph[id].piece;
    if (!graph[id].is_std && (piece.form == emit::Form::datum || piece.declaration.starts_with("extern \"C\"")))
      add_symbols(emit::Notes::read(piece.notes), symbols);
  }
  return symbols;
}

std::vector<emit::Unit> units_to_warm_up(const Graph& graph) {
  std::vector units{write_unit(graph, "reload.none", {}, "int first(dz::Slice<int> all) { return all.ptr[0]; }\n")};
  for (const PieceId id : graph.pieces) {
    if (graph[id].piece.form == emit::Form::includes)
      units.push_back(with_common_preamble(write_unit(graph, "reload.none", id, "")));
  }
  return units;
}

struct Patch::Details {
  const Running& running;
  const Version next;
  const ImageId image;
  const Changes changes;
  Update update{};
  llvm::StringMap<uint32_t> states{};  // roots of the migration, by the code of their type

  Case as_case() const { return {running, changes.breaks, update, next.summaries}; }
};

Patch::Patch(const Running& running, const Graph& accepted, Version next, ImageId image, const Host& host) {
  const Graph& graph = next.graph;
  Changes found = find_changes(running, accepted, graph, next.is_whole);
  details_ = std::make_unique<Details>(running, std::move(next), image, std::move(found));
  const Changes& changes = details_->changes;
  Update& update = details_->update;
  update.left = changes.left;
  update.returned = changes.returned;
  update.rewritten = changes.rewritten;
  for (const PieceId id : changes.compiled) update.pieces.push_back(std::make_shared<Known>(graph, id, image));
  for (const PieceId id : changes.differing) {
    const Known* before = running.find(graph[id].piece.key);
    if (!changes.compiled.contains(id))
      update.pieces.push_back(std::make_shared<Known>(graph, id, before != nullptr ? before->image : image));
  }
  const bool needs_whole = !details_->next.is_whole && changes.breaks.any();
  objection = needs_whole ? "an excerpt cannot show what this changes" : object_anywhere(details_->as_case());
  if (objection) return;

  add_units(graph, {changes.compiled.begin(), changes.compiled.end()}, host, units);
  if (!changes.new_statics.empty()) units.push_back(unit_that_builds(graph, changes.new_statics));
  if (!changes.breaks.affected.empty()) add_migration(accepted, host);
  for (const KnownPtr& piece : update.pieces) {
    add_symbols(*piece, symbols);
    function_count += piece->image == image && piece->is_function() ? 1 : 0;
  }
  const auto renew = [&](const Known& piece) {
    if (is_type(piece.form)) renewed.push_back(vtable_symbol(piece.symbol));
    if (piece.form == emit::Form::datum && !piece.symbol.empty()) renewed.push_back(data_symbol(piece.symbol));
  };
  for (const PieceKey key : changes.breaks.renewed) renew(*running.find(key));
  for (const KnownPtr& piece : update.pieces) {
    if (running.find(piece->key) == nullptr) renew(*piece);  // one that has been forgotten may have had the symbol
  }
  depends_on_stack = reload::depends_on_stack(details_->as_case());
}

Patch::~Patch() = default;

// The new version may lack some of what the migration calls: a default that no code uses, or a table that none makes.
void Patch::add_migration(const Graph& accepted, const Host& host) {
  const Running& running = details_->running;
  const Breaks& breaks = details_->changes.breaks;
  const Graph& graph = details_->next.graph;
  Update& update = details_->update;
  Side before(accepted);
  Side after(graph);
  Migration migration = plan_migration(running, breaks, before, after);
  for (const PieceKey key : breaks.affected.keys()) {
    if (graph.find(key) == PieceId::none) update.forgotten.insert(key);
  }
  if (migration.shapes.size() == 0) return;

  const Graph old_uses(accepted.emission, host, accepted, {}, before.uses);
  const Graph new_uses(graph.emission, host, graph, {}, after.uses);
  unit_of_old_types = unit_of_tables(migration, before, old_uses, false);
  units.push_back(unit_of_tables(migration, after, new_uses, true));
  std::vector<PieceId> added;
  for (const PieceId id : new_uses.pieces) {
    if (!new_uses[id].is_new) continue;
    auto piece = std::make_shared<Known>(new_uses, id, details_->image);
    if (const Known* earlier = running.find(piece->key); earlier != nullptr && earlier->contract != piece->contract)
      objection = "`" + piece->name + "` changed after the program had stopped using it, and its values may remain";
    if (has_home(piece->form) && !piece->is_inlined) added.push_back(id);
    update.left.insert(piece->key);
    update.forgotten.erase(piece->key);
    update.pieces.push_back(std::move(piece));
  }
  add_units(new_uses, std::move(added), host, units);
  refusals = std::move(migration.refusals);
  for (const auto [i, state] : llvm::enumerate(migration.states))
    details_->states[state.first] = migration.statics.size() + i;
}

std::optional<std::string> Patch::objection_at(const Stack& stack) const {
  return object_at(details_->as_case(), stack);
}

std::optional<uint32_t> Patch::state_at(const Stack& stack) const {
  for (const Activation& activation : details_->running.activations(stack)) {
    if (const auto root = details_->states.find(activation.state); root != details_->states.end()) return root->second;
  }
  return std::nullopt;
}

std::vector<KnownPtr> Patch::apply(Running& running, const Stack& stack) const {
  const Graph& graph = details_->next.graph;
  if (!graph.type_order.empty()) running.type_order.assign(graph.type_order.begin(), graph.type_order.end());
  return running.apply(details_->update, stack);
}

}  // namespace dz::reload
