"""Dazzle for gdb: `source` this file, or use `dz debug`."""

from __future__ import annotations

import os
import sys
from typing import Iterator, Optional, Union

import gdb

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)
sys.dont_write_bytecode = True

from dazzle_values import Show, Shown, Unreadable, Value, shower_of, shown  # noqa: E402


class GdbValue:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def type_name(self) -> str:
        return name_of(self.value.type)

    def field_names(self) -> list[str]:
        return [field.name for field in self.value.type.strip_typedefs().fields() if hasattr(field, "bitpos")]

    def field(self, name: str) -> Value:
        try:
            return GdbValue(self.value[name])
        except gdb.error as error:
            raise Unreadable() from error

    def integer(self) -> int:
        try:
            return int(self.value)
        except gdb.error as error:
            raise Unreadable() from error

    def enumerator(self) -> str:
        return str(self.value).rpartition("::")[2]

    def is_pointer(self) -> bool:
        return bool(self.value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR)

    def element(self, index: int) -> Value:
        return GdbValue(self.value[index])

    def element_count(self) -> int:
        return int(self.value.type.strip_typedefs().range()[1]) + 1

    def address(self) -> int:
        if self.value.address is None:
            raise Unreadable()
        return int(self.value.address)

    def read(self, address: int, size: int) -> bytes:
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size))
        except (gdb.error, OverflowError) as error:
            raise Unreadable() from error


def name_of(of: gdb.Type) -> str:
    return str(of.strip_typedefs().unqualified().tag or "")


def native(value: Value) -> gdb.Value:
    assert isinstance(value, GdbValue)
    return value.value


class Leaf:
    def __init__(self, view: Shown) -> None:
        self.view = view

    def to_string(self) -> Union[str, gdb.Value]:
        if self.view.same_as is not None:
            return native(self.view.same_as)
        charset = gdb.target_charset()
        return self.view.summary.encode(charset, "backslashreplace").decode(charset)


class Branch(Leaf):
    def display_hint(self) -> Optional[str]:
        return None if self.view.count is None else "map" if self.view.entries != () else "array"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        try:
            for name, part in self.view.parts:
                yield name, native(part)
            for index, item in enumerate(self.view.items):
                yield f"[{index}]", native(item)
            for index, (key, value) in enumerate(self.view.entries):
                yield f"[{index}].key", native(key)
                yield f"[{index}].value", native(value)
        except Unreadable:
            return


def shower_for(of: gdb.Type) -> Optional[Show]:
    def first_field() -> tuple[str, str]:
        fields = of.fields()
        return (fields[0].name, name_of(fields[0].type)) if fields else ("", "")

    return shower_of(name_of(of), first_field) if of.code == gdb.TYPE_CODE_STRUCT else None


def printer_for(value: gdb.Value) -> Optional[Leaf]:
    """A reference is a pointer in the C++, so a pointer to one of these types shows what it points to."""
    of = value.type.strip_typedefs()
    is_indirect = of.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF)
    show = shower_for(of.target().strip_typedefs() if is_indirect else of)
    if show is None or value.is_optimized_out or (of.code == gdb.TYPE_CODE_PTR and int(value) == 0):
        return None
    view = shown(show, GdbValue(value.referenced_value() if is_indirect else value))
    if view.same_as is not None:
        return printer_for(native(view.same_as)) or Leaf(view)
    return Branch(view) if view.count or view.parts else Leaf(view)


class Local(gdb.Function):  # type: ignore[misc]
    """$local("new") is the variable of that name, which may be a keyword of C++."""

    def invoke(self, name: gdb.Value) -> gdb.Value:
        return gdb.selected_frame().read_var(name.string())


Local("local")
gdb.pretty_printers.append(printer_for)
# The prebuilt `std` names its sources from the root of the install.
gdb.set_parameter("directories", os.path.normpath(os.path.join(HERE, "../../..")) + ":" + gdb.parameter("directories"))
gdb.execute("skip -rfunction ^dz::(std|native)::", to_string=True)
