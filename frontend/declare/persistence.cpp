#include "frontend/declare/persistence.h"

#include "frontend/declare/declarer.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;

const syntax::Attribute* persist_attribute(const syntax::Tree& tree, NodeId field) {
  for (const syntax::Attribute& attribute : tree[tree[header_of(tree, field)].attributes]) {
    if (attribute.name.id == NameId::persist && attribute.arguments.valid()) return &attribute;
  }
  return nullptr;
}

bool can_convert(const Function& function) {
  return function.parameters.size() == 1 && function.generics.empty() && function.has_body && !function.has_receiver &&
         !function.is_constructor && !function.is_fallible && !function.is_unsafe &&
         !function.parameters.front().is_variadic;
}

FunctionId resolve_converter(const Site& site, NodeId path, const Field& field) {
  const Program& program = site.program;
  const Entity entity = resolve_path(site, path);
  if (!entity) return FunctionId::none;
  const Span span = site.tree().span(path);
  if (entity.kind != Entity::Kind::function || !can_convert(program.functions[entity.function()])) {
    site.diagnostics.error(Code::MisplacedAttribute, span, "`convert` takes a function of one parameter")
        .note("it is given the field's old value, and cannot be generic, fallible, `unsafe` or a method");
    return FunctionId::none;
  }
  const Function& function = program.functions[entity.function()];
  if (function.result != field.type && !program.types[function.result].has_error &&
      !program.types[field.type].has_error) {
    site.diagnostics
        .error(Code::MisplacedAttribute, span, "`{0}` returns `{1}`, but the field's type is `{2}`",
               program.names[function.name], type_name(program, function.result), type_name(program, field.type))
        .also(function.span, "it is declared here");
  }
  return entity.function();
}

// False if it is not `was = "name"` or `convert = function`, or repeats one.
bool read_argument(const Site& site, NodeId node, const Field& field, Persistence& found) {
  const auto argument = site.tree().try_as<syntax::Named>(node);
  if (!argument) return false;
  const llvm::StringRef key = site.program.names[site.tree().expansions.plain(argument->name.id)];
  if (const auto text = site.tree().try_as<syntax::StringLiteral>(argument->value)) {
    return key == "was" && std::exchange(found.former_name, text->text) == NameId::none;
  }
  if (key != "convert" || !site.tree().is<syntax::Path>(argument->value)) return false;
  return std::exchange(found.converter, resolve_converter(site, argument->value, field)) == FunctionId::none;
}

Persistence read(const Site& site, NodeId node, const Field& field) {
  Persistence found;
  const syntax::Attribute* attribute = persist_attribute(site.tree(), node);
  if (attribute == nullptr) return found;
  const auto is_read = [&](NodeId argument) { return read_argument(site, argument, field, found); };
  if (attribute->values.empty() || !llvm::all_of(site.tree()[attribute->values], is_read)) {
    site.diagnostics.error(Code::MisplacedAttribute, attribute->arguments,
                           "`#[persist]` takes `was = \"name\"`, `convert = function`, or one of each");
  }
  return found;
}

}  // namespace

Persistence persistence_of(const Program& program, const Nominal& owner, const Field& field) {
  const syntax::Tree& tree = program.trees[owner.file];
  Diagnostics none;
  for (const NodeId member : tree[members_of(tree, owner.node)]) {
    if (tree.is<syntax::Field>(member) && tree.expansions.plain(tree[header_of(tree, member)].name.id) == field.name)
      return read({program, owner.scope, none}, member, field);
  }
  return {};
}

void check_persistence(Declarer& declarer) {
  for (const NominalId id : declarer.program.nominals.ids()) {
    const Nominal& nominal = declarer.program.nominals[id];
    if (nominal.imported != nullptr || nominal.fields.empty()) continue;
    const Site site = declarer.site(nominal.scope);
    for (const auto [field, node] : llvm::zip(nominal.fields, declarer.nominals[id].fields)) read(site, node, field);
  }
}

}  // namespace dz::declare
