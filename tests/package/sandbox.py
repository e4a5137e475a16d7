"""What the tests of the package share. CMakeLists.txt sets the variables that they need."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["DZ_BUILD"])
INSTALL = Path(os.environ["DZ_INSTALL"])


def run(command, environment=None, **options):
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          timeout=600, **options)


def unshare(*options):
    """The start of a command that runs in new namespaces. Skips the test where there can be none."""
    for command in (["/usr/bin/unshare", *options], ["/usr/bin/unshare", "--map-root-user", *options]):
        if run([*command, "true"]).returncode == 0:
            return command
    raise unittest.SkipTest("namespaces need either the superuser or unprivileged user namespaces")


def snapshot(folder):
    """Everything below a folder, without following links."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in [*folders, *files]):
            content = os.readlink(path) if path.is_symlink() else None if path.is_dir() else path.read_bytes()
            found[str(path.relative_to(folder))] = content
    return found


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class SandboxTest(unittest.TestCase):
    """Has a folder of its own, and programs see only `environment`."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.home = self.folder / "home"
        self.home.mkdir()
        self.environment = {"HOME": str(self.home)}

    def start(self, *command, **options):
        return run(command, self.environment, cwd=self.folder, **options)

    def succeeds(self, *command):
        done = self.start(*command)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def fails_with(self, text, *command, **options):
        done = self.start(*command, **options)
        self.assertEqual(done.returncode, 1, f"{command}\n{done.stdout}{done.stderr}")
        self.assertIn(text, done.stdout + done.stderr)
