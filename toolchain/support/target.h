// Everything that depends on the platform a program is built for. Nothing else tests for a platform by name.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>
#include <vector>

#include "frontend/base/capabilities.h"

namespace dz::tool {

// Of objects and programs. It decides how the linker spells its options.
enum class Format : uint8_t { elf, pe, mach_o, wasm };

// What all the targets of one operating system have in common.
struct System {
  std::string os;       // as in `[build.target.<os>]`
  std::string os_flag;  // the built-in flag that is on
  std::string cmake_name;
  Format format = Format::elf;

  std::string executable_suffix{};
  std::string library_prefix = "lib";
  std::string static_library_suffix = ".a";
  std::string shared_library_suffix{};  // empty if there are none
  std::string import_library_suffix{};  // of the file that stands for a shared library in a link, if that is another

  // What an external compiler is given after the pinned flags, to compile and to link.
  std::vector<std::string> external_flags{};
  std::vector<std::string> external_link_flags{};
};

// In arguments, `{sysroot}`, `{runtime}` and `{linker}` stand for those parts of the install.
struct Target : System {
  std::string name;
  std::string base{};     // the built-in target whose files it uses; none for an SDK's
  std::string folder{};   // those files, if they are not in the install
  bool is_host = false;   // the system's own libraries, the sanitizers and hot reload are only for that one
  bool is_named = false;  // by `--target`, so it has a build folder of its own
  uint32_t pointer_bits = 64;
  Capabilities capabilities = ~Capabilities();

  // The bundled compiler's arguments. For an SDK's target it only reads headers.
  std::vector<std::string> flags{};
  std::vector<std::string> code_flags{};  // for generated code and the runtime alone
  std::vector<std::string> link_flags{};
  std::vector<std::string> cpp_link_flags{};   // the C++ library, which generated code does not need
  std::vector<std::string> library_folders{};  // of the sysroot

  // Where the system's own libraries are. A target that is not the host has none.
  std::vector<std::string> host_include_folders{};
  std::vector<std::string> host_library_folders{};

  // A program and its arguments, or none if the host runs the target's programs itself. `|` parts a program's names.
  std::vector<std::string> runner{};
  bool can_run = true;

  // These are a project's, as it wrote them.
  std::string cxx{};
  std::string archiver{};
  std::string port{};  // the source that replaces dz_native.cpp

  bool is_built_in() const { return name == base; }
  bool offers(Capability capability) const { return (capabilities & only(capability)).any(); }
  bool is_x86() const { return base.starts_with("x86_64"); }
  // A shipping build then has line tables, which go into a file of their own.
  bool keeps_symbols_apart() const { return os == "linux"; }
  // `DZ_NO_THREADS` and the like, by which the runtime knows what is not offered.
  std::vector<std::string> macros() const;
  // These put the system's headers after the sysroot's.
  std::vector<std::string> host_include_flags() const;
  // What links these `-l` arguments, in any order, and these frameworks where there are such.
  std::vector<std::string> library_arguments(llvm::ArrayRef<std::string> libraries,
                                             llvm::ArrayRef<std::string> frameworks) const;
  // Builds against Apple's SDK in that folder, if the target is for macOS.
  void use_apple_sdk(llvm::StringRef root);
};

inline constexpr std::array<llvm::StringRef, 5> os_names = {"linux", "windows", "macos", "web", "none"};

// `os` is one of `os_names`.
System system_named(llvm::StringRef os);

// The host's is the first.
std::vector<Target> built_in_targets();
std::optional<Target> built_in_target(llvm::StringRef name);

// The platform that `dz` itself runs on.
Target host_target();

}  // namespace dz::tool
