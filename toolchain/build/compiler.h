// The C++ compiler, as a build sees it. There are two: the one inside `dz`, and any that the user names.
#pragma once

#include <memory>
#include <optional>

#include "clang-driver/rewrite.h"
#include "toolchain/build/sanitizers.h"
#include "toolchain/build/workshop.h"
#include "toolchain/project/library.h"
#include "toolchain/project/manifest.h"

namespace dz::tool {

struct CompilerSettings {
  Mode mode = Mode::debug;
  OutputKind output = OutputKind::executable;
  bool cpp20 = false;
  bool allows_lto = true;
  Sanitizers sanitizers{};
  std::vector<std::string> user_flags;  // DZ_CXXFLAGS
  bool has_libraries = false;
  std::vector<std::string> launcher{};
  std::string scratch_folder{};  // for files on their way to somewhere else
  bool has_console = true;
  bool is_prebuild = false;
  // `<folder>=<name>`, for each folder that a shipping build's sources are in.
  std::vector<std::string> hidden_folders{};
  driver::Rewrite rewrite{};  // of generated code, in a hot build

  // A static library holds machine code, so that any linker can read it. A sanitized program is not worth the time.
  bool uses_lto() const {
    return allows_lto && mode != Mode::debug && output != OutputKind::static_library && !sanitizers.any();
  }
};

// What every compiler is given, before its own flags and then the user's.
std::vector<std::string> pinned_flags(const CompilerSettings& settings);

// What Clang is given beside them, and GCC would refuse.
std::vector<std::string> clang_only_flags(const CompilerSettings& settings);
// Pinned flags for the sources of a C or C++ library.
std::vector<std::string> library_flags(const CompilerSettings& settings, Language language);

// What recipes add to the flags of some sources.
struct LibraryFlags {
  std::optional<Language> language;  // of a library's own sources; none for generated code
  std::vector<std::string> arguments;
  std::vector<std::string> include_folders;  // those among the arguments
  Digest key;                                // stands for the language and the arguments
  Written recipe;

  // For generated code: those of each module that has a recipe, dependencies first, with the imports that it reaches.
  std::vector<std::pair<std::vector<ModuleId>, const LibraryFlags*>> narrower{};

  // The flags for a unit that includes `imports`, so that it sees no other library's headers. `key` covers them.
  const LibraryFlags* narrowed_to(llvm::ArrayRef<ModuleId> imports) const;
};

struct CompileStep {
  std::string path;
  std::optional<std::string> text;  // of a source that is not on disk
  const LibraryFlags* flags = nullptr;
  size_t preamble_bytes = 0;  // as in emit::Unit

  bool is_of_library() const { return flags != nullptr && flags->language; }
};

// What a program's C and C++ libraries add to its build.
struct LibraryWork {
  std::vector<std::unique_ptr<LibraryFlags>> flags;  // owns those that the rest points to
  const LibraryFlags* generated_code = nullptr;
  std::vector<CompileStep> steps;
  std::vector<std::string> link_arguments;
};

struct CompiledObject {
  std::string bytes;
  std::vector<std::string> inputs;  // the files it was made from, less those that the compiler's identity covers
  std::string warnings;
  std::vector<std::string> missing{};  // the files that were looked for in vain
  std::string inherited_inputs{};      // the list of its precompiled header, as Inputs makes it

  void forget_inputs_in(llvm::StringRef folder);
};

struct LinkStep {
  std::vector<std::string> inputs;     // all paths are absolute
  std::vector<std::string> arguments;  // which follow them
  std::string output;
  std::string lto_cache;  // a folder beside the output
  unsigned jobs = 1;
};

// A Failure with DZ0803 means that the compiler is missing or refused, and one with DZ0804 that it crashed.
class Compiler {
 public:
  Compiler() = default;
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  virtual ~Compiler() = default;

  // Stands for all that decides an object, but for its source and its `inputs`.
  virtual Digest identity() const = 0;
  // The same for the object of a library's source. Both leave out the step's own flags.
  virtual Digest library_identity() const = 0;
  // A program and its flags that compile such a source, less DZ_CXXFLAGS. `flags` may be null.
  virtual std::vector<std::string> command(const LibraryFlags* flags) const = 0;
  // May be called from several threads at once.
  virtual llvm::Expected<CompiledObject> compile(const CompileStep& step) = 0;
  // Gives the linker's warnings.
  virtual llvm::Expected<std::string> link(const LinkStep& step) = 0;
};

// `runtime` is the digest of the runtime's files, which every source includes.
llvm::Expected<std::unique_ptr<Compiler>> bundled_compiler(const CompilerSettings& settings, const Digest& runtime,
                                                           const Workshop& workshop);

// `program` is the path of a compiler that takes GCC's arguments.
std::unique_ptr<Compiler> external_compiler(const CompilerSettings& settings, std::string program,
                                            const Workshop& workshop);

// The two ways in which a working compiler fails. `output` is what it printed.
llvm::Error rejected_code(llvm::StringRef compiler, const CompileStep& step, std::string output,
                          const CompilerSettings& settings);
llvm::Error failed_link(llvm::StringRef compiler, std::string output);

}  // namespace dz::tool
