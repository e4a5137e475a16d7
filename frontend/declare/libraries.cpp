// Declares what imported headers describe, already resolved. Such a declaration has no syntax: its place is its recipe.
#include <llvm/ADT/StringMap.h>

#include <bit>
#include <cmath>

#include "frontend/declare/declarer.h"
#include "frontend/declare/foreign.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

using Form = foreign::Function::Form;

// A C++ type is one type in all libraries, and belongs to the first that defines it.
struct SharedType {
  const foreign::Type* type;
  ModuleId module;
  NominalId nominal = NominalId::none;
};
using SharedTypes = llvm::StringMap<SharedType>;

// The entries of `keeps` or `thread_safe`.
class FunctionList {
 public:
  explicit FunctionList(llvm::ArrayRef<ListedName> entries) : entries_(entries) {
    for (const ListedName& entry : entries) is_met_[entry.name] = false;
  }

  bool empty() const { return entries_.empty(); }

  bool has(const std::string& path) {
    const auto found = is_met_.find(path);
    if (found == is_met_.end()) return false;
    found->second = true;
    return true;
  }

  void report_unmet(llvm::StringRef key, Diagnostics& diagnostics) const {
    for (const ListedName& entry : entries_) {
      if (is_met_.lookup(entry.name)) continue;
      diagnostics
          .error(Code::ManifestBadValue, entry.span, "`{0}` lists `{1}`, which the headers do not declare", key,
                 entry.name)
          .note("an entry is `f`, `ns::f`, `ns::Type::method` or `ns::Type::Type`");
    }
  }

 private:
  llvm::ArrayRef<ListedName> entries_;
  llvm::StringMap<bool> is_met_;
};

class Importer {
 public:
  Importer(Declarer& declarer, SharedTypes& shared, ModuleId module)
      : declarer_(declarer),
        program_(declarer.program),
        tables_(declarer.tables),
        shared_(shared),
        module_(module),
        library_(*program_.input.modules[module].library),
        headers_(library_.description),
        file_(program_.sources.file_id_of(library_.span)),
        keeps_(library_.keeps ? llvm::ArrayRef(*library_.keeps) : llvm::ArrayRef<ListedName>()),
        thread_safe_(library_.thread_safe),
        owners_(headers_.scopes.size(), NominalId::none) {
    Scope scope;
    scope.module = module;
    scope.file = file_;
    scope_ = tables_.scopes.add(scope);
  }

  void add_types() {
    add_tables();
    for (const foreign::Type& type : headers_.types) {
      SharedType& shared = shared_.find(type.spelling)->second;
      if (shared.type != &type) continue;
      shared.nominal = add_nominal(type);
      if (type.inside != foreign::ScopeId::none) owners_[type.inside] = shared.nominal;
    }
  }

  // Once every library has added its types.
  void fill_types() {
    for (const foreign::Shape& shape : headers_.shapes) shapes_.add(type_of(shape));
    for (const foreign::Type& type : headers_.types) {
      const SharedType& shared = shared_.at(type.spelling);
      if (shared.type == &type) fill(shared.nominal, type);
    }
    for (const foreign::TypeName& name : headers_.type_names) {
      const NominalId id = nominal_id(name.type);
      bind(name.scope, name.name, {Entity::Kind::type, index_of(id), program_.nominals[id].self_type});
    }
  }

  // Once every library has filled its types.
  void add_values() {
    std::vector<FunctionId> functions;
    functions.reserve(headers_.functions.size());
    for (const foreign::Function& function : headers_.functions) functions.push_back(add_function(function));
    for (const foreign::Constant& constant : headers_.constants) add_constant(constant, functions);
    for (const foreign::LeftOut& each : headers_.left_out) {
      tables_.modules[tables_of_[each.scope]].left_out.try_emplace(intern(each.name), &each);
      if (!each.is_function) continue;
      is_listed(keeps_, each.scope, each.name);
      is_listed(thread_safe_, each.scope, each.name);
    }
    keeps_.report_unmet("keeps", declarer_.diagnostics);
    thread_safe_.report_unmet("thread_safe", declarer_.diagnostics);
  }

 private:
  NameId intern(llvm::StringRef name) const { return program_.names.intern(name); }
  NominalId nominal_id(foreign::TypeId type) const { return shared_.at(headers_.types[type].spelling).nominal; }

  template <class T>
  T declared(llvm::StringRef name) const {
    T item;
    static_cast<Declaration&>(item) = {.name = intern(name),
                                       .span = library_.span,
                                       .module = module_,
                                       .file = file_,
                                       .scope = scope_,
                                       .visibility = Visibility::public_};
    return item;
  }

  void bind(foreign::ScopeId scope, llvm::StringRef name, const Entity& entity) {
    tables_.modules[tables_of_[scope]].items.try_emplace(intern(name), Item{entity, library_.span, true});
  }

  void add_tables() {
    for (const foreign::Scope& scope : headers_.scopes) {
      const ModuleId table = tables_of_.size() == 0 ? module_ : tables_.modules.add(ModuleTable());
      tables_of_.add(table);
      const std::string path = program_.input.modules[module_].name + "::" + scope.path;
      tables_.modules[table].imported_as = llvm::StringRef(path).drop_back(2);
      if (scope.parent != foreign::ScopeId::none)
        bind(scope.parent, scope.name, {Entity::Kind::module, index_of(table)});
    }
  }

  NominalId add_nominal(const foreign::Type& type) {
    auto nominal = declared<Nominal>(type.name);
    nominal.kind = type.is_enum ? Nominal::Kind::enum_ : Nominal::Kind::struct_;
    nominal.self_type = program_.types.nominal(static_cast<NominalId>(program_.nominals.size()));
    nominal.alignment = type.alignment;
    nominal.is_packed = type.is_packed;
    nominal.imported = &type;
    if (type.inside != foreign::ScopeId::none) nominal.inside = tables_of_[type.inside];
    PendingNominal pending;
    pending.base.progress = Progress::done;
    pending.variants.resize(type.enumerators.size(), {.progress = Progress::done});
    declarer_.nominals.add(std::move(pending));
    tables_.members.add({});
    return program_.nominals.add(std::move(nominal));
  }

  // C may kill whatever it can reach for writing.
  Clauses kills_of(llvm::ArrayRef<TypeId> parameters) const {
    Clauses clauses;
    for (const auto [index, type] : llvm::enumerate(parameters)) {
      if (program_.types[type].is_mut) clauses.kills.push_back({.parameter = static_cast<uint32_t>(index)});
    }
    return clauses;
  }

  TypeId type_of(const foreign::Shape& shape) const {
    using enum foreign::Shape::Kind;
    static constexpr std::array plain{TypeId::void_, TypeId::bool_, TypeId::i8,  TypeId::i16, TypeId::i32,
                                      TypeId::i64,   TypeId::isize, TypeId::u8,  TypeId::u16, TypeId::u32,
                                      TypeId::u64,   TypeId::usize, TypeId::f32, TypeId::f64, TypeId::cstr};
    static_assert(plain.size() == static_cast<size_t>(pointer));
    TypeList parts;
    for (const foreign::ShapeId part : shape.parts) parts.push_back(shapes_[part]);
    switch (shape.kind) {
      case pointer: return program_.types.pointer(parts.front(), shape.is_mut);
      case reference: return program_.types.reference(parts.front(), shape.is_mut);
      case array: return program_.types.array(parts.front(), shape.number);
      case named: return program_.types.nominal(nominal_id(static_cast<foreign::TypeId>(shape.number)));
      case function: {
        const TypeId result = parts.pop_back_val();
        Clauses clauses = kills_of(parts);
        clauses.is_main_thread = !library_.is_thread_safe;
        return program_.types.function(parts, result, false, false,
                                       program_.clauses.intern(program_, std::move(clauses)));
      }
      default: return plain[static_cast<size_t>(shape.kind)];
    }
  }

  void fill(NominalId id, const foreign::Type& type) {
    Nominal& nominal = program_.nominals[id];
    for (const foreign::Base& base : type.bases) {
      (nominal.base == TypeId::none ? nominal.base : nominal.other_bases.emplace_back()) =
          program_.types.nominal(nominal_id(base.type));
    }
    for (const foreign::Field& field : type.fields) {
      tables_.members[id].add(intern(field.name), {Member::Kind::field, static_cast<uint32_t>(nominal.fields.size())});
      nominal.fields.push_back({.name = intern(field.name),
                                .span = library_.span,
                                .type = shapes_[field.slot.shape],
                                .visibility = Visibility::public_,
                                .imported = &field});
    }
    if (type.is_enum) nominal.backing = shapes_[type.backing];
    for (const foreign::Enumerator& each : type.enumerators) {
      tables_.members[id].add(intern(each.name),
                              {Member::Kind::variant, static_cast<uint32_t>(nominal.variants.size())});
      nominal.variants.push_back({.name = intern(each.name), .span = library_.span, .value = each.value});
    }
  }

  // Whether C can reach no Dazzle memory through an argument of this type.
  bool is_value(TypeId type) {
    const Type& shape = program_.types[type];
    if (shape.kind == TypeKind::array) return is_value(shape.inner());
    if (shape.is_address()) {
      const foreign::Type* target = imported_class(program_, shape.inner());
      return shape.kind == TypeKind::pointer &&
             (shape.inner() == TypeId::cstr || (target != nullptr && !target->is_defined));
    }
    if (imported_class(program_, type) == nullptr) return true;
    if (const auto known = values_.find(type); known != values_.end()) return known->second;
    const Nominal& nominal = *nominal_of(program_, type);
    const bool holds_values = (nominal.base == TypeId::none || is_value(nominal.base)) &&
                              llvm::all_of(nominal.other_bases, [&](TypeId base) { return is_value(base); }) &&
                              llvm::all_of(nominal.fields, [&](const Field& field) { return is_value(field.type); });
    return values_[type] = holds_values;
  }

  bool is_listed(FunctionList& list, foreign::ScopeId scope, const std::string& name) const {
    return !list.empty() && list.has(headers_.scopes[scope].path + name);
  }

  // The methods of a class are those of the library that it belongs to, but any library's `keeps` counts for them.
  void make_unsafe(NominalId owner, const Function& like) {
    const Nominal& nominal = program_.nominals[owner];
    for (const FunctionId first : like.is_constructor ? nominal.constructors : nominal.functions) {
      for (FunctionId id = first; id != FunctionId::none; id = program_.functions[id].next_overload)
        program_.functions[id].is_unsafe |= program_.functions[id].name == like.name;
    }
  }

  FunctionId add_function(const foreign::Function& source) {
    auto function = declared<Function>(source.name);
    function.imported = &source;
    function.is_extern = true;
    function.is_constructor = source.form == Form::constructor;
    function.has_receiver = source.form == Form::method && !source.is_operator;
    if (!source.is_operator) function.owner = owners_[source.scope];
    function.result =
        function.is_constructor ? program_.types.nominal(nominal_id(source.owner)) : shapes_[source.result.shape];
    TypeList parameters;
    for (const foreign::Function::Parameter& parameter : source.parameters) {
      parameters.push_back(shapes_[parameter.slot.shape]);
      const NameId name = parameter.name.empty() ? NameId::discard : intern(parameter.name);
      function.parameters.push_back({.name = name, .span = library_.span, .type = parameters.back()});
    }

    const bool takes_only_values =
        !function.is_constructor && llvm::all_of(parameters, [&](TypeId it) { return is_value(it); });
    bool keeps = is_listed(keeps_, source.scope, source.name);
    for (const std::string& origin : source.origins) keeps |= keeps_.has(origin);
    if (keeps && source.owner != foreign::TypeId::none) make_unsafe(nominal_id(source.owner), function);
    function.is_unsafe = keeps || (!takes_only_values && !library_.keeps);
    // Nothing vouches for a variable that any code may write.
    const bool is_vouched = is_listed(thread_safe_, source.scope, source.name) || library_.is_thread_safe;
    function.is_main_thread = !source.is_pure && (!is_vouched || source.form == Form::variable);

    Clauses clauses = kills_of(parameters);
    const size_t tied = !is_true_reference(program_, function.result) ? 0
                        : source.form == Form::method                 ? 1
                                                                      : parameters.size();
    for (uint32_t index = 0; index < tied; ++index) {
      if (program_.types[parameters[index]].kind == TypeKind::reference)
        clauses.result_ties.push_back({.parameter = index});
    }
    if (!clauses.kills.empty() || !clauses.result_ties.empty())
      function.clauses = program_.clauses.add(std::move(clauses));
    const FunctionId id = program_.functions.add(std::move(function));
    if (source.form != Form::variable && source.form != Form::macro) bind_function(id, source);
    return id;
  }

  // `f(long)` and `f(long long)` are one function to Dazzle, and the first stands for both.
  bool is_alike(FunctionId a, FunctionId b) const {
    return std::ranges::equal(program_.functions[a].parameters, program_.functions[b].parameters, {}, &Parameter::type,
                              &Parameter::type);
  }

  template <class List>
  void add_unless_alike(List& list, FunctionId id) const {
    if (llvm::none_of(list, [&](FunctionId other) { return is_alike(id, other); })) list.push_back(id);
  }

  void add_overload(FunctionId first, FunctionId id) {
    for (FunctionId at = first; !is_alike(at, id); at = program_.functions[at].next_overload) {
      if (program_.functions[at].next_overload == FunctionId::none) program_.functions[at].next_overload = id;
    }
  }

  void bind_function(FunctionId id, const foreign::Function& source) {
    const Function& function = program_.functions[id];
    if (source.is_operator) {
      for (const Parameter& parameter : function.parameters) {
        const Type& shape = program_.types[parameter.type];
        const Type& operand = shape.kind == TypeKind::reference ? program_.types[shape.inner()] : shape;
        if (operand.kind == TypeKind::nominal)
          add_unless_alike(tables_.operators[{function.name, operand.nominal()}], id);
      }
    } else if (function.owner == NominalId::none) {
      const Entity entity{Entity::Kind::function, index_of(id)};
      bind(source.scope, source.name, entity);
      add_overload(tables_.modules[tables_of_[source.scope]].items.at(function.name).entity.function(), id);
    } else if (function.is_constructor) {
      add_unless_alike(program_.nominals[function.owner].constructors, id);
    } else if (const OwnMember first = tables_.members[function.owner].find(function.name);
               first.kind != Member::Kind::none) {
      add_overload(static_cast<FunctionId>(first.index), id);
    } else {
      tables_.members[function.owner].add(function.name, {Member::Kind::function, index_of(id)});
      program_.nominals[function.owner].functions.push_back(id);
    }
  }

  void add_constant(const foreign::Constant& source, llvm::ArrayRef<FunctionId> functions) {
    auto constant = declared<Const>(source.name);
    constant.is_imported = true;
    constant.type = source.shape == foreign::ShapeId::none ? TypeId::none : shapes_[source.shape];
    switch (source.form) {
      case foreign::Constant::Form::integer:
        constant.is_untyped = true;
        constant.untyped = {.is_negative = source.is_negative, .magnitude = source.bits};
        constant.enumeration = std::exchange(constant.type, TypeId::i32);
        break;
      case foreign::Constant::Form::real: {
        const auto value = std::bit_cast<double>(source.bits);
        constant.is_untyped = true;
        constant.untyped = {
            .is_float = true, .is_infinite = std::isinf(value), .as_f64 = value, .as_f32 = static_cast<float>(value)};
        break;
      }
      case foreign::Constant::Form::typed: constant.value = Constant{constant.type, source.bits}; break;
      case foreign::Constant::Form::computed:
        constant.getter = functions[source.bits];
        if (is_true_reference(program_, constant.type)) constant.type = program_.types[constant.type].inner();
        break;
    }
    declarer_.constants.add(Progress::done);
    bind(source.scope, source.name, {Entity::Kind::constant, index_of(program_.constants.add(constant))});
  }

  Declarer& declarer_;
  Program& program_;
  Tables& tables_;
  SharedTypes& shared_;
  ModuleId module_;
  const foreign::Library& library_;
  const foreign::Description& headers_;
  FileId file_;
  ScopeId scope_ = ScopeId::none;
  FunctionList keeps_;
  FunctionList thread_safe_;
  Store<foreign::ScopeId, ModuleId> tables_of_;
  Store<foreign::ScopeId, NominalId> owners_;  // none for a namespace, and for a class that belongs to another library
  Store<foreign::ShapeId, TypeId> shapes_;
  llvm::DenseMap<TypeId, bool> values_;
};

bool have_one_layout(const foreign::Type& a, const foreign::Type& b) {
  const auto place = [](const foreign::Field& field) { return std::tie(field.name, field.offset); };
  return a.size == b.size && a.is_enum == b.is_enum && std::ranges::equal(a.fields, b.fields, {}, place, place);
}

void share_types(Declarer& declarer, ModuleId module, SharedTypes& shared) {
  const ProgramInput& input = declarer.program.input;
  const foreign::Library& library = *input.modules[module].library;
  for (const foreign::Type& type : library.description.types) {
    SharedType& first = shared.try_emplace(type.spelling, SharedType{&type, module}).first->second;
    if (!type.is_defined || first.type == &type) continue;
    if (!first.type->is_defined) {
      first = {&type, module};
    } else if (!have_one_layout(*first.type, type)) {
      declarer.diagnostics
          .error(Code::BadHeader, library.span, "`{0}` and `{1}` define the type `{2}` differently",
                 input.modules[first.module].name, input.modules[module].name, type.name)
          .also(input.modules[first.module].library->span, "the first definition is in these headers")
          .note("C++ allows one definition of a type in a program");
    }
  }
}

}  // namespace

void declare_libraries(Declarer& declarer) {
  SharedTypes shared;
  std::vector<Importer> importers;
  for (const ModuleId module : declarer.program.input.modules.ids()) {
    if (declarer.program.input.modules[module].library == nullptr) continue;
    declarer.program.has_imports = true;
    share_types(declarer, module, shared);
    importers.emplace_back(declarer, shared, module);
  }
  for (Importer& importer : importers) importer.add_types();
  for (Importer& importer : importers) importer.fill_types();
  for (Importer& importer : importers) importer.add_values();
}

}  // namespace dz::declare
