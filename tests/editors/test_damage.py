"""Seeded: the language's own test programs are damaged at random, and every request is sent at random places.

The server must answer them all, and a server that has followed the edits must agree with one that has just started.
DZ_SEEDS, as `first-last`, runs other seeds.
"""

import os
import random
import re

from client import RequestError, position_of
from fixture import REPOSITORY, ServerTest

PROGRAMS = sorted(path for path in (REPOSITORY / "tests/language").glob("*/*.dz") if path.stat().st_size < 12_000)
FIRST, LAST = map(int, os.environ.get("DZ_SEEDS", "1-12").split("-"))
SCRAPS = [*"(){}[]<>.,:;#$&^?!=\"'`\n ", "::", "/*", "*/", "//", "///", "fn ", "let ", "impl ", "struct ", "case ",
          "self", "Self", " or ", " in ", "é", "😀", "x", "0"]
AT_A_PLACE = ["hover", "definition", "typeDefinition", "implementation", "references", "documentHighlight",
              "completion", "signatureHelp", "prepareRename", "rename", "prepareCallHierarchy", "dazzle/generatedCpp"]
OF_A_RANGE = ["codeAction", "inlayHint", "semanticTokens/range"]
OF_A_FILE = ["documentSymbol", "semanticTokens/full", "foldingRange", "formatting", "documentLink"]


def words_in(text):
    return list(re.finditer(r"[^\W\d]\w*", text))


def damage(chance, text):
    """A range of the text, and what replaces it."""
    start = chance.randint(0, len(text))
    words = words_in(text) or [re.match("", "")]
    word = chance.choice(words)
    lines = text.split("\n")
    line_start = text.rfind("\n", 0, start) + 1
    return chance.choice([
        (start, min(len(text), start + chance.randint(1, 30)), ""),
        (start, start, chance.choice(SCRAPS)),
        (word.end(), word.end(), chance.choice(SCRAPS)),
        (word.start(), word.end(), chance.choice(words).group()),
        (word.start(), word.end(), ""),
        (line_start, line_start, chance.choice(lines) + "\n"),
        (line_start, line_start, "\n"),
    ])


class Damage(ServerTest):
    def everything_at(self, client, index):
        uri = self.uri()
        text = client.texts[uri]
        around = {"start": position_of(text, max(0, index - 300)),
                  "end": position_of(text, min(len(text), index + 300))}
        answers = {}
        for method in AT_A_PLACE + OF_A_RANGE + OF_A_FILE:
            try:
                answers[method] = client.ask(method, uri, index, range=around, newName="x", context={})
            except RequestError as error:
                self.assertEqual(error.code, -32803, method)
                answers[method] = str(error)
        for item in answers["prepareCallHierarchy"] or []:
            for method in ("callHierarchy/incomingCalls", "callHierarchy/outgoingCalls"):
                answers[method] = client.request(method, {"item": item})
        answers["symbols"] = client.request("workspace/symbol", {"query": text[index:index + 3]})
        client.request("dazzle/settle")
        return answers | {"diagnostics": client.diagnostics(uri)}

    def test_damaged_programs(self):
        for seed in range(FIRST, LAST + 1):
            chance = random.Random(seed)
            program = chance.choice(PROGRAMS)
            with self.subTest(seed=seed, program=program.name):
                self.follow(chance, program.read_bytes().decode(errors="replace").replace("\r", ""))

    def follow(self, chance, text):
        client, fresh, uri = self.start(), self.start(), self.uri()
        client.initialize(self.root)
        client.open(uri, text)
        for _ in range(8):
            start, end, new = damage(chance, client.texts[uri])
            old = client.texts[uri][start:end]
            client.edit(uri, start, end, new)
            index = chance.choice([start + len(new)] + [word.end() for word in words_in(client.texts[uri])][::7])
            self.everything_at(client, chance.choice([start + len(new), index]))
            if chance.random() < 0.5:
                client.edit(uri, start, start + len(new), old)
        fresh.initialize(self.root)
        fresh.open(uri, client.texts[uri])
        for word in chance.choices(words_in(client.texts[uri]), k=2):
            self.assertEqual(self.everything_at(client, word.start()), self.everything_at(fresh, word.start()))
        client.close()
        fresh.close()


class Renaming(ServerTest):
    def test_a_renamed_program_is_still_valid(self):
        """Each rename to a new name either leaves no error, or is refused for a name that cannot have one."""
        valid = [path for path in PROGRAMS if not re.search(rb"//~|\r|macro|\xef\xbb\xbf", path.read_bytes())]
        for seed in range(FIRST, LAST + 1):
            chance = random.Random(seed)
            program = chance.choice(valid)
            with self.subTest(seed=seed, program=program.name):
                self.type_in(program.read_text())
                before = len(self.problems())
                for number in range(10):
                    word = chance.choice(words_in(self.client.texts[self.uri()]))
                    name = ("_" if word.group().startswith("_") else "") + f"fresh{number}"
                    try:
                        self.apply(self.client.ask("rename", self.uri(), word.start(), newName=name))
                    except RequestError as error:
                        self.assertNotRegex(str(error), "with that name|would collide", word.group())
                self.assertEqual(len(self.problems()), before, self.problems())
