// The state of describing one parsed set of headers, and the steps. Not for use outside this folder.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "frontend/foreign/description.h"

namespace clang {
class Sema;
}

namespace dz::driver {

using foreign::ScopeId;
using foreign::ShapeId;
using foreign::TypeId;

// The first error in each function whose body could not be made, by its canonical declaration.
using InstanceErrors = llvm::DenseMap<const clang::Decl*, std::string>;

struct Describer {
  // For a type whose own name will not do: a template's instance, or the unnamed type of a field.
  struct GivenName {
    ScopeId scope;
    std::string name;
    std::string spelling;
  };

  clang::Sema& sema;
  clang::ASTContext& ast;
  foreign::Description& out;
  llvm::function_ref<bool(clang::SourceLocation)> is_wanted;
  const InstanceErrors& instance_errors;

  // Declarations are keyed by their canonical one.
  llvm::DenseMap<const clang::Decl*, TypeId> types{};
  llvm::DenseMap<const clang::Decl*, GivenName> given_names{};
  llvm::DenseMap<const clang::Decl*, ScopeId> namespaces{};
  llvm::DenseSet<const clang::Decl*> described{};
  llvm::DenseSet<const clang::Decl*> sound_instances{};
  llvm::DenseSet<const clang::Decl*> freely_copied{};        // classes that mention nothing which cannot be copied
  llvm::DenseMap<TypeId, ScopeId> homes{};                   // where each imported type has its name
  std::deque<const clang::CXXRecordDecl*> unread_classes{};  // whose members are yet to be described
  llvm::StringMap<ShapeId> shapes{};
  llvm::StringMap<bool> names{};  // by scope and name: whether functions have it
  std::string refusal{};          // why the last type could not be mapped
  llvm::StringMap<uint32_t> files{};
  bool has_c_function = false;
  bool has_cpp_function = false;

  // False if the name has a meaning already, and this is not one more overload.
  bool take_name(ScopeId scope, llvm::StringRef name, bool is_function = false);
  bool is_taken(ScopeId scope, llvm::StringRef name) const;
  void leave_out(ScopeId scope, llvm::StringRef name, std::string reason, bool is_function = false);
  void note_position(std::string name, clang::SourceLocation location);
};

// Where a type stands.
enum class Position : uint8_t { value, member, pointee };

// types.cpp. Those that give none or nothing have set `refusal`.
ShapeId add_shape(Describer& d, foreign::Shape shape);
ShapeId shape_of(Describer& d, clang::QualType type, Position position);
std::optional<foreign::Slot> slot_of(Describer& d, clang::QualType type, Position position = Position::value);
std::optional<foreign::Slot> slot_of(Describer& d, const clang::ParmVarDecl& parameter);
// Adds the type on first use, as a handle if it is not imported. None if generated code could not spell it.
TypeId type_of(Describer& d, const clang::TagDecl& tag);
bool is_imported(Describer& d, const clang::TagDecl& tag);
ScopeId scope_of(Describer& d, const clang::DeclContext& context);
// Of a type that has been mapped.
std::string spell(Describer& d, clang::QualType type);
// `::a::b::`
std::string qualifier_of(Describer& d, const clang::DeclContext& context);
void add_type_name(Describer& d, ScopeId scope, llvm::StringRef name, TypeId type);
void name_instance(Describer& d, const clang::TagDecl& instance, llvm::StringRef name);

// classes.cpp
// What its values can do, and its layout as a whole.
void describe_class(Describer& d, const clang::CXXRecordDecl& record, foreign::Type& type);
void describe_bases_and_fields(Describer& d, const clang::CXXRecordDecl& record, TypeId id);

// instances.cpp
void note_instance_error(const clang::Sema& sema, const clang::Diagnostic& error, InstanceErrors& errors);
// What C++ would report for a call of `function`, in its body or in one that it reaches. Nothing for null.
std::optional<std::string> instance_error(Describer& d, const clang::FunctionDecl* function);

// declarations.cpp
void describe_headers(Describer& d);
// Those of every class that has been met, and of all that they mention in turn.
void describe_members(Describer& d);
void add_function(Describer& d, foreign::Function function);
// Another name for a free function, by a macro or by `using`. False if `target` cannot have one.
bool describe_renamed(Describer& d, const clang::NamedDecl& target, ScopeId scope, llvm::StringRef name);

// values.cpp
void describe_variable(Describer& d, const clang::VarDecl& variable, ScopeId scope);
// A type, and the enumerators that it adds to the scope around it.
void describe_tag(Describer& d, const clang::TagDecl& tag, ScopeId scope);
// `value` is what the macro stands for.
void describe_macro(Describer& d, llvm::StringRef name, const clang::Expr& value);

}  // namespace dz::driver
