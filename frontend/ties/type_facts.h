// What the ties check asks about types. The answers are kept, and shared by all threads.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>

#include "frontend/declare/program.h"
#include "frontend/declare/type_cache.h"

namespace dz::ties {

using declare::Program;
using declare::Type;
using declare::TypeId;
using declare::TypeKind;
using declare::TypeList;

class TypeFacts {
 public:
  explicit TypeFacts(const Program& program);

  const Program& program;

  // The associated types of all its `impl`s.
  llvm::ArrayRef<TypeId> types_chosen_for(const declare::Nominal& nominal) const;
  // Something in it can die: a block, a payload, tied bytes, or such a thing behind a `&mut`.
  bool has_leaves(TypeId type) const;
  // Overwriting a value ends views into it.
  bool dies_on_assignment(TypeId type) const;
  // It owns a block whose views do not depend on where the value itself lies.
  bool owns_detached_block(TypeId type) const;
  // Handing it on must be declared with `sends` or `@home`.
  bool has_declared_home(TypeId type) const;
  // It is a view or a pointer, or a tuple, optional or array that holds one.
  bool holds_address(TypeId type) const;
  // It holds a view through which something can be written.
  bool lends(TypeId type) const;
  // It holds an address that can be replaced by another: any but a reference that is a struct's field.
  bool can_reaim(TypeId type) const;
  // An `Rc` or `Weak` can be reached from it.
  bool reaches_counted_handle(TypeId type) const;
  // It is or views a closure.
  // Whether a value of one type could lie in, or be reached from, one of the other.
  bool could_nest(TypeId first, TypeId second) const;
  // A thread-local static that can hold an `Rc` or a `Weak`.
  bool keeps_handles_per_thread(declare::StaticId id) const;
  bool holds_closure(TypeId type) const;
  // Dropping it may run code outside `std`.
  bool has_foreign_drop(TypeId type) const;
  // It is `Iterable` but not indexable, so no path goes on past its `[*]`.
  bool is_only_iterable(TypeId type) const;

  // Some `drop` or `clone` of the program has `#[main_thread]`.
  bool has_marked_specials() const { return has_marked_specials_; }
  // Some view struct of the program has a `drop`.
  bool has_lending_drops() const { return has_lending_drops_; }

  // A struct whose `drop` frees what no tie names.
  bool frees_untied_memory(TypeId type) const;
  // Whether a tie of the struct that declares the field ends at it, or at the array behind it.
  bool is_tied_field(TypeId owner, NameId field) const;
  bool is_counted_handle(TypeId type) const;
  bool is_of_std(TypeId type) const;
  // `Hot::sync` and `Hot::sync_with`, across which a static may move.
  bool is_safe_point(declare::FunctionId id) const {
    const declare::Function& function = program.functions[id];
    return function.module == ModuleId::std && function.owner != declare::NominalId::none &&
           program.nominals[function.owner].name == hot_ && function.visibility == declare::Visibility::public_;
  }
  bool is_lock_guard(TypeId type) const {
    return program.types[type].kind == TypeKind::nominal && program.types[type].nominal() == lock_guard_;
  }

  // What the addresses in a value point to. For a slice, the element.
  TypeList referents(TypeId type) const;
  // Whether `test` holds for a type that a value owns or, if `follows_addresses`, can reach.
  bool reaches(TypeId type, bool follows_addresses, llvm::function_ref<bool(TypeId)> test) const;

 private:
  // Says whether a type has the property itself, and else adds the types from which it would inherit it.
  using Visit = llvm::function_ref<bool(TypeId, TypeList&)>;
  static bool search(TypeId type, const declare::TypeCache* cache, Visit visit);
  void add_owned(TypeId type, TypeList& owned) const;
  bool ties_own_memory(TypeId type) const;

  declare::TypeCache leaves_, payloads_, detached_, homes_, addresses_, lending_, reaiming_, handles_, closures_,
      drops_, iterables_;
  declare::NominalId lock_guard_;
  NameId hot_;
  bool has_marked_specials_;
  bool has_lending_drops_;
  llvm::DenseMap<const declare::Nominal*, TypeList> choices_;
};

}  // namespace dz::ties
