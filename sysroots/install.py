#!/usr/bin/env python3
"""Puts targets into an install: each one's sysroot, then the runtime and `std`, prebuilt by the install's own `dz`."""

import argparse
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from packages import Failure, Store, Unavailable, has_micromamba
from recipes import Recipe, assembled, read_recipe, recipe_names

PREBUILT_ID = "prebuilt.id"


def target_names() -> list[str]:
    recipes = [read_recipe(name) for name in recipe_names() if not name.endswith(".host")]
    return [recipe.name for recipe in recipes if all(recipe.name != other.fallback for other in recipes)]


def finished_folder(recipe: Recipe, store: Store) -> Path:
    try:
        if recipe.needs_conda() and not has_micromamba():
            raise Unavailable("it needs conda-forge's packages, and there is no `micromamba` in PATH")
        return assembled(recipe, store)
    except Unavailable as cause:
        if store.is_strict or not recipe.fallback:
            raise
        print(f"{recipe.name} gets Debian's glibc, so its programs need a recent system: {cause}")
        return assembled(read_recipe(recipe.fallback), store)


def text_of(path: Path) -> str:
    return path.read_text() if path.exists() else ""


def copy_if_changed(source: Path, folder: Path) -> None:
    if text_of(folder / "sysroot.id") == text_of(source / "sysroot.id"):
        return
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("sysroot.id"))
    shutil.copyfile(source / "sysroot.id", folder / "sysroot.id")


def digest_of_toolchain(prefix: Path) -> str:
    """Stands for what prebuilt files are made from, but for the sysroot."""
    dz = (prefix / "bin/dz").stat()
    digest = hashlib.sha256(f"{dz.st_size} {dz.st_mtime_ns}".encode())
    for folder in ("std", "runtime"):
        for path in sorted((prefix / "lib/dazzle" / folder).rglob("*")):
            digest.update(path.name.encode() + (path.read_bytes() if path.is_file() else b""))
    return digest.hexdigest()


def drop_stale_prebuilds(targets: Path, toolchain: str) -> None:
    for folder in (path.parent for path in targets.glob("*/sysroot.id")):
        if text_of(folder / PREBUILT_ID) != toolchain:
            for path in folder.glob("std-*"):
                path.unlink()
            (folder / PREBUILT_ID).write_text(toolchain)


def prebuild(arguments: argparse.Namespace, folder: Path) -> None:
    modes = arguments.modes if folder.name == arguments.host else arguments.cross_modes or arguments.modes
    for mode in modes.split(","):
        if not (folder / f"std-{mode}.a").exists():
            objects = arguments.objects / folder.name / mode
            command = [arguments.prefix / "bin/dz", "prebuild", f"--{mode}", "--target", folder.name, objects]
            if subprocess.run(command).returncode != 0:
                raise Failure(f"the runtime and std could not be prebuilt for {folder.name}")


def install(arguments: argparse.Namespace) -> None:
    store = Store(arguments.strict)
    targets = arguments.prefix / "lib/dazzle/targets"
    known = target_names()
    installed = []
    for name in known if "all" in arguments.targets else sorted({arguments.host, *arguments.targets} & set(known)):
        try:
            copy_if_changed(finished_folder(read_recipe(name), store), targets / name)
            installed.append(targets / name)
        except Unavailable as cause:
            if arguments.strict or name == arguments.host:
                raise Failure(f"cannot assemble {name}: {cause}") from cause
            print(f"Skipped the target {name}: {cause}")
    drop_stale_prebuilds(targets, digest_of_toolchain(arguments.prefix))
    for folder in installed:
        prebuild(arguments, folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="the install")
    parser.add_argument("--objects", type=Path, required=True, help="where objects are kept, to make next time quick")
    parser.add_argument("--host", default="x86_64-linux-gnu", help="the target that is always installed")
    parser.add_argument("--modes", default="debug,release,shipping", help="those to prebuild")
    parser.add_argument("--cross-modes", help="the same for the other targets, if they differ")
    parser.add_argument("--strict", action="store_true", help="skip no target, and take only the locked versions")
    parser.add_argument("targets", nargs="*", help="`all`, or names; one that has no recipe is passed over")
    try:
        install(parser.parse_args())
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
