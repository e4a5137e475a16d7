#!/usr/bin/env python3
"""Time Dazzle programs against their C++ twins, in optimised and in debug builds.

    run_race.py --dz PATH [--runs 3] [--modes release,debug] [FOLDER ...]

A folder holds dazzle.toml, src/, twin.cpp (the same algorithm in ordinary C++) and expected.txt.
The default is every folder in programs/. Both sides must print expected.txt. A time is the least
user plus system time of the runs, which alternate. Above 1x, Dazzle is faster.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

TWIN = ["clang++-22", "-std=c++20", "-fwrapv", "-ffp-contract=off", "-w", "twin.cpp", "-o", "twin"]
TWIN_FLAGS = {"release": ["-O2"], "debug": ["-O0", "-g"]}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(program: Path, expected: str) -> Cost:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    # The peak of a child of this script would start at the script's own.
    ran = subprocess.run(["time", "--format=%M", str(program)], check=True, capture_output=True, text=True)
    if ran.stdout != expected:
        sys.exit(f"{program} does not print expected.txt")
    return Cost(used() - before, int(ran.stderr.split()[-1]) / 1024)


def race(folder: Path, dz: str, mode: str, runs: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory(prefix="run-race-") as name:
        work = Path(name) / folder.name
        shutil.copytree(folder, work, ignore=shutil.ignore_patterns("build"))
        subprocess.run([dz, "build", f"--{mode}"], cwd=work, check=True, stdout=subprocess.DEVNULL)
        subprocess.run(TWIN + TWIN_FLAGS[mode], cwd=work, check=True)
        expected = (work / "expected.txt").read_text()
        programs = {"dazzle": work / "build/bin" / folder.name, "cpp": work / "twin"}
        rounds = [{side: run(program, expected) for side, program in programs.items()} for _ in range(runs)]
        return {side: min(costs[side] for costs in rounds) for side in programs}


def print_table(mode: str, programs: dict[str, dict[str, Cost]]) -> None:
    print(f"{mode:12}{'dazzle s':>10}{'C++ s':>10}{'speed-up':>10}{'dazzle MB':>11}{'C++ MB':>10}")
    for program, costs in programs.items():
        ours, twin = costs["dazzle"], costs["cpp"]
        print(f"{program:12}{ours.seconds:10.3f}{twin.seconds:10.3f}{twin.seconds / ours.seconds:9.2f}x"
              f"{ours.megabytes:11.1f}{twin.megabytes:10.1f}")
    mean = statistics.geometric_mean(costs["cpp"].seconds / costs["dazzle"].seconds for costs in programs.values())
    print(f"{'geometric mean':32}{mean:9.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--modes", default=",".join(TWIN_FLAGS))
    parser.add_argument("--json", action="store_true")
    parser.add_argument("folders", nargs="*", type=Path)
    args = parser.parse_args()
    folders = [folder.resolve() for folder in args.folders] or sorted((Path(__file__).parent / "programs").iterdir())
    results = {}
    for mode in args.modes.split(","):
        results[mode] = {folder.name: race(folder, os.path.abspath(args.dz), mode, args.runs) for folder in folders}
        if not args.json:
            print_table(mode, results[mode])
    if args.json:
        print(json.dumps(results))


if __name__ == "__main__":
    main()
