#!/usr/bin/env python3
"""Time the kinds of rebuild that the race leaves out, and the other commands, on the race's program.

    rebuilds.py --dz PATH [--runs 5] [--lines N] [SCENARIO ...]

A time is from the start of the command to its end: first with nothing built or cached, then the median after an edit.
Memory is the peak of the first run. `watch` is timed from the saving of a file to the result.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
import synthetic  # noqa: E402

Files = dict[str, str]
SHARED = "libs/base/src/scored.dz"


def edit_body(program: synthetic.Program, run: int) -> Files:
    if run:
        program.edit(10_000 + run)
    return synthetic.WRITERS["dazzle"](program)


def add_shared_field(program: synthetic.Program, run: int) -> Files:
    files = edit_body(program, 0)
    for name, text in files.items():
        files[name] = text.replace("    pub id: u32\n", "    pub id: u32\n    pub tag: Tag\n")
    files[SHARED] += "\npub struct Tag {\n" + "".join(f"    pub bit{i}: u8\n" for i in range(run + 1)) + "}\n"
    return files


def edit_generic(program: synthetic.Program, run: int) -> Files:
    files = edit_body(program, 0)
    files[SHARED] = files[SHARED].replace("return item.score()", f"return item.score() + {run}")
    return files


def make_error(program: synthetic.Program, run: int) -> Files:
    files = edit_body(program, 0)
    if run:
        files["libs/part0/src/file0.dz"] = files["libs/part0/src/file0.dz"].replace("^^ seed", f"^^ sead{run}", 1)
    return files


def edit_long_file(program: synthetic.Program, run: int) -> Files:
    files = edit_body(program, run)
    parts = sorted(name for name in files if name.startswith("libs/part0/src/file"))
    files["libs/part0/src/all.dz"] = "\n".join(files.pop(name) for name in parts)
    return files


def with_tests(program: synthetic.Program, run: int) -> Files:
    """A test for each file, and one benchmark."""
    files = edit_body(program, run)
    for name, text in files.items():
        if system := re.search(r"^fn (system\d+)", text, re.MULTILINE):
            files[name] += f"\n#[test]\nfn repeats_{system[1]}() {{\n    assert({system[1]}(1) == {system[1]}(1))\n}}\n"
    files["src/main.dz"] += "\n#[bench]\nfn one_module() {\n    blackbox(part0::run(blackbox(1)))\n}\n"
    return files


MACROS = """
pub macro mix -> expr {
    pattern { ( $value: expr, $odd: literal, $turn: expr ) }
    expand { $value * $odd + $turn }
}

pub macro set -> stmt {
    pattern { ( $place: expr, $parts: [,]expr ) }
    expand {
        let value = mix!($parts)
        $place = value
    }
}

pub macro record -> decl {
    syntax Field { $id: ident : $kind: type }
    syntax Case { $id: ident { $fields: [,]Field } }
    pattern { $name: ident { $cases: []Case } }
    expand {
        union $name {
            #for c in $cases {
                $c.id { $c.fields }
            }
        }
    }
}
"""


def with_macros(program: synthetic.Program, run: int) -> Files:
    """Each step becomes a macro that uses another, and each union comes from one: 17 expansions to a system."""
    files = edit_body(program, run)
    for name, text in files.items():
        text = re.sub(r"(self\.\w+) = \((.*)\) \* (\d+) \+ turn", r"set!(\1, \2, \3, turn)", text)
        files[name] = re.sub(r"^union ", "#record ", text, flags=re.MULTILINE)
    files["libs/base/src/macros.dz"] = MACROS
    return files


def without_clauses(program: synthetic.Program, run: int) -> Files:
    """Each file gets a chain of 20 calls whose `kills` clauses are missing, so `dz fix --all` makes 20 passes."""
    files = edit_body(program, run)
    for number, name in enumerate([name for name in files if "/src/file" in name]):
        for depth in range(20):
            body = f"grow{number}_{depth - 1}(list)" if depth else "list.push(1)"
            files[name] += f"\nfn grow{number}_{depth}(list: &mut List<u32>) {{\n    {body}\n}}\n"
    return files


@dataclass
class Scenario:
    files: Callable[[synthetic.Program, int], Files]  # after that many edits
    command: tuple[str, ...] = ("build",)
    lines: int = 100_000
    modules: int = 8
    before: tuple[str, ...] = ()  # a command that is run first each time, and not timed
    edits_fail: bool = False
    is_fetched: bool = False  # the program is a git dependency of the project


SCENARIOS = {
    "body": Scenario(edit_body),
    "shared-field": Scenario(add_shared_field),
    "generic": Scenario(edit_generic),
    "error": Scenario(make_error, edits_fail=True),
    "long-file": Scenario(edit_long_file, lines=20_000, modules=1),
    "200-modules": Scenario(edit_body, modules=200),
    "million-lines": Scenario(edit_body, lines=1_000_000),
    "release": Scenario(edit_body, ("build", "--release")),
    "sanitized": Scenario(edit_body, ("build", "--sanitize=address,undefined")),
    "macros": Scenario(with_macros),
    "macros-check": Scenario(with_macros, ("check",)),
    "expand": Scenario(with_macros, ("expand", "libs/part0/src/file0.dz")),
    "test-one": Scenario(with_tests, ("test", ".", "repeats_system0")),
    "test-all": Scenario(with_tests, ("test",)),
    "bench": Scenario(with_tests, ("bench",)),
    "check": Scenario(edit_body, ("check",)),
    "watch": Scenario(edit_body, ("check", "--watch")),
    "fix": Scenario(without_clauses, ("fix", "--all")),
    "fmt": Scenario(edit_body, ("fmt",)),
    "fmt-check": Scenario(edit_body, ("fmt", "--check"), before=("fmt",)),
    "doc": Scenario(edit_body, ("doc",)),
    "placements": Scenario(edit_body, ("placements",)),
    "vendor": Scenario(edit_body, ("vendor",), is_fetched=True),
    "clean": Scenario(edit_body, ("clean",), before=("build",)),
}


@dataclass
class Workspace:
    dz: str
    root: Path

    def start(self, command: tuple[str, ...], output: int, errors: int | None) -> "subprocess.Popen[bytes]":
        return subprocess.Popen([self.dz, *command], cwd=self.root / "game", stdout=output, stderr=errors,
                                env={"DZ_CACHE_DIR": str(self.root / "cache"), "PATH": os.environ["PATH"]})

    def run(self, command: tuple[str, ...], fails: bool = False) -> tuple[float, float]:
        """Give the seconds and the peak megabytes."""
        start = time.perf_counter()
        child = self.start(command, subprocess.DEVNULL, subprocess.DEVNULL if fails else None)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) != int(fails):
            sys.exit(f"dz {command[0]} ended with status {os.waitstatus_to_exitcode(status)}")
        return seconds, usage.ru_maxrss / 1024

    def release(self, files: Files, version: int) -> None:
        """Commit the files to a repository, and make the project depend on that version of it."""
        synthetic.write_files(files, self.root / "engine")
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Edit"], ["tag", f"v{version}"]):
            subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@invalid", *words],
                           cwd=self.root / "engine", check=True)
        manifest = ('[module]\nname = "user"\nsources = ["*.dz"]\n\n[dependencies]\n'
                    f'engine = {{ git = "../engine", version = "{version}" }}\n')
        synthetic.write_files({"dazzle.toml": manifest, "main.dz": "fn main() { }\n"}, self.root / "game")


def time_command(place: Workspace, scenario: Scenario, versions: Iterable[Files]) -> tuple[list[float], float]:
    """Give the seconds for each version of the program, and the peak megabytes for the first."""
    results = []
    for run, files in enumerate(versions):
        if scenario.is_fetched:
            place.release(files, run)
        else:
            synthetic.write_files(files, place.root / "game")
        if scenario.before:
            place.run(scenario.before)
        results.append(place.run(scenario.command, fails=scenario.edits_fail and run > 0))
    return [seconds for seconds, _ in results], results[0][1]


def time_watching(place: Workspace, scenario: Scenario, versions: Iterable[Files]) -> tuple[list[float], float]:
    """The same for a command that stays, and prints a line for each version."""
    child = None
    seconds = []
    earlier: Files = {}
    for files in versions:
        synthetic.write_files(dict(files.items() - earlier.items()), place.root / "game")
        start = time.perf_counter()
        child = child or place.start(scenario.command, subprocess.PIPE, subprocess.DEVNULL)
        if not (child.stdout and child.stdout.readline()):
            sys.exit("dz stopped watching")
        seconds.append(time.perf_counter() - start)
        earlier = files
        time.sleep(0.3)
    assert child
    child.terminate()
    return seconds, os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--lines", type=int, help="the size of the program, in place of each scenario's own")
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    args = parser.parse_args()
    dz = os.path.abspath(args.dz)

    print(f"{'':14}{'first s':>10}{'edit s':>10}{'ratio':>9}{'peak MB':>9}")
    for name in args.scenarios or SCENARIOS:
        scenario = SCENARIOS[name]
        program = synthetic.make_program(args.lines or scenario.lines, scenario.modules, seed=1)
        versions = (scenario.files(program, run) for run in range(args.runs + 1))
        measure = time_watching if "--watch" in scenario.command else time_command
        with tempfile.TemporaryDirectory(prefix="dz-rebuilds-") as folder:
            (first, *later), memory = measure(Workspace(dz, Path(folder)), scenario, versions)
        edit = statistics.median(later)
        print(f"{name:14}{first:10.3f}{edit:10.3f}{first / edit:8.1f}x{memory:9.0f}", flush=True)


if __name__ == "__main__":
    main()
