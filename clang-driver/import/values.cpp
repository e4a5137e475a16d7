// Variables, enumerators and macros: as constants where they fold, and else as functions that give them.
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>

#include <bit>

#include "clang-driver/import/describer.h"

namespace dz::driver {
namespace {

using clang::QualType;
using foreign::Constant;
using foreign::Function;

// A global or a macro that gives a function pointer is called as a function is.
void describe_pointed_function(Describer& d, QualType pointer, Function function) {
  const auto* type = pointer->getPointeeType()->castAs<clang::FunctionProtoType>();
  for (const QualType parameter : type->param_types()) function.parameters.push_back({"", *slot_of(d, parameter)});
  function.required = function.parameters.size();
  function.result = *slot_of(d, type->getReturnType());
  add_function(d, std::move(function));
}

void add_constant(Describer& d, Constant constant) {
  if (d.take_name(constant.scope, constant.name)) d.out.constants.push_back(std::move(constant));
}

// A name that stands for a value which C++ works out at each use.
void describe_computed(Describer& d, QualType type, Function function) {
  const std::optional<foreign::Slot> slot = slot_of(d, type);
  if (!slot) {
    d.leave_out(function.scope, function.name, d.refusal);
  } else if (const QualType value = type.getNonReferenceType(); value->isFunctionPointerType()) {
    function.form =
        function.form == Function::Form::macro ? Function::Form::through_macro : Function::Form::through_variable;
    function.is_pure = false;
    describe_pointed_function(d, value, std::move(function));
  } else if (!d.is_taken(function.scope, function.name)) {
    function.result = *slot;
    add_constant(d,
                 {Constant::Form::computed, function.scope, function.name, slot->shape, false, d.out.functions.size()});
    d.out.functions.push_back(std::move(function));
  }
}

Constant untyped_integer(ScopeId scope, llvm::StringRef name, const llvm::APSInt& value, ShapeId enumeration) {
  const uint64_t bits = value.extOrTrunc(64).getZExtValue();
  return {Constant::Form::integer,
          scope,
          name.str(),
          enumeration,
          value.isNegative(),
          value.isNegative() ? 0 - bits : bits};
}

uint64_t bits_of(const clang::APValue& number) {
  return number.isInt() ? number.getInt().extOrTrunc(64).getZExtValue()
                        : std::bit_cast<uint64_t>(number.getFloat().convertToDouble());
}

bool has_compound_literal(const clang::Stmt* node) {
  return node != nullptr &&
         (llvm::isa<clang::CompoundLiteralExpr>(node) || llvm::any_of(node->children(), has_compound_literal));
}

// False if it is no number.
bool describe_folded_macro(Describer& d, llvm::StringRef name, QualType type, const clang::APValue& value) {
  if (!value.isInt() && !value.isFloat()) return false;
  const ShapeId shape = shape_of(d, type, Position::value);
  const bool is_untyped = value.isInt() && !type->isBooleanType() && !type->isScopedEnumeralType();
  if (is_untyped && value.getInt().getBitWidth() <= 64) {
    add_constant(d,
                 untyped_integer(ScopeId::top, name, value.getInt(), type->isEnumeralType() ? shape : ShapeId::none));
  } else if (shape == ShapeId::none) {
    d.leave_out(ScopeId::top, name, d.refusal);
  } else {
    const bool is_double = type->isSpecificBuiltinType(clang::BuiltinType::Double);
    add_constant(d, {is_double ? Constant::Form::real : Constant::Form::typed, ScopeId::top, name.str(), shape, false,
                     bits_of(value)});
  }
  return true;
}

}  // namespace

void describe_variable(Describer& d, const clang::VarDecl& variable, ScopeId scope) {
  if (variable.getIdentifier() == nullptr || llvm::isa<clang::VarTemplateSpecializationDecl>(variable)) return;
  if (!d.described.insert(variable.getCanonicalDecl()).second) return;
  const std::string name = variable.getName().str();
  d.note_position(d.out.scopes[scope].path + name, variable.getLocation());
  const QualType type = variable.getMostRecentDecl()->getType().getNonReferenceType();
  const bool is_const = d.ast.getBaseElementType(type).isConstQualified();
  if (!is_const && variable.getFormalLinkage() == clang::Linkage::Internal) {
    d.leave_out(scope, name, "it is `static`, so each file that includes the header would have its own");
    return;
  }
  const clang::VarDecl* initialized = nullptr;
  if (is_const && type->isScalarType() && variable.getAnyInitializer(initialized) != nullptr) {
    const clang::APValue* value = initialized->evaluateValue();
    const ShapeId shape = shape_of(d, type, Position::value);
    if (value != nullptr && (value->isInt() || value->isFloat()) && shape != ShapeId::none) {
      add_constant(d, {Constant::Form::typed, scope, name, shape, false, bits_of(*value)});
      return;
    }
  }
  // Only an array that is known to end in a zero byte is safe to pass as text.
  const auto* literal = is_const && variable.getAnyInitializer() != nullptr
                            ? llvm::dyn_cast<clang::StringLiteral>(variable.getAnyInitializer()->IgnoreParenImpCasts())
                            : nullptr;
  const bool is_text = literal != nullptr && type->isArrayType() &&
                       clang::ASTContext::hasSameUnqualifiedType(d.ast.getBaseElementType(type), d.ast.CharTy);
  describe_computed(
      d,
      is_text || type->isIncompleteArrayType() ? d.ast.getArrayDecayedType(type) : d.ast.getLValueReferenceType(type),
      {.form = Function::Form::variable,
       .scope = scope,
       .name = name,
       .spelling = qualifier_of(d, *variable.getDeclContext()) + name,
       .is_pure = is_const});
}

void describe_tag(Describer& d, const clang::TagDecl& tag, ScopeId scope) {
  const TypeId type = is_imported(d, tag) ? type_of(d, tag) : TypeId::none;
  const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(&tag);
  if (enumeration == nullptr || enumeration->isScoped() || !enumeration->isThisDeclarationADefinition()) return;
  const ShapeId shape =
      type == TypeId::none ? ShapeId::none : add_shape(d, {foreign::Shape::Kind::named, false, index_of(type)});
  for (const clang::EnumConstantDecl* each : enumeration->enumerators()) {
    d.note_position(d.out.scopes[scope].path + each->getName().str(), each->getLocation());
    if (each->getInitVal().getBitWidth() <= 64)
      add_constant(d, untyped_integer(scope, each->getName(), each->getInitVal(), shape));
  }
}

void describe_macro(Describer& d, llvm::StringRef name, const clang::Expr& value) {
  if (d.is_taken(ScopeId::top, name)) return;
  const clang::Expr& bare = *value.IgnoreParenImpCasts();
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&bare);
  if (reference != nullptr && describe_renamed(d, *reference->getDecl(), ScopeId::top, name)) return;
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&bare);
  const QualType type = value.getType().getUnqualifiedType();
  if (type->isVoidType() || (binary != nullptr && binary->isCommaOp())) {
    d.leave_out(ScopeId::top, name, "it is a macro that does not stand for one value");
  } else if (type->isPointerType() && has_compound_literal(&value)) {
    d.leave_out(ScopeId::top, name, "it is a macro that points at a temporary");
  } else {
    clang::Expr::EvalResult folded;
    const bool is_constant = value.EvaluateAsRValue(folded, d.ast) && !folded.HasSideEffects;
    if (is_constant && describe_folded_macro(d, name, type, folded.Val)) return;
    describe_computed(
        d, type, {.form = Function::Form::macro, .name = name.str(), .spelling = name.str(), .is_pure = is_constant});
  }
}

}  // namespace dz::driver
