// The state of one run of `declare`, and its steps. No other folder includes this.
//
// Most steps are a pass over one store. Bounds, supertraits, bases, associated types and constants may name each other
// in any order, so each is resolved when first asked for, through the functions at the end of this file.
#pragma once

#include "frontend/declare/impl_index.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/written_types.h"

namespace dz::declare {

enum class Progress : uint8_t { waiting, running, done };

// A part of a declaration that is still syntax.
struct Pending {
  syntax::NodeId node = syntax::NodeId::none;
  ScopeId scope = ScopeId::none;
  Progress progress = Progress::waiting;
};

struct PendingGeneric {
  Pending bounds;
  Pending default_type;
};

struct PendingNominal {
  Pending base;  // or the backing type of an enum
  // One for each of its own.
  std::vector<syntax::NodeId> fields;
  std::vector<Pending> variants;
};

struct PendingImpl {
  std::vector<FunctionId> written_methods;
  std::vector<Pending> choices;  // in the trait's order
  bool is_accepted = false;
};

// A check on a written type that has to wait until `Tables::types_complete`.
struct TypeCheck {
  enum class Of : uint8_t { arguments, alias_arguments, size, abstractness, clauses };

  Of of;
  Span span;
  TypeId type;
  TypeId self = TypeId::none;                  // for the arguments of a trait type
  syntax::NodeId node = syntax::NodeId::none;  // for the clauses of a function type
  AliasId alias = AliasId::none;               // whose arguments `type` is the tuple of
};

struct Declarer {
  static constexpr uint32_t max_nested_requests = 64;

  Program& program;
  Tables& tables;
  Diagnostics& diagnostics;

  Store<GenericId, PendingGeneric> generics{};
  Store<NominalId, PendingNominal> nominals{};
  Store<TraitId, Pending> supertraits{};
  Store<AssociatedTypeId, Pending> associated_bounds{};
  Store<ImplId, PendingImpl> impls{};
  ImplIndex impl_index{};
  Store<ConstId, Progress> constants{};
  Store<AliasId, Pending> aliases{};
  std::vector<std::pair<ScopeId, TypeCheck>> type_checks{};
  std::vector<FunctionId> functions_with_clauses{};
  llvm::DenseSet<std::pair<NominalId, uint32_t>> faulty_variants{};
  uint32_t nested_requests = 0;

  Site site(ScopeId scope) const { return {program, scope, diagnostics}; }
  const syntax::Tree& tree(const Declaration& declaration) const { return program.trees[declaration.file]; }
  llvm::StringRef text(NameId name) const { return program.names[name]; }

  // Runs `resolve` on the first request for `part`. A request from inside `resolve` sees what it has done so far.
  void once(Pending& part, llvm::function_ref<void(const Site&)> resolve);
  // Reports, and gives false, if one more request would be nested too deeply.
  bool may_nest(Span span);
  InitializerId add_initializer(Initializer::Of of, ScopeId scope, syntax::NodeId node, TypeId type);
};

// The steps, in order.
void collect_declarations(Declarer& declarer);
void declare_libraries(Declarer& declarer);
void list_namespaces(Declarer& declarer);
void resolve_imports(Declarer& declarer);
bool find_lang_items(Declarer& declarer);
void resolve_generics_and_traits(Declarer& declarer);
void resolve_bases(Declarer& declarer);
void resolve_impl_heads(Declarer& declarer);
void resolve_aliases(Declarer& declarer);
void resolve_fields_and_variants(Declarer& declarer);
void resolve_signatures(Declarer& declarer);
void resolve_constants_and_statics(Declarer& declarer);
void check_inheritance(Declarer& declarer);
void check_containment(Declarer& declarer);
void check_sizes(Declarer& declarer);
void check_packed_structs(Declarer& declarer);
void find_synchronised_statics(Declarer& declarer);
void run_type_checks(Declarer& declarer);
void check_impls(Declarer& declarer);
void resolve_ties(Declarer& declarer);
void check_interfaces(Declarer& declarer);

// Each gives the part of a declaration, resolving it first if `declare` is running and has not reached it.
const TypeList& declared_bounds(const Program& program, GenericId id);
const TypeList& declared_bounds(const Program& program, AssociatedTypeId id);
const TypeList& declared_supertraits(const Program& program, TraitId id);
TypeId declared_default(const Program& program, GenericId id);
TypeId declared_base(const Program& program, NominalId id);
TypeId declared_alias(const Program& program, AliasId id);
TypeId declared_backing(const Program& program, NominalId id);
TypeId declared_choice(const Program& program, ImplId id, uint32_t index);
// These two give nothing if the value depends on itself, which has then been reported at `use`.
const Const* declared_constant(const Program& program, ConstId id, Span use);
std::optional<uint64_t> declared_value(const Program& program, NominalId enumeration, uint32_t index, Span use);

// Whether it writes any `in`, `kills` or `sends`.
bool has_clauses(const syntax::Tree& tree, const syntax::Signature& signature);
ClausesId function_type_clauses(const Site& site, const syntax::Signature& signature, llvm::ArrayRef<TypeId> parameters,
                                bool is_main_thread);

// Pairs what an impl writes with what its trait declares, and reports what is missing, surplus or repeated.
void match_impl_members(Declarer& declarer, ImplId id);

const syntax::Signature& signature_of(const Program& program, const Function& function);

// If a function type has other clauses in one of the signatures, suggests the wider type for both.
void suggest_same_clauses(const Program& program, const Function& given, const Function& wanted,
                          Diagnostic& diagnostic);

// How the signature of `given` differs from that of `wanted` at `args`, if it does.
// Parameter names, defaults and clauses do not count.
std::optional<std::string> signature_difference(const Program& program, const Function& given, const Function& wanted,
                                                llvm::ArrayRef<TypeId> args);

// Runs the check, or keeps it for `run_type_checks`. False if it reported.
bool check_written(const Site& site, const TypeCheck& check);

// DZ0517, for a view in `holder`: "a static".
Diagnostic& report_stored_view(const Site& site, syntax::NodeId node, TypeId type, llvm::StringRef holder);

// The clauses of a function type, whose resolved type is `type`.
void check_function_type_clauses(const Site& site, syntax::NodeId node, TypeId type);

// A bound, supertrait or implemented trait, whose omitted arguments may default to `self`. Reports DZ0530.
TypeId resolve_trait(const Site& site, syntax::NodeId path, TypeId self);

}  // namespace dz::declare
