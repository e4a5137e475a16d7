// The one mangler: the C++ name of each item, within its namespace or class.
//
// A name is the Dazzle one wherever that is unique. Otherwise it is `<name>__<words>`, where the words give the type
// arguments in prefix form: `Queue__i64`, `List__geo_Point`, `Pair__ref_str_opt_u8`.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/StringSaver.h>

#include <string>

#include "frontend/emit/piece.h"
#include "frontend/lower/item.h"

namespace dz::emit {

using declare::FunctionId;
using declare::Program;
using declare::TypeId;
using lower::Item;
using lower::ItemKind;

// What naming needs to know of the whole program. Shared between threads.
struct Namespaces {
  explicit Namespaces(const Program& program);

  struct Module {
    std::string qualifier;  // `::dz::a::b::`
    std::string opening;    // `namespace dz { namespace a { namespace b {`
    std::string closing;
    std::string words;
    Hash hash;  // of its name, which unlike its number stays when other modules come and go
    llvm::SmallDenseSet<NameId, 1> inner_modules;  // `b`, for `a`: its own items cannot have that name
  };
  struct InitializerOwner {
    const declare::Declaration* declaration = nullptr;
    FunctionId function = FunctionId::none;  // if that is the declaration
    NameId member = NameId::none;
  };

  Store<ModuleId, Module> modules;
  Store<declare::InitializerId, InitializerOwner> initializers;
};

// Remembers its answers, so each thread needs its own. Results last as long as it does.
class Mangler {
 public:
  Mangler(const Program& program, const Namespaces& namespaces) : program_(program), namespaces_(namespaces) {}

  // The declaration that an item is named after and shares a namespace with. Null for an item of `namespace dz`.
  const declare::Declaration* owner_of(Item item) const;
  llvm::StringRef name_of(Item item);
  // Unique within the namespace, which a member's own name is not.
  std::string unique_name_of(Item item);
  // The same for the same item in every build.
  PieceKey key_of(Item item);
  // Of a struct, union, enum, tuple or trait.
  llvm::StringRef name_of(TypeId type) { return name_of(Item::of_type(ItemKind::type, type)); }
  llvm::StringRef words_of(TypeId type);
  llvm::StringRef identifier_of(NameId name);
  // A field, variant or method. C++ does not let it share its class's name.
  llvm::StringRef member_of(const declare::Declaration& owner, NameId name);

 private:
  std::string make_name(Item item);
  std::string make_words(TypeId type);
  std::string words_of(llvm::ArrayRef<TypeId> types);
  std::string declared_name(const declare::Declaration& declaration, const std::string& words);
  std::string nominal_words(TypeId type);
  std::string function_words(const declare::Function& function, llvm::ArrayRef<TypeId> args);
  std::string made_up_words(const declare::Nominal& nominal, llvm::ArrayRef<TypeId> args);
  std::string constant_words(const declare::Const& constant, llvm::ArrayRef<TypeId> args);
  std::string initializer_words(Item item);
  std::string place_words(const declare::Declaration& declaration);
  llvm::StringRef save(const std::string& text);

  const Program& program_;
  const Namespaces& namespaces_;
  llvm::BumpPtrAllocator storage_;
  llvm::DenseMap<Item, llvm::StringRef> names_;
  llvm::DenseMap<Item, PieceKey> keys_;
  llvm::DenseMap<TypeId, llvm::StringRef> words_;
  llvm::DenseMap<NameId, llvm::StringRef> identifiers_;
};

}  // namespace dz::emit
