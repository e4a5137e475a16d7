// Resolves the paths of `tie`, `in`, `kills` and `sends`. What the clauses promise is not checked here.
#include "frontend/declare/clause_rules.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;
using Form = syntax::TieStep::Form;

// A tie's type is found through the ties that it is made of, which may lead back to it.
constexpr uint32_t max_ties_followed = 256;

// Where a path has got to. Its type is none where no step can follow.
struct Place {
  TypeId type = TypeId::none;
  bool is_field = false;  // `[*]` on a pointer field is the array behind it
};

TypeId behind_addresses(const Program& program, TypeId type) {
  while (program.types[type].is_address()) type = program.types[type].inner();
  return type;
}

class PathResolver {
 public:
  // `least` is the visibility that every field and static in a path must have. Without it, the steps are only read:
  // the types that they pass through may not be declared yet.
  PathResolver(const Site& site, std::optional<Visibility> least)
      : site_(site), program_(site.program), least_(least.value_or(Visibility::private_)), follows_types_(least) {}

  // A path in a signature, with these parameters.
  std::optional<TiePath> in_signature(NodeId node, llvm::ArrayRef<Parameter> parameters) {
    const syntax::Tree& tree = site_.tree();
    const auto written = tree.try_as<syntax::TiePath>(node);
    if (!written) return std::nullopt;
    TiePath path{.span = tree.span(node), .steps = {}};
    const NameId root = tree.is<syntax::SelfValue>(written->root) ? NameId::self : sole_name(tree, written->root).id;
    const auto* parameter = llvm::find_if(parameters, [&](const Parameter& it) { return it.name == root; });
    TypeId type = TypeId::error;
    if (root != NameId::none && parameter != parameters.end()) {
      path.parameter = parameter - parameters.begin();
      type = parameter->type;
    } else if (path.static_root = find_static(written->root, root); path.static_root != StaticId::none) {
      type = program_.statics[path.static_root].type;
    } else {
      return std::nullopt;
    }
    return follow({type}, tree[written->steps], path) ? std::optional(std::move(path)) : std::nullopt;
  }

  // A path of a `tie` in `owner`.
  std::optional<TiePath> in_tie(NodeId node, const Nominal& owner) {
    const syntax::Tree& tree = site_.tree();
    const auto written = tree.try_as<syntax::TiePath>(node);
    if (!written) return std::nullopt;
    const syntax::Ident root = sole_name(tree, written->root);
    if (!root.present()) {
      site_.diagnostics.error(Code::UnknownTiePath, tree.span(written->root),
                              "a tie's path starts at a field's bare name");
      return std::nullopt;
    }
    llvm::SmallVector<syntax::TieStep, 4> steps{
        {.form = Form::field, .span = root.span, .name = tree.expansions.plain(root.id)}};
    llvm::append_range(steps, tree[written->steps]);
    TiePath path{.span = tree.span(node), .steps = {}};
    return follow({owner.self_type}, steps, path) ? std::optional(std::move(path)) : std::nullopt;
  }

  // The type at the end of the last path.
  TypeId reached() const { return reached_; }

  // The type that all the places of a tie have, if a path may continue past it; else none.
  TypeId type_of_tie(TypeId owner, uint32_t index) {
    const NominalId id = program_.types[owner].nominal();
    const llvm::ArrayRef<TypeId> args = program_.types[owner].args;
    if (id == program_.lang.box) return args.front();
    const auto [known, is_new] = tie_types_->try_emplace({id, index}, TypeId::none);
    TypeId type = known->second;
    if (is_new && depth_ < max_ties_followed) {
      type = common_type(program_.nominals[id], index);
      (*tie_types_)[{id, index}] = type;
    }
    return type == TypeId::none ? type : substitute(program_, type, args);
  }

 private:
  StaticId find_static(NodeId node, NameId bare_name) const {
    const Span span = site_.tree().span(node);
    Entity entity;
    if (bare_name == NameId::none) {
      entity = resolve_path(site_, node);
      if (!entity) return StaticId::none;
    } else {
      entity = find_name(program_, site_.scope, bare_name);
    }
    if (entity.kind != Entity::Kind::static_) {
      site_.diagnostics.error(Code::UnknownTiePath, span, "`{0}` is not a parameter or a static",
                              path_text(site_, node));
      return StaticId::none;
    }
    const Static& variable = program_.statics[entity.static_id()];
    if (variable.visibility < least_) report_hidden(span, variable.name, variable.span);
    return entity.static_id();
  }

  void report_hidden(Span span, NameId name, Span declared) const {
    site_.diagnostics
        .error(Code::HiddenTiePath, span, "`{0}` is less visible than this declaration, so its paths cannot name it",
               program_.names[name])
        .also(declared, "declared here")
        .help("name it through a `tie`, which is public");
  }

  bool follow(Place place, llvm::ArrayRef<syntax::TieStep> steps, TiePath& path) {
    for (const syntax::TieStep& step : steps) {
      const TypeId key = step.form == Form::keyed ? resolve_type(site_, step.type, TypeUse::argument) : TypeId::none;
      path.steps.push_back({step.form, step.name, step.index, key});
      if (!follows_types_) continue;
      if (place.type != TypeId::none && program_.types[place.type].has_error) return false;
      if (step.form == Form::named && step.name == NameId::home) {
        place = {};
      } else if (place.type == TypeId::none) {
        site_.diagnostics.error(Code::UnknownTiePath, step.span,
                                "the path cannot go on: what comes before has no one type");
        return false;
      } else {
        place = take(place, step, key);
      }
    }
    reached_ = place.type;
    if (follows_types_ && place.type != TypeId::none) {
      const Type& end = program_.types[behind_addresses(program_, place.type)];
      path.names_counted_handle =
          end.kind == TypeKind::nominal && llvm::is_contained({program_.lang.rc, program_.lang.weak}, end.nominal());
    }
    return !follows_types_ || place.type != TypeId::error;
  }

  Diagnostic& report_unknown(const syntax::TieStep& step, TypeId subject, llvm::StringRef what) const {
    return site_.diagnostics.error(Code::UnknownTiePath, step.span, "`{0}` has no {1}, so `{2}` names nothing",
                                   type_name(program_, subject), what, program_.sources.text_of(step.span));
  }

  Place unknown(const syntax::TieStep& step, TypeId subject, llvm::StringRef what) const {
    report_unknown(step, subject, what);
    return {TypeId::error};
  }

  void list_ties(Diagnostic& error, TypeId subject) const {
    std::vector<std::string> names;
    for (TypeId at = subject; at != TypeId::none && is_struct(program_, at); at = base_of(program_, at)) {
      for (const Tie& tie : nominal_of(program_, at)->ties) {
        if (tie.name != NameId::none) names.push_back("`@" + program_.names[tie.name].str() + "`");
      }
    }
    if (!names.empty()) error.help("it has " + llvm::join(names, ", "));
  }

  Place take(Place place, const syntax::TieStep& step, TypeId key) {
    const Type& shape = program_.types[place.type];
    if (step.form == Form::elements && place.is_field && shape.kind == TypeKind::pointer &&
        is_sized(program_, shape.inner())) {
      return {shape.inner()};
    }
    const TypeId subject = behind_addresses(program_, place.type);
    switch (step.form) {
      case Form::field: return take_field(step, subject);
      case Form::tuple_index:

        if (program_.types[subject].kind == TypeKind::tuple && step.index < program_.types[subject].args.size()) {
          return {program_.types[subject].args[step.index], true};
        }
        return unknown(step, subject, "such part");
      case Form::elements: {
        const std::optional<TypeId> element = element_of(program_, subject);
        return element ? Place{*element} : unknown(step, subject, "elements");
      }
      default: return take_tie(step, subject, key);
    }
  }

  Place take_field(const syntax::TieStep& step, TypeId subject) const {
    const Member field = find_member(program_, subject, step.name);
    if (field.kind != Member::Kind::field) return unknown(step, subject, "such field");
    if (field.visibility < least_ || !can_access(program_, site_.scope, field)) {
      report_hidden(step.span, step.name, nominal_of(program_, field.owner)->fields[field.index].span);
    }

    return {field_type(program_, field.owner, field.index), true};
  }

  Place take_tie(const syntax::TieStep& step, TypeId subject, TypeId key) {
    const bool is_keyed = step.form == Form::keyed;
    const FoundTie tie =
        find_tie(program_, subject, is_keyed ? syntax::TieForm::keyed : syntax::TieForm::named, step.name);
    if (tie.owner == TypeId::none) {
      list_ties(report_unknown(step, subject, "such tie"), subject);
      return {TypeId::error};
    }
    return {is_keyed ? key : type_of_tie(tie.owner, tie.index)};
  }

  TypeId common_type(const Nominal& owner, uint32_t index) {
    Diagnostics unheard;  // the tie's own faults are reported at the tie
    const Site site{program_, owner.scope, unheard};
    std::optional<TypeId> common;
    for (const NodeId node : site.tree()[site.tree().as<syntax::Tie>(owner.ties[index].node).paths]) {
      PathResolver inner(site, Visibility::private_);
      inner.tie_types_ = tie_types_;
      inner.depth_ = depth_ + 1;
      const TypeId type = inner.in_tie(node, owner) ? inner.reached_ : TypeId::error;
      if (type == TypeId::none || program_.types[type].kind == TypeKind::pointer) return TypeId::none;
      if (common && type != *common) return TypeId::none;
      common = type;
    }
    return common.value_or(TypeId::none);
  }

  using TieTypes = llvm::DenseMap<std::pair<NominalId, uint32_t>, TypeId>;

  const Site& site_;
  const Program& program_;
  Visibility least_;
  bool follows_types_;
  TypeId reached_ = TypeId::none;  // by the last path followed
  TieTypes own_tie_types_;
  TieTypes* tie_types_ = &own_tie_types_;
  uint32_t depth_ = 0;
};

Clauses resolve_clauses(const Site& site, const syntax::Signature& signature, llvm::ArrayRef<Parameter> parameters,
                        std::optional<Visibility> least) {
  const syntax::Tree& tree = site.tree();
  const size_t earlier_errors = site.diagnostics.error_count();
  PathResolver resolver(site, least);
  Clauses clauses;
  const auto add_all = [&](syntax::NodeList nodes, std::vector<TiePath>& paths) {
    for (const NodeId node : tree[nodes]) {
      if (std::optional<TiePath> path = resolver.in_signature(node, parameters)) paths.push_back(std::move(*path));
    }
  };
  add_all(signature.result_ties, clauses.result_ties);
  add_all(signature.kills, clauses.kills);
  for (const NodeId node : tree[signature.sends]) {
    const auto send = tree.try_as<syntax::Send>(node);
    if (!send) continue;
    std::optional<TiePath> source = resolver.in_signature(send->source, parameters);
    std::optional<TiePath> target = resolver.in_signature(send->target, parameters);
    if (source && target) clauses.sends.emplace_back(std::move(*source), std::move(*target));
  }
  const size_t first = parameters.size() - signature.params.size;
  for (const auto& [index, node] : llvm::enumerate(tree[signature.params])) {
    const auto parameter = tree.try_as<syntax::Param>(node);
    if (!parameter || parameter->tie == NodeId::none) continue;
    if (std::optional<TiePath> path = resolver.in_signature(parameter->tie, parameters)) {
      clauses.parameter_ties.emplace_back(first + index, std::move(*path));
    }
  }
  clauses.is_faulty = site.diagnostics.error_count() != earlier_errors;
  return clauses;
}

Clauses resolve_type_clauses(const Site& site, const syntax::Signature& signature, llvm::ArrayRef<TypeId> types,
                             std::optional<Visibility> least) {
  const syntax::Tree& tree = site.tree();
  llvm::SmallVector<Parameter, 4> parameters;
  for (const auto [node, type] : llvm::zip(tree[signature.params], types)) {
    const syntax::Ident name = tree.is<syntax::Param>(node) ? tree.as<syntax::Param>(node).name : syntax::Ident{};
    parameters.push_back({.name = name.id, .span = name.span, .type = type});
  }
  return resolve_clauses(site, signature, parameters, least);
}

void resolve_function_clauses(Declarer& declarer, Function& function) {
  Program& program = declarer.program;
  const Visibility least = least_visibility(program, function);
  function.clauses = program.clauses.add(
      resolve_clauses(declarer.site(function.scope), signature_of(program, function), function.parameters, least));
}

void resolve_tie(Declarer& declarer, const Nominal& owner, Tie& tie) {
  const Program& program = declarer.program;
  const Site site = declarer.site(owner.scope);
  if (tie.form == syntax::TieForm::elements && !element_of(program, owner.self_type)) {
    site.diagnostics
        .error(Code::UnknownTiePath, tie.span, "`{0}` has no elements for `tie [*]` to place",
               declarer.text(owner.name))
        .note("a type has elements if it implements `Index<usize>` or `Iterable`");
  }
  PathResolver resolver(site, Visibility::private_);
  for (const NodeId node : site.tree()[site.tree().as<syntax::Tie>(tie.node).paths]) {
    std::optional<TiePath> path = resolver.in_tie(node, owner);
    if (!path) continue;
    if (tie.form == syntax::TieForm::keyed && resolver.reached() != program.nominals[program.lang.type_map].self_type) {
      site.diagnostics.error(Code::UnknownTiePath, path->span, "a tie for each type must be over a `TypeMap`");
      continue;
    }
    tie.places.push_back(std::move(*path));
  }
}

}  // namespace

bool has_one_type(const Program& program, FoundTie tie) {
  Diagnostics unheard;
  const Site site{program, nominal_of(program, tie.owner)->scope, unheard};
  return PathResolver(site, Visibility::private_).type_of_tie(tie.owner, tie.index) != TypeId::none;
}

bool has_clauses(const syntax::Tree& tree, const syntax::Signature& signature) {
  return !signature.result_ties.empty() || !signature.kills.empty() || !signature.sends.empty() ||
         llvm::any_of(tree[signature.params], [&](NodeId node) {
           return tree.is<syntax::Param>(node) && tree.as<syntax::Param>(node).tie != NodeId::none;
         });
}

ClausesId function_type_clauses(const Site& site, const syntax::Signature& signature, llvm::ArrayRef<TypeId> parameters,
                                bool is_main_thread) {
  Diagnostics unheard;  // `check_function_type_clauses` reports, once the types are declared
  Clauses clauses = resolve_type_clauses({site.program, site.scope, unheard}, signature, parameters, std::nullopt);
  clauses.is_main_thread = is_main_thread;
  return site.program.clauses.intern(site.program, std::move(clauses));
}

void check_function_type_clauses(const Site& site, NodeId node, TypeId type) {
  const syntax::Tree& tree = site.tree();
  const syntax::Signature& signature = tree[tree.as<syntax::FunctionType>(node).signature];
  const Type& shape = site.program.types[type];
  const Clauses clauses = resolve_type_clauses(site, signature, shape.parameters(), Visibility::private_);
  check_clause_rules(site.program, {shape.parameters(), shape.result(), signature.span}, clauses, site.diagnostics);
}

void resolve_ties(Declarer& declarer) {
  for (Nominal& nominal : declarer.program.nominals) {
    for (Tie& tie : nominal.ties) resolve_tie(declarer, nominal, tie);
  }
  for (const FunctionId id : declarer.functions_with_clauses) {
    resolve_function_clauses(declarer, declarer.program.functions[id]);
  }
  for (const Function& function : declarer.program.functions) {
    if (function.imported == nullptr) check_clause_rules(declarer.program, function, declarer.diagnostics);
  }
}

}  // namespace dz::declare
