#!/usr/bin/env python3
"""Lays out the code of `dz` with BOLT, by a profile of its builds. Debian's Clang and lld are built without one."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from branches import CALLGRIND_OPTIONS, Counts
from leftovers import blank_leftovers

ROOT = Path(__file__).resolve().parent.parent.parent
LAYOUT = ["-lite", "-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions", "-split-all-cold"]


@dataclass
class Exercise:
    folder: str
    arguments: list[str]
    weight: int


# Debug builds count most, since people wait for them most often.
EXERCISES = [
    Exercise("docs/examples/emberdeep/libs", ["test", "archive", "no-test-has-this-name"], weight=20),
    Exercise("docs/examples/console", ["build", "--release"], weight=1),
]


def run(command: list[str | Path], folder: Path | None = None, cache: Path | None = None) -> None:
    environment = os.environ | ({"DZ_CACHE_DIR": str(cache)} if cache else {})
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(f"error: `{command[0]}` failed while tuning dz; DZ_TUNE=0 installs it untuned")


def watch(exercise: Exercise, dz: Path, scratch: Path) -> Path:
    work = Path(tempfile.mkdtemp(dir=scratch))
    shutil.copytree(ROOT / exercise.folder, work / "project", ignore=shutil.ignore_patterns("build"))
    run(["valgrind", "--tool=callgrind", *CALLGRIND_OPTIONS, f"--callgrind-out-file={work / 'counts'}", dz,
         *exercise.arguments, "--jobs=1"], work / "project", work / "cache")
    return work / "counts"


def make_profile(arguments: argparse.Namespace) -> None:
    counts = Counts()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        scratch = Path(name)
        outputs = pool.map(lambda exercise: watch(exercise, arguments.installed, scratch), EXERCISES)
        for exercise, output in zip(EXERCISES, outputs):
            with output.open(errors="replace") as lines:
                counts.add(lines, exercise.weight)
        (scratch / "branches").write_text("".join(counts.for_bolt()))
        run([arguments.tools / "perf2bolt", arguments.linked, "-lite", "-strict=0", "--pa", "-p", scratch / "branches",
             "-o", scratch / "profile"])
        shutil.move(scratch / "profile", arguments.profile)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linked", type=Path, required=True, help="dz, linked with --emit-relocs")
    parser.add_argument("--installed", type=Path, required=True, help="the same, in an install with the host's target")
    parser.add_argument("--profile", type=Path, required=True, help="made if missing; it goes by names, so it lasts")
    parser.add_argument("--tools", type=Path, required=True, help="the folder of LLVM's programs")
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.output.parent.mkdir(exist_ok=True)
    if not arguments.profile.exists():
        print("Profiling dz, once", flush=True)
        make_profile(arguments)
    print("Tuning dz", flush=True)
    unfinished = arguments.output.with_suffix(".tmp")
    # Stripping it afterwards would move the program headers to where a kernel before 5.18 cannot find them.
    run([arguments.tools / "llvm-bolt", arguments.linked, f"-data={arguments.profile}", *LAYOUT, "-remove-symtab",
         "-force-patch", "-o", unfinished])
    blank_leftovers(unfinished, arguments.linked, arguments.tools)
    unfinished.rename(arguments.output)


if __name__ == "__main__":
    main()
