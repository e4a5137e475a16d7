#include "frontend/expand/flags.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/base/nearest.h"

namespace dz::expand {
namespace {

using namespace syntax;

const FlagInput* find_flag(llvm::ArrayRef<FlagInput> flags, llvm::StringRef name) {
  const auto* flag = llvm::find_if(flags, [&](const FlagInput& candidate) { return candidate.name == name; });
  return flag == flags.end() ? nullptr : flag;
}

std::string list_flags(llvm::ArrayRef<FlagInput> flags) {
  if (flags.empty()) return "none";
  return llvm::join(llvm::map_range(flags, [](const FlagInput& flag) { return "`" + flag.name + "`"; }), ", ");
}

bool evaluate_own_flag(Ident flag, const ModuleInput& module, const Surroundings& around, Diagnostics& diagnostics) {
  const llvm::StringRef name = around.names[flag.id];
  if (const FlagInput* built_in = find_flag(around.input.built_in_flags, name)) return built_in->on;
  if (const FlagInput* own = find_flag(module.flags, name)) return own->on;
  Diagnostic& error = diagnostics.error(Code::UnknownFlag, flag.span, "there is no build flag `{0}`", name)
                          .note("the built-in flags are " + list_flags(around.input.built_in_flags));
  Nearest nearest(name);
  for (const FlagInput& each : llvm::concat<const FlagInput>(around.input.built_in_flags, module.flags))
    nearest.offer(each.name);
  if (!nearest.suggest(error, flag.span)) {
    error.help("declare it under `[flags]` in dazzle.toml; a dependency's flag is written `dependency::FLAG`");
  }
  return false;
}

bool evaluate_dependency_flag(Tree& tree, Ident key, Ident flag, const ModuleInput& module, const Surroundings& around,
                              Diagnostics& diagnostics) {
  const std::vector<DependencyInput>& dependencies = module.dependencies;
  const auto dependency =
      llvm::find_if(dependencies, [&](const DependencyInput& entry) { return entry.key == around.names[key.id]; });
  if (dependency == dependencies.end()) {
    diagnostics.error(Code::UnknownFlag, key.span, "`{0}` is not a dependency of this module", around.names[key.id]);
    return false;
  }
  if (tree.expansions.alias(key.id) == nullptr) {
    tree.dependencies_used_by_flags.push_back(static_cast<uint32_t>(dependency - dependencies.begin()));
  }
  llvm::ArrayRef<FlagInput> declared;
  if (dependency->module != ModuleId::none) declared = around.input.modules[dependency->module].flags;
  if (const FlagInput* found = find_flag(declared, around.names[flag.id])) return found->on;
  diagnostics
      .error(Code::UnknownFlag, flag.span, "`{0}` has no build flag `{1}`", dependency->key, around.names[flag.id])
      .note("it declares " + list_flags(declared));
  return false;
}

bool evaluate_flag(Tree& tree, NodeId path, const Surroundings& around, Diagnostics& diagnostics) {
  const llvm::ArrayRef<PathSegment> segments = tree[tree.as<Path>(path).segments];
  const ModuleInput& module = around.input.modules[around.module_of[home_of(tree, segments[0].name.id)]];
  if (segments.size() == 1) return evaluate_own_flag(segments[0].name, module, around, diagnostics);
  if (segments.size() == 2) {
    return evaluate_dependency_flag(tree, segments[0].name, segments[1].name, module, around, diagnostics);
  }
  diagnostics.error(Code::UnknownFlag, tree.span(path), "a build flag is written `FLAG` or `dependency::FLAG`")
      .note("only the flags of a direct dependency can be read");
  return false;
}

}  // namespace

bool evaluate_condition(Tree& tree, NodeId condition, const Surroundings& around, Diagnostics& diagnostics) {
  switch (tree.kind(condition)) {
    case NodeKind::Path: return evaluate_flag(tree, condition, around, diagnostics);
    case NodeKind::Paren: return evaluate_condition(tree, tree.as<Paren>(condition).inner, around, diagnostics);
    case NodeKind::Unary: return !evaluate_condition(tree, tree.as<Unary>(condition).operand, around, diagnostics);
    case NodeKind::Binary: {
      const auto binary = tree.as<Binary>(condition);
      const bool left = evaluate_condition(tree, binary.left, around, diagnostics);
      const bool right = evaluate_condition(tree, binary.right, around, diagnostics);
      return binary.op == BinaryOp::logical_and ? left && right : left || right;
    }
    default: return false;
  }
}

}  // namespace dz::expand
