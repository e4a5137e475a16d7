// Turns the events of a control-flow graph into operations on values.
#include "frontend/ties/trace.h"

#include "frontend/declare/type_queries.h"
#include "frontend/ties/handles.h"
#include "frontend/ties/operands.h"
#include "frontend/ties/trace_writer.h"

namespace dz::ties {
namespace {

using flow::Event;
using hir::Kind;
using Do = Op::Kind;
using On = Event::Kind;

Variable variable_at(const hir::Body& body, ExprId start) {
  if (const auto use = body[start].node.try_as<hir::LocalUse>()) return {.local = use->local};
  return body[start].node.is<hir::Temporary>() ? Variable{.temporary = start} : Variable{};
}

// Whether anything could be handed from one input to another, or to the result.
bool has_homes(const Program& program, const hir::Body& body) {
  if (body.function == declare::FunctionId::none) return false;
  const auto can_give = [&](const hir::Local& local) {
    return program.types[local.type].is_mut || !is_plain(program, local.type);
  };
  return llvm::any_of(llvm::make_range(body.locals.begin(), body.locals.begin() + body.parameter_count), can_give) ||
         llvm::any_of(
             body.exprs,
             [](const hir::Expr& expr) { return expr.node.is<hir::StaticUse>() || expr.node.is<hir::Closure>(); }) ||
         llvm::any_of(program.clauses[program.functions[body.function].clauses].kills,
                      [](const declare::TiePath& path) { return path.static_root != declare::StaticId::none; });
}

class Translator {
 public:
  Translator(const TypeFacts& facts, Trace& trace)
      : facts_(facts),
        program_(facts.program),
        trace_(trace),
        body_(trace.body),
        out_(facts, trace, has_homes(program_, body_)),
        values_(body_.exprs.size(), ValueId::none),
        is_unsafe_(body_.function != declare::FunctionId::none && program_.functions[body_.function].is_unsafe) {}

  void translate(const Event& event, bool is_reachable) {
    out_.here.block = event.block;
    out_.here.in_unsafe = is_unsafe_ || event.in_unsafe;
    if (event.kind == On::enter) enter(event.expr);
    if (event.kind == On::finish && is_parallel(event.expr)) --out_.here.pass_depth;
    if (is_reachable) act(event);
    if (event.kind == On::start && is_parallel(event.expr)) ++out_.here.pass_depth;
    if (event.kind == On::exit) out_.here.frame = trace_.frames[out_.here.frame].outer;
  }

 private:
  // A place, and the variable of this frame that it lies in, if it does.
  struct Site {
    ExprId place = ExprId::none;
    Variable variable{};
    ValueId base = ValueId::none;
    Part part = Part::any;  // of a variable that is split
    bool is_static = false;
  };

  bool is_parallel(ExprId loop) const { return body_[loop].node.as<hir::For>().is_parallel; }
  TypeId type_of(ExprId expr) const { return body_[expr].type; }
  ValueId value_of(ExprId expr) const { return expr == ExprId::none ? ValueId::none : values_[expr]; }

  void act(const Event& event) {
    switch (event.kind) {
      case On::bind: bind(event); break;
      case On::end: end({.local = event.local}, event.part); break;
      case On::end_temporary: end_temporary(event.expr, event.part); break;
      case On::read: read(site_of(event.expr)); break;
      case On::look: look(site_of(event.expr), event.part == ExprId::none); break;
      case On::borrow: {
        const Site site = site_of(event.expr);
        values_[event.expr] = address(site, version_to_use(site));
        break;
      }
      case On::move: move(site_of(event.expr)); break;
      case On::write: write(site_of(event.expr), event.part); break;
      case On::compute: values_[event.expr] = compute(event.expr); break;
      case On::test: test(event.expr); break;
      case On::yield: yield(event.expr, event.part); break;
      case On::discard: discard(event.expr); break;
      case On::start: start(event.expr); break;
      case On::pass: pass(event.expr); break;
      case On::finish:
        if (is_parallel(event.expr)) out_.add({.kind = Do::finish, .expr = event.expr}, {});
        break;
      case On::leave: leave(event.expr, event.part); break;
      case On::exit: exit(); break;
      default: break;
    }
  }

  // ---- Frames and variables ----

  void enter(ExprId closure) {
    const TypeId result = closure != ExprId::none                       ? program_.types[type_of(closure)].result()
                          : body_.function != declare::FunctionId::none ? program_.functions[body_.function].result
                                                                        : type_of(body_.root);
    out_.here.frame = trace_.frames.add({closure, closure == ExprId::none ? FrameId::none : out_.here.frame,
                                         out_.points(result) ? trace_.slots.add({result, {}}) : SlotId::none});
  }

  void leave(ExprId statement, ExprId result) {
    if (value_of(result) != ValueId::none) out_.add({.kind = Do::leave, .expr = result}, value_of(result));
    if (const SlotId slot = trace_.frames[out_.here.frame].result; slot != SlotId::none) {
      out_.store(slot, value_of(result), result != ExprId::none ? result : statement);
    }
  }

  // What a constructor has stored in `self` is its result.
  void exit() {
    const SlotId slot = trace_.frames[out_.here.frame].result;
    if (slot == SlotId::none) return;
    const bool builds = out_.here.frame == FrameId::body && body_.function != declare::FunctionId::none &&
                        program_.functions[body_.function].is_constructor;
    builds ? out_.load(Variable{.local = LocalId{0}}, ExprId::none) : out_.load(slot, ExprId::none);
  }

  void bind(const Event& event) {
    trace_.locals[event.local].frame = out_.here.frame;
    trace_.locals[event.local].bound_at = trace_.ops.size();
    const Variable variable{.local = event.local};
    if (out_.is_tracked(out_.type_of(variable))) out_.store(variable, bound_value(event), event.expr);
  }

  ValueId bound_value(const Event& event) {
    const TypeId type = body_.locals[event.local].type;
    if (event.expr == ExprId::none || body_[event.expr].node.is<hir::Closure>()) {
      return out_.add({.kind = Do::input, .variable = {event.local}}, {}, type);
    }
    const hir::Node& binder = body_[event.expr].node;
    switch (binder.kind()) {
      case Kind::let: return value_of(binder.as<hir::Let>().value);
      case Kind::if_let: return values_[event.expr];
      case Kind::for_: return out_.add({.kind = Do::item, .expr = event.expr}, values_[event.expr], type);
      case Kind::switch_:
        return out_.add({.kind = Do::payload, .expr = binder.as<hir::Switch>().subject, .part = event.part},
                        value_of(binder.as<hir::Switch>().subject), type);
      default: return ValueId::none;
    }
  }

  // The `drop` of a view struct uses its views, and that of a `view` parameter may.
  bool drop_uses_views(TypeId type) const {
    return is_view(program_, type) && !is_plain(program_, type) && facts_.reaches(type, false, [&](TypeId part) {
      const declare::Nominal* nominal = nominal_of(program_, part);
      const Type& shape = program_.types[part];
      if (shape.kind == TypeKind::parameter && program_.generics[shape.generic()].is_ref) return false;
      return is_view(program_, part) &&
             (nominal != nullptr ? nominal->drop != declare::ImplId::none : is_opaque(program_, part));
    });
  }

  void discard(ExprId expr) {
    if (is_plain(program_, type_of(expr))) return;
    const ValueId views = drop_uses_views(type_of(expr)) ? value_of(expr) : ValueId::none;
    out_.add({.kind = Do::drop, .expr = expr}, views);
    use_after_drop(views, expr);
  }

  // The `drop` of one part of a tuple or array may kill what that of a later part reads.
  void use_after_drop(ValueId views, ExprId at) {
    const auto has_several_drops = [&](TypeId type) {
      const Type& shape = program_.types[type];
      if (shape.kind == TypeKind::array) return shape.length > 1;
      return shape.kind == TypeKind::tuple &&
             llvm::count_if(shape.args, [&](TypeId part) { return drop_uses_views(part); }) > 1;
    };
    if (views != ValueId::none && facts_.has_lending_drops() &&
        facts_.reaches(trace_.values[views].type, false, has_several_drops))
      out_.add({.kind = Do::use, .part = at}, views);
  }

  void end(Variable variable, ExprId at) {
    const TypeId type = out_.type_of(variable);
    const bool uses_views = drop_uses_views(type);
    if (variable.local != LocalId::none && !trace_.locals[variable.local].is_shared && !uses_views &&
        !facts_.has_foreign_drop(type))
      return;
    const ValueId views = uses_views ? out_.load(variable, ExprId::none) : ValueId::none;
    out_.add({.kind = Do::drop, .part = at, .variable = variable}, views);
    use_after_drop(views, at);
    // On some paths a temporary is never made.
    if (uses_views && variable.temporary != ExprId::none) out_.store(variable, ValueId::none, at);
  }

  void end_temporary(ExprId holder, ExprId at) {
    if (body_[holder].node.is<hir::Temporary>()) {
      end({.temporary = holder}, at);
      return;
    }
    const auto loop = body_[holder].node.try_as<hir::For>();
    const ValueId views =
        loop && drop_uses_views(type_of(loop->head)) ? values_[holder] : guards_.lookup_or(holder, ValueId::none);
    out_.add({.kind = Do::drop, .part = at, .variable = {.temporary = holder}}, views);
  }

  // ---- Places ----

  Site site_of(ExprId place) const {
    const PlaceBase base = base_of_place(program_, body_, place);
    Site site{place, variable_at(body_, base.start), value_of(base.address)};
    site.is_static = body_[base.start].node.is<hir::StaticUse>();
    if (site.variable && out_.frame_of(site.variable) != out_.here.frame) site.variable = {};
    if (site.variable && base.first_step != ExprId::none && out_.is_split(site.variable)) {
      site.part = static_cast<Part>(body_[base.first_step].node.as<hir::Field>().index);
    }
    return site;
  }

  bool is_whole(const Site& site) const { return site.variable && variable_at(body_, site.place); }

  ValueId version(const Site& site) {
    return site.variable && out_.is_tracked(out_.type_of(site.variable))
               ? out_.load(site.variable, site.place, site.part)
               : ValueId::none;
  }

  // Touching any of a view is a use of it.
  ValueId version_to_use(const Site& site) {
    return site.variable && out_.points(out_.type_of(site.variable)) ? version(site) : ValueId::none;
  }

  ValueId address(const Site& site, ValueId version) {
    return out_.add({.kind = Do::address, .expr = site.place}, {site.base, version}, TypeId::void_);
  }

  void look(const Site& site, bool is_final) {
    const ValueId held = version_to_use(site);
    if (is_final && (site.is_static || body_.is_concurrent || (out_.here.in_unsafe && !site.variable))) {
      const ValueId at = address(site, held);
      out_.add({.kind = Do::read, .expr = site.place}, {at, held});
    } else {
      out_.use(site.base, site.place);
    }
  }

  ValueId fetch(const Site& site) {
    const ValueId held = version(site);
    if (is_whole(site)) return held;
    const ValueId at = address(site, held);
    return out_.add({.kind = Do::read, .expr = site.place}, {at, held}, type_of(site.place));
  }

  void read(const Site& site) {
    values_[site.place] = ValueId::none;
    if (out_.points(type_of(site.place))) {
      values_[site.place] = fetch(site);
    } else {
      look(site, true);
    }
  }

  void move(const Site& site) {
    const TypeId type = type_of(site.place);
    values_[site.place] = out_.is_tracked(type) ? fetch(site) : ValueId::none;
    if (site.variable.local == LocalId::none || trace_.locals[site.variable.local].is_shared) {
      out_.add({.kind = Do::take, .expr = site.place}, address(site, ValueId::none));
    }
    // The husk is still dropped, and keeps the views that have no default to be reset to.
    const auto is_kept = [&](TypeId part) {
      const Type& shape = program_.types[part];
      return is_view(program_, part) && (is_true_reference(program_, part) || is_opaque(program_, part) ||
                                         shape.is_closure || shape.kind == TypeKind::array);
    };
    if (is_whole(site) && drop_uses_views(type) && !facts_.reaches(type, false, is_kept)) {
      out_.store(site.variable, ValueId::none, site.place);
    }
  }

  void write(const Site& site, ExprId statement) {
    const auto assign = body_[statement].node.try_as<hir::Assign>();
    const ValueId value = assign ? value_of(assign->value) : ValueId::none;
    const TypeId type = type_of(site.place);
    const bool is_tracked = site.variable && out_.is_tracked(type) && out_.is_tracked(out_.type_of(site.variable));
    const bool fills_slot =
        is_whole(site) ||
        (site.part != Part::any &&
         variable_at(body_, body_[site.place].node.try_as<hir::Field>().value_or(hir::Field{site.place, 0}).base));
    const ValueId held = fills_slot && !drop_uses_views(type) ? ValueId::none
                         : is_tracked                         ? version(site)
                                                              : version_to_use(site);
    if (site.variable && type <= TypeId::f64 && !body_.is_concurrent) return;

    const ValueId at = address(site, held);
    out_.add({.kind = Do::write, .is_from_afar = !site.variable, .expr = site.place, .part = statement},
             {at, held, value});
    if (drop_uses_views(type)) use_after_drop(held, statement);
    if (!is_tracked) {
      out_.use(value, statement);
    } else if (fills_slot && site.part != Part::any) {
      out_.store(out_.slot_of_part(site.variable, site.part), value, statement);
    } else {
      const ValueId whole = fills_slot ? value
                                       : out_.add({.kind = Do::update, .expr = site.place}, {at, held, value},
                                                  out_.type_of(site.variable));
      out_.store(site.variable, whole, statement, site.part);
    }
  }

  // ---- Values ----

  ValueId derive(ExprId expr, llvm::ArrayRef<ValueId> operands) {
    if (out_.is_tracked(type_of(expr))) return out_.add({.kind = Do::derive, .expr = expr}, operands, type_of(expr));
    out_.use(operands, expr);
    return ValueId::none;
  }

  ValueId compute(ExprId expr) {
    const hir::Node& node = body_[expr].node;
    const TypeId type = type_of(expr);
    switch (node.kind()) {
      case Kind::temporary:
        trace_.temporary_frames[expr] = out_.here.frame;
        if (out_.is_tracked(type))
          out_.store(Variable{.temporary = expr}, value_of(node.as<hir::Temporary>().value), expr);
        return ValueId::none;
      case Kind::move: return value_of(node.as<hir::Move>().place);
      case Kind::borrow: return derive(expr, value_of(node.as<hir::Borrow>().place));
      case Kind::aggregate: return aggregate(expr, body_.operands[node.as<hir::Aggregate>().operands]);
      case Kind::variant: return derive(expr, value_of(node.as<hir::Variant>().payload));
      case Kind::convert: return convert(expr, node.as<hir::Convert>());
      case Kind::cast: return derive(expr, value_of(node.as<hir::Cast>().value));
      case Kind::view_part: return derive(expr, value_of(node.as<hir::ViewPart>().view));
      case Kind::cut: return out_.add({.kind = Do::derive, .expr = expr}, value_of(node.as<hir::Cut>().base), type);
      case Kind::binary:
        out_.add({.kind = Do::use, .expr = expr},
                 values_of({node.as<hir::Binary>().left, node.as<hir::Binary>().right}));
        return ValueId::none;
      case Kind::closure: return closure(expr, node.as<hir::Closure>());
      case Kind::clone: return clone(expr, node.as<hir::Clone>().place);
      case Kind::const_use:
      case Kind::default_value:
        if (type > TypeId::const_text) out_.add({.kind = Do::make, .expr = expr}, ValueId::none);
        return ValueId::none;
      case Kind::call:
      case Kind::call_value: return call(expr);
      case Kind::join: return at_once(expr, body_.expr_lists[node.as<hir::Join>().calls]);
      case Kind::spawn: return at_once(expr, node.as<hir::Spawn>().call);
      case Kind::format: return format(expr, node.as<hir::Format>());
      case Kind::intrinsic:
        return add_with_result({.kind = Do::raw, .expr = expr},
                               values_of(body_.expr_lists[node.as<hir::Intrinsic>().arguments]));
      default: return out_.is_tracked(type) ? out_.load(out_.slot_of_choice(expr), expr) : ValueId::none;
    }
  }

  llvm::SmallVector<ValueId, 8> values_of(llvm::ArrayRef<ExprId> exprs) const {
    return llvm::map_to_vector<8>(exprs, [&](ExprId expr) { return value_of(expr); });
  }

  ValueId add_with_result(const Op& op, llvm::ArrayRef<ValueId> operands) {
    return out_.add(op, operands, out_.is_tracked(type_of(op.expr)) ? type_of(op.expr) : TypeId::none);
  }

  ValueId convert(ExprId expr, hir::Convert node) {
    const bool is_of_function = node.step == hir::Convert::Step::reclause;
    return is_of_function ? add_with_result({.kind = Do::derive, .expr = expr}, value_of(node.value))
                          : derive(expr, value_of(node.value));
  }

  ValueId aggregate(ExprId expr, llvm::ArrayRef<hir::Operand> operands) {
    const auto parts =
        llvm::map_to_vector<8>(operands, [&](const hir::Operand& operand) { return value_of(operand.value); });
    const declare::Nominal* nominal = nominal_of(program_, type_of(expr));
    if (nominal != nullptr && (operands.size() < nominal->fields.size() || nominal->base != TypeId::none)) {
      out_.add({.kind = Do::make, .expr = expr}, ValueId::none);
    }
    if (llvm::all_of(parts, [](ValueId part) { return part == ValueId::none; })) return ValueId::none;
    return add_with_result({.kind = Do::derive, .expr = expr}, parts);
  }

  ValueId closure(ExprId expr, hir::Closure node) {
    llvm::SmallVector<ValueId, 8> captured;
    for (const LocalId local : body_.local_lists[node.captures]) {
      const bool is_view_here = out_.points(body_.locals[local].type) && trace_.locals[local].frame == out_.here.frame;
      if (is_view_here) captured.push_back(out_.load(Variable{.local = local}, expr));
    }
    trace_.temporary_frames[expr] = out_.here.frame;
    return derive(expr, captured);
  }

  ValueId clone(ExprId expr, ExprId place) {
    out_.add({.kind = Do::make, .expr = expr}, value_of(place));
    if (!out_.points(type_of(expr))) return ValueId::none;
    return out_.add({.kind = Do::read, .expr = place, .part = expr}, {value_of(place), ValueId::none}, type_of(expr));
  }

  // Adds an argument and, if it is the address of a variable, what that holds now.
  void add_argument(ExprId argument, llvm::SmallVectorImpl<ValueId>& operands) {
    operands.push_back(value_of(argument));
    const auto borrow =
        argument == ExprId::none ? std::nullopt : body_[unconverted(body_, argument)].node.try_as<hir::Borrow>();
    const Site site = borrow && hir::is_place(body_[borrow->place].node.kind()) ? site_of(borrow->place) : Site{};
    operands.push_back(site.variable && out_.points(out_.type_of(site.variable)) ? version(site) : ValueId::none);
  }

  void add_defaults(ExprId call, llvm::MutableArrayRef<ValueId> operands) {
    for (const auto [index, initializer] : llvm::enumerate(computed_defaults(program_, body_, call))) {
      if (initializer == declare::InitializerId::none) continue;
      const TypeId type = program_.initializers[initializer].type;
      operands[2 * index] = out_.add({.kind = Do::omitted, .parameter = static_cast<uint32_t>(index), .expr = call}, {},
                                     is_view(program_, type) ? type : TypeId::none);
    }
  }

  ValueId call(ExprId expr) {
    llvm::SmallVector<ValueId, 12> operands;
    for (const ExprId argument : arguments_of(program_, body_, expr)) add_argument(argument, operands);
    add_defaults(expr, operands);
    if (const auto indirect = body_[expr].node.try_as<hir::CallValue>())
      operands.push_back(value_of(indirect->function));
    const ValueId result = add_with_result({.kind = Do::call, .expr = expr}, operands);
    // The fields take their defaults once the base is built.
    if (expr == body_.base_call && out_.points(type_of(expr)))
      out_.add({.kind = Do::make, .expr = expr}, ValueId::none);
    return result;
  }

  ValueId at_once(ExprId expr, llvm::ArrayRef<ExprId> calls) {
    for (const ExprId each : calls) values_[each] = call(each);
    out_.add({.kind = Do::join, .expr = expr}, {});
    for (const ExprId each : calls) discard(each);
    return ValueId::none;
  }

  ValueId format(ExprId expr, const hir::Format& node) {
    llvm::SmallVector<ValueId, 8> operands;
    add_argument(node.macro == hir::Format::Macro::write ? node.extra : ExprId::none, operands);
    for (const hir::FormatPiece& piece : body_.pieces[node.pieces]) {
      const bool shows_target = piece.argument != ExprId::none &&
                                program_.types[type_of(piece.argument)].kind == TypeKind::pointer && piece.style != 'p';
      operands.push_back(shows_target ? out_.add({.kind = Do::unwrap, .expr = piece.argument, .part = piece.argument},
                                                 fetch(site_of(piece.argument)), TypeId::void_)
                                      : value_of(piece.argument));
    }
    return out_.add({.kind = Do::format, .expr = expr}, operands);
  }

  // ---- Choices and loops ----

  // Until its branches have run, the construct's value stands for what its subject gives.
  void test(ExprId construct) {
    const hir::Node& node = body_[construct].node;
    const ExprId subject = node.is<hir::Or>() ? node.as<hir::Or>().subject : node.as<hir::IfLet>().subject;
    const hir::Absence absence = node.is<hir::Or>() ? node.as<hir::Or>().absence : node.as<hir::IfLet>().absence;
    trace_.temporary_frames[construct] = out_.here.frame;
    const bool is_opened =
        absence == hir::Absence::pointer || (absence != hir::Absence::failure && value_of(subject) != ValueId::none);
    values_[construct] =
        is_opened || absence == hir::Absence::handle
            ? out_.add({.kind = Do::unwrap, .expr = construct, .part = subject}, value_of(subject), TypeId::void_)
            : value_of(subject);
    if (absence == hir::Absence::handle && drop_uses_views(guard_of(program_, type_of(subject))))
      guards_[construct] = values_[construct];
    if (!node.is<hir::Or>() || !node.as<hir::Or>().copies_target) return;
    const TypeId type = type_of(construct);
    values_[construct] = out_.add({.kind = Do::read, .expr = construct}, {values_[construct], ValueId::none},
                                  out_.points(type) ? type : TypeId::none);
  }

  void yield(ExprId construct, ExprId part) {
    if (!out_.is_tracked(type_of(construct))) return;
    const bool is_success = part == ExprId::none && body_[construct].node.is<hir::Or>();
    out_.store(out_.slot_of_choice(construct), is_success ? values_[construct] : value_of(part),
               is_success ? construct : part);
  }

  void start(ExprId loop) {
    const auto node = body_[loop].node.as<hir::For>();
    trace_.temporary_frames[loop] = out_.here.frame;
    values_[loop] = node.over == hir::For::Over::range
                        ? ValueId::none
                        : out_.add({.kind = Do::walk, .expr = loop}, value_of(node.head), type_of(node.head));
  }

  void pass(ExprId loop) {
    if (values_[loop] != ValueId::none) out_.add({.kind = Do::pass, .expr = loop}, values_[loop]);
  }

  const TypeFacts& facts_;
  const Program& program_;
  Trace& trace_;
  const hir::Body& body_;
  TraceWriter out_;
  Store<ExprId, ValueId> values_;                   // of a place: its address, or what was read from it
  llvm::SmallDenseMap<ExprId, ValueId, 2> guards_;  // what those with a `drop` may view, by `or` or `if let`
  bool is_unsafe_;
};

void describe_blocks(const flow::Graph& graph, Trace& trace) {
  trace.blocks = Store<BlockId, BlockOps>(graph.blocks.size());
  for (const auto [rank, block] : llvm::enumerate(graph.order)) {
    trace.blocks[block].rank = rank;
    for (const BlockId next : graph.successors[graph.blocks[block].successors])
      trace.blocks[next].predecessors.push_back(block);
  }
}

void find_shared_locals(const Program& program, const flow::Graph& graph, Trace& trace) {
  trace.locals = Store<LocalId, LocalUsage>(trace.body.locals.size());
  for (const Event& event : graph.events) {
    LocalId local = event.kind == On::capture ? event.local : LocalId::none;
    if (event.kind == On::borrow)
      local = variable_at(trace.body, base_of_place(program, trace.body, event.expr).start).local;
    if (local != LocalId::none) trace.locals[local].is_shared = true;
    if (event.kind != On::compute) continue;
    const auto call = trace.body[event.expr].node.try_as<hir::Call>();
    trace.ties_formatters |= call && call->callee.function == program.lang.formatter_string;
  }
}

}  // namespace

Trace make_trace(const TypeFacts& facts, const hir::Body& body, const flow::Graph& graph) {
  Trace trace{body};
  describe_blocks(graph, trace);
  find_shared_locals(facts.program, graph, trace);
  trace.ops.reserve(graph.events.size());
  trace.values.reserve(graph.events.size());
  Translator translator(facts, trace);
  for (const flow::EventId id : graph.events.ids()) {
    const Event& event = graph.events[id];
    BlockOps& block = trace.blocks[event.block];
    if (id == graph.blocks[event.block].first_event) block.first = trace.ops.size();
    translator.translate(event, block.rank != no_index);
    block.end = trace.ops.size();
  }
  // A block without events still has a position.
  for (const BlockId id : graph.blocks.ids()) {
    if (graph.blocks[id].event_count != 0 || trace.blocks[id].rank == no_index) continue;
    const flow::EventId next = graph.blocks[id].first_event;
    trace.blocks[id].first = trace.blocks[id].end =
        index_of(next) < graph.events.size() ? trace.blocks[graph.events[next].block].first : trace.ops.size();
  }
  connect_slots(trace);
  return trace;
}

}  // namespace dz::ties
