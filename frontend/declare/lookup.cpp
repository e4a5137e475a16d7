// Looks up a bare name, level by level, and a name in another module.
#include "frontend/declare/lookup.h"

#include "frontend/base/nearest.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/habits.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"
#include "frontend/declare/visible.h"

namespace dz::declare {
namespace {

// Present but an error when the name is bound to something that was reported.
using Found = std::optional<Entity>;

Entity type_entity(TypeId type) { return {Entity::Kind::type, no_index, type}; }

bool suits(const Entity& entity, NameUse use) {
  using enum Entity::Kind;
  if (entity.kind == module) return use == NameUse::prefix;
  if (use == NameUse::value) return true;
  return entity.kind != function && entity.kind != constant && entity.kind != static_;
}

Found in_scopes(const Program& program, ScopeId from, syntax::Ident name, NameUse use, const Site* site) {
  const Scope& start = scope_of(program, from);
  if (name.id == NameId::Self) {
    if (start.impl != ImplId::none) return type_entity(program.impls[start.impl].target);
    return start.self_type == TypeId::none ? Found() : type_entity(start.self_type);
  }
  bool sees_generics = true;
  for (ScopeId id = from; id != ScopeId::none; id = scope_of(program, id).parent) {
    const Scope& scope = scope_of(program, id);
    sees_generics &= !scope.hides_outer;
    if (scope.has_items) {
      const auto item = program.tables->block_items.find({id, name.id});
      if (item != program.tables->block_items.end() && suits(item->second.entity, use)) return item->second.entity;
    }
    if (!sees_generics) continue;
    for (const GenericId generic : llvm::ArrayRef(scope.generics).take_back(scope.own_generics)) {
      if (program.generics[generic].name == name.id) return type_entity(program.types.parameter(generic));
    }
  }
  const TypeId associated = project_self(program, start, name, site);
  return associated == TypeId::none ? Found() : type_entity(associated);
}

// The constants and functions of the enclosing type.
Found in_own_type(const Program& program, ScopeId from, NameId name) {
  const Scope& scope = scope_of(program, from);
  const TypeId self = scope.impl != ImplId::none ? program.impls[scope.impl].target : scope.self_type;
  if (self == TypeId::none) return {};
  const Member member = find_member(program, self, name);
  const bool is_function = member.kind == Member::Kind::function;
  if ((!is_function && member.kind != Member::Kind::constant) || !can_access(program, from, member)) return {};
  return Entity{is_function ? Entity::Kind::function : Entity::Kind::constant, member.index, member.owner,
                program.types[self].nominal()};
}

// Levels 2 to 4, then dependency keys.
Found in_module(const Program& program, const Scope& scope, NameId name, NameUse use) {
  const ModuleTable& module = program.tables->modules[scope.module];
  if (const auto item = module.items.find(name); item != module.items.end() && suits(item->second.entity, use)) {
    return item->second.entity;
  }
  const Import* import = program.tables->files[scope.file].imports.lookup(name);
  if (import != nullptr && (import->entity || !import->is_macro) && suits(import->entity, use)) {
    import->use.mark();
    return import->entity;
  }
  if (const auto chosen = module.chosen.find(name); chosen != module.chosen.end() && suits(chosen->second, use)) {
    return chosen->second;
  }
  if (use != NameUse::prefix) return {};
  if (const auto listed = module.namespaces.find(name); listed != module.namespaces.end()) {
    program.tables->files[scope.file].dependency_uses[listed->second.dependency].mark();
    return Entity{Entity::Kind::module, index_of(listed->second.table)};
  }
  const ModuleId dependency = use_dependency(program, scope, name);
  return dependency == ModuleId::none ? Found() : Entity{Entity::Kind::module, index_of(dependency)};
}

Found built_in(const Program& program, NameId name) {
  if (const TypeId primitive = primitive_named(name); primitive != TypeId::none) return type_entity(primitive);
  for (const NominalId id : {program.lang.error, program.lang.source_location}) {
    if (id != NominalId::none && program.nominals[id].name == name) return type_entity(program.nominals[id].self_type);
  }
  return {};
}

void report_ambiguous(const Site& site, syntax::Ident name, const DependencyInput& first,
                      const DependencyInput& second) {
  const llvm::StringRef text = site.program.names[name.id];
  site.diagnostics
      .error(Code::AmbiguousName, name.span, "`{0}` is exported by both `{1}` and `{2}`", text, first.key, second.key)
      .help(llvm::formatv("write `{1}::{0}` or `{2}::{0}`, import one of them, or choose one under `[names]`", text,
                          first.key, second.key));
}

Found in_opened(const Program& program, const Scope& from, syntax::Ident name, NameUse use, const Site* site) {
  const DependencyInput* source = nullptr;
  Found found;
  Found yielding;
  for (const auto& [index, dependency] : llvm::enumerate(program.input.modules[from.module].dependencies)) {
    if (!dependency.open || dependency.module == ModuleId::none) continue;
    const auto& items = program.tables->modules[dependency.module].items;
    const auto item = items.find(name.id);
    if (item == items.end() || !item->second.is_public || !suits(item->second.entity, use)) continue;
    // `Error` is declared in `std` but belongs to the language, so another module's hides it.
    if (dependency.module == ModuleId::std && built_in(program, name.id)) continue;
    if (item->second.yields) {
      yielding = item->second.entity;
      continue;
    }
    program.tables->files[from.file].dependency_uses[index].mark();
    // Headers may reach one type by several routes.
    const bool is_same_type = found && found->kind == Entity::Kind::type && item->second.entity.kind == found->kind &&
                              found->type == item->second.entity.type;
    if (source != nullptr && source->module != dependency.module && !is_same_type && site != nullptr) {
      report_ambiguous(*site, name, *source, dependency);
      return Entity{};
    }
    source = &dependency;
    found = item->second.entity;
  }
  return found ? found : yielding;
}

// A type's own members hide module names in its methods and constructors. Elsewhere in its body they come last.
bool members_come_first(const Program& program, const Scope& scope) {
  const Function* function = scope.function == FunctionId::none ? nullptr : &program.functions[scope.function];
  return function != nullptr && (function->has_receiver || function->is_constructor);
}

// The namespace directly inside `table` that has the name: the first in the alphabet, or empty if there is none.
llvm::StringRef namespace_with(const Program& program, const ModuleTable& table, NameId name) {
  llvm::StringRef first;
  for (const auto& [key, item] : table.items) {
    if (item.entity.kind != Entity::Kind::module) continue;
    const bool has_it = program.tables->modules[item.entity.module()].items.contains(name);
    if (has_it && (first.empty() || program.names[key] < first)) first = program.names[key];
  }
  return first;
}

Entity find_imported(const Site& site, ModuleId module, syntax::Ident name, Code missing) {
  const Program& program = site.program;
  const ModuleTable& table = program.tables->modules[module];
  if (const Item item = table.items.lookup(name.id); item.entity) return item.entity;
  Diagnostic& error =
      site.diagnostics.error(missing, name.span, "`{0}` has no item `{1}`", table.imported_as, program.names[name.id]);
  if (explain_left_out(error, program, module, name.id) || !worth_suggesting(site.diagnostics)) return {};
  if (const llvm::StringRef inner = namespace_with(program, table, name.id); !inner.empty()) {
    error.help(("it is in the namespace `" + inner + "`: write `" + inner + "::` before it").str());
  } else {
    suggest_nearest(error, program.names, name, llvm::to_vector(table.items.keys()));
  }
  return {};
}

Found find(const Program& program, ScopeId from, syntax::Ident name, NameUse use, const Site* site);

// What is in scope at the invocation counts only if the expansion put it there.
Found find_alias(const Program& program, ScopeId from, const syntax::Alias& alias, Span span, NameUse use,
                 const Site* site) {
  const syntax::Ident name{alias.plain, span};
  const Scope& scope = scope_of(program, from);
  if (const Found found = alias.is_declared ? find(program, from, name, use, site) : Found()) return found;
  Found member;
  if (alias.sees_members) {
    const TypeId associated = project_self(program, scope, name, site);
    if (associated != TypeId::none) return type_entity(associated);
    if (use == NameUse::value) member = in_own_type(program, from, name.id);
  }
  if (member && members_come_first(program, scope)) return member;
  const Found at_home = find(program, program.tables->files[alias.home].scope, name, use, site);
  return at_home ? at_home : member;
}

Found find(const Program& program, ScopeId from, syntax::Ident name, NameUse use, const Site* site) {
  const Scope& scope = scope_of(program, from);
  if (const syntax::Alias* alias = program.trees[scope.file].expansions.alias(name.id)) {
    return find_alias(program, from, *alias, name.span, use, site);
  }
  if (const Found found = in_scopes(program, from, name, use, site)) return found;
  if (use == NameUse::value && members_come_first(program, scope)) {
    if (const Found found = in_own_type(program, from, name.id)) return found;
  }
  if (const Found found = in_module(program, scope, name.id, use)) return found;
  if (const Found found = in_opened(program, scope, name, use, site)) return found;
  if (const Found found = built_in(program, name.id)) return found;
  return use == NameUse::value ? in_own_type(program, from, name.id) : Found();
}

void add_exports(const ModuleTable& module, llvm::SmallVectorImpl<NameId>& names) {
  for (const auto& [name, item] : module.items) {
    if (item.is_public) names.push_back(name);
  }
}

// Says so if the name exists but is out of reach from here.
bool explain_out_of_reach(Diagnostic& error, const Program& program, const Scope& scope, NameId name) {
  const llvm::StringRef text = program.names[name];
  for (const Scope* outer = &scope; outer->parent != ScopeId::none; outer = &scope_of(program, outer->parent)) {
    if (llvm::none_of(outer->generics, [&](GenericId id) { return program.generics[id].name == name; })) continue;
    error.note("an item declared in a block cannot use the type parameters of the function around it");
    return true;
  }
  bool lists_std = scope.module == ModuleId::std;
  for (const DependencyInput& dependency : program.input.modules[scope.module].dependencies) {
    if (dependency.module == ModuleId::none) continue;
    lists_std |= dependency.module == ModuleId::std;
    if (dependency.key == text) {
      error.note(llvm::formatv("`{0}` is a dependency; name one of its items, as `{0}::name`", text));
      return true;
    }
    const Item item = program.tables->modules[dependency.module].items.lookup(name);
    if (!item.entity && dependency.open && explain_left_out(error, program, dependency.module, name)) return true;
    if (!item.entity || (!item.is_public && dependency.module == ModuleId::std)) continue;
    if (item.is_public) {
      error.help(llvm::formatv("write `{0}::{1}`, or add `import {0}::{{ {1} }`", dependency.key, text));
    } else {
      error.also(item.span, llvm::formatv("`{0}` declares it, but not `pub`", dependency.key));
    }
    return true;
  }
  if (lists_std || (text != "std" && !program.tables->modules[ModuleId::std].items.lookup(name).is_public))
    return false;
  error.help("add `std = { open = true }` under `[dependencies]` in dazzle.toml");
  return true;
}

// Says so if the name is a variant or a field, which needs something before it.
bool explain_member(Diagnostic& error, const Program& program, const Scope& scope, syntax::Ident name) {
  const llvm::StringRef text = program.names[name.id];
  if (scope.self_type != TypeId::none && find_member(program, scope.self_type, name.id).kind == Member::Kind::field) {
    error.help(llvm::formatv(
        "`{0}` is a field, and only a constructor or a method with `&self` or `&mut self` has those in scope", text));
    return true;
  }
  for (const Nominal& nominal : program.nominals) {
    if (nominal.module != scope.module || nominal.parent_union != NominalId::none) continue;
    if (find_member(program, nominal.self_type, name.id).kind != Member::Kind::variant) continue;
    const std::string path = llvm::formatv("{0}::{1}", program.names[nominal.name], text);
    error.help(llvm::formatv("a variant is written `{0}`, or `.{1}` where its type is known", path, text))
        .suggest({"name its type", false, {{name.span, path}}});
    return true;
  }
  return false;
}

bool is_called(const Program& program, syntax::Ident name) {
  const SourceFile& file = program.sources.file_of(name.span);
  return file.text().substr(name.span.end - file.base()).starts_with('(');
}

void report_unknown_name(const Site& site, syntax::Ident name, NameUse use, llvm::ArrayRef<NameId> locals) {
  const Program& program = site.program;
  const Scope& scope = scope_of(program, site.scope);
  if (name.id == NameId::Self) {
    site.diagnostics.error(Code::UnknownName, name.span, "`Self` means nothing outside a type, a trait or an `impl`");
    return;
  }
  if (program.tables->modules[scope.module].has_syntax_errors) return;
  if (scope.impl != ImplId::none && program.impls[scope.impl].trait == TypeId::error && program.tables->impls_indexed &&
      program.tables->associated_names.contains(name.id)) {
    return;  // it may be an associated type of the trait that was reported
  }
  const char* what = use == NameUse::value ? "" : use == NameUse::type ? "a type " : "a type or dependency ";
  Diagnostic& error =
      site.diagnostics.error(Code::UnknownName, name.span, "cannot find {0}`{1}` here", what, program.names[name.id]);
  if (explain_out_of_reach(error, program, scope, name.id)) return;
  if (name.id >= NameId::print && name.id <= NameId::panic) {
    error.help(llvm::formatv("it is a macro: write `{0}!(…)`", program.names[name.id]))
        .suggest({"add the `!`", is_called(program, name), {{{name.span.end, name.span.end}, "!"}}});
    return;
  }
  if (explain_foreign_name(error, site, name, /*is_in_std=*/false)) return;
  if (!worth_suggesting(site.diagnostics)) return;
  if (use == NameUse::value && explain_member(error, program, scope, name)) return;
  llvm::SmallVector<NameId> candidates = names_in_scope(program, scope, use);
  llvm::append_range(candidates, locals);
  suggest_nearest(error, program.names, name, candidates);
}

}  // namespace

llvm::SmallVector<NameId> names_in_scope(const Program& program, const Scope& scope, NameUse use) {
  const Tables& tables = *program.tables;
  llvm::SmallVector<NameId> names = llvm::to_vector(tables.modules[scope.module].items.keys());
  llvm::append_range(names, tables.files[scope.file].imports.keys());
  if (use == NameUse::prefix) llvm::append_range(names, tables.modules[scope.module].keys.keys());
  for (const GenericId generic : scope.generics) names.push_back(program.generics[generic].name);
  for (const DependencyInput& dependency : program.input.modules[scope.module].dependencies) {
    if (dependency.open && dependency.module != ModuleId::none) add_exports(tables.modules[dependency.module], names);
  }
  if (use != NameUse::value) {
    for (uint32_t id = index_of(NameId::void_); id <= index_of(NameId::cstr); ++id) {
      names.push_back(static_cast<NameId>(id));
    }
  }
  return names;
}

Entity find_lexical(const Program& program, ScopeId scope, NameId name) {
  const syntax::Alias* alias = program.trees[scope_of(program, scope).file].expansions.alias(name);
  if (alias != nullptr && alias->is_declared) name = alias->plain;
  return in_scopes(program, scope, {name, {}}, NameUse::value, nullptr).value_or(Entity{});
}

Entity find_name(const Program& program, ScopeId scope, NameId name) {
  return find(program, scope, {name, {}}, NameUse::value, nullptr).value_or(Entity{});
}

Entity find_prefix(const Program& program, ScopeId scope, NameId name) {
  return find(program, scope, {name, {}}, NameUse::prefix, nullptr).value_or(Entity{});
}

Entity resolve_name(const Site& site, syntax::Ident name, NameUse use, llvm::ArrayRef<NameId> locals) {
  Found found = find(site.program, site.scope, name, use, &site);
  // The caller can then say what the name is instead.
  if (!found && use != NameUse::value) found = find(site.program, site.scope, name, NameUse::value, &site);
  if (found) return *found;
  if (const syntax::Alias* alias = site.tree().expansions.alias(name.id)) {
    const Site home{site.program, site.program.tables->files[alias->home].scope, site.diagnostics};
    report_unknown_name(home, {alias->plain, name.span}, use, {});
  } else {
    report_unknown_name(site, name, use, locals);
  }
  return {};
}

void use_template_words(const Program& program, FileId file) {
  for (const NameId word : program.trees[file].expansions.template_words) {
    for (const NameUse use : {NameUse::value, NameUse::prefix}) {
      find(program, program.tables->files[file].scope, {word, {}}, use, nullptr);
    }
  }
}

ModuleId use_dependency(const Program& program, const Scope& from, NameId key) {
  const ModuleTable& table = program.tables->modules[from.module];
  const auto index = table.keys.find(key);
  if (index == table.keys.end()) return ModuleId::none;
  program.tables->files[from.file].dependency_uses[index->second].mark();
  return program.input.modules[from.module].dependencies[index->second].module;
}

Entity find_export(const Site& site, ModuleId module, syntax::Ident name, Code missing, bool is_prefix) {
  const Program& program = site.program;
  const ModuleTable& table = program.tables->modules[module];
  if (!table.imported_as.empty()) return find_imported(site, module, name, missing);
  const ModuleInput& input = program.input.modules[module];
  const Item item = table.items.lookup(name.id);
  const auto key = table.keys.find(name.id);
  const DependencyInput* inner = key == table.keys.end() ? nullptr : &input.dependencies[key->second];

  const bool item_wins = item.is_public && (!is_prefix || suits(item.entity, NameUse::prefix));
  if (!item_wins && inner != nullptr && inner->is_public) return {Entity::Kind::module, index_of(inner->module)};
  if (item.is_public) return item.entity;

  const llvm::StringRef text = program.names[name.id];
  if (item.entity) {
    site.diagnostics.error(Code::HiddenItem, name.span, "`{0}` is not visible outside `{1}`", text, input.name)
        .also(item.span, "declared here, without `pub`");
  } else if (inner != nullptr) {
    site.diagnostics.error(Code::HiddenItem, name.span, "`{0}` is a private dependency of `{1}`", text, input.name)
        .also(inner->span, "listed here, without `pub = true`");
  } else if (!table.has_syntax_errors) {
    Diagnostic& error = site.diagnostics.error(missing, name.span, "`{0}` has no item `{1}`", input.name, text);
    if (module == ModuleId::std && explain_foreign_name(error, site, name, /*is_in_std=*/true)) return {};
    llvm::SmallVector<NameId> candidates;
    if (worth_suggesting(site.diagnostics)) add_exports(table, candidates);
    suggest_nearest(error, program.names, name, candidates);
  }
  return {};
}

void suggest_nearest(Diagnostic& diagnostic, const Names& names, syntax::Ident written,
                     llvm::ArrayRef<NameId> candidates) {
  Nearest nearest(names[written.id]);
  for (const NameId candidate : candidates) {
    if (candidate != NameId::none) nearest.offer(names[candidate]);
  }
  nearest.suggest(diagnostic, written.span);
}

std::string listed(const Names& names, llvm::ArrayRef<NameId> all) {
  std::string text;
  for (const auto [index, name] : llvm::enumerate(all)) {
    if (index != 0) text += index + 1 == all.size() ? " and " : ", ";
    text += "`" + names[name].str() + "`";
  }
  return text;
}

llvm::StringRef describe(const Program& program, const Entity& entity) {
  const Nominal* nominal = nullptr;
  switch (entity.kind) {
    case Entity::Kind::module: return "a module";
    case Entity::Kind::trait: return "a trait";
    case Entity::Kind::function: return "a function";
    case Entity::Kind::constant: return "a constant";
    case Entity::Kind::static_: return "a static";
    case Entity::Kind::variant: return "a variant";
    case Entity::Kind::alias: return "a type alias";
    case Entity::Kind::error:
    case Entity::Kind::other_member: return "a member";
    case Entity::Kind::generic_type: nominal = &program.nominals[entity.nominal()]; break;
    case Entity::Kind::type: nominal = nominal_of(program, entity.type); break;
  }
  if (nominal == nullptr) return program.types[entity.type].kind == TypeKind::parameter ? "a type parameter" : "a type";
  if (nominal->kind == Nominal::Kind::struct_) return "a struct";
  return nominal->kind == Nominal::Kind::union_ ? "a union" : "an enum";
}

}  // namespace dz::declare
