#include "frontend/check/bodies.h"

#include "frontend/check/check.h"

namespace dz::check {
namespace {

// Two threads may check one body at once. The first to finish wins, and no one waits.
const hir::Body& publish(std::atomic<const hir::Body*>& slot, hir::Body body) {
  auto own = std::make_unique<const hir::Body>(std::move(body));
  const hir::Body* earlier = nullptr;
  return slot.compare_exchange_strong(earlier, own.get()) ? *own.release() : *earlier;
}

}  // namespace

Bodies::Bodies(const declare::Program& program)
    : program_(program), slots_(program.functions.size() + program.initializers.size()) {}

Bodies::~Bodies() {
  for (const Slot& each : slots_) delete each.load();
}

const hir::Body& Bodies::check(declare::FunctionId function, Diagnostics& diagnostics) const {
  return publish(slot(function), check_function(program_, function, diagnostics));
}

const hir::Body& Bodies::check(declare::InitializerId initializer, Diagnostics& diagnostics) const {
  return publish(slot(initializer), check_initializer(program_, initializer, diagnostics));
}

}  // namespace dz::check
