#include "frontend/emit/mangler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/xxhash.h>

#include "frontend/base/bytes.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/concat.h"
#include "frontend/emit/identifiers.h"

namespace dz::emit {
namespace {

using declare::InitializerId;
using declare::TypeKind;

std::string joined(std::initializer_list<llvm::StringRef> words) {
  std::string text;
  for (const llvm::StringRef next : words) {
    if (!next.empty()) append(text, {text.empty() ? "" : "_", next});
  }
  return text;
}

// A type that repeats its parts has a name that doubles at each level, so a long one ends in a hash instead.
std::string bounded(std::string words) {
  constexpr size_t longest = 200;
  if (words.size() <= longest) return words;
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(words));
  const llvm::StringRef start = llvm::StringRef(words).take_front(longest / 2).take_while(llvm::isPrint);
  return concat({start, "_00", llvm::utohexstr(hash.high64, false, 16), llvm::utohexstr(hash.low64, false, 16)});
}

Namespaces::Module describe_module(llvm::StringRef name) {
  Namespaces::Module module{"::dz::", "namespace dz {", "}", "", hash_of(name), {}};
  const size_t segments = name.count("::") + 1;
  if (segments > 1) module.words = "path" + std::to_string(segments);
  for (const llvm::StringRef segment : llvm::split(name, "::")) {
    const std::string spelled = namespace_identifier(segment);
    append(module.qualifier, {spelled, "::"});
    append(module.opening, {" namespace ", spelled, " {"});
    module.closing += '}';
    module.words = joined({module.words, word(segment)});
  }
  return module;
}

// Instances for function types that differ only in their clauses are kept apart.
std::string clause_mark(const declare::Program& program, const declare::Type& function) {
  if (function.clauses() == declare::ClausesId::none) return {};
  return "c" + llvm::utohexstr(hash_of(clauses_key(program, program.clauses[function.clauses()])), true);
}

}  // namespace

Namespaces::Namespaces(const Program& program) : initializers(program.initializers.size()) {
  llvm::StringMap<ModuleId> by_name;
  for (const ModuleInput& module : program.input.modules) {
    if (module.library == nullptr) {
      by_name[module.name] = modules.add(describe_module(module.name));
      continue;
    }
    // A recipe's name may be any text, and that of a module too.
    std::string name = "cpp_" + module.name;
    std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
    modules.add(describe_module(name + "_" + std::to_string(modules.size())));
  }
  for (const ModuleInput& module : program.input.modules) {
    for (llvm::StringRef name = module.name; name.contains("::");) {
      const auto [outer, inner] = name.rsplit("::");
      if (const auto found = by_name.find(outer); found != by_name.end()) {
        modules[found->second].inner_modules.insert(program.names.intern(inner));
      }
      name = outer;
    }
  }

  const auto own = [&](InitializerId initializer, InitializerOwner owner) {
    if (initializer != InitializerId::none) initializers[initializer] = owner;
  };
  for (const declare::Nominal& nominal : program.nominals) {
    for (const declare::Field& field : nominal.fields)
      own(field.default_value, {&nominal, FunctionId::none, field.name});
  }
  for (const FunctionId id : program.functions.ids()) {
    const declare::Function& function = program.functions[id];
    for (const declare::Parameter& parameter : function.parameters)
      own(parameter.default_value, {&function, id, parameter.name});
  }
  for (const declare::Const& constant : program.constants) own(constant.initializer, {&constant});
  for (const declare::Static& declared : program.statics) own(declared.initializer, {&declared});
}

const declare::Declaration* Mangler::owner_of(Item item) const {
  if (item.kind == ItemKind::initializer) return namespaces_.initializers[item.initializer()].declaration;
  return declaration_of(program_, item);
}

llvm::StringRef Mangler::save(const std::string& text) { return llvm::StringSaver(storage_).save(text); }

llvm::StringRef Mangler::name_of(Item item) {
  if (const auto known = names_.find(item); known != names_.end()) return known->second;
  const llvm::StringRef name = save(make_name(item));
  return names_[item] = name;
}

std::string Mangler::unique_name_of(Item item) {
  switch (item.kind) {
    case ItemKind::destructor: return concat({name_of(item.type), "__0_drop"});
    case ItemKind::mover: return concat({name_of(item.type), "__0_move"});
    case ItemKind::copier: return concat({words_of(item.type), "__0_clone"});  // of any type
    case ItemKind::function:
    case ItemKind::method_name: break;
    default: return name_of(item).str();
  }
  item.kind = ItemKind::function;
  const declare::Function& function = program_.functions[item.function()];
  if (!lower::is_member(function)) return name_of(item).str();
  const TypeId owner = substitute(program_, program_.nominals[function.owner].self_type, item.args(program_));
  return concat({name_of(owner), "__1_",
                 function.is_constructor ? std::to_string(constructor_index(program_, item)) : name_of(item).str()});
}

PieceKey Mangler::key_of(Item item) {
  if (const auto known = keys_.find(item); known != keys_.end()) return known->second;
  const declare::Declaration* owner = owner_of(item);
  const Hash place = (owner != nullptr ? namespaces_.modules[owner->module].hash : 0) + static_cast<Hash>(item.kind);
  const PieceKey key = piece_key(combined(place, hash_of(unique_name_of(item))));
  return keys_[item] = key;
}

llvm::StringRef Mangler::words_of(TypeId type) {
  if (const auto known = words_.find(type); known != words_.end()) return known->second;
  const llvm::StringRef words = save(bounded(make_words(type)));
  return words_[type] = words;
}

llvm::StringRef Mangler::identifier_of(NameId name) {
  llvm::StringRef& known = identifiers_[name];
  if (known.empty()) known = save(identifier(program_.names[name]));
  return known;
}

llvm::StringRef Mangler::member_of(const declare::Declaration& owner, NameId name) {
  return name == owner.name ? save(concat({"dz_member_", word(program_.names[name])})) : identifier_of(name);
}

std::string Mangler::words_of(llvm::ArrayRef<TypeId> types) {
  std::string words;
  for (const TypeId type : types) append(words, {words.empty() ? "" : "_", words_of(type)});
  return words;
}

// Where an item that is declared in a block stands.
std::string Mangler::place_words(const declare::Declaration& declaration) {
  if (declaration.enclosing == FunctionId::none && declaration.ordinal == 0) return "";
  std::string in = declaration.ordinal == 0 ? "in" : "in" + std::to_string(declaration.ordinal);
  if (declaration.enclosing == FunctionId::none) return in;
  const declare::Function& function = program_.functions[declaration.enclosing];
  return joined(
      {in, word(program_.names[function.name]), function_words(function, own_arguments(program_, function.generics))});
}

std::string Mangler::nominal_words(TypeId type) {
  const declare::Type& shape = program_.types[type];
  // Types of different C++ namespaces may share a name.
  if (const declare::Nominal* nominal = nominal_of(program_, type);
      nominal != nullptr && nominal->imported != nullptr) {
    const std::string& spelling = nominal->imported->spelling;
    return spelling == "::" + nominal->imported->name ? "" : "h" + llvm::utohexstr(hash_of(spelling), true);
  }
  const declare::Declaration& declaration = *owner_of(Item::of_type(ItemKind::type, type));
  return joined({place_words(declaration), words_of(shape.args)});
}

std::string Mangler::function_words(const declare::Function& function, llvm::ArrayRef<TypeId> args) {
  const auto at_args = [&](TypeId type) { return words_of(substitute(program_, type, args)); };
  if (function.imported != nullptr) {
    const foreign::Description& headers = program_.input.modules[function.module].library->description;
    return "import" + std::to_string(function.imported - headers.functions.data());
  }
  const std::string own = words_of(args.take_back(function.own_generics));
  if (function.impl != declare::ImplId::none) {
    return joined({at_args(program_.impls[function.impl].trait), at_args(program_.impls[function.impl].target), own});
  }
  if (function.trait != declare::TraitId::none) {
    const TypeId trait = program_.types.trait(function.trait, args.drop_back(function.own_generics).drop_front());
    return joined({words_of(trait), words_of(args.front()), own});
  }
  if (function.owner == declare::NominalId::none) return joined({place_words(function), own});
  const declare::Nominal& owner = program_.nominals[function.owner];
  const auto is_this = [&](FunctionId id) { return &program_.functions[id] == &function; };
  const auto overload =
      function.is_constructor ? llvm::find_if(owner.constructors, is_this) - owner.constructors.begin() : 0;
  return joined({overload == 0 ? "of" : "of" + std::to_string(overload), at_args(owner.self_type), own});
}

std::string Mangler::make_words(TypeId type) {
  const declare::Type& shape = program_.types[type];
  const std::string count = std::to_string(shape.args.size());
  switch (shape.kind) {
    case TypeKind::reference:
      return joined({shape.is_const ? "const" : shape.is_mut ? "mut" : "ref", words_of(shape.args)});
    case TypeKind::pointer: return joined({shape.is_mut ? "mutptr" : "ptr", words_of(shape.args)});
    case TypeKind::slice: return joined({"slice", words_of(shape.args)});
    case TypeKind::optional: return joined({"opt", words_of(shape.args)});
    case TypeKind::range: return joined({"range", words_of(shape.args)});
    case TypeKind::array: return joined({"array" + std::to_string(shape.length), words_of(shape.args)});
    case TypeKind::tuple: return joined({"tuple" + count, words_of(shape.args)});
    case TypeKind::function:
      return joined({shape.is_closure ? "view" : "", shape.is_fallible ? "try" : "",
                     "fn" + count + clause_mark(program_, shape), words_of(shape.args)});
    case TypeKind::nominal:
    case TypeKind::trait: {
      const declare::Declaration& declaration = *owner_of(Item::of_type(ItemKind::type, type));
      const declare::Nominal* nominal = nominal_of(program_, type);
      std::string name = word(program_.names[declaration.name]);
      std::string rest = nominal_words(type);
      if (nominal != nullptr && nominal->parent_union != declare::NominalId::none) {
        rest = made_up_words(*nominal, shape.args);
        name = word(program_.names[program_.nominals[nominal->parent_union].name]);
      }
      return concat({namespaces_.modules[declaration.module].words, "_", name, rest.empty() ? "" : "__", rest});
    }
    case TypeKind::parameter:
    case TypeKind::projection: return word(llvm::join(llvm::split(type_name(program_, type), "::"), "_"));
    default: return type_name(program_, type);
  }
}

// A union's payloads and `Kind` are named after it.
std::string Mangler::made_up_words(const declare::Nominal& nominal, llvm::ArrayRef<TypeId> args) {
  const bool is_kind = nominal.kind == declare::Nominal::Kind::enum_;
  return joined({is_kind ? "Kind" : word(program_.names[nominal.name]),
                 place_words(program_.nominals[nominal.parent_union]), words_of(args)});
}

std::string Mangler::declared_name(const declare::Declaration& declaration, const std::string& words) {
  const llvm::StringRef name = program_.names[declaration.name];
  if (!words.empty()) return concat({stem(name), "__", bounded(words)});
  // A type of one of these names would hide a namespace.
  const bool names_namespace =
      name == "dz" || namespaces_.modules[declaration.module].inner_modules.contains(declaration.name);
  if (names_namespace) return "dz_item_" + word(name);
  return identifier_of(declaration.name).str();
}

std::string Mangler::make_name(Item item) {
  const declare::Declaration* declaration = owner_of(item);
  const auto generated = [&](llvm::StringRef what, const std::string& words) {
    return concat({"dz_", what, "__", bounded(joined({word(program_.names[declaration->name]), words}))});
  };
  switch (item.kind) {
    case ItemKind::type_name:
    case ItemKind::type:
    case ItemKind::destructor:
    case ItemKind::mover:
    case ItemKind::copier: {
      if (declaration == nullptr) return concat({"Tuple__", bounded(words_of(program_.types[item.type].args))});
      const declare::Nominal* nominal = nominal_of(program_, item.type);
      if (nominal == nullptr || nominal->parent_union == declare::NominalId::none) {
        return declared_name(*declaration, nominal_words(item.type));
      }
      return declared_name(program_.nominals[nominal->parent_union],
                           made_up_words(*nominal, program_.types[item.type].args));
    }
    case ItemKind::default_value: return concat({"dz_default__", words_of(item.type)});
    case ItemKind::husk_value: return concat({"dz_husk__", words_of(item.type)});
    case ItemKind::table: return concat({"dz_table__", words_of(item.args(program_))});
    case ItemKind::method_name:
    case ItemKind::function: {
      const declare::Function& function = program_.functions[item.function()];
      if (!lower::is_member(function)) return declared_name(function, function_words(function, item.args(program_)));
      const declare::Nominal& owner = program_.nominals[function.owner];
      if (!function.is_constructor) return member_of(owner, function.name).str();
      return name_of(substitute(program_, owner.self_type, item.args(program_))).str();
    }
    case ItemKind::function_thunk:
    case ItemKind::table_thunk:
      return generated(item.kind == ItemKind::table_thunk ? "entry" : "thunk",
                       function_words(program_.functions[item.function()], item.args(program_)));
    case ItemKind::initializer: return generated("initial", initializer_words(item));
    case ItemKind::constant:
      return declared_name(*declaration, constant_words(program_.constants[item.constant()], {}));
    case ItemKind::static_storage: return declared_name(*declaration, place_words(*declaration));
    case ItemKind::static_access: return generated("static", place_words(*declaration));
    case ItemKind::static_builder: return generated("build", place_words(*declaration));
    case ItemKind::library: return "dz_headers__" + namespaces_.modules[static_cast<ModuleId>(item.declaration)].words;
    case ItemKind::macro: {
      const declare::Function& function = program_.functions[item.function()];
      return concat({"dz_macro__", namespaces_.modules[function.module].words, "_", function.imported->spelling});
    }
    case ItemKind::type_entry: return concat({"dz_type__", words_of(item.type)});
    case ItemKind::type_table_name:
    case ItemKind::type_table: return "type_table";
    case ItemKind::concurrency: return "is_concurrent";
    case ItemKind::drop_thread_statics: return "drop_thread_statics";
    case ItemKind::entry: return "run_program";
    case ItemKind::drop_statics: return "drop_statics";
  }
  llvm_unreachable("unknown item");
}

std::string Mangler::constant_words(const declare::Const& constant, llvm::ArrayRef<TypeId> args) {
  if (constant.owner == declare::NominalId::none) return place_words(constant);
  return joined({"of", words_of(substitute(program_, program_.nominals[constant.owner].self_type, args))});
}

std::string Mangler::initializer_words(Item item) {
  const Namespaces::InitializerOwner& owner = namespaces_.initializers[item.initializer()];
  const llvm::ArrayRef<TypeId> args = item.args(program_);
  switch (program_.initializers[item.initializer()].of) {
    case declare::Initializer::Of::field:
      return joined(
          {words_of(substitute(program_, static_cast<const declare::Nominal*>(owner.declaration)->self_type, args)),
           word(program_.names[owner.member])});
    case declare::Initializer::Of::parameter:
      return joined({function_words(program_.functions[owner.function], args), word(program_.names[owner.member])});
    case declare::Initializer::Of::static_: return place_words(*owner.declaration);
    default: return constant_words(*static_cast<const declare::Const*>(owner.declaration), args);
  }
}

}  // namespace dz::emit
