#include "frontend/expand/placing.h"

#include <map>

namespace dz::expand {
namespace {

using namespace syntax;

constexpr llvm::StringLiteral unread_note = "nothing that the macro expands to reads it";

// The invocations whose names start at or before `position`.
llvm::ArrayRef<Invocation> invocations_up_to(const Tree& tree, uint32_t position) {
  const llvm::ArrayRef<Invocation> all = tree.expansions.invocations;
  return {all.begin(), llvm::partition_point(all, [&](const Invocation& each) { return each.name.begin <= position; })};
}

// The invocation whose template made the code at `span`. An expression that only starts with an invocation is the
// caller's, and reaches at least to the invocation's end.
const Invocation* template_at(const Tree& tree, Span span) {
  const llvm::ArrayRef<Invocation> before = invocations_up_to(tree, span.begin);
  if (before.empty() || span.begin > before.back().name.end) return nullptr;
  const Invocation& last = before.back();
  if (span.begin == last.name.end && span.end != span.begin) return nullptr;  // a `decl` macro's first token
  const bool is_callers = span.begin == last.whole.begin && span.end >= last.whole.end && last.whole != last.name;
  return is_callers ? nullptr : &last;
}

class Placer {
 public:
  Placer(const Sources& sources, const Store<FileId, Tree>& trees, const Names& names)
      : sources_(sources), trees_(trees), names_(names) {}

  // False if it is to be dropped.
  bool place(Diagnostic& diagnostic) {
    const Tree* tree = tree_of(diagnostic.primary.span);
    if (diagnostic.fix) restrain_fix(diagnostic);
    for (Label& label : diagnostic.secondary) {
      const Tree* labelled = tree_of(label.span);
      const Invocation* invocation = labelled == nullptr ? nullptr : template_at(*labelled, label.span);
      if (invocation != nullptr) label.span = invocation->name;
    }
    if (tree == nullptr) return true;
    if (place_at_part(diagnostic, *tree)) return diagnostic.severity == Severity::error;
    if (const Invocation* invocation = template_at(*tree, diagnostic.primary.span))
      return place_at_name(diagnostic, *invocation);
    if (diagnostic.code != Code::UnusedLocal || llvm::is_contained(diagnostic.notes, unread_note)) return true;
    if (!is_captured(*tree, diagnostic.primary.span.begin)) return true;
    diagnostic.note(unread_note.str());
    return ++unread_[diagnostic.primary.span.begin] >= copies_of(*tree, diagnostic.primary.span.begin);
  }

 private:
  // What is worked out for a file only if a diagnostic needs it.
  struct FileFacts {
    std::vector<uint32_t> reach;  // for each invocation, how far it and those before it extend
    llvm::DenseMap<uint32_t, uint32_t> copies;
    std::multimap<std::pair<uint32_t, uint32_t>, const DerivedPart*> parts;
  };

  // Null if nothing was expanded there.
  const Tree* tree_of(Span span) const {
    if (!span.valid()) return nullptr;
    const Tree& tree = trees_[sources_.file_id_of(span)];
    return tree.expansions.invocations.empty() ? nullptr : &tree;
  }

  FileFacts& facts_of(const Tree& tree) {
    const auto [entry, is_new] = facts_.try_emplace(tree.file);
    FileFacts& facts = entry->second;
    if (!is_new) return facts;
    for (const Invocation& each : tree.expansions.invocations) {
      facts.reach.push_back(std::max(facts.reach.empty() ? 0 : facts.reach.back(), each.whole.end));
    }
    for (const DerivedPart& part : tree.expansions.derived_parts)
      facts.parts.emplace(std::pair(part.code.begin, part.code.end), &part);
    return facts;
  }

  bool is_captured(const Tree& tree, uint32_t position) {
    const size_t before = invocations_up_to(tree, position).size();
    return before != 0 && position < facts_of(tree).reach[before - 1];
  }

  // How many locals and parameters are declared by the name at `position`.
  uint32_t copies_of(const Tree& tree, uint32_t position) {
    llvm::DenseMap<uint32_t, uint32_t>& copies = facts_of(tree).copies;
    if (copies.empty()) {
      for (uint32_t index = 0; index < tree.size(); ++index) {
        const auto node = static_cast<NodeId>(index);
        if (const auto binding = tree.try_as<Binding>(node)) ++copies[binding->name.span.begin];
        if (const auto parameter = tree.try_as<Param>(node)) ++copies[parameter->name.span.begin];
      }
    }
    return copies.lookup(position);
  }

  void restrain_fix(Diagnostic& diagnostic) {
    bool edits_template = false;
    for (const TextEdit& edit : diagnostic.fix->edits) {
      const Tree* tree = tree_of(edit.span);
      if (tree == nullptr) continue;
      edits_template |= template_at(*tree, edit.span) != nullptr;
      // The fixes of the parser are about the text alone, wherever it lands.
      if (diagnostic.code > Code::NestingTooDeep && is_captured(*tree, edit.span.begin))
        diagnostic.fix->certain = false;
    }
    if (edits_template) diagnostic.fix.reset();
  }

  bool place_at_name(Diagnostic& diagnostic, const Invocation& invocation) const {
    const bool is_error = diagnostic.severity == Severity::error;
    if (!is_error && (diagnostic.code == Code::UnusedLocal || !invocation.declaration.valid())) return false;
    const std::string note = llvm::formatv("in expansion of `{0}`", names_[invocation.spelling]);
    if (llvm::is_contained(diagnostic.notes, note)) return true;
    diagnostic.primary.span = invocation.name;
    diagnostic.notes.insert(diagnostic.notes.begin(), note);
    std::erase_if(diagnostic.secondary, [&](const Label& label) { return label.span == invocation.name; });
    if (is_error && diagnostic.secondary.empty()) diagnostic.also(invocation.declaration, "the macro is declared here");
    return true;
  }

  // A template that derives several traits gives their code for one field the same span.
  bool place_at_part(Diagnostic& diagnostic, const Tree& tree) {
    if (tree.expansions.derived_parts.empty() || diagnostic.code == Code::BadDerive) return false;
    const Span span = diagnostic.primary.span;
    const auto [first, last] = facts_of(tree).parts.equal_range({span.begin, span.end});
    if (first == last) return false;
    const DerivedPart& part = *first->second;
    std::string traits = llvm::formatv("`{0}`", names_[part.trait]);
    for (const auto& [code, other] : llvm::make_range(std::next(first), last))
      traits += llvm::formatv(" or `{0}`", names_[other->trait]);
    const Span asked = invocations_up_to(tree, span.begin).back().name;
    diagnostic = {Code::BadDerive,
                  diagnostic.severity,
                  llvm::formatv("cannot derive {0} for `{1}`", traits, names_[part.type]),
                  {part.part, diagnostic.message},
                  {{asked, "asked for here"}},
                  {llvm::formatv("every field, and any base, must implement {0}", traits)},
                  {llvm::formatv("implement or derive it for that type, or write the `impl` for `{0}` by hand",
                                 names_[part.type])},
                  std::nullopt};
    return true;
  }

  const Sources& sources_;
  const Store<FileId, Tree>& trees_;
  const Names& names_;
  std::map<FileId, FileFacts> facts_;
  llvm::DenseMap<uint32_t, uint32_t> unread_;
};

}  // namespace

bool is_template_code(const Tree& tree, Span span) { return template_at(tree, span) != nullptr; }

void place_diagnostics(Diagnostics& diagnostics, const Sources& sources, const Store<FileId, Tree>& trees,
                       const Names& names) {
  Placer placer(sources, trees, names);
  Diagnostics placed;
  for (Diagnostic each : diagnostics.all()) {
    if (placer.place(each)) placed.add(each.code, each.severity, {}, {}) = each;
  }
  diagnostics = std::move(placed);
}

}  // namespace dz::expand
