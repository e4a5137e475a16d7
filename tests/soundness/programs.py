"""Writes a well-typed program that takes views, kills memory and then reads the views, with no regard for safety.

Each program favours one field of each struct and one index, so ways that start from different aliases mostly meet.
A statement is one line, or a block whose lines are indented. Names are unique, and those outside functions end in
the program's seed. Clauses are guessed or left out.
"""

import itertools
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from values import Value, openings, parts, reading, through_handle, variable, views
from world import BASE, HANDLES, TEXT, Type, World

T = TypeVar("T")
MOST_CALLS_DEEP = 2
MOST_CHANGES_DEEP = 3

# `{0}` is a writable place, `{new}` a value for it and `{element}` one to put in it.
CHANGES = {
    "int": ["{0} += 1"],
    "string": ["{0}.push_str(LONG)", "{0}.reserve(100)"],
    "list": ["{0}.push({element})", "{0}.push({element}); {0}.shrink_to_fit()", "{0}.insert(0, {element})",
             "{0}.reserve(9)", "{0}.shrink_to_fit()", "{0}.swap(0, 1)", "{0}.reverse()", "{0}.push({0}.remove(0))",
             "{0}.push({element}); {0}.swap_remove(0)", "{0}.insert(0, {element}); {0}.truncate(3)"],
    "slice": ["{0}[..].swap(0, 1)", "{0}[..].reverse()"],
    "deque": ["{0}.reserve(20)", "{0}.push_back({element}); {0}.pop_front()", "{0}.push_front({element})"],
    "shelf": ["{0}.push({element})", "{0}.mark()", "{0}.push({element}); {0}.take_first()"],
    "map": ["{0}.insert(0, {element})", "{0}.reserve(50)", "{0}.remove(&0)", "{0}.clear()",
            "{0}.get_or_insert(number(), {element})"],
    "box": ["{0} = null"], "rc": ["{0} = null"], "weak": ["{0} = null"], "optional": ["{0} = none"],
    "union": ["{0} = .Empty"], "base": ["{0}.change()"], "model": ["{0}.renew()"], "generic": ["{0}.renew()"],
}


@dataclass
class Callee:
    name: str
    parameters: list[Type]
    result: Type | None


@dataclass
class Program:
    world: World
    seed: int
    random: random.Random
    items: list[str] = field(default_factory=list)
    statics: list[Value] = field(default_factory=list)
    callees: list[Callee] = field(default_factory=list)
    favourites: dict[tuple[Type, int], int] = field(default_factory=dict)
    names: int = 0
    statements_left: int = 26

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}" + ("" if stem.startswith("_") else f"_s{self.seed}")

    def favourite(self, of: Type, options: Sequence[T]) -> T:
        index = self.random.randrange(len(options))
        favoured = self.favourites.setdefault((of, len(options)), 0 if of.kind == "union" else index)
        return options[favoured if self.chance(0.8) else index]


@dataclass
class Block:
    """Where statements are being written. `replace` gives a block inside it."""
    program: Program
    lines: list[str]
    variables: tuple[Value, ...]
    indices: tuple[str, ...] = ()  # locals that are 0 or 1
    depth: int = 1
    calls_deep: int = 0
    changes_deep: int = 0
    jumps: tuple[str, ...] = ("return",)
    result: Type | None = None

    @property
    def world(self) -> World:
        return self.program.world

    def chance(self, probability: float) -> bool:
        return self.program.chance(probability)

    def pick(self, options: Sequence[T]) -> T:
        return self.program.random.choice(options)

    def write(self, line: str) -> None:
        self.lines.append("    " * self.depth + line)

    # Expressions

    def after_change(self, expression: str) -> str:
        """Now and then, memory is killed in the middle of a statement."""
        if not self.chance(0.04) or self.changes_deep == MOST_CHANGES_DEEP:
            return expression
        change = replace(self, changes_deep=self.changes_deep + 1).change()
        return f"{{ {change}; {expression} }}" if change else expression

    def index(self) -> str:
        if self.indices and self.chance(0.6):
            return self.pick(self.indices) + self.pick(["", "", " + 1"])
        return self.after_change(self.pick("00000001"))

    def place(self) -> Value:
        at = self.pick(self.variables + self.variables[-2:] + tuple(self.program.statics))
        if at.type in self.world.sizes and self.chance(0.02):
            at = Value(self.world.make(at.type), at.type)
        while self.chance(0.8 if at.type.is_view or at.type.kind in HANDLES else 0.6):
            ways = parts(self.world, at, self.index())
            if self.jumps:
                ways += through_handle(at, self.pick(self.jumps))
            if not ways:
                break
            at = self.program.favourite(at.type, ways)
        return at

    def find(self, source: Callable[[], Value], is_wanted: Callable[[Value], bool]) -> Value | None:
        return next((value for _ in range(12) if is_wanted(value := source())), None)

    def simple_view(self) -> Value:
        at = self.place()
        others = views(self.world, at, self.chance(0.5))
        if others and self.chance(0.3 if at.type.is_view else 0.5):
            return self.pick(others)
        return at if at.type.is_view and not at.is_reference else at.borrowed(at.type.is_view or self.chance(0.6))

    def view(self) -> Value:
        first = self.simple_view()
        if self.chance(0.75):
            return first
        second = self.find(self.simple_view, lambda it: it.type == first.type) or first
        other = self.simple_view()
        a, b, both = first.text, second.text, first.ties + second.ties
        forms = [(f"same({a})", first.type), (f"either({a}, {b})", first.type),
                 (f"(if often() {{ {a} }} else {{ {b} }})", first.type),
                 (f"({a}, {other.text})", Type("tuple", (first.type, other.type)))]
        if first.type.kind in ("text", "look", "label"):
            forms.append((f"[{a}, {b}, {a}]", Type("array", (first.type,))))
        return Value(*self.pick(forms), ties=both)

    def view_of_type(self, wanted: Type) -> str | None:
        if wanted.kind in ("ref", "pointer"):
            at = self.find(self.place, lambda it: it.type == wanted.inner and it.is_writable >= wanted.is_mut)
            return at.borrowed(wanted.is_mut).text if at else None
        view = self.find(self.view, lambda it: it.type == wanted)
        return view.text if view else None

    def owned(self, wanted: Type) -> str:
        """A fresh value, a clone or a move."""
        source = self.find(self.place, lambda it: it.type == wanted) if self.chance(0.45) else None
        if source and source.is_owned and self.chance(0.4):
            return source.text
        if source and self.world.is_cloneable(wanted):
            return f"{source.text}.clone()"
        if wanted.kind == "union" and self.chance(0.5):
            return f"{wanted}::V1{{ f: {self.world.make(self.world.records[wanted].fields[1])} }}"
        return self.after_change(self.world.make(wanted))

    def change(self) -> str:
        """A statement that writes some place, and mostly kills."""
        at = self.find(self.place, lambda it: it.type.is_mut if it.type.kind == "slice"
                       else it.is_writable and not it.type.is_view)
        if at is None:
            return ""
        forms = list(CHANGES.get(at.type.kind, []))
        if at.type in self.world.sizes:
            forms += ["{0} = {new}"] * (1 + len(forms) // 2)
            if self.chance(0.4):
                forms = self.changes_with_others(at)
        form = self.pick(forms)
        return form.replace("{0}", at.text).replace(
            "{new}", self.owned(at.type) if "{new}" in form else "").replace(
            "{element}", self.owned(at.type.inner) if "{element}" in form else "")

    def changes_with_others(self, at: Value) -> list[str]:
        forms = ["overwrite(&mut {0}, {new})", "std::replace(&mut {0}, {new})"]
        forms += ["{0}.renew()"] * self.world.is_model(at.type)
        forms += ["consume({0})", "let _ = {0}; {0} = {new}"] * at.is_owned
        twin = self.find(self.place, lambda it: it.type == at.type and it.is_writable)
        if twin:
            forms.append(f"std::swap(&mut {{0}}, &mut {twin.text})")
        if twin and at.type.kind == "list":
            forms.append(f"{{0}}.append(&mut {twin.text}); {twin.text} = {self.world.make(at.type)}")
            if self.world.is_cloneable(at.type):
                forms.append(f"if {{0}}.len() < 6 {{ {{0}}.extend({twin.text}.as_slice()) }}")
        if at.type.kind == "list":
            look = reading(self.world, self.pick(self.variables))
            forms += [f"{{0}}.retain(fn(_) {{ {look}; return true }})"]
        text = self.view_of_type(TEXT) if at.type.kind == "string" else None
        return forms + [f"if {{0}}.byte_len() < 200 {{ {{0}}.push_str({text}) }}"] * (3 if text else 0)

    # Statements

    def bind(self, expression: str, of: Type, is_annotated: bool = False) -> None:
        name = self.program.name("_v")
        self.write(f"let {'mut ' * (of.kind != 'ref')}{name}{f': {of}' * is_annotated} = {expression}")
        self.variables += (variable(name, of),)

    def take_view(self) -> None:
        view = self.view()
        if view.type.kind == "ref" and view.type.inner in self.world.sizes and self.chance(0.25):
            self.bind(view.text, replace(view.type, kind="pointer"), True)
        elif view.type.kind in ("look", "label", "tuple") and self.chance(0.3):
            self.bind(view.text, Type("optional", (view.type,)), True)
        else:
            self.bind(view.text, view.type)

    def aim_view_again(self) -> None:
        at = self.find(self.place, lambda it: it.is_writable and it.type.is_view and it.type.kind != "visitor")
        view = at and self.view_of_type(at.type.inner if at.type.kind == "optional" else at.type)
        if at and view and view != at.text:
            self.write(f"{at.text} = {view}")

    def take_owner(self) -> None:
        at = self.find(self.place, lambda it: it.type in self.world.sizes)
        if at is None:
            return
        record = self.world.records.get(at.type.inner) if at.type.kind == "rc" else None
        if record and record.has_base and self.chance(0.4):
            self.bind(f"{at.text}.clone()", Type("rc", (BASE,)), True)
        elif at.type.kind == "rc" and self.chance(0.4):
            self.bind(f"Weak(&{at.text})", Type("weak", at.type.parts))
        elif at.type.kind == "rc":
            self.bind(f"{at.text}.clone()", at.type)
        else:
            self.bind(self.owned(at.type), at.type)

    def read_some(self) -> None:
        borrowed = [each for each in self.variables if each.type.is_view or not each.is_owned] or [*self.variables]
        reads = [reading(self.world, each) for each in borrowed]
        done = set(itertools.takewhile(reads.__contains__, (line.strip() for line in reversed(self.lines))))
        for read in self.program.random.sample(reads, min(3, len(reads))):
            if read not in done:
                self.write(read)

    def kill(self) -> None:
        if change := self.change():
            self.write(change)
            if self.chance(0.5):
                self.read_some()

    def jump(self) -> None:
        result = self.result and self.view_of_type(self.result)
        jumps = self.jumps + ((f"return {result}",) if result else ())
        if jumps:
            self.write(f"if seldom() {{ {self.change()}; {self.pick(jumps)} }}")

    def nest(self, first: str, inner: "Block", last: str = "}") -> None:
        self.write(first)
        inner = replace(inner, depth=self.depth + 1)
        inner.fill(self.program.random.randint(1, 4))
        self.write(last)
        if self.chance(0.6):
            self.read_some()

    def looping(self) -> "Block":
        return replace(self, jumps=(*self.jumps, "break", "continue"))

    def open_place(self) -> None:
        name = self.program.name("_v")
        at = self.find(self.place, lambda it: bool(openings(self.world, it, name, False)))
        if at:
            first, bound, last = self.program.favourite(at.type, openings(self.world, at, name, self.chance(0.7)))
            inner = self.looping() if first.startswith("for") else self
            self.nest(first, replace(inner, variables=(*self.variables, bound)), last)

    def control(self) -> None:
        index = self.program.name("_k")
        counting = replace(self.looping(), indices=(*self.indices, index))
        self.nest(*self.pick([("if often() {", self), ("{", self), (f"for {index} in 0usize..2 {{", counting),
                              (f"for {index} in 0usize..2 {{", counting), ("while toss(2) == 0 {", self.looping()),
                              ("defer {", replace(self, jumps=(), result=None))]))

    def follow_links(self) -> None:
        """Leaves a pointer at an unknown depth of a recursive type."""
        start = self.find(self.place, lambda it: self.world.is_link(it.type))
        if start:
            node = start.type.inner
            self.bind("null", Type("pointer", (node,)), True)
            name, link = self.variables[-1].text, len(self.world.records[node].fields) - 1
            self.write(f"if let &e = {start.text} {{ {name} = e }}")
            self.write(f"for _ in 0..toss(4) {{ {name} = ({name} or break).f{link} or break }}")

    def closure(self) -> None:
        name, parameter = self.program.name("_v"), self.program.name("_p")
        inner = replace(self, jumps=("return",), result=None)
        at = self.find(self.place, lambda it: it.is_writable and it.type in self.world.sizes)
        if at is None or self.chance(0.5):
            self.nest(f"let mut {name} = fn() {{", inner)
            self.variables += (variable(name, Type("closure")),)
            return
        reference = at.borrowed(True).type
        visitor = Type("visitor", (at.type,), name=guess_kills(self, [variable("a", reference, False, True)]))
        inner.variables += (variable(parameter, reference),)
        self.nest(f"let {name}: {visitor} = fn({parameter}) {{", inner)
        self.variables += (variable(name, visitor, False),)
        self.visit()

    def visit(self) -> None:
        for each in self.variables:
            argument = each.type.kind == "visitor" and self.view_of_type(Type("ref", each.type.parts, True))
            if argument:
                self.write(f"{each.text}({argument})")

    def fill(self, count: int) -> None:
        kinds: list[tuple[Callable[[], None], int]] = [
            (self.take_view, 10), (self.kill, 9), (self.aim_view_again, 4), (self.take_owner, 3), (self.jump, 1),
            (self.follow_links, 1), (self.visit, 1), (lambda: call_again(self), 2)]
        if self.depth < 4:
            kinds += [(self.open_place, 5), (self.control, 3), (self.closure, 1)]
        if self.calls_deep < MOST_CALLS_DEEP:
            kinds += [(lambda: call_new_function(self), 5), (lambda: declare_guard(self), 1)]
        for i in range(count):
            if self.program.statements_left <= 0 and i > 1:
                break
            self.program.statements_left -= 1
            self.program.random.choices([kind for kind, _ in kinds], [weight for _, weight in kinds])[0]()
        self.read_some()


def guess_kills(block: Block, parameters: list[Value]) -> str:
    """A clause over the writable parameters: all of each, or some part, or nothing."""
    paths = []
    for parameter in parameters:
        if parameter.is_writable and not parameter.type.is_view and block.chance(0.9):
            part = replace(block, variables=(parameter,), indices=()).place()
            inside = [tie for tie in part.ties if tie.startswith(parameter.path)]
            paths.append(block.pick(inside) if inside and block.chance(0.4) else parameter.path)
    return f" kills ({', '.join(paths)})" if paths else ""


def body_for(caller: Block, parameters: list[Value], depth: int = 1) -> Block:
    return Block(caller.program, [], tuple(parameters), depth=depth, calls_deep=caller.calls_deep + 1)


def argument(block: Block) -> Value:
    at = block.place()
    if at.type in block.world.sizes and block.chance(0.15):
        return Value(block.owned(at.type), at.type)
    if at.type.kind in ("text", "label", "look", "slice") and at.is_writable and block.chance(0.5):
        return at.borrowed(True)
    return at.borrowed(True) if not at.type.is_view and block.chance(0.5) else block.view()


def finish_call(block: Block, call: str, result: Type | None) -> None:
    if result:
        block.bind(call, result)
    else:
        block.write(call)
    if block.chance(0.6):
        block.read_some()


def fill_function(body: Block) -> tuple[Type | None, str]:
    """Writes the body, and gives the type of its result and how a signature says it."""
    length = body.program.random.randint(1, 4)
    if body.chance(0.5):
        body.fill(length)
        return None, ""
    body.jumps = ()
    view = body.view()
    if not view.ties or body.chance(0.15):
        owner = body.find(body.place, lambda it: it.type in body.world.sizes)
        body.fill(length)
        body.write(f"return {body.owned(owner.type)}" if owner else "return")
        return (owner.type, f" -> {owner.type}") if owner else (None, "")
    body.result = view.type
    body.fill(length - 1)
    body.write(f"return {view.text}")
    ties = dict.fromkeys(body.pick(view.ties + view.ties[-1:]) for _ in range(body.pick([1, 1, 2])))
    spelling = f"({view.type})" if view.type.kind in ("closure", "visitor") else view.type
    return view.type, f" -> {spelling} in ({', '.join(ties)})"


def call_new_function(block: Block) -> None:
    """Declares a function for some arguments, and calls it by name, as a value or through a trait."""
    program = block.program
    arguments = [argument(block) for _ in range(block.pick([1, 2, 2, 3]))]
    types = [each.type for each in arguments]
    has_model = types[0].kind == "ref" and block.world.is_model(types[0].inner)
    way = block.pick(["name"] * 3 + ["value"] + ["generic", "trait", "trait"] * has_model)
    if way == "generic":
        types[0] = replace(types[0], parts=(Type("generic"),))
    names = ["self" if way == "trait" and i == 0 else program.name("_p") for i in range(len(types))]
    parameters = [variable(name, of, False, True) for name, of in zip(names, types)]
    written = [f"&{'mut ' * of.is_mut}self" if name == "self" else f"{name}: {of}" for name, of in zip(names, types)]
    if len(types) > 1 and way == "name" and types[0].kind == "ref" and types[1].kind == "ref" and block.chance(0.2):
        written[1] += f" in {names[0]}"
    body = body_for(block, parameters, 2 if way == "trait" else 1)
    if way == "generic":
        body.calls_deep = MOST_CALLS_DEEP  # no other function knows `G`
    result, arrow = fill_function(body)
    signature, name = f"({', '.join(written)}){arrow}", program.name("f")
    bound = signature + guess_kills(block, parameters + program.statics)
    own = signature + (guess_kills(block, parameters) if block.chance(0.3) else "")
    passed = f"({', '.join(block.after_change(each.text) for each in arguments)})"

    if way == "trait":
        trait = program.name("Act")
        bound = re.sub(r"\bself[.@\[][^,)]*", "self", bound)  # a trait knows nothing of the inside of `Self`
        program.items += [f"trait {trait} {{ fn {name}{bound} }}", f"impl {trait} for {types[0].inner} {{",
                          f"    fn {name}{own} {{", *body.lines, "    }", "}"]
        receiver = program.name("_v")
        block.write(f"let {receiver}: &{'mut ' * types[0].is_mut}{trait} = {arguments[0].text}")
        finish_call(block, f"{receiver}.{name}({', '.join(each.text for each in arguments[1:])})", result)
        return
    program.items += [f"fn {name}{'<G: Model>' * (way == 'generic')}{own} {{", *body.lines, "}"]
    if way == "generic":
        result = result and instantiated(result, arguments[0].type.inner)
    elif way == "value":
        value = program.name("_v")
        block.write(f"let {value}: {block.pick(['fn', 'view fn'])}{bound} = {name}")
        name = value
    else:
        program.callees.append(Callee(name, types, result))
    finish_call(block, name + passed, result)


def instantiated(generic: Type, argument_type: Type) -> Type:
    if generic.kind == "generic":
        return argument_type
    return replace(generic, parts=tuple(instantiated(part, argument_type) for part in generic.parts))


def call_again(block: Block) -> None:
    if block.program.callees:
        callee = block.pick(block.program.callees)
        arguments = [block.view_of_type(of) if of.is_view else block.owned(of) for of in callee.parameters]
        if all(arguments):
            finish_call(block, f"{callee.name}({', '.join(filter(None, arguments))})", callee.result)


def declare_guard(block: Block) -> None:
    """A local whose `drop` runs a generated body, over a view or a handle and the statics."""
    held = block.view()
    if handle := block.find(block.place, lambda it: it.type.kind == "rc") if block.chance(0.5) else None:
        held = Value(f"{handle.text}.clone()", handle.type)
    name = block.program.name("Guard")
    body = body_for(block, [replace(variable("self.held", held.type), is_owned=False)], 2)
    body.fill(2)
    block.program.items += [f"{'view ' * held.type.is_view}struct {name} {{ pub held: {held.type} }}",
                            f"impl Drop for {name} {{", "    fn drop(&mut self) {", *body.lines, "    }", "}"]
    local = block.program.name("_v")
    block.write(f"let {local} = {name}{{ held: {held.text} }}")
    block.take_view()
    if block.chance(0.4) and "[]" not in str(held.type):  # a husk is dropped too, and its slices are empty
        block.write(f"consume({local})" if not held.type.is_view else f"let _ = {local}")


def generate(world: World, seed: int) -> list[str]:
    """The lines of a program whose entry is `run_s<seed>`."""
    program = Program(world, seed, random.Random(seed))
    root = program.random.choices(world.types, [min(size, 8) for size in world.sizes.values()])[0]
    if program.chance(0.25):
        name = program.name("STATIC")
        program.items.append(f"static {name}: Holder{world.types.index(root)} = Holder{world.types.index(root)}{{}}")
        program.statics.append(Value(f"{name}.value", root, True, False, f"{name}.value", (f"{name}.value",)))
    body = Block(program, [], ())
    body.bind(world.make(root), root)
    body.fill(12)
    return [*program.items, f"fn run_s{seed}() {{", *body.lines, "}"]
