#!/usr/bin/env python3
"""Prints the folder of one locked package, fetching it first if need be."""

import sys

from packages import Failure, Store
from recipes import source_packages

if __name__ == "__main__":
    try:
        print(Store().unpacked(sys.argv[1], source_packages().get(sys.argv[1], [])))
    except Failure as failure:
        sys.exit(f"error: {failure}")
