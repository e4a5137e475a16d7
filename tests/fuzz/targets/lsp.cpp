// The input is a source, which chooses by its hash how it is edited and what the server is asked. Every URI is ours.
// The bytes themselves are sent as a stream too, but after `shutdown`, when they are read and not acted on.
#include <llvm/Support/JSON.h>

#include "frontend/base/bytes.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/sandbox.h"
#include "toolchain/lsp/documents.h"
#include "toolchain/lsp/server.h"

namespace dz::fuzz {
namespace {

namespace json = llvm::json;

constexpr llvm::StringRef questions[] = {
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/typeDefinition",
    "textDocument/implementation",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/prepareCallHierarchy",
    "callHierarchy/incomingCalls",
    "callHierarchy/outgoingCalls",
    "textDocument/documentSymbol",
    "textDocument/completion",
    "textDocument/signatureHelp",
    "textDocument/prepareRename",
    "textDocument/rename",
    "textDocument/codeAction",
    "textDocument/formatting",
    "textDocument/semanticTokens/full",
    "textDocument/semanticTokens/range",
    "textDocument/inlayHint",
    "textDocument/foldingRange",
    "textDocument/documentLink",
    "workspace/symbol",
    "dazzle/generatedCpp",
};

// A project, and beside it as much of an install as the server reads.
struct Place {
  Place() {
    sandbox.write("game/dazzle.toml", test::manifest("sample"));
    sandbox.write("game/src/main.dz", "");
    sandbox.copy_in(test::repository() / "stdlib", "lib/dazzle/std");
  }

  std::string uri(const std::string& path) const { return "file://" + sandbox.path(path).string(); }

  test::Sandbox sandbox;
};

std::string framed(llvm::StringRef body) { return llvm::formatv("Content-Length: {0}\r\n\r\n{1}", body.size(), body); }

// Writes what an editor would send.
class Editor {
 public:
  Editor(const Place& place, llvm::StringRef bytes)
      : random_(hash_of(bytes)),
        uri_(place.uri("game/src/main.dz")),
        text_(json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes)) {
    const json::Value capabilities = llvm::cantFail(json::parse(R"({"textDocument": {
        "completion": {"completionItem": {"snippetSupport": true}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}})"));
    request("initialize",
            json::Object{{"rootUri", place.uri("game")}, {"capabilities", random_.one_in(2) ? capabilities : nullptr}});
    send(json::Object{{"method", "textDocument/didOpen"},
                      {"params", json::Object{{"textDocument", json::Object{{"uri", uri_}, {"text", text_}}}}}});
  }

  void type_and_ask() {
    Edit edit = (random_.one_in(2) ? any_edit : edit_that_parses)(text_, text_, random_);
    if (random_.one_in(4)) edit.text.resize(random_.below(edit.text.size() + 1));  // it is still being typed
    const std::string edited = edit.applied_to(text_);
    if (!json::isUTF8(edited) || !json::isUTF8(edit.text)) return;
    const Edit undo{edit.begin, edit.begin + edit.text.size(), text_.substr(edit.begin, edit.end - edit.begin)};
    change(edit);
    for (const llvm::StringRef question : questions) {
      if (random_.one_in(2)) ask(question, random_.one_in(2) ? undo.end : random_.below(text_.size() + 1));
    }
    ask("textDocument/completion", undo.end);
    if (random_.one_in(3)) request("dazzle/settle", {});
    if (!random_.one_in(4)) change(undo);
  }

  void request(llvm::StringRef method, json::Object params) {
    send(json::Object{{"id", ++requests}, {"method", method}, {"params", std::move(params)}});
  }

  std::string stream;
  int64_t requests = 0;

 private:
  void send(json::Object message) {
    message["jsonrpc"] = "2.0";
    stream += framed(llvm::formatv("{0}", json::Value(std::move(message))).str());
  }

  json::Object position(size_t offset) const {
    const llvm::StringRef before = llvm::StringRef(text_).take_front(offset);
    return json::Object{{"line", before.count('\n')},
                        {"character", lsp::units_in(before.substr(before.rfind('\n') + 1))}};
  }

  json::Object range(size_t begin, size_t end) const {
    return json::Object{{"start", position(begin)}, {"end", position(end)}};
  }

  void change(const Edit& edit) {
    json::Array changes{json::Object{{"range", range(edit.begin, edit.end)}, {"text", edit.text}}};
    send(json::Object{{"method", "textDocument/didChange"},
                      {"params", json::Object{{"textDocument", json::Object{{"uri", uri_}}},
                                              {"contentChanges", std::move(changes)}}}});
    text_ = edit.applied_to(text_);
  }

  void ask(llvm::StringRef question, size_t offset) {
    constexpr llvm::StringRef names[] = {"fresh", "x", "main", "T", "len", "_", "fn", ""};
    constexpr llvm::StringRef keys[] = {"textDocument", "position", "range", "item", "newName", "query", "context"};
    json::Object params{{"textDocument", json::Object{{"uri", uri_}}},
                        {"position", position(offset)},
                        {"range", range(random_.below(offset + 1), offset + random_.below(text_.size() + 1))},
                        {"item", json::Object{{"uri", uri_}, {"selectionRange", range(offset, offset)}}},
                        {"newName", random_.among(names)},
                        {"query", random_.among(names)},
                        {"context", json::Object{{"includeDeclaration", true}}}};
    if (random_.one_in(10)) {
      const json::Value far = json::Object{{"line", random_.one_in(2) ? INT64_MAX : 0}, {"character", INT64_MAX}};
      const json::Value wrong[] = {
          nullptr, -1, "", json::Array(), json::Object(), far, json::Object{{"start", far}, {"end", position(0)}}};
      params[random_.among(keys)] = random_.among(wrong);
    }
    request(question, std::move(params));
  }

  Random random_;
  std::string uri_;
  std::string text_;
};

void require_answers(llvm::StringRef output, int64_t requests) {
  int64_t answered = 0;
  while (!output.empty()) {
    size_t length = 0;
    require(output.consume_front("Content-Length: ") && !output.consumeInteger(10, length) &&
                output.consume_front("\r\n\r\n"),
            "each message has a header");
    llvm::Expected<json::Value> message = json::parse(output.take_front(length));
    require(message && message->getAsObject() != nullptr, "each message is a JSON object");
    if (message->getAsObject()->getInteger("id") == answered + 1) ++answered;
    output = output.substr(length);
  }
  require(answered >= requests, "each request is answered, in order");
}

}  // namespace

void fuzz_lsp(llvm::StringRef bytes) {
  constexpr int edits = 6;
  static const Place place;
  Editor editor(place, bytes);
  for (int i = 0; i < edits; ++i) editor.type_and_ask();
  editor.request("shutdown", {});
  std::string stream = editor.stream + framed(bytes) + bytes.str();

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(fmemopen(stream.data(), stream.size(), "r"), std::fclose);
  std::error_code error;
  llvm::raw_fd_ostream output(place.sandbox.path("output").string(), error);
  require(input != nullptr && !error, "the streams can be opened");
  require(lsp::serve({}, {.executable = "", .root = place.sandbox.path()}, input.get(), output) == 0,
          "the server ends well");
  require_answers(place.sandbox.read("output"), editor.requests);
}

}  // namespace dz::fuzz
