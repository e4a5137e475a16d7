"""A small client of the language server protocol, for the tests and the benchmark."""

import json
import os
import select
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Json = Any
PATIENCE_SECONDS = 120


class RequestError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


def frame(message: Json) -> bytes:
    body = json.dumps({"jsonrpc": "2.0"} | message).encode()
    return b"Content-Length: %d\r\n\r\n" % len(body) + body


def position_of(text: str, index: int) -> Json:
    """For a text whose lines end in LF or CR LF."""
    start = text.rfind("\n", 0, index) + 1
    return {"line": text.count("\n", 0, index), "character": len(text[start:index].encode("utf-16-le")) // 2}


def index_of(text: str, position: Json) -> int:
    lines = text.split("\n")
    before = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:position["line"]]) + len(before)


def with_edits(text: str, edits: Sequence[Json]) -> str:
    spans = [(index_of(text, edit["range"]["start"]), index_of(text, edit["range"]["end"]), edit["newText"])
             for edit in edits]
    for start, end, new in sorted(spans, key=lambda span: span[0])[::-1]:
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, command: Sequence[str], environment: dict[str, str] | None = None,
                 errors: int | None = None) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors,
                                        env=environment, bufsize=0)
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._unread = bytearray()
        self._last_id = 0
        self.capabilities: Json = None
        self.texts: dict[str, str] = {}  # these three by URI
        self.versions: dict[str, int] = {}
        self.published: dict[str, Json] = {}
        self.asked: list[Json] = []  # the server's own requests, and its other notifications

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._input.close()
        self._output.close()

    def end_input(self) -> None:
        self._input.close()

    def write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._input.fileno(), data):]

    def _read_more(self) -> None:
        if not select.select([self._output], [], [], PATIENCE_SECONDS)[0]:
            raise TimeoutError("the server is silent")
        more = os.read(self._output.fileno(), 1 << 20)
        if not more:
            raise EOFError("the server has ended")
        self._unread += more

    def receive(self) -> Json:
        while (end := self._unread.find(b"\r\n\r\n")) < 0:
            self._read_more()
        assert self._unread.startswith(b"Content-Length: "), bytes(self._unread[:200])
        size = end + 4 + int(self._unread[16:end].split(b"\r\n")[0])
        while len(self._unread) < size:
            self._read_more()
        message = json.loads(self._unread[end + 4:size])
        del self._unread[:size]
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif "method" in message:
            self.asked.append(message)
            if "id" in message:
                self.write(frame({"id": message["id"], "result": None}))
        return message

    def wait_until(self, holds: Callable[[], object]) -> None:
        while not holds():
            self.receive()

    def response(self) -> Json:
        while "method" in (message := self.receive()):
            pass
        return message

    def notify(self, method: str, params: Json) -> None:
        self.write(frame({"method": method, "params": params}))

    def request(self, method: str, params: Json = None) -> Json:
        self._last_id += 1
        self.write(frame({"id": self._last_id, "method": method, "params": params}))
        message = self.response()
        assert message["id"] == self._last_id, message
        if "error" in message:
            raise RequestError(message["error"])
        return message["result"]

    def initialize(self, folder: Path | None, capabilities: Json = None, options: Json = None) -> None:
        self.capabilities = self.request("initialize", {
            "processId": None, "rootUri": folder.as_uri() if folder else None, "capabilities": capabilities or {},
            "initializationOptions": options})["capabilities"]
        self.notify("initialized", {})

    def open(self, uri: str, text: str, language: str = "dazzle") -> None:
        self.texts[uri], self.versions[uri] = text, 1
        self.published.pop(uri, None)
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": language, "version": 1, "text": text}})

    def close_document(self, uri: str) -> None:
        del self.texts[uri]
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def edit(self, uri: str, start: int, end: int, new: str) -> None:
        text = self.texts[uri]
        self.texts[uri] = text[:start] + new + text[end:]
        self.versions[uri] += 1
        change = {"range": {"start": position_of(text, start), "end": position_of(text, end)}, "text": new}
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": uri, "version": self.versions[uri]}, "contentChanges": [change]})

    def diagnostics(self, uri: str) -> Json:
        """Waits for those of the document's present version."""
        self.wait_until(lambda: self.published.get(uri, {}).get("version") == self.versions[uri])
        return self.published[uri]["diagnostics"]

    def ask(self, method: str, uri: str, index: int, **more: Json) -> Json:
        """A request about one place of an open document."""
        position = position_of(self.texts[uri], index)
        return self.request(method if method.startswith("dazzle/") else f"textDocument/{method}",
                            {"textDocument": {"uri": uri}, "position": position} | more)
