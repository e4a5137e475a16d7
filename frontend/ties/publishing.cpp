#include "frontend/ties/publishing.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "frontend/declare/members.h"
#include "frontend/declare/type_queries.h"
#include "frontend/syntax/lexer.h"

namespace dz::ties {
namespace {

using declare::TieStep;

struct Hidden {
  TypeId owner = TypeId::none;
  llvm::ArrayRef<TieStep> steps{};  // from the field on
};

Hidden innermost_hidden(Memory& memory, const Interface& interface, const declare::TiePath& path, Audience audience) {
  for (declare::TiePath before = path; !before.steps.empty();) {
    const TieStep step = before.steps.back();
    before.steps.pop_back();
    const TypeId type = step.form == TieStep::Form::field ? type_at_end(memory, interface, before) : TypeId::none;
    if (type == TypeId::none) continue;
    for (const declare::FieldPlace place : all_fields(memory.program, type)) {
      const bool is_named = nominal_of(memory.program, place.owner)->fields[place.index].name == step.name;
      if (is_named && !may_name(memory.program, audience, place))
        return {place.owner, llvm::ArrayRef(path.steps).drop_front(before.steps.size())};
    }
  }
  return {};
}

// `items` for `m_items@items`, and `items_elements` for `m_items[*]`.
std::string free_name(const Program& program, Hidden hidden, llvm::StringSet<>& taken) {
  llvm::StringRef field = program.names[hidden.steps.front().name];
  if (field.size() > 2 && !llvm::isDigit(field[2])) field.consume_front("m_");
  const bool is_of_elements =
      llvm::any_of(hidden.steps, [](const TieStep& step) { return step.form == TieStep::Form::elements; });
  const std::string stem = field.str() + (is_of_elements ? "_elements" : "");
  std::string name = stem;
  for (int number = 2;; ++number) {
    const NameId id = program.names.intern(name);
    const bool is_free = id != NameId::home && syntax::is_name(name) &&
                         find_tie(program, hidden.owner, syntax::TieForm::named, id).owner == TypeId::none;
    if (is_free && taken.insert(name).second) return name;
    name = stem + std::to_string(number);
  }
}

// On a line of its own after the last field or tie. Nothing if other members, or a macro, are in the way.
std::optional<TextEdit> insertion(const Program& program, const declare::Nominal& owner, llvm::StringRef tie) {
  const syntax::Tree& tree = program.trees[owner.file];
  const SourceFile& file = program.sources[owner.file];
  Span last;
  for (const syntax::NodeId member : tree[tree.as<syntax::Struct>(owner.node).members]) {
    if (tree.is<syntax::Field>(member) || tree.is<syntax::Tie>(member)) last = tree.span(member);
  }
  if (!last.valid() || last == tree.span(owner.node)) return std::nullopt;
  const llvm::StringRef rest = file.text().drop_front(last.end - file.base()).split('\n').first;
  const llvm::StringRef beyond = rest.ltrim(" \t,;");
  if (!beyond.empty() && !beyond.starts_with("//") && !beyond.starts_with("}")) return std::nullopt;
  const llvm::StringRef line = file.line_text(file.line(last.begin));
  const bool shares_first_line = file.line(last.begin) == file.line(owner.span.begin);
  const std::string indent = line.take_while(llvm::isSpace).str() + (shares_first_line ? "    " : "");
  const uint32_t at = last.end + (beyond.starts_with("}") ? 0 : static_cast<uint32_t>(rest.size()));
  return TextEdit{{at, at}, "\n" + indent + tie.str()};
}

}  // namespace

std::optional<Fix> publish_with_ties(Memory& memory, const Interface& interface, llvm::ArrayRef<declare::TiePath> paths,
                                     Audience audience) {
  const Program& program = memory.program;
  Fix fix{.title = "", .certain = true, .edits = {}};
  llvm::StringSet<> names;
  llvm::StringSet<> places;
  for (const declare::TiePath& path : paths) {
    const Hidden hidden = innermost_hidden(memory, interface, path, audience);
    if (hidden.owner == TypeId::none) continue;
    const declare::Nominal& owner = *nominal_of(program, hidden.owner);
    const std::string place = steps_text(program, hidden.steps).substr(1);
    if (!places.insert(program.names[owner.name].str() + "." + place).second) continue;
    const std::string tie = "tie @" + free_name(program, hidden, names) + " = " + place;
    fix.title += llvm::formatv("{0}`{1}` in `{2}`", fix.title.empty() ? "give it a public name: declare " : ", and ",
                               tie, program.names[owner.name]);
    if (std::optional<TextEdit> edit = insertion(program, owner, tie)) fix.edits.push_back(std::move(*edit));
  }
  fix.certain = fix.edits.size() == places.size();
  return places.empty() ? std::nullopt : std::optional(fix);
}

}  // namespace dz::ties
