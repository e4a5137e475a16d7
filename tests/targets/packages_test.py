"""The lock of sysroots/: its hashes are checked, and a version that has vanished is reported."""

import contextlib
import hashlib
import io
import os
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "sysroots"))

import packages  # noqa: E402
import recipes  # noqa: E402

NAME = "debian:toy:all"


def pin_of(version):
    return packages.Pin(version, hashlib.sha256(version.encode()).hexdigest())


class Lock(unittest.TestCase):
    """The registry has only version 2 of one package, whose archive holds the text of its version."""

    def setUp(self):
        def download(_apt, _name, version, _is_source, into):
            if version not in (None, "2"):
                raise packages.Unavailable("no such version")
            (into / "toy.deb").write_text("2")
            return into / "toy.deb", "2"

        def unpack(_kind, archive, into, _folders):
            into.mkdir()
            archive.rename(into / "toy.h")

        cache = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(mock.patch.dict(os.environ, DZ_SYSROOT_CACHE=cache))
        self.enterContext(mock.patch.object(packages.Apt, "download", download))
        self.enterContext(mock.patch.object(packages, "unpack", unpack))
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))
        self.errors = self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def assemble(self, pin, is_strict):
        recipe = recipes.Recipe("toy", [recipes.Step("copy", ["toy.h"], NAME)], "")
        return recipes.assembled(recipe, packages.Store(is_strict, {NAME: pin}))

    def test_the_locked_version_is_used_and_named(self):
        folder = self.assemble(pin_of("2"), is_strict=True)
        self.assertEqual((folder / "sysroot/toy.h").read_text(), "2")
        self.assertIn(f"{NAME} 2 {pin_of('2').sha256}", (folder / "sysroot.id").read_text())

    def test_another_hash_is_refused(self):
        with self.assertRaisesRegex(packages.Failure, "and the lock says"):
            self.assemble(packages.Pin("2", "0" * 64), is_strict=False)

    def test_the_current_version_stands_in_unless_strict(self):
        self.assertIn(f"{NAME} 2 ", (self.assemble(pin_of("1"), is_strict=False) / "sysroot.id").read_text())
        self.assertIn("1, has vanished; `./dev relock`", self.errors.getvalue())
        with self.assertRaisesRegex(packages.Failure, "has vanished"):
            self.assemble(pin_of("1"), is_strict=True)

    def test_the_lock_has_just_the_packages_that_are_named(self):
        named = {package for name in recipes.recipe_names() for package in recipes.read_recipe(name).packages()}
        self.assertEqual(set(packages.read_lock()), named | set(recipes.source_packages()))


if __name__ == "__main__":
    unittest.main()
