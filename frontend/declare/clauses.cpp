#include "frontend/declare/clauses.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/declarer.h"
#include "frontend/declare/impls.h"
#include "frontend/declare/solver.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using StaticSpeller = std::string (*)(const Program&, const Static&);

std::string bare_name(const Program& program, const Static& variable) { return program.names[variable.name].str(); }

std::string unique_name(const Program& program, const Static& variable) {
  const bool is_local = variable.enclosing != FunctionId::none;
  return llvm::formatv("{0}::{1}::{2}#{3}", program.input.modules[variable.module].name,
                       is_local ? program.names[program.functions[variable.enclosing].name] : "",
                       program.names[variable.name], variable.ordinal);
}

std::string clause_text(llvm::StringRef keyword, std::vector<std::string> parts) {
  llvm::sort(parts);
  parts.erase(llvm::unique(parts), parts.end());
  if (parts.empty()) return {};
  return llvm::formatv(parts.size() == 1 ? " {0} {1}" : " {0} ({1})", keyword, llvm::join(parts, ", "));
}

std::string spell(const Program& program, const Clauses& clauses, StaticSpeller spell_static) {
  const auto text = [&](const TiePath& path) {
    return (path.static_root == StaticId::none ? shown_parameter_name(path.parameter)
                                               : spell_static(program, program.statics[path.static_root])) +
           steps_text(program, path.steps);
  };
  const auto texts = [](const auto& items, const auto& to_text) {
    std::vector<std::string> all;
    all.reserve(std::size(items));
    for (const auto& item : items) all.push_back(to_text(item));
    return all;
  };
  const auto pair_text = [&](const auto& pair) { return text(pair.first) + " to " + text(pair.second); };
  const auto tie_text = [&](const auto& tie) { return shown_parameter_name(tie.first) + " in " + text(tie.second); };
  return clause_text("in", texts(clauses.result_ties, text)) + clause_text("kills", texts(clauses.kills, text)) +
         clause_text("sends", texts(clauses.sends, pair_text)) +
         clause_text("with", texts(clauses.parameter_ties, tie_text));
}

// A function type's clauses are not substituted with it, so a generic key stands for every key.
void detach(const Program& program, TiePath& path) {
  path.span = {};
  for (TieStep& step : path.steps) {
    if (step.key != TypeId::none && program.types[step.key].has_parameter) step.key = TypeId::none;
  }
}

}  // namespace

ClausesId ClauseStore::intern(const Program& program, Clauses clauses) const {
  for (TiePath& path : llvm::concat<TiePath>(clauses.result_ties, clauses.kills)) detach(program, path);
  for (auto& [parameter, path] : clauses.parameter_ties) detach(program, path);
  for (auto& [source, target] : clauses.sends) {
    detach(program, source);
    detach(program, target);
  }
  const std::string key = clauses_key(program, clauses);
  if (key.empty()) return ClausesId::none;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = interned_.try_emplace(key);
  if (is_new) entry->second = add(std::move(clauses));
  return entry->second;
}

std::string shown_parameter_name(uint32_t index) {
  constexpr uint32_t letters = 26;
  return static_cast<char>('a' + (index % letters)) + (index < letters ? "" : std::to_string(index / letters));
}

std::string steps_text(const Program& program, llvm::ArrayRef<TieStep> steps) {
  std::string text;
  for (const TieStep& step : steps) {
    switch (step.form) {
      case TieStep::Form::field: text += "." + program.names[step.name].str(); break;
      case TieStep::Form::tuple_index: text += "." + std::to_string(step.index); break;
      case TieStep::Form::elements: text += "[*]"; break;
      case TieStep::Form::named: text += "@" + program.names[step.name].str(); break;
      case TieStep::Form::keyed:
        text += "@[" + (step.key == TypeId::none ? "_" : type_name(program, step.key)) + "]";
        break;
    }
  }
  return text;
}

std::string clauses_text(const Program& program, const Clauses& clauses) { return spell(program, clauses, bare_name); }

std::string clauses_key(const Program& program, const Clauses& clauses) {
  return spell(program, clauses, unique_name) + (clauses.is_main_thread ? " main" : "") +
         (clauses.is_faulty ? " faulty" : "");
}

bool same_but_for_clauses(const Program& program, TypeId a, TypeId b) {
  llvm::SmallDenseSet<std::pair<TypeId, TypeId>, 8> seen;
  llvm::SmallVector<std::pair<TypeId, TypeId>, 8> waiting{{a, b}};
  while (!waiting.empty()) {
    const auto pair = waiting.pop_back_val();
    if (pair.first == pair.second || !seen.insert(pair).second) continue;
    Type first = program.types[pair.first];
    const Type& second = program.types[pair.second];
    if (first.kind == TypeKind::function) first.declaration = second.declaration;
    if (!same_constructor(first, second)) return false;
    for (const auto [part, other] : llvm::zip_equal(first.args, second.args)) waiting.emplace_back(part, other);
  }
  return true;
}

FoundTie find_tie(const Program& program, TypeId type, syntax::TieForm form, NameId name) {
  const NameId key = tie_key(form, name);
  for (TypeId at = type; at != TypeId::none && is_struct(program, at); at = base_of(program, at)) {
    const auto tie = program.tables->ties.find({program.types[at].nominal(), key});
    if (tie != program.tables->ties.end()) return {at, tie->second};
  }
  return {};
}

std::optional<TypeId> element_of(const Program& program, TypeId type) {
  const Type& shape = program.types[type];
  if (shape.kind == TypeKind::array || shape.kind == TypeKind::slice) return shape.inner();
  const TypeId index = program.types.trait(program.lang.index, TypeId::usize);
  if (implements(program, type, index)) return associated_type(program, type, index, program.names.intern("Output"));
  if (!implementations_of(program, type, program.lang.iterable).empty()) return TypeId::none;
  return std::nullopt;
}

}  // namespace dz::declare
