"""Packages the install, with light compression, and uses the package as its users would."""

import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from sandbox import BUILD, INSTALL, REPOSITORY, SandboxTest, run, unshare, write

HOST = "x86_64-linux-gnu"
TARGETS = sorted(path.parent.name for path in INSTALL.glob("lib/dazzle/targets/*/sysroot.id"))
PACKED = "x86_64-linux-musl"  # its programs run here
NOBODY = 65534

GAME = {
    "dazzle.toml": """
[module]
name = "game"
sources = ["src/**/*.dz"]

[dependencies]
std = { open = true }
dice = { cpp = "dice" }

[cpp.libs.dice]
root = "dice"
sources = ["roll.c", "sum.cpp"]
include_dirs = ["."]
import = ["dice.h"]
""",
    "dice/dice.h": 'extern "C" int roll(int sides);\nint sum(int first, int second);\n',
    "dice/roll.c": "int roll(int sides) { return sides - 2; }\n",
    "dice/sum.cpp": '#include "dice.h"\nint sum(int first, int second) { return first + second; }\n',
    "src/main.dz": """
fn main() {
    let total = dice::sum(dice::roll(6), dice::roll(20))
    assert(total == 22)
    #if !OS_NONE {
        println!("{}", total)
    }
}
""",
}


def setUpModule():
    global PACKAGE, INSTALLER
    PACKAGE = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    done = run([sys.executable, "-B", REPOSITORY / "packaging/release/package.py", "--build", BUILD,
                "--install", INSTALL, "--output", PACKAGE, "--level", "1"])
    assert done.returncode == 0, done.stderr
    INSTALLER = next(PACKAGE.glob("dazzle-*-x86_64-linux.run"))


def write_game(folder):
    for name, text in GAME.items():
        write(folder / name, text)


class EmptyRootTest(SandboxTest):
    """The root has the installer and a home: no library, shell, /proc, /dev, /tmp or network."""

    def inside(self, *command):
        if os.geteuid() == 0:
            unshare("--net")
            user = [f"--setuid={NOBODY}", f"--setgid={NOBODY}"]
        else:
            unshare("--user", "--net")
            user = [f"--map-user={NOBODY}", f"--map-group={NOBODY}"]
        return self.succeeds("/usr/bin/unshare", "--net", *user, f"--root={self.folder}", "--wd=/home", *command)

    def add_oldest_glibc(self):
        target = INSTALL / "lib/dazzle/targets" / HOST
        if "sysroot_linux-64" not in (target / "sysroot.id").read_text():
            self.skipTest("without micromamba the sysroot is not glibc 2.28")
        (self.folder / "lib64").mkdir()
        for library in target.glob("sysroot/**/*.so.[0-9]"):
            Path(shutil.copy(library, self.folder / "lib64")).chmod(0o755)

    def test_an_ordinary_user_installs_and_builds_for_every_target(self):
        self.folder.chmod(0o755)
        shutil.copy(INSTALLER, self.folder / "dazzle.run")
        write_game(self.home / "game")
        if os.geteuid() == 0:
            for path in [self.home, *self.home.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
        self.environment = {"HOME": "/home", "PATH": "/home/.local/bin"}

        self.inside("/dazzle.run")
        for target in TARGETS:
            with self.subTest(target):
                self.assertIn("built ", self.inside("dz", "build", "game", "--target", target))
        self.assertEqual(self.inside("dz", "run", "game", "--target", PACKED), "22\n")

        self.add_oldest_glibc()
        self.assertEqual(self.inside("dz", "run", "game"), "22\n")
        self.assertTrue(self.inside("dz", "doctor").endswith("\nno problems\n"))
        self.inside("dz-uninstall")
        self.assertFalse((self.home / ".local").exists())


class InstalledTest(SandboxTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "d'été and dz"
        self.tree = self.prefix / "libexec/dazzle"
        self.dz = self.prefix / "bin/dz"
        self.unpacked = self.home / ".cache/dazzle/targets" / PACKED
        self.succeeds(INSTALLER, "--prefix", self.prefix)
        write_game(self.folder)

    def run_packed(self):
        self.assertEqual(self.succeeds(self.dz, "run", "--target", PACKED), "22\n")

    def test_the_archive_is_the_same_tree(self):
        self.environment["PATH"] = "/usr/bin:/bin"
        checked = run(["sha256sum", "--check", INSTALLER.with_suffix(".sha256")], cwd=PACKAGE)
        self.assertEqual(checked.stdout.count(": OK\n"), 2)
        self.succeeds("tar", "--extract", "--file", INSTALLER.with_suffix(".tar.zst"))
        differences = self.start("diff", "-qr", "--no-dereference", INSTALLER.stem, self.tree).stdout
        self.assertEqual([line.split()[-1] for line in differences.splitlines()], ["dz-uninstall", "made-folders"])
        for target in TARGETS:
            self.assertTrue((self.tree / "share/dazzle/licenses" / target / "packages.txt").is_file())
            self.assertEqual((self.tree / "lib/dazzle/targets" / target).is_dir(), target == HOST)

    def test_what_was_prebuilt_serves_from_the_new_place(self):
        self.succeeds(self.dz, "new", "hello")
        done = self.start(self.dz, "build", "hello", "--verbose")
        self.assertEqual(done.returncode, 0)
        self.assertNotIn("std", done.stderr)
        self.assertNotIn("dz_runtime", done.stderr)
        records = [path for path in (self.folder / "hello/build/obj/dz/records").rglob("*") if path.is_file()]
        self.assertIn(len(records), range(1, 5), "the project has checked `std` for itself")
        for path in [self.folder / "hello/build/bin/hello", *self.tree.glob("lib/dazzle/targets/*/std-*")]:
            self.assertFalse(bytes(INSTALL) in path.read_bytes(), f"{path} names the folder in which it was made")

    def test_cmake_finds_the_package_in_the_prefix(self):
        self.environment["PATH"] = f"{self.prefix}/bin:/usr/bin:/bin"
        write(self.folder / "host/CMakeLists.txt", """
cmake_minimum_required(VERSION 3.20)
project(host C)
find_package(Dazzle REQUIRED)
find_path(STDIO stdio.h REQUIRED)
add_executable(host main.c)
""")
        write(self.folder / "host/main.c", '#include <stdio.h>\nint main() { puts("host"); }\n')
        self.succeeds("cmake", "-GNinja", "-S", "host", "-B", "out", "--toolchain",
                      self.prefix / "lib/cmake/Dazzle/toolchain.cmake")
        self.succeeds("cmake", "--build", "out")
        self.assertEqual(self.succeeds("out/host"), "host\n")

    def test_a_target_is_unpacked_once_and_again_if_files_vanish(self):
        times = {path: path.lstat().st_mtime_ns for path in self.prefix.rglob("*")}
        self.run_packed()
        [folder] = self.unpacked.iterdir()
        library = folder / "sysroot/usr/lib/libc.a"
        written = library.stat().st_mtime_ns
        self.run_packed()
        self.assertEqual(library.stat().st_mtime_ns, written)

        for name in ("a", "b", "c", "killed.tmp"):
            write(self.unpacked / name / "contents", "")
        library.unlink()
        shutil.rmtree(self.folder / "build")
        self.run_packed()
        self.assertEqual(len(list(self.unpacked.iterdir())), 3)
        self.assertEqual({path: path.lstat().st_mtime_ns for path in self.prefix.rglob("*")}, times)

        library.write_bytes(library.read_bytes()[::-1])
        self.fails_with(f"{PACKED}: `sysroot/usr/lib/libc.a` has changed", self.dz, "doctor")
        self.succeeds(self.dz, "cache", "clear")
        self.assertFalse(self.unpacked.exists())

    def test_a_user_without_a_home_gets_a_target_too(self):
        self.environment = {}
        self.run_packed()
        self.assertIn("HOME is not set", self.succeeds(self.dz, "doctor"))

    def test_doctor_says_what_is_wrong_and_installing_again_mends_it(self):
        archive = self.tree / f"lib/dazzle/targets/{PACKED}.tar.zst"
        archive.write_bytes(archive.read_bytes()[:-1000])
        self.fails_with(f"{PACKED}.tar.zst` is damaged", self.dz, "build", "--target", PACKED)
        self.assertEqual(list(self.unpacked.iterdir()), [])
        (self.tree / "lib/dazzle/runtime/dz_runtime.h").unlink()
        (self.tree / "bin/dz-ar").unlink()
        done = self.start(self.dz, "doctor")
        self.assertEqual(done.returncode, 1)
        for text in ("`bin/dz-ar` is missing", "dz_runtime.h` is missing", ".tar.zst` has changed", "\n2 problems\n"):
            self.assertIn(text, done.stdout)

        self.succeeds(INSTALLER, "--prefix", self.prefix)
        self.succeeds(self.dz, "doctor")
        self.environment["DZ_CXX"] = "no-such-compiler"
        self.fails_with("`dz build` fails on a new project", self.dz, "doctor")


if __name__ == "__main__":
    unittest.main()
