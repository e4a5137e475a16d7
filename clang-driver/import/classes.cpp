// What the values of a class can do, and where its bases and fields lie. Clang answers both.
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include "clang-driver/import/describer.h"

namespace dz::driver {
namespace {

using clang::CXXRecordDecl;
using clang::QualType;
using Default = foreign::Type::Default;
using Freedom = foreign::Type::Freedom;

bool has_trait(Describer& d, clang::TypeTrait trait, llvm::ArrayRef<QualType> types, clang::SourceLocation at) {
  llvm::SmallVector<clang::TypeSourceInfo*, 2> arguments;
  for (const QualType type : types) arguments.push_back(d.ast.getTrivialTypeSourceInfo(type, at));
  const clang::ExprResult answer = d.sema.BuildTypeTrait(trait, at, arguments, at);
  return answer.isUsable() && llvm::cast<clang::TypeTraitExpr>(answer.get())->getBoolValue();
}

// Its bases and fields, with arrays looked through.
bool any_part(const CXXRecordDecl& record, llvm::function_ref<bool(const clang::Type&)> test) {
  const auto holds = [&](QualType type) { return test(*type->getBaseElementTypeUnsafe()); };
  return llvm::any_of(record.bases(), [&](const clang::CXXBaseSpecifier& base) { return holds(base.getType()); }) ||
         llvm::any_of(record.fields(), [&](const clang::FieldDecl* field) { return holds(field->getType()); });
}

bool holds_union(const clang::Type& type) {
  const CXXRecordDecl* record = type.getAsCXXRecordDecl();
  return record != nullptr && (record->isUnion() || any_part(*record, holds_union));
}

bool holds_writable_pointer(const clang::Type& type) {
  if (const CXXRecordDecl* record = type.getAsCXXRecordDecl()) return any_part(*record, holds_writable_pointer);
  return type.isObjectPointerType() && !type.getPointeeType().isConstQualified();
}

// It has a destructor, and the copy constructor that C++ supplies would leave two owners of what it points to.
bool copies_carelessly(const clang::Type& type) {
  const CXXRecordDecl* record = type.getAsCXXRecordDecl();
  if (record == nullptr || record->hasUserDeclaredCopyConstructor() || record->hasUserDeclaredMoveConstructor())
    return false;
  const bool has_own_destructor = record->hasUserDeclaredDestructor() && record->getDestructor()->isUserProvided();
  return (has_own_destructor && holds_writable_pointer(type)) || any_part(*record, copies_carelessly);
}

// Generated code moves a value with `&` and a placement `new`.
bool has_own_addressing(const Describer& d, const CXXRecordDecl& record) {
  const auto declares = [&](clang::OverloadedOperatorKind op) {
    return llvm::any_of(record.lookup(d.ast.DeclarationNames.getCXXOperatorName(op)), [&](const clang::NamedDecl* it) {
      return op == clang::OO_New || it->getAsFunction() == nullptr || it->getAsFunction()->getNumParams() == 0;
    });
  };
  return declares(clang::OO_New) || declares(clang::OO_Amp) ||
         llvm::any_of(record.bases(), [&](const clang::CXXBaseSpecifier& base) {
           return has_own_addressing(d, *base.getType()->getAsCXXRecordDecl());
         });
}

using Classes = llvm::SmallSetVector<const CXXRecordDecl*, 16>;

void add_class(const clang::Type& type, Classes& classes) {
  if (const CXXRecordDecl* record = type.getBaseElementTypeUnsafe()->getAsCXXRecordDecl()) classes.insert(record);
}

void add_classes(llvm::ArrayRef<clang::TemplateArgument> arguments, Classes& classes) {
  for (const clang::TemplateArgument& argument : arguments) {
    if (argument.getKind() == clang::TemplateArgument::Type) add_class(*argument.getAsType(), classes);
    if (argument.getKind() == clang::TemplateArgument::Pack) add_classes(argument.pack_elements(), classes);
  }
}

// A container declares a copy constructor whatever it holds, so only making the body tells. That is slow, and is kept
// for an instance, and for a class whose parts or their template arguments include one that is undefined or has no
// copy.
bool may_promise_too_much(Describer& d, const CXXRecordDecl& record) {
  if (record.isTriviallyCopyable()) return false;
  if (record.getTemplateInstantiationPattern() != nullptr) return true;
  Classes classes;
  classes.insert(&record);
  for (size_t next = 0; next < classes.size(); ++next) {
    if (d.freely_copied.contains(classes[next])) continue;
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(classes[next]);
    if (instance != nullptr) add_classes(instance->getTemplateArgs().asArray(), classes);
    const CXXRecordDecl* whole = classes[next]->getDefinition();
    if (whole == nullptr) {
      if (instance == nullptr) return true;
      if (!d.sema.isCompleteType(record.getLocation(), d.ast.getCanonicalTagType(instance))) return true;
      whole = instance->getDefinition();
    }
    if (whole->isInvalidDecl()) return true;
    // The library's own parts are passed over: many have no copy, and the class around them supplies one.
    if (!whole->hasUserDeclaredCopyConstructor() || !d.ast.getSourceManager().isInSystemHeader(whole->getLocation())) {
      any_part(*whole, [&](const clang::Type& part) {
        add_class(part, classes);
        return false;
      });
    }
    const clang::CXXConstructorDecl* copy =
        d.sema.LookupCopyingConstructor(const_cast<CXXRecordDecl*>(whole), clang::Qualifiers::Const);
    if (copy == nullptr || copy->isDeleted() || copy->getAccess() == clang::AS_private) return true;
  }
  d.freely_copied.insert_range(classes);
  return false;
}

std::pair<Freedom, const char*> freedom_of(Describer& d, const CXXRecordDecl& record) {
  const QualType self = d.ast.getCanonicalTagType(&record);
  const QualType source = d.ast.getLValueReferenceType(self.withConst());
  const auto has = [&](clang::TypeTrait trait, llvm::ArrayRef<QualType> types) {
    return has_trait(d, trait, types, record.getLocation());
  };
  if (record.isAbstract()) return {Freedom::none, "it is abstract"};
  if (record.hasFlexibleArrayMember()) return {Freedom::none, "it ends in an array of no fixed length"};
  if (!has(clang::UTT_IsDestructible, self)) return {Freedom::none, "its destructor is not public"};
  auto* subject = const_cast<CXXRecordDecl*>(&record);
  const bool is_doubted = may_promise_too_much(d, record);
  if (is_doubted && instance_error(d, d.sema.LookupDestructor(subject)))
    return {Freedom::none, "its destructor does not compile with only these headers: declare one in the class"};
  if (has_own_addressing(d, record)) return {Freedom::pinned, "it has an `operator new` or `operator&` of its own"};
  if (!has(clang::TT_IsConstructible, {self, d.ast.getRValueReferenceType(self)}))
    return {Freedom::pinned, "it has no public move or copy constructor"};
  if (!has(clang::BTT_IsConvertible, {d.ast.getRValueReferenceType(self), self}))
    return {Freedom::pinned, "its move or copy constructor is `explicit`"};
  const bool has_copy = has(clang::TT_IsConstructible, {self, source}) && has(clang::BTT_IsConvertible, {source, self});
  if (has_copy && self.isTriviallyCopyableType(d.ast) && has(clang::TT_IsTriviallyConstructible, {self, source}) &&
      has(clang::BTT_IsTriviallyAssignable, {d.ast.getLValueReferenceType(self), source})) {
    return {Freedom::plain, ""};
  }
  if (record.getNumVBases() != 0) return {Freedom::pinned, "it has a virtual base"};
  if (record.isUnion()) return {Freedom::pinned, "it is a union that cannot be copied as bytes"};
  if (copies_carelessly(*self))
    return {Freedom::pinned, "it has a destructor and a pointer, and declares no move or copy constructor"};
  if (is_doubted && instance_error(d, d.sema.LookupMovingConstructor(subject, 0))) {
    return {Freedom::pinned, record.hasMoveConstructor()
                                 ? "its move constructor does not compile"
                                 : "it declares no move constructor, and what it holds cannot be copied"};
  }
  const bool can_copy =
      has_copy &&
      !(is_doubted && instance_error(d, d.sema.LookupCopyingConstructor(subject, clang::Qualifiers::Const)));
  return {can_copy ? Freedom::cloneable : Freedom::movable, ""};
}

Default default_of(Describer& d, const CXXRecordDecl& record, Freedom freedom) {
  const QualType self = d.ast.getCanonicalTagType(&record);
  if (freedom == Freedom::none) return Default::none;
  if (!has_trait(d, clang::TT_IsConstructible, self, record.getLocation())) {
    // A `const` member deletes the default constructor, and leaves `{}`.
    const auto is_reference = [](const clang::Type& part) { return part.isReferenceType() || part.isRecordType(); };
    return record.isAggregate() && !any_part(record, is_reference) ? Default::constructor : Default::none;
  }
  if (record.getTemplateInstantiationPattern() != nullptr &&
      instance_error(d, d.sema.LookupDefaultConstructor(const_cast<CXXRecordDecl*>(&record)))) {
    return Default::none;
  }
  if (freedom != Freedom::plain || !record.hasTrivialDefaultConstructor()) return Default::constructor;
  // `{}` sets only the first member of a union.
  return holds_union(*self) || !record.isAggregate() ? Default::zero_bytes : Default::zero;
}

class FieldReader {
 public:
  FieldReader(Describer& d, TypeId owner) : d_(d), owner_(owner) {}

  // `around` is a field that stands for `record`, which is the owner or an anonymous member of it.
  void read(const CXXRecordDecl& record, const foreign::Field& around) {
    const clang::ASTRecordLayout& layout = d_.ast.getASTRecordLayout(&record);
    const uint32_t number = record.isUnion() ? unions_++ : 0;
    for (const clang::FieldDecl* declared : record.fields()) {
      foreign::Field field = around;
      field.offset += layout.getFieldOffset(declared->getFieldIndex()) / d_.ast.getCharWidth();
      if (record.isUnion()) {
        field.unions.push_back(number);
        field.alternatives.push_back(declared->getFieldIndex());
      }
      if (declared->isUnnamedBitField()) continue;
      if (declared->getAccess() != clang::AS_public) {
        leave_out(*declared, "it is not public");
      } else if (declared->isAnonymousStructOrUnion()) {
        read(*declared->getType()->getAsCXXRecordDecl(), field);
      } else {
        add(*declared, std::move(field));
      }
    }
  }

 private:
  foreign::Type& owner() { return d_.out.types[owner_]; }

  void leave_out(const clang::FieldDecl& field, std::string reason) {
    owner().has_hidden_state = true;
    d_.leave_out(owner().inside, field.getName(), std::move(reason));
  }

  void name_unnamed_type(const clang::FieldDecl& field) {
    std::string place = owner().spelling + "::" + field.getName().str();
    QualType type = field.getType();
    for (; type->isArrayType() || type->isPointerType(); place += "[0]")
      type = type->isArrayType() ? d_.ast.getAsArrayType(type)->getElementType() : type->getPointeeType();
    const clang::TagDecl* tag = type->getAsTagDecl();
    if (tag == nullptr || tag->hasNameForLinkage()) return;
    d_.given_names.try_emplace(tag->getCanonicalDecl(), d_.homes.at(owner_), owner().name + "_" + field.getName().str(),
                               "dz::Bare<decltype(" + place + ")>");
  }

  void add(const clang::FieldDecl& declared, foreign::Field field) {
    name_unnamed_type(declared);
    const QualType type = declared.getType();
    const std::optional<foreign::Slot> slot = slot_of(d_, type, Position::member);
    if (!slot) {
      leave_out(declared, d_.refusal);
      return;
    }
    const auto alignment = static_cast<uint64_t>(d_.ast.getTypeAlignInChars(type.getCanonicalType()).getQuantity());
    const bool is_misaligned =
        !declared.isBitField() && (owner().alignment < alignment || field.offset % alignment != 0);
    if (!field.unions.empty() && !type.isTriviallyCopyableType(d_.ast)) {
      leave_out(declared, "it lies in a union, and cannot be copied as bytes");
    } else if (is_misaligned && (!slot->cast.empty() || !type.isTriviallyCopyableType(d_.ast))) {
      leave_out(declared, "it is misaligned, and could be reached only through its address");
    } else if (d_.take_name(owner().inside, declared.getName())) {
      owner().is_packed |= is_misaligned;
      field.name = declared.getName();
      field.slot = *slot;
      field.is_bit_field = declared.isBitField();
      field.is_const = d_.ast.getBaseElementType(type).isConstQualified();
      d_.note_position(owner().spelling + "::" + field.name, declared.getLocation());
      owner().fields.push_back(std::move(field));
    }
  }

  Describer& d_;
  TypeId owner_;
  uint32_t unions_ = 0;
};

// Whether C++ converts `derived` to this base, and to each of the base's own, in just one way.
bool is_unambiguous(const Describer& d, const CXXRecordDecl& derived, const CXXRecordDecl& base) {
  clang::CXXBasePaths paths(/*FindAmbiguities=*/true, /*RecordPaths=*/false, /*DetectVirtual=*/false);
  return derived.isDerivedFrom(&base, paths) && !paths.isAmbiguous(d.ast.getCanonicalTagType(&base)) &&
         llvm::all_of(base.bases(), [&](const clang::CXXBaseSpecifier& next) {
           return is_unambiguous(d, derived, *next.getType()->getAsCXXRecordDecl());
         });
}

void leave_out_members(Describer& d, const CXXRecordDecl& base, ScopeId scope) {
  for (const clang::Decl* member : base.decls()) {
    const auto* named = llvm::dyn_cast<clang::ValueDecl>(member);
    if (named == nullptr || named->getIdentifier() == nullptr || named->getAccess() != clang::AS_public) continue;
    const bool is_unlisted = llvm::isa<clang::ClassTemplateSpecializationDecl>(base) && !is_imported(d, base);
    d.leave_out(scope, named->getName(),
                "it comes from the base `" + base.getName().str() + "`, which is " +
                    (is_unlisted ? "an instance of a template that `[cpp.instantiate]` does not list"
                                 : "not imported, not public or there twice"));
  }
}

}  // namespace

void describe_class(Describer& d, const CXXRecordDecl& record, foreign::Type& type) {
  const clang::ASTRecordLayout& layout = d.ast.getASTRecordLayout(&record);
  type.size = layout.getSize().getQuantity();
  type.alignment = layout.getAlignment().getQuantity();
  type.has_destructor = !record.hasTrivialDestructor();
  type.has_hidden_state = type.has_table = record.isDynamicClass();
  std::tie(type.freedom, type.restriction) = freedom_of(d, record);
  type.default_value = default_of(d, record, type.freedom);
}

void describe_bases_and_fields(Describer& d, const CXXRecordDecl& record, TypeId id) {
  const clang::ASTRecordLayout& layout = d.ast.getASTRecordLayout(&record);
  for (const clang::CXXBaseSpecifier& written : record.bases()) {
    const CXXRecordDecl* base = written.getType()->getAsCXXRecordDecl();
    if (written.getAccessSpecifier() != clang::AS_public || !is_imported(d, *base) ||
        !is_unambiguous(d, record, *base)) {
      d.out.types[id].has_hidden_state |= !base->isEmpty();
      leave_out_members(d, *base, d.out.types[id].inside);
      continue;
    }
    const clang::CharUnits offset =
        written.isVirtual() ? layout.getVBaseClassOffset(base) : layout.getBaseClassOffset(base);
    const TypeId type = type_of(d, *base);
    d.out.types[id].bases.push_back({type, static_cast<uint64_t>(offset.getQuantity())});
  }
  FieldReader(d, id).read(record, {});
}

}  // namespace dz::driver
