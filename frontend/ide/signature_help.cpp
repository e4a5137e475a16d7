// The signature of the call around the cursor.
#include "frontend/declare/type_queries.h"
#include "frontend/ide/describe.h"
#include "frontend/ide/documentation.h"
#include "frontend/ide/mending.h"
#include "frontend/ide/occurrences.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"

namespace dz::ide {
namespace {

using namespace declare;
using syntax::NodeId;

// Which argument the cursor is in.
struct Argument {
  size_t position = 0;
  NameId name = NameId::none;
};

Argument argument_at(const LiveProgram& live, const syntax::Tree& tree, syntax::Call call, uint32_t position) {
  Argument argument;
  for (const NodeId node : tree[call.args]) {
    const Span span = tree.span(node);
    if (span.end >= position || !live.sources().text_of({span.end, position}).contains(',')) {
      if (const auto named = tree.try_as<syntax::Named>(node)) argument.name = named->name.id;
      break;
    }
    ++argument.position;
  }
  return argument;
}

// Each is looked for after the one before it.
void mark_parameters(CallSignature& signature, llvm::ArrayRef<std::string> parameters, size_t from) {
  for (const std::string& parameter : parameters) {
    const size_t begin = signature.label.find(parameter, from);
    if (begin == std::string::npos) return;
    from = begin + parameter.size();
    signature.parameters.emplace_back(begin, from);
  }
}

CallSignature signature_of(const LiveProgram& live, const check::Notes::Callee& callee, Argument argument) {
  const Function& function = live.program().functions[callee.function];
  auto [label, documentation] = describe(live, Symbol::of(Symbol::Kind::function, callee.function));
  CallSignature signature{std::move(label), std::move(documentation)};
  const size_t list = signature.label.find('(', signature.label.find(live.names()[function.name]));
  mark_parameters(signature, spell_parameters(live, callee.function), list);

  const auto index_of_first = [&](auto test) {
    return static_cast<size_t>(llvm::find_if(function.parameters, test) - function.parameters.begin());
  };
  size_t active =
      std::min(argument.position + (callee.has_receiver ? 1 : 0), index_of_first(std::mem_fn(&Parameter::is_variadic)));
  if (argument.name != NameId::none)
    active = index_of_first([&](const Parameter& each) { return each.name == argument.name; });
  if (callee.has_receiver && function.has_receiver && !signature.parameters.empty()) {
    signature.parameters.erase(signature.parameters.begin());
    active -= std::min<size_t>(active, 1);
  }
  signature.active_parameter = active;
  return signature;
}

CallSignature signature_of(const Program& program, TypeId type, Argument argument) {
  CallSignature signature{.label = type_name(program, type), .active_parameter = argument.position};
  std::vector<std::string> parameters;
  for (const TypeId parameter : program.types[type].parameters()) parameters.push_back(type_name(program, parameter));
  mark_parameters(signature, parameters, signature.label.find('('));
  return signature;
}

SignatureHelp help_with_call(const LiveProgram& live, const ExaminedBody& examined, Span call, Argument argument) {
  SignatureHelp help;
  llvm::SmallVector<FunctionId, 4> listed;
  for (const check::Notes::Callee& callee : examined.notes.callees) {
    if (callee.call != call || !callee.name.valid()) continue;
    const size_t index = llvm::find(listed, callee.function) - listed.begin();
    if (index == listed.size()) {
      listed.push_back(callee.function);
      help.signatures.push_back(signature_of(live, callee, argument));
    }
    // A choice made by the arguments so far is no use if the cursor is already past them.
    const auto has_room = [&](size_t i) {
      return help.signatures[i].active_parameter < help.signatures[i].parameters.size();
    };
    if (callee.is_chosen ? has_room(index) : !has_room(help.active)) help.active = index;
  }
  if (const TypeId type = examined.subject(check::Notes::Subject::Of::value_call, call); type != TypeId::none) {
    help.signatures.push_back(signature_of(live.program(), type, argument));
  }
  return help;
}

SignatureHelp help_with_macro(const LiveProgram& live, const syntax::Tree& tree, uint32_t position) {
  for (const syntax::Invocation& invocation : llvm::reverse(tree.expansions.invocations)) {
    if (position <= invocation.name.end || position > invocation.whole.end) continue;
    const std::optional<Occurrence> name = occurrence_at(live, invocation.name.end);
    if (!name || name->symbol.kind != Symbol::Kind::macro) continue;
    const expand::Definition& macro = live.reading(name->symbol.id<FileId>()).macros[name->symbol.part];
    const std::string pattern = on_one_line(pattern_of(live.sources().text_of(braces_of(macro))));
    return {{{live.names()[invocation.spelling].str() + " " + pattern, describe(live, name->symbol).documentation}}};
  }
  return {};
}

SignatureHelp help_at(const LiveProgram& live, FileId file, uint32_t position) {
  const syntax::Tree& tree = live.trees()[file];
  const auto nodes = nodes_at(tree, position);
  for (const NodeId node : llvm::reverse(nodes)) {
    if (tree.is<syntax::Block>(node)) break;
    const auto call = tree.try_as<syntax::Call>(node);
    if (!call || position <= tree.span(call->callee).end || position >= tree.span(node).end) continue;
    const ExaminedBody examined(live.program(), FileMap(live, file).inside(nodes));
    return help_with_call(live, examined, tree.span(node), argument_at(live, tree, *call, position));
  }
  return help_with_macro(live, tree, position);
}

}  // namespace

SignatureHelp signature_help(LiveProgram& live, uint32_t position) {
  const TokensAt tokens(live, position);
  const FileId file = tokens.file;
  const uint32_t offset = position - live.sources()[file].base();
  std::optional<Trial> trial;
  if (std::string mended = tokens.mended(""); mended != live.sources()[file].text()) {
    trial.emplace(live, std::vector<NewText>{{file, std::move(mended)}});
  }
  return live.is_declared() ? help_at(live, file, live.sources()[file].base() + offset) : SignatureHelp();
}

}  // namespace dz::ide
