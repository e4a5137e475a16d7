// Git dependencies, `dazzle.lock` and `dz vendor`, against repositories that each test makes.
#include <llvm/ADT/StringRef.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

namespace fs = std::filesystem;

class Git : public ProjectTest {
 protected:
  Git() {
    environment["DZ_CACHE_DIR"] = path("../cache");
    environment["GIT_CONFIG_NOSYSTEM"] = "1";
    write("src/main.dz", "fn main() { println!(\"{}\", dice::roll()) }\n");
  }

  std::string git(const std::string& repository, const Words& arguments) const {
    Words command = {"git", "-c", "user.name=test", "-c", "user.email=test@invalid"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const Result result = run(command, "../" + repository);
    EXPECT_THAT(result, Succeeds());
    return llvm::StringRef(result.out).trim().str();
  }

  // Commits a module whose `roll` gives `value`, in a repository beside the project. Gives the commit.
  std::string commit(const std::string& name, const std::string& value, const std::string& dependencies = "") const {
    write("../" + name + "/dazzle.toml", manifest(name, dependencies));
    write("../" + name + "/src/lib.dz", "pub fn roll() -> i32 { return " + value + " }\n");
    if (!exists("../" + name + "/.git")) git(name, {"init", "--quiet"});
    git(name, {"add", "."});
    git(name, {"commit", "--quiet", "-m", value});
    return git(name, {"rev-parse", "HEAD"});
  }

  std::string release(const std::string& tag, const std::string& value) const {
    std::string hash = commit("dice", value);
    git("dice", {"tag", "--force", tag});
    return hash;
  }

  void depend(const std::string& pin = R"(version = "1.0")", const std::string& url = "../dice") const {
    write("dazzle.toml", manifest("game", "dice = { git = '" + url + "', " + pin + " }\n"));
  }

  std::string lock_entries() const { return "git" + llvm::StringRef(read("dazzle.lock")).split("\ngit").second.str(); }
  static std::string entry(const std::string& hash, const std::string& version = "1.0") {
    return R"(    { url = "../dice", version = ")" + version + R"(", commit = ")" + hash + "\" },\n";
  }

  void expect_cannot_fetch(const std::string& cause, const Words& options = {}) const {
    EXPECT_THAT(check(*this, options).errors, ElementsAre("dazzle.toml:7 DZ0007"));
    Words arguments = {"check"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    EXPECT_THAT(dz(arguments), FailsWith(cause));
  }
};

TEST_F(Git, TheLockWinsOverAMovedTagUntilItsEntryIsDeleted) {
  const std::string first = release("v1.0", "1");
  depend();
  EXPECT_THAT(dz({"run"}), Prints("1\n"));
  EXPECT_EQ(lock_entries(), "git = [\n" + entry(first) + "]\n");
  const fs::path checkouts = *fs::directory_iterator(path("../cache/git"));
  EXPECT_THAT(checkouts.filename(), StartsWith("dice-"));
  EXPECT_TRUE(fs::exists(checkouts / first / "dazzle.toml"));
  EXPECT_FALSE(fs::exists(checkouts / first / ".git"));

  const std::string second = release("v1.0", "2");
  ASSERT_THAT(dz({"cache", "clear"}), Succeeds());
  EXPECT_FALSE(fs::exists(checkouts));
  EXPECT_THAT(dz({"run", ".."}, "src"), Prints("1\n"));
  fs::remove(path("dazzle.lock"));
  EXPECT_THAT(dz({"run"}), Prints("2\n"));
  EXPECT_EQ(lock_entries(), "git = [\n" + entry(second) + "]\n");
}

TEST_F(Git, AVersionMeansEitherSpellingOfItsTag) {
  const std::string prefixed = release("v1.0", "1");
  const std::string bare = release("1.0", "2");
  const std::string annotated = commit("dice", "3");
  git("dice", {"tag", "-a", "-m", "notes", "2.0"});
  for (const auto& [version, hash] :
       std::map<std::string, std::string>{{"1.0", prefixed}, {"v1.0", bare}, {"2.0", annotated}}) {
    depend("version = \"" + version + "\"");
    EXPECT_THAT(dz({"check"}), Succeeds());
    EXPECT_EQ(lock_entries(), "git = [\n" + entry(hash, version) + "]\n");
  }
}

TEST_F(Git, ARevIsFetchedEvenFromAServerThatOffersOnlyItsTips) {
  const std::string old = commit("dice", "1");
  commit("dice", "2");
  depend("rev = \"" + old + "\"", "file://" + path("../dice").string());
  environment["GIT_CONFIG_PARAMETERS"] = "'protocol.version=0'";
  EXPECT_THAT(dz({"run"}), Prints("1\n"));
  EXPECT_THAT(read("dazzle.lock"), HasSubstr("rev = \"" + old + "\", commit = \"" + old + "\""));
}

TEST_F(Git, ARepositoryMayUseSha256) {
  fs::create_directory(path("../dice"));
  git("dice", {"init", "--quiet", "--object-format=sha256"});
  const std::string hash = release("v1.0", "1");
  depend();
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_EQ(hash.size(), 64U);
  EXPECT_THAT(read("dazzle.lock"), HasSubstr(hash));
}

TEST_F(Git, OneLockCoversTheWholeGraph) {
  const std::string cup = commit("cup", "5");
  const std::string url = fs::canonical(path("../cup"));
  commit("dice", "cup::roll()", "cup = { git = '" + url + "', rev = '" + cup + "' }");
  git("dice", {"tag", "v1.0"});
  write_library("a", "dice = { git = '../../../dice', version = '1.0', pub = true }");
  write("dazzle.toml", manifest("game", "a = { path = 'libs/a' }\ndice = { via = 'a::dice' }"));
  EXPECT_THAT(dz({"run"}), Prints("5\n"));
  EXPECT_THAT(lock_entries(), testing::MatchesRegex(".*url = \"../dice\", version.*url = \"" + url + "\", rev.*"));
  EXPECT_FALSE(exists("libs/a/dazzle.lock"));

  write("dazzle.toml", manifest("game"));
  write("src/main.dz", program_printing("alone"));
  EXPECT_THAT(dz({"check", "--locked"}), FailsWith("which nothing uses"));
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_FALSE(exists("dazzle.lock"));
}

TEST_F(Git, AFailedFetchIsOneErrorAndLeavesNothing) {
  depend();
  expect_cannot_fetch("the repository cannot be read");
  release("v0.9", "1");
  expect_cannot_fetch("neither the tag `v1.0` nor `1.0`");
  depend("rev = \"" + std::string(40, 'a') + "\"");
  expect_cannot_fetch("it has no commit");
  git("dice", {"rm", "--quiet", "dazzle.toml"});
  git("dice", {"commit", "--quiet", "-m", "no module"});
  git("dice", {"tag", "v1.0"});
  depend();
  expect_cannot_fetch("no `dazzle.toml` at its top");
  EXPECT_THAT(times("../cache"), IsEmpty());
  EXPECT_FALSE(exists("../cache/git"));
  EXPECT_FALSE(exists("dazzle.lock"));

  environment["PATH"] = "";
  expect_cannot_fetch("there is no `git`");
  environment.erase("DZ_CACHE_DIR");
  expect_cannot_fetch("there is no cache folder");
}

TEST_F(Git, UrlsAndVersionsAreOnlyData) {
  const std::string hash = release("v1.0", "1");
  const std::string touch = "touch " + path("ran").string();
  for (const std::string& url : {"--upload-pack=" + touch, "$(" + touch + ")", "ext::" + touch}) {
    for (const std::string& pin : {std::string("version = '1.0'"), "rev = '" + hash + "'"}) {
      depend(pin, url);
      EXPECT_THAT(dz({"check"}), FailsWith("DZ0007"));
    }
  }
  for (const std::string& version : {"--upload-pack=" + touch, std::string("1.*")}) {
    depend("version = '" + version + "'");
    EXPECT_THAT(dz({"check"}), FailsWith("DZ0007"));
  }
  EXPECT_FALSE(exists("ran"));

  const std::string odd = "-d \"é\" \\ $x";
  fs::rename(path("../dice"), path(odd));
  depend("version = '1.0'", odd);
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_THAT(dz({"check", "--locked", "--offline"}), Succeeds());
}

TEST_F(Git, TheRepositoryOfAHookThatRunsDzIsLeftAlone) {
  release("v1.0", "1");
  depend();
  environment["GIT_DIR"] = path("../dice/.git");
  environment["GIT_INDEX_FILE"] = path("index");
  const Times before = times("../dice");
  EXPECT_THAT(dz({"check"}), Succeeds());
  EXPECT_EQ(times("../dice"), before);
  EXPECT_FALSE(exists("index"));
}

TEST_F(Git, OfflineAndLocked) {
  release("v1.0", "1");
  depend();
  expect_cannot_fetch("`--offline`", {"--offline"});
  EXPECT_THAT(check(*this, {"--locked"}).errors, ElementsAre("dazzle.toml:7 DZ0009"));
  EXPECT_THAT(dz({"fix", "--dry-run"}), Succeeds());
  EXPECT_FALSE(exists("dazzle.lock"));

  ASSERT_THAT(dz({"check"}), Succeeds());
  EXPECT_THAT(dz({"check", "--offline", "--locked"}), Succeeds());
  fs::remove_all(path("../cache"));
  expect_cannot_fetch("`--offline`", {"--offline"});
  EXPECT_THAT(dz({"check", "--locked"}), Succeeds());
  environment["PATH"] = "";
  EXPECT_THAT(dz({"check"}), Succeeds());
}

TEST_F(Git, ALockOfFormatOneOpensAndIsLeftAsItIs) {
  const std::string first = release("v1.0", "1");
  const std::string second = release("v1.0", "2");
  depend();
  for (const std::string& lock : {
           "# Written by `dz`, in format 1.\ngit = [\n" + entry(first) + "]\n",
           "\xEF\xBB\xBF"
           "format = 1\r\ngit = [ 7, { url = 'x' },\r\n" +
               entry("../short", "2") + entry(first) + "]\r\n",
           "git = [\n<<<<<<< ours\n" + entry(first) + "=======\n    { url = broken },\n#" + entry(second) +
               ">>>>>>> theirs\n]\n",
       }) {
    write("dazzle.lock", lock);
    EXPECT_THAT(dz({"run", "--locked"}), Prints("1\n"));
    EXPECT_THAT(dz({"check"}), Succeeds());
    EXPECT_EQ(read("dazzle.lock"), lock);
  }
  for (const std::string& lock :
       {"git = [\n" + entry(first) + entry(second) + "]\n", std::string("\n\nformat = 2\n")}) {
    write("dazzle.lock", lock);
    EXPECT_THAT(check(*this).errors, ElementsAre("dazzle.lock:3 DZ0009"));
    EXPECT_EQ(read("dazzle.lock"), lock);
  }
}

TEST_F(Git, AVendoredProjectNeedsNoGitRepositoryOrCache) {
  const std::string first = release("v1.0", "1");
  depend();
  write("vendor/dazzle/notes.txt", "mine");
  EXPECT_THAT(dz({"vendor"}), Prints("vendored 1 git source in vendor/dazzle\n"));
  EXPECT_TRUE(exists("vendor/dazzle/dice-" + first + "/src/lib.dz"));

  release("v2.0", "2");
  write("dazzle.toml",
        "[module]\nname = 'game'\nsources = ['**/*.dz']\n[dependencies]\ndice = { git = '../dice', version = '2.0' }");
  ASSERT_THAT(dz({"vendor"}), Succeeds());
  const Times before = times("");
  ASSERT_THAT(dz({"vendor"}), Succeeds());
  EXPECT_EQ(times(""), before);
  EXPECT_FALSE(exists("vendor/dazzle/dice-" + first));
  EXPECT_TRUE(exists("vendor/dazzle/notes.txt"));

  write("src/main.dz", "fn roll() { }\nfn main() { println!(\"{}\", dice::roll()) }\n");
  copy_in(path(), "../far/away");
  fs::remove_all(path("../dice"));
  environment = {{"PATH", ""}};
  EXPECT_THAT(dz({"run", "--locked"}, "../far/away"), Prints("2\n"));
}

TEST_F(Git, FixLeavesAFetchedOrVendoredSourceAlone) {
  write("../dice/src/one.dz", "struct P { pub x: i32 }\nfn one() {\n    if P{ x: 1 }.x == 1 { }\n}\n");
  release("v1.0", "1");
  depend();
  EXPECT_EQ(dz({"fix"}).out, "applied 0 fixes; 1 diagnostic not fixed\n");
  ASSERT_THAT(dz({"vendor"}), Succeeds());
  EXPECT_EQ(dz({"fix"}).out, "applied 0 fixes; 1 diagnostic not fixed\n");
}

}  // namespace
}  // namespace dz::test
