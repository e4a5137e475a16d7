// Spells a type as source does.
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

constexpr size_t longest_name = 4000;
constexpr uint32_t deepest_name = 2000;  // some forms write nothing on the way in

class Speller {
 public:
  explicit Speller(const Program& program) : program_(program) {}

  std::string spell(TypeId type) {
    write(type);
    if (is_cut_) text_ += "…";
    return std::move(text_);
  }

 private:
  void put(llvm::StringRef piece) {
    is_cut_ |= text_.size() > longest_name;
    if (!is_cut_) text_ += piece;
  }

  void write_list(llvm::StringRef open, llvm::ArrayRef<TypeId> types, llvm::StringRef close) {
    put(open);
    llvm::interleave(types, [&](TypeId type) { write(type); }, [&] { put(", "); });
    put(close);
  }

  void write_named(NameId name, llvm::ArrayRef<TypeId> args) {
    put(program_.names[name]);
    if (!args.empty()) write_list("<", args, ">");
  }

  void write_nominal(const Type& type) {
    const Nominal& nominal = program_.nominals[type.nominal()];
    if (nominal.parent_union == NominalId::none) {
      write_named(nominal.name, type.args);
      return;
    }
    write_named(program_.nominals[nominal.parent_union].name, type.args);
    put("::");
    write_named(nominal.name, {});
  }

  void write_function(const Type& type) {
    const Clauses& clauses = program_.clauses[type.clauses()];
    const std::string written = clauses_text(program_, clauses);
    if (clauses.is_main_thread) put("#[main_thread] ");
    put(type.is_closure ? "view fn(" : "fn(");
    for (const auto [index, parameter] : llvm::enumerate(type.parameters())) {
      if (index != 0) put(", ");
      if (!written.empty()) put(shown_parameter_name(index) + ": ");
      write(parameter);
    }
    put(")");
    if (type.result() != TypeId::void_ || type.is_fallible)
      write_list(type.is_fallible ? " !-> " : " -> ", type.result(), "");
    put(written);
  }

  // `?` binds tighter than every prefix form.
  void write_optional(TypeId payload) {
    const Type& inner = program_.types[payload];
    const bool needs_parentheses = inner.is_address() || inner.kind == TypeKind::array ||
                                   inner.kind == TypeKind::function || inner.kind == TypeKind::optional;
    write_list(needs_parentheses ? "(" : "", payload, needs_parentheses ? ")?" : "?");
  }

  void write(TypeId type) {
    is_cut_ |= depth_ > deepest_name;
    if (is_cut_) return;
    ++depth_;
    write_form(type);
    --depth_;
  }

  void write_form(TypeId id) {
    const Type& type = program_.types[id];
    switch (type.kind) {
      case TypeKind::error: put("{unknown}"); break;
      case TypeKind::never: put("{never}"); break;
      case TypeKind::slice: write_list("[]", type.args, ""); break;
      case TypeKind::trait: write_named(program_.traits[type.trait()].name, type.args); break;
      case TypeKind::reference:
        write_list(type.is_const ? "const &" : type.is_mut ? "&mut " : "&", type.args, "");
        break;
      case TypeKind::pointer: write_list(type.is_mut ? "^mut " : "^", type.args, ""); break;
      case TypeKind::array: write_list("[" + std::to_string(type.length) + "]", type.args, ""); break;
      case TypeKind::tuple: write_list("(", type.args, ")"); break;
      case TypeKind::optional: write_optional(type.inner()); break;
      case TypeKind::range: write_list("{range of ", type.args, "}"); break;
      case TypeKind::function: write_function(type); break;
      case TypeKind::nominal: write_nominal(type); break;
      case TypeKind::parameter: write_named(program_.generics[type.generic()].name, {}); break;
      case TypeKind::projection:
        write_list("", type.args.front(), "::");
        write_named(program_.associated_types[type.associated()].name, {});
        break;
      default: write_named(primitive_name(id), {}); break;
    }
  }

  const Program& program_;
  std::string text_;
  uint32_t depth_ = 0;
  bool is_cut_ = false;
};

}  // namespace

std::string type_name(const Program& program, TypeId type) { return Speller(program).spell(type); }

}  // namespace dz::declare
