// Whatever befalls a build, the next one is right with no cleaning by hand.
#include <llvm/Support/FormatVariadic.h>

#include <chrono>
#include <future>
#include <random>
#include <thread>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

class Mishaps : public ProjectTest {
 protected:
  Mishaps() {
    environment["DZ_CACHE_DIR"] = path("cache");
    write("src/main.dz", "fn main() { println!(\"{} {}\", first(), Pair{}.second) }\n");
    save(0);
  }

  // The numbers have one length, so the files keep their sizes.
  void save(int version) const {
    write("src/first.dz", llvm::formatv("fn first() -> i32 {{ return {0} }\n", 1000 + version));
    write("src/pair.dz", llvm::formatv("struct Pair {{ pub second: i32 = {0} }\n", 2000 + version));
  }
  static auto prints_version(int version) { return Prints(llvm::formatv("{0} {1}\n", 1000 + version, 2000 + version)); }

  std::chrono::duration<double> time_of_rebuild() const {
    EXPECT_THAT(dz({"build"}), Succeeds());
    save(999);
    const auto start = std::chrono::steady_clock::now();
    EXPECT_THAT(dz({"build"}), Succeeds());
    return std::chrono::steady_clock::now() - start;
  }

  static constexpr int rounds = 25;
};

TEST_F(Mishaps, AKillAtAnyMoment) {
  const double whole = time_of_rebuild().count();
  for (int round = 1; round <= rounds; ++round) {
    save(round);
    if (round % 5 == 0) fs::remove_all(path("build"));
    run({"timeout", "--signal=KILL", std::to_string(whole * round / rounds), install_folder() / "bin/dz", "build"});
    const int version = round - (round % 2);  // half of the edits are undone
    save(version);
    ASSERT_THAT(dz({"run"}), prints_version(version)) << round;
  }
}

TEST_F(Mishaps, ASaveInTheMiddleOfABuild) {
  const auto whole = time_of_rebuild();
  for (int round = 1; round <= rounds; ++round) {
    save(100 + round);
    std::future<Result> build = std::async(std::launch::async, [&] { return dz({"build"}); });
    std::this_thread::sleep_for(whole * round / rounds);
    save(round);
    build.wait();
    ASSERT_THAT(dz({"run"}), prints_version(round)) << round;
  }
}

TEST_F(Mishaps, AClockThatJumps) {
  int version = 0;
  for (const int hours : {24 * 365, -24 * 365, 1, 1, -1, -1}) {
    const auto time = fs::file_time_type::clock::now() + std::chrono::hours(hours);
    for (int repeat = 0; repeat < 2; ++repeat) {
      save(++version);
      for (const auto& [name, old] : times("")) fs::last_write_time(path(name), time);
      ASSERT_THAT(dz({"run"}), prints_version(version)) << hours;
    }
  }
}

TEST_F(Mishaps, AnyFileOfTheBuildOrTheCacheIsDamaged) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  ASSERT_THAT(dz({"build"}), Succeeds());
  for (int round = 1; round <= rounds; ++round) {
    for (const std::string folder : {"build", "cache"}) {
      for (const auto& [name, time] : times(folder)) {
        const std::string file = (fs::path(folder) / name).string();
        std::string bytes = read(file);
        if (bytes.empty() || random() % 3 != 0) continue;
        const size_t at = random() % bytes.size();
        fs::remove(path(file));
        if (round % 3 == 1) write(file, bytes.erase(at));
        if (round % 3 == 2) write(file, bytes.replace(at, 1, 1, static_cast<char>(~bytes[at])));
      }
    }
    save(round / 2);
    ASSERT_THAT(dz({"run"}), prints_version(round / 2)) << round;
  }
}

TEST_F(Mishaps, TheProgramIsRebuiltWhileItRuns) {
  write("src/main.dz",
        "fn main() {\n    let _ = Stdin::read_line() or unreachable\n    println!(\"{}\", first())\n}\n");
  write_script("edit",
               "set -e\nmkfifo input\n\"$1\" build >/dev/null\nbuild/bin/game <input &\nexec 3>input\n"
               "until [ \"$(readlink /proc/$!/exe)\" = \"$PWD/build/bin/game\" ]; do sleep 0.01; done\n"
               "sed -i s/1000/1001/ src/first.dz\n\"$1\" run </dev/null\nexec 3>&-\nwait\n");
  EXPECT_THAT(run({"./edit", install_folder() / "bin/dz"}), Prints("1001\n1000\n"));
}

}  // namespace
}  // namespace dz::test
