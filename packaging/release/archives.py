"""Writes the `.tar.zst` archives that toolchain/support/unpack.h reads, and the lists that contents.h there does.

The same files always give the same bytes.
"""

import hashlib
import os
import subprocess
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

TIME_OF_FILES = 946_684_800  # any fixed time, but tar warns about one near 1970
STRONG_LEVEL = 19


@dataclass(frozen=True)
class Entry:
    source: Path | bytes = b""
    is_program: bool = False
    link: str = ""
    original: str = ""  # the same file in another archive, from its top folder on

    def read(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else self.source.read_bytes()


# By path. Folders are implied.
Tree = dict[str, Entry]


def read_tree(folder: Path, without: Path | None = None) -> Tree:
    tree = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name) != without]
        for path in (Path(parent, name) for name in [*folders, *files]):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():
                tree[name] = Entry(link=os.readlink(path))
            elif path.is_file():
                tree[name] = Entry(path, is_program=os.access(path, os.X_OK))
    return tree


def below(folder: str, tree: Tree) -> Tree:
    return {f"{folder}/{name}": entry for name, entry in tree.items()}


def list_of_contents(tree: Tree) -> Entry:
    lines = []
    for name, entry in sorted(tree.items()):
        data = entry.read()
        lines.append(f"- 0 {name}\n" if entry.link else f"{zlib.crc32(data):08x} {len(data)} {name}\n")
    return Entry("".join(lines).encode())


def header(name: str, kind: bytes, mode: int, size: int = 0, link: str = "") -> bytes:
    info = tarfile.TarInfo(name)
    info.type, info.mode, info.size, info.linkname, info.mtime = kind, mode, size, link, TIME_OF_FILES
    return info.tobuf(tarfile.GNU_FORMAT)


def tar_blocks(tree: Tree) -> Iterator[bytes]:
    """Without the blocks that end a tar file, so that more may follow."""
    folders: set[PurePosixPath] = set()
    for name, entry in sorted(tree.items()):
        for folder in reversed(PurePosixPath(name).parents[:-1]):
            if folder not in folders:
                folders.add(folder)
                yield header(str(folder), tarfile.DIRTYPE, 0o755)
        if entry.link:
            yield header(name, tarfile.SYMTYPE, 0o777, link=entry.link)
        elif entry.original:
            yield header(name, tarfile.LNKTYPE, 0o644, link=entry.original)
        else:
            data = entry.read()
            yield header(name, tarfile.REGTYPE, 0o755 if entry.is_program else 0o644, len(data))
            yield data
            yield bytes(-len(data) % tarfile.BLOCKSIZE)


class Packer:
    """Compressing takes minutes, so each frame is kept in a folder under the hash of what it holds."""

    def __init__(self, level: int, folder: Path) -> None:
        self.level = level
        self.folder = folder
        self.used: set[Path] = set()
        folder.mkdir(parents=True, exist_ok=True)

    def pack(self, top: str, tree: Tree, frame_of: Callable[[str], int]) -> bytes:
        """Frames are unpacked side by side, starting with the lowest number."""
        parts: dict[int, Tree] = {}
        for name, entry in tree.items():
            parts.setdefault(frame_of(name), {})[name] = entry
        frames = [self.compress(b"".join(tar_blocks(below(top, parts[number])))) for number in sorted(parts)]
        return b"".join(frames) + self.compress(bytes(2 * tarfile.BLOCKSIZE))

    def compress(self, data: bytes) -> bytes:
        # A wider window would save little, and its pages would slow the unpacking down.
        options = [f"-{self.level}", "--long=24", "--check"]
        path = self.folder / hashlib.sha256(" ".join(options).encode() + data).hexdigest()
        self.used.add(path)
        if not path.exists():
            command = ["zstd", "--quiet", "--stdout", "--threads=0", f"--stream-size={len(data)}", *options]
            unfinished = path.with_suffix(".tmp")
            unfinished.write_bytes(subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout)
            unfinished.rename(path)
        return path.read_bytes()

    def forget_unused(self) -> None:
        for path in set(self.folder.iterdir()) - self.used:
            path.unlink()
