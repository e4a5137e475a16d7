#!/usr/bin/env python3
"""Renews packages.lock, with the current version of each package that a recipe names."""

import argparse
import sys

from packages import Failure, Store, has_micromamba, read_lock, write_lock
from recipes import read_recipe, recipe_names, source_packages


def relock(only_missing: bool) -> None:
    old = read_lock()
    store = Store(pins=old)
    pins = {}
    names = {package for recipe in recipe_names() for package in read_recipe(recipe).packages()}
    for name in sorted(names | source_packages().keys()):
        is_out_of_reach = name.startswith("conda:") and not has_micromamba()
        if name in old and (only_missing or is_out_of_reach):
            pins[name] = old[name]
            if not only_missing:
                print(f"Skipped {name}: there is no `micromamba` in PATH")
            continue
        pins[name] = store.fetch(name, None, source_packages().get(name, []))
        if pins[name] != old.get(name):
            print(f"{name} is now {pins[name].version}")
    write_lock(pins)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missing", action="store_true", help="only add and remove lines")
    try:
        relock(parser.parse_args().missing)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
