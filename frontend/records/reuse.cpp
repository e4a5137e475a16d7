#include "frontend/records/reuse.h"

#include <deque>

#include "frontend/records/directory.h"

namespace dz::records {
namespace {

// The flags that a module's `#if`s can test: its own, and those of its dependencies.
Hash hash_flags(const ProgramInput& input, ModuleId module) {
  Hash hash = 0;
  const auto add = [&](ModuleId of) {
    for (const FlagInput& flag : input.modules[of].flags) hash = combined(hash, hash_of(flag.name) + (flag.on ? 1 : 0));
    hash = combined(hash, 0);
  };
  add(module);
  for (const DependencyInput& dependency : input.modules[module].dependencies) add(dependency.module);
  return hash;
}

// Blank space may stand between the two, so this errs towards yes.
bool may_test_flags(llvm::StringRef text) {
  for (size_t at = text.find('#'); at != llvm::StringRef::npos; at = text.find('#', at + 1)) {
    if (text.substr(at + 1, 1) != "[") return true;
  }
  return false;
}

}  // namespace

Reuse::Reuse(const RecordReader& reader, const Sources& sources, const ProgramInput& input, const Host& host,
             bool may_set_aside)
    : archive(reader, sources, input, host),
      sources_(sources),
      input_(input),
      files_(sources.size()),
      may_set_aside_(may_set_aside) {
  for (const ModuleId module : input.modules.ids()) {
    const Hash flags = hash_flags(input, module);
    for (const FileId id : input.modules[module].files) {
      const SourceFile& source = sources[id];
      File& file = files_[id];
      numbered_.push_back(id);
      file.module = module;
      file.context = combined(hash_of(source.paths().in_code()), may_test_flags(source.text()) ? flags : 0);
      file.source = combined(file.context, hash_of(source.text()));
      if (archive.of(id) != nullptr && archive.of(id)->sections.source == file.source) file.state = State::current;
    }
  }
}

void Reuse::outline(const syntax::Tree& tree, const Names& names) {
  File& file = files_[tree.file];
  file.outline = outline_of(tree, sources_[tree.file], names, file.context, file.bodies);
}

void Reuse::outline_macros(const syntax::Tree& tree, const Names& names) {
  File& file = files_[tree.file];
  file.macros = outline_of_macros(tree, sources_[tree.file], names, file.context);
}

void Reuse::settle_macros() { spread(&Sections::macros, &File::macros, State::edited); }

void Reuse::settle() {
  const bool has_changed = spread(&Sections::outline, &File::outline, State::affected);
  if (has_changed || !std::ranges::equal(numbered_, archive.stored(), {}, {}, &Stored::file)) make_directory();
  if (may_set_aside_) set_aside();
}

void Reuse::read_stored_outlines() {
  if (std::exchange(has_stored_outlines_, true)) return;
  for (const FileId id : numbered_) {
    if (!is_current(id)) continue;
    files_[id].outline = Outline::read(ByteReader(archive.of(id)->sections.outline));
    files_[id].macros = Outline::read(ByteReader(archive.of(id)->sections.macros));
  }
}

void Reuse::make_directory() {
  read_stored_outlines();
  std::vector<ModuleItem> items;
  std::vector<uint32_t> homes;
  for (const auto [number, id] : llvm::enumerate(numbered_)) {
    for (const OutlineItem& item : files_[id].outline.items) items.push_back({files_[id].module, &item});
    homes.resize(items.size(), number);
  }
  new_directory_ = Directory::encode(items, homes);
}

// The reverse of `spread`: a file can depend only on the declarations whose change would affect it.
void Reuse::set_aside() {
  const auto declared_words = [&](uint32_t number) {
    return Outline::read(ByteReader(archive.of(numbered_[number])->sections.outline)).declared_words();
  };
  llvm::BitVector needed(numbered_.size());
  NameSet words = words_of_manifests(input_);
  for (const auto [number, id] : llvm::enumerate(numbered_)) {
    const File& file = files_[id];
    if (file.state != State::current) {
      llvm::append_range(words, file.outline.mentions);
      llvm::append_range(words, file.outline.declared_words());
    } else if (file.module == ModuleId::std) {  // of its words, only a macro's can mean something of the program's
      llvm::append_range(words, Outline::read(ByteReader(archive.of(id)->sections.macros)).declared_words());
    } else if (findings(id).is_always_declared) {
      llvm::append_range(words, declared_words(number));
    } else {
      continue;
    }
    needed.set(number);
  }
  Directory(directory()).follow(std::move(words), declared_words, needed);
  for (const auto [number, id] : llvm::enumerate(numbered_)) files_[id].is_set_aside = !needed.test(number);
}

bool Reuse::spread(llvm::StringRef Sections::* stored, Outline File::* outline, State state) {
  if (archive.stored().empty()) return true;
  const Outline nothing;
  std::deque<Outline> before;
  std::vector<ModuleItem> changed;
  for (const Stored& record : archive.stored()) {
    if (is_current(record.file)) continue;
    const Outline& old = before.emplace_back(Outline::read(ByteReader(record.sections.*stored)));
    add_differences(record.module, old, record.file == FileId::none ? nothing : files_[record.file].*outline, changed);
  }
  for (const FileId id : files_.ids()) {
    if (archive.of(id) == nullptr) add_differences(files_[id].module, nothing, files_[id].*outline, changed);
  }
  if (changed.empty()) return false;

  read_stored_outlines();
  std::vector<ModuleItem> all;
  for (const File& file : files_) {
    for (const OutlineItem& item : (file.*outline).items) all.push_back({file.module, &item});
  }
  const Reach reach(changed, all);
  for (File& file : files_) {
    if (file.state == State::current && reach.touches(file.module, file.outline.mentions)) file.state = state;
  }
  return true;
}

std::vector<Span> Reuse::ordinary_bodies(FileId file) const {
  return ByteReader(archive.of(file)->sections.bodies).get_list<Span>();
}

std::string Reuse::encode(FileId id, const Findings* findings, Hash pieces_version, llvm::StringRef pieces) const {
  const File& file = files_[id];
  Sections sections = file.state == State::edited ? Sections{} : archive.of(id)->sections;
  std::string bodies;
  std::string outline;
  std::string macros;
  std::string found;
  if (file.state == State::edited) {
    ByteWriter(bodies).put_list(file.bodies);
    ByteWriter out(outline);
    file.outline.write(out);
    if (ByteWriter macros_out(macros); !file.macros.items.empty()) file.macros.write(macros_out);
    sections.macros = macros;
    sections.bodies = bodies;
    sections.outline = outline;
  }
  if (findings != nullptr) {
    ByteWriter out(found);
    findings->write(out, sources_[id]);
    sections.findings = found;
  }
  // Warnings that cannot be stored are found again, by taking the file for edited.
  sections.source = findings != nullptr && findings->points_elsewhere(sources_[id]) ? 0 : file.source;
  sections.pieces_version = pieces_version;
  sections.pieces = pieces;
  return Archive::encode(sections);
}

}  // namespace dz::records
