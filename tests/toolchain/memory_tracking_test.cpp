// `--track-memory` and `check_trusted`: leaks, bad frees, and clauses that hide a kill.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

// One program serves every case, since each build with tracking compiles `std` again.
constexpr char program[] = R"(struct Node { pub next: Rc<Node> }
fn leak() {
    Allocators::Global.alloc(100, 4)
    let mut node = Rc(Node{})
    if let &mut n = node { n.next = node.clone() }
}
fn misuse(how: &str) {
    let p = Allocators::Global.alloc(24, 8)
    unsafe {
        if how == "size" { Allocators::Global.free(p, 16, 8) }
        if how == "align" { Allocators::Global.realloc(p, 24, 48, 4) }
        if how == "temp" { Allocators::Temp.free(p, 24, 8) }
        if how == "foreign" { Allocators::Global.free(Allocators::Temp.alloc(8, 8), 8, 8) }
        Allocators::Global.free(p, 24, 8)
        let _reuse = Box([1u64, 2, 3])
        Allocators::Global.free(p, 24, 8)
    }
}
fn use_everything() {
    let mut map = HashMap<i32, Deque<Box<String>>>()
    for n in 0..5000 { map.get_or_insert(n % 700, Deque<Box<String>>()).push_back(Box(format!("{:40}", n))) }
    let shared = Rc(Directory::list(&Path(".")) or unreachable)
    let _watcher = Weak(&shared)
    Channel<String>().send("left in the queue".repeat(2))
    let bytes = Allocators::Temp.alloc(200000, 1)
    unsafe {
        bytes[9] = 1
        Allocators::Temp.free(bytes, 200000, 1)
        Allocators::Temp.reset()
        println!("{:x}", bytes[9])
    }
}
fn main() {
    let arguments = Process::args()
    switch arguments[1].as_str() {
        case "leak" { leak() }
        case "clean" { use_everything() }
        default { misuse(arguments[1]) }
    }
}
)";

class MemoryTracking : public ProjectTest {
 protected:
  std::string report(const std::string& how) const { return run({path("build/bin/game"), how}).err; }
  std::string at(int line) const { return path("src/main.dz").string() + ":" + std::to_string(line); }
};

TEST_F(MemoryTracking, ReportsLeaksAndBadFrees) {
  write("src/main.dz", program);
  ASSERT_THAT(dz({"build", "--track-memory"}), Succeeds());

  EXPECT_THAT(run({path("build/bin/game"), "clean"}), Prints("dd\n"));
  EXPECT_EQ(report("clean"), "");
  EXPECT_EQ(report("leak"), "leak: 100 bytes allocated at " + at(3) + "\nleak: 40 bytes allocated at " + at(4) +
                                "\n2 allocations leaked, 140 bytes\n");
  EXPECT_THAT(report("size"), HasSubstr("free of 16 bytes (align 8) at " + at(10) + ", but " + at(8) +
                                        " allocated 24 bytes (align 8)"));
  EXPECT_THAT(report("align"), HasSubstr("free of 24 bytes (align 4) at " + at(11) + ", but "));
  EXPECT_THAT(
      report("temp"),
      HasSubstr("free of 24 bytes (align 8) through Allocators::Temp, which did not allocate it, at " + at(12)));
  EXPECT_THAT(report("foreign"), HasSubstr("free of a pointer Allocators::Global never allocated, at " + at(13)));
  EXPECT_THAT(report("twice"),
              HasSubstr("double free at " + at(16) + "; allocated at " + at(8) + " and already freed at " + at(14)));
}

TEST_F(MemoryTracking, FindsWhatATrustedBodyFreesBeneathItsElements) {
  write("dazzle.toml", manifest("game", "\n[build]\ncheck_trusted = true\n"));
  write("src/main.dz", R"(struct Row { pub cells: List<String>, pub owner: Rc<i32> }
struct Slot {
    m_row: own ^mut Row = null
    tie @items = m_row
    tie [*] = m_row[*]
    pub Slot() {
        unsafe {
            m_row = Allocators::Global.alloc(Row::size, Row::align) as ^mut Row
            construct(m_row[0], Row{ owner: Rc(1) })
            m_row[0].cells.push("a text that needs the heap".repeat(2))
        }
    }
    pub fn harmless(&mut self, _dropped: String) {
        unsafe {
            m_row[0].cells.push(String("fits"))
            m_row[0].owner = null
        }
    }
    pub fn harmful(&mut self) { unsafe { m_row[0].cells[0] = String() } }
}
impl Index<usize> for Slot {
    type Output = Row
    fn index(&self, _i: usize) -> &Row in self@items { return unsafe { &m_row[0] } }
}
impl Drop for Slot { fn drop(&mut self) { } }
fn main() {
    let mut slot = Slot()
    slot.harmless("another text that needs the heap".repeat(2))
    println!("so far")
    slot.harmful()
})");
  const Result result = dz({"run"});
  EXPECT_EQ(result.out, "so far\n");
  EXPECT_THAT(result.err, HasSubstr("`Slot::harmful` killed `self[*]`, which its clause does not name"));
}

}  // namespace
}  // namespace dz::test
