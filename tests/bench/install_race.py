#!/usr/bin/env python3
"""Time a new user's first minutes: from the installer's start to a program's output, and a first build for each target.

    install_race.py --installer FILE [--runs 5]

Every run has a new home, so nothing is installed or cached. The program is that of the build race's `first` stage.
Zig, if it is on PATH, is already installed, and builds the same program with an empty cache.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
import synthetic  # noqa: E402
from build_race import PEERS  # noqa: E402

PROGRAM = synthetic.make_program(1, 1, 1001)
FIRST_OUTPUT = "install, build and run"
ZIG = "zig: build and run"


def timed(commands: list[list[str]], home: Path, folder: Path, expected: str = "") -> float:
    start = time.perf_counter()
    for command in commands:
        printed = subprocess.check_output(command, cwd=folder, env={"HOME": str(home)}, text=True)
    elapsed = time.perf_counter() - start
    if expected and printed.strip() != expected:
        sys.exit(f"{commands[-1]} printed {printed.strip()!r}, expected {expected}")
    return elapsed


def one_run(installer: Path, home: Path) -> dict[str, float]:
    expected = str(synthetic.checksum(PROGRAM))
    dz = str(home / ".local/bin/dz")
    synthetic.write(PROGRAM, "dazzle", home / "dazzle")
    times = {FIRST_OUTPUT: timed([[str(installer), "--quiet"], [dz, "run"]], home, home / "dazzle", expected)}

    if zig := shutil.which("zig"):
        build, executable = PEERS["zig"]
        synthetic.write(PROGRAM, "zig", home / "zig")
        times[ZIG] = timed([[zig, *build[1:]], [f"./{executable}"]], home, home / "zig", expected)

    for archive in sorted(home.glob(".local/lib/dazzle/targets/*-*.tar.zst")):
        target = archive.name.removesuffix(".tar.zst")
        timed([[dz, "new", "first"]], home, home)
        if target.endswith("-none"):  # which cannot print
            (home / "first/src/main.dz").write_text("fn main() {}\n")
        times[target] = timed([[dz, "build", "--target", target]], home / target, home / "first")
        shutil.rmtree(home / "first")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--installer", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    # Nothing is removed until the end: a file system is slow to make files just after it has freed many.
    with tempfile.TemporaryDirectory(prefix="install-race-") as root:
        runs = [one_run(args.installer.resolve(), Path(root, str(run))) for run in range(args.runs)]
    times = {name: [run[name] for run in runs] for name in runs[0]}
    print(f"{'seconds':24}{'median':>8}{'least':>8}")
    for name, samples in times.items():
        print(f"{name:24}{statistics.median(samples):8.3f}{min(samples):8.3f}")
    if ZIG in times:
        print(f"{statistics.median(times[ZIG]) / statistics.median(times[FIRST_OUTPUT]):.1f}x sooner than Zig")


if __name__ == "__main__":
    main()
