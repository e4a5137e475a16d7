#!/usr/bin/env python3
"""Time debug builds of one program in Dazzle and in its peers, side by side.

    build_race.py --dz PATH [--lines 100000] [--modules 8] [--seed 1] [--peers go,zig,rust,cpp]

Each figure is the wall time from the build command's start to the program's checked output:
  first   nothing built, every cache of the toolchain empty (a fresh install)
  clean   the toolchain's caches warm, but for a program that it has never seen
  no-op   nothing changed (median)
  edit    one constant changed and one line added in one function, never the same twice (median)

Peers are looked up on PATH and skipped when absent: clang++-22 with ninja and lld (Debian), cargo,
and zig and go-nocgo (conda-forge). Each runs in its fastest usual debug set-up, and none stays
resident between builds (which leaves out Zig's experimental watch mode).
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
import synthetic  # noqa: E402

STAGES = ("first", "clean", "no-op", "edit")
PEERS = {  # language: build command, program
    "go": (["go", "build", "-buildvcs=false", "-gcflags=game/...=-N -l", "-o", "game", "."], "game"),
    "zig": (["zig", "build-exe", "main.zig", "--name", "game"], "game"),
    "rust": (["cargo", "build", "--offline", "--quiet"], "target/debug/game"),
    "cpp": (["ninja", "--quiet"], "game"),
}


def race(language: str, build: list[str], executable: str, args: argparse.Namespace) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix=f"race-{language}-") as name:
        root = Path(name)
        caches = {key: str(root / "cache") for key in ("DZ_CACHE_DIR", "GOCACHE", "ZIG_GLOBAL_CACHE_DIR")}

        def timed(program: synthetic.Program, folder: Path) -> float:
            synthetic.write(program, language, folder)
            expected = str(synthetic.checksum(program))
            start = time.perf_counter()
            subprocess.run(build, cwd=folder, env=os.environ | caches, check=True, stdout=subprocess.DEVNULL)
            printed = subprocess.run([folder / executable], check=True, capture_output=True, text=True).stdout
            elapsed = time.perf_counter() - start
            if printed.strip() != expected:
                sys.exit(f"{language}: printed {printed.strip()!r}, expected {expected}")
            return elapsed

        times = {"first": timed(synthetic.make_program(1, 1, args.seed + 1000), root / "first")}
        program = synthetic.make_program(args.lines, args.modules, args.seed)
        times["clean"] = timed(program, root / "game")
        times["no-op"] = statistics.median(timed(program, root / "game") for _ in range(args.runs))
        edits = []
        for run in range(args.runs):
            program.edit(10_000 + run)
            edits.append(timed(program, root / "game"))
        times["edit"] = statistics.median(edits)
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", help="the dz executable; without it only the peers run")
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--modules", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--peers", default=",".join(PEERS))
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--write", metavar="DIR", help="only write the Dazzle project there and print its checksum")
    args = parser.parse_args()

    if args.write:
        program = synthetic.make_program(args.lines, args.modules, args.seed)
        synthetic.write(program, "dazzle", Path(args.write))
        print(synthetic.checksum(program))
        return

    entrants = {"dazzle": ([os.path.abspath(args.dz), "build"], "build/bin/game")} if args.dz else {}
    for peer in str(args.peers).replace(",", " ").split():
        if shutil.which(PEERS[peer][0][0]):
            entrants[peer] = PEERS[peer]
        else:
            print(f"{peer}: not installed, skipped", file=sys.stderr)
    results = {language: race(language, *entrant, args) for language, entrant in entrants.items()}

    if args.json:
        print(json.dumps(results))
        return
    print(f"{'seconds':8}" + "".join(f"{stage:>10}" for stage in STAGES))
    for language, times in results.items():
        print(f"{language:8}" + "".join(f"{times[stage]:10.3f}" for stage in STAGES))
    peers = [times for language, times in results.items() if language != "dazzle"]
    if args.dz and peers:
        ratios = (min(peer[stage] for peer in peers) / results["dazzle"][stage] for stage in STAGES)
        print(f"{'speed-up':8}" + "".join(f"{ratio:9.2f}x" for ratio in ratios) + "  over the fastest peer")


if __name__ == "__main__":
    main()
