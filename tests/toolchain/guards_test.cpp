// A debug build holds the bodies that contain `unsafe` to their `kills` clauses.
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

constexpr const char* ring = R"(struct Ring {
    m_data: own ^mut String
    tie @items = m_data
    tie [*] = m_data[*]

    pub fn grow(&mut self) kills self@items {
        unsafe {
            m_data = Allocators::Global.alloc(String::size, String::align) as ^mut String
            construct(m_data[0], String("text that is long enough for the heap"))
        }
    }

    pub fn put(&mut self, is_full: bool) { if is_full { unsafe { m_data = &mut m_data[1] } } }
    pub fn wipe(&mut self) { unsafe { m_data[0] = String() } }
    pub fn honest_wipe(&mut self) kills self[*] { unsafe { m_data[0] = String() } }
}

impl Index<usize> for Ring {
    type Output = String
    fn index(&self, i: usize) -> &String in self@items { return unsafe { &m_data[i] } }
}

impl Drop for Ring {
    fn drop(&mut self) { }
}

struct Deck {
    pub cards: List<i32>
    tie @cards = cards@items
}

fn deal(deck: &mut Deck) {
    unsafe { (&mut deck.cards as ^mut u8 as ^mut List<i32>).push(1) }
}
)";

class Guards : public ProjectTest {
 protected:
  Result run_main(const std::string& body, const Words& options = {}) const {
    write("src/main.dz", std::string(ring) + "fn main() {\nlet mut ring: Ring\nring.grow()\n" + body +
                             "\nprintln!(\"done\")\nProcess::exit(0)\n}\n");
    Words command = {"run"};
    command.insert(command.end(), options.begin(), options.end());
    return dz(command);
  }

  static auto aborts_with(const std::string& what) {
    return testing::AllOf(Not(Succeeds()),
                          testing::Field("err", &Result::err, HasSubstr(what + ", which its clause does not name")));
  }
};

TEST_F(Guards, ATiedPointerThatTheClauseLeavesOutMustNotChange) {
  EXPECT_THAT(run_main("ring.put(false)"), Prints("done\n"));
  EXPECT_THAT(run_main("ring.put(true)"), aborts_with("`Ring::put` killed `self@items`"));
  EXPECT_THAT(run_main("let mut deck: Deck\ndeal(&mut deck)"), aborts_with("`deal` killed `deck@cards`"));
}

TEST_F(Guards, AnOptimisedBuildHasNone) { EXPECT_THAT(run_main("ring.put(true)", {"--release"}), Prints("done\n")); }

TEST_F(Guards, CheckTrustedWatchesWhatTheElementsOwn) {
  EXPECT_THAT(run_main("ring.wipe()"), Prints("done\n"));
  write("dazzle.toml", manifest("game", "[build]\ncheck_trusted = true\n"));
  EXPECT_THAT(run_main("ring.wipe()"), aborts_with("`Ring::wipe` killed `self[*]`"));
  EXPECT_THAT(run_main("ring.honest_wipe()").out, "done\n");
}

}  // namespace
}  // namespace dz::test
