// Checks what a module shows to others: the types in a library's interface, C exports, and an executable's `main`.
#include "frontend/declare/declarer.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

bool is_in_library_interface(const Program& program, const Declaration& declaration, NominalId owner) {
  return declaration.module != ModuleId::std && program.input.modules[declaration.module].is_library &&
         declaration.visibility == Visibility::public_ &&
         (owner == NominalId::none || program.nominals[owner].visibility == Visibility::public_);
}

// Reports DZ0311. False if it did.
bool check_reachable(Declarer& declarer, ModuleId library, Span span, TypeId type) {
  const Program& program = declarer.program;
  return !any_part(program, type, [&](TypeId part) {
    const Type& shape = program.types[part];
    const Declaration* declaration = nominal_of(program, part);
    if (shape.kind == TypeKind::trait) declaration = &program.traits[shape.trait()];
    if (declaration == nullptr || declarer.tables.modules[library].exported[index_of(declaration->module)])
      return false;
    declarer.diagnostics
        .error(Code::PrivateDependencyLeak, span, "the interface of `{0}` names `{1}`, of its private dependency `{2}`",
               program.input.modules[library].name, declarer.text(declaration->name),
               program.input.modules[declaration->module].name)
        .help("list the dependency with `pub = true`, or keep the type out of `pub` declarations");
    return true;
  });
}

void check_library_interfaces(Declarer& declarer) {
  const Program& program = declarer.program;
  for (const Function& function : program.functions) {
    if (function.trait != TraitId::none || function.impl != ImplId::none) continue;
    if (!is_in_library_interface(program, function, function.owner)) continue;
    const auto is_reachable = [&](const Parameter& it) {
      return check_reachable(declarer, function.module, it.span, it.type);
    };
    if (llvm::all_of(function.parameters, is_reachable)) {
      check_reachable(declarer, function.module, function.span, function.result);
    }
  }
  for (const Nominal& nominal : program.nominals) {
    if (!is_in_library_interface(program, nominal, NominalId::none)) continue;
    for (const Field& field : nominal.fields) {
      if (field.visibility == Visibility::public_) check_reachable(declarer, nominal.module, field.span, field.type);
    }
  }
  for (const Const& constant : program.constants) {
    if (!is_in_library_interface(program, constant, constant.owner)) continue;
    check_reachable(declarer, constant.module, constant.span, constant.type);
  }
  for (const Static& variable : program.statics) {
    if (!is_in_library_interface(program, variable, NominalId::none)) continue;
    check_reachable(declarer, variable.module, variable.span, variable.type);
  }
}

bool has_c_form(const Program& program, TypeId type, llvm::DenseSet<TypeId>& seen) {
  const Type& shape = program.types[type];
  if (shape.has_error || is_number(type) || type == TypeId::bool_ || is_enum(program, type)) return true;
  if (shape.kind == TypeKind::pointer) return is_sized(program, shape.inner()) || shape.inner() == TypeId::cstr;
  if (shape.kind == TypeKind::function) return !shape.is_closure && !shape.is_fallible;
  if (!is_struct(program, type) || !is_plain(program, type) || nominal_of(program, type)->is_polymorphic) return false;
  if (!seen.insert(type).second || structure_of(program, type).is_endless) return true;
  return llvm::all_of(parts_of(program, type), [&](TypeId part) { return has_c_form(program, part, seen); });
}

void check_c_exports(Declarer& declarer) {
  const Program& program = declarer.program;
  llvm::DenseMap<NameId, const Function*> exported;
  for (const Function& function : program.functions) {
    if (!function.has_c_linkage) continue;
    const auto require_c_form = [&](Span span, TypeId type) {
      if (llvm::DenseSet<TypeId> seen; type == TypeId::void_ || has_c_form(program, type, seen)) return;
      declarer.diagnostics
          .error(Code::MisplacedAttribute, span, "`#[export(c)]` cannot pass `{0}`", type_name(program, type))
          .note("C takes numbers, `bool`, enums, thin pointers, function pointers and plain structs of those");
    };
    for (const Parameter& parameter : function.parameters) require_c_form(parameter.span, parameter.type);
    require_c_form(function.span, function.result);

    const Function* first = exported.try_emplace(function.name, &function).first->second;
    if (first->module == function.module) continue;
    declarer.diagnostics
        .error(Code::DuplicateName, function.span, "two functions are exported to C as `{0}`",
               declarer.text(function.name))
        .also(first->span, "the first is here");
  }
}

void find_main(Declarer& declarer) {
  Program& program = declarer.program;
  const ModuleInput& root = program.input.modules[program.input.root()];
  const ModuleTable& table = declarer.tables.modules[program.input.root()];
  if (root.is_library || program.input.root() == ModuleId::std || table.has_syntax_errors) return;
  const Item item = table.items.lookup(NameId::main);
  if (item.entity.kind != Entity::Kind::function) {
    declarer.diagnostics.error(Code::BadMain, item.span, "the executable `{0}` has no `main` function", root.name)
        .help("add `fn main() { }`, or make it a library with `output = \"static-lib\"` under `[build]`");
    return;
  }
  const Function& main = program.functions[item.entity.function()];
  const bool has_status = main.result == TypeId::void_ || main.result == TypeId::i32 || main.result == TypeId::error;
  if (!main.parameters.empty() || !main.generics.empty()) {
    declarer.diagnostics.error(Code::BadMain, main.span, "`main` takes no parameters and no type parameters")
        .help("the command line is `Process::args()`");
  } else if (!has_status) {
    declarer.diagnostics.error(Code::BadMain, main.span, "`main` returns nothing or an `i32`, not `{0}`",
                               type_name(program, main.result));
  } else if (main.is_test || main.is_bench) {
    declarer.diagnostics.error(Code::BadMain, main.span, "`main` cannot be a test or a benchmark");
  }
  program.main = item.entity.function();
}

}  // namespace

void check_interfaces(Declarer& declarer) {
  check_library_interfaces(declarer);
  check_c_exports(declarer);
  find_main(declarer);
}

}  // namespace dz::declare
