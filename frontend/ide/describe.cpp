#include "frontend/ide/describe.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include "frontend/declare/type_queries.h"
#include "frontend/expand/placing.h"
#include "frontend/ide/documentation.h"
#include "frontend/ide/places.h"
#include "frontend/syntax/children.h"

namespace dz::ide {
namespace {

using namespace declare;
using syntax::NodeId;
using Kind = Symbol::Kind;

struct Written {
  const syntax::Tree* tree = nullptr;
  NodeId node = NodeId::none;
};

// Nothing for what a header declares, or a macro has put together.
std::optional<Written> find_written(const LiveProgram& live, Span name) {
  if (!name.valid()) return std::nullopt;
  const syntax::Tree& tree = live.trees()[live.sources().file_id_of(name)];
  const auto nodes = nodes_at(tree, name.begin);
  for (const NodeId node : llvm::reverse(nodes)) {
    if (declared_name(tree, node).span != name) continue;
    const Span span = tree.span(node);
    if (!contains(span, name) || expand::is_template_code(tree, span)) break;
    return Written{&tree, node};
  }
  return std::nullopt;
}

std::string spell_parameter(const Program& program, const Function& function, size_t index) {
  const Parameter& parameter = function.parameters[index];
  if (index == 0 && function.has_receiver) return program.types[parameter.type].is_mut ? "&mut self" : "&self";
  const llvm::StringRef name = parameter.name == NameId::none ? "_" : program.names[parameter.name];
  return name.str() + ": " + type_name(program, parameter.type);
}

std::string spell_constant(const Program& program, const Const& constant) {
  const std::string head = "const " + program.names[constant.name].str();
  if (!constant.is_untyped) return head + ": " + type_name(program, constant.type);
  const UntypedNumber& number = constant.untyped;
  if (number.is_float) return llvm::formatv("{0} = {1}", head, llvm::format("%g", number.as_f64));
  return llvm::formatv("{0} = {1}{2}", head, number.is_negative ? "-" : "", number.magnitude);
}

std::string spell(const LiveProgram& live, Symbol symbol) {
  const Program& program = live.program();
  const auto owner = [&]() -> const Nominal& { return program.nominals[symbol.id<NominalId>()]; };
  const auto typed = [&](NameId name, TypeId type) {
    return program.names[name].str() + ": " + type_name(program, type);
  };
  switch (symbol.kind) {
    case Kind::function: return spell_function(live, symbol.id<FunctionId>());
    case Kind::parameter: return spell_parameter(program, program.functions[symbol.id<FunctionId>()], symbol.part);
    case Kind::field: return typed(owner().fields[symbol.part].name, owner().fields[symbol.part].type);
    case Kind::variant: return program.names[owner().variants[symbol.part].name].str();
    case Kind::nominal: {
      constexpr std::array keywords = {"struct ", "union ", "enum "};
      return keywords[static_cast<size_t>(owner().kind)] + type_name(program, owner().self_type);
    }
    case Kind::constant: return spell_constant(program, program.constants[symbol.id<ConstId>()]);
    case Kind::static_: {
      const Static& variable = program.statics[symbol.id<StaticId>()];
      return "static " + typed(variable.name, variable.type);
    }
    case Kind::trait: return "trait " + program.names[program.traits[symbol.id<TraitId>()].name].str();
    case Kind::alias: {
      const Alias& alias = program.aliases[symbol.id<AliasId>()];
      return llvm::formatv("type {0} = {1}", program.names[alias.name], type_name(program, alias.type));
    }
    case Kind::generic: return program.names[program.generics[symbol.id<GenericId>()].name].str();
    case Kind::primitive: return type_name(program, symbol.id<TypeId>());
    case Kind::module:
      if (symbol.index >= program.input.modules.size()) return "namespace";
      return "module " + program.input.modules[symbol.id<ModuleId>()].name;
    default: return "";
  }
}

// Where the body of a declaration starts, or else where it ends.
uint32_t end_of_head(const LiveProgram& live, const syntax::Tree& tree, NodeId node) {
  const Span span = tree.span(node);
  if (const syntax::Signature* signature = signature_of(tree, node)) {
    return signature->span.valid() ? signature->span.end : span.end;
  }
  if (const auto macro = tree.try_as<syntax::Macro>(node))
    return macro->tokens.valid() ? macro->tokens.begin : span.end;
  if (tree.kind(node) < syntax::NodeKind::Struct || tree.kind(node) > syntax::NodeKind::Impl) return span.end;
  const uint32_t name = declared_name(tree, node).span.end;
  return name + live.sources().text_of({name, span.end}).take_until([](char c) { return c == '{'; }).size();
}

}  // namespace

std::string on_one_line(llvm::StringRef text) {
  std::string line;
  for (const char byte : text.trim()) {
    if (!llvm::isSpace(byte)) {
      if (byte == ')' && line.ends_with(' ')) line.resize(llvm::StringRef(line).rtrim(", ").size());
      line += byte;
    } else if (line.back() != ' ' && line.back() != '(') {
      line += ' ';
    }
  }
  return line;
}

syntax::Ident declared_name(const syntax::Tree& tree, NodeId node) {
  if (const syntax::HeaderId header = header_of(tree, node); header != syntax::HeaderId::none) return tree[header].name;
  switch (tree.kind(node)) {
    case syntax::NodeKind::UnionVariant: return tree.as<syntax::UnionVariant>(node).name;
    case syntax::NodeKind::EnumVariant: return tree.as<syntax::EnumVariant>(node).name;
    case syntax::NodeKind::Tie: return tree.as<syntax::Tie>(node).name;
    case syntax::NodeKind::Param: return tree.as<syntax::Param>(node).name;
    default: return {};
  }
}

std::string head_of(const LiveProgram& live, const syntax::Tree& tree, NodeId node) {
  constexpr size_t longest_value = 120;
  const Span span = tree.span(node);
  const Span name = declared_name(tree, node).span;
  if (!contains(span, name)) return "";
  llvm::StringRef before = live.sources().text_of({span.begin, name.begin});
  if (before.contains(']')) before = before.rsplit(']').second;  // which ends the last attribute
  const std::string head = on_one_line(live.sources().text_of(
      {name.begin - static_cast<uint32_t>(before.size()), std::max(name.end, end_of_head(live, tree, node))}));
  const bool is_cut =
      head.size() > longest_value && signature_of(tree, node) == nullptr && head.find(" = ") != std::string::npos;
  return is_cut ? head.substr(0, head.find(" = ")) + " = …" : head;
}

Description describe(const LiveProgram& live, Symbol symbol) {
  const bool is_kind =
      symbol.kind == Kind::nominal && live.program().nominals[symbol.id<NominalId>()].parent_union != NominalId::none;
  const std::optional<Written> written = is_kind ? std::nullopt : find_written(live, declared_span(live, symbol));
  if (!written) return {spell(live, symbol), ""};
  Description description{head_of(live, *written->tree, written->node),
                          documentation_text(*written->tree, live.sources(), written->node)};
  if (description.documentation.empty() && symbol.kind == Kind::function) {
    const Symbol above = family_of(live.program(), symbol);
    if (above != symbol) description.documentation = describe(live, above).documentation;
  }
  return description;
}

std::vector<std::string> spell_parameters(const LiveProgram& live, FunctionId id) {
  const Function& function = live.program().functions[id];
  const bool is_written = find_written(live, function.span).has_value();
  std::vector<std::string> parameters;
  for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const std::optional<Written> written = is_written ? find_written(live, parameter.span) : std::nullopt;
    parameters.push_back(written ? head_of(live, *written->tree, written->node)
                                 : spell_parameter(live.program(), function, index));
  }
  return parameters;
}

std::string spell_function(const LiveProgram& live, FunctionId id) {
  const Program& program = live.program();
  const Function& function = program.functions[id];
  std::string text =
      llvm::formatv("{0}{1}{2}({3})", function.is_unsafe ? "unsafe " : "", function.is_constructor ? "" : "fn ",
                    program.names[function.name], llvm::join(spell_parameters(live, id), ", "));
  if (function.is_fallible || (!function.is_constructor && function.result != TypeId::void_)) {
    text += (function.is_fallible ? " !-> " : " -> ") + type_name(program, function.result);
  }
  return text;
}

std::string owner_path(const LiveProgram& live, Symbol symbol) {
  const Program& program = live.program();
  if (symbol.kind == Kind::field || symbol.kind == Kind::variant || symbol.kind == Kind::tie) {
    const Nominal& owner = program.nominals[symbol.id<NominalId>()];
    return owner_path(live, {Kind::nominal, symbol.index}) + "::" + program.names[owner.name].str();
  }
  const Declaration* declaration = declaration_of(program, symbol);
  if (declaration == nullptr) return "";
  const std::string& module = program.input.modules[declaration->module].name;
  NominalId owner = NominalId::none;
  if (symbol.kind == Kind::nominal) owner = program.nominals[symbol.id<NominalId>()].parent_union;
  if (symbol.kind == Kind::constant) owner = program.constants[symbol.id<ConstId>()].owner;
  if (symbol.kind == Kind::function) {
    const Function& function = program.functions[symbol.id<FunctionId>()];
    if (function.trait != TraitId::none)
      return module + "::" + program.names[program.traits[function.trait].name].str();
    if (function.impl != ImplId::none) {
      const Impl& impl = program.impls[function.impl];
      return llvm::formatv("impl {0} for {1}", type_name(program, impl.trait), type_name(program, impl.target));
    }
    owner = function.owner;
  }
  return owner == NominalId::none ? module : module + "::" + program.names[program.nominals[owner].name].str();
}

}  // namespace dz::ide
