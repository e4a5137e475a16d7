#include "frontend/check/foreign_advice.h"

#include "frontend/check/foreign.h"
#include "frontend/check/places.h"

namespace dz::check {

void explain_left_out_overload(const Context& c, Diagnostic& error, const declare::Function& function) {
  if (function.imported == nullptr) return;
  const auto& all = c.program.input.modules[function.module].library->description.left_out;
  const auto found = llvm::find_if(all, [&](const foreign::LeftOut& each) {
    return each.is_function && each.scope == function.imported->scope && each.name == function.imported->name;
  });
  if (found != all.end()) error.note(c.words("another `{0}` was left out, because {1}", found->name, found->reason));
}

void explain_imported_operands(const Context& c, Diagnostic& error, BinaryOp op, TypeId left, TypeId right) {
  const TypeId type = imported_class(c.program, left) != nullptr ? left : right;
  if (imported_class(c.program, type) == nullptr) return;
  const std::string name = "operator" + cpp_operator(op).str();
  if (explain_left_out(error, c.program, type, c.program.names.intern(name))) return;
  error.note(
      c.words("no imported `{0}` takes them. One that is a template, or that C++ derives from `<=>`, is left "
              "out: declare a plain one in a header of the recipe",
              name));
}

void explain_imported_mismatch(const Context& c, Diagnostic& error, TypeId from, TypeId to) {
  if (!c.program.has_imports) return;
  const TypeId target = c.types[to].is_address() ? c.types[to].inner() : to;
  const foreign::Type* wanted = imported_class(c.program, target);
  if (wanted != nullptr && !wanted->is_defined && wanted->spelling.ends_with('>') &&
      !wanted->spelling.starts_with("dz::")) {
    error.note(c.words("`{0}` is a handle, because {1}", wanted->name, wanted->restriction))
        .help(c.words(R"(to make one, add `"{0}" = "Name"` under `[cpp.instantiate]`)",
                      llvm::StringRef(wanted->spelling).ltrim(':').str()));
  }
  const Type& given = c.types[from];
  const bool holds_bytes = (given.kind == TypeKind::array || given.kind == TypeKind::pointer) &&
                           (given.inner() == TypeId::i8 || given.inner() == TypeId::u8);
  if (holds_bytes && target == TypeId::cstr) {
    error.help(c.words("nothing shows that these bytes end in a zero. If they do, cast {0} with `as ^cstr` in `unsafe`",
                       given.kind == TypeKind::array ? "their `.ptr`" : "the pointer"));
  }
}

bool explain_pointed_function(const Context& c, Diagnostic& error, ExprId place) {
  const auto value = c.try_as<hir::FunctionValue>(place);
  const foreign::Function* function = value ? c.program.functions[value->callee.function].imported : nullptr;
  if (function == nullptr || function->form < foreign::Function::Form::through_variable) return false;
  error.label("a global or macro that points to a function is imported as that function")
      .help("add a function that sets it to a header of the recipe, and call that");
  return true;
}

}  // namespace dz::check
