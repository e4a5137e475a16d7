// After any series of edits, a rebuild leaves byte for byte what a clean build from an empty cache does.
#include "tests/harness/changing_project.h"
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

class NeverStale : public ProjectTest {
 protected:
  void try_edits(uint32_t seed, int edits, const Words& options) {
    fs::remove(path("src/main.dz"));
    write("kit/dazzle.toml", manifest("kit", "[flags]\nTRACE = false"));
    write("other/dazzle.toml", manifest("other"));
    ChangingProject project(seed);
    int built = 0;
    for (int i = 0; i < edits && !HasFailure(); ++i) {
      SCOPED_TRACE("edit " + std::to_string(i) + ": " + (i == 0 ? "none" : project.edit()));
      save(project);
      const Result rebuilt = build(options, "kept");
      const Texts rebuilt_outputs = outputs();
      fs::rename(path("build"), path("aside"));
      const Result clean = build(options, "empty");
      ASSERT_EQ(rebuilt.status, clean.status) << rebuilt << clean;
      ASSERT_THAT(clean.err, Not(HasSubstr("DZ080")));
      if (clean.status == 0) {
        ++built;
        ASSERT_EQ(rebuilt.err, clean.err);
        expect_outputs(rebuilt_outputs);
      }
      fs::remove_all(path("build"));
      fs::remove_all(path("caches/empty"));
      fs::rename(path("aside"), path("build"));
    }
    EXPECT_GT(built, edits / 2);
  }

 private:
  // An edit that keeps a file's size also keeps its time, as a careless tool might.
  void save(const ChangingProject& project) {
    Texts files = project.files();
    files["dazzle.toml"] =
        manifest("game", std::string("other = { path = \"other\" }\nkit = { path = \"kit\", flags = [") +
                             (project.traces() ? "\"TRACE\"" : "") + "] }");
    for (const auto& [name, text] : saved_) {
      if (!files.contains(name)) fs::remove(path(name));
    }
    for (const auto& [name, text] : files) {
      const auto before = saved_.find(name);
      if (before != saved_.end() && before->second == text) continue;
      const bool keeps_size = before != saved_.end() && before->second.size() == text.size();
      const fs::file_time_type time = keeps_size ? fs::last_write_time(path(name)) : fs::file_time_type();
      write(name, text);
      if (keeps_size) fs::last_write_time(path(name), time);
    }
    saved_ = std::move(files);
  }

  Result build(Words options, const std::string& cache) {
    environment["DZ_CACHE_DIR"] = path("caches/" + cache);
    options.insert(options.begin(), "build");
    return dz(options);
  }

  Texts outputs() const {
    Texts found;
    for (const std::string folder : {"build/bin/", "build/cpp/"}) {
      if (!exists(folder)) continue;
      for (const auto& [name, time] : times(folder)) found[folder + name] = read(folder + name);
    }
    return found;
  }

  void expect_outputs(const Texts& expected) const {
    const Texts actual = outputs();
    ASSERT_EQ(actual.size(), expected.size());
    for (const auto& [name, bytes] : actual) ASSERT_TRUE(expected.at(name) == bytes) << name << " differs";
  }

  Texts saved_;
};

TEST_F(NeverStale, InDebug) { try_edits(11, 300, {}); }
TEST_F(NeverStale, InRelease) { try_edits(12, 25, {"--release"}); }

}  // namespace
}  // namespace dz::test
