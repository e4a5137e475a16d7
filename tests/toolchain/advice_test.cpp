// What the type checker says of common mistakes: one error each, with the Dazzle spelling, and a fix where it is
// certain.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

constexpr const char* prelude = R"(struct Point { pub x: i32, pub name: String }
enum Tide { Low, High }
fn look(_point: &Point) { }
fn half(n: i32) -> i32? { return n / 2 }
)";

class Advice : public ProjectTest {
 protected:
  void write_body(const std::string& body) const { write("src/main.dz", prelude + ("fn main() {\n" + body + "\n}\n")); }

  void expect_one_error(const std::string& advice) const {
    EXPECT_THAT(dz({"check"}), testing::AllOf(FailsWith(advice), FailsWith("1 error"))) << read("src/main.dz");
  }
};

TEST_F(Advice, HabitsFromOtherLanguagesGetTheDazzleSpelling) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"let _a: Option<i32> = none", "an optional is written `T?`"},
      {"let _a: i32? = Some(3)", "leave out `Some`"},
      {"let _a = half(2).unwrap()", "take the value out with `or`"},
      {"let _a = 3.to_string()", "make text with `format!("},
      {"let _a = max(1, 2)", "`a.max(b)`"},
      {"let _a = [1, 2].size()", "the field `len`"},
      {R"(let _a = String("a") + "b")", "join text with `format!("},
      {"let _a = HashMap<i32, i32>()[1]", "look an element up with `get`"},
      {R"(println!("{:?}", 1))", "`#[derive(Format)]`"},
      {"let _a = 3 as Tide", "`as Tide?`"},
      {"let _a = true or false", "the logical operator is `||`"},
      {"int* p = null\nlet _a = p", "`let p: ^Type = ...`"},
      {"let mut n = 1\nn ^= 2", "`^^=`"},
      {"let _a = 1\n.abs()", "end that line with the `.`"},
      {"let &_a = half(2) or return", "leave out the `&`"},
      {"let _a = Vec2{} * 2.5f64", "`Vec2` has `*` for `f32`"},
      {"let _a: (fn())? = null", "an absent optional is `none`"},
      {"let _a = Low", "`Tide::Low`"},
      {"let _a = Tide::Middle", "it has `Low` and `High`"},
      {"let _a = Point{}.nme", "did you mean `name`?"},
  };
  for (const auto& [body, advice] : cases) {
    write_body(body);
    expect_one_error(advice);
  }
}

TEST_F(Advice, AnErrorInATemplateQuotesTheTemplatesOwnNames) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"let _a: half = 1", "`half` is a function, not a type"},
      {"let at = Point{}; at.x = 1", "`at.x`"},
  };
  for (const auto& [code, words] : cases) {
    write_body("macro made -> stmt {\npattern { () }\nexpand { " + code + " }\n}\nmade!()");
    expect_one_error(words);
  }
}

TEST_F(Advice, AMisspeltBoundBaseOrTargetIsOneError) {
  for (const char* item :
       {"fn f<T: Missing>(a: T) { a.go(); let _b: T::Part }", "trait Sub : Missing { fn f(&self) { self.go() } }",
        "struct S : Missing { fn f(&self) -> i32 { return n + self.m + self.go() } }",
        "impl Eq for Missing { fn eq(&self, rhs: &Self) -> bool { return n == rhs.n } }"}) {
    write("src/main.dz", item + std::string("\nfn main() { }\n"));
    expect_one_error("cannot find a type `Missing`");
  }
}

TEST_F(Advice, ALimitComesWithTheWayAroundIt) {
  write("src/main.dz", "static NAMES: List<i32> = List<i32>()\nfn main() { }\n");
  expect_one_error("make it a field of a struct");
  write("src/main.dz", "fn open(path: &Path) !-> void { return error(\"{}\", path) }\nfn main() { }\n");
  expect_one_error("`.as_str()`");
  write("dazzle.toml",
        manifest("game", "c = { cpp = \"c\" }\n[cpp.libs.c]\ninclude_dirs = [\".\"]\nimport = [\"c.h\"]\n"));
  write("c.h", "namespace engine { struct Lander {}; }\n");
  write_body("let _a: c::Lander");
  expect_one_error("write `engine::` before it");
}

TEST_F(Advice, ADependencyThatNothingUsesIsAWarning) {
  write_library("parts");
  write("dazzle.toml", manifest("game", "parts = { path = \"libs/parts\" }\n"));
  const Result unused = dz({"check"});
  EXPECT_THAT(unused, Succeeds());
  EXPECT_THAT(unused.err, HasSubstr("warning[DZ0313]"));
  write_body("let _seven = parts::seven()");
  EXPECT_THAT(dz({"check"}).err, Not(HasSubstr("DZ0313")));
}

TEST_F(Advice, CertainFixesMakeTheProgramRight) {
  write_body(R"(let counts = std::vector<int>()
counts.push_back(4)
let names: Vec<String> = Vec<String>::new()
for name in names { println!("{}", name) }
let (absent, at): (i32?, ^Point) = (None, nullptr)
let point = Point{}
let alias: const &Point = &point
look(point)
let tide = Tide.High
println("{} {} {} {} {}", counts.size(), names.len, [1.5].len() as float, alias^.x, tide as i32)
println!("{} {}", absent == none, at == null))");
  dz({"fix", "--all"});
  EXPECT_THAT(dz({"run"}), Prints("1 0 1 0 1\ntrue true\n")) << read("src/main.dz");
}

}  // namespace
}  // namespace dz::test
