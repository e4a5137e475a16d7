#!/usr/bin/env python3
"""Time the kinds of rebuild that the race leaves out, each beside a clean build of the same program.

    rebuilds.py --dz PATH [--runs 5] [SCENARIO ...]

A time is the median, from the start of `dz build` to its end. Memory is the peak of the clean build.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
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


@dataclass
class Scenario:
    files: Callable[[synthetic.Program, int], Files]  # after that many edits
    lines: int = 100_000
    modules: int = 8
    options: tuple[str, ...] = ()
    edits_fail: bool = False


SCENARIOS = {
    "body": Scenario(edit_body),
    "shared-field": Scenario(add_shared_field),
    "generic": Scenario(edit_generic),
    "error": Scenario(make_error, edits_fail=True),
    "long-file": Scenario(edit_long_file, lines=20_000, modules=1),
    "200-modules": Scenario(edit_body, modules=200),
    "million-lines": Scenario(edit_body, lines=1_000_000),
    "release": Scenario(edit_body, options=("--release",)),
}


def build(dz: str, scenario: Scenario, files: Files, root: Path, fails: bool) -> tuple[float, float]:
    """Give the seconds and the peak megabytes."""
    synthetic.write_files(files, root / "game")
    start = time.perf_counter()
    child = subprocess.Popen([dz, "build", *scenario.options], cwd=root / "game", stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL if fails else None, env={"DZ_CACHE_DIR": str(root / "cache")})
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != int(fails):
        sys.exit(f"dz ended with status {os.waitstatus_to_exitcode(status)}")
    return seconds, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    args = parser.parse_args()
    dz = os.path.abspath(args.dz)

    print(f"{'':14}{'clean s':>10}{'edit s':>10}{'ratio':>9}{'peak MB':>9}")
    for name in args.scenarios or SCENARIOS:
        scenario = SCENARIOS[name]
        program = synthetic.make_program(scenario.lines, scenario.modules, seed=1)
        with tempfile.TemporaryDirectory(prefix="dz-rebuilds-") as folder:
            clean, memory = build(dz, scenario, scenario.files(program, 0), Path(folder), fails=False)
            edit = statistics.median(build(dz, scenario, scenario.files(program, run), Path(folder),
                                           scenario.edits_fail)[0] for run in range(1, args.runs + 1))
        print(f"{name:14}{clean:10.3f}{edit:10.3f}{clean / edit:8.1f}x{memory:9.0f}", flush=True)


if __name__ == "__main__":
    main()
