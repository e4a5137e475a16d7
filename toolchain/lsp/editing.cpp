// The requests whose answers change the text.
#include <llvm/ADT/StringExtras.h>

#include "frontend/format/format.h"
#include "toolchain/lsp/categories.h"
#include "toolchain/lsp/requests.h"

namespace dz::lsp {
namespace {

constexpr int snippet_format = 2;
constexpr int deprecated_tag = 1;

json::Object encode_completion(SourceRequest& request, const ide::Completion& item, Span replaced, size_t place) {
  const bool is_snippet = request.client.takes_snippets && !item.snippet.empty();
  const std::string& inserted = is_snippet ? item.snippet : item.text.empty() ? item.label : item.text;
  json::Object encoded{{"label", text(item.label)},
                       {"kind", kinds_of(item.category).completion},
                       {"sortText", llvm::formatv("{0,0+4}", place).str()},
                       {"filterText", text(item.label)},
                       {"textEdit", request.encoder.edit(replaced, inserted)}};
  if (is_snippet) encoded["insertTextFormat"] = snippet_format;
  if (!item.detail.empty()) encoded["detail"] = text(item.detail);
  if (!item.documentation.empty()) encoded["documentation"] = markdown(item.documentation);
  if (item.is_deprecated) encoded["tags"] = json::Array{deprecated_tag};
  if (llvm::StringRef(item.text).ends_with("::" + item.label))
    encoded["labelDetails"] = json::Object{{"description", text(item.text)}};
  return encoded;
}

// `:` is a trigger only for the sake of `::`, and `.` is not one in `..`.
bool is_false_trigger(const SourceRequest& request) {
  const json::Object* context = request.params.getObject("context");
  if (context == nullptr || !context->getString("triggerCharacter")) return false;
  const llvm::StringRef before =
      request.live.sources().text_of({request.live.sources()[request.file].base(), request.position()});
  return before.ends_with("..") || (before.ends_with(":") && !before.ends_with("::"));
}

json::Object encode_signature(const ide::CallSignature& signature) {
  const llvm::StringRef label = signature.label;
  json::Array parameters;
  for (const auto& [begin, end] : signature.parameters) {
    parameters.push_back(
        json::Object{{"label", json::Array{units_in(label.take_front(begin)), units_in(label.take_front(end))}}});
  }
  json::Object encoded{
      {"label", text(label)}, {"parameters", std::move(parameters)}, {"activeParameter", signature.active_parameter}};
  if (!signature.documentation.empty()) encoded["documentation"] = markdown(signature.documentation);
  return encoded;
}

bool wants_quick_fixes(const json::Object& params) {
  const json::Object* context = params.getObject("context");
  const json::Array* only = context == nullptr ? nullptr : context->getArray("only");
  return only == nullptr || llvm::is_contained(*only, json::Value("quickfix"));
}

// One edit for each line that differs, if the lines still pair up, so that the editor keeps its cursor and its marks.
std::vector<TextEdit> edits_towards(const SourceFile& source, llvm::StringRef wanted) {
  llvm::SmallVector<llvm::StringRef> lines;
  wanted.split(lines, '\n');
  const auto old_line = [&](size_t index) { return source.line_text(static_cast<uint32_t>(index) + 1); };
  const auto start_of = [&](size_t index) { return source.line_start(static_cast<uint32_t>(index) + 1); };
  std::vector<TextEdit> edits;
  if (lines.size() == source.line_count()) {
    for (const auto [index, line] : llvm::enumerate(lines)) {
      if (line != old_line(index))
        edits.push_back(
            {{start_of(index), start_of(index) + static_cast<uint32_t>(old_line(index).size())}, line.str()});
    }
    return edits;
  }
  const size_t shorter = std::min<size_t>(lines.size(), source.line_count());
  size_t first = 0;
  while (first + 1 < shorter && lines[first] == old_line(first)) ++first;
  size_t kept = 0;
  while (first + kept + 1 < shorter && lines[lines.size() - 1 - kept] == old_line(source.line_count() - 1 - kept))
    ++kept;
  const size_t last = source.line_count() - 1 - kept;
  const Span changed{start_of(first), start_of(last) + static_cast<uint32_t>(old_line(last).size())};
  return {{changed, llvm::join(llvm::ArrayRef(lines).drop_front(first).drop_back(kept), "\n")}};
}

}  // namespace

Answer answer_completion(SourceRequest& request) {
  if (is_false_trigger(request)) return nullptr;
  const ide::Completions completions = ide::complete(request.live, request.position());
  json::Array items;
  for (const auto [place, item] : llvm::enumerate(completions.items))
    items.push_back(encode_completion(request, item, completions.replaced, place));
  return json::Object{{"isIncomplete", completions.is_cut_short}, {"items", std::move(items)}};
}

Answer answer_signature_help(SourceRequest& request) {
  const ide::SignatureHelp help = ide::signature_help(request.live, request.position());
  if (help.signatures.empty()) return nullptr;
  json::Array signatures;
  for (const ide::CallSignature& signature : help.signatures) signatures.push_back(encode_signature(signature));
  return json::Object{{"signatures", std::move(signatures)},
                      {"activeSignature", help.active},
                      {"activeParameter", help.signatures[help.active].active_parameter}};
}

Answer answer_prepare_rename(SourceRequest& request) {
  llvm::Expected<Span> name = ide::renamable_at(request.live, request.position(),
                                                [&](FileId file) { return request.project.is_editable(file); });
  if (!name) return name.takeError();
  return request.encoder.range(*name);
}

Answer answer_rename(SourceRequest& request) {
  const std::optional<llvm::StringRef> name = request.params.getString("newName");
  if (!name) return invalid_params("a `newName`");
  std::map<std::string, std::map<uint32_t, json::Value>> edits;  // by URI and offset
  std::optional<std::string> refusal;
  for_each_user(request, [&](SourceRequest& user) {
    if (refusal) return;
    llvm::Expected<std::vector<Span>> spans =
        ide::rename(user.live, user.position(), *name, [&](FileId file) { return user.project.is_editable(file); });
    if (!spans) {
      refusal = llvm::toString(spans.takeError());
      return;
    }
    for (const Span span : *spans) {
      edits[user.encoder.uri(span)].try_emplace(span.begin - user.live.sources().file_of(span).base(),
                                                user.encoder.edit(span, *name));
    }
  });
  if (refusal) return llvm::createStringError(*refusal);
  json::Object changes;
  for (auto& [uri, in_file] : edits) {
    json::Array list;
    for (auto& [offset, edit] : in_file) list.push_back(std::move(edit));
    changes[uri] = std::move(list);
  }
  return json::Object{{"changes", std::move(changes)}};
}

// A cursor anywhere on a diagnostic's line counts as on the diagnostic.
Answer answer_code_actions(SourceRequest& request) {
  json::Array actions;
  if (!wants_quick_fixes(request.params)) return actions;
  const SourceFile& source = request.live.sources()[request.file];
  const std::string& path = request.project.path_of(request.file);
  request.project.check(path);
  request.project.for_each_diagnostic(path, [&](const Diagnostic& diagnostic, const Sources& sources) {
    const Span span = diagnostic.primary.span;
    if (&sources != &request.live.sources() || !span.valid() ||
        source.line(span.end) < source.line(request.span.begin) ||
        source.line(span.begin) > source.line(request.span.end)) {
      return;
    }
    for (const Fix& fix : ide::fixes_for(request.live, diagnostic)) {
      std::string title = fix.title;
      title.front() = llvm::toUpper(title.front());
      actions.push_back(json::Object{{"title", text(title)},
                                     {"kind", "quickfix"},
                                     {"diagnostics", json::Array{request.encoder.diagnostic(diagnostic)}},
                                     {"isPreferred", fix.certain},
                                     {"edit", request.encoder.workspace_edit(fix.edits)}});
    }
  });
  return actions;
}

// A file with syntax errors is left alone.
Answer answer_formatting(SourceRequest& request) {
  Diagnostics reported;
  const std::optional<std::string> formatted = format::format(request.live.sources(), request.file, reported);
  if (!formatted) return nullptr;
  json::Array edits;
  for (const TextEdit& edit : edits_towards(request.live.sources()[request.file], *formatted))
    edits.push_back(request.encoder.edit(edit.span, edit.text));
  return edits;
}

}  // namespace dz::lsp
