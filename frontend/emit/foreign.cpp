#include "frontend/emit/foreign.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/type_queries.h"

namespace dz::emit {
namespace {

using Kind = foreign::Function::Form;

// Among overloads an argument needs its very type, where elsewhere C++ may be left to convert it.
Code argument_for(Body& body, Code code, TypeId type, const foreign::Slot& slot, bool is_overloaded) {
  if (!slot.cast.empty()) {
    code = wrapped("dz::convert", slot.cast, exact(body, std::move(code), type));
  } else if (is_overloaded && !body.program.types[type].is_mut && body.program.types[type].is_address()) {
    code = wrapped("static_cast", body.speller.type(type), std::move(code));
  } else if (is_overloaded) {
    code = exact(body, std::move(code), type);
  }
  return slot.is_reference ? deref(std::move(code)) : code;
}

std::string source_of(Body& body, FunctionId id) {
  const foreign::Function& function = *body.program.functions[id].imported;
  if (function.form != Kind::macro && function.form != Kind::through_macro) return function.spelling;
  return concat({"::", body.speller.mangler.name_of(Item::of(body.program, ItemKind::macro, id)), "()"});
}

std::string callee_of(Body& body, NodeId node) {
  const auto id = static_cast<FunctionId>(body[node].data);
  const foreign::Function& function = *body.program.functions[id].imported;
  if (function.form == Kind::constructor) return body.type_of(node);

  if (function.form < Kind::through_variable) return function.spelling;
  const uint32_t position = body[node].position;
  const uint32_t line = position == 0 ? 0 : body.program.sources.file_of({position, position}).line(position);
  return concat(
      {"dz::callable(", source_of(body, id), ", ", body.file_name(position), ", ", std::to_string(line), ")"});
}

// Tells the runtime which of a library's classes have a destructor to run.
std::string class_facts(const Program& program, ModuleId library, llvm::StringRef guard) {
  std::string text;
  for (const declare::Nominal& nominal : program.nominals) {
    if (nominal.module == library && nominal.imported->has_destructor &&
        nominal.imported->freedom >= declare::Freedom::movable)
      append(text, {"template <> inline constexpr bool dz::ends_husks<", nominal.imported->spelling, "> = true;\n"});
  }
  return text.empty() ? text
                      : concat({"#ifndef DZ_DEFINED_", guard, "\n#define DZ_DEFINED_", guard, "\n", text, "#endif\n"});
}

Code result_of(Body& body, NodeId node, const foreign::Slot& slot, Code code) {
  if (slot.is_reference) {
    code.read = effect::reads_memory;
    code = address(std::move(code));
  }
  return slot.cast.empty() ? code : wrapped("dz::convert", body.type_of(node), std::move(code));
}

}  // namespace

llvm::DenseSet<llvm::StringRef> imported_macros(const Program& program) {
  llvm::DenseSet<llvm::StringRef> macros;
  for (const ModuleInput& module : program.input.modules) {
    if (module.library != nullptr) macros.insert_range(module.library->description.macros);
  }
  return macros;
}

Code call_import(Body& body, NodeId node) {
  const auto id = static_cast<FunctionId>(body[node].data);
  const declare::Function& declared = body.program.functions[id];
  const foreign::Function& function = *declared.imported;
  Code call{.text = {}, .effects = effect::calls};
  if (body[node].detail != 0 || function.form == Kind::variable || function.form == Kind::macro) {
    call.text = source_of(body, id);
    if (function.is_pure) call.effects = 0;
    return body[node].detail != 0 ? wrapped("dz::convert", body.type_of(node), std::move(call))
                                  : result_of(body, node, function.result, std::move(call));
  }

  Codes codes = operands(body, node);
  if (body.lines.is_dead) return {};
  llvm::SmallVector<std::string> arguments;
  for (const auto [code, parameter, source] : llvm::zip(codes, declared.parameters, function.parameters)) {
    call.effects |= code.effects;
    const bool is_text = function.takes_text && &source == &function.parameters.back();
    if (is_text) arguments.emplace_back("\"%s\"");
    Code argument = argument_for(body, std::move(code), parameter.type, source.slot, function.is_overloaded || is_text);
    if (function.form == Kind::method && call.text.empty()) {
      call.text = member(std::move(argument), function.spelling).text;
      if (function.spelling.starts_with('*')) call.text = concat({"(", call.text, ")"});  // a pointer to the method
    } else {
      arguments.push_back(std::move(argument).str());
    }
  }
  if (function.form != Kind::method) call.text = callee_of(body, node);
  append(call.text, {"(", llvm::join(arguments, ", "), ")"});
  call.names_type = declared.is_constructor;
  return result_of(body, node, function.result, std::move(call));
}

const foreign::Field* imported_field(const Body& body, NodeId node) {
  if (!body.program.has_imports || body[node].op != Op::field) return nullptr;
  const declare::Nominal* owner = nominal_of(body.program, body[body.definition.operand(node)].type);
  return owner == nullptr ? nullptr : owner->fields[body[node].data].imported;
}

Code retyped_field(Body& body, NodeId node, Code place) {
  const foreign::Field& field = *imported_field(body, node);
  if (field.slot.cast.empty() || field.is_bit_field) return place;
  const Effects read = place.read;
  place = wrapped("dz::member_as", body.type_of(node), std::move(place));
  place.read = read;
  return place;
}

Draft write_import(Speller& speller, Item item) {
  const Program& program = speller.program;
  Draft piece;
  piece.item = item;
  piece.name = speller.mangler.name_of(item);
  if (item.kind == ItemKind::library) {
    piece.form = Form::includes;
    piece.space = static_cast<ModuleId>(item.declaration);
    const ModuleInput& module = program.input.modules[piece.space];
    // The comment makes the text of each file that includes the headers change when they do.
    piece.definition = concat({"// Headers ", llvm::utohexstr(module.library->description.version, true, 16), "\n",
                               module.library->description.includes, class_facts(program, piece.space, piece.name)});
    return piece;
  }
  const declare::Function& function = program.functions[item.function()];
  piece.form = Form::macro;
  piece.declaration_uses = {Item::of(program, ItemKind::library, function.module)};
  piece.definition =
      concat({"#ifndef DZ_DEFINED_", piece.name, "\n#define DZ_DEFINED_", piece.name, "\nDZ_HELPER auto ", piece.name,
              "() { return ", function.imported->spelling, "; }\n#endif\n"});
  return piece;
}

std::string shielded(const Emission& emission, std::string code) {
  if (emission.macros.empty()) return code;
  const auto is_in_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  llvm::SetVector<llvm::StringRef> met;
  for (llvm::StringRef rest = llvm::StringRef(code).drop_until(is_in_word); !rest.empty();) {
    const llvm::StringRef word = rest.take_while(is_in_word);
    if (emission.macros.contains(word)) met.insert(word);
    rest = rest.drop_front(word.size()).drop_until(is_in_word);
  }
  std::string before;
  std::string after;
  for (const llvm::StringRef name : met) {
    append(before, {"#pragma push_macro(\"", name, "\")\n#undef ", name, "\n"});
    append(after, {"#pragma pop_macro(\"", name, "\")\n"});
  }
  return concat({before, code, after});
}

}  // namespace dz::emit
