// Everything that depends on the platform a program is built for. Nothing else tests for a platform by name.
#pragma once

#include <string>
#include <vector>

namespace dz::tool {

struct Target {
  std::string name;     // of its folder in the install
  std::string os;       // as in `[build.target.<os>]`
  std::string os_flag;  // the built-in flag that is on
  uint32_t pointer_bits = 64;

  std::string executable_suffix;
  std::string library_prefix;
  std::string static_library_suffix;
  std::string shared_library_suffix;

  // The bundled compiler's arguments. `{sysroot}` stands for the target's folder of that name.
  std::vector<std::string> flags;
  std::vector<std::string> link_flags;
  std::vector<std::string> library_folders;  // of the sysroot

  // Where the system's own libraries are. A target that is not the host has none.
  std::vector<std::string> host_include_folders;
  std::vector<std::string> host_library_folders;

  // These put the system's headers after the sysroot's.
  std::vector<std::string> host_include_flags() const;
};

// The platform that `dz` itself runs on.
Target host_target();

}  // namespace dz::tool
