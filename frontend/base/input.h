// What the frontend is given: a program's modules with their manifests already read, and the services of its host.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "frontend/base/capabilities.h"
#include "frontend/base/source.h"

namespace dz {

namespace foreign {
struct Library;
}

// `std` is always present, whether or not a module lists it.
enum class ModuleId : uint32_t { std = 0, none = no_index };

// An entry of a list in a manifest.
struct ListedName {
  std::string name;
  Span span;
};

struct DependencyInput {
  std::string key;
  ModuleId module = ModuleId::none;
  bool open = false;
  bool is_public = false;
  bool used_by_manifest = false;         // a `via` goes through it, so it is not reported as unused
  Span span;                             // the key, in the manifest
  std::vector<ListedName> namespaces{};  // of a `cpp` dependency
};

// An entry of `[names]`.
struct NameChoiceInput {
  std::string name;
  std::string key;
  Span name_span;
  Span key_span;
};

struct FlagInput {
  std::string name;
  bool on = false;
};

struct ModuleInput {
  std::string name;  // may contain `::`
  bool is_library = false;
  std::vector<FileId> files;  // sorted by path
  std::vector<DependencyInput> dependencies;
  std::vector<NameChoiceInput> names;
  std::vector<FlagInput> flags;  // those it declares, settled for the whole build
  // Set if the module is a recipe's headers. It then has no files, dependencies or flags.
  std::shared_ptr<const foreign::Library> library{};
};

// Which types are in the table of reflection.
enum class TypeInfo : uint8_t { none, used, all };

// The target, and what is to run on it.
struct PlatformInput {
  std::string name;
  Capabilities lacks;
  bool runs_tests = false;
  bool runs_benchmarks = false;
};

struct ProgramInput {
  Store<ModuleId, ModuleInput> modules;   // each after its dependencies: `std` first, the root last
  std::vector<FlagInput> built_in_flags;  // DEBUG, OS_LINUX and the rest, on or off
  uint32_t pointer_bits = 64;
  PlatformInput platform;
  TypeInfo type_info = TypeInfo::used;
  bool check_trusted = false;

  ModuleId root() const { return static_cast<ModuleId>(modules.size() - 1); }
};

// The frontend owns no thread and reads no clock.
struct Host {
  // Stack that a thread needs for the most deeply nested source that the frontend accepts.
  static constexpr unsigned stack_bytes = 64U << 20U;

  // Calls `task` once for each index below `count`, in any order, and returns when all are done.
  std::function<void(size_t count, llvm::function_ref<void(size_t)> task)> for_each =
      [](size_t count, llvm::function_ref<void(size_t)> task) {
        for (size_t i = 0; i < count; ++i) task(i);
      };
  // Told the name of each phase as it ends.
  std::function<void(llvm::StringRef phase)> phase_done = [](llvm::StringRef) {};
};

}  // namespace dz
