// Functions and data.
#include "frontend/emit/draft.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "frontend/base/activity.h"
#include "frontend/declare/clauses.h"
#include "frontend/declare/type_queries.h"
#include "frontend/emit/body.h"
#include "frontend/emit/foreign.h"
#include "frontend/emit/note_taker.h"
#include "frontend/emit/whole_program.h"

namespace dz::emit {
namespace {

using lower::Signature;

bool is_special(Item item) { return item.kind >= ItemKind::destructor && item.kind <= ItemKind::copier; }

bool is_constructor(const Program& program, Item item) {
  return item.kind == ItemKind::function && program.functions[item.function()].is_constructor;
}

// A union's destructor is inline, and calls this for a variant that needs it.
bool drops_payload(const Program& program, Item item) {
  return item.kind == ItemKind::destructor && is_union(program, item.type);
}

std::string parameter_name(Speller& speller, const Signature& signature, size_t index) {
  const NameId name = signature.parameters[index].name;
  if (signature.is_fallible && index + 1 == signature.parameters.size()) return "dz_error";
  if (name == NameId::none || name == NameId::discard) return "dz_unused" + std::to_string(index);
  return speller.mangler.identifier_of(name).str();
}

// `name(parameters) const`
std::string declarator(Speller& speller, Item item, const Signature& signature) {
  const llvm::StringRef name = speller.mangler.name_of(item);
  if (drops_payload(speller.program, item)) return "dz_drop()";
  if (item.kind == ItemKind::destructor) return concat({"~", name, "()"});
  if (item.kind == ItemKind::mover) return concat({name, "(", name, "&& dz_source) noexcept"});
  if (item.kind == ItemKind::copier) return concat({name, "(const ", name, "& dz_source)"});
  std::string text = concat({name, "(", is_constructor(speller.program, item) ? constructor_tag(speller, item) : ""});
  for (size_t i = signature.has_this ? 1 : 0; i < signature.parameters.size(); ++i) {
    append(text, {text.back() == '(' ? "" : ", ", speller.type(signature.parameters[i].type), " ",
                  parameter_name(speller, signature, i)});
  }
  const bool is_const = signature.has_this && !speller.program.types[signature.parameters[0].type].is_mut;
  return text + (is_const ? ") const" : ")");
}

std::string result_prefix(Speller& speller, Item item, const Signature& signature) {
  if (drops_payload(speller.program, item)) return "void ";
  return is_special(item) || is_constructor(speller.program, item) ? "" : speller.type(signature.result) + ' ';
}

Draft start_piece(Speller& speller, Item item, const Signature& signature) {
  const declare::Declaration* owner = speller.mangler.owner_of(item);
  Draft piece;
  piece.item = item;
  piece.space = owner != nullptr ? owner->module : ModuleId::none;
  piece.member_of = signature.member_of;
  piece.name = speller.mangler.unique_name_of(item);
  speller.enter(piece.space, item.kind == ItemKind::type ? item.type : signature.member_of);
  for (const Signature::Parameter& parameter : signature.parameters) speller.hide(parameter.name);
  return piece;
}

// Constructors, then the other functions, each as written.
uint32_t method_rank(const Program& program, FunctionId id) {
  const declare::Nominal& owner = program.nominals[program.functions[id].owner];
  const bool is_constructor = program.functions[id].is_constructor;
  const std::vector<FunctionId>& list = is_constructor ? owner.constructors : owner.functions;
  return (is_constructor ? 0 : owner.constructors.size()) + (llvm::lower_bound(list, id) - list.begin());
}

llvm::StringRef linkage_of(const Program& program, Item item) {
  if (item.kind != ItemKind::function || !program.functions[item.function()].is_exported) return "";
  return program.functions[item.function()].has_c_linkage ? "extern \"C\" DZ_EXPORT " : "DZ_EXPORT ";
}

// Whether a header declares this exported function too, perhaps with `char` or `long long` where ours has `int8_t` or
// `int64_t`.
bool is_declared_by_header(const Program& program, Item item) {
  if (!program.has_imports || item.kind != ItemKind::function) return false;
  const declare::Function& ours = program.functions[item.function()];
  const auto is_same = [&](TypeId a, TypeId b) { return same_but_for_clauses(program, a, b); };
  return ours.has_c_linkage && llvm::any_of(program.functions, [&](const declare::Function& theirs) {
           return theirs.imported != nullptr && theirs.name == ours.name && is_same(theirs.result, ours.result) &&
                  std::ranges::equal(theirs.parameters, ours.parameters, is_same, &declare::Parameter::type,
                                     &declare::Parameter::type);
         });
}

llvm::StringRef inlining_of(const Program& program, Item item) {
  if (item.kind != ItemKind::function) return "";
  if (program.functions[item.function()].is_cold) return "DZ_COLD ";
  return program.functions[item.function()].is_noinline ? "DZ_NOINLINE " : "";
}

void declare_function(Speller& speller, const Signature& signature, Draft& piece) {
  const Item item = piece.item;
  piece.declaration_uses = lower::declaration_uses(speller.program, signature);
  if (signature.member_of == TypeId::none) {
    if (item.kind == ItemKind::drop_statics || item.kind == ItemKind::drop_thread_statics) return;
    if (is_declared_by_header(speller.program, item)) {
      // To C++ it is another function, which has the same symbol. A reload knows an export by the outer linkage.
      piece.declaration =
          concat({R"(extern "C" { extern "C++" DZ_EXPORT )", result_prefix(speller, item, signature),
                  declarator(speller, item, signature), " DZ_C_SYMBOL(", speller.mangler.name_of(item), "); }\n"});
      return;
    }
    piece.declaration = concat({linkage_of(speller.program, item), result_prefix(speller, item, signature),
                                declarator(speller, item, signature), ";\n"});
    return;
  }
  if (!is_special(item) && !speller.program.functions[item.function()].is_virtual) {
    piece.declaration = concat({"    ", member_declaration(speller, item, signature), ";\n"});
    piece.rank = method_rank(speller.program, item.function());
  }
}

// A constructor's initialiser must be one expression, so one that needs statements is a lambda that is called at once.
void write_initializer(Body& body, llvm::StringRef lead, llvm::StringRef name, NodeId node, bool is_base) {
  const size_t start = body.lines.mark();
  std::vector<Code> values;
  write_function_contents(body, node, {Destination::Kind::result, "", &values});
  if (values.size() == 1 && body.lines.mark() == start + 1) {
    const bool is_whole = is_base && values[0].names_type;
    body.lines[start].text = is_whole ? concat({lead, values[0].text}) : concat({lead, name, "(", values[0].text, ")"});
    return;
  }
  body.lines.insert(start, concat({lead, name, "([&]() -> ", body.type_of(node), " {"}));
  body.lines.close("}())");
}

void write_initializers(Body& body, TypeId type) {
  const ir::Definition& definition = body.definition;
  llvm::StringRef lead = "    : ";
  if (definition.base_initializer != NodeId::none) {
    const std::string base = body.speller.type(base_of(body.program, type));
    write_initializer(body, std::exchange(lead, "    , "), base, definition.base_initializer, true);
  }
  const size_t hidden = definition.field_initializers.size() - nominal_of(body.program, type)->fields.size();
  for (const auto [i, node] : llvm::enumerate(definition.field_initializers)) {
    const llvm::StringRef name = i < hidden ? "dz_table" : body.speller.field(type, i - hidden);
    write_initializer(body, std::exchange(lead, "    , "), name, node, false);
  }
}

void name_parameters(Body& body, const Signature& signature) {
  for (uint32_t i = 0; i < signature.parameters.size(); ++i) {
    const NameId name = signature.parameters[i].name;
    if (name != NameId::none) body.visible[name] = 1;
    body.local_names[ir::LocalId{i}] =
        i == 0 && signature.has_this ? "this" : parameter_name(body.speller, signature, i);
  }
}

void write_function(Speller& speller, const ir::Definition& definition, const Signature& signature, Draft& piece) {
  const Item item = piece.item;
  declare_function(speller, signature, piece);
  std::string head = concat({inlining_of(speller.program, item), result_prefix(speller, item, signature)});
  if (signature.member_of != TypeId::none) append(head, {speller.mangler.name_of(signature.member_of), "::"});
  head += declarator(speller, item, signature);

  Body body(speller, definition);
  name_parameters(body, signature);
  const bool takes_other = item.kind == ItemKind::mover || item.kind == ItemKind::copier;
  if (takes_other) body.local_names[ir::LocalId{1}] = "&dz_source";
  if (definition.base_initializer == NodeId::none && definition.field_initializers.empty()) {
    body.lines.add(head + " {");
  } else {
    body.lines.add(std::move(head));
    write_initializers(body, signature.member_of);
    body.move_to(definition.position);
    body.lines.add("{");
  }
  if (takes_other && definition.locals[ir::LocalId{1}].name != NameId::none) {
    body.lines.add(
        concat({speller.type(signature.parameters[1].type), " ", body.declare(ir::LocalId{1}), " = &dz_source;"}));
  }
  write_function_contents(body, definition.root);
  body.lines.close();

  const std::string path = body.directive_path();
  piece.definition = body.lines.print(path);
  piece.has_source = body.file != nullptr;
  piece.head_offset = path.empty() ? 0 : piece.definition.find('\n') + 1;
  const declare::Function* function =
      item.kind == ItemKind::function ? &speller.program.functions[item.function()] : nullptr;
  if (function != nullptr && function->is_inline && !function->is_virtual && !function->is_exported)
    piece.form = Form::inline_;
  if (function != nullptr && (function->is_test || function->is_bench)) piece.form = Form::test;
  if (item.kind == ItemKind::mover) piece.form = Form::glue;
  const bool has_main = speller.program.main != FunctionId::none || speller.emission.lowering.cases.any();
  if (item.kind == ItemKind::entry && has_main) piece.form = Form::entry;
}

// `prefix name = value;`, after the constants that the value points at.
std::string define_datum(Speller& speller, const ir::Definition& definition, const std::string& prefix,
                         llvm::StringRef first = "") {
  Body body(speller, definition);
  Statement statement;
  body.statement = &statement;
  body.is_data = true;
  std::string text = value(body, definition.root).str();
  if (!first.empty()) text.insert(1, concat({first, text.size() > 2 ? ", " : ""}));
  body.lines.add(concat({prefix, " = ", text, ";"}));
  return body.lines.print("");
}

void write_static(Speller& speller, const ir::Definition& definition, Draft& piece) {
  const declare::Static& declared = speller.program.statics[piece.item.static_id()];
  const std::string type = speller.type(declared.type);
  const bool is_data = definition.root != NodeId::none;
  const std::string holder = concat({declared.is_synchronised ? "dz::SharedStatic<" : "dz::Static<", type,
                                     speller.shapes.runs_own_code(declared.type) ? ", true>" : ", false>"});
  const std::string variable =
      concat({declared.is_thread_local ? "DZ_THREAD_LOCAL " : "", is_data ? type : holder, " ", piece.name});
  piece.declaration = concat({"extern ", variable, ";\n"});
  piece.declaration_uses = lower::declaration_uses(speller.program, {.parameters = {}, .result = declared.type});
  piece.definition = is_data ? define_datum(speller, definition, variable) : variable + ";\n";
}

// The id lets a table be found again in a program that has been rebuilt.
void write_table(Speller& speller, const ir::Definition& definition, Draft& piece) {
  const TypeId trait = piece.item.args(speller.program)[1];
  const std::string variable = concat({"const ", speller.type(trait), " ", piece.name});
  piece.declaration = concat({"extern ", variable, ";\n"});
  piece.declaration_uses = {Item::of_type(ItemKind::type_name, trait)};
  piece.definition = define_datum(speller, definition, variable, "0x" + llvm::utohexstr(llvm::xxh3_64bits(piece.name)));
}

// An entry declares its index too, which the table defines.
void write_type_entry(Speller& speller, const ir::Definition& definition, Draft& piece) {
  const TypeId info = speller.program.nominals[speller.program.lang.type_info].self_type;
  const std::string variable = concat({"const ", speller.type(info), " ", piece.name});
  piece.form = Form::type_entry;
  piece.declaration = concat({"extern ", variable, ";\nextern const uint32_t ", type_index_name(piece.name), ";\n"});
  piece.declaration_uses = {Item::of_type(ItemKind::type_name, info)};
  piece.definition = define_datum(speller, definition, variable);
}

void declare_type_table(Speller& speller, Draft& piece) {
  piece.form = Form::forward;
  piece.declaration = concat({"extern ", type_table_variable(speller), ";\n"});
  piece.declaration_uses = {
      Item::of_type(ItemKind::type_name, speller.program.nominals[speller.program.lang.type_info].self_type)};
}

Draft declare_method(Speller& speller, Item method) {
  const Signature signature = signature_of(speller.program, method);
  Draft piece = start_piece(speller, method, signature);
  piece.form = Form::forward;
  declare_function(speller, signature, piece);
  return piece;
}

}  // namespace

std::string member_declaration(Speller& speller, Item item, const Signature& signature) {
  const declare::Function& function = speller.program.functions[item.function()];
  const bool is_override = function.overrides != FunctionId::none;
  const char* prefix = "";
  if (function.is_constructor) {
    prefix = "explicit ";
  } else if (!function.has_receiver) {
    prefix = "static ";
  } else if (function.is_virtual && !is_override) {
    prefix = "virtual ";
  }
  return concat({prefix, result_prefix(speller, item, signature), declarator(speller, item, signature),
                 is_override ? " override" : ""});
}

Draft write_draft(Speller& speller, Item item, const NoteTaker* notes) {
  if (item.kind == ItemKind::library || item.kind == ItemKind::macro) return write_import(speller, item);
  if (item.kind == ItemKind::method_name)
    return declare_method(speller, {ItemKind::function, item.declaration, item.type});
  const declare::Declaration* source = declaration_of(speller.program, item);
  const Activity activity("writing the C++ of", speller.program.sources, source != nullptr ? source->span : Span());
  ir::Definition definition = lower_item(speller.emission.lowering, speller.shapes, item);
  const Signature signature = signature_of(speller.program, item);
  Draft piece = start_piece(speller, item, signature);
  if (item.kind == ItemKind::copier && definition.root == NodeId::none) {
    piece.form = Form::passthrough;
  } else if (item.kind == ItemKind::type_name) {
    piece.form = Form::forward;
    piece.declaration = concat({"struct ", piece.name, ";\n"});
  } else if (item.kind == ItemKind::type) {
    write_type(speller, piece);
  } else if (item.kind == ItemKind::type_entry) {
    write_type_entry(speller, definition, piece);
  } else if (item.kind == ItemKind::type_table_name) {
    declare_type_table(speller, piece);
  } else if (item.kind == ItemKind::constant) {
    piece.form = Form::constant;
    const std::string type = speller.type(speller.program.constants[item.constant()].type);
    piece.definition = define_datum(speller, definition, concat({"inline constexpr ", type, " ", piece.name}));
  } else if (item.kind == ItemKind::static_storage || item.kind == ItemKind::table) {
    piece.form = Form::datum;
    (item.kind == ItemKind::table ? write_table : write_static)(speller, definition, piece);
  } else {
    write_function(speller, definition, signature, piece);
  }
  if (notes != nullptr) piece.notes = notes->take(speller, piece, definition).bytes();
  piece.uses = std::move(definition.uses);
  piece.starts_threads = definition.starts_threads;
  return piece;
}

}  // namespace dz::emit
