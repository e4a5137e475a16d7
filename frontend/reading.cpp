#include "frontend/reading.h"

#include "frontend/expand/expand.h"
#include "frontend/in_parallel.h"
#include "frontend/syntax/parser.h"

namespace dz {

// The edited files come first, since they decide which of the others need their bodies.
void read_program(const Sources& sources, const ProgramInput& input, const Host& host, Names& names,
                  records::Reuse* reuse, Store<FileId, syntax::Tree>& trees, Diagnostics& diagnostics) {
  const auto read = [&](bool edited) {
    std::vector<std::pair<ModuleId, FileId>> files;
    for (const ModuleId module : input.modules.ids()) {
      for (const FileId file : input.modules[module].files) {
        if ((reuse == nullptr || reuse->state(file) == records::State::edited) == edited)
          files.emplace_back(module, file);
      }
    }
    in_parallel(host, files.size(), 1, diagnostics, [&](size_t i, Diagnostics& found) {
      const auto [module, file] = files[i];
      const bool is_current = reuse != nullptr && reuse->is_current(file);
      trees[file] =
          syntax::parse(sources, file, names, found, is_current ? reuse->ordinary_bodies(file) : std::vector<Span>());
      expand::expand(trees[file], input, module, names, found);
      if (reuse != nullptr && edited && !found.has_errors()) reuse->outline(trees[file], names);
    });
  };
  const size_t earlier_errors = diagnostics.error_count();
  read(true);
  if (reuse == nullptr || diagnostics.error_count() != earlier_errors) return;
  reuse->settle();
  read(false);
}

}  // namespace dz
