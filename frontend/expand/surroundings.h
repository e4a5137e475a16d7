// What expanding any file of a program reads, and the limits that it keeps to.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/base/input.h"
#include "frontend/syntax/token.h"

namespace dz::expand {

inline constexpr uint32_t max_expansion_depth = 64;
inline constexpr uint32_t max_rules = 256;  // in one macro

struct Surroundings {
  Surroundings(const Sources& sources, const ProgramInput& input, Names& names)
      : sources(sources), input(input), names(names), module_of(sources.size(), ModuleId::none) {
    for (const ModuleId module : input.modules.ids()) {
      for (const FileId file : input.modules[module].files) module_of[file] = module;
    }
  }

  const Sources& sources;
  const ProgramInput& input;
  Names& names;
  Store<FileId, ModuleId> module_of;
};

// The file whose author wrote the first name of a path.
inline FileId home_of(const syntax::Tree& tree, NameId name) {
  const syntax::Alias* alias = tree.expansions.alias(name);
  return alias == nullptr ? tree.file : alias->home;
}

// The work that a file's macros may still do, in tokens read or written. It keeps expansion linear in the file's size.
class Budget {
 public:
  static constexpr size_t per_file = 4'000'000;
  static constexpr size_t per_byte = 4;

  explicit Budget(size_t file_bytes) : left_(per_file + (per_byte * file_bytes)) {}

  bool spend(size_t steps) {
    left_ -= std::min(left_, steps);
    return left_ != 0;
  }
  bool is_spent() const { return left_ == 0; }

 private:
  size_t left_;
};

}  // namespace dz::expand
