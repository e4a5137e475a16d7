"""Inlay hints, semantic tokens, folding and the generated C++."""

from textwrap import dedent

from client import RequestError, index_of, with_edits
from fixture import ServerTest


class Views(ServerTest):
    def test_hints(self):
        hinted = dedent("""
            fn take(_text: String) {}«drop _text»
            fn f(early: bool) {
                let count«: i32» = 1
                let typed: u8 = 2
                let kept«: String» = format!("{} {}", count, typed)«heap»
                let moved«: String» = kept.clone()«heap»
                let maybe«: String» = moved
                if early { take(maybe) }
                for i«: i32» in 0..2 { let _inner«: List<i32>» = List<i32>()«heap» }«drop _inner»
            }«drop maybe?, kept»
            """)
        plain = "".join(part.split("»")[-1] for part in hinted.split("«"))
        edits = [{"range": {"start": hint["position"], "end": hint["position"]}, "newText": f"«{hint['label']}»"}
                 for hint in self.ask("inlayHint", plain)]
        self.assertEqual(with_edits(plain, edits), hinted)

    def test_semantic_tokens(self):
        text = '/* é\n😀 */ enum E { A }\nfn f<T>(p: &String) { let mut e = E::A; println!("{}", 1) }\n'
        data = self.ask("semanticTokens/full", text)["data"]
        legend = self.client.capabilities["semanticTokensProvider"]["legend"]
        line = character = 0
        found = []
        for down, along, length, kind, modifiers in zip(*[iter(data)] * 5):
            line, character = line + down, along + (0 if down else character)
            start, end = (index_of(text, {"line": line, "character": character + more}) for more in (0, length))
            names = [name for bit, name in enumerate(legend["tokenModifiers"]) if modifiers >> bit & 1]
            found.append(" ".join([text[start:end], legend["tokenTypes"][kind], *names]))
        self.assertEqual(found, [
            "/* é comment", "😀 */ comment", "enum keyword", "E enum declaration", "A enumMember declaration",
            "fn keyword", "f function declaration", "T typeParameter declaration", "p parameter declaration",
            "String struct defaultLibrary", "let keyword", "mut keyword", "e variable declaration mutable", "E enum",
            "A enumMember", "println macro", '"{}" string', "1 number"])

    def test_folding(self):
        text = "import std::{List}\nimport std::{Box}\n// one\n// two\nfn f() {\n    if true {\n        f()\n    }\n}\n"
        folds = self.ask("foldingRange", text)
        self.assertEqual([(each["startLine"], each["endLine"], each.get("kind")) for each in folds],
                         [(0, 1, "imports"), (2, 3, "comment"), (4, 7, None), (5, 6, None)])

    def test_generated_cpp(self):
        plain, generic = (each["text"] for each in self.ask_each("dazzle/generatedCpp", """
            fn twice(n: i32) -> i32 { ‸return same(n) + same(2u8) as i32 }
            fn same<T>(value: T) -> T in value@home { ‸return value }
            fn main() {}
            """))
        self.assertRegex(plain, r"^int32_t twice\(int32_t n\) \{\n")
        self.assertRegex(generic, r"(?s)^int32_t same.*\nuint8_t same")
        with self.assertRaisesRegex(RequestError, "has errors"):
            self.ask("dazzle/generatedCpp", "fn main() { ‸wrong() }")
