#include "frontend/syntax/dump.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

namespace dz::syntax {
namespace {

// A list whose entries each start a line.
struct Lines {
  NodeList entries;
};

// A part that is shown as `label: part`, unless it is absent or empty.
template <class T>
struct Labelled {
  const char* label;
  T part;
};

template <class T>
Labelled<T> labelled(const char* label, T part) {
  return {label, part};
}

bool is_absent(NodeId id) { return id == NodeId::none; }
bool is_absent(NodeList list) { return list.empty(); }

llvm::StringRef word_if(bool condition, llvm::StringRef word) { return condition ? word : ""; }

class TreePrinter {
 public:
  TreePrinter(const Tree& tree, const Sources& sources, llvm::raw_ostream& out)
      : tree_(tree), sources_(sources), out_(out) {}

  void print(NodeId id) {
    if (is_shown_as_written(id)) {
      out_ << sources_.text_of(tree_.span(id));
      return;
    }
    switch (tree_.kind(id)) {
#define DZ_NODE(name)           \
  case NodeKind::name:          \
    out_ << "(" #name;          \
    fields(tree_.as<name>(id)); \
    break;
#include "frontend/syntax/node_kinds.def"
    }
    out_ << ')';
  }

 private:
  bool is_shown_as_written(NodeId id) const {
    switch (tree_.kind(id)) {
      case NodeKind::Path:
        return llvm::all_of(tree_[tree_.as<Path>(id).segments],
                            [](const PathSegment& s) { return s.type_args.empty(); });
      case NodeKind::Array: return sources_.text_of(tree_.span(id)).starts_with("b\"");
      case NodeKind::IntLiteral:
      case NodeKind::FloatLiteral:
      case NodeKind::CharLiteral:
      case NodeKind::StringLiteral:
      case NodeKind::BoolLiteral:
      case NodeKind::NullLiteral:
      case NodeKind::NoneLiteral:
      case NodeKind::SelfValue:
      case NodeKind::DotName:
      case NodeKind::Binding:
      case NodeKind::Intrinsic:
      case NodeKind::TiePath: return true;
      default: return false;
    }
  }

  // ---- Each part is written after a space, or not at all ----

  template <class... Parts>
  void parts(const Parts&... each) {
    (part(each), ...);
  }

  void part(llvm::StringRef word) {
    if (!word.empty()) out_ << ' ' << word;
  }
  void part(Span span) {
    if (span.valid()) part(sources_.text_of(span));
  }
  void part(Ident name) { part(name.span); }
  void part(NodeId id) {
    if (id == NodeId::none) return;
    out_ << ' ';
    print(id);
  }
  template <class T>
  void part(Run<T> list) {
    for (const T& entry : tree_[list]) part(entry);
  }
  template <class T>
  void part(const Labelled<T>& field) {
    if (is_absent(field.part)) return;
    out_ << ' ' << field.label << ':';
    part(field.part);
  }
  void part(Lines lines) {
    indent_ += 2;
    for (const NodeId entry : tree_[lines.entries]) {
      (out_ << '\n').indent(indent_);
      print(entry);
    }
    indent_ -= 2;
  }
  void part(const Attribute& attribute) { part(attribute.span); }
  void part(const PathSegment& segment) {
    part(segment.name);
    if (!segment.type_args.empty()) parts("<", segment.type_args, ">");
  }
  void part(HeaderId id) {
    const Header& header = tree_[id];
    parts(header.attributes, header.visibility_span);
    if (header.name.present()) part(header.name);
    part(header.type_params);
  }
  void part(SignatureId id) {
    const Signature& s = tree_[id];
    parts(s.receiver_span, s.params, labelled(s.is_fallible ? "fallible" : "result", s.result),
          labelled("in", s.result_ties), labelled("kills", s.kills), labelled("sends", s.sends));
  }

  // ---- The parts of each kind of node ----

  template <class T>
  void fields(const T&) {}

  void fields(const Path& n) { parts(n.segments); }
  void fields(const Import& n) { parts(n.path, labelled("as", n.alias), n.names); }
  void fields(const Function& n) {
    parts(word_if(n.is_unsafe, "unsafe"), word_if(n.is_extern, "extern"), word_if(n.is_virtual, "virtual"),
          word_if(n.is_override, "override"), n.header, n.signature, n.body);
  }
  void fields(const Constructor& n) { parts(n.header, n.signature, labelled("base", n.base_call), n.body); }
  void fields(const Struct& n) {
    parts(word_if(n.is_view, "view"), n.header, labelled("base", n.base), Lines{n.members});
  }
  void fields(const Union& n) { parts(n.header, Lines{n.members}); }
  void fields(const Enum& n) { parts(n.header, labelled("type", n.backing_type), Lines{n.variants}); }
  void fields(const Trait& n) { parts(n.header, labelled("bounds", n.supertraits), Lines{n.members}); }
  void fields(const Impl& n) { parts(n.header, n.trait, labelled("for", n.target), Lines{n.members}); }
  void fields(const Const& n) { parts(n.header, labelled("type", n.type), labelled("value", n.value)); }
  void fields(const Static& n) { parts(n.header, labelled("type", n.type), labelled("value", n.value)); }
  void fields(const TypeAlias& n) { parts(n.header, n.value); }
  void fields(const Field& n) {
    parts(word_if(n.owns_value, "own"), n.header, n.type, labelled("default", n.default_value), labelled("tag", n.tag));
  }
  void fields(const UnionVariant& n) { parts(n.name, word_if(n.has_braces, "{}"), n.fields); }
  void fields(const EnumVariant& n) { parts(n.name, n.value); }
  void fields(const AssociatedType& n) {
    parts(word_if(n.is_view, "view"), n.header, labelled("bounds", n.bounds), n.value);
  }
  void fields(const Tie& n) { parts(word_if(n.form == TieForm::keyed, "keyed"), n.name, n.paths); }
  void fields(const Param& n) { parts(n.name, n.type, labelled("in", n.tie), labelled("default", n.default_value)); }
  void fields(const TypeParam& n) {
    parts(word_if(n.form == TypeParamForm::view, "view"), word_if(n.form == TypeParamForm::ref, "ref"), n.header,
          labelled("bounds", n.bounds), labelled("default", n.default_type));
  }
  void fields(const Send& n) { parts(n.source, n.target); }

  void fields(const ReferenceType& n) { parts(word_if(n.is_mutable, "mut"), n.target); }
  void fields(const PointerType& n) { parts(word_if(n.is_owning, "own"), word_if(n.is_mutable, "mut"), n.target); }
  void fields(const ArrayType& n) { parts(n.length, n.element); }
  void fields(const SliceType& n) { parts(n.element); }
  void fields(const ConstType& n) { parts(n.type); }
  void fields(const OptionalType& n) { parts(n.value); }
  void fields(const TupleType& n) { parts(n.elements); }
  void fields(const FunctionType& n) { parts(n.attributes, word_if(n.is_view, "view"), n.signature); }
  void fields(const VariadicType& n) { parts(n.element); }

  void fields(const TuplePattern& n) { parts(n.elements); }
  void fields(const Let& n) { parts(n.pattern, labelled("type", n.type), n.value); }
  void fields(const Assign& n) { parts(n.op_span, n.place, n.value); }
  void fields(const While& n) { parts(n.label, labelled("let", n.binding), n.condition, n.body); }
  void fields(const Loop& n) { parts(n.label, n.body); }
  void fields(const For& n) {
    parts(word_if(n.label != NameId::none, "labelled"), n.binders, labelled("in", n.sequence), n.body);
  }
  void fields(const Return& n) { parts(n.value); }
  void fields(const Break& n) { parts(n.label); }
  void fields(const Continue& n) { parts(n.label); }
  void fields(const Defer& n) { parts(n.statement); }

  void fields(const StructLiteral& n) { parts(n.type, n.entries); }
  void fields(const Named& n) { parts(n.name, n.value); }
  void fields(const Spread& n) { parts(n.value); }
  void fields(const Paren& n) { parts(n.inner); }
  void fields(const Tuple& n) { parts(n.elements); }
  void fields(const Array& n) { parts(n.elements); }
  void fields(const Unary& n) { parts(spelling(n.op), n.operand); }
  void fields(const Borrow& n) { parts(word_if(n.is_mutable, "mut"), n.operand); }
  void fields(const Deref& n) { parts(n.pointer); }
  void fields(const Binary& n) { parts(spelling(n.op), n.left, n.right); }
  void fields(const Range& n) { parts(n.start, n.is_inclusive ? "..=" : "..", n.end); }
  void fields(const Cast& n) { parts(n.operand, n.type); }
  void fields(const Or& n) { parts(n.operand, labelled("error", n.error_binding), n.clause); }
  void fields(const Member& n) { parts(n.object, PathSegment{n.name, n.type_args}); }
  void fields(const TupleIndex& n) { parts(n.object, n.index_span); }
  void fields(const Call& n) { parts(n.callee, n.args); }
  void fields(const Index& n) { parts(n.object, n.index); }
  void fields(const OverloadPick& n) { parts(n.function, n.types); }
  void fields(const Block& n) { parts(word_if(n.is_unsafe, "unsafe"), Lines{n.statements}); }
  void fields(const If& n) {
    parts(labelled("let", n.binding), n.condition, n.then_block, labelled("else", n.otherwise));
  }
  void fields(const Switch& n) { parts(n.subject, Lines{n.cases}, labelled("default", n.default_block)); }
  void fields(const Case& n) { parts(n.labels, n.body); }
  void fields(const PayloadLabel& n) { parts(n.variant, n.binding); }
  void fields(const Closure& n) { parts(n.signature, n.body); }
  void fields(const ErrorCall& n) { parts(n.args); }
  void fields(const TypeQuery& n) { parts(n.query == NameId::sizeof_ ? "sizeof" : "alignof", n.type); }
  void fields(const FormatCall& n) { parts(n.macro, n.args); }
  void fields(const WriteCall& n) { parts(word_if(n.ends_line, "line"), n.target, n.args); }
  void fields(const ThreadCall& n) { parts(n.is_spawn ? "spawn" : "join", n.calls); }

  void fields(const BuildIf& n) {
    parts(n.condition, Lines{n.then}, word_if(!n.otherwise.empty(), "else:"), Lines{n.otherwise});
  }
  void fields(const Macro& n) { parts(n.header, n.tokens); }
  void fields(const MacroCall& n) { parts(n.path, n.tokens); }

  const Tree& tree_;
  const Sources& sources_;
  llvm::raw_ostream& out_;
  unsigned indent_ = 0;
};

}  // namespace

std::string dump(const Tokens& tokens, const Sources& sources) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Token& token : tokens.tokens) {
    const llvm::StringRef kind = describe(token.kind);
    out << llvm::formatv("{0,5}  {1}", sources.file_of(token.span).line(token.span.begin), kind);
    if (!kind.starts_with("`") && token.kind != TokenKind::end_of_file) out << ": " << sources.text_of(token.span);
    out << (token.follows_line_end ? "  (after a line end)\n" : "\n");
  }
  return text;
}

std::string dump(const Tree& tree, const Sources& sources) {
  std::string text;
  llvm::raw_string_ostream out(text);
  TreePrinter printer(tree, sources, out);
  for (const NodeId item : tree[tree.items]) {
    printer.print(item);
    out << '\n';
  }
  return text;
}

}  // namespace dz::syntax
