// Types and items as C++ writes them from inside one definition: bare where that is safe, else fully qualified.
#pragma once

#include "frontend/emit/mangler.h"
#include "frontend/emit/output.h"
#include "frontend/lower/lower.h"

namespace dz::emit {

// The names that imported headers leave defined as macros.
llvm::DenseSet<llvm::StringRef> imported_macros(const Program& program);

// What the emission of every item reads. Shared between threads.
struct Emission {
  Emission(const Program& program, const check::Bodies& bodies, const Options& options)
      : program(program),
        options(options),
        lowering(program, bodies, {options.entry == Entry::tests, options.entry == Entry::benchmarks}),
        namespaces(program),
        macros(imported_macros(program)) {}

  const Program& program;
  const Options options;
  const lower::Lowering lowering;
  const Namespaces namespaces;
  const llvm::DenseSet<llvm::StringRef> macros;
};

// One for each thread.
class Speller {
 public:
  explicit Speller(const Emission& emission)
      : emission(emission), program(emission.program), shapes(program), mangler(program, emission.namespaces) {}

  const Emission& emission;
  const Program& program;
  lower::Shapes shapes;
  Mangler mangler;

  // Starts on a definition in a module's namespace (none for `dz`), and perhaps in a class, whose members hide names.
  void enter(ModuleId module, TypeId inside);
  // A variable of the definition has this name.
  void hide(NameId name) { variables_.insert(name); }

  std::string type(TypeId type);
  // `const T`, or `T* const`.
  std::string const_type(TypeId type);
  // A free function, static member function or datum.
  std::string item(Item item);
  llvm::StringRef field(TypeId owner, uint32_t index);
  llvm::StringRef variant(TypeId union_type, uint32_t index);
  std::string enumerator(TypeId type, uint64_t value);

 private:
  std::string qualified(Item item, bool may_be_bare);
  std::string address_type(TypeId type);
  std::string function_type(const declare::Type& type);
  bool is_of_this_module(TypeId type) const;

  ModuleId module_ = ModuleId::none;
  TypeId inside_ = TypeId::none;
  llvm::DenseSet<NameId> members_;
  llvm::SmallDenseSet<NameId, 16> variables_;
};

}  // namespace dz::emit
