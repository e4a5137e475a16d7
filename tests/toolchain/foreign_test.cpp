// What a manifest says of imported headers.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Headers : public ProjectTest {
 protected:
  Headers() {
    write("lib.h", "namespace ui { inline int margin(int* n) { return *n; } }\nstruct Box { int side; };\n");
  }

  void write_recipe(const std::string& dependency, const std::string& recipe) const {
    write("dazzle.toml",
          manifest("game", "lib = { cpp = \"lib\"" + dependency +
                               " }\n[cpp.libs.lib]\ninclude_dirs = [\".\"]\nimport = [\"lib.h\"]\n" + recipe));
  }
};

TEST_F(Headers, EachListedNameMustBeDeclared) {
  write_recipe(", namespaces = [\"gui\"]", "keeps = [\"margin\"]\nthread_safe = [\"ui::padding\"]\n");
  const Result result = dz({"check"});
  EXPECT_THAT(result, FailsWith("declare no namespace `gui`"));
  EXPECT_THAT(result, FailsWith("`keeps` lists `margin`"));
  EXPECT_THAT(result, FailsWith("`thread_safe` lists `ui::padding`"));
}

TEST_F(Headers, AChangeToKeepsReachesAFileThatIsNotEdited) {
  write("src/main.dz", "fn main() {\n    let mut n = 4\n    println!(\"{}\", lib::ui::margin(&mut n))\n}\n");
  write_recipe("", "keeps = []\n");
  EXPECT_THAT(dz({"run"}), Prints("4\n"));
  write_recipe("", "keeps = [\"ui::margin\"]\n");
  EXPECT_THAT(dz({"build"}), FailsWith("DZ0528"));
}

TEST_F(Headers, TwoDefinitionsOfOneTypeMustAgree) {
  write("other.h", "struct Box { double side; };\n");
  write_recipe(" }\nother = { cpp = \"other\"", "[cpp.libs.other]\ninclude_dirs = [\".\"]\nimport = [\"other.h\"]\n");
  EXPECT_THAT(dz({"check"}), FailsWith("define the type `Box` differently"));
}

TEST_F(Headers, AnErrorNamesWhatWasLeftOut) {
  write("lib.h", R"(
template <class T> struct Pair { T a; void grow() { a.grow(); } void grow(int, int) {} };
template <class T> Pair<T> operator+(Pair<T> a, Pair<T>) { return a; }
struct Tag { char name[4]; friend int rank(const Tag&) { return 1; } };
void show(const Pair<float>& pair);
void say(const char* text);
extern int (*hook)(int);
)");
  write("src/main.dz", R"(
fn same(n: i32) -> i32 { return n }
fn a(pair: &mut lib::Ints) { pair.grow() }
fn b(pair: lib::Ints) { let _ = pair + pair }
fn c(tag: &lib::Tag) { lib::rank(tag) }
fn d() { lib::show(1) }
fn e(tag: &lib::Tag) { lib::say(tag.name.ptr) }
fn main() { lib::hook = same }
)");
  write_recipe("", "keeps = []\n[cpp.instantiate]\n\"Pair<int>\" = \"Ints\"\n");
  const Result result = dz({"check"});
  EXPECT_THAT(result, FailsWith("another `grow` was left out, because it does not compile"));
  EXPECT_THAT(result, FailsWith("no imported `operator+` takes them"));
  EXPECT_THAT(result, FailsWith("declared only as a `friend`"));
  EXPECT_THAT(result, FailsWith("`\"Pair<float>\" = \"Name\"` under `[cpp.instantiate]`"));
  EXPECT_THAT(result, FailsWith("with `as ^cstr` in `unsafe`"));
  EXPECT_THAT(result, FailsWith("add a function that sets it"));
}

}  // namespace
}  // namespace dz::test
