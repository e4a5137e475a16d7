#include "frontend/ties/callees.h"

#include "frontend/declare/scopes.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/effects.h"
#include "frontend/ties/handles.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using declare::Function;
using declare::FunctionId;
using Do = Op::Kind;

Hash head_of(const Program& program, TypeId type) {
  const declare::Nominal* nominal = nominal_of(program, type);
  return nominal != nullptr && nominal->module != ModuleId::std ? name_of(program, *nominal) : other_type;
}

// Dropping a reference drops nothing, but generic code may call methods through one.
void add_types(const Program& program, TypeId type, bool follows_addresses, Callee& callee) {
  const auto add = [&](Hash name) {
    if (!llvm::is_contained(callee.types, name)) callee.types.push_back(name);
  };
  if (type <= TypeId::const_text) {
    add(other_type);
    return;
  }
  if (!follows_addresses && program.types[type].is_address()) return;
  callee.is_generic |= program.types[type].has_parameter;
  any_part(program, type, [&](TypeId part) {
    if (is_opaque(program, part)) return false;
    const bool hides_types =
        program.types[part].kind == TypeKind::trait || part == program.nominals[program.lang.type_map].self_type;
    add(hides_types ? any_type : head_of(program, part));
    for (TypeId base = base_of(program, part); base != TypeId::none; base = base_of(program, base))
      add(head_of(program, base));
    return false;
  });
}

bool involves_program(const Callee& callee) {
  return callee.is_generic || llvm::any_of(callee.types, [](Hash type) { return type != other_type; });
}

void add_method(const Program& program, FunctionId method, TypeId type, Callees& out) {
  Callee callee{.target = name_of_function(program, method), .types = {}, .is_method = true};
  add_types(program, type, true, callee);
  if (involves_program(callee)) out.push_back(std::move(callee));
}

void add_call(const Analysis& a, ExprId expr, Callees& out) {
  if (const auto indirect = a.body[expr].node.try_as<hir::CallValue>()) {
    const Type& type = a.program.types[a.body[indirect->function].type];
    // A closure counts as run by the function that makes it.
    // What `std` keeps in function values is the drops of the types that it was given.
    const bool is_in_std = a.function != nullptr && a.function->module == ModuleId::std;
    if (!type.is_closure && !is_in_std)
      out.push_back({.target = name_of_values(type.parameters().size()), .types = {any_type}});
    return;
  }
  const auto call = a.body[expr].node.as<hir::Call>();
  if (call.dispatch == hir::Call::Dispatch::direct) {
    add_function(a.program, a.body, call.callee, out);
  } else {
    out.push_back(
        {.target = name_of_function(a.program, call.callee.function), .types = {any_type}, .is_method = true});
  }
}

Hash name_of_default(const Program& program, declare::InitializerId id) {
  const FunctionId function = scope_of(program, program.initializers[id].scope).function;
  const auto& parameters = program.functions[function].parameters;
  const auto is_its = [&](const declare::Parameter& parameter) { return parameter.default_value == id; };
  return combined(name_of_function(program, function), hash_of(program.names[llvm::find_if(parameters, is_its)->name]));
}

void add_default(const Analysis& a, ExprId call, declare::InitializerId id, Callees& out) {
  Callee callee{.target = name_of_default(a.program, id), .types = {}};
  for (const TypeId type : a.body.type_lists[a.body[call].node.as<hir::Call>().callee.type_args])
    add_types(a.program, type, true, callee);
  out.push_back(std::move(callee));
}

bool may_leave_drops(const Analysis& a, const hir::Body& body) {
  return llvm::any_of(body.exprs.ids(), [&](ExprId id) {
    return (body[id].node.is<hir::Temporary>() && a.facts.has_foreign_drop(body[id].type)) ||
           opened_handle(body[id].node) != ExprId::none || !computed_defaults(a.program, body, id).empty();
  });
}

void add_drop(const Analysis& a, const Op& op, Callees& out) {
  if (a.facts.has_foreign_drop(dropped_type(a, op))) add_special(a.program, Special::drop, dropped_type(a, op), out);
  if (op.variable.temporary == ExprId::none) return;
  for (const declare::InitializerId id : computed_defaults(a.program, a.body, op.variable.temporary)) {
    if (id != declare::InitializerId::none && may_leave_drops(a, a.bodies[id]))
      add_default(a, op.variable.temporary, id, out);
  }
}

void add_iteration(const Analysis& a, const hir::For& loop, Callees& out) {
  if (loop.over != hir::For::Over::iterator) return;
  const declare::LangItems& lang = a.program.lang;
  for (const FunctionId method : {lang.iterate_valid, lang.iterate_get, lang.iterate_advance})
    add_method(a.program, method, a.body[loop.head].type, out);
}

void add_assignment(const Analysis& a, const Op& op, Callees& out) {
  const hir::Node& statement = a.body[op.part].node;
  const TypeId type = a.body[op.expr].type;
  if (!is_plain(a.program, type)) add_special(a.program, Special::drop, type, out);
  // A clone is made in place.
  if (const auto assign = statement.try_as<hir::Assign>(); assign && a.body[assign->value].node.is<hir::Clone>()) {
    add_special(a.program, Special::clone, type, out);
  }
}

}  // namespace

Hash name_of(const Program& program, const declare::Declaration& declaration) {
  return combined(hash_of(program.names[declaration.name]), index_of(declaration.module));
}

Hash name_of_function(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  const Hash own = name_of(program, function);
  if (function.owner != declare::NominalId::none)
    return combined(own, name_of(program, program.nominals[function.owner]));
  if (function.trait != declare::TraitId::none) return combined(own, name_of(program, program.traits[function.trait]));
  return function.impl == declare::ImplId::none ? own
                                                : combined(own, head_of(program, program.impls[function.impl].target));
}

Hash name_of_closures(const Program& program, TypeId closure) {
  if (program.types[closure].has_parameter) return generic_closures;
  Hash name = every_closure;
  for (TypeId parameter : program.types[closure].parameters()) {
    if (program.types[parameter].is_address()) parameter = program.types[parameter].inner();
    const declare::Nominal* nominal = nominal_of(program, parameter);
    name = combined(name, nominal != nullptr         ? name_of(program, *nominal)
                          : parameter <= TypeId::f64 ? index_of(parameter)
                                                     : no_index);
  }
  return combined(name, every_closure);
}

void add_closures_in(const TypeFacts& facts, TypeId type, Callees& out) {
  const auto add = [&](Hash name) {
    const Callee callee{.target = name, .types = {any_type}};
    if (!llvm::is_contained(out, callee)) out.push_back(callee);
  };
  facts.reaches(type, true, [&](TypeId part) {
    if (!facts.program.types[part].is_closure) return false;
    const Hash name = name_of_closures(facts.program, part);
    add(name == generic_closures ? every_closure : name);
    add(generic_closures);
    return false;
  });
}

llvm::SmallVector<Hash, 4> names_of_function(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  llvm::SmallVector<Hash, 4> names{name_of_function(program, id)};
  if (function.implements != FunctionId::none) {
    const declare::TraitId trait = program.functions[function.implements].trait;
    const Hash method = trait == program.lang.drop    ? static_cast<Hash>(Special::drop)
                        : trait == program.lang.clone ? static_cast<Hash>(Special::clone)
                                                      : name_of_function(program, function.implements);
    const TypeId target = program.impls[function.impl].target;
    names.append({combined(method, any_type), combined(method, head_of(program, target))});
    if (is_opaque(program, target)) names.push_back(method);
  }
  for (FunctionId base = function.overrides; base != FunctionId::none; base = program.functions[base].overrides) {
    names.push_back(combined(name_of_function(program, base), any_type));
  }
  if (function.is_constructor && default_constructor(program, program.nominals[function.owner]) == id) {
    const auto make = static_cast<Hash>(Special::make);
    names.append({combined(make, any_type), combined(make, head_of(program, function.result))});
  }
  return names;
}

llvm::SmallVector<Hash, 4> names_of_initializer(const Program& program, declare::InitializerId id) {
  using Of = declare::Initializer::Of;
  const declare::Initializer& initializer = program.initializers[id];
  const declare::Scope& scope = scope_of(program, initializer.scope);
  if (initializer.of == Of::parameter && scope.function != FunctionId::none) {
    // The language's own calls, as of a default constructor, use the function alone.
    llvm::SmallVector<Hash, 4> names = names_of_function(program, scope.function);
    names.push_back(name_of_default(program, id));
    return names;
  }
  if (initializer.of != Of::field || scope.nominal == declare::NominalId::none) return {};
  const auto make = static_cast<Hash>(Special::make);
  return {combined(make, any_type), combined(make, head_of(program, program.nominals[scope.nominal].self_type))};
}

void add_function(const Program& program, const hir::Body& body, hir::Callee named, Callees& out) {
  const Function& function = program.functions[named.function];
  Callee callee{.target = 0, .types = {}, .is_method = function.trait != declare::TraitId::none};
  for (const TypeId type : body.type_lists[named.type_args]) add_types(program, type, true, callee);
  const auto takes_code = [&](const declare::Parameter& parameter) {
    const Type& type = program.types[parameter.type];
    return type.is_address() && program.types[type.inner()].kind == TypeKind::trait;
  };
  if (function.owner == program.lang.type_map && !program.clauses[function.clauses].kills.empty()) {
    for (const TypeId type : body.type_lists[named.type_args]) add_special(program, Special::drop, type, out);
  }
  if (function.module == ModuleId::std && !involves_program(callee) && llvm::none_of(function.parameters, takes_code))
    return;
  callee.target = name_of_function(program, named.function);
  out.push_back(std::move(callee));
}

void add_special(const Program& program, Special special, TypeId type, Callees& out) {
  Callee callee{.target = static_cast<Hash>(special), .types = {}, .is_method = true};
  add_types(program, type, false, callee);
  if (involves_program(callee)) out.push_back(std::move(callee));
}

Callees callees_of(const Analysis& a, const Op& op) {
  Callees callees;
  switch (op.kind) {
    case Do::address:
      // While statics are being built, naming one builds it.
      for (const declare::StaticId id : a.statics_at(op.expr))
        add_special(a.program, Special::make, a.program.statics[id].type, callees);
      break;
    case Do::call: add_call(a, op.expr, callees); break;
    case Do::pass: add_iteration(a, a.body[op.expr].node.as<hir::For>(), callees); break;
    case Do::write: add_assignment(a, op, callees); break;
    case Do::omitted:
      add_default(a, op.expr, computed_defaults(a.program, a.body, op.expr)[op.parameter], callees);
      break;
    case Do::drop: add_drop(a, op, callees); break;
    case Do::make:
      if (op.expr == a.body.base_call) {
        add_special(a.program, Special::make, a.function->result, callees);
      } else if (!a.body[op.expr].node.is<hir::Clone>()) {
        add_special(a.program, Special::make, a.body[op.expr].type, callees);
      } else if (!is_plain(a.program, a.body[op.expr].type)) {
        add_special(a.program, Special::clone, a.body[op.expr].type, callees);
      }
      break;
    case Do::raw: {
      const auto intrinsic = a.body[op.expr].node.as<hir::Intrinsic>();
      if (intrinsic.op == hir::Intrinsic::Op::destroy)
        add_special(a.program, Special::drop, a.body[a.body.expr_lists[intrinsic.arguments].front()].type, callees);
      break;
    }
    case Do::format:
      for (const hir::FormatPiece& piece : a.body.pieces[a.body[op.expr].node.as<hir::Format>().pieces]) {
        if (piece.argument != ExprId::none)
          add_method(a.program, a.program.lang.format_value, a.body[piece.argument].type, callees);
      }
      break;
    case Do::unwrap:
      if (const TypeId handle = a.body[op.part].type;
          is_opaque(a.program, handle) || head_of(a.program, handle) != other_type) {
        add_method(a.program, a.program.lang.nullable_guard, handle, callees);
        add_method(a.program, a.program.lang.nullable_ptr, guard_of(a.program, handle), callees);
      }
      break;
    default: break;
  }
  return callees;
}

uint32_t store_use(Node& node, const Callee& callee) {
  const Run<Hash> types{static_cast<uint32_t>(node.types.size()), static_cast<uint32_t>(callee.types.size())};
  llvm::append_range(node.types, callee.types);
  node.uses.push_back({callee.target, types, callee.is_method, callee.is_generic});
  return node.uses.size() - 1;
}

void summarise_parts(const Program& program, const declare::Nominal& nominal, Summary& summary) {
  const TypeList parts = parts_of(program, nominal.self_type);
  const bool is_derived = nominal.base != TypeId::none;
  if (!is_derived && llvm::all_of(parts, [](TypeId part) { return part <= TypeId::const_text; })) return;
  for (const Special special : {Special::drop, Special::clone, Special::make}) {
    if (special != Special::make && is_plain(program, nominal.self_type)) continue;
    Callees callees;
    for (const TypeId part : parts) add_special(program, special, part, callees);
    const auto method = static_cast<Hash>(special);
    // A `clone` starts from the defaults.
    if (special == Special::clone && nominal.clone != declare::ImplId::none)
      add_special(program, Special::make, nominal.self_type, callees);
    Node node;
    for (const Callee& callee : callees) store_use(node, callee);
    node.own_uses = node.uses.size();
    summary.add(node, {combined(method, any_type), combined(method, head_of(program, nominal.self_type))});
  }
  // Dropping a base through a handle drops what was built.
  if (!is_derived) return;
  Callees whole;
  add_special(program, Special::drop, nominal.self_type, whole);
  Node node;
  for (const Callee& callee : whole) store_use(node, callee);
  node.own_uses = node.uses.size();
  summary.add(node, combined(static_cast<Hash>(Special::drop), head_of(program, nominal.base)));
}

}  // namespace dz::ties
