#pragma once

namespace core { struct Part; }

// It knows the other library's type only by name.
inline bool is_part(const core::Part* part) { return part != nullptr; }
