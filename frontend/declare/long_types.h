// C++ names a struct or a tuple but spells out a function type, whose text can so double at each alias or instance.
#pragma once

#include "frontend/base/diagnostics.h"
#include "frontend/declare/program.h"

namespace dz::declare {

// `report_too_long` gives its DZ0290.
bool is_too_long(const Program& program, TypeId type);
void report_too_long(Span span, Diagnostics& diagnostics);

}  // namespace dz::declare
