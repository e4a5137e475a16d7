#include "toolchain/lsp/requests.h"

namespace dz::lsp {
namespace {

// Which of its parameters say where in a source a request is.
enum class At : uint8_t { file, position, range, item };

struct SourceMethod {
  llvm::StringRef name;
  At at;
  Answer (*answer)(SourceRequest&);
};

constexpr SourceMethod source_methods[] = {
    {"textDocument/hover", At::position, answer_hover},
    {"textDocument/definition", At::position, answer_definition},
    {"textDocument/declaration", At::position, answer_definition},
    {"textDocument/typeDefinition", At::position, answer_type_definition},
    {"textDocument/implementation", At::position, answer_implementation},
    {"textDocument/references", At::position, answer_references},
    {"textDocument/documentHighlight", At::position, answer_highlights},
    {"textDocument/prepareCallHierarchy", At::position, answer_call_hierarchy},
    {"callHierarchy/incomingCalls", At::item, answer_incoming_calls},
    {"callHierarchy/outgoingCalls", At::item, answer_outgoing_calls},
    {"textDocument/documentSymbol", At::file, answer_document_symbols},
    {"textDocument/completion", At::position, answer_completion},
    {"textDocument/signatureHelp", At::position, answer_signature_help},
    {"textDocument/prepareRename", At::position, answer_prepare_rename},
    {"textDocument/rename", At::position, answer_rename},
    {"textDocument/codeAction", At::range, answer_code_actions},
    {"textDocument/formatting", At::file, answer_formatting},
    {"textDocument/semanticTokens/full", At::file, answer_semantic_tokens},
    {"textDocument/semanticTokens/range", At::range, answer_semantic_tokens},
    {"textDocument/inlayHint", At::range, answer_inlay_hints},
    {"textDocument/foldingRange", At::file, answer_folding},
    {"dazzle/generatedCpp", At::position, answer_generated_cpp},
};

llvm::Expected<std::string> path_in(const json::Object& params, llvm::StringRef key) {
  const json::Object* holder = params.getObject(key);
  const std::optional<llvm::StringRef> uri = holder == nullptr ? std::nullopt : holder->getString("uri");
  if (!uri) return invalid_params(("`" + key + "` with a `uri`").str());
  return path_of(*uri);
}

llvm::Expected<std::pair<Position, Position>> place_in(const json::Object& params, At at) {
  if (at == At::file) return std::pair(Position(), Position{UINT32_MAX, 0});
  if (at == At::position) {
    if (const std::optional<Position> position = decode_position(params.get("position")))
      return std::pair(*position, *position);
    return invalid_params("a `position`");
  }
  const auto range =
      decode_range(at == At::item ? params.getObject("item")->get("selectionRange") : params.get("range"));
  if (range) return *range;
  return invalid_params(at == At::item ? "an `item` with a `selectionRange`" : "a `range`");
}

Answer answer_in_source(const SourceMethod& method, const Request& request) {
  llvm::Expected<std::string> path = path_in(request.params, method.at == At::item ? "item" : "textDocument");
  if (!path) return path.takeError();
  llvm::Expected<std::pair<Position, Position>> place = place_in(request.params, method.at);
  if (!place) return place.takeError();
  OpenProject* project = request.workspace.owner_of(*path);
  const FileId file = project == nullptr ? FileId::none : project->source_at(*path);
  if (file == FileId::none) return nullptr;

  ide::LiveProgram& live = project->live();
  SourceRequest inner{request, *project, live, Encoder(live.sources(), request.workspace.around.documents), file, {}};
  const uint32_t begin = inner.encoder.offset(file, place->first);
  inner.span = {begin, std::max(begin, inner.encoder.offset(file, place->second))};
  return method.answer(inner);
}

}  // namespace

llvm::Expected<std::string> document_of(const json::Object& params) { return path_in(params, "textDocument"); }

Answer answer(llvm::StringRef method, const Request& request) {
  if (method == "workspace/symbol") return answer_workspace_symbols(request);
  if (method == "textDocument/documentLink") return answer_links(request);
  const auto* const found = std::ranges::find(source_methods, method, &SourceMethod::name);
  if (found != std::end(source_methods)) return answer_in_source(*found, request);
  return protocol_error(ErrorCode::method_not_found, ("there is no method `" + method + "`").str());
}

json::Object capabilities() {
  constexpr int incremental = 2;
  json::Object all;
  for (const char* feature : {"hoverProvider", "definitionProvider", "declarationProvider", "typeDefinitionProvider",
                              "implementationProvider", "referencesProvider", "documentHighlightProvider",
                              "callHierarchyProvider", "documentSymbolProvider", "workspaceSymbolProvider",
                              "documentFormattingProvider", "inlayHintProvider", "foldingRangeProvider"}) {
    all[feature] = true;
  }
  all["positionEncoding"] = "utf-16";
  all["textDocumentSync"] =
      json::Object{{"openClose", true}, {"change", incremental}, {"save", json::Object{{"includeText", false}}}};
  all["completionProvider"] = json::Object{{"triggerCharacters", json::Array{".", ":", "#"}}};
  all["signatureHelpProvider"] = json::Object{{"triggerCharacters", json::Array{"(", ","}}};
  all["renameProvider"] = json::Object{{"prepareProvider", true}};
  all["codeActionProvider"] = json::Object{{"codeActionKinds", json::Array{"quickfix"}}};
  all["documentLinkProvider"] = json::Object{{"resolveProvider", false}};
  all["semanticTokensProvider"] = json::Object{{"legend", token_legend()}, {"full", true}, {"range", true}};
  all["workspace"] =
      json::Object{{"workspaceFolders", json::Object{{"supported", true}, {"changeNotifications", true}}}};
  return all;
}

}  // namespace dz::lsp
