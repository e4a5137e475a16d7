#!/usr/bin/env python3
"""Time the containers of `std` against the C++ library's and Abseil's.

    container_race.py --dz PATH [--runs 5]

Each program in containers/ prints a line for each operation: its name, a checksum that all must agree on, and its
nanoseconds per element. A figure is the least of the runs, which alternate.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PEER = ["clang++-22", "-std=c++20", "-O2", "-DNDEBUG", "-w", "peers.cpp"]
ABSEIL = ["-DUSE_ABSEIL", "-labsl_hash", "-labsl_raw_hash_set", "-labsl_strings", "-labsl_throw_delegate"]


def build(work: Path, dz: str) -> dict[str, Path]:
    shutil.copytree(Path(__file__).parent / "containers", work, ignore=shutil.ignore_patterns("build"))
    subprocess.run([dz, "build", "--release"], cwd=work, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(PEER + ["-o", "standard"], cwd=work, check=True)
    subprocess.run(PEER + ["-o", "abseil"] + ABSEIL, cwd=work, check=True)
    return {"Dazzle": work / "build/bin/containers", "C++": work / "standard", "Abseil": work / "abseil"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    times: dict[str, dict[str, float]] = {}
    checksums: dict[str, str] = {}
    with tempfile.TemporaryDirectory(prefix="container-race-") as name:
        programs = build(Path(name) / "containers", os.path.abspath(args.dz))
        for side, program in list(programs.items()) * args.runs:
            for line in subprocess.run([program], check=True, capture_output=True, text=True).stdout.splitlines():
                operation, checksum, nanos = line.split("\t")
                if checksums.setdefault(operation, checksum) != checksum:
                    sys.exit(f"{side} has another result for `{operation}`")
                row = times.setdefault(operation, {})
                row[side] = min(float(nanos), row.get(side, float("inf")))

    print(f"{'ns per element':32}" + "".join(f"{side:>10}" for side in programs))
    for operation, row in times.items():
        print(f"{operation:32}" + "".join(f"{row[side]:10.1f}" if side in row else " " * 10 for side in programs))


if __name__ == "__main__":
    main()
