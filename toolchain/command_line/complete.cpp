// `dz complete -- <words>`, for the scripts of packaging/completions. It prints what the last word could become, a line
// for each with a tab before its description. Commands and options are read from `--help`, so the two cannot differ.
#include "toolchain/command_line/arguments.h"
#include "toolchain/support/target.h"

namespace dz::tool {
namespace {

struct Choice {
  std::string word;
  std::string description = {};
  bool takes_value = false;
};
using Choices = std::vector<Choice>;

// From lines such as "  -j,--jobs <count>   Do at most" and "  new <path>   Create a project".
Choices listed_in_help(std::vector<std::string> command) {
  command.emplace_back("--help");
  const ParsedArguments help = parse_arguments(std::move(command));
  Choices choices;
  if (help.is_bad_usage) return choices;
  for (llvm::StringRef line : llvm::split(help.text, '\n')) {
    if (!line.consume_front("  ") || line.starts_with(' ')) continue;
    const auto [form, description] = line.split("  ");
    for (const llvm::StringRef name : llvm::split(form, ',')) {
      choices.push_back({name.trim().split(' ').first.str(), description.trim().str(), form.contains('<')});
    }
  }
  return choices;
}

Choices values_of(llvm::StringRef option) {
  if (option == "--format") return {{"human"}, {"json"}};
  if (option == "--sanitize") return {{"address"}, {"thread"}, {"undefined"}};
  Choices choices;
  if (option != "--target") return choices;
  for (const Target& target : built_in_targets()) choices.push_back({target.name});
  return choices;
}

Choices operands_of(llvm::StringRef command) {
  if (command == "cache") return {{"clear", "Empty it"}};
  if (command != "explain") return {};
  return {
#define DZ_CODE(name, number, summary) {code_text(Code::name), summary},
#include "frontend/base/codes.def"
  };
}

Choices choices_after(llvm::ArrayRef<std::string> before, llvm::StringRef word) {
  if (before.empty()) {
    Choices choices = listed_in_help({});
    std::erase_if(choices, [&](const Choice& choice) { return choice.word.starts_with('-') != word.starts_with('-'); });
    return choices;
  }
  if (llvm::is_contained(before, "--")) return {};
  Choices options = listed_in_help({before.front()});
  const auto previous = std::ranges::find(options, before.back(), &Choice::word);
  if (previous != options.end() && previous->takes_value) return values_of(previous->word);
  if (!word.starts_with('-')) return before.size() == 1 ? operands_of(before.front()) : Choices();
  if (!word.contains('=')) return options;

  const std::string option = word.split('=').first.str();
  Choices values = values_of(option);
  for (Choice& value : values) value.word.insert(0, option + "=");
  return values;
}

}  // namespace

llvm::Expected<int> command_complete(const Options& options, const host::Environment& /*environment*/) {
  const llvm::ArrayRef<std::string> words = options.program_arguments;
  if (words.empty()) return llvm::createStringError("`dz complete` needs `--`, and then the words of a command line");
  for (const Choice& choice : choices_after(words.drop_back(), words.back())) {
    if (!choice.word.starts_with(words.back())) continue;
    llvm::outs() << choice.word << (choice.description.empty() ? "" : "\t") << choice.description << "\n";
  }
  return 0;
}

}  // namespace dz::tool
