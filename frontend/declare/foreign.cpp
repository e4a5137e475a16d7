#include "frontend/declare/foreign.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/declare/structure.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// An imported type and then its bases, nearest first. Nothing for any other type.
llvm::SmallSetVector<const Nominal*, 4> family_of(const Program& program, TypeId type) {
  llvm::SmallSetVector<const Nominal*, 4> family;
  const Nominal* first = nominal_of(program, type);
  if (first != nullptr && first->imported != nullptr) family.insert(first);
  for (size_t next = 0; next < family.size(); ++next) {
    const Nominal& derived = *family[next];
    if (derived.base != TypeId::none) family.insert(nominal_of(program, derived.base));
    for (const TypeId base : derived.other_bases) family.insert(nominal_of(program, base));
  }
  return family;
}

}  // namespace

const foreign::Type* imported_class(const Program& program, TypeId type) {
  const Nominal* nominal = program.has_imports && type != TypeId::none ? nominal_of(program, type) : nullptr;
  return nominal != nullptr && nominal->kind == Nominal::Kind::struct_ ? nominal->imported : nullptr;
}

TypeId find_imported_part(const Program& program, TypeId type, llvm::function_ref<bool(const foreign::Type&)> test) {
  if (!program.has_imports || structure_of(program, type).is_endless) return TypeId::none;
  llvm::SmallSetVector<TypeId, 8> parts;
  parts.insert(type);
  for (size_t next = 0; next < parts.size(); ++next) {
    const foreign::Type* imported = imported_class(program, parts[next]);
    if (imported == nullptr) {
      parts.insert_range(parts_of(program, parts[next]));
    } else if (test(*imported)) {
      return parts[next];
    }
  }
  return TypeId::none;
}

bool is_relocatable(const Program& program, TypeId type) {
  const auto is_not_plain = [](const foreign::Type& part) { return part.freedom != Freedom::plain; };
  return find_imported_part(program, type, is_not_plain) == TypeId::none;
}

bool is_all_fields(const Program& program, TypeId type) {
  // What C leaves zero is harmless, but a C++ class that has a constructor may count on what it hides.
  return imported_class(program, type)->freedom == Freedom::plain &&
         llvm::none_of(family_of(program, type), [](const Nominal* each) {
           return each->imported->has_hidden_state && !each->constructors.empty();
         });
}

bool imports_class_without_default(const Program& program) {
  return program.has_imports && llvm::any_of(program.nominals, [](const Nominal& nominal) {
           return nominal.imported != nullptr && nominal.imported->freedom >= Freedom::movable &&
                  nominal.imported->default_value == foreign::Type::Default::none;
         });
}

bool require_freedom(const Site& site, Span span, TypeId type, Freedom least) {
  const foreign::Type* imported = imported_class(site.program, type);
  if (imported == nullptr || imported->freedom >= least) return true;
  const bool is_pinned = imported->freedom == Freedom::pinned;
  site.diagnostics
      .error(Code::HandleByValue, span, "`{0}` cannot be {1}, because {2}", imported->name,
             is_pinned ? "moved or held in another value" : "used by value", imported->restriction)
      .help(llvm::formatv(is_pinned ? "build it in a local, as `let mut x = {0}(...)`, and pass `&mut x`"
                                    : "use it through a pointer or a reference, such as `^mut {0}`",
                          imported->name));
  return false;
}

Entity find_nested(const Program& program, TypeId type, NameId name) {
  for (const Nominal* owner : family_of(program, type)) {
    if (owner->inside == ModuleId::none) continue;
    if (const Item item = program.tables->modules[owner->inside].items.lookup(name); item.entity) return item.entity;
    if (program.tables->members[program.types[owner->self_type].nominal()].find(name).kind != Member::Kind::none) break;
  }
  return {};
}

bool explain_left_out(Diagnostic& error, const Program& program, ModuleId table, NameId name) {
  const foreign::LeftOut* left_out = program.tables->modules[table].left_out.lookup(name);
  if (left_out == nullptr) return false;
  error.note(
      llvm::formatv("the headers declare `{0}`, but it was left out, because {1}", left_out->name, left_out->reason));
  return true;
}

bool explain_left_out(Diagnostic& error, const Program& program, TypeId owner, NameId name) {
  const foreign::Type* imported = imported_class(program, owner);
  if (imported != nullptr && !imported->is_defined) {
    error.note(llvm::formatv("`{0}` is a handle, with no members, because {1}", imported->name, imported->restriction));
    return true;
  }
  return llvm::any_of(family_of(program, owner), [&](const Nominal* each) {
    return each->inside != ModuleId::none && explain_left_out(error, program, each->inside, name);
  });
}

llvm::SmallVector<FunctionId, 4> imported_operators(const Program& program, NameId name, TypeId operand) {
  llvm::SmallVector<FunctionId, 4> found;
  for (const Nominal* each : family_of(program, operand))
    llvm::append_range(found, program.tables->operators.lookup({name, program.types[each->self_type].nominal()}));
  return found;
}

std::optional<uint64_t> enumerator_value(const Const& constant, TypeId type) {
  if (constant.enumeration == TypeId::none || constant.enumeration != type) return std::nullopt;
  return constant.untyped.is_negative ? 0 - constant.untyped.magnitude : constant.untyped.magnitude;
}

ModuleId owning_module(const Program& program, const Nominal& nominal) {
  return nominal.imported == nullptr ? nominal.module : program.input.modules[nominal.module].library->holder;
}

}  // namespace dz::declare
