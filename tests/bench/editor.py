#!/usr/bin/env python3
"""Time `dz lsp` on the build race's program, beside clangd on its C++ twin.

    editor.py --dz PATH [--lines 100000] [--modules 1,8] [--keys 200] [--edits 10000] [--clangd clangd-22]

Each figure is in milliseconds, from the message being sent to its answer being read and decoded:
  first         from starting the server to the diagnostics of one open file (median of 5)
  body          from a key in a function to that version's diagnostics (95th percentile)
  declaration   the same for a key in a field's name, after which dz declares the whole program again
  completion    from a key in a member's name to its completions
  references    of a function that every file calls (slowest of 5); clangd has not indexed other files, so is left out
  rename        of a function with one caller in another file, and of the one that every file calls
Memory is the resident size in MB: the least and the most over the last nine tenths of the edits, and the peak.
clangd is given a precompiled preamble as usual, no background index to compete with it, and no pause before a parse.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "editors"))
import synthetic  # noqa: E402
from client import Client, position_of  # noqa: E402

Figures = dict[str, float]


@dataclass
class Server:
    command: list[str]
    folder: Path
    file: Path
    language: str
    statement: str  # typed before the end of `system`, where `bodies` is in scope
    member: str  # likewise, and then a member's name is completed

    @contextmanager
    def session(self) -> Iterator[Client]:
        client = Client(self.command, errors=subprocess.DEVNULL)
        try:
            client.initialize(self.folder, {"textDocument": {"publishDiagnostics": {"versionSupport": True}}})
            client.open(self.file.as_uri(), self.file.read_text(), self.language)
            assert client.diagnostics(self.file.as_uri()) == []
            yield client
        finally:
            client.close()


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def keystrokes(at: int, text: str, count: int) -> Iterator[tuple[int, int, str]]:
    """Types `text` and rubs it out, again and again, and ends with none of it left."""
    for _ in range(-(-count // (2 * len(text)))):
        yield from ((at + i, at + i, key) for i, key in enumerate(text))
        yield from ((at + i, at + i + 1, "") for i in reversed(range(len(text))))


def press(client: Client, uri: str, start: int, end: int, key: str) -> None:
    """As `Client.edit`, but asks clangd for the diagnostics at once."""
    text = client.texts[uri]
    client.texts[uri] = text[:start] + key + text[end:]
    client.versions[uri] += 1
    client.notify("textDocument/didChange", {
        "textDocument": {"uri": uri, "version": client.versions[uri]}, "wantDiagnostics": True,
        "contentChanges": [{"range": {"start": position_of(text, start), "end": position_of(text, end)}, "text": key}]})


def time_typing(client: Client, uri: str, at: int, text: str, count: int, completes: bool = False) -> float:
    def one(start: int, end: int, key: str) -> None:
        press(client, uri, start, end, key)
        if completes:
            assert client.ask("completion", uri, start + len(key))["items"]
        else:
            client.diagnostics(uri)

    times = []
    for stroke in keystrokes(at, text, count):
        times.append(milliseconds(lambda: one(*stroke)))
        client.diagnostics(uri)
    return percentile_95(times)


def find(text: str, pattern: str) -> int:
    found = re.search(pattern, text)
    assert found, pattern
    return found.end()


def time_server(server: Server, keys: int) -> Figures:
    def start() -> float:
        began = time.perf_counter()
        with server.session():
            return (time.perf_counter() - began) * 1000

    figures = {"first": statistics.median(start() for _ in range(5))}
    with server.session() as client:
        uri = server.file.as_uri()
        end = find(client.texts[uri], r"\n(?= +return total)")
        press(client, uri, end, end, "\n")
        client.diagnostics(uri)
        figures["body"] = time_typing(client, uri, end, server.statement, keys)
        figures["declaration"] = time_typing(client, uri, find(client.texts[uri], "pad0"), "_speed", keys)
        press(client, uri, end, end, server.member)
        client.diagnostics(uri)
        figures["completion"] = time_typing(client, uri, end + len(server.member), "step", keys, completes=True)
    return figures


def resident_megabytes(client: Client, field: str = "VmRSS") -> float:
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    return int(status[find(status, field + r":\s*"):].split()[0]) / 1024


def time_dz_alone(server: Server, edits: int) -> Figures:
    with server.session() as client:
        uri = server.file.as_uri()
        text = client.texts[uri]
        client.request("dazzle/settle")

        def slowest(method: str, pattern: str) -> float:
            return max(milliseconds(lambda: client.ask(method, uri, find(text, pattern), newName="renamed"))
                       for _ in range(5))

        figures = {"references": slowest("references", "score_of"), "rename": slowest("rename", r"fn system"),
                   "rename everywhere": slowest("rename", "score_of")}
        sizes = []
        for _ in range(100):  # one key in twenty is in a declaration
            time_typing(client, uri, find(text, r"\n(?= +return total)"), server.statement, edits * 19 // 2000)
            time_typing(client, uri, find(text, "pad0"), "_a", edits // 2000)
            client.request("dazzle/settle")
            sizes.append(resident_megabytes(client))
        return figures | {"least memory": min(sizes[10:]), "most memory": max(sizes[10:]),
                          "peak memory": resident_megabytes(client, "VmHWM")}


def race(args: argparse.Namespace, modules: int, root: Path) -> dict[str, Figures]:
    program = synthetic.make_program(args.lines, modules, seed=1)
    synthetic.write(program, "dazzle", root / "dazzle")
    dz = Server([os.path.abspath(args.dz), "lsp"], root / "dazzle", root / "dazzle/libs/part0/src/file1.dz", "dazzle",
                "total += bodies[0].hp * 3", "bodies[0].")
    results = {"dz": time_server(dz, args.keys) | (time_dz_alone(dz, args.edits) if args.edits else {})}
    if not shutil.which(args.clangd):
        print(f"{args.clangd}: not installed, skipped", file=sys.stderr)
        return results
    synthetic.write(program, "cpp", root / "cpp")
    file = root / "cpp/part0/file1.cpp"
    file.write_text('#include "../base.h"\n' + file.read_text())  # as the build includes it, and so in the preamble
    (root / "cpp/compile_flags.txt").write_text("-std=c++17\n-fno-exceptions\n")
    clangd = Server([args.clangd, "--background-index=false", "--pch-storage=memory", "--log=error"], root / "cpp",
                    file, "cpp", "total += bodies[0].hp * 3;", "bodies[0].")
    return results | {"clangd": time_server(clangd, args.keys)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--modules", default="1,8")
    parser.add_argument("--keys", type=int, default=200, help="for each percentile")
    parser.add_argument("--edits", type=int, default=10_000, help="for the memory; 0 times only what clangd does too")
    parser.add_argument("--clangd", default="clangd-22")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    for modules in map(int, args.modules.split(",")):
        with tempfile.TemporaryDirectory(prefix="editor-") as folder:
            results = race(args, modules, Path(folder).resolve())
        if args.json:
            print(json.dumps({"modules": modules} | results))
            continue
        print(f"{f'modules: {modules}':20}{'dz':>10}{'clangd':>10}{'ratio':>10}")
        for name, figure in results["dz"].items():
            peer = results.get("clangd", {}).get(name)
            print(f"{name:20}{figure:10.1f}" + (f"{peer:10.1f}{peer / figure:9.1f}x" if peer else ""))


if __name__ == "__main__":
    main()
