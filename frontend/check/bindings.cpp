#include "frontend/check/bindings.h"

#include "frontend/check/conversions.h"
#include "frontend/check/paths.h"
#include "frontend/check/places.h"

namespace dz::check {
namespace {

ExprId reference_to(Context& c, syntax::Binding binding, ExprId source, bool is_owned_value) {
  const Span span = binding.name.span;
  const TypeId type = seen_type(c, source);
  const bool is_mut = is_for_writing(binding);
  if (is_owned_value && !is_object(c, type)) {
    c.error(Code::BadBinder, span, "`{0}` cannot be bound by reference", binding.name.id)
        .label(c.words("this `{0}` is made for the binding, and lives nowhere else", type))
        .help("leave out the `&`");
    return c.invalid(span);
  }
  if (is_mut && !(is_object(c, type) ? c.types[type].is_mut : is_writable(c, source))) {
    c.error(Code::NotWritable, span, "`{0}` cannot be bound as `&mut`", binding.name.id)
        .label("what it would refer to is not writable");
    return c.invalid(span);
  }
  if (is_object(c, type)) return convert(c, source, is_mut ? type : without_mut(c, type));
  return borrow(c, source, is_mut, span);
}

// `source` is a place. If it is a reference it stands for its target; if it is in a hidden local, that owns it.
ExprId bound_value(Context& c, syntax::Binding binding, ExprId source) {
  if (c.is_poisoned(source)) return source;
  if (is_by_reference(binding)) {
    source = look_through(c, source);
    return reference_to(c, binding, source, is_owned(c, source));
  }
  // After that error the binding still has its type, so that an editor knows its members.
  if (!is_owned(c, source) && !require_copyable(c, binding, c.type_of(source))) return source;
  return value_of(c, source);
}

void bind_to(Context& c, syntax::Binding binding, ExprId source, Statements& opening) {
  if (is_discard(binding)) return;
  const ExprId value = bound_value(c, binding, source);
  const hir::Let let{declare_binding(c, binding, c.type_of(value)), value};
  opening.push_back(c.add(let, TypeId::void_, binding.name.span));
}

}  // namespace

syntax::Binding binding_of(const Context& c, NodeId node) {
  return c.tree.try_as<syntax::Binding>(node).value_or(syntax::Binding{{NameId::none, c.tree.span(node)}});
}

LocalId declare_binding(Context& c, syntax::Binding binding, TypeId type) {
  if (is_discard(binding)) return LocalId::none;
  return declare_local(c, binding.name, type, Locals::Origin::binder,
                       binding.mode == syntax::BindingMode::mutable_value);
}

bool require_copyable(const Context& c, syntax::Binding binding, TypeId type) {
  if (c.is_poisoned(type) || is_plain(c.program, type)) return true;
  const Span start{binding.name.span.begin, binding.name.span.begin};
  Diagnostic& diagnostic = c.error(Code::NotCopyable, binding.name.span,
                                   "`{0}` would be a copy, and `{1}` is not plain data", binding.name.id, type)
                               .help(c.words("bind a reference to it: `&{0}`", binding.name.id));
  if (binding.mode == syntax::BindingMode::value)
    diagnostic.suggest({.title = "bind a reference", .certain = true, .edits = {{start, "&"}}});
  return false;
}

LocalId bind_given(Context& c, syntax::Binding binding, TypeId given, Statements& opening) {
  if (is_discard(binding)) return LocalId::none;
  const bool is_address = is_thin_reference(c, given);
  const bool is_as_written =
      is_by_reference(binding)
          ? is_address && c.types[given].is_mut == is_for_writing(binding) && !is_reference(c, c.types[given].inner())
          : !is_address;
  if (is_as_written || c.is_poisoned(given)) return declare_binding(c, binding, given);
  const LocalId hidden = declare_hidden(c, given, binding.name.span);
  bind_to(c, binding, referent_of(c, use_local(c, hidden, binding.name.span)), opening);
  return hidden;
}

LocalId bind_parts(Context& c, llvm::ArrayRef<NodeId> bindings, TypeId given, Span span, Statements& opening) {
  const TypeId element = without_references(c, given);
  const Type& shape = c.types[element];
  if (shape.kind != TypeKind::tuple || shape.args.size() != bindings.size()) {
    if (!shape.has_error) {
      c.error(Code::BadBinder, span, "these bindings take apart a tuple of {0} parts, but each item is `{1}`",
              bindings.size(), element);
    }
    for (const NodeId binding : bindings) declare_binding(c, binding_of(c, binding), TypeId::error);
    return LocalId::none;
  }
  const LocalId hidden = declare_hidden(c, given, span);
  for (uint32_t index = 0; index < bindings.size(); ++index) {
    const syntax::Binding binding = binding_of(c, bindings[index]);
    const ExprId tuple = look_through(c, use_local(c, hidden, binding.name.span));
    const ExprId part = c.add(hir::Field{tuple, index}, shape.args[index], binding.name.span);
    bind_to(c, binding, look_through(c, part), opening);
  }
  return hidden;
}

}  // namespace dz::check
