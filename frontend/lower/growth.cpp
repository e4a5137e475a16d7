// Finds instantiation that never ends, such as `f<T>` calling `f<List<T>>`.
//
// Only lowering can tell, since a folded condition may cut the chain. But a chain can grow only where generic code
// outside `std` wraps a parameter in another type and passes that on, so most programs need no lowering here.
// The same walk finds the instances that are too many or too large, for code that could make those.
#include <llvm/ADT/DenseSet.h>

#include "frontend/declare/long_types.h"
#include "frontend/declare/type_queries.h"
#include "frontend/declare/written_types.h"
#include "frontend/lower/lower.h"

namespace dz::lower {
namespace {

using declare::TypeKind;

constexpr uint32_t most_nested_instances = 64;
constexpr size_t most_instances = 2'000'000;
constexpr size_t longest_chain = 100'000;  // each link holds its lowered body
// With this many type parameters, a short program can ask for every arrangement of some types.
constexpr size_t many_parameters = 4;

bool wraps_parameter(const Program& program, TypeId type) {
  return program.types[type].has_parameter && program.types[type].kind != TypeKind::parameter;
}

// Whether some type argument inside `type` wraps a parameter, or an array multiplies the size of one.
bool has_growing_argument(const Program& program, TypeId type) {
  return program.types[type].has_parameter && any_part(program, type, [&](TypeId part) {
           const declare::Type& shape = program.types[part];
           const bool takes_arguments = shape.kind == TypeKind::nominal || shape.kind == TypeKind::trait;
           if (shape.kind == TypeKind::array) return shape.has_parameter;
           return shape.kind == TypeKind::projection || (takes_arguments && llvm::any_of(shape.args, [&](TypeId arg) {
                                                           return wraps_parameter(program, arg);
                                                         }));
         });
}

bool body_may_grow(const Program& program, const hir::Body& body) {
  const auto wraps = [&](Run<TypeId> args) {
    return llvm::any_of(body.type_lists[args], [&](TypeId arg) { return wraps_parameter(program, arg); });
  };
  return llvm::any_of(body.exprs, [&](const hir::Expr& expr) {
    if (const auto call = expr.node.try_as<hir::Call>(); call && wraps(call->callee.type_args)) return true;
    if (const auto value = expr.node.try_as<hir::FunctionValue>(); value && wraps(value->callee.type_args)) return true;
    if (const auto query = expr.node.try_as<hir::TypeQuery>(); query && has_growing_argument(program, query->type))
      return true;
    return has_growing_argument(program, expr.type);
  });
}

bool may_grow(const Program& program, const check::Bodies& bodies, TypeId type, declare::InitializerId initializer) {
  return has_growing_argument(program, type) ||
         (initializer != declare::InitializerId::none && body_may_grow(program, bodies[initializer]));
}

// Walks the items depth first, so that a chain that branches as it grows is still cut after a few steps.
class Walk {
 public:
  Walk(const Program& program, const check::Bodies& bodies, Diagnostics& diagnostics)
      : program_(program),
        lowering_(program, bodies, {.tests = true, .benchmarks = true}),
        shapes_(program),
        diagnostics_(diagnostics) {}

  // A root is finite, and is walked only from its own file.
  void run(llvm::function_ref<bool(FileId)> is_wanted) {
    const Roots all = find_roots(lowering_, [](FileId) { return true; });
    seen_.insert_range(all.of_std);
    seen_.insert_range(all.of_program);
    for (const Item root : find_roots(lowering_, is_wanted).of_program) {
      if (!from(root)) return;
    }
  }

 private:
  struct Step {
    ir::Definition definition;
    size_t next = 0;
  };

  bool from(Item root) {
    seen_.erase(root);
    if (!enter(root)) return false;
    while (!path_.empty()) {
      Step& step = path_.back();
      if (step.next == step.definition.uses.size()) {
        --nesting_[generic_of(step.definition.item)];
        path_.pop_back();
      } else if (!enter(step.definition.uses[step.next++])) {
        return false;
      }
    }
    return true;
  }

  // What all instances of one declaration share.
  Item generic_of(Item item) const {
    if (item.declaration != no_index) return {item.kind, item.declaration};
    const TypeId type = item.kind == ItemKind::table ? item.args(program_)[0] : item.type;
    const bool is_generic = type != TypeId::none && program_.types[type].kind == TypeKind::nominal;
    return is_generic ? Item{item.kind, program_.types[type].declaration} : item;
  }

  // Instances of one declaration may nest freely while their arguments stay shallow: `List<A>` drops an `A`, which
  // drops a `List<B>`, and so on through any number of types.
  bool enter(Item item) {
    if (!seen_.insert(item).second) return true;
    const uint32_t depth = item.type == TypeId::none ? 0 : program_.types[item.type].depth;
    const bool too_deep = ++nesting_[generic_of(item)] > most_nested_instances && depth > most_nested_instances;
    if (too_deep || seen_.size() > most_instances || path_.size() > longest_chain) {
      report(too_deep);
      return false;
    }
    if (item.kind == ItemKind::type && is_oversized(program_, item.type)) {
      report_oversized(program_, culprit(), item.type, diagnostics_);
      return false;
    }
    path_.push_back({lower_item(lowering_, shapes_, item)});
    if (!has_usable_types(path_.back().definition)) return false;
    if (const TypeId type = path_.back().definition.missing_default; type != TypeId::none) {
      diagnostics_
          .error(Code::NoImportedDefault, culprit(), "this needs a default value of `{0}`, which has none",
                 type_name(program_, type))
          .note("every constructor of that C++ class takes arguments");
    }
    return true;
  }

  // Arrays and function types are no items, so they are judged where they are used.
  bool has_usable_types(const ir::Definition& definition) {
    return llvm::all_of(definition.nodes, [&](const ir::Node& node) {
      if (node.type == TypeId::none || !judged_.insert(node.type).second) return true;
      if (program_.types[node.type].kind == TypeKind::array && is_oversized(program_, node.type)) {
        report_oversized(program_, culprit(), node.type, diagnostics_);
        return false;
      }
      if (!is_too_long(program_, node.type)) return true;
      declare::report_too_long(culprit(), diagnostics_);
      return false;
    });
  }

  // At the last step of the chain that the program wrote.
  Span culprit() const {
    for (const Step& step : llvm::reverse(path_)) {
      const declare::Declaration* declaration = declaration_of(program_, step.definition.item);
      if (declaration == nullptr || declaration->module == ModuleId::std) continue;
      for (const ir::Node& node : step.definition.nodes) {
        const bool names_item = node.op == ir::Op::call || node.op == ir::Op::item_address;
        if (names_item && node.data + 1 == step.next && node.position != 0) return {node.position, node.position + 1};
      }
      if (step.definition.item.kind != ItemKind::function || &step != &path_.back()) return declaration->span;
    }
    return {};
  }

  void report(bool too_deep) {
    if (too_deep) {
      diagnostics_.error(Code::InstanceTooDeep, culprit(), "instantiation keeps growing")
          .label("each instance needs another with larger type arguments")
          .note(llvm::formatv("the limit is {0} nested instances", most_nested_instances));
    } else if (path_.size() > longest_chain) {
      diagnostics_.error(Code::InstanceTooDeep, culprit(), "more than {0} instances each need the next", longest_chain);
    } else {
      diagnostics_.error(Code::InstanceTooDeep, culprit(), "the program needs more than {0} instances", most_instances);
    }
  }

  const Program& program_;
  Lowering lowering_;
  Shapes shapes_;
  Diagnostics& diagnostics_;
  std::vector<Step> path_;
  llvm::DenseSet<Item> seen_;
  llvm::DenseSet<TypeId> judged_;
  llvm::DenseMap<Item, uint32_t> nesting_;
};

}  // namespace

void find_growing_files(const Program& program, const check::Bodies& bodies, llvm::function_ref<bool(FileId)> is_wanted,
                        llvm::function_ref<void(FileId)> found) {
  const auto is_suspect = [&](const auto& declaration) {
    return declaration.module != ModuleId::std && !declaration.generics.empty() && is_wanted(declaration.file);
  };
  const auto grows = [&](const auto& part) { return may_grow(program, bodies, part.type, part.default_value); };
  for (const declare::Nominal& nominal : program.nominals) {
    if (!is_suspect(nominal)) continue;
    const bool base_grows = nominal.base != TypeId::none && has_growing_argument(program, nominal.base);
    if (base_grows || nominal.generics.size() >= many_parameters || llvm::any_of(nominal.fields, grows))
      found(nominal.file);
  }
  for (const FunctionId id : program.functions.ids()) {
    const declare::Function& function = program.functions[id];
    if (is_suspect(function) &&
        (function.generics.size() >= many_parameters || has_growing_argument(program, function.result) ||
         llvm::any_of(function.parameters, grows) || (function.has_body && body_may_grow(program, bodies[id])))) {
      found(function.file);
    }
  }
}

void check_growth(const Program& program, const check::Bodies& bodies, llvm::function_ref<bool(FileId)> is_wanted,
                  Diagnostics& diagnostics) {
  Walk(program, bodies, diagnostics).run(is_wanted);
}

}  // namespace dz::lower
