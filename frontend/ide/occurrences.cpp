// One walk over the syntax. `declare` resolves the paths, and the checker's notes settle what depends on a type.
#include "frontend/ide/occurrences.h"

#include <llvm/Support/SaveAndRestore.h>

#include "frontend/declare/type_queries.h"
#include "frontend/declare/visible.h"
#include "frontend/expand/placing.h"
#include "frontend/ide/places.h"
#include "frontend/syntax/children.h"

namespace dz::ide {
namespace {

using declare::FunctionId;
using declare::TypeId;
using syntax::Ident;
using syntax::NodeId;
using syntax::NodeKind;
using Kind = Symbol::Kind;
using Of = check::Notes::Subject::Of;

struct OpenBody {
  OpenBody(const declare::Program& program, const Setting& setting, NodeId holder)
      : examined(program, setting), holder(holder) {
    const hir::Body& body = examined.body;
    for (const hir::LocalId id : body.locals.ids()) locals.try_emplace(key_of(id, body.locals[id].span), id);
    for (const hir::Expr& expr : body.exprs) {
      const auto use = expr.node.try_as<hir::LocalUse>();
      if (!use) continue;
      // The copies that a macro makes of one declaration are one local to its author.
      const hir::LocalId first = locals.at(key_of(use->local, body.locals[use->local].span));
      locals.try_emplace(key_of(use->local, expr.span), first);
    }
  }

  std::pair<uint32_t, NameId> key_of(hir::LocalId local, Span span) const {
    return {span.begin, examined.body.locals[local].name};
  }

  ExaminedBody examined;
  NodeId holder;
  llvm::DenseMap<std::pair<uint32_t, NameId>, hir::LocalId> locals;  // by where each is declared or used
};

class Walker {
 public:
  Walker(const LiveProgram& live, FileId file, llvm::function_ref<bool(Span)> is_wanted)
      : live_(live),
        program_(live.program()),
        tree_(live.trees()[file]),
        map_(live, file),
        is_wanted_(is_wanted),
        setting_(map_.outermost()) {}

  Occurrences run() {
    for (const NodeId item : tree_[tree_.items]) visit(item, NodeId::none);
    visit_macros();
    std::ranges::stable_sort(found_.all, {}, [](const Occurrence& each) { return each.span.begin; });
    const auto identity = [](const Occurrence& each) { return std::tie(each.span.begin, each.symbol); };
    found_.all.erase(std::ranges::unique(found_.all, {}, identity).begin(), found_.all.end());
    return std::move(found_);
  }

 private:
  // ---- Recording ----

  NameId plain(Ident name) const { return tree_.expansions.plain(name.id); }

  // What a template made is not in the text.
  bool is_written(Ident name) const {
    if (!name.present()) return false;
    return tree_.expansions.invocations.empty() || (program_.sources.text_of(name.span) == program_.names[name.id] &&
                                                    !expand::is_template_code(tree_, name.span));
  }

  // The result is for the caller to fill in, whether or not it is kept.
  Occurrence& add(Ident name, Symbol symbol) {
    if (!symbol || !is_written(name)) return discarded_;
    return found_.all.emplace_back(Occurrence{
        .span = name.span,
        .symbol = symbol,
        .function = symbol.kind == Kind::function ? symbol.id<FunctionId>() : FunctionId::none,
        .inside = setting_.function,
        .is_assigned = name.span.end == assigned_end_,
    });
  }

  void add_declaration(Ident name, Symbol symbol) { add(name, symbol).is_declaration = true; }

  Occurrence& add_member(Ident name, TypeId owner) {
    if (owner == TypeId::none || !name.present()) return discarded_;
    const declare::Member member = find_member(program_, owner, plain(name));
    Occurrence& added = add(name, symbol_of(program_, member));
    if (member.kind == declare::Member::Kind::field) added.type = field_type(program_, member.owner, member.index);
    return added;
  }

  void declare_member(Ident name) {
    if (setting_.nominal == declare::NominalId::none) return;
    add_member(name, program_.nominals[setting_.nominal].self_type).is_declaration = true;
  }

  Occurrence& add_parameter(Ident name, FunctionId function) {
    if (function == FunctionId::none) return discarded_;
    const declare::Function& declared = program_.functions[function];
    for (const auto [index, parameter] : llvm::enumerate(declared.parameters)) {
      if (program_.trees[declared.file].expansions.plain(parameter.name) != plain(name)) continue;
      Occurrence& added = add(name, Symbol::of(Kind::parameter, function, index));
      added.type = parameter.type;
      return added;
    }
    return discarded_;
  }

  bool add_local(Ident name) {
    if (body_ == nullptr) return false;
    const hir::LocalId id = body_->locals.lookup_or({name.span.begin, plain(name)}, hir::LocalId::none);
    if (id == hir::LocalId::none) return false;
    const hir::Body& body = body_->examined.body;
    const hir::Local& local = body.locals[id];
    if (index_of(id) < body.parameter_count && local.name != NameId::self) {
      add_parameter(name, body.function);
      return true;
    }
    Occurrence& added = add(name, Symbol::of(Kind::local, body_->holder, index_of(id)));
    added.declared = local.span;
    added.type = local.type;
    added.is_declaration = local.span == name.span;
    added.is_mutable = local.is_mut;
    return true;
  }

  TypeId subject(Of of, Span span) const { return body_ == nullptr ? TypeId::none : body_->examined.subject(of, span); }

  FunctionId callee(Span name) const {
    const check::Notes::Callee* noted = body_ == nullptr ? nullptr : body_->examined.callee(name);
    return noted == nullptr ? FunctionId::none : noted->function;
  }

  // A field or a function that only the checker could find.
  bool add_noted(Ident name) {
    if (const FunctionId id = callee(name.span); id != FunctionId::none && !program_.functions[id].is_constructor) {
      add(name, Symbol::of(Kind::function, id));
      return true;
    }
    const TypeId owner = subject(Of::member, name.span);
    add_member(name, owner);
    return owner != TypeId::none;
  }

  // ---- Names in expressions and types ----

  void visit_path(NodeId node, declare::PathUse use) {
    const llvm::ArrayRef<syntax::PathSegment> segments = tree_[tree_.as<syntax::Path>(node).segments];
    const Ident last = segments.back().name;
    const bool is_value = use == declare::PathUse::value;
    if (is_value && segments.size() == 1 && add_local(last)) return;
    const size_t count = segments.size() - (is_value && add_noted(last) ? 1 : 0);
    if (count == 0) return;
    follow_path(program_, setting_.scope, node, count, count == segments.size() ? use : declare::PathUse::prefix,
                [&](Ident name, const declare::Entity& entity) {
                  Occurrence& added = add(name, symbol_of(program_, setting_.scope, entity, plain(name)));
                  if (added.function == FunctionId::none) added.function = callee(name.span);
                });
  }

  // A bare name among the labels of a `switch` is a variant of its subject, if that has any.
  bool add_label(NodeId node) {
    const auto dot = tree_.try_as<syntax::DotName>(node);
    const Ident name = dot ? dot->name : sole_name(tree_, node);
    if (!name.present() || switched_ == TypeId::none || nominal_of(program_, switched_) == nullptr) return false;
    add_member(name, switched_);
    return true;
  }

  void visit_named(Ident name, NodeId parent) {
    if (tree_.is<syntax::StructLiteral>(parent)) {
      add_member(name, subject(Of::literal, tree_.span(parent)));
    } else if (const auto call = tree_.try_as<syntax::Call>(parent)) {
      const auto path = tree_.try_as<syntax::Path>(call->callee);
      const auto member = tree_.try_as<syntax::Member>(call->callee);
      if (path || member)
        add_parameter(name, callee(path ? tree_[path->segments].back().name.span : member->name.span));
    }
  }

  // ---- Loops ----

  Ident label_of(NodeId node) const {
    if (const auto loop = tree_.try_as<syntax::While>(node)) return loop->label;
    if (const auto loop = tree_.try_as<syntax::Loop>(node)) return loop->label;
    const auto loop = tree_.try_as<syntax::For>(node);
    if (!loop || loop->label == NameId::none) return {};
    const uint32_t begin = tree_.span(node).begin;
    return {loop->label, {begin, begin + static_cast<uint32_t>(program_.names[loop->label].size())}};
  }

  void add_jump(Ident label) {
    const auto loop = llvm::find_if(llvm::reverse(path_), [&](NodeId node) { return label_of(node).id == label.id; });
    if (!label.present() || loop == path_.rend()) return;
    Occurrence& added = add(label, Symbol::of(Kind::label, *loop));
    added.declared = label_of(*loop).span;
    added.is_declaration = added.declared == label.span;
  }

  // ---- Ties ----

  TypeId behind_addresses(TypeId type) const {
    while (type != TypeId::none && program_.types[type].is_address()) type = program_.types[type].inner();
    return type;
  }

  TypeId add_tie(Ident name, TypeId owner, bool is_declaration) {
    const declare::FoundTie tie = find_tie(program_, owner, syntax::TieForm::named, name.id);
    if (tie.owner == TypeId::none) return TypeId::none;
    const declare::Type& type = program_.types[tie.owner];
    add(name, Symbol::of(Kind::tie, type.nominal(), tie.index)).is_declaration = is_declaration;
    return type.nominal() == program_.lang.box ? type.args.front() : TypeId::none;
  }

  // Gives the type of what it names.
  TypeId visit_tie_root(NodeId root, NodeId parent) {
    const Ident name = tree_.is<syntax::SelfValue>(root) ? Ident{NameId::self, {}} : sole_name(tree_, root);
    discarded_.type = TypeId::none;
    if (tree_.is<syntax::Tie>(parent)) {
      if (setting_.nominal == declare::NominalId::none) return TypeId::none;
      return add_member(name, program_.nominals[setting_.nominal].self_type).type;
    }
    const NodeId holder = *llvm::find_if(llvm::reverse(path_), [&](NodeId node) { return signature_of(tree_, node); });
    if (tree_.is<syntax::FunctionType>(holder) || setting_.function == FunctionId::none) return TypeId::none;
    const auto& parameters = program_.functions[setting_.function].parameters;
    if (name.id == NameId::self) return parameters.empty() ? TypeId::none : parameters.front().type;
    if (name.present()) {
      if (const TypeId type = add_parameter(name, setting_.function).type; type != TypeId::none) return type;
    }
    if (!tree_.is<syntax::Path>(root)) return TypeId::none;
    const size_t before = found_.all.size();
    visit_path(root, declare::PathUse::value);
    if (found_.all.size() == before || found_.all.back().symbol.kind != Kind::static_) return TypeId::none;
    return program_.statics[found_.all.back().symbol.id<declare::StaticId>()].type;
  }

  TypeId visit_tie_step(const syntax::TieStep& step, TypeId place) {
    using Form = syntax::TieStep::Form;
    const TypeId owner = behind_addresses(place);
    if (owner == TypeId::none) return TypeId::none;
    const auto name = [&] {
      return Ident{step.name, {step.span.end - static_cast<uint32_t>(program_.names[step.name].size()), step.span.end}};
    };
    discarded_.type = TypeId::none;
    switch (step.form) {
      case Form::field: return add_member(name(), owner).type;
      case Form::named: return add_tie(name(), owner, false);
      case Form::elements: return element_of(program_, owner).value_or(owner);
      case Form::tuple_index: {
        const llvm::ArrayRef<TypeId> parts = program_.types[owner].args;
        return step.index < parts.size() ? parts[step.index] : TypeId::none;
      }
      default: return TypeId::none;
    }
  }

  void visit_tie_path(NodeId node, NodeId parent) {
    const auto path = tree_.as<syntax::TiePath>(node);
    TypeId place = visit_tie_root(path.root, parent);
    for (const syntax::TieStep& step : tree_[path.steps]) {
      if (step.type != NodeId::none) visit(step.type, node);
      place = visit_tie_step(step, place);
    }
  }

  // ---- Declarations ----

  void visit_import(syntax::Import import) {
    const auto path = tree_.try_as<syntax::Path>(import.path);
    if (!path) return;
    visit_path(import.path, declare::PathUse::prefix);
    const Ident alias = import.alias == NodeId::none ? Ident() : sole_name(tree_, import.alias);
    if (alias.present()) add_global(alias, true);
    for (const Ident& name : tree_[import.names]) {
      add_global(name, false);
      for (const expand::ImportedName& each : live_.reading(tree_.file).imports) {
        if (each.name == name.id && !each.is_module) add(name, macro_in(each.module, name.id));
      }
    }
  }

  declare::Entity add_global(Ident name, bool is_prefix) {
    const declare::ScopeId scope = map_.outermost().scope;
    const declare::Entity entity =
        is_prefix ? find_prefix(program_, scope, name.id) : find_name(program_, scope, name.id);
    add(name, symbol_of(program_, scope, entity, name.id));
    return entity;
  }

  void declare_associated_type(Ident name) {
    const declare::Scope& scope = scope_of(program_, setting_.scope);
    if (scope.impl != declare::ImplId::none) {
      add(name, associated_type_of(program_, program_.impls[scope.impl].trait, name.id));
    } else if (scope.trait != declare::TraitId::none) {
      const TypeId trait = program_.generics[program_.traits[scope.trait].generics.front()].bounds.front();
      add_declaration(name, associated_type_of(program_, trait, name.id));
    }
  }

  void visit_declaration(NodeId node) {
    const syntax::HeaderId header = header_of(tree_, node);
    if (header == syntax::HeaderId::none) return;
    const Ident name = tree_[header].name;
    const Symbol symbol = map_.symbol_at(node);
    switch (tree_.kind(node)) {
      case NodeKind::Field: declare_member(name); break;
      case NodeKind::AssociatedType: declare_associated_type(name); break;
      case NodeKind::TypeParam:
        if (!name.present()) break;
        add_declaration(name,
                        symbol_of(program_, setting_.scope, find_lexical(program_, setting_.scope, name.id), name.id));
        break;
      case NodeKind::Constructor:
        if (!symbol) break;
        add(name, Symbol::of(Kind::nominal, program_.functions[symbol.id<FunctionId>()].owner)).function =
            symbol.id<FunctionId>();
        break;
      default: add_declaration(name, symbol);
    }
  }

  // ---- Macros ----

  Symbol find_macro(FileId file, llvm::function_ref<bool(Ident)> is_it) const {
    for (const auto [index, macro] : llvm::enumerate(live_.reading(file).macros)) {
      if (is_it(macro.name)) return Symbol::of(Kind::macro, file, index);
    }
    return {};
  }

  Symbol macro_in(ModuleId module, NameId name) const {
    for (const FileId file : program_.input.modules[module].files) {
      if (const Symbol found = find_macro(file, [&](Ident each) { return each.id == name; })) return found;
    }
    return {};
  }

  // A template is never checked by itself, so only the names that it looks up where it is written can be told.
  void visit_template(const expand::Definition& macro) {
    using enum syntax::TokenKind;
    const llvm::ArrayRef<syntax::Token> tokens = macro.tokens.tokens;
    declare::Entity left;
    for (const uint32_t at : llvm::seq(macro.template_tokens.first, macro.template_tokens.end)) {
      if (tokens[at].kind == colon_colon) continue;
      const declare::Entity prefix = std::exchange(left, {});
      const syntax::TokenKind before = tokens[at - 1].kind;
      const syntax::TokenKind after = at + 1 < tokens.size() ? tokens[at + 1].kind : end_of_file;
      if (tokens[at].kind != name || before == dollar || before == dot || before == kw_let || after == colon) continue;
      const Ident word{static_cast<NameId>(tokens[at].value), tokens[at].span};
      if (before == colon_colon) {
        if (prefix.kind == declare::Entity::Kind::type) add_member(word, prefix.type);
      } else if (after == bang || before == hash) {
        add(word, macro_in(live_.module_of(tree_.file), word.id));
      } else {
        left = add_global(word, after == colon_colon);
      }
    }
  }

  void visit_macros() {
    for (const auto [index, macro] : llvm::enumerate(live_.reading(tree_.file).macros)) {
      if (!macro.name.present()) continue;
      if (is_wanted_(macro.name.span)) add_declaration(macro.name, Symbol::of(Kind::macro, tree_.file, index));
      if (macro.is_sound && is_wanted_(braces_of(macro))) visit_template(macro);
    }
    for (const syntax::Invocation& invocation : tree_.expansions.invocations) {
      if (!invocation.declaration.valid() || !is_wanted_(invocation.name)) continue;
      const Symbol macro = find_macro(program_.sources.file_id_of(invocation.declaration),
                                      [&](Ident name) { return name.span == invocation.declaration; });
      if (!macro) continue;
      const Span first = word_at(program_.sources[tree_.file], invocation.name.begin);
      const Span last = word_at(program_.sources[tree_.file], invocation.name.end);
      if (first != last) found_.all.push_back({first, Symbol::of(Kind::module, live_.module_of(macro.id<FileId>()))});
      found_.all.push_back({last, macro});
    }
  }

  // ---- The walk ----

  // False if it has dealt with the node's children too.
  bool visit_names(NodeId node, NodeId parent) {
    const bool is_label =
        parent != NodeId::none && (tree_.is<syntax::Case>(parent) || tree_.is<syntax::PayloadLabel>(parent));
    if (is_label && add_label(node)) return false;
    switch (tree_.kind(node)) {
      case NodeKind::Path:
        visit_path(node, is_type_position(tree_, parent, node) ? declare::PathUse::type : declare::PathUse::value);
        break;
      case NodeKind::SelfValue: add_local({NameId::self, tree_.span(node)}); break;
      case NodeKind::Member: add_noted(tree_.as<syntax::Member>(node).name); break;
      case NodeKind::DotName: {
        const Ident name = tree_.as<syntax::DotName>(node).name;
        add_member(name, subject(Of::dot_name, name.span));
        break;
      }
      case NodeKind::Named: visit_named(tree_.as<syntax::Named>(node).name, parent); break;
      case NodeKind::Binding: add_local(tree_.as<syntax::Binding>(node).name); break;
      case NodeKind::Param: {
        const Ident name = tree_.as<syntax::Param>(node).name;
        if (tree_.is<syntax::Closure>(parent)) add_local(name);
        if (map_.symbol_at(parent)) add_parameter(name, setting_.function).is_declaration = true;
        break;
      }
      case NodeKind::Assign: assigned_end_ = tree_.span(tree_.as<syntax::Assign>(node).place).end; break;
      case NodeKind::While:
      case NodeKind::Loop:
      case NodeKind::For: add_jump(label_of(node)); break;
      case NodeKind::Break: add_jump(tree_.as<syntax::Break>(node).label); break;
      case NodeKind::Continue: add_jump(tree_.as<syntax::Continue>(node).label); break;
      case NodeKind::EnumVariant: declare_member(tree_.as<syntax::EnumVariant>(node).name); break;
      case NodeKind::Tie:
        if (const auto tie = tree_.as<syntax::Tie>(node);
            tie.form == syntax::TieForm::named && setting_.nominal != declare::NominalId::none) {
          add_tie(tie.name, program_.nominals[setting_.nominal].self_type, true);
        }
        break;
      case NodeKind::TiePath: visit_tie_path(node, parent); return false;
      case NodeKind::Import: visit_import(tree_.as<syntax::Import>(node)); return false;
      default: visit_declaration(node);
    }
    return true;
  }

  // A macro's items have the span of its name, and are wanted if any of its invocation is.
  bool is_wanted(NodeId node) const {
    Span span = tree_.span(node);
    const auto& invocations = tree_.expansions.invocations;
    const auto next =
        llvm::partition_point(invocations, [&](const auto& each) { return each.whole.begin <= span.begin; });
    if (next != invocations.begin()) {
      const Span last = std::prev(next)->whole;
      if (span.begin < last.end) span = {last.begin, std::max(span.end, last.end)};
    }
    return is_wanted_(span);
  }

  void visit(NodeId node, NodeId parent) {
    const NodeKind kind = tree_.kind(node);
    const bool is_function = kind == NodeKind::Function || kind == NodeKind::Constructor;
    if ((is_function || kind == NodeKind::Import || is_item(kind)) && !is_wanted(node)) return;
    // The name of a variant is among those of its union, and its fields are not.
    if (kind == NodeKind::UnionVariant) declare_member(tree_.as<syntax::UnionVariant>(node).name);

    const Setting around = setting_;
    const llvm::SaveAndRestore setting(setting_, map_.inside(node, around));
    std::unique_ptr<OpenBody> own;
    if (is_function ||
        (setting_.initializer != around.initializer && setting_.initializer != declare::InitializerId::none)) {
      own = std::make_unique<OpenBody>(program_, setting_, node);
      found_.errors += own->examined.errors;
    }
    const llvm::SaveAndRestore body(body_, own ? own.get() : body_);
    const llvm::SaveAndRestore switched(switched_,
                                        kind == NodeKind::Switch ? subject(Of::switch_, tree_.span(node)) : switched_);
    path_.push_back(node);
    if (visit_names(node, parent)) {
      for (const NodeId child : children_of(tree_, node)) visit(child, node);
    }
    path_.pop_back();
  }

  const LiveProgram& live_;
  const declare::Program& program_;
  const syntax::Tree& tree_;
  const FileMap map_;
  llvm::function_ref<bool(Span)> is_wanted_;

  Setting setting_;
  llvm::SmallVector<NodeId, 32> path_;
  OpenBody* body_ = nullptr;
  TypeId switched_ = TypeId::none;
  uint32_t assigned_end_ = 0;  // of the place of the last assignment
  Occurrences found_;
  Occurrence discarded_;
};

}  // namespace

Occurrences find_occurrences(const LiveProgram& live, FileId file, llvm::function_ref<bool(Span)> is_wanted) {
  return Walker(live, file, is_wanted).run();
}

}  // namespace dz::ide
