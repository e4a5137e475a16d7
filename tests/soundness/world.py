"""The types that a batch of programs shares, each with a function that makes a value and one that reads all of it.

Every sequence always has at least three elements, so that no program panics.
"""

import random
from dataclasses import dataclass

SPELLINGS = {
    # These own their memory, unless a part is a view.
    "int": "i32", "string": "String", "list": "List<{0}>", "deque": "Deque<{0}>", "shelf": "Shelf<{0}>",
    "map": "HashMap<i32, {0}>", "box": "Box<{0}>", "rc": "Rc<{0}>", "weak": "Weak<{0}>", "optional": "{0}?",
    "tuple": "({0}, {1})", "array": "[3]{0}", "struct": "{name}", "union": "{name}",
    # These stand only behind a reference or a handle.
    "base": "Base", "model": "Model", "generic": "G",
    # Views.
    "ref": "&{mut}{0}", "pointer": "^{mut}{0}", "slice": "&{mut}[]{0}", "text": "&str", "look": "Look<{0}>",
    "edit": "Edit<{0}>", "label": "Label", "iterator": "SliceIter<{0}>", "words": "SplitWhitespace",
    "closure": "view fn()", "visitor": "view fn(a: &mut {0}){name}",
}
VIEWS = {"ref", "pointer", "slice", "text", "look", "edit", "label", "iterator", "words", "closure", "visitor"}
HANDLES = {"box", "rc", "weak"}


@dataclass(frozen=True)
class Type:
    kind: str
    parts: tuple["Type", ...] = ()
    is_mut: bool = False
    name: str = ""  # for a visitor, its clause

    def __str__(self) -> str:
        return SPELLINGS[self.kind].format(*self.parts, mut="mut " * self.is_mut, name=self.name)

    @property
    def inner(self) -> "Type":
        return self.parts[0]

    @property
    def is_view(self) -> bool:
        return self.kind in VIEWS or any(part.is_view for part in self.parts)


INT, STRING, TEXT, BASE, MODEL = Type("int"), Type("string"), Type("text"), Type("base"), Type("model")
OWN_TIES = {"string": "@text", "list": "@items", "deque": "@items", "shelf": "@items", "map": "@items", "box": "@value"}


@dataclass
class Record:
    """A struct with the fields `f0`, `f1`, ..., or a union with the variants `V0 { f }`, `V1 { f }`, ..."""
    fields: list[Type]
    has_drop: bool = False
    has_base: bool = False
    tied: tuple[int, ...] = ()  # the fields that make up `@both`


class World:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(f"world {seed}")
        self.records: dict[Type, Record] = {}
        self.sizes = {INT: 1, STRING: 1}  # of each type, in the order of their numbers: how many values it holds
        kinds = ["list", "list", "list", "box", "rc", "optional", "struct", "struct", "struct", "union", "union", "rc",
                 "deque", "shelf", "map", "tuple", "array"]
        self.random.shuffle(kinds)
        for kind in ["list", *kinds]:
            self.add_type(kind)
        self.types = list(self.sizes)

    def add_type(self, kind: str) -> None:
        small = [each for each, size in self.sizes.items() if size <= 14]
        if kind == "optional":
            small = [each for each in small if each.kind not in ("optional", "array")]
        count = {"tuple": 2, "struct": 3, "union": 2}.get(kind, 1)
        parts = self.random.choices(small + [STRING], k=count)
        copies = 3 if kind in ("list", "deque", "shelf", "map", "array") else 1
        size = 1 + copies * sum(self.sizes[part] for part in parts)
        if kind not in ("struct", "union"):
            self.sizes[Type(kind, tuple(parts))] = size
            return
        made = Type(kind, name=f"{kind.title()}{len(self.records)}")
        record = self.records[made] = Record(parts)
        self.sizes[made] = size
        if kind == "union":
            return
        record.has_drop = self.random.random() < 0.3
        record.has_base = self.random.random() < 0.3
        if self.random.random() < 0.6:
            record.tied = tuple(i for i, part in enumerate(parts) if part.kind in OWN_TIES)[:2]
        if self.random.random() < 0.4:
            link = Type(self.random.choice(["box", "rc"]), (made,))
            record.fields.append(link)
            self.sizes[made] = self.sizes[link] = size * 5

    def is_link(self, handle: Type) -> bool:
        """Whether it leads from a struct to another of its own type."""
        return handle.kind in HANDLES and handle.inner in self.records and handle in self.records[handle.inner].fields

    def parts_of(self, whole: Type) -> list[Type]:
        return self.records[whole].fields if whole in self.records else list(whole.parts)

    def is_cloneable(self, subject: Type) -> bool:
        if subject.kind in ("rc", "weak"):
            return True
        if subject not in self.sizes or subject.kind == "box" or self.records.get(subject, Record([])).has_drop:
            return False
        return all(self.is_cloneable(part) for part in self.parts_of(subject))

    def is_model(self, subject: Type) -> bool:
        return subject in self.sizes and subject.kind not in ("int", "optional", "tuple", "array")

    def make(self, subject: Type, depth: str = "4") -> str:
        return f"make{self.types.index(subject)}({depth})"

    def see(self, subject: Type, place: str) -> str:
        return f"see{self.types.index(subject)}(&{place})"

    def making(self, subject: Type) -> str:
        parts = [self.make(part, "depth") for part in self.parts_of(subject)]
        match subject.kind:
            case "int":
                return "return number()"
            case "string":
                return 'return String(if depth > 0 && number() % 5 == 0 { "short" } else { LONG })'
            case "list" | "deque" | "shelf" | "map":
                add = {"deque": "push_back(", "map": "insert(_i, "}.get(subject.kind, "push(")
                last = {"list": "all.shrink_to_fit(); ", "shelf": "all.mark(); " * 3}.get(subject.kind, "")
                return f"let mut all: {subject}; for _i in 0..3 {{ all.{add}{parts[0]}) }}; {last}return all"
            case "box" | "rc" if self.is_link(subject):
                return f"if depth == 0 {{ return null }}; return {subject}({self.make(subject.inner, 'depth - 1')})"
            case "box" | "rc":
                return f"return {subject}({parts[0]})"
            case "optional":
                return f"return {parts[0]}"
            case "tuple":
                return f"return ({parts[0]}, {parts[1]})"
            case "array":
                return f"return [{', '.join(parts * 3)}]"
            case "union":
                return f"return {subject}::V0{{ f: {parts[0]} }}"
        return f"return {subject}{{ id: 1, {', '.join(f'f{i}: {part}' for i, part in enumerate(parts))} }}"

    def seeing(self, subject: Type) -> str:
        parts = self.parts_of(subject)
        match subject.kind:
            case "int":
                return "see(x)"
            case "string":
                return "see_text(x.as_str())"
            case "list" | "deque" | "shelf" | "array":
                return f"for &e in x {{ {self.see(parts[0], 'e')} }}"
            case "map":
                return f"for _, &e in x {{ {self.see(parts[0], 'e')} }}"
            case "box" | "rc" | "optional":
                return f"if let &e = x {{ if enter() {{ {self.see(parts[0], 'e')}; leave() }} }}"
            case "union":
                arms = " ".join(f"case V{i}(&e) {{ {self.see(part, 'e.f')} }}" for i, part in enumerate(parts))
                return f"switch x {{ {arms} case Empty {{ }} }}"
        prefix = "x.f" if subject.kind == "struct" else "x."
        return "; ".join(self.see(part, f"{prefix}{i}") for i, part in enumerate(parts))

    def label_of(self, subject: Type, place: str) -> str:
        """Some text inside a value."""
        if subject == STRING:
            return f"{place}.as_str()"
        if subject.kind in ("list", "deque", "shelf", "array"):
            return self.label_of(subject.inner, f"{place}[0]")
        if subject.kind == "box" and not self.is_link(subject):
            return self.label_of(subject.inner, f"({place} or return LONG)")
        return self.label_of(self.records[subject].fields[0], f"{place}.f0") if subject.kind == "struct" else "LONG"

    def declaration(self, subject: Type, record: Record) -> list[str]:
        if subject.kind == "union":
            variants = ", ".join(f"V{i} {{ f: {part} }}" for i, part in enumerate(record.fields))
            return [f"union {subject} {{ {variants}, Empty {{}} }}"]
        lines = [f"struct {subject}{' : Base' * record.has_base} {{", "    pub id: i32"]
        lines += [f"    pub f{i}: {part}" for i, part in enumerate(record.fields)]
        if record.tied:
            lines.append("    tie @both = " + ", ".join(f"f{i}{OWN_TIES[record.fields[i].kind]}" for i in record.tied))
        if record.has_base:
            lines += ["    pub override fn show(&self) { self.read() }",
                      "    pub override fn change(&mut self) { self.renew() }",
                      "    pub override fn text(&self) -> &str { return self.label() }"]
        lines.append("}")
        if record.has_drop:  # how many husks are dropped is unspecified, so they leave no trace
            lines += [f"impl Drop for {subject} {{",
                      "    fn drop(&mut self) { let sum = SUM; self.read(); SUM = sum; DROPPED += id as u32 }", "}"]
        return lines

    def source(self) -> str:
        lines = [line for subject, record in self.records.items() for line in self.declaration(subject, record)]
        for i, subject in enumerate(self.types):
            # A recursion that never runs keeps these from being inlined, which would slow a release build down.
            lines += [f"fn make{i}(depth: i32) -> {subject} {{",
                      f"    if DEPTH < 0 {{ make{i}(depth); see(0) }}", f"    {self.making(subject)}", "}",
                      f"fn see{i}(x: &{subject}) {{",
                      f"    if DEPTH < 0 {{ see{i}(x); see(0) }}", f"    {self.seeing(subject)}", "}",
                      f"struct Holder{i} {{ pub value: {subject} = {self.make(subject)} }}"]
            if self.is_model(subject):
                lines += [f"impl Model for {subject} {{", f"    fn read(&self) {{ {self.see(subject, 'self')} }}",
                          f"    fn renew(&mut self) {{ self = {self.make(subject)} }}",
                          f"    fn label(&self) -> &str {{ return {self.label_of(subject, 'self')} }}", "}"]
        return "\n".join(lines) + "\n"
