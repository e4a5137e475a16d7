// What a definition relies on, and for how much of its body.
//
// A function that is on the stack during a reload goes on with its old code. Only what is still ahead of it matters
// then, and what it holds across the call that it is in. Time advances by one as each node is finished. A use lasts to
// the end of its statement, since C++ may reorder within one, and to the end of any loop around it.
#include "frontend/declare/type_queries.h"
#include "frontend/emit/note_taker.h"
#include "frontend/emit/type_keys.h"

namespace dz::emit {
namespace {

using declare::TypeKind;
using ir::NodeId;
using ir::Op;
using Kind = Need::Kind;

constexpr uint32_t for_ever = UINT32_MAX;

bool is_call(Op op) { return op >= Op::call && op <= Op::call_pointer; }

bool names_item(Op op) { return op == Op::call || op == Op::item_address || op == Op::global; }

class Finder {
 public:
  Finder(Speller& speller, const StdItems& of_std, const ir::Definition& definition, Notes& notes)
      : speller_(speller),
        of_std_(of_std),
        program_(speller.program),
        definition_(definition),
        notes_(notes),
        lives_(definition.locals.size()),
        file_(definition.position == 0 ? nullptr
                                       : &program_.sources.file_of({definition.position, definition.position})) {
    const declare::Declaration* owner = speller.mangler.owner_of(definition.item);
    const bool is_thunk =
        definition.item.kind == ItemKind::table_thunk || definition.item.kind == ItemKind::function_thunk;
    may_expose_ = !is_thunk && owner != nullptr && owner->module != ModuleId::std;
    imports_ = llvm::any_of(definition.uses, [](Item use) { return use.kind == ItemKind::library; });
  }

  void run() {
    const size_t parameters = signature_of(program_, definition_.item).parameters.size();
    for (uint32_t i = 0; i < parameters; ++i) lives_[ir::LocalId{i}].is_declared = true;
    statement(definition_.base_initializer);
    for (const NodeId initializer : definition_.field_initializers) statement(initializer);
    statement(definition_.root);
    note_locals();
    note_uses();
  }

 private:
  struct Life {
    bool is_declared = false;
    uint32_t from = 0;
    uint32_t last_use = 0;
    uint32_t end_of_scope = for_ever;
    uint32_t line = 0;
    NodeId first_value = NodeId::none;
  };
  // A stretch of the body whose uses may come again, or later than where they stand.
  struct Region {
    uint32_t start;
    size_t first_use;
    std::vector<ir::LocalId> outer_locals{};
    size_t end_use = 0;
  };
  struct Scope {
    std::vector<ir::LocalId> locals;
    std::vector<Region> regions;  // that last as long as it does
  };

  const declare::Type& type_of(NodeId node) const { return program_.types[definition_[node].type]; }
  PieceKey key_of(Item item) const { return speller_.mangler.key_of(item); }

  bool calls(const ir::Node& node, FunctionId function) const {
    if (node.op != Op::call) return false;
    const Item callee = definition_.item_of(node);
    return callee.kind == ItemKind::function && callee.function() == function;
  }

  Keys reached_keys(TypeId type) const {
    Keys keys;
    add_reached_keys(program_, speller_.mangler, type, keys);
    return keys;
  }

  void use(PieceKey key, Kind kind) {
    uses_.push_back({.key = key, .line = line_, .kind = kind});
    if (spawn_depth_ != 0) uses_.push_back({.key = key, .line = line_, .kind = Kind::spawned});
  }

  void use_layout(TypeId type) {
    Keys keys;
    add_layout_keys(program_, speller_.mangler, type, keys);
    for (const PieceKey key : keys) use(key, Kind::layout);
  }

  void hold(TypeId type, uint32_t from, uint32_t until, uint32_t line, Kind kind = Kind::holding) {
    for (const PieceKey key : reached_keys(type)) notes_.needs.push_back({key, from, until, line, kind});
  }

  // Time and scopes

  // It is over before what follows begins.
  void step(NodeId node) {
    const size_t first = uses_.size();
    visit(node, NodeId::none);
    ++now_;
    for (Need& need : llvm::drop_begin(uses_, first)) {
      if (need.until == 0) need.until = now_;
    }
  }

  void statement(NodeId node) {
    scopes_of_statements_.emplace_back();
    step(node);
    close(scopes_of_statements_);
  }

  void close(std::vector<Scope>& scopes) {
    ++now_;
    for (const ir::LocalId local : scopes.back().locals) lives_[local].end_of_scope = now_;
    for (const Region& region : scopes.back().regions) prolong(region, now_);
    scopes.pop_back();
  }

  Region visit_region(llvm::ArrayRef<NodeId> operands, NodeId parent) {
    regions_.push_back({++now_, uses_.size()});
    for (const NodeId operand : operands) visit(operand, parent);
    Region region = std::move(regions_.back());
    regions_.pop_back();
    region.end_use = uses_.size();
    return region;
  }

  void prolong(const Region& region, uint32_t until) {
    for (size_t i = region.first_use; i < region.end_use; ++i) uses_[i].until = std::max(uses_[i].until, until);
    for (const ir::LocalId local : region.outer_locals)
      lives_[local].last_use = std::max(lives_[local].last_use, until);
  }

  void declare(ir::LocalId local, std::vector<Scope>& scopes) {
    if (std::exchange(lives_[local].is_declared, true)) return;
    lives_[local] = {.is_declared = true, .from = now_, .line = line_};
    if (!scopes.empty()) scopes.back().locals.push_back(local);
  }

  // The value is in use until the node that takes it is finished.
  void touch(ir::LocalId local) {
    declare(local, blocks_);
    Life& life = lives_[local];
    life.last_use = std::max(life.last_use, now_ + 1);
    if (life.line == 0) life.line = line_;
    for (Region& region : regions_) {
      if (region.start > life.from) region.outer_locals.push_back(local);
    }
  }

  // Nodes

  void visit(NodeId id, NodeId parent) {
    if (id == NodeId::none) return;
    const ir::Node& node = definition_[id];
    const size_t first_use = uses_.size();
    llvm::SmallVector<std::pair<TypeId, uint32_t>, 4> values;
    const llvm::ArrayRef<NodeId> operands = definition_.operands(node);
    if (!visit_control(id, parent, operands)) {
      for (const NodeId operand : operands) {
        visit(operand, id);
        if (operand != NodeId::none) values.emplace_back(definition_[operand].type, now_);
      }
    }
    if (file_ != nullptr && node.position >= file_->base() && node.position <= file_->base() + file_->text().size())
      line_ = file_->line(node.position);
    for (const auto [type, made] : values) {
      if (latest_call_ > made) hold(type, made, now_ + 1, line_);
    }
    ++now_;
    if (is_call(node.op)) latest_call_ = now_;
    note_places(node);
    note_makers(node, first_use);
    note_items(node, parent);
    note_layouts(node, parent);
    if (may_expose_) note_exposure(node, parent);
  }

  bool visit_control(NodeId id, NodeId parent, llvm::ArrayRef<NodeId> operands) {
    switch (definition_[id].op) {
      case Op::block:
        blocks_.emplace_back();
        for (const NodeId operand : operands) statement(operand);
        close(blocks_);
        return true;
      case Op::sequence:
        for (const NodeId operand : operands.drop_back()) step(operand);
        visit(operands.back(), id);
        return true;
      case Op::loop: {
        visit(operands.front(), id);
        const Region passes = visit_region(operands.drop_front(), id);
        prolong(passes, ++now_);
        return true;
      }
      case Op::defer: end_with(blocks_, visit_region(operands, id)); return true;
      case Op::closure: visit_closure(id, parent, operands); return true;
      default: return false;
    }
  }

  void end_with(std::vector<Scope>& scopes, Region region) {
    if (scopes.empty()) {
      prolong(region, for_ever);
    } else {
      scopes.back().regions.push_back(std::move(region));
    }
  }

  // `std` keeps no closure beyond the value that it returns.
  void visit_closure(NodeId id, NodeId parent, llvm::ArrayRef<NodeId> operands) {
    const bool is_spawned = parent != NodeId::none && calls(definition_[parent], program_.lang.spawn_thread);
    spawn_depth_ += is_spawned ? 1 : 0;
    Region body = visit_region(operands, id);
    spawn_depth_ -= is_spawned ? 1 : 0;
    const declare::Declaration* callee = parent != NodeId::none && definition_[parent].op == Op::call
                                             ? speller_.mangler.owner_of(definition_.item_of(definition_[parent]))
                                             : nullptr;
    if (callee != nullptr && callee->module == ModuleId::std && !is_view(program_, definition_[parent].type)) {
      end_with(scopes_of_statements_, std::move(body));
    } else {
      prolong(body, for_ever);
    }
  }

  void note_places(const ir::Node& node) {
    if (node.op == Op::local) touch(node.local());
    if (node.op == Op::let) {
      declare(node.local(), blocks_);
      lives_[node.local()].first_value = definition_.operands(node).front();
    }
    if (node.op != Op::temporary) return;
    const auto extent = node.detail_as<ir::Extent>();
    if (extent >= ir::Extent::thread) {
      for (const PieceKey key : reached_keys(node.type))
        notes_.links.push_back({key_of(definition_.item), key, Link::Kind::leads_to});
      return;
    }
    const bool is_kept = extent == ir::Extent::block && !blocks_.empty();
    const ir::LocalId local = node.local() != ir::LocalId::none ? node.local() : lives_.add({});
    if (node.local() == ir::LocalId::none) unnamed_.emplace_back(local, node.type);
    declare(local, is_kept ? blocks_ : scopes_of_statements_);
    lives_[local].first_value = definition_.operands(node).front();
  }

  // A constant that needs code is built once, at its first use.
  void note_makers(const ir::Node& node, size_t first_use) {
    if (node.op != Op::temporary || node.detail_as<ir::Extent>() < ir::Extent::thread) return;
    const NodeId value = definition_.operands(node).front();
    if (value == NodeId::none || definition_[value].is_constant) return;
    for (const Need& need : llvm::drop_begin(uses_, first_use)) {
      if (need.kind == Kind::contract)
        notes_.links.push_back({key_of(definition_.item), need.key, Link::Kind::decides});
    }
  }

  void note_items(const ir::Node& node, NodeId parent) {
    if (node.op == Op::copy) use(key_of(Item::of_type(ItemKind::copier, node.type)), Kind::contract);
    if (node.op == Op::call_pointer) {
      const TypeId callee = definition_[definition_.operands(node).front()].type;
      if (!program_.types[callee].is_closure)
        use(key_of_function_type(program_, speller_.mangler, callee), Kind::contract);
    }
    if (node.op == Op::build && node.is_constant) note_fixed_addresses(node);
    if (!names_item(node.op)) return;
    const Item item = definition_.item_of(node);
    use(key_of(item), Kind::contract);
    if (node.op == Op::call) note_call(node, key_of(item));
    if (item.kind == ItemKind::static_storage && program_.statics[item.static_id()].is_thread_local)
      use(key_of(item), Kind::holding);
    const bool is_function = item.kind == ItemKind::function || item.kind == ItemKind::function_thunk;
    if (node.op == Op::item_address && is_function && program_.types[node.type].kind == TypeKind::function &&
        (parent == NodeId::none || !type_of(parent).is_closure || definition_[parent].op != Op::build)) {
      notes_.links.push_back(
          {key_of_function_type(program_, speller_.mangler, node.type), key_of(item), Link::Kind::runs});
      if (item.type != TypeId::none) notes_.held.push_back(origin_of(program_, speller_.mangler, item));
    }
  }

  // Code finds a static wherever it has moved to, but constant data cannot.
  void note_fixed_addresses(const ir::Node& node) {
    for (const NodeId operand : definition_.operands(node)) {
      if (operand == NodeId::none) continue;
      const ir::Node& part = definition_[operand];
      if (part.op == Op::global) use(key_of(definition_.item_of(part)), Kind::holding);
      if (part.op != Op::build) note_fixed_addresses(part);
    }
  }

  void note_call(const ir::Node& node, PieceKey callee) {
    notes_.needs.push_back({callee, now_, now_, line_, Kind::call});
    const bool gives_state = calls(node, of_std_.sync_with);
    notes_.calls_sync |= gives_state || calls(node, of_std_.sync);
    if (!gives_state) return;
    NodeId given = definition_.operands(node).front();
    while (definition_[given].op == Op::same || definition_[given].op == Op::address)
      given = definition_.operand(given);
    given_.push_back(definition_[given].op == Op::local ? definition_[given].local() : ir::LocalId::none);
  }

  // Whether it does more with its pointer operands than pass them on.
  bool looks_behind_operands(const ir::Node& node) const {
    switch (node.op) {
      case Op::helper:
      case Op::update:
      case Op::to_base:
      case Op::upcast:
      case Op::call_object:
      case Op::array_data: return true;
      case Op::binary: return program_.types[node.type].is_address() || is_integer(node.type);
      case Op::call: return node.detail_as<ir::Dispatch>() != ir::Dispatch::direct;
      default: return false;
    }
  }

  void note_layouts(const ir::Node& node, NodeId parent) {
    const bool is_only_named = (node.op == Op::deref || node.op == Op::global) && parent != NodeId::none &&
                               definition_[parent].op == Op::address;
    if (!is_only_named) use_layout(node.type);
    if (node.op == Op::size_of || node.op == Op::align_of || node.op == Op::dropper)
      use_layout(static_cast<TypeId>(node.data));
    if (node.op == Op::helper && node.detail_as<ir::Helper>() == ir::Helper::index_list)
      use_layout(program_.types[node.type].inner());
    if (!looks_behind_operands(node)) return;
    for (const NodeId operand : definition_.operands(node)) {
      if (operand != NodeId::none && type_of(operand).is_address()) use_layout(type_of(operand).inner());
    }
  }

  // Addresses that the program's types no longer follow

  void expose_type(TypeId type) {
    for (const PieceKey key : reached_keys(type)) use(key, Kind::exposed);
    if (program_.types[type].kind != TypeKind::function) return;
    for (const TypeId part : program_.types[type].args) expose_type(part);
  }

  // The node whose value an address or a place is visibly a part of, or none. A local is followed only once.
  NodeId whole_of(NodeId id) {
    const ir::Node& node = definition_[id];
    const bool is_address = program_.types[node.type].is_address();
    switch (node.op) {
      case Op::local: return is_address ? std::exchange(lives_[node.local()].first_value, NodeId::none) : NodeId::none;
      case Op::temporary:
      case Op::cast: return is_address ? definition_.operand(id) : NodeId::none;
      case Op::field: return is_address ? NodeId::none : definition_.operand(id);
      case Op::part:
      case Op::address:
      case Op::same:
      case Op::array_data:
      case Op::element:
      case Op::base_part:
      case Op::payload:
      case Op::deref: return definition_.operand(id);
      case Op::sequence: return definition_.operands(node).back();
      default: return NodeId::none;
    }
  }

  void expose(NodeId value) {
    for (NodeId id = value; id != NodeId::none; id = whole_of(id)) {
      const ir::Node& node = definition_[id];
      expose_type(node.type);
      if (node.op == Op::global) use(key_of(definition_.item_of(node)), Kind::exposed);
    }
  }

  // A trait object keeps its type in its table.
  bool makes_object(const ir::Node& node, NodeId parent) const {
    const auto is_object = [&](TypeId type) {
      return program_.types[type].is_address() && program_.types[program_.types[type].inner()].kind == TypeKind::trait;
    };
    return is_object(node.type) ||
           (parent != NodeId::none && definition_[parent].op == Op::build && is_object(definition_[parent].type));
  }

  // Lowering casts a pointer to add `mut`, and a pointer to an array to one to its elements.
  bool keeps_type(const ir::Node& cast) const {
    const declare::Type& from = type_of(definition_.operands(cast).front());
    const declare::Type& to = program_.types[cast.type];
    if (!from.is_address() || !to.is_address() || from.args.empty() || to.args.empty()) return false;
    const declare::Type& target = program_.types[from.inner()];
    return from.inner() == to.inner() || (target.kind == TypeKind::array && target.inner() == to.inner());
  }

  void note_exposure(const ir::Node& node, NodeId parent) {
    const auto is_address = [&](TypeId type) {
      return program_.types[type].is_address() || program_.types[type].kind == TypeKind::function;
    };
    if (imports_ && program_.types[node.type].kind == TypeKind::function) expose_type(node.type);
    const bool is_kept = node.op == Op::call_import && program_.functions[static_cast<FunctionId>(node.data)].is_unsafe;
    if (!is_kept && (node.op != Op::cast || makes_object(node, parent) || keeps_type(node))) return;
    if (is_address(node.type)) expose_type(node.type);
    for (const NodeId operand : definition_.operands(node)) {
      if (is_address(definition_[operand].type)) expose(operand);
    }
  }

  // Results

  // A reference to a plain value is held in its own right, so the value need not count beyond its last use.
  void note_local(ir::LocalId local, TypeId type) {
    const Life& life = lives_[local];
    if (!life.is_declared) return;
    const bool is_given = !given_.empty() && llvm::all_of(given_, [&](ir::LocalId each) { return each == local; });
    const bool ends_early = speller_.shapes.is_trivial(type);
    hold(type, life.from, ends_early ? life.last_use : life.end_of_scope, life.line == 0 ? notes_.line : life.line,
         is_given ? Kind::given : Kind::holding);
  }

  void note_locals() {
    for (const ir::LocalId local : definition_.locals.ids()) note_local(local, definition_.locals[local].type);
    for (const auto [local, type] : unnamed_) note_local(local, type);
  }

  // Of the uses of one thing, only the last matters.
  void note_uses() {
    std::ranges::stable_sort(uses_, {}, [](const Need& need) { return std::tuple(need.key, need.kind, ~need.until); });
    const auto repeated =
        std::ranges::unique(uses_, {}, [](const Need& need) { return std::pair(need.key, need.kind); });
    notes_.needs.insert(notes_.needs.end(), uses_.begin(), repeated.begin());
  }

  Speller& speller_;
  const StdItems& of_std_;
  const Program& program_;
  const ir::Definition& definition_;
  Notes& notes_;
  Store<ir::LocalId, Life> lives_;  // and after the locals, the temporaries that have no name
  const SourceFile* file_;
  bool may_expose_ = false;  // `std` casts only what migration knows the inside of
  bool imports_ = false;

  uint32_t now_ = 1;
  uint32_t latest_call_ = 0;
  uint32_t line_ = 0;
  uint32_t spawn_depth_ = 0;
  std::vector<Need> uses_;  // an `until` of 0 waits for the end of the statement
  std::vector<Scope> blocks_;
  std::vector<Scope> scopes_of_statements_;
  std::vector<Region> regions_;
  std::vector<std::pair<ir::LocalId, TypeId>> unnamed_;
  std::vector<ir::LocalId> given_;  // to `Hot::sync_with`
};

}  // namespace

void find_needs(Speller& speller, const StdItems& of_std, const ir::Definition& definition, Notes& notes) {
  Finder(speller, of_std, definition, notes).run();
}

}  // namespace dz::emit
