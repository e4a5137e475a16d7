// An analysis that reuses records gives just what one from nothing does, and does no more work than the edit calls for.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "frontend/declare/program.h"
#include "frontend/frontend.h"
#include "tests/harness/changing_project.h"
#include "tests/harness/sandbox.h"

namespace dz::test {
namespace {

using Texts = std::map<std::string, std::string>;
using testing::ElementsAre;

struct Outcome {
  bool has_errors = false;
  Words diagnostics;
  Texts units;
  Texts files;
  Texts versions;  // of both
  Words reasons;
  size_t changed_records = 0;
  Words set_aside;
};

const Texts& std_files() {
  static const Texts files = [] {
    Texts found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(repository() / "stdlib/src")) {
      if (entry.is_regular_file()) found[entry.path().lexically_relative(repository())] = read_text(entry.path());
    }
    return found;
  }();
  return files;
}

ProgramInput describe(const Texts& files, bool traces, Sources& sources) {
  ProgramInput input;
  const auto add = [&](const std::string& name, const Texts& texts, const std::string& folder,
                       std::vector<DependencyInput> dependencies) {
    ModuleInput module;
    module.name = name;
    module.is_library = name != "game";
    module.dependencies = std::move(dependencies);
    for (const auto& [path, text] : texts) {
      if (path.starts_with(folder)) module.files.push_back(sources.add({path, "/" + path, path}, text));
    }
    return input.modules.add(std::move(module));
  };
  const Span manifest{sources[sources.add({"dazzle.toml", "", ""}, "key")].base(), 0};
  const auto use = [&](const std::string& key, ModuleId module) {
    return DependencyInput{
        .key = key, .module = module, .open = key == "std", .span = {manifest.begin, manifest.begin + 1}};
  };
  const DependencyInput std = use("std", add("std", std_files(), "", {}));
  const ModuleId kit = add("kit", files, "kit/", {std});
  add("game", files, "src/", {std, use("kit", kit), use("other", add("other", files, "other/", {}))});
  input.modules[ModuleId::std].flags = {{"TRACK_MEMORY", false}};
  input.modules[kit].flags = {{"TRACE", traces}};
  return input;
}

Outcome build(const Texts& files, bool traces, const emit::Options& options, Texts* records) {
  Sources sources;
  const ProgramInput input = describe(files, traces, sources);
  const Host host;
  const RecordReader reader{"",
                            [&](llvm::StringRef name) {
                              const auto found = records->find(name.str());
                              return found == records->end() ? nullptr
                                                             : llvm::MemoryBuffer::getMemBufferCopy(found->second);
                            },
                            "", true};
  Diagnostics diagnostics;
  const Analysis analysis(sources, input, host, diagnostics, records != nullptr ? &reader : nullptr);
  Outcome outcome;
  outcome.has_errors = diagnostics.has_errors();
  for (const Diagnostic& each : diagnostics.all()) {
    outcome.diagnostics.push_back(
        llvm::formatv("{0} {1} {2}", each.primary.span.begin, each.message, llvm::join(each.helps, ";")));
  }
  if (outcome.has_errors) return outcome;
  for (const auto& [path, text] : files) {
    const auto is_it = [&](const syntax::Tree& tree) {
      return tree.size() != 0 && sources[tree.file].paths().shown == path;
    };
    if (llvm::none_of(analysis.program().trees, is_it)) outcome.set_aside.push_back(path);
  }

  const std::unique_ptr<emit::Output> output = analysis.generate(options);
  for (size_t i = 0; i < output->unit_count(); ++i) {
    const emit::UnitVersion version = output->unit_version(i);
    outcome.units[version.name] = output->unit(i).text;
    outcome.versions[version.name] = version.digest;
    if (!version.reason.empty()) outcome.reasons.push_back(version.reason);
  }
  for (const auto [i, file] : llvm::enumerate(output->file_versions())) {
    outcome.files[file.name] = output->file(i).text;
    outcome.versions[file.name] = file.version;
  }
  if (records != nullptr) {
    RecordUpdate update = output->records();
    outcome.changed_records = update.changed.size();
    for (Record& record : update.changed) (*records)[record.name] = std::move(record.bytes);
    std::erase_if(*records, [&](const auto& record) { return !llvm::is_contained(update.names, record.first); });
  }
  return outcome;
}

void expect_same(const Texts& actual, const Texts& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (const auto& [name, text] : expected) ASSERT_EQ(actual.at(name), text) << name;
}

void expect_same(const Outcome& rebuilt, const Outcome& clean) {
  ASSERT_EQ(rebuilt.has_errors, clean.has_errors) << testing::PrintToString(clean.diagnostics);
  if (clean.has_errors) return;
  ASSERT_EQ(rebuilt.diagnostics, clean.diagnostics);
  expect_same(rebuilt.units, clean.units);
  expect_same(rebuilt.files, clean.files);
  expect_same(rebuilt.versions, clean.versions);
}

class RandomEdits : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomEdits, ARebuildIsACleanBuild) {
  constexpr int edits = 150;
  ChangingProject project(GetParam());
  const emit::Options options{.optimized = GetParam() % 2 == 0};
  Texts records;
  std::map<std::pair<std::string, std::string>, std::string> text_of_version;
  int valid = 0;
  for (int i = 0; i < edits && !HasFailure(); ++i) {
    SCOPED_TRACE("edit " + std::to_string(i) + ": " + (i == 0 ? "none" : project.edit()));
    const Outcome clean = build(project.files(), project.traces(), options, nullptr);
    expect_same(build(project.files(), project.traces(), options, &records), clean);
    if (!clean.has_errors) ++valid;
    for (const auto& [name, text] : clean.files) {
      ASSERT_EQ(text_of_version.try_emplace({name, clean.versions.at(name)}, text).first->second, text) << name;
    }
  }
  EXPECT_GT(valid, edits / 2);
}

TEST(SettingAside, EachFileCanBeRebuiltAlone) {
  const ChangingProject project(1);
  Texts files = project.files();
  Texts records;
  build(files, project.traces(), {}, &records);
  size_t set_aside = 0;
  for (auto& [path, text] : files) {
    SCOPED_TRACE(path);
    text += "\n";
    const Outcome rebuilt = build(files, project.traces(), {}, &records);
    expect_same(rebuilt, build(files, project.traces(), {}, nullptr));
    set_aside += rebuilt.set_aside.size();
  }
  EXPECT_GT(set_aside, files.size());
}

INSTANTIATE_TEST_SUITE_P(Records, RandomEdits, testing::Range(1U, 5U));

class Records : public testing::Test {
 protected:
  Records() { rebuild(); }

  Outcome rebuild() {
    Outcome outcome = build(files, false, {}, &records);
    expect_same(outcome, build(files, false, {}, nullptr));
    return outcome;
  }

  Texts files = {{"kit/lib.dz", "pub fn seven() -> i32 { return 7 }\n"},
                 {"other/lib.dz", "pub struct Point { pub x: i32 }\n"},
                 {"src/apart.dz", "fn apart() { let unused = 1 }\n"},
                 {"src/main.dz", "fn main() { println!(\"{}\", kit::seven() + other::Point{}.x) }\n"}};
  Texts records;
};

TEST_F(Records, NothingChangedRewritesNothingAndRepeatsWarnings) {
  const Outcome outcome = rebuild();
  EXPECT_EQ(outcome.changed_records, 0);
  EXPECT_THAT(outcome.reasons, ElementsAre());
  EXPECT_THAT(outcome.diagnostics, ElementsAre(testing::HasSubstr("unused")));
}

TEST_F(Records, AnEditToABodyTouchesItsFileAlone) {
  files["kit/lib.dz"] = "\npub fn seven() -> i32 {\n    return 8\n}\n";
  const Outcome outcome = rebuild();
  EXPECT_THAT(outcome.reasons, ElementsAre("kit/lib.dz changed"));
  EXPECT_EQ(outcome.changed_records, 2) << "its own, and the index";
}

TEST_F(Records, OnlyTheFilesThatAnEditLeadsToAreDeclared) {
  files["kit/lib.dz"] += "\n";
  EXPECT_THAT(rebuild().set_aside, ElementsAre("other/lib.dz", "src/apart.dz"));
  files["src/main.dz"] += "\n";
  EXPECT_THAT(rebuild().set_aside, ElementsAre("src/apart.dz"));
}

TEST_F(Records, AFileWithAStaticOrAnUnusedImportIsAlwaysDeclared) {
  files["src/imports.dz"] = "import kit::{seven}\n";
  files["src/statics.dz"] = "static COUNT: i32 = 0\n";
  rebuild();
  files["other/lib.dz"] += "\n";
  EXPECT_THAT(rebuild().set_aside, ElementsAre("src/apart.dz"));
}

TEST_F(Records, AnErrorSuggestsANameFromAFileThatWasSetAside) {
  files["src/main.dz"] = "fn main() { aparts() }\n";
  EXPECT_THAT(rebuild().diagnostics, testing::Contains(testing::HasSubstr("`apart`")));
}

TEST_F(Records, ANewFieldTouchesOnlyItsUsers) {
  files["other/lib.dz"] = "pub struct Point { pub y: i32, pub x: i32 }\n";
  const Outcome outcome = rebuild();
  EXPECT_THAT(outcome.reasons, ElementsAre("src/main.dz uses a declaration that changed"));
  EXPECT_EQ(outcome.changed_records, 3);
}

TEST_F(Records, AnEditToAMacroExpandsOnlyItsUsersAgain) {
  const auto declare = [&](const char* value) {
    files["kit/macros.dz"] = llvm::formatv("pub macro m -> expr {{ pattern {{ () } expand {{ {0} } }\n", value);
  };
  declare("1");
  files["src/user.dz"] = "fn user() -> i32 { return kit::m!() }\n";
  rebuild();
  declare("2");
  EXPECT_EQ(rebuild().changed_records, 3) << "the macro's, its user's, and the index";
  files["kit/macros.dz"] = "\n\nfn beside() {}\n" + files["kit/macros.dz"];
  EXPECT_EQ(rebuild().changed_records, 2);
}

TEST_F(Records, AnErrorInAFileThatWasNotEditedIsFound) {
  files["kit/lib.dz"] = "pub fn seven() -> bool { return true }\n";
  EXPECT_TRUE(rebuild().has_errors);
}

TEST_F(Records, EndlessInstantiationFromANewCallIsFound) {
  files["kit/lib.dz"] += "pub fn grow<T>() { grow<(T, u8)>() }\n";
  EXPECT_FALSE(rebuild().has_errors);
  files["src/apart.dz"] = "fn apart() { kit::grow<i32>() }\n";
  EXPECT_TRUE(rebuild().has_errors);
}

TEST_F(Records, DamageToAnyRecordLosesOnlyTime) {
  for (const std::string& name : {records.begin()->first, std::string("index")}) {
    records[name].back() ^= 1;
    EXPECT_EQ(rebuild().changed_records, records.size());
    records.erase(name);
    EXPECT_EQ(rebuild().changed_records, records.size());
  }
}

}  // namespace
}  // namespace dz::test
