// What a body does that its text does not say: the types of its locals, its drops and its allocations.
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/check/placements.h"
#include "frontend/declare/type_queries.h"
#include "frontend/expand/placing.h"
#include "frontend/flow/graph.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"
#include "frontend/syntax/children.h"

namespace dz::ide {
namespace {

using declare::Program;
using flow::Event;
using syntax::NodeId;

// The starts of the names that are bound with no type written.
void add_untyped(const syntax::Tree& tree, NodeId node, llvm::DenseSet<uint32_t>& names) {
  if (const auto binding = tree.try_as<syntax::Binding>(node)) names.insert(binding->name.span.begin);
  if (const auto parameter = tree.try_as<syntax::Param>(node); parameter && parameter->type == NodeId::none) {
    names.insert(parameter->name.span.begin);
  }
  const auto let = tree.try_as<syntax::Let>(node);
  for (const NodeId child : children_of(tree, node)) {
    const bool is_typed = let && let->type != NodeId::none && child == let->pattern;
    if (!is_typed && !is_item(tree.kind(child))) add_untyped(tree, child, names);
  }
}

// On some path a local has a value, and on some path it has been moved.
struct Holdings {
  llvm::BitVector may_hold;
  llvm::BitVector may_lack;

  void set(hir::LocalId local, bool holds) {
    may_hold[index_of(local)] = holds;
    may_lack[index_of(local)] = !holds;
  }

  // Whether it grew.
  bool join(const Holdings& other) {
    const bool grows = other.may_hold.test(may_hold) || other.may_lack.test(may_lack);
    may_hold |= other.may_hold;
    may_lack |= other.may_lack;
    return grows;
  }
};

using EndVisitor = llvm::function_ref<void(const Event&, const Holdings&)>;

void run_block(const hir::Body& body, const flow::Graph& graph, flow::BlockId id, Holdings& state, EndVisitor at_end) {
  const flow::Block& block = graph.blocks[id];
  for (uint32_t i = 0; i < block.event_count; ++i) {
    const Event& event = graph.events[flow::EventId{index_of(block.first_event) + i}];
    const bool is_whole = event.expr != hir::ExprId::none && body[event.expr].node.is<hir::LocalUse>();
    if (event.kind == Event::Kind::bind || (event.kind == Event::Kind::write && is_whole)) state.set(event.local, true);
    if (event.kind == Event::Kind::move && is_whole) state.set(event.local, false);
    if (event.kind == Event::Kind::end && at_end) at_end(event, state);
  }
}

void for_each_end(const hir::Body& body, const flow::Graph& graph, EndVisitor visit) {
  const llvm::BitVector none(body.locals.size());
  Store<flow::BlockId, Holdings> entering(graph.blocks.size(), {none, none});
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const flow::BlockId id : graph.order) {
      Holdings state = entering[id];
      run_block(body, graph, id, state, nullptr);
      for (const flow::BlockId next : graph.successors[graph.blocks[id].successors])
        has_grown |= entering[next].join(state);
    }
  }
  for (const flow::BlockId id : graph.order) run_block(body, graph, id, entering[id], visit);
}

class Hinter {
 public:
  Hinter(const Program& program, const syntax::Tree& tree, const hir::Body& body, std::vector<Hint>& hints)
      : program_(program), tree_(tree), body_(body), hints_(hints) {}

  void add_types(NodeId root) {
    llvm::DenseSet<uint32_t> untyped;
    add_untyped(tree_, root, untyped);
    for (const hir::Local& local : body_.locals) {
      if (!is_written(local) || program_.types[local.type].has_error || !untyped.erase(local.span.begin)) continue;
      hints_.push_back({local.span.end, Hint::Of::type, ": " + type_name(program_, local.type)});
    }
  }

  void add_placements() {
    check::for_each_allocation(program_, body_, [&](Span span, const std::string& /*callee*/) {
      if (!expand::is_template_code(tree_, span)) hints_.push_back({span.end, Hint::Of::placement, "heap"});
    });
  }

  // A `?` marks a local that is dropped only if it has not been moved.
  void add_drops() {
    constexpr size_t most_bits = size_t{1} << 28U;
    Diagnostics reported;
    const std::optional<flow::Graph> graph = flow::build_graph(program_, body_, reported);
    if (!graph || size_t{graph->blocks.size()} * body_.locals.size() > most_bits) return;
    llvm::MapVector<uint32_t, llvm::MapVector<hir::LocalId, bool>> drops;
    for_each_end(body_, *graph, [&](const Event& event, const Holdings& state) {
      const hir::Local& local = body_.locals[event.local];
      if (!state.may_hold[index_of(event.local)] || !is_written(local) || !has_drop(program_, local.type)) return;
      const Span span = body_[event.part == hir::ExprId::none ? body_.root : event.part].span;
      if (!expand::is_template_code(tree_, span)) drops[span.end][event.local] |= state.may_lack[index_of(event.local)];
    });
    for (const auto& [position, locals] : drops) {
      std::vector<std::string> names;
      for (const auto& [local, may_lack] : locals) {
        names.push_back(program_.names[body_.locals[local].name].str() + (may_lack ? "?" : ""));
      }
      hints_.push_back({position, Hint::Of::drop, "drop " + llvm::join(names, ", ")});
    }
  }

 private:
  bool is_written(const hir::Local& local) const {
    return local.name != NameId::none && local.span.valid() &&
           program_.sources.text_of(local.span) == program_.names[local.name];
  }

  const Program& program_;
  const syntax::Tree& tree_;
  const hir::Body& body_;
  std::vector<Hint>& hints_;
};

}  // namespace

std::vector<Hint> hints(const LiveProgram& live, Span range) {
  const Program& program = live.program();
  const syntax::Tree& tree = live.trees()[live.sources().file_id_of(range)];
  std::vector<Hint> found;
  const auto add = [&](NodeId node, const Setting& setting) {
    if (tree.span(node).end < range.begin || tree.span(node).begin > range.end) return;
    const ExaminedBody examined(program, setting);
    if (examined.body.root == hir::ExprId::none) return;
    Hinter hinter(program, tree, examined.body, found);
    hinter.add_types(node);
    const auto is_invalid = [&](const hir::Expr& expr) { return program.types[expr.type].has_error; };
    if (examined.errors != 0 || llvm::any_of(examined.body.exprs, is_invalid)) return;
    hinter.add_placements();
    hinter.add_drops();
  };
  const Contents& contents = live.contents(tree.file);
  for (const declare::FunctionId id : contents.functions) add(program.functions[id].node, {.function = id});
  for (const declare::InitializerId id : contents.initializers) add(program.initializers[id].node, {.initializer = id});

  const auto identity = [](const Hint& hint) { return std::pair(hint.position, hint.of == Hint::Of::drop); };
  std::erase_if(found, [&](const Hint& hint) { return !touches(range, hint.position); });
  std::ranges::stable_sort(found, {}, identity);
  found.erase(std::ranges::unique(found, {}, identity).begin(), found.end());
  return found;
}

}  // namespace dz::ide
