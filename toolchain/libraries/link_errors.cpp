#include "toolchain/libraries/link_errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

struct Undefined {
  llvm::StringRef symbol;
  std::vector<llvm::StringRef> places;  // lines of the linker's, which may hold `<path>:<line>`

  // `open` for `ns::File::open(char const*)`.
  llvm::StringRef bare_name() const {
    const llvm::StringRef path = symbol.split('(').first;
    return path.substr(path.find_last_of(": ") + 1);
  }
};

// lld names a symbol and then each use. GNU's linkers have a line for each use.
std::vector<Undefined> parse(llvm::StringRef output) {
  std::vector<Undefined> all;
  bool is_listing_uses = false;
  for (const llvm::StringRef line : llvm::split(output, '\n')) {
    if (line.starts_with(">>>")) {
      if (is_listing_uses) all.back().places.push_back(line);
      continue;
    }
    const llvm::StringRef by_lld = line.split("undefined symbol: ").second;
    is_listing_uses = !by_lld.empty();
    if (is_listing_uses) all.push_back({by_lld, {}});
    const auto [place, quoted] = line.split("undefined reference to ");
    const llvm::StringRef by_gnu = quoted.trim("`'");
    if (!by_gnu.empty() &&
        !llvm::is_contained(llvm::map_range(all, [](const Undefined& each) { return each.symbol; }), by_gnu)) {
      all.push_back({by_gnu, {place}});
    }
  }
  return all;
}

// The name on that line, or else the whole line.
Span span_in(const SourceFile& file, uint32_t line, llvm::StringRef name) {
  if (line == 0 || line > file.line(file.base() + file.text().size())) return {};
  const llvm::StringRef text = file.line_text(line);
  const size_t at = name.empty() ? llvm::StringRef::npos : text.find(name);
  const llvm::StringRef part = at == llvm::StringRef::npos ? text.trim() : text.substr(at, name.size());
  const auto begin = static_cast<uint32_t>(file.line_start(line) + (part.begin() - text.begin()));
  return {begin, static_cast<uint32_t>(begin + part.size())};
}

Span dazzle_use(const Undefined& undefined, const Sources& sources) {
  for (const llvm::StringRef place : undefined.places) {
    for (uint32_t i = 0; i < sources.size(); ++i) {
      const SourceFile& file = sources[FileId{i}];
      llvm::StringRef rest = place.split(file.paths().absolute + ":").second;
      if (uint32_t line = 0; !rest.consumeInteger(10, line)) return span_in(file, line, undefined.bare_name());
    }
  }
  return {};
}

const Library* library_that_uses(const Undefined& undefined, const Libraries& libraries) {
  for (const Library& library : libraries.recipes) {
    for (const LibrarySource& source : library.sources) {
      const std::string name = llvm::sys::path::filename(source.path).str();
      for (const llvm::StringRef place : undefined.places) {
        if (place.contains("/" + name) || place.contains(" " + name) || place.starts_with(name)) return &library;
      }
    }
  }
  return nullptr;
}

const Library* library_that_declares(const Undefined& undefined, const Libraries& libraries) {
  for (const Library& library : libraries.recipes) {
    if (llvm::StringRef(library.description).contains(undefined.bare_name())) return &library;
  }
  return libraries.recipes.size() == 1 ? &*libraries.recipes.begin() : nullptr;
}

Diagnostic explain(const Undefined& undefined, const Libraries& libraries, const Sources& sources) {
  const Span use = dazzle_use(undefined, sources);
  const Library* user = use.valid() ? nullptr : library_that_uses(undefined, libraries);
  const Library* library = user != nullptr ? user : library_that_declares(undefined, libraries);
  const Span recipe = library != nullptr ? library->recipe.name.span : Span();

  Diagnostics report;
  Diagnostic& error = report.error(Code::CompilerFailed, use.valid() ? use : recipe,
                                   "linking failed: undefined symbol `{0}`", undefined.symbol);
  if (use.valid()) {
    error.label("declared in a header, but no source or library of the program defines it");
    if (recipe.valid()) error.also(recipe, "the header is this recipe's");
  } else {
    if (recipe.valid()) error.label(user != nullptr ? "its sources use the symbol" : "nothing here defines the symbol");
    if (!undefined.places.empty()) error.note(undefined.places.front().trim("> :").str());
  }
  error.help("add the file that defines it to the recipe's `sources`, or its library to `link_libs`");
  // Only a recipe's own C sources get their headers read inside `extern "C"`.
  const bool is_of_cpp = undefined.symbol.contains('(') && !undefined.symbol.split('(').first.contains("::");
  if (library != nullptr && library->sources.empty() && is_of_cpp) {
    error.help("if the library is C, its header lacks `extern \"C\"`: import one of your own that includes it in that");
  }
  if (library != nullptr && library->recipe.header.span.valid()) {
    error.help("a single-header library defines nothing until `defines` has its macro, such as `NAME_IMPLEMENTATION`");
  }
  return error;
}

}  // namespace

llvm::Error explain_undefined_symbols(llvm::Error error, const Project& project, const Sources& sources) {
  if (!project.libraries.any()) return error;
  return llvm::handleErrors(std::move(error), [&](std::unique_ptr<Failure> failed) -> llvm::Error {
    const Diagnostic& diagnostic = failed->diagnostics().front();
    if (diagnostic.code != Code::CompilerFailed || diagnostic.notes.empty()) return {std::move(failed)};
    std::vector<Diagnostic> explained;
    for (const Undefined& undefined : parse(diagnostic.notes.front())) {
      explained.push_back(explain(undefined, project.libraries, sources));
    }
    return explained.empty() ? llvm::Error(std::move(failed)) : llvm::make_error<Failure>(std::move(explained));
  });
}

}  // namespace dz::tool
