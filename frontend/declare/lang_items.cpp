// Finds the declarations of `std` that lang_items.def lists.
#include "frontend/declare/declarer.h"

namespace dz::declare {
namespace {

Entity std_item(Declarer& declarer, llvm::StringRef name) {
  return declarer.tables.modules[ModuleId::std].items.lookup(declarer.program.names.intern(name)).entity;
}

NominalId nominal_in(const Program& program, const Entity& entity) {
  if (entity.kind == Entity::Kind::generic_type) return entity.nominal();
  return entity.kind == Entity::Kind::type ? program.types[entity.type].nominal() : NominalId::none;
}

TraitId trait_in(const Entity& entity) { return entity.kind == Entity::Kind::trait ? entity.trait() : TraitId::none; }

uint32_t own_member(Declarer& declarer, const Entity& owner, llvm::StringRef name, Member::Kind kind) {
  const NominalId nominal = nominal_in(declarer.program, owner);
  if (nominal == NominalId::none) return no_index;
  const OwnMember member = declarer.tables.members[nominal].find(declarer.program.names.intern(name));
  return member.kind == kind ? member.index : no_index;
}

FunctionId std_function(Declarer& declarer, llvm::StringRef owner_name, llvm::StringRef name) {
  const Entity entity = std_item(declarer, owner_name.empty() ? name : owner_name);
  if (owner_name.empty()) return entity.kind == Entity::Kind::function ? entity.function() : FunctionId::none;
  if (entity.kind == Entity::Kind::trait) {
    return find_trait_method(declarer.program, entity.trait(), declarer.program.names.intern(name));
  }
  return static_cast<FunctionId>(own_member(declarer, entity, name, Member::Kind::function));
}

ConstId std_constant(Declarer& declarer, llvm::StringRef owner, llvm::StringRef name) {
  return static_cast<ConstId>(own_member(declarer, std_item(declarer, owner), name, Member::Kind::constant));
}

template <class Id>
Id required(Declarer& declarer, Id id, llvm::StringRef owner, llvm::StringRef name) {
  if (id == Id::none) {
    declarer.diagnostics
        .error(Code::Internal, {}, "the standard library does not declare `{0}{1}{2}`", owner,
               owner.empty() ? "" : "::", name)
        .help("the installation is damaged; install `dz` again");
  }
  return id;
}

}  // namespace

bool find_lang_items(Declarer& declarer) {
  const size_t earlier_errors = declarer.diagnostics.error_count();
  LangItems& lang = declarer.program.lang;
#define DZ_TRAIT(member, name) lang.member = required(declarer, trait_in(std_item(declarer, name)), "", name);
#define DZ_TYPE(member, name) \
  lang.member = required(declarer, nominal_in(declarer.program, std_item(declarer, name)), "", name);
#define DZ_FUNCTION(member, owner, name) \
  lang.member = required(declarer, std_function(declarer, owner, name), owner, name);
#define DZ_CONST(member, owner, name) \
  lang.member = required(declarer, std_constant(declarer, owner, name), owner, name);
#include "frontend/declare/lang_items.def"
  if (declarer.diagnostics.error_count() != earlier_errors) return false;

  Program& program = declarer.program;
  for (const NominalId handle : {lang.box, lang.rc, lang.weak, lang.unguarded}) {
    program.generics[program.nominals[handle].generics.front()].takes_traits = true;
  }
  return true;
}

}  // namespace dz::declare
