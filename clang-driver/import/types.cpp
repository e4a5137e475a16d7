// Maps C++ types to Dazzle's, and spells both.
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include "clang-driver/import/describer.h"
#include "frontend/base/bytes.h"

namespace dz::driver {
namespace {

using clang::QualType;
using foreign::Shape;
using Kind = Shape::Kind;

std::string name_key(ScopeId scope, llvm::StringRef name) { return std::to_string(index_of(scope)) + ':' + name.str(); }

ShapeId refuse(Describer& d, QualType type, llvm::StringRef why) {
  d.refusal = "`" + type.getAsString(d.ast.getPrintingPolicy()) + "` " + why.str();
  return ShapeId::none;
}

llvm::StringRef own_name(const clang::TagDecl& tag) {
  const clang::TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl();
  return alias != nullptr ? alias->getName() : tag.getName();
}

bool can_spell(const Describer& d, const clang::TagDecl& tag) {
  if (d.given_names.contains(tag.getCanonicalDecl())) return true;
  if (own_name(tag).empty() || tag.isInAnonymousNamespace() || tag.getParentFunctionOrMethod() != nullptr) return false;
  const auto* outer = llvm::dyn_cast<clang::TagDecl>(tag.getDeclContext());
  return outer == nullptr || (tag.getCanonicalDecl()->getAccess() == clang::AS_public && can_spell(d, *outer));
}

std::string spelling_of(Describer& d, const clang::TagDecl& tag) {
  if (const auto given = d.given_names.find(tag.getCanonicalDecl()); given != d.given_names.end())
    return given->second.spelling;
  if (llvm::isa<clang::ClassTemplateSpecializationDecl>(tag)) {
    return clang::TypeName::getFullyQualifiedName(d.ast.getCanonicalTagType(&tag), d.ast, d.ast.getPrintingPolicy(),
                                                  /*WithGlobalNsPrefix=*/true);
  }
  std::string spelling = qualifier_of(d, *tag.getDeclContext()) + own_name(tag).str();
  // A function or a variable hides a type of its name, as `stat` does.
  const bool is_hidden = tag.getIdentifier() != nullptr &&
                         llvm::any_of(tag.getDeclContext()->getRedeclContext()->lookup(tag.getDeclName()),
                                      llvm::IsaPred<clang::ValueDecl>);
  return is_hidden ? "dz::Bare<" + tag.getKindName().str() + " " + spelling + ">" : spelling;
}

// The integer type that generated code means by `int64_t` and its kin.
QualType integer_of(const clang::ASTContext& ast, Kind kind) {
  const bool is_long = ast.getTargetInfo().getInt64Type() == clang::TargetInfo::SignedLong;
  switch (kind) {
    case Kind::i8: return ast.SignedCharTy;
    case Kind::i16: return ast.ShortTy;
    case Kind::i32: return ast.IntTy;
    case Kind::i64: return is_long ? ast.LongTy : ast.LongLongTy;
    case Kind::isize: return ast.getPointerDiffType();
    case Kind::u8: return ast.UnsignedCharTy;
    case Kind::u16: return ast.UnsignedShortTy;
    case Kind::u32: return ast.UnsignedIntTy;
    case Kind::u64: return is_long ? ast.UnsignedLongTy : ast.UnsignedLongLongTy;
    default: return ast.getSizeType();
  }
}

// Whether generated code spells the shape as this very type.
bool is_spelt_alike(const Describer& d, QualType type, ShapeId id) {
  const Shape& shape = d.out.shapes[id];
  if (shape.kind >= Kind::i8 && shape.kind <= Kind::usize)
    return clang::ASTContext::hasSameUnqualifiedType(type, integer_of(d.ast, shape.kind));
  if (shape.kind == Kind::pointer) return is_spelt_alike(d, type->getPointeeType(), shape.parts.front());
  if (shape.kind != Kind::function) return shape.kind != Kind::reference && shape.kind != Kind::array;
  const auto* function = type->getPointeeType()->castAs<clang::FunctionProtoType>();
  for (const auto [parameter, part] : llvm::zip(function->param_types(), shape.parts)) {
    if (!is_spelt_alike(d, parameter, part)) return false;
  }
  return !function->isNothrow() && is_spelt_alike(d, function->getReturnType(), shape.parts.back());
}

bool is_named_as_size(QualType type) {
  if (type->getAs<clang::PredefinedSugarType>() != nullptr) return true;  // as `sizeof` gives
  for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
       alias = alias->desugar()->getAs<clang::TypedefType>()) {
    if (llvm::is_contained({"size_t", "uintptr_t", "ptrdiff_t", "intptr_t", "ssize_t"}, alias->getDecl()->getName()))
      return true;
  }
  return false;
}

ShapeId built_in_shape(Describer& d, QualType type) {
  if (type->isVoidType()) return add_shape(d, {Kind::void_});
  if (type->isBooleanType()) return add_shape(d, {Kind::bool_});
  if (type->isSpecificBuiltinType(clang::BuiltinType::Float)) return add_shape(d, {Kind::f32});
  if (type->isSpecificBuiltinType(clang::BuiltinType::Double)) return add_shape(d, {Kind::f64});
  const bool is_wide_character = type->isAnyCharacterType() && !type->isCharType();
  if (!type->isIntegerType() || is_wide_character || d.ast.getTypeSize(type) > 64)
    return refuse(d, type, "has no Dazzle form");
  const uint64_t bits = d.ast.getTypeSize(type);
  const bool is_signed = type->isSignedIntegerType();
  if (is_named_as_size(type) && bits == d.ast.getTypeSize(d.ast.VoidPtrTy))
    return add_shape(d, {is_signed ? Kind::isize : Kind::usize});
  const auto narrowest = static_cast<unsigned>(is_signed ? Kind::i8 : Kind::u8);
  return add_shape(d, {static_cast<Kind>(narrowest + llvm::Log2_64(bits / 8))});
}

ShapeId function_shape(Describer& d, QualType pointer) {
  const auto* function = pointer->getPointeeType()->castAs<clang::FunctionProtoType>();
  if (function->isVariadic()) return refuse(d, pointer, "is variadic");
  if (function->getCallConv() != clang::CC_C) return refuse(d, pointer, "has a calling convention of its own");
  Shape shape{Kind::function};
  for (const QualType part : function->param_types()) shape.parts.push_back(shape_of(d, part, Position::value));
  shape.parts.push_back(shape_of(d, function->getReturnType(), Position::value));
  return llvm::is_contained(shape.parts, ShapeId::none) ? ShapeId::none : add_shape(d, std::move(shape));
}

ShapeId address_shape(Describer& d, Kind kind, QualType target) {
  const bool is_const = d.ast.getBaseElementType(target).isConstQualified();
  const bool is_text = kind == Kind::pointer && is_const && !target.isVolatileQualified() &&
                       clang::ASTContext::hasSameUnqualifiedType(target, d.ast.CharTy);
  const ShapeId inner = is_text ? add_shape(d, {Kind::cstr}) : shape_of(d, target, Position::pointee);
  return inner == ShapeId::none ? inner : add_shape(d, {kind, !is_const, 0, {inner}});
}

ShapeId named_shape(Describer& d, QualType type, const clang::TagDecl& tag, Position position) {
  if (tag.getCanonicalDecl() == d.ast.getVaListTagDecl()) {
    d.refusal = "`va_list` has no Dazzle form";
    return ShapeId::none;
  }
  if (!is_imported(d, tag) && (position != Position::pointee || tag.isEnum())) {
    return refuse(d, type,
                  llvm::isa<clang::ClassTemplateSpecializationDecl>(tag)
                      ? "is an instance of a template that `[cpp.instantiate]` does not list"
                      : "is not imported");
  }
  const TypeId id = type_of(d, tag);
  if (id == TypeId::none) return refuse(d, type, "has no name that can be used outside its header");
  const foreign::Type& found = d.out.types[id];
  if (position == Position::value && found.freedom < foreign::Type::Freedom::movable)
    return refuse(d, type, "cannot be passed by value, as " + found.restriction);
  if (position == Position::member && !found.is_defined) return refuse(d, type, "is never defined");
  return add_shape(d, {Kind::named, false, index_of(id)});
}

void describe_enum(Describer& d, const clang::EnumDecl& enumeration, foreign::Type& type) {
  const QualType backing = enumeration.getIntegerType();
  const uint64_t bits = d.ast.getTypeSize(backing);
  type.is_enum = true;
  type.freedom = foreign::Type::Freedom::plain;
  type.default_value = foreign::Type::Default::zero;
  type.size = type.alignment = bits / 8;
  type.backing = built_in_shape(d, d.ast.getIntTypeForBitwidth(bits, backing->isSignedIntegerType() ? 1 : 0));
  for (const clang::EnumConstantDecl* each : enumeration.enumerators()) {
    type.enumerators.push_back({each->getName().str(), each->getInitVal().extOrTrunc(64).getZExtValue()});
    d.note_position(type.spelling + "::" + each->getName().str(), each->getLocation());
  }
}

// C++ instantiates a type that is nested in an instance only when something needs it whole.
void instantiate_nested(Describer& d, const clang::TagDecl& tag) {
  if (tag.getDefinition() != nullptr || !tag.getDeclContext()->isRecord()) return;
  const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(&tag);
  if (enumeration == nullptr) {
    d.sema.isCompleteType(tag.getLocation(), d.ast.getCanonicalTagType(&tag));
  } else if (enumeration->getInstantiatedFromMemberEnum() != nullptr) {
    d.sema.RequireCompleteEnumDecl(const_cast<clang::EnumDecl*>(enumeration), tag.getLocation());
  }
}

// Only a declaration that has a body has members, but an enum with a written backing type is whole without one.
const clang::TagDecl* definition_of(const clang::TagDecl& tag) {
  const clang::TagDecl* definition = tag.getDefinition();
  if (definition == nullptr && tag.isEnum()) return &tag;
  return definition != nullptr && !definition->isInvalidDecl() ? definition : nullptr;
}

}  // namespace

std::string spell(Describer& d, QualType type) {
  type = type.getCanonicalType();
  if (const auto* array = d.ast.getAsConstantArrayType(type))
    return "dz::CArray<" + spell(d, array->getElementType()) + ", " + std::to_string(array->getZExtSize()) + ">";
  const bool is_const = type.isConstQualified();
  if (type->isReferenceType()) return spell(d, type->getPointeeType()) + "&";
  if (type->isFunctionPointerType()) {
    const auto* function = type->getPointeeType()->castAs<clang::FunctionProtoType>();
    llvm::SmallVector<std::string> parameters;
    for (const QualType parameter : function->param_types()) parameters.push_back(spell(d, parameter));
    return "dz::Fn<" + spell(d, function->getReturnType()) + "(" + llvm::join(parameters, ", ") + ")" +
           (function->isNothrow() ? " noexcept>" : ">") + (is_const ? " const" : "");
  }
  if (type->isPointerType()) return spell(d, type->getPointeeType()) + (is_const ? "* const" : "*");
  const clang::TagDecl* tag = type->getAsTagDecl();
  return (is_const ? "const " : "") +
         (tag != nullptr ? spelling_of(d, *tag) : type.getUnqualifiedType().getAsString(d.ast.getPrintingPolicy()));
}

bool Describer::take_name(ScopeId scope, llvm::StringRef name, bool is_function) {
  const auto [entry, is_new] = names.try_emplace(name_key(scope, name), is_function);
  return is_new || (is_function && entry->second);
}

bool Describer::is_taken(ScopeId scope, llvm::StringRef name) const { return names.contains(name_key(scope, name)); }

void Describer::leave_out(ScopeId scope, llvm::StringRef name, std::string reason, bool is_function) {
  if (!name.empty()) out.left_out.push_back({scope, name.str(), std::move(reason), is_function});
}

void Describer::note_position(std::string name, clang::SourceLocation location) {
  const clang::SourceManager& sources = ast.getSourceManager();
  const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file) return;
  const auto [entry, is_new] = files.try_emplace(file->getName(), out.files.size());
  if (is_new) out.files.push_back(file->getName().str());
  out.positions.push_back(
      {std::move(name), entry->second, sources.getLineNumber(id, offset), sources.getColumnNumber(id, offset)});
}

ShapeId add_shape(Describer& d, Shape shape) {
  std::string key;
  ByteWriter(key).put(shape.kind).put(shape.is_mut).put(shape.number).put_list(shape.parts);
  const auto [entry, is_new] = d.shapes.try_emplace(key);
  if (is_new) entry->second = d.out.shapes.add(std::move(shape));
  return entry->second;
}

ShapeId shape_of(Describer& d, QualType type, Position position) {
  if (type.isVolatileQualified()) return refuse(d, type, "is volatile");
  if (type->isBuiltinType()) return built_in_shape(d, type);
  if (type->isFunctionPointerType()) return function_shape(d, type);
  if (type->isPointerType()) return address_shape(d, Kind::pointer, type->getPointeeType());
  if (type->isLValueReferenceType() && position == Position::value)
    return address_shape(d, Kind::reference, type->getPointeeType());
  if (const auto* array = d.ast.getAsConstantArrayType(type); array != nullptr && !array->isZeroSize()) {
    const ShapeId element = shape_of(d, array->getElementType(), Position::member);
    return element == ShapeId::none ? element : add_shape(d, {Kind::array, false, array->getZExtSize(), {element}});
  }
  if (const clang::TagDecl* tag = type->getAsTagDecl()) return named_shape(d, type, *tag, position);
  return refuse(d, type, "has no Dazzle form");
}

std::optional<foreign::Slot> slot_of(Describer& d, QualType type, Position position) {
  if (position == Position::value) type.removeLocalVolatile();
  const ShapeId shape = shape_of(d, type, position);
  if (shape == ShapeId::none) return std::nullopt;
  if (!type->isReferenceType()) {
    return foreign::Slot{shape, false, is_spelt_alike(d, type, shape) ? "" : spell(d, type.getUnqualifiedType())};
  }
  const QualType target = type->getPointeeType();
  const bool is_alike = is_spelt_alike(d, target, d.out.shapes[shape].parts.front());
  return foreign::Slot{shape, true, is_alike ? "" : spell(d, target) + "*"};
}

std::optional<foreign::Slot> slot_of(Describer& d, const clang::ParmVarDecl& parameter) {
  const auto* array = d.ast.getAsConstantArrayType(parameter.getOriginalType());
  // An array of a type that is not imported, as `jmp_buf` is, goes as the pointer that C makes of it.
  const ShapeId whole =
      array == nullptr ? ShapeId::none : address_shape(d, Kind::reference, parameter.getOriginalType());
  if (whole == ShapeId::none) return slot_of(d, parameter.getType());
  return foreign::Slot{whole, false, spell(d, parameter.getType().getUnqualifiedType())};
}

bool is_imported(Describer& d, const clang::TagDecl& tag) {
  if (d.given_names.contains(tag.getCanonicalDecl())) return true;
  if (!can_spell(d, tag) || llvm::isa<clang::ClassTemplateSpecializationDecl>(tag) || tag.isDependentType())
    return false;
  if (const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(&tag)) {
    if (enumeration->getIntegerType().isNull() || d.ast.getTypeSize(enumeration->getIntegerType()) > 64) return false;
  }
  if (const auto* outer = llvm::dyn_cast<clang::TagDecl>(tag.getDeclContext())) return is_imported(d, *outer);
  if (const clang::TagDecl* definition = tag.getDefinition()) return d.is_wanted(definition->getLocation());
  return llvm::any_of(tag.redecls(), [&](const clang::TagDecl* each) { return d.is_wanted(each->getLocation()); });
}

TypeId type_of(Describer& d, const clang::TagDecl& tag) {
  const clang::Decl* key = tag.getCanonicalDecl();
  if (const auto known = d.types.find(key); known != d.types.end()) return known->second;
  if (!can_spell(d, tag)) return TypeId::none;
  const auto given = d.given_names.find(key);
  const bool has_given_name = given != d.given_names.end();
  foreign::Type type{.name = has_given_name ? given->second.name : own_name(tag).str(),
                     .spelling = spelling_of(d, tag)};
  if (!is_imported(d, tag)) {
    type.restriction = llvm::isa<clang::ClassTemplateSpecializationDecl>(tag)
                           ? "it is an instance of a template that `[cpp.instantiate]` does not list"
                           : "its definition is not imported";
    return d.types[key] = d.out.types.add(std::move(type));
  }

  const ScopeId home = has_given_name ? given->second.scope : scope_of(d, *tag.getDeclContext());
  instantiate_nested(d, tag);
  const clang::TagDecl* definition = definition_of(tag);
  type.is_defined = definition != nullptr;
  d.note_position(type.spelling, (type.is_defined ? *definition : tag).getLocation());
  if (definition == nullptr) {
    type.restriction = "it is declared and never defined";
  } else if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(definition)) {
    const bool is_instance = llvm::isa<clang::ClassTemplateSpecializationDecl>(tag);
    const std::string path =
        is_instance ? d.out.scopes[scope_of(d, *tag.getDeclContext()->getEnclosingNamespaceContext())].path +
                          tag.getName().str()
                    : d.out.scopes[home].path + type.name;
    type.inside = d.out.scopes.add({ScopeId::none, type.name, path + "::"});
    describe_class(d, *record, type);
    d.unread_classes.push_back(record);
  } else {
    describe_enum(d, llvm::cast<clang::EnumDecl>(*definition), type);
  }
  const TypeId id = d.types[key] = d.out.types.add(std::move(type));
  d.homes[id] = home;
  add_type_name(d, home, d.out.types[id].name, id);
  return id;
}

ScopeId scope_of(Describer& d, const clang::DeclContext& context) {
  if (context.isTranslationUnit()) return ScopeId::top;
  if (const auto* record = llvm::dyn_cast<clang::RecordDecl>(&context)) {
    const TypeId owner = type_of(d, *record);
    return d.out.types[owner].inside;
  }
  const ScopeId parent = scope_of(d, *context.getParent());
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&context);
  if (space == nullptr || space->isInline() || space->isAnonymousNamespace()) return parent;
  const auto [entry, is_new] = d.namespaces.try_emplace(space->getCanonicalDecl());
  if (is_new) {
    const std::string name = space->getName().str();
    d.take_name(parent, name);
    entry->second = d.out.scopes.add({parent, name, d.out.scopes[parent].path + name + "::"});
  }
  return entry->second;
}

std::string qualifier_of(Describer& d, const clang::DeclContext& context) {
  if (context.isTranslationUnit()) return "::";
  if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&context)) return spelling_of(d, *tag) + "::";
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&context);
  const bool has_segment = space != nullptr && !space->isInline();
  return qualifier_of(d, *context.getParent()) + (has_segment ? space->getName().str() + "::" : "");
}

void add_type_name(Describer& d, ScopeId scope, llvm::StringRef name, TypeId type) {
  if (d.take_name(scope, name)) d.out.type_names.push_back({scope, name.str(), type});
}

void name_instance(Describer& d, const clang::TagDecl& instance, llvm::StringRef name) {
  if (!llvm::isa<clang::ClassTemplateSpecializationDecl>(instance)) return;
  std::string spelling = spelling_of(d, instance);
  d.given_names.try_emplace(instance.getCanonicalDecl(), ScopeId::top, name.str(), std::move(spelling));
}

}  // namespace dz::driver
