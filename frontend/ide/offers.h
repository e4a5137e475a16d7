// The names that can stand at a place, gathered for completion. Only the best few are ever described.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "frontend/ide/matching.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"

namespace dz::ide {

// Among names that fit equally well, best first.
enum class Rank : uint8_t { expected, local, member, item, keyword, library, unopened };

class Offers {
 public:
  Offers(const LiveProgram& live, declare::ScopeId scope, llvm::StringRef typed)
      : live_(live), program_(live.program()), scope_(scope), typed_(typed) {}

  // The first offer of a label hides the later ones.
  void add(Rank rank, Completion item, Symbol symbol = {});
  void add(Rank rank, NameId name, Symbol symbol);
  void add_words(Rank rank, Category category, llvm::StringRef separated_by_spaces);

  void add_locals(const ExaminedBody& examined);
  // What can follow `value.`, or with `is_bare` be named alone in a method of the type.
  void add_members(declare::TypeId type, bool is_bare = false);
  // What can follow `Type::`, `Trait::` or `module::`.
  void add_inside(const declare::Entity& entity, bool only_types);
  // With `prefix` before each.
  void add_variants(declare::TypeId type, llvm::ArrayRef<uint32_t> variants, llvm::StringRef prefix = "");
  void add_variants(declare::TypeId type, llvm::StringRef prefix = "");
  void add_names_in_scope(bool only_types);
  // Those of the dependencies that are not opened, each inserted with its key.
  void add_unopened(bool only_types);
  void add_macros(expand::MacroKind kind);
  void add_macros_of(ModuleId module, Rank rank, std::optional<expand::MacroKind> kind, bool with_sigil = true);

  Completions finish(Span replaced);

 private:
  struct Offer {
    Fit fit;
    Rank rank;
    Completion item;
    Symbol symbol;
  };

  bool fits(NameId name) const;
  void add_own_members(declare::TypeId type, bool are_of_value);
  void add_trait_methods(declare::TypeId type, bool are_of_value);
  void add_built_in_members(declare::TypeId id);

  const LiveProgram& live_;
  const declare::Program& program_;
  declare::ScopeId scope_;
  llvm::StringRef typed_;
  std::vector<Offer> offers_;
  llvm::StringSet<> taken_;
};

}  // namespace dz::ide
