#include "tests/fuzz/program.h"

#include "tests/fuzz/targets.h"
#include "tests/harness/sandbox.h"
#include "toolchain/project/flags.h"
#include "toolchain/report/report.h"

namespace dz::fuzz {
namespace {

const std::map<std::string, std::string>& std_files() {
  static const auto files = [] {
    std::map<std::string, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test::repository() / "stdlib/src")) {
      if (entry.is_regular_file()) found[entry.path().filename()] = test::read_text(entry.path());
    }
    return found;
  }();
  return files;
}

RecordReader reader_of(const Records& records) {
  return {"", [&records](llvm::StringRef name) {
            const auto found = records.find(name.str());
            return found == records.end() ? nullptr : llvm::MemoryBuffer::getMemBufferCopy(found->second);
          }};
}

const std::string& records_of_std(bool optimized) {
  static std::string bundles[2];
  std::string& bundled = bundles[optimized ? 1 : 0];
  if (!bundled.empty()) return bundled;
  const Program program({}, Program::Std::whole);
  const Host host;
  const Records none;
  const RecordReader reader = reader_of(none);
  Diagnostics diagnostics;
  const Analysis analysis(program.sources, program.input, host, diagnostics, &reader);
  require(!diagnostics.has_errors(), "`std` has no errors");
  return bundled = bundle(analysis.generate({.optimized = optimized})->records());
}

}  // namespace

Program::Program(llvm::ArrayRef<std::string> texts, Std std) {
  const auto add = [&](const std::string& name, const std::string& text) {
    return sources.add({name, "/" + name, name}, text);
  };
  input.built_in_flags = tool::built_in_flags(tool::Mode::debug, tool::host_target());
  ModuleInput library;
  library.name = "std";
  library.is_library = true;
  library.flags = {{"TRACK_MEMORY", false}};
  if (std == Std::whole) {
    for (const auto& [name, text] : std_files()) library.files.push_back(add(name, text));
  } else {
    library.files.push_back(add("std.dz", ""));
  }
  input.modules.add(std::move(library));
  if (texts.empty()) return;

  const uint32_t key = sources[add("dazzle.toml", "std")].base();
  ModuleInput module;
  module.name = "sample";
  module.is_library = llvm::none_of(texts, [](llvm::StringRef text) { return text.contains("fn main"); });
  module.dependencies = {{.key = "std", .module = ModuleId::std, .open = true, .span = {key, key + 3}}};
  for (const auto [i, text] : llvm::enumerate(texts))
    module.files.push_back(add("part" + std::to_string(i) + ".dz", text));
  input.modules.add(std::move(module));
}

Outcome build(llvm::ArrayRef<std::string> texts, bool optimized, Records& records) {
  const Program program(texts, Program::Std::whole);
  const Host host;
  RecordReader reader = reader_of(records);
  reader.of_std = records_of_std(optimized);
  Diagnostics diagnostics;
  const Analysis analysis(program.sources, program.input, host, diagnostics, &reader);
  require_presentable(diagnostics, program.sources);
  Outcome outcome{diagnostics.has_errors(), tool::render_json(diagnostics, program.sources), ""};
  if (outcome.has_errors) return outcome;

  const std::unique_ptr<emit::Output> output = analysis.generate({.optimized = optimized});
  for (size_t i = 0; i < output->unit_count(); ++i) outcome.cpp += output->unit(i).text;
  for (const auto [i, file] : llvm::enumerate(output->file_versions())) {
    if (!file.is_std) outcome.cpp += output->file(i).text;
  }
  RecordUpdate update = output->records();
  for (Record& record : update.changed) records[record.name] = std::move(record.bytes);
  return outcome;
}

}  // namespace dz::fuzz
