"""The life of a session, malformed messages, and positions."""

import json

from client import RequestError, frame, with_edits
from fixture import MAIN, ServerTest


class Lifecycle(ServerTest):
    def error_of(self, client, method, params=None):
        with self.assertRaises(RequestError) as raised:
            client.request(method, params)
        return raised.exception.code

    def test_requests_count_only_between_initialize_and_shutdown(self):
        client = self.start()
        self.assertEqual(self.error_of(client, "workspace/symbol", {"query": ""}), -32002)
        client.initialize(self.root)
        self.assertEqual(self.error_of(client, "initialize", {}), -32600)
        self.assertEqual(self.error_of(client, "textDocument/nonsense", {}), -32601)
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(self.error_of(client, "workspace/symbol", {"query": ""}), -32600)
        client.notify("exit", None)
        self.assertEqual(client.process.wait(), 0)

    def test_an_exit_or_an_end_of_input_without_shutdown_is_status_1(self):
        self.client.notify("exit", None)
        self.assertEqual(self.client.process.wait(), 1)
        other = self.start()
        other.write(b"Content-Length: 100\r\n\r\n{")
        other.end_input()
        self.assertEqual(other.process.wait(), 1)

    def test_malformed_messages_get_errors_and_the_server_goes_on(self):
        def framed(body):
            return b"Content-Length: %d\r\n\r\n" % len(body) + body

        for data, code in [
            (framed(b"{"), -32700),
            (framed(b""), -32700),
            (framed(b'"\xff"'), -32700),
            (framed(b"[" * 1_000_000), -32700),
            (framed(b"[]"), -32600),
            (framed(b'{"jsonrpc": "2.0", "id": 1}'), -32600),
            (framed(b'{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}'), -32600),
            (framed(b'{"id": 1, "method": "shutdown"}'), -32600),
            (b"Content-Type: text\r\n\r\n{}", -32700),
            (b"Content-Length: -5\r\n\r\n", -32700),
            (b"Content-Length: 99999999999999\r\n\r\n", -32700),
            (framed(b"{}")[:-2] + b"{ and more than was promised", -32700),
        ]:
            with self.subTest(data[:60]):
                self.client.write(data)
                self.assertEqual(self.client.response()["error"]["code"], code)
                self.assertEqual(self.client.request("workspace/symbol", {"query": "zzzz"}), [])

    def test_wrong_parameters(self):
        self.type_in("fn main() {}\n")
        document = {"uri": self.uri()}
        for params in [None, [], {}, {"textDocument": 1}, {"textDocument": document},
                       {"textDocument": document, "position": {"line": -1, "character": 0}},
                       {"textDocument": document, "position": {"line": "0", "character": 0}}]:
            self.assertEqual(self.error_of(self.client, "textDocument/hover", params), -32602)
        far = {"line": 1 << 40, "character": 1 << 40}
        self.assertIsNone(self.client.request("textDocument/hover", {"textDocument": document, "position": far}))
        self.assertIsNone(self.client.request("textDocument/hover", {"textDocument": {"uri": "x:y"}, "position": far}))
        for params in [None, {"textDocument": document}, {"textDocument": document, "contentChanges": [7]},
                       {"textDocument": {"uri": "file:///unopened.dz"}, "contentChanges": [{"text": ""}]}]:
            self.client.notify("textDocument/didChange", params)
        self.assertEqual(self.problems(), [])
        self.assertEqual([each["method"] for each in self.client.asked], ["window/logMessage"] * 4)

    def test_a_cancelled_request_is_answered_as_cancelled(self):
        # A long text keeps the server busy while the two are read.
        self.type_in("".join(f"fn f{i}() -> i32 {{ return {i} }}\n" for i in range(20_000)))
        self.client.write(frame({"id": "slow", "method": "workspace/symbol", "params": {"query": ""}})
                          + frame({"method": "$/cancelRequest", "params": {"id": "slow"}}))
        self.assertEqual(self.client.response(), {
            "jsonrpc": "2.0", "id": "slow", "error": {"code": -32800, "message": "the request was cancelled"}})
        self.client.notify("$/cancelRequest", {"id": "slow"})
        self.assertEqual(len(self.client.request("workspace/symbol", {"query": "f19999"})), 1)

    def test_it_asks_an_editor_that_can_to_watch_files(self):
        self.capabilities = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        self.client.wait_until(lambda: self.client.asked)
        self.assertIn("**/*.dz", json.dumps(self.client.asked[0]["params"]["registrations"]))


class Positions(ServerTest):
    def test_characters_are_utf16_units(self):
        self.type_in('fn main() { let _ = "é😀"; wrong() }\n')
        [error] = self.client.diagnostics(self.uri())
        self.assertEqual(error["range"], {"start": {"line": 0, "character": 27}, "end": {"line": 0, "character": 32}})
        self.client.edit(self.uri(), 26, 31, "main")
        self.assertEqual(self.client.diagnostics(self.uri()), [])

    def test_crlf_and_a_byte_order_mark(self):
        text = "\ufefffn  main() {\r\n  let größe = 1\r\n\r\n\r\n  println!(\"{}\", größe + nothing)\r\n}\r\n"
        self.client.open(self.uri(), text)
        self.assertEqual(self.problems(), ['DZ0301 main.dz: println!("{}", größe + «nothing»)'])
        self.client.edit(self.uri(), text.index(" + nothing"), text.index(")\r\n}"), "")
        self.assertEqual(self.shown(self.client.ask("definition", self.uri(), text.rindex("größe"))),
                         ["main.dz: let «größe» = 1"])
        self.assertEqual(self.shown(self.client.ask("definition", self.uri(), 5)), ["main.dz: \ufefffn  «main»() {"])
        self.assertEqual(with_edits(self.client.texts[self.uri()], self.client.ask("formatting", self.uri(), 0)),
                         "\ufefffn main() {\r\n    let größe = 1\r\n\r\n    println!(\"{}\", größe)\r\n}\r\n")

    def test_a_document_keeps_the_uri_that_the_editor_gave_it(self):
        odd = self.uri().replace("main", "%6dain").replace("%C3%A9", "%c3%a9")
        self.client.open(odd, "fn main() { wrong() }\n")
        self.assertEqual([each["code"] for each in self.client.diagnostics(odd)], ["DZ0301"])

    def test_a_folder_that_is_reached_through_a_link(self):
        self.write("src/other.dz", "fn other() {}\n")
        (self.top / "link").symlink_to(self.root)
        self.root = self.top / "link"
        [found] = self.ask("definition", "fn main() { ‸other() }\n", MAIN)
        self.assertEqual(found["uri"], self.uri("src/other.dz"))

    def test_a_file_that_is_not_utf8(self):
        (self.root / "src/other.dz").write_bytes(b"fn other() {} // \xff\n")
        self.client.request("dazzle/settle")
        self.assertEqual([each["code"] for each in self.client.published[self.uri("src/other.dz")]["diagnostics"]],
                         ["DZ0101"])
