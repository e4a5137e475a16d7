"""Blanks what BOLT has replaced and left in the file, which would be a sixth of the download."""

import json
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

JUMP = struct.Struct("<Bi")
JUMP_OPCODE = 0xE9
TRAP = b"\xcc"


class Section(NamedTuple):
    address: int
    offset: int
    size: int


def sections_of(program: Path, tools: Path) -> dict[str, Section]:
    listing = subprocess.check_output([tools / "llvm-readobj", "--elf-output-style=JSON", "--sections", program])
    sections = [each["Section"] for each in json.loads(listing)[0]["Sections"]]
    return {each["Name"]["Name"]: Section(each["Address"], each["Offset"], each["Size"]) for each in sections}


def cxx_functions(program: Path, tools: Path) -> set[tuple[int, int]]:
    """The address and size of each. Assembly, and the cold parts that GCC splits off, may be entered in the middle."""
    listing = subprocess.check_output([tools / "llvm-nm", "--format=posix", "--defined-only", program], text=True)
    return {(int(address, 16), int(size, 16)) for name, kind, address, size in map(str.split, listing.splitlines())
            if kind in "tTW" and name.startswith("_Z") and ".cold" not in name}


def blank_leftovers(tuned: Path, linked: Path, tools: Path) -> None:
    """With `-force-patch`, a function that has moved starts with a jump to its new place, so the rest cannot run."""
    image = bytearray(tuned.read_bytes())
    sections = sections_of(tuned, tools)
    old_code, new_code = sections[".bolt.org.text"], sections[".text"]
    for address, size in cxx_functions(linked, tools):
        start = address - old_code.address + old_code.offset
        opcode, distance = JUMP.unpack_from(image, start)
        if size > JUMP.size and opcode == JUMP_OPCODE and address + JUMP.size + distance >= new_code.address:
            image[start + JUMP.size:start + size] = TRAP * (size - JUMP.size)
    for table in (sections[".bolt.org.eh_frame"], sections[".bolt.org.eh_frame_hdr"]):
        image[table.offset:table.offset + table.size] = bytes(table.size)
    tuned.write_bytes(image)
