#include "frontend/emit/splice.h"

#include <algorithm>

#include "frontend/emit/concat.h"

namespace dz::emit {
namespace {

// Appends pieces, opening and closing namespaces as they change.
class Text {
 public:
  explicit Text(const Namespaces& namespaces, size_t capacity = 0) : namespaces_(namespaces) {
    text_.reserve(capacity);
  }

  std::string& at_top() {
    close();
    return text_;
  }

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

  std::string finish() { return std::move(at_top()); }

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

bool goes_with_users(const Graph& graph, const Piece& piece, Purpose purpose) {
  return piece.form == Form::constant || piece.form == Form::glue ||
         (piece.form == Form::inline_ && purpose == Purpose::module) || is_inlined(graph, piece);
}

llvm::StringRef specifiers(const Graph& graph, const Vertex& vertex, Purpose purpose) {
  const Form form = vertex.piece.form;
  if (form == Form::glue) return "DZ_GLUE ";
  if (form == Form::inline_ && goes_with_users(graph, vertex.piece, purpose)) {
    if (vertex.is_recursive) return "inline ";
    return vertex.piece.space == ModuleId::std ? "DZ_HELPER " : "DZ_INLINE ";
  }
  return (form == Form::function || form == Form::entry) && !vertex.piece.has_source ? "DZ_SOURCELESS " : "";
}

// An order that owes nothing to which use came first. The key settles it between a type and its forward declaration.
auto by_name(const Graph& graph) {
  return [&](PieceId id) { return std::tie(graph[id].piece.space, graph[id].piece.name, graph[id].piece.key); };
}

std::string joined(const Graph& graph, llvm::ArrayRef<PieceId> pieces) {
  std::string text;
  for (const PieceId id : pieces) text += graph[id].piece.definition;
  return text;
}

// Roots come first, and keep their order.
std::vector<PieceId> in_order(const Graph& graph, llvm::ArrayRef<PieceId> own) {
  std::vector<PieceId> pieces = own;
  const auto others = std::ranges::partition_point(pieces, [&](PieceId id) { return graph[id].piece.is_root; });
  std::ranges::sort(others, pieces.end(), {}, by_name(graph));
  return pieces;
}

}  // namespace

Splice::Splice(const Graph& graph, llvm::ArrayRef<PieceId> own, ModuleId module, const Methods* all_methods)
    : graph_(graph), module_(module), all_methods_(all_methods) {
  for (const PieceId id : in_order(graph, own)) {
    need(id);
    if (!is_type(graph[id].piece.form)) llvm::append_range(pending_, graph.uses(id));
  }
  while (!pending_.empty()) {
    for (const PieceId id : std::exchange(pending_, {})) need(id);
  }

  // These may stand in any order. One that follows no use keeps the text still when a body changes.
  for (std::vector<PieceId>* list : {&libraries_, &macros_, &forwards_, &prototypes_, &inlined_})
    std::ranges::sort(*list, {}, by_name(graph));
  // Lines after a `#line` would be taken for that source's, so whatever has no source goes first.
  std::ranges::stable_partition(inlined_, [&](PieceId id) { return !graph[id].piece.has_source; });
  for (auto& [type, methods] : methods_)
    std::ranges::sort(methods, {}, [&](PieceId id) { return graph[id].piece.rank; });
}

void Splice::need(PieceId id) {
  if (!needed_.insert(id).second) return;
  const Vertex& vertex = graph_[id];
  if (purpose() == Purpose::module && vertex.piece.is_root && vertex.module() != module_) {
    included_.insert(vertex.module());
    return;
  }
  for (const PieceId use : graph_.declaration_uses(id)) need(use);
  const Form form = vertex.piece.form;
  if (form == Form::includes || form == Form::macro) {
    (form == Form::includes ? libraries_ : macros_).push_back(id);
  } else if (is_type(form)) {
    need_type(id);
  } else if (form == Form::constant) {
    for (const PieceId use : graph_.uses(id)) need(use);
    constants_.push_back(id);
  } else if (goes_with_users(graph_, vertex.piece, purpose())) {
    inlined_.push_back(id);
    llvm::append_range(pending_, graph_.uses(id));
  }
  if (vertex.piece.declaration.empty()) return;
  if (vertex.owner == PieceId::none) {
    (form == Form::forward && vertex.piece.declaration_use_count == 0 ? forwards_ : prototypes_).push_back(id);
  } else if (purpose() == Purpose::unit) {
    methods_[vertex.owner].push_back(id);
  }
}

// After the types that it holds.
void Splice::need_type(PieceId id) {
  for (const PieceId use : graph_.uses(id)) {
    if (is_type(graph_[use].piece.form)) {
      need(use);
    } else if (graph_[use].piece.form != Form::type_entry) {
      pending_.push_back(use);
    }
  }
  (graph_[id].piece.form == Form::enumeration ? enums_ : types_).push_back(id);
  if (purpose() == Purpose::unit) return;
  auto methods = all_methods_->lookup(id);
  std::ranges::sort(methods, {}, [&](PieceId method) { return graph_[method].piece.rank; });
  for (const PieceId method : methods) llvm::append_range(pending_, graph_.declaration_uses(method));
  if (!methods.empty()) methods_[id] = std::move(methods);
}

std::vector<ModuleId> Splice::libraries() const {
  std::vector<ModuleId> libraries;
  libraries.reserve(libraries_.size());
  for (const PieceId id : libraries_) libraries.push_back(graph_[id].piece.space);
  return libraries;
}

std::string Splice::library_includes() const { return joined(graph_, libraries_); }
std::string Splice::macro_functions() const { return joined(graph_, macros_); }

std::string Splice::declarations() const {
  Text text(graph_.emission.namespaces);
  const auto add = [&](PieceId id, llvm::function_ref<void(std::string&)> write) {
    if (purpose() == Purpose::module && !graph_[id].piece.is_root) {
      text.add_guarded(graph_[id].piece, write);
    } else {
      write(text.in(graph_[id].piece.space) += '\n');
    }
  };
  for (const PieceId id : forwards_) text.in(graph_[id].piece.space) += graph_[id].piece.declaration;
  for (const PieceId id : llvm::concat<const PieceId>(enums_, types_)) {
    add(id, [&](std::string& out) {
      if (graph_[id].piece.is_packed) out += "#pragma pack(push, 1)\n";
      out += graph_[id].piece.definition;
      if (const auto methods = methods_.find(id); methods != methods_.end()) {
        if (!out.ends_with("{\n")) out += '\n';
        for (const PieceId method : methods->second) out += graph_[method].piece.declaration;
      }
      if (graph_[id].piece.form == Form::structure) out += "};\n";
      if (graph_[id].piece.is_packed) out += "#pragma pack(pop)\n";
    });
  }
  for (const PieceId id : prototypes_) {
    const Piece& piece = graph_[id].piece;
    append(text.in(piece.space), {id == prototypes_.front() ? "\n" : "", piece.declaration});
  }
  for (const PieceId id : llvm::concat<const PieceId>(constants_, inlined_)) {
    add(id,
        [&](std::string& out) { append_definition(out, graph_[id].piece, specifiers(graph_, graph_[id], purpose())); });
  }
  return text.finish();
}

std::string definitions(const Graph& graph, llvm::ArrayRef<PieceId> own, Purpose purpose) {
  std::vector<PieceId> pieces = in_order(graph, own);
  std::erase_if(pieces, [&](PieceId id) {
    return !has_home(graph[id].piece.form) || goes_with_users(graph, graph[id].piece, purpose);
  });
  std::ranges::stable_partition(pieces, [&](PieceId id) { return !graph[id].piece.has_source; });

  size_t size = 0;
  for (const PieceId id : pieces) size += graph[id].piece.definition.size() + 64;
  Text text(graph.emission.namespaces, size);
  if (llvm::any_of(pieces, [&](PieceId id) { return graph[id].piece.form == Form::entry; })) {
    text.at_top() +=
        "\nDZ_SOURCELESS int main(int argc, char** argv) {\n"
        "    dz::native::start(argc, argv);\n"
        "    return dz::run_program();\n"
        "}\n";
  }
  for (const PieceId id : pieces) {
    append_definition(text.in(graph[id].piece.space) += '\n', graph[id].piece, specifiers(graph, graph[id], purpose));
  }
  return text.finish();
}

}  // namespace dz::emit
