// Where a view may be returned or stored, and where a pointer may be followed.
#include "frontend/declare/clause_rules.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/checks.h"
#include "frontend/ties/clause_edits.h"
#include "frontend/ties/operands.h"

namespace dz::ties {
namespace {

using Do = Op::Kind;
using Fit = Origin::Fit;

class EscapeChecker {
 public:
  EscapeChecker(Analysis& a, Diagnostics& diagnostics)
      : a_(a), program_(a.program), trace_(a.trace), places_(a.places()), diagnostics_(diagnostics) {}

  void check(const Op& op) {
    if (trace_.ties_formatters) check_formatter(op);
    switch (op.kind) {
      case Do::leave: check_result(op); break;
      case Do::unwrap: check_followed(op); break;
      case Do::write:
        check_tied_field(op, op.expr, trace_.operands(op)[2]);
        if (op.is_from_afar && a_.facts.holds_address(a_.body[op.expr].type) && !a_.is_trusted) check_store(op);
        break;
      case Do::derive: check_derived(op); break;
      case Do::call: check_call(op); break;
      default: break;
    }
  }

 private:
  llvm::ArrayRef<Origin> origins(const Op& op, size_t operand = 0) const {
    return trace_.origins(trace_.operands(op)[operand]);
  }

  static bool is_loose(const Op& op, const Origin& origin) {
    return origin.is_untied && !origin.is_fresh && !op.in_unsafe;
  }

  // "`other`", "the static `LOG`"
  std::string describe_root(PlaceId place) const {
    const Step& root = places_[places_[place].root].step;
    switch (root.kind) {
      case Step::Kind::static_:
        return "the static `" +
               program_.names[program_.statics[static_cast<declare::StaticId>(root.label)].name].str() + "`";
      case Step::Kind::shared: return "the value of an `Rc`";
      case Step::Kind::built: return "the value being built";
      case Step::Kind::temporary: return "a temporary";
      default: {
        const NameId name = a_.body.locals[static_cast<LocalId>(root.label)].name;
        return name == NameId::none ? "an unnamed variable" : "`" + program_.names[name].str() + "`";
      }
    }
  }

  // The closure whose record of captures it points at.
  std::optional<hir::Closure> closure_at(const Origin& origin) const {
    if (!origin.points() || places_.root_kind(origin.place) != Step::Kind::temporary) return std::nullopt;
    return a_.body[static_cast<ExprId>(places_[places_[origin.place].root].step.label)].node.try_as<hir::Closure>();
  }

  // Its end, on the way out, is reported as a kill. Nothing ends a closure's record.
  bool dies_with(FrameId frame, const Origin& origin) const {
    return origin.points() && places_.root_kind(origin.place) <= Step::Kind::temporary &&
           a_.frame_of(origin.place) == frame;
  }

  // ---- Results ----

  void check_result(const Op& op) {
    const Interface& interface = a_.interfaces[op.frame];
    const TypeId type = interface.contract.result;
    if (!a_.facts.holds_address(type) || (a_.keeps_temporaries && op.frame == FrameId::body)) return;
    if (op.frame == FrameId::body && a_.function != nullptr && !is_well_formed(program_, *a_.function)) return;
    const Origins promised = result_views(a_.memory, interface.contract, interface.parameters);
    if (llvm::any_of(promised, [](const Origin& origin) { return origin.is_untied; })) return;
    // An allocator's blocks can only come from `unsafe` code.
    const bool allocates = op.frame == FrameId::body && a_.function != nullptr &&
                           a_.function->implements != declare::FunctionId::none &&
                           program_.functions[a_.function->implements].trait == program_.lang.allocator;
    if (llvm::any_of(origins(op),
                     [&](const Origin& origin) { return is_loose(op, origin) && !(allocates && origin.is_vouched); })) {
      diagnostics_
          .error(Code::UntiedResult, a_.span_of(op),
                 "this pointer is tied to nothing, but the signature ties the result to an input")
          .label("nothing says how long what it points to lives")
          .help("if it lives as long as the signature says, write `unsafe { ... }` around it");
      return;
    }
    const auto is_killed = [&](const Origin& origin) { return dies_with(op.frame, origin) && !closure_at(origin); };
    if (a_.is_trusted || llvm::any_of(origins(op), is_killed)) return;
    for (const Origin& origin : origins(op)) {
      if (const auto closure = closure_at(origin); closure && closure->captures.empty()) continue;
      if (keeps_promise(a_.memory, origin, type, promised)) continue;
      report_result(op, interface, origin);
      return;
    }
  }

  void report_result(const Op& op, const Interface& interface, const Origin& origin) {
    const bool is_of_function = op.frame == FrameId::body && a_.function != nullptr;
    Diagnostic& diagnostic = diagnostics_.error(Code::ViewOutsideTie, a_.span_of(op),
                                                "this view is not in the memory that the signature promises");
    diagnostic.label("it points into " + describe_root(origin.place));
    if (op.frame == FrameId::body && a_.function == nullptr)
      diagnostic.message = "the default of a field can view only data that lasts for ever";
    if (!is_of_function) return;
    const auto written =
        llvm::find_if_not(interface.contract.clauses->result_ties, std::mem_fn(&declare::TiePath::is_home));
    if (written != interface.contract.clauses->result_ties.end()) {
      diagnostic.also(written->span, "the result is promised to be in this")
          .help("name where it points after `in`; several places go in parentheses");
    } else {
      diagnostic.also(a_.function->span, "with no `in`, the result is in the one view input")
          .help("say where it points with `in`, after the result type");
    }
    if (places_.root_kind(origin.place) == Step::Kind::input &&
        places_[places_[origin.place].root].contents.holds_address && places_[origin.place].pointee_depth == 0) {
      diagnostic.note("a view struct stands for what it views: to return a view of the struct itself, name the field");
    }
  }

  // ---- Stores ----

  // What the caller's view struct already views, it may go on viewing.
  bool is_derived_from(const Origin& value, const Origin& address) const {
    const PlaceId holder = places_.ancestor(address.place, places_[address.place].pointee_depth);
    return places_.encloses(holder, value.place) &&
           (value.fit > Fit::broad || places_[value.place].pointee_depth > places_[holder].depth);
  }

  bool may_store(const Op& op, const Origin& value, const Origin& address) const {
    if (!address.points() || value.is_shadow || is_static_data(places_, value)) return true;
    // A pointer is untied once it is read back from anything but a variable.
    const bool is_in_variable = places_.root_kind(address.place) <= Step::Kind::temporary;
    if (!is_in_variable && !is_view(program_, a_.body[op.expr].type)) return true;
    const Step::Kind source = places_.root_kind(value.place);
    const bool is_from_input = source == Step::Kind::input && a_.frame_of(value.place) == FrameId::body;
    switch (places_.root_kind(address.place)) {
      case Step::Kind::built: return is_from_input || dies_with(FrameId::body, value);
      case Step::Kind::input:
        return is_derived_from(value, address) || (a_.is_implicit() && is_from_input &&
                                                   (value.fit > Fit::broad || places_[value.place].pointee_depth != 0));
      default: {
        // What belongs to a closure does not outlast its call.
        const FrameId owner = a_.frame_of(value.place);
        return a_.frame_of(address.place) == op.frame || owner == FrameId::none ||
               trace_.is_within(a_.frame_of(address.place), owner);
      }
    }
  }

  void check_store(const Op& op) {
    for (const Origin& address : origins(op)) {
      for (const Origin& value : origins(op, 2)) {
        if (may_store(op, value, address)) continue;
        diagnostics_
            .error(Code::ViewOutsideTie, a_.span_of(op), "a view of {0} cannot be stored in {1}",
                   describe_root(value.place), describe_root(address.place))
            .label("nothing would end it there when what it views is killed")
            .note("what belongs to other code may be given only static data, or views derived from those that it has")
            .help("return the view instead");
        return;
      }
    }
  }

  // ---- Calls ----

  // Whether a method of one of its bounds gives a view, which for a type that is no view can only be into itself.
  bool lends_itself(TypeId type, const declare::Generic& generic) const {
    return llvm::any_of(generic.bounds, [&](TypeId bound) {
      TypeList args{type};
      llvm::append_range(args, program_.types[bound].args);
      return llvm::any_of(program_.traits[program_.types[bound].trait()].methods, [&](declare::FunctionId method) {
        return program_.functions[method].has_receiver &&
               is_view(program_, substitute(program_, program_.functions[method].result, args));
      });
    });
  }

  void check_call(const Op& op) {
    const auto call = a_.body[op.expr].node.try_as<hir::Call>();
    if (!call || op.in_unsafe) return;
    const declare::Function& callee = program_.functions[call->callee.function];
    if (op.result == ValueId::none || !is_view(program_, a_.body[op.expr].type)) return;
    for (const hir::Operand& operand : a_.body.operands[call->operands]) {
      const Type& declared = program_.types[callee.parameters[operand.slot].type];
      const hir::Expr& argument = a_.body[operand.value];
      if (declared.kind != TypeKind::parameter || !program_.generics[declared.generic()].is_view ||
          a_.facts.holds_address(argument.type) ||
          !lends_itself(argument.type, program_.generics[declared.generic()])) {
        continue;
      }
      diagnostics_
          .error(Code::ViewNotAllowed, argument.span,
                 "the result could be a view into this `{0}`, which the call drops", type_name(program_, argument.type))
          .note("a `view` parameter is taken to stand for what it views, but this type lends out its own memory")
          .help("make it a `view struct` over memory that the caller owns");
    }
  }

  // ---- Pointers ----

  void check_followed(const Op& op) {
    if (program_.types[a_.body[op.part].type].kind != TypeKind::pointer) return;
    if (llvm::none_of(origins(op), [&](const Origin& origin) { return is_loose(op, origin); })) return;
    diagnostics_.error(Code::UntiedPointer, a_.body[op.part].span, "following this pointer needs `unsafe`")
        .label("it is tied to nothing, so its target may be gone")
        .note("parameters, fields without a `tie`, casts and the results of `unsafe fn`s are untied")
        .help("if the target is known to be alive, write `unsafe { ... }` around the pointer");
  }

  bool is_tied_pointer(TypeId owner, uint32_t index) const {
    const declare::Nominal* nominal = nominal_of(program_, owner);
    return nominal != nullptr && program_.types[nominal->fields[index].type].kind == TypeKind::pointer &&
           a_.facts.is_tied_field(owner, nominal->fields[index].name);
  }

  bool is_tied_pointer(ExprId place) const {
    const auto field = a_.body[place].node.try_as<hir::Field>();
    return field && is_tied_pointer(a_.body[field->base].type, field->index);
  }

  void check_tied_field(const Op& op, ExprId place, ValueId value) {
    if (is_tied_pointer(place)) require_vouched(op, a_.span_of(op), value);
  }

  // Safe code may follow a tied field, so only `unsafe` code may aim one.
  void require_vouched(const Op& op, Span span, ValueId value) {
    if (op.in_unsafe || llvm::all_of(trace_.origins(value), [](const Origin& origin) { return origin.is_vouched; }))
      return;
    diagnostics_.error(Code::NeedsUnsafe, span, "aiming a pointer field that has a `tie` needs `unsafe`")
        .note("the tie promises that the target lives until the field is killed");
  }

  void check_derived(const Op& op) {
    const hir::Node& node = a_.body[op.expr].node;
    const TypeId type = a_.body[op.expr].type;
    if (const auto borrow = node.try_as<hir::Borrow>();
        borrow && program_.types[type].is_mut && !op.in_unsafe && is_tied_pointer(borrow->place)) {
      diagnostics_.error(Code::NeedsUnsafe, a_.span_of(op), "lending a pointer field that has a `tie` needs `unsafe`");
    }
    const auto literal = node.try_as<hir::Aggregate>();
    if (!literal || !is_struct(program_, type)) return;
    const auto fields = all_fields(program_, type);
    for (const auto [operand, value] : llvm::zip_equal(a_.body.operands[literal->operands], trace_.operands(op))) {
      if (is_tied_pointer(fields[operand.slot].owner, fields[operand.slot].index))
        require_vouched(op, a_.body[operand.value].span, value);
    }
  }

  // A `Formatter` is no view, so only a variable can keep track of the `String` that one writes to.
  void check_formatter(const Op& op) {
    const TypeId formatter = program_.nominals[program_.lang.formatter].self_type;
    for (const auto [index, value] : llvm::enumerate(trace_.operands(op))) {
      const bool is_handed_on =
          op.kind == Do::leave || op.kind == Do::raw || (op.kind == Do::call && index % 2 == 0) ||
          (op.kind == Do::derive && !a_.body[op.expr].node.is<hir::Closure>()) ||
          (op.kind == Do::write && index == 2 && (op.is_from_afar || !a_.body[op.expr].node.is<hir::LocalUse>()));
      if (!is_handed_on || value == ValueId::none || trace_.values[value].type != formatter) continue;
      if (llvm::none_of(trace_.origins(value), [](const Origin& origin) { return origin.is_sink; })) continue;
      diagnostics_
          .error(Code::ViewNotAllowed, a_.span_of(op),
                 "a `Formatter` that writes to a `String` can be kept only in a local")
          .label("here it could outlive the `String`")
          .help("lend it with `&mut`");
    }
  }

  Analysis& a_;
  const Program& program_;
  const Trace& trace_;
  const Places& places_;
  Diagnostics& diagnostics_;
};

}  // namespace

void check_escapes(Analysis& a, Diagnostics& diagnostics) {
  EscapeChecker checker(a, diagnostics);
  for (const Op& op : a.trace.ops) checker.check(op);
}

}  // namespace dz::ties
