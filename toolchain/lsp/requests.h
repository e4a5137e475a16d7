// The requests that the server answers. Each turns a query of `frontend/ide` into the protocol's terms.
#pragma once

#include "frontend/ide/queries.h"
#include "toolchain/lsp/encoding.h"
#include "toolchain/lsp/workspace.h"

namespace dz::lsp {

// What the editor has said that it understands.
struct Client {
  bool takes_snippets = false;
  bool nests_symbols = false;
  bool watches_files = false;
  bool refreshes_tokens = false;
  bool refreshes_hints = false;
};

struct Request {
  Workspace& workspace;
  const Client& client;
  const json::Object& params;
};

// One about a source of some project.
struct SourceRequest : Request {
  OpenProject& project;
  ide::LiveProgram& live;
  Encoder encoder;
  FileId file;
  Span span;  // the position or the range that it has, or else the whole file

  uint32_t position() const { return span.begin; }
};

using Answer = llvm::Expected<json::Value>;

// Its workspace has caught up.
Answer answer(llvm::StringRef method, const Request& request);
json::Object capabilities();

inline llvm::Error invalid_params(llvm::StringRef wanted) {
  return protocol_error(ErrorCode::invalid_params, ("the parameters need " + wanted).str());
}

// The canonical path of its `textDocument`.
llvm::Expected<std::string> document_of(const json::Object& params);

// navigation.cpp
Answer answer_hover(SourceRequest& request);
Answer answer_definition(SourceRequest& request);
Answer answer_type_definition(SourceRequest& request);
Answer answer_implementation(SourceRequest& request);
Answer answer_references(SourceRequest& request);
Answer answer_highlights(SourceRequest& request);
Answer answer_call_hierarchy(SourceRequest& request);
Answer answer_incoming_calls(SourceRequest& request);
Answer answer_outgoing_calls(SourceRequest& request);
Answer answer_document_symbols(SourceRequest& request);
Answer answer_workspace_symbols(const Request& request);
// Calls `visit` for the request's own project, and then for each other that has what the name refers to.
void for_each_user(SourceRequest& request, llvm::function_ref<void(SourceRequest&)> visit);

// editing.cpp
Answer answer_completion(SourceRequest& request);
Answer answer_signature_help(SourceRequest& request);
Answer answer_prepare_rename(SourceRequest& request);
Answer answer_rename(SourceRequest& request);
Answer answer_code_actions(SourceRequest& request);
Answer answer_formatting(SourceRequest& request);

// views.cpp
Answer answer_semantic_tokens(SourceRequest& request);
Answer answer_inlay_hints(SourceRequest& request);
Answer answer_folding(SourceRequest& request);
Answer answer_generated_cpp(SourceRequest& request);
json::Object token_legend();

// links.cpp
Answer answer_links(const Request& request);

}  // namespace dz::lsp
