#include "frontend/records/reuse.h"

#include <deque>

#include "frontend/records/reach.h"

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

Reuse::Reuse(const RecordReader& reader, const Sources& sources, const ProgramInput& input, const Host& host)
    : archive(reader, sources, input, host), sources_(sources), files_(sources.size()) {
  for (const ModuleId module : input.modules.ids()) {
    const Hash flags = hash_flags(input, module);
    for (const FileId id : input.modules[module].files) {
      const SourceFile& source = sources[id];
      File& file = files_[id];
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

void Reuse::settle() { spread(&Sections::outline, &File::outline, State::affected); }

void Reuse::spread(llvm::StringRef Sections::* stored, Outline File::* outline, State state) {
  if (archive.stored().empty()) return;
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
  if (changed.empty()) return;

  std::vector<ModuleItem> all;
  for (const FileId id : files_.ids()) {
    File& file = files_[id];
    if (file.state == State::current) {
      file.outline = Outline::read(ByteReader(archive.of(id)->sections.outline));
      file.macros = Outline::read(ByteReader(archive.of(id)->sections.macros));
    }
    for (const OutlineItem& item : (file.*outline).items) all.push_back({file.module, &item});
  }
  const Reach reach(changed, all);
  for (File& file : files_) {
    if (file.state == State::current && reach.touches(file.module, file.outline.mentions)) file.state = state;
  }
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
  sections.source = file.source;
  sections.pieces_version = pieces_version;
  sections.pieces = pieces;
  return Archive::encode(sections);
}

}  // namespace dz::records
