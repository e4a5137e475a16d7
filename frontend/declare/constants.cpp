// Resolves constants, enum values and statics.
//
// A constant or enum value may name later ones, in chains of any length. So each is resolved after those that it names,
// which an explicit stack finds. One that is still on the stack when it is needed depends on itself.
#include <llvm/Support/MathExtras.h>

#include "frontend/declare/constant_syntax.h"
#include "frontend/declare/declarer.h"
#include "frontend/declare/evaluate.h"
#include "frontend/declare/scalars.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using syntax::NodeId;

// A constant, or else a variant of an enum.
struct Value {
  NominalId enumeration = NominalId::none;
  uint32_t index = 0;

  bool is_constant() const { return enumeration == NominalId::none; }
  ConstId constant() const { return static_cast<ConstId>(index); }
};

Progress& progress_of(Declarer& declarer, Value value) {
  return value.is_constant() ? declarer.constants[value.constant()]
                             : declarer.nominals[value.enumeration].variants[value.index].progress;
}

void resolve_unannotated(const Site& site, Const& constant, NodeId value) {
  const std::optional<FoldedNumber> folded = fold_untyped(site, value);
  if (!folded) {
    constant.type = natural_type(site, value);
  } else if (!folded->is_faulty) {
    constant.is_untyped = true;
    constant.untyped = folded->number;
    constant.type = folded->number.is_float ? TypeId::f64 : TypeId::i32;
  }
}

// A value that was reported gets no initializer, so that checking it does not report it again.
void resolve_constant(Declarer& declarer, Const& constant) {
  const Site site = declarer.site(constant.scope);
  const auto written = declarer.tree(constant).as<syntax::Const>(constant.node);
  const bool is_associated = constant.owner != NominalId::none;
  const auto of = is_associated ? Initializer::Of::associated_constant : Initializer::Of::constant;
  if (written.type != NodeId::none) {
    constant.type = resolve_type(site, written.type);
  } else if (is_associated) {
    site.diagnostics.error(Code::NotConstant, constant.span, "an associated constant must write its type")
        .help(llvm::formatv("write `const {0}: Type = …`", declarer.text(constant.name)));
    return;
  }
  if (!require_constant(site, written.value, of)) {
    constant.value = Constant{};
    return;
  }
  if (written.type == NodeId::none) resolve_unannotated(site, constant, written.value);
  if (constant.is_untyped || constant.type == TypeId::error) return;

  if (can_be_constant(declarer.program, constant.type)) {
    constant.value = evaluate(site, written.value, constant.type);
    if (constant.value && constant.value->type == TypeId::error) return;
    const TypeId wanted = constant.type == TypeId::text ? TypeId::const_text : constant.type;
    if (constant.value && constant.value->type != wanted) constant.value = Constant{};  // its check reports this
  }
  constant.initializer = declarer.add_initializer(of, constant.scope, written.value, constant.type);
}

UntypedNumber as_untyped(Constant integer) {
  const bool is_negative = is_signed(integer.type) && static_cast<int64_t>(integer.bits) < 0;
  return {.is_negative = is_negative, .magnitude = is_negative ? 0 - integer.bits : integer.bits};
}

std::optional<uint64_t> written_value(const Site& site, NodeId node, TypeId backing) {
  const Span span = site.tree().span(node);
  const std::optional<Constant> value = evaluate(site, node, backing);
  if (!value) {
    site.diagnostics.error(Code::NotConstant, span, "a variant's value must be a constant expression")
        .note("calls and type queries are not constant");
  } else if (is_integer(value->type)) {
    const Constant fitted = number_as(site, span, as_untyped(*value), backing);
    if (fitted.type != TypeId::error) return fitted.bits;
  } else if (value->type != TypeId::error) {
    site.diagnostics.error(Code::TypeMismatch, span, "a variant's value must be an integer, not `{0}`",
                           type_name(site.program, value->type));
  }
  return std::nullopt;
}

std::optional<uint64_t> following_value(const Site& site, Value value, TypeId backing) {
  if (value.index == 0) return 0;
  const Program& program = site.program;
  const Variant& variant = program.nominals[value.enumeration].variants[value.index];
  const std::optional<uint64_t> previous = declared_value(program, value.enumeration, value.index - 1, variant.span);
  if (!previous) return std::nullopt;
  const uint32_t width = bit_width(backing, program.input.pointer_bits);
  if (*previous != llvm::maxUIntN(is_signed(backing) ? width - 1 : width)) return *previous + 1;
  site.diagnostics.error(Code::LiteralOutOfRange, variant.span,
                         "`{0}` is one more than {1}, which does not fit in `{2}`", program.names[variant.name],
                         *previous, type_name(program, backing));
  return std::nullopt;
}

NodeId value_node(Declarer& declarer, Value variant) {
  const syntax::Tree& tree = declarer.tree(declarer.program.nominals[variant.enumeration]);
  return tree.as<syntax::EnumVariant>(declarer.nominals[variant.enumeration].variants[variant.index].node).value;
}

void resolve_variant(Declarer& declarer, Value value) {
  Nominal& enumeration = declarer.program.nominals[value.enumeration];
  const Site site = declarer.site(enumeration.scope);
  const TypeId backing = declared_backing(declarer.program, value.enumeration);
  const NodeId node = value_node(declarer, value);
  const std::optional<uint64_t> bits =
      node == NodeId::none ? following_value(site, value, backing) : written_value(site, node, backing);
  if (bits) {
    enumeration.variants[value.index].value = *bits;
  } else {
    declarer.faulty_variants.insert({value.enumeration, value.index});
  }
}

void for_each_dependency(Declarer& declarer, Value value, llvm::function_ref<void(Value)> visit) {
  const Program& program = declarer.program;
  const auto visit_named = [&](const Entity& entity) {
    visit({entity.kind == Entity::Kind::variant ? entity.qualifier : NominalId::none, entity.index});
  };
  if (value.is_constant()) {
    const Const& constant = program.constants[value.constant()];
    const auto written = declarer.tree(constant).as<syntax::Const>(constant.node);
    for_each_named_value(program, constant.scope, written.type, visit_named);
    for_each_named_value(program, constant.scope, written.value, visit_named);
  } else if (const NodeId node = value_node(declarer, value); node != NodeId::none) {
    for_each_named_value(program, program.nominals[value.enumeration].scope, node, visit_named);
  } else if (value.index > 0) {
    visit({value.enumeration, value.index - 1});
  }
}

void resolve_with_dependencies(Declarer& declarer, Value root) {
  struct Visit {
    Value value;
    bool is_ready;  // all that it names has been visited
  };
  llvm::SmallVector<Visit, 8> stack{{root, false}};
  while (!stack.empty()) {
    const auto [value, is_ready] = stack.pop_back_val();
    Progress& progress = progress_of(declarer, value);
    if (is_ready) {
      if (value.is_constant()) {
        resolve_constant(declarer, declarer.program.constants[value.constant()]);
      } else {
        resolve_variant(declarer, value);
      }
      progress = Progress::done;
    } else if (progress == Progress::waiting) {
      progress = Progress::running;
      stack.push_back({value, true});
      for_each_dependency(declarer, value, [&](Value named) { stack.push_back({named, false}); });
    }
  }
}

// False if the value cannot be had, which has been reported.
bool request(Declarer& declarer, Value value, NameId name, Span declared, Span use) {
  const Progress progress = progress_of(declarer, value);
  if (progress == Progress::done) return true;
  if (progress == Progress::running) {
    declarer.diagnostics.error(Code::NotConstant, use, "the value of `{0}` depends on itself", declarer.text(name))
        .also(declared, "declared here");
    return false;
  }
  if (!declarer.may_nest(use)) return false;
  ++declarer.nested_requests;
  resolve_with_dependencies(declarer, value);
  --declarer.nested_requests;
  return true;
}

void resolve_static(Declarer& declarer, Static& variable) {
  const Site site = declarer.site(variable.scope);
  const auto written = declarer.tree(variable).as<syntax::Static>(variable.node);
  variable.type = resolve_type(site, written.type);
  if (is_view(declarer.program, variable.type)) {
    report_stored_view(site, written.type, variable.type, "a static");
  } else if (require_constant(site, written.value, Initializer::Of::static_)) {
    variable.initializer =
        declarer.add_initializer(Initializer::Of::static_, variable.scope, written.value, variable.type);
  }
}

}  // namespace

const Const* declared_constant(const Program& program, ConstId id, Span use) {
  const Const& constant = program.constants[id];
  Declarer* declarer = program.tables->declarer;
  const bool is_ready =
      declarer == nullptr || request(*declarer, {NominalId::none, index_of(id)}, constant.name, constant.span, use);
  return is_ready ? &constant : nullptr;
}

std::optional<uint64_t> declared_value(const Program& program, NominalId enumeration, uint32_t index, Span use) {
  const Variant& variant = program.nominals[enumeration].variants[index];
  if (Declarer* declarer = program.tables->declarer) {
    if (!request(*declarer, {enumeration, index}, variant.name, variant.span, use)) return std::nullopt;
    if (declarer->faulty_variants.contains({enumeration, index})) return std::nullopt;
  }
  return variant.value;
}

void resolve_constants_and_statics(Declarer& declarer) {
  Program& program = declarer.program;
  for (const NominalId id : program.nominals.ids()) {
    if (program.nominals[id].kind != Nominal::Kind::enum_) continue;
    for (uint32_t index = 0; index < program.nominals[id].variants.size(); ++index) {
      resolve_with_dependencies(declarer, {id, index});
    }
  }
  for (const ConstId id : program.constants.ids()) resolve_with_dependencies(declarer, {NominalId::none, index_of(id)});
  for (Static& variable : program.statics) resolve_static(declarer, variable);
}

}  // namespace dz::declare
