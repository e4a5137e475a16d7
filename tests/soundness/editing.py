"""Takes statements out of a generated program, with all that depends on them."""

import re

NAME = r"_[vk]\d+|[A-Za-z]+\d+_s\d+"
DECLARED = re.compile(rf"\b(?:let|let mut|fn|struct|static|trait|impl|impl Drop for) ({NAME})\b")


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def extent(lines: list[str], at: int) -> range:
    """The statement or item that line `at` is, opens or closes. For a method it is the whole `impl`."""
    while lines[at].lstrip().startswith("}") or lines[at].startswith("    fn "):
        level = indent(lines[at]) if lines[at].lstrip().startswith("}") else 0
        at = next(i for i in range(at - 1, -1, -1) if indent(lines[i]) <= level)
    if not lines[at].endswith("{"):
        return range(at, at + 1)
    return range(at, 1 + next(i for i in range(at + 1, len(lines)) if indent(lines[i]) <= indent(lines[at])))


def without(lines: list[str], doomed: set[int]) -> list[str]:
    while doomed:
        gone = {i for at in doomed for i in extent(lines, at)}
        names = {name for i in gone for name in DECLARED.findall(lines[i])}
        lines = [line for i, line in enumerate(lines) if i not in gone]
        doomed = {i for i, line in enumerate(lines) if names and not names.isdisjoint(re.findall(NAME, line))}
    return lines


def renamed(lines: list[str], seed: int) -> list[str]:
    return [re.sub(r"_s\d+\b", f"_s{seed}", line) for line in lines]
