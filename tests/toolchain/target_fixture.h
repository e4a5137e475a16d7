// What the tests of targets share: the tour of tests/targets, and skipping where a target or a tool is missing.
#pragma once

#include <llvm/Support/Program.h>

#include "tests/toolchain/fixture.h"

// A macro, since a skip has to return from the test itself.
#define DZ_REQUIRE(target, ...) \
  if (const std::string why = missing(target, {__VA_ARGS__}); !why.empty()) GTEST_SKIP() << why

namespace dz::test {

// The tour prints the first everywhere, and each of the others where the target has what it takes.
inline const std::string tour_core = "3 is odd; 100 7 998001 1099511627776 1.41421 1\ntrue\n12884901888 14\n";
inline const std::string tour_system = "1 données 世界/é.txt 3\ntrue true grüß\n6\n";
inline const std::string tour_threads = "6000 1\n";

class TargetTest : public ProjectTest {
 protected:
  TargetTest() {
    environment["GREETING"] = "grüß";
    environment["LC_ALL"] = "C.UTF-8";
    // Wine takes long to make its folder, so the tests share one. They need neither Mono nor Gecko.
    environment["WINEPREFIX"] = environment["DZ_CACHE_DIR"] + "-wine";
    environment["WINEDLLOVERRIDES"] = "mscoree,mshtml=";
  }

  // Why a test of this built-in target, if any, cannot run. Empty if it can.
  static std::string missing(const std::string& target, const Words& programs) {
    if (!target.empty() && !std::filesystem::exists(install_folder() / "lib/dazzle/targets" / target / "sysroot.id")) {
      return "the install lacks " + target + "; `./dev test` adds it, with micromamba if it needs conda-forge";
    }
    for (const std::string& program : programs) {
      if (!llvm::sys::findProgramByName(program)) return "there is no `" + program + "` in PATH";
    }
    return "";
  }

  // Replaces the project, or makes another in `folder`.
  void open(const std::string& project, const std::string& folder = "") const {
    if (folder.empty()) {
      std::filesystem::remove_all(path("src"));
      std::filesystem::remove(path("dazzle.toml"));
    }
    copy_in(repository() / project, folder);
    std::filesystem::remove_all(path(folder) / "build");
  }

  void append(const std::string& file, const std::string& text) const { write(file, read(file) + text); }

  // What `llvm-objdump` says of a file's headers.
  std::string headers_of(const std::string& file) const {
    return run({"llvm-objdump-22", "--private-headers", file}).out;
  }
};

}  // namespace dz::test
