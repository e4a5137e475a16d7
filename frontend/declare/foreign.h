// Questions about what C and C++ headers declare.
#pragma once

#include "frontend/declare/lookup.h"
#include "frontend/foreign/library.h"

namespace dz::declare {

using Freedom = foreign::Type::Freedom;

// Null unless it is an imported struct, class or union.
const foreign::Type* imported_class(const Program& program, TypeId type);

// The first imported class that `type` is, or holds by value outside any such class, for which `test` holds; else none.
TypeId find_imported_part(const Program& program, TypeId type, llvm::function_ref<bool(const foreign::Type&)> test);
// Whether copying its bytes and forgetting the source is a move.
bool is_relocatable(const Program& program, TypeId type);
// Whether an imported class is plain data with nothing in it but the fields that a literal can name.
bool is_all_fields(const Program& program, TypeId type);
// Whether generic code could be asked for a default that some imported class lacks.
bool imports_class_without_default(const Program& program);

// Reports DZ0704 if `type` is an imported class that allows less than `least`. False if it did.
bool require_freedom(const Site& site, Span span, TypeId type, Freedom least);

// A type or constant that an imported class or one of its bases declares.
Entity find_nested(const Program& program, TypeId type, NameId name);

// If the headers have this name but it was left out, these say why and give true.
bool explain_left_out(Diagnostic& error, const Program& program, ModuleId table, NameId name);
bool explain_left_out(Diagnostic& error, const Program& program, TypeId owner, NameId name);

// The imported operators called `name` that take this type, or one of its bases.
llvm::SmallVector<FunctionId, 4> imported_operators(const Program& program, NameId name, TypeId operand);

// The value of an untyped constant as one of `type`, if it is an enumerator of that enum.
std::optional<uint64_t> enumerator_value(const Const& constant, TypeId type);

// The module that may implement any trait for the type.
ModuleId owning_module(const Program& program, const Nominal& nominal);

}  // namespace dz::declare
