"""Dazzle for lldb 16 or later: `command script import` this file, or use `dz debug`."""

from __future__ import annotations

import itertools
import os
import sys
from typing import Iterator, Optional

import lldb

sys.dont_write_bytecode = True

from dazzle_values import Show, Shown, Unreadable, Value, shower_of, shown  # noqa: E402


class LldbValue:
    def __init__(self, value: lldb.SBValue) -> None:
        if not value.IsValid():
            raise Unreadable()
        self.value = value.GetNonSyntheticValue()

    def type_name(self) -> str:
        return name_of(self.value.GetType())

    def field_names(self) -> list[str]:
        return [field.GetName() for field in self.value.GetType().get_fields_array()]

    def field(self, name: str) -> Value:
        return LldbValue(self.value.GetChildMemberWithName(name))

    def integer(self) -> int:
        error = lldb.SBError()
        number = self.value.GetValueAsUnsigned(error)
        if error.Fail():
            raise Unreadable()
        return int(number)

    def enumerator(self) -> str:
        return str(self.value.GetValue())

    def is_pointer(self) -> bool:
        return bool(self.value.GetType().IsPointerType())

    def element(self, index: int) -> Value:
        if not self.is_pointer():
            return LldbValue(self.value.GetChildAtIndex(index))
        of = self.value.GetType().GetPointeeType()
        return LldbValue(self.value.CreateValueFromAddress("", self.integer() + index * of.GetByteSize(), of))

    def element_count(self) -> int:
        return int(self.value.GetNumChildren())

    def address(self) -> int:
        return int(self.value.GetLoadAddress())

    def read(self, address: int, size: int) -> bytes:
        error = lldb.SBError()
        data = self.value.GetProcess().ReadMemory(address, size, error)
        if error.Fail():
            raise Unreadable()
        return bytes(data)


def name_of(of: lldb.SBType) -> str:
    return str(of.GetCanonicalType().GetUnqualifiedType().GetName())


def native(value: Value) -> lldb.SBValue:
    assert isinstance(value, LldbValue)
    return value.value.GetSyntheticValue() or value.value


def shower_for(of: lldb.SBType) -> Optional[Show]:
    def first_field() -> tuple[str, str]:
        field = of.GetFieldAtIndex(0)
        return (field.GetName(), name_of(field.GetType())) if field.IsValid() else ("", "")

    is_struct = of.GetCanonicalType().GetTypeClass() in (lldb.eTypeClassStruct, lldb.eTypeClassClass)
    return shower_of(name_of(of), first_field) if is_struct else None


def is_dazzle_type(of: lldb.SBType, _internals: object) -> bool:
    return shower_for(of) is not None


def view_of(value: lldb.SBValue) -> Shown:
    """A reference is a pointer in the C++. An optional's payload is its own view, or else its one part."""
    value = value.GetNonSyntheticValue()
    if value.GetType().IsPointerType() and value.GetValueAsUnsigned() == 0:
        return Shown("null")
    if value.GetType().IsPointerType() or value.GetType().IsReferenceType():
        value = value.Dereference()
    show = shower_for(value.GetType())
    if show is None:
        return Shown(value.GetValue() or "", parts=[(part.GetName(), LldbValue(part)) for part in value])
    view = shown(show, LldbValue(value))
    return view if view.same_as is None else view_of(native(view.same_as))


def summary(value: lldb.SBValue, _internals: object) -> str:
    return view_of(value).summary


def children_of(view: Shown) -> Iterator[lldb.SBValue]:
    try:
        for name, part in view.parts:
            yield native(part).Clone(name)
        for index, item in enumerate(view.items):
            yield native(item).Clone(f"[{index}]")
        for index, (key, value) in enumerate(view.entries):
            yield native(value).Clone(f"[{native(key).GetSummary() or native(key).GetValue() or index}]")
    except Unreadable:
        return


class Children:
    def __init__(self, value: lldb.SBValue, _internals: object) -> None:
        self.value = value
        self.count = 0
        self.known: list[lldb.SBValue] = []
        self.rest: Iterator[lldb.SBValue] = iter(())

    def update(self) -> bool:
        view = view_of(self.value)
        self.rest = children_of(view)
        self.known = list(self.rest) if view.count is None else []
        self.count = len(self.known) if view.count is None else view.count
        return False

    def num_children(self) -> int:
        return self.count

    def get_child_at_index(self, index: int) -> Optional[lldb.SBValue]:
        self.known += itertools.islice(self.rest, max(0, index + 1 - len(self.known)))
        return self.known[index] if index < len(self.known) else None

    def get_child_index(self, name: str) -> int:
        if name.strip("[]").isdigit():
            return int(name.strip("[]"))
        return next((index for index, child in enumerate(self.known) if child.GetName() == name), -1)


def __lldb_init_module(debugger: lldb.SBDebugger, _internals: object) -> None:
    types = f"--category dazzle --recognizer-function {__name__}.is_dazzle_type"
    debugger.HandleCommand(f"type summary add --expand --hide-empty --python-function {__name__}.summary {types}")
    debugger.HandleCommand(f"type synthetic add --python-class {__name__}.Children {types}")
    debugger.HandleCommand("type category enable dazzle")
    debugger.HandleCommand("settings set target.process.thread.step-avoid-regexp ^(std|dz::std|dz::native)::")
    # The prebuilt `std` names its sources from the root of the install.
    sources = os.path.normpath(os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../../lib/dazzle"))
    quoted = sources.replace("'", "'\"'\"'")
    debugger.HandleCommand(f"settings append target.source-map lib/dazzle '{quoted}'")
