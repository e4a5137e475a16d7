"""Expressions: the ways from a variable to the memory inside it, and the views that can be taken on the way."""

from dataclasses import dataclass, replace

from world import BASE, HANDLES, INT, MODEL, OWN_TIES, STRING, TEXT, Type, World


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    is_writable: bool = False
    is_owned: bool = False  # it can be moved from
    path: str = ""  # how a clause names it, if one can
    ties: tuple[str, ...] = ()  # the paths passed on the way to it: guesses at an `in` or a `kills`
    is_reference: bool = False  # `type` is that of its target

    def target(self) -> "Value":
        """A reference stands for what it refers to."""
        if self.type.kind != "ref":
            return self
        return replace(self, type=self.type.inner, is_writable=self.type.is_mut, is_owned=False, is_reference=True)

    def part(self, text: str, part: Type, step: str | None, is_owned: bool = False) -> "Value":
        """`step` continues the path, unless no path can."""
        path = self.path + step if self.path and step is not None else ""
        own_tie = (self.path + OWN_TIES[self.type.kind],) if self.path and self.type.kind in OWN_TIES else ()
        ties = self.ties + own_tie + ((path,) if path else ())
        return Value(text, part, self.is_writable, is_owned and self.is_owned, path, ties).target()

    def view(self, text: str, view: Type) -> "Value":
        return replace(self.part(text, TEXT, None), type=view, is_writable=False)

    def borrowed(self, is_mut: bool) -> "Value":
        is_mut &= self.is_writable
        return Value(f"&{'mut ' * is_mut}{self.text}", Type("ref", (self.type,), is_mut), ties=self.ties)


def variable(name: str, of: Type, is_mut: bool = True, has_path: bool = False) -> Value:
    path = name * has_path
    return Value(name, of, is_mut, True, path, (path,) * has_path).target()


def parts(world: World, whole: Value, index: str) -> list[Value]:
    """What one expression can reach from `whole`. The first is the usual way."""
    text, of, mut = whole.text, whole.type, "mut_" * whole.is_writable
    match of.kind:
        case "list":
            element = whole.part(f"{text}[{index}]", of.inner, "[*]")
            return [element, replace(element, text=f"{mut}head({whole.borrowed(True).text})")]
        case "deque" | "shelf" | "array":
            return [whole.part(f"{text}[{index}]", of.inner, "[*]")]
        case "slice":
            return [replace(whole, is_writable=of.is_mut).part(f"{text}[{index}]", of.inner, "[*]")]
        case "tuple":
            return [whole.part(f"{text}.{i}", part, f".{i}", True) for i, part in enumerate(of.parts)]
        case "struct":
            record = world.records[of]
            found = [whole.part(f"{text}.f{i}", part, f".f{i}", True) for i, part in enumerate(record.fields)]
            for i in record.tied if whole.path else ():
                found[i] = replace(found[i], ties=found[i].ties + (f"{whole.path}@both",))
            return found + [whole.part(f"{mut}base_of({whole.borrowed(True).text})", BASE, None)] * record.has_base
        case "base":
            return [whole.part(f"{text}.title", STRING, ".title")]
        case "look" | "edit":
            target = Type("ref", of.parts, of.kind == "edit")
            can_get = whole.is_writable or of.kind == "look"
            return [whole.part(f"{text}.{way}", target, None) for way in ["at"] + ["get()"] * can_get]
        case "label":
            return [whole.part(f"{text}.text", TEXT, None), whole.view(f"{text}.get()", TEXT)]
    return []


def openings(world: World, whole: Value, name: str, is_mut: bool) -> list[tuple[str, Value, str]]:
    """What only a block can reach from `whole`: its first line, what it binds, and its last line."""
    text, of = whole.text, whole.type
    is_mut &= of.is_mut if of.kind in ("pointer", "slice") else whole.is_writable
    is_mut &= of.kind not in ("deque", "shelf", "iterator")
    binder = f"&{'mut ' * is_mut}{name}"
    source = replace(whole, is_writable=is_mut)
    match of.kind:
        case "optional" if of.is_view:
            return [(f"if let mut {name} = {text} {{", replace(whole.view(name, of.inner), is_writable=True), "}")]
        case "array" if of.is_view:
            return [(f"for {name} in {text} {{", whole.view(name, of.inner), "}")]
        case "box" | "rc" | "weak" | "optional" | "pointer":
            return [(f"if let {binder} = {text} {{", source.part(name, of.inner, None), "}")]
        case "list" | "deque" | "shelf" | "array" | "slice" | "iterator":
            element = source.part(name, of.inner, None)
            numbered = [(f"for _, {binder} in {text}.indexed() {{", element, "}")] * (of.kind != "iterator")
            return [(f"for {binder} in {text} {{", element, "}"), *numbered]
        case "map":
            element = source.part(name, of.inner, None)
            return [(f"if let {binder} = {text}.get{'_mut' * is_mut}(&0) {{", element, "}"),
                    (f"for _, {binder} in {text} {{", element, "}")]
        case "words":
            return [(f"for {name} in {text} {{", whole.view(name, TEXT), "}")]
        case "union":
            payloads = [source.part(f"{name}.f", part, None) for part in world.records[of].fields]
            return [(f"switch {text} {{ case V{i}({binder}) {{", payload, "} default { } }")
                    for i, payload in enumerate(payloads)]
    return []


def through_handle(whole: Value, leave: str) -> list[Value]:
    """`leave` is the jump that is taken if there is nothing inside."""
    of = whole.type
    if of.kind not in HANDLES and of.kind != "pointer":
        return []
    source = replace(whole, is_writable=of.is_mut) if of.kind == "pointer" else whole
    return [source.part(f"({whole.text} or {leave})", of.inner, "@value" if of.kind == "box" else None)]


def views(world: World, subject: Value, is_mut: bool) -> list[Value]:
    """The views, other than a plain reference, that can be made of a value."""
    text, of = subject.text, subject.type
    is_mut &= subject.is_writable
    found: list[tuple[str, Type]] = []
    if of == STRING:
        found += [(f"{text}.as_str()", TEXT)] * 3 + [(f"({text}.as_cstr() as &str)", TEXT)]
    if of in (STRING, TEXT):
        found += [(f"{text}.trim()", TEXT), (f"{text}.split_whitespace()", Type("words")),
                  (f"(Label{{ text: {text}.trim() }})", Type("label"))]
    if of.kind == "list":
        found += [(f"{text}.as{'_mut' * is_mut}_slice()", Type("slice", of.parts, is_mut)),
                  (f"{text}[0..3]", Type("slice", of.parts, subject.is_writable)),
                  (f"{text}.first{'_mut' * is_mut}()", Type("pointer", of.parts, is_mut))]
    if of.kind in ("list", "shelf"):
        found.append((f"{text}.iter()", Type("iterator", of.parts)))
    if of.kind == "shelf":
        found.append((f"{text}.marks()", Type("slice", (INT,))))
    if of.kind == "deque":
        found.append((f"{text}.front{'_mut' * is_mut}()", Type("pointer", of.parts, is_mut)))
    if of.kind == "map":
        found.append((f"{text}.get{'_mut' * is_mut}(&0)", Type("pointer", of.parts, is_mut)))
    if of == BASE:
        found.append((f"{text}.text()", TEXT))
    if world.is_model(of) or of.kind in ("model", "generic"):
        found += [(f"{text}.label()", TEXT),
                  (f"{'mut_' * is_mut}model_of({subject.borrowed(is_mut).text})", Type("ref", (MODEL,), is_mut))]
    if of in world.sizes:
        found.append((f"(Edit<{of}>{{ at: &mut {text} }})", Type("edit", (of,))) if is_mut
                     else (f"Look<{of}>(&{text})", Type("look", (of,))))
    return [subject.view(made, view) for made, view in found]


def reading(world: World, subject: Value) -> str:
    """A statement that reads all the memory that the value owns or views."""
    text, of = subject.text, subject.type
    if of in world.sizes:
        return world.see(of, text)
    simple = {"text": "see_text({0})", "label": "see_text({0}.text)", "base": "{0}.show()", "model": "{0}.read()",
              "generic": "{0}.read()", "closure": "call({0})", "visitor": "let _ = {0}"}
    if of.kind in simple:
        return simple[of.kind].format(text)
    if of.kind in ("tuple", "look", "edit", "array"):
        inside = parts(world, subject, "1")
        return "; ".join(reading(world, part) for part in (inside if of.kind == "tuple" else inside[:1]))
    first, bound, _ = openings(world, subject, "e", False)[0]
    return f"{first} {reading(world, bound)} }}"
