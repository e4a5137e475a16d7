"""Hover, definitions, references, implementations, calls, symbols and links."""

from client import RequestError
from fixture import ServerTest, manifest

SHAPES = """
    /// Has an area.
    trait Shape {
        /// In square metres.
        fn area(&self) -> f32
    }
    struct Square { pub side: f32 = 1 }
    struct Tile : Square {}
    impl Shape for Square {
        fn area(&self) -> f32 { return side * self.side }
    }
    """


class Hover(ServerTest):
    def hovers(self, text):
        return [each and each["contents"]["value"] for each in self.ask_each("hover", text)]

    def test_names(self):
        self.write("src/shapes.dz", SHAPES)
        self.assertEqual(self.hovers("""
            fn main() {
                let mut ‸all = List<‸Square>()
                let _ = all[0].‸area() + ‸2
                let _ = [1u8, 2].‸len ‸
            }
            """), [
            "```dazzle\nlet mut all: List<Square>\n```",
            "```dazzle\n// game\nstruct Square {\n    pub side: f32 = 1\n}\n```",
            "```dazzle\n// impl Shape for Square\nfn area(&self) -> f32\n```\n\nIn square metres.",
            "```dazzle\nf32\n```",
            "```dazzle\nusize\n```",
            None])

    def test_fat_pointers_and_own_fields_are_noted(self):
        self.write("src/shapes.dz", SHAPES)
        fat, own = self.hovers("struct Buffer { own ‸bytes: ^mut u8 }\nfn f(‸shape: &Shape) {}\n")[::-1]
        self.assertIn("A fat pointer", fat)
        self.assertIn("An `own` field", own)

    def test_in_a_function_that_does_not_parse(self):
        self.assertIn("let count: u8", self.hovers("fn main() {\n let count = 1u8\n f(‸count, +\n let = \n}\n")[0])


class Definitions(ServerTest):
    def test_every_kind_of_name(self):
        self.add_library("geo", "pub const LIMIT = 3\n"
                         "pub macro twice -> expr { pattern { ($x:expr) } expand { $x * 2 } }\n")
        self.assertEqual([self.shown(each) for each in self.ask_each("definition", """
            import geo::{‸LIMIT}
            enum Tide { Low, High }
            union Event { Hit { damage: i32 } }
            trait Source { type Item; fn next(&self) -> ‸Item }
            struct Bag { m_items: List<i32>
                tie @all = ‸m_items
                fn clear(&mut self) kills self@‸all {} }
            fn first<T: Source>(source: &‸T) -> T::‸Item { return ‸source.‸next() }
            fn main() {
                let tide: Tide = .‸Low
                outer: loop { switch tide { case ‸High { break ‸outer } default {} } }
                let _ = Event::‸Hit{ ‸damage: ‸geo::‸twice!(‸tide as i32) }
            }
            """)], [[each] for each in [
            "lib.dz: pub const «LIMIT» = 3",
            "main.dz: trait Source { type «Item»; fn next(&self) -> Item }",
            "main.dz: struct Bag { «m_items»: List<i32>",
            "main.dz: tie @«all» = m_items",
            "main.dz: fn first<«T»: Source>(source: &T) -> T::Item { return source.next() }",
            "main.dz: trait Source { type «Item»; fn next(&self) -> Item }",
            "main.dz: fn first<T: Source>(«source»: &T) -> T::Item { return source.next() }",
            "main.dz: trait Source { type Item; fn «next»(&self) -> Item }",
            "main.dz: enum Tide { «Low», High }",
            "main.dz: enum Tide { Low, «High» }",
            "main.dz: «outer»: loop { switch tide { case High { break outer } default {} } }",
            "main.dz: union Event { «Hit» { damage: i32 } }",
            "main.dz: union Event { Hit { «damage»: i32 } }",
            'dazzle.toml: «geo» = { path = "libs/geo" }',
            "lib.dz: pub macro «twice» -> expr { pattern { ($x:expr) } expand { $x * 2 } }",
            "main.dz: let «tide»: Tide = .Low"]])

    def test_into_std_and_on_from_there(self):
        [found] = self.ask("definition", "fn main() { List<i32>().‸push(1) }\n")
        self.assertRegex(self.show(found), r"^list\.dz: pub fn «push»\(&mut self")
        text = self.text_of(found["uri"])
        self.client.open(found["uri"], text)
        self.assertIn("fn push", self.client.ask("hover", found["uri"], text.index("fn push") + 4)["contents"]["value"])

    def test_into_a_header(self):
        self.write("dazzle.toml", manifest("game", 'c = { cpp = "c" }\n[cpp.libs.c]\nroot = "c"\n'
                                           'include_dirs = ["."]\nimport = ["c.h"]\n'))
        self.write("c/c.h", "#define SEVEN 7\n/* é */ int twice(int n);\nstruct Point { int x; };\nenum Hue { RED };\n")
        self.assertEqual([self.shown(each) for each in self.ask_each(
            "definition", "fn main() { let _ = c::‸twice(c::‸SEVEN) + c::‸Point{}.‸x; let _ = c::Hue::‸RED }\n")], [
            ["c.h: /* é */ int «»twice(int n);"], ["c.h: #define «»SEVEN 7"], ["c.h: struct «»Point { int x; };"],
            ["c.h: struct Point { int «»x; };"], ["c.h: enum Hue { «»RED };"]])
        self.assertIn("fn twice(n: i32) -> i32", self.ask("hover", "fn main() { c::‸twice(1) }")["contents"]["value"])
        self.write("c/c.h", "int thrice(int n);\n")
        self.assertEqual(self.problems(), ["DZ0305 main.dz: fn main() { c::«twice»(1) }"])

    def test_the_comments_of_a_header_are_its_documentation(self):
        self.write("dazzle.toml", manifest("game", 'c = { cpp = "c" }\n[cpp.libs.c]\nroot = "c"\n'
                                           'include_dirs = ["."]\nimport = ["c.h"]\n'))
        self.write("c/c.h", "/// Line.\nint a(void);\n/**\n * Block.\n */\nint b(void); /* Of b. */\nint d(void);\n")
        hovers = self.ask_each("hover", "fn main() { let _ = c::‸a() + c::‸b() + c::‸d() }\n")
        self.assertEqual([each["contents"]["value"].split("```")[-1].strip() for each in hovers],
                         ["Line.", "Block.", ""])

    def test_the_links_of_a_manifest(self):
        self.write("c/include/c.h", "")
        self.add_library("geo", "")
        text = (self.root / "dazzle.toml").read_text()
        text += '[cpp.libs.c]\nroot = "c"\ninclude_dirs = ["include"]\nimport = ["c.h"]\n'
        links = self.ask("documentLink", text, "dazzle.toml")
        self.assertEqual([(self.show(link | {"uri": self.uri("dazzle.toml")}), link["target"]) for link in links], [
            ('dazzle.toml: geo = { path = «"libs/geo"» }', self.uri("libs/geo/dazzle.toml")),
            ('dazzle.toml: import = [«"c.h"»]', self.uri("c/include/c.h"))])

    def test_types_and_implementations(self):
        self.write("src/shapes.dz", SHAPES)
        text = "fn f(shape: &‸Shape, ‸squares: &[]‸Square) { let _ = shape.‸area() }\n"
        trait, _, struct, method = (self.shown(each) for each in self.ask_each("implementation", text))
        self.assertEqual(trait, ["shapes.dz: «impl» Shape for Square {"])
        self.assertEqual(struct, trait + ["shapes.dz: struct «Tile» : Square {}"])
        self.assertEqual(method, ["shapes.dz: fn «area»(&self) -> f32 { return side * self.side }"])
        self.assertEqual(self.shown(self.ask_each("typeDefinition", text)[1]),
                         ["shapes.dz: struct «Square» { pub side: f32 = 1 }"])


class References(ServerTest):
    def test_a_field_and_not_its_namesakes(self):
        self.write("src/shapes.dz", SHAPES)
        text = "fn f(side: f32, tile: &mut Tile) { tile.‸side = Square{ side }.side } // side\n"
        self.assertEqual(self.shown(self.ask("references", text, context={"includeDeclaration": False})), [
            "main.dz: fn f(side: f32, tile: &mut Tile) { tile.«side» = Square{ side }.side } // side",
            "main.dz: fn f(side: f32, tile: &mut Tile) { tile.side = Square{ side }.«side» } // side",
            "shapes.dz: fn area(&self) -> f32 { return «side» * self.side }",
            "shapes.dz: fn area(&self) -> f32 { return side * self.«side» }"])
        self.assertEqual([each["kind"] for each in self.ask("documentHighlight", text)], [3, 2])

    def test_in_every_project_of_the_folder_that_uses_a_library(self):
        (self.root / "dazzle.toml").unlink()
        self.write("geo/dazzle.toml", manifest("geo"))
        self.write("geo/src/lib.dz", "pub fn area() {}\n")
        for name in ("client", "server"):
            self.write(f"{name}/dazzle.toml", manifest(name, 'geo = { path = "../geo" }'))
            self.write(f"{name}/src/{name}.dz", "fn main() { geo::area() }\n")
        self.assertEqual(sorted(self.shown(self.ask("references", "pub fn ‸area() {}\n", "geo/src/lib.dz"))), [
            "client.dz: fn main() { geo::«area»() }", "lib.dz: pub fn «area»() {}",
            "server.dz: fn main() { geo::«area»() }"])
        self.apply(self.ask("rename", "fn main() { geo::‸area() }\n", "client/src/client.dz", newName="size"))
        self.assertEqual(self.text_of(self.uri("server/src/server.dz")), "fn main() { geo::size() }\n")
        self.assertEqual(self.errors(), [])

    def test_call_hierarchy(self):
        self.write("src/shapes.dz", SHAPES)
        area, total = (each[0] for each in self.ask_each("prepareCallHierarchy", """
            fn one() -> f32 { return Square{}.‸area() }
            fn ‸total(shape: &Shape) -> f32 { return shape.area() + one() + one() }
            """))
        callers = self.client.request("callHierarchy/incomingCalls", {"item": area})
        self.assertEqual([each["from"]["name"] for each in callers], ["one", "total"])
        callees = self.client.request("callHierarchy/outgoingCalls", {"item": total})
        self.assertEqual([(each["to"]["name"], len(each["fromRanges"])) for each in callees], [("area", 1), ("one", 2)])


class Rename(ServerTest):
    def renamed(self, text, name):
        self.apply(self.ask("rename", text, newName=name))
        self.assertEqual(self.errors(), [])
        return self.client.texts[self.uri()]

    def refusal(self, text, name):
        with self.assertRaises(RequestError) as raised:
            self.ask("rename", text, newName=name)
        self.assertEqual(raised.exception.code, -32803)
        return str(raised.exception)

    def test_names_that_must_stay_alike(self):
        for text in [
            "trait T { fn ‸old(&self) }\nimpl T for i32 { fn old(&self) {} }\nfn main() { 1.old(); T::old(&1) }",
            "struct A { virtual fn old(&self) {} }\nstruct B : A { override fn ‸old(&self) {} }",
            "struct ‸old { old() {} }\nfn f() -> old { return old() }",
            "struct old {}\nunion U { ‸old }\nfn f(u: &U) -> bool { return u.kind() == U::Kind::old }",
            "fn f(‸old: &mut List<i32>) -> &i32 in old kills old { old.push(1); return old[0] }",
            "fn f(_all: ..i32, ‸old: i32 = 1) -> i32 { return old }\nfn main() { f(1, old = 2) }",
            "fn ‸old() {}\nmacro m -> stmt { pattern { () } expand { old() } }\nfn main() { m!() }",
            "macro m -> expr { pattern { ($x:expr) } expand { $x + $x } }\n"
            "fn f() -> i32 { let ‸old = 1; return m!(old) }",
            "macro ‸old -> expr { pattern { () } expand { 1 } }\nfn f() -> i32 { return old!() }",
            "#[derive(Eq, Format)]\nstruct S { ‸old: i32 }\nfn f<T>() {}",
        ]:
            with self.subTest(text):
                self.assertEqual(self.renamed(text, "fresh"), text.replace("‸", "").replace("old", "fresh"))

    def test_a_capture_or_a_collision_is_refused(self):
        for text, why in [
            ("fn f(taken: i32) -> i32 { if true { let ‸old = 1; return old + taken }\nreturn 0 }",
             "`taken` at src/main"),
            ("fn f(‸old: i32) -> i32 { if true { let taken = 1; return old + taken }\nreturn 0 }", "`old` at src/main"),
            ("struct S { taken: i32\nfn f(&self, ‸old: i32) -> i32 { return old + taken } }",
             "would mean something else"),
            ("fn ‸old() {}\nfn taken() {}", "declared twice"),
            ("fn f() { let ‸old = 1; let taken = 2 }", "would collide"),
            ("trait T { fn taken(&self) {} }\nstruct S { pub fn ‸old(&self) {} }\nimpl T for S {}\n"
             "fn f() { S{}.taken() }", "would mean something else"),
            ("struct S { pub ‸old: i32 }\nmacro m -> expr { pattern { ($x:expr) } expand { $x.old } }\n"
             "fn f() { m!(S{}) }", "a use that a macro makes"),
        ]:
            with self.subTest(text):
                self.assertIn(why, self.refusal(text, "taken"))
        self.assertIn("would mean something else", self.refusal("struct ‸A {}\nfn f(_a: &String) {}", "String"))

    def test_what_cannot_be_renamed(self):
        self.assertIn("is not a name", self.refusal("fn ‸f() {}", "while"))
        self.assertIn("declared in `std`", self.refusal("fn f(_a: &‸String) {}", "Text"))
        self.assertIn("declared in `std`",
                      self.refusal("struct S {}\nimpl Drop for S { fn ‸drop(&mut self) {} }", "end"))
        self.assertIn("belongs to the language", self.refusal("fn f(_a: ‸i32) {}", "int"))
        self.assertRaises(RequestError, self.ask, "prepareRename", "fn f() { ‸ }")
        self.assertEqual(self.show({"uri": self.uri(), "range": self.ask("prepareRename", "fn ma‸in() {}")}),
                         "main.dz: fn «main»() {}")


class Symbols(ServerTest):
    def test_of_a_document(self):
        self.capabilities = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        self.assertEqual([(each["name"], each["kind"], [member["detail"] for member in each["children"]])
                          for each in self.ask("documentSymbol", SHAPES)], [
            ("Shape", 11, ["fn area(&self) -> f32"]), ("Square", 23, ["pub side: f32 = 1"]), ("Tile", 23, []),
            ("impl Shape for Square", 19, ["fn area(&self) -> f32"])])

    def test_flat_and_of_the_workspace(self):
        self.assertEqual([(each["containerName"], each["name"]) for each in self.ask("documentSymbol", SHAPES)][:2],
                         [("", "Shape"), ("Shape", "area")])
        found = self.client.request("workspace/symbol", {"query": "squa"})
        self.assertEqual(self.show(found[0]["location"]), "main.dz: struct «Square» { pub side: f32 = 1 }")
