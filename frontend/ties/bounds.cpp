#include "frontend/ties/bounds.h"

#include "frontend/declare/clause_rules.h"
#include "frontend/declare/scopes.h"
#include "frontend/declare/type_queries.h"
#include "frontend/ties/clause_edits.h"
#include "frontend/ties/naming.h"
#include "frontend/ties/wanted_types.h"

namespace dz::ties {
namespace {

using declare::Clauses;
using declare::Function;
using declare::TiePath;

bool has_home(const Clauses& clauses, const TiePath& home) {
  return llvm::any_of(clauses.result_ties,
                      [&](const TiePath& path) { return path.is_home() && path.has_root_of(home); });
}

bool has_send(const Clauses& clauses, const std::pair<TiePath, TiePath>& send) {
  return llvm::any_of(clauses.sends, [&](const auto& it) {
    return it.first.has_root_of(send.first) && it.second.has_root_of(send.second);
  });
}

// How one signature exceeds another over the same parameters.
struct Excess {
  Kills kills;
  const TiePath* killed_path = nullptr;
  bool has_view = false;  // a result or a parameter may lie elsewhere
  bool has_home = false;
  bool has_send = false;

  explicit operator bool() const { return !kills.empty() || has_view || has_home || has_send; }
};

bool lies_within(Memory& memory, const Interface& given, const Contract& bound) {
  const Origins promised = result_views(memory, bound, given.parameters);
  const auto is_untied = [](const Origin& origin) { return origin.is_untied; };
  if (llvm::any_of(promised, is_untied)) return true;
  return llvm::all_of(result_views(memory, given.contract, given.parameters), [&](const Origin& origin) {
    return origin.is_untied ? origin.is_vouched : keeps_promise(memory, origin, bound.result, promised);
  });
}

// A caller may pass an argument that lies where the bound says, so the function must expect that.
bool expects_lodgers(Memory& memory, const Interface& given, const Contract& bound) {
  return llvm::all_of(bound.clauses->parameter_ties, [&](const auto& allowed) {
    Origins expected;
    for (const auto& [parameter, path] : given.contract.clauses->parameter_ties) {
      if (parameter == allowed.first)
        llvm::append_range(expected, tied_places(memory, given.contract, path, given.parameters));
    }
    return given.contract.clauses->kills.empty() ||
           llvm::all_of(tied_places(memory, bound, allowed.second, given.parameters), [&](const Origin& place) {
             return llvm::any_of(expected,
                                 [&](const Origin& each) { return memory.places.encloses(each.place, place.place); });
           });
  });
}

Excess excess_of(Memory& memory, const Interface& given, const Contract& bound) {
  Excess excess;
  Kills allowed = kills_of(memory, bound, given.parameters);
  for (Kill& kill : allowed) kill = as_nameable(memory, kill);
  for (const Kill& kill : kills_of(memory, given.contract, given.parameters)) {
    const Kill named = as_nameable(memory, kill);
    if (named.role >= Kill::Role::local || covers(memory, allowed, named)) continue;
    excess.kills.push_back(named);
    if (excess.killed_path == nullptr) excess.killed_path = kill.path;
  }
  const Clauses& clauses = *given.contract.clauses;
  excess.has_view = !lies_within(memory, given, bound) || !expects_lodgers(memory, given, bound);
  excess.has_home =
      !is_plain(memory.program, bound.result) && !has_flows(*bound.clauses, {.result_ties = clauses.result_ties});
  excess.has_send = llvm::any_of(clauses.sends, [&](const auto& send) {
    const bool is_plain_value = send.first.static_root == declare::StaticId::none &&
                                !memory.facts.lends(given.parameters[send.first.parameter].type) &&
                                is_plain(memory.program, given.parameters[send.first.parameter].type);
    return !is_plain_value && !has_send(*bound.clauses, send);
  });
  return excess;
}

// The bound's clauses with the kills and flows added. Its own parameter types decide which paths it can spell.
std::optional<Clauses> widened_bound(Memory& memory, const Interface& given, const Clauses& bound,
                                     llvm::ArrayRef<Kill> kills, const Clauses& flows,
                                     llvm::ArrayRef<TypeId> bound_types, Audience audience) {
  Clauses wider = bound;
  Naming naming = name_kills(memory, given, kills, bound.kills, audience);
  for (const Kill& kill : kills) {
    const Step& root = memory.places[memory.places[kill.place].root].step;
    if (naming.is_complete || kill.role >= Kill::Role::local) continue;
    if (root.kind != Step::Kind::input) return std::nullopt;
    naming.paths.push_back({.parameter = root.label - given.first_local});
  }
  wider.kills.clear();
  for (TiePath& path : naming.paths) {
    const bool is_written = path.span.valid();
    if (!is_written && path.static_root == declare::StaticId::none &&
        bound_types[path.parameter] != given.parameters[path.parameter].type)
      path.steps.clear();
    const auto is_whole = [&](const TiePath& other) { return other.has_root_of(path) && other.steps.empty(); };
    if (llvm::any_of(wider.kills, is_whole)) continue;
    if (path.steps.empty()) llvm::erase_if(wider.kills, [&](const TiePath& other) { return other.has_root_of(path); });
    wider.kills.push_back(path);
  }
  add_flows(wider, flows);
  return wider;
}

std::optional<Fix> widen_type(Memory& memory, const hir::Body& body, ExprId value, const Interface& given,
                              llvm::ArrayRef<Kill> kills, const Clauses& flows) {
  const Program& program = memory.program;
  const std::optional<WantedType> wanted = wanted_function_type(program, body, value);
  if (!wanted || scope_of(program, wanted->scope).module == ModuleId::std) return std::nullopt;
  const Type& type = program.types[wanted->type];
  const std::optional<Clauses> wider =
      widened_bound(memory, given, program.clauses[type.clauses()], kills, flows, type.parameters(), {wanted->scope});
  return wider ? rewrite_clauses(program, written_signature(program, wanted->scope, wanted->node), *wider)
               : std::nullopt;
}

void check_conversion(const TypeFacts& facts, const hir::Body& body, ExprId expr, TypeId from, TypeId to,
                      Diagnostics& diagnostics) {
  const Program& program = facts.program;
  Memory memory(facts);
  const Interface given{contract_of_value(program, from), entry_arguments(memory, program.types[from].parameters(), 0)};
  const Contract bound = contract_of_value(program, to);
  if (given.contract.clauses->is_faulty || bound.clauses->is_faulty) return;
  const Span span = body[expr].span;
  const auto explain = [&](Diagnostic& diagnostic) -> Diagnostic& {
    return diagnostic.label("this is `" + type_name(program, from) + "`")
        .note("it is used as `" + type_name(program, to) + "`");
  };
  if (given.contract.clauses->is_main_thread && !bound.clauses->is_main_thread) {
    explain(diagnostics.error(Code::MainThreadOnly, span,
                              "this function needs the main thread, and the type that it is given does not say so"))
        .help("write `#[main_thread]` before the function type");
  }
  const Excess excess = excess_of(memory, given, bound);
  if (!excess) return;
  const std::optional<Fix> fix =
      excess.has_view ? std::nullopt : widen_type(memory, body, expr, given, excess.kills, *given.contract.clauses);
  const auto report = [&](Code code, const char* what) {
    Diagnostic& diagnostic =
        explain(diagnostics.error(code, span, "this function {0} than the type that it is given allows", what));
    if (fix) diagnostic.help("in that type, " + fix->title).suggest(*fix);
  };
  if (!excess.kills.empty()) {
    report(Code::KillsExceedType, "kills more");
  } else if (excess.has_view || excess.has_home) {
    report(Code::InExceedsType, "has a result in other memory");
  } else {
    report(Code::SendsExceedType, "sends more");
  }
}

std::optional<Fix> widen_method(Memory& memory, const Interface& given, const Excess& excess, const Function& bound) {
  const Program& program = memory.program;
  // A trait's default body must match its clause exactly.
  if (excess.has_view || bound.module == ModuleId::std || (bound.has_body && !bound.is_virtual)) return std::nullopt;
  const TypeList types(llvm::map_range(bound.parameters, std::mem_fn(&declare::Parameter::type)));
  const std::optional<Clauses> wider =
      widened_bound(memory, given, program.clauses[bound.clauses], excess.kills, *given.contract.clauses, types,
                    {bound.scope, least_visibility(program, bound)});
  return wider ? rewrite_clauses(program, written_signature(program, bound), *wider) : std::nullopt;
}

}  // namespace

bool has_flows(const Clauses& clauses, const Clauses& flows) {
  return llvm::all_of(flows.result_ties,
                      [&](const TiePath& path) { return !path.is_home() || has_home(clauses, path); }) &&
         llvm::all_of(flows.sends, [&](const auto& send) { return has_send(clauses, send); });
}

void add_flows(Clauses& clauses, const Clauses& flows) {
  const auto root_of = [](const TiePath& path) {
    return TiePath{.parameter = path.parameter, .static_root = path.static_root};
  };
  for (const TiePath& path : flows.result_ties) {
    if (path.is_home() && !has_home(clauses, path))
      clauses.result_ties.emplace_back(root_of(path)).steps.push_back(path.steps.back());
  }
  for (const auto& send : flows.sends) {
    if (!has_send(clauses, send)) clauses.sends.emplace_back(root_of(send.first), root_of(send.second));
  }
}

void check_against_bound(const TypeFacts& facts, const Function& method, Diagnostics& diagnostics) {
  const Program& program = facts.program;
  const declare::FunctionId bound_id =
      method.implements != declare::FunctionId::none ? method.implements : method.overrides;
  if (bound_id == declare::FunctionId::none) return;
  const Function& bound = program.functions[bound_id];
  const llvm::StringRef name = program.names[method.name];
  const char* relation = method.implements != declare::FunctionId::none ? "implements" : "overrides";
  if (method.is_main_thread && !bound.is_main_thread && bound.trait != program.lang.drop &&
      bound.trait != program.lang.clone) {
    diagnostics
        .error(Code::MainThreadOnly, method.span, "`{0}` needs the main thread, but the method that it {1} does not",
               name, relation)
        .also(bound.span, "this may be called on any thread");
  }
  const bool has_clauses = method.clauses != declare::ClausesId::none || bound.clauses != declare::ClausesId::none;
  if (!has_clauses || method.parameters.size() != bound.parameters.size() ||
      program.clauses[method.clauses].is_faulty || program.clauses[bound.clauses].is_faulty)
    return;
  const TypeList types(llvm::map_range(method.parameters, std::mem_fn(&declare::Parameter::type)));
  if (program.types[method.result].has_error ||
      llvm::any_of(types, [&](TypeId type) { return program.types[type].has_error; }))
    return;

  Memory memory(facts);
  const Interface given{{&program.clauses[method.clauses], &method, method.result, {}},
                        entry_arguments(memory, types, 0)};
  const Excess excess = excess_of(memory, given, {&program.clauses[bound.clauses], &bound, method.result, {}});
  if (!excess) return;
  const char* what = !excess.kills.empty() ? "kills more"
                     : excess.has_send     ? "sends more"
                                           : "has a result in other memory";
  Diagnostic& diagnostic = diagnostics.error(Code::ClauseExceedsBound, method.span,
                                             "`{0}` {1} than the method that it {2} allows", name, what, relation);
  if (excess.killed_path != nullptr) diagnostic.also(excess.killed_path->span, "this is not covered");
  diagnostic.also(bound.span, "callers read only the clauses of this");
  if (const std::optional<Fix> fix = widen_method(memory, given, excess, bound))
    diagnostic.help("there, " + fix->title).suggest(*fix);
}

void check_function_conversions(const TypeFacts& facts, const hir::Body& body, Diagnostics& diagnostics) {
  const declare::Types& types = facts.program.types;
  for (const ExprId id : body.exprs.ids()) {
    const auto conversion = body[id].node.try_as<hir::Convert>();
    if (!conversion ||
        (conversion->step != hir::Convert::Step::reclause && conversion->step != hir::Convert::Step::to_closure))
      continue;
    TypeId from = body[conversion->value].type;
    TypeId to = body[id].type;
    while (types[to].kind != TypeKind::function) {
      from = types[from].inner();
      to = types[to].inner();
    }
    if (types[from].clauses() != types[to].clauses()) check_conversion(facts, body, id, from, to, diagnostics);
  }
}

std::optional<Fix> widen_wanted_type(Analysis& a, ExprId value, const Interface& interface, llvm::ArrayRef<Kill> kills,
                                     const Clauses& flows) {
  return widen_type(a.memory, a.body, value, interface, kills, flows);
}

}  // namespace dz::ties
