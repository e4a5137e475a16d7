// Runs the sessions of tests/hot, whose README gives their form.
#include <llvm/ADT/StringExtras.h>

#include "tests/toolchain/conversation.h"
#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using Scenario = std::tuple<std::string, bool>;  // its name, and whether it is sanitized

Words scenario_names() {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(repository() / "tests/hot")) {
    if (entry.path().extension() == ".txt") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

class HotScenarios : public ProjectTest, public testing::WithParamInterface<Scenario> {
 protected:
  void edit(const std::string& file, llvm::StringRef lines) {
    std::string text = unsaved_.contains(file) ? unsaved_[file].value_or("") : read(file);
    const auto take_run = [&](char sign) {
      llvm::SmallVector<llvm::StringRef> run;
      for (; lines.starts_with(sign); lines = lines.split('\n').second)
        run.push_back(lines.split('\n').first.substr(2));
      return llvm::join(run, "\n");
    };
    while (!lines.empty()) {
      const std::string old = take_run('-');
      ASSERT_THAT(text, testing::AllOf(Not(IsEmpty()), HasSubstr(old)));
      ASSERT_NE(old, "");
      text.replace(text.find(old), old.size(), take_run('+'));
    }
    unsaved_[file] = text;
  }

  void save() {
    for (const auto& [file, text] : unsaved_) {
      if (text) {
        write(file, *text);
      } else {
        std::filesystem::remove(path(file));
      }
    }
    unsaved_.clear();
  }

  void expect_outcome(llvm::StringRef expected) {
    const llvm::StringRef word = expected.starts_with("not") ? "not reloaded" : "reloaded";
    dz_->at_once([&] { save(); });
    ASSERT_THAT(dz_->ask_until_outcome(),
                testing::AllOf(StartsWith(word.str()), HasSubstr(expected.substr(word.size() + 1).str())));
  }

  void act(llvm::StringRef head, llvm::StringRef body) {
    const auto [word, file] = head.split(' ');
    if (word == "file" || word == "remove") {
      unsaved_[file.str()] = word == "file" ? std::optional(body.str() + "\n") : std::nullopt;
      return;
    }
    if (word == "edit") {
      edit(file.str(), body);
      return;
    }
    if (word == "start") {
      save();
      dz_.emplace(*this, std::get<bool>(GetParam()) ? Words{"run", "--hot", "--sanitize=address,undefined"}
                                                    : Words{"run", "--hot"});
    } else if (word == "restart") {
      dz_->at_once([&] { save(); });
      dz_->restart();
    } else {
      expect_outcome(head);
    }
    if (!HasFailure()) ASSERT_EQ(dz_->ask(), body.str());
  }

  std::map<std::string, std::optional<std::string>> unsaved_;
  std::optional<Conversation> dz_;
};

TEST_P(HotScenarios, Plays) {
  write("src/main.dz", read_text(repository() / "tests/hot/main.dz"));
  const std::string script = read_text(repository() / "tests/hot" / (std::get<std::string>(GetParam()) + ".txt"));
  for (const llvm::StringRef section : llvm::drop_begin(llvm::split(llvm::StringRef(script).rtrim(), "\n=== "))) {
    const auto [head, body] = section.split('\n');
    act(head, body);
    if (HasFailure()) FAIL() << "at `" << section.str() << "`\n" << (dz_ ? (dz_->finish(), dz_->errors()) : "");
  }
  EXPECT_EQ(dz_->finish(), 0) << dz_->errors();
}

INSTANTIATE_TEST_SUITE_P(Hot, HotScenarios, testing::Combine(testing::ValuesIn(scenario_names()), testing::Bool()),
                         [](const testing::TestParamInfo<Scenario>& info) {
                           return std::get<std::string>(info.param) + (std::get<bool>(info.param) ? "_sanitized" : "");
                         });

}  // namespace
}  // namespace dz::test
