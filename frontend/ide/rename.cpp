// A rename is tried before it is offered, so it needs no rules of its own about what hides or collides with what.
// Ids do not depend on names, so the names spelt either way must give the same symbols before and after.
#include "frontend/ide/occurrences.h"
#include "frontend/ide/queries.h"
#include "frontend/syntax/lexer.h"

namespace dz::ide {
namespace {

using Kind = Symbol::Kind;

template <class... Args>
llvm::Error refusal(const char* format, const Args&... args) {
  return llvm::createStringError(llvm::formatv(format, args...).str());
}

std::string place_of(const Sources& sources, Span span) {
  const SourceFile& file = sources.file_of(span);
  return llvm::formatv("{0}:{1}", file.paths().shown, file.line(span.begin));
}

llvm::Expected<Occurrence> find_target(const LiveProgram& live, uint32_t position, FileTest is_editable) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name) return refusal("there is no name here that can be renamed");
  const llvm::StringRef text = live.sources().text_of(name->span);
  if (name->symbol.kind == Kind::module) return refusal("`{0}` is a module, whose key is in dazzle.toml", text);
  if (name->symbol.kind == Kind::primitive || !syntax::is_name(text))
    return refusal("`{0}` belongs to the language", text);
  const Span declared =
      name->symbol.is_of_one_body() ? name->declared : declared_span(live, family_of(live.program(), name->symbol));
  const FileId file = declared.valid() ? live.sources().file_id_of(declared) : FileId::none;
  if (file == FileId::none || live.module_of(file) == ModuleId::none)
    return refusal("`{0}` is not declared in Dazzle", text);
  if (!is_editable(file)) {
    return refusal("`{0}` is declared in `{1}`, which is not part of this project", text,
                   live.input().modules[live.module_of(file)].name);
  }
  if (live.sources().text_of(declared) != text) return refusal("`{0}` is made by a macro or by the language", text);
  return *name;
}

// What a rename must leave as it is.
struct Meaning {
  Meaning(const LiveProgram& live, llvm::ArrayRef<llvm::StringRef> words, FileId only_file) {
    const Occurrences found = find_words(live, words, only_file);
    names = found.all;
    errors = found.errors;
    const auto count = [&](const auto& diagnostics) {
      for (const Diagnostic& each : diagnostics) {
        if (each.severity != Severity::error) continue;
        ++errors;
        messages.push_back(each.message);
      }
    };
    count(live.diagnostics());
    for (const FileId file : live.files()) count(live.reading(file).diagnostics);
  }

  std::vector<Occurrence> names;
  size_t errors = 0;
  std::vector<std::string> messages;
};

std::vector<NewText> with_name(const Sources& sources, llvm::ArrayRef<Span> spans, llvm::StringRef name) {
  std::vector<NewText> texts;
  while (!spans.empty()) {
    NewText& text = texts.emplace_back(sources.file_id_of(spans.front()));
    Span rest = whole_of(sources[text.file]);
    for (; !spans.empty() && contains(rest, spans.front()); spans = spans.drop_front()) {
      text.bytes.append(sources.text_of({rest.begin, spans.front().begin})).append(name);
      rest.begin = spans.front().end;
    }
    text.bytes.append(sources.text_of(rest));
  }
  return texts;
}

}  // namespace

llvm::Expected<Span> renamable_at(const LiveProgram& live, uint32_t position, FileTest is_editable) {
  llvm::Expected<Occurrence> target = find_target(live, position, is_editable);
  if (!target) return target.takeError();
  return target->span;
}

llvm::Expected<std::vector<Span>> rename(LiveProgram& live, uint32_t position, llvm::StringRef name,
                                         FileTest is_editable) {
  llvm::Expected<Occurrence> target = find_target(live, position, is_editable);
  if (!target) return target.takeError();
  if (!syntax::is_name(name)) return refusal("`{0}` is not a name", name);
  const Sources& sources = live.sources();
  const std::string old_name = sources.text_of(target->span).str();
  if (name == old_name) return std::vector<Span>();

  const std::array<llvm::StringRef, 2> words = {old_name, name};
  const FileId only_file = target->symbol.is_of_one_file() ? sources.file_id_of(target->span) : FileId::none;
  const Meaning before(live, words, only_file);
  const Symbol family = family_of(live.program(), target->symbol);
  std::vector<Span> spans;
  for (const Occurrence& each : before.names) {
    if (family_of(live.program(), each.symbol) != family || sources.text_of(each.span) != old_name) continue;
    if (!is_editable(sources.file_id_of(each.span))) {
      return refusal("`{0}` is used at {1}, which is not part of this project", old_name, place_of(sources, each.span));
    }
    if (spans.empty() || spans.back() != each.span) spans.push_back(each.span);
  }

  std::optional<Meaning> after;
  {
    const Trial trial(live, with_name(sources, spans, name));
    if (!live.is_declared()) return refusal("the language needs `{0}` under that name", old_name);
    after.emplace(live, words, only_file);
  }
  for (const std::string& message : after->errors > before.errors ? after->messages : std::vector<std::string>()) {
    if (message.find("`" + name.str() + "`") != std::string::npos) return refusal("with that name, {0}", message);
  }
  const auto [old, now] =
      std::ranges::mismatch(before.names, after->names, {}, &Occurrence::symbol, &Occurrence::symbol);
  if (old != before.names.end()) {
    return refusal("with that name, the `{0}` at {1} would mean something else", sources.text_of(old->span),
                   place_of(sources, old->span));
  }
  if (after->errors > before.errors && old_name == "main") return refusal("the program starts at `{0}`", old_name);
  if (after->errors > before.errors || now != after->names.end()) {
    return refusal("renaming `{0}` to `{1}` would collide with another name, or miss a use that a macro makes",
                   old_name, name);
  }
  return spans;
}

}  // namespace dz::ide
