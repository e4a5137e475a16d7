// Walks namespaces and classes, and describes their functions and their names for types.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/ADT/StringExtras.h>

#include "clang-driver/import/describer.h"

namespace dz::driver {
namespace {

using clang::QualType;
using foreign::Function;

// Those that Dazzle has too.
bool is_imported_operator(const clang::FunctionDecl& function) {
  const size_t operands = function.getNumParams() + (function.isCXXInstanceMember() ? 1 : 0);
  const llvm::StringRef spelling = clang::getOperatorSpelling(function.getOverloadedOperator());
  if (operands == 1) return llvm::is_contained({"-", "~", "!"}, spelling);
  return llvm::is_contained({"+", "-",  "*",  "/",  "%",  "&",  "|",  "^",  "<<", ">>", "==", "!=",  "<",  "<=",
                             ">", ">=", "[]", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="},
                            spelling);
}

// `format(printf, N, N + 1)`, with the format as the last fixed parameter.
bool takes_text(const clang::FunctionDecl& function) {
  const size_t count = function.getNumParams() + (function.isCXXInstanceMember() ? 1 : 0);
  return llvm::any_of(function.specific_attrs<clang::FormatAttr>(), [&](const clang::FormatAttr* format) {
    return format->getType()->getName().contains("printf") && std::cmp_equal(format->getFormatIdx(), count) &&
           std::cmp_equal(format->getFirstArg(), count + 1);
  });
}

const char* why_not_callable(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (function.isDeleted() || function.isUnavailable()) return "it is deleted";
  if (function.isImmediateFunction()) return "it is `consteval`, so only C++ can call it, as it compiles";
  if (function.isVariadic() && !takes_text(function)) return "it is variadic, and not declared to be like `printf`";
  if (function.hasAttr<clang::TargetAttr>()) return "it needs instructions that the target may not have";
  if (function.hasAttr<clang::ReturnsTwiceAttr>()) return "it can return twice";
  if (function.getReturnType()->isUndeducedType()) return "its result type is not written";
  if (method != nullptr && method->getRefQualifier() == clang::RQ_RValue) return "it is only for temporaries";
  return nullptr;
}

bool add_signature(Describer& d, const clang::FunctionDecl& declared, Function& function) {
  for (const clang::ParmVarDecl* parameter : declared.parameters()) {
    const std::optional<foreign::Slot> slot = slot_of(d, *parameter);
    if (!slot) return false;
    function.parameters.push_back({parameter->getName().str(), *slot});
  }
  // A later declaration may add defaults.
  const size_t defaults = declared.getNumParams() - declared.getMostRecentDecl()->getMinRequiredArguments();
  function.required = function.parameters.size() - defaults;
  const std::optional<foreign::Slot> result = slot_of(d, declared.getReturnType());
  if (result) function.result = *result;
  return result.has_value();
}

void add_origins(const Describer& d, const clang::FunctionDecl& declared, Function& function) {
  std::string path = declared.getQualifiedNameAsString();
  if (path != d.out.scopes[function.scope].path + function.name) function.origins.push_back(std::move(path));
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declared)) {
    for (const clang::CXXMethodDecl* overridden : method->overridden_methods()) add_origins(d, *overridden, function);
  }
}

// Whether C++ finds another overload just as good for arguments of exactly the first `count` parameters' types.
bool has_rival(const clang::FunctionDecl& function, unsigned count) {
  const auto is_const = [](const clang::FunctionDecl& it) {
    return it.getType()->castAs<clang::FunctionType>()->isConst();
  };
  const auto ties = [](const clang::ParmVarDecl* ours, const clang::ParmVarDecl* theirs) {
    const QualType a = ours->getType();
    const QualType b = theirs->getType();
    if (a->isReferenceType() && b->isReferenceType()) return clang::ASTContext::hasSameType(a, b);
    // A value is passed as a temporary or as it is, and a reference never as a temporary.
    if (a->isReferenceType() && b->isRValueReferenceType()) return false;
    return clang::ASTContext::hasSameUnqualifiedType(a.getNonReferenceType(), b.getNonReferenceType());
  };
  return llvm::any_of(
      function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()), [&](const clang::NamedDecl* each) {
        const auto* other = llvm::dyn_cast<clang::FunctionDecl>(each->getUnderlyingDecl());
        return other != nullptr && other->getCanonicalDecl() != function.getCanonicalDecl() &&
               other->getDeclContext()->getRedeclContext()->Equals(function.getDeclContext()->getRedeclContext()) &&
               is_const(*other) == is_const(function) && other->getMinRequiredArguments() <= count &&
               count <= other->getNumParams() && other->getTrailingRequiresClause().isNull() &&
               function.getTrailingRequiresClause().isNull() &&
               std::ranges::equal(function.parameters().take_front(count), other->parameters().take_front(count), ties);
      });
}

// A cast of its address picks one overload where a call cannot. A method's is written after `.` or `->`.
void spell_by_address(Describer& d, const clang::FunctionDecl& declared, Function& function) {
  llvm::SmallVector<std::string> parameters;
  for (const clang::ParmVarDecl* parameter : declared.parameters())
    parameters.push_back(spell(d, parameter->getType()));
  const std::string qualifier = qualifier_of(d, *declared.getDeclContext());
  const auto* method = function.form == Function::Form::method ? llvm::cast<clang::CXXMethodDecl>(&declared) : nullptr;
  std::string type = spell(d, declared.getReturnType()) + " (" + (method != nullptr ? qualifier : "") + "*)(" +
                     llvm::join(parameters, ", ") + ")";
  if (method != nullptr && method->isConst()) type += " const";
  if (method != nullptr && method->getRefQualifier() == clang::RQ_LValue) type += "&";
  function.spelling = (method != nullptr ? "*static_cast<" : "static_cast<") + type + ">(&" + qualifier +
                      declared.getNameAsString() + ")";
  function.required = function.parameters.size();
}

// Empty if a call of it compiles.
std::string why_call_fails(Describer& d, const clang::FunctionDecl& declared) {
  if (declared.getTemplateInstantiationPattern(/*ForDefinition=*/false) == nullptr) return "";
  if (!declared.getTrailingRequiresClause().isNull()) {
    clang::ConstraintSatisfaction satisfaction;
    if (d.sema.CheckFunctionConstraints(&declared, satisfaction) || !satisfaction.IsSatisfied)
      return "these template arguments do not meet its `requires` clause";
  }
  const std::optional<std::string> error = instance_error(d, &declared);
  return error ? "it does not compile for these template arguments (" + *error + ")" : "";
}

// `function` has its form, scope, name and spelling, and a method has its receiver.
void describe_callable(Describer& d, const clang::FunctionDecl& declared, Function function) {
  const clang::FunctionDecl& latest = *declared.getMostRecentDecl();
  const char* refusal = why_not_callable(latest);
  if (refusal != nullptr || !add_signature(d, declared, function)) {
    d.leave_out(function.scope, function.name, refusal != nullptr ? refusal : d.refusal, true);
    return;
  }
  if (std::string failure = why_call_fails(d, declared); !failure.empty()) {
    d.leave_out(function.scope, function.name, std::move(failure), true);
    return;
  }
  if (!latest.isVariadic() && declared.getPrimaryTemplate() == nullptr &&
      has_rival(declared, declared.getNumParams())) {
    if (function.form == Function::Form::constructor || declared.getFriendObjectKind() != clang::Decl::FOK_None) {
      d.leave_out(function.scope, function.name, "C++ cannot tell a call of it from one of another overload", true);
      return;
    }
    spell_by_address(d, declared, function);
  }
  // The rival of a shorter call has been left out, so nothing would report that call.
  for (unsigned count = function.required;
       function.form == Function::Form::constructor && count < declared.getNumParams(); ++count) {
    if (has_rival(declared, count)) function.required = count + 1;
  }
  add_origins(d, declared, function);
  d.note_position(d.out.scopes[function.scope].path + function.name, declared.getLocation());
  function.takes_text = latest.isVariadic();
  function.is_operator = declared.isOverloadedOperator();
  function.is_overloaded |=
      function.is_operator ||
      !declared.getDeclContext()->getRedeclContext()->lookup(declared.getDeclName()).isSingleResult();
  add_function(d, std::move(function));
}

bool has_usable_name(const clang::FunctionDecl& function) {
  return function.isOverloadedOperator() ? is_imported_operator(function) : function.getIdentifier() != nullptr;
}

void describe_function(Describer& d, const clang::FunctionDecl& declared, ScopeId scope) {
  if (!has_usable_name(declared) || declared.getPrimaryTemplate() != nullptr) return;
  if (!d.described.insert(declared.getCanonicalDecl()).second) return;
  if (!declared.isDefined()) (declared.isExternC() ? d.has_c_function : d.has_cpp_function) = true;
  const std::string name = declared.getNameAsString();
  // Only look-up through its arguments finds a function that is declared as a friend.
  const bool is_friend = declared.getFriendObjectKind() != clang::Decl::FOK_None;
  describe_callable(d, declared,
                    {.scope = scope,
                     .name = name,
                     .spelling = (is_friend ? "" : qualifier_of(d, *declared.getDeclContext())) + name});
}

void describe_method(Describer& d, const clang::CXXMethodDecl& declared, TypeId owner, bool is_borrowed) {
  const ScopeId scope = d.out.types[owner].inside;
  const ShapeId self = add_shape(d, {foreign::Shape::Kind::named, false, index_of(owner)});
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declared)) {
    if (constructor->isCopyOrMoveConstructor() || (is_borrowed && constructor->isDefaultConstructor()) ||
        d.out.types[owner].freedom == foreign::Type::Freedom::none)
      return;
    describe_callable(d, declared,
                      {.form = Function::Form::constructor,
                       .scope = scope,
                       .name = is_borrowed ? d.out.types[owner].name : declared.getParent()->getName().str(),
                       .owner = owner,
                       .is_overloaded = true,
                       .is_pure = declared.isConstexpr() && !is_borrowed});
  } else if (declared.isStatic()) {
    describe_function(d, declared, scope);
  } else if (has_usable_name(declared)) {
    const std::string name = declared.getNameAsString();
    const ShapeId receiver = add_shape(d, {foreign::Shape::Kind::reference, !declared.isConst(), 0, {self}});
    describe_callable(d, declared,
                      {.form = Function::Form::method,
                       .scope = scope,
                       .name = name,
                       .spelling = name,
                       .owner = owner,
                       .parameters = {{"self", {receiver, true}}},
                       .is_overloaded = is_borrowed});
  }
}

void describe_alias(Describer& d, const clang::TypedefNameDecl& alias, ScopeId scope) {
  const QualType type = alias.getUnderlyingType();
  const clang::TagDecl* tag = type->getAsTagDecl();
  if (tag != nullptr && is_imported(d, *tag)) {
    add_type_name(d, scope, alias.getName(), type_of(d, *tag));
    return;
  }
  const bool has_form = shape_of(d, type, Position::value) != ShapeId::none;
  d.leave_out(scope, alias.getName(),
              has_form
                  ? "it is only another name for `" + type.getCanonicalType().getAsString(d.ast.getPrintingPolicy()) +
                        "`: write that type's Dazzle form"
                  : d.refusal);
}

void describe_using(Describer& d, const clang::UsingDecl& declaration, ScopeId scope) {
  if (declaration.getIdentifier() == nullptr) return;
  for (const clang::UsingShadowDecl* shadow : declaration.shadows()) {
    const clang::NamedDecl* target = shadow->getTargetDecl();
    const auto* tag = llvm::dyn_cast<clang::TagDecl>(target);
    if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(target)) {
      describe_alias(d, *alias, scope);
    } else if (tag != nullptr && is_imported(d, *tag)) {
      add_type_name(d, scope, declaration.getName(), type_of(d, *tag));
    } else if (!describe_renamed(d, *target, scope, declaration.getName())) {
      d.leave_out(scope, declaration.getName(),
                  "`using` only borrows it: name `" + target->getQualifiedNameAsString() + "` itself");
    }
  }
}

// What namespaces and classes can both declare.
void describe_declaration(Describer& d, const clang::NamedDecl& declaration, ScopeId scope) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    describe_function(d, *function, scope);
  } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    describe_variable(d, *variable, scope);
  } else if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&declaration)) {
    describe_tag(d, *tag, scope);
  } else if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&declaration)) {
    describe_alias(d, *alias, scope);
  } else if (const auto* borrowed = llvm::dyn_cast<clang::UsingDecl>(&declaration)) {
    describe_using(d, *borrowed, scope);
  } else if (const auto* space = llvm::dyn_cast<clang::NamespaceAliasDecl>(&declaration)) {
    d.leave_out(scope, space->getName(),
                "it is only another name for `" + space->getNamespace()->getQualifiedNameAsString() + "`");
  } else if (llvm::isa<clang::ClassTemplateDecl>(declaration)) {
    d.leave_out(scope, declaration.getName(), "it is a template: list each instance under `[cpp.instantiate]`");
  } else if (llvm::isa<clang::TemplateDecl>(declaration)) {
    d.leave_out(scope, declaration.getNameAsString(), "it is a template", declaration.getAsFunction() != nullptr);
  }
}

void describe_namespace(Describer& d, const clang::DeclContext& context) {
  for (const clang::Decl* each : context.decls()) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(each)) {
      describe_namespace(d, *llvm::cast<clang::DeclContext>(each));
      continue;
    }
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(each);
    if (named == nullptr || named->isImplicit() || named->isInvalidDecl() || named->isCXXClassMember() ||
        !d.is_wanted(named->getLocation())) {
      continue;
    }
    const ScopeId scope = scope_of(d, *named->getDeclContext());
    if (named->isInAnonymousNamespace()) {
      d.leave_out(scope, named->getNameAsString(), "it is in an anonymous namespace",
                  named->getAsFunction() != nullptr);
    } else {
      describe_declaration(d, *named, scope);
    }
  }
}

// The one function that a member template stands for if a call deduces nothing, as with `std::string(const char*)`.
const clang::CXXMethodDecl* sole_instance(Describer& d, const clang::Decl& member) {
  const auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(&member);
  if (generic == nullptr || !generic->getTemplatedDecl()->isCXXInstanceMember() ||
      generic->getTemplateParameters()->getMinRequiredArguments() != 0 ||
      llvm::any_of(generic->getTemplatedDecl()->parameters(),
                   [](const clang::ParmVarDecl* it) { return it->getType()->isDependentType(); })) {
    return nullptr;
  }
  clang::FunctionDecl* instance = nullptr;
  clang::sema::TemplateDeductionInfo info(generic->getLocation());
  const auto result =
      d.sema.DeduceTemplateArguments(const_cast<clang::FunctionTemplateDecl*>(generic), nullptr, instance, info);
  return result == clang::TemplateDeductionResult::Success ? llvm::cast<clang::CXXMethodDecl>(instance) : nullptr;
}

bool is_found_in(Describer& d, const clang::CXXRecordDecl& record, const clang::NamedDecl& member) {
  clang::LookupResult found(d.sema, member.getDeclName(), record.getLocation(), clang::Sema::LookupMemberName);
  found.suppressDiagnostics();
  d.sema.LookupQualifiedName(found, const_cast<clang::CXXRecordDecl*>(&record));
  return !found.isAmbiguous() && llvm::is_contained(found, &member);
}

// A base that is an unlisted instance has no Dazzle type, so `record` takes its methods as its own.
void borrow_methods(Describer& d, const clang::CXXRecordDecl& record, const clang::CXXRecordDecl& from, TypeId owner) {
  for (const clang::CXXBaseSpecifier& written : from.bases()) {
    const clang::CXXRecordDecl& base = *written.getType()->getAsCXXRecordDecl();
    const bool is_unlisted = llvm::isa<clang::ClassTemplateSpecializationDecl>(base) && !is_imported(d, base);
    if (written.getAccessSpecifier() != clang::AS_public || (&from == &record && !is_unlisted)) continue;
    for (const clang::CXXMethodDecl* method : base.methods()) {
      if (method->getAccess() != clang::AS_public || !has_usable_name(*method) || !is_found_in(d, record, *method))
        continue;
      if (method->isStatic()) {
        describe_renamed(d, *method, d.out.types[owner].inside, method->getNameAsString());
      } else {
        describe_method(d, *method, owner, true);
      }
    }
    borrow_methods(d, record, base, owner);
  }
}

void describe_friend(Describer& d, const clang::FriendDecl& befriended) {
  const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(befriended.getFriendDecl());
  if (function == nullptr || function->isCXXClassMember()) return;
  if (function->isOverloadedOperator()) {
    describe_function(d, *function, scope_of(d, *function->getDeclContext()));
  } else if (!d.described.contains(function->getCanonicalDecl()) && d.is_wanted(function->getLocation())) {
    d.leave_out(scope_of(d, *function->getDeclContext()), function->getNameAsString(),
                "it is declared only as a `friend`: declare it outside the class too", true);
  }
}

void describe_member(Describer& d, const clang::Decl& member, TypeId owner) {
  if (const auto* befriended = llvm::dyn_cast<clang::FriendDecl>(&member)) {
    describe_friend(d, *befriended);
    return;
  }
  const auto* named = llvm::dyn_cast<clang::NamedDecl>(&member);
  // A defaulted `<=>` declares `==` too.
  const bool is_equality = named != nullptr && named->getDeclName().getCXXOverloadedOperator() == clang::OO_EqualEqual;
  if (named == nullptr || (named->isImplicit() && !is_equality) || named->isInvalidDecl() ||
      !named->isCXXClassMember() || llvm::isa<clang::FieldDecl>(named)) {
    return;
  }
  const ScopeId scope = d.out.types[owner].inside;
  if (named->getAccess() != clang::AS_public) {
    if (named->getIdentifier() != nullptr) d.leave_out(scope, named->getName(), "it is not public");
  } else if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(named)) {
    describe_method(d, *method, owner, false);
  } else if (const clang::CXXMethodDecl* instance = sole_instance(d, *named)) {
    describe_method(d, *instance, owner, false);
  } else if (const auto* borrowed = llvm::dyn_cast<clang::UsingDecl>(named)) {
    for (const clang::UsingShadowDecl* shadow : borrowed->shadows()) {
      const auto* target = llvm::dyn_cast<clang::CXXMethodDecl>(shadow->getTargetDecl());
      if (target == nullptr || target->isStatic()) continue;
      // An inherited constructor is only as public as it is in the base.
      if (!llvm::isa<clang::CXXConstructorDecl>(target) || target->getAccess() == clang::AS_public)
        describe_method(d, *target, owner, true);
    }
  } else {
    describe_declaration(d, *named, scope);
  }
}

void add_implicit_constructor(Describer& d, const clang::CXXRecordDecl& record, TypeId id) {
  const foreign::Type& type = d.out.types[id];
  const bool is_written = llvm::any_of(record.ctors(), [](const clang::CXXConstructorDecl* constructor) {
    return !constructor->isImplicit() && constructor->isDefaultConstructor();
  });
  const bool is_called = type.default_value == foreign::Type::Default::constructor ||
                         (type.default_value != foreign::Type::Default::none && !record.isAggregate());
  if (is_written || !is_called) return;
  d.out.functions.push_back(
      {.form = Function::Form::constructor,
       .scope = type.inside,
       .name = type.name,
       .owner = id,
       .result = {add_shape(d, {})},
       .is_pure = record.hasTrivialDefaultConstructor() || record.hasConstexprDefaultConstructor()});
}

}  // namespace

void add_function(Describer& d, Function function) {
  const bool has_no_name = function.is_operator || function.form == Function::Form::constructor;
  if (has_no_name || d.take_name(function.scope, function.name, true)) d.out.functions.push_back(std::move(function));
}

bool describe_renamed(Describer& d, const clang::NamedDecl& target, ScopeId scope, llvm::StringRef name) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&target);
  if (function == nullptr || function->getIdentifier() == nullptr || function->getPrimaryTemplate() != nullptr ||
      function->isInAnonymousNamespace()) {
    return false;
  }
  describe_callable(d, *function,
                    {.scope = scope,
                     .name = name.str(),
                     .spelling = qualifier_of(d, *function->getDeclContext()) + function->getName().str()});
  return true;
}

void describe_headers(Describer& d) { describe_namespace(d, *d.ast.getTranslationUnitDecl()); }

void describe_members(Describer& d) {
  for (; !d.unread_classes.empty(); d.unread_classes.pop_front()) {
    const clang::CXXRecordDecl& record = *d.unread_classes.front();
    const TypeId id = type_of(d, record);
    borrow_methods(d, record, record, id);
    describe_bases_and_fields(d, record, id);
    for (const clang::Decl* member : record.decls()) describe_member(d, *member, id);
    add_implicit_constructor(d, record, id);
  }
}

}  // namespace dz::driver
