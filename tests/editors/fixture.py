"""A temporary project, and `dz lsp` serving it. The environment's DZ names the executable."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote, urlparse

from client import Client, index_of, with_edits

DZ = os.environ["DZ"]
REPOSITORY = Path(__file__).resolve().parents[2]
CURSOR = "‸"
MAIN = "src/main.dz"


def manifest(name, rest=""):
    return f'[module]\nname = "{name}"\nsources = ["src/**/*.dz"]\n\n[dependencies]\nstd = {{ open = true }}\n{rest}\n'


class ServerTest(unittest.TestCase):
    maxDiff = None
    capabilities = None
    options = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.top = Path(folder.name).resolve()
        self.root = self.top / "a game é#%"
        self.environment = {"PATH": os.environ["PATH"], "DZ_CACHE_DIR": str(self.top / "cache")}
        self._client = None
        self.write("dazzle.toml", manifest("game"))
        self.write(MAIN, "fn main() {}\n")

    def start(self):
        client = Client([DZ, "lsp"], self.environment)
        self.addCleanup(client.close)
        return client

    @property
    def client(self):
        if self._client is None:
            self._client = self.start()
            self._client.initialize(self.root, self.capabilities, self.options)
        return self._client

    def dz(self, *arguments):
        return subprocess.run([DZ, *arguments], cwd=self.root, env=self.environment, capture_output=True, text=True)

    def uri(self, name=MAIN):
        return (self.root / name).as_uri()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(dedent(text).encode())

    def add_library(self, name, text, options=""):
        self.write(f"libs/{name}/dazzle.toml", manifest(name))
        self.write(f"libs/{name}/src/lib.dz", text)
        with open(self.root / "dazzle.toml", "a") as file:
            file.write(f'{name} = {{ path = "libs/{name}"{options} }}\n')

    def type_in(self, text, name=MAIN):
        """Makes this the unsaved text of a file, and gives the index of each cursor in it."""
        parts = dedent(text).split(CURSOR)
        uri, plain = self.uri(name), "".join(parts)
        if uri in self.client.texts:
            self.client.edit(uri, 0, len(self.client.texts[uri]), plain)
        else:
            self.client.open(uri, plain)
        return [len("".join(parts[:i])) for i in range(1, len(parts))]

    def ask(self, method, text, name=MAIN, **more):
        """Asks at the one cursor of a text, or else about all of it."""
        cursors = self.type_in(text, name)
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 1 << 20, "character": 0}}
        return self.client.ask(method, self.uri(name), cursors[0] if cursors else 0, **({"range": whole} | more))

    def ask_each(self, method, text, **more):
        return [self.client.ask(method, self.uri(), cursor, **more) for cursor in self.type_in(text)]

    def text_of(self, uri):
        return self.client.texts.get(uri) or Path(unquote(urlparse(uri).path)).read_bytes().decode()

    def show(self, location):
        """`file: the line, with «the range» marked`"""
        text = self.text_of(location["uri"])
        start, end = (index_of(text, location["range"][side]) for side in ("start", "end"))
        line = text[text.rfind("\n", 0, start) + 1:start] + f"«{text[start:end]}»" + text[end:].split("\n")[0]
        return f"{location['uri'].rsplit('/', 1)[1]}: {line.strip()}"

    def shown(self, locations):
        return [self.show(each) for each in locations]

    def problems(self):
        """Every diagnostic, once the server has no work left."""
        self.client.request("dazzle/settle")
        return sorted(f"{each['code']} {self.show({'uri': uri, 'range': each['range']})}"
                      for uri, params in self.client.published.items() for each in params["diagnostics"])

    def errors(self):
        """Those that are neither warnings nor about the lack of `main`."""
        self.client.request("dazzle/settle")
        return [each["message"] for params in self.client.published.values() for each in params["diagnostics"]
                if each["severity"] == 1 and each["code"] != "DZ0802"]

    def apply(self, workspace_edit):
        for uri, edits in workspace_edit["changes"].items():
            text = with_edits(self.text_of(uri), edits)
            if uri in self.client.texts:
                self.client.edit(uri, 0, len(self.client.texts[uri]), text)
            else:
                self.client.open(uri, text)
