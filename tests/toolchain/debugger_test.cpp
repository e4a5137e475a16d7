// Scripted sessions of gdb and lldb, started by `dz debug`.
#include <llvm/ADT/StringExtras.h>

#include <regex>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;

constexpr const char* program = R"(union Order { Wait {}, Say { line: String } }
struct Unit {
    pub hp: i32
    pub fn hurt(&mut self, class: i32) {
        let class = class * 2
        hp -= class
    }
}
fn count(title: &String) -> i32 {
    let mut list = List<i32>()
    for i in 0..2 {
        list.push(i)
    }
    println!("{} {}", title, list[0])
    return list[1]
}
fn main() {
    let _text = "plain é"
    let short = String("hi")
    let _long = String("a text too long to be inline")
    let mut list = List<i32>()
    list.push(10)
    list.push(20)
    let _slice = list.as_slice()[1..]
    let _array = [1, 2]
    let _pair = (1, "one")
    let _some: i32? = 5
    let _named: String? = String("yes")
    let _nothing: String? = none
    let mut map = HashMap<String, i32>()
    map.insert(String("k"), 7)
    let mut set = HashSet<i32>()
    set.insert(4)
    let mut deque = Deque<i32>()
    deque.push_back(2)
    deque.push_front(1)
    let _wait = Order::Wait{}
    let _say = Order::Say{ line: String("go") }
    let _boxed = Box(3)
    let _shared = Rc(9)
    let mut unit = Unit{ hp: 8 }
    unit.hurt(count(&short))
}
)";

class Debugging : public ProjectTest {
 protected:
  Debugging() { write("src/main.dz", program); }

  // What the debugger printed, with each run of white space as one space.
  std::string session(const std::string& debugger, const Words& commands) {
    write("commands", llvm::join(commands, "\n") + "\n");
    const bool is_gdb = debugger == "gdb";
    write(is_gdb ? "scripted-gdb" : "scripted-lldb",
          "#!/bin/sh\nLC_ALL=C.UTF-8 exec " + debugger +
              (is_gdb ? " --batch --nx --command=commands" : " --batch --no-lldbinit --source commands") + " \"$@\"\n");
    const std::string script = path(is_gdb ? "scripted-gdb" : "scripted-lldb");
    EXPECT_THAT(run({"chmod", "+x", script}), Succeeds());
    const Result result = dz({"debug", "--debugger", script});
    return std::regex_replace(result.out + result.err, std::regex("\\s+"), " ");
  }
};

bool cannot_trace(const std::string& session) { return session.find("ptrace") != std::string::npos; }

std::vector<int> numbers_after(const std::string& marker, const std::string& text) {
  std::vector<int> numbers;
  const std::regex pattern(marker + "([0-9]+)");
  for (auto match = std::sregex_iterator(text.begin(), text.end(), pattern); match != std::sregex_iterator(); ++match)
    numbers.push_back(std::stoi((*match)[1]));
  return numbers;
}

TEST_F(Debugging, GdbShowsValuesUnderTheirOwnNames) {
  const std::string text = session("gdb", {"break main.dz:42", "break main.dz:6", "run", "info locals", "continue",
                                           "print $local(\"class\")", "print self.hp", "print hp"});
  if (cannot_trace(text)) GTEST_SKIP() << "this machine does not let a process be traced";
  for (const char* shown :
       {"_text = \"plain é\"", "short = \"hi\"", "_long = \"a text too long to be inline\"",
        "list = List of 2 = {10, 20}", "_slice = slice of 1 = {20}", "_array = array of 2 = {1, 2}",
        "_pair = tuple of 2 = {1, \"one\"}", "_some = 5", "_named = \"yes\"", "_nothing = none",
        "map = HashMap of 1 = {[\"k\"] = 7}", "set = HashSet of 1 = {4}", "deque = Deque of 2 = {1, 2}", "_wait = Wait",
        "_say = Say = {line = \"go\"}", "_boxed = Box = {value = 3}", "_shared = Rc, 1 owner = {value = 9}",
        "$1 = 2 $2 = 8 $3 = 8"}) {
    EXPECT_THAT(text, HasSubstr(shown));
  }
  EXPECT_THAT(text, Not(HasSubstr("dz_")));
}

TEST_F(Debugging, LldbShowsValuesUnderTheirOwnNames) {
  const std::string text = session("lldb-22", {"b main.dz:42", "b main.dz:6", "run", "frame variable", "continue",
                                               "frame variable class", "frame variable self->hp"});
  if (cannot_trace(text)) GTEST_SKIP() << "this machine does not let a process be traced";
  for (const char* shown :
       {"_text = \"plain é\"", "short = \"hi\"", "_long = \"a text too long to be inline\"",
        "list = List of 2 { [0] = 10 [1] = 20 }", "_slice = slice of 1 { [0] = 20 }", "_array = array of 2 { [0] = 1",
        "_pair = tuple of 2 { [0] = 1 [1] = \"one\" }", "_some = 5", "_named = \"yes\"", "_nothing = none",
        "map = HashMap of 1 { [\"k\"] = 7 }", "set = HashSet of 1 { [0] = 4 }",
        "deque = Deque of 2 { [0] = 1 [1] = 2 }", "_wait = Wait", "_say = Say { line = \"go\" }",
        "_boxed = Box { value = 3 }", "_shared = Rc, 1 owner { value = 9 }", "class = 2", "self->hp = 8"}) {
    EXPECT_THAT(text, HasSubstr(shown));
  }
  EXPECT_THAT(text, Not(HasSubstr("dz_t")));
}

TEST_F(Debugging, SteppingVisitsTheProgramsLinesInOrder) {
  Words gdb{"break main.dz:10", "run", "print title"};
  Words lldb{"b main.dz:10", "run", "frame variable title"};
  for (int i = 0; i < 7; ++i) {
    gdb.insert(gdb.end(), {"step", "python print('at', gdb.selected_frame().find_sal().line, sep='=')"});
    lldb.insert(lldb.end(), {"step", "script print('at', lldb.frame.line_entry.line, sep='=')"});
  }
  for (const std::string& text : {session("gdb", gdb), session("lldb-22", lldb)}) {
    if (cannot_trace(text)) GTEST_SKIP() << "this machine does not let a process be traced";
    EXPECT_THAT(numbers_after("at=", text), ElementsAre(11, 12, 11, 12, 11, 14, 15)) << text;
    EXPECT_THAT(text, ContainsRegex("(\\$1|title) = (0x[0-9a-f]+ )?\"hi\""));
  }
}

TEST_F(Debugging, ABitSetShowsItsMembersAndMakingAClosureIsOneStep) {
  write("src/main.dz", R"(fn main() {
    let mut seen = BitSet()
    seen.insert(70)
    let has = fn(n: usize) -> bool { return seen.contains(n) }
    println!("{}", has(70))
}
)");
  const Words gdb{"break main.dz:4", "run", "print seen", "step", "backtrace"};
  const Words lldb{"b main.dz:4", "run", "frame variable seen", "step", "bt"};
  for (const std::string& text : {session("gdb", gdb), session("lldb-22", lldb)}) {
    if (cannot_trace(text)) GTEST_SKIP() << "this machine does not let a process be traced";
    EXPECT_THAT(text, HasSubstr("BitSet {70}"));
    EXPECT_THAT(text, Not(HasSubstr("::operator bool")));
  }
}

TEST_F(Debugging, AMissingDebuggerIsNamed) {
  EXPECT_THAT(dz({"debug", "--debugger", "no-such-debugger"}).err,
              HasSubstr("cannot find the debugger `no-such-debugger`"));
}

}  // namespace
}  // namespace dz::test
