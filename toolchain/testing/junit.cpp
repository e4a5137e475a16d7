#include "toolchain/testing/junit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "toolchain/report/report.h"

namespace dz::tool {
namespace {

// XML cannot hold, even escaped, bytes that are not UTF-8, most control characters, U+FFFE or U+FFFF.
std::string escaped(llvm::StringRef text) {
  const std::string valid = as_utf8(text);
  std::string xml;
  llvm::raw_string_ostream out(xml);
  for (llvm::StringRef rest = valid; !rest.empty();) {
    if (rest.consume_front("\xEF\xBF\xBE") || rest.consume_front("\xEF\xBF\xBF")) {
      out << "\uFFFD";
      continue;
    }
    const auto byte = static_cast<unsigned char>(rest.front());
    const bool is_control = byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
    llvm::printHTMLEscaped(is_control ? "\uFFFD" : rest.take_front(), out);
    rest = rest.drop_front();
  }
  return xml;
}

llvm::StringRef module_of(const Trial& trial) { return llvm::StringRef(trial.name).rsplit("::").first; }

std::string totals(llvm::ArrayRef<Trial> trials) {
  double seconds = 0;
  for (const Trial& trial : trials) seconds += trial.time.count();
  const auto failures = llvm::count_if(trials, [](const Trial& trial) { return !trial.passed(); });
  return llvm::formatv(R"(tests="{0}" failures="{1}" errors="0" time="{2:F3}")", trials.size(), failures, seconds);
}

void write_case(const Trial& trial, llvm::raw_ostream& out) {
  out << llvm::formatv(R"(    <testcase classname="{0}" name="{1}" time="{2:F3}">)", escaped(module_of(trial)),
                       escaped(llvm::StringRef(trial.name).rsplit("::").second), trial.time.count());
  if (!trial.passed())
    out << "<failure message=\"" << escaped(trial.failure) << "\">" << escaped(trial.errors) << "</failure>";
  if (!trial.output.empty()) out << "<system-out>" << escaped(trial.output) << "</system-out>";
  if (trial.passed() && !trial.errors.empty()) out << "<system-err>" << escaped(trial.errors) << "</system-err>";
  out << "</testcase>\n";
}

}  // namespace

std::string render_junit(llvm::ArrayRef<Trial> trials) {
  std::string xml;
  llvm::raw_string_ostream out(xml);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " << totals(trials) << ">\n";
  while (!trials.empty()) {
    const llvm::StringRef module = module_of(trials.front());
    const llvm::ArrayRef<Trial> suite =
        trials.take_while([&](const Trial& trial) { return module_of(trial) == module; });
    out << "  <testsuite name=\"" << escaped(module) << "\" " << totals(suite) << ">\n";
    for (const Trial& trial : suite) write_case(trial, out);
    out << "  </testsuite>\n";
    trials = trials.drop_front(suite.size());
  }
  out << "</testsuites>\n";
  return xml;
}

}  // namespace dz::tool
