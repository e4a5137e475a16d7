// What a module sees of other modules: dependency keys, `[names]` and `import`, and which of them go unused.
#include "frontend/declare/declarer.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

// Dependencies come before their dependents, so their tables are ready.
void enter_dependencies(Declarer& declarer, ModuleId module) {
  const ModuleInput& input = declarer.program.input.modules[module];
  ModuleTable& table = declarer.tables.modules[module];

  table.exported.resize(declarer.program.input.modules.size());
  table.exported.set(index_of(ModuleId::std)).set(index_of(module));
  table.nameable = table.exported;
  for (const auto& [index, dependency] : llvm::enumerate(input.dependencies)) {
    if (dependency.module == ModuleId::none) continue;
    table.keys.try_emplace(declarer.program.names.intern(dependency.key), index);
    const llvm::BitVector& reached = declarer.tables.modules[dependency.module].exported;
    table.nameable |= reached;
    if (dependency.is_public) table.exported |= reached;
  }
  for (const FileId file : input.files) {
    std::vector<UseMark>& uses = declarer.tables.files[file].dependency_uses;
    uses = std::vector<UseMark>(input.dependencies.size());
    for (const uint32_t index : declarer.program.trees[file].dependencies_used_by_flags) uses[index].mark();
  }
}

// Reports DZ0303.
ModuleId require_dependency(const Site& site, syntax::Ident key) {
  const Program& program = site.program;
  const ModuleId from = scope_of(program, site.scope).module;
  const ModuleId module = use_dependency(program, scope_of(program, site.scope), key.id);
  if (module != ModuleId::none) return module;
  Diagnostic& error = site.diagnostics.error(Code::UnknownDependency, key.span, "`{0}` is not a dependency of `{1}`",
                                             program.names[key.id], program.input.modules[from].name);
  suggest_nearest(error, program.names, key, llvm::to_vector(program.tables->modules[from].keys.keys()));
  if (error.helps.empty()) error.help("list it under `[dependencies]` in dazzle.toml");
  return ModuleId::none;
}

void choose_names(Declarer& declarer, ModuleId module) {
  const ModuleInput& input = declarer.program.input.modules[module];
  if (input.files.empty()) return;
  const Site site = declarer.site(declarer.tables.files[input.files.front()].scope);
  Names& names = declarer.program.names;
  for (const NameChoiceInput& choice : input.names) {
    const syntax::Ident name{names.intern(choice.name), choice.name_span};
    const ModuleId source = require_dependency(site, {names.intern(choice.key), choice.key_span});
    declarer.tables.modules[module].chosen[name.id] =
        source == ModuleId::none ? Entity{} : find_export(site, source, name, Code::UnknownName, false);
  }
}

ModuleId resolve_module_path(const Site& site, syntax::NodeId node) {
  const auto path = site.tree().try_as<syntax::Path>(node);
  if (!path) return ModuleId::none;
  const llvm::ArrayRef<syntax::PathSegment> segments = site.tree()[path->segments];
  ModuleId module = require_dependency(site, segments.front().name);
  for (const syntax::PathSegment& segment : segments.drop_front()) {
    if (module == ModuleId::none) break;
    const Entity inner = find_export(site, module, segment.name, Code::UnknownMember, true);
    if (inner && inner.kind != Entity::Kind::module) {
      site.diagnostics
          .error(Code::UnknownDependency, segment.name.span, "`{0}` is {1}, not a public dependency",
                 site.program.names[segment.name.id], describe(site.program, inner))
          .help("an import's path names a module; list the items that you want after it, in braces");
    }
    module = inner.kind == Entity::Kind::module ? inner.module() : ModuleId::none;
  }
  return module;
}

void add_import(Declarer& declarer, FileId file, syntax::Ident name, const Entity& entity) {
  if (!name.present()) return;
  const auto [entry, is_new] = declarer.tables.files[file].imports.try_emplace(name.id);
  if (!is_new) {
    declarer.diagnostics
        .error(Code::DuplicateImport, name.span, "`{0}` is imported twice in this file", declarer.text(name.id))
        .also(entry->second->name.span, "first imported here")
        .help("remove one of them, or write that one with its path where it is used");
    return;
  }
  Import& import = declarer.tables.imports.emplace_back();
  import.name = name;
  import.entity = entity;
  const syntax::Expansions& expansions = declarer.program.trees[file].expansions;
  import.is_macro = llvm::is_contained(expansions.imported_macros, name.id);
  if (llvm::is_contained(expansions.used_imports, name.id)) import.use.mark();
  entry->second = &import;
}

void resolve_file_imports(Declarer& declarer, FileId file) {
  const syntax::Tree& tree = declarer.program.trees[file];
  const Site site = declarer.site(declarer.tables.files[file].scope);
  for (const syntax::NodeId item : tree[tree.items]) {
    const auto import = tree.try_as<syntax::Import>(item);
    if (!import) continue;
    const ModuleId module = resolve_module_path(site, import->path);
    const bool found = module != ModuleId::none;
    if (import->alias != syntax::NodeId::none) {
      add_import(declarer, file, sole_name(tree, import->alias),
                 found ? Entity{Entity::Kind::module, index_of(module)} : Entity{});
    }
    for (const syntax::Ident& name : tree[import->names]) {
      const bool is_only_macro = found && llvm::is_contained(tree.expansions.imported_macros, name.id) &&
                                 !declarer.tables.modules[module].items.lookup(name.id).is_public;
      add_import(declarer, file, name,
                 found && !is_only_macro ? find_export(site, module, name, Code::UnknownMember, false) : Entity{});
    }
  }
}

void report_unused_dependencies(const Program& program, ModuleId module, Diagnostics& diagnostics) {
  const ModuleInput& input = program.input.modules[module];
  for (const auto& [index, dependency] : llvm::enumerate(input.dependencies)) {
    const auto uses_it = [&](FileId file) { return program.tables->files[file].dependency_uses[index].used(); };
    if (llvm::any_of(input.files, uses_it) || dependency.is_public || dependency.used_by_manifest) continue;
    if (dependency.module == ModuleId::std || dependency.module == ModuleId::none) continue;
    diagnostics.warning(Code::UnusedDependency, dependency.span, "nothing uses the dependency `{0}`", dependency.key)
        .help("remove it from `[dependencies]`");
  }
}

// Those of the dependencies, then of the imports as written.
std::vector<const UseMark*> marks_of(const Program& program, FileId file) {
  const FileTable& table = program.tables->files[file];
  auto imports = llvm::to_vector(table.imports.values());
  llvm::sort(imports, [](const Import* a, const Import* b) { return a->name.span.begin < b->name.span.begin; });
  std::vector<const UseMark*> marks;
  marks.reserve(table.dependency_uses.size() + imports.size());
  for (const UseMark& mark : table.dependency_uses) marks.push_back(&mark);
  for (const Import* import : imports) marks.push_back(&import->use);
  return marks;
}

}  // namespace

std::vector<uint8_t> uses_of(const Program& program, FileId file) {
  std::vector<uint8_t> uses;
  for (const UseMark* mark : marks_of(program, file)) uses.push_back(mark->used() ? 1 : 0);
  return uses;
}

void restore_uses(const Program& program, FileId file, llvm::ArrayRef<uint8_t> uses) {
  for (const auto [mark, used] : llvm::zip(marks_of(program, file), uses)) {
    if (used != 0) mark->mark();
  }
}

void forget_uses(const Program& program, FileId file) {
  for (const UseMark* mark : marks_of(program, file)) mark->clear();
}

void resolve_imports(Declarer& declarer) {
  for (const ModuleId module : declarer.program.input.modules.ids()) {
    enter_dependencies(declarer, module);
    choose_names(declarer, module);
    for (const FileId file : declarer.program.input.modules[module].files) {
      resolve_file_imports(declarer, file);
      use_template_words(declarer.program, file);
    }
  }
}

void report_unused(const Program& program, Diagnostics& diagnostics) {
  const Tables& tables = *program.tables;
  if (const ImplId endless = tables.endless_impl; endless != ImplId::none) {
    diagnostics.error(Code::InstanceTooDeep, program.impls[endless].span,
                      "working out an associated type of this `impl` of `{0}` never ends",
                      type_name(program, program.impls[endless].trait));
  }
  for (const Import& import : tables.imports) {
    if ((!import.entity && !import.is_macro) || import.use.used()) continue;
    diagnostics
        .warning(Code::UnusedImport, import.name.span, "`{0}` is imported but never used",
                 program.names[import.name.id])
        .help("remove it from the `import`");
  }
  for (const ModuleId module : program.input.modules.ids()) report_unused_dependencies(program, module, diagnostics);
}

}  // namespace dz::declare
