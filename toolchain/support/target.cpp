#include "toolchain/support/target.h"

namespace dz::tool {
namespace {

using Words = std::vector<std::string>;

struct Processor {
  std::string name;
  std::string baseline;  // code is for the oldest of its kind, whatever machine builds it
};

const std::array<Processor, 2>& processors() {
  static const std::array<Processor, 2> all = {{{"x86_64", "-march=x86-64"}, {"aarch64", "-march=armv8-a"}}};
  return all;
}

bool is_hosts(const Processor& cpu) {
#ifdef __aarch64__
  return cpu.name == "aarch64";
#else
  return cpu.name == "x86_64";
#endif
}

Target start(llvm::StringRef os, const std::string& name, Words flags) {
  Target target{system_named(os), name, name};
  target.flags = std::move(flags);
  target.library_folders = {"{sysroot}/usr/lib"};
  return target;
}

// Each is one word, since distcc drops the option and would leave its value behind.
Words with_cpp_headers(Words flags) {
  llvm::append_values(flags, "-stdlib++-isystem{sysroot}/usr/include/c++",
                      "-stdlib++-isystem{sysroot}/usr/include/c++/backward");
  return flags;
}

Target linux_with(const Processor& cpu, const std::string& c_library) {
  const std::string triple = cpu.name + "-linux-" + c_library;
  Target target = start("linux", triple, with_cpp_headers({"--target=" + triple, cpu.baseline, "--sysroot={sysroot}"}));
  // Debian 12's valgrind gives up on Clang's DWARF 5. That also has a checksum of each unit, whose text says where the
  // project is, and a shipping build must not depend on that.
  target.flags.emplace_back("-fdebug-default-version=4");
  target.link_flags = {"-static-libgcc"};
  if (!is_hosts(cpu)) target.runner = {"qemu-" + cpu.name + "-static|qemu-" + cpu.name};
  return target;
}

Target linux_gnu(const Processor& cpu) {
  Target target = linux_with(cpu, "gnu");
  target.cpp_link_flags = {"-lstdc++"};
  target.is_host = is_hosts(cpu);
  if (target.is_host) {
    target.host_include_folders = {"/usr/local/include", "/usr/include/" + target.name, "/usr/include"};
    target.host_library_folders = {"/usr/local/lib", "/usr/lib/" + target.name, "/usr/lib64", "/usr/lib"};
  } else {
    llvm::append_values(target.runner, "-L", "{sysroot}", "-E", "LD_LIBRARY_PATH={sysroot}/usr/lib");
  }
  return target;
}

Target linux_musl(const Processor& cpu) {
  Target target = linux_with(cpu, "musl");
  target.shared_library_suffix = "";
  target.link_flags.emplace_back("-static");
  target.cpp_link_flags = {"-lc++"};
  return target;
}

Target windows() {
  Target target = start(
      "windows", "x86_64-windows",
      with_cpp_headers({"--target=x86_64-w64-mingw32", "-march=x86-64", "--sysroot={sysroot}/usr", "-gcodeview"}));
  // GCC's libstdc++ emulates its thread-local variables, so code that includes it must too.
  target.flags.emplace_back("-femulated-tls");
  target.code_flags = {"-fno-emulated-tls"};
  target.link_flags = {"-static-libgcc", "-lpthread", "-Wl,--stack,8388608,--no-insert-timestamp"};
  target.cpp_link_flags = {"-lstdc++"};
  target.runner = {"wine64|wine"};
  return target;
}

Target wasi() {
  Target target = start("web", "wasm32-wasi",
                        with_cpp_headers({"--target=wasm32-wasip1", "--sysroot={sysroot}/usr", "-fno-exceptions",
                                          "-fno-pic", "-B{sysroot}/usr/lib"}));
  target.pointer_bits = 32;
  target.capabilities = ~only(Capability::threads);
  // With the stack below all else, an overflow traps.
  target.link_flags = {"-fuse-ld={linker}",
                       "--no-wasm-opt",
                       "-nodefaultlibs",
                       "-L{sysroot}/usr/lib",
                       "-lc",
                       "-lbuiltins",
                       "-Wl,--stack-first,-z,stack-size=8388608"};
  target.cpp_link_flags = {"-lc++", "-lc++abi"};
  target.runner = {"node|nodejs", "--no-warnings", "{runtime}/web/run.js"};
  return target;
}

// Generated code finds the runtime's few C headers, and no other code does.
Target without_headers(llvm::StringRef os, const std::string& name, Words flags) {
  Target target = start(os, name, std::move(flags));
  llvm::append_values(target.flags, "--sysroot={sysroot}", "-nostdlibinc", "-fno-exceptions", "-fno-rtti");
  target.code_flags = {"-idirafter", "{sysroot}/runtime-include"};
  return target;
}

Target macos(const Processor& cpu) {
  const std::string triple = (cpu.name == "aarch64" ? "arm64" : cpu.name) + "-apple-macos11";
  Target target = without_headers("macos", cpu.name + "-macos", {"--target=" + triple});
  target.link_flags = {"-Wl,-adhoc_codesign"};
  target.cpp_link_flags = {"-lc++"};
  target.can_run = false;
  return target;
}

Target freestanding(const Processor& cpu) {
  const bool is_pc = cpu.name == "x86_64";
  Target target = without_headers("none", cpu.name + "-none", {"--target=" + cpu.name + "-none-elf", cpu.baseline});
  target.capabilities = {};
  // What needs a C library must be in a section of its own, for the linker to drop.
  llvm::append_values(target.flags, "-isystem", "{sysroot}/usr/include", "-ffreestanding", "-fno-pic", "-mno-red-zone",
                      "-fno-threadsafe-statics", "-ffunction-sections", "-fdata-sections");
  target.code_flags.emplace_back("-fhosted");  // or `main` would be a function like any other
  // Clang links for no system through `gcc`. The stack is the 8 MiB below the image.
  target.link_flags = {"--target=" + cpu.name + "-linux-gnu",
                       "-nostdlib",
                       "-static",
                       "-lc",
                       "-lbuiltins",
                       is_pc ? "-Wl,--image-base=0xA00000" : "-Wl,--image-base=0x40800000"};
  target.runner = {"qemu-system-" + cpu.name, "-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"};
  llvm::append_range(target.runner, is_pc ? Words{"-device", "isa-debug-exit"}
                                          : Words{"-machine", "virt", "-cpu", "cortex-a53", "-semihosting"});
  // Arguments that followed would be QEMU's own.
  llvm::append_values(target.runner, "-kernel", "{program}", "-append", "{arguments}");
  return target;
}

const Processor& host_processor() { return *llvm::find_if(processors(), is_hosts); }

}  // namespace

System system_named(llvm::StringRef os) {
  if (os == "linux") {
    return {.os = "linux",
            .os_flag = "OS_LINUX",
            .cmake_name = "Linux",
            .shared_library_suffix = ".so",
            .external_link_flags = {"-lm", "-pthread"}};
  }
  if (os == "windows") {
    return {.os = "windows",
            .os_flag = "OS_WINDOWS",
            .cmake_name = "Windows",
            .format = Format::pe,
            .executable_suffix = ".exe",
            .shared_library_suffix = ".dll",
            .import_library_suffix = ".dll.a",
            .external_flags = {"-fno-stack-clash-protection"},  // Windows has its own, and GCC 12 crashes on both
            .external_link_flags = {"-static", "-Wl,--stack,8388608"}};
  }
  if (os == "macos") {
    return {.os = "macos",
            .os_flag = "OS_MACOS",
            .cmake_name = "Darwin",
            .format = Format::mach_o,
            .shared_library_suffix = ".dylib",
            .import_library_suffix = ".tbd"};
  }
  if (os == "web") {
    return {.os = "web",
            .os_flag = "OS_WEB",
            .cmake_name = "Generic",
            .format = Format::wasm,
            .executable_suffix = ".wasm",
            .external_flags = {"-fno-pic"}};
  }
  // A compiler that links position-independent programs by default would refuse the objects.
  return {.os = "none",
          .os_flag = "OS_NONE",
          .cmake_name = "Generic",
          .external_flags = {"-fno-pic"},
          .external_link_flags = {"-no-pie"}};
}

std::vector<Target> built_in_targets() {
  std::vector<Target> all;
  for (const auto make : {linux_gnu, linux_musl}) llvm::append_range(all, llvm::map_range(processors(), make));
  llvm::append_values(all, windows(), wasi());
  for (const auto make : {macos, freestanding}) llvm::append_range(all, llvm::map_range(processors(), make));
  if (!all.front().is_host) std::swap(all[0], all[1]);
  return all;
}

std::optional<Target> built_in_target(llvm::StringRef name) {
  for (Target& target : built_in_targets()) {
    if (target.name == name) return std::move(target);
  }
  return std::nullopt;
}

Target host_target() { return linux_gnu(host_processor()); }

std::vector<std::string> Target::macros() const {
  Words names;
  for (const auto [i, capability] : llvm::enumerate(capability_names)) {
    if (!capabilities[i]) names.push_back("DZ_NO_" + capability.upper());
  }
  return names;
}

std::vector<std::string> Target::host_include_flags() const {
  Words words;
  for (const std::string& each : host_include_folders) llvm::append_values(words, "-idirafter", each);
  return words;
}

std::vector<std::string> Target::library_arguments(llvm::ArrayRef<std::string> libraries,
                                                   llvm::ArrayRef<std::string> frameworks) const {
  Words words = libraries;
  if (format == Format::mach_o) {
    for (const std::string& framework : frameworks) llvm::append_values(words, "-framework", framework);
  } else if (format != Format::wasm && !words.empty()) {
    // Archives may need each other in any order, and a shared library's own needs are the loader's business.
    words.insert(words.begin(), "-Wl,--start-group");
    words.emplace_back("-Wl,--end-group");
    if (format == Format::elf) words.emplace_back("-Wl,--allow-shlib-undefined");
  }
  return words;
}

void Target::use_apple_sdk(llvm::StringRef root) {
  if (format != Format::mach_o || root.empty() || base.empty()) return;
  flags = {flags.front(), ("--sysroot=" + root).str()};
  library_folders = {(root + "/usr/lib").str()};
}

}  // namespace dz::tool
