// One `dazzle.toml`, checked by itself. What it says about other modules and about files is checked by the loader.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "frontend/base/diagnostics.h"
#include "frontend/base/input.h"
#include "toolchain/project/recipe.h"

namespace dz::tool {

inline constexpr llvm::StringLiteral manifest_name = "dazzle.toml";
inline constexpr size_t max_module_name_bytes = 200;  // files are named after the module

enum class Mode : uint8_t { debug, release, shipping };
enum class OutputKind : uint8_t { executable, static_library, shared_library };

// Both by Mode.
inline constexpr std::array<llvm::StringRef, 3> mode_names = {"debug", "release", "shipping"};
inline constexpr std::array<llvm::StringRef, 3> mode_flags = {"DEBUG", "RELEASE", "SHIPPING"};
inline constexpr std::array<llvm::StringRef, 5> os_flags = {"OS_WINDOWS", "OS_LINUX", "OS_MACOS", "OS_WEB", "OS_NONE"};

bool is_commit_hash(llvm::StringRef text);

struct Dependency {
  enum class Source : uint8_t { std, path, git, cpp, via, unusable };

  Written key;
  Source source = Source::unusable;  // an error has been reported for an unusable one
  Written location;                  // the value of `path`, `git`, `cpp` or `via`
  Pin pin;
  bool open = false;
  bool is_public = false;
  std::vector<Written> flags;
  std::vector<Written> namespaces;
};

// The `[build]` table.
struct BuildTable {
  OutputKind output = OutputKind::executable;
  Mode mode = Mode::debug;
  bool cpp20 = false;
  TypeInfo type_info = TypeInfo::used;
  bool track_memory = false;
  bool check_trusted = false;
  std::string cxx;  // for the target that the manifest was read for
  std::string launcher;
  bool has_console = true;  // on Windows
};

struct Manifest {
  Written name;
  std::vector<Written> sources;
  Span sources_span;  // not valid if `sources` is missing or malformed
  std::vector<Written> exclude;
  BuildTable build;
  std::vector<Dependency> dependencies;
  std::vector<NameChoiceInput> names;
  std::vector<FlagInput> flags;
  std::optional<CppTable> cpp;
};

// Gives as much as could be read, or nothing if the file is not TOML.
std::optional<Manifest> read_manifest(const SourceFile& file, const Target& target, Diagnostics& diagnostics);

}  // namespace dz::tool
