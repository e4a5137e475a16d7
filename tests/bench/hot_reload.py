#!/usr/bin/env python3
"""Time a hot reload of the race's program, against the `edit` of the race's peers in the same run.

    hot_reload.py --dz PATH [--lines 100000] [--modules 8] [--runs 9] [--peers go,zig,rust,cpp]

  reload    from the saving of the race's edit to the checked output of the new code (median)
  pause     how long `Hot::sync` took to make that reload (the longest)
  slowdown  the time of the program's work in a hot build, over that in a plain debug build (best of each)
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
import build_race  # noqa: E402
import synthetic  # noqa: E402

# The program runs its systems once after each reload. With an argument it times them instead.
MAIN = """
fn main() {
    if Process::args().len() > 1 {
        let mut best = ~0u64
        for _ in 0..40 {
            let start = Instant::now()
            blackbox(work())
            best = best.min(start.elapsed().as_nanos())
        }
        eprintln!("{}", best)
        return
    }
    eprintln!("{}", work())
    loop {
        if Hot::sync() { eprintln!("{}", work()) }
        Time::sleep(Duration::from_micros(500))
    }
}
"""
SECONDS_BETWEEN_SAVES = 1.0
# Zig builds the whole program each time, so one sample shows that it is not the fastest.
PEER_RUNS = {"go": 5, "zig": 1, "rust": 5, "cpp": 5}


def files_of(program: synthetic.Program) -> dict[str, str]:
    files = synthetic.WRITERS["dazzle"](program)
    work = files["src/main.dz"].replace("fn main()", "fn work() -> u32")
    return files | {"src/main.dz": work.replace('println!("{}", value)', "return value") + MAIN}


def time_reloads(dz: str, program: synthetic.Program, folder: Path, runs: int) -> tuple[float, float]:
    """The median seconds from a save to the output, and the longest pause."""
    session = subprocess.Popen([dz, "run", "--hot"], cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE,
                               text=True)
    pauses = []

    def await_output(expected: str, reloads: int) -> float:
        """When it came. `dz` tells of a reload before that or after."""
        printed_at = None
        for line in session.stderr or ():
            if pause := re.match(r"reloaded .* a pause of ([\d.]+) ms", line):
                pauses.append(float(pause[1]) / 1000)
            elif line.strip() == expected:
                printed_at = time.perf_counter()
            else:
                sys.exit(f"printed {line.strip()!r}, expected {expected}")
            if printed_at is not None and len(pauses) >= reloads:
                return printed_at
        sys.exit("`dz run --hot` ended")

    try:
        await_output(str(synthetic.checksum(program)), 0)
        times = []
        files = files_of(program)
        for run in range(runs):
            program.edit(10_000 + run)
            before, files = files, files_of(program)
            (name, text), = (file for file in files.items() if before[file[0]] != file[1])
            expected = str(synthetic.checksum(program))
            time.sleep(SECONDS_BETWEEN_SAVES)
            start = time.perf_counter()
            (folder / name).write_text(text)
            times.append(await_output(expected, run + 1) - start)
        return statistics.median(times), max(pauses)
    finally:
        session.terminate()
        session.wait()


def time_work(dz: str, folder: Path, *options: str) -> float:
    command = [dz, "run", *options, "--", "time"]
    runs = (subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, check=True, capture_output=True, text=True)
            for _ in range(3))
    return min(int(run.stderr) for run in runs) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--modules", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--peers", default=",".join(build_race.PEERS))
    args = parser.parse_args()
    dz = os.path.abspath(args.dz)

    with tempfile.TemporaryDirectory(prefix="hot-reload-") as name:
        folder = Path(name, "game")
        os.environ["DZ_CACHE_DIR"] = str(Path(name, "cache"))
        program = synthetic.make_program(args.lines, args.modules, args.seed)
        for path, text in files_of(program).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        slowdown = time_work(dz, folder, "--hot") / time_work(dz, folder)
        reload, pause = time_reloads(dz, program, folder, args.runs)
    print(f"reload    {reload * 1000:8.1f} ms\npause     {pause * 1000:8.2f} ms\nslowdown  {slowdown:8.2f}x")

    edits = {}
    for peer in str(args.peers).replace(",", " ").split():
        if shutil.which(build_race.PEERS[peer][0][0]):
            settings = argparse.Namespace(**vars(args) | {"runs": PEER_RUNS[peer]})
            edits[peer] = build_race.race(peer, *build_race.PEERS[peer], settings)["edit"]
            print(f"{peer:10}{edits[peer] * 1000:8.1f} ms")
        else:
            print(f"{peer}: not installed, skipped", file=sys.stderr)
    if edits:
        print(f"speed-up  {min(edits.values()) / reload:8.1f}x over the fastest peer's edit")


if __name__ == "__main__":
    main()
