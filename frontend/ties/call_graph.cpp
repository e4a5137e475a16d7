#include "frontend/ties/call_graph.h"

namespace dz::ties {
namespace {

// The two largest keys are the map's own.
Hash as_key(Hash name) { return name >> 1U; }

bool add_facts(llvm::BitVector& into, const llvm::BitVector& facts) {
  if (!facts.test(into)) return false;
  into |= facts;
  return true;
}

}  // namespace

CallGraph::CallGraph(std::vector<StoredNode> nodes, uint32_t topics)
    : nodes_(std::move(nodes)), separates_((topics & Topics::of(Fact::Kind::separates)) != 0) {
  vertex_named_.reserve(nodes_.size());
  for (const auto [index, stored] : llvm::enumerate(nodes_)) {
    for (ByteReader names(stored.record.names); !names.rest().empty();) {
      const auto [entry, is_new] = vertex_named_.try_emplace(as_key(names.get<Hash>()), vertices_.size());
      if (is_new) vertices_.emplace_back();
      vertices_[entry->second].nodes.push_back(index);
    }
    if ((stored.record.topics & topics) == 0) continue;
    stored.first_fact = facts_.size();
    for (const Fact& fact : contents(stored).facts) facts_.push_back({&stored, &fact});
  }
}

const Node& CallGraph::contents(StoredNode& stored) {
  if (!stored.node) stored.node = Node::read(ByteReader(stored.record.contents));
  return *stored.node;
}

// Generic code calls methods on its type parameters. A use that gives it types thereby uses those methods of those
// types.
bool CallGraph::absorb(Reach& into, uint32_t user, const Node& node, const Use& use, bool takes_any_type,
                       Reach* own_view) {
  bool grew = false;
  llvm::SmallVector<Hash, 4> types(items_of(node.types, use.types));
  if (use.is_generic != 0 && takes_any_type) types.push_back(any_type);
  llvm::SmallSetVector<Hash, 8> targets;
  const auto add_method = [&](Hash method) {
    targets.insert(method);
    for (const Hash type : types) targets.insert(combined(method, type));
    if (use.is_generic != 0) grew |= into.methods.insert(method);
  };
  use.is_method != 0 ? add_method(use.target) : void(targets.insert(use.target));
  const size_t direct = targets.size();
  for (size_t next = 0; next < targets.size(); ++next) {
    const auto found = vertex_named_.find(as_key(targets[next]));
    if (found == vertex_named_.end()) continue;
    Vertex& callee = vertices_[found->second];
    if (user != no_index) callee.users.insert(user);
    if (!std::exchange(callee.is_visited, true)) {
      callee.is_queued = true;
      queue_.push_back(found->second);
    }
    if (&callee.reach != &into) grew |= add_facts(into.facts, callee.reach.facts);
    grew |= callee.reach.holds_inner_views && !std::exchange(into.holds_inner_views, true);
    for (const Hash method : llvm::to_vector<4>(callee.reach.methods)) add_method(method);
    if (own_view != nullptr && next < direct)
      own_view->separated.insert(callee.reach.separated.begin(), callee.reach.separated.end());
  }
  return grew;
}

bool CallGraph::update(uint32_t vertex) {
  Reach& reach = vertices_[vertex].reach;
  bool grew = false;
  for (const uint32_t index : vertices_[vertex].nodes) {
    const Node& node = contents(nodes_[index]);
    grew |= node.holds_inner_views && !std::exchange(reach.holds_inner_views, true);
    for (uint32_t i = 0; nodes_[index].first_fact != no_index && i < node.facts.size(); ++i) {
      const uint32_t number = nodes_[index].first_fact + i;
      if (reach.facts.size() <= number) reach.facts.resize(number + 1);
      grew |= !reach.facts.test(number);
      reach.facts.set(number);
      if (node.facts[i].kind == Fact::Kind::separates)
        reach.separated.try_emplace({node.facts[i].first, node.facts[i].second}, number);
    }
    for (uint32_t use = 0; use < node.own_uses; ++use) {
      Reach callee;
      grew |= absorb(reach, vertex, node, node.uses[use], false, &callee);
      // Which implementation generic code passes its parameters to is not followed, so any may be meant.
      if (separates_ && node.uses[use].is_method != 0 && node.uses[use].is_generic != 0)
        absorb(callee, vertex, node, node.uses[use], true, &callee);
      for (const auto& [arguments, fact] : callee.separated) {
        const auto forwards = llvm::make_filter_range(node.forwards, [&](const Forward& it) { return it.use == use; });
        for (const Forward& first : forwards) {
          for (const Forward& second : forwards) {
            if (first.argument != arguments.first || second.argument != arguments.second) continue;
            if (first.parameter == second.parameter && first.argument != second.argument) continue;
            grew |=
                reach.separated.try_emplace(std::minmax<uint32_t>({first.parameter, second.parameter}), fact).second;
          }
        }
      }
    }
  }
  return grew;
}

// The newest first, so that callees tend to be settled before their users are looked at again.
void CallGraph::settle() {
  while (!queue_.empty()) {
    const uint32_t vertex = queue_.back();
    queue_.pop_back();
    vertices_[vertex].is_queued = false;
    if (!update(vertex)) continue;
    for (const uint32_t user : vertices_[vertex].users) {
      if (!std::exchange(vertices_[user].is_queued, true)) queue_.push_back(user);
    }
  }
}

Reach CallGraph::reach_of(const Node& asker, llvm::ArrayRef<Use> uses) {
  while (true) {
    Reach reach;
    for (const Use& use : uses) absorb(reach, no_index, asker, use, true, &reach);
    if (queue_.empty()) return reach;
    settle();
  }
}

}  // namespace dz::ties
