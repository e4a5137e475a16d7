// The interface for binding generators, in the form that docs/api-reference.md describes.
#include <llvm/Support/JSON.h>

#include "toolchain/reference/reference.h"

namespace dz::tool {
namespace {

// Rises when a key is removed or changes its meaning.
constexpr int format_version = 1;

// What is empty is left out.
class JsonWriter {
 public:
  JsonWriter(const ide::Interface& interface, llvm::raw_ostream& out) : interface_(interface), json_(out, 1) {}

  void write() {
    const size_t skipped = interface_.modules.size() == 1 ? 0 : 1;
    json_.object([&] {
      json_.attribute("format_version", format_version);
      list("modules", llvm::drop_begin(interface_.modules, skipped));
      json_.attributeArray("types", [&] {
        for (const ide::Type& type : interface_.types) write(type);
      });
    });
  }

 private:
  void text(llvm::StringRef key, llvm::StringRef value) {
    if (!value.empty()) json_.attribute(key, llvm::json::fixUTF8(value));
  }

  template <class Range>
  void list(llvm::StringRef key, const Range& values) {
    if (values.begin() == values.end()) return;
    json_.attributeArray(key, [&] {
      for (const auto& value : values) write(value);
    });
  }

  void write(llvm::StringRef value) { json_.value(value); }

  void write(const ide::Item::Flow& flow) {
    json_.value(llvm::json::Object{{"source", flow.source}, {"target", flow.target}});
  }

  void write(ide::TypeIndex type) {
    json_.value(llvm::json::Object{{"id", index_of(type)}, {"text", interface_.types[type].spelling.text}});
  }

  void write(const ide::Type& type) {
    json_.object([&] {
      text("kind", type.kind);
      text("text", type.spelling.text);
      if (type.declaration.present()) text("module", interface_.modules[type.declaration.module].name);
      text("name", type.declaration.name);
      list("modifiers", type.modifiers);
      if (type.kind == "array") json_.attribute("length", type.length);
      list("arguments", type.arguments);
    });
  }

  void write(const ide::Item& item) {
    json_.object([&] {
      text("kind", kind_name(item.kind));
      text("name", item.name);
      text("signature", item.signature.text);
      text("documentation", item.documentation);
      if (item.line != 0) {
        text("file", item.file);
        json_.attribute("line", item.line);
      }
      list("attributes", item.attributes);
      list("modifiers", item.modifiers);
      list("type_parameters", item.type_parameters);
      list("parameters", item.parameters);
      if (item.type != ide::TypeIndex::none) {
        json_.attributeBegin("type");
        write(item.type);
        json_.attributeEnd();
      }
      list("traits", item.traits);
      text("value", item.value);
      text("number", item.number);
      list("in", item.places);
      list("kills", item.kills);
      list("sends", item.sends);
      list("members", item.members);
    });
  }

  void write(const ide::Module& module) {
    json_.object([&] {
      text("name", module.name);
      json_.attributeArray("items", [&] {
        for (const ide::Item& item : module.items) write(item);
      });
    });
  }

  const ide::Interface& interface_;
  llvm::json::OStream json_;
};

}  // namespace

std::string render_reference_json(const ide::Interface& interface) {
  std::string text;
  llvm::raw_string_ostream out(text);
  JsonWriter(interface, out).write();
  return text + "\n";
}

}  // namespace dz::tool
