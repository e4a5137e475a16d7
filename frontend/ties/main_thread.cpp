// Which code needs the main thread, and whether its attribute says so.
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/effects.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using declare::Function;
using Do = Op::Kind;

bool is_plain_static(const declare::Static& variable) { return !variable.is_thread_local && !variable.is_synchronised; }

constexpr const char* by_generic_code = "generic code may make, drop or clone a value that needs it here";

class Needs {
 public:
  explicit Needs(const Analysis& a) : a_(a), program_(a.program) {}

  // Why the operation needs the main thread, or null.
  const char* of(const Op& op) {
    switch (op.kind) {
      case Do::address: {
        const auto needs_it = [&](declare::StaticId id) { return of_static(program_.statics[id]); };
        return !op.in_unsafe && llvm::any_of(a_.statics_at(op.expr), needs_it) ? "this touches a static" : nullptr;
      }
      case Do::format:
        return llvm::any_of(a_.body.pieces[a_.body[op.expr].node.as<hir::Format>().pieces],
                            [&](const hir::FormatPiece& piece) {
                              return piece.argument != ExprId::none && of_methods(a_.body[piece.argument].type);
                            })
                   ? by_generic_code
                   : nullptr;
      case Do::walk: {
        const auto loop = a_.body[op.expr].node.as<hir::For>();
        return loop.over == hir::For::Over::iterator && of_methods(a_.body[loop.head].type) ? by_generic_code : nullptr;
      }
      case Do::call: return of_call(op);
      case Do::drop: return drops(dropped_type(a_, op)) ? "a `drop` that needs it runs here" : nullptr;
      case Do::write: return drops(a_.body[op.expr].type) ? "a `drop` that needs it runs here" : nullptr;
      case Do::make:
        if (a_.body[op.expr].node.is<hir::Clone>())
          return clones(a_.body[op.expr].type) ? "a `clone` that needs it runs here" : nullptr;
        return op.expr != a_.body.base_call && of_literal(a_.body, op.expr)
                   ? "a default value that needs it is made here"
                   : nullptr;
      default: return nullptr;
    }
  }

  // Whether the expression lets generic code be run later, by a call that does not show its type arguments.
  bool hides_instance(const hir::Expr& expr) {
    if (const auto value = expr.node.try_as<hir::FunctionValue>()) return of_instance(a_.body, value->callee);
    const auto conversion = expr.node.try_as<hir::Convert>();
    using Step = hir::Convert::Step;
    return conversion && llvm::is_contained({Step::to_object, Step::to_base, Step::handle_to_base}, conversion->step) &&
           of_methods(a_.body[conversion->value].type);
  }

 private:
  // A thread builds and drops its own copy of a thread-local static.
  bool of_static(const declare::Static& variable) {
    if (!variable.is_thread_local) return is_plain_static(variable);
    return variable.module != ModuleId::std && (drops(variable.type) || of_initializer(variable.initializer));
  }

  // Generic code may make, drop or clone its type argument, and the types that the argument's `impl`s choose.
  bool of_type_argument(TypeId argument) {
    if (argument <= TypeId::const_text) return false;
    if (const auto [known, is_new] = arguments_.try_emplace(argument, false); !is_new) return known->second;
    const auto chooses_one = [&](const declare::Nominal* nominal) {
      return llvm::any_of(a_.facts.types_chosen_for(*nominal), [&](TypeId chosen) { return of_type_argument(chosen); });
    };
    const bool needs = any_part(program_, argument, [&](TypeId part) {
      const declare::Nominal* nominal = nominal_of(program_, part);
      return nominal != nullptr && nominal->module != ModuleId::std &&
             (drops(part) || clones(part) || of_default(part) || chooses_one(nominal));
    });
    return arguments_[argument] = needs;
  }

  // The methods of an instance of one of the program's generic types are generic code.
  bool of_methods(TypeId type) {
    return any_part(program_, type, [&](TypeId part) {
      const declare::Nominal* nominal = nominal_of(program_, part);
      return nominal != nullptr && nominal->module != ModuleId::std &&
             llvm::any_of(program_.types[part].args, [&](TypeId it) { return of_type_argument(it); });
    });
  }

  bool of_instance(const hir::Body& body, hir::Callee callee) {
    const Function& function = program_.functions[callee.function];
    // The rest of `std` makes no default values of its type arguments.
    const bool may_make =
        function.module != ModuleId::std || llvm::is_contained({"resize", "take"}, program_.names[function.name]);
    return llvm::any_of(body.type_lists[callee.type_args], [&](TypeId type) {
      return drops(type) || clones(type) || (may_make ? of_type_argument(type) : of_methods(type));
    });
  }

  bool is_marked(declare::ImplId impl) const {
    return impl != declare::ImplId::none && llvm::any_of(program_.impls[impl].methods, [&](declare::FunctionId id) {
             return id != declare::FunctionId::none && program_.functions[id].is_main_thread;
           });
  }

  bool any_owned(TypeId type, declare::ImplId declare::Nominal::* special) const {
    return type > TypeId::const_text && a_.facts.has_marked_specials() &&
           a_.facts.reaches(type, false, [&](TypeId part) {
             const declare::Nominal* nominal = nominal_of(program_, part);
             return nominal != nullptr && is_marked(nominal->*special);
           });
  }
  bool drops(TypeId type) const { return any_owned(type, &declare::Nominal::drop); }
  bool clones(TypeId type) {
    if (type <= TypeId::const_text) return false;
    if (const auto [known, is_new] = clones_.try_emplace(type, false); !is_new) return known->second;
    // A `clone` starts from the defaults.
    const bool needs = a_.facts.reaches(type, false, [&](TypeId part) {
      const declare::Nominal* nominal = nominal_of(program_, part);
      return nominal != nullptr && nominal->module != ModuleId::std && nominal->clone != declare::ImplId::none &&
             (is_marked(nominal->clone) || of_fields(part, {}));
    });
    return clones_[type] = needs;
  }

  bool of_initializer(declare::InitializerId id) {
    if (id == declare::InitializerId::none || is_literal(program_, id)) return false;
    if (const auto [known, is_new] = initializers_.try_emplace(id, false); !is_new) return known->second;
    const hir::Body& body = a_.bodies[id];
    const bool needs = llvm::any_of(body.exprs.ids(), [&](ExprId expr) {
      const hir::Node& node = body[expr].node;
      if (const auto use = node.try_as<hir::StaticUse>())
        return !body.has_unsafe && of_static(program_.statics[use->id]);
      if (const auto call = node.try_as<hir::Call>()) {
        return program_.functions[call->callee.function].is_main_thread || of_instance(body, call->callee) ||
               of_defaults(body, expr);
      }
      if (node.is<hir::Temporary>()) return drops(body[expr].type);
      if (node.is<hir::Clone>()) return clones(body[expr].type);
      return (node.is<hir::Aggregate>() || node.is<hir::DefaultValue>() || node.is<hir::ConstUse>()) &&
             of_literal(body, expr);
    });
    return initializers_[id] = needs;
  }

  bool of_field(declare::FieldPlace field) {
    const declare::InitializerId written = nominal_of(program_, field.owner)->fields[field.index].default_value;
    return written != declare::InitializerId::none ? of_initializer(written)
                                                   : of_default(field_type(program_, field.owner, field.index));
  }

  bool of_default(TypeId type) {
    if (type <= TypeId::const_text || program_.types[type].kind == TypeKind::optional || a_.facts.is_of_std(type))
      return false;
    if (const auto [known, is_new] = defaults_.try_emplace(type, false); !is_new) return known->second;
    const declare::FunctionId constructor = is_struct(program_, type)
                                                ? default_constructor(program_, *nominal_of(program_, type))
                                                : declare::FunctionId::none;
    const bool needs = constructor != declare::FunctionId::none ? program_.functions[constructor].is_main_thread
                       : is_struct(program_, type)
                           ? of_fields(type, {})
                           : llvm::any_of(parts_of(program_, type), [&](TypeId part) { return of_default(part); });
    return defaults_[type] = needs;
  }

  bool of_literal(const hir::Body& body, ExprId expr) {
    if (const auto use = body[expr].node.try_as<hir::ConstUse>()) {
      const declare::Const& constant = program_.constants[use->id];
      return body[expr].type > TypeId::const_text && constant.module != ModuleId::std &&
             of_initializer(constant.initializer);
    }
    const auto literal = body[expr].node.try_as<hir::Aggregate>();
    if (!literal) return of_default(body[expr].type);
    return is_struct(program_, body[expr].type) && of_fields(body[expr].type, body.operands[literal->operands]);
  }

  const char* of_call(const Op& op) {
    const Contract contract = contract_of_call(program_, a_.body, op.expr);
    if (contract.function != nullptr ? contract.function->is_main_thread : contract.clauses->is_main_thread)
      return "this calls a function that has it";
    if (contract.function == nullptr) return nullptr;
    if (is_entry(program_, contract.called)) return "this calls `main` or a test";
    const auto call = a_.body[op.expr].node.as<hir::Call>();
    if (of_instance(a_.body, call.callee)) return "this may make, drop or clone a value that needs it";
    return of_defaults(a_.body, op.expr) ? "a default argument of this call needs it" : nullptr;
  }

  bool of_defaults(const hir::Body& body, ExprId call) {
    return llvm::any_of(computed_defaults(program_, body, call),
                        [&](declare::InitializerId id) { return of_initializer(id); });
  }

 public:
  // Whether the default of a field that is not `given` needs it.
  bool of_fields(TypeId type, llvm::ArrayRef<hir::Operand> given) {
    const auto fields = all_fields(program_, type);
    llvm::BitVector is_given(fields.size());
    for (const hir::Operand& operand : given) is_given.set(operand.slot);
    return llvm::any_of(llvm::enumerate(fields),
                        [&](const auto& field) { return !is_given.test(field.index()) && of_field(field.value()); });
  }

 private:
  const Analysis& a_;
  const Program& program_;
  llvm::SmallDenseMap<declare::InitializerId, bool, 4> initializers_;
  llvm::SmallDenseMap<TypeId, bool, 4> defaults_, clones_, arguments_;
};

Fix attribute_added(const Program& program, const Function& function) {
  const uint32_t begin = program.trees[function.file].span(function.node).begin;
  const SourceFile& file = program.sources[function.file];
  const llvm::StringRef before = program.sources.text_of({file.line_start(file.line(begin)), begin});
  return {"add `#[main_thread]`",
          true,
          {{{begin, begin}, before.trim().empty() ? "#[main_thread]\n" + before.str() : "#[main_thread] "}}};
}

void report_needless(const Program& program, const Function& function, Diagnostics& diagnostics) {
  const syntax::Tree& tree = program.trees[function.file];
  const auto attributes = tree[tree[header_of(tree, function.node)].attributes];
  const auto* attribute =
      llvm::find_if(attributes, [](const syntax::Attribute& it) { return it.name.id == NameId::main_thread; });
  Span removed = attribute->span;
  removed.end += program.sources.text_of({removed.end, std::max(removed.end, function.span.begin)})
                     .take_while(llvm::isSpace)
                     .size();
  diagnostics
      .error(Code::NeedlessMainThread, function.span, "`{0}` does not need `#[main_thread]`",
             program.names[function.name])
      .also(attribute->span, "written here")
      .note(
          "only a function that touches a static, or calls one that has the attribute, needs it; `main` and tests "
          "never write it")
      .suggest({"remove `#[main_thread]`", true, {{removed, ""}}});
}

// A call of `join!` or `spawn!`, or the drop of its result.
bool is_run_at_once(const Analysis& a, const Op& op) {
  if (!a.body.is_concurrent || (op.kind != Do::call && op.kind != Do::drop) || op.variable) return false;
  return llvm::any_of(a.body.exprs, [&](const hir::Expr& expr) {
    if (const auto join = expr.node.try_as<hir::Join>())
      return llvm::is_contained(a.body.expr_lists[join->calls], op.expr);
    return expr.node.is<hir::Spawn>() && expr.node.as<hir::Spawn>().call == op.expr;
  });
}

// `std` runs a closure that it is given on the thread that gave it.
bool is_given_to_std(const Analysis& a, ExprId closure) {
  return llvm::any_of(a.body.exprs, [&](const hir::Expr& expr) {
    const auto call = expr.node.try_as<hir::Call>();
    return call && a.program.functions[call->callee.function].module == ModuleId::std &&
           llvm::any_of(a.body.operands[call->operands], [&](const hir::Operand& it) { return it.value == closure; });
  });
}

}  // namespace

void check_main_thread(const Analysis& a, Summariser& summary, Diagnostics& diagnostics) {
  if (a.function == nullptr) return;
  const Function& function = *a.function;
  Needs needs(a);
  std::optional<Label> own_need;
  bool is_justified = false;
  if (function.is_constructor && !a.facts.is_of_std(function.result) && needs.of_fields(function.result, {}))
    own_need = {function.span, "the default of a field needs it"};
  llvm::SmallDenseSet<FrameId, 4> reported;
  for (const OpId id : a.trace.ops.ids()) {
    const Op& op = a.trace.ops[id];
    const char* reason = needs.of(op);
    if (reason == nullptr) continue;
    is_justified = true;
    if (op.pass_depth != 0 || is_run_at_once(a, op)) {
      diagnostics.error(Code::MainThreadOnly, a.span_of(op), "this needs the main thread, but may run on another")
          .label(reason)
          .help("use an `Atomic` or a `Mutex`, or pass in what is needed");
      continue;
    }
    FrameId frame = op.frame;
    if (!reported.insert(frame).second) continue;
    while (frame != FrameId::body && !a.interfaces[frame].contract.clauses->is_main_thread &&
           is_given_to_std(a, a.trace.frames[frame].closure))
      frame = a.trace.frames[frame].outer;
    if (frame == FrameId::body && !own_need) own_need = {a.span_of(op), reason};
    if (frame == FrameId::body || a.interfaces[frame].contract.clauses->is_main_thread) continue;
    Diagnostics later;
    summary.add_if_concurrent(later
                                  .error(Code::MainThreadOnly, a.span_of(op),
                                         "this closure needs the main thread, and its type does not say so")
                                  .label(reason)
                                  .help("write `#[main_thread]` before its `view fn` type"));
  }

  for (const hir::Expr& expr : a.body.exprs) {
    if (!needs.hides_instance(expr)) continue;
    Diagnostics later;
    summary.add_if_concurrent(
        later.error(Code::MainThreadOnly, expr.span, "this hides generic code that may need the main thread")
            .label("a type argument has a `drop`, a `clone` or a default that needs it")
            .help("wrap it in a function or a method that has `#[main_thread]`"));
  }

  const bool starts_program = is_entry(a.program, a.body.function);
  const bool may_be_wider = a.is_implicit() || function.is_virtual || function.trait != declare::TraitId::none;
  if (function.is_main_thread && (starts_program || (!is_justified && !own_need && !may_be_wider)))
    report_needless(a.program, function, diagnostics);
  if (function.is_main_thread || starts_program || !own_need) return;
  Diagnostics later;
  summary.add_if_concurrent(
      later
          .error(Code::MissingMainThread, function.span, "`{0}` needs `#[main_thread]`", a.program.names[function.name])
          .also(own_need->span, own_need->message)
          .note("the program runs code on several threads, so each function must say if it cannot")
          .suggest(attribute_added(a.program, function)));
}

}  // namespace dz::ties
