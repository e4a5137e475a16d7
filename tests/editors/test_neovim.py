"""The server under a real client. The session itself is in neovim.lua."""

import shutil
import subprocess
import unittest
from pathlib import Path

from fixture import DZ, ServerTest


@unittest.skipUnless(shutil.which("nvim"), "there is no nvim")
class Neovim(ServerTest):
    def test_a_session(self):
        self.add_library("geo", "pub struct Crate {\n    /// In kilograms.\n    pub weight: i32\n}\n")
        self.write("src/main.dz", 'fn main() {\r\n    let cargo = geo::Crate{}\r\n'
                   '    println!("é😀 {}", cargo.wieght)\r\n}\r\n')
        set_up = Path(DZ).parents[1] / "share/dazzle/editors/dazzle.lua"
        session = subprocess.run(
            ["nvim", "--headless", "--clean", "-n", "--cmd", "let g:dazzle_path = $DZ",
             "--cmd", "lua dofile(vim.env.SET_UP)", "-c", "lua dofile(vim.env.SESSION)"],
            cwd=self.root, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300,
            env=self.environment | {"HOME": str(self.top), "LANG": "C.UTF-8", "DZ": DZ, "SET_UP": str(set_up),
                                    "SESSION": str(Path(__file__).with_name("neovim.lua"))})
        self.assertEqual(session.returncode, 0, session.stderr)
        self.assertIn("pub mass", (self.root / "libs/geo/src/lib.dz").read_text())
        self.assertEqual(self.dz("check").returncode, 0)
