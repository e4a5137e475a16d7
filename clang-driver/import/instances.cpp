// Whether C++ can make the body of a function that it makes only on use: a template's, or one that it supplies.
//
// Clang reports an error in an instance once, to its first user. So each error is kept with the functions that were
// being made, and a later question follows the calls to see if it reaches one of them.
#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Sema.h>

#include "clang-driver/import/describer.h"

namespace dz::driver {
namespace {

using clang::FunctionDecl;
using Functions = llvm::SmallSetVector<const FunctionDecl*, 16>;

void add_destructor(Describer& d, clang::QualType type, Functions& callees) {
  clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor()) return;
  if (const FunctionDecl* destructor = d.sema.LookupDestructor(record->getDefinition())) callees.insert(destructor);
}

void add_callees(Describer& d, const clang::Stmt* root, Functions& callees) {
  for (llvm::SmallVector<const clang::Stmt*, 32> pending{root}; !pending.empty();) {
    const clang::Stmt* node = pending.pop_back_val();
    if (node == nullptr || llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(node)) continue;
    const clang::Decl* used = nullptr;
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(node)) {
      used = name->getDecl();
    } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(node)) {
      used = member->getMemberDecl();
    } else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(node)) {
      used = construction->getConstructor();
    } else if (const auto* inherited = llvm::dyn_cast<clang::CXXInheritedCtorInitExpr>(node)) {
      used = inherited->getConstructor();
    } else if (const auto* deletion = llvm::dyn_cast<clang::CXXDeleteExpr>(node)) {
      add_destructor(d, deletion->getDestroyedType(), callees);
    }
    if (const auto* function = llvm::dyn_cast_or_null<FunctionDecl>(used)) callees.insert(function);
    llvm::append_range(pending, node->children());
  }
}

void add_callees(Describer& d, const FunctionDecl& definition, Functions& callees) {
  add_callees(d, definition.getBody(), callees);
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition)) {
    for (const clang::CXXCtorInitializer* each : constructor->inits()) add_callees(d, each->getInit(), callees);
  } else if (const auto* destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(&definition)) {
    const clang::CXXRecordDecl& record = *destructor->getParent();
    if (record.isUnion()) return;
    for (const clang::CXXBaseSpecifier& base : record.bases()) add_destructor(d, base.getType(), callees);
    for (const clang::FieldDecl* field : record.fields()) add_destructor(d, field->getType(), callees);
  }
}

bool is_made_on_use(const FunctionDecl& function) {
  if (function.isDeleted() || function.isTrivial() || function.isDependentContext()) return false;
  return function.isDefaulted() || function.isImplicit() ||
         function.getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation;
}

}  // namespace

void note_instance_error(const clang::Sema& sema, const clang::Diagnostic& error, InstanceErrors& errors) {
  using Context = clang::Sema::CodeSynthesisContext;
  llvm::SmallString<128> text;
  error.FormatDiagnostic(text);
  for (const Context& context : sema.CodeSynthesisContexts) {
    const bool makes_body =
        context.Kind == Context::TemplateInstantiation || context.Kind == Context::DefiningSynthesizedFunction;
    if (makes_body && llvm::isa_and_nonnull<FunctionDecl>(context.Entity))
      errors.try_emplace(context.Entity->getCanonicalDecl(), text.str());
  }
}

std::optional<std::string> instance_error(Describer& d, const FunctionDecl* function) {
  if (function == nullptr) return std::nullopt;
  Functions reached;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next) {
    auto* each = const_cast<FunctionDecl*>(reached[next]);
    if (!is_made_on_use(*each) || d.sound_instances.contains(each)) continue;
    const clang::Decl* key = each->getCanonicalDecl();
    if (!each->isDefined() || each->isDefaulted()) {
      if (!d.instance_errors.contains(key)) d.sema.MarkFunctionReferenced(function->getLocation(), each);
      if (!d.instance_errors.contains(key) && !each->isDefined() && each->isImplicitlyInstantiable())
        d.sema.InstantiateFunctionDefinition(function->getLocation(), each);
    }
    if (const auto error = d.instance_errors.find(key); error != d.instance_errors.end()) return error->second;
    if (const FunctionDecl* definition = each->getDefinition()) add_callees(d, *definition, reached);
  }
  d.sound_instances.insert_range(reached);
  return std::nullopt;
}

}  // namespace dz::driver
