// Every declaration of a program. Once `declare` has returned it is only read, from any number of threads.
#pragma once

#include <memory>

#include "frontend/base/diagnostics.h"
#include "frontend/declare/decls.h"

namespace dz::declare {

struct LangItems {
#define DZ_TRAIT(member, name) TraitId member = TraitId::none;
#define DZ_TYPE(member, name) NominalId member = NominalId::none;
#define DZ_FUNCTION(member, owner, name) FunctionId member = FunctionId::none;
#define DZ_CONST(member, owner, name) ConstId member = ConstId::none;
#include "frontend/declare/lang_items.def"

  bool is_handle(NominalId id) const { return id == box || id == rc || id == weak; }
  bool is_synchroniser(NominalId id) const { return id == atomic || id == mutex || id == once || id == channel; }
  bool is_crossing(TraitId id) const { return id == send || id == share; }
  bool is_reflection(FunctionId id) const { return id == typeid_of || id == typeinfo_of || id == typeinfo; }
};

using Trees = Store<FileId, syntax::Tree>;  // a manifest's is empty

// Scopes, look-up tables and caches. Later stages reach them through this folder's queries.
struct Tables;

// Each store is in declaration order: by module, then file, then position.
struct Program {
  Program(const Sources& sources, const ProgramInput& input, Names& names, const Trees& trees);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  const Sources& sources;
  const ProgramInput& input;
  Names& names;
  const Trees& trees;

  Types types;
  Store<NominalId, Nominal> nominals;
  Store<FunctionId, Function> functions;
  Store<TraitId, Trait> traits;
  Store<ImplId, Impl> impls;
  Store<ConstId, Const> constants;
  Store<StaticId, Static> statics;
  Store<AliasId, Alias> aliases;
  Store<GenericId, Generic> generics;
  Store<AssociatedTypeId, AssociatedType> associated_types;
  Store<InitializerId, Initializer> initializers;
  ClauseStore clauses;
  LangItems lang;
  FunctionId main = FunctionId::none;  // none for a library
  bool has_imports = false;            // of C or C++ headers
  std::unique_ptr<Tables> tables;
};

// Fills an empty Program from its trees, and reports every fault that lies outside a body or an initializer.
// False if `std` lacks a lang item, and the Program must then not be used.
bool declare(Program& program, Diagnostics& diagnostics);

// Which of its imports and dependencies a file has used, so that a later build need not check its bodies to know.
std::vector<uint8_t> uses_of(const Program& program, FileId file);
void restore_uses(const Program& program, FileId file, llvm::ArrayRef<uint8_t> uses);
void forget_uses(const Program& program, FileId file);

// Reports the imports and dependencies that no look-up has used, and an associated type that a look-up found to be
// defined by itself. Call it after all bodies are checked.
void report_unused(const Program& program, Diagnostics& diagnostics);

}  // namespace dz::declare
