// The typed tree as indented text, a node to a line.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "frontend/check/check.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"

namespace dz::check {
namespace {

using namespace hir;  // NOLINT(google-build-using-namespace): every node is named here

// The word for an enumerator, from the list of all of them.
template <class Enum>
llvm::StringRef word(Enum value, std::initializer_list<llvm::StringRef> words) {
  return words.begin()[static_cast<size_t>(value)];
}

llvm::StringRef word(Absence absence) { return word(absence, {"failure", "optional", "pointer", "handle"}); }

class Dumper {
 public:
  Dumper(const declare::Program& program, const Body& body, std::string& text)
      : program_(program), body_(body), out_(text) {}

  void write_body() {
    if (body_.function != declare::FunctionId::none) out_ << "fn " << callee({body_.function, {}}) << '\n';
    for (const LocalId id : body_.locals.ids()) {
      out_ << (index_of(id) < body_.parameter_count ? "  parameter " : "  local ")
           << (body_.locals[id].is_mut ? "mut " : "") << local(id) << ": " << type_name(program_, body_.locals[id].type)
           << '\n';
    }
    write(body_.base_call);
    write(body_.root);
  }

 private:
  // A node's own line, and the nodes below it.
  struct Line {
    std::string text;
    llvm::SmallVector<ExprId, 4> children{};
  };

  template <class... Args>
  static std::string words(const char* format, const Args&... args) {
    return llvm::formatv(format, args...);
  }

  void write(ExprId id) {
    constexpr uint32_t deepest_indent = 60;  // keeps the text linear in the size of the tree
    if (id == ExprId::none) return;
    const Expr& expr = body_[id];
    const Line line = describe(expr);
    out_.indent(2 * std::min(++depth_, deepest_indent))
        << llvm::StringRef(line.text).rtrim() << " : " << type_name(program_, expr.type) << '\n';
    for (const ExprId child : line.children) write(child);
    --depth_;
  }

  std::string local(LocalId id) const {
    if (id == LocalId::none) return "_";
    const NameId name = body_.locals[id].name;
    return words("{0}#{1}", name == NameId::none ? "" : program_.names[name], index_of(id));
  }

  std::string locals(Run<LocalId> run) const {
    return llvm::join(llvm::map_to_vector(body_.local_lists[run], [&](LocalId id) { return local(id); }), ", ");
  }

  std::string callee(Callee callee) const {
    if (callee.function == declare::FunctionId::none) return "";
    std::string name = program_.names[program_.functions[callee.function].name].str();
    if (callee.type_args.empty()) return name;
    const auto args =
        llvm::map_to_vector(body_.type_lists[callee.type_args], [&](TypeId type) { return type_name(program_, type); });
    return name + "<" + llvm::join(args, ", ") + ">";
  }

  std::string quoted(NameId text) const {
    std::string escaped;
    llvm::raw_string_ostream(escaped).write_escaped(program_.names[text]);
    return '"' + escaped + '"';
  }

  llvm::StringRef variant_name(TypeId type, uint32_t variant) const {
    return program_.names[nominal_of(program_, type)->variants[variant].name];
  }

  static std::string scalar(declare::Constant value) {
    if (is_float(value.type)) return words("{0:e16}", float_value(value));
    return is_signed(value.type) ? std::to_string(static_cast<int64_t>(value.bits)) : std::to_string(value.bits);
  }

  Line with_operands(std::string text, Run<Operand> operands) const {
    Line line{std::move(text)};
    for (const Operand& operand : body_.operands[operands]) {
      line.text += words(" @{0}", operand.slot);
      line.children.push_back(operand.value);
    }
    return line;
  }

  Line with_list(Line line, Run<ExprId> list) const {
    llvm::append_range(line.children, body_.expr_lists[list]);
    return line;
  }

  Line describe(const Expr& expr) const {
    if (expr.node.kind() < Kind::local_use) return describe_literal(expr.node, expr.type);
    if (is_place(expr.node.kind())) return describe_place(expr.node);
    return expr.node.kind() < Kind::let ? describe_operation(expr.node) : describe_statement(expr.node);
  }

  Line describe_literal(const Node& node, TypeId type) const {
    switch (node.kind()) {
      case Kind::scalar: return {scalar({type, node.as<Scalar>().bits})};
      case Kind::text: return {quoted(node.as<Text>().text)};
      case Kind::enum_value: return {words(".{0}", variant_name(type, node.as<EnumValue>().variant))};
      case Kind::empty: return {"empty"};
      case Kind::default_value: return {"default"};
      case Kind::aggregate: return with_operands("aggregate", node.as<Aggregate>().operands);
      case Kind::variant:
        return {words("variant {0}", variant_name(type, node.as<Variant>().variant)), {node.as<Variant>().payload}};
      case Kind::range: {
        const auto range = node.as<Range>();
        return {range.inclusive ? "range inclusive" : "range", {range.from, range.to}};
      }
      case Kind::function_value: return {"function " + callee(node.as<FunctionValue>().callee)};
      case Kind::closure: {
        const auto closure = node.as<Closure>();
        return {words("closure ({0}) capturing ({1})", locals(closure.parameters), locals(closure.captures)),
                {closure.body}};
      }
      case Kind::type_query: {
        const auto query = node.as<TypeQuery>();
        return {words("{0}::{1}", type_name(program_, query.type),
                      word(query.of, {"size", "align", "name", "is_trivially_copyable", "is_copyable", "has_drop",
                                      "is_relocatable", "has_virtual", "crosses_threads", "is_formatter"}))};
      }
      case Kind::position:
        return {word(node.as<Position>().of, {"#file", "#module", "#function", "#line", "#column", "#location"}).str()};
      default: return {"invalid"};
    }
  }

  Line describe_place(const Node& node) const {
    switch (node.kind()) {
      case Kind::local_use: return {local(node.as<LocalUse>().local)};
      case Kind::static_use:
        return {words("static {0}", program_.names[program_.statics[node.as<StaticUse>().id].name])};
      case Kind::const_use:
        return {words("const {0}", program_.names[program_.constants[node.as<ConstUse>().id].name])};
      case Kind::temporary: {
        const auto temporary = node.as<Temporary>();
        return {temporary.lasts_for_block ? "temporary for the block" : "temporary", {temporary.value}};
      }
      case Kind::field: {
        const auto field = node.as<Field>();
        const declare::Nominal* owner = nominal_of(program_, body_[field.base].type);
        return {owner ? words("field {0}", program_.names[owner->fields[field.index].name])
                      : words("part {0}", field.index),
                {field.base}};
      }
      case Kind::base_part: return {"base", {node.as<BasePart>().derived}};
      case Kind::element: return {"element", {node.as<Element>().base, node.as<Element>().index}};
      default: return {"deref", {node.as<Deref>().address}};
    }
  }

  Line describe_format(Format format) const {
    Line line{word(format.macro, {"print!", "println!", "eprint!", "eprintln!", "format!", "panic!", "error", "write!"})
                  .str()};
    for (const FormatPiece& piece : body_.pieces[format.pieces]) {
      if (piece.text != NameId::empty) line.text += " " + quoted(piece.text);
      if (piece.argument == ExprId::none) continue;
      line.text += piece.zero_fill ? " {0" : " {";
      if (piece.width != 0) line.text += std::to_string(piece.width);
      if (piece.style != ' ') line.text += piece.style;
      line.text += piece.style == '.' ? std::to_string(piece.precision) + "}" : "}";
      line.children.push_back(piece.argument);
    }
    line.children.push_back(format.extra);
    return line;
  }

  Line describe_operation(const Node& node) const {
    switch (node.kind()) {
      case Kind::move: return {"move", {node.as<Move>().place}};
      case Kind::clone: return {"clone", {node.as<Clone>().place}};
      case Kind::borrow: return {"borrow", {node.as<Borrow>().place}};
      case Kind::convert: {
        const auto conversion = node.as<Convert>();
        return {word(conversion.step, {"weaken", "to base", "to object", "to supertrait", "to slice", "to optional",
                                       "to closure", "reclause", "handle to base", "optional to pointer"})
                    .str(),
                {conversion.value}};
      }
      case Kind::cast: return {"cast", {node.as<Cast>().value}};
      case Kind::unary: return {spelling(node.as<Unary>().op).str(), {node.as<Unary>().operand}};
      case Kind::binary:
        return {spelling(node.as<Binary>().op).str(), {node.as<Binary>().left, node.as<Binary>().right}};
      case Kind::is_none: return {"is none", {node.as<IsNone>().place}};
      case Kind::union_kind: return {"kind", {node.as<UnionKind>().place}};
      case Kind::view_part: return {node.as<ViewPart>().is_length ? "length" : "pointer", {node.as<ViewPart>().view}};
      case Kind::cut: {
        const auto cut = node.as<Cut>();
        return {words("cut {0}{1}{2}", cut.from == ExprId::none ? "" : "from", cut.inclusive ? "..=" : "..",
                      cut.to == ExprId::none ? "" : "to"),
                {cut.base, cut.from, cut.to}};
      }
      case Kind::call: {
        const auto call = node.as<Call>();
        return with_operands(
            words("{0} {1}", word(call.dispatch, {"call", "virtual call", "object call"}), callee(call.callee)),
            call.operands);
      }
      case Kind::call_value:
        return with_list({"call value", {node.as<CallValue>().function}}, node.as<CallValue>().arguments);
      case Kind::intrinsic: {
        const auto intrinsic = node.as<Intrinsic>();
        const llvm::StringRef name = word(intrinsic.op, {"construct", "destroy", "move_out", "memcpy", "memmove",
                                                         "blackbox", "base_pointer", "#placement"});
        return with_list({name.str()}, intrinsic.arguments);
      }
      case Kind::join: return with_list({"join!"}, node.as<Join>().calls);
      case Kind::spawn: return {"spawn!", {node.as<Spawn>().call}};
      default: return describe_format(node.as<Format>());
    }
  }

  Line describe_switch(Switch choice) const {
    Line line{choice.exhaustive ? "switch exhaustive" : "switch", {choice.subject}};
    for (const Arm& arm : body_.arms[choice.arms]) {
      if (arm.bound != LocalId::none) line.text += " " + local(arm.bound);
      line = with_list(std::move(line), arm.labels);
      line.children.push_back(arm.body);
    }
    return line;
  }

  Line describe_statement(const Node& node) const {
    switch (node.kind()) {
      case Kind::let: return {"let " + local(node.as<Let>().local), {node.as<Let>().value}};
      case Kind::assign: return {"=", {node.as<Assign>().place, node.as<Assign>().value}};
      case Kind::compound_assign: {
        const auto assign = node.as<CompoundAssign>();
        const Callee called = assign.call == ExprId::none ? Callee{} : body_[assign.call].node.as<Call>().callee;
        return {words("{0}= {1}", spelling(assign.op), callee(called)), {assign.place, assign.value}};
      }
      case Kind::block: {
        Line line = with_list({"block"}, node.as<Block>().statements);
        line.children.push_back(node.as<Block>().value);
        return line;
      }
      case Kind::defer: return {"defer", {node.as<Defer>().statement}};
      case Kind::if_: return {"if", {node.as<If>().condition, node.as<If>().then, node.as<If>().otherwise}};
      case Kind::if_let: {
        const auto test = node.as<IfLet>();
        return {words("if let {0} of {1}", local(test.bound), word(test.absence)),
                {test.subject, test.then, test.otherwise}};
      }
      case Kind::or_: {
        const auto test = node.as<Or>();
        return {words("or of {0}, error {1}", word(test.absence), local(test.error)), {test.subject, test.clause}};
      }
      case Kind::switch_: return describe_switch(node.as<Switch>());
      case Kind::while_: {
        const auto loop = node.as<While>();
        return {words("loop {0}", index_of(loop.loop)), {loop.condition, loop.body}};
      }
      case Kind::for_: {
        const auto loop = node.as<For>();
        return {words("loop {0} for {1}, {2} in {3}", index_of(loop.loop), local(loop.counter), local(loop.item),
                      loop.is_parallel ? "parallel iterator"
                                       : word(loop.over, {"range", "slice", "owned array", "text", "iterator"})),
                {loop.head, loop.body}};
      }
      case Kind::jump:
        return {words("{0} {1}", node.as<Jump>().is_continue ? "continue" : "break", index_of(node.as<Jump>().loop))};
      case Kind::return_: return {"return", {node.as<Return>().value}};
      case Kind::fail: return {"fail", {node.as<Fail>().error}};
      case Kind::propagate: return {"propagate"};
      default: return {"unreachable"};
    }
  }

  const declare::Program& program_;
  const Body& body_;
  llvm::raw_string_ostream out_;
  uint32_t depth_ = 0;
};

}  // namespace

std::string dump(const declare::Program& program, const hir::Body& body) {
  std::string text;
  Dumper(program, body, text).write_body();
  return text;
}

}  // namespace dz::check
