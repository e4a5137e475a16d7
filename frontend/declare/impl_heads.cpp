// Resolves what each impl is of and for, decides whether it may exist, and files it for the solver.
#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;

// An impl may assume the bounds that the types in its target put on its parameters.
void add_implied_bounds(Program& program, TypeId target) {
  if (!program.types[target].has_parameter) return;
  any_part(program, target, [&](TypeId part) {
    const Nominal* nominal = nominal_of(program, part);
    if (nominal == nullptr) return false;
    const llvm::ArrayRef<TypeId> args = program.types[part].args;
    for (const auto [generic, arg] : llvm::zip(nominal->generics, args)) {
      if (program.types[arg].kind != TypeKind::parameter) continue;
      TypeList& bounds = program.generics[program.types[arg].generic()].bounds;
      for (const TypeId bound : declared_bounds(program, generic)) {
        const TypeId implied = substitute(program, bound, args);
        if (!llvm::is_contained(bounds, implied)) bounds.push_back(implied);
      }
    }
    return false;
  });
}

// Whether `generic` stands in `type` outside every projection, so that matching a type against it solves `generic`.
bool determines(const Program& program, TypeId type, GenericId generic) {
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::parameter) return shape.generic() == generic;
  return shape.kind != TypeKind::projection &&
         llvm::any_of(shape.args, [&](TypeId arg) { return determines(program, arg, generic); });
}

// Unifies the heads of two impls, whose parameters are distinct. A projection could be anything.
class Unifier {
 public:
  explicit Unifier(const Program& program) : program_(program) {}

  bool unify(TypeId a, TypeId b) {
    a = resolved(a);
    b = resolved(b);
    if (a == b) return true;
    const Type& left = program_.types[a];
    const Type& right = program_.types[b];
    if (left.kind == TypeKind::projection || right.kind == TypeKind::projection) return true;
    if (left.kind == TypeKind::parameter) return bind(a, b);
    if (right.kind == TypeKind::parameter) return bind(b, a);
    if (!same_constructor(left, right) || (!left.has_parameter && !right.has_parameter)) return false;
    return !compared_.insert({a, b}).second ||
           llvm::all_of_zip(left.args, right.args, [&](TypeId x, TypeId y) { return unify(x, y); });
  }

 private:
  TypeId resolved(TypeId type) const {
    for (auto bound = bindings_.find(type); bound != bindings_.end(); bound = bindings_.find(type))
      type = bound->second;
    return type;
  }

  bool bind(TypeId parameter, TypeId type) {
    llvm::SmallDenseSet<TypeId, 8> seen;
    if (occurs(parameter, type, seen)) return false;
    bindings_[parameter] = type;
    return true;
  }

  bool occurs(TypeId parameter, TypeId type, llvm::SmallDenseSet<TypeId, 8>& seen) const {
    type = resolved(type);
    const Type& shape = program_.types[type];
    if (type == parameter) return true;
    return shape.has_parameter && shape.kind != TypeKind::projection && seen.insert(type).second &&
           llvm::any_of(shape.args, [&](TypeId arg) { return occurs(parameter, arg, seen); });
  }

  const Program& program_;
  llvm::SmallDenseMap<TypeId, TypeId> bindings_;
  llvm::SmallDenseSet<std::pair<TypeId, TypeId>> compared_;
};

// The rules that an impl's head must keep. Each check reports, and gives false, if its rule is broken.
class HeadCheck {
 public:
  HeadCheck(Declarer& declarer, ImplId id)
      : declarer_(declarer),
        program_(declarer.program),
        id_(id),
        impl_(declarer.program.impls[id]),
        written_(declarer.tree(impl_).as<syntax::Impl>(impl_.node)),
        target_span_(declarer.tree(impl_).span(written_.target)),
        trait_(declarer.program.types[impl_.trait].trait()) {}

  bool run() {
    if (!check_target_form() || !check_parameters()) return false;
    if (trait_ == program_.lang.drop || trait_ == program_.lang.clone) return check_special();
    if (trait_ == program_.lang.allocator && !check_allocator()) return false;
    if (program_.lang.is_crossing(trait_) && impl_.module != ModuleId::std) {
      refuse(Code::BadImplTarget, "only the standard library may implement `{0}`", trait_name())
          .note("a type has it if all its parts do, and a pointer that is marked `own` counts as what it points at");
      return false;
    }
    return check_module() && check_overlap();
  }

 private:
  template <class... Args>
  Diagnostic& refuse(Code code, const char* format, const Args&... args) const {
    return declarer_.diagnostics.error(code, target_span_, format, args...);
  }
  std::string target_name() const { return type_name(program_, impl_.target); }
  std::string trait_name() const { return type_name(program_, impl_.trait); }

  bool check_target_form() const {
    const Type& target = program_.types[impl_.target];
    if (any_part(program_, impl_.target, [&](TypeId it) { return program_.types[it].kind == TypeKind::projection; })) {
      refuse(Code::BadImplTarget, "the target of an `impl` cannot name an associated type");
    } else if (target.kind == TypeKind::parameter) {
      refuse(Code::BadImplTarget, "an `impl` cannot be for a bare type parameter");
    } else if (target.kind == TypeKind::pointer || is_true_reference(program_, impl_.target)) {
      refuse(Code::BadImplTarget, "an `impl` cannot be for a pointer or a reference")
          .help("implement the trait for what it points at");
    } else if (target.is_const) {
      refuse(Code::BadImplTarget, "an `impl` cannot be for `{0}`", target_name())
          .help(llvm::formatv("write it for `{0}`, which serves both",
                              type_name(program_, impl_form(program_, impl_.target))));
    } else if (target.kind == TypeKind::trait || impl_.target == TypeId::void_) {
      refuse(Code::BadImplTarget, "an `impl` cannot be for `{0}`, which has no values", target_name());
    } else {
      return true;
    }
    return false;
  }

  bool check_parameters() const {
    for (const GenericId id : impl_.generics) {
      if (determines(program_, impl_.target, id) || determines(program_, impl_.trait, id)) continue;
      const Generic& generic = program_.generics[id];
      declarer_.diagnostics.error(Code::BadImplTarget, generic.span,
                                  "`{0}` is in neither the target nor the trait's arguments, so nothing decides it",
                                  declarer_.text(generic.name));
      return false;
    }
    const Nominal* nominal = nominal_of(program_, impl_.target);
    if (nominal == nullptr) return true;
    for (const auto [declared, arg] : llvm::zip(nominal->generics, program_.types[impl_.target].args)) {
      if (!program_.generics[declared].is_view || program_.types[arg].kind != TypeKind::parameter) continue;
      Generic& own = program_.generics[program_.types[arg].generic()];
      if (own.is_view) continue;
      own.is_view = true;
      own.is_ref = program_.generics[declared].is_ref;
      declarer_.diagnostics.error(Code::ViewNotAllowed, own.span, "`{0}` must be marked `{1}`, as it is in `{2}`",
                                  declarer_.text(own.name), own.is_ref ? "ref" : "view", declarer_.text(nominal->name));
    }
    return true;
  }

  bool check_special() {
    const bool is_drop = trait_ == program_.lang.drop;
    const Type& target = program_.types[impl_.target];
    if (!is_struct(program_, impl_.target) || program_.nominals[target.nominal()].module != impl_.module) {
      refuse(Code::BadImplTarget, "`{0}` can be implemented only for a struct of this module", trait_name());
      return false;
    }
    Nominal& nominal = program_.nominals[target.nominal()];
    // Every parameter of the impl occurs in the target, so these two tests make the arguments distinct parameters.
    const bool is_whole = target.args.size() == impl_.generics.size() &&
                          llvm::all_of(target.args, [&](TypeId arg) { return is_opaque(program_, arg); });
    if (!is_whole) {
      refuse(Code::BadImplTarget, "`{0}` must be implemented for `{1}` as a whole", trait_name(),
             type_name(program_, nominal.self_type));
      return false;
    }
    if (is_drop) check_drop_has_no_bounds(nominal);
    ImplId& slot = is_drop ? nominal.drop : nominal.clone;
    if (slot != ImplId::none) {
      refuse(Code::DuplicateSpecialImpl, "`{0}` has a second `{1}`", declarer_.text(nominal.name), trait_name())
          .also(program_.impls[slot].span, "the first is here");
      return false;
    }
    slot = id_;
    return true;
  }

  void check_drop_has_no_bounds(const Nominal& nominal) const {
    const syntax::Tree& tree = declarer_.tree(impl_);
    for (const auto [declared, arg] : llvm::zip(nominal.generics, program_.types[impl_.target].args)) {
      const GenericId own = program_.types[arg].generic();
      const NodeId node = declarer_.generics[own].bounds.node;
      const bool is_narrower = program_.generics[own].is_ref && !program_.generics[declared].is_ref;
      if (tree.as<syntax::TypeParam>(node).bounds.empty() && !is_narrower) continue;
      declarer_.diagnostics
          .error(Code::BadImplTarget, tree.span(node), "the parameters of an `impl Drop` take no bounds")
          .note("every instance must be dropped; the struct's own bounds hold here without being written");
    }
  }

  bool check_allocator() {
    const Nominal* nominal = nominal_of(program_, impl_.target);
    const auto is_virtual = [&](FunctionId id) {
      const Function& function = program_.functions[id];
      return declarer_.tree(function).as<syntax::Function>(function.node).is_virtual;
    };
    if (!is_struct(program_, impl_.target) || nominal->module != impl_.module || !nominal->generics.empty() ||
        nominal->base != TypeId::none || llvm::any_of(nominal->functions, is_virtual)) {
      refuse(Code::BadAllocator, "`{0}` cannot implement `Allocator`", target_name())
          .note("only a struct of this module with no type parameters, base or `virtual` method can");
      return false;
    }
    ImplId& slot = program_.nominals[program_.types[impl_.target].nominal()].allocator;
    if (slot == ImplId::none) slot = id_;
    return true;
  }

  // The scan goes through the target, then the trait's arguments, each from the outside in.
  bool check_module() const {
    if (program_.traits[trait_].module == impl_.module) return true;
    const auto is_own = [&](TypeId type) {
      const Type& shape = program_.types[type];
      if (shape.kind == TypeKind::trait) return program_.traits[shape.trait()].module == impl_.module;
      return shape.kind == TypeKind::nominal &&
             owning_module(program_, program_.nominals[shape.nominal()]) == impl_.module;
    };
    TypeList scanned{impl_.target};
    llvm::append_range(scanned, program_.types[impl_.trait].args);
    for (const TypeId type : scanned) {
      if (is_opaque(program_, type)) break;
      if (any_part(program_, type, is_own)) return true;
    }
    refuse(Code::BadImplTarget, "this module declares neither `{0}` nor `{1}`", trait_name(), target_name())
        .note("an `impl` belongs in the module of its trait, or of a type in its target or its trait's arguments");
    return false;
  }

  ImplId overlapping() const {
    const Tables& tables = declarer_.tables;

    if (const auto same = tables.exact_impls.find({impl_.target, impl_.trait}); same != tables.exact_impls.end()) {
      return same->second;
    }

    for (const ImplId id : declarer_.impl_index.similar_to(program_, impl_)) {
      const Impl& other = program_.impls[id];
      Unifier unifier(program_);
      if (unifier.unify(impl_.target, other.target) && unifier.unify(impl_.trait, other.trait)) return id;
    }
    return ImplId::none;
  }

  bool check_overlap() const {
    for (const TypeId built_in : built_in_traits(program_, impl_.target)) {
      if (!Unifier(program_).unify(impl_.trait, built_in)) continue;
      refuse(Code::OverlappingImpl, "`{0}` has `{1}` built in", target_name(), type_name(program_, built_in));
      return false;
    }
    const ImplId other = overlapping();
    if (other == ImplId::none) return true;
    Diagnostic& error =
        refuse(Code::OverlappingImpl, "another `impl` of `{0}` also covers `{1}`", trait_name(), target_name())
            .also(program_.impls[other].span, "the other is here");
    if (!impl_.generics.empty() && !program_.impls[other].generics.empty()) error.note("bounds do not keep two apart");
    return false;
  }

  Declarer& declarer_;
  Program& program_;
  ImplId id_;
  const Impl& impl_;
  syntax::Impl written_;
  Span target_span_;
  TraitId trait_;
};

void file_impl(Declarer& declarer, ImplId id) {
  const Impl& impl = declarer.program.impls[id];
  const Head head = head_of(declarer.program, impl.target);
  const TraitId trait = declarer.program.types[impl.trait].trait();
  ImplList& list = declarer.tables.impls[{head, trait}];
  if (list.all.empty()) declarer.tables.implemented_traits[head].push_back(trait);
  list.all.push_back(id);
  if (impl.generics.empty()) {
    declarer.tables.exact_impls[{impl.target, impl.trait}] = id;
  } else {
    list.generic.push_back(id);
  }
  declarer.impl_index.add(declarer.program, id);
  declarer.impls[id].is_accepted = true;
}

TypeId resolve_target(const Site& site, NodeId node) {
  const TypeId target = resolve_type(site, node, TypeUse::pointee);
  const bool needs_address = !is_sized(site.program, target) && site.program.types[target].kind != TypeKind::trait;
  return needs_address ? resolve_type(site, node) : target;  // which reports it
}

void resolve_head(Declarer& declarer, ImplId id) {
  Program& program = declarer.program;
  Impl& impl = program.impls[id];
  const Site site = declarer.site(impl.scope);
  const auto written = site.tree().as<syntax::Impl>(impl.node);
  impl.target = resolve_target(site, written.target);
  if (const Nominal* nominal = nominal_of(program, impl.target); nominal != nullptr && impl.module == ModuleId::std) {
    for (const auto [declared, arg] : llvm::zip(nominal->generics, program.types[impl.target].args)) {
      if (program.types[arg].kind != TypeKind::parameter) continue;
      program.generics[program.types[arg].generic()].takes_traits = program.generics[declared].takes_traits;
    }
  }
  add_implied_bounds(program, impl.target);
  for (const GenericId generic : impl.generics) declared_bounds(program, generic);
  impl.trait = resolve_trait(site, written.trait, impl.target);
  if (impl.trait == TypeId::error) return;

  const Trait& trait = program.traits[program.types[impl.trait].trait()];
  impl.methods.assign(trait.methods.size(), FunctionId::none);
  impl.associated_types.assign(trait.associated_types.size(), TypeId::error);
  match_impl_members(declarer, id);
  if (impl.target != TypeId::error && HeadCheck(declarer, id).run()) file_impl(declarer, id);
}

}  // namespace

void resolve_impl_heads(Declarer& declarer) {
  Program& program = declarer.program;
  for (const ImplId id : program.impls.ids()) resolve_head(declarer, id);
  for (Scope& scope : declarer.tables.scopes) {
    if (scope.impl != ImplId::none) scope.self_type = program.impls[scope.impl].target;
  }
  declarer.tables.impls_indexed = true;
  for (const GenericId id : program.generics.ids()) declared_bounds(program, id);
  for (const ImplId id : program.impls.ids()) {
    for (uint32_t index = 0; index < program.impls[id].associated_types.size(); ++index) {
      declared_choice(program, id, index);
    }
  }
}

}  // namespace dz::declare
