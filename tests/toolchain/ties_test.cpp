// The ties check as a whole: what its errors show, what `dz fix` restores, and what a rebuild must not forget.
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "tests/harness/findings.h"
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

class Ties : public ProjectTest {};

std::string without(const llvm::Regex& pattern, std::string text) {
  while (pattern.match(text)) text = pattern.sub("", text);
  return text;
}

std::string without_clauses(const std::string& program) {
  const std::string path = R"([A-Za-z_][A-Za-z0-9_]*(\.[a-z0-9_]+|@[a-z_]+|\[\*\]|@\[[A-Za-z:]+\])*)";
  const std::string pair = path + " to " + path;
  const std::string text = without(llvm::Regex("//[^\n]*"), program);
  return without(llvm::Regex("[ \n]+kills " + path + "(, " + path + ")*"),
                 without(llvm::Regex("[ \n]+sends " + pair + "(, " + pair + ")*"), text));
}

TEST_F(Ties, FixRestoresEveryClauseOfTheValidCases) {
  int stripped = 0;
  for (const auto& entry : std::filesystem::directory_iterator(repository() / "tests/language/ties")) {
    const std::string program = entry.is_regular_file() ? read_text(entry.path()) : "";
    if (!llvm::StringRef(program).contains(" kills ") || llvm::StringRef(program).contains("//~")) continue;
    write("src/main.dz", without_clauses(program));
    if (check(*this).errors.empty()) continue;  // its bodies are trusted
    ++stripped;
    dz({"fix", "--all"});
    EXPECT_THAT(dz({"check"}), Succeeds()) << entry.path();
  }
  EXPECT_GT(stripped, 10);
}

TEST_F(Ties, FixSettlesOnRecursiveTypes) {
  write("src/main.dz", R"(struct Node { pub next: Box<Node>, pub name: String, pub kids: List<Node> }
fn deep(n: &mut Node) { ((((n.next or return).next or return).next or return).next or return) = Node{} }
fn rename(n: &mut Node) {
    n.name.clear()
    for &mut kid in n.kids { rename(kid) }
}
fn main() { }
)");
  dz({"fix", "--all"});
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_THAT(read("src/main.dz"), HasSubstr("fn rename(n: &mut Node) kills n.name@text, n.kids[*] {"));
}

TEST_F(Ties, FixPublishesPrivateMemoryWithTies) {
  write("src/main.dz", R"(pub struct Bag {
    m_items: List<i32>  // in order
    m_buckets: HashMap<i32, List<i32>>
    m_home: i32?
    m_inner: Inner

    pub fn add(&mut self) { m_items.push(1) }
    pub fn empty(&mut self) {
        for _, &mut bucket in m_buckets { bucket.clear() }
        m_home = none
    }
    pub fn rename(&mut self) { m_inner.rename() }
}
struct Inner { m_name: String
    pub fn rename(&mut self) { m_name.clear() } }
fn main() { }
)");
  EXPECT_THAT(dz({"check"}).err, testing::AllOf(HasSubstr("`add` kills `self.m_items@items`"),
                                                HasSubstr("declare `tie @items = m_items@items` in `Bag`")));
  dz({"fix", "--all"});
  EXPECT_THAT(dz({"check"}), Succeeds()) << read("src/main.dz");
  EXPECT_THAT(read("src/main.dz"), HasSubstr("pub fn add(&mut self) kills self@items {"));
}

TEST_F(Ties, AMissingClauseIsNamedEvenWhenItsTieHasSeveralPlaces) {
  write("src/main.dz", "fn shout(text: &mut String) { text.push('!') }\nfn main() { }\n");
  EXPECT_THAT(dz({"check"}), FailsWith("`shout` kills `text@text`"));
}

TEST_F(Ties, FixWritesNoStaticThatAParameterHides) {
  const std::string program = R"(struct Log { pub text: String }
static LOG: Log = Log{}
fn clear() kills LOG.text@text { LOG.text.clear() }
fn hide(LOG: i32) -> i32 { clear(); return LOG }
fn main() { }
)";
  write("src/main.dz", program);
  dz({"fix", "--all"});
  EXPECT_EQ(read("src/main.dz"), program);
}

TEST_F(Ties, ADeadViewShowsThreePlaces) {
  write("src/main.dz", R"(fn main() {
    let mut scores = List<i32>()
    let first = &scores[0]
    scores.push(1)
    println!("{}", first)
}
)");
  const Result result = dz({"check"});
  EXPECT_THAT(result, FailsWith("error[DZ0413]: `first` is used after what it views was killed"));
  for (const char* label :
       {"the view is made here", "this call kills `scores@items`", "used here", "1 error emitted"}) {
    EXPECT_THAT(result.err, HasSubstr(label));
  }
}

// Each edit changes only a body, so `main.dz` is not checked again, and its summary must serve.
TEST_F(Ties, ARebuildHearsOfWhatAnotherFilesBodyDoes) {
  write("src/main.dz", R"(static TOTAL: i32 = 0
fn tally() { TOTAL += 1 }
fn main() {
    let mut shelf = Rc(List<i32>())
    if let &mut items = shelf { items.push(5) }
    let first = &(shelf or return)[0]
    visit(&mut shelf)
    let mut count = 0
    add(&mut count, &mut count)
    tally()
    println!("{}", first)
}
)");
  const auto write_other = [&](const std::string& visit, const std::string& add) {
    write("src/other.dz", "fn visit(shelf: &mut Rc<List<i32>>) { if let &mut items = shelf { " + visit + " } }\n" +
                              "fn bump(n: &mut i32) { n += 1 }\nfn add(a: &mut i32, b: &mut i32) { " + add + " }\n");
  };
  write_other("items[0] = 6", "a += b");
  EXPECT_THAT(dz({"run"}), Prints("6\n"));
  write_other("items.push(6)", "a += b");
  EXPECT_THAT(dz({"run"}), FailsWith("DZ0413"));
  write_other("items[0] = 7", "join!(bump(a), bump(b))");
  EXPECT_THAT(dz({"run"}), testing::AllOf(FailsWith("DZ0424"), FailsWith("DZ0434")));
  write_other("items[0] = 8", "a += b");
  EXPECT_THAT(dz({"run"}), Prints("8\n"));
}

TEST_F(Ties, ARebuildHearsOfWhatAViewStructsDropKills) {
  write("src/main.dz", "fn lend(list: &mut List<i32>) { let _log = Log{ list: list } }\n" + program_printing("one"));
  const std::string head = "view struct Log { pub list: &mut List<i32> }\nimpl Drop for Log { fn drop(&mut self) { ";
  write("src/other.dz", head + "list[0] = 1 } }\n");
  EXPECT_THAT(dz({"build"}), Succeeds());
  write("src/other.dz", head + "list.push(1) } }\n");
  EXPECT_THAT(dz({"build"}), FailsWith("`lend` kills `list@items`"));
}

TEST_F(Ties, OneDeadViewAmongFiveHundredIsFound) {
  constexpr int views = 500;
  std::string program = "fn main() {\nlet mut total: usize = 0\nlet mut list = List<usize>()\n";
  for (int i = 0; i < views; ++i) program += llvm::formatv("let mut s{0} = String()\nlet v{0} = s{0}.as_str()\n", i);
  for (int i = 0; i < 7 * views; ++i) {
    program += llvm::formatv("if total == {0} {{ list.push(total) } else {{ total += v{1}.byte_len }\n", i, i % views);
  }
  program += "s77.clear()\n";
  for (int i = 0; i < views; ++i) program += llvm::formatv("total += v{0}.byte_len\n", i);
  write("src/main.dz", program + "}\n");
  EXPECT_THAT(check(*this).errors, ElementsAre("main.dz:4582 DZ0413"));
}

}  // namespace
}  // namespace dz::test
