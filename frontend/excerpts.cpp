#include "frontend/excerpts.h"

#include "frontend/declare/foreign.h"
#include "frontend/records/findings.h"
#include "frontend/records/reach.h"

namespace dz {

Excerpts::Excerpts(const Analysis& whole, const emit::Output& output, const RecordReader& records, const Host& host)
    : whole_(whole),
      graph_(output.graph()),
      sources_(graph_.emission.program.sources),
      input_(graph_.emission.program.input),
      host_(host),
      files_(sources_.size()),
      always_needed_(records::words_in("main")) {
  const declare::Program& program = graph_.emission.program;
  const records::Archive archive(records, sources_, input_, host);
  std::deque<records::Outline> outlines;
  std::vector<records::ModuleItem> items;
  std::vector<FileId> homes;
  for (const records::Stored& stored : archive.stored()) {
    File& file = files_[stored.file];
    file.bodies = ByteReader(stored.sections.bodies).get_list<Span>();
    for (const records::OutlineItem& item :
         outlines.emplace_back(records::Outline::read(ByteReader(stored.sections.outline))).items) {
      llvm::append_range(file.mentions, item.mentions);
      items.push_back({stored.module, &item});
      homes.push_back(stored.file);
    }
    const syntax::Tree& tree = program.trees[stored.file];
    for (const syntax::NodeId node : tree[tree.items]) {
      if (tree.is<syntax::Import>(node))
        llvm::append_range(file.mentions, records::words_in(sources_.text_of(tree.span(node))));
    }
    // Only the whole program can be checked for instantiation that never ends.
    is_usable_ &= !records::Findings::read(ByteReader(stored.sections.findings), sources_[stored.file]).may_grow;
  }
  for (const auto [names, home] : llvm::zip_equal(records::names_that_reach(items), homes)) {
    for (const records::NameHash name : names) definers_[name].push_back(home);
  }
  for (const ModuleInput& module : input_.modules) {
    for (const NameChoiceInput& choice : module.names)
      llvm::append_range(always_needed_, records::words_in(choice.name));
  }
  is_usable_ &= !items.empty() && !imports_class_without_default(program);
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

std::vector<bool> Excerpts::needed_files() const {
  std::vector<bool> is_needed(sources_.size());
  records::NameSet pending = always_needed_;
  const auto need = [&](FileId file) {
    if (!is_needed[index_of(file)]) llvm::append_range(pending, files_[file].mentions);
    is_needed[index_of(file)] = true;
  };
  for (const FileId file : input_.modules[ModuleId::std].files) is_needed[index_of(file)] = true;
  for (const auto& [file, edit] : edits_) {
    need(file);
    llvm::append_range(pending, records::words_in(edit.text));
  }
  for (llvm::DenseSet<records::NameHash> seen; !pending.empty();) {
    const records::NameHash name = pending.back();
    pending.pop_back();
    const auto found = definers_.find(name);
    if (found != definers_.end() && seen.insert(name).second) llvm::for_each(found->second, need);
  }
  return is_needed;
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
  const std::vector<bool> is_needed = needed_files();
  std::vector<FileId> edited;
  for (const FileId id : files_.ids()) {
    const auto edit = edits_.find(id);
    if (edit != edits_.end()) edited.push_back(id);
    excerpt->sources.add(sources_[id].paths(), edit != edits_.end()      ? edit->second.text
                                               : is_needed[index_of(id)] ? without_bodies(id)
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
