#include "frontend/ide/signatures.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::ide {
namespace {

using Kind = Item::Kind;
using Role = Spelling::Word::Role;

class SignatureWriter {
 public:
  explicit SignatureWriter(const Store<TypeIndex, Type>& types) : types_(types) {}

  Spelling spell(const Item& item) {
    write(item);
    return std::move(out_);
  }

 private:
  void put(llvm::StringRef text) { out_.text += text; }

  // With a space on either side, unless it starts something.
  void keyword(llvm::StringRef word) {
    if (!out_.text.empty() && !llvm::is_contained({' ', '(', '<'}, out_.text.back())) put(" ");
    out_.append(word, Role::keyword);
    put(" ");
  }

  void write_type(llvm::StringRef lead, TypeIndex type) {
    if (type == TypeIndex::none) return;
    put(lead);
    out_.append(types_[type].spelling);
  }

  void write_bounds(const Item& item) {
    for (const auto [i, trait] : llvm::enumerate(item.traits)) write_type(i == 0 ? ": " : " + ", trait);
  }

  void write_list(llvm::ArrayRef<Item> items) {
    llvm::interleave(items, [&](const Item& item) { write(item); }, [&] { put(", "); });
  }

  void write_type_parameters(const Item& item) {
    if (item.type_parameters.empty()) return;
    put("<");
    write_list(item.type_parameters);
    put(">");
  }

  void write_name(const Item& item) {
    out_.append(item.name, Role::declared_name);
    write_type_parameters(item);
  }

  void write_value(llvm::StringRef value) {
    constexpr size_t longest_shown = 80;
    if (value.empty()) return;
    put(" = ");
    put(value.size() > longest_shown || value.contains('\n') ? "…" : value);
  }

  void write_clauses(const Item& item) {
    if (!item.places.empty()) {
      keyword("in");
      put(item.places.size() == 1 ? item.places.front() : "(" + llvm::join(item.places, ", ") + ")");
    }
    if (!item.kills.empty()) keyword("kills");
    put(llvm::join(item.kills, ", "));
    if (!item.sends.empty()) keyword("sends");
    for (const auto [i, flow] : llvm::enumerate(item.sends)) {
      put((i == 0 ? "" : ", ") + flow.source);
      keyword("to");
      put(flow.target);
    }
  }

  void write_parameter(const Item& item) {
    const Type& type = types_[item.type];
    if (item.name == "self") {
      put(llvm::is_contained(type.modifiers, "mut") ? "&mut self" : "&self");
      return;
    }
    put(item.name);
    if (item.has("variadic")) {
      write_type(": ..", types_[type.arguments.front()].arguments.front());  // its type is `&[]T`
    } else {
      write_type(": ", item.type);
    }
    write_clauses(item);
    write_value(item.value);
  }

  void write_function(const Item& item) {
    if (item.kind != Kind::constructor) keyword("fn");
    write_name(item);
    put("(");
    write_list(item.parameters);
    put(")");
    const bool shows_result = item.kind != Kind::constructor && types_[item.type].spelling.text != "void";
    if (shows_result || item.has("fallible")) write_type(item.has("fallible") ? " !-> " : " -> ", item.type);
    write_clauses(item);
  }

  void write_variant(const Item& item) {
    if (item.type != TypeIndex::none) {
      write_type("", item.type);
      return;
    }
    write_name(item);
    write_value(item.number);
    if (!item.number.empty()) return;
    put(item.members.empty() ? " {" : " { ");
    write_list(item.members);
    put(item.members.empty() ? "}" : " }");
  }

  void write_macro(const Item& item) {
    keyword("macro");
    out_.append(llvm::StringRef(item.name).trim("#!"), Role::declared_name);
    put(item.has("expr") ? " -> expr" : item.has("stmt") ? " -> stmt" : " -> decl");
  }

  void write_impl(const Item& item) {
    out_.append("impl", Role::keyword);
    write_type_parameters(item);
    write_type(" ", item.traits.front());
    keyword("for");
    write_type("", item.type);
  }

  // `keyword Name<T>: Bounds`, and then a type or a value.
  void write_named(llvm::StringRef word, const Item& item, llvm::StringRef before_type) {
    if (!word.empty()) keyword(word);
    write_name(item);
    write_bounds(item);
    write_type(before_type, item.type);
    write_value(item.value);
  }

  void write(const Item& item) {
    for (const llvm::StringRef modifier : item.modifiers) {
      if (!llvm::is_contained({"fallible", "variadic", "required", "expr", "stmt", "decl"}, modifier))
        keyword(modifier);
    }
    switch (item.kind) {
      case Kind::struct_:
      case Kind::union_:
      case Kind::enum_:
      case Kind::trait: write_named(kind_name(item.kind), item, " : "); break;
      case Kind::variant: write_variant(item); break;
      case Kind::field: write_named("", item, ": "); break;
      case Kind::tie:
        keyword("tie");
        write_name(item);
        break;
      case Kind::alias:
      case Kind::associated_type: write_named("type", item, " = "); break;
      case Kind::constant: write_named("const", item, ": "); break;
      case Kind::static_: write_named("static", item, ": "); break;
      case Kind::constructor:
      case Kind::method:
      case Kind::function: write_function(item); break;
      case Kind::macro: write_macro(item); break;
      case Kind::impl: write_impl(item); break;
      case Kind::parameter: write_parameter(item); break;
      case Kind::type_parameter:
        put(item.name);
        write_bounds(item);
        write_type(" = ", item.type);
        break;
    }
  }

  const Store<TypeIndex, Type>& types_;
  Spelling out_;
};

}  // namespace

void Spelling::append(const Spelling& other) {
  for (Word word : other.words) {
    word.begin += text.size();
    words.push_back(std::move(word));
  }
  text += other.text;
}

void Spelling::append(llvm::StringRef word, Word::Role role) {
  words.push_back({text.size(), word.size(), role});
  text += word;
}

llvm::StringRef kind_name(Kind kind) {
  constexpr std::array names = {
      "struct",   "union",  "enum",        "trait",  "type alias", "variant", "field", "tie",       "associated type",
      "constant", "static", "constructor", "method", "function",   "macro",   "impl",  "parameter", "type parameter"};
  static_assert(names.size() == static_cast<size_t>(Kind::type_parameter) + 1);
  return names[static_cast<size_t>(kind)];
}

Spelling spell_signature(const Item& item, const Store<TypeIndex, Type>& types) {
  return SignatureWriter(types).spell(item);
}

}  // namespace dz::ide
