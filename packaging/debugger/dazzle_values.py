"""How Dazzle's values are shown, for any debugger that can give the `Value` interface."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Callable, Iterable, Iterator, Optional, Protocol

# A variable that is not yet initialised can hold any length.
MOST_BYTES = 4096
MOST_ITEMS = 1 << 32


class Value(Protocol):
    """A C++ value in the program. Reading memory that is not there raises `Unreadable`."""

    def type_name(self) -> str: ...
    def field_names(self) -> list[str]: ...
    def field(self, name: str) -> Value: ...
    def integer(self) -> int: ...
    def enumerator(self) -> str: ...
    def is_pointer(self) -> bool: ...
    def element(self, index: int) -> Value: ...
    def element_count(self) -> int: ...
    def address(self) -> int: ...
    def read(self, address: int, size: int) -> bytes: ...


class Unreadable(Exception):
    pass


@dataclass
class Shown:
    """A summary, and parts. Or else `same_as`: another value that stands for this one."""

    summary: str = ""
    parts: Iterable[tuple[str, Value]] = ()
    items: Iterable[Value] = ()
    entries: Iterable[tuple[Value, Value]] = ()
    count: Optional[int] = None
    same_as: Optional[Value] = None


def quoted(value: Value, address: int, length: int) -> Shown:
    text = value.read(address, min(length, MOST_BYTES)).decode("utf-8", "replace") if length else ""
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\t", "\\t"), ("\r", "\\r"), ("\0", "\\0")):
        text = text.replace(plain, escaped)
    return Shown(f'"{text}"' + ("..." if length > MOST_BYTES else ""))


def sequence(kind: str, count: int, item: Callable[[int], Value]) -> Shown:
    if count > MOST_ITEMS:
        raise Unreadable()
    return Shown(f"{kind} of {count}", items=(item(i) for i in range(count)), count=count)


def show_text(value: Value) -> Shown:
    return quoted(value, value.field("ptr").integer(), value.field("len").integer())


def show_string(value: Value) -> Shown:
    address = value.field("m_heap").integer() or value.field("m_inline").address()
    return quoted(value, address, value.field("m_len").integer())


def show_slice(value: Value) -> Shown:
    return sequence("slice", value.field("len").integer(), value.field("ptr").element)


def show_array(value: Value) -> Shown:
    if "items" not in value.field_names():
        return Shown("array of 0")
    items = value.field("items")
    return sequence("array", items.element_count(), items.element)


def show_optional(value: Value) -> Shown:
    return Shown(same_as=value.field("value")) if value.field("has").integer() else Shown("none")


def show_tuple(value: Value) -> Shown:
    names = value.field_names()
    return sequence("tuple", len(names), lambda i: value.field(names[i]))


def show_list(value: Value, kind: str = "List") -> Shown:
    return sequence(kind, value.field("m_len").integer(), value.field("m_data").element)


def show_deque(value: Value) -> Shown:
    front, capacity = value.field("m_front").integer(), value.field("m_capacity").integer()
    count = min(value.field("m_len").integer(), capacity)
    return sequence("Deque", count, lambda i: value.field("m_data").element((front + i) % capacity))


def map_entries(table_owner: Value) -> Iterator[Value]:
    """A slot is taken if the high bit of its mark is clear."""
    table = table_owner.field("m_table")
    marks, slots = table.field("marks").integer(), table.field("slots").integer()
    for start in range(0, slots, MOST_BYTES):
        for offset, mark in enumerate(table.read(marks + start, min(MOST_BYTES, slots - start))):
            if mark < 0x80:
                yield table_owner.field("m_entries").element(start + offset)


def show_map(value: Value) -> Shown:
    count = value.field("m_table").field("len").integer()
    entries = ((entry.field("key"), entry.field("value")) for entry in map_entries(value))
    return Shown(f"HashMap of {count}", entries=entries, count=count)


def show_set(value: Value) -> Shown:
    inner = value.field("m_map")
    count = inner.field("m_table").field("len").integer()
    return Shown(f"HashSet of {count}", items=(entry.field("key") for entry in map_entries(inner)), count=count)


def show_bit_set(value: Value) -> Shown:
    """The set's own `m_len` counts members, so it is the words that say how far to read."""
    words = value.field("m_words")
    size = min(8 * words.field("m_len").integer(), MOST_BYTES)
    data = value.read(words.field("m_data").integer(), size) if size else b""
    ones = [str(i) for i in range(8 * size) if data[i // 8] >> (i % 8) & 1]
    if len(ones) < value.field("m_len").integer():
        ones.append("...")
    return Shown(f"BitSet {{{', '.join(ones)}}}")


def show_handle(value: Value, kind: str) -> Shown:
    target = value.field("m_value")
    is_empty = not (target if target.is_pointer() else target.field("object")).integer()
    if kind != "Box" and not is_empty:
        owners = value.field("m_counts").element(0).field("owners").integer()
        is_empty = owners == 0
        kind += "" if is_empty else f", {owners} owner{'' if owners == 1 else 's'}"
    if is_empty:
        return Shown(f"empty {kind}")
    # A cycle of handles has a `Weak` in it, which is therefore not followed.
    if kind.startswith("Weak"):
        return Shown(kind)
    return Shown(kind, parts=[("value", target.element(0) if target.is_pointer() else target)])


def show_union(value: Value) -> Shown:
    variant = value.field("kind").enumerator()
    payload = value.field(variant)
    return Shown(variant, parts=[(name, payload.field(name)) for name in payload.field_names()])


Show = Callable[[Value], Shown]

BY_TYPE_NAME: dict[str, Show] = {
    "dz::Str": show_text,
    "dz::Slice": show_slice,
    "dz::Array": show_array,
    "dz::Optional": show_optional,
    "dz::Maybe": show_optional,
    "dz::Tuple": show_tuple,
    "dz::std::String": show_string,
    "dz::std::List": show_list,
    "dz::std::Deque": show_deque,
    "dz::std::BinaryHeap": lambda value: show_list(value.field("m_items"), "BinaryHeap"),
    "dz::std::SlotMap": lambda value: show_list(value.field("m_values"), "SlotMap"),
    "dz::std::HashMap": show_map,
    "dz::std::HashSet": show_set,
    "dz::std::BitSet": show_bit_set,
    "dz::std::Box": lambda value: show_handle(value, "Box"),
    "dz::std::Rc": lambda value: show_handle(value, "Rc"),
    "dz::std::Weak": lambda value: show_handle(value, "Weak"),
}


def shower_of(type_name: str, first_field: Callable[[], tuple[str, str]]) -> Optional[Show]:
    """`first_field` gives the name of the type's first field, and the name of that field's type."""
    if not type_name.startswith("dz::"):
        return None
    family = re.split("<|__", type_name)[0]
    field, field_type = first_field()
    if field == "kind" and "__Kind" in field_type and field_type.startswith(family + "__"):
        return show_union
    return BY_TYPE_NAME.get(family)


def shown(show: Show, value: Value) -> Shown:
    try:
        return show(value)
    except Unreadable:
        return Shown("<not initialised>")
