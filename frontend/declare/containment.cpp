// Refuses a type that holds itself by value, or that is too large.
//
// A search over declarations finds the cycles. For each it learns which parameters it holds by value, so `Slot<Node>`
// leads to `Node` while `List<Node>` does not. A cycle through an associated type shows only in an instance, where
// `structure_of` finds it.
#include <llvm/ADT/SmallBitVector.h>

#include "frontend/declare/declarer.h"
#include "frontend/declare/structure.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

class CycleSearch {
 public:
  explicit CycleSearch(Declarer& declarer)
      : declarer_(declarer), program_(declarer.program), marks_(declarer.program.nominals.size()) {}

  void visit(NominalId id) {
    if (marks_[id].progress != Progress::waiting || program_.nominals[id].imported != nullptr) return;
    Nominal& nominal = program_.nominals[id];
    marks_[id].progress = Progress::running;
    marks_[id].held_parameters.resize(nominal.generics.size());
    if (nominal.base != TypeId::none && !enter(id, nominal.base, nominal.span)) nominal.base = TypeId::none;
    for (Field& field : nominal.fields) {
      if (!enter(id, field.type, field.span)) field.type = TypeId::error;
    }
    for (Variant& variant : nominal.variants) {
      if (variant.payload != TypeId::none && !enter(id, variant.payload, variant.span)) variant.payload = TypeId::error;
    }
    marks_[id].progress = Progress::done;
  }

 private:
  struct Mark {
    Progress progress = Progress::waiting;
    llvm::SmallBitVector held_parameters;
  };

  // False if `type`, which `owner` holds at `span`, was reported and must be cut out.
  bool enter(NominalId owner, TypeId type, Span span) {
    const Type& shape = program_.types[type];
    if (shape.kind == TypeKind::parameter) marks_[owner].held_parameters.set(program_.generics[shape.generic()].index);
    const bool is_nominal = shape.kind == TypeKind::nominal;
    if (!is_nominal && shape.kind != TypeKind::array && shape.kind != TypeKind::tuple &&
        shape.kind != TypeKind::optional) {
      return true;
    }
    if (is_nominal && marks_[shape.nominal()].progress == Progress::running) {
      report_cycle(owner, shape.nominal(), span);
      return false;
    }
    if (depth_ == max_value_depth) {
      declarer_.diagnostics.error(Code::TypeTooLarge, span, "values lie more than {0} deep inside each other here",
                                  max_value_depth);
      return false;
    }
    ++depth_;
    if (is_nominal) visit(shape.nominal());
    const bool is_sound = llvm::all_of(llvm::enumerate(shape.args), [&](const auto& arg) {
      return (is_nominal && !marks_[shape.nominal()].held_parameters[arg.index()]) || enter(owner, arg.value(), span);
    });
    --depth_;
    return is_sound;
  }

  void report_cycle(NominalId owner, NominalId outer, Span span) {
    const Nominal& holder = program_.nominals[outer];
    const std::string name = type_name(program_, holder.self_type);
    declarer_.diagnostics.error(Code::TypeMismatch, span, "`{0}` contains itself, so it would have no size", name)
        .also(outer == owner ? Span{} : holder.span, "declared here")
        .help(llvm::formatv("hold it through a `Box<{0}>`, a container or a pointer", name));
  }

  Declarer& declarer_;
  Program& program_;
  Store<NominalId, Mark> marks_;
  uint32_t depth_ = 0;
};

// Code reaches statics by 32-bit offsets, so they and the code must fit in 2 GiB together.
void check_total_of_statics(Declarer& declarer) {
  constexpr uint64_t max_static_mebibytes = 1536;
  uint64_t total = 0;
  for (const Static& variable : declarer.program.statics) {
    const uint64_t bytes = structure_of(declarer.program, variable.type).least_bytes;
    total += bytes > max_type_bytes ? 0 : bytes;  // such a type is reported by itself
    if (total <= max_static_mebibytes << 20U) continue;
    declarer.diagnostics
        .error(Code::TypeTooLarge, variable.span, "with `{0}`, the program's statics pass the limit of {1} MiB",
               declarer.text(variable.name), max_static_mebibytes)
        .help("keep the data in a `List`");
    return;
  }
}

}  // namespace

void check_containment(Declarer& declarer) {
  CycleSearch search(declarer);
  for (const NominalId id : declarer.program.nominals.ids()) search.visit(id);
}

bool is_oversized(const Program& program, TypeId type) {
  if (program.tables->has_endless_declaration) return false;
  const Structure structure = structure_of(program, type);
  return structure.is_endless || structure.least_bytes > max_type_bytes;
}

void report_oversized(const Program& program, Span span, TypeId type, Diagnostics& diagnostics) {
  const std::string name = type_name(program, type);
  if (structure_of(program, type).is_endless) {
    diagnostics.error(Code::TypeTooLarge, span, "`{0}` holds itself, or too many other types, by value", name)
        .note(llvm::formatv("values may lie at most {0} deep inside each other", max_value_depth));
  } else {
    diagnostics.error(Code::TypeTooLarge, span, "`{0}` is larger than the limit of 2 GiB", name)
        .help("keep the data in a `List`");
  }
}

// A type with a part that is too large by itself is not reported, since that part was. An endless type is slow to find
// and makes all around it endless, so only the first is reported.
void check_sizes(Declarer& declarer) {
  const Program& program = declarer.program;
  const auto too_large = [&](TypeId type) { return is_oversized(program, type); };
  for (const Nominal& nominal : program.nominals) {
    if (nominal.imported != nullptr || !too_large(nominal.self_type)) continue;
    const bool is_endless = structure_of(program, nominal.self_type).is_endless;
    if (!is_endless && llvm::any_of(parts_of(program, nominal.self_type), too_large)) continue;
    report_oversized(program, nominal.span, nominal.self_type, declarer.diagnostics);
    declarer.tables.has_endless_declaration = is_endless;
  }
  check_total_of_statics(declarer);
}

}  // namespace dz::declare
