"""Turns callgrind's exact counts into the pre-aggregated branch profile that BOLT reads.

BOLT's own ways to a profile need the processor's branch records, which a virtual machine lacks, or 18 GB of memory.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

CALLGRIND_OPTIONS = ["--dump-instr=yes", "--dump-line=no", "--collect-jumps=yes", "--compress-pos=no", "--demangle=no"]
LONGEST_INSTRUCTION = 15


@dataclass
class Counts:
    runs: Counter[int] = field(default_factory=Counter)  # by an instruction's address
    branches: Counter[tuple[int, int]] = field(default_factory=Counter)  # jumps taken and calls, by source and target

    def add(self, callgrind_output: Iterable[str], weight: int) -> None:
        lines = iter(callgrind_output)
        for line in lines:
            if line.startswith("0x"):
                address, runs = line.split()
                self.runs[int(address, 16)] += int(runs) * weight
            elif line.startswith(("calls=", "jump=", "jcnd=")):
                # `jcnd=<taken>/<run> <target>`. The source is on the next line, whose cost is the callee's.
                times, target = line.split("=")[1].split()
                source = next(lines).split()[0]
                self.branches[int(source, 16), int(target, 16)] += int(times.split("/")[0]) * weight

    def falls(self) -> Iterator[tuple[int, int, int]]:
        """How often each instruction is reached from the one before it: all its runs that no branch explains."""
        arrivals: Counter[int] = Counter()
        for (_, target), times in self.branches.items():
            arrivals[target] += times
        for before, address in pairwise(sorted(self.runs)):
            is_next = address - before <= LONGEST_INSTRUCTION
            yield before, address, self.runs[address] - arrivals[address] if is_next else 0

    def for_bolt(self) -> Iterator[str]:
        for (source, target), times in sorted(self.branches.items()):
            if times > 0:
                yield f"B {source:x} {target:x} {times} 0\n"
        for times, group in groupby(self.falls(), key=lambda fall: fall[2]):
            stretch = list(group)
            if times > 0:
                yield f"F {stretch[0][0]:x} {stretch[-1][1]:x} {times}\n"
