// What a language case cannot mark: the labels and fixes of a diagnostic, and the size of the graph.
#include "frontend/flow/flow.h"

#include <gtest/gtest.h>

#include "frontend/check/check.h"
#include "frontend/flow/graph.h"
#include "tests/unit/declare/declared.h"
#include "tests/unit/syntax/parsed.h"

namespace dz::flow {
namespace {

using syntax::repeat;

// The last function of a text, taken through the flow checks.
struct Checked : declare::Declared {
  explicit Checked(const std::string& text)
      : Declared("fn sink<T>(_value: T) {}\n" + text),
        body(check::check_function(program, declare::FunctionId{program.functions.size() - 1}, diagnostics)) {
    EXPECT_EQ(codes(), "");
    check(program, body, diagnostics);
  }

  uint32_t line_of(Span span) const { return program.sources.file_of(span).line(span.begin) - 1; }

  hir::Body body;
};

TEST(Moves, ShowTheNearestMoveAndOfferAClone) {
  const Checked checked("fn f() {\n let mut s = String()\n sink(s)\n s = String()\n sink(s)\n sink(s)\n}");
  ASSERT_EQ(checked.codes(), "DZ0401");
  const Diagnostic& error = checked.diagnostics.all().front();
  EXPECT_EQ(checked.line_of(error.primary.span), 6U);
  ASSERT_EQ(error.secondary.size(), 1U);
  EXPECT_EQ(checked.line_of(error.secondary[0].span), 5U);
  ASSERT_TRUE(error.fix);
  EXPECT_EQ(error.fix->edits[0].text, ".clone()");
  EXPECT_EQ(error.fix->edits[0].span.begin, error.secondary[0].span.end);
}

TEST(Moves, OfferNoCloneOfAMoveOnlyValue) {
  const Checked checked("fn f<T>(value: T) { sink(value); sink(value) }");
  ASSERT_EQ(checked.codes(), "DZ0401");
  EXPECT_FALSE(checked.diagnostics.all().front().fix);
}

TEST(Graph, ReturnsShareTheirDefers) {
  constexpr size_t count = 1000;
  Checked checked("fn f(c: bool, s: String) {\n" + repeat("defer sink(c)\nif c { return }\n", count) + "sink(s)\n}");
  EXPECT_EQ(checked.codes(), "");
  const std::optional<Graph> graph = build_graph(checked.program, checked.body, checked.diagnostics);
  ASSERT_TRUE(graph);
  // Each runs once at the end of the body and once for all returns.
  const auto is_deferred_call = [&](const Event& event) {
    return event.is_deferred && event.kind == Event::Kind::compute && checked.body[event.expr].node.is<hir::Call>();
  };
  EXPECT_EQ(static_cast<size_t>(llvm::count_if(graph->events, is_deferred_call)), 2 * count);
}

TEST(Graph, RefusesDefersThatMultiply) {
  const auto nested = [](size_t depth) {
    return "fn f(c: bool, s: String) { sink(s)\n" + repeat("loop { defer { ", depth) +
           repeat("}; if c { break } }", depth) + "\n}";
  };
  EXPECT_EQ(Checked(nested(8)).codes(), "");
  EXPECT_EQ(Checked(nested(60)).codes(), "DZ0290");
}

}  // namespace
}  // namespace dz::flow
