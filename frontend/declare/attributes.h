// Which attributes exist, and where each may stand.
#pragma once

#include "frontend/declare/scopes.h"

namespace dz::declare {

// What an attribute list stands before, as far as the rules tell places apart.
struct AttributeTarget {
  bool is_function = false;  // a method too, but no constructor
  bool is_module_level = false;
  bool has_body = false;
  bool is_callable = false;  // a function, constructor or function type
  bool is_static = false;
  bool is_named = false;    // code can name it
  bool has_layout = false;  // a struct, union or field
  bool is_struct = false;
  bool is_field = false;
  bool is_exportable = false;  // a `pub` function that is neither generic nor fallible
};

struct Attributes {
  bool is_test = false;
  bool is_bench = false;
  bool is_thread_local = false;
  bool is_inline = false;
  bool is_cold = false;
  bool is_noinline = false;
  bool is_main_thread = false;
  bool is_exported = false;
  bool has_c_linkage = false;
  bool is_packed = false;
  bool yields = false;
  uint32_t alignment = 0;
  NameId deprecation = NameId::none;
};

// Reports DZ0314, DZ0315 and DZ0316, and gives the attributes that are in order.
Attributes read_attributes(const Site& site, Run<syntax::Attribute> written, AttributeTarget target = {});

// Those that a program may use.
llvm::ArrayRef<NameId> attribute_names();

}  // namespace dz::declare
