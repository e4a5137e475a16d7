// The forms `x`, `&x` and `&mut x` that `for`, `case` and `if let` share.
#pragma once

#include "frontend/check/expressions.h"

namespace dz::check {

// A discard, if the parser has reported the node.
syntax::Binding binding_of(const Context& c, NodeId node);

inline bool is_discard(syntax::Binding binding) {
  return !binding.name.present() || binding.name.id == NameId::discard;
}
inline bool is_by_reference(syntax::Binding binding) { return binding.mode >= syntax::BindingMode::reference; }
inline bool is_for_writing(syntax::Binding binding) { return binding.mode == syntax::BindingMode::mutable_reference; }

// Gives none for a discard.
LocalId declare_binding(Context& c, syntax::Binding binding, TypeId type);

// Reports DZ0403 unless a value of this type can be bound without `&`.
bool require_copyable(const Context& c, syntax::Binding binding, TypeId type);

// Binds what a construct hands over as a `given`: the value itself, or a reference to it. Returns the local for the
// construct to set, or none. If that is a hidden one, `opening` gets the Let of the written name.
LocalId bind_given(Context& c, syntax::Binding binding, TypeId given, Statements& opening);
// The same for a tuple that several bindings take apart. `span` covers them.
LocalId bind_parts(Context& c, llvm::ArrayRef<NodeId> bindings, TypeId given, Span span, Statements& opening);

}  // namespace dz::check
