// What the checker knew at the names of a body. The typed tree does not keep it, least of all where there is an error,
// and only an editor asks for it.
#pragma once

#include "frontend/check/hir.h"

namespace dz::check {

struct Notes {
  // The type in which the names at some place are looked up.
  struct Subject {
    enum class Of : uint8_t {
      member,      // `span` is the name of a field or method, which may be bare
      dot_name,    // the name after a leading `.`
      literal,     // a whole literal; for a variant's, the type is that of its payload
      switch_,     // a whole `switch`
      value_call,  // a whole call; the type is that of the function value
    };

    Of of;
    Span span;
    declare::TypeId type;
  };

  struct Callee {
    Span call;
    Span name;  // not valid for an operator
    declare::FunctionId function;
    bool has_receiver;  // before a `.`, and so not among the arguments
    bool is_chosen;     // and otherwise one of several that the call may mean
  };

  // The innermost expression around `cursor`.
  struct Surroundings {
    Span span;
    declare::TypeId wanted = declare::TypeId::none;
    std::vector<hir::LocalId> locals;  // those that can be named there
  };

  uint32_t cursor = 0;
  Surroundings surroundings;
  std::vector<Subject> subjects;
  std::vector<Callee> callees;
};

}  // namespace dz::check
