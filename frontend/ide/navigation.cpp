// From a name to its declaration, its implementations and its other uses.
#include "frontend/declare/type_queries.h"
#include "frontend/foreign/library.h"
#include "frontend/ide/occurrences.h"
#include "frontend/ide/queries.h"

namespace dz::ide {
namespace {

using namespace declare;
using Kind = Symbol::Kind;

// The name under which a library's description has the position of an imported declaration.
std::string name_in_headers(const Program& program, Symbol symbol, const foreign::Description& headers) {
  if (symbol.kind == Kind::function) {
    const foreign::Function& function = *program.functions[symbol.id<FunctionId>()].imported;
    return headers.scopes[function.scope].path + function.name;
  }
  if (symbol.kind == Kind::constant) {
    // A library's constants are declared together, in the order of its description.
    const ModuleId module = program.constants[symbol.id<ConstId>()].module;
    uint32_t first = symbol.index;
    while (first != 0 && program.constants[ConstId{first - 1}].module == module) --first;
    const foreign::Constant& constant = headers.constants[symbol.index - first];
    return headers.scopes[constant.scope].path + constant.name;
  }
  const foreign::Type& type = *program.nominals[symbol.id<NominalId>()].imported;
  if (symbol.kind == Kind::nominal) return type.spelling;
  return type.spelling +
         "::" + (symbol.kind == Kind::field ? type.fields[symbol.part].name : type.enumerators[symbol.part].name);
}

// What has no position in a header is shown at its recipe.
Destination destination_of(const LiveProgram& live, Symbol symbol) {
  const Program& program = live.program();
  const bool is_member = symbol.kind == Kind::field || symbol.kind == Kind::variant;
  const Declaration* declaration = declaration_of(program, is_member ? Symbol{Kind::nominal, symbol.index} : symbol);
  if (declaration != nullptr && program.input.modules[declaration->module].library != nullptr) {
    const foreign::Description& headers = program.input.modules[declaration->module].library->description;
    const auto found =
        std::ranges::find(headers.positions, name_in_headers(program, symbol, headers), &foreign::Position::name);
    if (found != headers.positions.end()) return {{}, headers.files[found->file], found->line, found->column};
  }
  return {declared_span(live, symbol)};
}

// The entry of a manifest that brings the module in, by preference that of `from`.
Span entry_of(const ProgramInput& input, ModuleId from, ModuleId module) {
  Span found;
  for (const ModuleId id : input.modules.ids()) {
    for (const DependencyInput& dependency : input.modules[id].dependencies) {
      if (dependency.module == module && (id == from || !found.valid())) found = dependency.span;
    }
  }
  return found;
}

void add(std::vector<Destination>& all, Destination destination) {
  if (destination.span.valid() || !destination.header.empty()) all.push_back(std::move(destination));
}

bool derives_from(const Program& program, const Nominal& nominal, NominalId base) {
  return nominal.base != TypeId::none && as_base(program, nominal.base, base) != TypeId::none;
}

}  // namespace

std::vector<Destination> definitions(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name) return {};
  const Program& program = live.program();
  std::vector<Destination> found;
  if (name->symbol.is_of_one_body()) {
    add(found, {name->declared});
  } else if (name->symbol.kind == Kind::module) {
    const ModuleId from = live.module_of(live.sources().file_id_of(name->span));
    add(found, {entry_of(program.input, from, name->symbol.id<ModuleId>())});
  } else if (name->function == FunctionId::none) {
    add(found, destination_of(live, name->symbol));
  } else if (program.functions[name->function].span == name->span) {
    add(found, destination_of(live, family_of(program, name->symbol)));  // from a method to what it implements
  } else {
    add(found, destination_of(live, Symbol::of(Kind::function, name->function)));
  }
  return found;
}

std::vector<Destination> type_definitions(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name) return {};
  const Program& program = live.program();
  const TypeId type = name->function != FunctionId::none ? program.functions[name->function].result : name->type;
  if (type == TypeId::none) return {};
  std::vector<Destination> found;
  any_part(program, type, [&](TypeId id) {
    const Type& part = program.types[id];
    if (part.kind == TypeKind::nominal) add(found, destination_of(live, Symbol::of(Kind::nominal, part.nominal())));
    if (part.kind == TypeKind::trait) add(found, destination_of(live, Symbol::of(Kind::trait, part.trait())));
    if (part.kind == TypeKind::parameter) add(found, {program.generics[part.generic()].span});
    return false;
  });
  return found;
}

std::vector<Destination> implementations(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name) return {};
  const Program& program = live.program();
  const Symbol symbol = name->symbol;
  std::vector<Destination> found;
  if (symbol.kind == Kind::function) {
    const Symbol family = family_of(program, symbol);
    for (const FunctionId id : program.functions.ids()) {
      const Symbol other = Symbol::of(Kind::function, id);
      if (other != family && family_of(program, other) == family) add(found, destination_of(live, other));
    }
  }
  for (const Impl& impl : program.impls) {
    const Type& part = program.types[symbol.kind == Kind::trait ? impl.trait : impl.target];
    const bool is_of_it = (symbol.kind == Kind::trait && part.kind == TypeKind::trait) ||
                          (symbol.kind == Kind::nominal && part.kind == TypeKind::nominal);
    if (is_of_it && part.declaration == symbol.index) add(found, {impl.span});
  }
  for (const NominalId id : program.nominals.ids()) {
    if (symbol.kind == Kind::nominal && derives_from(program, program.nominals[id], symbol.id<NominalId>())) {
      add(found, destination_of(live, Symbol::of(Kind::nominal, id)));
    }
  }
  return found;
}

Span origin_of(const LiveProgram& live, uint32_t position) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name) return {};
  const Span span =
      name->symbol.is_of_one_body() ? name->declared : declared_span(live, family_of(live.program(), name->symbol));
  return span.valid() && live.sources().text_of(span) == live.sources().text_of(name->span) ? span : Span();
}

std::vector<Reference> references(const LiveProgram& live, uint32_t position, bool only_in_its_file) {
  const std::optional<Occurrence> name = occurrence_at(live, position);
  if (!name) return {};
  std::vector<Reference> found;
  for (const Occurrence& each : find_alike(live, *name, only_in_its_file)) {
    found.push_back({each.span, each.is_declaration, each.is_assigned});
  }
  return found;
}

}  // namespace dz::ide
