#!/usr/bin/env python3
"""Fails unless the includes between the folders of `dz` all point one way."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Each may include only from itself and those before it.
PARTS = ["frontend", "clang-driver", "toolchain"]


def includes_between_folders() -> dict[Path, dict[Path, Path]]:
    """For each folder, those that it includes from, each with one file that does so."""
    folders: dict[Path, dict[Path, Path]] = {}
    sources = [file for part in PARTS for ending in ("h", "cpp") for file in ROOT.glob(f"{part}/**/*.{ending}")]
    for source in sorted(sources):
        file = source.relative_to(ROOT)
        for header in map(Path, re.findall(r'^#include "([^"]+)"', source.read_text(), re.MULTILINE)):
            if header.parts[0] in PARTS and header.parent != file.parent:
                folders.setdefault(file.parent, {}).setdefault(header.parent, file)
    return folders


def main() -> int:
    folders = includes_between_folders()
    faults = [
        f"{file} includes from {used}, which comes after it"
        for folder, uses in folders.items()
        for used, file in uses.items()
        if PARTS.index(used.parts[0]) > PARTS.index(folder.parts[0])
    ]
    try:
        graphlib.TopologicalSorter(folders).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        faults += [f"a cycle: {folders[user][used]} includes from {used}" for used, user in zip(cycle, cycle[1:])]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
