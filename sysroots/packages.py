"""The packages that sysroots are made from: their lock, and a store that fetches, checks and unpacks them.

A package is named `debian:<name>:<architecture>`, `debian-source:<name>` or `conda:<match spec>`.
"""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LOCK_FILE = Path(__file__).with_name("packages.lock")
LOCK_HEADER = "# Each package's name, version and SHA-256. `./dev relock` writes this file.\n"


class Failure(Exception):
    """Something that the person building has to put right."""


class Unavailable(Failure):
    """A package could not be downloaded."""


@dataclass(frozen=True)
class Pin:
    version: str
    sha256: str


def read_lock(path: Path = LOCK_FILE) -> dict[str, Pin]:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip() and not line.startswith("#")]
    return {name: Pin(version, sha256) for name, version, sha256 in rows}


def write_lock(pins: dict[str, Pin], path: Path = LOCK_FILE) -> None:
    path.write_text(LOCK_HEADER + "".join(f"{name} {pin.version} {pin.sha256}\n" for name, pin in sorted(pins.items())))


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("DZ_SYSROOT_CACHE") or Path(base) / "dazzle-sysroots")


def has_micromamba() -> bool:
    return shutil.which("micromamba") is not None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes from making `path` meanwhile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def run(command: Sequence[str | Path], folder: Path | None = None, failure: type[Failure] = Failure) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise failure(f"`{command[0]}` failed:\n{(done.stderr or done.stdout).strip()}")
    return done.stdout


class Apt:
    """Debian's archive, through lists of our own: they add arm64 and sources, and leave the system's alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_updated = False
        settings = {"Dir::Etc::SourceList": folder / "sources.list", "Dir::Etc::SourceParts": "-",
                    "Dir::State::Lists": folder / "lists", "Dir::State::status": "/dev/null",
                    "Dir::Cache": folder / "cache", "Acquire::Languages": "none", "APT::Sandbox::User": "root",
                    "Dir::Cache::pkgcache": "packages.bin", "Dir::Cache::srcpkgcache": "sources.bin"}
        self.apt_get = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items()),
                        "-oAPT::Architectures::=amd64", "-oAPT::Architectures::=arm64"]

    def update(self) -> None:
        if self.is_updated:
            return
        for name in ("lists/partial", "cache"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        suites = run(["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)",
                      "Origin: Debian", "Identifier: Packages", "Component: main"]).splitlines()
        if not suites:
            raise Unavailable("apt has no list of Debian's packages; run `apt-get update`")
        lines = [f"{kind} {suite}\n" for suite in sorted(set(suites)) for kind in ("deb", "deb-src")]
        (self.folder / "sources.list").write_text("".join(lines))
        run([*self.apt_get, "update"], failure=Unavailable)
        self.is_updated = True

    def download(self, name: str, version: str | None, is_source: bool, into: Path) -> tuple[Path, str]:
        with locked(self.folder):
            self.update()
            verb = ["source", "--only-source", "--download-only"] if is_source else ["download"]
            run([*self.apt_get, *verb, f"{name}={version}" if version else name], into, Unavailable)
        if is_source:
            fields = next(into.glob("*.dsc")).read_text().splitlines()
            archive = max(into.glob("*.orig.tar.*"), key=lambda path: path.stat().st_size)
            return archive, next(line.split()[1] for line in fields if line.startswith("Version:"))
        archive = next(into.glob("*.deb"))
        return archive, run(["dpkg-deb", "--field", archive, "Version"]).strip()


def download_conda(spec: str, version: str | None, into: Path) -> tuple[Path, str]:
    """Micromamba also unpacks the archive, into a folder of the same name."""
    wanted = f"{spec.split('=')[0]}={version}" if version else spec
    report = run(["env", f"CONDA_PKGS_DIRS={into}", "micromamba", "create", "--yes", "--json", "--no-deps",
                  "--download-only", "--override-channels", "--channel", "conda-forge", "--prefix", into / "unused",
                  wanted], failure=Unavailable)
    package = json.loads(report)["actions"]["LINK"][0]
    return next(into.rglob(package["fn"])), f"{package['version']}={package['build']}"


def unpack(kind: str, archive: Path, into: Path, folders: Sequence[str]) -> None:
    if kind == "conda":
        archive.with_name(archive.name.removesuffix(".conda").removesuffix(".tar.bz2")).rename(into)
    elif kind == "debian":
        run(["dpkg-deb", "--extract", archive, into])
    else:
        into.mkdir()
        run(["tar", "--extract", "--no-same-owner", "--strip-components=1", "--file", archive, "--directory", into,
             "--wildcards", "--no-wildcards-match-slash", *(f"*/{folder}" for folder in folders)])


class Store:
    """Unpacked packages, shared by every checkout on the machine. Unless it is strict, the current version of a
    package stands in for one that has vanished."""

    def __init__(self, is_strict: bool = False, pins: dict[str, Pin] | None = None) -> None:
        self.is_strict = is_strict
        self.pins = read_lock() if pins is None else pins
        self.stand_ins: dict[str, Pin] = {}
        self.folder = cache_folder() / "packages"
        self.apt = Apt(cache_folder() / "apt")

    def pin(self, name: str) -> Pin:
        if name not in self.pins:
            raise Failure(f"{LOCK_FILE.name} has no line for {name}; run `./dev relock`")
        return self.pins[name]

    def unpacked(self, name: str, folders: Sequence[str] = ()) -> Path:
        """Of a source package only `folders` are unpacked, or all of it if there are none."""
        pin = self.stand_ins.get(name) or self.pin(name)
        with locked(self.place(pin, folders)):
            if not self.place(pin, folders).exists():
                pin = self.fetch_locked(name, pin, folders)
        return self.place(pin, folders)

    def fetch(self, name: str, wanted: Pin | None, folders: Sequence[str] = ()) -> Pin:
        """Gives the current version if none is wanted."""
        kind, _, spec = name.partition(":")
        version = wanted.version if wanted else None
        print(f"Fetching {name} {version or ''}", file=sys.stderr)
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as temporary:
            into = Path(temporary)
            archive, version = (download_conda(spec, version, into) if kind == "conda"
                                else self.apt.download(spec, version, kind == "debian-source", into))
            with archive.open("rb") as file:
                found = Pin(version, hashlib.file_digest(file, "sha256").hexdigest())
            if wanted and found.sha256 != wanted.sha256:
                raise Failure(f"{name} {version} has the SHA-256 {found.sha256}, and the lock says {wanted.sha256}")
            if not self.place(found, folders).exists():
                unpack(kind, archive, into / "unpacked", folders)
                (into / "unpacked").rename(self.place(found, folders))
        return found

    def fetch_locked(self, name: str, pin: Pin, folders: Sequence[str]) -> Pin:
        try:
            return self.fetch(name, pin, folders)
        except Unavailable:
            # If this fails too, it is the registry that is missing.
            current = self.fetch(name, None, folders)
        if current == pin:
            return pin
        news = f"the locked version of {name}, {pin.version}, has vanished; `./dev relock` renews the lock"
        if self.is_strict:
            raise Failure(news)
        print(f"warning: {news}. Going on with {current.version}", file=sys.stderr)
        self.stand_ins[name] = current
        return current

    def place(self, pin: Pin, folders: Sequence[str]) -> Path:
        return self.folder / hashlib.sha256(" ".join([pin.sha256, *folders]).encode()).hexdigest()[:24]
