"""Completion, signature help, quick fixes and formatting, mostly in code that is half typed."""

from textwrap import dedent

from client import with_edits
from fixture import ServerTest

TYPES = """
    trait Named { fn name(&self) -> &str }
    struct Ship {
        pub hull: i32
        pub shield: i32
        m_secret: i32
        pub const LIMIT: i32 = 3
        pub fn launch() -> Ship { return Ship{} }
        /// Takes some damage.
        pub fn hit(&mut self, damage: i32, times: u8 = 1) { hull -= damage * times as i32 }
    }
    impl Named for Ship { fn name(&self) -> &str { return "ship" } }
    enum Tide { Low, High, Slack }
    macro twice -> expr { pattern { ($x:expr, $y:expr) } expand { $x * $y } }
    """


class Editing(ServerTest):
    def setUp(self):
        super().setUp()
        self.write("src/types.dz", TYPES)

    def in_body(self, code):
        return f"fn f(ship: &mut Ship, tide: Tide) {{\n    let speed = 1\n    {code}\n    let later = 2\n}}\n"


class Completion(Editing):
    def offered(self, text):
        items = self.ask("completion", text)["items"]
        self.assertEqual(items, sorted(items, key=lambda item: item["sortText"]))
        return [item["textEdit"]["newText"] for item in items]

    def test_after_a_dot(self):
        for code in ["ship.‸", "let x = ship.‸", "if ship.‸", "f(ship.‸", "println!(\"{}\", ship.‸)",
                     "Ship{ hull: ship.‸", "twice!(ship.‸, 2)", "twice!(ship.‸)", "Ship::launch().‸",
                     "let _ = fn() { ship.‸ }"]:
            with self.subTest(code):
                self.assertEqual(self.offered(self.in_body(code)), ["hit", "hull", "shield", "name", "clone"])
        self.assertEqual(self.offered(self.in_body("ship.h‸")), ["hit", "hull"])
        self.assertEqual(self.offered(self.in_body("(1, true).‸"))[:2], ["0", "1"])
        self.assertIn("len", self.offered(self.in_body("[1, 2].‸")))
        self.assertIn("starts_with", self.offered(self.in_body('"text".st‸')))
        self.assertEqual(self.offered(self.in_body("unknown.‸")), [])

    def test_an_item_is_described(self):
        [item] = self.ask("completion", self.in_body("ship.hi‸"))["items"]
        self.assertEqual((item["kind"], item["detail"], item["documentation"]["value"]),
                         (2, "pub fn hit(&mut self, damage: i32, times: u8 = 1)", "Takes some damage."))
        self.assertEqual(self.show({"uri": self.uri(), "range": item["textEdit"]["range"]}), "main.dz: ship.«hi»")

    def test_after_two_colons(self):
        self.assertEqual(self.offered(self.in_body("Ship::‸"))[:4], ["LIMIT", "launch", "hit", "name"])
        self.assertEqual(self.offered(self.in_body("Tide::‸"))[:3], ["High", "Low", "Slack"])
        self.assertEqual(self.offered("fn f(a: std::HashM‸) {}")[0], "HashMap")

    def test_in_a_generic_body(self):
        self.assertEqual(self.offered("fn f<T: Named>(item: &T) { item.‸ }"), ["name"])
        self.assertIn("Item", self.offered("fn f<T: Iterate>() { let x: T::‸ }"))

    def test_names_in_scope(self):
        self.assertEqual(self.offered(self.in_body("let _: bool = s‸"))[:2], ["ship", "speed"])
        self.assertNotIn("later", self.offered(self.in_body("la‸")))
        self.assertEqual(self.offered(self.in_body("f(ship, ‸)"))[:4], [".High", ".Low", ".Slack", "tide"])
        self.assertEqual(self.offered(self.in_body("twice!(sp‸"))[0], "speed")
        self.assertEqual(self.offered(self.in_body("twi‸")), ["twice!"])
        self.assertIn("while", self.offered(self.in_body("wh‸")))
        self.assertEqual(self.offered("struct S { m_count: i32\n fn f(&self) { m_‸ } }")[0], "m_count")
        self.assertEqual(self.offered(self.in_body("let x: sh‸"))[0], "Ship")
        self.assertEqual(self.offered("fn f(a: Ti‸"), self.offered("fn f(a: Ti‸) {}"))

    def test_fields_of_a_literal_and_arms_of_a_switch(self):
        self.assertEqual(self.offered(self.in_body("Ship{ hull: 1, ‸ }")), ["shield: "])
        self.assertEqual(self.offered(self.in_body("Ship{ ‸ }"))[:2], ["hull: ", "shield: "])
        self.assertEqual(self.offered(self.in_body("switch tide { case Low {} case ‸ }")), ["High", "Slack"])
        self.assertEqual(self.offered(self.in_body("switch tide { case Low {}\n ‸\n }"))[:2],
                         ["case High", "case Slack"])
        self.assertEqual(self.offered(self.in_body("if tide == .‸ {}")), ["High", "Low", "Slack"])

    def test_fields_in_the_value_of_a_static_or_a_constant(self):
        for start in ["static FLAGSHIP: Ship", "const FLAGSHIP"]:
            self.assertEqual(self.offered(start + " = Ship{ hull: 1, ‸ }\n"), ["shield: "])

    def test_a_binding_that_lacks_its_ampersand_has_members(self):
        self.assertEqual(self.offered("fn f(names: &[]String) { for name in names { name.as_cs‸ } }")[0], "as_cstr")

    def test_an_export_of_an_unopened_dependency_comes_with_its_key(self):
        self.add_library("geo", "pub struct Polygon {}\nstruct Polyhedron {}\n")
        self.assertEqual(self.offered(self.in_body("Poly‸")), ["geo::Polygon"])
        self.assertEqual(self.offered("import geo::{‸}\n"), ["Polygon"])
        self.assertEqual(self.offered("import ‸\n"), ["geo", "std"])

    def test_between_declarations(self):
        self.assertIn("struct", self.offered("fn main() {}\nst‸\n"))
        self.assertEqual(self.offered("#[tes‸]\nfn f() {}\n"), ["test"])
        self.assertEqual(self.offered("impl Named for Tide {\n    ‸\n}\n"), ["fn name(&self) -> &str {}"])

    def test_nothing_in_comments_literals_or_new_names(self):
        for code in ["// ship.‸", '"ship.‸"', "1‸", "let sh‸ = 1"]:
            self.assertEqual(self.offered(self.in_body(code)), [], code)

    def test_a_type_annotation_or_a_range_triggers_nothing(self):
        for code in ["let x:‸", "for i in 0..‸"]:
            context = {"triggerKind": 2, "triggerCharacter": code[-2]}
            self.assertIsNone(self.ask("completion", self.in_body(code), context=context))

    def test_a_long_list_is_cut_short(self):
        self.write("src/many.dz", "".join(f"fn many{i}() {{}}\n" for i in range(500)))
        found = self.ask("completion", self.in_body("many‸"))
        self.assertEqual((found["isIncomplete"], len(found["items"])), (True, 200))


class SignatureHelp(Editing):
    def active(self, code):
        found = self.ask("signatureHelp", self.in_body(code))
        if found is None:
            return None
        signature = found["signatures"][found["activeSignature"]]
        if found["activeParameter"] >= len(signature["parameters"]):
            return signature["label"]
        return signature["label"][slice(*signature["parameters"][found["activeParameter"]]["label"])]

    def test_the_active_parameter(self):
        self.write("src/more.dz",
                   "fn sum(all: ..i32, scale: i32 = 1) {}\nstruct Two { Two() {}\nTwo(a: i8, b: u8) {} }\n")
        for code, parameter in [
            ("ship.hit(‸)", "damage: i32"), ("ship.hit(‸", "damage: i32"), ("ship.hit(1, ‸", "times: u8 = 1"),
            ("ship.hit(f(ship, tide), 2‸)", "times: u8 = 1"), ("ship.hit(f(ship, ‸), 2)", "tide: Tide"),
            ("Ship::hit(‸)", "&mut self"), ("sum(1, 2, ‸)", "all: ..i32"), ("sum(1, scale = ‸2)", "scale: i32 = 1"),
            ("Two(1, ‸)", "b: u8"), ("let g = fn(a: i8, b: bool) {}; g(1, ‸)", "bool"),
            ("twice!(1, ‸)", "twice! pattern { ($x:expr, $y:expr) }"), ("ship.hit(1)‸", None),
        ]:
            with self.subTest(code):
                self.assertEqual(self.active(code), parameter)


class QuickFixes(Editing):
    def fixed(self, text):
        [action] = self.ask("codeAction", text, context={"diagnostics": []})
        self.apply(action["edit"])
        self.assertEqual(self.errors(), [])
        return self.client.texts[self.uri()]

    def test_a_diagnostics_own_fix(self):
        self.assertEqual(self.fixed("fn f(s: &Ship) -> i32 { return s.hul }"),
                         "fn f(s: &Ship) -> i32 { return s.hull }")

    def test_missing_arms(self):
        self.assertEqual(self.fixed("fn f(tide: Tide) {\n    switch tide { case High {} }\n}\n"), dedent("""\
            fn f(tide: Tide) {
                switch tide { case High {}
                    case Low { panic!("not written yet") }
                    case Slack { panic!("not written yet") }
                }
            }
            """))

    def test_missing_members_in_the_terms_of_the_impl(self):
        self.add_library("geo", "pub struct Unit {}\npub trait Scale<By> {\n"
                         "    fn scale(&mut self, _by: By, _unit: &Unit) !-> By\n    fn idle(&self) {}\n}\n")
        self.assertEqual(self.fixed("impl geo::Scale<f32> for Ship {}\n"), dedent("""\
            impl geo::Scale<f32> for Ship {
                fn scale(&mut self, _by: f32, _unit: &geo::Unit) !-> f32 {
                    panic!("not written yet")
                }
            }
            """))

    def test_a_missing_drop(self):
        self.assertEqual(self.fixed("struct Buffer<T: Named> { own data: ^mut T }\n"), dedent("""\
            struct Buffer<T: Named> { own data: ^mut T }

            impl<T> Drop for Buffer<T> {
                fn drop(&mut self) {
                    // Release what `data` owns.
                }
            }
            """))


class Formatting(Editing):
    def test_it_is_that_of_dz_fmt(self):
        for text in ["fn main( ) {\nlet _=1\n}\n", "fn a() {}\n\n\n\nfn main( ) {}", "\n\nfn main() {}\n",
                     "fn main() {}\n"]:
            self.write("src/main.dz", text)
            self.assertEqual(with_edits(text, self.ask("formatting", text)),
                             self.dz("fmt", "--stdout", "src/main.dz").stdout)
        self.assertIsNone(self.ask("formatting", "fn main( {}"))
