// The code visits each field in order. Arrays, slices, tuples and optionals implement no trait, so it takes those apart
// by their written types, and calls the trait for anything else.
#include "frontend/expand/derived_code.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/syntax/lexer.h"

namespace dz::expand {
namespace {

using namespace syntax;

// Code is given with a space between each two tokens. `\n` ends a line, and `$name` is a name of the program's.
class CodeWriter {
 public:
  CodeWriter(TokenWriter& out, Names& names, MarkId mark, Span span)
      : span(span), out_(out), names_(names), mark_(mark) {}

  void code(const llvm::Twine& text) {
    llvm::SmallString<128> storage;
    for (const llvm::StringRef word : llvm::split(text.toStringRef(storage), ' ')) add_word(word);
  }

  // `f.write_str("text")`, for text that needs no escape.
  void write_text(const llvm::Twine& text) {
    code("f . write_str (");
    string(text.str());
    code(") \n");
  }

  void string(const std::string& text) {
    const llvm::StringRef spelling = names_[names_.intern('"' + text + '"')];
    out_.add_made(TokenKind::literal, 0, spelling, span, mark_, StringLiteral{names_.intern(text)});
  }

  Span span;

 private:
  void add_word(llvm::StringRef word) {
    if (word == "\n") {
      out_.break_line();
      return;
    }
    const bool is_users = word.consume_front("$");
    const TokenKind kind = is_users ? TokenKind::name : kind_of_spelling(word);
    if (kind != TokenKind::name) {
      out_.add_made(kind, 0, describe(kind).trim('`'), span, mark_);
      return;
    }
    const NameId name = names_.intern(word);
    if (uint64_t number = 0; !word.getAsInteger(10, number)) {
      out_.add_made(TokenKind::literal, 0, names_[name], span, mark_, IntLiteral{number});
    } else {
      out_.add_made(kind, index_of(name), names_[name], span, is_users ? MarkId::none : mark_);
    }
  }

  TokenWriter& out_;
  Names& names_;
  MarkId mark_;
};

// A value of `self`, and for a comparison the same value of the other side.
struct Places {
  std::string left;
  std::string right;

  Places operator+(const std::string& step) const { return {left + step, right + step}; }
};

class ImplWriter {
 public:
  ImplWriter(const Deriving& deriving, DerivedTrait asked, Names& names, TokenWriter& out)
      : in_(deriving),
        tree_(deriving.tree),
        header_(tree_[header_of(tree_, deriving.type.node)]),
        asked_(asked),
        names_(names),
        tokens_(out),
        out_(out, names, deriving.mark, asked.written.span) {}

  void run() {
    static constexpr std::array signatures{"eq ( & self , rhs : & Self ) -> bool",
                                           "cmp ( & self , rhs : & Self ) -> Ordering", "hash ( & self ) -> u64",
                                           "format ( & self , f : & mut Formatter )"};
    static constexpr std::array endings{"return true \n", "return Ordering :: Equal \n", "return hash \n", "\n"};
    write_head();
    out_.code(llvm::Twine("{ \n fn ") + signatures[static_cast<size_t>(asked_.trait)] + " { \n");
    if (!in_.skips_bodies || !header_.type_params.empty() || in_.type.enclosing_block != NodeId::none) {
      if (is(Derivable::hash)) out_.code("let mut hash : u64 = 0 \n");
      write_body();
      out_.code(endings[static_cast<size_t>(asked_.trait)]);
    }
    out_.code("} \n } \n");
  }

 private:
  bool is(Derivable trait) const { return asked_.trait == trait; }
  bool compares() const { return is(Derivable::eq) || is(Derivable::ord); }
  std::string users(NameId name) const { return ("$" + names_[name]).str(); }
  std::string new_local(const char* stem) { return stem + std::to_string(++locals_); }
  Places new_places() { return {new_local("a"), compares() ? "b" + std::to_string(locals_) : ""}; }
  void text(const llvm::Twine& text) {
    if (is(Derivable::format)) out_.write_text(text);
  }
  // Ends a comparison of two values that differ.
  std::string differ(bool is_less) const {
    return is(Derivable::eq) ? "return false" : is_less ? "return Ordering :: Less" : "return Ordering :: Greater";
  }

  // Every type parameter must have the trait. The `impl` may assume the type's own bounds.
  void write_head() {
    const std::string trait = names_[asked_.written.id].str();
    llvm::SmallVector<std::string, 2> parameters;
    llvm::SmallVector<std::string, 2> arguments;
    for (const NodeId node : tree_[header_.type_params]) {
      const auto parameter = tree_.as<TypeParam>(node);
      const std::string& name = arguments.emplace_back(users(tree_[parameter.header].name.id));
      const char* const form = parameter.form == TypeParamForm::view ? "view " : "";
      parameters.push_back(parameter.form == TypeParamForm::ref ? "ref " + name
                                                                : (llvm::Twine(form) + name + " : " + trait).str());
    }
    const auto angled = [](llvm::ArrayRef<std::string> list) {
      return list.empty() ? "" : " < " + llvm::join(list, " , ") + " >";
    };
    out_.code("impl" + angled(parameters) + " " + trait + " for " + users(header_.name.id) + angled(arguments));
  }

  void write_body() {
    const llvm::SmallVector<NodeId, 16> members = in_.splices.entries_of(tree_, members_of(tree_, in_.type.node));
    if (const auto type = tree_.try_as<Struct>(in_.type.node)) {
      write_fields(header_.name, type->base, members, {"self", "rhs"});
    } else if (tree_.is<Union>(in_.type.node)) {
      write_union(members);
    } else {
      write_enum(members);
    }
  }

  // Two variants may share a value, which a `switch` would refuse.
  void write_enum(llvm::ArrayRef<NodeId> variants) {
    for (const NodeId variant : variants) {
      const NameId name = tree_.as<EnumVariant>(variant).name.id;
      out_.code("if self == . " + users(name) + " { \n");
      text(names_[name]);
      out_.code("return \n } \n");
    }
  }

  void write_union(llvm::ArrayRef<NodeId> members) {
    if (!is(Derivable::format)) call_trait({"self . kind ( )", "rhs . kind ( )"});
    out_.code("switch self { \n");
    for (const NodeId member : members) {
      const auto variant = tree_.try_as<UnionVariant>(member);
      if (!variant) continue;
      const std::string label = "case . " + users(variant->name.id);
      if (variant->has_braces && variant->fields.empty()) {
        out_.code(label + " { \n");
        text(names_[variant->name.id]);
      } else {
        write_payload(*variant, label);
      }
      out_.code("} \n");
    }
    out_.code("} \n");
  }

  void write_payload(UnionVariant variant, const std::string& label) {
    const Places payload = new_places();
    out_.code(label + " ( & " + payload.left + " ) { \n");
    if (compares()) out_.code("switch rhs { \n " + label + " ( & " + payload.right + " ) { \n");
    if (variant.has_braces) {
      write_fields(variant.name, NodeId::none, tree_[variant.fields], payload);
    } else {
      write_part(variant.name.span, variant.name.span, [&] { call_trait(payload); });
    }
    if (compares()) out_.code("} \n default { } \n } \n");
  }

  // Formatted as `Name { Base { … }, first: 1, second: 2 }`, or as `Name` if there is nothing to show.
  void write_fields(Ident name, NodeId base, llvm::ArrayRef<NodeId> members, const Places& whole) {
    std::string before = names_[name.id].str() + " { ";
    if (base != NodeId::none) {
      text(std::exchange(before, ", "));
      write_part(tree_.span(base), tree_.span(base), [&] { write_base(); });
    }
    for (const NodeId member : members) {
      const auto field = tree_.try_as<Field>(member);
      if (!field) continue;
      const Ident called = tree_[field->header].name;
      text(std::exchange(before, ", ") + names_[called.id] + ": ");
      const Span shown{called.span.begin, std::max(called.span.end, tree_.span(field->type).end)};
      write_part(called.span, shown, [&] { write_value(field->type, aligned(whole + (" . " + users(called.id)))); });
    }
    text(before == ", " ? " }" : names_[name.id]);
  }

  // The code for one part gets a span of its own, by which its errors are recognised.
  void write_part(Span name, Span shown, llvm::function_ref<void()> write) {
    const Span asked = asked_.written.span;
    if (name.end > asked.end) {
      out_.span = asked.to(name);
      tree_.expansions.derived_parts.push_back({out_.span, shown, asked_.written.id, header_.name.id});
    }
    write();
    out_.span = asked;
  }

  // No reference may be taken to a field of a packed struct, so it is copied.
  Places aligned(const Places& field) {
    const auto is_packed = [](const Attribute& attribute) { return attribute.name.id == NameId::packed; };
    if (llvm::none_of(tree_[header_.attributes], is_packed)) return field;
    const Places copy = new_places();
    out_.code("let " + copy.left + " = " + field.left + " \n");
    if (compares()) out_.code("let " + copy.right + " = " + field.right + " \n");
    return copy;
  }

  // The tokens from the last `:` of the struct's head to its body.
  TokenRange base_tokens() const {
    TokenRange base{0, in_.type.tokens.first};
    for (; in_.tokens.tokens[base.end].kind != TokenKind::open_brace; ++base.end) {
      const Token& token = in_.tokens.tokens[base.end];
      if (token.kind == TokenKind::colon) base.first = base.end + 1;
      if (opening_brackets.contains(token.kind)) base.end = token.value;
    }
    return base;
  }

  void write_base() {
    const Tokens type = TokenWriter::copy(in_.tokens, base_tokens(), in_.file);
    const auto bind = [&](const std::string& local, const char* whole) {
      out_.code("let " + local + " : &");
      tokens_.add_captured(type, {0, static_cast<uint32_t>(type.tokens.size() - 1)});
      out_.code(llvm::Twine("= ") + whole + " \n");
    };
    const Places base = new_places();
    bind(base.left, "self");
    if (compares()) bind(base.right, "rhs");
    call_trait(base);
  }

  // ---- One value, by its written type ----

  void write_value(NodeId type, const Places& value) {
    switch (tree_.kind(type)) {
      case NodeKind::ConstType: write_value(tree_.as<ConstType>(type).type, value); break;
      case NodeKind::ReferenceType: write_value(tree_.as<ReferenceType>(type).target, value); break;
      case NodeKind::ArrayType: write_sequence(tree_.as<ArrayType>(type).element, value, false); break;
      case NodeKind::SliceType: write_sequence(tree_.as<SliceType>(type).element, value, true); break;
      case NodeKind::TupleType: write_tuple(tree_.as<TupleType>(type), value); break;
      case NodeKind::OptionalType: write_optional(tree_.as<OptionalType>(type).value, value); break;
      case NodeKind::PointerType: write_pointer(value); break;
      default: write_named(tree_.expansions.plain(sole_name(tree_, type).id), value);
    }
  }

  void call_trait(const Places& value) {
    const std::string both = "( & " + value.left + " , & " + value.right + " )";
    switch (asked_.trait) {
      case Derivable::eq: out_.code("if ! Eq :: eq " + both + " { return false } \n"); break;
      case Derivable::ord: {
        const std::string order = new_local("order");
        out_.code("let " + order + " = Ord :: cmp " + both + " \n if " + order + " != Ordering :: Equal { return " +
                  order + " } \n");
        break;
      }
      case Derivable::hash: mix("Hash :: hash ( & " + value.left + " )"); break;
      case Derivable::format: out_.code("Format :: format ( & " + value.left + " , f ) \n"); break;
    }
  }

  void mix(const std::string& number) { out_.code("hash = hash_combine ( hash , " + number + " ) \n"); }

  void compare_by_operators(const Places& value) {
    if (is(Derivable::ord)) out_.code("if " + value.left + " < " + value.right + " { " + differ(true) + " } \n");
    out_.code("if " + value.left + " != " + value.right + " { " + differ(false) + " } \n");
  }

  // `bool` and text have an order, though not the trait.
  void write_named(NameId name, const Places& value) {
    if (is(Derivable::ord) && name == NameId::bool_) {
      call_trait({"( " + value.left + " as u8 )", "( " + value.right + " as u8 )"});
    } else if (compares() && name == NameId::str) {
      compare_by_operators(value);
    } else {
      call_trait(value);
    }
  }

  // By its address.
  void write_pointer(const Places& value) {
    if (compares()) compare_by_operators(value);
    if (is(Derivable::hash)) mix(value.left + " as usize as u64");
    if (!is(Derivable::format)) return;
    out_.code("write ! ( f ,");
    out_.string("{:p}");
    out_.code(", " + value.left + " ) \n");
  }

  void write_tuple(TupleType tuple, const Places& value) {
    for (const auto [index, element] : llvm::enumerate(tree_[tuple.elements])) {
      text(index == 0 ? "(" : ", ");
      write_value(element, value + (" . " + std::to_string(index)));
    }
    text(")");
  }

  // A sequence that is the start of a longer one comes first.
  void write_sequence(NodeId element, const Places& value, bool varies) {
    const std::string index = new_local("i");
    const Places length = value + " . len";
    if (varies && is(Derivable::eq)) compare_by_operators(length);
    if (varies && is(Derivable::hash)) mix(length.left + " as u64");
    text("[");
    out_.code("for " + index + " in 0 .. " + length.left + " { \n");
    if (varies && is(Derivable::ord)) out_.code("if " + index + " == " + length.right + " { break } \n");
    if (is(Derivable::format)) {
      out_.code("if " + index + " != 0 { \n");
      text(", ");
      out_.code("} \n");
    }
    write_value(element, value + (" [ " + index + " ]"));
    out_.code("} \n");
    text("]");
    if (varies && is(Derivable::ord)) compare_by_operators(length);
  }

  // `none` comes first.
  void write_optional(NodeId held, const Places& value) {
    const Places inside = new_places();
    out_.code("if let & " + inside.left + " = " + value.left + " { \n");
    if (compares()) out_.code("if let & " + inside.right + " = " + value.right + " { \n");
    if (is(Derivable::hash)) mix("1");
    write_value(held, inside);
    if (compares()) out_.code("} else { " + differ(false) + " } \n");
    out_.code("} else { \n");
    if (compares()) out_.code("if " + value.right + " != none { " + differ(true) + " } \n");
    if (is(Derivable::hash)) mix("0");
    text("none");
    out_.code("} \n");
  }

  const Deriving& in_;
  Tree& tree_;
  Header header_;
  DerivedTrait asked_;
  Names& names_;
  TokenWriter& tokens_;
  CodeWriter out_;
  uint32_t locals_ = 0;
};

}  // namespace

void write_impl(const Deriving& deriving, DerivedTrait asked, Names& names, TokenWriter& out) {
  ImplWriter(deriving, asked, names, out).run();
}

}  // namespace dz::expand
