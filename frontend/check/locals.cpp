#include "frontend/check/locals.h"

namespace dz::check {

Locals::Scope::Scope(Locals& locals)
    : locals_(locals), outer_start_(std::exchange(locals.scope_start_, locals.bindings_.size())) {}

Locals::Scope::~Scope() {
  while (locals_.bindings_.size() > locals_.scope_start_) {
    locals_.innermost_[locals_.names_.pop_back_val()] = locals_.bindings_.pop_back_val().hidden;
  }
  locals_.scope_start_ = outer_start_;
}

hir::LocalId Locals::bind(NameId name, hir::LocalId local, Origin origin, declare::ScopeId scope) {
  uint32_t& innermost = innermost_.try_emplace(name, no_index).first->second;
  const uint32_t hidden = std::exchange(innermost, bindings_.size());
  bindings_.push_back({local, origin, scope, hidden});
  names_.push_back(name);
  return hidden != no_index && hidden >= scope_start_ ? bindings_[hidden].local : hir::LocalId::none;
}

const Locals::Binding* Locals::find(NameId name) const {
  const uint32_t index = innermost_.lookup_or(name, no_index);
  return index == no_index ? nullptr : &bindings_[index];
}

}  // namespace dz::check
