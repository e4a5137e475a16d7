// Walks the items that the program can reach, which are what its link will want.
//
// A function with `#[needs(...)]` is taken at its word, and its body is not walked. So a `Formatter` needs what its
// destination does, and not what every destination would.
#include "frontend/lower/capabilities.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/type_queries.h"
#include "frontend/lower/lower.h"

namespace dz::lower {
namespace {

enum class VertexId : uint32_t { none = no_index };

struct Call {
  Item callee;
  uint32_t position;  // 0 if the source does not show it
};

struct Vertex {
  Item item;
  VertexId first_user = VertexId::none;  // on a shortest way from a root
  std::vector<Call> calls{};
  std::vector<VertexId> users{};
};

// Nothing if the function does not say.
std::optional<Capabilities> stated_needs(const Program& program, Item item) {
  if (item.kind != ItemKind::function) return std::nullopt;
  const declare::Function& function = program.functions[item.function()];
  if (function.module != ModuleId::std) return std::nullopt;
  const syntax::Tree& tree = program.trees[function.file];
  for (const syntax::Attribute& attribute : tree[tree[header_of(tree, function.node)].attributes]) {
    if (attribute.name.id == NameId::needs) return capability_named(program.names[attribute.sole_argument]);
  }
  return function.has_body ? std::nullopt : std::optional(Capabilities());
}

bool is_data_of_std(const Program& program, Item item) {
  const declare::Declaration* declaration = declaration_of(program, item);
  return declaration != nullptr && declaration->module == ModuleId::std && item.kind != ItemKind::function &&
         item.args(program).empty();
}

std::vector<Call> calls_of(const Lowering& lowering, Shapes& shapes, Item item) {
  if (stated_needs(lowering.program, item)) return {};
  const ir::Definition definition = lower_item(lowering, shapes, item);
  std::vector<Call> calls;
  calls.reserve(definition.uses.size());
  for (const Item use : definition.uses) calls.push_back({use, 0});
  for (const ir::Node& node : definition.nodes) {
    if (node.op == ir::Op::call_native) {
      calls.push_back({{ItemKind::function, static_cast<uint32_t>(node.data)}, node.position});
    } else if ((node.op == ir::Op::call || node.op == ir::Op::item_address) && calls[node.data].position == 0) {
      calls[node.data].position = node.position;
    }
  }
  // Every program builds and drops `std`'s statics, such as the arena. What they can do counts only if code names them.
  if (item.kind == ItemKind::entry || item.kind == ItemKind::drop_statics ||
      item.kind == ItemKind::drop_thread_statics) {
    std::erase_if(calls, [&](const Call& call) { return is_data_of_std(lowering.program, call.callee); });
  }
  return calls;
}

// The entry, and what C or a library's host may call.
std::vector<Item> starting_points(const Lowering& lowering) {
  const Program& program = lowering.program;
  const bool has_host = program.input.modules[program.input.root()].is_library && !lowering.cases.any();
  std::vector<Item> roots = find_roots(lowering, [](FileId) { return true; }).of_program;
  std::erase_if(roots, [&](Item root) {
    if (root.kind != ItemKind::function) return declaration_of(program, root) != nullptr;
    const declare::Function& function = program.functions[root.function()];
    const bool is_offered =
        function.module == program.input.root() && function.visibility == declare::Visibility::public_;
    return !function.is_exported && !(has_host && is_offered);
  });
  return roots;
}

class Reach {
 public:
  Reach(const Lowering& lowering, const Host& host) : program_(lowering.program) {
    constexpr size_t items_per_task = 64;
    for (const Item root : starting_points(lowering)) add(root, VertexId::none);
    for (size_t first = 0, end = 0; (end = vertices_.size()) != first; first = end) {
      host.for_each(llvm::divideCeil(end - first, items_per_task), [&](size_t task) {
        Shapes shapes(program_);
        const size_t start = first + (task * items_per_task);
        for (size_t i = start; i < std::min(start + items_per_task, end); ++i) {
          Vertex& vertex = vertices_[static_cast<VertexId>(i)];
          vertex.calls = calls_of(lowering, shapes, vertex.item);
        }
      });
      for (size_t i = first; i < end; ++i) add_callees(static_cast<VertexId>(i));
    }
  }

  void report(size_t capability, Diagnostics& diagnostics) const {
    const Store<VertexId, VertexId> next = ways_through_std(capability);
    for (const VertexId id : vertices_.ids()) {
      const Vertex& vertex = vertices_[id];
      if (!is_blamed(vertex)) continue;
      const auto needs_it = [&](const Call& call) { return next[ids_.at(call.callee)] != VertexId::none; };
      const auto call = std::ranges::find_if(vertex.calls, needs_it);
      if (call == vertex.calls.end()) continue;
      std::vector<VertexId> chain;
      for (VertexId user = id; user != VertexId::none; user = vertices_[user].first_user) chain.push_back(user);
      std::ranges::reverse(chain);
      for (VertexId step = ids_.at(call->callee); step != chain.back(); step = next[step]) chain.push_back(step);
      const std::string& target = program_.input.platform.name;
      diagnostics
          .error(Code::MissingCapability, span_of(vertex, *call), "this needs `{0}`, which the target `{1}` lacks",
                 capability_names[capability], target)
          .note("the call chain is " + spelled(chain))
          .help("leave it out on this target with `#if`; `dz targets` shows what each target offers");
    }
  }

 private:
  VertexId add(Item item, VertexId user) {
    const auto [entry, is_new] = ids_.try_emplace(item);
    if (is_new) entry->second = vertices_.add({item, user});
    return entry->second;
  }

  void add_callees(VertexId user) {
    for (size_t i = 0; i < vertices_[user].calls.size(); ++i) {
      const VertexId callee = add(vertices_[user].calls[i].callee, user);
      vertices_[callee].users.push_back(user);
    }
  }

  // The program's own code, and the roots that have no source.
  bool is_blamed(const Vertex& vertex) const {
    const declare::Declaration* declaration = declaration_of(program_, vertex.item);
    return declaration != nullptr ? declaration->module != ModuleId::std : vertex.first_user == VertexId::none;
  }

  // For each item of `std` that needs the capability, the next on a shortest way to one that says so, which is its own
  // next. None for any other item.
  Store<VertexId, VertexId> ways_through_std(size_t capability) const {
    Store<VertexId, VertexId> next;
    std::vector<VertexId> queue;
    for (const VertexId id : vertices_.ids()) {
      const bool says_so = stated_needs(program_, vertices_[id].item).value_or(Capabilities())[capability];
      next.add(says_so ? id : VertexId::none);
      if (says_so) queue.push_back(id);
    }
    for (size_t i = 0; i < queue.size(); ++i) {
      for (const VertexId user : vertices_[queue[i]].users) {
        if (next[user] != VertexId::none || is_blamed(vertices_[user])) continue;
        next[user] = queue[i];
        queue.push_back(user);
      }
    }
    return next;
  }

  // A default argument or a macro of `std` has its position there.
  Span span_of(const Vertex& caller, const Call& call) const {
    const declare::Declaration* declaration = declaration_of(program_, caller.item);
    if (declaration == nullptr) return {};
    const Span point{call.position, call.position + 1};
    const bool is_here = call.position != 0 && program_.sources.file_id_of(point) == declaration->file;
    return is_here ? point : declaration->span;
  }

  // Empty for an item that runs no code of its own.
  std::string name_of(Item item) const {
    const declare::Declaration* declaration = declaration_of(program_, item);
    switch (item.kind) {
      case ItemKind::function: return function_name(program_.functions[item.function()]);
      case ItemKind::destructor: return type_name(program_, item.type) + "::drop";
      case ItemKind::copier: return type_name(program_, item.type) + "::clone";
      case ItemKind::default_value: return type_name(program_, item.type) + "{}";
      case ItemKind::constant:
      case ItemKind::static_builder: return program_.names[declaration->name].str();
      default: return "";
    }
  }

  std::string function_name(const declare::Function& function) const {
    std::string owner;
    if (function.owner != declare::NominalId::none) owner = program_.names[program_.nominals[function.owner].name];
    if (function.impl != declare::ImplId::none) owner = type_name(program_, program_.impls[function.impl].target);
    if (function.is_constructor) return owner;
    return (owner.empty() ? "" : owner + "::") + program_.names[function.name].str();
  }

  std::string spelled(llvm::ArrayRef<VertexId> chain) const {
    constexpr size_t kept_at_each_end = 8;
    std::vector<std::string> names;
    for (const VertexId id : chain) {
      if (const std::string name = name_of(vertices_[id].item); !name.empty()) names.push_back("`" + name + "`");
    }
    if (names.size() > 2 * kept_at_each_end + 1) {
      *names.erase(names.begin() + kept_at_each_end, names.end() - kept_at_each_end - 1) = "…";
    }
    return llvm::join(names, " → ");
  }

  const Program& program_;
  Store<VertexId, Vertex> vertices_;
  llvm::DenseMap<Item, VertexId> ids_;
};

}  // namespace

void check_capabilities(const Program& program, const check::Bodies& bodies, const Host& host,
                        Diagnostics& diagnostics) {
  const PlatformInput& platform = program.input.platform;
  if (platform.lacks.none()) return;
  const Reach reach(Lowering(program, bodies, {platform.runs_tests, platform.runs_benchmarks}), host);
  for (size_t capability = 0; capability < platform.lacks.size(); ++capability) {
    if (platform.lacks[capability]) reach.report(capability, diagnostics);
  }
}

}  // namespace dz::lower
