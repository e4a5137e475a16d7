#include "toolchain/support/target.h"

namespace dz::tool {

Target host_target() {
  return {
      .name = "x86_64-linux-gnu",
      .os = "linux",
      .os_flag = "OS_LINUX",
      .pointer_bits = 64,
      .executable_suffix = "",
      .library_prefix = "lib",
      .static_library_suffix = ".a",
      .shared_library_suffix = ".so",
      .flags = {"--target=x86_64-linux-gnu", "-march=x86-64", "--sysroot={sysroot}",
                "--gcc-install-dir={sysroot}/usr/lib/gcc/x86_64-linux-gnu/12"},
      // Generated code needs nothing of the C++ library, so the linker is not made to read it.
      .link_flags = {"-nostdlib++", "-static-libgcc", "-Wl,--as-needed,--gc-sections,--build-id"},
      .library_folders = {"{sysroot}/usr/lib/gcc/x86_64-linux-gnu/12", "{sysroot}/usr/lib/x86_64-linux-gnu"},
      .host_include_folders = {"/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"},
      .host_library_folders = {"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"},
  };
}

std::vector<std::string> Target::host_include_flags() const {
  std::vector<std::string> words;
  for (const std::string& folder : host_include_folders) words.insert(words.end(), {"-idirafter", folder});
  return words;
}

}  // namespace dz::tool
