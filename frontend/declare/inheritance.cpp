// Checks what a derived struct declares against its bases, and finds which structs are polymorphic or abstract.
#include "frontend/declare/declarer.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

Member inherited(const Program& program, const Nominal& derived, NameId name) {
  return derived.base == TypeId::none ? Member{} : find_member(program, derived.base, name);
}

// Constants and associated functions are named through their type, so one may hide another.
bool belongs_to_values(const Program& program, const Member& member) {
  return member.kind == Member::Kind::field ||
         (member.kind == Member::Kind::function && program.functions[member.function()].has_receiver);
}

Diagnostic& report_redeclared(Declarer& declarer, NameId name, Span span, const Member& earlier) {
  const Program& program = declarer.program;
  return declarer.diagnostics
      .error(Code::RedeclaredMember, span, "`{0}` is already a member of the base `{1}`", declarer.text(name),
             type_name(program, earlier.owner))
      .also(span_of(program, program.types[earlier.owner].nominal(), {earlier.kind, earlier.index}), "declared here");
}

void check_override(Declarer& declarer, Function& method, const Member& earlier) {
  const Program& program = declarer.program;
  const llvm::StringRef name = declarer.text(method.name);
  if (earlier.kind != Member::Kind::function) {
    declarer.diagnostics.error(Code::BadOverride, method.span, "no base has a `virtual` method `{0}` to override",
                               name);
    return;
  }
  const Function& overridden = program.functions[earlier.function()];
  if (!overridden.is_virtual) {
    declarer.diagnostics
        .error(Code::BadOverride, method.span, "`{0}` is not `virtual`, so it cannot be overridden", name)
        .also(overridden.span, "declared here");
    return;
  }
  if (const auto difference = signature_difference(program, method, overridden, program.types[earlier.owner].args)) {
    Diagnostic& diagnostic = declarer.diagnostics
                                 .error(Code::BadOverride, method.span,
                                        "`{0}` does not match the method that it overrides: {1}", name, *difference)
                                 .also(overridden.span, "declared here");
    suggest_same_clauses(program, method, overridden, diagnostic);
  }
  method.overrides = earlier.function();
  method.visibility = std::max(method.visibility, overridden.visibility);
}

void check_function(Declarer& declarer, const Nominal& owner, Function& function) {
  const Program& program = declarer.program;
  const Member earlier = inherited(program, owner, function.name);
  if (declarer.tree(function).as<syntax::Function>(function.node).is_override) {
    if (function.is_virtual) check_override(declarer, function, earlier);
    return;
  }
  if (!earlier || (!function.has_receiver && !belongs_to_values(program, earlier))) return;
  Diagnostic& error = report_redeclared(declarer, function.name, function.span, earlier);
  if (earlier.kind != Member::Kind::function || !function.has_receiver) return;
  if (program.functions[earlier.function()].is_virtual) {
    error.help("write `override fn` to replace it");
    function.overrides = earlier.function();  // so that the struct is not also called abstract
  } else {
    error.help("to replace it, mark it `virtual` there and `override` here");
  }
}

// Gives the number of virtual methods that it leaves without a body. Its base leaves `inherited_count`.
uint32_t check_struct(Declarer& declarer, Nominal& nominal, uint32_t inherited_count) {
  Program& program = declarer.program;
  for (const Field& field : nominal.fields) {
    if (const Member earlier = inherited(program, nominal, field.name)) {
      report_redeclared(declarer, field.name, field.span, earlier);
    }
  }
  for (const ConstId id : nominal.constants) {
    const Const& constant = program.constants[id];
    const Member earlier = inherited(program, nominal, constant.name);
    if (belongs_to_values(program, earlier)) report_redeclared(declarer, constant.name, constant.span, earlier);
  }

  uint32_t count = inherited_count;
  nominal.is_polymorphic = nominal.base != TypeId::none && nominal_of(program, nominal.base)->is_polymorphic;
  for (const FunctionId id : nominal.functions) {
    Function& function = program.functions[id];
    check_function(declarer, nominal, function);
    nominal.is_polymorphic |= function.is_virtual;
    if (function.is_virtual && !function.has_body) ++count;
    if (function.overrides != FunctionId::none && !program.functions[function.overrides].has_body) --count;
  }
  nominal.is_abstract = count != 0;
  return count;
}

}  // namespace

void check_inheritance(Declarer& declarer) {
  Program& program = declarer.program;
  Store<NominalId, std::optional<uint32_t>> bodiless_methods(program.nominals.size());
  const auto base_id = [&](NominalId id) {
    const TypeId base = program.nominals[id].base;
    return base == TypeId::none ? NominalId::none : program.types[base].nominal();
  };
  llvm::SmallVector<NominalId> unchecked;
  for (const NominalId id : program.nominals.ids()) {
    if (program.nominals[id].imported != nullptr) continue;
    NominalId at = id;
    for (; at != NominalId::none && !bodiless_methods[at]; at = base_id(at)) unchecked.push_back(at);
    uint32_t count = at == NominalId::none ? 0 : *bodiless_methods[at];
    while (!unchecked.empty()) {
      const NominalId next = unchecked.pop_back_val();
      count = check_struct(declarer, program.nominals[next], count);
      bodiless_methods[next] = count;
    }
  }
}

}  // namespace dz::declare
