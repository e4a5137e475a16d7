#include "frontend/declare/attributes.h"

#include <bit>

#include "frontend/declare/lookup.h"

namespace dz::declare {
namespace {

constexpr std::array known{NameId::test,       NameId::bench,       NameId::thread_local_, NameId::inline_,
                           NameId::export_,    NameId::main_thread, NameId::align,         NameId::packed,
                           NameId::deprecated, NameId::derive,      NameId::persist};
constexpr std::array for_std{NameId::parallel, NameId::yields, NameId::cold, NameId::noinline, NameId::needs};

// A page. Stacks and thread-local storage keep to no more on every target.
constexpr uint32_t max_alignment = 4096;

// Where a known attribute goes, if this is not such a place; else null.
const char* wanted_place(NameId name, AttributeTarget target, bool in_std) {
  const bool is_free_function = target.is_function && target.is_module_level;
  switch (name) {
    case NameId::test:
    case NameId::bench: return is_free_function ? nullptr : "a module-level function";
    case NameId::thread_local_: return target.is_static ? nullptr : "a `static`";
    case NameId::inline_: return target.is_function && target.has_body ? nullptr : "a function or method with a body";
    case NameId::main_thread: return target.is_callable ? nullptr : "a function, method, constructor or function type";
    case NameId::cold:
    case NameId::noinline:
    case NameId::needs:
    case NameId::parallel: return target.is_function && in_std ? nullptr : "a function of the standard library";
    case NameId::yields: return target.is_module_level && in_std ? nullptr : "an item of the standard library";
    case NameId::align: return target.has_layout ? nullptr : "a struct, a union or a field";
    case NameId::packed: return target.is_struct ? nullptr : "a struct";
    case NameId::deprecated: return target.is_named ? nullptr : "a declaration that code can name, outside an `impl`";
    case NameId::persist: return target.is_field ? nullptr : "a field";
    case NameId::derive: return "a struct, a union or an enum";
    default:
      return is_free_function && target.is_exportable
                 ? nullptr
                 : "a `pub` module-level function that is neither generic nor fallible";
  }
}

bool check_name(const Site& site, const syntax::Attribute& attribute) {
  const bool is_bare_persist = attribute.name.id == NameId::persist && !attribute.arguments.valid();
  const llvm::StringRef name = site.program.names[attribute.name.id];
  if (is_bare_persist) {
    site.diagnostics.error(Code::ReservedAttribute, attribute.span, "`#[persist]` without arguments is reserved")
        .note("a hot reload keeps every static and field, with no attribute");
  } else if (llvm::is_contained(known, attribute.name.id) || llvm::is_contained(for_std, attribute.name.id)) {
    return true;
  } else if (attribute.name.id == NameId::raw) {
    site.diagnostics.error(Code::ReservedAttribute, attribute.span, "`#[{0}]` is reserved and has no meaning yet",
                           name);
  } else {
    Diagnostic& error =
        site.diagnostics.error(Code::UnknownAttribute, attribute.span, "there is no attribute `{0}`", name);
    suggest_nearest(error, site.program.names, attribute.name, known);
    if (error.helps.empty()) error.note("the attributes are " + listed(site.program.names, known));
  }
  return false;
}

template <class Literal>
std::optional<Literal> sole_literal(const Site& site, const syntax::Attribute& attribute) {
  if (attribute.values.size != 1) return std::nullopt;
  return site.tree().try_as<Literal>(site.tree()[attribute.values].front());
}

// What the arguments of an attribute should be, if they are not that; else null.
const char* read_arguments(const Site& site, const syntax::Attribute& attribute, Attributes& found) {
  const bool is_bare = !attribute.arguments.valid();
  switch (attribute.name.id) {
    case NameId::align: {
      const auto bytes = sole_literal<syntax::IntLiteral>(site, attribute);
      if (!bytes || bytes->overflows || bytes->magnitude > max_alignment || !std::has_single_bit(bytes->magnitude)) {
        return "a power of two from 1 to 4096, written as a number";
      }
      found.alignment = bytes->magnitude;
      return nullptr;
    }
    case NameId::deprecated: {
      const auto text = sole_literal<syntax::StringLiteral>(site, attribute);
      if (!text && !is_bare) return "one string literal, or no arguments";
      found.deprecation = text ? text->text : NameId::empty;
      return nullptr;
    }
    case NameId::needs: {
      const llvm::StringRef need =
          attribute.sole_argument == NameId::none ? "" : site.program.names[attribute.sole_argument];
      return need == "nothing" || capability_named(need).any() ? nullptr : "one capability, or `nothing`";
    }
    case NameId::export_:
      found.has_c_linkage =
          attribute.sole_argument != NameId::none && site.program.names[attribute.sole_argument] == "c";
      return is_bare || found.has_c_linkage ? nullptr : "no arguments but `c`";
    case NameId::persist: return nullptr;  // persistence.cpp reads them, once functions are resolved
    default: return is_bare ? nullptr : "no arguments";
  }
}

}  // namespace

Attributes read_attributes(const Site& site, Run<syntax::Attribute> written, AttributeTarget target) {
  if (written.empty()) return {};
  const bool in_std = scope_of(site.program, site.scope).module == ModuleId::std;
  llvm::SmallVector<NameId, 4> seen;
  Attributes found;
  for (const syntax::Attribute& attribute : site.tree()[written]) {
    if (!attribute.name.present() || !check_name(site, attribute)) continue;
    const llvm::StringRef name = site.program.names[attribute.name.id];
    if (const char* place = wanted_place(attribute.name.id, target, in_std)) {
      site.diagnostics.error(Code::MisplacedAttribute, attribute.span, "`#[{0}]` goes only on {1}", name, place);
    } else if (llvm::is_contained(seen, attribute.name.id)) {
      site.diagnostics.error(Code::MisplacedAttribute, attribute.span, "`#[{0}]` is written twice", name);
    } else if (const char* wanted = read_arguments(site, attribute, found)) {
      site.diagnostics.error(Code::MisplacedAttribute,
                             attribute.arguments.valid() ? attribute.arguments : attribute.span, "`#[{0}]` takes {1}",
                             name, wanted);
    } else {
      seen.push_back(attribute.name.id);
    }
  }
  const auto has = [&](NameId name) { return llvm::is_contained(seen, name); };
  found.is_test = has(NameId::test);
  found.is_bench = has(NameId::bench);
  found.is_thread_local = has(NameId::thread_local_);
  found.is_inline = has(NameId::inline_);
  found.is_cold = has(NameId::cold);
  found.is_noinline = has(NameId::noinline);
  found.is_main_thread = has(NameId::main_thread);
  found.is_exported = has(NameId::export_);
  found.is_packed = has(NameId::packed);
  found.yields = has(NameId::yields);
  return found;
}

llvm::ArrayRef<NameId> attribute_names() { return known; }

}  // namespace dz::declare
