#include "frontend/emit/splice.h"

#include <algorithm>

#include "frontend/emit/concat.h"

namespace dz::emit {
namespace {

using Form = Piece::Form;

// Appends pieces, opening and closing namespaces as they change.
class Text {
 public:
  explicit Text(const Namespaces& namespaces) : namespaces_(namespaces) {}

  std::string& in(ModuleId space) {
    if (space_ != space) {
      close();
      append(text_,
             {"\n", space == ModuleId::none ? "namespace dz {" : llvm::StringRef(namespaces_.modules[space].opening),
              "\n"});
      space_ = space;
    }
    return text_;
  }

  // One piece that several headers may hold.
  void add_guarded(const Piece& piece, llvm::function_ref<void(std::string&)> write) {
    const llvm::StringRef words =
        piece.space == ModuleId::none ? "dz" : llvm::StringRef(namespaces_.modules[piece.space].words);
    const std::string guard = concat({"DZ_DEFINED_", words, "_", piece.name});
    std::string& text = in(piece.space);
    append(text, {"\n#ifndef ", guard, "\n#define ", guard, "\n"});
    write(text);
    text += "#endif\n";
  }

  std::string finish() {
    close();
    return std::move(text_);
  }

 private:
  void close() {
    if (space_)
      append(text_, {*space_ == ModuleId::none ? "}" : llvm::StringRef(namespaces_.modules[*space_].closing), "\n"});
    space_.reset();
  }

  const Namespaces& namespaces_;
  std::optional<ModuleId> space_;
  std::string text_;
};

void append_definition(std::string& text, const Piece& piece, llvm::StringRef specifiers) {
  const llvm::StringRef definition = piece.definition;
  append(text, {definition.take_front(piece.head_offset), specifiers, definition.drop_front(piece.head_offset)});
}

}  // namespace

Splice::Splice(const Graph& graph, llvm::ArrayRef<PieceId> own, ModuleId module)
    : graph_(graph), own_(own), module_(module) {
  for (const PieceId id : own) {
    need(id);
    if (graph[id].piece.form != Form::type) llvm::append_range(pending_, graph[id].uses);
  }
  for (size_t next = 0; next < pending_.size(); ++next)
    need(pending_[next]);  // NOLINT(modernize-loop-convert): it grows

  // These may stand in any order. One that follows no use keeps the text still when a body changes.
  const auto by_name = [&](PieceId id) { return std::tie(graph[id].piece.space, graph[id].piece.name); };
  std::ranges::sort(forwards_, {}, by_name);
  std::ranges::sort(prototypes_, {}, by_name);
  // Lines after a `#line` would be taken for that source's, so whatever has no source goes first.
  std::ranges::sort(inlined_, {},
                    [&](PieceId id) { return std::tuple_cat(std::tie(graph[id].piece.has_source), by_name(id)); });
}

bool Splice::goes_with_users(const Vertex& vertex) const {
  const Form form = vertex.piece.form;
  return form == Form::constant || form == Form::glue ||
         (form == Form::inline_ && (is_readable() || graph_.emission.options.optimized));
}

void Splice::need(PieceId id) {
  if (!needed_.insert(id).second) return;
  const Vertex& vertex = graph_[id];
  if (is_readable() && vertex.is_root && vertex.module != module_) {
    included_.insert(vertex.module);
    return;
  }
  for (const PieceId use : vertex.declaration_uses) need(use);
  switch (vertex.piece.form) {
    case Form::type: need_type(id); return;
    case Form::passthrough: return;
    case Form::constant:
      for (const PieceId use : vertex.uses) need(use);
      constants_.push_back(id);
      return;
    default: break;
  }
  if (goes_with_users(vertex)) {
    inlined_.push_back(id);
    llvm::append_range(pending_, vertex.uses);
  }
  if (vertex.piece.declaration.empty()) return;
  if (vertex.owner == PieceId::none) {
    (vertex.piece.form == Form::forward ? forwards_ : prototypes_).push_back(id);
  } else if (!is_readable()) {
    methods_[vertex.owner].push_back(id);
  }
}

// After the types that it holds.
void Splice::need_type(PieceId id) {
  for (const PieceId use : graph_[id].uses) {
    if (graph_[use].piece.form == Form::type) {
      need(use);
    } else {
      pending_.push_back(use);
    }
  }
  (graph_[id].piece.is_open ? types_ : enums_).push_back(id);
  if (const auto all = graph_.methods.find(id); is_readable() && all != graph_.methods.end()) {
    methods_[id] = all->second;
    for (const PieceId method : all->second) llvm::append_range(pending_, graph_[method].declaration_uses);
  }
}

std::string Splice::specifiers(const Vertex& vertex) const {
  if (vertex.piece.form == Form::glue) return "DZ_GLUE ";
  if (vertex.piece.form == Form::inline_ && goes_with_users(vertex))
    return vertex.is_recursive ? "inline " : "DZ_INLINE ";
  const ItemKind kind = vertex.piece.item.kind;
  const bool is_function = kind != ItemKind::table && kind != ItemKind::static_storage && kind != ItemKind::constant;
  return is_function && !vertex.piece.has_source ? "DZ_SOURCELESS " : "";
}

std::string Splice::declarations() const {
  Text text(graph_.emission.namespaces);
  const auto add = [&](PieceId id, llvm::function_ref<void(std::string&)> write) {
    if (is_readable() && !graph_[id].is_root) {
      text.add_guarded(graph_[id].piece, write);
    } else {
      write(text.in(graph_[id].piece.space) += '\n');
    }
  };
  for (const PieceId id : forwards_) text.in(graph_[id].piece.space) += graph_[id].piece.declaration;
  for (const PieceId id : llvm::concat<const PieceId>(enums_, types_)) {
    add(id, [&](std::string& out) {
      out += graph_[id].piece.definition;
      std::vector<PieceId> methods = methods_.lookup(id);
      std::ranges::sort(methods, {}, [&](PieceId method) { return graph_[method].piece.item.declaration; });
      if (!methods.empty() && !out.ends_with("{\n")) out += '\n';
      for (const PieceId method : methods) out += graph_[method].piece.declaration;
      if (graph_[id].piece.is_open) out += "};\n";
    });
  }
  for (const PieceId id : prototypes_) {
    const Piece& piece = graph_[id].piece;
    append(text.in(piece.space), {id == prototypes_.front() ? "\n" : "", piece.declaration});
  }
  for (const PieceId id : llvm::concat<const PieceId>(constants_, inlined_)) {
    add(id, [&](std::string& out) { append_definition(out, graph_[id].piece, specifiers(graph_[id])); });
  }
  return text.finish();
}

std::string Splice::definitions() const {
  Text text(graph_.emission.namespaces);
  std::string main;
  for (const bool with_source : {false, true}) {
    for (const PieceId id : own_) {
      const Vertex& vertex = graph_[id];
      const bool is_defined_once = vertex.piece.form == Form::once || vertex.piece.form == Form::inline_;
      if (!is_defined_once || goes_with_users(vertex) || vertex.piece.has_source != with_source) continue;
      append_definition(text.in(vertex.piece.space) += '\n', vertex.piece, specifiers(vertex));
      if (vertex.piece.item.kind == ItemKind::entry) {
        main =
            "\nDZ_SOURCELESS int main(int argc, char** argv) {\n    dz::native::start(argc, argv);\n    return "
            "dz::run_program();\n}\n";
      }
    }
  }
  return main + text.finish();
}

}  // namespace dz::emit
