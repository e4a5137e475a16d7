#include "frontend/declare/relocate.h"

#include "frontend/declare/tables.h"

namespace dz::declare {
namespace {

class Relocator {
 public:
  Relocator(Program& program, const Relocation& to) : program_(program), tables_(*program.tables), to_(to) {}

  void run() {
    move_all(program_.nominals);
    move_all(program_.functions);
    move_all(program_.traits);
    move_all(program_.impls);
    move_all(program_.constants);
    move_all(program_.statics);
    move_all(program_.aliases);
    move_spans(program_.generics);
    move_spans(program_.associated_types);
    for (Initializer& initializer : program_.initializers) {
      if (initializer.file == to_.file) initializer.node = to_.node(initializer.node);
    }
    move_tables();
  }

 private:
  void move(Span& span) const { span = to_.span(span); }

  void move_spans(auto&& items) const {
    for (auto& item : items) move(item.span);
  }

  void move_all(auto& declarations) {
    for (auto& declaration : declarations) {
      if (declaration.file != to_.file) continue;
      move(declaration.span);
      declaration.node = to_.node(declaration.node);
      move_parts(declaration);
    }
  }

  void move_parts(const Declaration& /*has_none*/) const {}

  void move_parts(Nominal& nominal) const {
    move_spans(nominal.fields);
    move_spans(nominal.variants);
    for (Tie& tie : nominal.ties) {
      move(tie.span);
      tie.node = to_.node(tie.node);
      move_spans(tie.places);
    }
  }

  void move_parts(Function& function) const {
    move_spans(function.parameters);
    for (Parameter& parameter : function.parameters) parameter.name = to_.name(parameter.name);
    if (function.clauses == ClausesId::none) return;
    Clauses& clauses = program_.clauses.of_function(function.clauses);
    move_spans(clauses.result_ties);
    move_spans(llvm::make_second_range(clauses.parameter_ties));
    move_spans(clauses.kills);
    move_spans(llvm::make_first_range(clauses.sends));
    move_spans(llvm::make_second_range(clauses.sends));
  }

  void move_tables() {
    const ModuleId module = tables_.scopes[tables_.files[to_.file].scope].module;
    move_spans(llvm::make_second_range(tables_.modules[module].items));
    move_spans(llvm::make_second_range(tables_.block_items));
    for (Import& import : tables_.imports) move(import.name.span);

    llvm::SmallVector<std::pair<syntax::NodeId, ScopeId>> blocks;
    for (const auto& [key, scope] : tables_.block_scopes) {
      if (key.first == to_.file) blocks.emplace_back(key.second, scope);
    }
    for (const auto& [block, scope] : blocks) tables_.block_scopes.erase({to_.file, block});
    for (const auto& [block, scope] : blocks) tables_.block_scopes[{to_.file, to_.node(block)}] = scope;
  }

  Program& program_;
  Tables& tables_;
  const Relocation& to_;
};

}  // namespace

void relocate(Program& program, const Relocation& relocation) { Relocator(program, relocation).run(); }

}  // namespace dz::declare
