#!/usr/bin/env python3
"""Packs a finished install as an installer and as an archive, and writes their checksums."""

import argparse
import hashlib
import struct
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from archives import STRONG_LEVEL, Entry, Packer, Tree, below, list_of_contents, read_tree

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGETS = "lib/dazzle/targets"
SANITIZERS = "lib/dazzle/clang/lib/linux"
LICENSES = "share/dazzle/licenses"
MOST_BYTES = 60_000_000
NATIVE_HOST = "x86_64-linux"
INSTALLER_IN_BUILD = "packaging/installer/dz_installer"


@dataclass
class HostFiles:
    """All that differs from one host's package to another's, but for which target is unpacked."""

    dz: Path
    installer: Path
    sanitizers: Path


def cross_build(host: str, native_build: Path) -> HostFiles:
    """With the preset of the native build, and in a folder beside it."""
    assembled = subprocess.check_output([sys.executable, ROOT / "sysroots/assemble.py", f"{host}.host"], text=True)
    sysroot = Path(assembled.strip()) / "sysroot"
    build = native_build.with_name(f"{native_build.name}-{host}")
    subprocess.check_call(["cmake", "-S", ROOT, "--preset", native_build.name, "-B", build,
                           "--toolchain", HERE / f"{host}.cmake", f"-DCMAKE_SYSROOT={sysroot}",
                           f"-DDZ_NATIVE_BUILD={native_build.resolve()}", "-DBUILD_TESTING=OFF"])
    subprocess.check_call(["cmake", "--build", build, "--target", "dz", "dz_installer"])
    return HostFiles(build / "toolchain/dz", build / INSTALLER_IN_BUILD, sysroot / "sanitizers")


def stripped(program: Path) -> bytes:
    return subprocess.run(["llvm-strip-22", program, "-o", "-"], stdout=subprocess.PIPE, check=True).stdout


def read_target(folder: Path, is_host: bool) -> Tree:
    """The records of `std` serve only the `dz` that made them. They and the optimised archives are worth their room
    only for its own target."""
    tree = read_tree(folder)
    del tree["prebuilt.id"]
    if is_host and folder.name.startswith(NATIVE_HOST):
        return tree
    unwanted = (".records",) if is_host else (".records", "std-release.a", "std-shipping.a")
    return {name: entry for name, entry in tree.items() if not name.endswith(unwanted)}


def licenses_of(target: Tree) -> Tree:
    found = {name.removeprefix("licenses/"): entry for name, entry in target.items() if name.startswith("licenses/")}
    return found | {"packages.txt": target["sysroot.id"]}


def share_files(targets: dict[str, Tree], host: str) -> None:
    """Leaves one copy of what several targets have: the host's, or else one in `common`, which this adds."""
    owners: dict[tuple[str, bytes], list[str]] = {}
    for target, tree in targets.items():
        for name, entry in tree.items():
            owners.setdefault((name, hashlib.sha256(entry.read()).digest()), []).append(target)
    common: Tree = {}
    for (name, _), sharers in owners.items():
        if host not in sharers and (len(sharers) == 1 or name in common or "/include/" not in name):
            continue
        keeper = host if host in sharers else "common"
        if keeper != host:
            common[name] = targets[sharers[0]][name]
        for target in set(sharers) - {host}:
            targets[target][name] = replace(targets[target][name], original=f"{keeper}/{name}")
    if common:
        targets["common"] = common


def with_targets(install: Path, host: str, packer: Packer) -> Tree:
    folders = sorted(path.parent for path in (install / TARGETS).glob("*/sysroot.id"))
    targets = {folder.name: read_target(folder, folder.name == host) for folder in folders}
    if host not in targets:
        sys.exit(f"error: {install} lacks the target {host}")
    tree = read_tree(install, without=install / TARGETS) | {f"{LICENSES}/README.md": Entry(HERE / "licenses.md")}
    for name, target in targets.items():
        tree |= below(f"{LICENSES}/{name}", licenses_of(target))

    share_files(targets, host)
    tree |= below(f"{TARGETS}/{host}", targets.pop(host))
    for name, target in targets.items():
        print(f"Packing {name}", flush=True)
        target["contents"] = list_of_contents(target)
        tree[f"{TARGETS}/{name}.tar.zst"] = Entry(packer.pack(name, target, frame_in_target))
    return tree


def frame_in_target(name: str) -> int:
    return 2 if not name.startswith("sysroot/") else 0 if "/include/" in name else 1


def frame_in_package(name: str) -> int:
    if name == "bin/dz":
        return 0
    return 1 if "/sysroot/" in name or name.startswith("lib/dazzle/clang/") else 3 if name.endswith(".zst") else 2


def with_sanitizers_of(host: str, folder: Path, tree: Tree) -> Tree:
    own = [name for name in tree if name.startswith(SANITIZERS)]
    others = [folder / Path(name).name.replace(NATIVE_HOST.split("-")[0], host.split("-")[0]) for name in own]
    return ({name: entry for name, entry in tree.items() if name not in own}
            | {f"{SANITIZERS}/{path.name}": Entry(path) for path in others if path.exists()})


def installer(program: bytes, archive: bytes) -> bytes:
    """As packaging/installer/payload.h describes it."""
    return program + archive + struct.pack("<QQ", len(program), len(archive)) + b"dz-setup"


def publish(path: Path, data: bytes) -> None:
    unfinished = path.with_name(path.name + ".tmp")
    unfinished.write_bytes(data)
    unfinished.chmod(0o755 if path.suffix == ".run" else 0o644)
    unfinished.rename(path)


def write_package(arguments: argparse.Namespace) -> None:
    install, host = arguments.install, arguments.host
    own = HostFiles(install / "bin/dz", arguments.build / INSTALLER_IN_BUILD, install / SANITIZERS)
    programs = own if host == NATIVE_HOST else cross_build(host, arguments.build)
    version = subprocess.check_output([own.dz, "--version"], text=True).split()[1]
    name = f"dazzle-{version}-{host}"
    packer = Packer(arguments.level, arguments.build / "frames" / f"{host}-{arguments.level}")

    tree = with_sanitizers_of(host, programs.sanitizers, with_targets(install, f"{host}-gnu", packer))
    is_tuned = host == NATIVE_HOST  # and so without symbols already
    tree["bin/dz"] = Entry(programs.dz if is_tuned else stripped(programs.dz), is_program=True)
    tree["lib/dazzle/contents"] = list_of_contents(tree)
    print(f"Packing {name}", flush=True)
    archive = packer.pack(name, tree, frame_in_package)
    packer.forget_unused()

    files = {f"{name}.run": installer(stripped(programs.installer), archive), f"{name}.tar.zst": archive}
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {file}\n" for file, data in files.items())
    arguments.output.mkdir(parents=True, exist_ok=True)
    for file, data in (files | {f"{name}.sha256": sums.encode()}).items():
        publish(arguments.output / file, data)
        print(f"{len(data) / 1e6:5.1f} MB  {arguments.output / file}")
    if arguments.level == STRONG_LEVEL and len(files[f"{name}.run"]) > MOST_BYTES:
        sys.exit(f"error: the installer is over its budget of {MOST_BYTES / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("--host", default=NATIVE_HOST, choices=[NATIVE_HOST, "aarch64-linux"], help="where `dz` runs")
    parser.add_argument("--level", type=int, default=STRONG_LEVEL, choices=range(1, STRONG_LEVEL + 1), metavar="1..19",
                        help="zstd's; the size is checked at the highest, which is the default")
    parser.add_argument("--output", type=Path, default=ROOT / "build/package", help="the folder to write in")
    parser.add_argument("--build", type=Path, required=True, help="a preset's build folder; `./dev` gives it")
    parser.add_argument("--install", type=Path, required=True, help="that build's install; `./dev` gives it")
    try:
        write_package(parser.parse_args())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
