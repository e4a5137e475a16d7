#include "toolchain/project/dependency_entry.h"

#include "frontend/frontend.h"
#include "toolchain/project/table_reader.h"

namespace dz::tool {
namespace {

// The one field that says where the dependency comes from.
const TomlValue* find_source(const TomlValue& entry, Diagnostics& diagnostics) {
  const TomlValue* source = nullptr;
  for (const TomlValue& field : entry.items) {
    if (!llvm::is_contained({"path", "git", "cpp", "via"}, field.key)) continue;
    if (entry.key == "std") {
      diagnostics.error(Code::ManifestBadValue, field.key_span, "`std` comes with `dz`, so it takes no `{0}`",
                        field.key);
      return nullptr;
    }
    if (source) {
      diagnostics.error(Code::ManifestBadValue, field.key_span, "`{0}` has more than one source", entry.key)
          .also(source->key_span, "the first");
      return nullptr;
    }
    source = &field;
  }
  if (!source && entry.key != "std") {
    diagnostics.error(Code::ManifestMissingKey, entry.key_span, "the dependency `{0}` has no source", entry.key)
        .help("give it one of `path`, `git`, `cpp` and `via`");
  }
  return source;
}

}  // namespace

void require_companion(const TomlValue& entry, llvm::StringRef key, llvm::StringRef source, Diagnostics& diagnostics) {
  const TomlValue* field = entry.find(key);
  if (!field || entry.find(source)) return;
  diagnostics.error(Code::ManifestBadValue, field->key_span, "`{0}` goes only with `{1}`", key, source);
}

std::optional<Pin> read_pin(const TomlValue& entry, Span url, Diagnostics& diagnostics) {
  const TomlValue* version = entry.find("version");
  const TomlValue* rev = entry.find("rev");
  if (!version && !rev) {
    diagnostics.error(Code::ManifestMissingKey, url, "a `git` source needs a `version` or a `rev`");
  } else if (version && rev) {
    diagnostics.error(Code::ManifestBadValue, rev->key_span, "`version` and `rev` exclude each other")
        .also(version->key_span, "");
  } else if (rev && !is_commit_hash(rev->string)) {
    diagnostics.error(Code::ManifestBadValue, rev->span, "`rev` must be a full commit hash, of 40 or 64 hex digits");
  } else {
    return Pin{.is_rev = rev != nullptr, .text = (rev ? rev : version)->string};
  }
  return std::nullopt;
}

Dependency read_dependency(const TomlValue& entry, Diagnostics& diagnostics) {
  Dependency dependency;
  dependency.key = {entry.key, entry.key_span};
  if (!is_name(entry.key)) {
    diagnostics.error(Code::ManifestBadValue, entry.key_span, "`{0}` cannot be a dependency key", entry.key)
        .note("source code writes the key, so it must be an identifier and not a keyword");
  }
  if (!entry.is_inline) {
    diagnostics.error(Code::ManifestBadValue, entry.span, "a dependency must be an inline table")
        .help(llvm::formatv("under `[dependencies]`, write `{0} = {{ {1} }`", entry.key,
                            entry.key == "std" ? "open = true" : "path = \"…\""));
    return dependency;
  }

  const size_t errors_before = diagnostics.error_count();
  TableReader fields(entry, diagnostics);
  for (const llvm::StringRef key : {"path", "git", "cpp", "via", "version", "rev"}) fields.string(key);
  const bool is_well_typed = diagnostics.error_count() == errors_before;
  dependency.open = fields.boolean("open");
  dependency.is_public = fields.boolean("pub");
  dependency.flags = fields.strings("flags").value_or(std::vector<Written>());
  dependency.namespaces = fields.strings("namespaces").value_or(std::vector<Written>());
  fields.report_unknown_keys();
  require_companion(entry, "version", "git", diagnostics);
  require_companion(entry, "rev", "git", diagnostics);
  require_companion(entry, "namespaces", "cpp", diagnostics);

  const TomlValue* source = find_source(entry, diagnostics);
  if (entry.key == "std") dependency.source = Dependency::Source::std;
  if (!source || !is_well_typed) return dependency;
  dependency.location = {source->string, source->span};
  if (source->key == "path") dependency.source = Dependency::Source::path;
  if (source->key == "via") dependency.source = Dependency::Source::via;
  if (source->key == "cpp") dependency.source = Dependency::Source::cpp;
  if (source->key != "git") return dependency;
  if (std::optional<Pin> pin = read_pin(entry, source->span, diagnostics)) {
    dependency.source = Dependency::Source::git;
    dependency.pin = std::move(*pin);
  }
  return dependency;
}

}  // namespace dz::tool
