"""Diagnostics follow the editor's texts, the files on disk and the manifests."""

import shutil
import unittest

from fixture import ServerTest, manifest


class Typing(ServerTest):
    def test_a_diagnostic_has_its_labels_and_help(self):
        self.type_in("struct Crate { pub weight: i32 }\nfn main() { let a = Crate{}; let a = a.wieght }\n")
        twice, unknown = self.client.diagnostics(self.uri())
        self.assertEqual((unknown["code"], unknown["severity"], unknown["source"]), ("DZ0505", 1, "dz"))
        self.assertIn("help: did you mean `weight`?", unknown["message"])
        self.assertIn("let «a» = Crate{}", self.show(twice["relatedInformation"][0]["location"]))

    def test_a_syntax_error_silences_only_its_own_function(self):
        self.type_in("fn a() { let = wrong( }\nfn main() { missing() }\n")
        found = self.problems()
        self.assertEqual([each for each in found if each > "DZ03"], ["DZ0301 main.dz: fn main() { «missing»() }"])
        self.assertGreater(len(found), 1)

    def test_a_lost_brace_causes_no_errors_in_other_files(self):
        self.write("src/other.dz", "fn other() { helper() }\n")
        self.type_in("fn main() {\n    if true {\n}\nfn helper() {}\n")
        self.assertEqual(self.problems(), ["DZ0208 main.dz: fn main() «{»"])

    def test_an_edit_reaches_the_other_modules(self):
        self.add_library("geo", "pub fn area() -> i32 { return 1 }\n")
        self.write("src/main.dz", "fn main() { let _: i32 = geo::area() }\n")
        self.assertEqual(self.problems(), [])
        self.type_in("pub fn area() -> bool { return true }\n", "libs/geo/src/lib.dz")
        self.assertEqual(self.problems(), ["DZ0501 main.dz: fn main() { let _: i32 = «geo::area()» }"])
        self.client.close_document(self.uri("libs/geo/src/lib.dz"))
        self.assertEqual(self.problems(), [])

    def test_an_edit_to_a_macro_reaches_its_users(self):
        macro = "macro one -> expr {{ pattern {{ () }} expand {{ {} }} }}\n"
        self.write("src/macros.dz", macro.format("1"))
        self.write("src/main.dz", "fn main() { let _: i32 = one!() }\n")
        self.assertEqual(self.problems(), [])
        self.type_in(macro.format("true"), "src/macros.dz")
        self.assertEqual([each[:6] for each in self.problems()], ["DZ0501"])

    def test_an_import_is_unused_once_its_last_use_goes(self):
        self.add_library("geo", "pub fn area() {}\n")
        self.type_in("import geo::{area}\nfn main() { area() }\n")
        self.assertEqual(self.problems(), [])
        self.ask("completion", "import geo::{area}\nfn main() { ‸ }\n")
        self.assertEqual(self.problems(), ["DZ0307 main.dz: import geo::{«area»}"])

    def test_moves_and_views_are_checked(self):
        self.type_in("""
            fn moves() { let a = String(); let _b = a; let _c = a }
            fn views() { let mut all = List<i32>(); all.push(1); let first = &all[0]
                all.push(2); println!("{}", first) }
            fn main() {}
            """)
        self.assertEqual([each[:5] for each in self.problems()], ["DZ040", "DZ041"])

    def test_the_mode_and_the_flags_choose_the_branches(self):
        self.write("dazzle.toml", manifest("game", "[flags]\nCHEATS = false"))
        self.write("src/main.dz", "fn main() {\n#if RELEASE && CHEATS { wrong() }\n}\n")
        self.options = {"mode": "release", "flags": ["CHEATS"]}
        self.assertEqual(self.problems(), ["DZ0301 main.dz: #if RELEASE && CHEATS { «wrong»() }"])

    def test_a_target_that_does_not_exist_is_reported_at_the_manifest(self):
        self.options = {"target": "abacus"}
        [message] = self.errors()
        self.assertIn("`abacus`", message)
        self.assertIn(self.uri("dazzle.toml"), self.client.published)


class Disk(ServerTest):
    def test_files_come_change_and_go(self):
        self.type_in("fn main() { helper() }\n")
        unknown = ["DZ0301 main.dz: fn main() { «helper»() }"]
        self.assertEqual(self.problems(), unknown)
        self.write("src/deep/helper.dz", "fn helper() {}\n")
        self.assertEqual(self.problems(), [])
        self.write("src/deep/helper.dz", "fn hepler() { 1 + true }\n")
        self.assertEqual(len(self.problems()), 2)
        shutil.rmtree(self.root / "src/deep")
        self.assertEqual(self.problems(), unknown)

    def test_a_change_is_noticed_unasked(self):
        self.assertEqual(self.problems(), [])
        self.write("src/main.dz", "fn main() { wrong() }\n")
        self.client.wait_until(lambda: self.uri() in self.client.published)
        self.assertEqual(self.client.published[self.uri()]["diagnostics"][0]["code"], "DZ0301")

    def test_a_manifest_on_disk_and_unsaved(self):
        self.type_in("fn main() { geo::area() }\n")
        self.assertEqual(len(self.problems()), 1)
        self.add_library("geo", "pub fn area() {}\n")
        self.assertEqual(self.problems(), [])
        self.type_in(manifest("game", 'geo = { path = "libs/gone" }'), "dazzle.toml")
        self.assertEqual(self.problems(), ['DZ0001 dazzle.toml: geo = { path = «"libs/gone"» }'])
        self.assertEqual(self.shown(self.client.ask("definition", self.uri(), 18)), ["lib.dz: pub fn «area»() {}"])
        self.client.close_document(self.uri("dazzle.toml"))
        self.assertEqual(self.problems(), [])

    def test_a_project_whose_manifest_starts_out_broken(self):
        self.write("dazzle.toml", "[module\n")
        self.write("src/other.dz", "fn other() {}\n")
        self.type_in("fn main() { other() }\n")
        self.assertEqual([each[:18] for each in self.problems()], ["DZ0002 dazzle.toml"])
        self.write("dazzle.toml", manifest("game"))
        self.assertEqual(self.problems(), [])
        self.assertEqual(self.shown(self.client.ask("definition", self.uri(), 13)), ["other.dz: fn «other»() {}"])

    def test_a_file_of_no_project_has_std(self):
        for uri in ["untitled:Untitled-1", (self.top / "alone.dz").as_uri()]:
            self.client.open(uri, "fn f() -> String { return List<i32>() }\n")
            self.assertEqual([each["code"] for each in self.client.diagnostics(uri)], ["DZ0501"])
            self.client.close_document(uri)
            self.assertEqual(self.problems(), [])


class RunsNothing(ServerTest):
    def setUp(self):
        super().setUp()
        for program in ("git", "cmake", "c++", "launcher"):
            self.write(f"bin/{program}", f'#!/bin/sh\necho {program} >> "{self.top}/ran"\n')
            (self.root / "bin" / program).chmod(0o755)
        self.real_path = self.environment["PATH"]
        self.environment["PATH"] = str(self.root / "bin")

    def tearDown(self):
        self.assertFalse((self.top / "ran").exists())

    def test_a_git_source_is_not_fetched(self):
        self.write("dazzle.toml", manifest("game", 'geo = { git = "./geo", version = "1.0.0" }'))
        self.assertEqual(self.problems(), ['DZ0008 dazzle.toml: geo = { git = «"./geo"», version = "1.0.0" }'])
        self.assertFalse((self.root / "dazzle.lock").exists())

    @unittest.skipUnless(shutil.which("cmake"), "there is no cmake")
    def test_a_cmake_recipe_is_used_once_a_check_has_built_it(self):
        recipe = 'c = { cpp = "c" }\n[cpp.libs.c]\nroot = "c"\ncmake = "."\nimport = ["c.h"]\n'
        self.write("dazzle.toml", manifest("game", recipe + '[build]\ncxx = "bin/c++"\nlauncher = "bin/launcher"'))
        self.write("c/c.h", "#define SEVEN 7\n")
        self.write("c/CMakeLists.txt",
                   "cmake_minimum_required(VERSION 3.20)\nproject(c NONE)\ninstall(FILES c.h DESTINATION include)\n")
        self.write("src/main.dz", "fn main() { let _: bool = c::SEVEN }\n")
        self.assertEqual(self.problems(), ['DZ0701 dazzle.toml: cmake = «"."»'])
        self.environment |= {"PATH": self.real_path, "DZ_CXX": "bundled", "DZ_LAUNCHER": "none"}
        self.assertIn("DZ0501", self.dz("check").stderr)
        self.assertEqual([each[:14] for each in self.problems()], ["DZ0501 main.dz"])
