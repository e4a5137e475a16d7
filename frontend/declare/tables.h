// The look-up tables behind this folder's queries. No other folder includes this.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <deque>

#include "frontend/declare/lookup.h"
#include "frontend/declare/member_table.h"
#include "frontend/declare/type_cache.h"

namespace dz::foreign {
struct LeftOut;
}

namespace dz::declare {

struct Declarer;

// Set from any thread, by a look-up.
class UseMark {
 public:
  void mark() const {
    if (!used()) used_.store(true, std::memory_order_relaxed);  // reading first keeps the cache line shared
  }
  void clear() const { used_.store(false, std::memory_order_relaxed); }
  bool used() const { return used_.load(std::memory_order_relaxed); }

 private:
  mutable std::atomic<bool> used_ = false;
};

struct Item {
  Entity entity;
  Span span;
  bool is_public = false;
  bool yields = false;
};

// One name or alias of an `import`. Its entity is an error if the import was reported.
struct Import {
  syntax::Ident name;
  Entity entity;
  UseMark use;
  bool is_macro = false;  // with no `entity`, it is only that
};

// An entry of a dependency's `namespaces`.
struct ListedNamespace {
  ModuleId table;
  uint32_t dependency;
};

// After those of the modules come tables for the namespaces and classes of imported headers.
struct ModuleTable {
  llvm::DenseMap<NameId, Item> items;
  llvm::DenseMap<NameId, Entity> chosen;  // `[names]`
  llvm::DenseMap<NameId, uint32_t> keys;  // to the index of the dependency
  llvm::BitVector nameable;               // itself, `std`, its dependencies and their public ones
  llvm::BitVector exported;               // itself, `std`, and what its public dependencies reach
  uint32_t items_outside_functions = 0;   // declared in the blocks of initializers
  bool has_syntax_errors = false;         // so a name that is not found may have been declared
  llvm::DenseMap<NameId, ListedNamespace> namespaces;
  std::string imported_as;  // for the names of headers: `gfx` or `gfx::detail`
  llvm::DenseMap<NameId, const foreign::LeftOut*> left_out;
};

struct FileTable {
  ScopeId scope = ScopeId::none;
  llvm::SmallDenseMap<NameId, const Import*, 1> imports;
  std::vector<UseMark> dependency_uses;
};

// The `pub` item or public dependency `name` of another module. Reports DZ0304, or `missing` if it has none.
Entity find_export(const Site& site, ModuleId module, syntax::Ident name, Code missing, bool is_prefix);

// The module behind a dependency key, which this marks as used; else none.
ModuleId use_dependency(const Program& program, const Scope& from, NameId key);

// A "did you mean" reads every name in scope, so a flood of errors goes without.
inline bool worth_suggesting(const Diagnostics& diagnostics) { return diagnostics.error_count() <= 100; }

// Which meanings of a bare name count.
enum class NameUse : uint8_t {
  value,   // any
  type,    // types and traits
  prefix,  // those, and also dependency keys and aliases
};

// Those of modules, imports and type parameters, in no order.
llvm::SmallVector<NameId> names_in_scope(const Program& program, const Scope& scope, NameUse use);

// Reports DZ0301 and DZ0310.
Entity resolve_name(const Site& site, syntax::Ident name, NameUse use, llvm::ArrayRef<NameId> locals = {});

// As `resolve_path`, where a type or trait is wanted. A trait's omitted arguments may default to `self`, if given.
Entity resolve_type_path(const Site& site, syntax::NodeId path, TypeId self = TypeId::none);

// Silent. Whether the last segment of a Path is a type alias.
bool names_alias(const Site& site, syntax::NodeId path);

// How a message quotes a Path: its names, without type arguments. A template's code has no source text to quote.
std::string path_text(const Site& site, syntax::NodeId path);

// `self::name` for a type whose bounds are `traits`. None if no trait declares it. Several are DZ0561, if `site` is
// set.
TypeId project(const Program& program, TypeId self, llvm::ArrayRef<TypeId> traits, syntax::Ident name,
               const Site* site);

// The same for the `Self` of a trait or impl, which has the associated types of that trait and its supertraits.
TypeId project_self(const Program& program, const Scope& scope, syntax::Ident name, const Site* site);

Span span_of(const Program& program, NominalId owner, OwnMember member);

// What a tie is filed under. `[*]` and `@[T]` take names that no tie can have.
inline NameId tie_key(syntax::TieForm form, NameId name) {
  if (form == syntax::TieForm::named) return name;
  return form == syntax::TieForm::elements ? NameId::empty : NameId::home;
}

// What is left of a type without its arguments. Only impls with a type's head can be for it.
enum class Head : uint64_t {};
Head head_of(const Program& program, TypeId type);

struct ImplList {
  llvm::SmallVector<ImplId, 1> all;
  llvm::SmallVector<ImplId, 1> generic;
};

struct Tables {
  Store<ScopeId, Scope> scopes;
  Store<ModuleId, ModuleTable> modules;
  Store<FileId, FileTable> files;
  std::deque<Import> imports;
  llvm::DenseMap<std::pair<FileId, syntax::NodeId>, ScopeId> block_scopes;
  llvm::DenseMap<std::pair<ScopeId, NameId>, Item> block_items;
  // Some item or type parameter is named like a primitive, so those names need a full look-up too.
  bool hides_primitive = false;

  Store<NominalId, MemberTable> members;
  llvm::DenseMap<std::pair<NominalId, NameId>, uint32_t> ties;
  llvm::DenseMap<std::pair<TraitId, NameId>, uint32_t> trait_methods;  // to the index in the trait's list
  llvm::DenseMap<std::pair<TraitId, NameId>, AssociatedTypeId> associated_types;
  llvm::DenseSet<NameId> associated_names;
  AssociatedTypeId ref_target = AssociatedTypeId::none;

  // These hold only the impls that were accepted.
  llvm::DenseMap<std::pair<TypeId, TypeId>, ImplId> exact_impls;  // by target and trait, for those without generics
  llvm::DenseMap<std::pair<Head, TraitId>, ImplList> impls;
  llvm::DenseMap<Head, llvm::SmallVector<TraitId, 2>> implemented_traits;

  // Imported operators, by their name and the type of any operand.
  llvm::DenseMap<std::pair<NameId, NominalId>, llvm::SmallVector<FunctionId, 2>> operators;

  TypeCache structures;
  TypeCache cloneable;
  TypeCache views;
  TypeCache defaults;
  // The first impl whose associated type was found to depend on itself at some instance.
  std::atomic<ImplId> endless_impl = ImplId::none;

  // Set while `declare` runs, which resolves some parts of declarations when they are first asked for.
  Declarer* declarer = nullptr;
  bool impls_indexed = false;
  // Every field, base and impl is settled, so that facts about types may be worked out and cached.
  bool types_complete = false;
  // A declaration was reported as endless, so no further effort goes into the sizes of types.
  bool has_endless_declaration = false;
};

}  // namespace dz::declare
