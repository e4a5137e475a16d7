// The phrases that the diagnostics of ties share.
#include "frontend/declare/type_queries.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;

std::string quoted(llvm::StringRef text, llvm::StringRef otherwise) {
  return text.empty() ? otherwise.str() : "`" + text.str() + "`";
}

std::string describe_end(const Analysis& a, const Op& op) {
  if (op.variable.local != LocalId::none) {
    const NameId name = a.body.locals[op.variable.local].name;
    return quoted(name == NameId::none ? "" : a.program.names[name], "its owner") + " goes out of scope here";
  }
  const hir::Node& node = a.body[op.variable.temporary].node;
  if (node.is<hir::Or>() || node.is<hir::IfLet>()) return "the handle's target is kept alive only to here";
  return "the temporary is dropped here";
}

std::string describe_call(const Analysis& a, const Op& op, const Kill& kill) {
  if (kill.path == nullptr) return "this call may free or move what an argument views";
  const std::string root = kill.argument == no_index
                               ? a.program.names[a.program.statics[kill.path->static_root].name].str()
                               : short_text(a.program, a.body, arguments_of(a.program, a.body, op.expr)[kill.argument]);
  if (root.empty()) return "this call kills memory of its argument";
  const std::string path = root + steps_text(a.program, kill.path->steps);
  return kill.role == Kill::Role::implied ? "this call kills `" + path + "`, and may free what its elements own"
                                          : "this call kills `" + path + "`";
}

}  // namespace

std::string describe_kill(const Analysis& a, const Op& op, const Kill& kill) {
  switch (op.kind) {
    case Do::call: return describe_call(a, op, kill);
    case Do::take: return quoted(short_text(a.program, a.body, op.expr), "its owner") + " is moved here";
    case Do::write:
      return "assigning to " + quoted(short_text(a.program, a.body, op.expr), "this") +
             " ends views into its old value";
    case Do::drop:
      return kill.extent == Kill::Extent::all ? describe_end(a, op)
                                              : "a `drop` that runs here kills what its struct views";
    case Do::format: return "this writes to the text";
    default: return "it is destroyed here";
  }
}

std::string describe_value(const Analysis& a, ValueId value) {
  const Op& op = a.trace.ops[a.trace.values[value].op];
  if (op.slot != SlotId::none) {
    const LocalId local = a.trace.slots[op.slot].variable.local;
    if (local != LocalId::none && a.body.locals[local].name != NameId::none)
      return quoted(a.program.names[a.body.locals[local].name], "");
  }
  const bool is_expression = op.kind != Do::store && op.kind != Do::walk && op.kind != Do::item;
  const TypeId type = a.trace.values[value].type;
  return quoted(is_expression ? short_text(a.program, a.body, op.expr) : "",
                a.program.types[type].is_closure                  ? "this closure"
                : a.program.types[type].kind == TypeKind::pointer ? "this pointer"
                                                                  : "this view");
}

Span where_made(const Analysis& a, ValueId value, llvm::function_ref<bool(const Origin&)> test) {
  llvm::SmallDenseSet<ValueId, 8> seen;
  while (seen.insert(value).second) {
    const Op& op = a.trace.ops[a.trace.values[value].op];
    if (op.kind == Do::input) return a.body.locals[op.variable.local].span;
    if (op.kind == Do::item || op.kind == Do::walk) return a.body[a.body[op.expr].node.as<hir::For>().head].span;
    const bool passes_on = llvm::is_contained({Do::store, Do::merge, Do::pick, Do::gather}, op.kind) ||
                           (op.kind == Do::load && !a.trace.slots[op.slot].variable);
    const llvm::ArrayRef<ValueId> operands = a.trace.operands(op);
    const auto* source = llvm::find_if(operands, [&](ValueId each) {
      return each != ValueId::none && !seen.contains(each) && llvm::any_of(a.reach(each), test);
    });
    if (!passes_on || source == operands.end()) return op.expr == ExprId::none ? Span{} : a.body[op.expr].span;
    value = *source;
  }
  return {};
}

}  // namespace dz::ties
