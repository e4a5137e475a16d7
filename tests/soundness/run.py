#!/usr/bin/env python3
"""Looks for a safe program that `dz check` accepts and that then misbehaves. README.md describes the method."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from editing import renamed, without
from programs import generate
from world import World

Programs = dict[int, list[str]]  # the lines of each, by its seed

PROGRAMS_PER_WORLD = 250
MANIFEST = '[module]\nname = "soundness"\nsources = ["src/*.dz"]\n\n[dependencies]\nstd = { open = true }\n'

# The option of each build, and a C++ flag that spares it the debug information that nobody reads.
MODES = {"sanitized": ("--sanitize=address,undefined", "-gline-tables-only"), "release": ("--release", "-g0"),
         "gcc": ("--cxx=g++", "-g0")}

# The mistakes that programs are free to make. Any other error is a fault of the generator, or of `dz fix`.
REFUSALS = {f"DZ{code:04}" for code in (401, 402, 404, 405, 407, 413, 414, 415, 418, 419, 420, 421, 568, 572, 573, 584)}


class Fault(Exception):
    """Something went wrong that is not the behaviour of one program."""


@dataclass
class Tally:
    programs: int = 0
    lines: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    surprises: dict[int, str] = field(default_factory=dict)  # errors that are no refusal, by seed


class Project:
    """Many programs as one executable, so that they share the cost of starting, of `std` and of linking."""

    def __init__(self, dz: Path, folder: Path, world: World) -> None:
        self.dz = dz
        self.folder = folder
        self.sources = folder / "src"
        shutil.rmtree(self.sources, ignore_errors=True)
        self.sources.mkdir(parents=True)
        (folder / "dazzle.toml").write_text(MANIFEST)
        shutil.copy(Path(__file__).with_name("prelude.dz"), self.sources)
        (self.sources / "world.dz").write_text(world.source())

    def run(self, *command: str | Path, cxx_flags: str = "") -> subprocess.CompletedProcess[str]:
        # Cycles of `Rc` leak, which is no undefined behaviour.
        environment = os.environ | {"DZ_CACHE_DIR": str(self.folder / "cache"), "DZ_CXXFLAGS": cxx_flags,
                                    "ASAN_OPTIONS": "detect_leaks=0"}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True,
                              errors="replace", timeout=1200)

    def write(self, programs: Programs) -> None:
        for old in self.sources.glob("program*.dz"):
            old.unlink()
        for seed, lines in programs.items():
            (self.sources / f"program{seed}.dz").write_text("\n".join(lines) + "\n")
        calls = "".join(f"    if begin({seed}, first) {{ for _ in 0..4 {{ run_s{seed}() }}; end({seed}) }}\n"
                        for seed in sorted(programs))
        (self.sources / "main.dz").write_text(
            f"fn main() {{\n    let first = Process::args()[1].parse_u64() or 0\n{calls}}}\n")

    def fix_and_check(self, programs: Programs) -> list[dict[str, Any]]:
        """Updates the programs with what `dz fix` wrote, and gives the errors that are left."""
        self.write(programs)
        self.run(self.dz, "fix", "--all")
        for seed in programs:
            programs[seed] = (self.sources / f"program{seed}.dz").read_text().splitlines()
        result = self.run(self.dz, "check", "--format=json")
        return [each for each in json.loads(result.stdout)["diagnostics"] if each["severity"] == "error"]

    def prune(self, programs: Programs, tally: Tally) -> Programs:
        """Takes out each statement that `dz check` refuses, until it accepts all that is left."""
        programs, waiting = dict(programs), dict(programs)
        while True:
            errors = self.fix_and_check(waiting)
            programs |= waiting
            if not errors and len(waiting) == len(programs):
                return programs
            doomed: dict[int, set[int]] = {}
            for error in errors:
                seed, line = culprit(error, programs)
                doomed.setdefault(seed, set()).add(line)
                if error["code"] in REFUSALS and not (error["fix"] and error["fix"]["certain"]):
                    tally.refusals[error["code"]] += 1
                else:
                    tally.surprises.setdefault(seed, f"`dz fix --all` left {error['code']}: {error['message']}")
            waiting = {seed: without(programs[seed], lines) for seed, lines in doomed.items()} or dict(programs)
            for seed in [seed for seed, lines in waiting.items() if not has_entry(lines)]:
                del waiting[seed], programs[seed]

    def outcomes(self, programs: Programs, mode: str) -> tuple[dict[int, str], dict[int, str]]:
        """What each program printed, and the report of each that crashed."""
        self.write(programs)
        option, cxx_flags = MODES[mode]
        built = self.run(self.dz, "build", option, cxx_flags=cxx_flags)
        if built.returncode != 0:
            raise Fault(f"the accepted programs do not build ({mode}):\n{built.stderr[-4000:]}")
        printed: dict[int, str] = {}
        crashes: dict[int, str] = {}
        first = 0
        while True:
            result = self.run(self.folder / "build/bin/soundness", str(first))
            printed |= {int(line.split()[0]): line for line in result.stdout.splitlines()}
            _, *reports = re.split(r"^running ", result.stderr, flags=re.MULTILINE)
            for seed, _, report in (each.partition("\n") for each in reports):
                if report:
                    crashes[int(seed)] = report
            if result.returncode == 0 or first > max(programs):
                return printed, crashes
            if not reports:
                raise Fault(f"the executable failed before any program ({mode}):\n{result.stderr[:4000]}")
            last = int(reports[-1].split()[0])
            crashes.setdefault(last, f"exit status {result.returncode}\n")
            first = last + 1

    def failures(self, programs: Programs, modes: list[str]) -> dict[int, str]:
        found: dict[int, str] = {}
        expected: dict[int, str] = {}
        for mode in modes:
            running = {seed: lines for seed, lines in programs.items() if seed not in found}
            printed, crashes = self.outcomes(running, mode) if running else ({}, {})
            for seed in running:
                if seed in crashes:
                    found[seed] = f"{mode}: {crashes[seed]}"
                elif expected.setdefault(seed, printed[seed]) != printed[seed]:
                    found[seed] = f"{mode} printed `{printed[seed]}`, but {modes[0]} `{expected[seed]}`\n"
        return found

    def reduce(self, lines: list[str], modes: list[str]) -> list[str]:
        """Takes out statements for as long as the program is accepted and fails."""
        while True:
            cuts = [{at} for at in range(len(lines))]
            cuts += [set(range(at, len(lines) - 1, step)) for step in (2, 3, 5, 7) for at in range(step)]
            cuts = [{at for at in cut if len(cut) == 1 or not re.search(r"let |[{}]$", lines[at])} for cut in cuts]
            smaller = sorted({tuple(without(lines, cut)) for cut in cuts} - {tuple(lines)})
            candidates = self.prune({seed: renamed(list(each), seed) for seed, each in enumerate(smaller, 1)
                                     if has_entry(list(each))}, Tally())
            failing = self.failures(candidates, modes)
            if not failing:
                return lines
            lines = min((candidates[seed] for seed in failing), key=len)


def has_entry(lines: list[str]) -> bool:
    return any(line.startswith("fn run_s") for line in lines)


def places_of(error: dict[str, Any]) -> list[tuple[int, int]]:
    """The seed and line of the error and of its labels, but for those in the code that programs share."""
    files = [(re.search(r"program(\d+)\.dz$", each["file"] or ""), each["line"]) for each in [error, *error["labels"]]]
    return [(int(file[1]), line - 1) for file, line in files if file]


def culprit(error: dict[str, Any], programs: Programs) -> tuple[int, int]:
    """For an error at the end of a block it is another of its places, so that the block can stay."""
    places = places_of(error)
    if not places:
        raise Fault(f"{error['file']}:{error['line']}: unexpected {error['code']}: {error['message']}")
    return next(((seed, at) for seed, at in places if not programs[seed][at].lstrip().startswith("}")), places[0])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dz", type=Path, required=True, help="an installed dz")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=PROGRAMS_PER_WORLD, help="how many programs to try")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES), help="the builds to compare")
    parser.add_argument("--reduce", action="store_true", help="print a small form of each program that fails")
    parser.add_argument("--folder", type=Path, help="build here, and leave the last project behind")
    return parser.parse_args()


def try_programs(options: argparse.Namespace, folder: Path, tally: Tally) -> int:
    """Gives the number that failed."""
    failed = 0
    seeds = range(options.first, options.first + options.count)
    for number in sorted({seed // PROGRAMS_PER_WORLD for seed in seeds}):
        world = World(number)
        project = Project(options.dz.resolve(), folder, world)
        candidates = {seed: generate(world, seed) for seed in seeds if seed // PROGRAMS_PER_WORLD == number}
        accepted = project.prune(candidates, tally)
        tally.programs += len(accepted)
        tally.lines += sum(map(len, accepted.values()))
        for seed, report in project.failures(accepted, options.modes).items():
            failed += 1
            print(f"program {seed} failed:", *report.splitlines()[:8], sep="\n    ", flush=True)
            if options.reduce:
                lines = project.reduce(accepted[seed], options.modes)
                project.write({seed: renamed(lines, seed)})
                print(*renamed(lines, seed), sep="\n", flush=True)
    for seed, surprise in tally.surprises.items():
        print(f"program {seed}: {surprise}")
    return failed + len(tally.surprises)


def main() -> int:
    options = parse_arguments()
    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="dz-soundness-") as temporary:
        try:
            failed = try_programs(options, (options.folder or Path(temporary)).resolve(), tally)
        except Fault as fault:
            print(f"error: {fault}", file=sys.stderr)
            return 1
    refusals = ", ".join(f"{count} {code}" for code, count in sorted(tally.refusals.items()))
    print(f"refused: {refusals}\naccepted: {tally.programs} programs of {tally.lines} lines\nfailed: {failed}")
    if tally.programs < options.count * 0.9 or tally.lines < tally.programs * 20 and options.count >= 20:
        print("error: too little was accepted for the run to show anything", file=sys.stderr)
        return 1
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
