// What C++'s `main` calls: the program's own `main`, or the harness of its tests or benchmarks.
#include "frontend/lower/frame.h"

namespace dz::lower {
namespace {

// Each gives the exit status.
NodeId run_main(Builder& b, Nodes& statements) {
  const declare::Function& main = b.program.functions[b.program.main];
  build_statics(b, statements);
  const NodeId success = b.scalar(TypeId::i32, 0);
  if (!main.is_fallible) {
    const NodeId result = call(b, {}, b.program.main, {}, {});
    if (main.result != TypeId::void_) return result;
    statements.push_back(result);
    return success;
  }
  const NodeId error = b.variable(b.program.nominals[b.program.lang.error].self_type, NodeId::none, statements);
  const NodeId slot = b.address(error, true);
  const NodeId result = b.keep(call(b, {}, b.program.main, {}, {}, ir::Dispatch::direct, slot), statements);
  const NodeId failure = b.helper(Helper::report_failure, TypeId::i32, slot);
  if (main.result == TypeId::void_) return b.branch(TypeId::i32, result, success, failure);
  return b.branch(TypeId::i32, b.part(result, Part::has, TypeId::bool_), b.part(result, Part::value, TypeId::i32),
                  failure);
}

// No static is built until the command line has named a case.
NodeId run_case(Builder& b, Nodes& statements) {
  const Program& program = b.program;
  const TypeId runnable = b.types.function({}, TypeId::void_, false, false);
  std::string names;
  Nodes cases;
  for (const FunctionId id : program.functions.ids()) {
    const declare::Function& function = program.functions[id];
    if (!b.lowering.cases.include(function)) continue;
    names += program.input.modules[function.module].name + "::" + program.names[function.name].str() + '\n';
    cases.push_back(function_value(b, id, {}, runnable));
  }
  const NodeId chosen = b.keep(
      call(b, {}, program.lang.choose_case, {}, {b.text(TypeId::text, program.names.intern(names))}), statements);
  if (!cases.empty()) {
    build_statics(b, statements);
    const NodeId all = b.temporary(b.add(Op::build, b.types.array(runnable, cases.size()), cases), ir::Extent::forever);
    const NodeId run = b.add(Op::element, runnable,
                             {b.add(Op::array_data, b.types.pointer(runnable, false), b.address(all, false)), chosen});
    statements.push_back(b.lowering.cases.benchmarks ? call(b, {}, program.lang.time_benchmark, {}, {run})
                                                     : b.add(Op::call_pointer, TypeId::void_, run));
  }
  return b.scalar(TypeId::i32, 0);
}

}  // namespace

void define_entry(Builder& b) {
  Nodes statements;
  if (b.program.main == FunctionId::none && !b.lowering.cases.any()) {  // a library, whose host calls this
    build_statics(b, statements);
    b.definition.root = b.block({}, b.sequence(statements, b.return_value(b.scalar(TypeId::i32, 0))));
    return;
  }
  const NodeId result = b.lowering.cases.any() ? run_case(b, statements) : run_main(b, statements);
  const NodeId status = b.keep(result, statements);
  statements.push_back(b.helper(Helper::end_program, TypeId::void_));
  b.definition.root = b.block({}, b.sequence(statements, b.return_value(status)));
}

}  // namespace dz::lower
