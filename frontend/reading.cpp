// There are up to three passes, since each decides what the next must read:
// 1. The edited files, and the declarations of any others that have macros, are parsed. That gives every macro.
// 2. The edited files, and those that may invoke a macro that changed, are expanded and outlined.
// 3. The others are expanded: whole if the new outlines affect them, and otherwise without their ordinary bodies.
//    Those that are set aside get an empty tree.

#include "frontend/reading.h"

#include "frontend/base/activity.h"
#include "frontend/expand/expand.h"
#include "frontend/expand/placing.h"
#include "frontend/format/format.h"
#include "frontend/frontend.h"
#include "frontend/in_parallel.h"

namespace dz {
namespace {

using records::State;

bool may_declare_macros(const SourceFile& file) { return file.text().contains("macro"); }

class Reader {
 public:
  Reader(const Sources& sources, const ProgramInput& input, const Host& host, Names& names, records::Reuse* reuse,
         Diagnostics& diagnostics)
      : around_(sources, input, names),
        host_(host),
        reuse_(reuse),
        diagnostics_(diagnostics),
        table_(around_),
        prepared_(sources.size()) {}

  State state(FileId file) const { return reuse_ == nullptr ? State::edited : reuse_->state(file); }

  void for_files(llvm::function_ref<bool(FileId)> is_wanted, llvm::function_ref<void(FileId, Diagnostics&)> task) {
    std::vector<FileId> files;
    for (const ModuleInput& module : around_.input.modules)
      llvm::copy_if(module.files, std::back_inserter(files), is_wanted);
    in_parallel(host_, files.size(), 1, diagnostics_, [&](size_t i, Diagnostics& found) {
      const uint32_t start = around_.sources[files[i]].base();
      const Activity activity("reading", around_.sources, {start, start});
      task(files[i], found);
    });
  }

  // `may_declare` must hold for every file that declares a macro.
  void gather_macros(llvm::function_ref<bool(FileId)> may_declare) {
    for_files(may_declare, [&](FileId file, Diagnostics& found) {
      const syntax::Tree& tree = prepare(file, found).tree;
      if (reuse_ != nullptr && state(file) == State::edited) reuse_->outline_macros(tree, around_.names);
    });
    for (const ModuleInput& module : around_.input.modules) {
      for (const FileId file : module.files) {
        std::optional<expand::PreparedFile>& prepared = prepared_[file].file;
        if (!prepared) continue;
        if (prepared->has_syntax_errors && may_declare_macros(around_.sources[file])) table_.note_syntax_errors();
        table_.add_file(file, std::exchange(prepared->module_macros, {}), prepared->imports, diagnostics_);
      }
    }
  }

  syntax::Tree expand(FileId file, Diagnostics& found, std::string* listing = nullptr) {
    expand::PreparedFile prepared = std::move(prepare(file, found));
    return expand::expand(std::move(prepared), table_, around_, found, {state(file) == State::current, listing});
  }

 private:
  struct Prepared {
    std::optional<expand::PreparedFile> file;
    bool lacks_bodies = false;
  };

  // A file is parsed a second time only if its bodies have come to be needed.
  expand::PreparedFile& prepare(FileId file, Diagnostics& found) {
    Prepared& prepared = prepared_[file];
    const bool skips_bodies = state(file) == State::current;
    if (prepared.file && prepared.lacks_bodies == skips_bodies) return *prepared.file;
    const std::vector<Span> skipped = skips_bodies ? reuse_->ordinary_bodies(file) : std::vector<Span>();
    prepared.lacks_bodies = skips_bodies;
    return prepared.file.emplace(expand::prepare(
        syntax::parse_with_tokens(around_.sources, file, around_.names, found, skipped), around_, found));
  }

  expand::Surroundings around_;
  const Host& host_;
  records::Reuse* reuse_;
  Diagnostics& diagnostics_;
  expand::MacroTable table_;
  Store<FileId, Prepared> prepared_;
};

}  // namespace

void read_program(const Sources& sources, const ProgramInput& input, const Host& host, Names& names,
                  records::Reuse* reuse, Store<FileId, syntax::Tree>& trees, Diagnostics& diagnostics) {
  const size_t earlier_errors = diagnostics.error_count();
  const auto can_settle = [&] { return reuse != nullptr && diagnostics.error_count() == earlier_errors; };
  Reader reader(sources, input, host, names, reuse, diagnostics);
  const auto is_edited = [&](FileId file) { return reader.state(file) == State::edited; };

  reader.gather_macros([&](FileId file) { return is_edited(file) || reuse->declares_macros(file); });
  if (can_settle()) reuse->settle_macros();
  reader.for_files(is_edited, [&](FileId file, Diagnostics& found) {
    trees[file] = reader.expand(file, found);
    if (reuse != nullptr && !trees[file].has_errors) reuse->outline(trees[file], names);
  });
  if (!can_settle()) return;
  reuse->settle();
  for (const FileId file : trees.ids()) trees[file].file = file;
  reader.for_files([&](FileId file) { return !is_edited(file) && !reuse->is_set_aside(file); },
                   [&](FileId file, Diagnostics& found) { trees[file] = reader.expand(file, found); });
}

std::string expand_source(const Sources& sources, const ProgramInput& input, const Host& host, FileId file,
                          Diagnostics& diagnostics) {
  Names names;
  Reader reader(sources, input, host, names, nullptr, diagnostics);
  reader.gather_macros([&](FileId each) { return each == file || may_declare_macros(sources[each]); });
  std::string listing;
  Store<FileId, syntax::Tree> trees(sources.size());
  trees[file] = reader.expand(file, diagnostics, &listing);
  expand::place_diagnostics(diagnostics, sources, trees, names);
  diagnostics.sort();

  Sources listed;
  Diagnostics unheard;
  return format::format(listed, listed.add({}, listing), unheard).value_or(listing);
}

}  // namespace dz
