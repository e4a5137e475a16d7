#include "frontend/excerpts.h"

#include "frontend/declare/foreign.h"
#include "frontend/records/findings.h"

namespace dz {

Excerpts::Excerpts(const Analysis& whole, const emit::Output& output, const RecordReader& records, const Host& host)
    : whole_(whole),
      graph_(output.graph()),
      sources_(graph_.emission.program.sources),
      input_(graph_.emission.program.input),
      host_(host),
      files_(sources_.size()) {
  const declare::Program& program = graph_.emission.program;
  const records::Archive archive(records, sources_, input_, host);
  directory_ = archive.directory();
  for (const records::Stored& stored : archive.stored()) {
    files_[stored.file] = {ByteReader(stored.sections.bodies).get_list<Span>(),
                           records::Outline::read(ByteReader(stored.sections.outline)).declared_words(),
                           static_cast<uint32_t>(numbered_.size())};
    numbered_.push_back(stored.file);
    // Only the whole program can be checked for instantiation that never ends.
    is_usable_ &= !records::Findings::read(ByteReader(stored.sections.findings), sources_[stored.file]).may_grow;
  }
  is_usable_ &= !numbered_.empty() && !imports_class_without_default(program);
}

// As the whole has it.
std::optional<Span> Excerpts::edited_body(FileId file, llvm::StringRef text) const {
  const llvm::StringRef before = sources_[file].text();
  const size_t same_start = std::ranges::mismatch(before, text).in1 - before.begin();
  for (const Span body : files_[file].bodies) {
    const bool holds_edit = body.begin < same_start && same_start < body.end &&
                            text.drop_front(body.begin + 1).ends_with(before.drop_front(body.end - 1));
    if (holds_edit) return body;
  }
  return std::nullopt;
}

llvm::BitVector Excerpts::needed_files() const {
  llvm::BitVector needed(numbered_.size());
  records::NameSet words = records::words_of_manifests(input_);
  for (const FileId file : input_.modules[ModuleId::std].files) needed.set(files_[file].number);
  for (const auto& [file, edit] : edits_) {
    needed.set(files_[file].number);
    llvm::append_range(words, files_[file].words);
    llvm::append_range(words, records::words_in(edit.text));
  }
  const auto declared_words = [&](uint32_t number) { return files_[numbered_[number]].words; };
  records::Directory(directory_).follow(std::move(words), declared_words, needed);
  return needed;
}

// Every line stays where it is, and so does every column outside a body.
std::string Excerpts::without_bodies(FileId file) const {
  std::string text = sources_[file].text().str();
  for (const Span body : files_[file].bodies) {
    std::replace_if(text.begin() + body.begin + 1, text.begin() + body.end - 1, [](char c) { return c != '\n'; }, ' ');
  }
  return text;
}

std::unique_ptr<Excerpt> Excerpts::with_edit(llvm::StringRef path, llvm::StringRef text) {
  const auto ids = files_.ids();
  const auto found = llvm::find_if(ids, [&](FileId id) { return sources_[id].paths().absolute == path; });
  if (found == ids.end()) return nullptr;
  const FileId file = *found;
  const std::optional<Span> body = edited_body(file, text);
  if (!is_usable_ || !body || (edits_.contains(file) && edits_.at(file).body != *body)) return nullptr;
  edits_[file] = {text.str(), *body};

  auto excerpt = std::make_unique<Excerpt>();
  const llvm::BitVector needed = needed_files();
  std::vector<FileId> edited;
  for (const FileId id : files_.ids()) {
    const auto edit = edits_.find(id);
    if (edit != edits_.end()) edited.push_back(id);
    excerpt->sources.add(sources_[id].paths(), edit != edits_.end()        ? edit->second.text
                                               : needed[files_[id].number] ? without_bodies(id)
                                                                           : "");
  }
  Diagnostics diagnostics;
  excerpt->analysis = std::make_unique<Analysis>(whole_, excerpt->sources, edited, diagnostics);
  return !diagnostics.has_errors() && write(*excerpt) ? std::move(excerpt) : nullptr;
}

// False if an edit has done more than change a function's body, or needs more than functions of its own.
bool Excerpts::write(Excerpt& excerpt) const {
  const declare::Program& program = excerpt.analysis->program();
  excerpt.emission = std::make_unique<emit::Emission>(program, excerpt.analysis->bodies(), graph_.emission.options);
  std::vector<lower::Item> roots;
  for (const auto& [file, edit] : edits_) {
    const uint32_t base = excerpt.sources[file].base();
    const uint32_t end = base + edit.body.end + edit.text.size() - sources_[file].text().size();
    const auto is_edited = [&](lower::Item item) {
      if (item.kind != lower::ItemKind::function) return false;
      const Span span = program.trees[file].span(program.functions[item.function()].node);
      return span.begin <= base + edit.body.begin && span.end == end;
    };
    const std::vector<lower::Item> all =
        find_roots(excerpt.emission->lowering, [&](FileId each) { return each == file; }).of_program;
    const auto function = llvm::find_if(all, is_edited);
    const syntax::Tree& before = graph_.emission.program.trees[file];
    if (function == all.end() || program.trees[file].item_blocks.size() != before.item_blocks.size()) return false;
    roots.push_back(*function);
  }
  excerpt.graph =
      std::make_unique<emit::Graph>(*excerpt.emission, host_, graph_, std::move(roots), llvm::ArrayRef<lower::Item>());
  return llvm::none_of(excerpt.graph->pieces, [&](emit::PieceId id) {
    const emit::Vertex& vertex = (*excerpt.graph)[id];
    return vertex.is_new && vertex.piece.form == emit::Form::type_entry;
  });
}

}  // namespace dz
