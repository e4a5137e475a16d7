// After any series of edits, a program that has been reloaded prints what a fresh build of it does.
#include "tests/harness/changing_project.h"
#include "tests/toolchain/conversation.h"
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using Texts = std::map<std::string, std::string>;

// The project's `main` becomes a frame, and sets the statics that it prints.
constexpr llvm::StringLiteral frame = R"(fn frame() -> const &str {
    SEEN = 0
    NAMES.n = 1
    report()
    macro_users()
    macro_callers()
    return "end"
}
)";

// Empty if the program does not get as far.
std::string next_frame(Conversation& session) {
  std::string text;
  for (std::string line = session.ask(); line != "end"; line = session.line()) {
    if (line.empty()) return "";
    text += line + "\n";
  }
  return text;
}

class HotSessions : public ProjectTest {
 protected:
  void try_edits(uint32_t seed, int edits) {
    write("src/loop.dz", read_text(repository() / "tests/hot/main.dz") + frame.str());
    write("kit/dazzle.toml", manifest("kit", "[flags]\nTRACE = false"));
    write("other/dazzle.toml", manifest("other"));
    ChangingProject project(seed);
    save(project);
    Conversation session(*this, {"run", "--hot"});
    ASSERT_NE(next_frame(session), "") << session.errors();
    int compared = 0;
    for (int i = 0; i < edits && !HasFailure(); ++i) {
      SCOPED_TRACE("edit " + std::to_string(i) + ": " + project.edit());
      session.at_once([&] { save(project); });
      Conversation fresh(*this, {"run"});
      const std::string expected = next_frame(fresh);
      if (expected.empty()) continue;
      ++compared;
      ASSERT_EQ(await(session, expected), expected) << session.errors();
    }
    EXPECT_GT(compared, edits / 3);
    EXPECT_LE(restarts_, edits / 10) << session.errors();
    EXPECT_EQ(session.finish(), 0) << session.errors();
  }

 private:
  void save(const ChangingProject& project) {
    Texts files = project.files();
    files["dazzle.toml"] =
        manifest("game", std::string("other = { path = \"other\" }\nkit = { path = \"kit\", flags = [") +
                             (project.traces() ? "\"TRACE\"" : "") + "] }");
    for (const auto& [name, text] : saved_) {
      if (!files.contains(name)) std::filesystem::remove(path(name));
    }
    for (auto& [name, text] : files) {
      if (name.ends_with("main.dz")) text.replace(text.find("fn main"), std::strlen("fn main"), "fn report");
      if (saved_[name] != text) write(name, text);
    }
    saved_ = std::move(files);
  }

  // The last frame, once it is the expected one or never will be. A refusal is answered with a restart.
  std::string await(Conversation& session, const std::string& expected) {
    const auto deadline = std::chrono::steady_clock::now() + Conversation::patience;
    std::string printed = next_frame(session);
    while (printed != expected && !printed.empty() && std::chrono::steady_clock::now() < deadline) {
      if (session.outcome(std::chrono::milliseconds(10)).value_or("").ends_with("to restart")) {
        ++restarts_;
        session.restart();
      }
      printed = next_frame(session);
    }
    return printed;
  }

  Texts saved_;
  int restarts_ = 0;
};

TEST_F(HotSessions, NeverRunStaleCode) { try_edits(21, 30); }

TEST_F(HotSessions, NeverRunStaleCodeInALargeProgram) {
  write("src/filler.dz", "// " + std::string(300'000, 'x') + "\n");
  try_edits(1, 40);
}

}  // namespace
}  // namespace dz::test
