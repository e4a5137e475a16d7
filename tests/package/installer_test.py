"""The installer, with small payloads that stand in for the toolchain."""

import random
import resource
import subprocess
import tarfile
import unittest

from archives import Entry, Packer, header
from package import INSTALLER_IN_BUILD, frame_in_package, installer, stripped
from sandbox import BUILD, SandboxTest, snapshot, unshare, write

PROGRAM = stripped(BUILD / INSTALLER_IN_BUILD)
UNCHANGED = "\nThe previous install is unchanged.\n"


def toolchain(version, **more_programs):
    return {
        "bin/dz": Entry(f"#!/bin/sh\necho {version}\n".encode(), is_program=True),
        "bin/dz-cc": Entry(link="dz"),
        "lib/dazzle/" + "long/" * 30 + "name": Entry(random.Random(version).randbytes(1 << 20)),
        "share/zsh/site-functions/_dz": Entry(b""),
    } | {f"bin/{name}": entry for name, entry in more_programs.items()}


class InstallerTest(SandboxTest):
    def setUp(self):
        super().setUp()
        self.packer = Packer(1, self.folder / "frames")
        self.prefix = self.home / ".local"
        self.one = self.packed("one", toolchain(1, old=Entry(link="dz")))
        self.two = self.packed("two", toolchain(2))

    def saved(self, name, data):
        path = self.folder / name
        path.write_bytes(data)
        path.chmod(0o755)
        return path

    def packed(self, name, tree):
        return self.saved(name, installer(PROGRAM, self.packer.pack("top", tree, frame_in_package)))

    def version(self):
        return self.succeeds(self.prefix / "bin/dz-cc")

    def test_installs_upgrades_and_uninstalls(self):
        write(self.home / ".profile", "mine\n")
        (self.prefix / "bin").mkdir(parents=True)
        before = snapshot(self.home)

        done = self.start(self.one)
        self.assertIn("Unpacking: 100%\n", done.stderr)
        self.assertIn(f"export PATH='{self.prefix}/bin':", done.stdout)
        self.assertEqual(self.version(), "1\n")
        self.assertTrue((self.prefix / "share/zsh/site-functions/_dz").is_file())

        self.environment["PATH"] = str(self.prefix / "bin")
        self.assertNotIn("PATH", self.succeeds(self.two))
        self.assertEqual(self.version(), "2\n")
        self.assertFalse((self.prefix / "bin/old").is_symlink())
        self.assertEqual([path.name for path in (self.prefix / "libexec").iterdir()], ["dazzle"])

        self.succeeds(self.prefix / "bin/dz-uninstall")
        self.assertEqual(snapshot(self.home), before)
        self.fails_with("is not installed in", self.one, "--uninstall")

    def test_an_odd_prefix_may_be_moved_and_made_read_only(self):
        odd = "far away/d'été, $dz"
        advice = self.succeeds(self.one, f"--prefix=~/{odd}/").splitlines()[3]
        self.assertEqual(self.succeeds("/bin/sh", "-c", f"{advice}; dz"), "1\n")
        (self.home / odd).rename(self.prefix)
        self.succeeds("/bin/chmod", "-R", "a-w", self.prefix / "libexec/dazzle")
        self.assertEqual(self.version(), "1\n")
        self.assertEqual(self.succeeds(self.two, "--quiet", "--prefix", "home/../home/.local"), "")
        self.assertEqual(self.version(), "2\n")
        self.succeeds(self.two, "--uninstall")
        self.assertFalse(self.prefix.exists())

    def test_a_folder_of_the_prefix_may_be_a_link(self):
        (self.folder / "dotfiles").mkdir()
        self.prefix.mkdir()
        (self.prefix / "bin").symlink_to(self.folder / "dotfiles")
        self.succeeds(self.one)
        self.assertEqual(self.version(), "1\n")
        self.succeeds(self.one, "--uninstall")
        self.assertEqual(snapshot(self.folder / "dotfiles"), {})

    def test_replaces_nothing_that_it_did_not_make(self):
        for name in ("bin/dz-cc", "libexec/dazzle/notes", "share"):
            prefix = self.home / name.replace("/", "-")
            write(prefix / name, "mine")
            before = snapshot(prefix)
            self.fails_with("\nNothing was installed.\n", self.one, "--prefix", prefix)
            self.fails_with("is not installed", self.one, "--uninstall", "--prefix", prefix)
            self.assertEqual(snapshot(prefix), before)

    def test_a_bad_download_changes_nothing(self):
        self.succeeds(self.one)
        before = snapshot(self.home)
        whole = self.two.read_bytes()
        for size in (1000, 100_000, len(PROGRAM) - 9000, len(PROGRAM), len(whole) - 100, len(whole) - 1):
            self.fails_with("is incomplete; download it again", self.saved("cut", whole[:size]))
        for at in (len(PROGRAM), len(PROGRAM) + 40, len(whole) - 500_000, len(whole) - 26):
            changed = self.saved("changed", whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:])
            self.fails_with("); download it again" + UNCHANGED, changed)
        self.assertEqual(snapshot(self.home), before)

    def test_a_write_that_fails_changes_nothing(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.fails_with("File too large\nNothing was installed.", self.one, preexec_fn=limit)
        self.assertEqual(snapshot(self.home), {})

    def test_a_full_disk_leaves_the_previous_install(self):
        room = len(PROGRAM) + (3 << 19)
        script = f"mount -t tmpfs -o size={room} disk home && ./one -q && ! ./two -q && home/.local/bin/dz"
        done = self.start(*unshare("--mount"), "/bin/sh", "-c", script + " && ls -A home/.local/libexec")
        self.assertEqual(done.stdout, "1\ndazzle\n", done.stderr)
        self.assertIn("No space left on device" + UNCHANGED, done.stderr)

    def test_clears_up_after_one_that_was_killed(self):
        self.succeeds(self.one)
        before = snapshot(self.home)
        write(self.prefix / "libexec/.dazzle-spare/bin/dz", "half")
        (self.prefix / "libexec/dazzle").rename(self.prefix / "libexec/.dazzle-aside")
        self.succeeds(self.one)
        self.assertEqual(snapshot(self.home), before)

    def test_several_may_run_at_once(self):
        installers = [subprocess.Popen([path, "-q"], env=self.environment) for path in [self.one, self.two] * 3]
        self.assertEqual([each.wait() for each in installers], [0] * 6)
        self.assertIn(self.version(), ["1\n", "2\n"])

    def test_nothing_is_written_outside_the_tree(self):
        def file(name):
            return header(name, tarfile.REGTYPE, 0o644)

        def link(name, target, kind=tarfile.SYMTYPE):
            return header(name, kind, 0o777, link=target)

        archives = [
            file("top/../../../escaped"),
            file(f"{self.home}/escaped"),
            file(f"top/{self.home}/escaped"),
            link("top/out", str(self.home)) + file("top/out/escaped"),
            link("top/bin/out", "../.."),
            link("top/here", ".") + link("top/up", "here/..") + file("top/up/escaped"),
            link("top/here", ".") + link("top/up", "here/..") + link("top/up/escaped", "."),
            link("top/hard", str(self.one), tarfile.LNKTYPE),
            header("top/pipe", tarfile.FIFOTYPE, 0o644),
        ]
        for archive in archives:
            bad = self.saved("bad", installer(PROGRAM, self.packer.compress(file("top/bin/dz") + archive)))
            self.fails_with("Nothing was installed", bad)
            self.assertEqual(snapshot(self.home), {})

    def test_bad_arguments(self):
        self.assertIn("--prefix <folder>", self.succeeds(self.one, "--help"))
        self.fails_with("unknown argument `--perfix`", self.one, "--perfix", "x")
        for arguments in (["--prefix"], ["--prefix="], ["--prefix", "--uninstall"]):
            self.fails_with("`--prefix` needs a folder", self.one, *arguments)
        self.environment = {}
        self.fails_with("HOME is not set", self.one)


if __name__ == "__main__":
    unittest.main()
