#include "frontend/declare/attributes.h"

#include "frontend/declare/lookup.h"

namespace dz::declare {
namespace {

constexpr std::array known{NameId::test,    NameId::bench,       NameId::thread_local_, NameId::inline_,
                           NameId::export_, NameId::main_thread, NameId::parallel};
constexpr std::array reserved{NameId::align,  NameId::packed,  NameId::deprecated,
                              NameId::derive, NameId::persist, NameId::raw};

// Where a known attribute goes, if this is not such a place; else null.
const char* wanted_place(NameId name, AttributeTarget target, bool in_std) {
  const bool is_free_function = target.is_function && target.is_module_level;
  switch (name) {
    case NameId::test:
    case NameId::bench: return is_free_function ? nullptr : "a module-level function";
    case NameId::thread_local_: return target.is_static ? nullptr : "a `static`";
    case NameId::inline_: return target.is_function && target.has_body ? nullptr : "a function or method with a body";
    case NameId::main_thread: return target.is_callable ? nullptr : "a function, method, constructor or function type";
    case NameId::parallel: return target.is_function && in_std ? nullptr : "a function of the standard library";
    default:
      return is_free_function && target.is_exportable
                 ? nullptr
                 : "a `pub` module-level function that is neither generic nor fallible";
  }
}

bool check_name(const Site& site, const syntax::Attribute& attribute) {
  if (llvm::is_contained(known, attribute.name.id)) return true;
  const llvm::StringRef name = site.program.names[attribute.name.id];
  if (llvm::is_contained(reserved, attribute.name.id)) {
    site.diagnostics.error(Code::ReservedAttribute, attribute.span, "`#[{0}]` is reserved and has no meaning yet",
                           name);
  } else {
    suggest_nearest(site.diagnostics.error(Code::UnknownAttribute, attribute.span, "there is no attribute `{0}`", name),
                    site.program.names, attribute.name, known);
  }
  return false;
}

bool check_arguments(const Site& site, const syntax::Attribute& attribute) {
  if (!attribute.arguments.valid()) return true;
  const Names& names = site.program.names;
  const bool is_export = attribute.name.id == NameId::export_;
  if (is_export && attribute.sole_argument != NameId::none && names[attribute.sole_argument] == "c") return true;
  site.diagnostics.error(Code::MisplacedAttribute, attribute.arguments, "`#[{0}]` takes no arguments{1}",
                         names[attribute.name.id], is_export ? " but `c`" : "");
  return false;
}

}  // namespace

Attributes read_attributes(const Site& site, Run<syntax::Attribute> written, AttributeTarget target) {
  if (written.empty()) return {};
  const bool in_std = scope_of(site.program, site.scope).module == ModuleId::std;
  llvm::SmallVector<NameId, 4> seen;
  bool has_c_linkage = false;
  for (const syntax::Attribute& attribute : site.tree()[written]) {
    if (!attribute.name.present() || !check_name(site, attribute)) continue;
    const llvm::StringRef name = site.program.names[attribute.name.id];
    if (const char* place = wanted_place(attribute.name.id, target, in_std)) {
      site.diagnostics.error(Code::MisplacedAttribute, attribute.span, "`#[{0}]` goes only on {1}", name, place);
    } else if (llvm::is_contained(seen, attribute.name.id)) {
      site.diagnostics.error(Code::MisplacedAttribute, attribute.span, "`#[{0}]` is written twice", name);
    } else if (check_arguments(site, attribute)) {
      seen.push_back(attribute.name.id);
      has_c_linkage |= attribute.arguments.valid();
    }
  }
  const auto has = [&](NameId name) { return llvm::is_contained(seen, name); };
  return {.is_test = has(NameId::test),
          .is_bench = has(NameId::bench),
          .is_thread_local = has(NameId::thread_local_),
          .is_inline = has(NameId::inline_),
          .is_main_thread = has(NameId::main_thread),
          .is_exported = has(NameId::export_),
          .has_c_linkage = has_c_linkage};
}

}  // namespace dz::declare
