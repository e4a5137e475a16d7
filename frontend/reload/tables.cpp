// The C++ of a migration's two tables.
#include <llvm/ADT/StringExtras.h>

#include "frontend/emit/concat.h"
#include "frontend/lower/uses.h"
#include "frontend/reload/migration.h"

namespace dz::reload {
namespace {

using emit::append;
using emit::concat;

std::string nested_name(llvm::StringRef name) {
  std::string text = "N";
  for (const llvm::StringRef segment : llvm::split(name, "::")) append(text, {std::to_string(segment.size()), segment});
  return text + "E";
}

class Writer {
 public:
  explicit Writer(bool is_after) : is_after_(is_after) {}

  void add(const Shape& shape) {
    const size_t first = shape.kind == hot::Kind::refused ? shape.refusal : part_count_;
    const std::string& type = of(shape.type);
    append(shapes_,
           {"    {hot::Kind{", std::to_string(llvm::to_underlying(shape.kind)), "}, ",
            shape.is_kept ? "true, " : "false, ", std::to_string(first), ", ", std::to_string(shape.parts.size()), ", ",
            type.empty() ? "0, 0" : concat({"sizeof(", type, "), alignof(", type, ")"}), ", ",
            function("void", "void* to, void* from", shape.hook), ", ", address(shape.address), "},\n"});
    for (const Part& part : shape.parts) {
      append(parts_, {"    {", std::to_string(index_of(part.shape)), "u, ", number(part.offset), ", ",
                      number(part.value), ", ", address(part.address), "},\n"});
    }
    part_count_ += shape.parts.size();
  }

  void add(const Root& root) {
    append(roots_, {"    {", std::to_string(index_of(root.shape)), "u, ", function("void*", "", root.place), "},\n"});
  }

  std::string finish(llvm::StringRef declarations, size_t static_count) const {
    const std::string name = is_after_ ? "dz_hot_after" : "dz_hot_before";
    const auto array = [&](llvm::StringRef type, llvm::StringRef rows) {
      return concat({"extern const hot::", type, " ", name, "_", type, "[] = {\n", rows, "    {},\n};\n"});
    };
    return concat({declarations, "namespace dz {\n", functions_, "extern \"C\" {\n", array("Shape", shapes_),
                   array("Part", parts_), array("Root", roots_), "extern const hot::Tables ", name, " = {", name,
                   "_Shape, ", name, "_Part, ", name, "_Root, ", std::to_string(static_count), "};\n}}\n"});
  }

 private:
  const std::string& of(const Both& both) const { return is_after_ ? both.after : both.before; }
  std::string number(const Both& both) const { return of(both).empty() ? "0" : of(both); }
  std::string address(const Both& both) const { return of(both).empty() ? "nullptr" : "(const void*)" + of(both); }

  std::string function(llvm::StringRef result, llvm::StringRef parameters, const Both& statements) {
    if (of(statements).empty()) return "nullptr";
    const std::string name = "dz_hot_step" + std::to_string(function_count_++);
    append(functions_, {"DZ_SOURCELESS static ", result, " ", name, "(", parameters, ") { ", of(statements), " }\n"});
    return name;
  }

  const bool is_after_;
  std::string functions_;
  std::string shapes_;
  std::string parts_;
  std::string roots_;
  size_t part_count_ = 0;
  size_t function_count_ = 0;
};

}  // namespace

std::string data_symbol(llvm::StringRef name) { return "_Z" + nested_name(name); }
std::string vtable_symbol(llvm::StringRef name) { return "_ZTV" + nested_name(name); }

Side::Side(const emit::Graph& graph)
    : graph(graph),
      program(graph.emission.program),
      speller(graph.emission),
      of_std(program),
      decoder(program, speller.mangler) {
  speller.enter(ModuleId::none, TypeId::none);
}

std::string Side::type(TypeId type) {
  lower::Uses needed(program);
  needed.handle(type);
  llvm::append_range(uses, needed.take());
  return speller.type(type);
}

std::string Side::item(Item item) {
  uses.push_back(item);
  return speller.item(item);
}

// In the Itanium ABI an object points past the two words that start its vtable.
std::string Side::vtable(TypeId type) {
  const std::string symbol = vtable_symbol(llvm::StringRef(this->type(type)).ltrim(':'));
  const std::string name = "dz_hot_vtable" + symbol;
  append(declarations, {"extern const void* const ", name, "[] __asm__(\"", symbol, "\");\n"});
  return "(" + name + " + 2)";
}

std::string Side::offset(TypeId type, llvm::StringRef member) {
  return concat({"__builtin_offsetof(", this->type(type), ", ", member, ")"});
}

std::string write_tables(const Migration& migration, const Side& side, bool is_after) {
  Writer writer(is_after);
  for (const Shape& shape : migration.shapes) writer.add(shape);
  for (const Root& root : migration.statics) writer.add(root);
  for (const auto& [code, root] : migration.states) writer.add(root);
  return writer.finish(side.declarations, migration.statics.size());
}

}  // namespace dz::reload
