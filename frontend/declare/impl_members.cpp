// Checks what an impl writes against what its trait declares.
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/attributes.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"
#include "frontend/expand/placing.h"

namespace dz::declare {
namespace {

using syntax::NodeId;

const Trait& trait_of(const Program& program, const Impl& impl) {
  return program.traits[program.types[impl.trait].trait()];
}

// The arguments for the trait's generics.
TypeList trait_arguments(const Program& program, const Impl& impl) {
  TypeList args{impl.target};
  llvm::append_range(args, program.types[impl.trait].args);
  return args;
}

void report_surplus(Declarer& declarer, const Impl& impl, syntax::Ident name, const char* what) {
  const Program& program = declarer.program;
  const Trait& trait = trait_of(program, impl);
  Diagnostic& error = declarer.diagnostics.error(Code::ImplMemberMismatch, name.span, "`{0}` declares no {1} `{2}`",
                                                 declarer.text(trait.name), what, declarer.text(name.id));
  if (!worth_suggesting(declarer.diagnostics)) return;
  llvm::SmallVector<NameId> candidates;
  for (const FunctionId id : trait.methods) candidates.push_back(program.functions[id].name);
  for (const AssociatedTypeId id : trait.associated_types) candidates.push_back(program.associated_types[id].name);
  suggest_nearest(error, program.names, name, candidates);
}

void match_method(Declarer& declarer, Impl& impl, FunctionId id) {
  Program& program = declarer.program;
  Function& method = program.functions[id];
  const Trait& trait = trait_of(program, impl);
  method.visibility = trait.visibility;
  const auto index = declarer.tables.trait_methods.find({program.types[impl.trait].trait(), method.name});
  if (index == declarer.tables.trait_methods.end()) {
    report_surplus(declarer, impl, {method.name, method.span}, "method");
  } else if (FunctionId& slot = impl.methods[index->second]; slot != FunctionId::none) {
    declarer.diagnostics
        .error(Code::DuplicateMethod, method.span, "the method `{0}` is declared twice", declarer.text(method.name))
        .also(program.functions[slot].span, "first declared here");
  } else {
    slot = id;
    method.implements = trait.methods[index->second];
  }
}

void match_choice(Declarer& declarer, ImplId id, const syntax::AssociatedType& written) {
  const Program& program = declarer.program;
  const Impl& impl = program.impls[id];
  const syntax::Header& header = declarer.tree(impl)[written.header];
  read_attributes(declarer.site(impl.scope), header.attributes);
  const auto declared = declarer.tables.associated_types.find({program.types[impl.trait].trait(), header.name.id});
  if (declared == declarer.tables.associated_types.end()) {
    report_surplus(declarer, impl, header.name, "associated type");
    return;
  }
  Pending& choice = declarer.impls[id].choices[program.associated_types[declared->second].index];
  if (choice.node != NodeId::none) {
    declarer.diagnostics.error(Code::DuplicateName, header.name.span, "the associated type `{0}` is chosen twice",
                               declarer.text(header.name.id));
    return;
  }
  choice.node = written.value;
}

void report_missing(Declarer& declarer, ImplId id) {
  const Program& program = declarer.program;
  const Impl& impl = program.impls[id];
  const Trait& trait = trait_of(program, impl);
  llvm::SmallVector<std::pair<std::string, Span>> missing;
  for (const auto [declared, choice] : llvm::zip(trait.associated_types, declarer.impls[id].choices)) {
    const AssociatedType& associated = program.associated_types[declared];
    if (choice.node == NodeId::none)
      missing.emplace_back("`type " + declarer.text(associated.name).str() + "`", associated.span);
  }
  for (const auto [declared, written] : llvm::zip(trait.methods, impl.methods)) {
    const Function& method = program.functions[declared];
    if (written == FunctionId::none && !method.has_body) {
      missing.emplace_back("`fn " + declarer.text(method.name).str() + "`", method.span);
    }
  }
  if (missing.empty() || declarer.tree(impl).has_errors) return;
  Diagnostic& error = declarer.diagnostics
                          .error(Code::MissingImplMember, impl.span, "this `impl` of `{0}` lacks {1}",
                                 declarer.text(trait.name), llvm::join(llvm::make_first_range(missing), ", "))
                          .also(missing.front().second, "required here");
  for (const auto [declared, written] : llvm::zip(trait.methods, impl.methods)) {
    const Function& method = program.functions[declared];
    if (written != FunctionId::none || method.has_body) continue;
    const Span rest = signature_of(program, method).span;
    const syntax::Tree& tree = program.trees[method.file];
    if (expand::is_template_code(tree, method.span) || expand::is_template_code(tree, rest)) continue;
    const llvm::StringRef signature = program.sources.text_of(method.span.to(rest));
    error.help(llvm::formatv("add `{0}fn {1} {{ ... }`", method.is_unsafe ? "unsafe " : "", signature));
  }
}

std::optional<std::string> generics_difference(const Program& program, const Function& given, const Function& wanted,
                                               llvm::ArrayRef<TypeId> args) {
  if (given.own_generics != wanted.own_generics) {
    return llvm::formatv("it must have {0} type parameter{1}", wanted.own_generics,
                         wanted.own_generics == 1 ? "" : "s");
  }
  for (const auto [own_id, other_id] : llvm::zip(llvm::ArrayRef(given.generics).take_back(given.own_generics),
                                                 llvm::ArrayRef(wanted.generics).take_back(wanted.own_generics))) {
    const Generic& own = program.generics[own_id];
    const Generic& other = program.generics[other_id];
    TypeList bounds;
    for (const TypeId bound : other.bounds) bounds.push_back(substitute(program, bound, args));
    const TypeId self = program.types.parameter(own_id);
    const bool same_bounds =
        std::ranges::is_permutation(bounds_of(program, self), with_supertraits(program, self, bounds));
    if (!same_bounds || own.is_view != other.is_view || own.is_ref != other.is_ref) {
      return llvm::formatv("`{0}` must have the same form and bounds as the trait's `{1}`", program.names[own.name],
                           program.names[other.name]);
    }
  }
  return std::nullopt;
}

void check_method(Declarer& declarer, const Impl& impl, const Function& method) {
  const Program& program = declarer.program;
  const Function& declared = program.functions[method.implements];
  TypeList args = trait_arguments(program, impl);
  llvm::append_range(args, own_arguments(program, llvm::ArrayRef(method.generics).take_back(method.own_generics)));
  std::optional<std::string> difference = generics_difference(program, method, declared, args);
  if (!difference) difference = signature_difference(program, method, declared, args);
  if (!difference && method.implements == program.lang.parallel_part && !method.is_unsafe &&
      impl.module != ModuleId::std) {
    declarer.diagnostics.error(Code::NeedsUnsafe, method.span, "an implementation of `part` must be an `unsafe fn`")
        .note("it promises that parts which do not overlap share no element, and the compiler cannot check that");
  }
  if (!difference) return;
  Diagnostic& diagnostic =
      declarer.diagnostics
          .error(Code::ImplMemberMismatch, method.span, "`{0}` does not match its declaration in `{1}`: {2}",
                 declarer.text(method.name), type_name(program, impl.trait), *difference)
          .also(declared.span, "declared here");
  suggest_same_clauses(program, method, declared, diagnostic);
}

void check_choices(Declarer& declarer, ImplId id) {
  const Program& program = declarer.program;
  const Impl& impl = program.impls[id];
  const Site site = declarer.site(impl.scope);
  for (const auto [declared, choice, written] :
       llvm::zip(trait_of(program, impl).associated_types, impl.associated_types, declarer.impls[id].choices)) {
    if (choice == TypeId::error) continue;
    const AssociatedType& associated = program.associated_types[declared];
    if (!associated.is_view && is_view(program, choice)) {
      report_stored_view(site, written.node, choice, "a plain associated type")
          .also(associated.span, "declared here, without `view`");
    }
    for (const TypeId bound : associated.bounds) {
      require_trait(site, site.tree().span(written.node), choice,
                    substitute(program, bound, trait_arguments(program, impl)));
    }
  }
}

// `or` and `if let` read a handle's target through its guard.
void check_nullable(Declarer& declarer, const Impl& impl) {
  const Program& program = declarer.program;
  const NameId target_name = program.names.intern("Target");
  const TypeId target = associated_type(program, impl.target, impl.trait, target_name);
  const TypeId guard = associated_type(program, impl.target, impl.trait, program.names.intern("Guard"));
  if (!implements(program, guard, impl.trait)) return;
  // Only the guard's own `ptr` is followed, so a handle that needs guarding itself, as a `Weak` does, cannot be one.
  const TypeId next = associated_type(program, guard, impl.trait, program.names.intern("Guard"));
  if (next != guard && program.types[guard].kind != TypeKind::projection && !program.types[next].has_error) {
    declarer.diagnostics.error(Code::ImplMemberMismatch, impl.span,
                               "the guard `{0}` must be its own guard, but has `{1}`", type_name(program, guard),
                               type_name(program, next));
    return;
  }
  const TypeId guarded = associated_type(program, guard, impl.trait, target_name);
  if (guarded == target || program.types[guarded].has_error || program.types[target].has_error) return;
  declarer.diagnostics.error(Code::ImplMemberMismatch, impl.span,
                             "the guard `{0}` must have the target `{1}`, but it has `{2}`", type_name(program, guard),
                             type_name(program, target), type_name(program, guarded));
}

void check_impl(Declarer& declarer, ImplId id) {
  const Program& program = declarer.program;
  const Impl& impl = program.impls[id];
  const Site site = declarer.site(impl.scope);
  for (const TypeId supertrait : supertraits_of(program, impl.target, impl.trait)) {
    require_trait(site, impl.span, impl.target, supertrait);
  }
  check_choices(declarer, id);
  for (const FunctionId method : impl.methods) {
    if (method != FunctionId::none) check_method(declarer, impl, program.functions[method]);
  }
  if (program.types[impl.trait].trait() == program.lang.nullable) check_nullable(declarer, impl);
}

void check_owner_drops(Declarer& declarer, const Nominal& nominal) {
  const auto owned = llvm::find_if(nominal.fields, [](const Field& field) { return field.is_own; });
  if (owned == nominal.fields.end() || nominal.drop != ImplId::none) return;
  const std::string name = type_name(declarer.program, nominal.self_type);
  declarer.diagnostics.error(Code::OwnWithoutDrop, owned->span, "`{0}` has an `own` field but no `Drop`", name)
      .help(nominal.parent_union == NominalId::none
                ? "release `" + declarer.text(owned->name).str() + "` in an `impl Drop for " + name + "`"
                : "keep the pointer in a struct that has a `Drop`");
}

}  // namespace

void match_impl_members(Declarer& declarer, ImplId id) {
  Impl& impl = declarer.program.impls[id];
  PendingImpl& pending = declarer.impls[id];
  const syntax::Tree& tree = declarer.tree(impl);
  pending.choices.assign(impl.associated_types.size(), {.scope = impl.scope});
  for (const FunctionId method : pending.written_methods) match_method(declarer, impl, method);
  for (const NodeId member : tree[tree.as<syntax::Impl>(impl.node).members]) {
    if (const auto choice = tree.try_as<syntax::AssociatedType>(member)) {
      match_choice(declarer, id, *choice);
    } else if (tree.is<syntax::Tie>(member)) {
      declarer.diagnostics.error(Code::ImplMemberMismatch, tree.span(member), "a `tie` cannot stand in an `impl`")
          .help("declare it in the struct");
    }
  }
  report_missing(declarer, id);
}

TypeId declared_choice(const Program& program, ImplId id, uint32_t index) {
  if (Declarer* declarer = program.tables->declarer) {
    Pending& pending = declarer->impls[id].choices[index];
    if (pending.progress == Progress::running) {
      declarer->diagnostics.error(Code::TypeMismatch, declarer->tree(program.impls[id]).span(pending.node),
                                  "this associated type is defined by itself");
    }
    declarer->once(pending, [&](const Site& site) {
      declarer->program.impls[id].associated_types[index] = resolve_type(site, pending.node, TypeUse::argument);
    });
  }
  return program.impls[id].associated_types[index];
}

void check_impls(Declarer& declarer) {
  for (const ImplId id : declarer.program.impls.ids()) {
    if (declarer.impls[id].is_accepted) check_impl(declarer, id);
  }
  for (const Nominal& nominal : declarer.program.nominals) check_owner_drops(declarer, nominal);
}

}  // namespace dz::declare
