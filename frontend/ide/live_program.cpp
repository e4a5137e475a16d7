#include "frontend/ide/live_program.h"

#include "frontend/declare/relocate.h"
#include "frontend/expand/placing.h"

namespace dz::ide {
namespace {

bool has_derives(const expand::PreparedFile& file) {
  return llvm::any_of(file.pending, [&](const auto& each) { return !file.tree.is<syntax::MacroCall>(each.node); });
}

// `has_errors` of its tree is set only by errors that may have cost it a declaration.
expand::PreparedFile prepare(FileId file, const expand::Surroundings& around, Reading& reading) {
  const SourceFile& source = around.sources[file];
  Diagnostics found;
  syntax::ParsedFile parsed = syntax::parse_with_tokens(around.sources, file, around.names, found);
  parsed.tree.has_errors = damages_declarations(parsed.tree, source, found.all());
  expand::PreparedFile prepared = expand::prepare(std::move(parsed), around, found);
  reading.diagnostics = found.all();
  reading.module_macros = prepared.module_macros.size();
  reading.macros = std::move(prepared.module_macros);
  for (const expand::BlockMacro& macro : prepared.block_macros) reading.macros.push_back(macro.definition);
  reading.imports = prepared.imports;
  reading.may_hide_macros = prepared.has_syntax_errors && source.text().contains("macro");
  reading.names_macros =
      !reading.imports.empty() || !reading.macros.empty() ||
      llvm::any_of(prepared.pending, [&](const auto& each) { return prepared.tree.is<syntax::MacroCall>(each.node); });
  return prepared;
}

syntax::Tree expand_file(expand::PreparedFile prepared, const expand::MacroTable& table,
                         const expand::Surroundings& around, Reading& reading) {
  const bool was_damaged = prepared.tree.has_errors;
  const bool derives = has_derives(prepared);  // which is left undone after any error
  Diagnostics found;
  syntax::Tree tree = expand::expand(std::move(prepared), table, around, found);
  tree.has_errors = was_damaged || (derives && found.has_errors()) ||
                    damages_declarations(tree, around.sources[tree.file], found.all());
  llvm::append_range(reading.diagnostics, found.all());
  return tree;
}

template <class Id, class T>
void sort_by_file(const Store<Id, T>& declarations, std::vector<Id> Contents::* list, Store<FileId, Contents>& files) {
  for (const Id id : declarations.ids()) {
    if (declarations[id].node != syntax::NodeId::none) (files[declarations[id].file].*list).push_back(id);
  }
}

}  // namespace

LiveProgram::LiveProgram(Sources sources, ProgramInput input, Host host)
    : sources_(std::move(sources)),
      input_(std::move(input)),
      host_(std::move(host)),
      around_(sources_, input_, names_),
      trees_(sources_.size()),
      readings_(sources_.size()) {
  for (const ModuleInput& module : input_.modules) llvm::append_range(files_, module.files);
  std::vector<Change::Version> versions;
  versions.reserve(files_.size());
  for (const FileId file : files_) versions.push_back({file});
  read(versions);
  declare();
}

void LiveProgram::exchange(Change::Version& version) {
  std::swap(trees_[version.file], version.tree);
  std::swap(readings_[version.file], version.reading);
}

// Leaves the trees and readings that the files had in `versions`.
void LiveProgram::read(llvm::MutableArrayRef<Change::Version> versions) {
  std::vector<expand::PreparedFile> prepared(versions.size());
  host_.for_each(versions.size(), [&](size_t i) {
    exchange(versions[i]);
    prepared[i] = prepare(versions[i].file, around_, readings_[versions[i].file]);
  });

  expand::MacroTable table(around_);
  Diagnostics duplicates;
  for (const FileId file : files_) {
    const Reading& reading = readings_[file];
    if (reading.may_hide_macros) table.note_syntax_errors();
    if (reading.macros.empty()) continue;
    table.add_file(file, llvm::ArrayRef(reading.macros).take_front(reading.module_macros), reading.imports, duplicates);
  }
  macro_diagnostics_ = duplicates.all();

  host_.for_each(versions.size(), [&](size_t i) {
    const FileId file = versions[i].file;
    trees_[file] = expand_file(std::move(prepared[i]), table, around_, readings_[file]);
  });
}

void LiveProgram::declare() {
  auto program = std::make_unique<declare::Program>(sources_, input_, names_, trees_);
  Diagnostics found;
  const bool is_usable = declare::declare(*program, found);
  declared_ = {nullptr, found.all(), Store<FileId, Contents>(sources_.size())};
  if (!is_usable) return;

  Store<FileId, Contents>& files = declared_.contents;
  sort_by_file(program->functions, &Contents::functions, files);
  sort_by_file(program->initializers, &Contents::initializers, files);
  sort_by_file(program->nominals, &Contents::nominals, files);
  sort_by_file(program->traits, &Contents::traits, files);
  sort_by_file(program->impls, &Contents::impls, files);
  sort_by_file(program->constants, &Contents::constants, files);
  sort_by_file(program->statics, &Contents::statics, files);
  sort_by_file(program->aliases, &Contents::aliases, files);
  for (const FileId file : files_) files[file].uses = uses_of(*program, file);
  declared_.program = std::move(program);
}

void LiveProgram::relocate(FileId file, const LocalEdit& edit, const Shift& shift) {
  declare::relocate(*declared_.program, {file, [&](Span span) { return shift(span); },
                                         [&](syntax::NodeId node) { return edit.nodes[node]; },
                                         [&](NameId name) { return edit.aliases.lookup_or(name, name); }});
  shift.apply(declared_.diagnostics);
  if (readings_[file].module_macros == 0) return;
  for (const FileId other : files_) {
    shift.apply(readings_[other].diagnostics);
    for (syntax::Invocation& each : trees_[other].expansions.invocations) each.declaration = shift(each.declaration);
  }
}

void LiveProgram::read_users_of_macros(Change& change) {
  const auto offers_macros = [](const Reading& reading) {
    return reading.module_macros != 0 || reading.may_hide_macros;
  };
  llvm::DenseSet<FileId> edited;
  bool may_differ = false;
  for (const Change::Version& version : change.versions) {
    edited.insert(version.file);
    may_differ |= offers_macros(version.reading) || offers_macros(readings_[version.file]);
  }
  if (!may_differ) return;
  for (const FileId file : files_) {
    if (readings_[file].names_macros && !edited.contains(file)) change.versions.push_back({file});
  }
  read(llvm::MutableArrayRef(change.versions).drop_front(edited.size()));
}

Change LiveProgram::apply(std::vector<NewText> texts) {
  ++changes_;
  Change change;
  for (NewText& text : texts) {
    Change::Version& version =
        change.versions.emplace_back(text.file, sources_.new_version(text.file, std::move(text.bytes)));
    version.shift = Shift(sources_[text.file], *version.text);
    sources_.exchange(text.file, version.text);
  }
  change.macro_diagnostics = std::move(macro_diagnostics_);
  read(change.versions);

  if (change.versions.size() == 1 && is_declared()) {
    const Change::Version& version = change.versions.front();
    change.local = match_trees(version.tree, trees_[version.file], version.shift);
    if (change.local) {
      relocate(version.file, *change.local, version.shift);
      return change;
    }
  }
  read_users_of_macros(change);
  change.declarations = std::move(declared_);
  declare();
  return change;
}

void LiveProgram::undo(Change change) {
  for (Change::Version& version : change.versions) {
    if (version.text) sources_.exchange(version.file, version.text);
    exchange(version);
  }
  macro_diagnostics_ = std::move(change.macro_diagnostics);
  if (change.local) {
    const Change::Version& undone = change.versions.front();
    relocate(undone.file, change.local->reversed(undone.tree), undone.shift.reversed());
  } else {
    declared_ = std::move(change.declarations);
  }
}

bool LiveProgram::is_worn() const {
  constexpr size_t most_changes = 5000;
  return changes_ > most_changes || sources_.total_bytes() > Sources::max_total_bytes / 2;
}

}  // namespace dz::ide
