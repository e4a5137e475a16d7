// The requests that lead from one place to others.
#include <llvm/ADT/StringExtras.h>

#include "toolchain/lsp/categories.h"
#include "toolchain/lsp/requests.h"

namespace dz::lsp {
namespace {

enum class HighlightKind : uint8_t { read = 2, write = 3 };

// Projects that share a library each find what is in it.
class Places {
 public:
  bool is_new(SourceRequest& request, Span span) {
    const uint32_t offset = span.begin - request.live.sources().file_of(span).base();
    return seen_.emplace(request.encoder.uri(span), offset).second;
  }

 private:
  std::set<std::pair<std::string, uint32_t>> seen_;
};

json::Object header_location(const ide::Destination& destination, const Documents& documents) {
  const std::string path = real_path(destination.header);
  Position position{destination.line - 1, 0};
  if (llvm::ErrorOr<host::FileContent> header = host::read_file(path)) {
    const SourceFile source({}, std::move(header->bytes), 1);
    if (destination.line <= source.line_count()) {
      position.character = units_in(source.line_text(destination.line).take_front(destination.column - 1));
    }
  }
  return json::Object{{"uri", documents.uri_of(path)}, {"range", encode(position, position)}};
}

// The comment that ends on the line above a header's declaration, without its marks.
std::string header_comment(const ide::Destination& destination) {
  llvm::ErrorOr<host::FileContent> header = host::read_file(destination.header);
  if (!header) return "";
  const SourceFile source({}, std::move(header->bytes), 1);
  if (destination.line == 0 || destination.line > source.line_count()) return "";
  std::vector<llvm::StringRef> lines;
  bool is_in_block = false;
  for (uint32_t number = destination.line - 1; number > 0; --number) {
    llvm::StringRef line = source.line_text(number).trim();
    if (line.consume_back("*/")) is_in_block = true;
    const bool opens_block = line.starts_with("/*");
    const bool follows_code = !opens_block && line.contains("/*");
    if (follows_code || (!is_in_block && !line.starts_with("//"))) break;
    if (opens_block) is_in_block = false;
    line = line.ltrim("/*!");
    line.consume_front(" ");
    lines.push_back(line.rtrim());
  }
  if (is_in_block) return "";  // it began after some code, and is about that
  return llvm::StringRef(llvm::join(llvm::reverse(lines), "\n")).trim().str();
}

json::Object location_of(SourceRequest& request, const ide::Destination& destination) {
  return destination.span.valid() ? request.encoder.location(destination.span)
                                  : header_location(destination, request.workspace.around.documents);
}

json::Array locations(SourceRequest& request, llvm::ArrayRef<ide::Destination> destinations) {
  json::Array found;
  for (const ide::Destination& each : destinations) found.push_back(location_of(request, each));
  return found;
}

json::Object encode_heading(Encoder& encoder, const ide::Heading& heading) {
  return json::Object{{"name", text(heading.name)},
                      {"detail", text(heading.detail)},
                      {"kind", kinds_of(heading.category).symbol},
                      {"range", encoder.range(heading.whole)},
                      {"selectionRange", encoder.range(heading.name_span)}};
}

json::Object call_item(Encoder& encoder, const ide::Heading& heading) {
  json::Object item = encode_heading(encoder, heading);
  item["uri"] = encoder.uri(heading.name_span);
  return item;
}

json::Object encode_calls(Encoder& encoder, llvm::StringRef key, const ide::Calls& calls) {
  json::Array ranges;
  for (const Span name : calls.names) ranges.push_back(encoder.range(name));
  return json::Object{{key, call_item(encoder, calls.other)}, {"fromRanges", std::move(ranges)}};
}

json::Array nested_symbols(Encoder& encoder, llvm::ArrayRef<ide::Heading> headings) {
  json::Array symbols;
  for (const ide::Heading& heading : headings) {
    json::Object symbol = encode_heading(encoder, heading);
    symbol["children"] = nested_symbols(encoder, heading.members);
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

json::Object flat_symbol(Encoder& encoder, const ide::Heading& heading, Span span, llvm::StringRef container) {
  return json::Object{{"name", text(heading.name)},
                      {"kind", kinds_of(heading.category).symbol},
                      {"location", encoder.location(span)},
                      {"containerName", text(container)}};
}

void add_flat_symbols(Encoder& encoder, llvm::ArrayRef<ide::Heading> headings, llvm::StringRef container,
                      json::Array& symbols) {
  for (const ide::Heading& heading : headings) {
    symbols.push_back(flat_symbol(encoder, heading, heading.whole, container));
    add_flat_symbols(encoder, heading.members, heading.name, symbols);
  }
}

}  // namespace

void for_each_user(SourceRequest& request, llvm::function_ref<void(SourceRequest&)> visit) {
  visit(request);
  const Span origin = ide::origin_of(request.live, request.position());
  const FileId declaring = origin.valid() ? request.live.sources().file_id_of(origin) : FileId::none;
  if (declaring == FileId::none || request.live.module_of(declaring) == ModuleId::std) return;
  const std::string& path = request.project.path_of(declaring);
  for (OpenProject* user : request.workspace.users_of(path)) {
    if (user == &request.project) continue;
    const Sources& sources = user->live().sources();
    const FileId file = user->source_at(path);
    if (sources[file].text() != request.live.sources()[declaring].text()) continue;  // it was written a moment ago
    const uint32_t position = sources[file].base() + (origin.begin - request.live.sources()[declaring].base());
    SourceRequest other{static_cast<const Request&>(request),
                        *user,
                        user->live(),
                        Encoder(sources, request.workspace.around.documents),
                        file,
                        {position, position}};
    visit(other);
  }
}

Answer answer_hover(SourceRequest& request) {
  std::optional<ide::Hover> hover = ide::hover(request.live, request.position());
  if (!hover) return nullptr;
  const std::vector<ide::Destination> declared = ide::definitions(request.live, request.position());
  if (!declared.empty() && !declared.front().header.empty()) {
    if (const std::string comment = header_comment(declared.front()); !comment.empty())
      hover->markdown += "\n\n" + comment;
  }
  return json::Object{{"contents", markdown(hover->markdown)}, {"range", request.encoder.range(hover->span)}};
}

Answer answer_definition(SourceRequest& request) {
  return locations(request, ide::definitions(request.live, request.position()));
}

Answer answer_type_definition(SourceRequest& request) {
  return locations(request, ide::type_definitions(request.live, request.position()));
}

Answer answer_implementation(SourceRequest& request) {
  json::Array found;
  Places places;
  for_each_user(request, [&](SourceRequest& user) {
    for (const ide::Destination& each : ide::implementations(user.live, user.position())) {
      if (each.span.valid() ? places.is_new(user, each.span) : &user == &request)
        found.push_back(location_of(user, each));
    }
  });
  return found;
}

Answer answer_references(SourceRequest& request) {
  const json::Object* context = request.params.getObject("context");
  const bool with_declarations = context == nullptr || context->getBoolean("includeDeclaration").value_or(true);
  json::Array found;
  Places places;
  for_each_user(request, [&](SourceRequest& user) {
    for (const ide::Reference& each : ide::references(user.live, user.position())) {
      if ((with_declarations || !each.is_declaration) && places.is_new(user, each.span))
        found.push_back(user.encoder.location(each.span));
    }
  });
  return found;
}

Answer answer_highlights(SourceRequest& request) {
  json::Array found;
  for (const ide::Reference& each : ide::references(request.live, request.position(), /*only_in_its_file=*/true)) {
    const HighlightKind kind = each.is_declaration || each.is_assigned ? HighlightKind::write : HighlightKind::read;
    found.push_back(json::Object{{"range", request.encoder.range(each.span)}, {"kind", static_cast<int>(kind)}});
  }
  return found;
}

Answer answer_call_hierarchy(SourceRequest& request) {
  const std::optional<ide::Heading> function = ide::callable_at(request.live, request.position());
  if (!function) return nullptr;
  return json::Array{call_item(request.encoder, *function)};
}

// In another project a method is known only by what it implements, so that must be the very one.
Answer answer_incoming_calls(SourceRequest& request) {
  json::Array found;
  Places places;
  const bool is_origin = ide::origin_of(request.live, request.position()).begin == request.position();
  for_each_user(request, [&](SourceRequest& user) {
    if (&user != &request && !is_origin) return;
    for (const ide::Calls& calls : ide::incoming_calls(user.live, user.position())) {
      if (places.is_new(user, calls.names.front())) found.push_back(encode_calls(user.encoder, "from", calls));
    }
  });
  return found;
}

Answer answer_outgoing_calls(SourceRequest& request) {
  json::Array found;
  for (const ide::Calls& calls : ide::outgoing_calls(request.live, request.position())) {
    found.push_back(encode_calls(request.encoder, "to", calls));
  }
  return found;
}

Answer answer_document_symbols(SourceRequest& request) {
  const std::vector<ide::Heading> headings = ide::outline(request.live, request.file);
  if (request.client.nests_symbols) return nested_symbols(request.encoder, headings);
  json::Array symbols;
  add_flat_symbols(request.encoder, headings, "", symbols);
  return symbols;
}

Answer answer_workspace_symbols(const Request& request) {
  constexpr size_t most_from_each = 256;
  const std::optional<llvm::StringRef> query = request.params.getString("query");
  if (!query) return invalid_params("a `query`");
  json::Array symbols;
  for (OpenProject* project : request.workspace.all()) {
    const Sources& sources = project->live().sources();
    Encoder encoder(sources, request.workspace.around.documents);
    for (const ide::Heading& heading : ide::search_symbols(project->live(), *query, most_from_each)) {
      const bool is_its_own =
          request.workspace.owner_of(project->path_of(sources.file_id_of(heading.name_span))) == project;
      if (is_its_own) symbols.push_back(flat_symbol(encoder, heading, heading.name_span, heading.detail));
    }
  }
  return symbols;
}

}  // namespace dz::lsp
