#!/usr/bin/env python3
"""Assembles one recipe from the locked packages, and prints its folder."""

import argparse
import sys
from contextlib import redirect_stdout

from packages import Failure, Store
from recipes import assembled, read_recipe, recipe_names


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", choices=recipe_names())
    recipe = read_recipe(parser.parse_args().recipe)
    try:
        with redirect_stdout(sys.stderr):
            folder = assembled(recipe, Store(is_strict=True))
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    print(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
