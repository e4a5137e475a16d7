"""Writes each target's first inputs, and a dictionary, from the repository's tests, manual and corpus."""

import io
import re
import shutil
import sys
import tarfile
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_BYTES = 8000


def files(pattern: str) -> list[bytes]:
    folders = ("tests", "docs", "stdlib")
    return [path.read_bytes() for folder in folders for path in sorted((ROOT / folder).rglob(pattern))]


def samples(language: bytes) -> list[bytes]:
    return [sample for page in files("*.md") for sample in re.findall(rb"```%s\n(.*?)```" % language, page, re.DOTALL)]


def without_comments(source: bytes) -> bytes:
    return re.sub(rb'(?m)(^|[ \t]+)//[^"`\n]*$', b"", source).lstrip()


def archive(form: int) -> bytes:
    entries = [("top", tarfile.DIRTYPE, ""), ("top/bin/dz", tarfile.REGTYPE, ""), ("top/bin/up", tarfile.SYMTYPE, ".."),
               ("top/link", tarfile.SYMTYPE, "bin/up/bin"), ("top/copy", tarfile.LNKTYPE, "other/file"),
               ("top/" + "long" * 30 + "/é", tarfile.REGTYPE, "")]
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", format=form) as tar:
        for name, kind, target in entries:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname, entry.size = kind, target, 4 if kind == tarfile.REGTYPE else 0
            tar.addfile(entry, io.BytesIO(b"text"))
        end = data.tell()
    return data.getvalue()[:end + 1024]


def words() -> set[str]:
    tokens = (ROOT / "frontend/syntax/token_kinds.def").read_text()
    readers = "".join(path.read_text() for path in (ROOT / "toolchain/project").glob("*.cpp"))
    return {*re.findall(r'DZ_(?:KEYWORD|PUNCTUATION)\(\w+, "(.+?)"\)', tokens), *re.findall(r'"([a-z_-]+)"', readers),
            "../", "/..", "/*", "*/", "///", "0x", "e+", "\\\\u{", "\\xEF\\xBB\\xBF", "\\x0D\\x0A", "\\xC3\\xA9", "'''"}


def write(folder: Path, inputs: Iterable[bytes]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "tests/fuzz/corpus" / folder.name, folder)
    for number, data in enumerate(inputs):
        if len(data) <= MOST_BYTES:
            (folder / str(number)).write_bytes(data)


def main() -> None:
    out = Path(sys.argv[1])
    sources = files("*.dz") + samples(b"dz")
    cases = [source for source in sources if b"fn main" in source and "«".encode() not in source]
    programs = [without_comments(case) for case in cases]
    accepted = [without_comments(case) for case in cases if b"//~" not in case]
    write(out / "syntax", sources)
    write(out / "format", sources)
    write(out / "macros", [without_comments(each) for each in sources if re.search(rb"macro |#if|derive", each)])
    write(out / "checker", programs)
    # An input of these two is many analyses, so the seeds alone could take a whole run.
    write(out / "records", accepted[::3])
    write(out / "lsp", programs[::6])
    write(out / "manifest", files("*.toml") + samples(b"toml"))
    write(out / "archive", map(archive, (tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT)))
    (out / "words").write_text("".join(f'"{word}"\n' for word in sorted(words())))


if __name__ == "__main__":
    main()
