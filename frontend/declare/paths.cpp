// Follows a `::` path through modules, types and traits, and applies the type arguments written along it.
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/habits.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/mentions.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"
#include "frontend/declare/visible.h"

namespace dz::declare {
namespace {

using syntax::PathSegment;

Entity type_entity(const Program& program, TypeId type) {
  return program.types[type].has_error ? Entity{} : Entity{Entity::Kind::type, no_index, type};
}

void report_argument_count(const Site& site, syntax::Ident name, size_t wanted, size_t given, Span declared) {
  site.diagnostics
      .error(Code::TypeArguments, name.span, "`{0}` takes {1} type argument{2}, but {3} {4} given",
             site.program.names[name.id], wanted, wanted == 1 ? "" : "s", given, given == 1 ? "is" : "are")
      .also(declared, "declared here");
}

Entity instantiate_nominal(const Site& site, NominalId id, const PathSegment& segment) {
  const Program& program = site.program;
  const Nominal& nominal = program.nominals[id];
  if (segment.type_args.empty()) {
    const Scope& scope = scope_of(program, site.scope);
    return scope.nominal == id ? type_entity(program, scope.self_type)
                               : Entity{Entity::Kind::generic_type, index_of(id)};
  }
  const TypeList args = resolve_type_arguments(
      site, segment.type_args,
      program.lang.is_handle(id) || id == program.lang.unguarded ? TypeUse::held : TypeUse::argument);
  if (args.size() != nominal.generics.size()) {
    report_argument_count(site, segment.name, nominal.generics.size(), args.size(), nominal.span);
    return {};
  }
  const TypeId type = program.types.nominal(id, args);
  const bool is_valid = check_written(site, {TypeCheck::Of::arguments, segment.name.span, type}) &&
                        check_written(site, {TypeCheck::Of::size, segment.name.span, type});
  return is_valid ? type_entity(program, type) : Entity{};
}

Entity instantiate_alias(const Site& site, AliasId id, const PathSegment& segment) {
  const Program& program = site.program;
  const Alias& alias = program.aliases[id];
  const TypeList args = resolve_type_arguments(site, segment.type_args);
  if (args.size() != alias.generics.size()) {
    report_argument_count(site, segment.name, alias.generics.size(), args.size(), alias.span);
    return {};
  }
  if (args.empty()) return type_entity(program, declared_alias(program, id));

  const Span span = segment.name.span;
  if (!check_written(
          site, {.of = TypeCheck::Of::alias_arguments, .span = span, .type = program.types.tuple(args), .alias = id}))
    return {};
  const TypeId type = substitute(program, declared_alias(program, id), args);
  const bool is_valid = check_depth(site, span, type) && check_written(site, {TypeCheck::Of::size, span, type});
  return is_valid ? type_entity(program, type) : Entity{};
}

// `args` starts with `Self`. Stops at a parameter with no default, or whose default needs a `Self` that is not known.
void append_defaults(const Program& program, const Trait& trait, TypeList& args) {
  while (args.size() < trait.generics.size()) {
    const TypeId fallback = declared_default(program, trait.generics[args.size()]);
    if (fallback == TypeId::none) return;
    if (args.front() == TypeId::none && mentions(program, fallback, trait.generics.front())) return;
    args.push_back(substitute(program, fallback, args));
  }
}

Entity instantiate_trait(const Site& site, Entity entity, const PathSegment& segment, TypeId self, bool must_complete) {
  const Program& program = site.program;
  const Trait& trait = program.traits[entity.trait()];
  if (segment.type_args.empty() && (entity.type != TypeId::none || !must_complete)) return entity;
  TypeList args{self};
  llvm::append_range(args, resolve_type_arguments(site, segment.type_args));
  append_defaults(program, trait, args);
  if (args.size() != trait.generics.size()) {
    report_argument_count(site, segment.name, trait.generics.size() - 1, segment.type_args.size, trait.span);
    return {};
  }
  entity.type = program.types.trait(entity.trait(), llvm::ArrayRef(args).drop_front());
  if (program.types[entity.type].has_error) return {};
  return check_written(site, {TypeCheck::Of::arguments, segment.name.span, entity.type, self}) ? entity : Entity{};
}

Entity apply_arguments(const Site& site, const Entity& entity, const PathSegment& segment, TypeId self,
                       bool must_complete) {
  switch (entity.kind) {
    case Entity::Kind::generic_type: return instantiate_nominal(site, entity.nominal(), segment);
    case Entity::Kind::alias: return instantiate_alias(site, entity.alias(), segment);
    case Entity::Kind::trait: return instantiate_trait(site, entity, segment, self, must_complete);
    case Entity::Kind::error:
    case Entity::Kind::function:
    case Entity::Kind::other_member: return entity;
    default: break;
  }
  if (entity.kind == Entity::Kind::type && site.program.types[entity.type].has_error) return {};
  if (segment.type_args.empty()) return entity;
  site.diagnostics.error(Code::TypeArguments, segment.name.span, "`{0}` takes no type arguments",
                         site.program.names[segment.name.id]);
  return {};
}

Entity own_member(const Site& site, TypeId type, const Member& member, syntax::Ident name) {
  const Program& program = site.program;
  const NominalId qualifier = program.types[type].nominal();
  if (member.kind == Member::Kind::variant) return {Entity::Kind::variant, member.index, type, qualifier};
  const bool is_function = member.kind == Member::Kind::function;
  const bool is_lent = site.template_scope != ScopeId::none && can_access(program, site.template_scope, member);
  if (!is_lent && !can_access(program, site.scope, member)) {
    const Span declared =
        is_function ? program.functions[member.function()].span : program.constants[member.constant()].span;
    explain_hidden(site.diagnostics.error(Code::HiddenMember, name.span, "`{0}::{1}` is not visible here",
                                          program.names[program.nominals[qualifier].name], program.names[name.id]),
                   program, site.scope, program.types[member.owner].nominal(), declared);
  }
  return {is_function ? Entity::Kind::function : Entity::Kind::constant, member.index, member.owner, qualifier};
}

Entity member_of_type(const Site& site, TypeId type, syntax::Ident name, bool is_self) {
  const Program& program = site.program;
  const Type& shape = program.types[type];
  if (const Nominal* nominal = nominal_of(program, type)) {
    if (name.id == NameId::Kind && nominal->kind_enum != NominalId::none) {
      return type_entity(program, program.nominals[nominal->kind_enum].self_type);
    }
    if (const Entity nested = find_nested(program, type, name.id)) return nested;
    const Member member = find_member(program, type, name.id);
    if (member && member.kind != Member::Kind::field) return own_member(site, type, member, name);
  }
  if (is_ref_parameter(program, type) && name.id == program.associated_types[program.tables->ref_target].name) {
    return type_entity(program, ref_target(program, type));
  }
  const TypeId projected = is_self ? project_self(program, scope_of(program, site.scope), name, &site)
                                   : project(program, type, bounds_of(program, type), name, &site);
  if (projected != TypeId::none) return type_entity(program, projected);
  return {Entity::Kind::other_member, no_index, type,
          shape.kind == TypeKind::nominal ? shape.nominal() : NominalId::none};
}

Entity member_of_trait(const Site& site, const Entity& trait, syntax::Ident name) {
  const Program& program = site.program;
  if (const FunctionId own = find_trait_method(program, trait.trait(), name.id); own != FunctionId::none) {
    return {Entity::Kind::function, index_of(own), trait.type};
  }
  const Trait& declaration = program.traits[trait.trait()];
  llvm::SmallVector<NameId> candidates;
  for (const TypeId inherited : bounds_of(program, program.types.parameter(declaration.generics.front()))) {
    const TraitId id = program.types[inherited].trait();
    if (const FunctionId method = find_trait_method(program, id, name.id); method != FunctionId::none) {
      return {Entity::Kind::function, index_of(method),
              program.types[inherited].has_parameter ? TypeId::none : inherited};
    }
    for (const FunctionId method : program.traits[id].methods) candidates.push_back(program.functions[method].name);
  }
  Diagnostic& error = site.diagnostics.error(Code::UnknownMember, name.span, "the trait `{0}` has no function `{1}`",
                                             program.names[declaration.name], program.names[name.id]);
  if (program.tables->associated_types.contains({trait.trait(), name.id})) {
    error.help(
        llvm::formatv("an associated type is named through a type parameter, as `T::{0}`", program.names[name.id]));
  } else {
    suggest_nearest(error, program.names, name, candidates);
  }
  return {};
}

// `Type::name` where a type was wanted and there is none of that name.
void report_no_such_type(const Site& site, const Entity& member, syntax::Ident name) {
  const Program& program = site.program;
  const TypeId type = member.type == TypeId::none ? program.nominals[member.qualifier].self_type : member.type;
  if (!is_opaque(program, type)) {
    report_unknown_member(site, type, name);
    return;
  }
  Diagnostic& error =
      site.diagnostics.error(Code::UnknownProjection, name.span, "no bound of `{0}` declares a type `{1}`",
                             type_name(program, type), program.names[name.id]);
  for (const TraitId id : program.traits.ids()) {
    if (!program.tables->associated_types.contains({id, name.id})) continue;
    error.help(llvm::formatv("`{1}` declares one: add the bound `{0}: {1}`", type_name(program, type),
                             program.names[program.traits[id].name]));
    break;
  }
}

Entity step(const Site& site, const Entity& left, syntax::Ident left_name, syntax::Ident name, bool is_prefix) {
  const Program& program = site.program;
  switch (left.kind) {
    case Entity::Kind::module: return find_export(site, left.module(), name, Code::UnknownMember, is_prefix);
    case Entity::Kind::type: return member_of_type(site, left.type, name, left_name.id == NameId::Self);
    case Entity::Kind::trait: return member_of_trait(site, left, name);
    case Entity::Kind::generic_type: {
      Entity member = member_of_type(site, program.nominals[left.nominal()].self_type, name, false);
      if (member && program.types[member.type].has_parameter) member.type = TypeId::none;
      return member;
    }
    case Entity::Kind::other_member: report_no_such_type(site, left, left_name); return {};
    default:
      site.diagnostics
          .error(Code::UnknownMember, name.span, "`{0}` is {1}, so `::` cannot follow it", program.names[left_name.id],
                 describe(program, left))
          .note("the left side of `::` is a module, a type or a trait");
      return {};
  }
}

Entity resolve_segments(const Site& site, llvm::ArrayRef<PathSegment> segments, NameUse use, TypeId self,
                        llvm::ArrayRef<NameId> locals,
                        llvm::function_ref<void(syntax::Ident, const Entity&)> visit = nullptr) {
  Entity entity;
  for (size_t i = 0; i < segments.size(); ++i) {
    const PathSegment& segment = segments[i];
    const bool is_prefix = i + 1 < segments.size();
    entity = i == 0 ? resolve_name(site, segment.name, is_prefix ? NameUse::prefix : use, locals)
                    : step(site, entity, segments[i - 1].name, segment.name, is_prefix);
    if (visit && entity) visit(segment.name, entity);
    if (!check_named(site, entity, segment.name.span)) return {};
    entity =
        apply_arguments(site, entity, segment, is_prefix ? TypeId::none : self, !is_prefix && use == NameUse::type);
    if (!entity) break;
  }
  return entity;
}

}  // namespace

Entity resolve_path(const Site& site, syntax::NodeId path, llvm::ArrayRef<NameId> locals) {
  const syntax::Tree& tree = site.tree();
  const auto written = tree.try_as<syntax::Path>(path);
  Site at = site;
  at.template_scope = template_scope_of(site.program, tree, path);
  return written ? resolve_segments(at, tree[written->segments], NameUse::value, TypeId::none, locals) : Entity{};
}

Entity resolve_type_path(const Site& site, syntax::NodeId path, TypeId self) {
  const syntax::Tree& tree = site.tree();
  const auto written = tree.try_as<syntax::Path>(path);
  if (!written) return {};
  const llvm::ArrayRef<PathSegment> segments = tree[written->segments];
  const Entity entity = resolve_segments(site, segments, NameUse::type, self, {});
  if (entity.kind != Entity::Kind::other_member) return entity;
  report_no_such_type(site, entity, segments.back().name);
  return {};
}

Entity follow_path(const Program& program, ScopeId scope, syntax::NodeId path, size_t count, PathUse use,
                   llvm::function_ref<void(syntax::Ident, const Entity&)> visit) {
  Diagnostics unheard;
  const Site site{program, scope, unheard};
  const auto segments = site.tree()[site.tree().as<syntax::Path>(path).segments].take_front(count);
  const NameUse last = use == PathUse::value ? NameUse::value : use == PathUse::type ? NameUse::type : NameUse::prefix;
  // A name that is unknown would cost a search for what was meant.
  const NameId first = segments.front().name.id;
  if (!find_name(program, scope, first) && !find_prefix(program, scope, first)) return {};
  return resolve_segments(site, segments, last, TypeId::none, {}, visit);
}

std::string path_text(const Site& site, syntax::NodeId path) {
  const auto written = site.tree().try_as<syntax::Path>(path);
  if (!written) return "self";
  const auto text = [&](const PathSegment& segment) { return site.program.names[segment.name.id]; };
  return llvm::join(llvm::map_range(site.tree()[written->segments], text), "::");
}

bool names_alias(const Site& site, syntax::NodeId path) {
  Diagnostics unheard;
  const Site quiet{site.program, site.scope, unheard};
  const llvm::ArrayRef<PathSegment> segments = site.tree()[site.tree().as<syntax::Path>(path).segments];
  const syntax::Ident last = segments.back().name;
  if (segments.size() == 1) return resolve_name(quiet, last, NameUse::type).kind == Entity::Kind::alias;
  const Entity left = resolve_segments(quiet, segments.drop_back(), NameUse::prefix, TypeId::none, {});
  return left.kind == Entity::Kind::module && step(quiet, left, {}, last, false).kind == Entity::Kind::alias;
}

TypeId project(const Program& program, TypeId self, llvm::ArrayRef<TypeId> traits, syntax::Ident name,
               const Site* site) {
  TypeId declaring = TypeId::none;
  for (const TypeId trait : traits) {
    if (!program.tables->associated_types.contains({program.types[trait].trait(), name.id})) continue;
    if (declaring != TypeId::none && site != nullptr) {
      site->diagnostics.error(Code::AmbiguousProjection, name.span, "`{0}::{1}` could be that of `{2}` or of `{3}`",
                              type_name(program, self), program.names[name.id], type_name(program, declaring),
                              type_name(program, trait));
      return TypeId::error;
    }
    declaring = trait;
  }
  return declaring == TypeId::none ? TypeId::none : associated_type(program, self, declaring, name.id);
}

TypeId project_self(const Program& program, const Scope& scope, syntax::Ident name, const Site* site) {
  const bool in_impl = scope.impl != ImplId::none;
  if ((!in_impl && scope.trait == TraitId::none) || !program.tables->associated_names.contains(name.id)) {
    return TypeId::none;
  }
  const TypeId self = in_impl ? program.impls[scope.impl].target : scope.self_type;
  const TypeId trait =
      in_impl ? program.impls[scope.impl].trait : program.generics[scope.generics.front()].bounds.front();
  if (trait == TypeId::error) return TypeId::none;

  const auto own = program.tables->associated_types.find({program.types[trait].trait(), name.id});
  if (own == program.tables->associated_types.end()) {
    return project(program, self, with_supertraits(program, self, trait), name, site);
  }
  if (!in_impl) return associated_type(program, self, trait, name.id);
  return declared_choice(program, scope.impl, program.associated_types[own->second].index);
}

void report_unknown_member(const Site& site, TypeId type, syntax::Ident name) {
  const Program& program = site.program;
  if (program.types[type].has_error) return;
  const Nominal* nominal = nominal_of(program, type);
  const bool has_variants = nominal != nullptr && !nominal->variants.empty();
  Diagnostic& error = site.diagnostics.error(
      Code::UnknownMember, name.span, "`{0}` has no {1} `{2}`", type_name(program, type),
      has_variants ? (nominal->functions.empty() ? "variant" : "variant or function") : "item", program.names[name.id]);
  if (find_member(program, type, name.id).kind == Member::Kind::field) {
    error.note("it is a field, which is reached through a value, with `.`");
    return;
  }
  if (explain_left_out(error, program, type, name.id)) return;
  if (explain_foreign_function(error, program, type, name) || !worth_suggesting(site.diagnostics)) return;
  llvm::SmallVector<NameId> candidates;
  for (const Member::Kind kind : {Member::Kind::variant, Member::Kind::function, Member::Kind::constant}) {
    llvm::append_range(candidates, member_names(program, type, kind));
  }
  suggest_nearest(error, program.names, name, candidates);
  constexpr size_t most_listed = 8;
  if (error.helps.empty() && has_variants && nominal->variants.size() <= most_listed) {
    error.note("it has " + listed(program.names, member_names(program, type, Member::Kind::variant)));
  }
}

}  // namespace dz::declare
