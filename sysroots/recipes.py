"""Reads a target's recipe, and makes its folder: `sysroot/`, `licenses/` and `sysroot.id`. README.md has the format."""

import hashlib
import os
import shutil
import string
import tempfile
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from packages import Failure, Pin, Store, cache_folder, locked, run

HERE = Path(__file__).resolve().parent
RECIPES = HERE / "recipes"
FORMAT = 1  # raise it when the same recipe comes to give other files


@dataclass
class Step:
    action: str
    files: list[str] = field(default_factory=list)
    package: str = ""  # none for this folder
    folder: str = "."
    without: list[str] = field(default_factory=list)
    to: str = ""
    text: str = ""
    flags: list[str] = field(default_factory=list)


@dataclass
class Recipe:
    name: str
    steps: list[Step]
    fallback: str  # the recipe to use without micromamba

    def packages(self) -> list[str]:
        return sorted({step.package for step in self.steps if step.package})

    def needs_conda(self) -> bool:
        return any(name.startswith("conda:") for name in self.packages())


def substituted(value: Any, variables: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [substituted(item, variables) for item in value]
    return string.Template(value).safe_substitute(variables)


def read_recipe(name: str) -> Recipe:
    top = tomllib.loads((RECIPES / f"{name}.toml").read_text())
    parts = [tomllib.loads((RECIPES / "parts" / f"{part}.toml").read_text()) for part in top.get("parts", [])]
    steps = []
    for written in (step for table in [*parts, top] for step in table.get("step", [])):
        values = {key: substituted(value, top.get("variables", {})) for key, value in written.items()}
        packages = values.pop("packages", None) or [values.pop("package", "")]
        steps += [Step(package=package, **values) for package in packages]
    return Recipe(name, steps, top.get("fallback", ""))


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def source_packages() -> dict[str, list[str]]:
    """With what is worth unpacking of each."""
    return tomllib.loads((HERE / "sources.toml").read_text())


def is_among(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def matches(root: Path, step: Step) -> Iterator[tuple[Path, Path]]:
    """Each file of the step, and its name below `to`."""
    folder = root / step.folder
    for entry in step.files:
        pattern, _, new_name = entry.partition(" -> ")
        found = [path for path in sorted(folder.glob(pattern)) if not path.is_dir()]
        if not found:
            raise Failure(f"{step.package or 'sysroots'} has no {step.folder}/{pattern}")
        for path in found:
            name = path.relative_to(folder)
            if not is_among(str(name), step.without):
                # A link is followed inside its package, even if it is absolute.
                if path.is_symlink() and path.readlink().is_absolute():
                    path = root / path.readlink().relative_to("/")
                yield path, Path(new_name) if new_name else name


def identity(recipe: Recipe, pins: dict[str, Pin]) -> str:
    digest = hashlib.sha256(f"{FORMAT} {recipe.steps}".encode())
    for step in recipe.steps:
        for path, _ in [] if step.package or step.action == "write" else matches(HERE, step):
            digest.update(path.read_bytes())
    lines = [f"{name} {pins[name].version} {pins[name].sha256}\n" for name in recipe.packages()]
    return "".join(lines) + f"recipe {digest.hexdigest()}\n"


class Assembly:
    def __init__(self, store: Store, folder: Path) -> None:
        self.store = store
        self.sysroot = folder / "sysroot"
        self.licenses = folder / "licenses"

    def take(self, step: Step) -> None:
        root = self.store.unpacked(step.package, source_packages().get(step.package, [])) if step.package else HERE
        actions = {action.__name__: action for action in (self.copy, self.prune, self.write, self.stub, self.compile)}
        actions[step.action](step, root)
        if step.package:
            self.keep_licenses(step.package.split(":")[1].split("=")[0], root)

    def place(self, *names: str | Path) -> Path:
        path = self.sysroot.joinpath(*names)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def copy(self, step: Step, root: Path) -> None:
        for source, name in matches(root, step):
            copy = self.place(step.to, name)
            shutil.copyfile(source, copy)
            if step.flags:
                run(["llvm-objcopy-22", *step.flags, copy])

    def prune(self, step: Step, _root: Path) -> None:
        archive = self.sysroot / step.to
        members = run(["llvm-ar-22", "t", archive]).split()
        run(["llvm-ar-22", "dD", archive, *(name for name in members if is_among(name, step.without))])

    def write(self, step: Step, _root: Path) -> None:
        for name in step.files:
            self.place(step.to, name).write_text(step.text)

    def stub(self, step: Step, root: Path) -> None:
        """A library that has the names of a real one, for any processor, and none of its code."""
        for source, name in matches(root, step):
            with tempfile.NamedTemporaryFile(suffix=".ifs") as names:
                run(["llvm-ifs-22", "--input-format=ELF", "--strip-ifs-target", "--strip-undefined", "--strip-needed",
                     f"--output-ifs={names.name}", source])
                stub = self.place(step.to, name.name.split(".so")[0] + ".so")
                run(["llvm-ifs-22", "--input-format=IFS", *step.flags, f"--output-elf={stub}", names.name])

    def compile(self, step: Step, root: Path) -> None:
        """Adds to the archive `to`."""
        flags = [*step.flags, f"--sysroot={self.sysroot}", f"-ffile-prefix-map={self.sysroot}=sysroot"]
        flags = [flag.replace("{sysroot}", str(self.sysroot)) for flag in flags]
        sources = [source.relative_to(root) for source, _ in matches(root, step)]
        launcher = ["ccache"] if shutil.which("ccache") else []
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            objects = [Path(scratch, "_".join(source.parts) + ".o") for source in sources]
            commands = [[*launcher, "clang-22", "--no-default-config", *flags, "-c", str(source), "-o", str(made)]
                        for source, made in zip(sources, objects)]
            list(pool.map(lambda command: run(command, root), commands))
            run(["llvm-ar-22", "rcsD", self.place(step.to), *objects])

    def keep_licenses(self, name: str, root: Path) -> None:
        patterns = (f"usr/share/doc/{name}/copyright", "info/licenses/**/*", "*/LICENSE.TXT")
        texts = [path.read_bytes() for pattern in patterns for path in sorted(root.glob(pattern)) if path.is_file()]
        if texts:
            self.licenses.mkdir(parents=True, exist_ok=True)
            (self.licenses / f"{name}.txt").write_bytes(b"\n".join(texts))


def assembled(recipe: Recipe, store: Store) -> Path:
    """The recipe's folder in the machine's cache. One that was made with a stand-in serves only if it may."""
    locked_id = identity(recipe, {name: store.pin(name) for name in recipe.packages()})
    exact = cache_folder() / "targets" / f"{recipe.name}-{hashlib.sha256(locked_id.encode()).hexdigest()[:16]}"
    inexact = exact.with_name(exact.name + "-unpinned")
    unfinished = exact.with_name(recipe.name)
    with locked(unfinished):
        for folder in [exact] if store.is_strict else [exact, inexact]:
            if folder.exists():
                return folder
        print(f"Assembling the sysroot of {recipe.name}", flush=True)
        shutil.rmtree(unfinished, ignore_errors=True)
        assembly = Assembly(store, unfinished)
        for step in recipe.steps:
            assembly.take(step)
        actual_id = identity(recipe, store.pins | store.stand_ins)
        (unfinished / "sysroot.id").write_text(actual_id)
        return unfinished.rename(exact if actual_id == locked_id else inexact)
