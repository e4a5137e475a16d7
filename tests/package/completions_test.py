"""Presses Tab in each shell, with the scripts that the install has."""

import os
import pty
import select
import shutil
import unittest

from sandbox import INSTALL, SandboxTest, write

# What is typed, and what one Tab makes of it.
LINES = {
    "dz doct": "dz doctor",
    "dz ranl": "dz ranlib",
    "dz --vers": "dz --version",
    "dz build --shi": "dz build --shipping",
    "dz build --release --jo": "dz build --release --jobs",
    "dz run --target was": "dz run --target wasm32-wasi",
    "dz check --format=j": "dz check --format=json",
    "dz explain DZ0804": "dz explain DZ0804",
    "dz cache c": "dz cache clear",
    "dz fmt pla": "dz fmt player.dz",
    "dz build --trace pla": "dz build --trace player.dz",
    "dz run -- --shi": "dz run -- --shi",
}


class CompletionsTest(SandboxTest):
    def setUp(self):
        super().setUp()
        self.environment |= {"PATH": f"{INSTALL}/bin:/usr/bin:/bin", "TERM": "vt100"}
        write(self.folder / "player.dz", "")

    def need(self, shell):
        if not shutil.which(shell):
            self.skipTest(f"{shell} is not installed")

    def type_lines(self, command, start_up):
        """After the Tab each line is turned into a command that appends it to a file."""
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.folder)
            os.execvpe(command[0], command, self.environment)

        def press(keys, answer):
            os.write(terminal, keys.encode())
            shown = b""
            while answer not in shown:
                self.assertTrue(select.select([terminal], [], [], 120)[0], shown)
                shown += os.read(terminal, 4096)

        try:
            # The quotes keep the echo of a line from passing for its answer.
            press(f"{start_up}; PS1='rea''dy>'\n", b"ready>")
            press("".join(f"{line}\t >>typed\x01echo \n" for line in LINES) + "echo 'fini''shed'\n", b"finished")
        finally:
            os.close(terminal)
            os.waitpid(child, 0)
        return (self.folder / "typed").read_text().splitlines()

    def test_bash(self):
        script = INSTALL / "share/bash-completion/completions/dz"
        self.assertEqual(self.type_lines(["bash", "--norc"], f"source '{script}'"), list(LINES.values()))

    def test_zsh(self):
        self.need("zsh")
        start_up = f"bindkey -e; fpath+='{INSTALL}/share/zsh/site-functions'; autoload compinit; compinit -u -D"
        self.assertEqual(self.type_lines(["zsh", "-f"], start_up), list(LINES.values()))

    def test_fish(self):
        self.need("fish")
        script = INSTALL / "share/fish/vendor_completions.d/dz.fish"
        for line, whole in LINES.items():
            offered = self.succeeds("fish", "--no-config", "-c", f"source '{script}'; complete -C '{line}'")
            words = [choice.split("\t")[0] for choice in offered.splitlines()] or line.split()[-1:]
            self.assertEqual(words, whole.split()[-1:], line)


if __name__ == "__main__":
    unittest.main()
