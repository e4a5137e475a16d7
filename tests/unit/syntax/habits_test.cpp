// Each habit from another language is one error that gives the Dazzle spelling, and a certain fix gives valid syntax.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/syntax/parsed.h"

namespace dz::syntax {
namespace {

struct Case {
  const char* written;
  const char* advice;           // in a help line
  const char* fixed = nullptr;  // by a certain fix
};

void expect_explained(const std::string& before, const std::string& after, const std::vector<Case>& cases) {
  const auto in_place = [&](const char* code) { return before + code + after; };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.written);
    std::string text = in_place(each.written);
    Parsed parsed(text);
    EXPECT_EQ(parsed.diagnostics.all().size(), 1U) << parsed.errors();
    if (parsed.diagnostics.all().empty()) continue;
    const Diagnostic& error = parsed.diagnostics.all().front();
    EXPECT_THAT(llvm::join(error.helps, "\n"), testing::HasSubstr(each.advice)) << error.message;
    const bool is_certain = error.fix && error.fix->certain;
    EXPECT_EQ(is_certain, each.fixed != nullptr);
    if (!is_certain || each.fixed == nullptr) continue;
    for (const TextEdit& edit : llvm::reverse(error.fix->edits)) {
      text.replace(edit.span.begin - 1, edit.span.end - edit.span.begin, edit.text);
    }
    EXPECT_EQ(text, in_place(each.fixed));
    EXPECT_EQ(Parsed(text).errors(), "");
  }
}

TEST(Habits, OfDeclarations) {
  expect_explained("", "\nfn next() {}",
                   {
                       {"use std::collections::HashMap;", "import module::{ Name }"},
                       {"using namespace std;", "open = true"},
                       {"using Id = u32", "type Name", "type Id = u32"},
                       {"typedef int Id;", "type Name"},
                       {"namespace game {\nfn f() {}\n}", "one module"},
                       {"pub class Player {\n    int hp;\n};", "`struct`"},
                       {"interface Shape { fn area(&self) }", "trait"},
                       {"enum class Mode { A }", "enum Name", "enum Mode { A }"},
                       {"func run(n: i32) {}", "fn name", "fn run(n: i32) {}"},
                       {"template<typename T>", "fn name<T>"},
                       {"macro_rules! m { () => {} }", "macro name -> expr"},
                       {"const fn f() {}", "`fn`"},
                       {"async fn f() {}", "spawn!"},
                       {"pub(crate) fn f() {}", "pub(module)", "pub(module) fn f() {}"},
                       {"struct A : public B {}", "Name : Base", "struct A : B {}"},
                       {"struct Metres(f32);", "pub value"},
                       {"struct Marker;", "struct Name {}"},
                       {"impl Player {\n    fn f(&self) {}\n}", "in its body"},
                       {"impl<T> Stack<T> {\n    fn f(&self) {}\n}", "in its body"},
                       {"fn f<T>(a: T) where T: Eq {}", "<T: Eq"},
                       {"fn f<T>(a: T)\n    where T: Eq\n{}", "<T: Eq"},
                       {"fn f(): i32 { return 1 }", "-> Type", "fn f() -> i32 { return 1 }"},
                       {"fn f() i32 { return 1 }", "-> Type"},
                       {"import kit::*", "list the names"},
                       {"int main() {\n    return 0;\n}", "`fn main(…) -> i32`"},
                       {"void tick(float dt)\n{\n}", "`fn tick(…)`"},
                       {"const unsigned int LIMIT = 4;", "`const LIMIT: u32`"},
                       {"static int count = 0;", "`static count: i32`"},
                       {"fn f(int n) {}", "`n: i32`"},
                       {"fn f(a: i32, const Body& body) {}", "`body: &Body`"},
                       {"fn f(n i32) {}", "`n: i32`"},
                       {"fn f<'a>(x: &'a str) -> &'a str { return x }", "`in`"},
                       {"fn f(x: &'static str) {}", "`in`"},
                   });
}

TEST(Habits, OfMembers) {
  expect_explained("struct S {\n    ", "\n    last: u8\n}",
                   {
                       {"public:", "`pub`"},
                       {"private:\n    hp: i32", "`pub`"},
                       {"float speed;", "`speed: f32`"},
                       {"std::vector<int> items;", "`items: List<i32>`"},
                       {"void run() const { }", "`fn run(…)`"},
                       {"static fn make() {}", "Type::name()", "fn make() {}"},
                       {"let hp: i32", "name: Type", "hp: i32"},
                       {"~S() {}", "impl Drop"},
                       {"fn get(&self) const {}", "&mut self"},
                       {"fn operator+(a: S) {}", "`Add`"},
                       {"fn take(self) {}", "&self"},
                   });
}

TEST(Habits, OfTypes) {
  expect_explained("fn f(x: ", ") {}",
                   {
                       {"*const u8", "^T", "^u8"},
                       {"*mut u8", "^mut T", "^mut u8"},
                       {"Body*", "^T"},
                       {"Body&", "&T"},
                       {"Body&&", "moved"},
                       {"&&Body", "moved"},
                       {"?i32", "T?"},
                       {"impl Shape", "<T: Trait>"},
                       {"&dyn Shape", "&Trait", "&Shape"},
                       {"()", "void"},
                       {"&[u8]", "&[]T"},
                       {"[u8; 4]", "[4]T"},
                       {"u8[4]", "[4]T"},
                   });
}

TEST(Habits, OfStatements) {
  expect_explained(
      "fn f() {\n    ", "\n    next()\n}",
      {
          {"int x = 1;", "`let mut x: i32`"},
          {"const float x = 1;", "`let x: f32`"},
          {"std::vector<int> v;", "`let mut v: List<i32>`"},
          {"Body body(1);", "`let mut body: Body`"},
          {"auto x = 1", "`let`", "let mut x = 1"},
          {"const auto x = 1", "`let`", "let x = 1"},
          {"var x: i32 = 1", "`let`", "let mut x: i32 = 1"},
          {"mut x = 1", "let mut", "let mut x = 1"},
          {"x := 1", "let name"},
          {"let Point{ x, y } = p", "read its fields"},
          {"if a {} elif b {} else {}", "else if", "if a {} else if b {} else {}"},
          {"if (a) return;", "braces"},
          {"do { step() } while (a);", "loop"},
          {"throw Failure(1);", "error("},
          {"delete p;", "dropped"},
          {"for (int i = 0; i < n; i++) {\n        step(i);\n    }", "for i in 0..count"},
          {"for let i = 0; i < n; i += 1 {\n        step(i)\n    }", "for i in 0..count"},
          {"for (auto& x : xs) {}", "for item in items"},
          {"for (i, x) in pairs {}", "for a, b in", "for i, x in pairs {}"},
          {"for 0..3 {}", "for _ in"},
          {"if let Some(x) = maybe {}", "if let name", "if let x = maybe {}"},
          {"if let Ok(x) = load() {}", "`or`"},
          {"match x {\n        A => 1,\n        _ => 2,\n    }", "switch value"},
          {"let y = match (x) {\n        A => 1,\n    };", "switch value"},
          {"match &x {\n        A => 1,\n        B => 2,\n    }", "switch value"},
          {"switch x {\n    case 1:\n        a();\n        break;\n    default:\n        b();\n    }", "case Label {"},
          {"switch x {\n        A => a(),\n        B => b(),\n    }", "case Label {"},
          {"switch x {\n        case A => a()\n        case B => b()\n    }", "case Label {"},
          {"'outer: loop {}", "outer: loop", "outer: loop {}"},
          {"count++", "+= 1", "count += 1"},
          {"self.count--;", "-= 1", "self.count -= 1;"},
          {"++count", "count += 1"},
          {"xs[i++] = 1", "count += 1"},
          {"let a = b++", "+= 1"},
      });
}

TEST(Habits, OfExpressions) {
  expect_explained("fn f() {\n    let v = ", "\n    next()\n}",
                   {
                       {"p->next->value", "write `.`"},
                       {"*p", "pointer^"},
                       {"&&x", "moved"},
                       {"List::<i32>()", "`::`", "List<i32>()"},
                       {"text.parse::<i32>()", "`::`", "text.parse<i32>()"},
                       {"load()?", "or return"},
                       {"g(load()?, 1)", "or return"},
                       {"a > b ? a : b", "if condition"},
                       {"a ?? b", "value or fallback"},
                       {"a?.b", "if let"},
                       {"0...n", "a..=b"},
                       {"0...10", "a..=b"},
                       {"0..<n", "a..b", "0..n"},
                       {"a === b", "==", "a == b"},
                       {"a ** 2", "pow"},
                       {"a ^ b", "^^"},
                       {"a and b", "&&", "a && b"},
                       {"not a", "`!`"},
                       {"new Body(1)", "Box("},
                       {"(int)x", "as Type"},
                       {"r\"raw\"", "backticks"},
                       {"|x| x + 1", "fn(x)"},
                       {"xs.each(|| step())", "fn(x)"},
                       {"(x) => x + 1", "fn(x)"},
                       {"[&](int x) { return x; }", "fn(x)"},
                       {"[0; 64]", "default"},
                       {"Point{ .x = 1, .y = 2 }", "field: value"},
                       {"Point{ x = 1 }", "field: value"},
                       {"spawn(count: 3)", "name = value"},
                       {"a\n        + b", "line above"},
                       {"10UL", "10u64"},
                       {"6 × 7", "`*`"},
                   });
}

TEST(Habits, ASlipIsNotTakenForOne) {
  for (const char* statement : {"retrun x", "let match = 1 2", "a.match b"}) {
    const Parsed parsed(std::string("fn f() { ") + statement + " }");
    ASSERT_EQ(parsed.diagnostics.all().size(), 1U);
    EXPECT_THAT(parsed.diagnostics.all().front().message, testing::StartsWith("expected")) << statement;
  }
}

TEST(Habits, TheirWordsAreStillNames) {
  EXPECT_EQ(
      Parsed("fn use(class: i32, auto: i32) { let match = class; let new = match - auto; not(new); i--j }").errors(),
      "");
}

}  // namespace
}  // namespace dz::syntax
